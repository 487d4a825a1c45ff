#include "src/workflow/weather/weather.h"

#include "backburn/internal/fail.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/source.h"

static bb_status check_burn_period(const bb_weather_source *source, const bb_weather_series *series,
                                   json_t *report, bb_error *err) {
    if (!series->periods[0].paused) return BB_OK;
    const bb_clock_text start = bb_zone_format(source->record.zone, source->start_s);
    if (series->count == 1) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "the whole run, from %s, is outside --burn-period %s, when no vegetation would burn; change "
            "--start or --duration",
            start.text, source->def.burn_period);
    }
    bb_report_warn(
        report, "The fire is lit at %s, outside the burn period, and vegetation does not burn until %s.",
        start.text, bb_zone_format(source->record.zone, source->start_s + series->periods[1].start_s).text);
    return BB_OK;
}

bb_status bb_fire_weather_prepare(const bb_weather_def *def, const bb_weather_site *site, double duration_s,
                                  bb_fire_weather *weather, json_t *report, bb_error *err) {
    bb_status status = bb_weather_source_read(def, site, &weather->source, err);
    bb_weather_source *source = weather->source;
    if (status == BB_OK)
        status = bb_weather_series_cut(source, source->start_s, duration_s, &weather->series, report, err);
    if (status == BB_OK) status = check_burn_period(source, &weather->series, report, err);
    if (status != BB_OK) return status;
    if (!def->start && !isnan(source->record.near_s)) {
        bb_weather_note(source->record.report,
                        "No --start was given, so the fire starts at the record's first complete row, %s.",
                        bb_zone_format(source->record.zone, source->start_s).text);
    }
    weather->start = bb_zone_time(source->record.zone, source->start_s);
    weather->true_north_deg = source->true_north_deg;
    weather->states_air_c = !isnan(bb_track_between(&source->record.tracks[BB_AIR_C], source->start_s, NAN));
    bb_fire_weather_describe(source, duration_s, weather, report);
    return BB_OK;
}

void bb_fire_weather_free(bb_fire_weather *weather) {
    bb_weather_series_free(&weather->series);
    bb_weather_source_free(weather->source);
    g_clear_pointer(&weather->start, g_date_time_unref);
    g_free(weather->subtitle);
    g_free(weather->wind_label);
    *weather = (bb_fire_weather){0};
}

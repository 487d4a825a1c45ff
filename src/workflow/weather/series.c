// One fire's weather, cut from a source into periods.
#include "backburn/internal/fail.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/source.h"

#define MOISTURE_STEP_S 600.0
#define MOST_GRID_BYTES 512e6
#define USUAL_AIR_C 25.0  // where no file says

bool bb_weather_is_paused(const bb_weather_source *source, double time_s) {
    return !bb_daily_period_holds(source->burn_period, source->record.zone, time_s);
}

double bb_weather_period_end_s(const bb_weather_source *source, double time_s, double run_end_s) {
    const bool paused = bb_weather_is_paused(source, time_s);
    double end_s = run_end_s;
    if (!paused)
        end_s = fmin(end_s, bb_track_next_s(&source->record.tracks[bb_wind_quantity(source)], time_s));
    if (!paused && source->def.file) end_s = fmin(end_s, time_s + BB_HOUR_S);
    // Minute by minute, because the clocks may change on the way.
    for (gint64 minute = (gint64)floor(time_s / 60) + 1;
         source->def.burn_period && 60 * (double)minute < end_s; minute++)
        if (bb_weather_is_paused(source, 60 * (double)minute) != paused) return 60 * (double)minute;
    return end_s;
}

static bb_fuel_exposure exposure_at(const bb_weather_source *source, double time_s) {
    const bb_track *tracks = source->record.tracks;
    return (bb_fuel_exposure){.air_c = bb_track_between(&tracks[BB_AIR_C], time_s, USUAL_AIR_C),
                              .humidity_pct = bb_track_between(&tracks[BB_HUMIDITY_PCT], time_s, NAN),
                              .cloud_frac = bb_track_held(&tracks[BB_CLOUD_PCT], time_s, 0) / 100,
                              .rain_mm_h = bb_track_held(&tracks[BB_RAIN_MM], time_s, 0),
                              .sun_frac = source->def.file ? bb_sun_strength(bb_sun_height_deg(
                                                                 time_s, source->lon_deg, source->lat_deg))
                                                           : 1};
}

void bb_weather_expose(const bb_weather_source *source, bb_dead_fuel *fuel, double start_s, double end_s) {
    const int steps = (int)ceil((end_s - start_s) / MOISTURE_STEP_S);
    const double step_s = (end_s - start_s) / steps;
    for (int i = 0; i < steps; i++)
        bb_dead_fuel_expose(fuel, exposure_at(source, start_s + (i + 0.5) * step_s), step_s);
}

static bb_status load_grid(bb_weather_source *source, bb_listed_grid *listed, double time_s, bb_error *err) {
    const char *list = source->def.wind_grids[1] ? NULL : source->def.wind_grids[0];
    if (list && !g_file_test(listed->speed_path, G_FILE_TEST_EXISTS)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s needs the grid %s for %s, which is missing; put it beside the list, or change "
                       "--start or --duration",
                       list, listed->speed_path, bb_zone_format(source->record.zone, time_s).text);
    }
    if ((double)source->grid_cells * 2 * sizeof(float) > MOST_GRID_BYTES) {
        return bb_fail(err, BB_BAD_INPUT,
                       "the grids of %s are past the limit of %.0f MB for a run; make them coarser or fewer, "
                       "or shorten --duration",
                       source->def.wind_grids[0], MOST_GRID_BYTES / 1e6);
    }
    const bb_weather_site *site = &source->site;
    const bb_wind_grid_def def = {listed->speed_path,
                                  listed->direction_path,
                                  site->source_crs,
                                  source->grid_unit.scale,
                                  BB_IMPLAUSIBLE_WIND_M_S,
                                  site->crs_wkt,
                                  site->grid,
                                  site->east_m,
                                  site->north_m};
    const bb_status status = bb_wind_grid_read(&def, &listed->grid, err);
    if (status != BB_OK) return status;
    if (listed->grid.shortfall && !json_object_get(source->record.report, "grids_fall_short")) {
        json_object_set_new(source->record.report, "grids_fall_short", json_true());
        bb_report_warn(source->record.report, "%s. The rest takes the grid's mean wind.",
                       listed->grid.shortfall);
    }
    source->grid_cells += bb_grid_cells(listed->grid.map.grid);
    return BB_OK;
}

static bb_status set_wind(bb_weather_source *source, double time_s, bb_weather_period *period,
                          bb_error *err) {
    const bb_track *tracks = source->record.tracks;
    if (bb_wind_quantity(source) == BB_WIND_M_S) {
        period->weather.wind_10m_m_s = bb_track_held(&tracks[BB_WIND_M_S], time_s, 0);
        period->weather.wind_from_grid_deg =
            fmod(bb_track_held(&tracks[BB_WIND_FROM_DEG], time_s, 0) + source->true_north_deg + 360, 360);
        return BB_OK;
    }
    if (period->paused) return BB_OK;
    bb_listed_grid *listed =
        &g_array_index(source->grids, bb_listed_grid, (int)bb_track_held(&tracks[BB_WIND_GRID], time_s, 0));
    const bb_status status = listed->grid.map.east_m_s ? BB_OK : load_grid(source, listed, time_s, err);
    period->wind_map = &listed->grid.map;
    period->weather.wind_10m_m_s = listed->grid.mean_m_s;
    period->weather.wind_from_grid_deg = listed->grid.mean_from_grid_deg;
    return status;
}

static bb_weather_period period_at(const bb_weather_source *source, double start_s, double time_s,
                                   const bb_dead_fuel *fuel) {
    const bb_fuel_exposure exposure = exposure_at(source, time_s);
    const double *dead = fuel->water_frac, *share = fuel->start_share;
    return (bb_weather_period){
        .start_s = time_s - start_s,
        .weather = {.moisture = {dead[0], dead[1], dead[2], source->moisture.herb_pct / 100,
                                 source->moisture.woody_pct / 100},
                    .foliar_moisture_frac = source->def.foliar_moisture_pct / 100},
        .air_c = exposure.air_c,
        .sunshine_frac = exposure.sun_frac * (1 - exposure.cloud_frac),
        .humidity_frac = isnan(exposure.humidity_pct) ? 0 : exposure.humidity_pct / 100,
        .rain_mm_h = exposure.rain_mm_h,
        .start_share = {share[0], share[1], share[2]},
        .paused = bb_weather_is_paused(source, time_s)};
}

bb_status bb_weather_check_air(const bb_weather_source *source, double start_s, double end_s, json_t *report,
                               bb_error *err) {
    const bb_status status =
        bb_record_check_cover(&source->record, BB_HUMIDITY_PCT, start_s, end_s, report, err);
    return status == BB_OK ? bb_record_check_cover(&source->record, BB_AIR_C, start_s, end_s, report, err)
                           : status;
}

bb_status bb_weather_check_cover(const bb_weather_source *source, double start_s, double end_s,
                                 json_t *report, bb_error *err) {
    const bb_status status =
        bb_record_check_cover(&source->record, bb_wind_quantity(source), start_s, end_s, report, err);
    if (status != BB_OK || !bb_moisture_follows_weather(source)) return status;
    return bb_weather_check_air(source, start_s, end_s, report, err);
}

bb_status bb_weather_series_cut(bb_weather_source *source, double start_s, double duration_s,
                                bb_weather_series *series, json_t *report, bb_error *err) {
    const double end_s = start_s + duration_s;
    const bb_fuel_moisture *pct = &source->moisture;
    bb_dead_fuel fuel = {{pct->dead_1h_pct / 100, pct->dead_10h_pct / 100, pct->dead_100h_pct / 100},
                         {1, 1, 1}};
    g_autoptr(GArray) periods = g_array_new(FALSE, FALSE, sizeof(bb_weather_period));
    bb_status status = bb_weather_check_cover(source, start_s, end_s, report, err);
    double time_s = start_s;
    while (status == BB_OK && time_s < end_s) {
        bb_weather_period period = period_at(source, start_s, time_s, &fuel);
        status = set_wind(source, time_s, &period, err);
        g_array_append_val(periods, period);
        const double next_s = bb_weather_period_end_s(source, time_s, end_s);
        if (bb_moisture_follows_weather(source)) bb_weather_expose(source, &fuel, time_s, next_s);
        time_s = next_s;
    }
    if (status != BB_OK) return status;
    const int count = (int)periods->len;
    *series = (bb_weather_series){g_array_steal(periods, NULL), count, source->start_excess};
    return BB_OK;
}

void bb_weather_series_free(bb_weather_series *series) {
    g_free((void *)series->periods);
    *series = (bb_weather_series){0};
}

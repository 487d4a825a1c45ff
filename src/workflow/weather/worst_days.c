#include "src/workflow/weather/worst_days.h"

#include "backburn/internal/fail.h"
#include "gpu/physics/surface_fire.h"

// Fosberg (1978), in percent and in mph at 20 ft. It is 100 for oven-dry fuel in 30 mph, and is not cut off.
double bb_fosberg_index(double air_c, double humidity_pct, double wind_10m_m_s) {
    const double wet = fmin(bb_equilibrium_moisture_frac(air_c, humidity_pct) / 0.3, 1);
    const double mph = wind_10m_m_s / BB_WIND_10M_PER_20FT / BB_M_S_PER_MPH;
    return (1 - wet * (2 - wet * (1.5 - 0.5 * wet))) * hypot(1, mph) / 0.3002;
}

// A period of the record, in which the wind holds.
typedef struct {
    double start_s, index;
    double sum_before;  // of index x seconds
    bool paused;
} step;

static double index_of(const bb_weather_source *source, double start_s, double end_s) {
    const bb_track *tracks = source->record.tracks;
    const double wind_m_s = bb_track_held(&tracks[BB_WIND_M_S], start_s, 0), middle_s = (start_s + end_s) / 2;
    if (!bb_moisture_follows_weather(source)) return wind_m_s * BB_KM_H_PER_M_S;
    return bb_fosberg_index(bb_track_between(&tracks[BB_AIR_C], middle_s, NAN),
                            bb_track_between(&tracks[BB_HUMIDITY_PCT], middle_s, NAN), wind_m_s);
}

// A pause counts as 0: a fire that starts just before one has little time to run.
static GArray *steps_of(const bb_weather_source *source) {
    const bb_track *wind = &source->record.tracks[BB_WIND_M_S];
    const double last_s = g_array_index(wind->samples, bb_sample, wind->samples->len - 1).time_s +
                          fmax(wind->step_s, BB_HOUR_S);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(step));
    step at = {.start_s = source->start_s};
    while (at.start_s < last_s) {
        const double end_s = bb_weather_period_end_s(source, at.start_s, last_s);
        at.paused = bb_weather_is_paused(source, at.start_s);
        at.index = at.paused ? 0 : index_of(source, at.start_s, end_s);
        g_array_append_val(steps, at);
        at = (step){.start_s = end_s, .sum_before = at.sum_before + at.index * (end_s - at.start_s)};
    }
    return steps;
}

static double local_day(const bb_weather_source *source, double time_s) {
    return floor((time_s + bb_zone_offset_s(source->record.zone, time_s)) / BB_DAY_S);
}

static int worst_first(const void *first, const void *second) {
    const bb_ranked_day *a = first, *b = second;
    return a->index != b->index ? (a->index < b->index) - (a->index > b->index)
                                : (a->start_s > b->start_s) - (a->start_s < b->start_s);
}

bb_status bb_weather_rank_days(const bb_weather_source *source, double duration_s, GArray **days,
                               bb_error *err) {
    g_autoptr(GArray) steps = steps_of(source);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(bb_ranked_day));
    guint last = 0;  // the step in which the fire ends
    for (guint first = 0; first < steps->len; first++) {
        const step start = g_array_index(steps, step, first);
        const double end_s = start.start_s + duration_s;
        if (start.paused) continue;
        while (last + 1 < steps->len && g_array_index(steps, step, last + 1).start_s < end_s) last++;
        const step end = g_array_index(steps, step, last);
        const double sum = end.sum_before - start.sum_before + end.index * (end_s - end.start_s);
        // Rounded, so that of equal hours the earliest wins.
        const bb_ranked_day day = {start.start_s, round(sum / duration_s * 1e4) / 1e4};
        bb_ranked_day *best = found->len ? &g_array_index(found, bb_ranked_day, found->len - 1) : NULL;
        if (best && local_day(source, best->start_s) < local_day(source, day.start_s)) best = NULL;
        if ((best && best->index >= day.index) ||
            bb_weather_check_cover(source, day.start_s, end_s, NULL, NULL) != BB_OK)
            continue;
        if (best)
            *best = day;
        else
            g_array_append_val(found, day);
    }
    if (found->len == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no %.4g h without a long gap%s; shorten --duration, or give a longer record",
                       source->def.file, duration_s / BB_HOUR_S,
                       source->def.burn_period ? " that start in --burn-period" : "");
    }
    g_array_sort(found, worst_first);
    *days = g_steal_pointer(&found);
    return BB_OK;
}

double bb_lead_in_s(const bb_weather_source *source, double time_s) {
    double first_s = time_s;
    while (first_s > time_s - BB_LEAD_IN_DAYS * BB_DAY_S &&
           bb_weather_check_air(source, first_s - BB_HOUR_S, first_s, NULL, NULL) == BB_OK)
        first_s -= BB_HOUR_S;
    return time_s - first_s;
}

bb_fuel_moisture bb_moisture_from_record(const bb_weather_source *source, double first_s, double time_s) {
    const bb_fuel_moisture pct = source->def.moisture;
    bb_dead_fuel fuel = {
        .water_frac = {pct.dead_1h_pct / 100, pct.dead_10h_pct / 100, pct.dead_100h_pct / 100}};
    if (first_s < time_s) bb_weather_expose(source, &fuel, first_s, time_s);
    const double *dead = fuel.water_frac;
    return (bb_fuel_moisture){100 * dead[0], 100 * dead[1], 100 * dead[2], pct.herb_pct, pct.woody_pct};
}

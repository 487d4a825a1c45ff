// A finished run as a history.
#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/fire_settings.h"
#include "src/workflow/view/history_parts.h"
#include "src/workflow/view/results_folder.h"
#include "src/workflow/view/world_rest.h"
#include "src/workflow/weather/source.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_burn, bb_burn_free)

static double number_in(const json_t *object, const char *key, double otherwise) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

static bb_status read_burn(const bb_world *world, const char *folder, bb_burn *burn, bb_error *err) {
    const struct {
        const char *name;
        float **values;
        double scale, unburned;
    } layers[] = {{"arrival_time", &burn->arrival_s, 60, INFINITY},
                  {"flame_length", &burn->flame_length_m, 1, 0},
                  {"fireline_intensity", &burn->intensity_kw_m, 1, 0},
                  {"canopy_loss", &burn->canopy_loss_frac, 0.01, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        bb_grid grid;
        const bb_status status =
            bb_results_raster(world, folder, layers[i].name, &grid, layers[i].values, err);
        if (status != BB_OK) return status;
        if (i == 0) burn->grid = grid;
        if (grid.nx != burn->grid.nx || grid.ny != burn->grid.ny) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s: %s.tif and arrival_time.tif are of different runs; run the fire again",
                           folder, layers[i].name);
        }
        float *values = *layers[i].values;
        for (size_t cell = 0; cell < bb_grid_cells(grid); cell++)
            values[cell] = (float)(isnan(values[cell]) ? layers[i].unburned : values[cell] * layers[i].scale);
    }
    return BB_OK;
}

static bb_weather_period listed_period(const json_t *entry, bb_weather_period before, double true_north_deg) {
    bb_weather_period period = before;
    period.start_s = 60 * number_in(entry, "minutes", 0);
    period.paused = json_is_true(json_object_get(entry, "paused"));
    if (period.paused) return period;
    bb_moisture *moisture = &period.weather.moisture;
    period.weather.wind_10m_m_s = (float)(number_in(entry, "wind_10m_km_h", 0) / BB_KM_H_PER_M_S);
    period.weather.wind_from_grid_deg =
        (float)fmod(number_in(entry, "wind_from_deg", 0) + true_north_deg + 360, 360);
    moisture->dead_1h_frac = (float)(number_in(entry, "dead_1h_pct", 0) / 100);
    moisture->dead_10h_frac = (float)(number_in(entry, "dead_10h_pct", 0) / 100);
    moisture->dead_100h_frac = (float)(number_in(entry, "dead_100h_pct", 0) / 100);
    period.air_c = (float)number_in(entry, "air_c", before.air_c);
    period.sunshine_frac = (float)number_in(entry, "sunshine_frac", 1);
    period.rain_mm_h = (float)number_in(entry, "rain_mm_h", 0);
    return period;
}

// A long run lists no periods, but only its mean wind.
static bb_weather_series weather_of(const bb_world *world, const json_t *summary) {
    const json_t *wind = json_object_get(summary, "wind"),
                 *listed = json_object_get(json_object_get(summary, "weather"), "periods");
    const int count = MAX((int)json_array_size(listed), 1);
    bb_weather_period *periods = g_new(bb_weather_period, count);
    periods[0] = (bb_weather_period){.weather = world->weather.series.periods->weather,
                                     .air_c = world->weather.series.periods->air_c,
                                     .sunshine_frac = 1};
    periods->weather.wind_10m_m_s = (float)(number_in(wind, "speed_10m_km_h", 0) / BB_KM_H_PER_M_S);
    periods->weather.wind_from_grid_deg = (float)number_in(wind, "from_grid_deg", 0);
    for (size_t i = 0; i < json_array_size(listed); i++)
        periods[i] = listed_period(json_array_get(listed, i), periods[i ? i - 1 : 0],
                                   number_in(wind, "true_north_on_grid_deg", 0));
    return (bb_weather_series){periods, count, NULL};
}

// NULL for a run with no date. One whose hour had no zone was written as UTC, and is shown as local time.
static GDateTime *start_of(const bb_world *world, const json_t *summary) {
    const json_t *weather = json_object_get(summary, "weather");
    const bb_stamp start = bb_stamp_read(bb_text_in(weather, "start"), BB_YEAR_FIRST);
    const double utc_s = start.local_s - start.offset_s;
    const char *stated = bb_text_in(json_object_get(summary, "settings"), "start");
    if (isnan(utc_s) || (!*stated && utc_s == bb_stamp_read(BB_UNDATED_START, BB_YEAR_FIRST).local_s))
        return NULL;
    const bool is_bare = g_str_equal(bb_text_in(weather, "timezone_from"), "default") &&
                         isnan(bb_stamp_read(stated, BB_YEAR_FIRST).offset_s);
    const double offset_s = is_bare ? bb_solar_zone_s(world->weather.source->lon_deg) : start.offset_s;
    g_autoptr(GTimeZone) zone = bb_zone_named(bb_text_in(weather, "timezone"));
    if (!zone || bb_zone_offset_s(zone, utc_s) != offset_s) {
        g_clear_pointer(&zone, g_time_zone_unref);
        zone = bb_zone_at_offset(offset_s);
    }
    return bb_zone_time(zone, utc_s - (is_bare ? offset_s : 0));
}

bb_status bb_replay_read(const bb_world *world, const char *folder, bb_replay *replay, json_t *report,
                         bb_error *err) {
    *replay = (bb_replay){0};
    json_auto_t *summary = NULL;
    g_auto(bb_burn) burn = {0};
    g_auto(bb_air_album) album = bb_air_album_new(BB_AIR_ALBUM_BYTES);
    bb_status status = bb_results_summary(folder, "run", &summary, err);
    if (status == BB_OK) status = read_burn(world, folder, &burn, err);
    if (status == BB_OK) status = bb_results_floors(world, folder, &burn, err);
    if (status == BB_OK) status = bb_results_air(folder, &album, err);
    burn.simulated_s = number_in(summary, "simulated_s", 0);
    bb_fire_model model = BB_MODEL_CELLS;
    while (model != BB_MODEL_FRONT && !g_str_equal(bb_text_in(summary, "model"), bb_fire_model_name(model)))
        model--;
    bb_fire_history *history;
    if (status == BB_OK) status = bb_history_of_burn(&burn, model, bb_grid_extent(burn.grid), &history, err);
    if (status != BB_OK) return status;
    bb_history_add_floors(history, &burn, world->buildings.town.floor_count);
    bb_air_album_share(&album, history);
    if (model == BB_MODEL_COUPLED && history->air_count == 0) {
        bb_report_warn(
            report, "%s has no air.nc, so the model's own smoke cannot be shown: give the run --fields 5s.",
            folder);
    }
    const double state = number_in(json_object_get(summary, "forest"), "state", BB_FIRST_STATE);
    if (state != world->def.fire.forest.state) {
        bb_report_warn(report,
                       "%s burned another state of the forest than the one in view; add --state %.0f.",
                       folder, state);
    }
    const char *plan = bb_text_in(summary, "plan");
    GDateTime *start = start_of(world, summary);
    *replay =
        (bb_replay){history, g_strdup(*plan ? plan : BB_BASELINE), weather_of(world, summary),
                    start ? (double)g_date_time_to_unix(start) - world->weather.source->start_s : 0, start};
    return BB_OK;
}

void bb_replay_free(bb_replay *replay) {
    bb_fire_history_unref(replay->history);
    g_free(replay->plan);
    g_clear_pointer(&replay->start, g_date_time_unref);
    bb_weather_series_free(&replay->weather);
    *replay = (bb_replay){0};
}

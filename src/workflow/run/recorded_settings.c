#include "src/workflow/run/recorded_settings.h"

#include <math.h>

#include "src/workflow/weather/settings.h"

// Each reader leaves its target alone where the setting is absent or null.
typedef struct {
    const json_t *settings;
    GHashTable *paths;
    GPtrArray *owned;
    const char *fault;
} reading;

static const json_t *value_of(reading *from, const json_t *object, const char *key, json_type type) {
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value)) return NULL;
    if (json_typeof(value) == type || (type == JSON_REAL && json_is_integer(value)) ||
        (type == JSON_TRUE && json_is_false(value)))
        return value;
    from->fault = key;
    return NULL;
}

static double number_or(reading *from, const json_t *object, const char *key, double otherwise) {
    const json_t *value = value_of(from, object, key, JSON_REAL);
    return value ? json_number_value(value) : otherwise;
}

static void number(reading *from, const char *key, double *target) {
    *target = number_or(from, from->settings, key, *target);
}

static void whole(reading *from, const char *key, int *target) {
    const json_t *value = value_of(from, from->settings, key, JSON_INTEGER);
    if (value) *target = (int)CLAMP(json_integer_value(value), -1, G_MAXINT);
}

static bool flag(reading *from, const char *key) {
    return json_is_true(value_of(from, from->settings, key, JSON_TRUE));
}

static const char *text(reading *from, const char *key) {
    return json_string_value(value_of(from, from->settings, key, JSON_STRING));
}

static const char *file(reading *from, const char *key) {
    const char *kept = g_hash_table_lookup(from->paths, key);
    return kept ? kept : text(from, key);
}

// The place of the word among `words`.
static int choice(reading *from, const char *key, const char *words, int otherwise) {
    const char *word = text(from, key);
    if (!word) return otherwise;
    g_auto(GStrv) known = g_strsplit(words, "|", -1);
    for (int n = 0; known[n]; n++)
        if (g_str_equal(word, known[n])) return n;
    from->fault = key;
    return otherwise;
}

static const bb_ignition *places(reading *from, const char *key, int *count) {
    const json_t *list = value_of(from, from->settings, key, JSON_ARRAY);
    *count = (int)json_array_size(list);
    bb_ignition *read = g_new0(bb_ignition, *count);
    g_ptr_array_add(from->owned, read);
    for (int i = 0; i < *count; i++) {
        const json_t *place = json_array_get(list, i);
        g_autofree char *setting = g_strdup_printf("%s %d", key, i + 1);
        const char *kept = g_hash_table_lookup(from->paths, setting);
        read[i] =
            (bb_ignition){.lon_deg = number_or(from, place, "lon", NAN),
                          .lat_deg = number_or(from, place, "lat", NAN),
                          .file = kept ? kept : json_string_value(value_of(from, place, "file", JSON_STRING)),
                          .after_s = number_or(from, place, "after_s", 0)};
        if (!read[i].file && isnan(read[i].lon_deg + read[i].lat_deg)) from->fault = key;
    }
    return read;
}

static void read_weather(reading *from, bb_weather_def *def) {
    def->wind_m_s = number_or(from, from->settings, "wind_km_h", NAN) / BB_KM_H_PER_M_S;
    number(from, "wind_from_deg", &def->wind_from_deg);
    def->terrain_wind = flag(from, "terrain_wind");
    def->file = file(from, "weather");
    def->wind_file = file(from, "wind_file");
    const json_t *grids = value_of(from, from->settings, "wind_grids", JSON_ARRAY);
    for (size_t i = 0; i < G_N_ELEMENTS(def->wind_grids); i++)
        def->wind_grids[i] = json_string_value(json_array_get(grids, i));
    def->wind_units = choice(from, "wind_units", "km/h|m/s|mph|kn", def->wind_units);
    def->wind_height = choice(from, "wind_height", "10m|20ft", def->wind_height);

    const json_t *pct = value_of(from, from->settings, "moisture_pct", JSON_OBJECT);
    if (pct) {
        def->moisture =
            (bb_fuel_moisture){number_or(from, pct, "dead_1h", NAN), number_or(from, pct, "dead_10h", NAN),
                               number_or(from, pct, "dead_100h", NAN), number_or(from, pct, "herb", NAN),
                               number_or(from, pct, "woody", NAN)};
    }
    def->moisture_file = file(from, "moisture_file");
    number(from, "foliar_moisture_pct", &def->foliar_moisture_pct);
    def->start = text(from, "start");
    def->timezone = text(from, "timezone");
    def->burn_period = text(from, "burn_period");
}

static void read_fire(reading *from, bb_fire_def *def) {
    def->model = choice(from, "model", "front|coupled|cells", def->model);
    number(from, "duration_s", &def->duration_s);
    read_weather(from, &def->weather);
    whole(from, "year", &def->forest.year);
    whole(from, "state", &def->forest.state);
    whole(from, "plan_year", &def->forest.plan_year);
    def->source_crs = text(from, "source_crs");
    def->no_spotting = flag(from, "no_spotting");
    number(from, "embers_per_tonne", &def->embers_per_tonne);
    const json_t *seed = value_of(from, from->settings, "seed", JSON_INTEGER);
    if (seed) def->seed = (uint64_t)json_integer_value(seed);

    def->crown_method = choice(from, "crown_method", "scott-reinhardt|finney|cruz", def->crown_method);
    def->no_crown = flag(from, "no_crown");
    def->no_breach = flag(from, "no_breach");
    def->no_wind_limit = flag(from, "no_wind_limit");
    def->focus = file(from, "focus");

    number(from, "window_m", &def->window_m);
    def->window_file = file(from, "window_file");
    number(from, "air_cell_m", &def->air_cell_m);
    whole(from, "modules_per_tree", &def->modules_per_tree);
    number(from, "air_top_m", &def->air_top_m);
    def->sounding = file(from, "sounding");
    def->heating = choice(from, "heating", "rays|gas", def->heating);
    number(from, "vorticity_confinement", &def->vorticity_confinement);
}

const char *bb_run_def_from_settings(const json_t *settings, GHashTable *paths, GPtrArray *owned,
                                     bb_run_def *def) {
    reading from = {settings, paths, owned, NULL};
    def->plan = text(&from, "plan");
    def->ignitions = places(&from, "ignite", &def->ignition_count);
    def->water_drops = places(&from, "water_drop", &def->water_drop_count);
    def->retardant_drops = places(&from, "retardant_drop", &def->retardant_drop_count);
    number(&from, "drop_width_m", &def->drop_width_m);
    number(&from, "drop_coverage_l_m2", &def->drop_coverage_l_m2);
    read_fire(&from, &def->fire);
    return def->ignition_count == 0 ? "ignite" : isnan(def->fire.duration_s) ? "duration_s" : from.fault;
}

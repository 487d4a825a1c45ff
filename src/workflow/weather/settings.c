#include "src/workflow/weather/settings.h"

#include <glib.h>
#include <math.h>

#include "backburn/internal/fail.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/clock.h"

// The scenarios D1L1, D2L2 and D3L3 of Scott and Burgan (2005).
static const struct {
    const char *name;
    bb_fuel_moisture moisture;
} named_moistures[] = {
    {"very-dry", {3, 4, 5, 30, 60}}, {"dry", {6, 7, 8, 60, 90}}, {"moderate", {9, 10, 11, 90, 120}}};

bool bb_fuel_moisture_named(const char *name, bb_fuel_moisture *moisture) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_moistures); i++) {
        if (g_ascii_strcasecmp(name, named_moistures[i].name) != 0) continue;
        *moisture = named_moistures[i].moisture;
        return true;
    }
    return false;
}

bb_weather_def bb_default_weather_def(void) {
    bb_weather_def def = {.wind_m_s = NAN,
                          .wind_from_deg = NAN,
                          .wind_units = BB_WIND_UNITS_UNSTATED,
                          .wind_height = BB_WIND_HEIGHT_UNSTATED,
                          .foliar_moisture_pct = 100};
    bb_fuel_moisture_named("dry", &def.moisture);
    return def;
}

static bb_status check_combination(const bb_weather_def *def, bb_error *err) {
    const bool from_files = def->file || def->wind_grids[0];
    const struct {
        bool is_wrong;
        const char *message;
    } rules[] = {
        {!from_files && isnan(def->wind_m_s), "give the wind's speed, such as --wind 30km/h, or 0km/h for "
                                              "calm air; or a record, as --weather FILE"},
        {!from_files && isnan(def->wind_from_deg) && def->wind_m_s != 0,
         "give the bearing that the wind comes from, such as --wind-from 270 for a west wind"},
        {from_files && !(isnan(def->wind_m_s) && isnan(def->wind_from_deg)),
         "--weather and --wind-grids bring their own wind; leave out --wind and --wind-from"},
        {def->wind_grids[0] && def->terrain_wind,
         "--wind-grids already follow the terrain; leave out --terrain-wind"},
        {def->wind_file && !def->file, "--wind-file goes with a .wtr file; give that as --weather"},
        {!from_files && def->wind_units != BB_WIND_UNITS_UNSTATED,
         "--wind-units is for files, and --wind carries its own unit; leave it out"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i].is_wrong) return bb_fail(err, BB_BAD_USAGE, "%s", rules[i].message);
    return BB_OK;
}

static bb_status check_times(const bb_weather_def *def, bb_error *err) {
    const bool has_hour =
        def->start && g_regex_match_simple("\\d[T ]\\d", def->start, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (def->start && (!has_hour || isnan(bb_stamp_read(def->start, BB_YEAR_FIRST).local_s))) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--start %s is not a date and time between the years 1800 and 2300; write it as "
                       "2016-08-01T13:00, or with its offset as 2016-08-01T13:00-07:00",
                       def->start);
    }
    g_autoptr(GTimeZone) zone = def->timezone ? bb_zone_named(def->timezone) : NULL;
    if (def->timezone && !zone) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--timezone %s is not known; give a name from the package tzdata, such as "
                       "America/Denver, or an offset such as -07:00",
                       def->timezone);
    }
    if (!def->burn_period || bb_daily_period_read(def->burn_period, &(bb_daily_period){0})) return BB_OK;
    return bb_fail(err, BB_BAD_USAGE,
                   "--burn-period %s is not two different times of day; write it as 10:00-20:00",
                   def->burn_period);
}

typedef struct {
    const char *part;
    double value, low, high;
    const char *unit;
} range;

static bb_status check_ranges(const range *ranges, size_t count, const char *name, bb_error *err) {
    for (const range *at = ranges; at < ranges + count; at++) {
        if ((float)at->value >= at->low && (float)at->value <= at->high) continue;
        return bb_fail(err, BB_BAD_INPUT, "%s%s is %.7g; give a value from %.7g to %.7g %s", at->part, name,
                       at->value, at->low, at->high, at->unit);
    }
    return BB_OK;
}

bb_status bb_fuel_moisture_check(const bb_fuel_moisture *pct, const char *name, bb_error *err) {
    const range ranges[] = {
        {"the 1-h value of ", pct->dead_1h_pct, 1, 60, "percent"},
        {"the 10-h value of ", pct->dead_10h_pct, 1, 60, "percent"},
        {"the 100-h value of ", pct->dead_100h_pct, 1, 60, "percent"},
        {"the herb value of ", pct->herb_pct, 30, 300, "percent"},
        {"the woody value of ", pct->woody_pct, 30, 300, "percent"},
    };
    return check_ranges(ranges, G_N_ELEMENTS(ranges), name, err);
}

bb_status bb_weather_check_settings(const bb_weather_def *def, bb_error *err) {
    const range ranges[] = {
        {"--wind", isnan(def->wind_m_s) ? 0 : def->wind_m_s * BB_KM_H_PER_M_S, 0, 150, "km/h"},
        {"--wind-from", isnan(def->wind_from_deg) ? 0 : def->wind_from_deg, 0, 360, "degrees"},
        {"--foliar-moisture", def->foliar_moisture_pct, 30, 300, "percent"},
    };
    bb_status status = check_combination(def, err);
    if (status == BB_OK) status = check_times(def, err);
    if (status == BB_OK) status = check_ranges(ranges, G_N_ELEMENTS(ranges), "", err);
    return status == BB_OK ? bb_fuel_moisture_check(&def->moisture, "--moisture", err) : status;
}

json_t *bb_fuel_moisture_report(const bb_fuel_moisture *pct) {
    return json_pack("{sf sf sf sf sf}", "dead_1h", pct->dead_1h_pct, "dead_10h", pct->dead_10h_pct,
                     "dead_100h", pct->dead_100h_pct, "herb", pct->herb_pct, "woody", pct->woody_pct);
}

// A null leaves the choice to the files.
static json_t *optional_settings(const bb_weather_def *def) {
    static const char *const units[] = {NULL, "km/h", "m/s", "mph", "kn"}, *const heights[] = {NULL, "10m",
                                                                                               "20ft"};
    const bool is_10_m = def->wind_height == BB_WIND_HEIGHT_UNSTATED && !def->file && !def->wind_grids[0];
    const struct {
        const char *key, *text;
    } texts[] = {{"wind_height", is_10_m ? "10m" : heights[def->wind_height + 1]},
                 {"weather", def->file},
                 {"wind_file", def->wind_file},
                 {"wind_units", units[def->wind_units + 1]},
                 {"start", def->start},
                 {"timezone", def->timezone},
                 {"burn_period", def->burn_period},
                 {"moisture_file", def->moisture_file}};
    json_t *settings = json_object(), *grids = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_object_set_new(settings, texts[i].key, bb_json_text(texts[i].text));
    for (int i = 0; i < 2 && def->wind_grids[i]; i++)
        json_array_append_new(grids, bb_json_text(def->wind_grids[i]));
    json_object_set_new(settings, "wind_grids", grids);
    json_object_set_new(settings, "terrain_wind", json_boolean(def->terrain_wind));
    json_object_set_new(settings, "moisture_pct",
                        def->moisture_file ? json_null() : bb_fuel_moisture_report(&def->moisture));
    json_object_set_new(settings, "foliar_moisture_pct", json_real(def->foliar_moisture_pct));
    return settings;
}

void bb_weather_report_settings(const bb_weather_def *def, json_t *report) {
    json_t *settings = json_object_get(report, "settings");
    json_object_set_new(settings, "wind_km_h", bb_json_number(def->wind_m_s * BB_KM_H_PER_M_S, 11));
    json_object_set_new(settings, "wind_from_deg", bb_json_number(def->wind_from_deg, 11));
    const bb_weather_def untouched = bb_default_weather_def();
    bb_report_settings(report, optional_settings(def), optional_settings(&untouched));
}

#include "src/cli/weather_options.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "src/cli/print.h"
#include "src/cli/values.h"

const cli_option *cli_weather_options(cli_weather *weather, bb_weather_def *def, bb_fires_def *fires) {
    *weather = (cli_weather){
        .def = def,
        .fires = fires,
        .rows = {
            CLI_HEADING("The weather"),
            {"wind", CLI_TEXT, &weather->wind, "SPEED",
             fires ? "the open wind, such as 30km/h or 20mph, or a range: 20..40km/h"
                   : "the open wind, such as 30km/h, 8m/s or 20mph"},
            {"wind-from", CLI_TEXT, &weather->wind_from, "DEG",
             fires ? "where it comes from, on true north, or a clockwise range: 220..280"
                   : "where it comes from, on true north: 270 blows toward the east"},
            {"wind-height", CLI_CHOICE, &def->wind_height, "10m|20ft",
             "its height above the vegetation (10m)"},
            {"terrain-wind", CLI_FLAG, &def->terrain_wind, NULL, "let ridges and valleys shape the wind"},
            {"weather", CLI_TEXT, &def->file, "F", "a record instead of --wind: .wxs, .raws, .wtr or CSV"},
            {"wind-file", CLI_TEXT, &def->wind_file, "F", "the .wnd of a .wtr (the one beside it)"},
            {"wind-grids", CLI_TEXTS, &weather->wind_grids, "F [F]",
             "an .atm, or a raster of speeds and one of directions"},
            {"wind-units", CLI_CHOICE, &def->wind_units, "km/h|m/s|mph|kn",
             "of a CSV or of grids that state none"},
            {"moisture", CLI_TEXT, &weather->moisture, "PCTS|NAME|F",
             "1-h,10-h,100-h,herb,woody; very-dry, dry, moderate; an .fms (dry)"},
            {"foliar-moisture", CLI_NUMBER, &def->foliar_moisture_pct, "PCT", "of the trees' foliage (100)"},
            {"start", CLI_TEXT, &def->start, "TIME",
             fires ? "such as 2016-08-01T13:00 (the record's worst days)"
                   : "such as 2016-08-01T13:00 (the record's first row)"},
            {"timezone", CLI_TEXT, &def->timezone, "ZONE",
             "of times with no offset: Europe/Lisbon, -08:00 (by longitude)"},
            {"burn-period", CLI_TEXT, &def->burn_period, "HH:MM-HH:MM",
             "the hours of each day in which fire spreads (all)"}}};
    return weather->rows;
}

static bb_status read_moisture(const char *text, bb_weather_def *def, bb_error *err) {
    double pct[5];
    def->moisture_stated = true;
    if (bb_fuel_moisture_named(text, &def->moisture)) return BB_OK;
    if (g_file_test(text, G_FILE_TEST_IS_REGULAR) ||
        g_regex_match_simple("\\.fms$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        def->moisture_file = text;
        return BB_OK;
    }
    if (!cli_read_numbers(text, pct, 5)) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--moisture %s: give very-dry, dry, moderate, an .fms file, or five percentages (1-h, "
                       "10-h, 100-h, herb, woody) such as 6,7,8,60,90",
                       text);
    }
    def->moisture = (bb_fuel_moisture){pct[0], pct[1], pct[2], pct[3], pct[4]};
    return BB_OK;
}

// One value or, if there is an `up_to`, a range. A first end without a unit has that of the second.
static bb_status read_range(cli_option option, const char *text, double *up_to, bb_error *err) {
    if (!text) return BB_OK;
    const char *dots = strstr(text, ".."), *example = option.kind == CLI_SPEED ? "20..40km/h" : "220..280";
    const bool is_misspelt = g_regex_match_simple(
        "\\.\\.\\.|\\.\\..*\\.\\.|^\\.\\.|\\.\\.$|^[\\d.]+ *(-|to|:) *\\d", text, G_REGEX_RAW, 0);
    if (!dots && !is_misspelt) return cli_read_value(&option, text, err);
    if (!up_to) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--%s %s: ranges are for `backburn compare`, which burns many fires; give one value",
                       option.name, text);
    }
    if (is_misspelt)
        return bb_fail(err, BB_BAD_USAGE, "--%s %s: write a range as %s", option.name, text, example);
    const char *second = dots + 2, *unit = second + strspn(second, " .0123456789");
    g_autofree char *first = g_strndup(text, dots - text);
    const bool lacks_unit = option.kind == CLI_SPEED && cli_read_numbers(first, &(double){0}, 1);
    g_autofree char *complete = g_strconcat(first, lacks_unit ? unit : "", NULL);
    const bb_status status = cli_read_value(&option, complete, err);
    option.target = up_to;
    return status == BB_OK ? cli_read_value(&option, second, err) : status;
}

bb_status cli_weather_finish(const cli_weather *weather, bb_error *err) {
    const char *const *grids = weather->wind_grids;
    for (int i = 0; grids && grids[i]; i++) {
        if (i == 2) {
            return bb_fail(err, BB_BAD_USAGE,
                           "--wind-grids takes an .atm file, or one raster of speeds and one of directions, "
                           "and not '%s' too",
                           grids[i]);
        }
        weather->def->wind_grids[i] = grids[i];
    }
    bb_weather_def *def = weather->def;
    bb_fires_def *fires = weather->fires;
    bb_status status = read_range((cli_option){"wind", CLI_SPEED, &def->wind_m_s, "", ""}, weather->wind,
                                  fires ? &fires->wind_up_to_m_s : NULL, err);
    if (status == BB_OK)
        status = read_range((cli_option){"wind-from", CLI_NUMBER, &def->wind_from_deg, "", ""},
                            weather->wind_from, fires ? &fires->wind_from_up_to_deg : NULL, err);
    return status == BB_OK && weather->moisture ? read_moisture(weather->moisture, def, err) : status;
}

static void print_wind(const json_t *report, const json_t *settings, const json_t *weather) {
    const json_t *wind = json_object_get(report, "wind"), *speeds = json_object_get(weather, "wind_10m_km_h");
    const double from_grid_deg = bb_number_in(wind, "from_grid_deg");
    if (isnan(bb_number_in(settings, "wind_km_h"))) {
        printf("  Wind       %.1f to %.1f km/h at 10m; on average %.1f, from %.0f degrees true\n",
               bb_number_in(speeds, "low"), bb_number_in(speeds, "high"),
               bb_number_in(wind, "speed_10m_km_h"),
               fmod(from_grid_deg - bb_number_in(wind, "true_north_on_grid_deg") + 360, 360));
        return;
    }
    printf("  Wind       %g km/h at %s%s", bb_number_in(settings, "wind_km_h"),
           bb_text_in(settings, "wind_height"), cli_default_mark(report, "wind_height"));
    if (!isnan(bb_number_in(settings, "wind_from_deg")))
        printf(", from %g degrees true (%.1f on the map's grid)", bb_number_in(settings, "wind_from_deg"),
               from_grid_deg);
    putchar('\n');
}

static void print_moisture(const json_t *report, const json_t *settings, const json_t *weather) {
    const json_t *moisture = json_object_get(weather, "start_moisture_pct"),
                 *fine = json_object_get(weather, "dead_1h_pct");
    printf("  Moisture   %g,%g,%g,%g,%g%%%s; foliage %g%%%s\n", bb_number_in(moisture, "dead_1h"),
           bb_number_in(moisture, "dead_10h"), bb_number_in(moisture, "dead_100h"),
           bb_number_in(moisture, "herb"), bb_number_in(moisture, "woody"),
           cli_default_mark(report, "moisture_pct"), bb_number_in(settings, "foliar_moisture_pct"),
           cli_default_mark(report, "foliar_moisture_pct"));
    if (json_is_true(json_object_get(weather, "moisture_follows_weather"))) {
        printf("             at the start; the 1-h fuel follows the weather, between %.1f and %.1f%%\n",
               bb_number_in(fine, "low"), bb_number_in(fine, "high"));
    }
}

void cli_print_weather(const json_t *report) {
    const json_t *settings = json_object_get(report, "settings"),
                 *weather = json_object_get(report, "weather");
    print_wind(report, settings, weather);
    print_moisture(report, settings, weather);
    if (*bb_text_in(settings, "start") || strcmp(bb_text_in(weather, "timezone_from"), "default") != 0) {
        printf("  Time       %s to %s", bb_text_in(weather, "start"), bb_text_in(weather, "end"));
        if (*bb_text_in(settings, "burn_period"))
            printf("; burns %s, %.4g h in all", bb_text_in(settings, "burn_period"),
                   bb_number_in(weather, "burning_s") / 3600);
        putchar('\n');
    }
    const json_t *notes = json_object_get(weather, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        printf("  %-10s %s\n", i ? "" : "Weather", json_string_value(json_array_get(notes, i)));
}

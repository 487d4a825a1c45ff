#include "src/cli/fire_options.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "src/cli/print.h"
#include "src/cli/values.h"
#include "src/cli/weather_options.h"

// A text that is not a file's name, and starts as a number does.
static bool is_meant_as_number(const char *text) {
    g_autofree char *file = g_strndup(text, strcspn(text, ":"));
    return strspn(text, "+-.0123456789") > 0 && strpbrk(text, "0123456789") && !strchr(text, '/') &&
           !g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
           !g_regex_match_simple("\\.[a-z]", text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bb_status read_place(cli_call *call, const char *flag, const char *text, bb_ignition *ignition,
                            bb_error *err) {
    *ignition = (bb_ignition){0};
    const char *at = strrchr(text, '@');
    const bool is_timed = at && is_meant_as_number(at + 1) && !g_file_test(text, G_FILE_TEST_EXISTS);
    const char *place = is_timed ? cli_keep(call, g_strndup(text, at - text)) : text;
    double degrees[2];
    if (cli_read_numbers(place, degrees, 2)) {
        ignition->lon_deg = degrees[0];
        ignition->lat_deg = degrees[1];
    } else if (is_meant_as_number(place)) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--%s %s is neither a file nor LON,LAT in degrees, such as -114.247,46.712", flag,
                       text);
    } else {
        ignition->file = place;
    }
    if (!is_timed) return BB_OK;
    return cli_read_value(&(cli_option){flag, CLI_DELAY, &ignition->after_s, "TIME", ""}, at + 1, err);
}

// Each text is LON,LAT or a file, perhaps with @ and a duration after it. `texts` may be NULL.
static bb_status read_places(cli_call *call, const char *flag, const char *const *texts,
                             const bb_ignition **ignitions, int *count, bb_error *err) {
    *count = texts ? (int)g_strv_length((char **)texts) : 0;
    bb_ignition *read = cli_keep(call, g_new0(bb_ignition, *count));
    *ignitions = read;
    bb_status status = BB_OK;
    for (int i = 0; status == BB_OK && i < *count; i++)
        status = read_place(call, flag, texts[i], &read[i], err);
    return status;
}

static bb_status read_window(const char *text, bb_fire_def *def, bb_error *err) {
    if (is_meant_as_number(text))
        return cli_read_value(&(cli_option){"window", CLI_LENGTH, &def->window_m, "M", ""}, text, err);
    def->window_file = text;
    return BB_OK;
}

static bb_status parse(cli_call *call, const cli_option *options, const cli_option *of_places, int arguments,
                       bb_fire_def *def, bb_fires_def *fires, bb_error *err) {
    const char *window = NULL;
    cli_weather weather;
    const cli_option duration[] = {
        {"duration", CLI_DURATION, &def->duration_s, "TIME", "how long a fire burns, such as 4h"}, {0}};
    const cli_option model[] = {
        CLI_HEADING("The model"),
        {"model", CLI_CHOICE, &def->model, "front|coupled|cells",
         "a landscape; a window of it tree by tree; or a rule for training (front)"},
        {"year", CLI_WHOLE, &def->forest.year, "N",
         "burn the forest that `grow` made for that year (as imported)"},
        {"state", CLI_COUNT, &def->forest.state, "ID", "or that state, where a year has several"},
        {"plan-year", CLI_WHOLE, &def->forest.plan_year, "N",
         "when the plans were carried out; they regrow since (0)"},
        CLI_HEADING("Embers, breaches and crown fire"),
        {"no-spotting", CLI_FLAG, &def->no_spotting, NULL, "no embers"},
        {"embers-per-tonne", CLI_NUMBER, &def->embers_per_tonne, "N", "of the fuel in an intense fire (2)"},
        {"no-breach", CLI_FLAG, &def->no_breach, NULL,
         "front, cells: flames never cross a break, a road or water"},
        {"crown-method", CLI_CHOICE, &def->crown_method, "scott-reinhardt|finney|cruz",
         "front: of crown fire (scott-reinhardt; cruz with --focus)"},
        {"no-crown", CLI_FLAG, &def->no_crown, NULL, "front: no crown fire"},
        {"no-wind-limit", CLI_FLAG, &def->no_wind_limit, NULL,
         "front: drop Rothermel's limit on the wind's effect"},
        CLI_HEADING("The coupled model"),
        {"focus", CLI_TEXT, &def->focus, "F", "in `run`: polygons that it burns inside a landscape fire"},
        {"window", CLI_TEXT, &window, "M|F",
         "the side of a square around the ignition (2000; gas 200), or a polygon's box"},
        {"air-cell", CLI_LENGTH, &def->air_cell_m, "M", "the width of the air's cells (by the window)"},
        {"air-top", CLI_LENGTH, &def->air_top_m, "M",
         "the air's height over the lowest ground (by the window and clouds)"},
        {"sounding", CLI_TEXT, &def->sounding, "F",
         "the air aloft, as a CSV or a Wyoming list (standard atmosphere)"},
        {"heating", CLI_CHOICE, &def->heating, "rays|gas",
         "gas needs air cells of at most 2 m, and is not calibrated (rays)"},
        {"vorticity-confinement", CLI_NUMBER, &def->vorticity_confinement, "EPS",
         "0 to 1; not calibrated (0)"},
        {"modules-per-tree", CLI_COUNT, &def->modules_per_tree, "N",
         "1 to 100 (as calibrated: 1.5-3 m a module)"},
        CLI_HEADING("Other"),
        {"source-crs", CLI_TEXT, &def->source_crs, "CRS", "of the files that state none"},
        {"seed", CLI_SEED, &def->seed, "N", "of the random numbers (1)"},
        {"backend", CLI_CHOICE, &def->backend, "auto|cpu|cuda", "where to compute (auto)"},
        {"threads", CLI_COUNT, &def->threads, "N", "on the CPU (every core)"},
        {0}};
    const cli_option *const groups[] = {
        options, duration, of_places, cli_weather_options(&weather, &def->weather, fires), model, NULL};
    bb_status status = cli_parse_groups(call, groups, arguments, arguments, err);
    if (status == BB_OK && window) status = read_window(window, def, err);
    return status == BB_OK ? cli_weather_finish(&weather, err) : status;
}

bb_status cli_parse_run(cli_call *call, const cli_option *options, bb_run_def *def, bb_error *err) {
    const char *const *ignite = NULL, *const *water = NULL, *const *retardant = NULL;
    const cli_option places[] = {
        {"ignite", CLI_REPEATED, &ignite, "LON,LAT|F",
         "a point in degrees, or a file of points, lines or perimeters"},
        CLI_HEADING("Drops"),
        {"water-drop", CLI_REPEATED, &water, "LON,LAT|F",
         "water on a point, or on points, lines and polygons"},
        {"retardant-drop", CLI_REPEATED, &retardant, "LON,LAT|F", "the same with retardant"},
        {"drop-width", CLI_LENGTH, &def->drop_width_m, "M", "of a drop on a point or a line (30)"},
        {"drop-coverage", CLI_NUMBER, &def->drop_coverage_l_m2, "L", "litres on each square metre (1.6)"},
        {0}};
    bb_status status = parse(call, options, places, 1, &def->fire, NULL, err);
    if (status == BB_OK)
        status = read_places(call, "ignite", ignite, &def->ignitions, &def->ignition_count, err);
    if (status == BB_OK)
        status = read_places(call, "water-drop", water, &def->water_drops, &def->water_drop_count, err);
    if (status == BB_OK)
        status = read_places(call, "retardant-drop", retardant, &def->retardant_drops,
                             &def->retardant_drop_count, err);
    if (status == BB_OK) def->project = cli_argument(call, 0);
    return status;
}

bb_status cli_parse_fires(cli_call *call, const cli_option *options, int arguments, bb_fire_def *def,
                          bb_fires_def *fires, bb_error *err) {
    const char *const *ignite = NULL;
    const cli_option of_fires[] = {
        CLI_HEADING("The fires"),
        {"fires", CLI_COUNT, &fires->count, "N",
         "how many (1000; 100 with --ignite; one a point with --ignitions)"},
        {"ignite-area", CLI_TEXT, &fires->ignite_area, "F", "polygons in which fires start (the whole map)"},
        {"ignition-density", CLI_TEXT, &fires->ignition_density, "F",
         "or a raster of the relative chance of a start"},
        {"ignitions", CLI_TEXT, &fires->ignition_points, "F", "or points, with one fire at each"},
        {"ignite", CLI_REPEATED, &ignite, "LON,LAT|F", "or the same ignition for every fire, as in `run`"},
        {"weather-percentile", CLI_NUMBER, &fires->weather_percentile, "PCT",
         "burn on the days of --weather that are worse than this (97)"},
        {0}};
    const bb_status status = parse(call, options, of_fires, arguments, def, fires, err);
    return status == BB_OK
               ? read_places(call, "ignite", ignite, &fires->ignitions, &fires->ignition_count, err)
               : status;
}

static void print_sentences(const char *title, const json_t *sentences) {
    for (size_t i = 0; i < json_array_size(sentences); i++)
        printf("  %-10s %s\n", i ? "" : title, json_string_value(json_array_get(sentences, i)));
}

static void print_draws(const json_t *report, const json_t *settings) {
    enum { MOST_PRINTED_DAYS = 5 };
    printf("  Fires      %.0f%s, of %g min each\n", bb_number_in(settings, "fires"),
           cli_default_mark(report, "fires"), bb_number_in(settings, "duration_s") / 60);
    print_sentences("", json_object_get(report, "draws"));
    const json_t *days = json_object_get(report, "weather_days");
    for (size_t i = 0; i < MIN(json_array_size(days), MOST_PRINTED_DAYS); i++) {
        const json_t *day = json_array_get(days, i);
        printf("  %-10s %s: %.0f km/h from %.0f degrees, 1-h fuel at %.1f%%\n", i ? "" : "Days",
               bb_text_in(day, "start"), bb_number_in(day, "wind_10m_km_h"),
               bb_number_in(day, "wind_from_deg"), bb_number_in(day, "dead_1h_pct"));
    }
    if (json_array_size(days) > MOST_PRINTED_DAYS)
        printf("  %-10s and %zu more, in summary.json\n", "", json_array_size(days) - MOST_PRINTED_DAYS);
}

static bool is_set(const json_t *settings, const char *key) {
    return json_is_true(json_object_get(settings, key));
}

static void print_ember_rule(const json_t *report, const json_t *settings) {
    if (is_set(settings, "no_spotting"))
        printf("no embers; ");
    else
        printf("%g embers a tonne%s; ", bb_number_in(settings, "embers_per_tonne"),
               cli_default_mark(report, "embers_per_tonne"));
}

static void print_coupled_rules(const json_t *report, const json_t *settings) {
    const bool in_focus = *bb_text_in(settings, "focus");
    printf("  %-10s ", in_focus ? "In focus" : "Rules");
    if (!in_focus) print_ember_rule(report, settings);
    printf("heating by %s%s; vorticity confinement %g%s\n", bb_text_in(settings, "heating"),
           cli_default_mark(report, "heating"), bb_number_in(settings, "vorticity_confinement"),
           cli_default_mark(report, "vorticity_confinement"));
    if (*bb_text_in(settings, "sounding"))
        printf("  Aloft      as in %s\n", bb_text_in(settings, "sounding"));
    else
        printf("  Aloft      6.5 K/km cooler, at the same relative humidity (default)\n");
}

static void print_front_rules(const json_t *report, const json_t *settings) {
    if (!json_object_get(settings, "crown_method")) {
        printf("  Rules      ");
        print_ember_rule(report, settings);
        puts(is_set(settings, "no_breach") ? "no breaches" : "flames can breach");
        return;
    }
    if (is_set(settings, "no_crown"))
        printf("  Rules      no crown fire; ");
    else
        printf("  Rules      crown fire by %s%s; ", bb_text_in(settings, "crown_method"),
               cli_default_mark(report, "crown_method"));
    print_ember_rule(report, settings);
    printf("%s; wind limit %s\n", is_set(settings, "no_breach") ? "no breaches" : "flames can breach",
           is_set(settings, "no_wind_limit") ? "off" : "on");
}

void cli_print_fire(const json_t *report) {
    const json_t *settings = json_object_get(report, "settings");
    if (json_object_get(report, "draws"))
        print_draws(report, settings);
    else
        cli_print_weather(report);
    printf("  Model      %s%s, seed %.0f%s, on %s\n", bb_text_in(report, "model"),
           cli_default_mark(report, "model"), bb_number_in(report, "seed"), cli_default_mark(report, "seed"),
           bb_text_in(report, "backend"));
    const json_t *forest = json_object_get(report, "forest");
    if (bb_number_in(forest, "state") > 1) {
        printf("  Forest     year %.0f (state %.0f, %s); any plan was carried out %.0f years before\n",
               bb_number_in(forest, "year"), bb_number_in(forest, "state"), bb_text_in(forest, "name"),
               bb_number_in(forest, "plan_age_years"));
    }
    if (json_object_get(settings, "no_breach")) print_front_rules(report, settings);
    if (json_object_get(settings, "heating")) print_coupled_rules(report, settings);
    print_sentences("On import", json_object_get(report, "assumptions"));
}

// Short texts: the command line, a plan's actions, the tags of roads, water and buildings, and the names of
// bands.
#include <string.h>

#include "gis/bands.h"
#include "gis/perimeter_copies.h"
#include "src/cli/call.h"
#include "src/cli/fire_options.h"
#include "src/cli/values.h"
#include "src/workflow/common/report.h"
#include "src/workflow/import/barrier_tags.h"
#include "src/workflow/optimize/search.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/barriers.h"
#include "src/workflow/scene/building_tags.h"
#include "src/workflow/scene/fire_settings.h"
#include "tests/fuzz/fuzz.h"

static void check_places(const bb_ignition *places, int count) {
    for (int n = 0; n < count; n++)
        FUZZ_REQUIRE(isfinite(places[n].lon_deg) && isfinite(places[n].lat_deg) &&
                     isfinite(places[n].after_s));
}

// Nothing is opened or burned.
static bool reads_command(char **words, bool is_run) {
    static const cli_command command = {"run", "PROJECT.gpkg", .summary = "", .example = ""};
    for (char **word = words; *word; word++)
        if (g_regex_match_simple("^(-[^-]*h|--.*help)", *word, G_REGEX_RAW, 0)) return false;  // it prints
    g_auto(cli_call) call = {.command = &command, .words = words};
    bb_run_def run = bb_default_run_def();
    bb_fires_def fires = bb_default_compare_def().fires;
    const cli_option own[] = {{"delay", CLI_DELAY, &(double){0}, "TIME", ""}, {0}};
    json_auto_t *report = bb_report_new();
    if (!fuzz_accepts(is_run ? cli_parse_run(&call, own, &run, &fuzz_error)
                             : cli_parse_fires(&call, own, 1, &run.fire, &fires, &fuzz_error)) ||
        !fuzz_accepts(bb_fire_check_settings(&run.fire, report, &fuzz_error)))
        return false;
    FUZZ_REQUIRE(isfinite(run.fire.duration_s) && run.fire.duration_s > 0 && !isinf(fires.wind_up_to_m_s));
    check_places(run.ignitions, run.ignition_count);
    check_places(run.water_drops, run.water_drop_count);
    check_places(fires.ignitions, fires.ignition_count);
    return true;
}

// Each line is KEY=VALUE, with the key as gis/vector.c would leave it.
static bool reads_tags(char **lines) {
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        char *value = strchr(*line, '=');
        if (value && value[1]) g_hash_table_insert(fields, g_strndup(*line, value - *line), value + 1);
    }
    const bb_feature feature = {.fields = fields};
    bool is_read = false;
    for (int kind = 0; kind < BB_BARRIER_KINDS; kind++) {
        g_auto(bb_barrier_tags) tags = bb_barrier_tags_read(&feature, kind, true);
        if (tags.width_source != BB_WIDTH_FROM_FIELD) continue;
        FUZZ_REQUIRE(tags.width_m > 0 && tags.width_m <= BB_MAX_BARRIER_WIDTH_M);
        is_read = true;
    }
    g_autofree char *unknown = NULL;
    FUZZ_REQUIRE(bb_building_type_of(&feature, &unknown) < BB_BUILDING_TYPES);
    const bb_tagged_storeys tagged = bb_storeys_of(&feature);
    FUZZ_REQUIRE(fuzz_within(tagged.storeys, 0, BB_MOST_FLOORS));
    g_free(tagged.unread);
    return is_read || tagged.storeys;
}

// Written out again with their commas escaped, the names of --plans must come back the same.
static void check_names(const char *text) {
    g_auto(GStrv) names = cli_split_names(text);
    g_autoptr(GString) list = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(GString) escaped = g_string_new(*name);
        g_string_replace(escaped, ",", "\\,", 0);
        g_string_append_printf(list, "%s%s ", name == names ? "" : ",", escaped->str);
    }
    g_auto(GStrv) again = cli_split_names(list->str);
    FUZZ_REQUIRE(g_strv_equal((const char *const *)names, (const char *const *)again));
}

static bool reads_anchors(const char *text) {
    unsigned anchors = 0;
    if (!fuzz_accepts(bb_read_anchors(text, &anchors, &fuzz_error))) return false;
    FUZZ_REQUIRE(anchors != 0);
    return true;
}

// Each line is a band's NAME or NAME=UNIT.
static bool reads_bands(char **lines) {
    const int count = (int)MIN(g_strv_length(lines), 10);
    g_auto(GDALDatasetH) file = GDALCreate(GDALGetDriverByName("MEM"), "", 1, 1, count, GDT_Byte, NULL);
    for (int n = 0; n < count; n++) {
        GDALRasterBandH band = GDALGetRasterBand(file, n + 1);
        char *unit = strchr(lines[n], '=');
        if (unit) *unit++ = '\0';
        GDALSetDescription(band, lines[n]);
        GDALSetRasterUnitType(band, unit ? unit : "");
        g_free(bb_band_hint_against_metres(band, lines[n], BB_LAYER_ELEVATION, &(bool){false}));
    }
    int cover = 0;
    if (fuzz_accepts(bb_band_of_file(file, "stack.tif", BB_LAYER_LAND_COVER, &cover, &fuzz_error)))
        FUZZ_REQUIRE(fuzz_within(cover, 1, count));
    bb_stack stack;
    if (!fuzz_accepts(bb_bands_of_stack(file, "stack.tif", &stack, &fuzz_error))) return false;
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++)
        FUZZ_REQUIRE(fuzz_within(stack.band[kind], kind <= BB_LAYER_FUEL, count));
    return true;
}

bool fuzz_words(const char *bytes, G_GNUC_UNUSED size_t size) {
    g_autofree char *text = g_strchomp(g_strdup(bytes));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (!lines[0]) return false;
    if (g_str_equal(lines[0], "bands")) return reads_bands(lines + 1);  // slow, so only when asked
    check_names(text);
    fuzz_accepts(bb_plan_check_name(lines[0], &fuzz_error));
    return reads_command(lines, true) + reads_command(lines, false) + reads_tags(lines) +
           reads_anchors(text) +
           fuzz_accepts(bb_plan_read_actions(text, "the plan", &(unsigned){0}, &fuzz_error)) +
           fuzz_accepts(bb_perimeter_formats_check(text, &fuzz_error));
}

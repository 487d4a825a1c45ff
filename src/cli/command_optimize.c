// backburn optimize
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "src/cli/cluster.h"
#include "src/cli/commands.h"
#include "src/cli/fire_options.h"
#include "src/cli/print.h"
#include "src/cli/print_comparison.h"

enum { BAR_COLUMNS = 30, MOST_ROWS = 20 };

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_optimize_def def = bb_default_optimize_def();
    const cli_option options[] = {
        {"length", CLI_LENGTH, &def.length_m, "M", "of all the breaks together, such as 5km"},
        {"budget", CLI_NUMBER, &def.budget, "X", "or what they may cost, at --cost-per-ha"},
        {"rank-by", CLI_CHOICE, &def.rank_by, "area|assets|loss|buildings", "what to save (area)"},
        {"candidates", CLI_TEXT, &def.plan.source, "F",
         "choose among these lines and polygons, and rank them"},
        {"anchors", CLI_TEXT, &def.anchors, "LIST",
         "where a line may end, or none (roads,water,bare,ridges)"},
        {"max-slope", CLI_NUMBER, &def.max_slope_deg, "DEG", "of the ground under a line (30)"},
        {"exclude", CLI_TEXT, &def.exclude, "F", "polygons that no line may enter"},
        {"action", CLI_TEXT, &def.plan.action, "ACTION",
         "clear, fuel, thin, prune or retardant; or thin+prune (clear)"},
        {"width", CLI_LENGTH, &def.plan.width_m, "M", "the full width of the lines (60 for proposed ones)"},
        {"fuel-model", CLI_TEXT, &def.plan.fuel_model, "N", "fuel: the new surface fuel model"},
        {"to-cover", CLI_NUMBER, &def.plan.to_cover_pct, "PCT", "thin: the canopy cover to leave"},
        {"to-stems", CLI_NUMBER, &def.plan.to_stems_ha, "N", "thin: the trees to leave on a hectare"},
        {"prune-height", CLI_LENGTH, &def.plan.prune_height_m, "M",
         "prune: the height to cut branches up to"},
        {"cost-per-ha", CLI_NUMBER, &def.plan.cost_per_ha, "X", "of the work"},
        {"search-fires", CLI_COUNT, &def.search_fires, "N",
         "to choose by; --fires are the fresh ones (by their size)"},
        {"asset-distance", CLI_DISTANCE, &def.asset_distance_m, "M",
         "fire or an ember this near has reached an asset (50)"},
        {"out", CLI_TEXT, &def.out, "DIR", "a folder for the report and maps; an earlier one is replaced"},
        {"replace", CLI_FLAG, &def.plan.replace, NULL, "discard an existing plan of that name"},
        {"no-canopy-check", CLI_FLAG, &def.no_canopy_check, NULL,
         "do not repeat the fresh fires with an assumed canopy's base halved"},
        {"no-record", CLI_FLAG, &def.no_record, NULL,
         "do not store the plan; the project may then be read-only"},
        {0}};
    bb_status status = cli_parse_fires(call, options, 2, &def.fire, &def.fires, err);
    if (status == BB_OK) status = cli_cluster_join(&def.cluster, err);
    if (status != BB_OK) return status;
    def.plan.project = cli_argument(call, 0);
    def.plan.name = cli_argument(call, 1);
    def.plan.source_crs = def.plan.source ? def.fire.source_crs : NULL;
    def.progress = cli_progress(call);
    status = bb_optimize(&def, report, err);
    cli_cluster_leave(&def.cluster);
    return status;
}

static void print_benefit(const json_t *report) {
    static const cli_column columns[] = {{"breaks", "breaks", 0},      {"length m", "length_m", 0},
                                         {"cost", "cost", 0},          {"saved", "saved", 2},
                                         {"95% from", "saved_low", 2}, {"to", "saved_high", 2},
                                         {"", "bar", CLI_TEXT_COLUMN}, {0}};
    json_auto_t *rows = json_deep_copy(json_object_get(report, "benefit"));
    double most = 1e-12;
    for (size_t n = 0; n < json_array_size(rows); n++)
        most = fmax(bb_number_in(json_array_get(rows, n), "saved"), most);
    for (size_t n = 0; n < json_array_size(rows); n++) {
        g_autofree char *bar = g_strnfill(
            lround(BAR_COLUMNS * fmax(bb_number_in(json_array_get(rows, n), "saved") / most, 0)), '#');
        json_object_set_new(json_array_get(rows, n), "bar", json_string(bar));
    }
    const char *aim = bb_text_in(report, "rank_by");
    printf("\nWhat the first breaks save in a fresh fire, in %s:\n",
           g_str_equal(aim, "area") ? "hectares" : aim);
    cli_print_table(rows, columns);
}

static void print_breaks(const json_t *report) {
    static const cli_column lines[] = {{"break", "break", 0},         {"length m", "length_m", 0},
                                       {"cost", "cost", 0},           {"from", "from", CLI_TEXT_COLUMN},
                                       {"to", "to", CLI_TEXT_COLUMN}, {0}};
    static const cli_column ranking[] = {{"rank", "rank", 0},
                                         {"feature", "candidate", 0},
                                         {"length m", "length_m", 0},
                                         {"ha", "treated_ha", 1},
                                         {"cost", "cost", 0},
                                         {"saved alone", "saved", 2},
                                         {"95% from", "saved_low", 2},
                                         {"to", "saved_high", 2},
                                         {"chosen as break", "break", 0},
                                         {0}};
    const json_t *all = json_object_get(report, "candidates"),
                 *settings = json_object_get(report, "settings");
    json_auto_t *best = json_array();
    for (size_t n = 0; n < json_array_size(all); n++)
        if (n < MOST_ROWS || bb_number_in(json_array_get(all, n), "break") > 0)
            json_array_append(best, json_array_get(all, n));
    if (json_array_size(all) > 0) {
        printf("\nThe best %zu of the %zu candidates for their price, in the search's fires%s:\n",
               MIN(json_array_size(all), MOST_ROWS), json_array_size(all),
               json_array_size(best) > MOST_ROWS ? ", and the others that were chosen" : "");
        cli_print_table(best, ranking);
        return;
    }
    printf("\nThe breaks, best first: %g m wide%s, on slopes up to %g degrees%s:\n",
           bb_number_in(settings, "width_m"), cli_default_mark(report, "width_m"),
           bb_number_in(settings, "max_slope_deg"), cli_default_mark(report, "max_slope_deg"));
    cli_print_table(json_object_get(report, "breaks"), lines);
}

static void print(const json_t *report) {
    cli_print_verdict(report);
    print_breaks(report);
    print_benefit(report);
    cli_print_figures(report);
    cli_print_basis(report);
    if (json_is_true(json_object_get(report, "stored")))
        printf("Stored plan '%s' in %s.\n", bb_text_in(report, "plan"),
               bb_text_in(json_object_get(report, "settings"), "project"));
}

const cli_command cli_optimize_command = {
    .name = "optimize",
    .arguments = "PROJECT.gpkg NAME",
    .summary = "Propose the firebreaks that save the most for a length or a budget, as a plan",
    .details =
        "It needs --length or --budget, --duration and a wind. Defaults are in brackets. The plan is judged\n"
        "on fresh fires, those that 'backburn compare' burns with the same flags. It works under mpirun too.",
    .example = "backburn optimize forest.gpkg proposed --length 10km --duration 4h \\\n"
               "      --wind 20..40km/h --wind-from 220..280 --out proposal",
    .run = run,
    .print = print,
};

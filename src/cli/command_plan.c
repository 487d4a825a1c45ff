#include <math.h>
#include <stdio.h>

#include "backburn/internal/fail.h"
#include "src/cli/command.h"
#include "src/cli/print.h"
#include "src/cli/print_project.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_plan_def def = bb_default_plan_def();
    bool lists = false;
    double start_s = NAN, stay_s = NAN;
    const char *removed = NULL;
    const cli_option options[] = {
        {"action", CLI_TEXT, &def.action, "ACTION",
         "clear, fuel, thin, prune or retardant; or thin+prune; or a crew's (clear)"},
        {"width", CLI_LENGTH, &def.width_m, "M", "the full width of lines that have no width_m"},
        {"fuel-model", CLI_TEXT, &def.fuel_model, "N",
         "fuel: the new surface fuel model, such as 181 or TL1"},
        {"to-cover", CLI_NUMBER, &def.to_cover_pct, "PCT", "thin: the canopy cover to leave, in percent"},
        {"to-stems", CLI_NUMBER, &def.to_stems_ha, "N", "thin: the trees to leave on a hectare"},
        {"prune-height", CLI_LENGTH, &def.prune_height_m, "M", "prune: the height to cut branches up to"},
        {"cost-per-ha", CLI_NUMBER, &def.cost_per_ha, "X", "for features that have no cost_per_ha"},
        CLI_HEADING("Crews"),
        {"start", CLI_DELAY, &start_s, "TIME", "when they start, after the fire does (at once)"},
        {"stay", CLI_DURATION, &stay_s, "TIME", "how long after that they leave (never)"},
        {"rate", CLI_NUMBER, &def.rate_m_h, "M_H",
         "metres of line an hour (hand 200, dozer 1000, else at once)"},
        {"holds-flame", CLI_LENGTH, &def.holds_flame_m, "M",
         "the longest flames that they face (hand 1.2, else 2.4)"},
        {"coverage", CLI_NUMBER, &def.litres_m2, "L", "drops: litres on each square metre (1.6)"},
        {"flow", CLI_NUMBER, &def.flow_l_min, "L_MIN", "hose: litres a minute from each nozzle (500)"},
        {"depth", CLI_LENGTH, &def.depth_m, "M", "hose: how far behind a facade it reaches (6)"},
        CLI_HEADING("The file and the project"),
        {"source-crs", CLI_TEXT, &def.source_crs, "CRS", "the file's coordinate system, if it states none"},
        {"replace", CLI_FLAG, &def.replace, NULL, "discard an existing plan of that name"},
        {"list", CLI_FLAG, &lists, NULL, "list the project's plans"},
        {"remove", CLI_TEXT, &removed, "NAME", "remove a plan; its recorded runs stay"},
        {0}};
    const bb_status status = cli_parse(call, options, 1, 3, err);
    if (status != BB_OK) return status;
    def.start_min = start_s / 60;
    def.duration_min = stay_s / 60;
    def.project = cli_argument(call, 0);
    def.name = cli_argument(call, 1);
    def.source = cli_argument(call, 2);
    if (!lists && !removed) return bb_plan_add(&def, report, err);

    int given = 0;
    for (const cli_option *option = options; option->name; option++) given += cli_given(call, option->name);
    if (given > 1 || def.name) {
        return bb_fail(err, BB_BAD_USAGE, "%s goes alone, after the project", lists ? "--list" : "--remove");
    }
    return lists ? bb_plan_list(def.project, report, err) : bb_plan_remove(def.project, removed, report, err);
}

static void print_added(const json_t *report) {
    printf("%s plan '%s' in %s.\n", json_is_true(json_object_get(report, "replaced")) ? "Replaced" : "Stored",
           bb_text_in(report, "plan"), bb_text_in(report, "project"));
    printf("Actions: %s. Features: %.0f. Length: %.0f m. Treated: %.2f ha. ", bb_text_in(report, "actions"),
           bb_number_in(report, "features"), bb_number_in(report, "length_m"),
           bb_number_in(report, "treated_ha"));
    if (isnan(bb_number_in(report, "cost"))) {
        puts("Cost: unknown (see --cost-per-ha).");
    } else {
        printf("Cost: %.2f.\n", bb_number_in(report, "cost"));
    }
    cli_print_crews(report);
}

static void print(const json_t *report) {
    if (json_object_get(report, "plans")) {
        cli_print_plans(report);
    } else if (json_object_get(report, "removed")) {
        printf("Removed plan '%s' from %s.\n", bb_text_in(report, "removed"), bb_text_in(report, "project"));
    } else {
        print_added(report);
    }
}

const cli_command cli_plan_command = {
    .name = "plan",
    .arguments = "PROJECT.gpkg [NAME FILE]",
    .summary = "Store a firebreak plan from a file of lines and polygons, or list or remove plans",
    .details =
        "FILE is any vector file that GDAL reads, or FILE:LAYER, in any coordinate system. Its features may\n"
        "have the fields action, width_m, fuel_model, to_cover_pct, to_stems_ha, prune_height_m and\n"
        "cost_per_ha; the options fill in what they lack. Defaults are in brackets.\n"
        "Crews act during the fire: staff, hose, hand-line, dozer-line, water-drop and retardant-drop. "
        "Their\n"
        "fields are start_min, duration_min, rate_m_h, holds_flame_m, litres_m2, flow_l_min and depth_m.",
    .example = "backburn plan site.gpkg ridge ridge.shp --width 60 --cost-per-ha 2500\n"
               "backburn plan site.gpkg shaded ridge.shp --width 90 --action thin+prune --to-cover 35 "
               "--prune-height 3\n"
               "backburn plan site.gpkg held edge.shp --width 20 --action clear+staff --holds-flame 3\n"
               "backburn plan site.gpkg --list\n"
               "backburn plan site.gpkg --remove ridge",
    .run = run,
    .print = print};

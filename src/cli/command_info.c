#include <stdio.h>

#include "src/cli/command.h"
#include "src/cli/print.h"
#include "src/cli/print_project.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    const cli_option options[] = {{0}};
    const bb_status status = cli_parse(call, options, 1, 1, err);
    return status == BB_OK ? bb_info(cli_argument(call, 0), report, err) : status;
}

static void print_extent(const json_t *box, const char *across, const char *up, int decimals) {
    printf("  %s %.*f to %.*f, %s %.*f to %.*f\n", across, decimals, bb_number_in(box, "west"), decimals,
           bb_number_in(box, "east"), up, decimals, bb_number_in(box, "south"), decimals,
           bb_number_in(box, "north"));
}

static void print_forest(const json_t *report) {
    printf("Stands: %.0f. Plots: %.0f of %g m. Stored trees: %.0f, in %.0f plots; any others are made when "
           "they are needed.\n",
           bb_number_in(report, "stands"), bb_number_in(report, "plots"), bb_number_in(report, "plot_side_m"),
           bb_number_in(report, "stored_trees"), bb_number_in(report, "stored_plots"));
    const double outline_cell_m = bb_number_in(report, "stand_outline_cell_m");
    if (outline_cell_m > bb_number_in(json_object_get(report, "grid"), "cell_m")) {
        printf("The layer 'stands' is drawn on cells of %g m; the raster 'stand_id' is exact.\n",
               outline_cell_m);
    }
}

static void print_fuel_models(const json_t *models) {
    static const cli_column columns[] = {
        {"number", "number", 0}, {"code", "code", CLI_TEXT_COLUMN}, {"name", "name", CLI_TEXT_COLUMN}, {0}};
    if (json_array_size(models) == 0) return;
    puts("Custom fuel models:");
    cli_print_table(models, columns);
}

static void print_runs(const json_t *runs) {
    static const cli_column columns[] = {{"run", "id", 0},
                                         {"recorded", "recorded_at", CLI_TEXT_COLUMN},
                                         {"model", "model", CLI_TEXT_COLUMN},
                                         {"plan", "plan", CLI_TEXT_COLUMN},
                                         {"simulated s", "simulated_s", 0},
                                         {"burned ha", "burned_ha", 2},
                                         {"trees reached", "trees_reached", 0},
                                         {0}};
    puts(json_array_size(runs) ? "Runs:" : "No runs are recorded.");
    if (json_array_size(runs)) cli_print_table(runs, columns);
}

static void print(const json_t *report) {
    const json_t *import = json_object_get(report, "import");
    printf("%s: a backburn project of format %.0f.\n", bb_text_in(report, "project"),
           bb_number_in(report, "format_version"));
    cli_print_grid(report);
    print_extent(json_object_get(report, "extent_m"), "east", "north", 0);
    print_extent(json_object_get(report, "extent_lonlat"), "longitude", "latitude", 5);
    print_forest(report);
    cli_print_states(report);
    cli_print_barriers(report);
    cli_print_assets(report);
    cli_print_buildings(report);
    print_fuel_models(json_object_get(report, "fuel_models"));
    if (json_object_size(import)) cli_print_inputs(import);
    puts("");
    cli_print_plans(report);
    puts("");
    print_runs(json_object_get(report, "runs"));
}

const cli_command cli_info_command = {.name = "info",
                                      .arguments = "PROJECT.gpkg",
                                      .summary = "Show a project's map, assumptions, forest, plans and runs",
                                      .example = "backburn info site.gpkg",
                                      .run = run,
                                      .print = print};

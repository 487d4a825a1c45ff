#include <stdio.h>

#include "src/cli/command.h"
#include "src/cli/print.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_trees_def def = bb_default_trees_def();
    const cli_option options[] = {
        {"area", CLI_TEXT, &def.area, "F", "only the plots that these polygons touch"},
        {"source-crs", CLI_TEXT, &def.source_crs, "CRS", "the area's coordinate system, if it states none"},
        {0}};
    const bb_status status = cli_parse(call, options, 1, 1, err);
    if (status != BB_OK) return status;
    def.project = cli_argument(call, 0);
    def.progress = cli_progress(call);
    return bb_store_trees(&def, report, err);
}

static void print(const json_t *report) {
    const double added = bb_number_in(report, "added_trees");
    if (added > 0) {
        printf("Stored %.0f generated trees.\n", added);
    } else {
        puts("Nothing to add: that ground has no trees, or they are stored already.");
    }
    printf("The layer 'trees' of %s holds %.0f, in %.0f plots.\n", bb_text_in(report, "project"),
           bb_number_in(report, "stored_trees"), bb_number_in(report, "stored_plots"));
}

const cli_command cli_trees_command = {
    .name = "trees",
    .arguments = "PROJECT.gpkg",
    .summary = "Store the generated trees in the project, to see and edit them in QGIS",
    .details =
        "Storing them changes no fire. Plots that are stored already keep their trees, with your edits.",
    .example = "backburn trees site.gpkg --area around-the-village.geojson",
    .run = run,
    .print = print};

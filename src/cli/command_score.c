#include <math.h>
#include <stdio.h>

#include "src/cli/command.h"
#include "src/cli/print.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_score_def def = bb_default_score_def();
    const cli_option options[] = {{"at", CLI_DURATION, &def.at_s, "TIME",
                                   "score the run as it was then, such as 2h (default: at its end)"},
                                  {"source-crs", CLI_TEXT, &def.source_crs, "CRS",
                                   "the observed fire's coordinate system, if it states none"},
                                  {0}};
    const bb_status status = cli_parse(call, options, 2, 2, err);
    if (status != BB_OK) return status;
    def.run = cli_argument(call, 0);
    def.observed = cli_argument(call, 1);
    return bb_score(&def, report, err);
}

static void add_row(json_t *rows, const char *title, const json_t *figures) {
    if (!json_is_object(figures)) return;
    json_t *row = json_deep_copy(figures);
    json_object_set_new(row, "title", json_string(title));
    json_array_append_new(rows, row);
}

static void print(const json_t *report) {
    static const cli_column columns[] = {{"", "title", CLI_TEXT_COLUMN},
                                         {"Sørensen", "sorensen", 3},
                                         {"Jaccard", "jaccard", 3},
                                         {"simulated ha", "simulated_ha", 2},
                                         {"observed ha", "observed_ha", 2},
                                         {"both ha", "both_ha", 2},
                                         {"missed ha", "missed_ha", 2},
                                         {"over-predicted ha", "overpredicted_ha", 2},
                                         {0}};
    printf("Overlap of %s", bb_text_in(report, "run"));
    if (!isnan(bb_number_in(report, "at_s"))) printf(" at %g min", bb_number_in(report, "at_s") / 60);
    printf(" with %s (read as %s):\n", bb_text_in(report, "observed"), bb_text_in(report, "observed_as"));
    json_auto_t *rows = json_array();
    add_row(rows, "whole fire", report);
    add_row(rows, "growth", json_object_get(report, "growth"));
    cli_print_table(rows, columns);
    if (json_array_size(rows) > 1) {
        printf("Growth leaves out the %.2f ha that were lit, which flatter the whole fire's score.\n",
               bb_number_in(report, "start_ha"));
    }
}

const cli_command cli_score_command = {
    .name = "score",
    .arguments = "DIR OBSERVED",
    .summary = "Measure how well a run overlaps an observed fire",
    .details =
        "DIR is the folder that run wrote. OBSERVED holds polygons (a file, or FILE:LAYER), or is a raster "
        "of\n"
        "arrival times or burned cells. Both indices run from 0, for no overlap, to 1, for the same ground.",
    .example = "backburn score fire/ perimeter.shp --at 2h",
    .run = run,
    .print = print};

#include <stdio.h>

#include "src/cli/command.h"
#include "src/cli/print.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    const cli_option options[] = {{0}};
    const bb_status status = cli_parse(call, options, 1, 1, err);
    return status == BB_OK ? bb_legend(cli_argument(call, 0), report, err) : status;
}

static void print(const json_t *report) {
    fputs(bb_text_in(report, "csv"), stdout);
}

const cli_command cli_legend_command = {
    .name = "legend",
    .arguments = "nlcd|worldcover|corine|cglc|species",
    .summary = "Print a built-in land cover legend as CSV, to edit and pass to import --legend",
    .details = "Every fuel model and canopy in it is an assumption: put in what you know of your own land.\n"
               "fuel_model is for an arid climate, and humid_fuel_model applies with --climate humid.\n"
               "`species` prints the built-in species, in the form that import --species reads.",
    .example = "backburn legend corine > my-legend.csv",
    .run = run,
    .print = print};

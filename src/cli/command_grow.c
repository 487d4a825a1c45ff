#include <stdio.h>

#include "src/cli/command.h"
#include "src/cli/print.h"
#include "src/cli/print_project.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_grow_def def = bb_default_grow_def();
    const cli_option options[] = {
        {"years", CLI_WHOLE, &def.years, "N", "how many years pass"},
        {"every", CLI_COUNT, &def.every_years, "N", "keep a state every so many years (only the last)"},
        {"from-year", CLI_WHOLE, &def.from_year, "N",
         "start from the newest state of that year (the newest of all)"},
        {"from-state", CLI_COUNT, &def.from_state, "ID", "or from that state"},
        {"plan", CLI_TEXT, &def.plan, "NAME", "first carry out that plan"},
        {"run", CLI_COUNT, &def.run, "ID", "first apply the deaths of that recorded fire"},
        {"temperature", CLI_NUMBER, &def.temperature_c, "C",
         "the yearly mean from now on, where a stand has none (8)"},
        {"rain", CLI_NUMBER, &def.rain_mm, "MM", "the yearly total, likewise (800)"},
        {"with", CLI_TEXT, &def.command, "COMMAND", "run that growth model in place of the built-in one"},
        {"forget", CLI_FLAG, &def.forget, NULL,
         "delete all states but the first, with the runs made in them"},
        {0}};
    const bb_status status = cli_parse(call, options, 1, 1, err);
    if (status != BB_OK) return status;
    def.project = cli_argument(call, 0);
    def.progress = cli_progress(call);
    return bb_grow(&def, report, err);
}

static void print(const json_t *report) {
    const double year = bb_number_in(report, "year");
    if (json_object_get(report, "from_state")) {
        printf("Made state %.0f, of year %.0f, from state %.0f. Burn it with --year %.0f.\n",
               bb_number_in(report, "state"), year, bb_number_in(report, "from_state"), year);
    } else {
        puts("Only the forest as imported is left.");
    }
    cli_print_states(report);
}

const cli_command cli_grow_command = {
    .name = "grow",
    .arguments = "PROJECT.gpkg",
    .summary = "Grow the forest, or apply a fire or a plan to it, as a new state",
    .details =
        "Years count from the import. Stored trees grow one by one among their neighbours, and the rest as\n"
        "stands. Earlier states stay as they are. To see a plan fade, grow the untreated forest and "
        "compare.\n"
        "Defaults are in brackets.",
    .example = "backburn grow site.gpkg --years 20 --every 5 --temperature 9 --rain 650\n"
               "backburn grow site.gpkg --run 3 --years 10",
    .run = run,
    .print = print};

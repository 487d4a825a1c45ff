// backburn rerun
#include "src/cli/commands.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_rerun_def def = bb_default_rerun_def();
    const cli_option options[] = {
        {"run", CLI_COUNT, &def.run_id, "ID", "the recorded run, as `info` lists it"},
        {"out", CLI_TEXT, &def.out, "DIR", "the folder for the results; an earlier run's is replaced"},
        {"plan", CLI_TEXT, &def.plan, "NAME", "in place of that run's; baseline for the untreated land"},
        {"perimeters", CLI_TEXT, &def.perimeters, "LIST", "as for `run`"},
        {"fields", CLI_DURATION, &def.fields_every_s, "TIME", "as for `run`"},
        {"no-record", CLI_FLAG, &def.no_record, NULL,
         "leave the project unchanged; it may then be read-only"},
        {"backend", CLI_CHOICE, &def.backend, "auto|cpu|cuda", "where to compute (auto)"},
        {"threads", CLI_COUNT, &def.threads, "N", "on the CPU (every core)"},
        {0}};
    const bb_status status = cli_parse(call, options, 1, 1, err);
    if (status != BB_OK) return status;
    def.project = cli_argument(call, 0);
    def.progress = cli_progress(call);
    return bb_rerun(&def, report, err);
}

static void print(const json_t *report) {
    cli_run_command.print(report);
}

const cli_command cli_rerun_command = {
    .name = "rerun",
    .arguments = "PROJECT.gpkg",
    .summary = "Burn a recorded fire again, under the same plan or another",
    .details =
        "The project keeps a run's settings, and its files of weather, ignitions and drops. It does not\n"
        "keep wind grids. The fire meets the land and the plan as they are now.",
    .example = "backburn rerun forest.gpkg --run 3 --plan ridge --out fire-with-ridge",
    .run = run,
    .print = print,
};

// backburn compare
#include <glib.h>

#include "src/cli/cluster.h"
#include "src/cli/commands.h"
#include "src/cli/fire_options.h"
#include "src/cli/print_comparison.h"
#include "src/cli/values.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_compare_def def = bb_default_compare_def();
    const char *plans = NULL;
    const cli_option options[] = {
        {"plans", CLI_TEXT, &plans, "A,B", "the plans to compare with the untreated land (all)"},
        {"out", CLI_TEXT, &def.out, "DIR", "the folder for the results; an earlier one is replaced"},
        {"rank-by", CLI_CHOICE, &def.rank_by, "area|assets|loss|buildings",
         "what the verdict goes by (area)"},
        {"asset-distance", CLI_DISTANCE, &def.asset_distance_m, "M",
         "fire or an ember this near has reached an asset (50)"},
        {"segment-length", CLI_LENGTH, &def.segment_m, "M",
         "of the stretches that breaks are judged in (250)"},
        {"no-fading", CLI_FLAG, &def.no_fading, NULL,
         "with --year, do not burn the fires in the earlier years too"},
        {"upkeep-below", CLI_NUMBER, &def.upkeep_below_pct, "PCT",
         "of its first benefit, where a plan needs upkeep (50)"},
        {"resume", CLI_FLAG, &def.resume, NULL, "go on from where the same command was stopped"},
        {"no-canopy-check", CLI_FLAG, &def.no_canopy_check, NULL,
         "do not repeat the fires with an assumed canopy's base halved"},
        {"no-record", CLI_FLAG, &def.no_record, NULL,
         "leave the project unchanged; it may then be read-only"},
        {0}};
    bb_status status = cli_parse_fires(call, options, 1, &def.fire, &def.fires, err);
    if (status == BB_OK) status = cli_cluster_join(&def.cluster, err);
    if (status != BB_OK) return status;
    g_auto(GStrv) names = plans ? cli_split_names(plans) : NULL;
    def.plans = (const char *const *)names;
    def.project = cli_argument(call, 0);
    def.progress = cli_progress(call);
    status = bb_compare(&def, report, err);
    cli_cluster_leave(&def.cluster);
    return status;
}

static void print(const json_t *report) {
    cli_print_verdict(report);
    cli_print_figures(report);
    cli_print_basis(report);
}

const cli_command cli_compare_command = {
    .name = "compare",
    .arguments = "PROJECT.gpkg",
    .summary = "Burn the same fires through every plan, and say which does best",
    .details = "It needs --duration, --out and a wind. Defaults are in brackets.\n"
               "'mpirun -n 8 backburn compare ...' spreads the fires over 8 processes.",
    .example = "backburn compare forest.gpkg --fires 2000 --duration 4h \\\n"
               "      --wind 20..40km/h --wind-from 220..280 --out comparison",
    .run = run,
    .print = print,
};

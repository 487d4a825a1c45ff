#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "src/cli/commands.h"
#include "src/cli/print.h"
#include "src/workflow/common/csv.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_behave_def def = bb_default_behave_def();
    const cli_option options[] = {
        {"crown-method", CLI_CHOICE, &def.crown_method, "scott-reinhardt|finney|cruz",
         "for crown (default: scott-reinhardt)"},
        {"fuel-models", CLI_TEXT, &def.fuel_models, "F",
         "for surface and crown: custom fuel models, from an .fmd file or a CSV table"},
        {0}};
    const bb_status status = cli_parse(call, options, 2, 2, err);
    if (status != BB_OK) return status;
    def.calculator = cli_argument(call, 0);
    def.cases = cli_argument(call, 1);
    if (cli_given(call, "crown-method") && !g_str_equal(def.calculator, "crown"))
        return bb_fail(err, BB_BAD_USAGE, "--crown-method is only for 'behave crown'");
    return bb_behave(&def, report, err);
}

static void print(const json_t *report) {
    const json_t *cases = json_object_get(report, "cases");
    const char *method = bb_text_in(report, "crown_method");
    if (*method) fprintf(stderr, "Crown method: %s\n", method);
    g_autoptr(GString) table = g_string_new(NULL);
    bb_csv_append(table, json_array_get(cases, 0), true);
    for (size_t n = 0; n < json_array_size(cases); n++) bb_csv_append(table, json_array_get(cases, n), false);
    fputs(table->str, stdout);
}

const cli_command cli_behave_command = {
    .name = "behave",
    .arguments = "surface|crown|spotting|wind-adjustment CASES.csv",
    .summary = "Calculate fire behaviour at a point for each row of a table, and print it as CSV",
    .details = "The columns that each calculator needs; any others are passed on:\n"
               "  surface          fuel_model, m_1h_pct, m_10h_pct, m_100h_pct, m_herb_pct, m_woody_pct,\n"
               "                   wind_midflame_m_s, wind_toward_deg_from_upslope, slope_deg,\n"
               "                   and if you like query_deg_from_upslope\n"
               "  crown            the same with wind_20ft_m_s for the wind, and m_foliar_pct,\n"
               "                   canopy_cover_pct, canopy_height_m, canopy_base_height_m,\n"
               "                   canopy_bulk_density_kg_m3\n"
               "  spotting         source, wind_20ft_m_s, downwind_cover_height_m; for the source torching:\n"
               "                   species, torching_trees, dbh_cm, tree_height_m; for the source surface:\n"
               "                   surface_flame_length_m\n"
               "  wind-adjustment  canopy_cover_pct, canopy_height_m, crown_ratio, fuel_depth_m",
    .example = "backburn behave crown cases.csv --crown-method cruz > results.csv",
    .run = run,
    .print = print};

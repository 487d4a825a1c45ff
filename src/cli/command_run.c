// backburn run
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "backburn/internal/prescription.h"
#include "src/cli/commands.h"
#include "src/cli/fire_options.h"
#include "src/cli/print.h"
#include "src/cli/print_coupled.h"
#include "src/cli/print_project.h"

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_run_def def = bb_default_run_def();
    const cli_option options[] = {
        {"out", CLI_TEXT, &def.out, "DIR", "the folder for the results; an earlier run's is replaced"},
        {"plan", CLI_TEXT, &def.plan, "NAME", "treat the land by this plan, for this run only"},
        {"perimeters", CLI_TEXT, &def.perimeters, "LIST",
         "also write the perimeters as some of geojson,shp,kml"},
        {"fields", CLI_DURATION, &def.fields_every_s, "TIME",
         "coupled: write the 3D air to air.nc this often, such as 30s"},
        {"no-record", CLI_FLAG, &def.no_record, NULL,
         "leave the project unchanged; it may then be read-only"},
        {0}};
    const bb_status status = cli_parse_run(call, options, &def, err);
    if (status != BB_OK) return status;
    def.progress = cli_progress(call);
    return bb_run(&def, report, err);
}

static void print_crossings(const json_t *report) {
    const json_t *crossings = json_object_get(report, "crossings");
    if (bb_number_in(report, "spot_fires") > 0)
        printf("  Embers     started %.0f spot fires\n", bb_number_in(report, "spot_fires"));
    if (isnan(bb_number_in(crossings, "first_min"))) return;
    printf(
        "  Crossings  %.0f by flames and %.0f by embers, %.0f of them over the plan; the first at %g min%s\n",
        bb_number_in(crossings, "by_flame"), bb_number_in(crossings, "by_ember"),
        bb_number_in(crossings, "of_plan"), bb_number_in(crossings, "first_min"),
        json_is_object(json_object_get(report, "focus")) ? " (outside the focus)" : "");
}

static void print_drops(const json_t *report) {
    const json_t *drops = json_object_get(report, "drops"), *settings = json_object_get(report, "settings");
    double litres = 0;
    for (size_t i = 0; i < json_array_size(drops); i++)
        litres += bb_number_in(json_array_get(drops, i), "litres");
    if (json_array_size(drops) == 0) return;
    printf("  Drops      %zu, of %.0f litres in all; %g m wide%s at %g litres/m2%s, unless a feature says\n",
           json_array_size(drops), litres, bb_number_in(settings, "drop_width_m"),
           cli_default_mark(report, "drop_width_m"), bb_number_in(settings, "drop_coverage_l_m2"),
           cli_default_mark(report, "drop_coverage_l_m2"));
}

static void print_buildings(const json_t *buildings) {
    if (!buildings) return;
    printf("  Buildings  ");
    if (json_object_get(buildings, "lost")) {
        printf("%.0f lost, of %.0f that caught fire and %.0f in all\n", bb_number_in(buildings, "lost"),
               bb_number_in(buildings, "ignited"), bb_number_in(buildings, "count"));
    } else {
        printf("%.0f in the window; %.0f met over 12.5 kW/m2, and embers hit %.0f\n",
               bb_number_in(buildings, "count"), bb_number_in(buildings, "over_12_5_kw_m2"),
               bb_number_in(buildings, "hit_by_embers"));
    }
}

static void print(const json_t *report) {
    const json_t *settings = json_object_get(report, "settings");
    const int decimals = bb_number_in(report, "burned_ha") < 0.05 ? 4 : 2;
    const char *plan = bb_text_in(report, "plan");
    const bool is_untreated = g_str_equal(plan, BB_BASELINE);
    printf("Burned %.*f ha in %g min, %s%s.\n", decimals, bb_number_in(report, "burned_ha"),
           bb_number_in(report, "simulated_s") / 60, is_untreated ? "on untreated land" : "with the plan ",
           is_untreated ? "" : plan);
    printf("  Fire       %.*f ha surface, %.*f ha passive crown, %.*f ha active crown\n", decimals,
           bb_number_in(report, "surface_ha"), decimals, bb_number_in(report, "passive_crown_ha"), decimals,
           bb_number_in(report, "active_crown_ha"));
    const double lit_ha = bb_number_in(json_object_get(report, "ignition"), "lit_m2") / 1e4;
    if (lit_ha >= 2 && !json_object_get(report, "model_facts"))
        printf("  Growth     %.2f ha beyond the %.2f ha that was lit or had burned already\n",
               bb_number_in(report, "burned_ha") - lit_ha, lit_ha);
    const json_t *earlier = json_object_get(report, "rerun_of");
    if (earlier) {
        printf("  Before     %.*f ha in run %.0f (%s)\n", decimals, bb_number_in(earlier, "burned_ha"),
               bb_number_in(earlier, "run_id"), bb_text_in(earlier, "plan"));
    }
    printf("  Flames     up to %.1f m on 95%% of the burned ground\n",
           bb_number_in(report, "p95_flame_length_m"));
    print_crossings(report);
    print_buildings(json_object_get(report, "buildings"));
    print_drops(report);
    cli_print_coupled(report);
    cli_print_fire(report);
    printf("  Computed   in %.2f s, %.0f times real time, with %.0f MB\n", bb_number_in(report, "compute_s"),
           bb_number_in(report, "real_time_factor"), bb_number_in(report, "peak_memory_mb"));
    cli_print_crews(report);
    if (!isnan(bb_number_in(report, "run_id")))
        printf("Recorded in %s as run %.0f.\n", bb_text_in(settings, "project"),
               bb_number_in(report, "run_id"));
    g_autofree char *map = g_build_filename(bb_text_in(settings, "out"), "map.png", NULL);
    g_autofree char *project = g_build_filename(bb_text_in(settings, "out"), "backburn.qgs", NULL);
    printf("Look at %s, or open %s in QGIS.\n", map, project);
}

const cli_command cli_run_command = {
    .name = "run",
    .arguments = "PROJECT.gpkg",
    .summary = "Burn one fire, and write its maps and a QGIS project",
    .details = "It needs --ignite, --duration, --out and a wind. Give --ignite once for each ignition;\n"
               "LON,LAT@30min lights one later, and drops are repeated and timed in the same way.\n"
               "Defaults are in brackets.",
    .example = "backburn run forest.gpkg --ignite=-114.24723,46.71197 --duration 4h \\\n"
               "      --wind 30km/h --wind-from 270 --out fire",
    .run = run,
    .print = print,
};

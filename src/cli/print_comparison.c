#include "src/cli/print_comparison.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "src/cli/fire_options.h"
#include "src/cli/print.h"

static void print_plans(const json_t *report) {
    const json_t *plans = json_object_get(report, "plans");
    const int decimals = bb_number_in(json_array_get(plans, 0), "mean_burned_ha") < 20 ? 2 : 1;
    const cli_column area[] = {{"plan", "plan", CLI_TEXT_COLUMN},
                               {"mean ha", "mean_burned_ha", decimals},
                               {"median", "median_burned_ha", decimals},
                               {"95th", "p95_burned_ha", decimals},
                               {"crown ha", "crown_ha", decimals},
                               {"change ha", "change_ha", decimals},
                               {"95% from", "change_low_ha", decimals},
                               {"to", "change_high_ha", decimals},
                               {"fires touched", "fires_touched", 0},
                               {"treated ha", "treated_ha", 1},
                               {"cost", "cost", 0},
                               {0}};
    static const cli_column assets[] = {
        {"plan", "plan", CLI_TEXT_COLUMN}, {"assets reached", "assets_reached", 2},
        {"change", "assets_change", 2},    {"95% from", "assets_change_low", 2},
        {"to", "assets_change_high", 2},   {"loss", "expected_loss", 2},
        {"change", "loss_change", 2},      {"95% from", "loss_change_low", 2},
        {"to", "loss_change_high", 2},     {0}};
    static const cli_column buildings[] = {
        {"plan", "plan", CLI_TEXT_COLUMN},  {"buildings lost", "buildings_lost", 2},
        {"change", "buildings_change", 2},  {"95% from", "buildings_change_low", 2},
        {"to", "buildings_change_high", 2}, {0}};
    static const cli_column carbon[] = {
        {"plan", "plan", CLI_TEXT_COLUMN},     {"timber cut m3", "timber_removed_m3", 0},
        {"carbon cut t", "carbon_cut_t", 0},   {"carbon killed by a fire t", "carbon_fire_t", 1},
        {"change", "carbon_fire_change_t", 1}, {0}};
    cli_print_table(plans, area);
    if (bb_number_in(json_array_get(plans, 0), "carbon_fire_t") > 0) {
        putchar('\n');
        cli_print_table(plans, carbon);
    }
    if (bb_number_in(report, "building_count") > 0) {
        putchar('\n');
        cli_print_table(plans, buildings);
    }
    if (bb_number_in(report, "asset_count") == 0) return;
    putchar('\n');
    cli_print_table(plans, assets);
}

static void print_fading(const json_t *report) {
    static const cli_column columns[] = {{"year", "year", 0},
                                         {"plan", "plan", CLI_TEXT_COLUMN},
                                         {"untreated", "baseline", 2},
                                         {"change", "change", 2},
                                         {"95% from", "change_low", 2},
                                         {"to", "change_high", 2},
                                         {"benefit left %", "benefit_left_pct", 0},
                                         {0}};
    const json_t *sentences = json_object_get(report, "upkeep");
    if (json_array_size(sentences) == 0) return;
    printf("\nThrough the years, by %s:\n", bb_text_in(report, "rank_by"));
    cli_print_table(json_object_get(report, "fading"), columns);
    for (size_t n = 0; n < json_array_size(sentences); n++)
        puts(json_string_value(json_array_get(sentences, n)));
}

void cli_print_verdict(const json_t *report) {
    const json_t *notes = json_object_get(report, "verdict_notes"),
                 *canopy = json_object_get(report, "canopy_check");
    puts(bb_text_in(report, "verdict"));
    for (size_t n = 0; n < json_array_size(notes); n++)
        printf("  %s\n", json_string_value(json_array_get(notes, n)));
    if (json_is_object(canopy))
        printf("  %s %s\n", bb_text_in(canopy, "sentence"),
               json_is_true(json_object_get(canopy, "changes_verdict")) ? bb_text_in(canopy, "verdict") : "");
}

void cli_print_figures(const json_t *report) {
    printf("\nFor one fire, over %.0f:\n", bb_number_in(report, "fires"));
    print_plans(report);
    print_fading(report);
}

void cli_print_basis(const json_t *report) {
    const json_t *settings = json_object_get(report, "settings");
    putchar('\n');
    cli_print_fire(report);
    if (bb_number_in(report, "asset_count") > 0) {
        printf("  Assets     %.0f, reached by fire or embers within %g m%s\n",
               bb_number_in(report, "asset_count"), bb_number_in(settings, "asset_distance_m"),
               cli_default_mark(report, "asset_distance_m"));
    }
    if (!isnan(bb_number_in(report, "resumed_at_fire")))
        printf("  Resumed    after the %.0f fires that were saved\n",
               bb_number_in(report, "resumed_at_fire"));
    printf("  Computed   in %.1f s, by %.0f process%s of %.0f thread%s\n", bb_number_in(report, "compute_s"),
           bb_number_in(report, "processes"), bb_number_in(report, "processes") == 1 ? "" : "es",
           bb_number_in(report, "threads"), bb_number_in(report, "threads") == 1 ? "" : "s");
    const json_t *burns = json_object_get(report, "burns");
    if (burns) {
        printf("  Burned     %.0f times on the %s back end, and %.0f on the CPU\n",
               bb_number_in(burns, "on_device"), bb_text_in(report, "backend"),
               bb_number_in(burns, "on_cpu"));
    }
    if (!*bb_text_in(settings, "out")) return;
    g_autofree char *page = g_build_filename(bb_text_in(settings, "out"), "report.html", NULL);
    g_autofree char *project = g_build_filename(bb_text_in(settings, "out"), "backburn.qgs", NULL);
    printf("Read %s, or open %s in QGIS.\n", page, project);
}

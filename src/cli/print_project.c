#include "src/cli/print_project.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "src/cli/print.h"

void cli_print_grid(const json_t *report) {
    const json_t *grid = json_object_get(report, "grid");
    printf("Grid: %.0f x %.0f cells of %g m in %s:\n", bb_number_in(grid, "columns"),
           bb_number_in(grid, "rows"), bb_number_in(grid, "cell_m"), bb_text_in(grid, "crs"));
}

static void print_layers(const json_t *report) {
    static const cli_column columns[] = {
        {"layer", "layer", CLI_TEXT_COLUMN}, {"read as", "units", CLI_TEXT_COLUMN}, {"cell m", "cell_m", 1},
        {"no data", "no_data_cells", 0},     {"file", "source", CLI_TEXT_COLUMN},   {0}};
    printf("\nLayers (%.0f cells are masked for lack of data; %.0f were filled):\n",
           bb_number_in(report, "masked_cells"), bb_number_in(report, "filled_cells"));
    cli_print_table(json_object_get(report, "layers"), columns);
}

static void print_classes(const json_t *report) {
    static const cli_column columns[] = {{"code", "code", 0},
                                         {"class", "name", CLI_TEXT_COLUMN},
                                         {"ha", "area_ha", 1},
                                         {"fuel", "fuel_model", 0},
                                         {"model", "fuel_code", CLI_TEXT_COLUMN},
                                         {"cover %", "canopy_cover_pct", 0},
                                         {"height m", "canopy_height_m", 1},
                                         {"base m", "canopy_base_m", 1},
                                         {"kg/m3", "canopy_density_kg_m3", 3},
                                         {"species", "species", CLI_TEXT_COLUMN},
                                         {0}};
    const bool has_layers = strcmp(bb_text_in(report, "canopy"), "layers") == 0;
    printf("\nClasses%s%s:\n", *bb_text_in(report, "legend") ? ", and what the legend assumed of each" : "",
           has_layers ? " (the canopy is the mean of its layers where there are trees)" : "");
    cli_print_table(json_object_get(report, "classes"), columns);
}

void cli_print_barriers(const json_t *layers) {
    static const char *const names[][2] = {{"roads", "Roads"}, {"water", "Water"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const json_t *layer = json_object_get(layers, names[i][0]);
        if (!(bb_number_in(layer, "features") > 0)) continue;
        printf("%s: %.0f features, with %.2f km of lines and %.2f ha of polygons.\n", names[i][1],
               bb_number_in(layer, "features"), bb_number_in(layer, "lines_km"),
               bb_number_in(layer, "polygons_ha"));
    }
}

void cli_print_assets(const json_t *layers) {
    const json_t *layer = json_object_get(layers, "assets");
    if (!(bb_number_in(layer, "features") > 0)) return;
    printf("Assets: %.0f (%.0f points, %.0f lines, %.0f polygons), worth %.15g in all.\n",
           bb_number_in(layer, "features"), bb_number_in(layer, "points"), bb_number_in(layer, "lines"),
           bb_number_in(layer, "polygons"), bb_number_in(layer, "value"));
}

void cli_print_buildings(const json_t *layers) {
    const json_t *layer = json_object_get(layers, "buildings");
    if (!(bb_number_in(layer, "features") > 0)) return;
    printf("Buildings: %.0f (%.0f secure, %.0f wooden, %.0f shanty), of up to %.0f %s.\n",
           bb_number_in(layer, "features"), bb_number_in(layer, "secure"), bb_number_in(layer, "wooden"),
           bb_number_in(layer, "shanty"), bb_number_in(layer, "most_storeys"),
           bb_number_in(layer, "most_storeys") == 1 ? "storey" : "storeys");
}

void cli_print_crews(const json_t *report) {
    static const cli_column columns[] = {{"feature", "feature", 0},     {"action", "action", CLI_TEXT_COLUMN},
                                         {"width m", "width_m", 1},     {"start min", "start_min", 0},
                                         {"ready min", "ready_min", 0}, {"stays min", "duration_min", 0},
                                         {"m/h", "rate_m_h", 0},        {"holds m", "holds_flame_m", 1},
                                         {"l/m2", "litres_m2", 1},      {"l/min", "flow_l_min", 0},
                                         {"depth m", "depth_m", 0},     {0}};
    const json_t *crews = json_object_get(report, "crews");
    if (json_array_size(crews) == 0) return;
    puts("Work for crews, with the defaults filled in:");
    cli_print_table(crews, columns);
}

void cli_print_inputs(const json_t *import) {
    print_layers(import);
    print_classes(import);
    cli_print_assumptions(import);
}

void cli_print_assumptions(const json_t *import) {
    const json_t *assumptions = json_object_get(import, "assumptions");
    if (json_array_size(assumptions)) puts("\nAssumptions:");
    for (size_t i = 0; i < json_array_size(assumptions); i++) {
        printf("  %s\n", json_string_value(json_array_get(assumptions, i)));
    }
}

void cli_print_plans(const json_t *report) {
    static const cli_column columns[] = {{"plan", "plan", CLI_TEXT_COLUMN},
                                         {"actions", "actions", CLI_TEXT_COLUMN},
                                         {"features", "features", 0},
                                         {"length m", "length_m", 0},
                                         {"treated ha", "treated_ha", 2},
                                         {"marked to cut", "trees_cut", 0},
                                         {"to keep", "trees_kept", 0},
                                         {"cost", "cost", 2},
                                         {0}};
    const json_t *plans = json_object_get(report, "plans");
    puts(json_array_size(plans) ? "Plans:" : "No plans; 'backburn plan' adds one.");
    if (json_array_size(plans)) cli_print_table(plans, columns);
}

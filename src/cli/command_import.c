#include <math.h>
#include <stdio.h>

#include "backburn/internal/comparison.h"
#include "backburn/internal/fail.h"
#include "src/cli/command.h"
#include "src/cli/print.h"
#include "src/cli/print_project.h"
#include "src/cli/values.h"

// A canopy option names a raster, or gives one value for the whole map.
static void take_if_number(const char **text, cli_kind kind, double *value) {
    const cli_option option = {"canopy", kind, value, NULL, NULL};
    double number = 0;
    if (!*text) return;
    if (cli_read_numbers(*text, &number, 1)) {
        *value = number;
    } else if (cli_read_value(&option, *text, NULL) != BB_OK) {
        *value = NAN;
        return;
    }
    *text = NULL;
}

static bb_status parse(cli_call *call, const cli_option *of_map, bb_inventory_def *def, bb_error *err) {
    const char *origin = NULL;
    const cli_option options[] = {
        CLI_HEADING("Inventories of the forest"),
        {"stands", CLI_TEXT, &def->stands, "F", "polygons with a species, an age, a height and so on"},
        {"trees", CLI_TEXT, &def->trees, "F", "mapped trees, or sampled ones with expansion factors"},
        {"trees-area", CLI_TEXT, &def->trees_area, "F",
         "where every tree was mapped (default: among the stems)"},
        {"sample-plots", CLI_TEXT, &def->sample_plots, "F", "the positions of the sampled trees' plots"},
        {"sample-radius", CLI_LENGTH, &def->sample_radius_m, "M",
         "that a plot outside any stand speaks for (default: 60)"},
        {"canopy-model", CLI_TEXT, &def->canopy_model, "F",
         "heights above the ground, whose tops become trees"},
        {"columns", CLI_TEXT, &def->columns, "PAIRS",
         "where the names are unusual, as in dbh=DIAM,species=ART"},
        {"dbh-units", CLI_CHOICE, &def->dbh_units, "mm|cm|in", "where a column's name does not say"},
        {"height-units", CLI_CHOICE, &def->height_units, "m|ft",
         "likewise (default: as the diameters suggest)"},
        {"per-area", CLI_CHOICE, &def->per_area, "ha|acre", "likewise, of stems and basal area"},
        {"origin", CLI_TEXT, &origin, "LON,LAT", "of trees whose x and y are local metres east and north"},
        {"species", CLI_TEXT, &def->species, "F", "species to add or change; see 'backburn legend species'"},
        {"default-species", CLI_TEXT, &def->default_species, "NAME",
         "of trees and stands that name none, or an unknown one"},
        {0}};
    const bb_status status = cli_parse_groups(call, (const cli_option *[]){of_map, options, NULL}, 1, 1, err);
    double degrees[2] = {NAN, NAN};
    if (status == BB_OK && origin && !cli_read_numbers(origin, degrees, 2))
        return bb_fail(err, BB_BAD_USAGE, "--origin %s: give LON,LAT in degrees, such as 16.6,49.3", origin);
    def->origin_lon_deg = degrees[0];
    def->origin_lat_deg = degrees[1];
    return status;
}

static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_import_def def = bb_default_import_def();
    const char *loss = NULL;
    const cli_option options[] = {
        {"dem", CLI_TEXTS, &def.dem, "F...", "elevation: one raster, or several tiles"},
        {"dem-units", CLI_CHOICE, &def.dem_units, "m|ft",
         "of its heights (default: m, or as an .lcp declares)"},
        {"cover", CLI_TEXT, &def.cover, "F", "land cover classes, as a raster or as polygons"},
        {"cover-field", CLI_TEXT, &def.cover_field, "NAME",
         "the polygons' field of codes or of the legend's names"},
        {"legend", CLI_TEXT, &def.legend, "NAME|TABLE.csv",
         "nlcd, worldcover, corine, cglc or your own table"},
        {"climate", CLI_CHOICE, &def.climate, "arid|humid",
         "which of the legend's fuel models (default: arid)"},
        {"fuel", CLI_TEXT, &def.fuel, "F|MODEL",
         "a raster of fuel model numbers, or one model to assume, such as GS2"},
        {"fuel-models", CLI_TEXT, &def.fuel_models, "F",
         "custom fuel models: .fmd, a FARSITE input file or CSV"},
        {"landscape", CLI_TEXT, &def.landscape, "F",
         "an .lcp file, a LANDFIRE stack or a folder of its layers, zipped or not"},
        {"area", CLI_TEXT, &def.area, "F", "keep only the ground inside these polygons"},
        {"cell", CLI_LENGTH, &def.cell_m, "M", "the cell size (default: the fuel's own, 30 m or 10 m)"},
        {"crs", CLI_TEXT, &def.crs, "CRS", "the project's projection (default: the fuel's own, or UTM)"},
        {"source-crs", CLI_TEXT, &def.source_crs, "CRS", "the coordinate system of inputs that state none"},
        {"replace", CLI_FLAG, &def.replace, NULL, "discard an existing project, with its plans and runs"},
        CLI_HEADING("The canopy"),
        {"canopy-cover", CLI_TEXT, &def.canopy_cover, "F",
         "canopy cover in percent; give all four layers or none"},
        {"canopy-height", CLI_TEXT, &def.canopy_height, "F|M", "canopy height, or one to assume"},
        {"canopy-base", CLI_TEXT, &def.canopy_base, "F|M", "canopy base height, or one to assume"},
        {"canopy-density", CLI_TEXT, &def.canopy_density, "F|KG_M3", "canopy bulk density, or one to assume"},
        {"canopy-units", CLI_CHOICE, &def.canopy_units, "landfire|metric",
         "default: metric, but landfire in a --landscape"},
        CLI_HEADING("Roads and water"),
        {"roads", CLI_TEXT, &def.roads, "F", "lines and polygons that are barriers to fire"},
        {"water", CLI_TEXT, &def.water, "F", "rivers and lakes, likewise"},
        {"road-width", CLI_LENGTH, &def.road_width_m, "M",
         "of lines with no width or known class (default: 4)"},
        {"water-width", CLI_LENGTH, &def.water_width_m, "M", "likewise (default: 3)"},
        CLI_HEADING("Assets and buildings"),
        {"assets", CLI_TEXT, &def.assets, "F", "points, lines and polygons that fire can harm"},
        {"asset-value", CLI_NUMBER, &def.asset_value, "X", "of assets with no field `value` (default: 1)"},
        {"asset-loss", CLI_TEXT, &loss, "PCTS",
         "lost under flames to 0.6,1.2,1.8,2.4,3.7 m and over (default: all 100)"},
        {"buildings", CLI_TEXT, &def.buildings, "F", "their outlines, such as OpenStreetMap's"},
        {"building-type", CLI_TEXT, &def.building_type, "TYPE",
         "shanty, wooden or secure, where no field says (default: secure)"},
        {"surface-model", CLI_TEXT, &def.surface_model, "F",
         "roofs and ground, for storeys that no field gives"},
        {"storeys", CLI_COUNT, &def.storeys, "N", "where neither does (default: 1)"},
        {0}};
    const bb_status status = parse(call, options, &def.inventory, err);
    if (status != BB_OK) return status;
    double loss_pct[BB_FLAME_CLASSES];
    if (loss && !cli_read_numbers(loss, loss_pct, BB_FLAME_CLASSES)) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--asset-loss %s: give six percentages, from the shortest flames to the longest, such "
                       "as 10,25,40,60,80,100",
                       loss);
    }
    def.asset_loss_pct = loss ? loss_pct : NULL;
    take_if_number(&def.canopy_height, CLI_LENGTH, &def.canopy_height_m);
    take_if_number(&def.canopy_base, CLI_LENGTH, &def.canopy_base_m);
    take_if_number(&def.canopy_density, CLI_NUMBER, &def.canopy_density_kg_m3);
    def.project = cli_argument(call, 0);
    def.progress = cli_progress(call);
    return bb_import(&def, report, err);
}

static void print_map(const json_t *report) {
    const json_t *grid = json_object_get(report, "grid");
    printf("Made %s: %.0f ha around %.5f,%.5f, from %.0f to %.0f m high.\n", bb_text_in(report, "project"),
           bb_number_in(report, "area_ha"), bb_number_in(grid, "centre_lon"),
           bb_number_in(grid, "centre_lat"), bb_number_in(report, "lowest_m"),
           bb_number_in(report, "highest_m"));
    cli_print_grid(report);
    printf("  %s.\n", bb_text_in(grid, "reason"));
    const bool are_stored = json_is_true(json_object_get(report, "trees_stored"));
    printf("Stands: %.0f. Plots: %.0f. Trees: %s%.0f%s.\n", bb_number_in(report, "stands"),
           bb_number_in(report, "plots"), are_stored ? "" : "about ", bb_number_in(report, "trees"),
           are_stored ? "" : " (made when they are needed)");
}

static void print(const json_t *report) {
    const json_t *added = json_object_get(report, "added"), *fuels = json_object_get(added, "fuel_models");
    const bool is_new = json_object_get(report, "grid") != NULL;
    if (is_new) {
        print_map(report);
    } else {
        printf("Changed %s.\n", bb_text_in(report, "project"));
    }
    cli_print_barriers(added);
    cli_print_assets(added);
    cli_print_buildings(added);
    cli_print_inventories(added);
    if (fuels) {
        printf("Fuel models: %zu from %s.\n", json_array_size(json_object_get(fuels, "numbers")),
               bb_text_in(fuels, "source"));
    }
    (is_new ? cli_print_inputs : cli_print_assumptions)(report);
}

const cli_command cli_import_command = {
    .name = "import",
    .arguments = "PROJECT.gpkg",
    .summary = "Make a project from terrain and land cover or fuel, or add layers to one",
    .details =
        "Give --dem with --cover and --legend, or --dem with --fuel, or --landscape. The files may differ "
        "in\n"
        "coordinate system, cell size and extent. With --fuel or --landscape, --legend TABLE.csv says what\n"
        "codes that are no standard fuel model stand for. LANDFIRE's units are m x 10 and kg/m3 x 100.\n"
        "--roads, --water, --assets, --buildings and --fuel-models also work later, alone, and then change\n"
        "nothing else. So do --stands, --trees, --canopy-model and --species, which change the forest.",
    .example = "backburn import site.gpkg --dem tiles/*.tif --cover worldcover.tif --legend worldcover\n"
               "backburn import site.gpkg --landscape landfire.zip\n"
               "backburn import site.gpkg --roads osm.gpkg:roads --water rivers.shp\n"
               "backburn import site.gpkg --trees stems.csv --source-crs EPSG:26917 --dbh-units cm",
    .run = run,
    .print = print};

// The import command: checks its settings, and runs the stages of job.h.
#include "backburn/import.h"

#include "backburn/internal/buildings.h"
#include "db/project.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/scene/barriers.h"

bb_import_def bb_default_import_def(void) {
    return (bb_import_def){.dem_units = BB_HEIGHTS_UNSTATED,
                           .canopy_units = BB_CANOPY_UNSTATED,
                           .climate = BB_CLIMATE_UNSTATED,
                           .canopy_height_m = NAN,
                           .canopy_base_m = NAN,
                           .canopy_density_kg_m3 = NAN,
                           .asset_value = NAN,
                           .inventory = {.dbh_units = BB_DBH_UNSTATED,
                                         .height_units = BB_HEIGHTS_UNSTATED,
                                         .per_area = BB_PER_AREA_UNSTATED,
                                         .origin_lon_deg = NAN,
                                         .origin_lat_deg = NAN}};
}

static int canopy_files(const bb_import_def *def) {
    return !!def->canopy_cover + !!def->canopy_height + !!def->canopy_base + !!def->canopy_density;
}

static int canopy_numbers(const bb_import_def *def) {
    return !isnan(def->canopy_height_m) + !isnan(def->canopy_base_m) + !isnan(def->canopy_density_kg_m3);
}

static bool adds_to_project(const bb_import_def *def) {
    return bb_import_has_additions(def) && !(def->dem && def->dem[0]) && !def->landscape && !def->cover &&
           !def->fuel;
}

// Each of these says what is wrong with the settings, or gives NULL.

static const char *canopy_fault(const bb_import_def *def) {
    const int files = canopy_files(def), numbers = canopy_numbers(def);
    const bool has_twice = (def->canopy_height && !isnan(def->canopy_height_m)) ||
                           (def->canopy_base && !isnan(def->canopy_base_m)) ||
                           (def->canopy_density && !isnan(def->canopy_density_kg_m3));
    const bool is_whole = def->canopy_cover && files + numbers == 4 && !has_twice;
    if (!is_whole && (files > 0 || (numbers > 0 && !def->landscape))) {
        return "give all four of --canopy-cover, --canopy-height, --canopy-base and --canopy-density, or "
               "none; but numbers alone can complete the canopy cover of a --landscape";
    }
    if (files == 0 && !def->landscape && def->canopy_units != BB_CANOPY_UNSTATED) {
        return "--canopy-units is for canopy layers; give them, or leave it out";
    }
    if (def->canopy_height_m < 0.5 || def->canopy_height_m > 120)
        return "--canopy-height must be from 0.5 to 120 m";
    if (def->canopy_base_m < 0 || def->canopy_base_m >= fmin(def->canopy_height_m, 120)) {
        return "--canopy-base must be from 0 m to less than the canopy's height";
    }
    if (def->canopy_density_kg_m3 < 0.001 || def->canopy_density_kg_m3 >= 1) {
        return "--canopy-density must be from 0.001 to under 1 kg/m3";
    }
    return NULL;
}

static const char *map_fault(const bb_import_def *def) {
    const bool has_dem = def->dem && def->dem[0];
    if (def->landscape && (has_dem || def->cover || def->fuel)) {
        return "--landscape holds both elevation and fuel; leave out --dem, --cover and --fuel";
    }
    if (def->cover && def->fuel) return "give either --cover or --fuel, not both";
    if (has_dem && !def->cover && !def->fuel) {
        return "a fire needs fuel: give --dem with --cover and --legend, or --dem with --fuel. If you have "
               "no map of either, assume one model for all the ground, as in --fuel GS2";
    }
    if (!has_dem && (def->cover || def->fuel)) {
        return "a fire needs terrain: add --dem with the heights of the same ground, such as tiles of SRTM "
               "or the Copernicus DEM";
    }
    if (!has_dem && !def->landscape) {
        return "give --dem with --cover and --legend, or --dem with --fuel, or --landscape";
    }
    if (def->cover && !def->legend) {
        return "--cover needs --legend nlcd, worldcover, corine, cglc or TABLE.csv: products use the same "
               "codes for different things, so the legend is never guessed";
    }
    if (!def->cover && bb_legend_is_builtin(def->legend)) {
        return "the built-in legends are for land cover; give the raster to --cover, or leave out --legend";
    }
    if (!def->legend && def->climate != BB_CLIMATE_UNSTATED) {
        return "--climate chooses between the fuel models of a legend; give --legend, or leave it out";
    }
    if (def->cell_m != 0 && !(def->cell_m >= 0.5 && def->cell_m <= 1000)) {
        return "--cell must be from 0.5 to 1000 m";
    }
    return canopy_fault(def);
}

static const char *adding_fault(const bb_import_def *def) {
    if (def->replace) {
        return "--replace discards the whole project; leave it out to replace only these layers";
    }
    const bool describes_map =
        def->legend || def->area || def->crs || def->cell_m != 0 || canopy_files(def) ||
        canopy_numbers(def) || (def->dem_units != BB_HEIGHTS_UNSTATED && !def->surface_model) ||
        def->cover_field || def->canopy_units != BB_CANOPY_UNSTATED || def->climate != BB_CLIMATE_UNSTATED;
    return describes_map
               ? "only --roads, --water, --assets, --buildings, --fuel-models and inventories can be added "
                 "to a project; for the other options, import it again with --dem or --landscape"
               : NULL;
}

static const char *usage_fault(const bb_import_def *def) {
    if (!def->project || !*def->project) return "name the project to create, such as site.gpkg";
    if (def->road_width_m != 0 && !def->roads) return "--road-width is for the lines of --roads; give both";
    if (def->water_width_m != 0 && !def->water) return "--water-width is for the lines of --water; give both";
    if ((!isnan(def->asset_value) || def->asset_loss_pct) && !def->assets)
        return "--asset-value and --asset-loss are for the features of --assets; give that too";
    if ((def->building_type || def->surface_model || def->storeys) && !def->buildings)
        return "--building-type, --surface-model and --storeys are for the features of --buildings; give "
               "that too";
    if (def->storeys < 0 || def->storeys > BB_MOST_FLOORS) return "--storeys must be from 1 to 200";
    if (!(def->road_width_m >= 0 && def->road_width_m <= BB_MAX_BARRIER_WIDTH_M && def->water_width_m >= 0 &&
          def->water_width_m <= BB_MAX_BARRIER_WIDTH_M)) {
        return "--road-width and --water-width must be above 0 and up to 1000 m";
    }
    if (bb_inventory_usage_fault(&def->inventory)) return bb_inventory_usage_fault(&def->inventory);
    return adds_to_project(def) ? adding_fault(def) : map_fault(def);
}

static bb_status check_destination(const bb_import_def *def, bb_error *err) {
    if (!EQUAL(CPLGetExtension(def->project), "gpkg")) {
        return bb_fail(err, BB_BAD_USAGE,
                       "the project is a GeoPackage, so its name must end in .gpkg, unlike %s", def->project);
    }
    g_autofree char *folder = g_path_get_dirname(def->project);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be written, as there is no folder %s; make it first",
                       def->project, folder);
    }
    if (!g_file_test(def->project, G_FILE_TEST_EXISTS)) return BB_OK;
    g_autoptr(bb_db) existing = NULL;
    bb_error reason = {""};
    if (bb_db_open(def->project, BB_DB_READ, &existing, &reason) != BB_OK) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s already exists and is not a project that can be replaced; choose another name (%s)",
            def->project, reason.message);
    }
    g_clear_pointer(&existing, bb_db_close);
    if (def->replace) return bb_db_check_replaceable(def->project, err);
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s already exists; choose another name, or add --replace to discard it with its plans and runs",
        def->project);
}

static void close_rasters(bb_import_job *job) {
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) bb_raster_close(&job->layers[kind]);
}

static bb_status run_stages(bb_import_job *job, bb_error *err) {
    json_object_set_new(job->report, "layers", json_array());
    bb_status status = check_destination(job->def, err);
    if (status == BB_OK) status = bb_import_read_additions(job, false, err);
    if (status == BB_OK) status = bb_import_open(job, err);
    if (status == BB_OK) status = bb_import_overlap(job, err);
    if (status == BB_OK) status = bb_import_grid(job, err);
    if (status == BB_OK) status = bb_import_elevation(job, err);
    if (status == BB_OK) status = bb_import_read_additions(job, true, err);
    if (status == BB_OK) status = bb_import_canopy(job, err);
    if (status == BB_OK) status = bb_import_classes(job, err);
    close_rasters(job);
    return status == BB_OK ? bb_import_store(job, err) : status;
}

bb_status bb_import(const bb_import_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    const char *fault = usage_fault(def);
    if (fault) return bb_fail(err, BB_BAD_USAGE, "%s", fault);
    bb_gis_init();
    json_auto_t *result = bb_report_new();
    json_object_set_new(result, "project", bb_json_text(def->project));
    json_object_set_new(result, "assumptions", json_array());
    json_object_set_new(result, "added", json_object());
    bb_import_job job = {.def = def, .report = result};
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) job.layers[kind].kind = kind;
    const bb_status status =
        adds_to_project(def) ? bb_import_additions_alone(&job, err) : run_stages(&job, err);
    free(job.custom_fuels.models);
    for (int kind = 0; kind < BB_BARRIER_KINDS; kind++) {
        g_clear_pointer(&job.barriers[kind], g_array_unref);
    }
    g_clear_pointer(&job.assets, g_array_unref);
    g_clear_pointer(&job.buildings, g_array_unref);
    bb_inventory_files_free(&job.inventory);
    bb_legend_free(&job.legend);
    bb_landscape_free(&job.land);
    g_free(job.cell_state);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

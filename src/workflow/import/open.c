// Opens an import's inputs.
#include <string.h>

#include "gis/crs.h"
#include "gis/layer_files.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/import/job.h"

static bb_status open_dem(bb_import_job *job, bb_error *err) {
    const bb_import_def *def = job->def;
    if (g_strv_length((char **)def->dem) > BB_MAX_TILES) {
        return bb_fail(err, BB_BAD_INPUT,
                       "--dem names more than the limit of %d tiles; join them with gdalbuildvrt, and give "
                       "the .vrt file",
                       BB_MAX_TILES);
    }
    bb_status status = BB_OK;
    for (const char *const *path = def->dem; *path && status == BB_OK; path++) {
        status = bb_raster_add_file(&job->layers[BB_LAYER_ELEVATION], *path, def->source_crs, err);
    }
    return status;
}

// Sets `*is_whole` if the landscape's layers and the user's numbers together make a canopy.
static bb_status check_canopy(bb_import_job *job, const bool has[BB_LAYER_KINDS], bool *is_whole,
                              bb_error *err) {
    g_autoptr(GString) missing = g_string_new(NULL);
    bool has_band = false, has_number = false;
    for (int kind = BB_LAYER_CANOPY_COVER; kind <= BB_LAYER_CANOPY_DENSITY; kind++) {
        const bool is_number = !isnan(bb_import_canopy_number(job->def, kind));
        has_band |= has[kind];
        has_number |= is_number;
        if (!has[kind] && !is_number)
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", bb_layer_name(kind));
    }
    *is_whole = missing->len == 0;
    if (*is_whole) return BB_OK;
    const char *cure = has[BB_LAYER_CANOPY_COVER]
                           ? "Assume a number for each that it lacks; FARSITE's are --canopy-height 15 "
                             "--canopy-base 4 --canopy-density 0.2. Or give"
                           : "Give";
    g_autofree char *message =
        g_strdup_printf("%s lacks %s, so its canopy cannot be used: there are no trees and no shelter from "
                        "the wind. %s the four "
                        "--canopy-* layers, or a canopy for each fuel model with --legend TABLE.csv.",
                        job->def->landscape, missing->str, cure);
    if (has_number) return bb_fail(err, BB_BAD_INPUT, "%s", message);
    if (has_band) bb_report_warn(job->report, "%s", message);
    return BB_OK;
}

// Which of a landscape's layers are read, and not replaced or left out.
static bb_status choose_layers(bb_import_job *job, bool has[BB_LAYER_KINDS], bb_error *err) {
    bool takes_canopy = false;
    const bb_status status = job->def->canopy_cover ? BB_OK : check_canopy(job, has, &takes_canopy, err);
    for (int kind = BB_LAYER_CANOPY_COVER; kind <= BB_LAYER_CANOPY_DENSITY; kind++)
        has[kind] &= takes_canopy && isnan(bb_import_canopy_number(job->def, kind));
    return status;
}

static bb_status open_stack(bb_import_job *job, bb_error *err) {
    const bb_import_def *def = job->def;
    GDALDatasetH dataset = NULL;
    bb_status status = bb_gis_open(def->landscape, GDAL_OF_RASTER, NULL, &dataset, err);
    if (status != BB_OK) return status;
    bb_stack stack = {0};
    status = bb_bands_of_stack(dataset, def->landscape, &stack, err);
    bool has[BB_LAYER_KINDS];
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) has[kind] = stack.band[kind] != 0;
    if (status == BB_OK) status = choose_layers(job, has, err);
    for (int kind = 0; kind < BB_LAYER_KINDS && status == BB_OK; kind++) {
        if (!has[kind]) continue;
        status = bb_raster_add_band(&job->layers[kind], dataset, stack.band[kind], def->landscape,
                                    def->source_crs, err);
    }
    GDALReleaseDataset(dataset);
    if (stack.by_position) {
        bb_report_assume(job->report,
                         "The bands of %s have no names, so they were read in LANDFIRE's order: elevation, "
                         "slope, aspect, fuel model, then canopy cover, height, base and density.",
                         def->landscape);
    }
    return status;
}

static bb_status open_landscape(bb_import_job *job, bb_error *err) {
    g_auto(bb_layer_files) files = {0};
    bb_status status = bb_layer_files_find(job->def->landscape, &files, err);
    if (status != BB_OK) return status;
    job->landscape_is_stack = !files.path[BB_LAYER_ELEVATION];
    if (job->landscape_is_stack) return open_stack(job, err);
    bool has[BB_LAYER_KINDS];
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) has[kind] = files.path[kind] != NULL;
    status = choose_layers(job, has, err);
    for (int kind = 0; kind < BB_LAYER_KINDS && status == BB_OK; kind++) {
        if (has[kind])
            status = bb_raster_add_file(&job->layers[kind], files.path[kind], job->def->source_crs, err);
    }
    return status;
}

// --fuel names a raster, or one model for all the ground.
static bb_status find_only_fuel(bb_import_job *job, bb_error *err) {
    const char *text = job->def->fuel;
    if (!text || strpbrk(text, "./:") || g_file_test(text, G_FILE_TEST_EXISTS)) return BB_OK;
    job->only_fuel = bb_fuel_model_named(job->custom_fuels, text);
    if (job->only_fuel) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "--fuel %s is neither a file nor a fuel model; give a raster, or a model such as GR2 or 102", text);
}

static void report_source_crs(bb_import_job *job) {
    g_autofree char *crs_name = bb_crs_name(job->def->source_crs);
    const char *previous = NULL;
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) {
        const bb_raster *layer = &job->layers[kind];
        if (!layer->crs_assumed || g_strcmp0(previous, layer->name) == 0) continue;
        bb_report_assume(job->report, "%s states no coordinate system, and was placed in %s.", layer->name,
                         crs_name);
        previous = layer->name;
    }
    if (previous || job->def->area || job->def->roads || job->def->water || job->def->assets ||
        job->def->buildings || job->cover_is_polygons || job->def->inventory.stands ||
        job->def->inventory.trees || job->def->inventory.canopy_model)
        return;
    bb_report_warn(job->report, "--source-crs was not used: every input states its own coordinate system.");
}

bb_status bb_import_open(bb_import_job *job, bb_error *err) {
    const bb_import_def *def = job->def;
    const bool has_polygons = bb_import_cover_is_polygons(def);
    bb_status status = find_only_fuel(job, err);
    const char *const files[BB_LAYER_KINDS] = {[BB_LAYER_FUEL] = job->only_fuel ? NULL : def->fuel,
                                               [BB_LAYER_CANOPY_COVER] = def->canopy_cover,
                                               [BB_LAYER_CANOPY_HEIGHT] = def->canopy_height,
                                               [BB_LAYER_CANOPY_BASE] = def->canopy_base,
                                               [BB_LAYER_CANOPY_DENSITY] = def->canopy_density,
                                               [BB_LAYER_LAND_COVER] = has_polygons ? NULL : def->cover};
    g_auto(OGRSpatialReferenceH) source_crs = NULL;
    if (status == BB_OK && def->source_crs) status = bb_crs_parse(def->source_crs, &source_crs, err);
    if (status == BB_OK && def->legend)
        status = bb_legend_read(def->legend, job->custom_fuels, &job->legend, job->report, err);
    if (status == BB_OK) status = def->landscape ? open_landscape(job, err) : open_dem(job, err);
    for (int kind = 0; kind < BB_LAYER_KINDS && status == BB_OK; kind++) {
        if (files[kind]) status = bb_raster_add_file(&job->layers[kind], files[kind], def->source_crs, err);
    }
    if (status == BB_OK && has_polygons) status = bb_import_open_cover_polygons(job, err);
    if (def->cover_field && !has_polygons)
        bb_report_warn(job->report, "--cover-field was not used: it is for a --cover of polygons.");
    if (status == BB_OK && def->source_crs) report_source_crs(job);
    return status;
}

// Land cover that comes as polygons: they are drawn onto a raster, which is then read like any other.
#include <gdal_alg.h>
#include <inttypes.h>

#include "gis/crs.h"
#include "gis/geometry.h"
#include "gis/table.h"
#include "gis/vector.h"
#include "gis/vector_layer.h"
#include "src/workflow/import/job.h"

#define NO_CLASS (-9999)

bool bb_import_cover_is_polygons(const bb_import_def *def) {
    g_auto(GDALDatasetH) raster = NULL, vector = NULL;
    return def->cover && bb_gis_open(def->cover, GDAL_OF_RASTER, NULL, &raster, NULL) != BB_OK &&
           bb_vector_file_open(def->cover, &vector, NULL) == BB_OK;
}

static bool is_filled(const bb_features *features, const char *field) {
    for (size_t i = 0; i < features->count; i++)
        if (bb_feature_field(&features->items[i], field)) return true;
    return false;
}

static bb_status choose_field(const bb_import_job *job, const bb_features *features, const char **field,
                              bb_error *err) {
    static const char *const usual[] = {"code", "class",   "cover",   "landcover", "gridcode",
                                        "dn",   "code_18", "code_12", "code_06",   NULL};
    int found = 0;
    for (const char *const *name = job->def->cover_field ? (const char *[]){job->def->cover_field, NULL}
                                                         : usual;
         *name; name++) {
        if (!is_filled(features, *name)) continue;
        *field = *name;
        found++;
    }
    if (found == 1) return BB_OK;
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(features->items[0].fields, NULL);
    g_autofree char *listed = g_strjoinv(", ", names);
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s: name the field that holds each polygon's class with --cover-field. Its fields are: %s",
        job->def->cover, listed);
}

// A code, or the name of a class of the legend.
static bb_status read_code(const bb_import_job *job, const bb_feature *feature, const char *field,
                           double *code, bb_error *err) {
    const char *text = bb_feature_field(feature, field);
    *code = NO_CLASS;
    if (!text || (bb_table_number(text, code) && *code == round(*code) && fabs(*code) <= BB_MAX_CLASS_CODE))
        return BB_OK;
    g_autofree char *valid = g_utf8_make_valid(text, -1), *wanted = g_utf8_casefold(valid, -1);
    for (guint i = 0; i < job->legend.classes->len; i++) {
        const bb_legend_class *class = &g_array_index(job->legend.classes, bb_legend_class, i);
        g_autofree char *name = g_utf8_casefold(class->name, -1);
        *code = class->code;
        if (g_str_equal(name, wanted)) return BB_OK;
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: feature %" PRId64 " has the %s '%.60s', which is neither a code nor a name in the "
                   "legend %s; add a row with that name to it",
                   job->def->cover, feature->id, field, valid, job->def->legend);
}

typedef struct {
    OGRGeometryH polygon;
    double area_m2, code;
    int64_t feature_id;
} patch;

static int larger_first(const void *first, const void *second) {
    const patch *a = first, *b = second;
    const double more_m2 = b->area_m2 - a->area_m2;
    return more_m2 != 0 ? (more_m2 > 0 ? 1 : -1)
                        : (a->feature_id > b->feature_id) - (a->feature_id < b->feature_id);
}

static void clear_patch(void *element) {
    OGR_G_DestroyGeometry(((patch *)element)->polygon);
}

static void add_patches(GArray *patches, OGRGeometryH geometry, double code, int64_t feature_id) {
    g_auto(OGRGeometryH) polygons = bb_geometry_parts(geometry, BB_POLYGONS);
    for (int n = 0; n < OGR_G_GetGeometryCount(polygons); n++) {
        OGRGeometryH polygon = OGR_G_Clone(OGR_G_GetGeometryRef(polygons, n));
        g_array_append_vals(patches, &(patch){polygon, OGR_G_Area(polygon), code, feature_id}, 1);
    }
}

// Where polygons overlap, the smaller wins. Each part of a multipolygon goes by its own area.
static bb_status draw(const bb_import_job *job, const bb_features *features, const char *field,
                      GDALDatasetH raster, bb_error *err) {
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(patch));
    g_array_set_clear_func(patches, clear_patch);
    size_t drawn = 0;
    for (const bb_feature *feature = features->items; feature < features->items + features->count;
         feature++) {
        double code;
        if (OGR_G_GetDimension(feature->geometry) != BB_POLYGONS) continue;
        const bb_status status = read_code(job, feature, field, &code, err);
        if (status != BB_OK) return status;
        if (code == NO_CLASS) continue;
        add_patches(patches, feature->geometry, code, feature->id);
        drawn++;
    }
    if (drawn < features->count)
        bb_report_warn(job->report, "%s: features left out, as no polygons or without a %s: %zu.",
                       job->def->cover, field, features->count - drawn);
    g_array_sort(patches, larger_first);
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < patches->len; i++) {
        g_ptr_array_add(shapes, g_array_index(patches, patch, i).polygon);
        g_array_append_val(codes, g_array_index(patches, patch, i).code);
    }
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    GDALSetRasterNoDataValue(band, NO_CLASS);
    if (GDALFillRaster(band, NO_CLASS, 0) == CE_None &&
        GDALRasterizeGeometries(raster, 1, (int[]){1}, (int)shapes->len, shapes->pdata, NULL, NULL,
                                (double *)codes->data, NULL, NULL, NULL) == CE_None)
        return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s could not be drawn onto cells (%.300s); give it as a raster",
                   job->def->cover, bb_gis_last_error());
}

// The longitudes and latitudes that the polygons, the DEM and any --area share.
static bb_status shared_ground(const bb_import_job *job, bb_footprint *ground, bb_error *err) {
    const bb_import_def *def = job->def;
    bb_status status = bb_raster_footprint(&job->layers[BB_LAYER_ELEVATION], ground, err);
    for (const char *const *source = (const char *[]){def->cover, def->area, NULL};
         status == BB_OK && *source; source++) {
        g_auto(GDALDatasetH) file = NULL;
        g_auto(OGRCoordinateTransformationH) to_lonlat = NULL;
        OGRLayerH layer = NULL;
        OGREnvelope box = {0};
        status = bb_vector_layer_open(*source, &file, &layer, err);
        if (status == BB_OK)
            status =
                bb_vector_layer_transform(layer, *source, def->source_crs, BB_CRS_LONLAT, &to_lonlat, err);
        if (status != BB_OK || OGR_L_GetExtent(layer, &box, TRUE) != OGRERR_NONE) continue;
        const bb_bounds lonlat =
            bb_bounds_transform((bb_bounds){box.MinX, box.MinY, box.MaxX, box.MaxY}, to_lonlat);
        ground->lonlat = bb_bounds_intersect(ground->lonlat, bb_bounds_wrap_toward(lonlat, ground->lonlat));
        if (bb_bounds_are_empty(ground->lonlat)) {
            status = bb_fail(err, BB_BAD_INPUT,
                             "%s and %s do not overlap; check their CRS, and give files for the same ground",
                             *source, job->layers[BB_LAYER_ELEVATION].name);
        }
    }
    return status;
}

static bb_status read_polygons(const bb_import_job *job, const char *crs_wkt, bb_bounds lonlat,
                               bb_extent *extent, bb_features *features, bb_error *err) {
    g_auto(OGRCoordinateTransformationH) to_map = NULL;
    bb_status status = bb_crs_transform(BB_CRS_LONLAT, crs_wkt, &to_map, err);
    if (status != BB_OK) return status;
    const bb_bounds near = bb_bounds_transform(lonlat, to_map);
    const bb_extent wanted = {
        .west_m = near.west, .south_m = near.south, .east_m = near.east, .north_m = near.north};
    status = bb_features_read_near(job->def->cover, job->def->source_crs, crs_wkt, &wanted, features, err);
    *extent = bb_no_extent();
    for (size_t i = 0; i < features->count; i++)
        if (OGR_G_GetDimension(features->items[i].geometry) == BB_POLYGONS)
            *extent = bb_extent_joined(*extent, bb_geometry_extent(features->items[i].geometry));
    *extent = bb_extent_intersection(*extent, wanted);
    if (status != BB_OK || (extent->west_m < extent->east_m && extent->south_m < extent->north_m))
        return status;
    return bb_fail(err, BB_BAD_INPUT, "%s has no polygon on the ground of the DEM; check its CRS and layer",
                   job->def->cover);
}

bb_status bb_import_open_cover_polygons(bb_import_job *job, bb_error *err) {
    const bb_import_def *def = job->def;
    bb_footprint ground;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    bb_status status = shared_ground(job, &ground, err);
    if (status == BB_OK) status = bb_import_new_crs(def, ground.lonlat, &crs, err);
    if (status != BB_OK) return status;
    g_autofree char *crs_wkt = bb_crs_to_wkt(crs);
    g_auto(bb_features) features = {0};
    bb_extent extent;
    const char *field = NULL;
    status = read_polygons(job, crs_wkt, ground.lonlat, &extent, &features, err);
    if (status == BB_OK) status = choose_field(job, &features, &field, err);
    if (status != BB_OK) return status;

    const double cell_m = bb_import_new_cell_m(def, ground.cell_m);
    const double west = round(extent.west_m / cell_m), north = round(extent.north_m / cell_m);
    const double nx = fmax(round(extent.east_m / cell_m) - west, 1),
                 ny = fmax(north - round(extent.south_m / cell_m), 1);
    if (nx * ny > BB_MAX_PROJECT_CELLS) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s would take %.0f x %.0f cells of %g m, over the limit of %d; choose a part with "
                       "--area, or give a larger --cell",
                       def->cover, nx, ny, cell_m, BB_MAX_PROJECT_CELLS);
    }
    GDALDatasetH raster = GDALCreate(GDALGetDriverByName("MEM"), "", (int)nx, (int)ny, 1, GDT_Int32, NULL);
    if (!raster) return bb_out_of_memory(err, "the land cover");
    GDALSetGeoTransform(raster, (double[]){west * cell_m, cell_m, 0, north * cell_m, 0, -cell_m});
    GDALSetSpatialRef(raster, crs);
    status = draw(job, &features, field, raster, err);
    if (status == BB_OK)
        status = bb_raster_add_band(&job->layers[BB_LAYER_LAND_COVER], raster, 1, def->cover, NULL, err);
    GDALReleaseDataset(raster);
    job->cover_is_polygons = true;
    bb_report_assume(job->report,
                     "Each cell took the '%s' of the smallest polygon of %s that holds its centre.", field,
                     def->cover);
    return status;
}

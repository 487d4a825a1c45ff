#include "gis/vector.h"

#include <inttypes.h>

#include "backburn/internal/fail.h"
#include "gis/geometry.h"
#include "gis/table_layer.h"
#include "gis/vector_layer.h"
#include "gis/vertices.h"

enum { SHAPEFILE_NAME_LENGTH = 10, POINTS_ALONG_AN_EDGE = 21 };

typedef struct {
    const char *source;
    OGRCoordinateTransformationH transform;
    GArray *items;
    bool is_filtered;
    bb_decimal_mark decimal_mark;
    bb_features *features;
} reading;

// The letters and digits among the first `length` characters of a field's name, in lower case.
static char *field_key(const char *name, size_t length) {
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < length && name[i]; i++) {
        if (g_ascii_isalnum(name[i])) g_string_append_c(key, g_ascii_tolower(name[i]));
    }
    return g_string_free(key, FALSE);
}

const char *bb_feature_field(const bb_feature *feature, const char *name) {
    g_autofree char *whole = field_key(name, SIZE_MAX);
    g_autofree char *cut = field_key(name, SHAPEFILE_NAME_LENGTH);
    const char *text = g_hash_table_lookup(feature->fields, whole);
    return text ? text : g_hash_table_lookup(feature->fields, cut);
}

static GHashTable *read_fields(OGRFeatureH feature) {
    GHashTable *fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int i = 0; i < OGR_F_GetFieldCount(feature); i++) {
        g_autofree char *text = g_strstrip(g_strdup(OGR_F_GetFieldAsString(feature, i)));
        if (!*text) continue;
        char *name = field_key(OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, i)), SIZE_MAX);
        // Of two fields by one name neither may win, so a number that they differ on is then refused.
        const char *twin = g_hash_table_lookup(fields, name);
        g_hash_table_insert(fields, name,
                            twin && !g_str_equal(twin, text) ? g_strconcat(twin, " or ", text, NULL)
                                                             : g_steal_pointer(&text));
    }
    return fields;
}

static GHashTable *read_field_names(OGRFeatureDefnH fields) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
        const char *name = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
        g_hash_table_insert(names, field_key(name, SIZE_MAX), g_strdup(name));
    }
    return names;
}

static bb_status add_feature(reading *job, OGRFeatureH feature, bb_error *err) {
    const int64_t id = OGR_F_GetFID(feature);
    OGRGeometryH drawn = OGR_F_GetGeometryRef(feature);
    // Arcs are arcs only in the CRS that they were drawn in.
    g_auto(OGRGeometryH) flat = drawn ? bb_geometry_flatten(drawn) : NULL;
    if (flat && OGR_G_Transform(flat, job->transform) != OGRERR_NONE) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: feature %" PRId64 " has no place in the project's CRS; check the file's CRS, and "
                       "that longitude comes before latitude",
                       job->source, id);
    }
    bool repaired = false;
    g_auto(OGRGeometryH) clean = flat ? bb_geometry_clean(flat, &repaired) : NULL;
    if (flat && !clean) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the geometry of feature %" PRId64 " cannot be repaired; draw it again",
                       job->source, id);
    }
    if (!clean || OGR_G_IsEmpty(clean)) {
        job->features->without_geometry++;
        return BB_OK;
    }
    job->features->repaired += repaired;
    const bb_feature item = {id, g_steal_pointer(&clean), read_fields(feature), job->decimal_mark};
    g_array_append_val(job->items, item);
    return BB_OK;
}

// All are read before any is worked on, so that too many are refused soon.
static bb_status read_rows(const reading *job, OGRLayerH layer, GPtrArray *rows, bb_error *err) {
    size_t vertices = 0;
    OGR_L_ResetReading(layer);
    for (;;) {
        CPLErrorReset();
        g_auto(OGRFeatureH) feature = OGR_L_GetNextFeature(layer);
        if (CPLGetLastErrorType() >= CE_Failure) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s is damaged or incomplete (%.300s); export it again, or keep what can be read "
                           "with 'ogr2ogr -skipfailures mended.gpkg FILE'",
                           job->source, bb_gis_last_error());
        }
        if (!feature) return BB_OK;
        const bb_status status =
            bb_count_vertices(job->source, OGR_F_GetGeometryRef(feature), &vertices, err);
        if (status != BB_OK) return status;
        if (OGR_F_GetGeometryRef(feature))
            g_ptr_array_add(rows, g_steal_pointer(&feature));
        else
            job->features->without_geometry++;
    }
}

static bb_status read_layer(reading *job, OGRLayerH layer, bb_error *err) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(OGR_F_Destroy);
    bb_status status = read_rows(job, layer, rows, err);
    for (guint n = 0; status == BB_OK && n < rows->len; n++) {
        g_auto(OGRFeatureH) feature = g_steal_pointer(&rows->pdata[n]);
        status = add_feature(job, feature, err);
    }
    if (status != BB_OK || job->items->len > 0 || job->is_filtered) return status;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s holds no features with a geometry; if you drew some, save the layer's edits first",
                   job->source);
}

// So that a whole country's file need not fit in memory. A box across the antimeridian skips nothing.
static void skip_far_features(OGRLayerH layer, OGRCoordinateTransformationH transform, bb_extent near) {
    g_auto(OGRCoordinateTransformationH) to_layer = OCTGetInverse(transform);
    near = bb_extent_grown(near, 0.01 * (near.east_m - near.west_m + near.north_m - near.south_m));
    double box[4];
    if (to_layer &&
        OCTTransformBounds(to_layer, near.west_m, near.south_m, near.east_m, near.north_m, &box[0], &box[1],
                           &box[2], &box[3], POINTS_ALONG_AN_EDGE) &&
        box[0] < box[2] && box[1] < box[3]) {
        OGR_L_SetSpatialFilterRect(layer, box[0], box[1], box[2], box[3]);
    }
}

bb_status bb_features_read(const char *source, const char *source_crs, const char *crs_wkt,
                           bb_features *features, bb_error *err) {
    return bb_features_read_near(source, source_crs, crs_wkt, NULL, features, err);
}

bb_status bb_features_read_near(const char *source, const char *source_crs, const char *crs_wkt,
                                const bb_extent *near, bb_features *features, bb_error *err) {
    *features = (bb_features){0};
    g_auto(GDALDatasetH) dataset = NULL;
    g_auto(OGRCoordinateTransformationH) transform = NULL;
    OGRLayerH layer = NULL;
    bb_status status = bb_vector_layer_open(source, &dataset, &layer, err);
    if (status == BB_OK)
        status = bb_vector_layer_transform(layer, source, source_crs, crs_wkt, &transform, err);
    if (status != BB_OK) return status;

    // Asking again would cost another pass through a file of text.
    features->has_own_crs = !source_crs || bb_vector_layer_states_crs(layer);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(bb_feature));
    reading job = {.source = source,
                   .transform = transform,
                   .items = items,
                   .is_filtered = near != NULL,
                   .decimal_mark = bb_layer_decimal_mark(layer),
                   .features = features};
    if (near) skip_far_features(layer, transform, *near);
    status = read_layer(&job, layer, err);
    features->field_names = read_field_names(OGR_L_GetLayerDefn(layer));
    features->items = g_array_steal(items, &features->count);
    if (status != BB_OK) bb_features_free(features);
    return status;
}

size_t bb_vector_feature_count(const char *source) {
    g_auto(GDALDatasetH) dataset = NULL;
    OGRLayerH layer = NULL;
    return bb_vector_layer_open(source, &dataset, &layer, NULL) == BB_OK
               ? (size_t)MAX(0, OGR_L_GetFeatureCount(layer, TRUE))
               : 0;
}

void bb_features_free(bb_features *features) {
    for (size_t i = 0; i < features->count; i++) {
        OGR_G_DestroyGeometry(features->items[i].geometry);
        g_hash_table_unref(features->items[i].fields);
    }
    g_free(features->items);
    if (features->field_names) g_hash_table_unref(features->field_names);
    *features = (bb_features){0};
}

bb_status bb_area_read(const char *source, const char *source_crs, const char *crs_wkt, OGRGeometryH *area,
                       bb_error *err) {
    *area = NULL;
    g_auto(bb_features) features = {0};
    const bb_status status = bb_features_read(source, source_crs, crs_wkt, &features, err);
    if (status != BB_OK) return status;
    g_auto(OGRGeometryH) polygons = OGR_G_CreateGeometry(wkbMultiPolygon);
    for (size_t i = 0; i < features.count; i++) {
        bb_geometry_add_parts(polygons, features.items[i].geometry, BB_POLYGONS);
    }
    if (OGR_G_IsEmpty(polygons)) {
        return bb_fail(err, BB_BAD_INPUT, "%s holds no polygon; draw the area as one", source);
    }
    *area = bb_geometry_dissolve(polygons);
    if (*area) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s: its polygons cannot be merged (%.300s); draw the area as one",
                   source, bb_gis_last_error());
}

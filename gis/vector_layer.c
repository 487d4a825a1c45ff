#include "gis/vector_layer.h"

#include <math.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "gis/network.h"
#include "gis/table.h"
#include "gis/table_layer.h"

static bool exists(const char *path) {
    VSIStatBufL facts;
    return VSIStatExL(path, &facts, VSI_STAT_EXISTS_FLAG) == 0;
}

// File and layer names may both hold colons, so the file is the longest start of `source` that exists.
static char *file_part(const char *source) {
    for (const char *end = source + strlen(source); end; end = g_strrstr_len(source, end - source, ":")) {
        g_autofree char *file = g_strndup(source, (size_t)(end - source));
        if (exists(file)) return g_steal_pointer(&file);
    }
    return g_strdup(source);
}

static bool has_features(OGRLayerH layer) {
    if (OGR_L_GetGeomType(layer) == wkbNone) return false;
    g_auto(OGRFeatureH) first = OGR_L_GetNextFeature(layer);
    OGR_L_ResetReading(layer);
    return first != NULL;
}

static bb_status refuse_without_features(GDALDatasetH dataset, const char *file, bb_error *err) {
    OGRLayerH table = GDALDatasetGetLayerCount(dataset) == 1 ? GDALDatasetGetLayer(dataset, 0) : NULL;
    if (!table || OGR_L_GetGeomType(table) != wkbNone) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s holds no features with a geometry; if you drew some, save the layer's edits first",
                       file);
    }
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(table);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i)));
    return bb_fail(err, BB_BAD_INPUT,
                   "%s is a table without a geometry; give it the columns lon and lat, x and y, or WKT, or "
                   "of a Shapefile give the .shp. Its columns are: %s",
                   file, names->str);
}

static bb_status choose_layer(GDALDatasetH dataset, const char *file, const char *name, OGRLayerH *layer,
                              bb_error *err) {
    *layer = name ? GDALDatasetGetLayerByName(dataset, name) : NULL;
    if (*layer) return BB_OK;
    g_auto(bb_gis_strings) names = NULL;
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH candidate = GDALDatasetGetLayer(dataset, i);
        if (!has_features(candidate)) continue;
        names = CSLAddString(names, OGR_L_GetName(candidate));
        *layer = candidate;
    }
    if (!names) return refuse_without_features(dataset, file, err);
    g_autofree char *listed = g_strjoinv(", ", names);
    if (name)
        return bb_fail(err, BB_BAD_INPUT, "%s has no layer '%s'. Its layers are: %s", file, name, listed);
    if (!names[1]) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s holds several layers; name one, as in %s:%s. Its layers are: %s",
                   file, file, names[0], listed);
}

bb_status bb_vector_file_open(const char *source, GDALDatasetH *dataset, bb_error *err) {
    // So that a GML file gets no other beside it. The @ tells the other drivers to ignore it.
    static const char *const options[] = {"@WRITE_GFS=NO", NULL};
    bb_gis_init();
    bb_network_admit(source, NULL);  // a URL must be reachable for its layer's name to be told from it
    g_autofree char *file = file_part(source);
    if (bb_is_table_name(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return bb_table_layer_open(file, dataset, err);
    const bb_status status = bb_gis_open(file, GDAL_OF_VECTOR, options, dataset, err);
    if (status != BB_OK || GDALGetDatasetDriver(*dataset) != GDALGetDriverByName("CSV")) return status;
    // GDAL has found a table, as in an archive, and would read it less strictly.
    g_auto(GDALDatasetH) found = g_steal_pointer(dataset);
    return bb_table_layer_open(GDALGetDescription(found), dataset, err);
}

bb_status bb_vector_layer_open(const char *source, GDALDatasetH *dataset, OGRLayerH *layer, bb_error *err) {
    const bb_status status = bb_vector_file_open(source, dataset, err);
    g_autofree char *file = file_part(source);
    const char *rest = source + strlen(file);
    return status == BB_OK ? choose_layer(*dataset, file, *rest ? rest + 1 : NULL, layer, err) : status;
}

// GeoPackage calls a missing CRS "Undefined", and GeoJSON without one claims degrees whatever it holds.
bool bb_vector_layer_states_crs(OGRLayerH layer) {
    OGRSpatialReferenceH crs = OGR_L_GetSpatialRef(layer);
    if (!crs || OSRIsLocal(crs)) return false;
    const char *name = OSRGetName(crs);
    if (name && STARTS_WITH_CI(name, "Undefined")) return false;
    OGREnvelope box;
    if (!OSRIsGeographic(crs) || OGR_L_GetExtent(layer, &box, TRUE) != OGRERR_NONE) return true;
    return fmax(fmax(-box.MinX, box.MaxX), fmax(-box.MinY, box.MaxY)) <= 360;
}

// An example of a CRS would be copied, so it tells only what helps to find the right one.
static bb_status refuse_without_crs(OGRLayerH layer, const char *source, const char *crs_wkt, bb_error *err) {
    OGREnvelope box = {0};
    const bool is_placed = OGR_L_GetExtent(layer, &box, TRUE) == OGRERR_NONE;
    const bool fits_degrees =
        is_placed && fmax(-box.MinX, box.MaxX) <= 360 && fmax(-box.MinY, box.MaxY) <= 90;
    g_autofree char *map_crs = bb_crs_name(crs_wkt);
    g_autofree char *hint =
        fits_degrees ? g_strdup(". If they are longitude and latitude, that is --source-crs EPSG:4326")
        : g_str_equal(crs_wkt, BB_CRS_LONLAT) ? g_strdup("")
                                              : g_strdup_printf(". The map's own is %s", map_crs);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s states no coordinate system (CRS) that fits its coordinates, which start at %.10g, "
                   "%.10g; export it again with its CRS, or name that with --source-crs%s",
                   source, box.MinX, box.MinY, hint);
}

bb_status bb_vector_layer_transform(OGRLayerH layer, const char *source, const char *source_crs,
                                    const char *crs_wkt, OGRCoordinateTransformationH *transform,
                                    bb_error *err) {
    if (!bb_vector_layer_states_crs(layer)) {
        if (source_crs) return bb_crs_transform(source_crs, crs_wkt, transform, err);
        return refuse_without_crs(layer, source, crs_wkt, err);
    }
    g_auto(OGRSpatialReferenceH) target = NULL;
    const bb_status status = bb_crs_parse(crs_wkt, &target, err);
    if (status != BB_OK) return status;
    // From the layer's own object, which knows the order of the file's axes.
    *transform = OCTNewCoordinateTransformation(OGR_L_GetSpatialRef(layer), target);
    if (*transform) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: its CRS cannot be converted (%.300s); export it again in EPSG:4326", source,
                   bb_gis_last_error());
}

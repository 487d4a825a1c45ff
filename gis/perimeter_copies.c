#include "gis/perimeter_copies.h"

#include "backburn/internal/fail.h"
#include "gis/burn_vectors.h"
#include "gis/crs.h"
#include "gis/geopackage.h"
#include "gis/write.h"

typedef struct {
    const char *extension, *driver;
    const char *const *options;  // of the layer
    const bb_field *fields;
    bool in_degrees;
    void (*adorn)(OGRFeatureH feature, const bb_perimeter *perimeter);  // may be NULL
} format;

// Without a style, Google Earth covers the ground in white.
static void adorn_placemark(OGRFeatureH feature, const bb_perimeter *perimeter) {
    g_autofree char *style = g_strdup_printf("PEN(c:#%06xff,w:2px);BRUSH(fc:#%06x66)",
                                             (unsigned)BB_COLOUR_PERIMETER, (unsigned)perimeter->colour);
    OGR_F_SetStyleString(feature, style);
    bb_set_text(feature, "Name", bb_format_duration(perimeter->time_s).text);
    bb_set_text(feature, "begin",
                OGR_F_GetFieldAsString(feature, OGR_F_GetFieldIndex(feature, "start_time")));
    bb_set_text(feature, "end", OGR_F_GetFieldAsString(feature, OGR_F_GetFieldIndex(feature, "end_time")));
}

// A Shapefile's dates have no time of day, so times are ISO 8601 text. Its names have ten letters at most.
static const bb_field plain_fields[] = {BB_PERIMETER_FIELDS(OFTString), {0}};
// GDAL makes the placemark's name and TimeSpan from the last three.
static const bb_field placemark_fields[] = {
    BB_PERIMETER_FIELDS(OFTString), {"Name", OFTString}, {"begin", OFTDateTime}, {"end", OFTDateTime}, {0}};

static const format all_formats[] = {
    {"geojson", "GeoJSON", (const char *const[]){"RFC7946=YES", "COORDINATE_PRECISION=9", NULL}, plain_fields,
     true, NULL},
    {"shp", "ESRI Shapefile", (const char *const[]){"ENCODING=UTF-8", NULL}, plain_fields, false, NULL},
    {"kml", "LIBKML", NULL, placemark_fields, true, adorn_placemark},
};

// Sets a bit for each of all_formats.
static bb_status choose(const char *formats, unsigned *chosen, bb_error *err) {
    *chosen = 0;
    g_auto(GStrv) words = g_strsplit(formats ? formats : "", ",", -1);
    for (char **word = words; *word; word++) {
        size_t i = 0;
        g_strstrip(*word);
        while (i < G_N_ELEMENTS(all_formats) && g_ascii_strcasecmp(*word, all_formats[i].extension) != 0) i++;
        if (i == G_N_ELEMENTS(all_formats)) {
            return bb_fail(err, BB_BAD_USAGE,
                           "--perimeters: '%s' is not a format; give some of geojson,shp,kml "
                           "(perimeters.gpkg is always written)",
                           *word);
        }
        bb_gis_init();
        if (!GDALGetDriverByName(all_formats[i].driver)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "--perimeters %s: this GDAL lacks its %s driver; install that, or choose another "
                           "format",
                           *word, all_formats[i].driver);
        }
        *chosen |= 1u << i;
    }
    return BB_OK;
}

bb_status bb_perimeter_formats_check(const char *formats, bb_error *err) {
    unsigned chosen;
    return choose(formats, &chosen, err);
}

// `to_degrees` may be NULL.
static bool add_features(OGRLayerH layer, const format *kind, const bb_burn_sheet *sheet,
                         OGRGeomTransformerH to_degrees) {
    for (int i = 0; i < sheet->perimeters->count; i++) {
        const bb_perimeter *perimeter = &sheet->perimeters->items[i];
        g_auto(OGRFeatureH) feature = bb_perimeter_feature(layer, sheet, perimeter);
        if (to_degrees) {
            OGRGeometryH outline = OGR_GeomTransformer_Transform(to_degrees, perimeter->outline);
            if (!outline) return false;
            OGR_F_SetGeometryDirectly(feature, OGR_G_ForceToMultiPolygon(outline));
        }
        if (kind->adorn) kind->adorn(feature, perimeter);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    return true;
}

static bb_status write_copy(const format *kind, const bb_burn_sheet *sheet, const char *folder,
                            bb_error *err) {
    g_auto(OGRSpatialReferenceH) crs = NULL;
    g_auto(OGRCoordinateTransformationH) transform = NULL;
    bb_status status = bb_crs_parse(kind->in_degrees ? BB_CRS_LONLAT : sheet->land->crs_wkt, &crs, err);
    if (status == BB_OK && kind->in_degrees)
        status = bb_crs_transform(sheet->land->crs_wkt, BB_CRS_LONLAT, &transform, err);
    if (status != BB_OK) return status;
    OGRGeomTransformerH to_degrees =
        transform ? OGR_GeomTransformer_Create(transform, (char *[]){"WRAPDATELINE=YES", NULL}) : NULL;

    g_autofree char *path = bb_file_in(folder, BB_PERIMETERS_NAME, kind->extension);
    CPLErrorReset();
    GDALDatasetH file = GDALCreate(GDALGetDriverByName(kind->driver), path, 0, 0, 0, GDT_Unknown, NULL);
    OGRLayerH layer =
        file ? GDALDatasetCreateLayer(file, BB_PERIMETERS_NAME, crs, wkbMultiPolygon, (char **)kind->options)
             : NULL;
    const bool written =
        layer && bb_add_fields(layer, kind->fields) && add_features(layer, kind, sheet, to_degrees);
    if (to_degrees) OGR_GeomTransformer_Destroy(to_degrees);
    const bb_status closed = bb_finish_writing(file, path, err);
    return written || closed != BB_OK ? closed : bb_write_failed(path, bb_gis_last_error(), err);
}

bb_status bb_write_perimeter_copies(const bb_burn_sheet *sheet, const char *folder, bb_error *err) {
    unsigned chosen;
    bb_status status = choose(sheet->perimeter_formats, &chosen, err);
    for (size_t i = 0; status == BB_OK && i < G_N_ELEMENTS(all_formats); i++)
        if (chosen >> i & 1) status = write_copy(&all_formats[i], sheet, folder, err);
    return status;
}

// Not GDALDatasetCopyLayer, which sorts features by their ids, merges fields whose names differ in case, and
// never returns if an id repeats.
#include "gis/layer_copy.h"

#include "gis/geopackage.h"
#include "gis/table_layer.h"
#include "gis/vector_layer.h"

// Readers ignore the marks in a name, so one that is taken gets another at its end.
static bool add_fields(OGRLayerH copied, OGRFeatureDefnH fields) {
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
        g_autoptr(GString) name = g_string_new(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i)));
        while (!name->len || EQUAL(name->str, OGR_L_GetFIDColumn(copied)) ||
               EQUAL(name->str, OGR_L_GetGeometryColumn(copied)) ||
               OGR_L_FindFieldIndex(copied, name->str, TRUE) >= 0)
            g_string_append_c(name, '_');
        if (!bb_add_fields(copied, (bb_field[]){{name->str, OFTString}, {0}})) return false;
    }
    return true;
}

static bool add_features(OGRLayerH copied, OGRLayerH layer) {
    OGR_L_ResetReading(layer);
    for (;;) {
        CPLErrorReset();
        g_auto(OGRFeatureH) feature = OGR_L_GetNextFeature(layer);
        if (!feature) return CPLGetLastErrorType() < CE_Failure;
        g_auto(OGRFeatureH) copy = OGR_F_Create(OGR_L_GetLayerDefn(copied));
        OGR_F_SetGeometry(copy, OGR_F_GetGeometryRef(feature));
        for (int i = 0; i < OGR_F_GetFieldCount(feature); i++)
            OGR_F_SetFieldString(copy, i, OGR_F_GetFieldAsString(feature, i));
        if (OGR_L_CreateFeature(copied, copy) != OGRERR_NONE) return false;
    }
}

static bool copy_into(GDALDatasetH copy, OGRLayerH layer) {
    OGRLayerH copied = GDALDatasetCreateLayer(copy, "places", OGR_L_GetSpatialRef(layer), wkbUnknown,
                                              (char *[]){"SPATIAL_INDEX=NO", NULL});
    if (!copied || !add_fields(copied, OGR_L_GetLayerDefn(layer))) return false;
    if (bb_layer_decimal_mark(layer) != BB_DECIMAL_POINT)
        bb_layer_set_decimal_mark(copied, bb_layer_decimal_mark(layer));
    return GDALDatasetStartTransaction(copy, FALSE) == OGRERR_NONE && add_features(copied, layer) &&
           GDALDatasetCommitTransaction(copy) == OGRERR_NONE;
}

GBytes *bb_layer_copy(const char *source) {
    g_auto(GDALDatasetH) original = NULL;
    OGRLayerH layer = NULL;
    if (bb_vector_layer_open(source, &original, &layer, NULL) != BB_OK) return NULL;

    g_autofree char *path = g_strdup_printf("/vsimem/backburn-%p.gpkg", (void *)original);
    GDALDatasetH copy = GDALCreate(GDALGetDriverByName("GPKG"), path, 0, 0, 0, GDT_Unknown, NULL);
    if (!copy) return NULL;
    const bool is_whole = copy_into(copy, layer);
    GDALClose(copy);
    vsi_l_offset bytes = 0;
    GByte *content = VSIGetMemFileBuffer(path, &bytes, TRUE);
    if (content && is_whole) return g_bytes_new_with_free_func(content, bytes, VSIFree, content);
    VSIFree(content);
    return NULL;
}

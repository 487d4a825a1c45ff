#include "gis/layer_copy.h"

#include "gis/vector_layer.h"

GBytes *bb_layer_copy(const char *source) {
    // Names that no field of the user's is likely to have.
    static char *options[] = {"FID=backburn_fid", "GEOMETRY_NAME=backburn_geometry", "SPATIAL_INDEX=NO",
                              NULL};
    g_auto(GDALDatasetH) original = NULL;
    OGRLayerH layer = NULL;
    if (bb_vector_layer_open(source, &original, &layer, NULL) != BB_OK) return NULL;

    g_autofree char *path = g_strdup_printf("/vsimem/backburn-%p.gpkg", (void *)original);
    GDALDatasetH copy = GDALCreate(GDALGetDriverByName("GPKG"), path, 0, 0, 0, GDT_Unknown, NULL);
    if (!copy) return NULL;
    OGRLayerH copied = GDALDatasetCopyLayer(copy, layer, "places", options);
    const bool is_whole = copied && OGR_L_GetFeatureCount(copied, TRUE) == OGR_L_GetFeatureCount(layer, TRUE);
    GDALClose(copy);
    vsi_l_offset bytes = 0;
    GByte *content = VSIGetMemFileBuffer(path, &bytes, TRUE);
    if (content && is_whole) return g_bytes_new_with_free_func(content, bytes, VSIFree, content);
    VSIFree(content);
    return NULL;
}

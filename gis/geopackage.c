#include "gis/geopackage.h"

#include "gis/crs.h"
#include "gis/qgis_style.h"
#include "gis/write.h"

bool bb_add_fields(OGRLayerH layer, const bb_field *fields) {
    bool added = true;
    for (; added && fields->name; fields++) {
        OGRFieldDefnH definition = OGR_Fld_Create(fields->name, fields->type);
        added = OGR_L_CreateField(layer, definition, FALSE) == OGRERR_NONE;
        OGR_Fld_Destroy(definition);
    }
    return added;
}

OGRLayerH bb_geopackage_layer(const bb_geopackage *package, const char *name, OGRwkbGeometryType type,
                              const bb_field *fields) {
    char *options[] = {"SPATIAL_INDEX=NO", NULL};  // it would take longer to write than the features
    OGRLayerH layer =
        GDALDatasetCreateLayer(package->file, name, type == wkbNone ? NULL : package->crs, type, options);
    return layer && bb_add_fields(layer, fields) ? layer : NULL;
}

void bb_set_text(OGRFeatureH feature, const char *name, const char *text) {
    if (text) OGR_F_SetFieldString(feature, OGR_F_GetFieldIndex(feature, name), text);
}

void bb_set_number(OGRFeatureH feature, const char *name, double number) {
    OGR_F_SetFieldDouble(feature, OGR_F_GetFieldIndex(feature, name), number);
}

// QGIS looks for a layer's default style in this table.
bool bb_geopackage_style(bb_geopackage *package, OGRLayerH layer, const char *style) {
    static const bb_field fields[] = {{"f_table_catalog", OFTString},
                                      {"f_table_schema", OFTString},
                                      {"f_table_name", OFTString},
                                      {"f_geometry_column", OFTString},
                                      {"styleName", OFTString},
                                      {"styleQML", OFTString},
                                      {"styleSLD", OFTString},
                                      {"useAsDefault", OFTInteger},
                                      {"description", OFTString},
                                      {"owner", OFTString},
                                      {"ui", OFTString},
                                      {"update_time", OFTDateTime},
                                      {0}};
    if (!package->styles) package->styles = bb_geopackage_layer(package, "layer_styles", wkbNone, fields);
    if (!package->styles) return false;
    g_autofree char *document = bb_style_document(style);
    g_auto(OGRFeatureH) row = OGR_F_Create(OGR_L_GetLayerDefn(package->styles));
    bb_set_text(row, "f_table_catalog", "");
    bb_set_text(row, "f_table_schema", "");
    bb_set_text(row, "f_table_name", OGR_L_GetName(layer));
    bb_set_text(row, "f_geometry_column", OGR_L_GetGeometryColumn(layer));
    bb_set_text(row, "styleName", OGR_L_GetName(layer));
    bb_set_text(row, "styleQML", document);
    bb_set_number(row, "useAsDefault", 1);
    return OGR_L_CreateFeature(package->styles, row) == OGRERR_NONE;
}

void bb_set_tenths(OGRFeatureH feature, const char *name, double number) {
    if (isfinite(number)) bb_set_number(feature, name, round(10 * number) / 10);
}

bb_status bb_write_geopackage(const char *folder, const char *name, const char *crs_wkt,
                              bool (*add_layers)(bb_geopackage *, const void *), const void *source,
                              bb_error *err) {
    g_auto(OGRSpatialReferenceH) crs = NULL;
    const bb_status status = bb_crs_parse(crs_wkt, &crs, err);
    if (status != BB_OK) return status;
    g_autofree char *path = bb_file_in(folder, name, "gpkg");
    CPLErrorReset();
    bb_geopackage package = {
        .file = GDALCreate(GDALGetDriverByName("GPKG"), path, 0, 0, 0, GDT_Unknown, NULL), .crs = crs};
    const bool written = package.file && GDALDatasetStartTransaction(package.file, FALSE) == OGRERR_NONE &&
                         add_layers(&package, source) &&
                         GDALDatasetCommitTransaction(package.file) == OGRERR_NONE;
    const bb_status closed = bb_finish_writing(package.file, path, err);
    return written || closed != BB_OK ? closed : bb_write_failed(path, bb_gis_last_error(), err);
}

OGRFeatureH bb_building_feature(OGRLayerH layer, const bb_mapped_building *building) {
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
    OGR_F_SetGeometry(feature, building->outline);
    bb_set_number(feature, "building_id", (double)building->id);
    bb_set_number(feature, "part", building->part);
    bb_set_text(feature, "name", *building->name ? building->name : NULL);
    bb_set_text(feature, "building_type", bb_building_type_name(building->type));
    bb_set_number(feature, "storeys", building->floors);
    return feature;
}

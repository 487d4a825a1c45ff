// Writing vector layers, with their QGIS styles, to a new GeoPackage.
#ifndef BACKBURN_GIS_GEOPACKAGE_H
#define BACKBURN_GIS_GEOPACKAGE_H

#include "gis/mapped_building.h"
#include "gis/session.h"

typedef struct {
    const char *name;
    OGRFieldType type;
} bb_field;

typedef struct {
    GDALDatasetH file;
    OGRSpatialReferenceH crs;
    OGRLayerH styles;
} bb_geopackage;

// Writes NAME.gpkg. `add_layers` is given `source`, and returns false if GDAL failed.
bb_status bb_write_geopackage(const char *folder, const char *name, const char *crs_wkt,
                              bool (*add_layers)(bb_geopackage *, const void *), const void *source,
                              bb_error *err);

// To a layer of any format. `fields` ends in {0}.
bool bb_add_fields(OGRLayerH layer, const bb_field *fields);

// NULL on failure.
OGRLayerH bb_geopackage_layer(const bb_geopackage *package, const char *name, OGRwkbGeometryType type,
                              const bb_field *fields);
bool bb_geopackage_style(bb_geopackage *package, OGRLayerH layer, const char *style);

// NULL text, and tenths that are not finite, leave the field null.
void bb_set_text(OGRFeatureH feature, const char *name, const char *text);
void bb_set_number(OGRFeatureH feature, const char *name, double number);
void bb_set_tenths(OGRFeatureH feature, const char *name, double number);

// A new feature of a layer that has these fields, with them and its outline set.
// clang-format off
#define BB_BUILDING_FIELDS {"building_id", OFTInteger64}, {"part", OFTInteger}, {"name", OFTString}, {"building_type", OFTString}, {"storeys", OFTInteger}
// clang-format on
OGRFeatureH bb_building_feature(OGRLayerH layer, const bb_mapped_building *building);

#endif

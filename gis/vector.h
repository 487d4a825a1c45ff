// Reading the features of a user's vector file.
#ifndef BACKBURN_GIS_VECTOR_H
#define BACKBURN_GIS_VECTOR_H

#include <glib.h>
#include <ogr_api.h>

#include "backburn/internal/grid.h"
#include "backburn/status.h"
#include "gis/cell_text.h"

typedef struct {
    int64_t id;             // as QGIS shows it
    OGRGeometryH geometry;  // as bb_geometry_clean gives it, and never empty
    GHashTable *fields;     // for bb_feature_field
    bb_decimal_mark decimal_mark;
} bb_feature;

typedef struct {
    bb_feature *items;
    size_t count;
    size_t without_geometry;  // features that were left out
    size_t repaired;          // features whose polygons were invalid
    bool has_own_crs;
    GHashTable *field_names;  // as the file writes them, by the keys of a feature's `fields`
} bb_features;

// Reads `source`, a file that GDAL reads or FILE:LAYER, into the CRS `crs_wkt`. `source_crs` is the user's
// --source-crs, for a file that states none, or NULL. It is an error if no feature has a geometry.
bb_status bb_features_read(const char *source, const char *source_crs, const char *crs_wkt,
                           bb_features *features, bb_error *err);

// The same, but it may skip the features that lie outside `near`, in that CRS, and may then find none. NULL
// reads them all.
bb_status bb_features_read_near(const char *source, const char *source_crs, const char *crs_wkt,
                                const bb_extent *near, bb_features *features, bb_error *err);

// With those that bb_features_read_near skips.
size_t bb_vector_feature_count(const char *source);

// A field as trimmed text, or NULL if it is missing or blank. "Cost per HA" and a shapefile's "cost_per_h"
// both answer to "cost_per_ha".
const char *bb_feature_field(const bb_feature *feature, const char *name);

void bb_features_free(bb_features *features);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_features, bb_features_free)

// Reads the polygons of `source` as one multipolygon. It is an error if there is none.
bb_status bb_area_read(const char *source, const char *source_crs, const char *crs_wkt, OGRGeometryH *area,
                       bb_error *err);

#endif

// The GeoPackages of a fire: its perimeters, its crossings, and the scenario that it was burned in.
#ifndef BACKBURN_GIS_BURN_VECTORS_H
#define BACKBURN_GIS_BURN_VECTORS_H

#include "gis/burn_sheet.h"

#define BB_PERIMETERS_NAME "perimeters"
#define BB_CROSSINGS_NAME "crossings"
#define BB_SCENARIO_NAME "scenario"

// A layer of the scenario, which has one feature.
typedef struct {
    const char *name;
    char *title, *style;
    OGRGeometryH geometry;
} bb_overlay;

// An array of bb_overlay, topmost first: those of the ignition, the focus, drops, the plan, roads, water and
// the window that there are.
GArray *bb_overlays_of(const bb_burn_sheet *sheet);

// A new feature of a layer that has these fields, with them and its outline set.
// clang-format off
#define BB_PERIMETER_FIELDS(time_type) {"minutes", OFTReal}, {"area_ha", OFTReal}, {"plan", OFTString}, {"start_time", time_type}, {"end_time", time_type}, {"fire_id", OFTString}
// clang-format on
OGRFeatureH bb_perimeter_feature(OGRLayerH layer, const bb_burn_sheet *sheet, const bb_perimeter *perimeter);

bb_status bb_write_burn_vectors(const bb_burn_sheet *sheet, const char *folder, bb_error *err);

#endif

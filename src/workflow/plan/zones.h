// Combining what overlapping features prescribe.
#ifndef BACKBURN_WORKFLOW_PLAN_ZONES_H
#define BACKBURN_WORKFLOW_PLAN_ZONES_H

#include <glib.h>
#include <ogr_api.h>

#include "backburn/internal/fuel_model.h"
#include "backburn/internal/prescription.h"

typedef struct {
    OGRGeometryH area;  // a valid multipolygon, never empty
    bb_prescription prescription;
} bb_plan_zone;

// An empty array of bb_plan_zone, which owns their areas.
GArray *bb_plan_zones_new(void);

bool bb_same_prescription(bb_prescription a, bb_prescription b);

// Lays `added` over disjoint zones, which stay so. Where they overlap the stricter of each action holds. Of
// two fuel models the one with the smaller load holds, and `*fuels_clash` is set. False if GEOS fails.
bool bb_plan_zones_add(GArray *zones, bb_plan_zone added, bb_custom_fuels custom, bool *fuels_clash);

// The polygons of `area` outside `other`. NULL on failure.
OGRGeometryH bb_area_outside(OGRGeometryH area, OGRGeometryH other);

#endif

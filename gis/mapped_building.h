// A building as maps and layers show it.
#ifndef BACKBURN_GIS_MAPPED_BUILDING_H
#define BACKBURN_GIS_MAPPED_BUILDING_H

#include <ogr_api.h>
#include <stdint.h>

#include "backburn/internal/buildings.h"

typedef struct {
    OGRGeometryH outline;  // a valid multipolygon in the project's CRS, never empty
    int64_t id;            // in the project's layer
    int part;              // from 1, among the polygons that share that id
    char *name;            // "" for none
    bb_building_type type;
    int floors;
} bb_mapped_building;

static inline const char *bb_building_type_name(bb_building_type type) {
    return (const char *[]){"shanty", "wooden", "secure"}[type];
}

static inline const char *bb_building_cause_name(bb_building_cause cause) {
    return (const char *[]){
        "", "vegetation flames", "vegetation ember", "building flames", "building ember", "ignition"}[cause];
}

#endif

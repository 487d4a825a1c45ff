// A project's roads and water as the ground that they cover.
#ifndef BACKBURN_WORKFLOW_SCENE_BARRIERS_H
#define BACKBURN_WORKFLOW_SCENE_BARRIERS_H

#include <jansson.h>

#include "db/barriers.h"

#define BB_MAX_BARRIER_WIDTH_M 1000.0  // of a line

// Barriers may overlap, and are not cut at the extent. A line has round ends, so lines that meet leave no
// gap.
typedef struct {
    bb_barrier_kind kind;
    int64_t id;          // in its layer
    OGRGeometryH area;   // a valid multipolygon, at true width
    OGRGeometryH lines;  // a multilinestring of the centre lines; empty for a polygon
    double width_m;      // of the lines
} bb_barrier;

// Gives an array of bb_barrier, which owns their geometries, or NULL on failure: the features that touch
// `extent`, and perhaps some near it, as the layers hold them now. Warnings go into `report`.
bb_status bb_barriers_read(bb_db *db, bb_extent extent, GArray **barriers, json_t *report, bb_error *err);

// Puts into `summary` how many `features` an array of bb_barrier_row has, their `lines_km` and `polygons_ha`.
void bb_barriers_measure(const GArray *rows, json_t *summary);

#endif

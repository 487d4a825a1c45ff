// What the landscape model needs of a project and its settings, for one fire or for many.
#ifndef BACKBURN_WORKFLOW_SCENE_FRONT_SCENE_H
#define BACKBURN_WORKFLOW_SCENE_FRONT_SCENE_H

#include "backburn/fire.h"
#include "src/plan/ensemble.h"
#include "src/workflow/forest/woodland.h"
#include "src/workflow/plan/shape.h"
#include "src/workflow/scene/barriers.h"

enum {
    BB_BARRIER_OF_PLAN = -1
};  // the number of a plan's edges; a road's or a water's is its place in its array

// The ground under one plan, and the memory that it points to. Start it at zero.
typedef struct {
    bb_plan_ground ground;
    bb_barrier_set barriers, patch_edges;
    bb_orders orders;  // may be added to before it is made
    int32_t *first_patch_of_cell;
    GArray *patches, *vegetation;
} bb_front_ground;

// `plan` is NULL for the untreated land. Its fuels are added to `map`. The ground must be freed even if this
// fails. A plan with zones needs bb_read_stands_of_land.
bb_status bb_front_ground_make(const bb_landscape *land, bb_fuel_map *map, const GArray *barriers,
                               const bb_plan_shape *plan, const bb_fire_def *fire, bb_front_ground *ground,
                               bb_error *err);
void bb_front_ground_free(bb_front_ground *ground);

bb_wildfire_rules bb_wildfire_rules_of(const bb_fire_def *def);

static inline bb_spread_rule bb_spread_rule_of(const bb_fire_def *def) {
    return def->model == BB_MODEL_CELLS ? BB_SPREAD_BY_CELLS : BB_SPREAD_BY_FRONT;
}

// On which the town and the crews have their places.
static inline bb_grid bb_metre_grid(bb_grid grid) {
    return (bb_grid){.cell_m = 1, .west_m = grid.west_m, .north_m = grid.north_m};
}

// Of a polygon or a multipolygon, in metres.
bb_rings bb_rings_of_area(OGRGeometryH area, bb_grid grid);
void bb_rings_free(bb_rings *rings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_rings, bb_rings_free)

// The points of a line or a ring. Release them with g_free.
bb_vector *bb_points_on_grid(OGRGeometryH line, bb_grid grid);

// Adds the rings of a multipolygon.
void bb_barrier_set_add_area(bb_barrier_set *set, int number, OGRGeometryH area, bb_grid grid);

// front_orders.c

// `works` is of bb_plan_work. What is not done within the fire's duration is left out: the front feels even a
// line that is only ordered.
void bb_orders_add_works(bb_orders *orders, const GArray *works, double duration_s, bb_grid grid);

// A drop on each polygon of a multipolygon.
void bb_orders_add_area(bb_orders *orders, OGRGeometryH area, bb_grid grid, bb_ordered_drop drop);

// front_patches.c
bb_status bb_front_ground_treat(const bb_landscape *land, bb_fuel_map *map, const bb_plan_shape *plan,
                                bb_front_ground *ground, bb_error *err);

#endif

// What one fire did, whichever model burned it, on the project's cells.
#ifndef BACKBURN_PLAN_SCAR_H
#define BACKBURN_PLAN_SCAR_H

#include "backburn/internal/comparison.h"
#include "gpu/front/growing.h"
#include "gpu/landscape/wildfire.h"

// In cells from the grid's corner.
static inline bb_vector bb_point_on_grid(bb_grid grid, double east_m, double north_m) {
    return bb_vector_of((east_m - grid.west_m) / grid.cell_m, (grid.north_m - north_m) / grid.cell_m);
}

typedef struct {
    int32_t cell;
    float time_s, flame_m;
    bb_vector ray;  // the straight end of the fire's way there, if the model knows it
} bb_burned;

// Start it at zero.
typedef struct {
    BB_GROWING(bb_burned) cells;
    BB_GROWING(int32_t) showered;  // cells that embers landed in; those far from assets may be left out
    BB_GROWING(bb_jump) jumps;
    BB_GROWING(int32_t) lost;                              // the town's buildings
    double by_flame_class_m2[BB_FLAME_CLASSES], crown_m2;  // on the model's own cells
    bool reached_edge, out_of_memory;
} bb_scar;

static inline void bb_scar_clear(bb_scar *scar) {
    *scar =
        (bb_scar){.cells = scar->cells, .showered = scar->showered, .jumps = scar->jumps, .lost = scar->lost};
    scar->cells.count = scar->showered.count = scar->jumps.count = scar->lost.count = 0;
}

static inline void bb_scar_free(bb_scar *scar) {
    free(scar->cells.items);
    free(scar->showered.items);
    free(scar->jumps.items);
    free(scar->lost.items);
    *scar = (bb_scar){0};
}

static inline void bb_scar_add_area(bb_scar *scar, double area_m2, float flame_m, int fire_type) {
    scar->by_flame_class_m2[bb_flame_class(flame_m)] += area_m2;
    if (fire_type > BB_FIRE_SURFACE) scar->crown_m2 += area_m2;
}

// From a burn on finer cells: a cell of `grid` takes the values at its centre.
void bb_scar_of_burn(const bb_burn *burn, bb_grid grid, bb_scar *scar);

#endif

// What one fire did: the result of every model, and the input of every output file.
#ifndef BACKBURN_INTERNAL_BURN_H
#define BACKBURN_INTERNAL_BURN_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "backburn/internal/buildings.h"
#include "backburn/internal/fail.h"
#include "backburn/internal/grid.h"

enum { BB_FIRE_NONE, BB_FIRE_SURFACE, BB_FIRE_PASSIVE_CROWN, BB_FIRE_ACTIVE_CROWN };

typedef struct {
    float reached_s;  // when fire first touched the tree or the ground under it; INFINITY if never
    float crown_burned_frac;
    float wood_burned_kg;
    float scorched_frac;  // of its crown, with what burned
    float death_chance;   // 0 unless it was reached
} bb_tree_fate;

// What only the coupled model knows. Each is on a grid of its own.
typedef enum {
    BB_MAP_CRUZ_RATE,      // m/s: Cruz's active crown fire, on burned ground with a canopy
    BB_MAP_RADIANT_FLUX,   // W/m2: the peak on level ground, over 10 m and 10 s
    BB_MAP_SMOKE,          // kg/m3: the peak in the lowest layer of air
    BB_MAP_RAINFALL,       // mm
    BB_MAP_FOCUS_ARRIVAL,  // s: on the coupled model's own cells, where it is nested
    BB_EXTRA_MAPS
} bb_extra_map_kind;

typedef struct {
    bb_grid grid;
    float *values;  // NULL if there is no such map; NAN where it has no value
} bb_extra_map;

// A glowing ember that came down.
typedef struct {
    double from_east_m, from_north_m, east_m, north_m;
    float landed_s;
    bool caught;  // it started a fire ahead of the front
} bb_landed_ember;

// Unburned cells have an arrival of INFINITY and zero in every other layer.
typedef struct {
    bb_grid grid;
    float *arrival_s, *flame_length_m, *intensity_kw_m, *spread_m_s, *canopy_loss_frac;
    uint8_t *fire_type;
    bb_tree_fate *tree_fates;  // one for each tree given to the model, in order; NULL if it takes none
    bb_building_fate *building_fates;  // one for each of the town's; NULL if there is none
    bb_floor_fate *floor_fates;        // likewise; NULL too if the model does not burn them
    bb_extra_map extras[BB_EXTRA_MAPS];
    bb_landed_ember *embers;  // of the coupled model
    size_t ember_count;
    double simulated_s;  // less than the duration if the fire went out
    bool reached_edge;   // of the grid, or of the mapped ground in it
} bb_burn;

static inline void bb_burn_free(bb_burn *burn) {
    free(burn->arrival_s);
    free(burn->flame_length_m);
    free(burn->intensity_kw_m);
    free(burn->spread_m_s);
    free(burn->canopy_loss_frac);
    free(burn->fire_type);
    free(burn->tree_fates);
    free(burn->building_fates);
    free(burn->floor_fates);
    free(burn->embers);
    for (int kind = 0; kind < BB_EXTRA_MAPS; kind++) free(burn->extras[kind].values);
    *burn = (bb_burn){0};
}

// Starts with nothing burned, and no trees.
static inline bb_status bb_burn_init(bb_burn *burn, bb_grid grid, bb_error *err) {
    const size_t cells = bb_grid_cells(grid);
    *burn = (bb_burn){.grid = grid,
                      .arrival_s = (float *)calloc(cells, sizeof(float)),
                      .flame_length_m = (float *)calloc(cells, sizeof(float)),
                      .intensity_kw_m = (float *)calloc(cells, sizeof(float)),
                      .spread_m_s = (float *)calloc(cells, sizeof(float)),
                      .canopy_loss_frac = (float *)calloc(cells, sizeof(float)),
                      .fire_type = (uint8_t *)calloc(cells, sizeof(uint8_t))};
    if (!burn->arrival_s || !burn->flame_length_m || !burn->intensity_kw_m || !burn->spread_m_s ||
        !burn->canopy_loss_frac || !burn->fire_type) {
        bb_burn_free(burn);
        return bb_out_of_memory(err, "the burn maps");
    }
    for (size_t cell = 0; cell < cells; cell++) burn->arrival_s[cell] = INFINITY;
    return BB_OK;
}

#endif

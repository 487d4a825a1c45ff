// Reading rasters between and around their cells.
#ifndef BACKBURN_SIM_SAMPLING_H
#define BACKBURN_SIM_SAMPLING_H

#include "backburn/internal/landscape.h"
#include "backburn/internal/weather.h"
#include "gpu/physics/ellipse.h"

// Bilinear between cell centres, and level beyond the outermost.
float bb_elevation_at(const bb_landscape *land, double east_m, double north_m);

// Likewise.
bb_vector bb_wind_at(const bb_wind_map *map, double east_m, double north_m);

// The rise per metre toward the east and the south, by central differences a cell each way.
bb_vector bb_slope_at(const bb_landscape *land, double east_m, double north_m);

// The cell of `grid` under the centre of a cell of `window`. False if there is none.
static inline bool bb_cell_under(bb_grid grid, bb_grid window, size_t cell, size_t *under) {
    const bb_map_point centre = bb_cell_centre(window, cell);
    return bb_grid_cell_at(grid, centre.east_m, centre.north_m, under);
}

// Replaces each value by the mean of those within `reach` cells along both axes. False if memory ran out.
bool bb_box_mean(bb_grid grid, int reach, float *values);

#endif

// A north-up raster of square cells in the project's CRS.
#ifndef BACKBURN_INTERNAL_GRID_H
#define BACKBURN_INTERNAL_GRID_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// Arrays on a grid are ny rows of nx cells, and row 0 is the northernmost. The simulator's floats are
// metres from the north-west corner: x toward the east and y toward the SOUTH, the way that rows run.
typedef struct {
    int nx, ny;
    double cell_m;
    double west_m, north_m;  // the outer corner of cell (0, 0)
} bb_grid;

typedef struct {
    double west_m, south_m, east_m, north_m;
} bb_extent;

static inline size_t bb_grid_cells(bb_grid grid) {
    return (size_t)grid.nx * (size_t)grid.ny;
}

static inline bb_extent bb_grid_extent(bb_grid grid) {
    return (bb_extent){grid.west_m, grid.north_m - grid.ny * grid.cell_m, grid.west_m + grid.nx * grid.cell_m,
                       grid.north_m};
}

// If they do not overlap, its west is east of its east or its south is north of its north.
static inline bb_extent bb_extent_intersection(bb_extent a, bb_extent b) {
    return (bb_extent){fmax(a.west_m, b.west_m), fmax(a.south_m, b.south_m), fmin(a.east_m, b.east_m),
                       fmin(a.north_m, b.north_m)};
}

// Holds nothing, and adds nothing to one that it is joined with.
static inline bb_extent bb_no_extent(void) {
    return (bb_extent){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

static inline bb_extent bb_extent_joined(bb_extent a, bb_extent b) {
    return (bb_extent){fmin(a.west_m, b.west_m), fmin(a.south_m, b.south_m), fmax(a.east_m, b.east_m),
                       fmax(a.north_m, b.north_m)};
}

static inline bb_extent bb_extent_grown(bb_extent extent, double margin_m) {
    return (bb_extent){extent.west_m - margin_m, extent.south_m - margin_m, extent.east_m + margin_m,
                       extent.north_m + margin_m};
}

// Touching counts.
static inline bool bb_extents_meet(bb_extent a, bb_extent b) {
    const bb_extent shared = bb_extent_intersection(a, b);
    return shared.west_m <= shared.east_m && shared.south_m <= shared.north_m;
}

// Like a cell, an extent owns its western and northern edges, so extents that tile share no point.
static inline bool bb_extent_holds(bb_extent extent, double east_m, double north_m) {
    return east_m >= extent.west_m && east_m < extent.east_m && north_m > extent.south_m &&
           north_m <= extent.north_m;
}

// A rectangle of another grid's cells.
typedef struct {
    bb_grid grid;
    int column, row;  // of its cell (0, 0) in the other
} bb_grid_part;

// The columns from `left` up to `right`, and likewise the rows, as far as `whole` has them. May have no
// cells.
static inline bb_grid_part bb_grid_cut(bb_grid whole, double left, double top, double right, double bottom) {
    const int column = (int)fmin(fmax(left, 0), whole.nx), row = (int)fmin(fmax(top, 0), whole.ny);
    return (bb_grid_part){{(int)fmin(fmax(right, column), whole.nx) - column,
                           (int)fmin(fmax(bottom, row), whole.ny) - row, whole.cell_m,
                           whole.west_m + column * whole.cell_m, whole.north_m - row * whole.cell_m},
                          column,
                          row};
}

// An edge that rounding has put a hair past a cell's own does not take in the next.
static inline bb_grid_part bb_grid_touched(bb_grid whole, bb_extent extent) {
    const double hair = 1e-6;
    return bb_grid_cut(whole, floor((extent.west_m - whole.west_m) / whole.cell_m + hair),
                       floor((whole.north_m - extent.north_m) / whole.cell_m + hair),
                       ceil((extent.east_m - whole.west_m) / whole.cell_m - hair),
                       ceil((whole.north_m - extent.south_m) / whole.cell_m - hair));
}

typedef struct {
    double east_m, north_m;
} bb_map_point;

static inline bb_map_point bb_cell_centre(bb_grid grid, size_t cell) {
    const size_t column = cell % (size_t)grid.nx, row = cell / (size_t)grid.nx;
    return (bb_map_point){grid.west_m + ((double)column + 0.5) * grid.cell_m,
                          grid.north_m - ((double)row + 0.5) * grid.cell_m};
}

// False if the point is off the grid.
static inline bool bb_grid_cell_at(bb_grid grid, double east_m, double north_m, size_t *cell) {
    const double column = (east_m - grid.west_m) / grid.cell_m, row = (grid.north_m - north_m) / grid.cell_m;
    if (!(column >= 0 && column < grid.nx && row >= 0 && row < grid.ny)) return false;
    *cell = (size_t)row * (size_t)grid.nx + (size_t)column;
    return true;
}

#endif

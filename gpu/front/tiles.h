// A raster cut into square tiles, so that work follows the fire and not the size of the map.
#ifndef BACKBURN_FRONT_TILES_H
#define BACKBURN_FRONT_TILES_H

#include "gpu/physics/elementary.h"

enum { BB_TILE_SIDE = 16, BB_TILE_CELLS = BB_TILE_SIDE * BB_TILE_SIDE };

typedef struct {
    int nx, ny;
    int tiles_x, tiles_y;
} bb_tiling;

typedef struct {
    int i, j, cell;
    bool on_map;  // the last tiles overhang
} bb_place;

// The cells from `west` and `north` up to, but not, `east` and `south`.
typedef struct {
    int west, north, east, south;
} bb_cell_box;

BB_INLINE bool bb_cell_box_holds(bb_cell_box box, int i, int j) {
    return i >= box.west && i < box.east && j >= box.north && j < box.south;
}

BB_INLINE bb_tiling bb_tiling_of(int nx, int ny) {
    const bb_tiling tiling = {nx, ny, (nx + BB_TILE_SIDE - 1) / BB_TILE_SIDE,
                              (ny + BB_TILE_SIDE - 1) / BB_TILE_SIDE};
    return tiling;
}

BB_INLINE int bb_tile_count(const bb_tiling *tiling) {
    return tiling->tiles_x * tiling->tiles_y;
}

BB_INLINE bb_place bb_place_at(const bb_tiling *tiling, int i, int j) {
    const bb_place place = {i, j, j * tiling->nx + i, i >= 0 && i < tiling->nx && j >= 0 && j < tiling->ny};
    return place;
}

// For a point in cells from the map's corner.
BB_INLINE bool bb_is_on_map(const bb_tiling *tiling, float x, float y) {
    return x >= 0 && x < (float)tiling->nx && y >= 0 && y < (float)tiling->ny;
}

BB_INLINE bb_place bb_place_in_tile(const bb_tiling *tiling, int tile, int item) {
    return bb_place_at(tiling, tile % tiling->tiles_x * BB_TILE_SIDE + item % BB_TILE_SIDE,
                       tile / tiling->tiles_x * BB_TILE_SIDE + item / BB_TILE_SIDE);
}

// For a cell on the map.
BB_INLINE int bb_tile_of(const bb_tiling *tiling, int i, int j) {
    return (int)((unsigned)j / BB_TILE_SIDE) * tiling->tiles_x + (int)((unsigned)i / BB_TILE_SIDE);
}

#endif

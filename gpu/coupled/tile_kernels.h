// Keeps the tiles near fire awake, and their tallies fresh.
#ifndef BACKBURN_COUPLED_TILE_KERNELS_H
#define BACKBURN_COUPLED_TILE_KERNELS_H

#include "gpu/coupled/lattice.h"

enum { BB_WAKING_TILES = 2 };  // 64 m: more than a ray's range

typedef bb_fire_state wake_tiles_args, forget_burning_args, clear_exposure_args;

BB_INLINE void wake_tiles(const wake_tiles_args *fire, int tile) {
    const bb_tiling *tiling = &fire->front.tiling;
    const int tile_i = tile % tiling->tiles_x, tile_j = tile / tiling->tiles_x;
    const int first_i = bb_clamp_int(tile_i - BB_WAKING_TILES, 0, tile_i),
              last_i = bb_clamp_int(tile_i + BB_WAKING_TILES, 0, tiling->tiles_x - 1);
    const int first_j = bb_clamp_int(tile_j - BB_WAKING_TILES, 0, tile_j),
              last_j = bb_clamp_int(tile_j + BB_WAKING_TILES, 0, tiling->tiles_y - 1);
    int32_t near_fire = 0;
    for (int j = first_j; j <= last_j; j++) {
        for (int other = j * tiling->tiles_x + first_i; other <= j * tiling->tiles_x + last_i; other++) {
            near_fire |= fire->tile_burning[other] | fire->front.tile_pending[other];
        }
    }
    int32_t *status = &fire->tile_status[tile];
    if (*status == BB_TILE_UNLOADED) {
        *status = near_fire ? BB_TILE_WAKING : BB_TILE_UNLOADED;
    } else {
        *status = near_fire ? BB_TILE_AWAKE : BB_TILE_ASLEEP;
    }
}
BB_LIST_KERNEL(wake_tiles)

BB_INLINE void forget_burning(const forget_burning_args *fire, int tile) {
    fire->tile_burning[tile] = 0;
    if (tile == 0) *fire->embers.any_alive = 0;
}
BB_LIST_KERNEL(forget_burning)

// Before the tiles are woken: these are the ones that the last step's rays could reach.
BB_INLINE int clear_exposure_size(const clear_exposure_args *fire, int tile) {
    return bb_awake_cells(fire, tile);
}

BB_INLINE void clear_exposure(const clear_exposure_args *fire, int tile, int item) {
    const bb_place place = bb_place_in_tile(&fire->front.tiling, tile, item);
    if (!place.on_map || !fire->cell_exposed[place.cell]) return;
    fire->cell_exposed[place.cell] = 0;
    int32_t *tallies = bb_tallies_of(fire, bb_voxel_over(fire, place.cell, 0));
    for (int n = 0, count = fire->lattice_layers * BB_TALLIES; n < count; n++) tallies[n] = 0;
}
BB_GROUP_KERNEL(clear_exposure)

#endif

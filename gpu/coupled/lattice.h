// Modules on the 2 m lattice: they spread their fine fuel over it by overlap, and read their exposure back
// with the same weights.
#ifndef BACKBURN_COUPLED_LATTICE_H
#define BACKBURN_COUPLED_LATTICE_H

#include "gpu/coupled/fire_state.h"

// The voxels that an interval touches along one axis.
typedef struct {
    int first, last;
    float low, high, per_length;  // in voxels
} bb_voxel_run;

BB_INLINE bb_voxel_run bb_voxel_run_of(float low_m, float high_m, int count) {
    const float low = low_m / BB_VOXEL_M, high = high_m / BB_VOXEL_M;
    const bb_voxel_run run = {bb_clamp_int((int)low, 0, count - 1), bb_clamp_int((int)high, 0, count - 1),
                              low, high, 1 / (high - low)};
    return run;
}

BB_INLINE float bb_run_weight(bb_voxel_run run, int n) {
    return bb_overlap(run.low, run.high, (float)n, (float)(n + 1)) * run.per_length;
}

BB_INLINE int bb_voxel_over(const bb_fire_state *fire, int cell, int k) {
    return cell * fire->lattice_layers + k;
}

BB_INLINE int32_t *bb_tallies_of(const bb_fire_state *fire, int voxel) {
    return fire->voxel_tallies + (size_t)voxel * BB_TALLIES;
}

// A negative area takes away exactly what the positive one added. `mark` is 1 when a module first comes to
// these voxels, so that rays still tally there for its wood once its foliage is gone.
BB_INLINE void bb_lattice_add_area(const bb_fire_state *fire, bb_box box, float area_m2, int mark) {
    const bb_voxel_run x = bb_voxel_run_of(box.x0_m, box.x1_m, fire->front.tiling.nx);
    const bb_voxel_run y = bb_voxel_run_of(box.y0_m, box.y1_m, fire->front.tiling.ny);
    const bb_voxel_run z = bb_voxel_run_of(box.z0_m, box.z1_m, fire->lattice_layers);
    for (int j = y.first; j <= y.last; j++) {
        for (int i = x.first; i <= x.last; i++) {
            const float units = area_m2 / BB_AREA_UNIT_M2 * bb_run_weight(x, i) * bb_run_weight(y, j);
            for (int k = z.first; k <= z.last; k++) {
                bb_atomic_add(&fire->voxel_area[bb_voxel_over(fire, j * fire->front.tiling.nx + i, k)],
                              (int32_t)(units * bb_run_weight(z, k)) + mark);
            }
        }
    }
}

BB_INLINE float bb_weight_within(bb_voxel_run run, int n) {
    return (float)(n <= run.last) * bb_run_weight(run, n);
}

// Adds the weighted tallies of columns i and i + 1 in each row of `y`, from layer k up. A block of fixed size
// is quicker than one that fits the box.
BB_INLINE void bb_read_block(const bb_fire_state *fire, bb_voxel_run x, bb_voxel_run y, bb_voxel_run z, int i,
                             int k, float totals[BB_TALLIES]) {
    const int stride = fire->lattice_layers * BB_TALLIES;
    float sums[BB_VOXELS_READ_AT_ONCE * BB_TALLIES] = {0};
    for (int j = y.first; j <= y.last; j++) {
        const int32_t *tallies = bb_tallies_of(fire, bb_voxel_over(fire, j * fire->front.tiling.nx + i, k));
        const float first = bb_run_weight(y, j) * bb_run_weight(x, i),
                    second = bb_run_weight(y, j) * bb_weight_within(x, i + 1);
        BB_SIDE_BY_SIDE for (int n = 0; n < BB_VOXELS_READ_AT_ONCE * BB_TALLIES; n++) {
            sums[n] += first * (float)tallies[n] + second * (float)tallies[stride + n];
        }
    }
    BB_IN_TURN for (int n = 0; n < BB_VOXELS_READ_AT_ONCE * BB_TALLIES; n++) totals[n % BB_TALLIES] +=
        bb_weight_within(z, k + n / BB_TALLIES) * sums[n];
}

BB_INLINE bool bb_is_any_exposed(const bb_fire_state *fire, int i, bb_voxel_run y) {
    int32_t exposed = 0;
    for (int j = y.first; j <= y.last; j++) {
        const int32_t *pair = fire->cell_exposed + j * fire->front.tiling.nx + i;
        exposed |= pair[0] | pair[1];
    }
    return exposed;
}

BB_INLINE bb_exposure bb_lattice_exposure(const bb_fire_state *fire, bb_box box) {
    const bb_voxel_run x = bb_voxel_run_of(box.x0_m, box.x1_m, fire->front.tiling.nx);
    const bb_voxel_run y = bb_voxel_run_of(box.y0_m, box.y1_m, fire->front.tiling.ny);
    const bb_voxel_run z = bb_voxel_run_of(box.z0_m, box.z1_m, fire->lattice_layers);
    float totals[BB_TALLIES] = {0};
    for (int i = x.first; i <= x.last; i += 2) {
        if (!bb_is_any_exposed(fire, i, y)) continue;
        for (int k = z.first; k <= z.last; k += BB_VOXELS_READ_AT_ONCE)
            bb_read_block(fire, x, y, z, i, k, totals);
    }
    const bb_exposure exposure = {bb_min(totals[BB_FLAME_TALLY] * BB_FLAME_UNIT, 1.0f) * BB_FLAME_EXCESS_K,
                                  bb_min(totals[BB_IRRADIANCE_TALLY], BB_MAX_IRRADIANCE_W_M2)};
    return exposure;
}

#endif

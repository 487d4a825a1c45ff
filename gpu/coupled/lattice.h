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

BB_INLINE size_t bb_voxel_over(const bb_fire_state *fire, int cell, int k) {
    return (size_t)cell * fire->lattice_layers + k;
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

BB_INLINE bb_exposure bb_lattice_exposure(const bb_fire_state *fire, bb_box box) {
    const bb_voxel_run x = bb_voxel_run_of(box.x0_m, box.x1_m, fire->front.tiling.nx);
    const bb_voxel_run y = bb_voxel_run_of(box.y0_m, box.y1_m, fire->front.tiling.ny);
    const bb_voxel_run z = bb_voxel_run_of(box.z0_m, box.z1_m, fire->lattice_layers);
    float flame = 0, irradiance_w_m2 = 0;
    for (int j = y.first; j <= y.last; j++) {
        for (int i = x.first; i <= x.last; i++) {
            const int cell = j * fire->front.tiling.nx + i;
            if (!fire->cell_exposed[cell]) continue;
            const bb_voxel_exposure *column = fire->voxel_exposure + bb_voxel_over(fire, cell, 0);
            const float plan_weight = bb_run_weight(x, i) * bb_run_weight(y, j);
            for (int k = z.first; k <= z.last; k++) {
                const float weight = plan_weight * bb_run_weight(z, k);
                flame += weight * (float)column[k].flame;
                irradiance_w_m2 += weight * (float)column[k].irradiance_w_m2;
            }
        }
    }
    const bb_exposure exposure = {bb_min(flame * BB_FLAME_UNIT, 1.0f) * BB_FLAME_EXCESS_K,
                                  bb_min(irradiance_w_m2, BB_MAX_IRRADIANCE_W_M2)};
    return exposure;
}

#endif

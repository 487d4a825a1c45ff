// The undisturbed atmosphere, by height. The air's fields are departures from it, so that air at rest stays
// at rest over any terrain.
#ifndef BACKBURN_AIR_STRATA_H
#define BACKBURN_AIR_STRATA_H

#include "backburn/internal/weather.h"
#include "gpu/air/mesh.h"

#define BB_STRATUM_M 5.0f

// Tables, by the height above the mesh's floor in BB_STRATUM_M.
typedef struct {
    const float *air_k, *pressure_pa, *vapour_frac, *saturation_frac;
    const float *stability_per_m;  // the rise of the potential temperature's logarithm: N^2 / g
    // Only on the device. Two tables again as fields, with a halo level with its neighbours, since a vector
    // is slow to gather. And profiles: no cell of a layer is saturated by less vapour than the first, plus
    // the second times any negative deficit.
    const float *vapour_field, *stability_field_per_m;
    const float *least_dryness_frac, *most_drying_frac;
} bb_strata;

BB_INLINE float bb_height_above_floor_m(const bb_air_mesh *mesh, int m, float zeta_m) {
    return mesh->top_m + mesh->squeeze[m] * (zeta_m - mesh->top_m);
}

// Of the centre of layer k in column m.
BB_INLINE int bb_stratum_of(const bb_air_mesh *mesh, int m, int k) {
    return (int)(bb_height_above_floor_m(mesh, m, mesh->centre_m[k]) * (1 / BB_STRATUM_M));
}

// One level is the standard atmosphere through that level. With none the air is dry and neutral. `host` gets
// a twin on the host.
bb_strata bb_strata_create(bb_device *device, bb_sounding sounding, const bb_air_mesh *mesh, bb_strata *host);

// How far air from that height above the sea must rise to form cloud.
float bb_cloud_base_m(bb_sounding sounding, float ground_m);

#endif

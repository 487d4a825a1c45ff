// The air as kernels see it. Every pointer is to device memory.
#ifndef BACKBURN_AIR_AIR_STATE_H
#define BACKBURN_AIR_AIR_STATE_H

#include "gpu/air/flow.h"
#include "gpu/air/strata.h"
#include "gpu/physics/moist_air.h"

#define BB_AIR_KG_M3 1.2f  // at every height, for the motion and for the budget of water
#define BB_AIR_ENTHALPY_J_M3 (1206.0f * 298.0f)  // rho c_p T of the ambient air

typedef struct {
    bb_air_mesh mesh;
    bb_flow flow;
    bb_strata strata;
    // s = 1 - ambient / actual temperature. It bounds buoyancy by g, and s times BB_AIR_ENTHALPY_J_M3 is the
    // heat that a volume holds.
    float *density_deficit;
    float *smoke_kg_m3;
    float *vapour_frac;  // over the strata's own
    float *cloud_frac, *rain_frac;
    float *rain_kg_m2_s;  // a map of what reached the ground in the last advance
    // Fields that the air's user sets.
    float *expansion_per_s;  // heating per volume, over BB_AIR_ENTHALPY_J_M3
    float *smoke_source_kg_m3_s, *vapour_source_per_s;
    int32_t *sourceless;  // by bb_column: its user may raise it where all three are zero, to spare the work
    float *drag_area_per_m;
    const float *canopy_m;  // a map of the vegetation's height
} bb_air_state;

// A velocity at the centre of cell c.
BB_INLINE float bb_centred_m_s(const bb_air_state *air, int axis, int c) {
    const int stride = axis == BB_X ? 1 : axis == BB_Y ? air->mesh.layout.slab : air->mesh.layout.row;
    return 0.5f * (air->flow.velocity_m_s[axis][c] + air->flow.velocity_m_s[axis][c + stride]);
}

#endif

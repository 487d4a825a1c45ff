// The air's motion, on the faces of its mesh.
#ifndef BACKBURN_AIR_FLOW_H
#define BACKBURN_AIR_FLOW_H

#include "gpu/air/mesh.h"

enum { BB_X, BB_Y, BB_Z, BB_AXES };

typedef struct {
    float *velocity_m_s[BB_AXES];  // east, south and true vertical
    float *flux_m_s[BB_AXES];      // the volume through each face in a second, over a cell's plan area
} bb_flow;

// Still air.
static inline bb_flow bb_flow_on_device(bb_device *device, const bb_layout *layout) {
    bb_flow flow;
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        flow.velocity_m_s[axis] = bb_array_on_device(device, layout, BB_FIELD);
        flow.flux_m_s[axis] = bb_array_on_device(device, layout, BB_FIELD);
    }
    return flow;
}

// Whether the air's own pressure decides the flow through each side. If not, the ambient wind does.
typedef struct {
    bool low[2], high[2];  // by BB_X and BB_Y. The top is always open, and the ground never.
} bb_open_sides;

// The vertical speed that would keep the air of cell c, in column m, parallel to the ground.
BB_INLINE float bb_climb_m_s(const bb_air_mesh *mesh, const bb_flow *flow, int c, int m) {
    const float *u = flow->velocity_m_s[BB_X], *v = flow->velocity_m_s[BB_Y];
    return 0.5f * (mesh->slope_x[m] * u[c] + mesh->slope_x[m + 1] * u[c + 1] + mesh->slope_y[m] * v[c] +
                   mesh->slope_y[m + mesh->layout.row] * v[c + mesh->layout.slab]);
}

BB_INLINE float bb_exported_along_m_s(const float *flux_m_s, const float *field, int c, int stride) {
    return flux_m_s[c + stride] * (field[c + stride] - field[c]) +
           flux_m_s[c] * (field[c] - field[c - stride]);
}

// The strata's vapour that the flow takes out of a cell. As fluxes, so that what one cell loses the next
// gains.
BB_INLINE float bb_vapour_exported_m_s(const bb_layout *layout, const bb_flow *flow,
                                       const float *vapour_field, int c) {
    return 0.5f * (bb_exported_along_m_s(flow->flux_m_s[BB_X], vapour_field, c, 1) +
                   bb_exported_along_m_s(flow->flux_m_s[BB_Y], vapour_field, c, layout->slab) +
                   bb_exported_along_m_s(flow->flux_m_s[BB_Z], vapour_field, c, layout->row));
}

#endif

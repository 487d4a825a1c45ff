// Carries fields with the flow: flux form, one axis at a time, with the monotonised central limiter.
#ifndef BACKBURN_AIR_ADVECTION_H
#define BACKBURN_AIR_ADVECTION_H

#include "gpu/air/flow.h"
#include "gpu/air/mesh.h"

#define BB_COURANT_LIMIT 0.85  // of each sweep

// Maps of the most that any face of a column's cells passes in a second, in cell volumes.
typedef struct {
    float *sideways_per_s, *upward_per_s;
} bb_flow_rates;

// Thin layers would hold all of the air to the short step that a few columns in the plume need. So those
// columns alone take their vertical sweep in several passes.
typedef struct {
    bb_device *device;
    const bb_air_mesh *mesh;
    const bb_flow *flow;
    bb_flow_rates rates;
    const float *zeros;   // a profile
    float *scratch[2];    // fields
    float *host_scratch;  // from bb_advection_host_scratch
    float dt_s;
    int steep_passes;
    bool reversed;  // z, y, x: alternating the order cancels the error of splitting
} bb_advection;

// NULL unless the device is the CPU.
float *bb_advection_host_scratch(bb_device *device, const bb_layout *layout);

// Air that enters brings the profile `ambient_m_s`. The boundary faces are read, and left as they are.
void bb_advect_velocity(const bb_advection *advection, int axis, const float *ambient_m_s);

// A field at the cells' centres. Air that enters brings none of it.
void bb_advect_scalar(const bb_advection *advection, float *field);

// It reads the fluxes of the next row too.
void bb_find_flow_rates(bb_device *device, const bb_air_mesh *mesh, const bb_flow *flow, bb_flow_rates rates);

#endif

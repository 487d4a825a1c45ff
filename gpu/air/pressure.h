// The projection: finds the pressure that makes the flow conserve mass, and applies it.
#ifndef BACKBURN_AIR_PRESSURE_H
#define BACKBURN_AIR_PRESSURE_H

#include "gpu/air/flow.h"
#include "gpu/air/multigrid.h"
#include "gpu/backend/reduce.h"

enum { BB_MOST_PRESSURE_ITERATIONS = 100 };

// The scalars of conjugate gradients, which stay on the device.
typedef struct {
    double source_squared, residual_squared[2];  // after even and odd iterations
    double alignment, new_alignment, curvature;
} bb_pressure_sums;

typedef struct {
    bb_multigrid multigrid;
    bb_reducer reducer;
    float *pressure_m2_s2;  // over the density. It is kept, as the next solve's first guess.
    float *direction, *product;
    float *column_sums[2], *source_sums;
    bb_pressure_sums *sums;
} bb_pressure;

// `sums` is device memory, so that its owner can fetch other news in the same download.
void bb_pressure_init(bb_pressure *pressure, bb_device *device, const bb_air_mesh *mesh,
                      const bb_air_mesh *host_mesh, bb_open_sides open, bb_pressure_sums *sums);

// `mesh` is the host's.
void bb_pressure_set_sides(const bb_pressure *pressure, const bb_air_mesh *mesh, bb_open_sides open);

// From flow.velocity_m_s, corrects it and sets flow.flux_m_s, whose divergence becomes `expansion_per_s`.
typedef struct {
    const bb_pressure *pressure;
    bb_flow flow;
    const float *expansion_per_s;
    float dt_s;
    float tolerance;  // of the error's norm, over what that was with no pressure
    int planned;      // iterations before the first check: as many as the last solve needed
    int iterations;
} bb_projection;

// False if it did not converge.
bool bb_project(bb_projection *projection);

// The same in parts, between which other kernels can be chained. Start; then correct the flow, sum up and
// download the sums, until they show that it is done.
void bb_projection_start(const bb_projection *projection);  // it reads the velocities of the next row too
void bb_projection_correct(bb_projection *projection);
void bb_projection_sum_up(const bb_projection *projection);

// The iterations that it needed, which may be one fewer than it took; 0 if it needs more.
int bb_projection_needed(const bb_projection *projection, const bb_pressure_sums *on_host);

#endif

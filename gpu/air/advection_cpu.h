// The advection tuned for a CPU. It gives the bits that the kernels give, but takes all three sweeps over a
// few slabs while they are in the cache, works out each face once, and skips the layers that a field has not
// reached.
#ifndef BACKBURN_AIR_ADVECTION_CPU_H
#define BACKBURN_AIR_ADVECTION_CPU_H

#include "gpu/air/advection.h"
#include "gpu/air/advection_scheme.h"

// The scratch that each thread needs.
size_t bb_cpu_sweep_floats(const bb_layout *layout);

// `field` is the sweeps' start.
void bb_cpu_sweep(const bb_advection *advection, const bb_sweep sweeps[BB_AXES], float *field);

#endif

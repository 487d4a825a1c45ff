// The advection's arithmetic, which its kernels and their tuned variant share.
#ifndef BACKBURN_AIR_ADVECTION_SCHEME_H
#define BACKBURN_AIR_ADVECTION_SCHEME_H

#include "gpu/air/layout.h"
#include "gpu/physics/elementary.h"

// Half of the monotonised central slope: the median of 0 and the one-sided and central differences of one
// sign.
BB_INLINE float bb_half_slope(float first_step, float second_step) {
    const float low = bb_min(bb_max(first_step, second_step), 0.0f),
                high = bb_max(bb_min(first_step, second_step), 0.0f);
    return bb_clamp(0.25f * (first_step + second_step), low, high);
}

// The mean of what crosses a face in the step, from the cell upwind of it. The four values are in order, two
// on each side; `per_m` is the inverse of the volume of those beside it.
BB_INLINE float bb_crossing_value(float moved_m, float far_low, float low, float high, float far_high,
                                  float low_per_m, float high_per_m) {
    const bool rising = moved_m > 0;
    const float half_slope = bb_half_slope(high - low, rising ? low - far_low : far_high - high);
    return (rising ? low : high) +
           ((rising ? 1.0f : -1.0f) - moved_m * (rising ? low_per_m : high_per_m)) * half_slope;
}

// A sweep's own divergence is taken out with the field at the START of the step. Over the three sweeps those
// terms then sum to the true divergence, which is what conserves heat.
BB_INLINE float bb_swept_value(float here, float start, float per_m, float in_m, float entering, float out_m,
                               float leaving) {
    const float value = here + per_m * (in_m * (entering - start) - out_m * (leaving - start));
    return fabsf(value) < 1e-15f ? 0.0f : value;  // a plume's fringe would decay into slow denormals
}

// What lies past a side. Air that leaves takes the edge's value with it.
BB_INLINE float bb_outside_value(float inward_m, float edge, float ambient) {
    return inward_m > 0 ? ambient : edge;
}

// One field along one axis. For a staggered field, the pointers start at its first inner face.
typedef struct {
    bb_layout layout;
    const float *start;  // the field before the first sweep
    float *in, *out;
    const float *flux_m_s;
    const float *per_squeeze, *per_height;  // a map and a profile, whose product is 1 / volume
    const float *upward_per_s;              // a map
    const float *low_ambient, *high_ambient;
    int stride, map_stride, profile_stride;  // along the axis
    int stagger, map_stagger;                // the strides across the field's faces; 0 if it is centred
    int count;                               // of values along the axis
    bool lies_along;                         // the axis is that of the field's faces
    float steep_per_s;                       // a column whose air rises or sinks faster is steep
    float dt_s, steep_dt_s;
} bb_sweep;

BB_INLINE bool bb_is_steep(const bb_sweep *sweep, int m) {
    return bb_max(sweep->upward_per_s[m], sweep->upward_per_s[m - sweep->map_stagger]) > sweep->steep_per_s;
}

BB_INLINE float bb_half_dt_s(const bb_sweep *sweep, int m) {
    const float steep_s = 0.5f * sweep->steep_dt_s, usual_s = 0.5f * sweep->dt_s;
    return bb_is_steep(sweep, m) ? steep_s : usual_s;
}

BB_INLINE float bb_moved_m(const bb_sweep *sweep, float half_dt_s, int face) {
    return half_dt_s * (sweep->flux_m_s[face] + sweep->flux_m_s[face - sweep->stagger]);
}

#endif

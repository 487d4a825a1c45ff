#ifndef BACKBURN_AIR_ADVECTION_KERNELS_H
#define BACKBURN_AIR_ADVECTION_KERNELS_H

#include "gpu/air/advection_scheme.h"
#include "gpu/air/flow.h"

typedef bb_sweep sweep_field_args, fill_halo_args, extend_faces_args;

BB_INLINE void sweep_field(const bb_sweep *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k), m = bb_column(&a->layout, i, j), s = a->stride;
    const float behind = a->in[c - s], here = a->in[c], ahead = a->in[c + s], half_dt_s = bb_half_dt_s(a, m);
    const float far_behind = a->in[c - 2 * s], far_ahead = a->in[c + 2 * s];
    const float per_m = a->per_squeeze[m] * a->per_height[k];
    const float behind_per_m = a->per_squeeze[m - a->map_stride] * a->per_height[k - a->profile_stride];
    const float ahead_per_m = a->per_squeeze[m + a->map_stride] * a->per_height[k + a->profile_stride];
    const float in_m = bb_moved_m(a, half_dt_s, c), out_m = bb_moved_m(a, half_dt_s, c + s);
    a->out[c] =
        bb_swept_value(here, a->start[c], per_m, in_m,
                       bb_crossing_value(in_m, far_behind, behind, here, ahead, behind_per_m, per_m), out_m,
                       bb_crossing_value(out_m, behind, here, ahead, far_ahead, per_m, ahead_per_m));
}
BB_CELL_KERNEL(sweep_field)

// Over one end of the axis, for both ends.
BB_INLINE void fill_halo(const bb_sweep *a, int i, int j, int k) {
    const int first = bb_cell(&a->layout, i, j, k), s = a->stride, last = first + (a->count - 1) * s;
    const float low = bb_outside_value(bb_moved_m(a, 1, first), a->in[first], a->low_ambient[k]);
    const float high = bb_outside_value(bb_moved_m(a, -1, last + s), a->in[last], a->high_ambient[k]);
    a->in[first - s] = a->in[first - 2 * s] = low;
    a->in[last + s] = a->in[last + 2 * s] = high;
}
BB_CELL_KERNEL(fill_halo)

// The halo of a velocity along its own axis: the boundary face, and a straight line beyond it.
BB_INLINE void extend_faces(const bb_sweep *a, int i, int j, int k) {
    const int first = bb_cell(&a->layout, i, j, k), s = a->stride, last = first + (a->count - 1) * s;
    const float low = a->start[first - s], high = a->start[last + s];
    a->in[first - s] = low;
    a->in[first - 2 * s] = 2 * low - a->in[first];
    a->in[last + s] = high;
    a->in[last + 2 * s] = 2 * high - a->in[last];
}
BB_CELL_KERNEL(extend_faces)

typedef struct {
    bb_air_mesh mesh;
    bb_flow flow;
    float *sideways_per_s, *upward_per_s;
} find_rates_args;

typedef struct {
    float sideways_per_s, upward_per_s;
} find_rates_terms;

BB_INLINE float larger_flux(const float *flux_m_s, int c, int stride) {
    return bb_max(fabsf(flux_m_s[c]), fabsf(flux_m_s[c + stride]));
}

BB_INLINE find_rates_terms find_rates_read(const find_rates_args *a, int i, int j, int k) {
    const bb_layout *layout = &a->mesh.layout;
    const int c = bb_cell(layout, i, j, k);
    const float per_m = a->mesh.per_squeeze[bb_column(layout, i, j)] * a->mesh.per_thickness[k];
    const find_rates_terms terms = {per_m * bb_max(larger_flux(a->flow.flux_m_s[BB_X], c, 1),
                                                   larger_flux(a->flow.flux_m_s[BB_Y], c, layout->slab)),
                                    per_m * larger_flux(a->flow.flux_m_s[BB_Z], c, layout->row)};
    return terms;
}

BB_INLINE bb_carry find_rates(const find_rates_args *a, int i, int j, int k, find_rates_terms terms,
                              bb_carry most) {
    (void)k;
    const int m = bb_column(&a->mesh.layout, i, j);
    most.first = a->sideways_per_s[m] = bb_max(terms.sideways_per_s, most.first);
    most.second = a->upward_per_s[m] = bb_max(terms.upward_per_s, most.second);
    return most;
}
BB_COLUMN_KERNEL(find_rates)

#endif

// Setting the wind, and keeping a copy of it.
#ifndef BACKBURN_AIR_WIND_KERNELS_H
#define BACKBURN_AIR_WIND_KERNELS_H

#include "gpu/air/flow.h"

typedef struct {
    bb_layout layout;
    float *field;
    const float *profile;
    float scale;
} fill_with_profile_args;

BB_INLINE void fill_with_profile(const fill_with_profile_args *a, int i, int j, int k) {
    a->field[bb_cell(&a->layout, i, j, k)] = a->scale * a->profile[k];
}
BB_CELL_KERNEL(fill_with_profile)

typedef struct {
    bb_layout layout;
    float *velocity_m_s, *flux_m_s, *push_m_s2;
    const float *held_velocity_m_s, *held_flux_m_s;
    float per_elapsed_s, boundary_per_s;
    int x_last, y_last,
        z_last;  // the number of the last face across the component's own axis, and 0 for the others
} restore_flow_args;

// Puts one component of the flow back, and adds to its push what would have kept it there.
BB_INLINE void restore_flow(const restore_flow_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k);
    const int face = i * (a->x_last > 0) + j * (a->y_last > 0) + k * (a->z_last > 0);
    const float inner = (float)((face > 0) & (face < a->x_last + a->y_last + a->z_last));
    a->push_m_s2[c] += (a->held_velocity_m_s[c] - a->velocity_m_s[c]) *
                       (inner * a->per_elapsed_s + (1 - inner) * a->boundary_per_s);
    a->velocity_m_s[c] = a->held_velocity_m_s[c];
    a->flux_m_s[c] = a->held_flux_m_s[c];
}
BB_CELL_KERNEL(restore_flow)

typedef struct {
    bb_layout layout;
    float *sum;
    const float *first, *second;
    float second_weight;
} add_fields_args;

BB_INLINE void add_fields(const add_fields_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k);
    a->sum[c] = a->first[c] + a->second_weight * a->second[c];
}
BB_CELL_KERNEL(add_fields)

typedef struct {
    bb_layout layout;
    bb_flow flow;
    const float *vapour_field;
    float *export_m_s;
} note_export_args;

BB_INLINE void note_export(const note_export_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k);
    a->export_m_s[c] = bb_vapour_exported_m_s(&a->layout, &a->flow, a->vapour_field, c);
}
BB_CELL_KERNEL(note_export)

#endif

// Everything that changes the air except advection and pressure: heating, buoyancy, drag, mixing, boundaries.
#ifndef BACKBURN_AIR_FORCES_KERNELS_H
#define BACKBURN_AIR_FORCES_KERNELS_H

#include "gpu/air/air_state.h"
#include "gpu/physics/turbulence.h"

typedef struct {
    bb_air_state air;
    float *drag_per_s, *exchange_m_s;  // at centres, and on z faces; their halos stay zero
    const float *upward_push_m_s2;
    const float *steady_climb_m_s, *steady_export_m_s;  // of the flow that is held, and stirs no strata
    const float *sponge_per_s;                          // a profile, on z faces
    float gravity_m_s2, ground_drag_coefficient;
    float dt_s, boundary_push_s;
} take_sources_args, stir_strata_args, find_friction_args, lift_air_args, follow_ground_args;

// Heat expands the gas, which dilutes what it holds. Implicit, so the deficit never reaches 1.
BB_INLINE void take_sources(const take_sources_args *a, int n) {
    const bb_air_state *air = &a->air;
    const bb_layout *layout = &air->mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx;
    if (air->sourceless[bb_column(layout, i, j)]) return;
    for (int k = 0; k < layout->nz; k++) {
        const int c = bb_cell(layout, i, j, k);
        const float growth = air->expansion_per_s[c] * a->dt_s, dilution = 1 / (1 + growth);
        const float smoke_kg_m3 = air->smoke_source_kg_m3_s[c] * a->dt_s,
                    vapour_frac = air->vapour_source_per_s[c] * a->dt_s;
        if (growth == 0 && smoke_kg_m3 == 0 && vapour_frac == 0) continue;
        air->density_deficit[c] = (air->density_deficit[c] + growth) * dilution;
        air->vapour_frac[c] = (air->vapour_frac[c] + vapour_frac) * dilution;
        air->smoke_kg_m3[c] = (air->smoke_kg_m3[c] + smoke_kg_m3) * dilution;
    }
}
BB_LIST_KERNEL(take_sources)

// Air that climbs keeps its potential temperature and its vapour, while the strata around it change.
BB_INLINE void stir_strata(const stir_strata_args *a, int i, int j, int k) {
    const bb_air_state *air = &a->air;
    const bb_air_mesh *mesh = &air->mesh;
    const int c = bb_cell(&mesh->layout, i, j, k);
    const float steady_m_s = 0.5f * (a->steady_climb_m_s[c] + a->steady_climb_m_s[c + mesh->layout.row]);
    const float climb_m = (bb_centred_m_s(air, BB_Z, c) - steady_m_s) * a->dt_s;
    const float exported_m_s =
        bb_vapour_exported_m_s(&mesh->layout, &air->flow, air->strata.vapour_field, c) -
        a->steady_export_m_s[c];
    air->density_deficit[c] -= (1 - air->density_deficit[c]) * climb_m * air->strata.stability_field_per_m[c];
    air->vapour_frac[c] -=
        a->dt_s * mesh->per_thickness[k] * mesh->per_squeeze[bb_column(&mesh->layout, i, j)] * exported_m_s;
}
BB_CELL_KERNEL(stir_strata)

// The rates at which trees and ground take momentum, and at which eddies trade it between layers.
BB_INLINE void find_friction(const find_friction_args *a, int i, int j, int k) {
    const bb_air_state *air = &a->air;
    const bb_air_mesh *mesh = &air->mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), m = bb_column(&mesh->layout, i, j),
              below = c - mesh->layout.row;
    const float u = bb_centred_m_s(air, BB_X, c), v = bb_centred_m_s(air, BB_Y, c),
                w = bb_centred_m_s(air, BB_Z, c);
    const float ground_per_m =
        a->ground_drag_coefficient * (float)(k == 0) * mesh->per_thickness[k] * mesh->per_squeeze[m];
    a->drag_per_s[c] =
        (BB_CANOPY_DRAG_COEFFICIENT * air->drag_area_per_m[c] + ground_per_m) * sqrtf(u * u + v * v + w * w);

    const float step_m_s =
        bb_hypot(u - bb_centred_m_s(air, BB_X, below), v - bb_centred_m_s(air, BB_Y, below));
    const float length_m = bb_mixing_length_m(mesh->face_m[k] * mesh->squeeze[m], air->canopy_m[m]);
    const float length_per_gap = length_m * mesh->per_gap[k] * mesh->per_squeeze[m];
    a->exchange_m_s[c] = length_per_gap * length_per_gap * step_m_s;
}
BB_CELL_KERNEL(find_friction)

BB_INLINE float lightness(const bb_air_state *air, int c) {
    return air->density_deficit[c] + BB_VAPOUR_LIGHTNESS * air->vapour_frac[c] - air->cloud_frac[c] -
           air->rain_frac[c];
}

// Over the inner z faces: k counts from the first above the ground. The sponge takes the waves that the top
// would reflect.
BB_INLINE void lift_air(const lift_air_args *a, int i, int j, int k) {
    const bb_air_state *air = &a->air;
    const int below = bb_cell(&air->mesh.layout, i, j, k), c = below + air->mesh.layout.row;
    const float buoyancy_m_s2 = a->gravity_m_s2 * 0.5f * (lightness(air, below) + lightness(air, c));
    const float drag_per_s = 0.5f * (a->drag_per_s[below] + a->drag_per_s[c]);
    float *w = air->flow.velocity_m_s[BB_Z];
    const float sponge_per_s = a->sponge_per_s[k + 1];
    w[c] =
        (w[c] + (buoyancy_m_s2 + a->upward_push_m_s2[c] + sponge_per_s * a->steady_climb_m_s[c]) * a->dt_s) /
        (1 + (drag_per_s + sponge_per_s) * a->dt_s);
}
BB_CELL_KERNEL(lift_air)

// Over the map: air at the ground moves along it, and air at the top leaves freely.
BB_INLINE void follow_ground(const follow_ground_args *a, int i, int j, int k) {
    const bb_air_mesh *mesh = &a->air.mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), top = c + mesh->layout.nz * mesh->layout.row;
    float *w = a->air.flow.velocity_m_s[BB_Z];
    w[c] = bb_climb_m_s(mesh, &a->air.flow, c, bb_column(&mesh->layout, i, j));
    w[top] = bb_max(w[top - mesh->layout.row], 0.0f) + a->upward_push_m_s2[top] * a->boundary_push_s;
}
BB_CELL_KERNEL(follow_ground)

// One horizontal velocity, on each cell's low face. The boundary's are set afterwards.
typedef struct {
    bb_layout layout;
    float *velocity_m_s, *upper;
    const float *drag_per_s, *exchange_m_s, *per_squeeze, *per_thickness, *push_m_s2;
    int stagger;  // the stride across the faces
    float dt_s;
} mix_column_args;

typedef struct {
    float below, above, drag, pushed_m_s;
} mix_column_terms;

BB_INLINE mix_column_terms mix_column_read(const mix_column_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k), row = a->layout.row, other = c - a->stagger;
    const float half_dt_per_m =
        a->per_squeeze[bb_column(&a->layout, i, j)] * (0.5f * a->dt_s * a->per_thickness[k]);
    const mix_column_terms terms = {half_dt_per_m * (a->exchange_m_s[c] + a->exchange_m_s[other]),
                                    half_dt_per_m * (a->exchange_m_s[c + row] + a->exchange_m_s[other + row]),
                                    0.5f * a->dt_s * (a->drag_per_s[c] + a->drag_per_s[other]),
                                    a->velocity_m_s[c] + a->push_m_s2[c] * a->dt_s};
    return terms;
}

// Drag and mixing together are a tridiagonal system, solved implicitly by the Thomas algorithm. Nothing is
// exchanged through the ground or the top. It carries the layer's velocity and its weight on the next.
BB_INLINE bb_carry mix_column(const mix_column_args *a, int i, int j, int k, mix_column_terms terms,
                              bb_carry last) {
    const int c = bb_cell(&a->layout, i, j, k);
    const float per_pivot = 1 / (1 + terms.drag + terms.above + terms.below * (1 - last.second));
    last.first = a->velocity_m_s[c] = (terms.pushed_m_s + terms.below * last.first) * per_pivot;
    last.second = a->upper[c] = terms.above * per_pivot;
    return last;
}

typedef struct {
    float velocity_m_s, upper;
} mix_downward_terms;

BB_INLINE mix_downward_terms mix_downward_read(const mix_column_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k);
    const mix_downward_terms terms = {a->velocity_m_s[c], a->upper[c]};
    return terms;
}

BB_INLINE bb_carry mix_downward(const mix_column_args *a, int i, int j, int k, mix_downward_terms terms,
                                bb_carry last) {
    last.first = a->velocity_m_s[bb_cell(&a->layout, i, j, k)] =
        terms.velocity_m_s + terms.upper * last.first;
    return last;
}
BB_UP_DOWN_KERNEL(mix_column, mix_downward)

// The pointers to fields start at the side's first face.
typedef struct {
    bb_layout layout;
    float *velocity_m_s;
    const float *ambient_m_s, *push_m_s2;
    int inward_stride;
    float inward, open;  // 1 or -1, and 1 or 0
    float boundary_push_s;
} bound_side_args;

// An open side passes on what flows out, but carries inward no more than the ambient wind: further inflow
// must be drawn by pressure, so it cannot feed itself.
BB_INLINE void bound_side(const bound_side_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->layout, i, j, k);
    const float ambient_m_s = a->ambient_m_s[k];
    const float inward_m_s =
        bb_min(a->inward * a->velocity_m_s[c + a->inward_stride], bb_max(a->inward * ambient_m_s, 0.0f));
    a->velocity_m_s[c] = a->open * (a->inward * inward_m_s + a->push_m_s2[c] * a->boundary_push_s) +
                         (1 - a->open) * ambient_m_s;
}
BB_CELL_KERNEL(bound_side)

#endif

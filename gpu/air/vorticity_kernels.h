// Vorticity confinement (Fedkiw et al. 2001): a force that gives eddies back what advection smears away.
// Differences are along the mesh, whatever its slope.
#ifndef BACKBURN_AIR_VORTICITY_KERNELS_H
#define BACKBURN_AIR_VORTICITY_KERNELS_H

#include "gpu/air/air_state.h"

typedef struct {
    bb_air_state air;
    float *spin_per_s[BB_AXES], *strength_per_s;  // at centres. The force then takes the spin's place
    float confinement_s;                          // the paper's epsilon, times the step
} find_vorticity_args, find_confinement_args, confine_vorticity_args;

typedef struct {
    float x, y, z;
} air_gradient;

// The inverse of the span of a central difference; zero on the boundary, where there is none.
BB_INLINE air_gradient per_span_m(const bb_air_mesh *mesh, int i, int j, int k) {
    const bb_layout *layout = &mesh->layout;
    const float inner = 0.5f * (float)((i > 0) & (i + 1 < layout->nx) & (j > 0) & (j + 1 < layout->ny) &
                                       (k > 0) & (k + 1 < layout->nz));
    const air_gradient span = {inner / mesh->cell_m, inner / mesh->cell_m,
                               inner * mesh->per_thickness[k] * mesh->per_squeeze[bb_column(layout, i, j)]};
    return span;
}

BB_INLINE float change_m_s(const bb_air_state *air, int axis, int c, int stride) {
    return bb_centred_m_s(air, axis, c + stride) - bb_centred_m_s(air, axis, c - stride);
}

BB_INLINE void find_vorticity(const find_vorticity_args *a, int i, int j, int k) {
    const bb_air_state *air = &a->air;
    const int c = bb_cell(&air->mesh.layout, i, j, k), row = air->mesh.layout.row,
              slab = air->mesh.layout.slab;
    const air_gradient per_m = per_span_m(&air->mesh, i, j, k);
    const float x = per_m.y * change_m_s(air, BB_Z, c, slab) - per_m.z * change_m_s(air, BB_Y, c, row);
    const float y = per_m.z * change_m_s(air, BB_X, c, row) - per_m.x * change_m_s(air, BB_Z, c, 1);
    const float z = per_m.x * change_m_s(air, BB_Y, c, 1) - per_m.y * change_m_s(air, BB_X, c, slab);
    a->spin_per_s[BB_X][c] = x, a->spin_per_s[BB_Y][c] = y, a->spin_per_s[BB_Z][c] = z;
    a->strength_per_s[c] = sqrtf(x * x + y * y + z * z);
}
BB_CELL_KERNEL(find_vorticity)

// epsilon h (N x omega), where N points toward stronger spin and h is the cell's shortest side.
BB_INLINE void find_confinement(const find_confinement_args *a, int i, int j, int k) {
    const bb_air_mesh *mesh = &a->air.mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), row = mesh->layout.row, slab = mesh->layout.slab;
    const air_gradient per_m = per_span_m(mesh, i, j, k);
    const float *strength = a->strength_per_s;
    const air_gradient to = {per_m.x * (strength[c + 1] - strength[c - 1]),
                             per_m.y * (strength[c + slab] - strength[c - slab]),
                             per_m.z * (strength[c + row] - strength[c - row])};
    const float scale_m_s = a->confinement_s * bb_min(mesh->thickness_m[k], mesh->cell_m) /
                            sqrtf(to.x * to.x + to.y * to.y + to.z * to.z + 1e-12f);
    const float x = a->spin_per_s[BB_X][c], y = a->spin_per_s[BB_Y][c], z = a->spin_per_s[BB_Z][c];
    a->spin_per_s[BB_X][c] = scale_m_s * (to.y * z - to.z * y);
    a->spin_per_s[BB_Y][c] = scale_m_s * (to.z * x - to.x * z);
    a->spin_per_s[BB_Z][c] = scale_m_s * (to.x * y - to.y * x);
}
BB_CELL_KERNEL(find_confinement)

// Each cell's three low faces. The halos of the force hold what the advection's kernels left there.
BB_INLINE void confine_vorticity(const confine_vorticity_args *a, int i, int j, int k) {
    const bb_layout *layout = &a->air.mesh.layout;
    const int c = bb_cell(layout, i, j, k);
    const float *x = a->spin_per_s[BB_X], *y = a->spin_per_s[BB_Y], *z = a->spin_per_s[BB_Z];
    a->air.flow.velocity_m_s[BB_X][c] += 0.5f * (float)(i > 0) * (x[c] + x[c - 1]);
    a->air.flow.velocity_m_s[BB_Y][c] += 0.5f * (float)(j > 0) * (y[c] + y[c - layout->slab]);
    a->air.flow.velocity_m_s[BB_Z][c] += 0.5f * (float)(k > 0) * (z[c] + z[c - layout->row]);
}
BB_CELL_KERNEL(confine_vorticity)

#endif

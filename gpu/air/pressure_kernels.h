// The pressure operator on the terrain-following mesh, and the steps of conjugate gradients. The cross terms
// pair each side face with the four z faces that touch it, both ways alike, so the operator is symmetric.
#ifndef BACKBURN_AIR_PRESSURE_KERNELS_H
#define BACKBURN_AIR_PRESSURE_KERNELS_H

#include "gpu/air/pressure.h"
#include "gpu/physics/elementary.h"

typedef struct {
    bb_air_mesh mesh;
    bb_conductance conductance;
    float quarter_per_cell_m;
} pressure_operator;

// The flux that the gradient of p stands for, through the low side face along `stride` of cell c.
BB_INLINE float side_gradient(const pressure_operator *op, const float *p, int c, int k, int stride,
                              float conductance, float slope) {
    const int row = op->mesh.layout.row;
    const float here = p[c] + p[c - stride];
    const float rise = op->mesh.tilt[k] * (here - p[c - row] - p[c - stride - row]) +
                       op->mesh.tilt[k + 1] * (p[c + row] + p[c - stride + row] - here);
    return conductance * op->mesh.thickness_m[k] * (p[c] - p[c - stride]) -
           slope * op->quarter_per_cell_m * rise;
}

BB_INLINE float x_gradient(const pressure_operator *op, const float *p, int c, int m, int k) {
    return side_gradient(op, p, c, k, 1, op->conductance.x[m], op->mesh.slope_x[m]);
}

BB_INLINE float y_gradient(const pressure_operator *op, const float *p, int c, int m, int k) {
    return side_gradient(op, p, c, k, op->mesh.layout.slab, op->conductance.y[m], op->mesh.slope_y[m]);
}

// The sum over cell c's four sides of slope times the step in p.
BB_INLINE float along_slope(const bb_air_mesh *mesh, const float *p, int c, int m) {
    const int slab = mesh->layout.slab;
    return mesh->slope_x[m] * (p[c] - p[c - 1]) + mesh->slope_x[m + 1] * (p[c + 1] - p[c]) +
           mesh->slope_y[m] * (p[c] - p[c - slab]) +
           mesh->slope_y[m + mesh->layout.row] * (p[c + slab] - p[c]);
}

BB_INLINE float z_conductance(const pressure_operator *op, int m, int k) {
    const float tilt = op->mesh.tilt[k];
    return (op->conductance.level[m] + op->conductance.sloped[m] * (tilt * tilt)) * op->mesh.per_gap[k];
}

BB_INLINE float z_gradient(const pressure_operator *op, const float *p, int c, int m, int k) {
    const int below = c - op->mesh.layout.row;
    const float cross = along_slope(&op->mesh, p, c, m) + along_slope(&op->mesh, p, below, m);
    return z_conductance(op, m, k) * (p[c] - p[below]) - op->mesh.tilt[k] * op->quarter_per_cell_m * cross;
}

// The sum over cell c's four neighbours of their p over `from`, times the slope up to them.
BB_INLINE float toward_uphill(const bb_air_mesh *mesh, const float *p, int c, int m, float from) {
    const int slab = mesh->layout.slab;
    return mesh->slope_x[m + 1] * (p[c + 1] - from) - mesh->slope_x[m] * (p[c - 1] - from) +
           mesh->slope_y[m + mesh->layout.row] * (p[c + slab] - from) -
           mesh->slope_y[m] * (p[c - slab] - from);
}

// Minus the divergence of those gradients, in which most of the cross terms cancel. It is positive definite,
// since p is held at zero on the open top.
BB_INLINE float apply_operator(const pressure_operator *op, const float *p, int c, int m, int k) {
    const bb_air_mesh *mesh = &op->mesh;
    const bb_conductance *g = &op->conductance;
    const int row = mesh->layout.row, slab = mesh->layout.slab;
    const float here = p[c];
    const float sides = g->x[m] * (here - p[c - 1]) + g->x[m + 1] * (here - p[c + 1]) +
                        g->y[m] * (here - p[c - slab]) + g->y[m + row] * (here - p[c + slab]);
    const float ends =
        z_conductance(op, m, k) * (here - p[c - row]) + z_conductance(op, m, k + 1) * (here - p[c + row]);
    const float half_per_cell_m = 2 * op->quarter_per_cell_m;
    return sides * mesh->thickness_m[k] + ends +
           half_per_cell_m * mesh->tilt[k + 1] * toward_uphill(mesh, p, c + row, m, here) -
           half_per_cell_m * mesh->tilt[k] * toward_uphill(mesh, p, c - row, m, here);
}

BB_INLINE bb_carry add_to_column(float *map, int m, bb_carry sums, float value) {
    sums.first = map[m] = sums.first + value;
    return sums;
}

typedef struct {
    pressure_operator op;
    bb_flow flow;
    const float *expansion_per_s;
    float *pressure, *residual, *direction, *product;  // the product is first the preconditioned residual
    float *column_sums[2], *source_sums;
    const bb_pressure_sums *sums;
    float dt_s;
    bool applied;  // the flow has had all but this iteration's pressure
} pressure_args;

typedef pressure_args predict_fluxes_args, start_residual_args, dot_residual_args, next_direction_args,
    multiply_direction_args, descend_args, apply_pressure_args;

// Over every face, so one more than the cells along each axis.
BB_INLINE void predict_fluxes(const predict_fluxes_args *a, int i, int j, int k) {
    const bb_air_mesh *mesh = &a->op.mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), m = bb_column(&mesh->layout, i, j);
    const float half_aspect = mesh->thickness_m[k] * 2 * a->op.quarter_per_cell_m;
    const float climb_m_s =
        0.5f * (bb_climb_m_s(mesh, &a->flow, c, m) + bb_climb_m_s(mesh, &a->flow, c - mesh->layout.row, m));
    const float through_m_s = a->flow.velocity_m_s[BB_Z][c] - mesh->tilt[k] * climb_m_s;
    a->flow.flux_m_s[BB_X][c] =
        a->flow.velocity_m_s[BB_X][c] * (half_aspect * (mesh->squeeze[m - 1] + mesh->squeeze[m]));
    a->flow.flux_m_s[BB_Y][c] = a->flow.velocity_m_s[BB_Y][c] *
                                (half_aspect * (mesh->squeeze[m - mesh->layout.row] + mesh->squeeze[m]));
    a->flow.flux_m_s[BB_Z][c] = through_m_s * (float)(k > 0);
}
BB_CELL_KERNEL(predict_fluxes)

typedef struct {
    float source, residual;
} start_residual_terms;

BB_INLINE start_residual_terms start_residual_read(const pressure_args *a, int i, int j, int k) {
    const bb_air_mesh *mesh = &a->op.mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), m = bb_column(&mesh->layout, i, j);
    const float *x = a->flow.flux_m_s[BB_X], *y = a->flow.flux_m_s[BB_Y], *z = a->flow.flux_m_s[BB_Z];
    const float outflow_m_s =
        (x[c + 1] - x[c]) + (y[c + mesh->layout.slab] - y[c]) + (z[c + mesh->layout.row] - z[c]);
    const float source =
        (a->expansion_per_s[c] * mesh->squeeze[m] * mesh->thickness_m[k] - outflow_m_s) * (1 / a->dt_s);
    const start_residual_terms terms = {source, source - apply_operator(&a->op, a->pressure, c, m, k)};
    return terms;
}

BB_INLINE bb_carry start_residual(const pressure_args *a, int i, int j, int k, start_residual_terms terms,
                                  bb_carry sums) {
    a->residual[bb_cell(&a->op.mesh.layout, i, j, k)] = terms.residual;
    return add_to_column(a->source_sums, bb_column(&a->op.mesh.layout, i, j), sums,
                         terms.source * terms.source);
}
BB_COLUMN_KERNEL(start_residual)

// Still air has no direction to go in.
BB_INLINE float ratio_of(double above, double below) {
    return (float)above * (float)((float)below > 0) / bb_max((float)below, 1e-37f);
}

typedef float dot_residual_terms;

BB_INLINE float dot_residual_read(const pressure_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->op.mesh.layout, i, j, k);
    return a->residual[c] * a->product[c];
}

BB_INLINE bb_carry dot_residual(const pressure_args *a, int i, int j, int k, float product, bb_carry sums) {
    (void)k;
    return add_to_column(a->column_sums[0], bb_column(&a->op.mesh.layout, i, j), sums, product);
}
BB_COLUMN_KERNEL(dot_residual)

BB_INLINE void next_direction(const pressure_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->op.mesh.layout, i, j, k);
    a->direction[c] = a->product[c] + ratio_of(a->sums->new_alignment, a->sums->alignment) * a->direction[c];
}
BB_CELL_KERNEL(next_direction)

typedef struct {
    float product, direction, residual;
} multiply_direction_terms;

BB_INLINE multiply_direction_terms multiply_direction_read(const pressure_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->op.mesh.layout, i, j, k), m = bb_column(&a->op.mesh.layout, i, j);
    const multiply_direction_terms terms = {apply_operator(&a->op, a->direction, c, m, k), a->direction[c],
                                            a->residual[c]};
    return terms;
}

BB_INLINE bb_carry multiply_direction(const pressure_args *a, int i, int j, int k,
                                      multiply_direction_terms terms, bb_carry sums) {
    const int m = bb_column(&a->op.mesh.layout, i, j);
    a->product[bb_cell(&a->op.mesh.layout, i, j, k)] = terms.product;
    sums.second = a->column_sums[1][m] = sums.second + terms.product * terms.direction;
    return add_to_column(a->column_sums[0], m, sums, terms.residual * terms.direction);
}
BB_COLUMN_KERNEL(multiply_direction)

typedef struct {
    float residual, pressure;
} descend_terms;

BB_INLINE descend_terms descend_read(const pressure_args *a, int i, int j, int k) {
    const int c = bb_cell(&a->op.mesh.layout, i, j, k);
    const float length = ratio_of(a->sums->alignment, a->sums->curvature);
    const descend_terms terms = {a->residual[c] - length * a->product[c],
                                 a->pressure[c] + length * a->direction[c]};
    return terms;
}

BB_INLINE bb_carry descend(const pressure_args *a, int i, int j, int k, descend_terms terms, bb_carry sums) {
    const int c = bb_cell(&a->op.mesh.layout, i, j, k);
    a->pressure[c] = terms.pressure;
    a->residual[c] = terms.residual;
    return add_to_column(a->column_sums[0], bb_column(&a->op.mesh.layout, i, j), sums,
                         terms.residual * terms.residual);
}
BB_COLUMN_KERNEL(descend)

// Over every face.
BB_INLINE void apply_pressure(const pressure_args *a, int i, int j, int k) {
    const bb_air_mesh *mesh = &a->op.mesh;
    const int c = bb_cell(&mesh->layout, i, j, k), m = bb_column(&mesh->layout, i, j);
    const float *p = a->applied ? a->direction : a->pressure;
    const float length = ratio_of(a->sums->alignment, a->sums->curvature);
    const float scale_s = a->dt_s * ((float)!a->applied + (float)a->applied * length);
    const float per_aspect = mesh->cell_m * mesh->per_thickness[k];
    const float x_change = scale_s * x_gradient(&a->op, p, c, m, k),
                y_change = scale_s * y_gradient(&a->op, p, c, m, k);
    const float z_change = scale_s * z_gradient(&a->op, p, c, m, k);
    const float w_change =
        scale_s * (p[c] - p[c - mesh->layout.row]) * mesh->per_gap[k] * mesh->per_squeeze[m];
    a->flow.flux_m_s[BB_X][c] -= x_change;
    a->flow.flux_m_s[BB_Y][c] -= y_change;
    a->flow.flux_m_s[BB_Z][c] -= z_change;
    a->flow.velocity_m_s[BB_X][c] -= x_change * per_aspect * mesh->per_squeeze_x[m];
    a->flow.velocity_m_s[BB_Y][c] -= y_change * per_aspect * mesh->per_squeeze_y[m];
    a->flow.velocity_m_s[BB_Z][c] -= w_change;
}
BB_CELL_KERNEL(apply_pressure)

#endif

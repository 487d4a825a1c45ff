// Kernels over one colour. Where nx is odd a row's last h may fall in the halo: its pivot keeps that at zero.
#ifndef BACKBURN_AIR_MULTIGRID_KERNELS_H
#define BACKBURN_AIR_MULTIGRID_KERNELS_H

#include "gpu/air/multigrid.h"

typedef struct {
    bb_layout layout, half;
    bb_conductance conductance;
    bb_coloured_columns own;
    float *other_solution;
    const float *thickness_m, *per_gap, *tilt, *source;
    int colour;
    bb_layout whole;  // of the field that a kernel between levels reads or writes
    float *whole_field;
} colour_args;

typedef colour_args split_conductance_args, factor_columns_args, relax_columns_args, start_columns_args,
    restrict_residual_args, add_correction_args, join_colours_args;

// i is 2 h plus this.
BB_INLINE int shift_of(const colour_args *a, int j) {
    return (j + a->colour) & 1;
}

BB_INLINE void split_conductance(const colour_args *a, int n) {
    const bb_conductance *g = &a->conductance;
    const int h = n % a->half.nx, j = n / a->half.nx, i = 2 * h + shift_of(a, j);
    const int m = bb_column(&a->layout, i, j), own = bb_column(&a->half, h, j);
    if (i == a->layout.nx) return;
    a->own.west[own] = i > 0 ? g->x[m] : 0.0f;
    a->own.east[own] = i + 1 < a->layout.nx ? g->x[m + 1] : 0.0f;
    a->own.north[own] = j > 0 ? g->y[m] : 0.0f;
    a->own.south[own] = j + 1 < a->layout.ny ? g->y[m + a->layout.row] : 0.0f;
    a->own.level[own] = g->level[m];
    a->own.sloped[own] = g->sloped[m];
}
BB_LIST_KERNEL(split_conductance)

// Through z face k.
BB_INLINE float upward_conductance(const colour_args *a, int h, int j, int k) {
    const int m = bb_column(&a->half, h, j);
    return (a->own.level[m] + a->own.sloped[m] * (a->tilt[k] * a->tilt[k])) * a->per_gap[k];
}

// The Thomas algorithm's elimination, which depends only on the mesh.
BB_INLINE void factor_columns(const colour_args *a, int n) {
    const bb_conductance *g = &a->conductance;
    const int h = n % a->half.nx, j = n / a->half.nx, i = 2 * h + shift_of(a, j);
    const int m = bb_column(&a->layout, i, j);
    if (i == a->layout.nx) return;
    const float sides = g->x[m] + g->x[m + 1] + g->y[m] + g->y[m + a->layout.row];
    float upper = 0;
    for (int k = 0; k < a->layout.nz; k++) {
        const float above = upward_conductance(a, h, j, k + 1);
        const float per_pivot =
            1 / (sides * a->thickness_m[k] + above + upward_conductance(a, h, j, k) * (1 - upper));
        a->own.per_pivot[bb_cell(&a->half, h, j, k)] = per_pivot;
        upper = above * per_pivot;
    }
}
BB_LIST_KERNEL(factor_columns)

BB_INLINE float from_neighbours(const colour_args *a, int h, int j, int k) {
    const int c = bb_cell(&a->half, h, j, k), m = bb_column(&a->half, h, j), east = c + shift_of(a, j);
    const float *other = a->other_solution;
    return (a->own.west[m] * other[east - 1] + a->own.east[m] * other[east] +
            a->own.north[m] * other[c - a->half.slab] + a->own.south[m] * other[c + a->half.slab]) *
           a->thickness_m[k];
}

// The layer's value is `own`, plus `coupling` times the last layer's.
typedef struct {
    float own, coupling;
} start_columns_terms, relax_columns_terms, substitute_terms;

// It reads both of a pair's sources, since a load with gaps would leave the end of each row scalar.
BB_INLINE relax_columns_terms rising_terms(const colour_args *a, int h, int j, int k, float inflow) {
    const float *pair = a->source + bb_cell(&a->layout, 2 * h, j, k), odd = (float)shift_of(a, j);
    const float per_pivot = a->own.per_pivot[bb_cell(&a->half, h, j, k)];
    const relax_columns_terms terms = {(pair[0] * (1 - odd) + pair[1] * odd + inflow) * per_pivot,
                                       upward_conductance(a, h, j, k) * per_pivot};
    return terms;
}

// On the way down.
BB_INLINE substitute_terms substitute_read(const colour_args *a, int h, int j, int k) {
    const int c = bb_cell(&a->half, h, j, k);
    const substitute_terms terms = {a->own.solution[c],
                                    upward_conductance(a, h, j, k + 1) * a->own.per_pivot[c]};
    return terms;
}

BB_INLINE bb_carry substitute(const colour_args *a, int h, int j, int k, substitute_terms terms,
                              bb_carry last) {
    last.first = a->own.solution[bb_cell(&a->half, h, j, k)] = terms.own + terms.coupling * last.first;
    return last;
}

BB_INLINE relax_columns_terms relax_columns_read(const colour_args *a, int h, int j, int k) {
    return rising_terms(a, h, j, k, from_neighbours(a, h, j, k));
}

BB_INLINE bb_carry relax_columns(const colour_args *a, int h, int j, int k, relax_columns_terms terms,
                                 bb_carry last) {
    return substitute(a, h, j, k, terms, last);
}
BB_UP_DOWN_KERNEL(relax_columns, substitute)

// The cycle's first relaxation, which takes the neighbours to be zero.
BB_INLINE relax_columns_terms start_columns_read(const colour_args *a, int h, int j, int k) {
    return rising_terms(a, h, j, k, 0);
}

BB_INLINE bb_carry start_columns(const colour_args *a, int h, int j, int k, relax_columns_terms terms,
                                 bb_carry last) {
    return substitute(a, h, j, k, terms, last);
}
BB_UP_DOWN_KERNEL(start_columns, substitute)

// Over the coarse level, whose column (i, j) has the red children (h = i, 2j) and (i, 2j + 1). After relaxing
// red from zero and then black, the residual is zero on black, and on red it is just what the black
// neighbours have added since.
BB_INLINE void restrict_residual(const colour_args *a, int i, int j, int k) {
    a->whole_field[bb_cell(&a->whole, i, j, k)] =
        from_neighbours(a, i, 2 * j, k) + from_neighbours(a, i, 2 * j + 1, k);
}
BB_CELL_KERNEL(restrict_residual)

// Only red needs it: the next relaxation overwrites black.
BB_INLINE void add_correction(const colour_args *a, int h, int j, int k) {
    a->own.solution[bb_cell(&a->half, h, j, k)] += a->whole_field[bb_cell(&a->whole, h, j / 2, k)];
}
BB_CELL_KERNEL(add_correction)

BB_INLINE void join_colours(const colour_args *a, int h, int j, int k) {
    const int c = bb_cell(&a->half, h, j, k);
    const float own = a->own.solution[c], other = a->other_solution[c], odd = (float)shift_of(a, j);
    float *pair = a->whole_field + bb_cell(&a->whole, 2 * h, j, k);
    pair[0] = own * (1 - odd) + other * odd;
    pair[1] = own * odd + other * (1 - odd);
}
BB_CELL_KERNEL(join_colours)

#endif

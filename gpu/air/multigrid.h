// The pressure solve's preconditioner: one symmetric V(1,1) cycle on the operator's 7-point part. Layers are
// far thinner than cells are wide, so it relaxes whole columns and coarsens only horizontally.
#ifndef BACKBURN_AIR_MULTIGRID_H
#define BACKBURN_AIR_MULTIGRID_H

#include "gpu/air/mesh.h"

// Maps of how strongly a pressure difference drives air through a face. Through an x face the conductance is
// x * thickness; through z face k it is (level + sloped * tilt^2) * per_gap.
typedef struct {
    float *x, *y, *level, *sloped;
} bb_conductance;

// Columns are coloured like a chessboard: red (0) where i + j is even, and black (1). Each colour has arrays
// of its own, by h, half of i, so that they are read without gaps.
typedef struct {
    float *west, *east, *north, *south;  // maps: the conductance to each neighbour, or 0 if there is none
    float *level, *sloped;
    float *per_pivot, *solution;
} bb_coloured_columns;

typedef struct {
    bb_layout layout, half;
    bb_conductance conductance, host_conductance;
    float *source, *solution;
    bb_coloured_columns colours[2];
} bb_multigrid_level;

enum { BB_MULTIGRID_MAX_LEVELS = 16 };

typedef struct {
    bb_device *device;
    bb_air_mesh mesh;
    int level_count;
    bb_multigrid_level levels[BB_MULTIGRID_MAX_LEVELS];
} bb_multigrid;

void bb_multigrid_init(bb_multigrid *multigrid, bb_device *device, const bb_air_mesh *mesh);

// Call it whenever levels[0].host_conductance has been set.
void bb_multigrid_factor(const bb_multigrid *multigrid);

// Approximates the field `solution` from levels[0].source. Its first launch reads only its own row of that,
// and its last writes only its own, so either may be chained.
void bb_multigrid_cycle(const bb_multigrid *multigrid, float *solution);

#endif

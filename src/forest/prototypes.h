// The branch graphs that all trees share (Hädrich et al. 2021, sections 4.1-4.2).
#ifndef BACKBURN_FOREST_PROTOTYPES_H
#define BACKBURN_FOREST_PROTOTYPES_H

#include <math.h>

#include "backburn/internal/forest.h"

enum { BB_MAX_PROTOTYPE_NODES = 16, BB_GROWTH_FORMS = BB_FORM_SHRUB + 1, BB_PROTOTYPES_PER_FORM = 4 };

typedef struct {
    float x, y, z;
} bb_point;

// A node, and the truncated cone that leads to it from its parent.
typedef struct {
    bb_point at;
    int parent;          // an earlier node; -1 for the root, which is node 0
    float length;        // l(e)
    float radius_ratio;  // lambda(e): this node's radius over its parent's
} bb_branch_node;

// An arborescence of truncated cones. It starts at the origin and reaches to x = 1, with z upward.
typedef struct {
    int node_count;
    bb_branch_node nodes[BB_MAX_PROTOTYPE_NODES];
    float psi;                    // the module constant of Eq. 11, at scale 1
    float side_area, taper_area;  // the two terms of Eq. 4's series, at scale 1 and root radius 1
} bb_prototype;

typedef struct {
    bb_prototype limbs[BB_GROWTH_FORMS][BB_PROTOTYPES_PER_FORM];
} bb_prototypes;

// Always gives the same graphs, in microseconds. Threads may share the result.
void bb_prototypes_init(bb_prototypes *prototypes);

// Eq. 4.
static inline float bb_cone_area_m2(float radius_m, float end_radius_m, float length_m) {
    const float narrowing_m = radius_m - end_radius_m;
    return (float)M_PI * (radius_m + end_radius_m) * sqrtf(narrowing_m * narrowing_m + length_m * length_m);
}

// Eq. 5.
static inline float bb_cone_volume_m3(float radius_m, float end_radius_m, float length_m) {
    return (float)(M_PI / 3) * length_m *
           (radius_m * (radius_m + end_radius_m) + end_radius_m * end_radius_m);
}

// Eq. 4 summed over an instance whose lengths are the prototype's times `scale_m`.
static inline float bb_prototype_area_m2(const bb_prototype *prototype, float scale_m, float root_radius_m) {
    const float r = root_radius_m;
    return r * (prototype->side_area * scale_m + prototype->taper_area * r * r / scale_m);
}

// Eq. 5 summed likewise, which is Eq. 10.
static inline float bb_prototype_volume_m3(const bb_prototype *prototype, float scale_m,
                                           float root_radius_m) {
    return (float)(M_PI / 3) * scale_m * root_radius_m * root_radius_m / (prototype->psi * prototype->psi);
}

// Eq. 12: the radius at each node.
void bb_prototype_radii(const bb_prototype *prototype, float root_radius_m, float *radii_m);

#endif

#include "src/forest/prototypes.h"

#include <assert.h>
#include <math.h>

#include "gpu/physics/random.h"

static const float pi = (float)M_PI;

// How a growth form's limbs fork. A limb is an axis of a few cones, with shoots from the nodes between them.
// These are estimates, chosen to look right.
typedef struct {
    int axis_cones, shoots_per_node;
    float shoot_length_frac;  // of the axis beyond the fork
    float shoot_angle_rad;    // from the axis
    float shoot_roll_rad;     // how far a shoot may leave the horizontal
    float sag;                // of the axis's middle, over its length
    float crookedness;
} branching;

static const branching branching_of_form[BB_GROWTH_FORMS] = {
    [BB_FORM_CONIFER] = {3, 2, 0.45f, 0.85f, 0.2f, 0.07f, 0.02f},   // flat sprays that turn up at the tip
    [BB_FORM_BROADLEAF] = {4, 2, 0.65f, 0.7f, 1.4f, 0.09f, 0.06f},  // crooked, forking on all sides
    [BB_FORM_SHRUB] = {3, 2, 0.8f, 0.55f, 1.5f, 0.12f, 0.07f},      // brooms
};

static const float shoot_ratio = 0.3f, axis_tip_radius_frac = 0.2f;

static int add_node(bb_prototype *prototype, int parent, bb_point at, float radius_ratio) {
    assert(prototype->node_count < BB_MAX_PROTOTYPE_NODES);
    const bb_point from = prototype->nodes[parent].at;
    const float length = hypotf(hypotf(at.x - from.x, at.y - from.y), at.z - from.z);
    prototype->nodes[prototype->node_count] = (bb_branch_node){at, parent, length, radius_ratio};
    return prototype->node_count++;
}

static void add_shoots(bb_prototype *prototype, int fork, const branching *habit, uint64_t address) {
    const bb_point from = prototype->nodes[fork].at;
    for (int i = 0; i < habit->shoots_per_node; i++) {
        const uint64_t shoot = bb_address(address, i);
        const float length = (1 - from.x) * habit->shoot_length_frac * (1 + 0.2f * bb_either_way(shoot, 0));
        const float angle = habit->shoot_angle_rad * (1 + 0.2f * bb_either_way(shoot, 1));
        const float roll =
            2 * pi * i / habit->shoots_per_node + habit->shoot_roll_rad * bb_either_way(shoot, 2);
        const float aside = length * sinf(angle);
        const bb_point tip = {from.x + length * cosf(angle), from.y + aside * cosf(roll),
                              from.z + aside * sinf(roll)};
        add_node(prototype, fork, tip, shoot_ratio);
    }
}

// Sums Eq. 10 and Eq. 4 over the cones. They are slender, so the root in Eq. 4 is l + (r - r')^2 / 2l.
static void sum_cones(bb_prototype *prototype) {
    float radii[BB_MAX_PROTOTYPE_NODES];
    bb_prototype_radii(prototype, 1, radii);
    float mass_sum = 0;
    for (int i = 1; i < prototype->node_count; i++) {
        const bb_branch_node *node = &prototype->nodes[i];
        const float r = radii[node->parent], lambda = node->radius_ratio, narrowing = r - radii[i];
        mass_sum += node->length * r * r * (1 + lambda + lambda * lambda);
        prototype->side_area += pi * (r + radii[i]) * node->length;
        prototype->taper_area += pi * (r + radii[i]) * narrowing * narrowing / (2 * node->length);
    }
    prototype->psi = 1 / sqrtf(mass_sum);
}

static bb_prototype grow_limb(const branching *habit, uint64_t address) {
    bb_prototype limb = {.node_count = 1, .nodes = {{.parent = -1, .radius_ratio = 1}}};
    int end = 0;
    float end_radius = 1;
    for (int i = 1; i <= habit->axis_cones; i++) {
        const uint64_t node = bb_address(address, i);
        const float x = (float)i / habit->axis_cones, bend = 4 * x * (1 - x);
        const float radius = 1 - (1 - axis_tip_radius_frac) * x;
        const bb_point at = {x, bend * habit->crookedness * bb_either_way(node, 0),
                             bend * (habit->crookedness * bb_either_way(node, 1) - habit->sag)};
        end = add_node(&limb, end, at, radius / end_radius);
        end_radius = radius;
        if (i < habit->axis_cones) add_shoots(&limb, end, habit, bb_address(node, 2));
    }
    sum_cones(&limb);
    return limb;
}

void bb_prototypes_init(bb_prototypes *prototypes) {
    for (int form = 0; form < BB_GROWTH_FORMS; form++) {
        for (int i = 0; i < BB_PROTOTYPES_PER_FORM; i++) {
            prototypes->limbs[form][i] =
                grow_limb(&branching_of_form[form], bb_address(bb_seed_address(form), i));
        }
    }
}

void bb_prototype_radii(const bb_prototype *prototype, float root_radius_m, float *radii_m) {
    radii_m[0] = root_radius_m;
    for (int i = 1; i < prototype->node_count; i++) {
        radii_m[i] = prototype->nodes[i].radius_ratio * radii_m[prototype->nodes[i].parent];
    }
}

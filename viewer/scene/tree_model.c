#include "viewer/scene/tree_model.h"

static const float longest_stem_piece_m = 1;  // so that fire can be seen to climb it

// How foliage hangs on a branch. Chosen to look right.
typedef struct {
    int per_cone;
    float length_frac;  // of the crown's radius
    float width_frac;   // of the length
    float roll_rad, scatter, droop;
    float bare_frac;  // of a limb, next to the stem
} habit;

static const habit habits[BB_SPECIES_GROUPS + 1] = {
    [BB_SPECIES_CONIFER] = {3, 0.52f, 0.8f, 1.3f, 0.35f, 0.3f, 0},
    [BB_SPECIES_PINE] = {3, 0.45f, 0.9f, 1.6f, 0.6f, -0.25f, 0.35f},
    [BB_SPECIES_BROADLEAF] = {3, 0.42f, 1, 1.4f, 0.9f, 0.25f, 0.3f},
    [BB_SPECIES_EVERGREEN_BROADLEAF] = {3, 0.42f, 1, 1.6f, 0.9f, 0, 0.3f},
    [BB_SPECIES_SHRUB] = {2, 0.55f, 1, 1.6f, 0.8f, -0.2f, 0.2f},
    [BB_SPECIES_MIXED] = {3, 0.52f, 0.8f, 1.3f, 0.35f, 0.3f, 0}};

static int add_ring(view_tree_model *model, view_ring ring) {
    g_array_append_val(model->rings, ring);
    return (int)model->rings->len - 1;
}

// Returns the ring at its end.
static int add_stem(view_tree_model *model, const bb_tree_part *part, view_ring ring) {
    ring.on_stem = true;
    ring.axis = GLMS_ZUP;
    const int pieces = (int)ceilf(part->length_m / longest_stem_piece_m);
    for (int i = ring.parent < 0 ? 0 : 1; i <= pieces; i++) {
        const float frac = (float)i / (float)MAX(pieces, 1);
        ring.at_m = view_vec(0, 0, part->height_m + frac * part->length_m);
        ring.radius_m = glm_lerp(part->root_radius_m, part->end_radius_m, frac);
        ring.parent = add_ring(model, ring);
    }
    return ring.parent;
}

static void add_limb(view_tree_model *model, const bb_tree_part *part, view_ring ring) {
    const bb_prototype *prototype = part->prototype;
    float radii_m[BB_MAX_PROTOTYPE_NODES];
    bb_prototype_radii(prototype, part->root_radius_m, radii_m);
    const int root = (int)model->rings->len, stem = ring.parent;
    for (int node = 0; node < prototype->node_count; node++) {
        const bb_point from = bb_limb_node_m(part, MAX(prototype->nodes[node].parent, 0));
        const bb_point at = bb_limb_node_m(part, node), to = node ? at : bb_limb_node_m(part, 1);
        ring.at_m = view_vec(at.x, at.y, at.z);
        ring.axis = glms_vec3_normalize(view_vec(to.x - from.x, to.y - from.y, to.z - from.z));
        ring.radius_m = radii_m[node];
        ring.parent = node ? root + prototype->nodes[node].parent : stem;
        ring.starts_limb = node == 0;
        add_ring(model, ring);
    }
}

static void add_leaves(view_tree_model *model, const bb_tree *tree, int index, float size_m,
                       float reach_frac) {
    const habit *hang = &habits[bb_species_or_conifer(tree->species_id)->group_id];
    const view_ring *ring = view_ring_at(model, index), *parent = view_ring_at(model, ring->parent);
    const float rise_frac =
        (ring->at_m.z - tree->crown_base_m) / fmaxf(tree->height_m - tree->crown_base_m, 0.1f);
    for (int i = 0; i < hang->per_cone && reach_frac >= hang->bare_frac; i++) {
        const uint64_t address = bb_address(bb_address(tree->shape_seed, index), i);
        const vec3s astray =
            view_vec(bb_either_way(address, 0), bb_either_way(address, 1), bb_either_way(address, 2));
        const vec3s axis =
            glms_vec3_normalize(view_along(view_along(ring->axis, astray, hang->scatter), GLMS_ZUP,
                                           -hang->droop * (ring->on_stem ? 0 : (float)i)));
        const float length_m = hang->length_frac * size_m * (1 + 0.25f * bb_either_way(address, 3));
        const float roll_rad = i ? hang->roll_rad * bb_either_way(address, 4) : 0;
        const vec3s middle_m = glms_vec3_lerp(ring->at_m, parent->at_m, (i + 0.3f) / (float)hang->per_cone);
        const view_leaves leaves = {.root_m = view_along(middle_m, axis, -0.4f * length_m),
                                    .along_m = glms_vec3_scale(axis, length_m),
                                    .half_across_m =
                                        glms_vec3_scale(glms_vec3_rotate(view_beside(axis), roll_rad, axis),
                                                        hang->width_frac * length_m / 2),
                                    .open_frac = glm_clamp_zo(0.15f + 0.5f * reach_frac + 0.35f * rise_frac +
                                                              0.15f * bb_either_way(address, 5)),
                                    .ring = index};
        g_array_append_val(model->leaves, leaves);
    }
}

view_tree_model view_tree_model_of(const bb_prototypes *prototypes, const bb_tree *tree, int detail) {
    view_tree_model model = {g_array_new(FALSE, FALSE, sizeof(view_ring)),
                             g_array_new(FALSE, FALSE, sizeof(view_leaves))};
    bb_tree_part parts[BB_MAX_TREE_PARTS];
    int end_rings[BB_MAX_TREE_PARTS];
    const int count = bb_tree_parts(prototypes, tree, detail, parts);
    for (int i = 0; i < count; i++) {
        const bb_tree_part *part = &parts[i];
        const view_ring ring = {
            .parent = part->parent < 0 ? -1 : end_rings[part->parent], .part = i, .module = part->module};
        if (part->prototype) add_limb(&model, part, ring);
        end_rings[i] = part->prototype ? -1 : add_stem(&model, part, ring);
    }
    for (int i = 0; i < (int)model.rings->len && tree->fine_fuel_kg > 0; i++) {
        const view_ring *ring = view_ring_at(&model, i);
        const bb_tree_part *part = &parts[ring->part];
        if (ring->parent < 0 || ring->starts_limb) continue;
        // Foliage is smaller on short limbs, so that a spire stays one. The leader carries some too.
        const float size_m =
            0.5f * (tree->crown_radius_m + fminf(part->length_m, 1.4f * tree->crown_radius_m));
        if (ring->on_stem && ring->part == count - 1) add_leaves(&model, tree, i, 0.7f * size_m, 1);
        const float reach_m = glms_vec3_distance(ring->at_m, view_vec(0, 0, part->height_m));
        if (!ring->on_stem) add_leaves(&model, tree, i, size_m, reach_m / part->length_m);
    }
    return model;
}

void view_tree_model_free(view_tree_model *model) {
    g_clear_pointer(&model->rings, g_array_unref);
    g_clear_pointer(&model->leaves, g_array_unref);
}

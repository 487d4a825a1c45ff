#include "src/forest/modules.h"
#include "tests/check.h"

#define TREE(species, dbh, height, base, radius)                                                             \
    {                                                                                                        \
        .east_m = 500010, .north_m = 3999980, .species_id = (species), .dbh_cm = (dbh),                      \
        .height_m = (height), .crown_base_m = (base), .crown_radius_m = (radius), .fine_fuel_kg = 24,        \
        .shape_seed = 0x9d2c5680                                                                             \
    }

static const double west_m = 500000, north_m = 4000000;

static const bb_tree trees[] = {TREE(BB_SPECIES_CONIFER, 22, 18, 4, 2),
                                TREE(BB_SPECIES_CONIFER, 110, 65, 0.3f, 5),
                                TREE(BB_SPECIES_CONIFER, 4, 3.4f, 0.3f, 1.2f),
                                TREE(BB_SPECIES_PINE, 35, 21, 9, 2.8f),
                                TREE(BB_SPECIES_BROADLEAF, 40, 27, 10, 4.5f),
                                TREE(BB_SPECIES_BROADLEAF, 12, 11, 10, 2),
                                TREE(BB_SPECIES_EVERGREEN_BROADLEAF, 18, 9, 2, 2.5f),
                                TREE(BB_SPECIES_SHRUB, 3, 2, 0.2f, 1),
                                TREE(BB_SPECIES_SHRUB, 1, 0.6f, 0, 1.8f)};
enum { TREES = sizeof trees / sizeof *trees };

static bb_prototypes prototypes;

typedef struct {
    double m2, m3;
} solid;

// A truncated cone as the difference of two whole ones: school geometry, not the product's Eq. 4-5.
static void add_cone(solid *sum, double radius_m, double end_radius_m, double length_m) {
    const double to_apex_m = length_m * radius_m / (radius_m - end_radius_m), cut_m = to_apex_m - length_m;
    sum->m2 += M_PI * (radius_m * hypot(radius_m, to_apex_m) - end_radius_m * hypot(end_radius_m, cut_m));
    sum->m3 += M_PI / 3 * (radius_m * radius_m * to_apex_m - end_radius_m * end_radius_m * cut_m);
}

// Measures a part from where its nodes are drawn.
static void add_part(solid *sum, const bb_tree_part *part) {
    if (!part->prototype) {
        add_cone(sum, part->root_radius_m, part->end_radius_m, part->length_m);
        return;
    }
    float radii_m[BB_MAX_PROTOTYPE_NODES];
    bb_prototype_radii(part->prototype, part->root_radius_m, radii_m);
    for (int i = 1; i < part->prototype->node_count; i++) {
        const int parent = part->prototype->nodes[i].parent;
        const bb_point a = bb_limb_node_m(part, parent), b = bb_limb_node_m(part, i);
        add_cone(sum, radii_m[parent], radii_m[i], hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z));
    }
}

static void cones_have_their_exact_area_and_volume(void) {
    CHECK_RELATIVE(bb_cone_area_m2(2, 2, 5), 20 * M_PI, 1e-6);  // a cylinder
    CHECK_RELATIVE(bb_cone_volume_m3(2, 2, 5), 20 * M_PI, 1e-6);
    CHECK_RELATIVE(bb_cone_area_m2(3, 0, 4), 15 * M_PI, 1e-6);  // a whole cone with a side of 5
    CHECK_RELATIVE(bb_cone_volume_m3(3, 0, 4), 12 * M_PI, 1e-6);
    CHECK_RELATIVE(bb_cone_area_m2(6, 3, 4), 45 * M_PI, 1e-6);  // that cone, cut from one twice its size
    CHECK_RELATIVE(bb_cone_volume_m3(6, 3, 4), 84 * M_PI, 1e-6);
}

static void check_burning_limb(const bb_prototype *prototype) {
    const float scale_m = 2.5f, density_kg_m3 = 500;
    REQUIRE(prototype->node_count > 4 && prototype->nodes[0].parent == -1);
    for (int i = 1; i < prototype->node_count; i++) {
        const bb_branch_node *node = &prototype->nodes[i];
        REQUIRE(node->parent >= 0 && node->parent < i && node->radius_ratio > 0 && node->radius_ratio < 1);
    }
    for (int halvings = 0; halvings < 12; halvings++) {
        const float mass_kg = ldexpf(8, -halvings);
        const float radius_m =
            prototype->psi * sqrtf(3 * mass_kg / ((float)M_PI * density_kg_m3 * scale_m));  // Eq. 11
        solid limb = {0};
        add_part(&limb,
                 &(bb_tree_part){.prototype = prototype, .length_m = scale_m, .root_radius_m = radius_m});
        CHECK_RELATIVE(limb.m3 * density_kg_m3, mass_kg, 1e-5);
        CHECK_RELATIVE(bb_prototype_volume_m3(prototype, scale_m, radius_m), limb.m3, 1e-5);
        CHECK_RELATIVE(bb_prototype_area_m2(prototype, scale_m, radius_m), limb.m2, 1e-5);
    }
}

static void radii_from_a_mass_give_cones_of_that_mass(void) {
    for (int form = 0; form < BB_GROWTH_FORMS; form++) {
        for (int i = 0; i < BB_PROTOTYPES_PER_FORM; i++) check_burning_limb(&prototypes.limbs[form][i]);
    }
}

static void check_default_stack(const bb_tree *tree) {
    bb_module modules[BB_MAX_TREE_MODULES];
    const int count = bb_tree_modules(&prototypes, tree, BB_DEFAULT_DETAIL, west_m, north_m, modules);
    const int first = tree->crown_base_m > 0;
    REQUIRE(count == bb_tree_module_count(tree, BB_DEFAULT_DETAIL) && count > first);
    CHECK(modules[0].bottom_m == 0 && modules[0].parent_offset == 0);
    CHECK((modules[0].fine_fuel_kg == 0) == first);
    CHECK(modules[first].bottom_m == tree->crown_base_m && modules[count - 1].top_m == tree->height_m);
    double widest_m2 = 0, first_kg_m3 = 0;
    for (int i = first; i < count; i++) {
        const bb_module *box = &modules[i];
        const double height_m = box->top_m - box->bottom_m, plan_m2 = pow(2 * box->half_width_m, 2);
        CHECK(height_m < 3.0001 && (height_m >= 1.5 || count == first + 1));
        CHECK(box->x_m == 10 && box->y_m == 20);
        CHECK(i == 0 || (box->parent_offset == 1 && box->bottom_m == box[-1].top_m));
        if (i == first) first_kg_m3 = box->fine_fuel_kg / plan_m2 / height_m;
        CHECK_RELATIVE(box->fine_fuel_kg / plan_m2 / height_m, first_kg_m3, 1e-4);
        widest_m2 = fmax(widest_m2, plan_m2);
    }
    const double disc_m2 = M_PI * tree->crown_radius_m * tree->crown_radius_m;
    CHECK(widest_m2 <= disc_m2 && widest_m2 > (count > 5 ? 0.75 : 0.4) * disc_m2);
}

static void the_default_is_a_stack_on_a_bare_trunk(void) {
    for (int i = 0; i < TREES; i++) check_default_stack(&trees[i]);
    bb_tree tree = trees[0];
    for (int decimetres = 1; decimetres < 900; decimetres++) {
        tree.height_m = tree.crown_base_m + (float)decimetres / 10;
        check_default_stack(&tree);
    }
}

typedef struct {
    double fuel_kg, wood_kg, wood_m2, crown_m3;
    double fuel_height_m, fuel_offset_m;  // of its centre of mass, above the ground and from the stem
} totals;

static totals sum_modules(const bb_tree *tree, int detail) {
    bb_module modules[BB_MAX_TREE_MODULES];
    const int count = bb_tree_modules(&prototypes, tree, detail, west_m, north_m, modules);
    CHECK(count == bb_tree_module_count(tree, detail) && (detail == 0 || count == detail));
    totals sum = {0};
    double x_m = 0, y_m = 0;
    for (int i = 0; i < count; i++) {
        const bb_module *box = &modules[i];
        CHECK(i == 0 ? box->parent_offset == 0 : box->parent_offset >= 1 && box->parent_offset <= i);
        CHECK(box->top_m > box->bottom_m && box->half_width_m > 0 && box->wood_kg > 0 && box->wood_m2 > 0);
        sum.wood_kg += box->wood_kg;
        sum.wood_m2 += box->wood_m2;
        if (box->fine_fuel_kg == 0) continue;
        CHECK(box->bottom_m >= tree->crown_base_m && box->top_m <= tree->height_m);
        CHECK(fabsf(box->x_m - 10) + box->half_width_m < 1.1 * tree->crown_radius_m);
        const double share = box->fine_fuel_kg / tree->fine_fuel_kg;
        sum.fuel_kg += box->fine_fuel_kg;
        sum.crown_m3 += pow(2 * box->half_width_m, 2) * (box->top_m - box->bottom_m);
        sum.fuel_height_m += share * (box->bottom_m + box->top_m) / 2;
        x_m += share * (box->x_m - 10);
        y_m += share * (box->y_m - 20);
    }
    sum.fuel_offset_m = hypot(x_m, y_m);
    return sum;
}

static void every_level_of_detail_is_the_same_tree(void) {
    for (const bb_tree *tree = trees; tree < trees + TREES; tree++) {
        const totals usual = sum_modules(tree, BB_DEFAULT_DETAIL);
        for (int detail = 1; detail <= BB_MAX_TREE_MODULES; detail++) {
            const totals sum = sum_modules(tree, detail);
            CHECK_RELATIVE(sum.fuel_kg, tree->fine_fuel_kg, 1e-5);
            CHECK_RELATIVE(sum.wood_kg, usual.wood_kg, 1e-5);
            CHECK_RELATIVE(sum.wood_m2, usual.wood_m2, 0.01);
            CHECK_RELATIVE(sum.crown_m3, usual.crown_m3, 1e-4);
            CHECK_NEAR(sum.fuel_height_m, usual.fuel_height_m, 0.2 * (tree->height_m - tree->crown_base_m));
            CHECK_NEAR(sum.fuel_offset_m, 0, 1e-4);
        }
    }
}

static bool is_or_stands_on(const bb_module *modules, int module, int support) {
    while (module > support) module -= modules[module].parent_offset;
    return module == support;
}

static void check_parts(const bb_tree *tree, int detail) {
    bb_module modules[BB_MAX_TREE_MODULES];
    bb_tree_part parts[BB_MAX_TREE_PARTS];
    solid sums[BB_MAX_TREE_MODULES] = {0};
    const int module_count = bb_tree_modules(&prototypes, tree, detail, west_m, north_m, modules);
    const int part_count = bb_tree_parts(&prototypes, tree, detail, parts);
    for (int i = 0; i < part_count; i++) {
        const bb_tree_part *part = &parts[i];
        REQUIRE(part->module >= 0 && part->module < module_count && part->parent < i);
        add_part(&sums[part->module], part);
        if (part->parent < 0) {
            CHECK(part->height_m == 0);
            continue;
        }
        const bb_tree_part *parent = &parts[part->parent];
        CHECK_NEAR(part->height_m, parent->height_m + parent->length_m, 1e-4);
        CHECK(part->prototype || part->root_radius_m == parent->end_radius_m);
        CHECK(is_or_stands_on(modules, part->module, parent->module));
    }
    for (int i = 0; i < module_count; i++) {
        CHECK_RELATIVE(modules[i].wood_kg, sums[i].m3 * modules[i].wood_density_kg_m3, 1e-4);
        CHECK_RELATIVE(modules[i].wood_m2, sums[i].m2, 1e-4);
    }
}

static void modules_are_the_sums_of_one_connected_graph_of_cones(void) {
    for (const bb_tree *tree = trees; tree < trees + TREES; tree++) {
        for (int detail = 0; detail <= BB_MAX_TREE_MODULES; detail++) check_parts(tree, detail);
    }
}

// Jenkins et al. (2003), true fir and oak, less foliage. The modules leave out thin branches.
static void wood_weighs_about_what_biomass_equations_say(void) {
    const double fir_cm = trees[0].dbh_cm, oak_cm = trees[4].dbh_cm;
    const double fir_kg = exp(-2.5384 + 2.4814 * log(fir_cm)) * (1 - exp(-2.9584 + 4.4766 / fir_cm));
    const double oak_kg = exp(-2.0127 + 2.4342 * log(oak_cm)) * (1 - exp(-4.0813 + 5.8816 / oak_cm));
    CHECK_RELATIVE(sum_modules(&trees[0], 0).wood_kg, fir_kg, 0.3);
    CHECK_RELATIVE(sum_modules(&trees[4], 0).wood_kg, oak_kg, 0.3);
}

static void impossible_records_still_give_finite_boxes(void) {
    const bb_tree odd[] = {TREE(0, 0, 0, 0, 0),
                           TREE(99, NAN, NAN, NAN, NAN),
                           TREE(1, 20, 5, 9, 2),
                           TREE(1, -1, -1, -1, -1),
                           TREE(1, 20, 900, 2, 2),
                           TREE(1, 20, 10, 1e6f, 2),
                           TREE(1, INFINITY, INFINITY, 1, INFINITY)};
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) {
        for (int detail = 0; detail <= 150; detail += 50) {
            bb_module modules[BB_MAX_TREE_MODULES];
            const int count = bb_tree_modules(&prototypes, &odd[i], detail, west_m, north_m, modules);
            REQUIRE(count >= 1 && count <= BB_MAX_TREE_MODULES);
            for (const bb_module *box = modules; box < modules + count; box++) {
                CHECK(
                    isfinite(box->x_m + box->half_width_m + box->fine_fuel_kg + box->wood_kg + box->wood_m2));
                CHECK(box->top_m > box->bottom_m);
            }
        }
    }
}

int main(void) {
    bb_prototypes_init(&prototypes);
    RUN(cones_have_their_exact_area_and_volume());
    RUN(radii_from_a_mass_give_cones_of_that_mass());
    RUN(the_default_is_a_stack_on_a_bare_trunk());
    RUN(every_level_of_detail_is_the_same_tree());
    RUN(modules_are_the_sums_of_one_connected_graph_of_cones());
    RUN(wood_weighs_about_what_biomass_equations_say());
    RUN(impossible_records_still_give_finite_boxes());
    return check_summary();
}

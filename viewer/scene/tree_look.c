#include "viewer/scene/tree_look.h"

#include "viewer/scene/cover.h"
#include "viewer/scene/foliage_art.h"
#include "viewer/scene/relief.h"
#include "viewer/scene/tree_fate.h"

static const float browning_s = 6;

view_tree_look view_look_of(const bb_landscape *land, const bb_drafted_tree *drafted) {
    const bb_tree *tree = &drafted->tree;
    const uint64_t address = bb_seed_address(tree->id);
    const float tint = bb_either_way(address, 1);
    bb_colour foliage = view_mixed_colour(view_foliage_colour(tree->species_id),
                                          tint > 0 ? 0x7d8538 : 0x16291f, 0.3f * fabsf(tint));
    if (drafted->mark == BB_MARKED_TO_KEEP) foliage = view_mixed_colour(foliage, VIEW_COLOUR_KEEP, 0.55f);
    if (drafted->mark == BB_MARKED_TO_CUT) foliage = view_mixed_colour(foliage, VIEW_COLOUR_CUT, 0.55f);
    const int column =
        view_twig_of_species(tree->species_id) * VIEW_CROWN_VARIANTS + tree->shape_seed % VIEW_CROWN_VARIANTS;
    view_tree_look look = {.foot_m =
                               view_on_ground(land, view_from_map(land->grid, tree->east_m, tree->north_m)),
                           .height_m = tree->height_m,
                           .base_m = tree->crown_base_m,
                           .radius_m = tree->crown_radius_m,
                           .foliage = view_bytes_of(foliage, column),
                           .bark = view_bytes_of(view_bark_colour(tree->species_id), UINT8_MAX)};
    if (!(tree->fine_fuel_kg > 0)) memset(look.bare, UINT8_MAX, sizeof look.bare);
    return look;
}

static void note_change(view_fire_seen *seen, float from_s, float lasts_s) {
    if (!isfinite(from_s)) return;
    seen->first_s = fminf(seen->first_s, from_s);
    seen->last_s = fmaxf(seen->last_s, from_s + lasts_s);
}

static void burn_look(const bb_tree *tree, const view_tree_fate *fate, float time_s, view_tree_look *look,
                      view_fire_seen *seen) {
    const int trunks = bb_tree_has_trunk(tree) && fate->count > 1, crowns = fate->count - trunks;
    float wood_frac = 0;
    for (int band = 0; band < VIEW_CROWN_BANDS; band++) {
        const bb_module_history *module =
            &fate->modules[trunks + (2 * band + 1) * crowns / (2 * VIEW_CROWN_BANDS)];
        const float age_s = time_s - module->lit_s;
        look->scorched[band] = view_byte((time_s - fminf(module->scorched_s, module->lit_s)) / browning_s);
        look->flaming[band] = view_byte(view_flaming_frac(age_s));
        if (tree->fine_fuel_kg > 0) look->bare[band] = view_byte(age_s / VIEW_FOLIAGE_BURN_S - 0.3f);
        if (time_s < module->fallen_s)
            wood_frac += (1 - view_shrinkage_at(module, time_s)) / VIEW_CROWN_BANDS;
        note_change(seen, module->scorched_s, browning_s);
        note_change(seen, module->lit_s, 2 * VIEW_FOLIAGE_BURN_S);
        note_change(seen, module->shrunk_s, 0);
        note_change(seen, module->fallen_s, 0);
    }
    look->bark.a = view_byte(wood_frac);
}

static void unburn_look(const bb_tree *tree, view_tree_look *look) {
    memset(look->scorched, 0, sizeof look->scorched);
    memset(look->flaming, 0, sizeof look->flaming);
    if (tree->fine_fuel_kg > 0) memset(look->bare, 0, sizeof look->bare);
    look->bark.a = UINT8_MAX;
}

static bool may_reach(const bb_fire_history *history, bb_extent extent) {
    if (!history) return false;
    const bb_extent shared = bb_extent_intersection(
        extent, history->knows_trees ? history->window : bb_grid_extent(history->grid));
    return shared.west_m < shared.east_m && shared.south_m < shared.north_m;
}

void view_burn_looks(view_block *block, bb_extent extent, const view_moment *now, view_fire_seen *seen) {
    const bool at_rest = seen->time_s == now->time_s || fmaxf(seen->time_s, now->time_s) < seen->first_s ||
                         fminf(seen->time_s, now->time_s) > seen->last_s;
    if (seen->burn_version == now->burn->map.version && at_rest) return;
    const bool was_touched = seen->touched;
    *seen = (view_fire_seen){now->burn->map.version, now->time_s, INFINITY, -INFINITY, false};
    if (!was_touched && !may_reach(now->burn->history, extent)) return;
    for (guint i = 0; i < block->standing; i++) {
        const bb_tree *tree = &g_array_index(block->trees, bb_drafted_tree, i).tree;
        view_tree_look *look = &block->looks[i];
        view_tree_fate fate;
        if (view_tree_fate_of(now->burn, tree, look->foot_m, now->world->weather.series.periods, &fate)) {
            burn_look(tree, &fate, now->time_s, look, seen);
            seen->touched = true;
        } else if (was_touched) {
            unburn_look(tree, look);
        }
    }
}

// `from_m` is from the ellipsoid's centre. One that holds the eye is not met.
static float ray_to_ellipsoid_m(vec3s from_m, vec3s ray, float radius_m, float half_height_m) {
    const vec3s radii_m = view_vec(radius_m, radius_m, half_height_m);
    const vec3s from = glms_vec3_div(from_m, radii_m), per_m = glms_vec3_div(ray, radii_m);
    const float nearest_m = -glms_vec3_dot(from, per_m) / glms_vec3_norm2(per_m);
    const float inside = 1 - glms_vec3_norm2(view_along(from, per_m, nearest_m));
    const float meets_m = inside > 0 ? nearest_m - sqrtf(inside / glms_vec3_norm2(per_m)) : 0;
    return meets_m > 0 ? meets_m : INFINITY;
}

float view_ray_to_tree_m(const bb_landscape *land, const bb_drafted_tree *drafted, vec3s from_m, vec3s ray) {
    const bb_tree *tree = &drafted->tree;
    from_m =
        glms_vec3_sub(from_m, view_on_ground(land, view_from_map(land->grid, tree->east_m, tree->north_m)));
    const float stem_m = tree->dbh_cm / 200 + 0.1f;  // a little easier to hit than it is
    if (drafted->removed) return ray_to_ellipsoid_m(from_m, ray, 2 * stem_m, 2 * VIEW_STUMP_M);
    const float half_crown_m = (tree->height_m - tree->crown_base_m) / 2;
    return fminf(ray_to_ellipsoid_m(from_m, ray, stem_m, tree->height_m),
                 ray_to_ellipsoid_m(view_along(from_m, GLMS_ZUP, half_crown_m - tree->height_m), ray,
                                    0.8f * tree->crown_radius_m, half_crown_m));
}

#include "viewer/scene/forest.h"

#include "viewer/scene/flames.h"
#include "viewer/scene/near_trees.h"
#include "viewer/scene/relief.h"

enum { DISTANCE_BINS = 4096 };
static const float farthest_m_per_focal_px = 16;  // a tall tree is then about a pixel
static const float least_near_tree_px = 55;

typedef struct {
    const bb_drafted_tree *tree;
    const view_tree_look *look;
    float distance_m, fades_at_m;
} candidate;

static void add_candidates(const view_block *block, const view_lens *lens, float bin_m, GArray *candidates,
                           int *in_bin) {
    guint count = candidates->len;
    candidate *items = (candidate *)g_array_set_size(candidates, count + block->standing)->data;
    for (guint i = 0; i < block->standing; i++) {
        const view_tree_look *look = &block->looks[i];
        const vec3s middle_m = view_along(look->foot_m, GLMS_ZUP, look->height_m / 2);
        if (!view_lens_sees(lens, middle_m, fmaxf(0.55f * look->height_m, 1.3f * look->radius_m))) continue;
        const float distance_m = glms_vec3_distance(middle_m, lens->eye_m);
        const float fades_at_m = distance_m / glm_lerp(VIEW_FADING_FROM, 1, (float)(i * 97 % 256) / 256);
        items[count++] =
            (candidate){&g_array_index(block->trees, bb_drafted_tree, i), look, distance_m, fades_at_m};
        in_bin[(int)fminf(fades_at_m / bin_m, DISTANCE_BINS)]++;
    }
    g_array_set_size(candidates, count);
}

// Returns the distance within which there are as many as are wanted.
static float find_candidates(view_woods *woods, const view_moment *now, GArray *candidates) {
    const float farthest_m = farthest_m_per_focal_px * now->lens.focal_px * now->quality.scale;
    const float bin_m = farthest_m / DISTANCE_BINS;
    g_autoptr(GArray) places = view_woods_around(woods, &now->lens, now->lens.eye_m, farthest_m, true);
    int in_bin[DISTANCE_BINS + 1] = {0}, bins = 0, count = 0;
    float loaded_to_m = farthest_m;
    for (guint i = 0; i <= places->len; i++) {
        const view_block_place *place = i < places->len ? &g_array_index(places, view_block_place, i) : NULL;
        const float complete_to_m = place ? fminf(place->distance_m, farthest_m) : farthest_m;
        while (bins < DISTANCE_BINS && (bins + 1) * bin_m <= complete_to_m && count < now->quality.trees)
            count += in_bin[bins++];
        if (count >= now->quality.trees) return fminf(bins * bin_m, loaded_to_m);
        if (!place || complete_to_m >= farthest_m) break;
        const view_block *block = view_woods_block(woods, place->index, now);
        if (block) add_candidates(block, &now->lens, bin_m, candidates, in_bin);
        if (!block) loaded_to_m = fminf(loaded_to_m, place->distance_m);
    }
    return loaded_to_m;
}

static void add_far_tree(const candidate *tree, const view_moment *now, view_shapes *shapes) {
    const view_tree_look *look = tree->look;
    const float crown_m = look->height_m - look->base_m;
    const float size_px =
        fmaxf(crown_m, 2 * look->radius_m) * now->lens.focal_px * now->quality.scale / tree->distance_m;
    VIEW_ADD(shapes,
             size_px < now->quality.dot_px     ? VIEW_TREE_DOTS
             : size_px < now->quality.point_px ? VIEW_TREE_POINTS
                                               : VIEW_TREE_PICTURES,
             look);
    int first = VIEW_CROWN_BANDS, last = -1, most = 0;
    for (int band = 0; band < VIEW_CROWN_BANDS; band++) {
        if (!look->flaming[band]) continue;
        first = MIN(first, band);
        last = band;
        most = MAX(most, look->flaming[band]);
    }
    if (!most) return;
    const float band_m = crown_m / VIEW_CROWN_BANDS, vigour_frac = most / 255.0f;
    view_add_flame(shapes, now, view_along(look->foot_m, GLMS_ZUP, look->base_m + first * band_m),
                   1.8f * look->radius_m, (last - first + 1) * band_m * (1 + 1.3f * vigour_frac),
                   vigour_frac);
}

static int nearest_first(gconstpointer a, gconstpointer b) {
    const float further_m = ((const candidate *)a)->distance_m - ((const candidate *)b)->distance_m;
    return (further_m > 0) - (further_m < 0);
}

view_forest_drawn view_add_forest(view_woods *woods, GHashTable *near_trees, const view_moment *now,
                                  view_shapes *shapes) {
    g_autoptr(GArray) candidates = g_array_sized_new(FALSE, FALSE, sizeof(candidate), 2 * now->quality.trees);
    g_autoptr(GArray) large = g_array_new(FALSE, FALSE, sizeof(candidate));
    view_forest_drawn drawn = {.reach_m = find_candidates(woods, now, candidates)};
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *tree = &g_array_index(candidates, candidate, i);
        if (tree->fades_at_m > drawn.reach_m) continue;
        drawn.trees++;
        if (tree->look->height_m * now->lens.focal_px > least_near_tree_px * tree->distance_m)
            g_array_append_vals(large, tree, 1);
        else
            add_far_tree(tree, now, shapes);
    }
    g_array_sort(large, nearest_first);
    GArray *pictures = shapes->lists[VIEW_TREE_PICTURES];
    shapes->lists[VIEW_TREE_PICTURES] = g_array_new(FALSE, FALSE, sizeof(view_tree_look));
    for (guint i = 0; i < large->len; i++) {
        const candidate *tree = &g_array_index(large, candidate, i);
        if ((int)i < now->quality.near_trees)
            view_add_near_tree(near_trees, tree->tree, tree->look, now, shapes);
        else
            add_far_tree(tree, now, shapes);
    }
    // The large ones go first, so that what they hide need not be shaded.
    g_array_append_vals(shapes->lists[VIEW_TREE_PICTURES], pictures->data, pictures->len);
    g_array_unref(pictures);
    view_near_trees_sweep(near_trees);
    return drawn;
}

static bool shadows_still_do(const view_shadows *old, const view_shadows *wanted, bool waits) {
    const bool same_trees = old->woods_version == wanted->woods_version &&
                            old->burn_version == wanted->burn_version && old->time_s == wanted->time_s;
    return old->radius_m == wanted->radius_m &&
           glms_vec3_distance(old->centre_m, wanted->centre_m) <= 0.15f * wanted->radius_m &&
           glms_vec3_distance(old->to_sun, wanted->to_sun) < 0.02f &&
           (same_trees || (!waits && fabsf(wanted->animation_s - old->animation_s) < 1));
}

void view_update_shadows(view_shadows *shadows, view_woods *woods, const view_moment *now,
                         view_shapes *shapes) {
    const float away_m = view_focus_distance_m(now), largest_m = 0.3f * now->quality.shadow_px;
    const float radius_m = fminf(exp2f(ceilf(log2f(60 + 1.5f * away_m))), largest_m);
    const view_shadows wanted = {.centre_m = view_on_ground(&now->world->land, now->lens.focus_m),
                                 .to_sun = now->light.to_sun,
                                 .radius_m =
                                     away_m < 2.5f * largest_m && now->light.to_sun.z > 0 ? radius_m : 0,
                                 .version = shadows->version + 1,
                                 .woods_version = view_woods_version(woods),
                                 .burn_version = now->burn->map.version,
                                 .time_s = now->time_s,
                                 .animation_s = now->animation_s};
    if (shadows->version && shadows_still_do(shadows, &wanted, now->waits)) return;
    *shadows = wanted;
    g_array_set_size(shapes->lists[VIEW_SHADOW_CASTERS], 0);
    if (wanted.radius_m == 0) return;
    g_autoptr(GArray) places = view_woods_around(woods, &now->lens, wanted.centre_m, radius_m, false);
    for (guint i = 0; i < places->len; i++) {
        const view_block *block =
            view_woods_block(woods, g_array_index(places, view_block_place, i).index, now);
        for (guint tree = 0; block && tree < block->standing; tree++) {
            const vec3s foot_m = block->looks[tree].foot_m;
            if (hypotf(foot_m.x - wanted.centre_m.x, foot_m.y - wanted.centre_m.y) < radius_m)
                VIEW_ADD(shapes, VIEW_SHADOW_CASTERS, &block->looks[tree]);
        }
    }
}

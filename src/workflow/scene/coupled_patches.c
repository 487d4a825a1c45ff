#include "src/workflow/scene/coupled_patches.h"

#include "db/rasters.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gpu/physics/random.h"
#include "src/forest/tree_sizes.h"
#include "src/plan/treatment.h"
#include "src/sim/sampling.h"
#include "src/workflow/scene/front_scene.h"

// A patch is the ground of one zone under about the same canopy. A stand may be a single small cell, with too
// few trees to thin to any target, so similar ones are thinned together.
enum { COVER_STEPS = 20, HEIGHT_STEPS_PER_DOUBLING = 3 };

enum { SIZED_TOGETHER = 8 };  // a tree that is sized alone is its stand's mean

typedef struct {
    bb_grid window;
    const bb_landscape *land;
    const GArray *marks;
    GArray *patches;  // of bb_treated_patch
    uint32_t *patch_at;
} survey;

// From 1. `known` holds the zone's patches so far.
static uint32_t patch_of(survey *seen, size_t cell, bb_prescription asked, GHashTable *known) {
    bb_treated_patch added = bb_patch_on(seen->land, cell, asked);
    const bb_canopy canopy = bb_cell_canopy(seen->land, cell);
    bb_prescription *does = &added.prescription;
    uint64_t kind = (uint64_t)does->fuel_model << 56 | (uint64_t)does->retardant << 55 |
                    (uint64_t)(does->prune_m > 0) << 54;
    if (added.is_regrown) {
        kind |= (uint64_t)added.regrown.id;
    } else if (bb_canopy_of_patch(canopy, added).density_kg_m3 < canopy.density_kg_m3) {
        kind |= 1 + (uint64_t)(canopy.cover_frac * COVER_STEPS) +
                ((uint64_t)(log2f(1 + canopy.height_m) * HEIGHT_STEPS_PER_DOUBLING) << 8) +
                ((uint64_t)added.species_id << 20);
    } else {
        does->to_cover_frac = does->to_stems_ha = INFINITY;  // even where chance has put the trees closer
    }
    void *key = GSIZE_TO_POINTER(kind);
    if (!g_hash_table_contains(known, key)) {
        g_array_append_val(seen->patches, added);
        g_hash_table_insert(known, key, GUINT_TO_POINTER(seen->patches->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(known, key));
}

static bb_status survey_zone(survey *seen, bb_plan_zone zone, const uint8_t *cleared, bb_error *err) {
    const bb_grid window = seen->window;
    g_auto(OGRGeometryH) frame = bb_geometry_of_extent(bb_grid_extent(window));
    if (!OGR_G_Intersects(zone.area, frame)) return BB_OK;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    uint32_t *of_cell = g_malloc0_n(bb_grid_cells(seen->land->grid), sizeof *of_cell);
    g_autofree uint8_t *inside = g_new0(uint8_t, bb_grid_cells(window));
    const bb_status status = bb_rasterize(zone.area, window, inside, err);
    for (size_t cell = 0, under; status == BB_OK && cell < bb_grid_cells(window); cell++) {
        if (!inside[cell] || seen->patch_at[cell] || (cleared && cleared[cell]) ||
            !bb_cell_under(seen->land->grid, window, cell, &under)) {
            continue;
        }
        if (!of_cell[under]) of_cell[under] = patch_of(seen, under, zone.prescription, known);
        seen->patch_at[cell] = of_cell[under];
        g_array_index(seen->patches, bb_treated_patch, seen->patch_at[cell] - 1).ground_m2 +=
            window.cell_m * window.cell_m;
    }
    g_free(of_cell);
    return status;
}

static uint32_t patch_under(const survey *seen, const bb_tree *tree) {
    size_t cell;
    return bb_grid_cell_at(seen->window, tree->east_m, tree->north_m, &cell) ? seen->patch_at[cell] : 0;
}

// A cut tree has gone by the time that this is asked.
static bool is_spared(const survey *seen, const bb_tree *tree) {
    return bb_mark_among(seen->marks, tree->id) != NULL;
}

static int by_patch_spared_first(const void *a, const void *b, void *seen) {
    const int order = (int)patch_under(seen, a) - (int)patch_under(seen, b);
    return order ? order : is_spared(seen, b) - is_spared(seen, a);
}

static int by_id(const void *first, const void *second) {
    const bb_tree *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static void treat_trees(survey *seen, GArray *trees) {
    g_array_sort_with_data(trees, by_patch_spared_first, seen);
    bb_tree *all = (bb_tree *)trees->data;
    guint left = 0;
    for (guint first = 0, end = 0; first < trees->len; first = end) {
        const uint32_t number = patch_under(seen, &all[first]);
        while (end < trees->len && patch_under(seen, &all[end]) == number) end++;
        if (number == 0) {
            left = end;  // the untreated come first
            continue;
        }
        const bb_treated_patch patch = g_array_index(seen->patches, bb_treated_patch, number - 1);
        if (patch.is_regrown) continue;
        guint spared = 0;
        while (first + spared < end && is_spared(seen, &all[first + spared])) spared++;
        const size_t kept =
            bb_thin_trees(all + first, end - first, spared, patch.ground_m2, patch.prescription);
        for (size_t i = 0; i < kept; i++)
            all[left++] = bb_pruned_tree(all[first + i], patch.prescription.prune_m);
    }
    g_array_set_size(trees, left);
    g_array_sort(trees, by_id);
}

// A tree belongs to its place on the map, so every window has the same ones. Its id is below all others.
static void add_regrown_trees(bb_treated_patches treated, bb_grid window, GArray *trees) {
    const guint before = trees->len;
    for (size_t cell = 0; treated.patch_at && cell < bb_grid_cells(window); cell++) {
        const bb_stand *stand =
            treated.patch_at[cell] ? &treated.patches[treated.patch_at[cell] - 1].regrown : NULL;
        if (!stand || !(stand->cover_frac > 0)) continue;
        const size_t column = cell % window.nx, row = cell / window.nx;
        const double west_m = window.west_m + (double)column * window.cell_m,
                     north_m = window.north_m - (double)row * window.cell_m;
        const uint64_t address = bb_address(bb_seed_address((uint64_t)llround(west_m + 0.123)),
                                            (uint64_t)llround(north_m + 0.123));
        const bb_stand_structure structure = bb_structure_of(stand);
        if (bb_uniform(address, 0) >= structure.stems_per_m2 * window.cell_m * window.cell_m) continue;
        bb_tree young[SIZED_TOGETHER];
        bb_size_trees(&structure, SIZED_TOGETHER / structure.stems_per_m2, address, young, SIZED_TOGETHER);
        young->id = -(int64_t)(address >> 12) - 1;
        young->east_m = west_m + window.cell_m * (0.1 + 0.8 * bb_uniform(address, 1));
        young->north_m = north_m - window.cell_m * (0.1 + 0.8 * bb_uniform(address, 2));
        young->origin = BB_TREE_SEEDED;
        g_array_append_val(trees, *young);
    }
    if (trees->len > before) g_array_sort(trees, by_id);
}

static void cut_trees(const GArray *marks, GArray *trees) {
    bb_tree *all = (bb_tree *)trees->data;
    guint left = 0;
    for (guint i = 0; i < trees->len; i++) {
        const bb_marked_tree *marked = bb_mark_among(marks, all[i].id);
        if (!marked || !marked->cut) all[left++] = all[i];
    }
    g_array_set_size(trees, left);
}

// The ground's shelter from the wind is that of its cell of the map, as in the landscape model.
static bb_cut_share *spread_cuts(bb_grid map, const GArray *cuts, bb_grid window) {
    g_autoptr(GHashTable) shares = bb_cuts_by_cell(cuts, map);
    bb_cut_share *cut_at = g_new0(bb_cut_share, bb_grid_cells(window));
    for (size_t cell = 0, under; cell < bb_grid_cells(window); cell++) {
        if (!bb_cell_under(map, window, cell, &under)) continue;
        const bb_cut_share *share = g_hash_table_lookup(shares, GSIZE_TO_POINTER(under));
        if (share) cut_at[cell] = *share;
    }
    return cut_at;
}

bb_status bb_coupled_treat_on(const bb_landscape *land, const bb_plan_shape *plan, bb_grid window,
                              const uint8_t *cleared, GArray *trees, bb_treated_patches *treated,
                              bb_error *err) {
    *treated = (bb_treated_patches){0};
    if (!plan) return BB_OK;
    if (plan->trees_cut > 0) cut_trees(plan->marks, trees);
    if (plan->cuts->len > 0) treated->cut_at = spread_cuts(land->grid, plan->cuts, window);
    if (plan->zones->len == 0) return BB_OK;
    survey seen = {.window = window,
                   .land = land,
                   .marks = plan->marks,
                   .patches = g_array_new(FALSE, FALSE, sizeof(bb_treated_patch)),
                   .patch_at = g_new0(uint32_t, bb_grid_cells(window))};
    bb_status status = BB_OK;
    for (guint i = 0; i < plan->zones->len && status == BB_OK; i++) {
        status = survey_zone(&seen, g_array_index(plan->zones, bb_plan_zone, i), cleared, err);
    }
    if (status == BB_OK) treat_trees(&seen, trees);
    treated->patch_at = seen.patch_at;
    treated->patches = (bb_treated_patch *)g_array_free(seen.patches, FALSE);
    add_regrown_trees(*treated, window, trees);
    return status;
}

bb_status bb_coupled_treat(bb_db *db, const bb_plan_shape *plan, bb_grid window, const uint8_t *cleared,
                           GArray *trees, bb_treated_patches *treated, bb_error *err) {
    *treated = (bb_treated_patches){0};
    if (!plan || (plan->zones->len == 0 && plan->trees_cut == 0)) return BB_OK;
    bb_landscape land = {0};
    bb_status status = bb_db_read_layers(db, bb_grid_extent(window), BB_DB_FUEL | BB_DB_CANOPY, &land, err);
    if (status == BB_OK) status = bb_read_stands_of_land(db, &land, err);
    if (status == BB_OK) status = bb_coupled_treat_on(&land, plan, window, cleared, trees, treated, err);
    bb_landscape_free(&land);
    return status;
}

void bb_treated_patches_free(bb_treated_patches *treated) {
    g_free(treated->patch_at);
    g_free(treated->patches);
    g_free(treated->cut_at);
    *treated = (bb_treated_patches){0};
}

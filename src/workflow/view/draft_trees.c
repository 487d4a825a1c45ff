// A block of trees as a draft leaves them.
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/coupled_scene.h"
#include "src/workflow/view/draft_parts.h"
#include "src/workflow/view/world_rest.h"

bb_status bb_draft_bare_ground(const bb_draft *draft, bb_extent extent, bb_bare_ground *bare, bb_error *err) {
    // With a rim, because a line marks the cells at which the grid's edge cuts it.
    const bb_grid grid = bb_grid_touched(bb_coupled_lattice(draft->world->land.grid),
                                         bb_extent_grown(extent, 2 * BB_COUPLED_CELL_M))
                             .grid;
    *bare = (bb_bare_ground){.grid = grid};
    if (bb_grid_cells(grid) == 0) return BB_OK;
    g_autoptr(GArray) barriers = bb_world_barriers_in(draft->world, bb_grid_extent(grid));
    const bb_status status =
        barriers->len ? bb_coupled_cleared(barriers, NULL, grid, &bare->under_barrier, err) : BB_OK;
    if (status != BB_OK || !bb_plan_shape_reaches(&draft->shape, bb_grid_extent(grid))) return status;
    bare->cleared = g_try_malloc0(bb_grid_cells(grid));
    return bare->cleared ? bb_plan_shape_rasterize(&draft->shape, grid, bare->cleared, err)
                         : bb_out_of_memory(err, "the cleared ground");
}

void bb_bare_ground_free(bb_bare_ground *bare) {
    g_free(bare->under_barrier);
    g_free(bare->cleared);
    *bare = (bb_bare_ground){0};
}

bb_bareness bb_bareness_at(const bb_bare_ground *bare, double east_m, double north_m) {
    size_t cell;
    if (!bb_grid_cell_at(bare->grid, east_m, north_m, &cell)) return BB_NOT_BARE;
    if (bare->under_barrier && bare->under_barrier[cell]) return BB_UNDER_BARRIER;
    return bare->cleared && bare->cleared[cell] ? BB_CLEARED_BY_PLAN : BB_NOT_BARE;
}

static bool is_regrowing(const bb_draft *draft) {
    return draft->shape.zones->len > 0 &&
           g_array_index(draft->shape.zones, bb_plan_zone, 0).prescription.age_years > 0;
}

// Only for their pruning and their regrown trees, which do not depend on the ground around.
static bb_status find_patches(const bb_draft *draft, const bb_bare_ground *bare, bb_extent extent,
                              GArray *trees, bb_treated_patches *treated, bb_error *err) {
    if (!bare->cleared || !((draft->shape.actions & BB_PRUNE) || is_regrowing(draft))) return BB_OK;
    g_autoptr(GArray) regrown = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    const bb_status status = bb_coupled_treat_on(&draft->world->land, &draft->shape, bare->grid,
                                                 bare->cleared, regrown, treated, err);
    for (guint i = regrown->len; i-- > 0;) {
        const bb_tree tree = g_array_index(regrown, bb_tree, i);
        if (!bb_extent_holds(extent, tree.east_m, tree.north_m)) g_array_remove_index(regrown, i);
    }
    g_array_prepend_vals(trees, regrown->data, regrown->len);
    return status;
}

bb_status bb_draft_trees(const bb_draft *draft, bb_extent extent, GArray **trees, bb_error *err) {
    g_autoptr(GArray) untreated = NULL;
    g_auto(bb_bare_ground) bare = {0};
    g_auto(bb_treated_patches) treated = {0};
    *trees = NULL;
    bb_status status = bb_world_trees(draft->world, extent, (bb_progress){0}, &untreated, err);
    if (status == BB_OK && (untreated->len > 0 || is_regrowing(draft)))
        status = bb_draft_bare_ground(draft, extent, &bare, err);
    if (status == BB_OK) status = find_patches(draft, &bare, extent, untreated, &treated, err);
    if (status != BB_OK) return status;
    g_autoptr(GArray) drafted = g_array_sized_new(FALSE, FALSE, sizeof(bb_drafted_tree), untreated->len);
    for (guint i = 0; i < untreated->len; i++) {
        bb_tree tree = g_array_index(untreated, bb_tree, i);
        const bb_bareness ground = bb_bareness_at(&bare, tree.east_m, tree.north_m);
        if (ground == BB_UNDER_BARRIER) continue;
        size_t cell;
        if (treated.patch_at && bb_grid_cell_at(bare.grid, tree.east_m, tree.north_m, &cell)) {
            const bb_treated_patch patch = bb_patch_at(treated, cell);
            if (patch.is_regrown && tree.id > 0) continue;
            tree = bb_pruned_tree(tree, patch.prescription.prune_m);
        }
        const bb_tree_mark mark = bb_draft_mark_of(draft, tree.id);
        const bb_drafted_tree added = {tree, mark, mark == BB_FELLED || ground == BB_CLEARED_BY_PLAN};
        g_array_append_val(drafted, added);
    }
    status = bb_draft_thin(draft, drafted, err);
    if (status == BB_OK) *trees = g_steal_pointer(&drafted);
    return status;
}

// A world's trees: the stored ones are held, and the others are made when they are asked for.
#include "db/forest.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/view/world_rest.h"

#define MOST_STORED_TREES 20000000

static int by_plot(const void *first, const void *second) {
    return ((const bb_tree *)first)->plot_id - ((const bb_tree *)second)->plot_id;
}

bb_status bb_world_read_forest(bb_world *world, bb_db *db, bb_error *err) {
    bb_world_rest *rest = world->rest;
    int64_t stored = 0;
    bb_status status = bb_db_count_trees(db, &stored, err);
    if (stored > MOST_STORED_TREES) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s stores %.0f million trees, and the viewer holds at most %.0f million; import a part of "
            "it with --area",
            bb_db_path(db), (double)stored / 1e6, MOST_STORED_TREES / 1e6);
    }
    bb_stand *stands = NULL;
    size_t count = 0;
    if (status == BB_OK) status = bb_project_read_stands(db, &stands, &count, err);
    rest->forest = (bb_forest){&world->land, stands, count, world->plots};
    rest->stored_trees = g_array_sized_new(FALSE, FALSE, sizeof(bb_tree), (guint)stored);
    if (status == BB_OK) status = bb_db_read_stored_plots(db, &rest->stored_plots, err);
    if (status == BB_OK)
        status = bb_project_stored_trees(db, bb_grid_extent(world->land.grid), rest->stored_trees, err);
    g_array_sort(rest->stored_trees, by_plot);
    return status;
}

static void add_within(bb_extent extent, const bb_tree *tree, GArray *trees) {
    if (bb_extent_holds(extent, tree->east_m, tree->north_m)) g_array_append_vals(trees, tree, 1);
}

static void add_stored(const GArray *stored, int32_t plot_id, bb_extent extent, GArray *trees) {
    const bb_tree *all = (const bb_tree *)stored->data;
    guint first = 0;
    for (guint end = stored->len; first < end;) {
        const guint middle = (first + end) / 2;
        if (all[middle].plot_id < plot_id)
            first = middle + 1;
        else
            end = middle;
    }
    for (guint i = first; i < stored->len && all[i].plot_id == plot_id; i++)
        add_within(extent, &all[i], trees);
}

static void put_in_order(GArray *trees) {
    const bb_tree *all = (const bb_tree *)trees->data;
    guint rising = 1;
    while (rising < trees->len && all[rising - 1].id < all[rising].id) rising++;
    if (rising < trees->len) g_array_sort(trees, bb_compare_tree_ids);
}

bb_status bb_world_trees(const bb_world *world, bb_extent extent, bb_progress progress, GArray **trees,
                         bb_error *err) {
    const bb_world_rest *rest = world->rest;
    const bb_plot_range range = bb_plots_touching(world->plots, extent);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    g_auto(bb_tree_list) made = {0};
    bb_status status = BB_OK;
    for (int n = 0; status == BB_OK && n < range.nx * range.ny; n++) {
        const int32_t id = bb_plot_id(world->plots, range.column + n % range.nx, range.row + n / range.nx);
        add_stored(rest->stored_trees, id, extent, found);
        made.count = 0;
        if (!rest->stored_plots[id - 1]) status = bb_plot_trees(&rest->forest, id, &made, err);
        for (size_t i = 0; i < made.count; i++) add_within(extent, &made.trees[i], found);
        if (status == BB_OK)
            status = bb_report_progress(progress, "growing trees", (n + 1.0) / (range.nx * range.ny), err);
    }
    put_in_order(found);
    *trees = status == BB_OK ? g_steal_pointer(&found) : NULL;
    return status;
}

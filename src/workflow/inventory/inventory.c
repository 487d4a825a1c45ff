#include "src/workflow/inventory/inventory.h"

#include <string.h>

#include "backburn/internal/numbers.h"
#include "db/forest.h"
#include "db/rasters.h"
#include "db/sites.h"
#include "db/states.h"
#include "gpu/physics/random.h"
#include "src/forest/species.h"
#include "src/forest/stands.h"
#include "src/forest/tree_growth.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/inventory/species_names.h"

enum { MOST_TREES_STORED_ON_IMPORT = 200000 };

void bb_inventory_files_free(bb_inventory_files *files) {
    bb_table_free(&files->species);
    bb_records_free(&files->stands);
    bb_records_free(&files->trees);
    bb_records_free(&files->plots);
    OGR_G_DestroyGeometry(files->trees_area);
    bb_tree_list_free(&files->tops);
    g_free(files->under_model);
    *files = (bb_inventory_files){0};
}

bb_status bb_inventory_add_stand(bb_inventory *inventory, bb_stand stand, const char *name, int32_t *id,
                                 bb_error *err) {
    if (inventory->wood->land.stand_count >= BB_MAX_STANDS) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s would have over %d stands; import a part of the inventory, or the map anew with a "
                       "coarser canopy",
                       bb_db_path(inventory->db), BB_MAX_STANDS);
    }
    *id = bb_woodland_add_stand(inventory->wood, stand);
    g_ptr_array_add(inventory->stand_names, g_utf8_make_valid(name, -1));
    return *id ? BB_OK : bb_out_of_memory(err, "the stands");
}

bb_status bb_inventory_clear(bb_inventory *inventory, const uint8_t *cells, bb_covers covers,
                             const void *user, size_t *removed, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    uint8_t *plots = g_new0(uint8_t, bb_woodland_plots(wood));
    for (size_t cell = 0; cell < bb_grid_cells(wood->land.grid); cell++)
        if (cells[cell]) plots[bb_plot_of_cell(wood, cell) - 1] = 1;
    const bb_status status = bb_woodland_generate(wood, plots, err);
    g_free(plots);
    size_t left = 0, cell;
    for (const bb_tree *tree = wood->trees.trees; tree < wood->trees.trees + wood->trees.count; tree++) {
        if (!bb_grid_cell_at(wood->land.grid, tree->east_m, tree->north_m, &cell) || !cells[cell] ||
            (covers && !covers(user, tree->east_m, tree->north_m)))
            wood->trees.trees[left++] = *tree;
        else
            inventory->measured_lost += !covers && tree->origin == BB_TREE_MEASURED;
    }
    *removed = wood->trees.count - left;
    wood->trees.count = left;
    return status;
}

bb_status bb_inventory_plant(bb_inventory *inventory, bb_tree tree, const char *label, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    tree.id = inventory->next_tree_id++;
    tree.plot_id = bb_plot_at(wood->plots, tree.east_m, tree.north_m);
    tree.shape_seed = (uint32_t)bb_seed_address((uint64_t)tree.id);
    if (label) g_hash_table_insert(inventory->labels, g_memdup2(&tree.id, sizeof tree.id), (char *)label);
    const bb_status status = bb_tree_list_reserve(&wood->trees, 1, err);
    if (status == BB_OK) wood->trees.trees[wood->trees.count++] = tree;
    return status;
}

int bb_leading_species(const bb_tree *trees, const double *stems, size_t count) {
    int most_id = 0, best = 0;
    for (size_t n = 0; n < count; n++) most_id = MAX(most_id, trees[n].species_id);
    double *basal = g_new0(double, most_id + 1);
    for (size_t n = 0; n < count; n++) {
        const int id = trees[n].species_id;
        basal[id] += (stems ? stems[n] : 1) * trees[n].dbh_cm * trees[n].dbh_cm * !trees[n].is_dead;
        if (basal[id] > basal[best]) best = id;
    }
    g_free(basal);
    return best ? best : BB_SPECIES_CONIFER;
}

static GArray *sorted_ids(const bb_tree_list *trees) {
    GArray *ids = g_array_sized_new(FALSE, FALSE, sizeof(int64_t), (guint)trees->count);
    for (size_t n = 0; n < trees->count; n++) g_array_append_val(ids, trees->trees[n].id);
    g_array_sort(ids, bb_compare_ids);
    return ids;
}

// `before` has the ids of the trees that the project holds.
static bb_status write_trees(const bb_inventory *inventory, GArray *before, bb_error *err) {
    const bb_woodland *wood = inventory->wood;
    g_autoptr(GArray) after = sorted_ids(&wood->trees), gone = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                      added = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint n = 0; n < before->len; n++)
        if (!g_array_binary_search(after, &g_array_index(before, int64_t, n), bb_compare_ids, NULL))
            g_array_append_val(gone, g_array_index(before, int64_t, n));
    for (size_t n = 0; n < wood->trees.count; n++)
        if (!g_array_binary_search(before, &wood->trees.trees[n].id, bb_compare_ids, NULL))
            g_array_append_val(added, wood->trees.trees[n]);
    g_array_sort(added, bb_compare_tree_ids);
    for (guint n = 0; n < added->len; n++)
        g_ptr_array_add(labels, g_hash_table_lookup(inventory->labels, &g_array_index(added, bb_tree, n).id));
    bb_status status = bb_db_delete_trees(inventory->db, (int64_t *)gone->data, gone->len, err);
    if (status == BB_OK && before->len > gone->len)
        status = bb_db_move_trees_to_stands(inventory->db, wood->trees.trees, wood->trees.count, err);
    for (size_t n = 0; n < bb_woodland_plots(wood) && status == BB_OK; n++)
        if (wood->stored[n]) status = bb_db_mark_stored(inventory->db, (int32_t)n + 1, err);
    return status == BB_OK ? bb_db_add_trees(inventory->db, (bb_tree *)added->data,
                                             (const char *const *)labels->pdata, added->len, err)
                           : status;
}

static bb_status write_map(const bb_inventory *inventory, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    bb_woodland_measure_stands(wood);
    const bb_db_contents contents = {&wood->land, .stands = wood->land.stands,
                                     .stand_count = wood->land.stand_count,
                                     .progress = inventory->def->progress};
    bb_status status = bb_db_replace_canopy(inventory->db, &wood->land, inventory->def->progress, err);
    if (status == BB_OK) status = bb_db_write_stands(inventory->db, &contents, err);
    for (guint n = 0; n < inventory->stand_names->len && status == BB_OK; n++)
        if (inventory->stand_names->pdata[n])
            status = bb_db_name_stand(inventory->db, (int32_t)n + 1, inventory->stand_names->pdata[n], err);
    for (guint n = 0; n < inventory->sites->len && status == BB_OK; n++)
        status = bb_db_add_site(inventory->db, g_array_index(inventory->sites, bb_site_row, n), err);
    return status;
}

static bb_status check_first_state(bb_db *db, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    const bb_status status = bb_db_read_states(db, &states, err);
    return status != BB_OK || states->len <= 1
               ? status
               : bb_fail(err, BB_BAD_INPUT,
                         "%s has states that were grown from the forest that this would change; work on a "
                         "copy of the project, and delete them there with 'backburn grow PROJECT --forget'",
                         bb_db_path(db));
}

static bb_status change_forest(bb_inventory *inventory, json_t *added, bb_error *err) {
    const bb_inventory_def *def = &inventory->def->inventory;
    bb_status status = check_first_state(inventory->db, err);
    if (status == BB_OK) status = bb_db_read_stand_names(inventory->db, inventory->stand_names, err);
    if (status == BB_OK) status = bb_db_next_tree_id(inventory->db, &inventory->next_tree_id, err);
    if (status == BB_OK && def->default_species)
        status = bb_species_named(inventory->db, def->default_species, &inventory->usual_species_id, err);
    if (status == BB_OK && def->default_species && !inventory->usual_species_id) {
        status = bb_fail(err, BB_BAD_INPUT,
                         "--default-species is '%.60s', which the project does not know; 'backburn legend "
                         "species' lists the built-in ones",
                         def->default_species);
    }
    if (status == BB_OK && def->stands)
        status = bb_inventory_add_stands(inventory, json_object_get(added, "stands"), err);
    if (status == BB_OK && def->canopy_model)
        status = bb_inventory_add_tops(inventory, json_object_get(added, "canopy_model"), err);
    if (status == BB_OK && def->trees)
        status = bb_inventory_add_trees(inventory, json_object_get(added, "trees"), err);
    return status == BB_OK ? write_map(inventory, err) : status;
}

static bb_status generate_if_few(bb_woodland *wood, bb_error *err) {
    const bb_forest forest = bb_woodland_forest(wood);
    if (bb_estimate_tree_count(&forest, bb_grid_extent(wood->land.grid)) >= MOST_TREES_STORED_ON_IMPORT)
        return BB_OK;
    uint8_t *wooded = g_new0(uint8_t, bb_woodland_plots(wood));
    for (size_t cell = 0; cell < bb_grid_cells(wood->land.grid); cell++)
        if (wood->land.stand[cell]) wooded[bb_plot_of_cell(wood, cell) - 1] = 1;
    const bb_status status = bb_woodland_generate(wood, wooded, err);
    g_free(wooded);
    return status;
}

bb_status bb_inventory_store(bb_inventory *inventory, bool is_new, json_t *added, bb_error *err) {
    const bb_inventory_def *def = &inventory->def->inventory;
    g_autoptr(GArray) before = sorted_ids(&inventory->wood->trees),
                      sites = g_array_new(FALSE, FALSE, sizeof(bb_site_row));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    inventory->sites = sites;
    inventory->stand_names = names;
    inventory->labels = labels;
    bb_status status =
        def->stands || def->trees || def->canopy_model ? change_forest(inventory, added, err) : BB_OK;
    if (status == BB_OK && is_new) status = generate_if_few(inventory->wood, err);
    if (status == BB_OK) status = write_trees(inventory, before, err);
    return status == BB_OK ? bb_woodland_write_services(inventory->db, inventory->wood, err) : status;
}

#include "src/workflow/forest/woodland.h"

#include <string.h>

#include "db/forest.h"
#include "db/rasters.h"
#include "db/sites.h"
#include "db/states.h"
#include "gpu/physics/fuel_model.h"
#include "src/forest/tree_growth.h"
#include "src/workflow/common/map_memory.h"
#include "src/workflow/forest/project_trees.h"

#define MOST_STORED_TREES 30000000

static bb_status read_regrowth(bb_db *db, bb_landscape *land, bb_error *err) {
    if (!land->regrowth) land->regrowth = malloc(sizeof *land->regrowth);
    if (!land->regrowth) return bb_out_of_memory(err, "the stands");
    const bb_status status = bb_db_read_regrowth(db, land->regrowth, err);
    for (int n = 0; status == BB_OK && n < land->regrowth->count; n++) {
        const int fuel = land->regrowth->stages[n].fuel_model;
        if (fuel && !bb_landscape_fuel_model(land, fuel)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, table 'regrowth': there is no fuel model %d; give a standard or a custom one",
                           bb_db_path(db), fuel);
        }
    }
    return status;
}

bb_status bb_read_stands_of_land(bb_db *db, bb_landscape *land, bb_error *err) {
    bb_landscape ids = {0};
    g_free(g_steal_pointer(&land->stands));
    bb_status status = bb_project_read_stands(db, &land->stands, &land->stand_count, err);
    if (status == BB_OK)
        status = bb_db_read_layers(db, bb_grid_extent(land->grid), BB_DB_STAND_IDS, &ids, err);
    for (size_t cell = 0; status == BB_OK && cell < MIN(bb_grid_cells(ids.grid), bb_grid_cells(land->grid));
         cell++) {
        const int32_t id =
            ids.stand[cell] > 0 && (size_t)ids.stand[cell] <= land->stand_count ? ids.stand[cell] : 0;
        if (id || land->stand[cell]) land->stand[cell] = id;
        if (id) land->species[cell] = (uint16_t)land->stands[id - 1].species_id;
    }
    bb_landscape_free(&ids);
    return status == BB_OK ? read_regrowth(db, land, err) : status;
}

static bb_status read_past(bb_db *db, bb_woodland *wood, bb_error *err) {
    bb_landscape imported = {0};
    wood->upsets = calloc(bb_grid_cells(wood->land.grid), sizeof *wood->upsets);
    if (!wood->upsets) return bb_out_of_memory(err, "the forest");
    const bb_status status = bb_db_read_layers(db, bb_grid_extent(wood->land.grid),
                                               BB_DB_FUEL | BB_DB_AS_IMPORTED, &imported, err);
    wood->own_fuel = g_steal_pointer(&imported.fuel);
    bb_landscape_free(&imported);
    return status == BB_OK ? bb_db_read_upsets(db, wood->upsets, err) : status;
}

bb_status bb_woodland_read(bb_db *db, bool to_grow, bb_woodland *wood, bb_error *err) {
    *wood = (bb_woodland){.plots = bb_db_plot_grid(db)};
    const bb_extent map = bb_grid_extent(bb_db_grid(db));
    int64_t count = 0;
    bb_status status = bb_db_count_trees(db, &count, err);
    if (count > MOST_STORED_TREES) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s stores over %d trees, which is more than can be changed at once; import a part of "
                       "it with --area",
                       bb_db_path(db), MOST_STORED_TREES);
    }
    // The trees are there twice while they grow.
    const double tree_bytes = 2.0 * (double)count * sizeof(bb_tree) / (double)bb_grid_cells(bb_db_grid(db));
    const bb_memory_need per_cell = {35 + tree_bytes, 65 + tree_bytes};
    if (status == BB_OK) status = bb_check_map_memory(bb_db_path(db), bb_db_grid(db), per_cell, "", err);
    if (status == BB_OK) status = bb_db_read_landscape(db, map, &wood->land, err);
    if (status == BB_OK) status = bb_read_stands_of_land(db, &wood->land, err);
    if (status == BB_OK) status = bb_db_read_stored_plots(db, &wood->stored, err);
    if (status == BB_OK && to_grow) status = read_past(db, wood, err);
    g_autoptr(GArray) trees = g_array_sized_new(FALSE, FALSE, sizeof(bb_tree), (guint)count);
    if (status == BB_OK) status = bb_project_stored_trees(db, map, trees, err);
    wood->trees.trees = g_array_steal(trees, &wood->trees.count);
    wood->trees.capacity = wood->trees.count;
    bb_sort_trees_by_plot(&wood->trees);
    return status;
}

void bb_woodland_free(bb_woodland *wood) {
    bb_landscape_free(&wood->land);
    g_free(wood->stored);
    bb_tree_list_free(&wood->trees);
    free(wood->upsets);
    free(wood->own_fuel);
    *wood = (bb_woodland){0};
}

int32_t bb_woodland_add_stand(bb_woodland *wood, bb_stand stand) {
    bb_stand *stands = realloc(wood->land.stands, (wood->land.stand_count + 1) * sizeof *stands);
    if (!stands) return 0;
    wood->land.stands = stands;
    stand.id = (int32_t)++wood->land.stand_count;
    stands[stand.id - 1] = stand;
    return stand.id;
}

void bb_woodland_measure_stands(bb_woodland *wood) {
    const bb_landscape *land = &wood->land;
    for (size_t n = 0; n < land->stand_count; n++) land->stands[n].area_ha = 0;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++)
        if (land->stand[cell]) land->stands[land->stand[cell] - 1].area_ha++;
    for (size_t n = 0; n < land->stand_count; n++)
        land->stands[n].area_ha *= land->grid.cell_m * land->grid.cell_m / 1e4;
}

bb_status bb_woodland_generate(bb_woodland *wood, const uint8_t *wanted, bb_error *err) {
    const bb_forest forest = bb_woodland_forest(wood);
    bb_status status = BB_OK;
    for (size_t n = 0; n < bb_woodland_plots(wood) && status == BB_OK; n++) {
        if (!wanted[n] || wood->stored[n]) continue;
        status = bb_plot_trees(&forest, (int32_t)n + 1, &wood->trees, err);
        wood->stored[n] = 1;
    }
    bb_sort_trees_by_plot(&wood->trees);
    return status;
}

bb_status bb_woodland_save(bb_db *db, bb_woodland *wood, const char *name, bb_error *err) {
    bb_woodland_measure_stands(wood);
    bb_status status =
        bb_db_add_state(db, &(bb_db_new_state){&wood->land, wood->upsets, wood->plots.year, name}, err);
    int32_t drawn = 0;
    for (size_t n = 0; n < bb_woodland_plots(wood) && status == BB_OK; n++)
        if (wood->stored[n]) status = bb_db_mark_stored(db, (int32_t)n + 1, err);
    for (size_t n = 0; n < wood->trees.count && status == BB_OK; n++)
        if (wood->trees.trees[n].plot_id != drawn)
            status = bb_db_draw_plot(db, drawn = wood->trees.trees[n].plot_id, err);
    if (status == BB_OK) status = bb_db_add_trees(db, wood->trees.trees, NULL, wood->trees.count, err);
    return status == BB_OK ? bb_woodland_write_services(db, wood, err) : status;
}

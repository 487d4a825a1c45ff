// Mapped trees take the place of those that stood on their ground, and the canopy there is derived from them.
#include "db/species.h"
#include "gis/rasterize.h"
#include "gis/session.h"
#include "gpu/physics/random.h"
#include "src/forest/species.h"
#include "src/forest/tree_canopy.h"
#include "src/forest/tree_growth.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/inventory/inventory.h"

// Ground was surveyed if it is this near a mapped stem, or has one within the second distance in each quarter
// of the compass.
#define BESIDE_M 3.0
#define AROUND_M 20.0

typedef struct {
    const bb_tree_list *trees;
    OGRPreparedGeometryH area;    // or NULL
    GHashTable *first_in_square;  // from 1
    size_t *next;
} survey;

static void *square_at(double east_m, double north_m) {
    const intptr_t square =
        (intptr_t)floor(east_m / AROUND_M) * 0x10000001 + (intptr_t)floor(north_m / AROUND_M);
    return (void *)square;  // NOLINT(performance-no-int-to-ptr)
}

static bool is_surveyed(const void *user, double east_m, double north_m) {
    const survey *mapped = user;
    if (mapped->area) {
        g_auto(OGRGeometryH) point = OGR_G_CreateGeometry(wkbPoint);
        OGR_G_AddPoint_2D(point, east_m, north_m);
        if (OGRPreparedGeometryIntersects(mapped->area, point)) return true;
    }
    unsigned quarters = 0;
    for (int square = 0; square < 9; square++) {
        const int across = square % 3 - 1, up = square / 3 - 1;
        for (size_t n = GPOINTER_TO_SIZE(g_hash_table_lookup(
                 mapped->first_in_square, square_at(east_m + across * AROUND_M, north_m + up * AROUND_M)));
             n; n = mapped->next[n - 1]) {
            const double x = mapped->trees->trees[n - 1].east_m - east_m,
                         y = mapped->trees->trees[n - 1].north_m - north_m;
            if (!mapped->area && x * x + y * y < AROUND_M * AROUND_M)
                quarters |= 1U << ((x > 0) + 2 * (y > 0));
            if (x * x + y * y < BESIDE_M * BESIDE_M || quarters == 15) return true;
        }
    }
    return false;
}

// Also counts the stems that repeat another's place.
static survey survey_of(const bb_tree_list *trees, OGRGeometryH area, size_t *repeats) {
    const survey mapped = {trees, area ? OGRCreatePreparedGeometry(area) : NULL, g_hash_table_new(NULL, NULL),
                           g_new(size_t, trees->count + 1)};
    for (size_t n = 0; n < trees->count; n++) {
        const bb_tree *tree = &trees->trees[n];
        void *square = square_at(tree->east_m, tree->north_m);
        size_t other = mapped.next[n] = GPOINTER_TO_SIZE(g_hash_table_lookup(mapped.first_in_square, square));
        while (other && (trees->trees[other - 1].east_m != tree->east_m ||
                         trees->trees[other - 1].north_m != tree->north_m))
            other = mapped.next[other - 1];
        *repeats += other != 0;
        g_hash_table_insert(mapped.first_in_square, square,
                            GSIZE_TO_POINTER(n + 1));  // NOLINT(performance-no-int-to-ptr)
    }
    return mapped;
}

static void survey_free(survey *mapped) {
    if (mapped->area) OGRDestroyPreparedGeometry(mapped->area);
    g_hash_table_unref(mapped->first_in_square);
    g_free(mapped->next);
}

enum { NEAR = 1, SURVEYED };

// NEAR a stem, or SURVEYED if it holds one or its centre is. Release them with g_free.
static bb_status flag_cells(const bb_inventory *inventory, const survey *mapped, uint8_t **flags,
                            bb_error *err) {
    const bb_landscape *land = &inventory->wood->land;
    uint8_t *cells = *flags = g_new0(uint8_t, bb_grid_cells(land->grid));
    const bb_status status =
        mapped->area ? bb_rasterize_touched(inventory->files->trees_area, land->grid, cells, err) : BB_OK;
    for (const bb_tree *tree = mapped->trees->trees; tree < mapped->trees->trees + mapped->trees->count;
         tree++) {
        const bb_grid_part near = bb_grid_touched(
            land->grid,
            bb_extent_grown((bb_extent){tree->east_m, tree->north_m, tree->east_m, tree->north_m}, AROUND_M));
        for (int row = near.row; row < near.row + near.grid.ny; row++)
            memset(cells + (size_t)row * land->grid.nx + near.column, NEAR, near.grid.nx);
    }
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        const bb_map_point centre = bb_cell_centre(land->grid, cell);
        if (land->fuel[cell] == BB_FUEL_OFF_MAP) cells[cell] = 0;
        if (cells[cell] && is_surveyed(mapped, centre.east_m, centre.north_m)) cells[cell] = SURVEYED;
    }
    for (size_t n = 0, cell; n < mapped->trees->count; n++) {
        if (bb_grid_cell_at(land->grid, mapped->trees->trees[n].east_m, mapped->trees->trees[n].north_m,
                            &cell))
            cells[cell] = SURVEYED;
    }
    return status;
}

// The flagged cells that are in no inventory's stand make a new one, of the trees that now stand in them.
static bb_status make_stand(bb_inventory *inventory, const uint8_t *cells, const char *name,
                            int64_t first_new_id, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    const bb_landscape *land = &wood->land;
    int32_t id = 0;
    size_t count = 0, cell;
    bb_status status = BB_OK;
    for (cell = 0; cell < bb_grid_cells(land->grid) && status == BB_OK; cell++) {
        if (!cells[cell] || (land->stand[cell] && inventory->stand_names->pdata[land->stand[cell] - 1]))
            continue;
        if (!id) status = bb_inventory_add_stand(inventory, (bb_stand){0}, name, &id, err);
        land->stand[cell] = id;
        count++;
    }
    bb_canopy_sums sums = {0};
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    for (bb_tree *tree = wood->trees.trees; tree < wood->trees.trees + wood->trees.count; tree++) {
        if (!bb_grid_cell_at(land->grid, tree->east_m, tree->north_m, &cell) ||
            (!cells[cell] && tree->id < first_new_id))
            continue;
        if (tree->id >= first_new_id) tree->stand_id = land->stand[cell];
        if (!id || land->stand[cell] != id) continue;
        bb_canopy_add(&sums, tree, 1);
        g_array_append_val(own, *tree);
    }
    if (!id || status != BB_OK) return status;
    land->stands[id - 1].species_id = bb_leading_species((bb_tree *)own->data, NULL, own->len);
    bb_canopy_into_stand(&sums, (double)count * land->grid.cell_m * land->grid.cell_m, &land->stands[id - 1]);
    return BB_OK;
}

// The ground has been cleared, and the trees planted.
static bb_status derive(bb_inventory *inventory, const uint8_t *cells, const char *source,
                        int64_t first_new_id, size_t replaced, json_t *report, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    g_autofree char *name = g_path_get_basename(source);
    size_t count = 0;
    for (size_t cell = 0; cell < bb_grid_cells(wood->land.grid); cell++) count += cells[cell] != 0;
    json_object_update_new(
        report,
        json_pack("{sI sI so}", "trees", (json_int_t)(inventory->next_tree_id - first_new_id), "replaced",
                  (json_int_t)replaced, "area_ha",
                  bb_json_number((double)count * wood->land.grid.cell_m * wood->land.grid.cell_m / 1e4, 2)));
    bb_sort_trees_by_plot(&wood->trees);
    const bb_status status = make_stand(inventory, cells, name, first_new_id, err);
    return status == BB_OK
               ? bb_derive_canopy(&wood->land, wood->plots, wood->stored, cells, &wood->trees, err)
               : status;
}

// Keeps the trees that are on the map. Each then has its row as its id.
static bb_status place_trees(const bb_inventory *inventory, const double *places, bb_tree_list *trees,
                             json_t *report, bb_error *err) {
    const bb_landscape *land = &inventory->wood->land;
    const char *source = inventory->files->trees.source;
    size_t left = 0, astray = 0, cell;
    for (size_t n = 0; n < trees->count; n++) {
        bb_tree tree = trees->trees[n];
        tree.id = (int64_t)n;
        tree.east_m = places[2 * n];
        tree.north_m = places[2 * n + 1];
        const bool is_on_map = bb_grid_cell_at(land->grid, tree.east_m, tree.north_m, &cell) &&
                               land->fuel[cell] != BB_FUEL_OFF_MAP;
        astray += tree.species_id && !is_on_map;
        if (tree.species_id && is_on_map) trees->trees[left++] = tree;
    }
    trees->count = left;
    astray += inventory->files->trees.features.without_geometry;
    if (astray)
        bb_report_warn(report, "%s: %zu trees are off the map or have no position, and are left out.", source,
                       astray);
    if (!left && isnan(places[0])) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no tree on the map, and its first has no position that the project's CRS can "
                       "hold; check --source-crs, and that x is east, or the longitude",
                       source);
    }
    const bb_extent map = bb_grid_extent(land->grid);
    return left ? BB_OK
                : bb_fail(err, BB_BAD_INPUT,
                          "%s has no tree on the map, which is east %.0f to %.0f, north %.0f to %.0f in the "
                          "project's CRS, where its first is at %.0f, %.0f; check --source-crs, and that x "
                          "is east",
                          source, map.west_m, map.east_m, map.south_m, map.north_m, places[0], places[1]);
}

static bb_status add_mapped(bb_inventory *inventory, bb_column labels, const bb_tree_list *trees,
                            json_t *report, bb_error *err) {
    const char *source = inventory->files->trees.source;
    const int64_t first_id = inventory->next_tree_id;
    size_t repeats = 0, replaced = 0;
    survey mapped = survey_of(trees, inventory->files->trees_area, &repeats);
    uint8_t *cells = NULL;
    bb_status status = flag_cells(inventory, &mapped, &cells, err);
    if (status == BB_OK) status = bb_inventory_clear(inventory, cells, is_surveyed, &mapped, &replaced, err);
    for (size_t n = 0; n < trees->count && status == BB_OK; n++)
        status = bb_inventory_plant(inventory, trees->trees[n],
                                    bb_record_text(labels, (size_t)trees->trees[n].id), err);
    for (size_t cell = 0; cell < bb_grid_cells(inventory->wood->land.grid); cell++)
        cells[cell] = cells[cell] == SURVEYED;
    json_object_set_new(report, "repeated_positions", json_integer((json_int_t)repeats));
    if (repeats) {
        bb_report_warn(report,
                       "%s: %zu trees repeat the position of another. All are kept, as stems of one plant.",
                       source, repeats);
    }
    if (status == BB_OK) status = derive(inventory, cells, source, first_id, replaced, report, err);
    survey_free(&mapped);
    g_free(cells);
    return status;
}

// The trees of a sample share their plot's position, if they have any.
static bb_status has_own_places(const bb_inventory *inventory, bool *has, bb_error *err) {
    const bb_records *records = &inventory->files->trees;
    json_auto_t *repeated = bb_report_new();
    g_autofree double *places = NULL;
    const bb_status status = bb_record_positions(records, inventory->def->source_crs,
                                                 inventory->wood->land.crs_wkt, &places, repeated, err);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t n = 0; status == BB_OK && places && n < records->count; n++)
        g_hash_table_add(seen, g_bytes_new(places + 2 * n, 2 * sizeof *places));
    *has = g_hash_table_size(seen) > records->count / 2;
    return status;
}

static bb_status find_expansion(const bb_inventory *inventory, bb_column *stems, json_t *report,
                                bb_error *err) {
    const bb_records *records = &inventory->files->trees;
    const char *vague = inventory->files->plots.source ? NULL : bb_vague_count_key(records);
    bool is_mapped = false;
    const bb_status status = vague ? has_own_places(inventory, &is_mapped, err) : BB_OK;
    if (status != BB_OK) return status;
    if (!is_mapped) return bb_find_column(records, BB_COLUMN_STEMS, stems, report, err);
    bb_report_warn(report,
                   "%s: the trees have their own positions, so each row is one tree and the column '%s' was "
                   "not read. If it holds expansion factors, give --columns stems=%s.",
                   records->source, vague, vague);
    return BB_OK;
}

static bb_status add_list(bb_inventory *inventory, json_t *report, bb_error *err) {
    const bb_records *records = &inventory->files->trees;
    bb_column columns[BB_COLUMN_KINDS];
    g_auto(bb_tree_list) trees = {0};
    g_autofree double *places = NULL;
    bb_status status = bb_read_tree_list(inventory, columns, &trees, report, err);
    if (status == BB_OK) status = find_expansion(inventory, &columns[BB_COLUMN_STEMS], report, err);
    if (status != BB_OK) return status;
    const bool is_sample = bb_has(columns[BB_COLUMN_STEMS]) || inventory->files->plots.source;
    if (is_sample ? inventory->files->trees_area != NULL : inventory->def->inventory.sample_radius_m != 0) {
        bb_report_warn(report, "%s had no effect: %s was read as %s.",
                       is_sample ? "--trees-area" : "--sample-radius", records->source,
                       is_sample ? "a sample, with expansion factors" : "a map of single trees");
    }
    if (is_sample) return bb_inventory_add_samples(inventory, columns, &trees, report, err);
    status = bb_record_positions(records, inventory->def->source_crs, inventory->wood->land.crs_wkt, &places,
                                 report, err);
    if (status == BB_OK && !places) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has neither positions (x and y, or lon and lat) nor expansion factors (stems_ha, "
                       "tpa); add them, or name them with --columns x=NAME,y=NAME",
                       records->source);
    }
    if (status == BB_OK) status = place_trees(inventory, places, &trees, report, err);
    return status == BB_OK ? add_mapped(inventory, columns[BB_COLUMN_LABEL], &trees, report, err) : status;
}

bb_status bb_inventory_add_trees(bb_inventory *inventory, json_t *report, bb_error *err) {
    const bb_status status = add_list(inventory, report, err);
    const bb_landscape *land = &inventory->wood->land;
    for (size_t n = 0; status == BB_OK && n < land->stand_count; n++) {
        const char *fault = bb_stand_fault(&land->stands[n]);
        if (!fault) continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: together, its trees give the stand '%.60s' an impossible %s; check their sizes "
                       "and any expansion factors for slips",
                       inventory->files->trees.source, (char *)inventory->stand_names->pdata[n], fault);
    }
    return status;
}

bb_status bb_inventory_add_tops(bb_inventory *inventory, json_t *report, bb_error *err) {
    const bb_landscape *land = &inventory->wood->land;
    const bb_tree_list *tops = &inventory->files->tops;
    const int64_t first_id = inventory->next_tree_id;
    uint8_t *cells = inventory->files->under_model;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++)
        cells[cell] &= land->fuel[cell] != BB_FUEL_OFF_MAP;
    size_t replaced = 0, cell;
    bb_status status = bb_inventory_clear(inventory, cells, NULL, NULL, &replaced, err);
    for (size_t n = 0; n < tops->count && status == BB_OK; n++) {
        bb_tree tree = tops->trees[n];
        if (!bb_grid_cell_at(land->grid, tree.east_m, tree.north_m, &cell) || !cells[cell]) continue;
        tree.species_id = inventory->usual_species_id ? inventory->usual_species_id
                          : land->stand[cell]         ? land->stands[land->stand[cell] - 1].species_id
                                              : bb_db_species_of_group(inventory->db, BB_SPECIES_CONIFER);
        if (bb_is_mixed(tree.species_id))
            tree.species_id = bb_db_species_of_group(
                inventory->db, bb_uniform(0, n) < 0.5f ? BB_SPECIES_CONIFER : BB_SPECIES_BROADLEAF);
        bb_complete_tree(&tree);
        status = bb_inventory_plant(inventory, tree, NULL, err);
    }
    bb_report_assume(report,
                     "Trees were placed at the tops of %s, which misses those under the canopy. Only their "
                     "heights are measured; their species is %s.",
                     inventory->def->inventory.canopy_model,
                     inventory->usual_species_id ? "--default-species" : "their stand's, or else conifer");
    return status == BB_OK ? derive(inventory, cells, inventory->def->inventory.canopy_model, first_id,
                                    replaced, report, err)
                           : status;
}

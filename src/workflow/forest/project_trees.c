#include "src/workflow/forest/project_trees.h"

#include <inttypes.h>

#include "db/forest.h"
#include "db/rasters.h"
#include "db/states.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/forest/species.h"
#include "src/forest/trees.h"

// Above any real tree or stand: they catch a value typed in another unit.
#define MAX_HEIGHT_M 150
#define MAX_CROWN_RADIUS_M 50
#define MAX_DBH_CM 1500
#define MAX_FINE_FUEL_KG 1e5
#define MAX_DENSITY_KG_M3 10

// What the generator needs for the plots that touch one extent.
typedef struct {
    bb_landscape land;
    bb_stand *stands;
    bb_forest forest;
} forest_part;

static void forest_part_free(forest_part *part) {
    bb_landscape_free(&part->land);
    g_free(part->stands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(forest_part, forest_part_free)

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

const char *bb_stand_fault(const bb_stand *stand) {
    if (!bb_species_by_id(stand->species_id)) return "species_id";
    if (!within(stand->cover_frac, 0, 1)) return "cover_pct";
    if (!within(stand->height_m, 0, MAX_HEIGHT_M)) return "height_m";
    if (!within(stand->base_m, 0, stand->height_m) ||
        (stand->cover_frac > 0 && stand->base_m == stand->height_m))
        return "base_m, which must be below height_m";
    if (!within(stand->stems_ha, 0, 1e6)) return "stems_ha";
    if (!within(stand->dbh_cm, 0, MAX_DBH_CM)) return "dbh_cm";
    if (!within(stand->age_years, 0, 1e4)) return "age_years";
    if (!within(stand->site_frac, 0, 3)) return "site_frac";
    return within(stand->density_kg_m3, 0, MAX_DENSITY_KG_M3) ? NULL : "density_kg_m3";
}

const char *bb_tree_fault(const bb_tree *tree) {
    if (!bb_species_by_id(tree->species_id) || bb_is_mixed(tree->species_id)) return "species_id";
    if (!(tree->dbh_cm > 0 && tree->dbh_cm <= MAX_DBH_CM)) return "dbh_cm";
    if (!(tree->height_m > 0 && tree->height_m <= MAX_HEIGHT_M)) return "height_m";
    if (!(tree->crown_base_m >= 0 && tree->crown_base_m < tree->height_m)) {
        return "crown_base_m, which must be below height_m";
    }
    if (!(tree->crown_radius_m > 0 && tree->crown_radius_m <= MAX_CROWN_RADIUS_M)) return "crown_radius_m";
    return within(tree->fine_fuel_kg, 0, MAX_FINE_FUEL_KG) ? NULL : "fine_fuel_kg";
}

static bb_status check_stands(const bb_db *db, const bb_stand *stands, size_t count, bb_error *err) {
    const size_t imported =
        bb_db_state_id(db) == BB_FIRST_STATE ? bb_db_stand_count(db) : MAX(count, bb_db_stand_count(db));
    for (size_t i = 0; i < imported; i++) {
        if (i == count || (size_t)stands[i].id != i + 1) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s: stand %zu was deleted from the layer 'stands'; import again, and remove trees "
                "with a plan instead",
                bb_db_path(db), i + 1);
        }
        const char *field = bb_stand_fault(&stands[i]);
        if (field) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s: stand %zu has an impossible %s; correct it in the layer 'stands'",
                           bb_db_path(db), i + 1, field);
        }
    }
    if (count == imported) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s: stand %d was added to the layer 'stands', whose outlines place no trees; delete it, and "
        "change the canopy or land cover that you import instead",
        bb_db_path(db), stands[imported].id);
}

bb_status bb_project_read_stands(bb_db *db, bb_stand **stands, size_t *count, bb_error *err) {
    const bb_status status = bb_db_read_stands(db, stands, count, err);
    return status == BB_OK ? check_stands(db, *stands, *count, err) : status;
}

static bb_status read_forest(bb_db *db, bb_extent extent, forest_part *part, bb_error *err) {
    const bb_plot_grid plots = bb_db_plot_grid(db);
    size_t count = 0;
    const bb_status status = bb_project_read_stands(db, &part->stands, &count, err);
    if (status != BB_OK) return status;
    part->forest =
        (bb_forest){.land = &part->land, .stands = part->stands, .stand_count = count, .plots = plots};
    return bb_db_read_layers(db, bb_whole_plots_extent(plots, extent), BB_DB_STAND_IDS, &part->land, err);
}

bb_status bb_project_estimate_trees(bb_db *db, bb_extent extent, double *count, bb_error *err) {
    g_auto(forest_part) part = {0};
    const bb_status status = read_forest(db, extent, &part, err);
    *count = status == BB_OK ? (double)bb_estimate_tree_count(&part.forest, extent) : 0;
    return status;
}

bb_status bb_project_check_tree(const bb_db *db, bb_tree *tree, bb_error *err) {
    tree->plot_id = bb_plot_at(bb_db_plot_grid(db), tree->east_m, tree->north_m);
    const bool has_stand = tree->stand_id >= 0 && (size_t)tree->stand_id <= bb_db_stand_count(db);
    const char *field = has_stand ? bb_tree_fault(tree) : "stand_id";
    if (!field) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: tree %" PRId64 " has an impossible %s; correct or delete it in the layer 'trees'",
                   bb_db_path(db), tree->id, field);
}

bb_status bb_project_stored_trees(bb_db *db, bb_extent extent, GArray *trees, bb_error *err) {
    bb_status status = bb_db_read_trees(db, extent, trees, err);
    for (guint i = 0; i < trees->len && status == BB_OK; i++)
        status = bb_project_check_tree(db, &g_array_index(trees, bb_tree, i), err);
    return status;
}

int bb_compare_tree_ids(const void *first, const void *second) {
    const int64_t a = ((const bb_tree *)first)->id, b = ((const bb_tree *)second)->id;
    return (a > b) - (a < b);
}

bb_status bb_project_trees(bb_db *db, bb_extent extent, bb_progress progress, GArray **trees, bb_error *err) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    g_auto(forest_part) part = {0};
    g_auto(bb_tree_list) generated = {0};
    g_autofree uint8_t *stored = NULL;
    *trees = NULL;
    bb_status status = read_forest(db, extent, &part, err);
    if (status == BB_OK) status = bb_db_read_stored_plots(db, &stored, err);
    if (status == BB_OK) status = bb_project_stored_trees(db, extent, all, err);
    if (status == BB_OK) status = bb_extent_trees(&part.forest, extent, stored, progress, &generated, err);
    if (status != BB_OK) return status;
    const bool has_both = all->len > 0 && generated.count > 0;
    g_array_append_vals(all, generated.trees, (guint)generated.count);
    if (has_both)
        g_array_sort(all, bb_compare_tree_ids);  // so that a fire does not depend on which plots are stored
    *trees = g_steal_pointer(&all);
    return BB_OK;
}

// Gives the ids of the plots that are flagged in `wanted` and not stored yet, and the extent of them all.
static bb_status list_unstored(bb_db *db, const uint8_t *wanted, GArray *ids, bb_extent *extent,
                               bb_error *err) {
    const bb_plot_grid plots = bb_db_plot_grid(db);
    g_autofree uint8_t *stored = NULL;
    const bb_status status = bb_db_read_stored_plots(db, &stored, err);
    *extent = bb_no_extent();
    for (int32_t id = 1; id <= plots.nx * plots.ny && status == BB_OK; id++) {
        if (!wanted[id - 1] || stored[id - 1]) continue;
        g_array_append_val(ids, id);
        *extent = bb_extent_joined(*extent, bb_plot_extent(plots, id));
    }
    return status;
}

static bb_status check_limit(const bb_db *db, const bb_forest *forest, const GArray *ids, bb_error *err) {
    size_t trees = 0;
    for (guint i = 0; i < ids->len; i++) {
        trees +=
            bb_estimate_tree_count(forest, bb_plot_extent(forest->plots, g_array_index(ids, int32_t, i)));
        if (trees <= BB_MAX_TREES_STORED_AT_ONCE) continue;
        const double plot_ha = forest->plots.side_m * forest->plots.side_m / 1e4;
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s: those %.0f ha hold more than the %d trees that can be stored at once; choose at most "
            "about %.0f ha with --area",
            bb_db_path(db), ids->len * plot_ha, BB_MAX_TREES_STORED_AT_ONCE, i * plot_ha);
    }
    return BB_OK;
}

static bb_status store_plots(bb_db *db, const uint8_t *wanted, bool is_limited, bb_progress progress,
                             int64_t *added, bb_error *err) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_auto(forest_part) part = {0};
    g_auto(bb_tree_list) list = {0};
    bb_extent extent;
    *added = 0;
    bb_status status = list_unstored(db, wanted, ids, &extent, err);
    if (status != BB_OK || ids->len == 0) return status;
    status = read_forest(db, extent, &part, err);
    if (status == BB_OK && is_limited) status = check_limit(db, &part.forest, ids, err);
    for (guint i = 0; i < ids->len && status == BB_OK; i++) {
        const int32_t id = g_array_index(ids, int32_t, i);
        list.count = 0;
        status = bb_plot_trees(&part.forest, id, &list, err);
        if (status == BB_OK && list.count > 0) status = bb_db_store_plot(db, id, list.trees, list.count, err);
        if (status == BB_OK)
            status = bb_report_progress(progress, "storing trees", (i + 1.0) / ids->len, err);
        *added += (int64_t)list.count;
    }
    return status;
}

static bb_grid plots_as_grid(const bb_db *db) {
    const bb_plot_grid plots = bb_db_plot_grid(db);
    return (bb_grid){plots.nx, plots.ny, plots.side_m, plots.west_m, plots.north_m};
}

bb_status bb_project_store_trees(bb_db *db, OGRGeometryH area, bb_progress progress, int64_t *added,
                                 bb_error *err) {
    g_autofree uint8_t *wanted = g_new0(uint8_t, bb_grid_cells(plots_as_grid(db)));
    const bb_status status = bb_rasterize_touched(area, plots_as_grid(db), wanted, err);
    return status == BB_OK ? store_plots(db, wanted, true, progress, added, err) : status;
}

bb_status bb_project_store_all_trees(bb_db *db, bb_progress progress, int64_t *added, bb_error *err) {
    g_auto(OGRGeometryH) map = bb_geometry_of_extent(bb_grid_extent(bb_db_grid(db)));
    return bb_project_store_trees(db, map, progress, added, err);
}

bb_status bb_project_store_plots(bb_db *db, const uint8_t *wanted, bb_error *err) {
    int64_t added;
    return store_plots(db, wanted, false, (bb_progress){0}, &added, err);
}

static bb_status add_stored_trees(bb_db *db, const uint8_t *wanted, GArray *trees, bb_error *err) {
    g_autoptr(GArray) stored = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    bb_status status = bb_db_read_trees(db, bb_grid_extent(bb_db_grid(db)), stored, err);
    for (guint i = 0; i < stored->len && status == BB_OK; i++) {
        bb_tree *tree = &g_array_index(stored, bb_tree, i);
        const int32_t plot_id = bb_plot_at(bb_db_plot_grid(db), tree->east_m, tree->north_m);
        if (plot_id == 0 || !wanted[plot_id - 1]) continue;
        status = bb_project_check_tree(db, tree, err);
        g_array_append_val(trees, *tree);
    }
    return status;
}

bb_status bb_project_trees_of_plots(bb_db *db, const uint8_t *wanted, GArray *trees, bb_error *err) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_auto(forest_part) part = {0};
    g_auto(bb_tree_list) generated = {0};
    bb_extent extent;
    bb_status status = add_stored_trees(db, wanted, trees, err);
    if (status == BB_OK) status = list_unstored(db, wanted, ids, &extent, err);
    if (status != BB_OK || ids->len == 0) return status;
    status = read_forest(db, extent, &part, err);
    for (guint i = 0; i < ids->len && status == BB_OK; i++)
        status = bb_plot_trees(&part.forest, g_array_index(ids, int32_t, i), &generated, err);
    g_array_append_vals(trees, generated.trees, (guint)generated.count);
    return status;
}

bb_status bb_project_report_stored(bb_db *db, json_t *report, bb_error *err) {
    g_autofree uint8_t *stored = NULL;
    int64_t trees = 0, plots = 0;
    bb_status status = bb_db_count_trees(db, &trees, err);
    if (status == BB_OK) status = bb_db_read_stored_plots(db, &stored, err);
    if (status != BB_OK) return status;
    for (size_t i = 0; i < bb_grid_cells(plots_as_grid(db)); i++) plots += stored[i];
    json_object_set_new(report, "stored_trees", json_integer(trees));
    json_object_set_new(report, "stored_plots", json_integer(plots));
    return BB_OK;
}

bb_status bb_project_record_run(bb_db *db, const bb_db_run *run, int64_t *run_id, bb_error *err) {
    uint8_t *reached = g_new0(uint8_t, bb_grid_cells(plots_as_grid(db)));
    for (size_t i = 0; i < run->tree_count; i++) {
        const int32_t plot_id = run->trees[i].plot_id;
        if (plot_id > 0 && isfinite(run->fates[i].reached_s)) reached[plot_id - 1] = 1;
    }
    const bb_status status = bb_project_store_plots(db, reached, err);
    g_free(reached);
    return status == BB_OK ? bb_db_add_run(db, run, run_id, err) : status;
}

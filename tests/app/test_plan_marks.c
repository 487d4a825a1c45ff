// Storing marks, and treating trees by them with the project closed, as the viewer does.
#include <glib/gstdio.h>

#include "db/forest.h"
#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/forest/plots.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/scene/coupled_patches.h"
#include "src/workflow/scene/front_scene.h"
#include "tests/core/forest_scene.h"

static char *path;
static bb_landscape land;
static bb_plot_grid plots;
static GArray *forest;  // of bb_tree

// Four plots of conifers, north and east of the origin, none of them stored.
static void make_project(void) {
    land = scene_land(8, 8, 30, (scene_canopy){BB_SPECIES_CONIFER, 0.6f, 18, 6, 0.1f});
    land.grid.west_m = 0, land.grid.north_m = 240;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_crs_parse("EPSG:3857", &crs, NULL) == BB_OK);
    land.crs_wkt = bb_crs_to_wkt(crs);
    bb_stand_table table = scene_stands(&land);
    plots = bb_plot_grid_for(land.grid, 1);
    const bb_db_contents contents = {.land = &land,
                                     .species = bb_species_by_id(1),
                                     .species_count = 1,
                                     .stands = table.stands,
                                     .stand_count = table.count,
                                     .plots = plots};
    g_autoptr(bb_db) db = NULL;
    REQUIRE(bb_db_create(path, &contents, &db, NULL) == BB_OK && bb_db_commit(db, NULL) == BB_OK);
    bb_db_close(db);
    bb_stand_table_free(&table);
    REQUIRE(bb_db_open(path, BB_DB_READ, &db, NULL) == BB_OK);
    REQUIRE(bb_project_trees(db, bb_grid_extent(land.grid), (bb_progress){0}, &forest, NULL) == BB_OK);
    REQUIRE(bb_read_stands_of_land(db, &land, NULL) == BB_OK);
}

// Every `step`th tree of the north-west cell, last first.
static GArray *marks_in_corner(guint step, bool cut) {
    GArray *marks = bb_marks_new();
    for (guint i = 0, found = 0; i < forest->len; i++) {
        const bb_marked_tree marked = {g_array_index(forest, bb_tree, i), cut};
        if (marked.tree.east_m < 30 && marked.tree.north_m > 210 && found++ % step == 0)
            g_array_prepend_val(marks, marked);
    }
    return marks;
}

static GArray *treating(const char *action, const char *wkt) {
    GArray *treatments = bb_treatments_new();
    bb_treatment added = {.id = 1,
                          .action = g_strdup(action),
                          .width_m = NAN,
                          .to_cover_pct = NAN,
                          .to_stems_ha = 100,
                          .prune_height_m = NAN,
                          .crew = BB_NO_CREW};
    REQUIRE(OGR_G_CreateFromWkt((char **)&wkt, NULL, &added.geometry) == OGRERR_NONE);
    return g_array_append_val(treatments, added);
}

static bb_status store(const char *name, const GArray *marks, bool replace, bb_error *err) {
    g_autoptr(GArray) none = bb_treatments_new();
    json_auto_t *report = bb_report_new();
    return bb_plan_store(path, &(bb_plan_to_store){name, "a test", none, marks, replace}, report, err);
}

// -1 if there is no such plan.
static int stored_marks(const char *name, int64_t *stored_trees) {
    g_autoptr(bb_db) db = NULL;
    g_autoptr(GArray) treatments = bb_treatments_new();
    g_autoptr(GArray) marks = bb_marks_new();
    REQUIRE(bb_db_open(path, BB_DB_READ, &db, NULL) == BB_OK &&
            bb_db_count_trees(db, stored_trees, NULL) == BB_OK);
    return bb_plan_read(db, name, treatments, marks, NULL) == BB_OK ? (int)marks->len : -1;
}

static void a_plan_is_stored_whole_with_its_plots_or_not_at_all(void) {
    g_autoptr(GArray) all = marks_in_corner(1, true);
    g_autoptr(GArray) moved = marks_in_corner(2, false);
    g_array_index(moved, bb_marked_tree, 0).tree.east_m += 0.5;
    bb_error err;
    int64_t trees, in_plot = 0;
    CHECK(store("a", moved, false, &err) == BB_BAD_INPUT &&
          strstr(err.message, "moved, deleted or replaced"));
    CHECK(store("Baseline", all, false, &err) == BB_BAD_INPUT && strstr(err.message, "reserved"));
    CHECK(store("a", NULL, false, &err) == BB_BAD_INPUT && strstr(err.message, "empty"));
    CHECK(stored_marks("a", &trees) == -1 && trees == 0);

    CHECK(store("a", all, false, NULL) == BB_OK);
    CHECK(store("a", all, false, &err) == BB_BAD_INPUT && strstr(err.message, "already has"));
    CHECK(store("a", moved, true, NULL) == BB_BAD_INPUT);
    for (guint i = 0; i < forest->len; i++) in_plot += g_array_index(forest, bb_tree, i).plot_id == 1;
    CHECK(stored_marks("a", &trees) == (int)all->len && trees == in_plot);

    g_array_set_size(all, 2);
    CHECK(store("a", all, true, NULL) == BB_OK && stored_marks("a", &trees) == 2);
    g_array_index(all, bb_marked_tree, 1) = g_array_index(all, bb_marked_tree, 0);
    CHECK(store("a", all, true, &err) == BB_BAD_INPUT && strstr(err.message, "two marks"));
}

static bb_status add_trees(const void *user, int32_t plot_id, GArray *trees, bb_error *err) {
    (void)user, (void)err;
    for (guint i = 0; i < forest->len; i++) {
        const bb_tree *tree = &g_array_index(forest, bb_tree, i);
        if (tree->plot_id == plot_id) g_array_append_val(trees, *tree);
    }
    return BB_OK;
}

static bb_plan_shape shape_of(const GArray *treatments, const GArray *marks) {
    json_auto_t *report = bb_report_new();
    const bb_plan_site site = {.grid = land.grid, .plots = plots, .add_trees = add_trees};
    bb_plan_shape shape;
    REQUIRE(bb_plan_shape_of(&site, "a test", treatments, marks, &shape, report, NULL) == BB_OK);
    return shape;
}

static void trees_that_are_cleared_anyway_do_not_count_as_cut(void) {
    g_autoptr(GArray) half = treating("clear", "POLYGON ((0 210, 15 210, 15 240, 0 240, 0 210))");
    g_autoptr(GArray) west = marks_in_corner(1, true);
    g_autoptr(GArray) east = bb_marks_new();
    for (guint i = west->len; i-- > 0;) {
        if (g_array_index(west, bb_marked_tree, i).tree.east_m < 15) continue;
        g_array_append_val(east, g_array_index(west, bb_marked_tree, i));
        g_array_remove_index(west, i);
    }
    g_auto(bb_plan_shape) idle = shape_of(half, west);
    g_auto(bb_plan_shape) rest = shape_of(half, east);
    CHECK(idle.trees_cut > 0 && idle.cuts->len == 0);
    REQUIRE(rest.cuts->len == 1);
    const bb_cut_share share = g_array_index(rest.cuts, bb_cut_cell, 0).share;
    CHECK(share.crown_area_frac == 1 && share.fuel_frac == 1);
}

static void the_closed_project_leaves_the_same_trees_as_the_open_one(void) {
    g_autoptr(GArray) thinning = treating("thin", "POLYGON ((0 140, 100 140, 100 240, 0 240, 0 140))");
    g_autoptr(GArray) marks = marks_in_corner(1, true);
    for (guint i = 0; i < marks->len; i += 2) g_array_index(marks, bb_marked_tree, i).cut = false;
    const bb_grid window = {120, 120, 2, 0, 240};
    g_auto(bb_plan_shape) closed = shape_of(thinning, marks);
    g_auto(bb_plan_shape) open = {0};
    g_autoptr(bb_db) db = NULL;
    json_auto_t *report = bb_report_new();
    REQUIRE(bb_db_open(path, BB_DB_READ, &db, NULL) == BB_OK);
    REQUIRE(bb_plan_shape_make(db, "b", "a test", thinning, marks, &open, report, NULL) == BB_OK);

    g_autoptr(GArray) shown = g_array_copy(forest);
    g_autoptr(GArray) burned = g_array_copy(forest);
    g_auto(bb_treated_patches) a = {0};
    g_auto(bb_treated_patches) b = {0};
    REQUIRE(bb_coupled_treat_on(&land, &closed, window, NULL, shown, &a, NULL) == BB_OK);
    REQUIRE(bb_coupled_treat(db, &open, window, NULL, burned, &b, NULL) == BB_OK);
    REQUIRE(shown->len == burned->len);
    CHECK(a.cut_at[0].fuel_frac > 0 && a.cut_at[0].fuel_frac == b.cut_at[0].fuel_frac &&
          a.cut_at[15].fuel_frac == 0);
    size_t on_hectare = 0, kept = 0, cut = 0, differing = 0;
    for (guint i = 0; i < shown->len; i++) {
        const bb_tree *tree = &g_array_index(shown, bb_tree, i);
        const bb_marked_tree *marked = bb_mark_among(closed.marks, tree->id);
        differing += tree->id != g_array_index(burned, bb_tree, i).id;
        on_hectare += tree->east_m < 100 && tree->north_m > 140;
        kept += marked && !marked->cut;
        cut += marked && marked->cut;
    }
    CHECK(differing == 0 && on_hectare == 100 && cut == 0 && kept == (marks->len + 1) / 2);
}

int main(void) {
    bb_gis_init();
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    path = g_build_filename(folder, "site.gpkg", NULL);
    make_project();
    RUN(trees_that_are_cleared_anyway_do_not_count_as_cut());
    RUN(the_closed_project_leaves_the_same_trees_as_the_open_one());
    RUN(a_plan_is_stored_whole_with_its_plots_or_not_at_all());
    g_array_unref(forest);
    bb_landscape_free(&land);
    g_remove(path);
    g_rmdir(folder);
    g_free(path);
    return check_summary();
}

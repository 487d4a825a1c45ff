// The project file across formats, and its stored trees against the generator's.
#include <glib/gstdio.h>
#include <sqlite3.h>
#include <string.h>

#include "db/schema.h"
#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/forest/species.h"
#include "src/forest/trees.h"
#include "src/workflow/forest/project_trees.h"
#include "tests/check.h"

static const bb_grid grid = {.nx = 10, .ny = 7, .cell_m = 30, .west_m = 500010, .north_m = 4100010};
static const bb_stand stands[] = {{1, 1, 0.6F, 18, 3, 0.12F, .area_ha = 2.1},
                                  {2, 3, 0.4F, 22.3F, 9.1F, 0.04F, .area_ha = 2.1}};
static char *path;

static const char add_table[] = "CREATE TABLE notes (note TEXT); INSERT INTO notes SELECT name FROM states";

// Stripes of bare ground and two stands.
static bb_forest forest_on(bb_landscape *land) {
    REQUIRE(bb_landscape_init(land, grid, NULL) == BB_OK);
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_crs_parse("EPSG:32611", &crs, NULL) == BB_OK);
    land->crs_wkt = bb_crs_to_wkt(crs);
    for (size_t cell = 0; cell < bb_grid_cells(grid); cell++) {
        land->fuel[cell] = 165;
        land->stand[cell] = (int32_t)(cell % 3);
    }
    return (bb_forest){land, stands, G_N_ELEMENTS(stands), bb_plot_grid_for(grid, 7)};
}

static void make_project(void) {
    bb_landscape land;
    const bb_forest forest = forest_on(&land);
    bb_species species[BB_SPECIES_GROUPS];
    for (int i = 0; i < BB_SPECIES_GROUPS; i++) species[i] = *bb_species_by_id(i + 1);
    const bb_db_contents contents = {
        &land, species, BB_SPECIES_GROUPS, stands, forest.stand_count, forest.plots, .replaces = false};
    g_autoptr(bb_db) db = NULL;
    g_unlink(path);
    REQUIRE(bb_db_create(path, &contents, &db, NULL) == BB_OK && bb_db_commit(db, NULL) == BB_OK);
    bb_landscape_free(&land);
}

static char *file_checksum(void) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    REQUIRE(g_file_get_contents(path, &bytes, &size, NULL));
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

static bool file_matches(const char *checksum) {
    g_autofree char *now = file_checksum();
    return strcmp(now, checksum) == 0;
}

// As another program would run it. Gives the first number of its result, or -1.
static int64_t run_sql(const char *query) {
    sqlite3 *sql = NULL;
    sqlite3_stmt *row = NULL;
    REQUIRE(sqlite3_open(path, &sql) == SQLITE_OK);
    REQUIRE(sqlite3_prepare_v2(sql, query, -1, &row, NULL) == SQLITE_OK);
    const int64_t number = sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int64(row, 0) : -1;
    REQUIRE(sqlite3_finalize(row) == SQLITE_OK);
    sqlite3_close(sql);
    return number;
}

// Opens the project as a later release would, whose format has the steps of `added`, which ends in NULL.
static bb_status open_later(bb_db_access access, const char *const *added, bb_db **db, bb_error *err) {
    const bb_db_schema now = bb_db_current_schema();
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(char *));
    g_array_append_vals(steps, now.steps, now.version);
    g_array_append_vals(steps, added, g_strv_length((char **)added));
    return bb_db_open_as(path, access, (bb_db_schema){(const char **)steps->data, (int)steps->len}, db, err);
}

static void upgrade(void) {
    g_autoptr(bb_db) db = NULL;
    const char *const added[] = {add_table, "ALTER TABLE notes ADD colour TEXT DEFAULT 'red'", NULL};
    REQUIRE(open_later(BB_DB_WRITE, added, &db, NULL) == BB_OK && bb_db_commit(db, NULL) == BB_OK);
}

static void a_writer_upgrades_step_by_step_and_once(void) {
    make_project();
    upgrade();
    upgrade();
    CHECK(run_sql("SELECT max(version) FROM backburn_schema") == bb_db_current_schema().version + 2);
    CHECK(run_sql("SELECT count(*) FROM notes WHERE note = 'as imported' AND colour = 'red'") == 1);
    CHECK(run_sql("SELECT count(*) FROM stands") == 2);
}

static void an_upgrade_that_is_not_committed_leaves_the_file(bb_db_access access) {
    make_project();
    g_autofree char *before = file_checksum();
    bb_db *db = NULL;
    const char *const added[] = {"UPDATE project SET import_report = 'upgraded'", NULL};
    REQUIRE(open_later(access, added, &db, NULL) == BB_OK);
    g_autofree char *report = NULL;
    CHECK(bb_db_read_import_report(db, &report, NULL) == BB_OK && strcmp(report, "upgraded") == 0);
    CHECK(bb_db_schema_version(db) == bb_db_current_schema().version + 1);
    g_autoptr(GArray) trees = NULL;
    CHECK(bb_project_trees(db, bb_grid_extent(grid), (bb_progress){0}, &trees, NULL) == BB_OK && trees->len);
    bb_db_close(db);
    CHECK(file_matches(before));
}

static void a_failing_step_changes_nothing(bb_db_access access) {
    make_project();
    g_autofree char *before = file_checksum();
    g_autoptr(bb_db) db = NULL;
    bb_error err;
    const char *const added[] = {add_table, "DELETE FROM plots; DELETE FROM no_such_table", NULL};
    CHECK(open_later(access, added, &db, &err) != BB_OK && !db && strstr(err.message, path));
    CHECK(file_matches(before));
}

static void a_newer_format_is_refused_untouched(bb_db_access access) {
    make_project();
    upgrade();
    run_sql("PRAGMA journal_mode = WAL");  // which a writer would otherwise undo
    g_autofree char *before = file_checksum();
    g_autoptr(bb_db) db = NULL;
    bb_error err;
    CHECK(bb_db_open(path, access, &db, &err) == BB_BAD_INPUT && strstr(err.message, "newer release"));
    CHECK(file_matches(before));
}

static GArray *project_trees(void) {
    g_autoptr(bb_db) db = NULL;
    GArray *trees = NULL;
    REQUIRE(bb_db_open(path, BB_DB_READ, &db, NULL) == BB_OK);
    REQUIRE(bb_project_trees(db, bb_grid_extent(grid), (bb_progress){0}, &trees, NULL) == BB_OK);
    return trees;
}

static int64_t store(bb_extent extent) {
    g_autoptr(bb_db) db = NULL;
    g_auto(OGRGeometryH) area = bb_geometry_of_extent(extent);
    int64_t added = 0;
    REQUIRE(bb_db_open(path, BB_DB_WRITE, &db, NULL) == BB_OK);
    REQUIRE(bb_project_store_trees(db, area, (bb_progress){0}, &added, NULL) == BB_OK);
    REQUIRE(bb_db_commit(db, NULL) == BB_OK);
    return added;
}

static bool same_tree(const bb_tree *a, const bb_tree *b) {
    return a->id == b->id && a->east_m == b->east_m && a->north_m == b->north_m && a->plot_id == b->plot_id &&
           a->stand_id == b->stand_id && a->species_id == b->species_id && a->dbh_cm == b->dbh_cm &&
           a->height_m == b->height_m && a->crown_base_m == b->crown_base_m &&
           a->crown_radius_m == b->crown_radius_m && a->fine_fuel_kg == b->fine_fuel_kg &&
           a->shape_seed == b->shape_seed;
}

static bool project_holds(const bb_tree_list *wanted) {
    g_autoptr(GArray) trees = project_trees();
    bool is_same = trees->len == wanted->count;
    for (guint i = 0; i < trees->len && is_same; i++) {
        is_same = same_tree(&g_array_index(trees, bb_tree, i), &wanted->trees[i]);
    }
    return is_same;
}

static void trees_are_the_generators_however_many_are_stored(void) {
    make_project();
    bb_landscape land;
    const bb_forest forest = forest_on(&land);
    bb_tree_list generated = {0};
    REQUIRE(bb_extent_trees(&forest, bb_grid_extent(grid), NULL, (bb_progress){0}, &generated, NULL) ==
            BB_OK);
    CHECK(project_holds(&generated));
    const int64_t in_one_plot = store(bb_extent_grown(bb_plot_extent(forest.plots, 2), -50));
    CHECK(in_one_plot > 0 && run_sql("SELECT count(*) FROM trees WHERE plot_id = 2") == in_one_plot);
    CHECK(project_holds(&generated));
    CHECK(in_one_plot + store(bb_grid_extent(grid)) == (int64_t)generated.count);
    CHECK(project_holds(&generated));
    bb_tree_list_free(&generated);
    bb_landscape_free(&land);
}

static void stored_trees_win(void) {
    make_project();
    const int64_t stored = store(bb_grid_extent(grid));
    const int64_t felled = run_sql("SELECT count(*) FROM trees WHERE plot_id = 1");
    run_sql("DELETE FROM trees WHERE plot_id = 1");
    run_sql("UPDATE trees SET height_m = 77 WHERE id = (SELECT min(id) FROM trees)");
    CHECK(store(bb_grid_extent(grid)) == 0);
    g_autoptr(GArray) trees = project_trees();
    CHECK(felled > 0 && trees->len == stored - felled);
    CHECK(g_array_index(trees, bb_tree, 0).height_m == 77);
}

int main(void) {
    g_autofree char *folder = g_dir_make_tmp("backburn-test-XXXXXX", NULL);
    REQUIRE(folder);
    path = g_build_filename(folder, "forêt d'essai.gpkg", NULL);
    bb_gis_init();
    RUN(a_writer_upgrades_step_by_step_and_once());
    for (bb_db_access access = BB_DB_READ; access <= BB_DB_WRITE; access++) {
        RUN(an_upgrade_that_is_not_committed_leaves_the_file(access));
        RUN(a_failing_step_changes_nothing(access));
        RUN(a_newer_format_is_refused_untouched(access));
    }
    RUN(trees_are_the_generators_however_many_are_stored());
    RUN(stored_trees_win());
    g_unlink(path);
    CHECK(g_rmdir(folder) == 0);  // so nothing was left beside the project
    g_free(path);
    return check_summary();
}

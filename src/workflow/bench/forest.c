#include "src/workflow/bench/forest.h"

#include <glib/gstdio.h>
#include <omp.h>

#include "backburn/backburn.h"
#include "db/sites.h"
#include "gis/crs.h"
#include "src/forest/species.h"
#include "src/forest/stand_growth.h"
#include "src/forest/stands.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/grow/steps.h"

enum { SIDE_CELLS = 116 };  // of 30 m, at 864 trees a hectare

static bb_status make_project(const char *path, bb_error *err) {
    bb_landscape land = {0};
    bb_stand_table table = {0};
    g_auto(OGRSpatialReferenceH) crs = NULL;
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_crs_parse("EPSG:32611", &crs, err);
    if (status == BB_OK)
        status = bb_landscape_init(&land, (bb_grid){SIDE_CELLS, SIDE_CELLS, 30, 5e5, 5e6}, err);
    if (status != BB_OK) return status;
    land.crs_wkt = bb_crs_to_wkt(crs);
    for (size_t cell = 0; cell < bb_grid_cells(land.grid); cell++) {
        land.fuel[cell] = 165;
        land.canopy_cover_frac[cell] = 0.7f;
        land.canopy_height_m[cell] = 18;
        land.canopy_base_m[cell] = 4;
        land.canopy_density_kg_m3[cell] = 0.15f;
    }
    status = bb_stands_from_landscape(&land, &table, err);
    const bb_db_contents contents = {
        &land,        bb_species_by_id(1), BB_SPECIES_GROUPS,
        table.stands, table.count,         .plots = bb_plot_grid_for(land.grid, 1)};
    if (status == BB_OK) status = bb_db_create(path, &contents, &db, err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    bb_stand_table_free(&table);
    bb_landscape_free(&land);
    return status;
}

typedef struct {
    json_t *rows;
    GTimer *timer;
    size_t trees;
} watch;

static void note(const watch *own, const char *step) {
    json_array_append_new(own->rows, json_pack("{ss ss si so}", "scene", "forest", "step", step, "threads",
                                               omp_get_max_threads(), "compute_s",
                                               bb_json_number(g_timer_elapsed(own->timer, NULL), 3)));
    g_timer_start(own->timer);
}

static bb_status time_growth(const char *path, watch *own, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    g_auto(bb_woodland) wood = {0};
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(bb_site_row));
    bb_status status = bb_project_open(path, BB_DB_WRITE, NULL, &db, err);
    if (status == BB_OK) status = bb_woodland_read(db, true, &wood, err);
    if (status != BB_OK) return status;
    note(own, "read them");
    own->trees = wood.trees.count;
    wood.land.stands[0] = bb_completed_stand(wood.land.stands[0]);
    status = bb_woodland_grow_a_year(&wood, sites, err);
    note(own, "grow a year");
    if (status == BB_OK) status = bb_woodland_refresh(&wood, err);
    if (status == BB_OK) status = bb_woodland_save(db, &wood, "benchmark", err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    note(own, "derive the canopy, and store the new state");
    return status;
}

bb_status bb_bench_forest_report(int threads, bb_progress progress, char **report, bb_error *err) {
    if (threads > 0) omp_set_num_threads(threads);
    bb_gis_init();
    g_autofree char *folder = g_dir_make_tmp("backburn-bench-XXXXXX", NULL);
    if (!folder) return bb_fail(err, BB_IO_ERROR, "cannot make a folder in %s; set TMPDIR", g_get_tmp_dir());
    g_autofree char *path = g_build_filename(folder, "forest.gpkg", NULL);
    json_auto_t *rows = json_array();
    bb_status status = make_project(path, err);
    g_autoptr(GTimer) timer = g_timer_new();
    watch own = {rows, timer, 0};
    if (status == BB_OK) status = bb_store_trees(&(bb_trees_def){path, .progress = progress}, NULL, err);
    note(&own, "generate and store the trees");
    if (status == BB_OK) status = time_growth(path, &own, err);
    for (size_t n = 0; n < json_array_size(rows); n++)
        json_object_set_new(json_array_get(rows, n), "trees", json_integer((json_int_t)own.trees));
    VSIRmdirRecursive(folder);
    return status == BB_OK ? bb_report_to_text(rows, report, err) : status;
}

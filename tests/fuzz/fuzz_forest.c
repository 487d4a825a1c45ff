// Inventories, and an outside growth model's answer, on a project of 40 x 40 m.
#include <string.h>

#include "db/connection.h"
#include "db/forest.h"
#include "db/sites.h"
#include "gis/crs.h"
#include "src/forest/plots.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/grow/steps.h"
#include "src/workflow/inventory/inventory.h"
#include "src/workflow/inventory/species_names.h"
#include "tests/core/forest_scene.h"
#include "tests/fuzz/fuzz.h"

#define SUCCEEDS(call) FUZZ_REQUIRE((call) == BB_OK || puts(fuzz_error.message) < 0)

static bb_db *project;

static void close_project(void) {
    bb_db_close(project);
}

// Its south-west corner is at 0, 0, in degrees and in metres.
static bb_woodland new_woodland(void) {
    bb_woodland wood = {.land = scene_land(4, 4, 10, (scene_canopy){BB_SPECIES_CONIFER, 0.3f, 16, 2, 0.1f})};
    wood.land.grid.west_m = 0, wood.land.grid.north_m = 40;
    const bb_stand_table table = scene_stands(&wood.land);
    wood.land.stands = table.stands, wood.land.stand_count = table.count;
    wood.plots = bb_plot_grid_for(wood.land.grid, 1);
    return wood;
}

static void open_project(void) {
    if (project) return;
    const char *path = fuzz_path("site.gpkg");
    g_auto(bb_woodland) wood = new_woodland();
    g_auto(OGRSpatialReferenceH) crs = NULL;
    SUCCEEDS(bb_crs_parse("+proj=tmerc +datum=WGS84", &crs, &fuzz_error));
    wood.land.crs_wkt = bb_crs_to_wkt(crs);
    const bb_db_contents contents = {&wood.land,       bb_species_by_id(1),   bb_builtin_species_count(),
                                     wood.land.stands, wood.land.stand_count, .plots = wood.plots};
    g_autoptr(bb_db) made = NULL;
    SUCCEEDS(bb_db_create(path, &contents, &made, &fuzz_error));
    SUCCEEDS(bb_db_commit(made, &fuzz_error));
    g_clear_pointer(&made, bb_db_close);
    SUCCEEDS(bb_db_open(path, BB_DB_WRITE, &project, &fuzz_error));
    FUZZ_REQUIRE(atexit(close_project) == 0);
}

// What a project could not be read with again.
static void check_forest(const bb_woodland *wood) {
    const char *fault = NULL;
    for (size_t n = 0; n < wood->trees.count && !fault; n++) fault = bb_tree_fault(&wood->trees.trees[n]);
    for (size_t n = 0; n < wood->land.stand_count && !fault; n++)
        fault = bb_stand_fault(&wood->land.stands[n]);
    if (fault) g_error("an impossible %s was accepted", fault);
    for (size_t cell = 0; cell < bb_grid_cells(wood->land.grid); cell++) {
        FUZZ_REQUIRE(fuzz_within(wood->land.canopy_cover_frac[cell], 0, 1));
        FUZZ_REQUIRE(isfinite(wood->land.canopy_height_m[cell] + wood->land.canopy_base_m[cell] +
                              wood->land.canopy_density_kg_m3[cell]));
    }
}

// NULL for a part that is empty or not there.
static const char *part_as_file(char **parts, guint index, const char *name) {
    return index < g_strv_length(parts) && *parts[index] ? fuzz_file(name, parts[index], strlen(parts[index]))
                                                         : NULL;
}

// Each row of a table becomes the fields of a strip across the map, as if GDAL had read it.
static void draw_stands(bb_records *stands) {
    stands->features =
        (bb_features){g_new(bb_feature, stands->count), .count = stands->count,
                      .field_names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    for (guint c = 0; c < stands->keys->len; c++)
        g_hash_table_insert(stands->features.field_names, stands->keys->pdata[c],
                            g_strdup(stands->table.columns[c]));
    for (size_t n = 0; n < stands->count; n++) {
        bb_feature *strip = &stands->features.items[n];
        *strip = (bb_feature){.id = (int64_t)n,
                              .fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
        g_autofree char *outline =
            g_strdup_printf("POLYGON ((0 0, 40 0, 40 %zu0, 0 %zu0, 0 0))", n + 1, n + 1);
        OGR_G_CreateFromWkt(&(char *){outline}, NULL, &strip->geometry);
        char **cells = g_array_index(stands->table.rows, bb_table_row, n).cells;
        for (guint c = 0; c < stands->keys->len; c++)
            if (*cells[c]) g_hash_table_insert(strip->fields, stands->keys->pdata[c], g_strdup(cells[c]));
    }
    bb_table_free(&stands->table);
}

static bb_status read_files(const bb_import_def *def, bb_inventory_files *files, bb_error *err) {
    const bb_inventory_def *given = &def->inventory;
    const char *const paths[] = {given->trees, given->sample_plots, given->stands};
    bb_records *const records[] = {&files->trees, &files->plots, &files->stands, NULL};
    bb_status status = given->species ? bb_species_table_read(given->species, &files->species, err) : BB_OK;
    for (int n = 0; records[n] && status == BB_OK; n++)
        if (paths[n]) status = bb_records_read(paths[n], def, bb_db_crs_wkt(project), false, records[n], err);
    if (status == BB_OK && given->stands) draw_stands(&files->stands);
    return status == BB_OK ? bb_check_named_columns(given, (const bb_records *const *)records, err) : status;
}

// As bb_inventory_store, but without writing the forest.
static bb_status change_forest(const bb_import_def *def, const bb_inventory_files *files, bb_error *err) {
    json_auto_t *report = json_pack("{s[] s[]}", "warnings", "assumptions");
    g_auto(bb_woodland) wood = {0};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(bb_site_row));
    bb_inventory inventory = {def,
                              files,
                              project,
                              &wood,
                              .stand_names = names,
                              .labels = labels,
                              .sites = sites,
                              .next_tree_id = 1};
    bb_status status = bb_project_read_species(project, err);
    if (status == BB_OK && def->inventory.species)
        status = bb_species_table_store(project, def->inventory.species, &files->species, report, err);
    // Reading the rasters back is slow, and only new species can change what they give.
    if (def->inventory.species) {
        if (status == BB_OK) status = bb_woodland_read(project, false, &wood, err);
    } else {
        wood = new_woodland();
        wood.land.crs_wkt = strdup(bb_db_crs_wkt(project));
        SUCCEEDS(bb_db_read_stored_plots(project, &wood.stored, &fuzz_error));
    }
    g_ptr_array_set_size(names, (int)wood.land.stand_count);
    if (status == BB_OK && def->inventory.stands) status = bb_inventory_add_stands(&inventory, report, err);
    if (status == BB_OK && def->inventory.trees) status = bb_inventory_add_trees(&inventory, report, err);
    if (status == BB_OK) check_forest(&wood);
    return status;
}

// Form feeds part the trees, the sample plots, the stands, the species and --columns.
bool fuzz_inventory(const char *bytes, G_GNUC_UNUSED size_t size) {
    open_project();
    g_auto(GStrv) parts = g_strsplit(bytes, "\f", 5);
    bb_import_def def = bb_default_import_def();
    def.source_crs = "+proj=tmerc +datum=WGS84";
    def.inventory.trees = part_as_file(parts, 0, "trees.csv");
    def.inventory.sample_plots = part_as_file(parts, 1, "plots.csv");
    def.inventory.stands = part_as_file(parts, 2, "stands.csv");
    def.inventory.species = part_as_file(parts, 3, "species.csv");
    def.inventory.columns = g_strv_length(parts) == 5 ? parts[4] : NULL;
    bb_inventory_files files = {0};
    bool is_read = fuzz_accepts(read_files(&def, &files, &fuzz_error));
    if (is_read) {
        SUCCEEDS(bb_db_execute(project, "SAVEPOINT fuzz", &fuzz_error));
        is_read = fuzz_accepts(change_forest(&def, &files, &fuzz_error));
        SUCCEEDS(bb_db_execute(project, "ROLLBACK TO fuzz; RELEASE fuzz", &fuzz_error));
    }
    bb_inventory_files_free(&files);
    return is_read;
}

// A form feed parts the trees and the stands.
bool fuzz_growth(const char *bytes, G_GNUC_UNUSED size_t size) {
    open_project();
    g_auto(GStrv) parts = g_strsplit(bytes, "\f", 2);
    if (!part_as_file(parts, 0, "grown_trees.csv") || !part_as_file(parts, 1, "grown_stands.csv"))
        return false;
    g_auto(bb_woodland) wood = {0};
    SUCCEEDS(bb_project_read_species(project, &fuzz_error));
    SUCCEEDS(bb_woodland_read(project, true, &wood, &fuzz_error));
    SUCCEEDS(bb_woodland_generate(&wood, (uint8_t[16]){1}, &fuzz_error));
    if (!fuzz_accepts(bb_woodland_read_answer(&wood, fuzz_path(""), &fuzz_error))) return false;
    check_forest(&wood);
    return true;
}

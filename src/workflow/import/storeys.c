// Storeys from --surface-model: the median height of a roof over the project's ground.
#include "db/buildings.h"
#include "gis/align.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/plan/statistics.h"
#include "src/sim/sampling.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/scene/building_tags.h"

#define BLOCK_M 500.0  // the surface is read for the buildings of one such square at a time
#define SAMPLE_M 2.0
#define LEAST_ROOF_M 1.5

typedef struct {
    const bb_landscape *land;
    double unit_m;
    bb_grid grid;
    float *surface;
    GArray *heights_m;  // of double
} sampler;

static void sample(void *user, size_t cell) {
    sampler *own = user;
    const size_t column = cell % own->grid.nx, row = cell / own->grid.nx;
    const double ground_m = bb_elevation_at(own->land, own->grid.west_m + ((double)column + 0.5) * SAMPLE_M,
                                            own->grid.north_m - ((double)row + 0.5) * SAMPLE_M);
    const double height_m = own->surface[cell] * own->unit_m - ground_m;
    if (isfinite(height_m)) g_array_append_val(own->heights_m, height_m);
}

// `rows` are one block's. Their heights are added to `roofs_m`.
static bb_status measure_block(const bb_import_job *job, const bb_raster *surface, double unit_m,
                               const GPtrArray *rows, GArray *roofs_m, bb_error *err) {
    bb_extent box = bb_no_extent();
    for (guint i = 0; i < rows->len; i++)
        box = bb_extent_joined(box, bb_geometry_extent(((bb_building_row *)rows->pdata[i])->geometry));
    const bb_grid grid = {(int)((box.east_m - box.west_m) / SAMPLE_M) + 1,
                          (int)((box.north_m - box.south_m) / SAMPLE_M) + 1, SAMPLE_M, box.west_m,
                          box.north_m};
    g_autoptr(GArray) heights_m = g_array_new(FALSE, FALSE, sizeof(double));
    sampler own = {&job->land, unit_m, grid, calloc(bb_grid_cells(grid), sizeof(float)), heights_m};
    bb_status status = own.surface ? bb_raster_align(surface, grid, job->land.crs_wkt, BB_ALIGN_NEAREST,
                                                     (bb_progress){0}, own.surface, err)
                                   : bb_out_of_memory(err, "the surface model");
    for (guint i = 0; status == BB_OK && i < rows->len; i++) {
        bb_building_row *row = rows->pdata[i];
        g_array_set_size(heights_m, 0);
        status = bb_rasterize_each(row->geometry, grid, sample, &own, err);
        const double roof_m = bb_percentile((double *)heights_m->data, (int)heights_m->len, 50);
        if (!isnan(roof_m)) g_array_append_val(roofs_m, roof_m);
        if (!(roof_m >= LEAST_ROOF_M)) continue;
        row->storeys = bb_storeys_of_height(roof_m);
        row->storeys_from = "surface model";
    }
    free(own.surface);
    return status;
}

static GHashTable *blocks_of_unknown(const bb_import_job *job) {
    GHashTable *blocks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < job->buildings->len; i++) {
        bb_building_row *row = &g_array_index(job->buildings, bb_building_row, i);
        if (row->storeys > 0) continue;
        const bb_extent box = bb_geometry_extent(row->geometry);
        g_autofree char *key = g_strdup_printf("%.0f %.0f", box.west_m / BLOCK_M, box.north_m / BLOCK_M);
        if (!g_hash_table_contains(blocks, key))
            g_hash_table_insert(blocks, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(blocks, key), row);
    }
    return blocks;
}

static bb_status check_roofs(const char *file, GArray *roofs_m, json_t *part, bb_error *err) {
    const double usual_m = bb_percentile((double *)roofs_m->data, (int)roofs_m->len, 50);
    if (isnan(usual_m)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s covers none of the buildings that lack storeys; check its CRS, or leave out --surface-model",
            file);
    }
    if (usual_m < LEAST_ROOF_M || usual_m > 100) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s puts the usual roof %.1f m above the ground; give a surface model whose heights "
                       "are above the sea, in the DEM's "
                       "unit (--dem-units) and datum, and fine enough to show roofs",
                       file, usual_m);
    }
    size_t measured = 0;
    for (guint i = 0; i < roofs_m->len; i++) measured += g_array_index(roofs_m, double, i) >= LEAST_ROOF_M;
    bb_report_assume(
        part, "Buildings whose storeys were taken from %s less the project's ground, at %g m each: %zu.",
        file, BB_STOREY_M, measured);
    return BB_OK;
}

bb_status bb_import_storeys_from_surface(bb_import_job *job, json_t *part, bb_error *err) {
    const bb_import_def *def = job->def;
    bb_raster surface = {.kind = BB_LAYER_ELEVATION};
    const bb_band_unit *unit = NULL;
    bb_status status = bb_raster_add_file(&surface, def->surface_model, def->source_crs, err);
    if (status == BB_OK) status = bb_import_height_unit(def, &surface, part, &unit, err);
    g_autoptr(GHashTable) blocks = blocks_of_unknown(job);
    g_autoptr(GList) lists = g_hash_table_get_values(blocks);
    g_autoptr(GArray) roofs_m = g_array_new(FALSE, FALSE, sizeof(double));
    for (const GList *rows = lists; status == BB_OK && rows; rows = rows->next) {
        status = bb_report_progress(def->progress, "measuring the roofs",
                                    (double)roofs_m->len / job->buildings->len, err);
        if (status == BB_OK) status = measure_block(job, &surface, unit->to_si, rows->data, roofs_m, err);
    }
    bb_raster_close(&surface);
    if (!lists) {
        bb_report_warn(part,
                       "--surface-model was not used: every building of %s states its storeys or its height.",
                       def->buildings);
    }
    return status == BB_OK && lists ? check_roofs(def->surface_model, roofs_m, part, err) : status;
}

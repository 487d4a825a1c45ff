// Makes the forest of an imported landscape, and writes the project.
#include <math.h>

#include "src/forest/species.h"
#include "src/forest/stands.h"
#include "src/forest/trees.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/import/additions.h"

enum { FOREST_SEED = 1 };

// Reprojecting, here or by a file's maker, turns a rectangle on its grid. That leaves the ends of rows empty,
// and equally so on the opposite side. No other file would fill those, so they are not counted.
static size_t count_gaps(const bb_landscape *land) {
    const size_t cells = bb_grid_cells(land->grid), nx = land->grid.nx;
    size_t gaps = 0;
    for (size_t start = 0; start < cells; start += nx) {
        size_t first = start, end = start + nx;
        while (first < end && land->fuel[first] == BB_FUEL_OFF_MAP) first++;
        while (end > first && land->fuel[end - 1] == BB_FUEL_OFF_MAP) end--;
        for (size_t cell = start; cell < start + nx; cell++) {
            gaps += land->fuel[cell] == BB_FUEL_OFF_MAP &&
                    ((cell >= first && cell < end) || land->fuel[cells - 1 - cell] != BB_FUEL_OFF_MAP);
        }
    }
    return gaps;
}

static void warn_of_gaps(bb_import_job *job, size_t gaps, size_t wanted) {
    if (gaps <= wanted / 10) return;
    g_autoptr(GString) files = g_string_new(NULL);
    const json_t *layers = json_object_get(job->report, "layers");
    const char *last = NULL;
    for (size_t n = 0; n < json_array_size(layers); n++) {
        const json_t *layer = json_array_get(layers, n);
        const char *source = bb_text_in(layer, "source");
        // A separate canopy layer takes nothing off the map.
        const bool masks = !g_str_has_prefix(bb_text_in(layer, "layer"), "canopy") ||
                           (job->landscape_is_stack && !job->def->canopy_cover);
        if (!masks || bb_number_in(layer, "no_data_cells") == 0 || g_strcmp0(last, source) == 0) continue;
        g_string_append_printf(files, "%s%s", last ? " or " : "", source);
        last = source;
    }
    bb_report_warn(job->report,
                   "%.0f%% of the %s (%.0f ha) lacks data in %s, so it is off the map and fire stops there. "
                   "If that is land, give files that cover it.",
                   100.0 * (double)gaps / (double)wanted, job->def->area ? "area" : "grid",
                   bb_import_hectares(job, gaps), files->str);
}

static void report_map(bb_import_job *job) {
    const bb_landscape *land = &job->land;
    float lowest_m = INFINITY, highest_m = -INFINITY;
    size_t wanted = 0, masked = 0;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        if (job->cell_state[cell] == BB_CELL_OUTSIDE_AREA) continue;
        wanted++;
        masked += land->fuel[cell] == BB_FUEL_OFF_MAP;
        if (land->fuel[cell] == BB_FUEL_OFF_MAP) continue;
        lowest_m = fminf(lowest_m, land->elevation_m[cell]);
        highest_m = fmaxf(highest_m, land->elevation_m[cell]);
    }
    json_object_set_new(job->report, "lowest_m", bb_json_number(lowest_m, 1));
    json_object_set_new(job->report, "highest_m", bb_json_number(highest_m, 1));
    json_object_set_new(job->report, "masked_cells", json_integer((json_int_t)masked));
    warn_of_gaps(job, job->def->area ? masked : count_gaps(land), wanted);
}

static void report_stands(bb_import_job *job, const bb_stand_table *stands) {
    json_object_set_new(job->report, "stands", json_integer((json_int_t)stands->count));
    if (stands->count)
        bb_report_assume(job->report, "Trees that no inventory maps are generated to match their stand.");
    if (stands->inferred_cells) {
        bb_report_assume(job->report,
                         "On %.1f ha no input names a species, so it was assumed from the fuel and canopy.",
                         bb_import_hectares(job, stands->inferred_cells));
    }
    if (stands->merged) bb_report_assume(job->report, "Cells of similar canopy were merged into one stand.");
    if (stands->tidied_cells) {
        bb_report_warn(job->report,
                       "%zu cells (%.1f ha) have a canopy base at or above their height; their trees' crowns "
                       "start at %.0f%% of it.",
                       stands->tidied_cells, bb_import_hectares(job, stands->tidied_cells),
                       100.0 * BB_TIDIED_BASE_FRAC);
    }
}

static bb_status write_project(bb_import_job *job, bb_woodland *wood, bb_error *err) {
    const bb_db_contents contents = {.land = &wood->land,
                                     .species = bb_species_by_id(1),
                                     .species_count = bb_builtin_species_count(),
                                     .stands = wood->land.stands,
                                     .stand_count = wood->land.stand_count,
                                     .plots = wood->plots,
                                     .progress = job->def->progress,
                                     .replaces = job->def->replace};
    g_autoptr(bb_db) db = NULL;
    char *report = NULL;
    bb_status status = bb_db_create(job->def->project, &contents, &db, err);
    if (status == BB_OK) status = bb_import_forest(job, db, wood, job->report, err);
    if (status == BB_OK) status = bb_import_store_additions(job, db, err);
    if (status == BB_OK) status = bb_report_to_text(job->report, &report, err);
    if (status == BB_OK) status = bb_db_write_import_report(db, report, err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    free(report);
    return status;
}

bb_status bb_import_store(bb_import_job *job, bb_error *err) {
    bb_stand_table stands = {0};
    bb_status status = bb_stands_from_landscape(&job->land, &stands, err);
    if (status != BB_OK) return status;
    report_map(job);
    report_stands(job, &stands);
    // It borrows the job's layers, and owns its stands.
    bb_woodland wood = {job->land, .plots = bb_plot_grid_for(job->land.grid, FOREST_SEED)};
    wood.land.stands = stands.stands;
    wood.land.stand_count = stands.count;
    wood.stored = g_new0(uint8_t, bb_woodland_plots(&wood));
    status = write_project(job, &wood, err);
    wood.land = (bb_landscape){.stands = wood.land.stands};
    bb_woodland_free(&wood);
    return status;
}

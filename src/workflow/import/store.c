// Makes the forest of an imported landscape, and writes the project.
#include <math.h>

#include "src/forest/species.h"
#include "src/forest/stands.h"
#include "src/forest/trees.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/import/additions.h"

enum { FOREST_SEED = 1 };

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
    // Less than this is usual: the corners that reprojecting leaves.
    if (masked <= wanted / 10) return;
    bb_report_warn(
        job->report,
        "%.0f%% of the %s (%.0f ha) lacks data in some layer, so it is off the map and fire stops there.",
        100.0 * (double)masked / (double)wanted, job->def->area ? "area" : "grid",
        bb_import_hectares(job, masked));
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

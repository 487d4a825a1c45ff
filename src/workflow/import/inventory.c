// The files that change an import's forest. They are read as additions, and stored together by
// bb_import_forest.
#include "db/forest.h"
#include "db/sites.h"
#include "src/plan/regrowth.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/inventory/species_names.h"

static bb_status read_species(bb_import_job *job, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_species_table_read(job->def->inventory.species, &job->inventory.species, err);
}

static bb_status read_stands(bb_import_job *job, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_records_read(job->def->inventory.stands, job->def, job->land.crs_wkt, true,
                           &job->inventory.stands, err);
}

static bb_status read_trees(bb_import_job *job, G_GNUC_UNUSED json_t *part, bb_error *err) {
    const bb_inventory_def *def = &job->def->inventory;
    bb_status status =
        bb_records_read(def->trees, job->def, job->land.crs_wkt, false, &job->inventory.trees, err);
    if (status == BB_OK && def->sample_plots)
        status = bb_records_read(def->sample_plots, job->def, job->land.crs_wkt, false, &job->inventory.plots,
                                 err);
    if (status == BB_OK && def->trees_area)
        status = bb_area_read(def->trees_area, job->def->source_crs, job->land.crs_wkt,
                              &job->inventory.trees_area, err);
    return status;
}

static bb_status read_canopy_model(bb_import_job *job, json_t *part, bb_error *err) {
    return bb_find_tree_tops(job->def, &job->land, &job->inventory, part, err);
}

const bb_addition bb_species_addition = {"species", offsetof(bb_import_def, inventory.species), false,
                                         read_species, NULL};
const bb_addition bb_stands_addition = {"stands", offsetof(bb_import_def, inventory.stands), true,
                                        read_stands, NULL};
const bb_addition bb_trees_addition = {"trees", offsetof(bb_import_def, inventory.trees), true, read_trees,
                                       NULL};
const bb_addition bb_canopy_model_addition = {"canopy_model", offsetof(bb_import_def, inventory.canopy_model),
                                              true, read_canopy_model, NULL};

const char *bb_inventory_usage_fault(const bb_inventory_def *def) {
    const bool has_table = def->stands || def->trees;
    if ((def->sample_plots || def->trees_area || def->sample_radius_m != 0 || !isnan(def->origin_lon_deg)) &&
        !def->trees)
        return "--sample-plots, --sample-radius, --trees-area and --origin are for the list of --trees; give "
               "that too";
    if ((def->columns || def->dbh_units >= 0 || def->per_area >= 0) && !has_table)
        return "--columns, --dbh-units and --per-area are for --trees and --stands; give one too";
    if ((def->default_species || def->height_units >= 0) && !has_table && !def->canopy_model)
        return "--default-species and --height-units are for --trees, --stands and --canopy-model; give one "
               "too";
    if (def->sample_radius_m < 0 || def->sample_radius_m > 5000)
        return "--sample-radius must be at most 5 km";
    return fabs(def->origin_lon_deg) > 180 || fabs(def->origin_lat_deg) > 90
               ? "--origin is LON,LAT in degrees, such as 16.6,49.3"
               : NULL;
}

// A project whose only trees are an inventory's has a canopy after all.
static void withdraw_treelessness(json_t *import) {
    json_t *assumptions = json_object_get(import, "assumptions");
    for (size_t n = json_array_size(assumptions); n-- > 0;)
        if (g_strcmp0(json_string_value(json_array_get(assumptions, n)), BB_NO_TREES_ASSUMPTION) == 0)
            json_array_remove(assumptions, n);
    json_object_set_new(import, "canopy", json_string("inventory"));
}

// And says what that cost.
static bb_status store(bb_inventory *inventory, bool is_new, json_t *report, bb_error *err) {
    int64_t fates = 0, fates_left = 0;
    bb_status status = bb_db_count_fates(inventory->db, &fates, err);
    if (status == BB_OK)
        status = bb_inventory_store(inventory, is_new, json_object_get(report, "added"), err);
    if (status == BB_OK) status = bb_db_count_fates(inventory->db, &fates_left, err);
    if (inventory->measured_lost) {
        bb_report_warn(report,
                       "%zu mapped trees were replaced by sampled or detected ones; import their list again "
                       "to have them back.",
                       inventory->measured_lost);
    }
    if (fates_left < fates) {
        bb_report_warn(
            report,
            "%lld rows of 'tree_fates' went with the trees that were replaced. Burn those runs again "
            "before 'grow --run', or they will kill too few of the new trees.",
            (long long)(fates - fates_left));
    }
    return status;
}

// Any new species come first, since the forest's ids depend on them.
bb_status bb_import_forest(bb_import_job *job, bb_db *db, bb_woodland *fresh, json_t *import, bb_error *err) {
    const bb_inventory_def *def = &job->def->inventory;
    const bb_inventory_files *files = &job->inventory;
    json_t *added = json_object_get(job->report, "added");
    const bool has_trees = def->stands || def->trees || def->canopy_model;
    if (!fresh && !has_trees && !def->species) return BB_OK;
    const bb_regrowth regrowth = bb_usual_regrowth();
    bb_status status = bb_check_named_columns(
        def, (const bb_records *[]){&files->stands, &files->trees, &files->plots, NULL}, err);
    if (status == BB_OK) status = bb_project_read_species(db, err);
    if (status == BB_OK && fresh) status = bb_db_write_regrowth(db, &regrowth, err);
    if (status == BB_OK && def->species)
        status =
            bb_species_table_store(db, def->species, &files->species, json_object_get(added, "species"), err);
    g_auto(bb_woodland) read = {0};
    if (status == BB_OK && (!fresh || def->species)) status = bb_woodland_read(db, false, &read, err);
    const char *canopy = json_string_value(json_object_get(import, "canopy"));
    bb_inventory inventory = {job->def, files, db, !fresh || def->species ? &read : fresh,
                              .canopy_is_measured = g_strcmp0(canopy, "layers") == 0};
    if (status == BB_OK) status = store(&inventory, fresh != NULL, job->report, err);
    if (has_trees && g_strcmp0(canopy, "none") == 0) withdraw_treelessness(import);
    if (status != BB_OK || !fresh) return status;
    const bb_woodland *wood = inventory.wood;
    const bb_forest forest = bb_woodland_forest(wood);
    size_t in_stored = 0;
    for (size_t n = 0; n < bb_woodland_plots(wood); n++) {
        in_stored += wood->stored[n]
                         ? bb_estimate_tree_count(&forest, bb_plot_extent(wood->plots, (int32_t)n + 1))
                         : 0;
    }
    const size_t all = bb_estimate_tree_count(&forest, bb_grid_extent(wood->land.grid));
    bool are_stored = true;
    for (size_t cell = 0; cell < bb_grid_cells(wood->land.grid) && are_stored; cell++)
        are_stored = !wood->land.stand[cell] || wood->stored[bb_plot_of_cell(wood, cell) - 1];
    json_object_update_new(
        job->report,
        json_pack("{sI sI sI sb}", "stands", (json_int_t)wood->land.stand_count, "plots",
                  (json_int_t)bb_woodland_plots(wood), "trees",
                  (json_int_t)wood->trees.count + (json_int_t)(are_stored ? 0 : all - MIN(in_stored, all)),
                  "trees_stored", are_stored));
    return BB_OK;
}

// The inputs that may come with the first import or later, alone. To add one, write a bb_addition, list it
// in additions.c, and give the job a place for what it reads.
#ifndef BACKBURN_WORKFLOW_IMPORT_ADDITIONS_H
#define BACKBURN_WORKFLOW_IMPORT_ADDITIONS_H

#include "src/workflow/import/job.h"

// `part` is its own report, with `assumptions` and `warnings`, and goes under its name in the import's
// `added`.
typedef struct {
    const char *name;
    size_t source_member;  // of bb_import_def: the file
    bool needs_map;        // `read` then has the grid and the CRS of `job->land`, but may not have its layers
    bb_status (*read)(bb_import_job *job, json_t *part, bb_error *err);  // while the project is closed
    bb_status (*store)(bb_import_job *job, bb_db *db, json_t *part, bb_error *err);  // may be NULL
} bb_addition;

extern const bb_addition bb_fuel_models_addition, bb_roads_addition, bb_water_addition, bb_assets_addition,
    bb_buildings_addition, bb_species_addition, bb_stands_addition, bb_trees_addition,
    bb_canopy_model_addition;

// What is wrong with those settings, or NULL.
const char *bb_inventory_usage_fault(const bb_inventory_def *def);

// Stores the last four, before any other. `fresh` is the forest of a project that was just created, or NULL.
// `import` is the report that the project is to keep.
bb_status bb_import_forest(bb_import_job *job, bb_db *db, bb_woodland *fresh, json_t *import, bb_error *err);

// For the buildings that have none yet. It needs the elevation.
bb_status bb_import_storeys_from_surface(bb_import_job *job, json_t *part, bb_error *err);

bool bb_import_has_additions(const bb_import_def *def);

// Reads those that were given and need the map, or those that do not.
bb_status bb_import_read_additions(bb_import_job *job, bool with_map, bb_error *err);

// Also adds their assumptions and warnings to the job's.
bb_status bb_import_store_additions(bb_import_job *job, bb_db *db, bb_error *err);

// All the stages of an import into an existing project.
bb_status bb_import_additions_alone(bb_import_job *job, bb_error *err);

#endif

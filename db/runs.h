// The record of the fires that were run.
#ifndef BACKBURN_DB_RUNS_H
#define BACKBURN_DB_RUNS_H

#include <ogr_api.h>

#include "backburn/internal/burn.h"
#include "db/project.h"

// All that had burned by one time.
typedef struct {
    OGRGeometryH geometry;  // a multipolygon in the project's CRS
    double minutes, area_ha;
    const char *start_time, *end_time;  // ISO 8601 in UTC, such as 2016-08-01T13:00:00.000Z; may be NULL
} bb_db_perimeter;

#define BB_SCAR_STEP_M 0.25f

typedef struct {
    uint8_t scorch;  // 0 if it did not burn, or 1 + its scorch height in those steps
    uint8_t canopy_loss_pct;
} bb_db_scarred;

// What a fire did to a part of the project's grid.
typedef struct {
    int column, row, nx, ny;
    bb_db_scarred *cells;  // NULL if nothing burned
} bb_db_scar;

typedef struct {
    const char *model;
    const char *plan;  // NULL for the untreated land
    double burned_ha, simulated_s;
    const char *settings_json, *summary_json;
    const bb_db_perimeter *perimeters;
    size_t perimeter_count;
    const bb_tree *trees;       // all that the model was given
    const bb_tree_fate *fates;  // one for each; only those that fire reached are recorded
    size_t tree_count;
    bb_db_scar scar;
} bb_db_run;

// The trees that fire reached must have been stored.
bb_status bb_db_add_run(bb_db *db, const bb_db_run *run, int64_t *run_id, bb_error *err);

typedef struct {
    int64_t tree_id;
    float chance;
} bb_db_death;

typedef struct {
    int state;
    char *plan;
    bool is_tree_by_tree;  // then a tree that has no chance of death was not reached
    bb_db_scar scar;
    GArray *deaths;  // of bb_db_death, in order of id
} bb_db_past_run;

bb_status bb_db_no_such_run(const bb_db *db, int64_t id, bb_error *err);

// It must be freed even if this fails.
bb_status bb_db_read_run(bb_db *db, int64_t id, bb_db_past_run *run, bb_error *err);
void bb_db_past_run_free(bb_db_past_run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_db_past_run, bb_db_past_run_free)

bb_status bb_db_add_comparison(bb_db *db, const char *summary_json, bb_error *err);

// A run in brief. The texts last for the call.
typedef struct {
    int64_t id;
    const char *recorded_at, *model, *plan;
    double burned_ha, simulated_s;
    int64_t trees_reached;
} bb_db_run_brief;

// Oldest first.
bb_status bb_db_each_run(bb_db *db, void (*visit)(const bb_db_run_brief *run, void *user), void *user,
                         bb_error *err);

#endif

// A plan's features and marks, into and out of the project.
#ifndef BACKBURN_WORKFLOW_PLAN_STORE_H
#define BACKBURN_WORKFLOW_PLAN_STORE_H

#include <jansson.h>

#include "db/marks.h"
#include "db/treatments.h"

// An error that lists the project's plans, unless `name` is one of them.
bb_status bb_plan_require(bb_db *db, const char *name, bb_error *err);

// Appends to arrays from bb_treatments_new and bb_marks_new. The marks are checked here, and the treatments
// when a shape is made of them.
bb_status bb_plan_read(bb_db *db, const char *name, GArray *treatments, GArray *marks, bb_error *err);

typedef struct {
    const char *name;
    const char *origin;        // what messages call the source of the treatments
    const GArray *treatments;  // of bb_treatment, in the project's CRS
    const GArray *marks;       // of bb_marked_tree, one a tree, in any order; may be NULL
    bool replace;              // or else a name that is taken is refused
} bb_plan_to_store;

// Refuses a name that is taken, unless it is to be replaced.
bb_status bb_plan_check_room(bb_db *db, const char *name, bool replace, bool *exists, bb_error *err);

// As bb_plan_store, but the caller opens the project and commits.
bb_status bb_plan_store_in(bb_db *db, const bb_plan_to_store *plan, json_t *report, bb_error *err);

// Opens the project, checks the plan and stores it, whole or not at all, with the plots of its marked trees.
// Its figures and warnings go into `report`.
bb_status bb_plan_store(const char *project, const bb_plan_to_store *plan, json_t *report, bb_error *err);

#endif

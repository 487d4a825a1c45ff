// A plan's figures in a report.
#ifndef BACKBURN_WORKFLOW_PLAN_REPORT_H
#define BACKBURN_WORKFLOW_PLAN_REPORT_H

#include "src/workflow/plan/shape.h"

void bb_plan_report_figures(json_t *object, const char *name, const bb_plan_shape *shape);

// Only `trees_cut` and `trees_kept`.
void bb_plan_report_marks(json_t *object, const bb_plan_shape *shape);

// Adds the list `plans`. A plan that an edit has made unusable gets an `error` and a warning.
bb_status bb_plan_report_all(bb_db *db, json_t *report, bb_error *err);

#endif

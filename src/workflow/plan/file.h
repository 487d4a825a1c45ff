// Reading the treatments of a plan from a user's vector file.
#ifndef BACKBURN_WORKFLOW_PLAN_FILE_H
#define BACKBURN_WORKFLOW_PLAN_FILE_H

#include <jansson.h>

#include "backburn/project.h"
#include "db/treatments.h"

// Appends the lines and polygons of `def->source`, in the CRS `crs_wkt`. It is an error if there is none.
// Their values are read, and are left for bb_plan_read_treatment to judge.
bb_status bb_plan_file_read(const bb_plan_def *def, const char *crs_wkt, GArray *treatments, json_t *report,
                            bb_error *err);

// Appends one geometry, as if it were a feature without fields. Unless `report` is NULL, it warns of the
// flags that have no use.
bb_status bb_plan_add_geometry(const bb_plan_def *def, OGRGeometryH geometry, GArray *treatments,
                               json_t *report, bb_error *err);

#endif

// Whether a plan changes anything on the ground that it treats.
#ifndef BACKBURN_WORKFLOW_PLAN_EFFECT_H
#define BACKBURN_WORKFLOW_PLAN_EFFECT_H

#include "src/workflow/plan/shape.h"

// Warns if the plan touches no fuel, or else of each action that changes nothing anywhere.
bb_status bb_plan_warn_of_no_effect(bb_db *db, const char *name, const bb_plan_shape *shape, json_t *report,
                                    bb_error *err);

// Of marks that cannot do what they say, and of cuts that the cost leaves out.
void bb_plan_warn_of_marks(const char *name, const bb_plan_shape *shape, json_t *report);

#endif

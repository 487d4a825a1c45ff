// What a plan must satisfy, whether it comes from a file or was edited in the project.
#ifndef BACKBURN_WORKFLOW_PLAN_RULES_H
#define BACKBURN_WORKFLOW_PLAN_RULES_H

#include "backburn/internal/prescription.h"
#include "db/treatments.h"

// A set of actions is a sum of these.
enum { BB_CLEAR = 1, BB_THIN = 2, BB_PRUNE = 4, BB_CHANGE_FUEL = 8, BB_LAY_RETARDANT = 16 };

// Those that crews take during a fire.
enum {
    BB_HAND_LINE = 32,
    BB_DOZER_LINE = 64,
    BB_STAFF = 128,
    BB_HOSE = 256,
    BB_WATER_DROP = 512,
    BB_RETARDANT_DROP = 1024,
    BB_DIG_ACTIONS = BB_HAND_LINE | BB_DOZER_LINE,
    BB_GUARD_ACTIONS = BB_STAFF | BB_HOSE,
    BB_LINE_ACTIONS = BB_DIG_ACTIONS | BB_GUARD_ACTIONS,
    BB_DROP_ACTIONS = BB_WATER_DROP | BB_RETARDANT_DROP,
    BB_CREW_ACTIONS = BB_LINE_ACTIONS | BB_DROP_ACTIONS
};

bb_status bb_plan_check_name(const char *name, bb_error *err);

// Reads "thin", "Thin, prune" or "thin+prune". No action at all means to clear. `subject` is what the
// message starts with.
bb_status bb_plan_read_actions(const char *text, const char *subject, unsigned *actions, bb_error *err);

// Whether such an action can be taken at a point.
bool bb_plan_action_takes_points(const char *text);

// As in "thin+prune". Release it with g_free.
char *bb_plan_actions_text(unsigned actions);

// Checks a feature, and gives what it asks for. A fuel that does not burn is a clearing.
bb_status bb_plan_read_treatment(const bb_treatment *treatment, const char *origin, bb_custom_fuels custom,
                                 unsigned *actions, bb_prescription *prescription, bb_error *err);

// The fields that it fills and `actions` have no use for, ending in NULL. Release the list with g_free.
const char **bb_plan_unused_fields(const bb_treatment *treatment, unsigned actions);

#endif

// A fire's settings: their defaults, their limits and their record.
#ifndef BACKBURN_WORKFLOW_SCENE_FIRE_SETTINGS_H
#define BACKBURN_WORKFLOW_SCENE_FIRE_SETTINGS_H

#include <jansson.h>

#include "backburn/fire.h"
#include "backburn/status.h"
#include "gpu/backend/backend_kind.h"

bb_fire_def bb_default_fire_def(void);

// Refuses what is missing or implausible, and warns of settings that the model does not use.
bb_status bb_fire_check_settings(const bb_fire_def *def, json_t *report, bb_error *err);

// Adds to the report's `settings` and `defaults`, which must be there.
void bb_fire_report_settings(const bb_fire_def *def, json_t *report);

// With BACKBURN_CHECK_CUDA in the environment, the checking back end stands in for a card.
bb_backend_kind bb_fire_backend(const bb_fire_def *def);

// Whether the coupled model takes part: alone, or in a focus.
static inline bool bb_fire_burns_trees(const bb_fire_def *def) {
    return def->model == BB_MODEL_COUPLED || def->focus;
}

// What was stated, or else the default for these settings.
bb_crown_method bb_crown_method_of(const bb_fire_def *def);
double bb_window_side_m(const bb_fire_def *def);

const char *bb_fire_model_name(bb_fire_model model);
const char *bb_crown_method_name(bb_crown_method method);

#endif

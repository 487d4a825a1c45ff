// Reading a user's own fuel models.
#ifndef BACKBURN_WORKFLOW_COMMON_FUEL_MODEL_FILE_H
#define BACKBURN_WORKFLOW_COMMON_FUEL_MODEL_FILE_H

#include <jansson.h>

#include "backburn/internal/fuel_model.h"
#include "backburn/status.h"

// `path` is an .fmd file, a FARSITE input file that lists custom fuels, or a CSV table. Gives at least one
// model, each of them plausible; look them up with bb_fuel_model_among. Free `custom->models` even after a
// failure. Warnings go into `report`.
bb_status bb_fuel_model_file_read(const char *path, bb_custom_fuels *custom, json_t *report, bb_error *err);

// By its number, or else by a code that no other model has. NULL if there is none.
const bb_fuel_model *bb_fuel_model_named(bb_custom_fuels custom, const char *text);

#endif

// From the `settings` of a run's record back to its definition.
#ifndef BACKBURN_WORKFLOW_RUN_RECORDED_SETTINGS_H
#define BACKBURN_WORKFLOW_RUN_RECORDED_SETTINGS_H

#include <glib.h>
#include <jansson.h>

#include "backburn/run.h"

// Sets all that decides the fire. `paths` gives, by a bb_run_file's setting, the file to read in place of the
// one that is named. `def` borrows from both, and from what is added to `owned`, which frees with g_free.
// Gives the key of a setting that cannot be read, or NULL.
const char *bb_run_def_from_settings(const json_t *settings, GHashTable *paths, GPtrArray *owned,
                                     bb_run_def *def);

#endif

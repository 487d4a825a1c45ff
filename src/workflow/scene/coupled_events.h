// What is lit and dropped on the coupled model's window, and when.
#ifndef BACKBURN_WORKFLOW_SCENE_COUPLED_EVENTS_H
#define BACKBURN_WORKFLOW_SCENE_COUPLED_EVENTS_H

#include <glib.h>

#include "src/sim/coupled_run.h"

typedef struct {
    uint8_t *lit_at_start, *ever_lit;  // on the window
    bool starts_alight;
    GArray *edits;  // of bb_ground_edit
} bb_coupled_events;

// They must be freed even if this fails.
bb_status bb_coupled_events_init(bb_coupled_events *events, bb_grid window, bb_error *err);
void bb_coupled_events_free(bb_coupled_events *events);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_coupled_events, bb_coupled_events_free)

// False if another ignition lights the cell too.
bool bb_coupled_light(bb_coupled_events *events, size_t cell, double start_s);

// Puts them in order of time, and points `run` at them.
void bb_coupled_events_lend(bb_coupled_events *events, bb_coupled_run_def *run);

#endif

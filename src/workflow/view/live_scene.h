// A world, a draft and a user's events as the state of a run that is ready to burn.
#ifndef BACKBURN_WORKFLOW_VIEW_LIVE_SCENE_H
#define BACKBURN_WORKFLOW_VIEW_LIVE_SCENE_H

#include "src/workflow/run/state.h"
#include "src/workflow/view/live_fire.h"

typedef struct {
    const bb_world *world;
    bb_draft *draft;
    bb_run_def def;
    GArray *ignitions;  // of bb_ignition: the world's, and then the events'
    GArray *periods;    // of bb_weather_period: with the events' winds
    bool is_clipped;    // the map's edge cut the window
    bb_run_state run;   // it borrows the plan, and for `front` the land
} bb_live_scene;

// `events` is an array of bb_fire_event. Something must be lit. The scene must not move, and must be freed
// even if this fails.
bb_status bb_live_scene_make(const bb_world *world, bb_draft *draft, const GArray *events,
                             bb_progress progress, bb_live_scene *scene, bb_error *err);
void bb_live_scene_free(bb_live_scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_live_scene, bb_live_scene_free)

// For `coupled`: other events with the same first ignitions. What the run had lent to the model is void, and
// after a failure it has none to lend.
bb_status bb_live_scene_set_events(bb_live_scene *scene, const GArray *events, bb_error *err);

bb_weather_series bb_live_scene_weather(const bb_live_scene *scene);

// What `run` would have warned of last; empty for nothing.
bb_error bb_live_scene_warning(const bb_live_scene *scene);

// When the fire is first lit; INFINITY if it never is.
double bb_first_ignition_s(const bb_world *world, const GArray *events);

// live_weather.c

// An array of bb_weather_period, in which each event that turns the wind starts one.
GArray *bb_periods_with_winds(const bb_fire_weather *weather, const GArray *events, double duration_s);

#endif

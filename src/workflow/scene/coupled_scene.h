// One fire of the coupled model in a project: its window, its bare and lit ground, and its burn.
#ifndef BACKBURN_WORKFLOW_SCENE_COUPLED_SCENE_H
#define BACKBURN_WORKFLOW_SCENE_COUPLED_SCENE_H

#include "backburn/fire.h"
#include "src/workflow/scene/coupled_patches.h"

#define BB_COUPLED_POINT_RADIUS_M 5.0  // of the disc that a point lights

typedef struct {
    const bb_landscape *land;  // covers the window, with its elevation, fuel and canopy
    const bb_fire_def *def;  // of its weather only `terrain_wind` is read, and its seed and sounding are not
    OGRGeometryH ignition;   // in the project's CRS
    const GArray *parts;  // of bb_timed_place: the ignition's, with their times; NULL lights it all at once
    const GArray *barriers;     // of bb_barrier: the roads and the water
    const bb_plan_shape *plan;  // may be NULL
    bb_weather_series weather;
    bb_sounding sounding;
    uint64_t seed;
    // Lowers the trees' crown bases before the plan treats them, at the same bulk density: 1 for no change.
    // The ground's shelter from the wind comes from `land`, as it is.
    float crown_base_factor;
    bb_progress progress;
} bb_coupled_fire;

// Chooses the window, lights it and burns it. The burn is on the window, which no plan changes, and has no
// `tree_fates`. If the ignition cannot burn, nothing does. `facts` may be NULL.
bb_status bb_coupled_fire_burn(bb_db *db, const bb_coupled_fire *fire, bb_burn *burn,
                               bb_coupled_run_facts *facts, bb_error *err);

// Its steps, for a caller that has more to say between them.

// Refuses a window that is off the map or too large. `*clipped` says whether the map's edge cut it.
bb_status bb_coupled_window(bb_db *db, const bb_fire_def *def, OGRGeometryH ignition, bb_grid *window,
                            bool *clipped, bb_error *err);

// The same for a window that is already chosen.
bb_status bb_coupled_window_over(bb_db *db, const bb_fire_def *def, bb_extent wanted, bb_grid *window,
                                 bool *clipped, bb_error *err);

// The parts of those two, for a project that is not open: what the settings ask for around an ignition; its
// cells, refused if they are too many; and whether that many trees fit as well.
bb_status bb_coupled_wanted_window(const bb_fire_def *def, const char *crs_wkt, bb_extent lit,
                                   bb_extent *window, bb_error *err);
bb_status bb_coupled_window_on(bb_grid map, const char *project, const bb_fire_def *def, bb_extent wanted,
                               bb_grid *window, bool *clipped, bb_error *err);
bb_status bb_coupled_check_size(const bb_fire_def *def, bb_grid window, size_t trees, bb_error *err);

// Every window of a project is a part of this grid, so that all have the same cells.
bb_grid bb_coupled_lattice(bb_grid map);

// Refuses weather that pauses.
bb_status bb_coupled_check_weather(const bb_weather_series *weather, bb_error *err);

// The window's cells that barriers or the plan, which may be NULL, leave bare. Release them with g_free.
bb_status bb_coupled_cleared(const GArray *barriers, const bb_plan_shape *plan, bb_grid window,
                             uint8_t **cleared, bb_error *err);

// What to draw onto the window. A point that is on fuel lights a disc. One that is not lights nothing, even
// on a lake's shore.
OGRGeometryH bb_coupled_lit_shape(OGRGeometryH ignition,
                                  bool (*burns_at)(void *user, double east_m, double north_m), void *user);

// The model's settings. The rest is left to the caller.
bb_coupled_run_def bb_coupled_run_def_of(const bb_fire_def *def, bb_grid window);

#endif

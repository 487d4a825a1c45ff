// A project as the viewer holds it: read whole and closed again, so that others can save to it meanwhile.
// Once it is open, any thread may use it.
#ifndef BACKBURN_WORKFLOW_VIEW_WORLD_H
#define BACKBURN_WORKFLOW_VIEW_WORLD_H

#include <glib.h>
#include <jansson.h>

#include "backburn/internal/forest.h"
#include "backburn/internal/landscape.h"
#include "backburn/run.h"
#include "db/states.h"
#include "src/workflow/scene/buildings.h"
#include "src/workflow/weather/weather.h"

typedef struct bb_world_rest bb_world_rest;

typedef struct {
    bb_run_def def;      // as asked, with a wind and a duration even if none was
    bool wind_assumed;   // none was
    bool start_assumed;  // a summer afternoon
    bb_landscape land;   // every layer, the species too
    bb_plot_grid plots;
    GArray *states;    // of bb_db_state. The definition has the year and the id of the one in view
    GArray *barriers;  // of bb_barrier
    bb_buildings buildings;
    bb_fire_weather weather;  // at the middle of the map
    bb_world_rest *rest;
} bb_world;

// Of `def` it reads the project, the fire, and the ignitions and drops, which may be none; it keeps their
// pointers. Warnings go into `report`.
bb_status bb_world_open(const bb_run_def *def, bb_world **opened, json_t *report, bb_error *err);
void bb_world_close(bb_world *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bb_world, bb_world_close)

// As the project is now, not as it was opened. False too if it cannot be read.
bool bb_world_has_plan(const bb_world *world, const char *name);

// Each takes microseconds. False if the point has no such coordinates.
bool bb_world_to_lonlat(const bb_world *world, double east_m, double north_m, double *lon_deg,
                        double *lat_deg);
bool bb_world_from_lonlat(const bb_world *world, double lon_deg, double lat_deg, double *east_m,
                          double *north_m);

typedef struct {
    double height_deg;
    double bearing_grid_deg;  // clockwise from the grid's north
} bb_sun;

// At the middle of the map, so long after the weather's start.
bb_sun bb_world_sun(const bb_world *world, double time_s);

#endif

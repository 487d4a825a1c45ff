// What `run` and `compare` wrote, read back for the viewer.
#ifndef BACKBURN_WORKFLOW_VIEW_RESULTS_H
#define BACKBURN_WORKFLOW_VIEW_RESULTS_H

#include "gis/palette.h"
#include "src/workflow/view/history.h"
#include "src/workflow/view/world.h"

typedef struct {
    const bb_fire_history *history;
    char *plan;                 // "baseline" for the untreated land
    bb_weather_series weather;  // its winds and rain, as far as the summary has them; at least one period
    double start_offset_s;      // its start, after that of the world's weather
    GDateTime *start;           // in its own zone; NULL if it has no date
} bb_replay;

// The folder of a run. One from other ground than the world's is refused.
bb_status bb_replay_read(const bb_world *world, const char *folder, bb_replay *replay, json_t *report,
                         bb_error *err);
void bb_replay_free(bb_replay *replay);

typedef struct {
    bb_grid grid;
    float *values;       // NULL if there is no such map; NAN where it has no value
    bb_classes classes;  // as in the comparison's own maps
} bb_classed_map;

typedef struct {
    int fires;
    int year;  // of the forest that they burned
    bb_classed_map burn_probability, change;
} bb_compared_maps;

// One plan's maps from the folder of a comparison. `plan` may be NULL for the baseline.
bb_status bb_compared_maps_read(const bb_world *world, const char *folder, const char *plan,
                                bb_compared_maps *maps, bb_error *err);
void bb_compared_maps_free(bb_compared_maps *maps);

#endif

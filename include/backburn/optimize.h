// Proposing the firebreaks that save the most for a length or a budget.
#ifndef BACKBURN_OPTIMIZE_H
#define BACKBURN_OPTIMIZE_H

#include "backburn/compare.h"
#include "backburn/project.h"

BB_BEGIN_DECLS

typedef struct {
    // The project, the new plan's name, and what is done along its lines. With a `source`, the plan is chosen
    // from that file's lines and polygons, and none are proposed.
    bb_plan_def plan;
    double length_m, budget;  // one of them; NAN for the other

    // For the lines that it proposes.
    const char *anchors;   // some of "roads,water,bare,ridges", or "none"; NULL for all four
    const char *exclude;   // polygons to keep out of; may be NULL
    double max_slope_deg;  // of the ground under them

    int search_fires;    // 0 to choose, by the size of the fires
    bb_fires_def fires;  // their count is that of the fresh ones, on which the plan is judged
    bb_fire_def fire;
    bb_rank_by rank_by;
    double asset_distance_m;
    const char *out;  // for a comparison's files; may be NULL
    bool no_record;   // do not store the plan
    bool no_canopy_check;
    bb_cluster cluster;
    bb_progress progress;
} bb_optimize_def;

bb_optimize_def bb_default_optimize_def(void);

// The report is a comparison's, of the plan on the fresh fires, with `breaks`, `benefit` and `search`.
bb_status bb_optimize(const bb_optimize_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif

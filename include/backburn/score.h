// Comparing a simulated fire with an observed one.
#ifndef BACKBURN_SCORE_H
#define BACKBURN_SCORE_H

#include "backburn/status.h"

BB_BEGIN_DECLS

typedef struct {
    const char *run;         // the folder that bb_run wrote
    const char *observed;    // polygons (a file or FILE:LAYER), or a raster of arrival times or burned cells
    const char *source_crs;  // if it states none
    double at_s;             // from ignition; INFINITY for the whole run
} bb_score_def;

bb_score_def bb_default_score_def(void);

// The report has `sorensen`, `jaccard` and the areas that they come from. If the fire was lit over an area,
// its `growth` has the same for the ground beyond that.
bb_status bb_score(const bb_score_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif

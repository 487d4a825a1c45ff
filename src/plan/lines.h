// Lines, from anchor to anchor, that cut the most flow for their length.
#ifndef BACKBURN_PLAN_LINES_H
#define BACKBURN_PLAN_LINES_H

#include "src/plan/line_ground.h"

typedef struct {
    bb_vector *points;  // in cells from the map's corner
    int count;
    float length, cut;  // in cells, and in the flows' worth
    bb_anchor_kind ends[2];
} bb_break_line;

typedef BB_GROWING(bb_break_line) bb_break_lines;

typedef struct {
    const bb_line_ground *ground;
    const bb_flows *flows;
    float longest;  // in cells
    float slack;    // likewise: what a line loses because fires get round its ends
    int most;
} bb_line_search;

// Some are short and some long, and no two of a sort lie in one place. Start `found` at zero, and free it
// even if this fails.
bb_status bb_propose_lines(const bb_line_search *search, bb_break_lines *found, bb_error *err);
void bb_break_lines_free(bb_break_lines *lines);

#endif

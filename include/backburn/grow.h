// The forest through the years.
#ifndef BACKBURN_GROW_H
#define BACKBURN_GROW_H

#include "backburn/status.h"

BB_BEGIN_DECLS

// A plan's cuts and a run's deaths come first, and make a state of their own. Then the years pass. No state
// is ever changed.
typedef struct {
    const char *project;
    int from_year, from_state;  // -1 and 0 for the newest state, or the run's
    const char *plan;           // may be NULL
    int run;                    // its id in the project; 0 for none
    int years;
    int every_years;  // between the states that are kept; 0 to keep only the last
    // Of a year, from now on, in stands that have no climate of their own; NAN for none.
    double temperature_c, rain_mm;
    const char *command;  // an outside growth model, which is run; NULL for the built-in one
    bool forget;          // instead, delete every state but the first, with the runs that were made in them
    bb_progress progress;
} bb_grow_def;

bb_grow_def bb_default_grow_def(void);

// The report has the new `state`, its `year`, and all the `states`.
bb_status bb_grow(const bb_grow_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif

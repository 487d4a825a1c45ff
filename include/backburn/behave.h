// Fire behaviour at a point, for each row of a table.
#ifndef BACKBURN_BEHAVE_H
#define BACKBURN_BEHAVE_H

#include "backburn/crown_method.h"
#include "backburn/status.h"

BB_BEGIN_DECLS

typedef struct {
    const char *calculator;   // "surface", "crown", "spotting" or "wind-adjustment"
    const char *cases;        // a CSV file
    const char *fuel_models;  // a file of custom models, as for import; may be NULL
    bb_crown_method crown_method;
} bb_behave_def;

bb_behave_def bb_default_behave_def(void);

// The report's `cases` has an object for each row: its own columns, and then the results.
bb_status bb_behave(const bb_behave_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif

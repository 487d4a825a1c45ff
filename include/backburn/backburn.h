// backburn's public C API: one call for each command of the program.
//
// A call takes a definition, which starts from its bb_default_*_def(), and gives back a report as JSON
// text: the same that the command prints with --json. Release it with bb_free_text; pass NULL for
// `report` to do without. A call that fails or is cancelled gives no report, and leaves the project and the
// outputs as they were. It keeps none of a definition's pointers.
//
// Structs gain fields. Fill one that has no bb_default_ function by the names of its fields, as in
// `(bb_ignition){.lon_deg = 16.6, .lat_deg = 49.3}`: zero in a new field will keep the old meaning.
#ifndef BACKBURN_BACKBURN_H
#define BACKBURN_BACKBURN_H

#include "backburn/behave.h"
#include "backburn/compare.h"
#include "backburn/grow.h"
#include "backburn/import.h"
#include "backburn/optimize.h"
#include "backburn/project.h"
#include "backburn/run.h"
#include "backburn/score.h"
#include "backburn/status.h"

BB_BEGIN_DECLS

const char *bb_version(void);

// Accepts NULL.
void bb_free_text(char *text);

BB_END_DECLS

#endif

// backburn's public C API: one call for each command of the program.
//
// A call takes a definition, which starts from its bb_default_*_def(), and gives back a report as JSON
// text: the same that the command prints with --json. Release it with bb_free_text; pass NULL for
// `report` to do without. A call that fails or is cancelled leaves the project and the outputs as they were.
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

const char *bb_version(void);

// Accepts NULL.
void bb_free_text(char *text);

#endif

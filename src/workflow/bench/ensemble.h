// The benchmark of the landscape model, as a report.
#ifndef BACKBURN_WORKFLOW_BENCH_ENSEMBLE_H
#define BACKBURN_WORKFLOW_BENCH_ENSEMBLE_H

#include "backburn/status.h"
#include "gpu/backend/backend_kind.h"

// On a project's landscape, or on made-up hills if `project` is NULL. The report is a list.
bb_status bb_bench_ensemble_report(const char *project, bb_backend_kind backend, bb_progress progress,
                                   char **report, bb_error *err);

#endif

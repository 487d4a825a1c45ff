// The benchmark of fire in a town, as a report.
#ifndef BACKBURN_WORKFLOW_BENCH_TOWN_H
#define BACKBURN_WORKFLOW_BENCH_TOWN_H

#include "backburn/status.h"

// Seven hours of fire among a project's buildings. The report is a list.
bb_status bb_bench_town_report(const char *project, bb_progress progress, char **report, bb_error *err);

#endif

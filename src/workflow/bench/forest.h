// `backburn bench forest`: a million trees are generated, stored and grown.
#ifndef BACKBURN_WORKFLOW_BENCH_FOREST_H
#define BACKBURN_WORKFLOW_BENCH_FOREST_H

#include "backburn/status.h"

// The project is made in the temporary folder, and removed. `threads` is 0 for every core.
bb_status bb_bench_forest_report(int threads, bb_progress progress, char **report, bb_error *err);

#endif

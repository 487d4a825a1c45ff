#include "gpu/backend/graphs.h"

#include <stdlib.h>
#include <string.h>

static bool fits(const bb_kept_graph *kept, const bb_launch *launches, int count) {
    if (kept->count != count) return false;
    for (int n = 0; n < count; n++) {
        const bb_range had = kept->launches[n].range, has = launches[n].range;
        if (kept->launches[n].kernel != launches[n].kernel || had.nx != has.nx || had.ny != has.ny ||
            had.nz != has.nz)
            return false;
    }
    return true;
}

static void forget(bb_kept_graph *kept, const bb_graph_calls *calls) {
    if (kept->graph) calls->drop(kept->graph);
    free(kept->launches);
    *kept = (bb_kept_graph){0};
}

static const char *replace(bb_kept_graph *kept, const bb_graph_calls *calls, const bb_launch *launches,
                           int count) {
    forget(kept, calls);
    kept->launches = malloc(count * sizeof *launches);
    if (!kept->launches) return "out of memory";
    memcpy(kept->launches, launches, count * sizeof *launches);
    kept->count = count;
    return calls->make(launches, count, &kept->graph);
}

static const char *update(bb_kept_graph *kept, const bb_graph_calls *calls, const bb_launch *launches) {
    const char *reason = NULL;
    for (int n = 0; !reason && n < kept->count; n++) {
        const size_t bytes = launches[n].kernel->args_bytes;
        if (memcmp(kept->launches[n].args, launches[n].args, bytes) == 0) continue;
        memcpy(kept->launches[n].args, launches[n].args, bytes);
        reason = calls->change(kept->graph, n, &launches[n]);
    }
    return reason;
}

const char *bb_graphs_run(bb_graphs *graphs, const bb_graph_calls *calls, void *state,
                          const bb_launch *launches, int count) {
    bb_kept_graph *found = NULL, *stalest = graphs->kept;
    for (bb_kept_graph *kept = graphs->kept; !found && kept < graphs->kept + BB_KEPT_GRAPHS; kept++) {
        if (fits(kept, launches, count)) found = kept;
        if (kept->last_used < stalest->last_used) stalest = kept;
    }
    const char *reason = found ? update(found, calls, launches) : replace(stalest, calls, launches, count);
    graphs->made += !found;
    bb_kept_graph *used = found ? found : stalest;
    used->last_used = ++graphs->started;
    return reason ? reason : calls->start(state, used->graph);
}

void bb_graphs_free(bb_graphs *graphs, const bb_graph_calls *calls) {
    for (int n = 0; n < BB_KEPT_GRAPHS; n++) forget(&graphs->kept[n], calls);
}

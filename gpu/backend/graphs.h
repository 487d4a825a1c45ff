// A model repeats a few runs of launches, so each is kept as a graph, and only changed arguments are sent.
#ifndef BACKBURN_BACKEND_GRAPHS_H
#define BACKBURN_BACKEND_GRAPHS_H

#include "gpu/backend/backend.h"

enum { BB_KEPT_GRAPHS = 64 };

typedef struct {
    void *graph;
    bb_launch *launches;  // as the graph has them
    int count;
    long last_used;
} bb_kept_graph;

typedef struct {
    bb_kept_graph kept[BB_KEPT_GRAPHS];
    long started, made;
} bb_graphs;

// Returns NULL, or the reason that it failed.
const char *bb_graphs_run(bb_graphs *graphs, const bb_graph_calls *calls, void *state,
                          const bb_launch *launches, int count);
void bb_graphs_free(bb_graphs *graphs, const bb_graph_calls *calls);

#endif

// Where an ensemble's fires travel. Each burned cell passes on, toward the cell that lit it, the worth of all
// that burned through it. So the flow across a line is what the line would save if no fire got round it.
#ifndef BACKBURN_PLAN_FLOWS_H
#define BACKBURN_PLAN_FLOWS_H

#include "backburn/internal/assets.h"
#include "src/plan/scar.h"

// Square blocks of cells, on whose middles lines are drawn.
typedef struct {
    bb_tiling map;
    int step;  // cells
    int nx, ny;
} bb_nodes;

static inline bb_nodes bb_nodes_of(bb_tiling map, int step) {
    return (bb_nodes){map, step, (map.nx + step - 1) / step, (map.ny + step - 1) / step};
}

static inline int bb_node_of(const bb_nodes *nodes, int i, int j) {
    return j / nodes->step * nodes->nx + i / nodes->step;
}

enum { BB_SECTORS = 8 };  // of a half turn

typedef struct {
    bb_nodes nodes;

    // What is worth saving: the assets, or else the buildings, or else every cell alike.
    bb_asset_map assets;
    double dearest_loss;  // of any asset; 0 if each counts as one
    const bb_vector *building_at;

    // A break of this width is counted less where flames or embers would cross it. 0 for no such discount.
    float cleared_m;
    bool embers;
} bb_flow_def;

// Integers, so that threads and processes may add to them in any order.
typedef struct {
    bb_flow_def def;
    int64_t *sums;  // by node and sector: x and y, turned so that y is not negative
    size_t sum_count;
    int64_t *reaches;  // by fire: the box of nodes that it burned, packed
} bb_flows;

// What one thread needs. Start it at zero, and release the items with free.
typedef struct {
    BB_GROWING(float) worth;        // by burned cell
    BB_GROWING(int32_t) is_valued;  // by asset
} bb_flow_scratch;

// `sign` is 1, or -1 to take a fire out again. `place_of_cell` has a zero for each cell, and is left so.
// False if memory ran out.
bool bb_flows_add(const bb_flows *flows, const bb_scar *scar, int sign, int32_t *place_of_cell,
                  bb_flow_scratch *scratch);

void bb_flows_note_reach(const bb_flows *flows, int fire, const bb_scar *scar);

// Whether that fire came near a box of cells.
bool bb_flows_reach(const bb_flows *flows, int fire, bb_cell_box box);

// The flow at a node, with each part turned to the same side of a line that runs at `heading` sectors from
// east. Its cross product with a step along such a line is what the step cuts.
bb_vector bb_flow_across(const bb_flows *flows, int node, int heading);

#endif

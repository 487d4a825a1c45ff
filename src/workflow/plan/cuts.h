// What the trees that a plan cuts take from the canopy of the map's cells.
#ifndef BACKBURN_WORKFLOW_PLAN_CUTS_H
#define BACKBURN_WORKFLOW_PLAN_CUTS_H

#include <ogr_api.h>

#include "db/marks.h"
#include "src/plan/treatment.h"

typedef struct {
    double east_m, north_m, side_m;  // the cell's centre and size
    bb_cut_share share;
} bb_cut_cell;

static inline bb_extent bb_cut_extent(bb_cut_cell cut) {
    return bb_extent_grown((bb_extent){cut.east_m, cut.north_m, cut.east_m, cut.north_m}, cut.side_m / 2);
}

// For the cells of `grid`, a part of the map: from a cell's number to its bb_cut_share, which `cuts` holds.
GHashTable *bb_cuts_by_cell(const GArray *cuts, bb_grid grid);

// A flag for each plot, at its id - 1: whether it holds a marked tree, or with `only_cut` a cut one. Release
// them with g_free.
uint8_t *bb_marked_plots(bb_plot_grid plots, const GArray *marks, bool only_cut);

// NULL if the tree has none. The marks are in order of tree id.
const bb_marked_tree *bb_mark_among(const GArray *marks, int64_t tree_id);

// Appends to an array of bb_cut_cell. `trees` must hold all those of each cell that has a cut one. Those on
// `cleared` ground are gone in any case, and do not count.
void bb_weigh_cuts(bb_grid map, const GArray *marks, const GArray *trees, OGRGeometryH cleared, GArray *cuts);

#endif

// A plan while it is drawn. A draft never changes: an edit makes a new one, so threads can share them and
// undoing is going back to the last.
#ifndef BACKBURN_WORKFLOW_VIEW_DRAFT_H
#define BACKBURN_WORKFLOW_VIEW_DRAFT_H

#include "src/workflow/plan/shape.h"
#include "src/workflow/view/world.h"

typedef struct bb_draft bb_draft;

// To every fire, and in a saved plan, a tree that is marked to cut is the same as a felled one.
typedef enum { BB_UNMARKED, BB_MARKED_TO_KEEP, BB_MARKED_TO_CUT, BB_FELLED } bb_tree_mark;

typedef enum { BB_STRIP_CLEARED, BB_STRIP_OF_RETARDANT } bb_strip_kind;

// A stored plan, whose cut trees are felled. NULL or "baseline" gives the untreated land.
bb_status bb_draft_read(const bb_world *world, const char *plan, bb_draft **draft, json_t *report,
                        bb_error *err);

// Along two or more points. One point gives a disc.
bb_status bb_draft_with_strip(const bb_draft *draft, bb_strip_kind kind, const bb_map_point *points,
                              int count, double width_m, bb_draft **edited, bb_error *err);
// Work that crews do at that time: "hose" or "retardant-drop", along a line or at one point.
bb_status bb_draft_with_work(const bb_draft *draft, const char *action, const bb_map_point ends[2],
                             double width_m, double start_s, bb_draft **edited, bb_error *err);
bb_status bb_draft_with_mark(const bb_draft *draft, const bb_tree *tree, bb_tree_mark mark, bb_draft **edited,
                             bb_error *err);

bb_draft *bb_draft_ref(bb_draft *draft);
void bb_draft_unref(bb_draft *draft);  // accepts NULL
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bb_draft, bb_draft_unref)

// Never NULL, though its geometries may be empty. Only read it.
const bb_plan_shape *bb_draft_shape(const bb_draft *draft);

// Stores it for `run` and `compare`, whole or not at all. Without `replace`, a name that is taken is refused.
bb_status bb_draft_save(const bb_draft *draft, const char *name, bool replace, bb_error *err);

// A tree, and what the draft does to it.
typedef struct {
    bb_tree tree;  // pruned
    bb_tree_mark mark;
    bool removed;  // by clearing, thinning or felling; not by a mark to cut alone
} bb_drafted_tree;

// Those whose stems are in `extent`, stored or generated, in order of id, but for those on roads and in
// water. It works on the calling thread alone, and does not open the project.
bb_status bb_draft_trees(const bb_draft *draft, bb_extent extent, GArray **trees, bb_error *err);

// Holds every tree to which the two do different things. Empty if there is none.
bb_extent bb_drafts_differ_in(const bb_draft *a, const bb_draft *b);

#endif

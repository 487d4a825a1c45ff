// What the viewer's back end asks of a draft, besides what the viewer does.
#ifndef BACKBURN_WORKFLOW_VIEW_DRAFT_PARTS_H
#define BACKBURN_WORKFLOW_VIEW_DRAFT_PARTS_H

#include "src/workflow/view/draft.h"

#include "backburn/internal/numbers.h"

typedef struct bb_thinning bb_thinning;

struct bb_draft {
    const bb_world *world;
    GArray *treatments;  // of bb_treatment
    GArray *standing;    // of int64_t, rising: the trees that are marked to cut, and not felled
    bb_plan_shape shape;
    bb_thinning *thinning;
};

// draft.c

static inline bool bb_draft_is_empty(const bb_draft *draft) {
    return draft->treatments->len == 0 && draft->shape.marks->len == 0;
}

bb_tree_mark bb_draft_mark_of(const bb_draft *draft, int64_t tree_id);

// A line, or a point if they are all in one place.
OGRGeometryH bb_geometry_through(const bb_map_point *points, int count);

// `what` starts the message.
bb_status bb_check_on_map(const bb_world *world, const char *what, bb_map_point at, bb_error *err);

// Of a rising array of int64_t.
static inline bool bb_has_id(const GArray *ids, int64_t id) {
    return ids->len > 0 && bsearch(&id, ids->data, ids->len, sizeof id, bb_compare_ids);
}

// draft_trees.c

typedef enum { BB_NOT_BARE, BB_UNDER_BARRIER, BB_CLEARED_BY_PLAN } bb_bareness;

// The coupled model's cells around an extent.
typedef struct {
    bb_grid grid;
    uint8_t *under_barrier, *cleared;
} bb_bare_ground;

// It must be freed even if this fails.
bb_status bb_draft_bare_ground(const bb_draft *draft, bb_extent extent, bb_bare_ground *bare, bb_error *err);
void bb_bare_ground_free(bb_bare_ground *bare);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_bare_ground, bb_bare_ground_free)

bb_bareness bb_bareness_at(const bb_bare_ground *bare, double east_m, double north_m);

// draft_thinning.c: a thinning takes the slenderest trees of all its ground, so it cannot be worked out block
// by block. It is worked out for large regions, each when it is first asked for.

bb_thinning *bb_thinning_new(const bb_world *world, const bb_plan_shape *shape);

// For a draft that differs only in `changed`, and thins no other ground.
bb_thinning *bb_thinning_after(bb_thinning *before, bb_extent changed);
void bb_thinning_free(bb_thinning *thinning);  // accepts NULL

// The extent, and the thinned ground on which a change in it may take other trees.
bb_extent bb_thinning_reach(const bb_thinning *thinning, bb_extent changed);

// Sets `removed` in an array of bb_drafted_tree.
bb_status bb_draft_thin(const bb_draft *draft, GArray *trees, bb_error *err);

#endif

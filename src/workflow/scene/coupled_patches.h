// A plan's zones as the coupled model takes them: on the cells of its window, and on its trees.
#ifndef BACKBURN_WORKFLOW_SCENE_COUPLED_PATCHES_H
#define BACKBURN_WORKFLOW_SCENE_COUPLED_PATCHES_H

#include "src/sim/coupled_run.h"
#include "src/workflow/plan/shape.h"

// Finds the patches of `plan`, which may be NULL, and cuts, thins and prunes `trees`, which stay in order of
// id. `cleared` may be NULL; the trees on it are left for the model to skip. The patches must be freed even
// if this fails. A thinning reaches its target within the window, so which trees it takes depends on the
// window.
bb_status bb_coupled_treat(bb_db *db, const bb_plan_shape *plan, bb_grid window, const uint8_t *cleared,
                           GArray *trees, bb_treated_patches *treated, bb_error *err);

// The same with no open project. `land` covers the window, with its canopy and its species.
bb_status bb_coupled_treat_on(const bb_landscape *land, const bb_plan_shape *plan, bb_grid window,
                              const uint8_t *cleared, GArray *trees, bb_treated_patches *treated,
                              bb_error *err);

void bb_treated_patches_free(bb_treated_patches *treated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_treated_patches, bb_treated_patches_free)

#endif

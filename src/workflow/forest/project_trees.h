// A project's trees: the stored ones where a plot is stored, and generated ones everywhere else.
#ifndef BACKBURN_WORKFLOW_FOREST_PROJECT_TREES_H
#define BACKBURN_WORKFLOW_FOREST_PROJECT_TREES_H

#include <jansson.h>

#include "db/project.h"
#include "db/runs.h"
#include "src/forest/trees.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_tree_list, bb_tree_list_free)

enum { BB_MAX_TREES_STORED_AT_ONCE = 5000000 };

// About how many trees the stands hold in `extent`, without making or reading any.
bb_status bb_project_estimate_trees(bb_db *db, bb_extent extent, double *count, bb_error *err);

// The trees that stand in `extent`, in order of id, whether they are stored or not. `*trees` is an array
// of bb_tree; hold it as a g_autoptr(GArray).
bb_status bb_project_trees(bb_db *db, bb_extent extent, bb_progress progress, GArray **trees, bb_error *err);

// What those are made from, checked: the stands, to be released with g_free even if this fails, and the
// stored trees, which are appended.
bb_status bb_project_read_stands(bb_db *db, bb_stand **stands, size_t *count, bb_error *err);
bb_status bb_project_stored_trees(bb_db *db, bb_extent extent, GArray *trees, bb_error *err);

// Users can edit stands and trees, so both are checked as they are read. These name the field at fault, or
// give NULL.
const char *bb_stand_fault(const bb_stand *stand);
const char *bb_tree_fault(const bb_tree *tree);

// For sorting an array of bb_tree.
int bb_compare_tree_ids(const void *first, const void *second);

// Generates and stores every plot that is not stored yet, and gives the number of trees added.
bb_status bb_project_store_all_trees(bb_db *db, bb_progress progress, int64_t *added, bb_error *err);

// The same for the plots that the polygons of `area` touch. Both refuse to store more than the limit.
bb_status bb_project_store_trees(bb_db *db, OGRGeometryH area, bb_progress progress, int64_t *added,
                                 bb_error *err);

// Stores, with no limit, the plots that are flagged in `wanted` at their id - 1.
bb_status bb_project_store_plots(bb_db *db, const uint8_t *wanted, bb_error *err);

// Appends the trees that stand in such plots, stored or not.
bb_status bb_project_trees_of_plots(bb_db *db, const uint8_t *wanted, GArray *trees, bb_error *err);

// Refuses a stored tree that an edit has made impossible, and gives it the plot that it stands in now.
bb_status bb_project_check_tree(const bb_db *db, bb_tree *tree, bb_error *err);

// Adds the counts `stored_trees` and `stored_plots`.
bb_status bb_project_report_stored(bb_db *db, json_t *report, bb_error *err);

// Stores the plots of the trees that fire reached, and then the run. The caller commits.
bb_status bb_project_record_run(bb_db *db, const bb_db_run *run, int64_t *run_id, bb_error *err);

#endif

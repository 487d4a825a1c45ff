// Looking at a project, and keeping its plans and trees.
#ifndef BACKBURN_PROJECT_H
#define BACKBURN_PROJECT_H

#include "backburn/status.h"

BB_BEGIN_DECLS

// Works on a read-only file. The report's `import` is the one that bb_import gave.
bb_status bb_info(const char *project, char **report, bb_error *err);

typedef struct {
    const char *project;
    const char *area;        // polygons; NULL for the whole map
    const char *source_crs;  // if they state none
    bb_progress progress;
} bb_trees_def;

bb_trees_def bb_default_trees_def(void);

// Stores the generated trees of each plot that the area touches, unless that plot is stored already.
bb_status bb_store_trees(const bb_trees_def *def, char **report, bb_error *err);

// From `action` to `depth_m`, each fills in what a feature's own field of that name lacks. NULL or NAN
// is none.
typedef struct {
    const char *project, *name;
    const char *source;      // lines and polygons: a file that GDAL reads, or FILE:LAYER
    const char *source_crs;  // if it states none
    const char *action;  // clear (the default), fuel, thin, prune, retardant, or several, as in "thin+prune"
    const char *fuel_model;  // a number or a code
    double width_m, to_cover_pct, to_stems_ha, prune_height_m, cost_per_ha;
    // For the crews' actions: staff, hose, hand-line, dozer-line, water-drop and retardant-drop.
    double start_min, duration_min, rate_m_h, holds_flame_m, litres_m2, flow_l_min, depth_m;
    bool replace;  // an existing plan of that name
} bb_plan_def;

bb_plan_def bb_default_plan_def(void);

// The report has the plan's `actions`, `features`, `length_m`, `treated_ha` and `cost`, as far as it lies on
// the map.
bb_status bb_plan_add(const bb_plan_def *def, char **report, bb_error *err);

// The report's `plans` have the same figures, or an `error` where an edit has made one unusable.
bb_status bb_plan_list(const char *project, char **report, bb_error *err);

// The runs that were recorded with it stay.
bb_status bb_plan_remove(const char *project, const char *name, char **report, bb_error *err);

BB_END_DECLS

#endif

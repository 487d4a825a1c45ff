// The ground that a plan treats.
#ifndef BACKBURN_WORKFLOW_PLAN_SHAPE_H
#define BACKBURN_WORKFLOW_PLAN_SHAPE_H

#include <jansson.h>
#include <ogr_api.h>

#include "src/workflow/plan/cuts.h"
#include "src/workflow/plan/store.h"
#include "src/workflow/plan/works.h"
#include "src/workflow/plan/zones.h"

// A feature as it was drawn, as far as it lies on the map.
typedef struct {
    int64_t feature_id;
    char *action;                  // as in "thin+prune"
    double width_m;                // of its lines
    bool is_barrier;               // fire can only jump it
    OGRGeometryH lines, polygons;  // a multilinestring and a multipolygon; one of them may be empty
} bb_plan_part;

// The areas are valid multipolygons and the lines multilinestrings, cut to the map. Any may be empty.
typedef struct {
    OGRGeometryH area, lines;  // all the polygons, and the lines at their widths; all the centre lines
    OGRGeometryH cleared, cleared_lines;  // of those, what is cleared or given a fuel that does not burn
    GArray *zones;  // of bb_plan_zone: disjoint, and the rest of `area` but for the crews' work
    GArray *parts;  // of bb_plan_part, in order of id
    GArray *works;  // of bb_plan_work, likewise
    GArray *marks;  // of bb_marked_tree, in order of tree id: see bb_mark_among
    GArray *cuts;   // of bb_cut_cell
    size_t trees_cut, trees_kept;  // by its marks
    bool lacks_marks;              // it was made without any, whatever the project has under its name
    unsigned actions;              // all that its features have: see rules.h
    size_t features;
    double length_m, treated_ha;
    double cost;  // of its features; NAN if one has no price, or if it only cuts trees
} bb_plan_shape;

// Reads a plan as the project holds it now, and checks it, since it may have been edited. If
// there is no such plan, the error lists those that there are. Warnings go into `report`.
bb_status bb_plan_shape_read(bb_db *db, const char *name, bb_plan_shape *shape, json_t *report,
                             bb_error *err);

// The same for a plan that need not be stored. `origin` is what messages call the source of its treatments.
// `marks` may be NULL; it has one mark a tree, in any order, and is copied.
bb_status bb_plan_shape_make(bb_db *db, const char *name, const char *origin, const GArray *treatments,
                             const GArray *marks, bb_plan_shape *shape, json_t *report, bb_error *err);

// What a shape needs of a project that is not open.
typedef struct {
    bb_grid grid;
    bb_plot_grid plots;
    bb_custom_fuels custom;
    // Appends a plot's trees, untreated. It is called once for each plot that holds a cut tree.
    bb_status (*add_trees)(const void *user, int32_t plot_id, GArray *trees, bb_error *err);
    const void *user;
} bb_plan_site;

// The same with no open project, so without the warnings that need one. Both arrays may be empty.
bb_status bb_plan_shape_of(const bb_plan_site *site, const char *origin, const GArray *treatments,
                           const GArray *marks, bb_plan_shape *shape, json_t *report, bb_error *err);

// age.c: as it is `years` after it was carried out, in the state that the project is at. Once cleared
// ground has fuel again it is a zone, and no barrier.
bb_status bb_plan_shape_age(bb_db *db, const char *name, int years, bb_plan_shape *shape, json_t *report,
                            bb_error *err);

// Whether its features, or the cells in which it cuts trees, reach into `extent`.
bool bb_plan_shape_reaches(const bb_plan_shape *shape, bb_extent extent);

// Sets to 1 the cells of `cleared` that the plan clears. A line always leaves an unbroken chain of them.
bb_status bb_plan_shape_rasterize(const bb_plan_shape *shape, bb_grid grid, uint8_t *cleared, bb_error *err);

void bb_plan_shape_free(bb_plan_shape *shape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_plan_shape, bb_plan_shape_free)

// For when the geometry of a plan fails as it is cut into cells.
bb_status bb_plan_cutting_failed(bb_error *err);

#endif

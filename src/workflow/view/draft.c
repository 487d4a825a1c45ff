#include "backburn/internal/numbers.h"
#include "gis/geometry.h"
#include "src/sim/coupled_run.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/view/draft_parts.h"
#include "src/workflow/view/world_rest.h"

#define ORIGIN "the plan that is being drawn"
#define WIDEST_STRIP_M 1000.0

enum { SEGMENTS_PER_QUARTER_TURN = 16 };

static void clear_draft(void *box) {
    bb_draft *draft = box;
    g_array_unref(draft->treatments);
    g_array_unref(draft->standing);
    bb_plan_shape_free(&draft->shape);
    bb_thinning_free(draft->thinning);
}

bb_draft *bb_draft_ref(bb_draft *draft) {
    return g_atomic_rc_box_acquire(draft);
}

void bb_draft_unref(bb_draft *draft) {
    if (draft) g_atomic_rc_box_release_full(draft, clear_draft);
}

const bb_plan_shape *bb_draft_shape(const bb_draft *draft) {
    return &draft->shape;
}

bb_tree_mark bb_draft_mark_of(const bb_draft *draft, int64_t tree_id) {
    const bb_marked_tree *marked = bb_mark_among(draft->shape.marks, tree_id);
    if (!marked) return BB_UNMARKED;
    if (!marked->cut) return BB_MARKED_TO_KEEP;
    return bb_has_id(draft->standing, tree_id) ? BB_MARKED_TO_CUT : BB_FELLED;
}

static bb_draft *new_draft(const bb_world *world) {
    bb_draft *draft = g_atomic_rc_box_new(bb_draft);
    *draft = (bb_draft){.world = world,
                        .treatments = bb_treatments_new(),
                        .standing = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    return draft;
}

// Without its shape.
static bb_draft *copy_of(const bb_draft *draft) {
    bb_draft *copy = new_draft(draft->world);
    for (guint i = 0; i < draft->treatments->len; i++) {
        bb_treatment treatment = g_array_index(draft->treatments, bb_treatment, i);
        if (treatment.geometry) treatment.geometry = OGR_G_Clone(treatment.geometry);
        treatment.action = g_strdup(treatment.action);
        treatment.fuel_model = g_strdup(treatment.fuel_model);
        g_array_append_val(copy->treatments, treatment);
    }
    g_array_append_vals(copy->standing, draft->standing->data, draft->standing->len);
    return copy;
}

static bb_status add_plot(const void *user, int32_t plot_id, GArray *trees, bb_error *err) {
    const bb_world *world = user;
    g_autoptr(GArray) found = NULL;
    const bb_status status =
        bb_world_trees(world, bb_plot_extent(world->plots, plot_id), (bb_progress){0}, &found, err);
    if (status == BB_OK) g_array_append_vals(trees, found->data, found->len);
    return status;
}

static bb_status give_shape(bb_draft *draft, const GArray *marks, bb_error *err) {
    const bb_world *world = draft->world;
    const bb_plan_site site = {world->land.grid, world->plots, world->land.custom_fuels, add_plot, world};
    json_auto_t *repeated = bb_report_new();  // what reading the plan has warned of
    return bb_plan_shape_of(&site, ORIGIN, draft->treatments, marks, &draft->shape, repeated, err);
}

static bb_status open_project(const bb_world *world, bb_db **db, bb_error *err) {
    g_autofree char *import_report = NULL;
    bb_status status = bb_project_open(world->def.project, BB_DB_READ, &world->def.fire.forest, db, err);
    if (status == BB_OK) status = bb_db_read_import_report(*db, &import_report, err);
    if (status != BB_OK || g_strcmp0(import_report, world->rest->import_report) == 0) return status;
    return bb_fail(err, BB_BAD_INPUT, "%s was imported anew while the viewer was open; open it again",
                   world->def.project);
}

static bb_status read_stored(bb_draft *draft, const char *plan, GArray *marks, json_t *report,
                             bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    g_autofree char *origin = g_strdup_printf("%s, layer 'treatments'", draft->world->def.project);
    bb_status status = open_project(draft->world, &db, err);
    if (status == BB_OK) status = bb_plan_read(db, plan, draft->treatments, marks, err);
    if (status == BB_OK)
        status = bb_plan_shape_make(db, plan, origin, draft->treatments, marks, &draft->shape, report, err);
    return status == BB_OK ? bb_plan_shape_age(db, plan, bb_plan_age_years(db, draft->world->def.fire.forest),
                                               &draft->shape, report, err)
                           : status;
}

bb_status bb_draft_read(const bb_world *world, const char *plan, bb_draft **draft, json_t *report,
                        bb_error *err) {
    g_autoptr(bb_draft) made = new_draft(world);
    g_autoptr(GArray) marks = bb_marks_new();
    *draft = NULL;
    const bb_status status = !plan || g_str_equal(plan, BB_BASELINE)
                                 ? give_shape(made, marks, err)
                                 : read_stored(made, plan, marks, report, err);
    if (status != BB_OK) return status;
    made->thinning = bb_thinning_new(world, &made->shape);
    *draft = g_steal_pointer(&made);
    return BB_OK;
}

OGRGeometryH bb_geometry_through(const bb_map_point *points, int count) {
    OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
    for (int i = 0; i < count; i++) {
        if (i == 0 || points[i].east_m != points[i - 1].east_m || points[i].north_m != points[i - 1].north_m)
            OGR_G_AddPoint_2D(line, points[i].east_m, points[i].north_m);
    }
    if (OGR_G_GetPointCount(line) > 1) return line;
    OGR_G_DestroyGeometry(line);
    OGRGeometryH point = OGR_G_CreateGeometry(wkbPoint);
    OGR_G_AddPoint_2D(point, points->east_m, points->north_m);
    return point;
}

bb_status bb_check_on_map(const bb_world *world, const char *what, bb_map_point at, bb_error *err) {
    if (bb_extent_holds(bb_grid_extent(world->land.grid), at.east_m, at.north_m)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s at %.0f, %.0f is off the map of %s; choose a place on it", what,
                   at.east_m, at.north_m, world->def.project);
}

static bb_status check_strip(const bb_map_point *points, int count, double width_m, bb_error *err) {
    if (!(width_m > 0 && width_m <= WIDEST_STRIP_M))
        return bb_fail(err, BB_BAD_INPUT, "the strip is %g m wide; give a width above 0 and up to %g m",
                       width_m, WIDEST_STRIP_M);
    bool is_drawn = count > 0;
    for (int i = 0; i < count; i++) is_drawn &= isfinite(points[i].east_m + points[i].north_m) != 0;
    return is_drawn ? BB_OK
                    : bb_fail(err, BB_BAD_INPUT, "the strip lacks a point on the ground; draw it again");
}

static bb_extent treated_by(const bb_treatment *treatment) {
    if (!treatment->geometry || OGR_G_IsEmpty(treatment->geometry)) return bb_no_extent();
    return bb_extent_grown(bb_geometry_extent(treatment->geometry),
                           fmax(treatment->width_m / 2, 0) + BB_COUPLED_CELL_M);
}

// Takes over the geometry.
static bb_status with_feature(const bb_draft *draft, OGRGeometryH geometry, const char *action,
                              double width_m, double start_s, bb_draft **edited, bb_error *err) {
    const guint features = draft->treatments->len;
    bb_treatment added = {.id = features ? g_array_index(draft->treatments, bb_treatment, features - 1).id + 1
                                         : 1,
                          .geometry = geometry,
                          .action = g_strdup(action),
                          .width_m = width_m,
                          .to_cover_pct = NAN,
                          .to_stems_ha = NAN,
                          .prune_height_m = NAN,
                          .cost_per_ha = NAN,
                          .crew = BB_NO_CREW};
    added.crew[BB_START_MIN] = start_s / 60;
    g_autoptr(bb_draft) made = copy_of(draft);
    g_array_append_val(made->treatments, added);
    const bb_status status = give_shape(made, draft->shape.marks, err);
    if (status != BB_OK) return status;
    if (made->shape.parts->len == draft->shape.parts->len &&
        made->shape.works->len == draft->shape.works->len)
        return bb_fail(err, BB_BAD_INPUT, "the strip is off the map of %s; draw it on the ground",
                       draft->world->def.project);
    made->thinning = bb_thinning_after(draft->thinning, treated_by(&added));
    *edited = g_steal_pointer(&made);
    return BB_OK;
}

bb_status bb_draft_with_strip(const bb_draft *draft, bb_strip_kind kind, const bb_map_point *points,
                              int count, double width_m, bb_draft **edited, bb_error *err) {
    *edited = NULL;
    const bb_status status = check_strip(points, count, width_m, err);
    if (status != BB_OK) return status;
    g_auto(OGRGeometryH) drawn = bb_geometry_through(points, count);
    const bool is_disc = OGR_G_GetDimension(drawn) == BB_POINTS;
    return with_feature(
        draft,
        is_disc ? OGR_G_Buffer(drawn, width_m / 2, SEGMENTS_PER_QUARTER_TURN) : g_steal_pointer(&drawn),
        kind == BB_STRIP_CLEARED ? "clear" : "retardant", is_disc ? NAN : width_m, NAN, edited, err);
}

bb_status bb_draft_with_work(const bb_draft *draft, const char *action, const bb_map_point ends[2],
                             double width_m, double start_s, bb_draft **edited, bb_error *err) {
    *edited = NULL;
    return with_feature(draft, bb_geometry_through(ends, 2), action, width_m, start_s, edited, err);
}

static bb_extent around(const bb_tree *tree) {
    return bb_extent_grown((bb_extent){tree->east_m, tree->north_m, tree->east_m, tree->north_m}, 0.5);
}

// A mark holds the tree as the project has it, and the caller's may be pruned.
static bb_status add_mark(const bb_world *world, const bb_tree *tree, bool cut, GArray *marks,
                          bb_error *err) {
    g_autoptr(GArray) near = NULL;
    const bb_status status = bb_world_trees(world, around(tree), (bb_progress){0}, &near, err);
    if (status != BB_OK) return status;
    for (guint i = 0; i < near->len; i++) {
        const bb_marked_tree marked = {g_array_index(near, bb_tree, i), cut};
        if (marked.tree.id != tree->id) continue;
        g_array_append_val(marks, marked);
        return BB_OK;
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no tree %" G_GINT64_FORMAT " at %.0f, %.0f; choose one of its trees",
                   world->def.project, tree->id, tree->east_m, tree->north_m);
}

bb_status bb_draft_with_mark(const bb_draft *draft, const bb_tree *tree, bb_tree_mark mark, bb_draft **edited,
                             bb_error *err) {
    *edited = NULL;
    g_autoptr(bb_draft) made = copy_of(draft);
    g_autoptr(GArray) marks = bb_marks_new();
    for (guint i = 0; i < draft->shape.marks->len; i++) {
        const bb_marked_tree *marked = &g_array_index(draft->shape.marks, bb_marked_tree, i);
        if (marked->tree.id != tree->id) g_array_append_vals(marks, marked, 1);
    }
    guint place;
    if (g_array_binary_search(made->standing, &tree->id, bb_compare_ids, &place))
        g_array_remove_index(made->standing, place);
    if (mark == BB_MARKED_TO_CUT) g_array_sort(g_array_append_val(made->standing, tree->id), bb_compare_ids);
    bb_status status =
        mark == BB_UNMARKED ? BB_OK : add_mark(draft->world, tree, mark != BB_MARKED_TO_KEEP, marks, err);
    if (status == BB_OK) status = give_shape(made, marks, err);
    if (status != BB_OK) return status;
    made->thinning = bb_thinning_after(draft->thinning, around(tree));
    *edited = g_steal_pointer(&made);
    return BB_OK;
}

bb_status bb_draft_save(const bb_draft *draft, const char *name, bool replace, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    const bb_status status = open_project(draft->world, &db, err);
    g_clear_pointer(&db, bb_db_close);
    json_auto_t *report = bb_report_new();
    const bb_plan_to_store plan = {name, ORIGIN, draft->treatments, draft->shape.marks, replace};
    return status == BB_OK ? bb_plan_store(draft->world->def.project, &plan, report, err) : status;
}

static bool same_treatment(const bb_treatment *a, const bb_treatment *b) {
    return bb_same_number(a->width_m, b->width_m) && bb_same_number(a->to_cover_pct, b->to_cover_pct) &&
           bb_same_number(a->to_stems_ha, b->to_stems_ha) &&
           bb_same_number(a->prune_height_m, b->prune_height_m) && g_strcmp0(a->action, b->action) == 0 &&
           g_strcmp0(a->fuel_model, b->fuel_model) == 0 &&
           (a->geometry && b->geometry ? OGR_G_Equals(a->geometry, b->geometry) : a->geometry == b->geometry);
}

static bb_extent only_in(const bb_draft *draft, const bb_draft *other) {
    bb_extent extent = bb_no_extent();
    for (guint i = 0; i < draft->treatments->len; i++) {
        const bb_treatment *treatment = &g_array_index(draft->treatments, bb_treatment, i);
        if (i >= other->treatments->len ||
            !same_treatment(treatment, &g_array_index(other->treatments, bb_treatment, i)))
            extent = bb_extent_joined(extent, treated_by(treatment));
    }
    for (guint i = 0; i < draft->shape.marks->len; i++) {
        const bb_tree *tree = &g_array_index(draft->shape.marks, bb_marked_tree, i).tree;
        if (bb_draft_mark_of(draft, tree->id) != bb_draft_mark_of(other, tree->id))
            extent = bb_extent_joined(extent, around(tree));
    }
    return extent;
}

bb_extent bb_drafts_differ_in(const bb_draft *a, const bb_draft *b) {
    const bb_extent changed = bb_extent_joined(only_in(a, b), only_in(b, a));
    return bb_extent_joined(bb_thinning_reach(a->thinning, changed), bb_thinning_reach(b->thinning, changed));
}

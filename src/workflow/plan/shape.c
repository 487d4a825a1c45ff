#include "src/workflow/plan/shape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backburn/internal/numbers.h"
#include "db/fuel_models.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gis/vertices.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/plan/effect.h"
#include "src/workflow/plan/rules.h"

// The features that differ only in place.
typedef struct {
    double width_m, cost_per_ha;
    unsigned actions;
    bb_prescription prescription;
    OGRGeometryH drawn;
    OGRGeometryH ground;  // what they treat, on the map
    bool leaves_map;
} group;

static void clear_group(void *element) {
    const group *alike = element;
    OGR_G_DestroyGeometry(alike->drawn);
    OGR_G_DestroyGeometry(alike->ground);
}

static void clear_part(void *element) {
    const bb_plan_part *part = element;
    g_free(part->action);
    OGR_G_DestroyGeometry(part->lines);
    OGR_G_DestroyGeometry(part->polygons);
}

static group *group_of(GArray *groups, group wanted) {
    for (guint i = 0; i < groups->len; i++) {
        group *alike = &g_array_index(groups, group, i);
        if (bb_same_number(alike->width_m, wanted.width_m) &&
            bb_same_number(alike->cost_per_ha, wanted.cost_per_ha) && alike->actions == wanted.actions &&
            bb_same_prescription(alike->prescription, wanted.prescription)) {
            return alike;
        }
    }
    wanted.drawn = OGR_G_CreateGeometry(wkbGeometryCollection);
    g_array_append_val(groups, wanted);
    return &g_array_index(groups, group, groups->len - 1);
}

// A shape while it is being made.
typedef struct {
    const char *origin;
    bb_extent map;
    bb_custom_fuels custom;
    GArray *groups;
    bool leaves_map, fuels_clash;
} draft;

static bb_status cannot_merge(const draft *plan, bb_error *err) {
    return bb_fail(err, BB_BAD_INPUT, "%s: the features cannot be merged (%.300s); simplify them",
                   plan->origin, bb_gis_last_error());
}

static bool add_part(GArray *parts, int64_t id, OGRGeometryH drawn, const group *kind, bb_extent map) {
    const bb_plan_part part = {id,
                               bb_plan_actions_text(kind->actions),
                               kind->width_m,
                               kind->prescription.clear || (kind->actions & BB_LINE_ACTIONS),
                               bb_geometry_clip(drawn, BB_LINES, map),
                               bb_geometry_clip(drawn, BB_POLYGONS, map)};
    g_array_append_val(parts, part);
    if (!part.lines || !part.polygons) return false;
    if (OGR_G_IsEmpty(part.lines) && OGR_G_IsEmpty(part.polygons))
        g_array_remove_index(parts, parts->len - 1);
    return true;
}

// Once for each field, at the first feature.
static void warn_of_unused(const char *origin, const bb_treatment *treatment, unsigned actions,
                           GHashTable *warned, json_t *report) {
    g_autofree const char **fields = bb_plan_unused_fields(treatment, actions);
    g_autofree char *action = bb_plan_actions_text(actions);
    for (const char **field = fields; *field; field++) {
        if (!g_hash_table_add(warned, (char *)*field)) continue;
        bb_report_warn(report,
                       "%s: the field '%s' is not read where the action has no use for it, as in "
                       "feature %" PRId64 ", whose action is '%s'",
                       origin, *field, treatment->id, action);
    }
}

// Unless the feature also treats its ground, `drawn` becomes what the crews cover.
static bb_status add_work(const draft *plan, const bb_treatment *treatment, group *kind, OGRGeometryH *drawn,
                          GArray *works, bb_error *err) {
    const guint before = works->len;
    const bb_status status =
        bb_plan_works_add(works, treatment, kind->actions, *drawn, plan->origin, plan->map, err);
    if (status != BB_OK || (kind->actions & ~BB_CREW_ACTIONS)) return status;
    const bool has_ground = kind->actions & ~BB_GUARD_ACTIONS;
    if (isnan(kind->width_m) || !has_ground) kind->width_m = has_ground ? bb_usual_width_m(kind->actions) : 0;
    if (works->len == before || ((kind->actions & BB_DROP_ACTIONS) && OGR_G_GetDimension(*drawn) == BB_LINES))
        return BB_OK;
    OGR_G_DestroyGeometry(*drawn);
    *drawn = OGR_G_Clone(g_array_index(works, bb_plan_work, before).geometry);
    return BB_OK;
}

static bb_status gather(draft *plan, const GArray *treatments, bb_plan_shape *shape, json_t *report,
                        bb_error *err) {
    const char *origin = plan->origin;
    g_autoptr(GHashTable) warned = g_hash_table_new(g_str_hash, g_str_equal);
    size_t unpriced = 0;
    for (guint i = 0; i < treatments->len; i++) {
        const bb_treatment *treatment = &g_array_index(treatments, bb_treatment, i);
        bool repaired = false;
        g_auto(OGRGeometryH) clean =
            treatment->geometry ? bb_geometry_clean(treatment->geometry, &repaired) : NULL;
        if (!clean || OGR_G_IsEmpty(clean) ||
            (OGR_G_GetDimension(clean) == BB_POINTS && !bb_plan_action_takes_points(treatment->action))) {
            bb_report_warn(report, "%s: feature %" PRId64 " is no line or polygon, and treats nothing",
                           origin, treatment->id);
            continue;
        }
        group kind = {.width_m = treatment->width_m, .cost_per_ha = treatment->cost_per_ha};
        bb_status status =
            bb_plan_read_treatment(treatment, origin, plan->custom, &kind.actions, &kind.prescription, err);
        if (status == BB_OK && (kind.actions & BB_CREW_ACTIONS))
            status = add_work(plan, treatment, &kind, &clean, shape->works, err);
        if (status != BB_OK) return status;
        if (repaired)
            bb_report_warn(report, "%s: the invalid polygon %" PRId64 " was repaired", origin, treatment->id);
        warn_of_unused(origin, treatment, kind.actions, warned, report);
        if (!add_part(shape->parts, treatment->id, clean, &kind, plan->map)) return cannot_merge(plan, err);
        OGR_G_AddGeometryDirectly(group_of(plan->groups, kind)->drawn, g_steal_pointer(&clean));
        shape->features++;
        shape->actions |= kind.actions;
        unpriced += isnan(treatment->cost_per_ha) != 0;
    }
    bb_plan_works_warn_of_unmade(shape->works, origin, report);
    if (unpriced == 0 && shape->works->len > 0)
        bb_report_warn(report, "%s: the plan's cost is by the hectare, and leaves out the crews' time",
                       origin);
    if (unpriced > 0 && unpriced < shape->features) {
        bb_report_warn(report,
                       "%s: the plan's cost is unknown, as %zu of its %zu features have no cost_per_ha",
                       origin, unpriced, shape->features);
    }
    return BB_OK;
}

static bool find_ground(group *alike, bb_extent map) {
    g_auto(OGRGeometryH) strips = alike->width_m == 0 ? OGR_G_CreateGeometry(wkbMultiPolygon)
                                                      : bb_geometry_strip(alike->drawn, alike->width_m);
    if (!strips) return false;
    bb_geometry_add_parts(strips, alike->drawn, BB_POLYGONS);
    g_auto(OGRGeometryH) merged = bb_geometry_dissolve(strips);
    alike->ground = merged ? bb_geometry_clip(merged, BB_POLYGONS, map) : NULL;
    if (!alike->ground) return false;
    alike->leaves_map = OGR_G_Area(alike->ground) < (1 - 1e-6) * OGR_G_Area(merged);
    return true;
}

// The ground on which no dearer group takes `action`.
static double paid_ha(const GArray *groups, guint payer, unsigned action) {
    const group *all = (const group *)groups->data;
    g_auto(OGRGeometryH) own = OGR_G_Clone(all[payer].ground);
    for (guint other = 0; other < groups->len && own; other++) {
        const double dearer_by = all[other].cost_per_ha - all[payer].cost_per_ha;
        const bool pays =
            (all[other].actions & action) && (dearer_by > 0 || (dearer_by == 0 && other < payer));
        if (!pays || !OGR_G_Intersects(own, all[other].ground)) continue;
        g_auto(OGRGeometryH) before = own;
        own = OGR_G_Difference(before, all[other].ground);
    }
    return own ? OGR_G_Area(own) / 1e4 : NAN;
}

// Each action is paid for once on any ground. A group's actions share its price equally.
static double total_cost(const GArray *groups) {
    const group *all = (const group *)groups->data;
    for (guint i = 0; i < groups->len; i++) {
        if (isnan(all[i].cost_per_ha)) return NAN;
    }
    double cost = 0;
    for (guint i = 0; i < groups->len; i++) {
        const double price_per_ha = all[i].cost_per_ha / __builtin_popcount(all[i].actions);
        for (unsigned action = 1; action <= all[i].actions; action *= 2) {
            if (all[i].actions & action) cost += price_per_ha * paid_ha(groups, i, action);
        }
    }
    return cost;
}

static bool merge(const draft *plan, bool only_cleared, OGRGeometryH *area, OGRGeometryH *centre_lines) {
    g_auto(OGRGeometryH) lines = OGR_G_CreateGeometry(wkbMultiLineString);
    g_auto(OGRGeometryH) grounds = OGR_G_CreateGeometry(wkbMultiPolygon);
    for (guint i = 0; i < plan->groups->len; i++) {
        const group *alike = &g_array_index(plan->groups, group, i);
        if (only_cleared && !alike->prescription.clear) continue;
        bb_geometry_add_parts(lines, alike->drawn, BB_LINES);
        bb_geometry_add_parts(grounds, alike->ground, BB_POLYGONS);
    }
    *centre_lines = bb_geometry_clip(lines, BB_LINES, plan->map);
    *area = bb_geometry_dissolve(grounds);
    return *centre_lines && *area;
}

static bool find_zones(draft *plan, bb_plan_shape *shape) {
    for (guint i = 0; i < plan->groups->len; i++) {
        const group *alike = &g_array_index(plan->groups, group, i);
        if (alike->prescription.clear || !(alike->actions & ~BB_CREW_ACTIONS)) continue;
        g_auto(OGRGeometryH) area = bb_area_outside(alike->ground, shape->cleared);
        if (!area || !bb_plan_zones_add(shape->zones, (bb_plan_zone){area, alike->prescription}, plan->custom,
                                        &plan->fuels_clash)) {
            return false;
        }
    }
    return true;
}

static bool measure(draft *plan, bb_plan_shape *shape) {
    for (guint i = 0; i < plan->groups->len; i++) {
        group *alike = &g_array_index(plan->groups, group, i);
        if (!find_ground(alike, plan->map)) return false;
        plan->leaves_map |= alike->leaves_map;
    }
    if (!merge(plan, false, &shape->area, &shape->lines) ||
        !merge(plan, true, &shape->cleared, &shape->cleared_lines)) {
        return false;
    }
    shape->length_m = OGR_G_Length(shape->lines);
    shape->treated_ha = OGR_G_Area(shape->area) / 1e4;
    shape->cost = shape->features == 0 && shape->trees_cut > 0 ? NAN : total_cost(plan->groups);
    return find_zones(plan, shape);
}

static bb_status warn_of_place(bb_db *db, const char *name, const bb_plan_shape *shape, bool leaves_map,
                               json_t *report, bb_error *err) {
    if ((leaves_map || (shape->actions & BB_CREW_ACTIONS)) && shape->treated_ha == 0 &&
        shape->works->len == 0) {
        bb_report_warn(
            report,
            "plan '%s' lies wholly outside the map, so it touches no fuel; check its CRS against the "
            "extent that 'backburn info' shows",
            name);
        return BB_OK;
    }
    if (leaves_map)
        bb_report_warn(report, "part of plan '%s' lies outside the map, and is not counted", name);
    if (shape->features == 0 && shape->marks->len > 0) return BB_OK;
    return bb_plan_warn_of_no_effect(db, name, shape, report, err);
}

static char *name_key(const char *name) {
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(name, -1));
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
}

// A slip in typing a plan's name in QGIS would leave that feature out of it, unseen.
static bb_status warn_of_namesakes(bb_db *db, const char *name, json_t *report, bb_error *err) {
    g_auto(GStrv) names = NULL;
    const bb_status status = bb_db_read_plan_names(db, &names, err);
    g_autofree char *key = name_key(name);
    for (char **other = names; *other; other++) {
        g_autofree char *other_key = name_key(*other);
        if (strcmp(key, other_key) != 0 || strcmp(name, *other) == 0) continue;
        bb_report_warn(report,
                       "plan '%s' does not include the features of '%s'; if they are one plan, spell them "
                       "alike in the layer 'treatments' and the table 'marks'",
                       name, *other);
    }
    return status;
}

static int by_tree_id(const void *first, const void *second) {
    const bb_marked_tree *a = first, *b = second;
    return (a->tree.id > b->tree.id) - (a->tree.id < b->tree.id);
}

static bb_status copy_marks(const draft *plan, const GArray *marks, bb_plan_shape *shape, bb_error *err) {
    if (marks) g_array_append_vals(shape->marks, marks->data, marks->len);
    g_array_sort(shape->marks, by_tree_id);
    const bb_marked_tree *all = (const bb_marked_tree *)shape->marks->data;
    for (guint i = 0; i < shape->marks->len; i++) {
        if (i > 0 && all[i].tree.id == all[i - 1].tree.id) {
            return bb_fail(err, BB_BAD_INPUT, "%s: tree %" PRId64 " has two marks; give it one", plan->origin,
                           all[i].tree.id);
        }
        shape->trees_cut += all[i].cut;
    }
    shape->trees_kept = shape->marks->len - shape->trees_cut;
    return BB_OK;
}

static bb_status build(draft *plan, const GArray *treatments, const GArray *marks, bb_plan_shape *shape,
                       json_t *report, bb_error *err) {
    *shape = (bb_plan_shape){.zones = bb_plan_zones_new(),
                             .parts = g_array_new(FALSE, FALSE, sizeof(bb_plan_part)),
                             .works = bb_plan_works_new(),
                             .marks = bb_marks_new(),
                             .cuts = g_array_new(FALSE, FALSE, sizeof(bb_cut_cell))};
    g_array_set_clear_func(shape->parts, clear_part);
    plan->groups = g_array_new(FALSE, FALSE, sizeof(group));
    g_array_set_clear_func(plan->groups, clear_group);
    bb_status status = copy_marks(plan, marks, shape, err);
    if (status == BB_OK) status = gather(plan, treatments, shape, report, err);
    if (status == BB_OK && !measure(plan, shape)) status = cannot_merge(plan, err);
    g_clear_pointer(&plan->groups, g_array_unref);
    if (status != BB_OK) bb_plan_shape_free(shape);
    return status;
}

bb_status bb_plan_shape_of(const bb_plan_site *site, const char *origin, const GArray *treatments,
                           const GArray *marks, bb_plan_shape *shape, json_t *report, bb_error *err) {
    draft plan = {.origin = origin, .map = bb_grid_extent(site->grid), .custom = site->custom};
    bb_status status = build(&plan, treatments, marks, shape, report, err);
    if (status != BB_OK || shape->trees_cut == 0) return status;
    g_autofree uint8_t *plots = bb_marked_plots(site->plots, shape->marks, true);
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    for (int32_t id = 1; id <= site->plots.nx * site->plots.ny && status == BB_OK; id++) {
        if (plots[id - 1]) status = site->add_trees(site->user, id, trees, err);
    }
    if (status == BB_OK) bb_weigh_cuts(site->grid, shape->marks, trees, shape->cleared, shape->cuts);
    if (status != BB_OK) bb_plan_shape_free(shape);
    return status;
}

static bb_status weigh_cuts(bb_db *db, bb_plan_shape *shape, bb_error *err) {
    g_autofree uint8_t *plots = bb_marked_plots(bb_db_plot_grid(db), shape->marks, true);
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    const bb_status status = bb_project_trees_of_plots(db, plots, trees, err);
    if (status == BB_OK) bb_weigh_cuts(bb_db_grid(db), shape->marks, trees, shape->cleared, shape->cuts);
    return status;
}

bb_status bb_plan_shape_make(bb_db *db, const char *name, const char *origin, const GArray *treatments,
                             const GArray *marks, bb_plan_shape *shape, json_t *report, bb_error *err) {
    *shape = (bb_plan_shape){0};
    draft plan = {.origin = origin, .map = bb_grid_extent(bb_db_grid(db))};
    g_autofree char *whole = g_strdup_printf("%s: plan '%s'", origin, name);
    bb_status status = bb_check_vertices(whole, treatments, offsetof(bb_treatment, geometry), err);
    if (status == BB_OK) status = bb_db_read_fuel_models(db, &plan.custom, err);
    if (status == BB_OK) status = build(&plan, treatments, marks, shape, report, err);
    free(plan.custom.models);
    shape->lacks_marks = !marks;
    if (status == BB_OK && shape->trees_cut > 0) status = weigh_cuts(db, shape, err);
    if (plan.fuels_clash) {
        bb_report_warn(report,
                       "plan '%s' gives some ground two fuel models; the one with the smaller load is used",
                       name);
    }
    if (status == BB_OK) status = warn_of_place(db, name, shape, plan.leaves_map, report, err);
    if (status == BB_OK) bb_plan_warn_of_marks(name, shape, report);
    if (status == BB_OK) status = warn_of_namesakes(db, name, report, err);
    if (status != BB_OK) bb_plan_shape_free(shape);
    return status;
}

bb_status bb_plan_shape_read(bb_db *db, const char *name, bb_plan_shape *shape, json_t *report,
                             bb_error *err) {
    *shape = (bb_plan_shape){0};
    g_autoptr(GArray) treatments = bb_treatments_new();
    g_autoptr(GArray) marks = bb_marks_new();
    g_autofree char *origin = g_strdup_printf("%s, layer 'treatments'", bb_db_path(db));
    const bb_status status = bb_plan_read(db, name, treatments, marks, err);
    return status == BB_OK ? bb_plan_shape_make(db, name, origin, treatments, marks, shape, report, err)
                           : status;
}

bool bb_plan_shape_reaches(const bb_plan_shape *shape, bb_extent extent) {
    for (guint i = 0; i < shape->cuts->len; i++) {
        const bb_extent shared =
            bb_extent_intersection(bb_cut_extent(g_array_index(shape->cuts, bb_cut_cell, i)), extent);
        if (shared.west_m < shared.east_m && shared.south_m < shared.north_m) return true;
    }
    g_auto(OGRGeometryH) frame = bb_geometry_of_extent(extent);
    return OGR_G_Intersects(shape->area, frame);
}

bb_status bb_plan_shape_rasterize(const bb_plan_shape *shape, bb_grid grid, uint8_t *cleared, bb_error *err) {
    const bb_status status = bb_rasterize(shape->cleared, grid, cleared, err);
    return status == BB_OK ? bb_rasterize(shape->cleared_lines, grid, cleared, err) : status;
}

void bb_plan_shape_free(bb_plan_shape *shape) {
    OGR_G_DestroyGeometry(shape->area);
    OGR_G_DestroyGeometry(shape->lines);
    OGR_G_DestroyGeometry(shape->cleared);
    OGR_G_DestroyGeometry(shape->cleared_lines);
    if (shape->zones) g_array_unref(shape->zones);
    if (shape->marks) g_array_unref(shape->marks);
    if (shape->cuts) g_array_unref(shape->cuts);
    if (shape->works) g_array_unref(shape->works);
    if (shape->parts) g_array_unref(shape->parts);
    *shape = (bb_plan_shape){0};
}

bb_status bb_plan_cutting_failed(bb_error *err) {
    return bb_fail(err, BB_BAD_INPUT, "the plan cannot be cut into cells (%.300s); simplify its features",
                   bb_gis_last_error());
}

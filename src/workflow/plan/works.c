#include "src/workflow/plan/works.h"

#include <inttypes.h>

#include "gis/geometry.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"

#define LONGEST_LINE_M 1e6

static const struct {
    unsigned actions;
    const char *flag, *unit;
    double least, most;
} rules[BB_CREW_NUMBERS] = {[BB_START_MIN] = {BB_CREW_ACTIONS, "start", "minutes", 0, 43200},
                            [BB_DURATION_MIN] = {BB_LINE_ACTIONS, "stay", "minutes", 1, 43200},
                            [BB_RATE_M_H] = {BB_LINE_ACTIONS, "rate", "m an hour", 1, 1e5},
                            [BB_HOLDS_FLAME_M] = {BB_LINE_ACTIONS, "holds-flame", "m", 0.1, 30},
                            [BB_LITRES_M2] = {BB_DROP_ACTIONS, "coverage", "litres per m2", 0.01, 50},
                            [BB_FLOW_L_MIN] = {BB_HOSE, "flow", "litres a minute", 1, 20000},
                            [BB_DEPTH_M] = {BB_HOSE, "depth", "m", 1, 60}};

bool bb_crew_number_is_used(bb_crew_number number, unsigned actions) {
    return rules[number].actions & actions;
}

const char *bb_crew_flag(bb_crew_number number) {
    return rules[number].flag;
}

// The flame lengths are the US rule of thumb for hand tools and for machines, 4 and 8 ft. The rest are
// assumptions.
double bb_usual_crew_number(bb_crew_number number, unsigned actions) {
    const double usual[BB_CREW_NUMBERS] = {[BB_DURATION_MIN] = NAN,
                                           [BB_RATE_M_H] = actions & BB_HAND_LINE    ? 200
                                                           : actions & BB_DOZER_LINE ? 1000
                                                                                     : NAN,
                                           [BB_HOLDS_FLAME_M] =
                                               (actions & BB_LINE_ACTIONS) == BB_HAND_LINE ? 1.2 : 2.4,
                                           [BB_LITRES_M2] = 1.6,
                                           [BB_FLOW_L_MIN] = 500,
                                           [BB_DEPTH_M] = 6};
    return bb_crew_number_is_used(number, actions) ? usual[number] : NAN;
}

double bb_usual_width_m(unsigned actions) {
    return actions & BB_HAND_LINE ? 1 : actions & BB_DOZER_LINE ? 4 : actions & BB_DROP_ACTIONS ? 30 : NAN;
}

static void clear_work(void *work) {
    OGR_G_DestroyGeometry(((bb_plan_work *)work)->geometry);
}

GArray *bb_plan_works_new(void) {
    GArray *works = g_array_new(FALSE, FALSE, sizeof(bb_plan_work));
    g_array_set_clear_func(works, clear_work);
    return works;
}

// A polygon is worked along its edge.
static OGRGeometryH lines_and_points(OGRGeometryH drawn) {
    OGRGeometryH parts = OGR_G_CreateGeometry(wkbGeometryCollection);
    g_auto(OGRGeometryH) polygons = bb_geometry_parts(drawn, BB_POLYGONS);
    g_auto(OGRGeometryH) edges = OGR_G_Boundary(polygons);
    bb_geometry_add_parts(parts, drawn, BB_LINES);
    if (edges) bb_geometry_add_parts(parts, edges, BB_LINES);
    bb_geometry_add_parts(parts, drawn, BB_POINTS);
    return parts;
}

static OGRGeometryH start_of(OGRGeometryH line, double length_m) {
    OGRGeometryH start = OGR_G_CreateGeometry(wkbLineString);
    OGR_G_AddPoint_2D(start, OGR_G_GetX(line, 0), OGR_G_GetY(line, 0));
    for (int i = 1; length_m > 0 && i < OGR_G_GetPointCount(line); i++) {
        const double x = OGR_G_GetX(line, i - 1), y = OGR_G_GetY(line, i - 1), dx = OGR_G_GetX(line, i) - x,
                     dy = OGR_G_GetY(line, i) - y, share = fmin(length_m / hypot(dx, dy), 1);
        OGR_G_AddPoint_2D(start, x + share * dx, y + share * dy);
        length_m -= hypot(dx, dy);
    }
    return start;
}

OGRGeometryH bb_plan_work_made_in(const bb_plan_work *work, double time_min) {
    double left_m = work->numbers[BB_RATE_M_H] * time_min / 60;
    if (isnan(left_m)) return OGR_G_Clone(work->geometry);
    OGRGeometryH made = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (int n = 0; left_m > 0 && n < OGR_G_GetGeometryCount(work->geometry); n++) {
        OGRGeometryH part = OGR_G_GetGeometryRef(work->geometry, n);
        const double length_m = OGR_G_GetDimension(part) == BB_LINES ? OGR_G_Length(part) : 0;
        OGR_G_AddGeometryDirectly(made, length_m > left_m ? start_of(part, left_m) : OGR_G_Clone(part));
        left_m -= length_m;
    }
    return made;
}

bb_status bb_plan_works_add(GArray *works, const bb_treatment *treatment, unsigned actions,
                            OGRGeometryH drawn, const char *origin, bb_extent map, bb_error *err) {
    bb_plan_work work = {.feature_id = treatment->id,
                         .actions = actions,
                         .width_m =
                             isnan(treatment->width_m) ? bb_usual_width_m(actions) : treatment->width_m};
    for (bb_crew_number n = 0; n < BB_CREW_NUMBERS; n++) {
        const double stated = bb_crew_number_is_used(n, actions) ? treatment->crew[n] : NAN;
        work.numbers[n] = isnan(stated) ? bb_usual_crew_number(n, actions) : stated;
        if (isnan(stated) || (stated >= rules[n].least && stated <= rules[n].most)) continue;
        return bb_fail(err, BB_BAD_INPUT, "%s, feature %" PRId64 ": %s or --%s is %g; give %g to %g %s",
                       origin, treatment->id, bb_crew_fields[n], rules[n].flag, stated, rules[n].least,
                       rules[n].most, rules[n].unit);
    }
    g_auto(OGRGeometryH) ground = actions & BB_DROP_ACTIONS ? bb_geometry_ground(drawn, work.width_m) : NULL;
    g_auto(OGRGeometryH) geometry = ground                      ? bb_geometry_clip(ground, BB_POLYGONS, map)
                                    : actions & BB_DROP_ACTIONS ? NULL
                                                                : lines_and_points(drawn);
    if (!geometry || (!ground && !(OGR_G_Length(geometry) <= LONGEST_LINE_M))) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, feature %" PRId64
                       ": it is over 1000 km long, or cannot be given its width; draw it again",
                       origin, treatment->id);
    }
    if (OGR_G_IsEmpty(geometry) || !bb_extents_meet(bb_geometry_extent(geometry), map)) return BB_OK;
    work.geometry = geometry;
    work.geometry = bb_plan_work_made_in(&work, work.numbers[BB_DURATION_MIN]);
    if (!ground) work.unmade_m = OGR_G_Length(geometry) - OGR_G_Length(work.geometry);
    g_array_append_val(works, work);
    return BB_OK;
}

void bb_plan_works_warn_of_unmade(const GArray *works, const char *origin, json_t *report) {
    double unmade_m = 0;
    int64_t first = 0;
    for (guint i = works->len; i-- > 0;) {
        const bb_plan_work *work = &g_array_index(works, bb_plan_work, i);
        unmade_m += work->unmade_m;
        if (work->unmade_m > 0) first = work->feature_id;
    }
    if (unmade_m < 1) return;
    bb_report_warn(report,
                   "%s: %.0f m of line is never made, as crews leave before they get to it; the first is "
                   "that of feature %" PRId64,
                   origin, unmade_m, first);
}

void bb_plan_works_warn_of_late(const GArray *works, const char *plan, double duration_s, json_t *report) {
    guint late = 0;
    for (guint i = 0; i < works->len; i++)
        late += bb_plan_work_is_late(&g_array_index(works, bb_plan_work, i), duration_s);
    if (late == 0) return;
    bb_report_warn(
        report,
        "Work of plan '%s' that starts after the fire's %g minutes, and was left out: %u of %u features.",
        plan, duration_s / 60, late, works->len);
}

json_t *bb_plan_works_report(const GArray *works) {
    json_t *list = json_array();
    for (guint i = 0; i < works->len; i++) {
        const bb_plan_work *work = &g_array_index(works, bb_plan_work, i);
        g_autofree char *action = bb_plan_actions_text(work->actions);
        json_t *row = json_pack("{sI ss so}", "feature", (json_int_t)work->feature_id, "action", action,
                                "width_m", bb_json_number(work->width_m, 2));
        for (bb_crew_number n = 0; n < BB_CREW_NUMBERS; n++)
            json_object_set_new(row, bb_crew_fields[n], bb_json_number(work->numbers[n], 2));
        const double takes_min = isnan(work->numbers[BB_RATE_M_H])
                                     ? 0
                                     : 60 * OGR_G_Length(work->geometry) / work->numbers[BB_RATE_M_H];
        json_object_set_new(row, "ready_min", bb_json_number(work->numbers[BB_START_MIN] + takes_min, 1));
        json_array_append_new(list, row);
    }
    return list;
}

OGRGeometryH bb_plan_works_geometry(const GArray *works, unsigned actions) {
    g_auto(OGRGeometryH) all = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (guint i = 0; works && i < works->len; i++) {
        const bb_plan_work *work = &g_array_index(works, bb_plan_work, i);
        for (int n = 0; (work->actions & actions) && n < OGR_G_GetGeometryCount(work->geometry); n++)
            OGR_G_AddGeometry(all, OGR_G_GetGeometryRef(work->geometry, n));
    }
    return OGR_G_IsEmpty(all) ? NULL : g_steal_pointer(&all);
}

bb_status bb_plan_works_check_model(const GArray *works, const char *plan, const bb_fire_def *fire,
                                    bb_error *err) {
    if (fire->model != BB_MODEL_COUPLED || !works || works->len == 0) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "plan '%s' has work for crews, which the model `coupled` does not do; use --model front "
                   "or cells, or a plan without it and --water-drop or --retardant-drop",
                   plan);
}

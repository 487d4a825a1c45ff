#include "src/workflow/plan/report.h"

#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"

void bb_plan_report_marks(json_t *object, const bb_plan_shape *shape) {
    json_object_set_new(object, "trees_cut", json_integer((json_int_t)shape->trees_cut));
    json_object_set_new(object, "trees_kept", json_integer((json_int_t)shape->trees_kept));
}

void bb_plan_report_figures(json_t *object, const char *name, const bb_plan_shape *shape) {
    json_object_set_new(object, "plan", bb_json_text(name));
    g_autofree char *actions = bb_plan_actions_text(shape->actions);
    json_object_set_new(object, "actions", json_string(actions));
    json_object_set_new(object, "features", json_integer((json_int_t)shape->features));
    json_object_set_new(object, "length_m", bb_json_number(shape->length_m, 1));
    json_object_set_new(object, "treated_ha", bb_json_number(shape->treated_ha, 4));
    json_object_set_new(object, "cost", bb_json_number(shape->cost, 2));
    bb_plan_report_marks(object, shape);
    if (shape->works->len) json_object_set_new(object, "crews", bb_plan_works_report(shape->works));
}

static json_t *stored_plan(bb_db *db, const char *name, json_t *report) {
    g_auto(bb_plan_shape) shape = {0};
    bb_error fault = {""};
    if (bb_plan_shape_read(db, name, &shape, report, &fault) != BB_OK) {
        bb_report_warn(report, "plan '%s' cannot be run: %s", name, fault.message);
        return json_pack("{s:o, s:o}", "plan", bb_json_text(name), "error", bb_json_text(fault.message));
    }
    json_t *plan = json_object();
    bb_plan_report_figures(plan, name, &shape);
    return plan;
}

bb_status bb_plan_report_all(bb_db *db, json_t *report, bb_error *err) {
    g_auto(GStrv) names = NULL;
    const bb_status status = bb_db_read_plan_names(db, &names, err);
    if (status != BB_OK) return status;
    json_t *plans = json_array();
    for (char **name = names; *name; name++) json_array_append_new(plans, stored_plan(db, *name, report));
    json_object_set_new(report, "plans", plans);
    return BB_OK;
}

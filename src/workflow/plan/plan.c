// The plan command: adds, lists and removes plans.
#include <math.h>

#include "backburn/project.h"
#include "gis/session.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/plan/file.h"
#include "src/workflow/plan/report.h"
#include "src/workflow/plan/rules.h"

bb_plan_def bb_default_plan_def(void) {
    return (bb_plan_def){.width_m = NAN,
                         .to_cover_pct = NAN,
                         .to_stems_ha = NAN,
                         .prune_height_m = NAN,
                         .cost_per_ha = NAN,
                         .start_min = NAN,
                         .duration_min = NAN,
                         .rate_m_h = NAN,
                         .holds_flame_m = NAN,
                         .litres_m2 = NAN,
                         .flow_l_min = NAN,
                         .depth_m = NAN};
}

static bb_status check_def(const bb_plan_def *def, bb_error *err) {
    if (!def->project || !def->name || !def->source) {
        return bb_fail(err, BB_BAD_USAGE,
                       "give a project, a name for the plan and a file of lines or polygons");
    }
    if (def->cost_per_ha < 0) return bb_fail(err, BB_BAD_USAGE, "--cost-per-ha must be zero or more");
    unsigned actions;
    const bb_status status = bb_plan_check_name(def->name, err);
    return status == BB_OK ? bb_plan_read_actions(def->action, "--action", &actions, err) : status;
}

static json_t *new_report(const char *project) {
    json_t *report = bb_report_new();
    json_object_set_new(report, "project", bb_json_text(project));
    return report;
}

bb_status bb_plan_add(const bb_plan_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    bb_gis_init();
    json_auto_t *result = new_report(def->project);
    g_autoptr(GArray) treatments = bb_treatments_new();
    g_autofree char *crs_wkt = NULL;
    bb_status status = check_def(def, err);
    if (status == BB_OK) status = bb_db_peek_crs(def->project, &crs_wkt, err);
    if (status == BB_OK) status = bb_plan_file_read(def, crs_wkt, treatments, result, err);
    const bb_plan_to_store plan = {def->name, def->source, treatments, NULL, def->replace};
    if (status == BB_OK) status = bb_plan_store(def->project, &plan, result, err);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

bb_status bb_plan_list(const char *project, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    bb_gis_init();
    json_auto_t *result = new_report(project);
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_project_open(project, BB_DB_READ, NULL, &db, err);
    if (status == BB_OK) status = bb_plan_report_all(db, result, err);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

bb_status bb_plan_remove(const char *project, const char *name, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    if (!name) return bb_fail(err, BB_BAD_USAGE, "name the plan to remove");
    bb_gis_init();
    json_auto_t *result = new_report(project);
    json_object_set_new(result, "removed", bb_json_text(name));
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_project_open(project, BB_DB_WRITE, NULL, &db, err);
    if (status == BB_OK) status = bb_plan_require(db, name, err);
    if (status == BB_OK) status = bb_db_remove_plan(db, name, err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

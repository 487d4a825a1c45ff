#include "src/workflow/plan/store.h"

#include <inttypes.h>

#include "db/fuel_models.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/plan/report.h"
#include "src/workflow/plan/rules.h"

bb_status bb_plan_require(bb_db *db, const char *name, bb_error *err) {
    g_auto(GStrv) names = NULL;
    const bb_status status = bb_db_read_plan_names(db, &names, err);
    if (status != BB_OK || g_strv_contains((const char *const *)names, name)) return status;
    g_autofree char *listed = g_strjoinv("', '", names);
    if (names[0]) {
        return bb_fail(err, BB_BAD_INPUT, "%s has no plan '%s'. Its plans are '%s'", bb_db_path(db), name,
                       listed);
    }
    return bb_fail(err, BB_BAD_INPUT, "%s has no plan '%s', nor any other; add one with 'backburn plan'",
                   bb_db_path(db), name);
}

bb_status bb_plan_read(bb_db *db, const char *name, GArray *treatments, GArray *marks, bb_error *err) {
    bb_status status = bb_plan_require(db, name, err);
    if (status == BB_OK) status = bb_plan_check_name(name, err);
    if (status == BB_OK) status = bb_db_read_plan(db, name, treatments, err);
    if (status == BB_OK) status = bb_db_read_marks(db, name, marks, err);
    for (guint i = 0; i < marks->len && status == BB_OK; i++)
        status = bb_project_check_tree(db, &g_array_index(marks, bb_marked_tree, i).tree, err);
    return status;
}

// A file of features cannot bring marks back, so their loss is told.
static bb_status warn_of_lost_marks(bb_db *db, const char *name, json_t *report, bb_error *err) {
    int64_t count = 0;
    const bb_status status = bb_db_count_marks(db, name, &count, err);
    if (count > 0)
        bb_report_warn(report, "the marks of the plan that was replaced are gone: it had %" PRId64, count);
    return status;
}

bb_status bb_plan_check_room(bb_db *db, const char *name, bool replace, bool *exists, bb_error *err) {
    g_auto(GStrv) names = NULL;
    const bb_status status = bb_db_read_plan_names(db, &names, err);
    *exists = status == BB_OK && g_strv_contains((const char *const *)names, name);
    if (!*exists || replace) return status;
    return bb_fail(err, BB_BAD_INPUT, "%s already has a plan '%s'; choose another name, or add --replace",
                   bb_db_path(db), name);
}

static bb_status make_room(bb_db *db, const bb_plan_to_store *plan, json_t *report, bb_error *err) {
    bool exists;
    bb_status status = bb_plan_check_room(db, plan->name, plan->replace, &exists, err);
    if (status != BB_OK) return status;
    json_object_set_new(report, "replaced", json_boolean(exists));
    if (!plan->marks) status = warn_of_lost_marks(db, plan->name, report, err);
    return status == BB_OK ? bb_db_remove_plan(db, plan->name, err) : status;
}

// The layer's field `fuel_model` holds numbers.
static bb_status add_treatments(bb_db *db, const bb_plan_to_store *plan, bb_error *err) {
    g_autoptr(GArray) numbered =
        g_array_new(FALSE, FALSE, sizeof(bb_treatment));  // borrows all that it holds
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    bb_custom_fuels custom = {0};
    const bb_status status = bb_db_read_fuel_models(db, &custom, err);
    for (guint i = 0; i < plan->treatments->len && status == BB_OK; i++) {
        bb_treatment treatment = g_array_index(plan->treatments, bb_treatment, i);
        const bb_fuel_model *model =
            treatment.fuel_model ? bb_fuel_model_named(custom, treatment.fuel_model) : NULL;
        treatment.fuel_model = model ? g_strdup_printf("%d", model->number) : NULL;
        g_ptr_array_add(numbers, treatment.fuel_model);
        g_array_append_val(numbered, treatment);
    }
    free(custom.models);
    return status == BB_OK ? bb_db_add_plan(db, plan->name, numbered, err) : status;
}

bb_status bb_plan_store_in(bb_db *db, const bb_plan_to_store *plan, json_t *report, bb_error *err) {
    g_auto(bb_plan_shape) shape = {0};
    bb_status status =
        bb_plan_shape_make(db, plan->name, plan->origin, plan->treatments, plan->marks, &shape, report, err);
    if (status != BB_OK) return status;
    bb_plan_report_figures(report, plan->name, &shape);
    status = make_room(db, plan, report, err);
    if (status == BB_OK) status = add_treatments(db, plan, err);
    g_autofree uint8_t *plots = bb_marked_plots(bb_db_plot_grid(db), shape.marks, false);
    if (status == BB_OK) status = bb_project_store_plots(db, plots, err);
    return status == BB_OK ? bb_db_add_marks(db, plan->name, shape.marks, err) : status;
}

bb_status bb_plan_store(const char *project, const bb_plan_to_store *plan, json_t *report, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_plan_check_name(plan->name, err);
    if (status == BB_OK && plan->treatments->len == 0 && !(plan->marks && plan->marks->len > 0)) {
        status =
            bb_fail(err, BB_BAD_INPUT, "plan '%s' is empty; draw a break or mark a tree first", plan->name);
    }
    if (status == BB_OK) status = bb_project_open(project, BB_DB_WRITE, NULL, &db, err);
    if (status == BB_OK) status = bb_plan_store_in(db, plan, report, err);
    return status == BB_OK ? bb_db_commit(db, err) : status;
}

// The `grow` command.
#include "backburn/grow.h"

#include "db/sites.h"
#include "db/states.h"
#include "gis/session.h"
#include "src/forest/stand_growth.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/grow/steps.h"
#include "src/workflow/plan/rules.h"

enum { MOST_STATES_AT_ONCE = 100 };

bb_grow_def bb_default_grow_def(void) {
    return (bb_grow_def){.from_year = -1, .temperature_c = NAN, .rain_mm = NAN};
}

static const char *usage_fault(const bb_grow_def *def) {
    const bool has_event = def->plan || def->run,
               has_climate = !isnan(def->temperature_c) || !isnan(def->rain_mm);
    if (def->forget && (def->years || has_event || has_climate)) return "--forget goes alone";
    if (!def->years && !has_event && !def->forget)
        return "give the time to grow, such as --years 10; or a --plan or a --run to apply";
    if (def->years < 0 || def->every_years < 0) return "--years and --every cannot be negative";
    if (!def->years && (def->every_years || def->command || has_climate))
        return "--every, --with, --temperature and --rain need --years";
    if (def->every_years && def->years / def->every_years > MOST_STATES_AT_ONCE)
        return "that would make over 100 states; give a larger --every";
    if (def->temperature_c < bb_site_rules[BB_TEMPERATURE].least ||
        def->temperature_c > bb_site_rules[BB_TEMPERATURE].most)
        return "--temperature is the mean of the whole year; give -15 to 32 degrees C";
    if (def->rain_mm < bb_site_rules[BB_RAIN].least || def->rain_mm > bb_site_rules[BB_RAIN].most)
        return "--rain is that of a whole year; give 80 to 12000 mm";
    return NULL;
}

// From the state that is asked for, or else the run's, or else the newest.
static bb_status go_to_start(bb_db *db, const bb_grow_def *def, const bb_db_past_run *run, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    bb_status status = bb_db_read_states(db, &states, err);
    bb_forest_time start = {def->from_year, def->from_state, 0};
    if (start.year < 0 && !start.state && states->len)
        start.state = def->run ? run->state : g_array_index(states, bb_db_state, states->len - 1).id;
    if (status == BB_OK) status = bb_project_go_to(db, start, err);
    if (status != BB_OK) return status;
    if (def->run && run->state != bb_db_state_id(db)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "run %d burned the forest of state %d, so it can be applied only to that; leave out "
                       "--from-year and --from-state",
                       def->run, run->state);
    }
    if (def->years > BB_LAST_YEAR - bb_db_plot_grid(db).year) {
        return bb_fail(err, BB_BAD_INPUT,
                       "--years %d would pass year %d, which is the last; give a number of years, not a date",
                       def->years, BB_LAST_YEAR);
    }
    return BB_OK;
}

static bb_status apply_plan(bb_db *db, const bb_grow_def *def, bb_woodland *wood, json_t *report,
                            bb_error *err) {
    g_auto(bb_plan_shape) plan = {0};
    const bb_status status = bb_plan_shape_read(db, def->plan, &plan, report, err);
    if (status != BB_OK) return status;
    if (plan.actions & (BB_CREW_ACTIONS | BB_LAY_RETARDANT))
        bb_report_warn(report, "The plan's retardant and its crews' work leave no mark on the forest.");
    for (guint n = 0; n < plan.parts->len; n++) {
        const bb_plan_part *part = &g_array_index(plan.parts, bb_plan_part, n);
        if (OGR_G_IsEmpty(part->lines) || !(part->width_m > 0 && part->width_m < 2 * wood->land.grid.cell_m))
            continue;
        bb_report_warn(report,
                       "A state keeps its fuel in cells of %g m, so the plan's narrower lines are broken up "
                       "or lost in it. 'compare --year' keeps their true shape, and needs no --plan here.",
                       wood->land.grid.cell_m);
        break;
    }
    return bb_woodland_treat(wood, &plan, err);
}

static bb_status apply_events(bb_db *db, const bb_grow_def *def, const bb_db_past_run *run, bb_woodland *wood,
                              json_t *report, bb_error *err) {
    if (!def->plan && !def->run) return BB_OK;
    if (def->run && run->plan && g_strcmp0(run->plan, def->plan) != 0) {
        bb_report_warn(
            report,
            "Run %d burned under the plan '%s', whose cuts are applied only if you give it as --plan.",
            def->run, run->plan);
    }
    bb_status status = def->plan ? apply_plan(db, def, wood, report, err) : BB_OK;
    if (status == BB_OK && def->run) status = bb_woodland_burn(wood, run, err);
    g_autofree char *of_plan = def->plan ? g_strdup_printf(" plan '%s'%s", def->plan, def->run ? " and" : "")
                                         : g_strdup(""),
                    *of_run = def->run ? g_strdup_printf(" run %d", def->run) : g_strdup(""),
                    *name = g_strconcat("after", of_plan, of_run, NULL);
    return status == BB_OK ? bb_woodland_save(db, wood, name, err) : status;
}

static bb_status read_sites(bb_db *db, const bb_grow_def *def, GArray *sites, json_t *report, bb_error *err) {
    bb_status status = bb_db_add_grown_climate(db, def->temperature_c, def->rain_mm, err);
    if (status == BB_OK) status = bb_db_read_sites(db, sites, err);
    bool has_climate = false;
    for (guint n = 0; n < sites->len; n++)
        has_climate |= !isnan(g_array_index(sites, bb_site_row, n).values[BB_TEMPERATURE]) ||
                       !isnan(g_array_index(sites, bb_site_row, n).values[BB_RAIN]);
    if (def->years && !def->command) bb_report_warn(report, "%s", BB_GROWTH_CAVEAT);
    if (def->years && !def->command && !has_climate) {
        bb_report_warn(report,
                       "No climate is known, so stands of unknown age grow as at 8 C and 800 mm of rain, "
                       "which is far too fast for dry or cold woodland; give --temperature and --rain.");
    }
    return status;
}

static bb_status pass_years(bb_db *db, const bb_grow_def *def, const GArray *sites, bb_woodland *wood,
                            bb_error *err) {
    bb_status status = BB_OK;
    for (int done = 0, step; done < def->years && status == BB_OK; done += step) {
        step = MIN(def->every_years ? def->every_years : def->years, def->years - done);
        if (def->command) status = bb_woodland_grow_outside(wood, sites, def->command, step, err);
        for (int year = 1; !def->command && year <= step && status == BB_OK; year++) {
            status = bb_woodland_grow_a_year(wood, sites, err);
            if (status == BB_OK)
                status =
                    bb_report_progress(def->progress, "growing", (double)(done + year) / def->years, err);
        }
        g_autofree char *name = g_strdup_printf("grown %d year%s%s", step, step > 1 ? "s" : "",
                                                def->command ? " by an outside model" : "");
        if (status == BB_OK) status = bb_woodland_refresh(wood, err);
        if (status == BB_OK) status = bb_woodland_save(db, wood, name, err);
    }
    return status;
}

static bb_status change_forest(bb_db *db, const bb_grow_def *def, json_t *report, bb_error *err) {
    g_auto(bb_db_past_run) run = {0};
    g_auto(bb_woodland) wood = {0};
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(bb_site_row));
    bb_status status = def->run ? bb_db_read_run(db, def->run, &run, err) : BB_OK;
    if (status == BB_OK) status = go_to_start(db, def, &run, err);
    if (status == BB_OK) status = bb_woodland_read(db, true, &wood, err);
    if (status == BB_OK) status = read_sites(db, def, sites, report, err);
    if (status != BB_OK) return status;
    json_object_set_new(report, "from_state", json_integer(bb_db_state_id(db)));
    for (size_t n = 0; n < wood.land.stand_count; n++)
        wood.land.stands[n] = bb_completed_stand(wood.land.stands[n]);
    bb_woodland_set_sites(&wood, sites);
    status = apply_events(db, def, &run, &wood, report, err);
    if (status == BB_OK) status = pass_years(db, def, sites, &wood, err);
    json_object_set_new(report, "stored_trees", json_integer((json_int_t)wood.trees.count));
    return status;
}

bb_status bb_grow(const bb_grow_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    const char *fault = usage_fault(def);
    if (fault) return bb_fail(err, BB_BAD_USAGE, "%s", fault);
    bb_gis_init();
    g_autoptr(bb_db) db = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    json_auto_t *result = bb_report_new();
    json_object_set_new(result, "project", bb_json_text(def->project));
    bb_status status = bb_project_open(def->project, BB_DB_WRITE, NULL, &db, err);
    if (status == BB_OK)
        status = def->forget ? bb_db_forget_later_states(db, err) : change_forest(db, def, result, err);
    if (status != BB_OK) return status;
    json_object_set_new(result, "state", json_integer(bb_db_state_id(db)));
    json_object_set_new(result, "year", json_integer(bb_db_plot_grid(db).year));
    status = bb_project_report_states(db, result, err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    json_object_set_new(result, "compute_s", bb_json_number(g_timer_elapsed(timer, NULL), 2));
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

// The `optimize` command: a search, and then a comparison of its plan on fresh fires.
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/optimize/search.h"
#include "src/workflow/plan/rules.h"

#define MOST_LENGTH_M 1e6

bb_optimize_def bb_default_optimize_def(void) {
    const bb_compare_def compare = bb_default_compare_def();
    return (bb_optimize_def){.plan = bb_default_plan_def(),
                             .length_m = NAN,
                             .budget = NAN,
                             .max_slope_deg = 30,
                             .fires = compare.fires,
                             .fire = compare.fire,
                             .asset_distance_m = compare.asset_distance_m};
}

static bb_status check_def(const bb_optimize_def *def, bb_error *err) {
    const struct {
        bool is_wrong;
        const char *message;
    } rules[] = {
        {!def->plan.project || !def->plan.name, "give the project, and a name for the plan"},
        {isnan(def->length_m) == isnan(def->budget), "give either --length, such as 5km, or --budget"},
        {def->length_m <= 0 || def->length_m > MOST_LENGTH_M,
         "--length must be above zero, and at most 1000 km"},
        {def->budget <= 0, "--budget must be above zero"},
        {def->plan.cost_per_ha < 0, "--cost-per-ha must be zero or more"},
        {!(def->max_slope_deg > 0 && def->max_slope_deg <= 90),
         "--max-slope must be above 0 and at most 90 degrees"},
        {def->search_fires < 0 || def->search_fires > BB_MAX_FIRES,
         "--search-fires must be from 1 to a million"},
        {def->fire.model != BB_MODEL_FRONT || def->fire.focus,
         "the search burns thousands of fires, so it uses --model front alone; check its plan afterwards "
         "with 'backburn run' or 'backburn compare'"},
        {def->plan.source &&
             (def->anchors || def->exclude || def->max_slope_deg != bb_default_optimize_def().max_slope_deg),
         "--anchors, --exclude and --max-slope are for lines that are proposed; leave them out with "
         "--candidates"},
        {def->no_record && !def->out, "with --no-record the plan is not stored, so give --out for its maps"}};
    for (size_t n = 0; n < G_N_ELEMENTS(rules); n++)
        if (rules[n].is_wrong) return bb_fail(err, BB_BAD_USAGE, "%s", rules[n].message);
    return bb_plan_check_name(def->plan.name, err);
}

static void clear_candidate(void *candidate) {
    bb_plan_shape_free(&((bb_candidate *)candidate)->shape);
}

static void begin_search(const bb_optimize_def *def, bb_plan_search *search) {
    static const char *const no_plans[] = {NULL};
    *search = (bb_plan_search){.def = def,
                               .plan = def->plan,
                               .compare_def = bb_default_compare_def(),
                               .notes = bb_report_new(),
                               .treatments = bb_treatments_new(),
                               .candidates = g_array_new(FALSE, FALSE, sizeof(bb_candidate)),
                               .chosen = g_array_new(FALSE, FALSE, sizeof(int)),
                               .limit = isnan(def->budget) ? def->length_m : def->budget,
                               .price_per_m = 1};
    g_array_set_clear_func(search->candidates, clear_candidate);
    if (!def->plan.source) search->plan.source = BB_PROPOSED;
    if (!def->plan.source && isnan(def->plan.width_m)) search->plan.width_m = BB_USUAL_BREAK_M;
    bb_compare_def *compare = &search->compare_def;
    compare->project = def->plan.project;
    compare->plans = no_plans;
    compare->out = def->out;
    compare->no_record = def->no_record;
    compare->no_canopy_check = def->no_canopy_check;
    compare->fires = def->fires;
    compare->fire = def->fire;
    compare->rank_by = def->rank_by;
    compare->asset_distance_m = def->asset_distance_m;
    compare->cluster = def->cluster;
    compare->progress = bb_search_progress(search);
    bb_comparison_begin(compare, &search->land);
    search->land.is_unsaved = true;
    search->land.plans_to_try = def->plan.source ? 1 : BB_LINES_A_ROUND;
    search->land.fires_to_try = def->search_fires ? def->search_fires : BB_MOST_SEARCH_FIRES;
    search->land.most_nodes = BB_MOST_NODES;
}

// The comparison that follows reads the land again.
static void free_land(bb_plan_search *search) {
    if (search->land.def) bb_comparison_clear(&search->land);
    search->land = (bb_comparison){0};
    bb_line_ground_free(&search->ground);
    g_clear_pointer(&search->flows.sums, free);
}

static void clear_search(bb_plan_search *search) {
    free_land(search);
    json_decref(search->notes);
    g_array_unref(search->treatments);
    g_array_unref(search->candidates);
    g_array_unref(search->chosen);
    g_free(search->flows.reaches);
    g_free(search->building_at);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_plan_search, clear_search)

static bb_status prepare(bb_plan_search *search, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    bool exists;
    bb_status status = check_def(search->def, err);
    if (status == BB_OK) status = bb_comparison_prepare(&search->land, err);
    if (status == BB_OK) status = bb_project_open(search->plan.project, BB_DB_READ, NULL, &db, err);
    if (status == BB_OK)
        status = bb_plan_check_room(db, search->plan.name, search->plan.replace || search->def->no_record,
                                    &exists, err);
    if (status == BB_OK) search->land.trial_of = bb_compare_fingerprint(&search->land) | 1;
    if (status == BB_OK) status = bb_search_read_candidates(search, err);
    if (status != BB_OK || !search->def->plan.source) return status;
    search->land.plans_to_try = (int)MIN(search->candidates->len, BB_MOST_AT_ONCE);
    return bb_compare_share_memory(&search->land, err);
}

// The stretches were numbered by the order of the breaks, and now get the ids that the project gave those.
static bb_status name_stretches(bb_db *db, bb_compared_plan *plan, bb_error *err) {
    g_autoptr(GArray) stored = bb_treatments_new();
    const bb_status status = bb_db_read_plan(db, plan->name, stored, err);
    for (guint n = 0; status == BB_OK && n < plan->segments->len; n++) {
        int64_t *id = &g_array_index(plan->segments, bb_sheet_segment, n).feature_id;
        *id = g_array_index(stored, bb_treatment, *id - 1).id;
    }
    return status;
}

// Storing a plan repeats the comparison's warnings about its shape, and adds those about what it replaces.
static void add_new_warnings(json_t *report, const json_t *storing) {
    json_t *known = json_object_get(report, "warnings"), *all = json_object_get(storing, "warnings");
    for (size_t n = 0; n < json_array_size(all); n++) {
        bool is_known = false;
        for (size_t k = 0; k < json_array_size(known); k++)
            is_known |= json_equal(json_array_get(known, k), json_array_get(all, n));
        if (!is_known) json_array_append(known, json_array_get(all, n));
    }
}

static bb_status store_plan(bb_comparison *check, bb_db **db, bb_error *err) {
    json_auto_t *storing = bb_report_new();
    bb_status status = bb_run_reopen_project(&check->untreated, db, err);
    if (status == BB_OK) status = bb_plan_store_in(*db, check->proposal, storing, err);
    if (status == BB_OK) status = name_stretches(*db, &check->plans[1], err);
    if (status == BB_OK) add_new_warnings(check->untreated.report, storing);
    return status;
}

static bb_status deliver(bb_comparison *check, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    const bool records = !check->def->no_record;
    bb_status status = records ? store_plan(check, &db, err) : BB_OK;
    status = bb_run_forgo_record(&check->untreated, status, &db);
    if (status == BB_OK && check->def->out)
        status = bb_compare_deliver(check, &db, err);
    else if (status == BB_OK && db)
        status = bb_db_commit(db, err);
    const bool is_locked_out = status == BB_LOCKED || (status == BB_OK && records && !db);
    return is_locked_out ? bb_search_rescue_plan(check, err) : status;
}

bb_status bb_optimize(const bb_optimize_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    if (report) *report = NULL;
    g_auto(bb_plan_search) search = {0};
    begin_search(def, &search);
    bb_status status = prepare(&search, err);
    g_autoptr(GTimer) timer = g_timer_new();
    json_auto_t *benefit = json_array(), *no_years = json_array();
    status = bb_search_run(&search, status, err);
    status = bb_search_try_budgets(&search, status, benefit, err);
    if (search.has_stopped) return status;

    g_autoptr(GArray) treatments = bb_search_treatments(&search, (int)search.chosen->len, -1);
    for (guint n = 0; n < treatments->len; n++) g_array_index(treatments, bb_treatment, n).id = n + 1;
    bb_compare_def check_def = search.compare_def;
    check_def.plans = (const char *const[]){def->plan.name, NULL};
    check_def.no_fading = true;
    g_auto(bb_comparison) check = {0};
    bb_comparison_begin(&check_def, &check);
    check.is_unsaved = true;
    check.memory = search.land.memory;
    free_land(&search);
    check.proposal = &(bb_plan_to_store){def->plan.name, BB_PROPOSED, treatments, NULL, def->plan.replace};
    search.stage = NULL, search.done_from = search.done_to, search.done_to = 1;
    status = bb_compare_burn(&check, status == BB_OK ? bb_comparison_prepare(&check, err) : status, err);
    if (status != BB_OK || !check.has_finished || !bb_leads_comparison(&check)) return status;

    bb_comparison_summarise(&check, no_years, g_timer_elapsed(timer, NULL));
    bb_search_add_findings(&search, &check, benefit);
    search.done_from = 1;
    status = deliver(&check, err);
    return status == BB_OK ? bb_report_to_text(check.untreated.report, report, err) : status;
}

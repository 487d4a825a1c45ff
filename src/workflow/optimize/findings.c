// What a search adds to the report: its breaks, the benefit of each budget, and the candidates in order.
#include "src/workflow/common/report.h"
#include "src/workflow/optimize/search.h"

enum { MOST_BUDGETS = 8, DECIMALS = 6 };

// A saving is a change turned round.
static json_t *with_saving(json_t *row, bb_interval change) {
    json_object_update_new(row, json_pack("{so so so}", "saved", bb_json_number(0 - change.mean, DECIMALS),
                                          "saved_low", bb_json_number(0 - change.high, DECIMALS),
                                          "saved_high", bb_json_number(0 - change.low, DECIMALS)));
    return row;
}

static json_t *budget_row(int breaks, double length_m, double cost, bb_interval change) {
    return with_saving(json_pack("{si so so}", "breaks", breaks, "length_m", bb_json_number(length_m, 1),
                                 "cost", bb_json_number(cost, 2)),
                       change);
}

bb_status bb_search_try_budgets(bb_plan_search *search, bb_status so_far, json_t *rows, bb_error *err) {
    const int chosen = (int)search->chosen->len, count = MIN(chosen, MOST_BUDGETS);
    if (count < 2) return so_far;
    bb_trial_plan plans[MOST_BUDGETS];
    for (int n = 0; n < count; n++) plans[n] = (bb_trial_plan){n * chosen / count, -1};
    search->stage = "burning fresh fires";
    search->done_from = search->done_to;
    search->done_to += 0.05;
    bb_trial trial;
    bb_status status =
        bb_search_try(search, &(bb_trial_def){plans, count, BB_FRESH_FIRES, false}, so_far, &trial, err);
    double *changes = g_new(double, trial.fires + 1);
    for (int n = 1; status == BB_OK && !search->has_stopped && n < count; n++) {
        g_auto(bb_plan_shape) shape = {0};
        status = bb_search_shape(search, plans[n].chosen, -1, &shape, err);
        for (int fire = 0; fire < trial.fires; fire++)
            changes[fire] = 0 - trial.saved[(size_t)(n - 1) * trial.fires + fire];
        json_array_append_new(rows, budget_row(plans[n].chosen, shape.length_m, shape.cost,
                                               bb_paired_interval(changes, trial.fires)));
    }
    g_free(changes);
    g_free(trial.saved);
    return status;
}

static json_t *candidate_row(const bb_plan_search *search, const char *key, int number,
                             const bb_candidate *candidate) {
    const bb_treatment *treatment = &g_array_index(search->treatments, bb_treatment, candidate->treatment);
    return json_pack("{si so ss so so so}", key, number, "candidate",
                     search->def->plan.source ? json_integer(treatment->id) : json_null(), "action",
                     treatment->action, "length_m", bb_json_number(candidate->shape.length_m, 1),
                     "treated_ha", bb_json_number(candidate->shape.treated_ha, 4), "cost",
                     bb_json_number(candidate->shape.cost, 2));
}

static json_t *break_rows(const bb_plan_search *search) {
    static const char *const ends[] = {
        [BB_OPEN_END] = "open",   [BB_RIDGE] = "ridge",     [BB_BARE_GROUND] = "bare ground",
        [BB_OWN_BREAK] = "break", [BB_WATERSIDE] = "water", [BB_ROADSIDE] = "road"};
    json_t *rows = json_array();
    for (int n = 0; n < (int)search->chosen->len; n++) {
        const bb_candidate *chosen = bb_chosen_at(search, n);
        json_t *row = candidate_row(search, "break", n + 1, chosen);
        json_object_update_new(
            row, json_pack("{ss? ss?}", "from", ends[chosen->ends[0]], "to", ends[chosen->ends[1]]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *candidate_rows(const bb_plan_search *search) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
    for (int n = 0; search->def->plan.source && n < (int)search->candidates->len; n++)
        g_array_append_val(places, n);
    bb_search_sort_by_yield(search, true, places);
    json_t *rows = json_array();
    for (guint n = 0; n < places->len; n++) {
        const bb_candidate *candidate = bb_candidate_at(search, g_array_index(places, int, n));
        json_t *row = with_saving(candidate_row(search, "rank", (int)n + 1, candidate), candidate->alone);
        json_object_set_new(row, "break", candidate->order ? json_integer(candidate->order) : json_null());
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *settings_of(const bb_optimize_def *def, double width_m) {
    json_t *settings =
        json_pack("{so so so so so}", "length_m", bb_json_number(def->length_m, 3), "budget",
                  bb_json_number(def->budget, 2), "candidates", bb_json_text(def->plan.source),
                  "search_fires", def->search_fires ? json_integer(def->search_fires) : json_null(),
                  "width_m", bb_json_number(width_m, 3));
    json_object_update_new(settings, json_pack("{so so so}", "anchors",
                                               bb_json_text(def->anchors ? def->anchors : BB_USUAL_ANCHORS),
                                               "exclude", bb_json_text(def->exclude), "max_slope_deg",
                                               bb_json_number(def->max_slope_deg, 3)));
    const bb_plan_def *plan = &def->plan;
    json_object_update_new(settings, json_pack("{so so so so so so}", "action",
                                               bb_json_text(plan->action ? plan->action : "clear"),
                                               "fuel_model", bb_json_text(plan->fuel_model), "to_cover_pct",
                                               bb_json_number(plan->to_cover_pct, 3), "to_stems_ha",
                                               bb_json_number(plan->to_stems_ha, 3), "prune_height_m",
                                               bb_json_number(plan->prune_height_m, 3), "cost_per_ha",
                                               bb_json_number(plan->cost_per_ha, 6)));
    return settings;
}

static void say_how_it_was_found(const bb_plan_search *search, int fresh_fires, json_t *report) {
    const bb_fires_def *fires = &search->def->fires;
    bb_report_say(report, "verdict_notes",
                  "The plan was chosen on %d other fires. All its figures are from %d fresh ones, which the "
                  "search never saw%s.",
                  search->fires, fresh_fires,
                  fires->ignition_count || fires->ignition_points
                      ? "; but they start in the same places, so it suits those alone"
                      : "");
    if (search->spent < 0.8 * search->limit) {
        bb_report_say(report, "verdict_notes",
                      "It uses %.0f%% of the %s: nothing more that fitted %ssaved anything.",
                      100 * search->spent / search->limit, isnan(search->def->budget) ? "length" : "budget",
                      search->def->plan.source ? "" : "clearly ");
    }
    bb_report_warn(report, "The plan is a good one that a search found, not the best possible. It knows "
                           "nothing of owners, habitat or access: walk it before cutting.");
}

void bb_search_add_findings(const bb_plan_search *search, const bb_comparison *check, json_t *rows) {
    json_t *report = check->untreated.report;
    const bb_plan_shape *whole = &check->plans[1].shape;
    const bb_optimize_def usual = bb_default_optimize_def();
    json_array_append_new(rows,
                          budget_row((int)search->chosen->len, whole->length_m, whole->cost,
                                     bb_change_of(&check->tallies[BB_AS_IMPORTED], bb_aim_of(search), 1, 0)));
    json_object_update_new(
        report, json_pack("{so sb so sO so s{si si si}}", "plan", bb_json_text(search->plan.name), "stored",
                          !search->def->no_record, "breaks", break_rows(search), "benefit", rows,
                          "candidates", candidate_rows(search), "search", "fires", search->fires, "rounds",
                          search->rounds, "breaks_tried", (int)search->candidates->len));
    bb_report_settings(report, settings_of(search->def, search->plan.width_m),
                       settings_of(&usual, BB_USUAL_BREAK_M));
    json_array_extend(json_object_get(report, "warnings"), json_object_get(search->notes, "warnings"));
    say_how_it_was_found(search, check->fires, report);
}

// The search: learn where the fires go; then, round by round, try candidates, take the best, and learn how
// they turn the fires.
#include "gis/geometry.h"
#include "src/plan/choice.h"
#include "src/workflow/common/report.h"
#include "src/workflow/optimize/search.h"

#define SEARCH_CELLS 8e6  // to burn in learning the flows: its time then depends little on the weather
#define NODE_M 60.0
#define ROUND_SHARE 0.33  // of the limit, after which a round takes no more
#define LEAST_LEFT 0.03   // of the limit, that is worth proposing more lines for
#define RUNNER_UP 0.75  // a round also takes those that add this share of what its best does, for their price
#define SEARCH_DONE 0.85  // of the command, for the progress bar

enum { PILOT_FIRES = 100, THIN_COVER = 5 };
enum { HASTY_ROUND = 12 };  // from this one on, a round takes all that help

static const bb_trial_plan untreated = {0, -1};

static bb_status make_flows(bb_plan_search *search, bb_error *err) {
    const bb_run_state *land = &search->land.untreated;
    const bb_grid grid = land->grid;
    const bb_asset_map assets = search->land.assets.map;
    const double node_m = fmin(NODE_M, search->limit / search->price_per_m / 10);
    bb_flow_def *def = &search->flows.def;
    def->nodes = bb_nodes_of(
        land->fuel_map.land.tiling,
        (int)fmax(round(node_m / grid.cell_m), ceil(sqrt((double)bb_grid_cells(grid) / BB_MOST_NODES))));
    def->embers = bb_wildfire_rules_of(&search->def->fire).embers_per_tonne > 0;
    if (bb_aim_of(search) == BB_ASSETS || bb_aim_of(search) == BB_LOSS) def->assets = assets;
    for (size_t n = 0; bb_aim_of(search) == BB_LOSS && n < assets.count * BB_FLAME_CLASSES; n++)
        def->dearest_loss = fmax(assets.loss[n], def->dearest_loss);
    if (bb_aim_of(search) == BB_BUILDINGS)
        def->building_at = search->building_at = g_new(bb_vector, land->buildings.count);
    for (size_t n = 0; search->building_at && n < land->buildings.count; n++) {
        const bb_extent box = bb_geometry_extent(land->buildings.items[n].outline);
        search->building_at[n] =
            bb_point_on_grid(grid, (box.west_m + box.east_m) / 2, (box.south_m + box.north_m) / 2);
    }
    search->flows.sum_count = (size_t)def->nodes.nx * def->nodes.ny * BB_SECTORS * 2;
    search->flows.sums = calloc(search->flows.sum_count, sizeof(int64_t));
    if (!search->flows.sums) return bb_out_of_memory(err, "the search");
    return search->def->plan.source ? BB_OK : bb_search_survey_ground(search, err);
}

// Fires that all start in one place need no more than the fresh ones; nor can a town afford more.
static bb_status count_fires(bb_plan_search *search, bb_status so_far, bb_error *err) {
    const bb_comparison *land = &search->land;
    if (so_far != BB_OK) return so_far;
    search->fires = search->def->search_fires ? search->def->search_fires : land->fires;
    if (search->def->search_fires || search->def->fires.ignition_count ||
        search->def->fires.ignition_points || land->untreated.buildings.count)
        return so_far;
    search->fires = PILOT_FIRES;
    bb_trial pilot;
    const bb_status status = bb_search_try(search, &(bb_trial_def){&untreated, 1, BB_ALL_SEARCH_FIRES, false},
                                           so_far, &pilot, err);
    const double cell_m = land->untreated.grid.cell_m,
                 wanted = SEARCH_CELLS * cell_m * cell_m / 1e4 / fmax(pilot.mean_ha, 1e-3);
    search->fires =
        MAX(PILOT_FIRES * (int)ceil(fmin(wanted, BB_MOST_SEARCH_FIRES) / PILOT_FIRES), land->fires);
    g_free(pilot.saved);
    return status;
}

static void warn_of_thin_cover(bb_plan_search *search) {
    const bb_fires_def *fires = &search->def->fires;
    const bb_grid grid = search->land.untreated.grid;
    const double cover =
        search->mean_ha * search->fires * 1e4 / ((double)bb_grid_cells(grid) * grid.cell_m * grid.cell_m);
    if (cover >= THIN_COVER || fires->ignition_count || fires->ignition_points || fires->ignite_area ||
        fires->ignition_density)
        return;
    bb_report_warn(
        search->notes,
        "The search's %d fires burned the map only %.1f times over, so chance had a large part in where the "
        "breaks went. Give more --search-fires, or an --ignite-area.",
        search->fires, cover);
}

static bb_status learn_flows(bb_plan_search *search, bb_status status, bb_error *err) {
    search->stage = "learning where fires travel";
    if (status == BB_OK) status = make_flows(search, err);
    status = count_fires(search, status, err);
    search->flows.reaches = g_new0(int64_t, search->fires);
    search->done_to = 0.1;
    bb_trial all;
    status =
        bb_search_try(search, &(bb_trial_def){&untreated, 1, BB_ALL_SEARCH_FIRES, true}, status, &all, err);
    search->mean_ha = all.mean_ha;
    g_free(all.saved);
    if (!search->has_stopped) warn_of_thin_cover(search);
    return status;
}

static void note_try(const bb_plan_search *search, bb_candidate *candidate, const float *saved, int fires) {
    double *changes = g_new0(double, search->fires);
    for (int fire = 0; fire < fires; fire++) changes[fire] = 0 - saved[fire];
    const bb_interval change = bb_paired_interval(changes, search->fires);
    if (isnan(candidate->alone.mean)) candidate->alone = change;
    candidate->saves = 0 - change.mean;
    candidate->tried_after = (int)search->chosen->len;
    g_free(changes);
}

// Each of `places` is tried with what has been chosen.
static bb_status try_candidates(bb_plan_search *search, const GArray *places, bb_status status,
                                bb_trial *trial, bb_error *err) {
    g_autofree bb_trial_plan *plans = g_new(bb_trial_plan, places->len + 1);
    for (guint n = 0; n <= places->len; n++)
        plans[n] = (bb_trial_plan){(int)search->chosen->len, n ? g_array_index(places, int, n - 1) : -1};
    status = bb_search_try(search, &(bb_trial_def){plans, (int)places->len + 1, BB_NEAR_SEARCH_FIRES, false},
                           status, trial, err);
    for (guint n = 0; !search->has_stopped && n < places->len; n++)
        note_try(search, bb_candidate_at(search, plans[n + 1].extra), trial->saved + (size_t)n * trial->fires,
                 trial->fires);
    return status;
}

// `rival` is the best yield of those that were left out of the trial.
static void take_best(bb_plan_search *search, const GArray *places, const bb_trial *trial, double rival) {
    bb_offer *offers = g_new0(bb_offer, places->len + 1);
    for (guint n = 0; n < places->len; n++) {
        const bb_candidate *candidate = bb_candidate_at(search, g_array_index(places, int, n));
        const bool may_be_chance = !search->def->plan.source && candidate->alone.high >= 0;
        offers[n] = (bb_offer){trial->saved + (size_t)n * trial->fires,
                               may_be_chance ? INFINITY : candidate->price, false};
    }
    const double until =
        search->rounds < HASTY_ROUND ? search->spent + ROUND_SHARE * search->limit : INFINITY;
    for (double least_yield = RUNNER_UP * rival * search->fires, added; search->spent < until;) {
        const int best =
            bb_best_offer(offers, (int)places->len, trial->fires, search->limit - search->spent, &added);
        if (best < 0 || added < least_yield * offers[best].price) break;
        if (offers[best].price > 0 && isfinite(until))
            least_yield = fmax(RUNNER_UP * added / offers[best].price, least_yield);
        offers[best].is_taken = true;
        bb_search_choose(search, g_array_index(places, int, best));
    }
    g_free(offers);
}

// Tries each of the user's candidates alone, where there are too many for one trial.
static bb_status rank_candidates(bb_plan_search *search, bb_status status, bb_error *err) {
    const int count = (int)search->candidates->len;
    for (int first = 0; count > BB_MOST_AT_ONCE && first < count; first += BB_MOST_AT_ONCE) {
        g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
        for (int n = first; n < MIN(first + BB_MOST_AT_ONCE, count); n++) g_array_append_val(places, n);
        bb_trial trial;
        search->done_from = search->done_to;
        search->done_to += 0.3 * places->len / count;
        status = try_candidates(search, places, status, &trial, err);
        g_free(trial.saved);
    }
    return status;
}

// The new lines; or of the user's, all at first and then the best of those that might still help.
static GArray *places_to_try(const bb_plan_search *search, int first, double *rival) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
    for (int n = first; n < (int)search->candidates->len; n++) {
        const bb_candidate *candidate = bb_candidate_at(search, n);
        const bool may_help = candidate->saves > 0 || candidate->tried_after < (int)search->chosen->len;
        if (isnan(candidate->alone.mean) ||
            (!candidate->order && may_help && candidate->price <= search->limit - search->spent))
            g_array_append_val(places, n);
    }
    *rival = 0;
    if (places->len <= BB_MOST_AT_ONCE) return places;
    bb_search_sort_by_yield(search, false, places);
    *rival =
        fmax(bb_yield_of(bb_candidate_at(search, g_array_index(places, int, BB_MOST_AT_ONCE)), false), 0);
    return g_array_set_size(places, BB_MOST_AT_ONCE);
}

// A round of the user's candidates that took none still makes way for others, if it corrected a saving.
static bool is_worth_a_round(const bb_plan_search *search, bool last_took_any, bool last_corrected_any) {
    if (!search->def->plan.source)
        return last_took_any && search->limit - search->spent > LEAST_LEFT * search->limit;
    double rival;
    g_autoptr(GArray) places = places_to_try(search, 0, &rival);
    return places->len > 0 && (last_took_any || last_corrected_any);
}

static int count_up_to_date(const bb_plan_search *search) {
    int count = 0;
    for (int n = 0; n < (int)search->candidates->len; n++)
        count += bb_candidate_at(search, n)->tried_after == (int)search->chosen->len;
    return count;
}

static bb_status play_round(bb_plan_search *search, int chosen_before, bb_status status, bb_error *err) {
    const bool proposes = !search->def->plan.source;
    const int chosen = (int)search->chosen->len, first = proposes ? (int)search->candidates->len : 0;
    bb_trial trial = {0};
    search->done_from = search->done_to;
    if (proposes && chosen > chosen_before) {
        const bb_trial_plan plans[] = {{chosen_before, -1}, {chosen, -1}};
        status =
            bb_search_try(search, &(bb_trial_def){plans, 2, BB_NEAR_SEARCH_FIRES, true}, status, &trial, err);
        g_free(trial.saved);
    }
    if (proposes && status == BB_OK && !search->has_stopped) status = bb_search_propose(search, err);
    double rival;
    g_autoptr(GArray) places = places_to_try(search, first, &rival);
    search->done_to +=
        (SEARCH_DONE - search->done_to) * fmin(ROUND_SHARE / (1 - search->spent / search->limit), 0.7);
    search->rounds++;
    status = try_candidates(search, places, status, &trial, err);
    if (!search->has_stopped) take_best(search, places, &trial, rival);
    g_free(trial.saved);
    return status;
}

static bb_status explain_empty_plan(const bb_plan_search *search, bb_error *err) {
    if (search->def->plan.source) {
        return bb_fail(err, BB_BAD_INPUT,
                       "no candidate of %s that fits saved anything in %d fires, so no plan was stored; give "
                       "others, or wider ones",
                       search->plan.source, search->fires);
    }
    if (search->candidates->len > 0) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "none of the %u lines tried clearly saved anything in %d fires, so no plan was stored; give "
            "more --search-fires, a larger --width, or a larger limit",
            search->candidates->len, search->fires);
    }
    return bb_fail(
        err, BB_BAD_INPUT,
        "no line of at most %.0f m %s across the paths of these fires%s; give a larger limit%s%s%s, a "
        "smaller --width or a larger --max-slope",
        search->limit / search->price_per_m, search->has_open_ends ? "can be built" : "joins two anchors",
        bb_aim_of(search) == BB_AREA ? "" : " to what they harm, if they harm anything",
        search->has_open_ends ? "" : ", --anchors none", search->def->exclude ? ", less to --exclude" : "",
        search->def->fires.ignition_points ? ", fewer --ignitions for it to keep off" : "");
}

bb_status bb_search_run(bb_plan_search *search, bb_status so_far, bb_error *err) {
    bb_status status = learn_flows(search, so_far, err);
    search->stage = "trying breaks";
    status = rank_candidates(search, status, err);
    int before = -1, up_to_date = 0;  // as the last round began
    while (!search->has_stopped && is_worth_a_round(search, (int)search->chosen->len > before,
                                                    count_up_to_date(search) > up_to_date)) {
        const int now = (int)search->chosen->len;
        up_to_date = count_up_to_date(search);
        status = play_round(search, MAX(before, 0), status, err);
        before = now;
    }
    search->done_to = SEARCH_DONE;
    return status == BB_OK && !search->has_stopped && search->chosen->len == 0
               ? explain_empty_plan(search, err)
               : status;
}

// A trial is a comparison of plans that are made for it, on the land that the search has read.
#include "gis/geometry.h"
#include "src/workflow/common/report.h"
#include "src/workflow/optimize/search.h"

// The search's fires are numbered from far beyond any that a comparison can burn.
enum { FIRST_SEARCH_FIRE = 1 << 30 };

static bool report_share(void *user, const char *stage, double done_frac) {
    const bb_plan_search *search = user;
    const bb_progress whole = search->def->progress;
    return !whole.report ||
           whole.report(whole.user, search->stage ? search->stage : stage,
                        search->done_from + done_frac * (search->done_to - search->done_from));
}

bb_progress bb_search_progress(bb_plan_search *search) {
    return (bb_progress){report_share, search};
}

// As the plan would be in the forest's year, if it were stored.
static bb_status make_shape(const bb_plan_search *search, bb_db *db, bb_trial_plan plan, bb_plan_shape *shape,
                            bb_error *err) {
    json_auto_t *unheard = bb_report_new();
    const bb_status status = bb_search_shape(search, plan.chosen, plan.extra, shape, err);
    if (status != BB_OK || !shape->area) return status;
    return bb_plan_shape_age(db, search->plan.name, bb_plan_age_years(db, search->land.untreated.forest),
                             shape, unheard, err);
}

// Appends the boxes of cells that hold what the plan adds to the first.
static bb_status mark_additions(const bb_plan_search *search, const bb_trial_def *def, int plan,
                                bb_comparison *trial, GArray *boxes, bb_error *err) {
    const bb_grid grid = trial->untreated.grid;
    const bb_trial_plan own = def->plans[plan];
    bb_status status = BB_OK;
    for (int n = def->plans[0].chosen; status == BB_OK && n < own.chosen + (own.extra >= 0); n++) {
        const bb_plan_shape *shape =
            &(n < own.chosen ? bb_chosen_at(search, n) : bb_candidate_at(search, own.extra))->shape;
        const bb_extent extent = shape->works->len ? bb_grid_extent(grid) : bb_geometry_extent(shape->area);
        const bb_vector low = bb_point_on_grid(grid, extent.west_m, extent.north_m),
                        high = bb_point_on_grid(grid, extent.east_m, extent.south_m);
        if (shape->parts->len == 0) continue;
        g_array_append_vals(boxes, &(bb_cell_box){(int)low.x, (int)low.y, (int)high.x + 1, (int)high.y + 1},
                            1);
        status = bb_compare_mark_plan(trial, plan, shape, err);
    }
    return status;
}

// The points of --ignitions are lit in turn by a fire's number, and the search keeps to those of the fresh
// fires.
static int number_of_search_fire(const bb_plan_search *search, int fire) {
    const GArray *points = bb_fire_draws_points(search->land.draws);
    const int lap = points ? (int)points->len : 1, lit = MIN(lap, search->land.fires),
              laps = FIRST_SEARCH_FIRE / lap;
    return (laps + fire / lit % laps) * lap + fire % lit;
}

static GArray *choose_fires(const bb_plan_search *search, const bb_trial_def *def, const GArray *boxes) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
    for (int fire = 0; fire < (def->fires == BB_FRESH_FIRES ? search->land.fires : search->fires); fire++) {
        bool is_wanted = def->fires != BB_NEAR_SEARCH_FIRES;
        for (guint n = 0; !is_wanted && n < boxes->len; n++)
            is_wanted = bb_flows_reach(&search->flows, fire, g_array_index(boxes, bb_cell_box, n));
        const int number = def->fires == BB_FRESH_FIRES ? fire : number_of_search_fire(search, fire);
        if (is_wanted) g_array_append_val(numbers, number);
    }
    return numbers;
}

static bb_status set_up(const bb_plan_search *search, const bb_trial_def *def, bb_comparison *trial,
                        GArray **numbers, bb_error *err) {
    const size_t cells = bb_grid_cells(trial->untreated.grid);
    g_autoptr(bb_db) db = NULL;
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(bb_cell_box));
    g_autoptr(GPtrArray) stretches = g_ptr_array_new();
    trial->marks = calloc(cells, sizeof *trial->marks);
    bb_status status =
        trial->marks ? bb_project_open(search->plan.project, BB_DB_READ, &trial->untreated.forest, &db, err)
                     : bb_out_of_memory(err, "the plans");
    for (int plan = 0; status == BB_OK && plan < def->plan_count; plan++) {
        g_ptr_array_add(stretches, &trial->plans[plan].stretches);
        status = make_shape(search, db, def->plans[plan], &trial->plans[plan].shape, err);
        if (status == BB_OK && plan > 0) status = mark_additions(search, def, plan, trial, boxes, err);
    }
    if (status != BB_OK) return status;
    *numbers = choose_fires(search, def, boxes);
    trial->numbers = (const int *)(*numbers)->data;
    trial->fires = (int)(*numbers)->len;
    return bb_tally_init(trial->tallies, cells, trial->fires, (const bb_stretches *const *)stretches->pdata,
                         def->plan_count, trial->assets.map, trial->untreated.buildings.count, false, err);
}

// Each process has added its own fires.
static void take_flows(bb_plan_search *search, const bb_flows *change, bool with_reaches) {
    const bb_cluster *cluster = &search->def->cluster;
    if (cluster->size > 1) cluster->add_up(cluster->user, change->sums, change->sum_count);
    if (cluster->size > 1 && with_reaches) cluster->add_up(cluster->user, change->reaches, search->fires);
    for (size_t n = 0; n < change->sum_count; n++) search->flows.sums[n] += change->sums[n];
}

static bb_trial results_of(const bb_plan_search *search, const bb_tally *tally) {
    const bb_trial trial = {tally->fires, g_new(float, (size_t)tally->plan_count * tally->fires + 1),
                            bb_mean_of(tally, BB_AREA, 0)};
    for (int plan = 1; plan < tally->plan_count; plan++) {
        for (int fire = 0; fire < tally->fires; fire++) {
            trial.saved[(size_t)(plan - 1) * tally->fires + fire] =
                (float)(bb_value_of(tally, bb_aim_of(search), 0, fire) -
                        bb_value_of(tally, bb_aim_of(search), plan, fire));
        }
    }
    return trial;
}

bb_status bb_search_try(bb_plan_search *search, const bb_trial_def *def, bb_status so_far, bb_trial *results,
                        bb_error *err) {
    *results = (bb_trial){0};
    if (search->has_stopped) return so_far;
    bb_comparison trial = search->land;  // it borrows the land, and owns what follows
    trial.forest_count = 1;
    trial.plan_count = def->plan_count;
    trial.plans = g_new0(bb_compared_plan, def->plan_count);
    trial.marks = NULL;
    trial.tallies[0] = (bb_tally){0};
    bb_flows change = search->flows;
    change.sums = def->moves_flows ? calloc(change.sum_count + 1, sizeof *change.sums) : NULL;
    g_autoptr(GArray) numbers = NULL;
    bb_status status = so_far == BB_OK ? set_up(search, def, &trial, &numbers, err) : so_far;
    if (status == BB_OK && def->moves_flows && !change.sums) status = bb_out_of_memory(err, "the search");
    trial.tallies[0].flows = def->moves_flows ? &change : NULL;
    status = bb_compare_burn(&trial, status, err);
    search->has_stopped = status != BB_OK || !trial.has_finished;
    if (!search->has_stopped && change.sums) take_flows(search, &change, def->plan_count == 1);
    if (!search->has_stopped) *results = results_of(search, trial.tallies);
    for (int plan = 0; plan < def->plan_count; plan++) bb_plan_shape_free(&trial.plans[plan].shape);
    bb_tally_free(trial.tallies);
    g_free(trial.plans);
    free(trial.marks);
    free(change.sums);
    return status;
}

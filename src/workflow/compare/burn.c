// Burning a comparison's fires in batches. Between batches the processes agree on how to go on, and the sums
// are saved now and then.
#include "src/workflow/compare/state.h"

#define BATCH_S 1.0           // how long a batch should take, and so how late Ctrl-C is heard
#define LEAST_SAVE_GAP_S 2.0  // saving also takes no more than a twentieth of the time

// The landscape model, set up for one forest.
typedef struct {
    float *low_base_m;
    bb_fuel_map map;
    bb_front_ground *grounds;
    bb_plan_ground *plans;
    int plan_count;
    bb_device *device;
    bb_ensemble *ensemble;
} burner;

static void clear_burner(burner *burn) {
    bb_ensemble_destroy(burn->ensemble);
    bb_device_destroy(burn->device);
    for (int plan = 0; plan < burn->plan_count; plan++) bb_front_ground_free(&burn->grounds[plan]);
    g_free(burn->grounds);
    g_free(burn->plans);
    g_free(burn->low_base_m);
    *burn = (burner){0};
}

static void draw(const void *draws, int fire, bb_weather_period *room, bb_lit_point *point,
                 bb_weather_series *weather) {
    const bb_drawn_fire drawn = bb_draw_fire(draws, fire, room);
    *point = (bb_lit_point){drawn.is_in_building ? BB_LIT_BUILDING : BB_LIT_POINT, drawn.at, 0};
    *weather = drawn.weather;
}

static bb_status treat_forest(const bb_comparison *comparison, int forest, burner *burn, bb_error *err) {
    const bb_run_state *untreated = &comparison->untreated;
    *burn = (burner){.map = untreated->fuel_map,
                     .plan_count = comparison->plan_count,
                     .grounds = g_new0(bb_front_ground, comparison->plan_count),
                     .plans = g_new0(bb_plan_ground, comparison->plan_count)};
    if (forest == BB_LOW_CROWNS) {
        burn->map.land.base_m = burn->low_base_m = g_try_new(float, bb_grid_cells(untreated->grid));
        if (!burn->low_base_m) return bb_out_of_memory(err, "the canopy");
        for (size_t cell = 0; cell < bb_grid_cells(untreated->grid); cell++)
            burn->low_base_m[cell] = untreated->land.canopy_base_m[cell] / 2;
    }
    burn->plans[0] = untreated->ground.ground;
    bb_status status = BB_OK;
    for (int plan = 0; status == BB_OK && plan < comparison->plan_count; plan++) {
        if (!comparison->plans[plan].shape.area) continue;
        status = bb_front_ground_make(&untreated->land, &burn->map, untreated->barriers,
                                      &comparison->plans[plan].shape, &comparison->def->fire,
                                      &burn->grounds[plan], err);
        burn->plans[plan] = burn->grounds[plan].ground;
    }
    return status;
}

static bb_status set_up(bb_comparison *comparison, int forest, burner *burn, bb_error *err) {
    const bb_fire_def *fire = &comparison->def->fire;
    const GArray *lit = comparison->untreated.lit;
    bb_status status = treat_forest(comparison, forest, burn, err);
    if (status == BB_OK && comparison->burns_on_device)
        status = bb_device_create(bb_fire_backend(fire), fire->threads, &burn->device, err);
    const bb_ensemble_def def = {
        .map = &burn->map,
        .town = bb_buildings_town(&comparison->untreated.buildings),
        .rule = bb_spread_rule_of(fire),
        .fire = {.rules = bb_wildfire_rules_of(fire),
                 .wind_of_east = fire->weather.terrain_wind ? &comparison->terrain_wind.of_east : NULL,
                 .wind_of_south = &comparison->terrain_wind.of_south},
        .plans = burn->plans,
        .marks = comparison->marks,
        .lit = lit ? &g_array_index(lit, bb_lit_point, 0) : NULL,
        .lit_count = lit ? lit->len : 0,
        .duration_s = fire->duration_s,
        .seed = fire->seed,
        .numbers = comparison->numbers,
        .draw = draw,
        .draws = comparison->draws,
        .most_periods = bb_fire_draws_most_periods(comparison->draws),
        .threads = comparison->memory.threads,
        .most_held_bytes = comparison->memory.most_held_bytes,
        .device = burn->device};
    if (status == BB_OK)
        status = bb_ensemble_create(&def, &comparison->tallies[forest], &burn->ensemble, err);
    if (status == BB_OK) comparison->threads = bb_ensemble_threads(burn->ensemble);
    return status;
}

// This process's share of the next `count` fires, which are all in one forest.
static bb_status burn_batch(bb_comparison *comparison, burner *burn, int count, bb_error *err) {
    const int forest = comparison->done / comparison->fires, first = comparison->done % comparison->fires;
    const int rank = comparison->def->cluster.rank, stride = MAX(comparison->def->cluster.size, 1);
    if (comparison->def->fire.model == BB_MODEL_COUPLED)
        return bb_compare_coupled_burn(comparison, forest, first + rank, first + count, stride, err);
    if (first == 0) clear_burner(burn);
    bb_status status = burn->ensemble ? BB_OK : set_up(comparison, forest, burn, err);
    if (status != BB_OK) return status;
    const bb_ensemble_burns before = bb_ensemble_burns_of(burn->ensemble);
    status = bb_ensemble_burn(burn->ensemble, first + rank, first + count, stride, err);
    const bb_ensemble_burns after = bb_ensemble_burns_of(burn->ensemble);
    comparison->burns.on_device += after.on_device - before.on_device;
    comparison->burns.on_host += after.on_host - before.on_host;
    return status;
}

// What the processes tell each other. They add it up, so all but the first leave the last three at zero.
typedef struct {
    int64_t failures, cancellations, leader_failed, done, batch, saves;
} news;

static news share(const bb_comparison *comparison, bb_status status, news own) {
    if (!bb_leads_comparison(comparison)) own = (news){.cancellations = own.cancellations};
    int64_t values[] = {
        status != BB_OK, own.cancellations, status != BB_OK && bb_leads_comparison(comparison),
        own.done,        own.batch,         own.saves};
    const bb_cluster *cluster = &comparison->def->cluster;
    if (cluster->size > 1) cluster->add_up(cluster->user, values, G_N_ELEMENTS(values));
    return (news){values[0], values[1], values[2], values[3], values[4], values[5]};
}

// A fault is told once: by the first process if it has it too.
static bb_status after_failure(const bb_comparison *comparison, bb_status own, news all, bb_error *err) {
    if (!bb_leads_comparison(comparison)) return all.leader_failed ? BB_OK : own;
    return own != BB_OK ? own : bb_fail(err, BB_FAILED, "another process of the comparison failed");
}

static bb_status check_agreement(const bb_comparison *comparison, uint64_t fingerprint, bb_error *err) {
    const bb_cluster *cluster = &comparison->def->cluster;
    int64_t sum = (int64_t)(fingerprint >> 24);
    if (cluster->size > 1) cluster->add_up(cluster->user, &sum, 1);
    if (sum == (int64_t)(fingerprint >> 24) * MAX(cluster->size, 1)) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "the processes read different projects or settings; give them all one folder and one command");
}

static bb_status stop_here(const bb_comparison *comparison, bb_error *err) {
    if (!bb_leads_comparison(comparison)) return BB_OK;
    if (comparison->is_unsaved) return bb_fail(err, BB_CANCELLED, "cancelled; nothing was changed");
    return bb_fail(err, BB_CANCELLED,
                   "stopped after %d of %d fires; add --resume to the same command to go on",
                   comparison->done, comparison->fires * comparison->forest_count);
}

static bb_status burn_rest(bb_comparison *comparison, burner *burn, uint64_t fingerprint, bb_status status,
                           bb_error *err) {
    const int total = comparison->fires * comparison->forest_count,
              processes = MAX(comparison->def->cluster.size, 1);
    g_autoptr(GTimer) timer = g_timer_new();
    double save_at_s = LEAST_SAVE_GAP_S;
    news own = {.done = comparison->done, .batch = processes};
    for (;;) {
        const news all = share(comparison, status, own);
        if (all.failures) {
            return after_failure(
                comparison, status == BB_CANCELLED && comparison->done ? stop_here(comparison, err) : status,
                all, err);
        }
        comparison->done = (int)all.done;
        const double started_s = g_timer_elapsed(timer, NULL);
        if (comparison->done == total || all.saves || all.cancellations) bb_compare_gather(comparison);
        comparison->has_finished = comparison->done == total && !all.cancellations;
        if (comparison->has_finished) return BB_OK;
        if (all.saves || all.cancellations) {
            if (bb_leads_comparison(comparison) && !comparison->is_unsaved)
                status = bb_compare_save(comparison, fingerprint, err);
            if (all.cancellations) return status == BB_OK ? stop_here(comparison, err) : status;
            save_at_s = started_s + fmax(20 * (g_timer_elapsed(timer, NULL) - started_s), LEAST_SAVE_GAP_S);
        }
        const int count = MIN((int)all.batch, comparison->fires - comparison->done % comparison->fires);
        const double lit_s = g_timer_elapsed(timer, NULL);
        if (status == BB_OK) status = burn_batch(comparison, burn, count, err);
        const double now_s = g_timer_elapsed(timer, NULL),
                     fitting = count * fmin(BATCH_S / fmax(now_s - lit_s, 1e-6), 8);
        const int workers = processes * (burn->ensemble ? bb_ensemble_fires_at_once(burn->ensemble) : 1);
        const char *stage = comparison->done < comparison->fires ? "burning the fires"
                                                                 : "burning them again, with lower crowns";
        own = (news){.done = comparison->done + count,
                     .batch = MAX((int64_t)fitting, workers),
                     .saves = now_s > save_at_s && !comparison->is_unsaved,
                     .cancellations =
                         bb_report_progress(comparison->def->progress, stage,
                                            (double)(comparison->done + count) / total, NULL) != BB_OK};
    }
}

bb_status bb_compare_burn(bb_comparison *comparison, bb_status so_far, bb_error *err) {
    const news all = share(comparison, so_far, (news){0});
    if (all.failures || so_far != BB_OK) return after_failure(comparison, so_far, all, err);
    const uint64_t fingerprint =
        comparison->trial_of ? comparison->trial_of : bb_compare_fingerprint(comparison);
    bb_status status = check_agreement(comparison, fingerprint, err);
    if (status == BB_OK && bb_leads_comparison(comparison) && !comparison->is_unsaved)
        status = bb_compare_resume(comparison, fingerprint, err);
    burner burn = {0};
    status = burn_rest(comparison, &burn, fingerprint, status, err);
    clear_burner(&burn);
    return status;
}

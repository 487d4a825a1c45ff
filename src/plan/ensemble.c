#include "src/plan/ensemble.h"

#include <omp.h>

#include "gpu/physics/random.h"

// Of a thread's arrays that cover the map: a burned cell's share, and a page of each in every row of a fire.
#define BYTES_PER_CELL 50.0
#define BYTES_PER_ROW (6 * 4096.0)

typedef struct {
    const bb_ensemble_def *def;
    bb_blaze *fire;
    bb_status status;
    bb_error err;
    bb_teller teller;
    bb_weather_period *periods;
    bb_scar baseline, treated, *filling;
    bb_ensemble_burns burns;
    double held_bytes;
    char apart[64];  // keeps two threads out of one cache line
} worker;

struct bb_ensemble {
    bb_ensemble_def def;
    const bb_tally *tally;
    worker *workers;
    int threads;
    bb_batch *batch;  // NULL without a device
    bb_batch_results baselines, treated;
};

static bb_wildfire_def fire_through(const bb_ensemble_def *def, int plan) {
    bb_wildfire_def fire = def->fire;
    fire.barriers = def->plans[plan].barriers;
    fire.treated = def->plans[plan].treated;
    return fire;
}

static bb_status load_device(bb_ensemble *ensemble, bb_error *err) {
    const bb_ensemble_def *def = &ensemble->def;
    const int plan_count = ensemble->tally->plan_count;
    bb_wildfire_def *plans = calloc(plan_count, sizeof *plans);
    if (!plans) return bb_out_of_memory(err, "the plans");
    for (int plan = 0; plan < plan_count; plan++) plans[plan] = fire_through(def, plan);
    const bb_batch_def batch = {.map = def->map,
                                .plans = plans,
                                .plan_count = plan_count,
                                .marks = plan_count > 1 ? def->marks : NULL,
                                .watched = ensemble->tally->assets.list_of_cell,
                                .lit = def->lit,
                                .lit_count = def->lit_count,
                                .duration_s = (float)def->duration_s,
                                .address = bb_seed_address(def->seed),
                                .draw = def->draw,
                                .draws = def->draws,
                                .most_periods = def->most_periods,
                                .window_side = def->window_side};
    const bb_status status = bb_batch_create(def->device, &batch, &ensemble->batch, err);
    free(plans);
    return status;
}

static bb_status make_workspace(worker *own, const bb_tally *tally, bb_error *err) {
    const bb_status status = bb_teller_init(&own->teller, tally, err);
    return status == BB_OK ? bb_blaze_create(own->def->map, own->def->town, own->def->rule, &own->fire, err)
                           : status;
}

static void free_workspace(worker *own) {
    bb_blaze_destroy(own->fire);
    own->fire = NULL;
    bb_teller_free(&own->teller);
    bb_scar_free(&own->baseline);
    bb_scar_free(&own->treated);
    own->held_bytes = 0;
}

bb_status bb_ensemble_create(const bb_ensemble_def *def, const bb_tally *tally, bb_ensemble **created,
                             bb_error *err) {
    bb_ensemble *ensemble = *created = calloc(1, sizeof *ensemble);
    const int threads = def->threads ? def->threads : omp_get_max_threads();
    if (ensemble) ensemble->workers = calloc(threads, sizeof(worker));
    if (!ensemble || !ensemble->workers) return bb_out_of_memory(err, "the threads");
    ensemble->def = *def;
    ensemble->tally = tally;
    ensemble->threads = threads;
    bb_status status = BB_OK;
    for (worker *own = ensemble->workers; status == BB_OK && own < ensemble->workers + threads; own++) {
        own->def = &ensemble->def;
        own->periods = calloc(def->most_periods + 1, sizeof *own->periods);
        status = own->periods ? make_workspace(own, tally, err) : bb_out_of_memory(err, "the weather");
    }
    return status == BB_OK && def->device ? load_device(ensemble, err) : status;
}

void bb_ensemble_destroy(bb_ensemble *ensemble) {
    if (!ensemble) return;
    for (int n = 0; n < ensemble->threads; n++) {
        free_workspace(&ensemble->workers[n]);
        free(ensemble->workers[n].periods);
    }
    bb_batch_results_free(&ensemble->baselines);
    bb_batch_results_free(&ensemble->treated);
    free(ensemble->workers);
    free(ensemble);
}

int bb_ensemble_threads(const bb_ensemble *ensemble) {
    return ensemble->threads;
}

int bb_ensemble_fires_at_once(const bb_ensemble *ensemble) {
    return ensemble->batch ? bb_batch_fires_at_once(ensemble->batch) : 4 * ensemble->threads;
}

bb_ensemble_burns bb_ensemble_burns_of(const bb_ensemble *ensemble) {
    bb_ensemble_burns sum = {0};
    for (const worker *own = ensemble->workers; own < ensemble->workers + ensemble->threads; own++) {
        sum.on_device += own->burns.on_device;
        sum.on_host += own->burns.on_host;
    }
    return sum;
}

static void keep_burn(const worker *own, bb_burn_event burn) {
    const double cell_m = own->def->map->grid.cell_m;
    bb_scar_add_area(own->filling, cell_m * cell_m, burn.flame_m, burn.fire_type);
    own->filling->out_of_memory |=
        !BB_APPEND(own->filling->cells, (bb_burned){burn.cell, burn.time_s, burn.flame_m, burn.ray});
}

static void keep_cell(void *user, const bb_burned_cell *cell) {
    keep_burn(user, bb_burn_event_of(cell));
}

static void keep_ember(void *user, bb_vector at, float time_s, float luck) {
    (void)luck;
    const worker *own = user;
    const int cell = (int)at.y * own->def->map->grid.nx + (int)at.x;
    if (own->teller.tally->assets.list_of_cell[cell] && time_s <= own->def->duration_s)
        own->filling->out_of_memory |= !BB_APPEND(own->filling->showered, cell);
}

static void keep_jump(void *user, const bb_jump *jump) {
    const worker *own = user;
    own->filling->out_of_memory |= !BB_APPEND(own->filling->jumps, *jump);
}

static int number_of(const bb_ensemble_def *def, int row) {
    return def->numbers ? def->numbers[row] : row;
}

static bool burn(worker *own, int row, int plan, bb_scar *scar) {
    const bb_ensemble_def *def = own->def;
    const int number = number_of(def, row);
    bb_lit_point point = {.kind = BB_LIT_POINT};
    bb_wildfire_def fire = fire_through(def, plan);
    def->draw(def->draws, number, own->periods, &point, &fire.weather);
    fire.address = bb_address(bb_seed_address(def->seed), number);
    fire.on_burn = keep_cell;
    fire.on_ember = own->teller.tally->assets.list_of_cell ? keep_ember : NULL;
    fire.on_jump = keep_jump;
    fire.user = own;
    own->burns.on_host++;
    bb_scar_clear(own->filling = scar);
    bb_blaze_begin(own->fire, &fire, def->plans[plan].orders);
    bb_blaze_light(own->fire, def->lit ? def->lit : &point, def->lit ? def->lit_count : 1);
    own->status = bb_blaze_advance_to(own->fire, (float)def->duration_s, &own->err);
    if (own->status != BB_OK) return false;
    const bb_blaze_outcome outcome = bb_blaze_finish(own->fire);
    scar->reached_edge = outcome.vegetation.reached_edge;
    for (size_t n = 0; n < outcome.ignited_count; n++)
        if (outcome.buildings[outcome.ignited[n]].lost)
            scar->out_of_memory |= !BB_APPEND(scar->lost, outcome.ignited[n]);
    if (!outcome.vegetation.is_complete || scar->out_of_memory)
        own->status = bb_out_of_memory(&own->err, "the fires");
    return own->status == BB_OK;
}

// False if the device did not burn it: `job` is negative, or the fire had no room.
static bool take_from_device(worker *own, const bb_batch_results *results, int job, bb_scar *scar) {
    if (job < 0 || !results->fires.items[job].is_complete) return false;
    const bb_batch_fire *fire = &results->fires.items[job];
    bb_scar_clear(own->filling = scar);
    scar->reached_edge = fire->reached_edge;
    for (size_t n = fire->first_event; n < fire->first_event + fire->event_count; n++) {
        const bb_batch_event *event = &results->events.items[n];
        if (event->kind == BB_BATCH_BURN)
            keep_burn(own, event->burn);
        else if (event->kind == BB_BATCH_JUMP)
            keep_jump(own, &event->jump);
        else
            scar->out_of_memory |= !BB_APPEND(scar->showered, event->ember_cell);
    }
    return !scar->out_of_memory;
}

static bool may_change_fire(const worker *own, int plan, uint64_t marks_met) {
    return (marks_met & bb_plan_mark(plan)) || own->def->plans[plan].orders ||
           bb_stretches_are_jumped(own->teller.tally->plans[plan].stretches, &own->baseline);
}

// `jobs` has the device's job for each plan, or is NULL.
static void burn_through_plans(const bb_ensemble *ensemble, worker *own, int number, const int *jobs) {
    const int plan_count = ensemble->tally->plan_count;
    uint64_t met = 0;
    if (jobs && take_from_device(own, &ensemble->baselines, jobs[0], &own->baseline)) {
        met = ensemble->baselines.fires.items[jobs[0]].marks_met;
        own->burns.on_device++;
    } else {
        if (!burn(own, number, 0, &own->baseline)) return;
        if (plan_count > 1) met = bb_blaze_marks_met(own->fire, own->def->marks);
    }
    bb_tell_fire(&own->teller, number, 0, &own->baseline, NULL);
    for (int plan = 1; plan < plan_count; plan++) {
        const bool may_differ = may_change_fire(own, plan, met);
        if (jobs && take_from_device(own, &ensemble->treated, jobs[plan], &own->treated))
            own->burns.on_device++;
        else if (may_differ && !burn(own, number, plan, &own->treated))
            return;
        bb_tell_fire(&own->teller, number, plan, &own->baseline, may_differ ? &own->treated : NULL);
    }
}

// Burns the baselines, and then the plans that may change them. `job_of` is by fire and plan.
static bb_status burn_on_device(bb_ensemble *ensemble, int first, int count, int stride, bb_batch_job *jobs,
                                int *job_of, bb_error *err) {
    const int plans = ensemble->tally->plan_count;
    for (int n = 0; n < count; n++)
        jobs[n] = (bb_batch_job){number_of(&ensemble->def, first + n * stride), 0};
    const bb_status status = bb_batch_burn(ensemble->batch, jobs, count, &ensemble->baselines, err);
    if (status != BB_OK) return status;
#pragma omp parallel for schedule(dynamic) num_threads(ensemble->threads)
    for (int n = 0; n < count; n++) {
        worker *own = &ensemble->workers[omp_get_thread_num()];
        const bool is_known = plans > 1 && take_from_device(own, &ensemble->baselines, n, &own->baseline);
        job_of[n * plans] = n;
        for (int plan = 1; plan < plans; plan++) {
            const bool is_wanted = is_known && !ensemble->def.plans[plan].orders &&
                                   may_change_fire(own, plan, ensemble->baselines.fires.items[n].marks_met);
            job_of[n * plans + plan] = is_wanted ? 0 : -1;
        }
    }
    int treated = 0;
    for (int n = 0; n < count * plans; n++) {
        if (n % plans == 0 || job_of[n] < 0) continue;
        jobs[treated] = (bb_batch_job){number_of(&ensemble->def, first + n / plans * stride), n % plans};
        job_of[n] = treated++;
    }
    return bb_batch_burn(ensemble->batch, jobs, treated, &ensemble->treated, err);
}

// After a fire. Small ones all over a large map would otherwise leave every thread holding all of it.
static void shed_if_due(const bb_ensemble *ensemble, worker *own) {
    const bb_grid grid = own->def->map->grid;
    int first = grid.nx * grid.ny, last = 0;
    for (size_t n = 0; n < own->baseline.cells.count; n++) {
        first = bb_min_int(own->baseline.cells.items[n].cell, first);
        last = bb_max_int(own->baseline.cells.items[n].cell, last);
    }
    const int rows = bb_max_int(last - first, 0) / grid.nx + 3;
    own->held_bytes += BYTES_PER_CELL * (double)own->baseline.cells.count + BYTES_PER_ROW * rows;
    if (own->held_bytes < own->def->most_held_bytes || own->teller.out_of_memory) return;
    free_workspace(own);
    own->status = make_workspace(own, ensemble->tally, &own->err);
}

static bb_status tell_fires(bb_ensemble *ensemble, int first, int count, int stride, const int *job_of,
                            bb_error *err) {
#pragma omp parallel for schedule(dynamic) num_threads(ensemble->threads)
    for (int n = 0; n < count; n++) {
        worker *own = &ensemble->workers[omp_get_thread_num()];
        if (own->status == BB_OK)
            burn_through_plans(ensemble, own, first + n * stride,
                               job_of ? job_of + n * ensemble->tally->plan_count : NULL);
        if (own->status == BB_OK && own->def->most_held_bytes > 0) shed_if_due(ensemble, own);
    }
    for (const worker *own = ensemble->workers; own < ensemble->workers + ensemble->threads; own++) {
        if (own->status != BB_OK) return bb_fail(err, own->status, "%s", own->err.message);
        if (own->teller.out_of_memory) return bb_out_of_memory(err, "the fires' paths");
    }
    return BB_OK;
}

bb_status bb_ensemble_burn(bb_ensemble *ensemble, int first, int end, int stride, bb_error *err) {
    const int fires = (end - first + stride - 1) / stride;
    if (!ensemble->batch) return tell_fires(ensemble, first, fires, stride, NULL, err);
    bb_status status = BB_OK;
    for (int done = 0, count; status == BB_OK && done < fires; done += count) {
        count = bb_min_int(fires - done, bb_batch_fires_at_once(ensemble->batch));
        bb_batch_job *jobs = calloc((size_t)count * ensemble->tally->plan_count, sizeof *jobs);
        int *job_of = calloc((size_t)count * ensemble->tally->plan_count, sizeof *job_of);
        status = jobs && job_of
                     ? burn_on_device(ensemble, first + done * stride, count, stride, jobs, job_of, err)
                     : bb_out_of_memory(err, "the fires");
        if (status == BB_OK) status = tell_fires(ensemble, first + done * stride, count, stride, job_of, err);
        free(jobs);
        free(job_of);
    }
    return status;
}

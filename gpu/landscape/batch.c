#include "gpu/landscape/batch.h"

#include <assert.h>

#include "backburn/internal/fail.h"
#include "gpu/landscape/batch_kernels.h"
#include "gpu/physics/random.h"
#include "gpu/physics/torching_species.h"

enum {
    MOST_WORKERS = 4096,  // about the warps that an H100 holds at once
    JOBS_PER_WORKER = 4,  // so that those with small fires do not wait for the largest
    LEAST_WINDOW_SIDE = 256,
    MOST_WINDOW_SIDE = 512,
    MOST_EVENTS = 1 << 25,
    MOST_WEATHER_BYTES = 1 << 28,
    MOST_WIND_ARRAYS = 4096
};

typedef struct {
    const float *on_host, *on_device;
} wind_copy;

struct bb_batch {
    bb_device *device;
    bb_batch_def def;
    bb_wildfire_def any_plan;  // for the terrain's wind
    bb_vector lit_middle;
    burn_fires_args args;
    int workers, most_jobs, fires_at_once;

    // The host's side of the arrays in `args`.
    bb_loaded_job *jobs;
    bb_weather_period *periods;
    bb_wind_field *winds;
    bb_weathered_fuel *fuels;
    wind_copy wind_copies[MOST_WIND_ARRAYS];
};

#define COPY(device, array, count)                                                                           \
    ((array) = (array) ? bb_device_copy_of((device), (array), (count) * sizeof *(array)) : NULL)

static const bb_fuel_map *copy_map(bb_device *device, bb_fuel_map map) {
    const size_t cells = bb_grid_cells(map.grid);
    const float **layers[] = {&map.land.elevation_m, &map.land.cover_frac, &map.land.height_m,
                              &map.land.base_m, &map.land.density_kg_m3};
    for (size_t n = 0; n < sizeof layers / sizeof *layers; n++) COPY(device, *layers[n], cells);
    COPY(device, map.land.fuel, cells);
    return bb_device_copy_of(device, &map, sizeof map);
}

static bb_wildfire_def copy_plan(bb_device *device, const bb_wildfire_def *plan, bb_grid grid) {
    bb_wildfire_def copy = {.rules = plan->rules, .barriers = plan->barriers, .treated = plan->treated};
    bb_barriers *barriers = &copy.barriers;
    COPY(device, barriers->edges, barriers->edge_count);
    COPY(device, barriers->posts, barriers->post_count);
    COPY(device, barriers->lists, barriers->list_entries);
    COPY(device, barriers->list_of_row, grid.ny);
    COPY(device, barriers->list_of_cell, bb_grid_cells(grid));
    COPY(device, barriers->posts_of_cell, bb_grid_cells(grid));
    bb_patches *patches = &copy.treated.patches;
    int edges = 0;
    for (int n = 1; n < patches->count; n++)
        edges = bb_max_int(patches->items[n].first_edge + patches->items[n].edge_count, edges);
    COPY(device, patches->edges, edges);
    COPY(device, patches->items, patches->count);
    COPY(device, patches->first_of_cell, bb_grid_cells(grid));
    COPY(device, copy.treated.vegetation, patches->count);
    return copy;
}

static void copy_inputs(bb_batch *batch) {
    bb_device *device = batch->device;
    const bb_batch_def *def = &batch->def;
    burn_fires_args *args = &batch->args;
    *args = (burn_fires_args){.map = copy_map(device, *def->map),
                              .marks = def->marks,
                              .watched = def->watched,
                              .lit = def->lit,
                              .lit_count = (int)def->lit_count,
                              .duration_s = def->duration_s,
                              .species = *bb_torching_species_find(BB_USUAL_TORCHING_SPECIES),
                              .most_periods = bb_max_int(def->most_periods, 1)};
    args->species.name = NULL;
    COPY(device, args->marks, bb_grid_cells(def->map->grid));
    COPY(device, args->watched, bb_grid_cells(def->map->grid));
    COPY(device, args->lit, def->lit_count);
    for (int fuel = 0; fuel < BB_FUEL_NUMBERS; fuel++) args->fuel_count += def->map->models[fuel] != NULL;
    bb_wildfire_def *plans = bb_device_host_zeros(device, def->plan_count * sizeof *plans);
    for (int n = 0; plans && n < def->plan_count; n++) {
        plans[n] = copy_plan(device, &def->plans[n], def->map->grid);
        args->post_count = bb_max_int(plans[n].barriers.post_count, args->post_count);
        args->patch_count = bb_max_int(plans[n].treated.patches.count, args->patch_count);
    }
    args->plans = bb_device_copy_of(device, plans, def->plan_count * sizeof *plans);
    for (size_t n = 0; def->lit && n < def->lit_count; n++)
        batch->lit_middle = bb_moved(batch->lit_middle, def->lit[n].at, 1 / (float)def->lit_count);
}

// Widens the windows to share the map's width evenly, and gives the bytes that a worker then takes.
static size_t size_windows(burn_fires_args *args, bb_grid grid, int side) {
    bb_sheets *sheets = &args->sheets;
    sheets->across = bb_max_int(grid.nx / side, 1);
    sheets->window_nx = grid.nx / sheets->across;
    sheets->window_ny = bb_min_int(side, grid.ny);
    bb_batch_worker measured;
    args->list_bytes = lend_lists(args, &measured, NULL);
    const size_t cell_bytes = sizeof(bb_pace) + sizeof(bb_arrival) + sizeof(bb_crowning) + 2;
    return sizeof measured + args->list_bytes + cell_bytes * grid.nx * sheets->window_ny / sheets->across;
}

static void make_workers(bb_batch *batch, size_t room_bytes) {
    bb_device *device = batch->device;
    burn_fires_args *args = &batch->args;
    const bb_grid grid = batch->def.map->grid;
    int side = batch->def.window_side ? batch->def.window_side : MOST_WINDOW_SIDE;
    while (!batch->def.window_side && side > LEAST_WINDOW_SIDE &&
           size_windows(args, grid, side) > room_bytes / MOST_WORKERS)
        side -= 32;
    batch->workers =
        (int)fmax(fmin((double)room_bytes / (double)size_windows(args, grid, side), MOST_WORKERS), 1);
    bb_sheets *sheets = &args->sheets;
    const size_t cells = (size_t)((batch->workers - 1) / sheets->across + 1) * sheets->window_ny * grid.nx;
    sheets->pace = bb_device_zeros(device, cells * sizeof(bb_pace));
    sheets->stage = bb_device_zeros(device, cells);
    sheets->arrival = bb_device_alloc(device, cells * sizeof(bb_arrival));
    sheets->crowning = bb_device_alloc(device, cells * sizeof(bb_crowning));
    sheets->crowns = bb_device_zeros(device, cells);
    args->workers = bb_device_zeros(device, batch->workers * sizeof(bb_batch_worker));
    args->lists = bb_device_zeros(device, batch->workers * args->list_bytes);
}

#define ON_BOTH_SIDES(name, count)                                                                           \
    (batch->name = bb_device_host_zeros(batch->device, (count) * sizeof *batch->name),                       \
     batch->args.name = bb_device_alloc(batch->device, (count) * sizeof *batch->name))

static void make_room_for_jobs(bb_batch *batch, size_t room_bytes) {
    burn_fires_args *args = &batch->args;
    const size_t weather_bytes = args->most_periods * (sizeof(bb_weather_period) + sizeof(bb_wind_field) +
                                                       args->fuel_count * sizeof(bb_weathered_fuel));
    batch->most_jobs =
        bb_clamp_int((int)(MOST_WEATHER_BYTES / weather_bytes), 1, JOBS_PER_WORKER * batch->workers);
    batch->fires_at_once = bb_min_int(batch->workers, batch->most_jobs);
    const size_t periods = (size_t)batch->most_jobs * args->most_periods;
    ON_BOTH_SIDES(jobs, batch->most_jobs);
    ON_BOTH_SIDES(periods, periods);
    ON_BOTH_SIDES(winds, periods);
    ON_BOTH_SIDES(fuels, periods * args->fuel_count);
    args->most_events = (int)fmin((double)room_bytes / sizeof(bb_batch_event), MOST_EVENTS);
    args->events = bb_device_alloc(batch->device, args->most_events * sizeof(bb_batch_event));
    args->fires = bb_device_alloc(batch->device, batch->most_jobs * sizeof(bb_batch_fire));
    args->taken = bb_device_alloc(batch->device, sizeof(bb_batch_taken));
}

static bb_status device_status(const bb_device *device, bb_error *err) {
    const bb_status status = bb_device_status(device, err);
    if (status != BB_NO_MEMORY) return status;
    return bb_fail(err, status, "the %s back end has no room for this map and these plans; use --backend cpu",
                   bb_device_name(device));
}

bb_status bb_batch_create(bb_device *device, const bb_batch_def *def, bb_batch **created, bb_error *err) {
    bb_batch *batch = *created = bb_device_host_zeros(device, sizeof *batch);
    if (!batch) return device_status(device, err);
    batch->device = device;
    batch->def = *def;
    batch->any_plan = def->plans[0];
    copy_inputs(batch);
    const size_t free_bytes = bb_device_free_bytes(device);
    make_workers(batch, free_bytes / 2);
    make_room_for_jobs(batch, free_bytes / 8);
    return device_status(device, err);
}

int bb_batch_fires_at_once(const bb_batch *batch) {
    return batch->fires_at_once;
}

// With two thirds of it downwind.
static bb_cell_box window_around(const bb_batch *batch, bb_vector at, const bb_wind_field *wind) {
    const bb_sheets *sheets = &batch->args.sheets;
    const bb_grid grid = batch->def.map->grid;
    const bb_vector wind_m_s = bb_wind_10m_m_s(wind, at),
                    downwind = bb_scaled(wind_m_s, 1 / bb_max(bb_length(wind_m_s), 1));
    const int west = bb_clamp_int((int)(at.x + (downwind.x / 6 - 0.5f) * (float)sheets->window_nx), 0,
                                  grid.nx - sheets->window_nx),
              north = bb_clamp_int((int)(at.y + (downwind.y / 6 - 0.5f) * (float)sheets->window_ny), 0,
                                   grid.ny - sheets->window_ny);
    return (bb_cell_box){west, north, west + sheets->window_nx, north + sheets->window_ny};
}

static void load_job(const bb_batch *batch, bb_batch_job job, int place) {
    const bb_batch_def *def = &batch->def;
    const size_t first = (size_t)place * batch->args.most_periods;
    bb_loaded_job loaded = {job.plan, 0, bb_address(def->address, job.fire), {.kind = BB_LIT_POINT}, {0}};
    bb_wildfire_def fire = batch->any_plan;
    def->draw(def->draws, job.fire, batch->periods + first, &loaded.point, &fire.weather);
    loaded.period_count = fire.weather.count;
    assert(loaded.period_count <= batch->args.most_periods);
    memmove(batch->periods + first, fire.weather.periods, loaded.period_count * sizeof *batch->periods);
    bb_weathered_fuel *next = batch->fuels + first * batch->args.fuel_count;
    bb_conditions now;
    for (int period = 0; period < loaded.period_count; period++) {
        bb_find_fuels(def->map, &fire, period, &now);
        batch->winds[first + period] = now.wind;
        for (int fuel = 0; fuel < BB_FUEL_NUMBERS; fuel++) {
            if (def->map->models[fuel])
                *next++ = (bb_weathered_fuel){now.beds[fuel], now.timber[fuel], now.dead_1h_frac[fuel]};
        }
    }
    loaded.window =
        window_around(batch, def->lit ? batch->lit_middle : loaded.point.at, &batch->winds[first]);
    batch->jobs[place] = loaded;
}

// Each array is copied when it is first met. False if there are too many.
static bool move_to_device(bb_batch *batch, const bb_wind_layer *layer, const float **wind_m_s) {
    for (wind_copy *copy = batch->wind_copies; copy < batch->wind_copies + MOST_WIND_ARRAYS; copy++) {
        if (!copy->on_host)
            *copy = (wind_copy){*wind_m_s, bb_device_copy_of(batch->device, *wind_m_s,
                                                             sizeof(float) * layer->nx * layer->ny)};
        if (copy->on_host != *wind_m_s) continue;
        *wind_m_s = copy->on_device;
        return true;
    }
    return false;
}

static bool move_winds_to_device(bb_batch *batch, int place) {
    bb_wind_field *winds = batch->winds + (size_t)place * batch->args.most_periods;
    bool moved = true;
    for (int n = 0; moved && n < 2 * batch->jobs[place].period_count; n++) {
        bb_wind_layer *layer = &winds[n / 2].layers[n % 2];
        moved = !layer->east_m_s || (move_to_device(batch, layer, &layer->east_m_s) &&
                                     move_to_device(batch, layer, &layer->south_m_s));
    }
    return moved;
}

#define UPLOAD(name, count)                                                                                  \
    bb_device_upload(batch->device, (void *)batch->args.name, batch->name, (count) * sizeof *batch->name)

static bb_status launch_jobs(bb_batch *batch, const bb_batch_job *jobs, int count, bb_error *err) {
#pragma omp parallel for num_threads(bb_device_threads(batch->device))
    for (int n = 0; n < count; n++) load_job(batch, jobs[n], n);
    for (int n = 0; n < count; n++) {
        if (!move_winds_to_device(batch, n))
            return bb_fail(err, BB_BAD_INPUT, "there are more than %d wind grids; use --backend cpu",
                           MOST_WIND_ARRAYS / 2);
    }
    const size_t periods = (size_t)count * batch->args.most_periods;
    UPLOAD(jobs, count);
    UPLOAD(periods, periods);
    UPLOAD(winds, periods);
    UPLOAD(fuels, periods * batch->args.fuel_count);
    bb_device_upload(batch->device, batch->args.taken, &(bb_batch_taken){0}, sizeof(bb_batch_taken));
    batch->args.job_count = count;
    launch_burn_fires(batch->device, bb_list_of(batch->workers), batch->args);
    return BB_OK;
}

void bb_batch_results_free(bb_batch_results *results) {
    free(results->fires.items);
    free(results->events.items);
    *results = (bb_batch_results){0};
}

#define MAKE_ROOM(array, more)                                                                               \
    for (size_t had = SIZE_MAX; (array).capacity < (array).count + (more) && (array).capacity != had;)       \
    had = (array).capacity, (array).items = bb_grown((array).items, &(array).capacity, sizeof *(array).items)

static bb_status take_results(bb_batch *batch, int count, bb_batch_results *results, bb_error *err) {
    const burn_fires_args *args = &batch->args;
    bb_batch_taken taken;
    bb_device_download(batch->device, &taken, args->taken, sizeof taken);
    const size_t events = bb_min_int(taken.events, args->most_events);
    MAKE_ROOM(results->fires, count);
    MAKE_ROOM(results->events, events + 1);
    if (results->fires.capacity < results->fires.count + count ||
        results->events.capacity <= results->events.count + events)
        return bb_out_of_memory(err, "the fires");
    bb_batch_fire *fires = results->fires.items + results->fires.count;
    bb_device_download(batch->device, fires, args->fires, count * sizeof *fires);
    bb_device_download(batch->device, results->events.items + results->events.count, args->events,
                       events * sizeof(bb_batch_event));
    for (int n = 0; n < count; n++) fires[n].first_event += results->events.count;
    results->fires.count += count;
    results->events.count += events;
    if (2 * count >= batch->fires_at_once)  // fewer would say little of their size
        batch->fires_at_once =
            (int)fmin(1 + 0.5 * count * args->most_events / ((double)events + 1), batch->most_jobs);
    return device_status(batch->device, err);
}

bb_status bb_batch_burn(bb_batch *batch, const bb_batch_job *jobs, int count, bb_batch_results *results,
                        bb_error *err) {
    results->fires.count = results->events.count = 0;
    bb_status status = BB_OK;
    for (int done = 0, now; status == BB_OK && done < count; done += now) {
        now = bb_min_int(count - done, batch->fires_at_once);
        status = launch_jobs(batch, jobs + done, now, err);
        if (status == BB_OK) status = take_results(batch, now, results, err);
    }
    return status;
}

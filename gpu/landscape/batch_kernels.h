// A worker takes one fire after another, until none is left.
#ifndef BACKBURN_LANDSCAPE_BATCH_KERNELS_H
#define BACKBURN_LANDSCAPE_BATCH_KERNELS_H

#include "gpu/backend/kernel.h"
#include "gpu/landscape/batch.h"
#include "gpu/landscape/wildfire_state.h"

#ifdef __CUDACC__
#include "gpu/front/queue.c"
#include "gpu/front/queue_resume.c"
#include "gpu/landscape/breaching.c"
#include "gpu/landscape/burning.c"
#include "gpu/landscape/crossings.c"
#include "gpu/landscape/posts.c"
#include "gpu/landscape/shaping.c"
#include "gpu/landscape/sparks.c"
#endif

// A fuel in one period. The host works these out, since a GPU's own exp and pow would give other bits.
typedef struct {
    bb_fuel_bed bed, timber;
    float dead_1h_frac;
} bb_weathered_fuel;

typedef struct {
    int plan, period_count;
    uint64_t address;
    bb_lit_point point;
    bb_cell_box window;
} bb_loaded_job;

typedef struct {
    int32_t jobs, events;
} bb_batch_taken;

// The workers' arrays by cell lie side by side on sheets that are as wide as the map. So a window anywhere on
// the map is reached by the map's own cell numbers, from a shifted start.
typedef struct {
    int window_nx, window_ny, across;
    bb_pace *pace;
    bb_arrival *arrival;
    bb_crowning *crowning;
    uint8_t *stage, *crowns;
} bb_sheets;

typedef struct bb_batch_worker bb_batch_worker;

typedef struct {
    const bb_fuel_map *map;  // its models say only which fuels burn
    const bb_wildfire_def *plans;
    const uint64_t *marks;
    const int32_t *watched;
    const bb_lit_point *lit;
    int lit_count, post_count, patch_count;
    float duration_s;
    bb_torching_species species;

    bb_batch_worker *workers;
    bb_sheets sheets;
    char *lists;
    size_t list_bytes;  // of one worker

    int job_count, most_periods, fuel_count, most_events;
    const bb_loaded_job *jobs;
    const bb_weather_period *periods;  // most_periods for each job
    const bb_wind_field *winds;        // by period
    const bb_weathered_fuel *fuels;    // for each period, those that burn
    bb_batch_taken *taken;
    bb_batch_fire *fires;
    bb_batch_event *events;
} burn_fires_args;

struct bb_batch_worker {
    bb_wildfire fire;
    BB_GROWING(bb_batch_event) events;
    const bb_wind_field *winds;
    const bb_weathered_fuel *fuels;
    const int32_t *watched;
    int fuel_count;
    float duration_s;
};

BB_LOCAL void take_room(void *pointer, char *memory, size_t *used, size_t bytes) {
    char *room = memory ? memory + *used : NULL;
    memcpy(pointer, &room, sizeof room);
    *used += (bytes + 15) / 16 * 16;
}

#define BB_LEND(list, most)                                                                                  \
    (take_room(&(list).items, memory, &used, (most) * sizeof *(list).items), (list).capacity = (most),       \
     (list).is_lent = true)

// Room for a fire that burns half of its window. Gives the bytes that it takes; `memory` may be NULL.
BB_LOCAL size_t lend_lists(const burn_fires_args *a, bb_batch_worker *own, char *memory) {
    bb_wildfire *fire = &own->fire;
    const size_t cells = (size_t)a->sheets.window_nx * a->sheets.window_ny, lit = a->lit_count + 1,
                 edge = cells / 16 + 9 * lit + 64;
    size_t used = 0;
    BB_LEND(own->events, cells / 2 + lit);
    BB_LEND(fire->queue.rim, cells / 2 + lit);
    BB_LEND(fire->queue.stale, cells / 2 + lit);
    BB_LEND(fire->queue.shaped, 2 * edge);
    BB_LEND(fire->queue.due, 2 * edge);
    BB_LEND(fire->queue.markers, edge);
    BB_LEND(fire->waiting, edge);
    BB_LEND(fire->sparks, edge);
    BB_LEND(fire->free_places, edge);
    BB_LEND(fire->caught, edge);
    BB_LEND(fire->crossings, edge / 4);
    BB_LEND(fire->spots, lit);
    BB_LEND(fire->ignitions, lit);
    BB_LEND(fire->reached_posts, a->post_count);
    take_room(&fire->posts, memory, &used, a->post_count * sizeof *fire->posts);
    take_room(&fire->queue.patch_pace, memory, &used, a->patch_count * sizeof(bb_pace));
    return used;
}

BB_LOCAL void note_event(bb_batch_worker *own, bb_batch_event event) {
    own->fire.queue.out_of_memory |= !BB_APPEND(own->events, event);
}

BB_LOCAL void note_burn(void *user, const bb_burned_cell *cell) {
    note_event((bb_batch_worker *)user,
               (bb_batch_event){.kind = BB_BATCH_BURN, .burn = bb_burn_event_of(cell)});
}

BB_LOCAL void note_ember(void *user, bb_vector at, float time_s, float luck) {
    (void)luck;
    bb_batch_worker *own = (bb_batch_worker *)user;
    const int cell = (int)at.y * own->fire.queue.tiling.nx + (int)at.x;
    if (own->watched && own->watched[cell] && time_s <= own->duration_s)
        note_event(own, (bb_batch_event){.kind = BB_BATCH_EMBER, .ember_cell = cell});
}

BB_LOCAL void note_jump(void *user, const bb_jump *jump) {
    note_event((bb_batch_worker *)user, (bb_batch_event){.kind = BB_BATCH_JUMP, .jump = *jump});
}

BB_LOCAL void copy_fuels(bb_wildfire *fire) {
    const bb_batch_worker *own = (const bb_batch_worker *)fire->def.user;
    const bb_weathered_fuel *next = own->fuels + fire->period * own->fuel_count;
    fire->now.wind = own->winds[fire->period];
    for (int fuel = 0; fuel < BB_FUEL_NUMBERS; fuel++) {
        if (!fire->map->models[fuel]) continue;
        fire->now.beds[fuel] = next->bed;
        fire->now.timber[fuel] = next->timber;
        fire->now.dead_1h_frac[fuel] = next++->dead_1h_frac;
    }
}

BB_LOCAL void open_window(const burn_fires_args *a, int worker, bb_cell_box window, bb_wildfire *fire) {
    const bb_sheets *sheets = &a->sheets;
    bb_queue *queue = &fire->queue;
    const bb_tiling map = queue->tiling = a->map->land.tiling;
    const int64_t shift = ((int64_t)(worker / sheets->across) * sheets->window_ny - window.north) * map.nx +
                          worker % sheets->across * sheets->window_nx - window.west;
    queue->pace = sheets->pace + shift;
    queue->arrival = sheets->arrival + shift;
    queue->stage = sheets->stage + shift;
    fire->crowning = sheets->crowning + shift;
    fire->crowns = sheets->crowns + shift;
    queue->window = window;
    queue->room = (bb_cell_box){window.west > 0 ? window.west + BB_QUEUE_REACH : 0,
                                window.north > 0 ? window.north + BB_QUEUE_REACH : 0,
                                window.east < map.nx ? window.east - BB_QUEUE_REACH : map.nx,
                                window.south < map.ny ? window.south - BB_QUEUE_REACH : map.ny};
    queue->medium = (bb_medium){
        .nx = map.nx, .cell_m = a->map->land.cell_m, .pace = queue->pace, .patch_pace = queue->patch_pace};
}

// If a list overflowed, it no longer says all that the fire touched.
BB_LOCAL void close_window(bb_wildfire *fire) {
    bb_queue *queue = &fire->queue;
    bb_forget_fire(fire);
    for (int j = queue->window.north; queue->out_of_memory && j < queue->window.south; j++) {
        const int first = j * queue->tiling.nx + queue->window.west,
                  count = queue->window.east - queue->window.west;
        memset(queue->pace + first, 0, count * sizeof(bb_pace));
        memset(queue->stage + first, 0, count);
    }
    queue->out_of_memory = false;
}

BB_LOCAL void begin_job(const burn_fires_args *a, int number, bb_batch_worker *own) {
    const bb_loaded_job *job = &a->jobs[number];
    const size_t first_period = (size_t)number * a->most_periods;
    bb_wildfire_def *def = &own->fire.def;
    *def = a->plans[job->plan];
    def->weather = (bb_weather_series){a->periods + first_period, job->period_count, NULL};
    def->address = job->address;
    def->on_burn = note_burn;
    def->on_ember = note_ember;
    def->on_jump = note_jump;
    def->user = own;
    own->winds = a->winds + first_period;
    own->fuels = a->fuels + first_period * a->fuel_count;
    own->events.count = 0;
    bb_forget_fire(&own->fire);
    bb_set_conditions(&own->fire);
    bb_wildfire_light(&own->fire, a->lit ? a->lit : &job->point, a->lit ? a->lit_count : 1);
}

// Taking no places first keeps the count from overflowing.
BB_LOCAL bb_batch_fire hand_in(const burn_fires_args *a, bb_batch_worker *own) {
    const bb_batch_fire lost = {0, 0, 0, false, false};
    if (own->fire.queue.out_of_memory) return lost;
    const bb_wildfire_outcome outcome = bb_wildfire_finish(&own->fire);
    const int count = (int)own->events.count;
    if (!outcome.is_complete || bb_atomic_take_places(&a->taken->events, 0) > a->most_events - count)
        return lost;
    const int first = bb_atomic_take_places(&a->taken->events, count);
    if (first > a->most_events - count) return lost;
    for (int n = 0; n < count; n++) a->events[first + n] = own->events.items[n];
    return (bb_batch_fire){(size_t)first, (size_t)count,
                           a->marks ? bb_wildfire_marks_met(&own->fire, a->marks) : 0, true,
                           outcome.reached_edge};
}

BB_INLINE void burn_fires(const burn_fires_args *a, int worker) {
    bb_batch_worker *own = &a->workers[worker];
    lend_lists(a, own, a->lists + worker * a->list_bytes);
    own->watched = a->watched;
    own->fuel_count = a->fuel_count;
    own->duration_s = a->duration_s;
    own->fire.map = a->map;
    own->fire.species = a->species;
    own->fire.find_fuels = copy_fuels;
    own->fire.queue.shape = bb_shape_cells;
    own->fire.queue.model = &own->fire;
    for (int job; (job = bb_atomic_take_places(&a->taken->jobs, 1)) < a->job_count;) {
        open_window(a, worker, a->jobs[job].window, &own->fire);
        begin_job(a, job, own);
        bb_burn_on(&own->fire, a->duration_s);
        a->fires[job] = hand_in(a, own);
        close_window(&own->fire);
    }
}
BB_TASK_KERNEL(burn_fires)

#endif

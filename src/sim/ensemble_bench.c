#include "src/sim/ensemble_bench.h"

#include <time.h>

#include "backburn/internal/fail.h"
#include "gpu/backend/bandwidth.h"
#include "gpu/landscape/batch.h"
#include "gpu/physics/random.h"

enum { FIRES = 200, DEVICE_FIRES = 20000, HOURS = 4, PASSES = 3, LARGE_SIDE = 4000 };

// Smooth, from 0 to 1, with features `size` cells across.
static float noise(uint64_t address, int i, int j, int size) {
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const float x = (float)(i % size) / (float)size, y = (float)(j % size) / (float)size;
        const float east = x * x * (3 - 2 * x), south = y * y * (3 - 2 * y);
        sum += (corner & 1 ? east : 1 - east) * (corner & 2 ? south : 1 - south) *
               bb_uniform(bb_address(address, j / size + corner / 2), i / size + corner % 2);
    }
    return sum;
}

bb_status bb_made_up_hills(bb_landscape *land, bb_error *err) {
    static const uint16_t fuels[] = {BB_FUEL_BARE, 102, 122, 122, 165, 165, 165, 165, 165, 183, 161, 188};
    const bb_status status = bb_landscape_init(land, (bb_grid){500, 500, 30, 0, 0}, err);
    for (int cell = 0; status == BB_OK && cell < 500 * 500; cell++) {
        const int i = cell % 500, j = cell / 500;
        const float mix = 0.6f * noise(1, i, j, 25) + 0.4f * noise(2, i, j, 2);
        land->elevation_m[cell] =
            900 * noise(3, i, j, 110) + 250 * noise(4, i, j, 28) + 20 * noise(5, i, j, 5);
        land->fuel[cell] = fuels[(int)(mix * 11.99f)];
        if (land->fuel[cell] < 160) continue;
        land->canopy_cover_frac[cell] = 0.25f + 0.5f * noise(6, i, j, 3);
        land->canopy_height_m[cell] = 10 + 15 * noise(7, i, j, 8);
        land->canopy_base_m[cell] = 0.5f + 2 * noise(8, i, j, 4);
        land->canopy_density_kg_m3[cell] = 0.25f * land->canopy_cover_frac[cell];
    }
    return status;
}

// Beyond the landscape, its edge cells go on as bare ground, so that the same fires burn the same cells.
static bb_status enlarge(const bb_landscape *land, bb_landscape *large, bb_error *err) {
    bb_grid grid = land->grid;
    grid.nx = grid.nx > LARGE_SIDE ? grid.nx : LARGE_SIDE;
    grid.ny = grid.ny > LARGE_SIDE ? grid.ny : LARGE_SIDE;
    const bb_status status = bb_landscape_init(large, grid, err);
    for (int j = 0; status == BB_OK && j < grid.ny; j++) {
        for (int i = 0; i < grid.nx; i++) {
            const size_t to = (size_t)j * grid.nx + i,
                         from = (size_t)bb_clamp_int(j, 0, land->grid.ny - 1) * land->grid.nx +
                                bb_clamp_int(i, 0, land->grid.nx - 1);
            large->fuel[to] = i < land->grid.nx && j < land->grid.ny ? land->fuel[from] : BB_FUEL_BARE;
            large->elevation_m[to] = land->elevation_m[from];
            large->canopy_cover_frac[to] = land->canopy_cover_frac[from];
            large->canopy_height_m[to] = land->canopy_height_m[from];
            large->canopy_base_m[to] = land->canopy_base_m[from];
            large->canopy_density_kg_m3[to] = land->canopy_density_kg_m3[from];
        }
    }
    return status;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Each cell's flame length is found, as a planner would want it.
static void add_flame(void *sum_m, const bb_burned_cell *cell) {
    *(double *)sum_m += bb_flame_length_m(cell->fire.intensity_kw_m, cell->fire.fire_type);
}

static uint64_t address_of(int fire) {
    return bb_address(bb_seed_address(1), fire);
}

static bb_lit_point point_of(int fire, bb_grid lit) {
    const uint64_t place = bb_address(address_of(fire), 100);
    return (bb_lit_point){
        BB_LIT_POINT, {bb_uniform(place, 0) * (float)lit.nx, bb_uniform(place, 1) * (float)lit.ny}, 0};
}

static bb_status burn_all(const bb_fuel_map *map, bb_grid lit, bb_wildfire_def def, size_t *burned_cells,
                          bb_error *err) {
    double flames_m = 0;
    def.on_burn = add_flame;
    def.user = &flames_m;
    *burned_cells = 0;
    bb_wildfire *fire = NULL;
    bb_status status = bb_wildfire_create(map, &fire, err);
    for (int n = 0; status == BB_OK && n < FIRES; n++) {
        def.address = address_of(n);
        bb_wildfire_begin(fire, &def);
        const bb_lit_point point = point_of(n, lit);
        bb_wildfire_light(fire, &point, 1);
        status = bb_wildfire_advance_to(fire, HOURS * 3600, err);
        *burned_cells += bb_wildfire_finish(fire).burned_cells;
    }
    bb_wildfire_destroy(fire);
    return status;
}

typedef struct {
    bb_grid lit;
    bb_weather_series weather;
} draws;

static void draw(const void *user, int fire, bb_weather_period *room, bb_lit_point *point,
                 bb_weather_series *weather) {
    (void)room;
    *point = point_of(fire, ((const draws *)user)->lit);
    *weather = ((const draws *)user)->weather;
}

static bb_status burn_batches(bb_batch *batch, bb_ensemble_timing *timing, bb_error *err) {
    bb_batch_job *jobs = calloc(timing->fires, sizeof *jobs);
    if (!jobs) return bb_out_of_memory(err, "the fires");
    for (int n = 0; n < timing->fires; n++) jobs[n].fire = n;
    bb_batch_results results = {0};
    bb_status status = BB_OK;
    for (int done = 0, count; status == BB_OK && done < timing->fires; done += count) {
        count = bb_min_int(timing->fires - done, bb_batch_fires_at_once(batch));
        const double before_s = bb_clock_s();
        status = bb_batch_burn(batch, jobs + done, count, &results, err);
        timing->device_s += bb_clock_s() - before_s;
        for (const bb_batch_fire *fire = results.fires.items;
             status == BB_OK && fire < results.fires.items + count; fire++) {
            timing->unfinished_fires += !fire->is_complete;
            for (size_t n = 0; n < fire->event_count; n++)
                timing->burned_cells += results.events.items[fire->first_event + n].kind == BB_BATCH_BURN;
        }
    }
    bb_batch_results_free(&results);
    free(jobs);
    return status;
}

static bb_status measure_device(bb_backend_kind backend, const bb_fuel_map *map, bb_grid lit,
                                bb_wildfire_def fire, bb_ensemble_timing *timing, bb_error *err) {
    const bb_batch_def def = {.map = map,
                              .plans = &fire,
                              .plan_count = 1,
                              .duration_s = HOURS * 3600,
                              .address = bb_seed_address(1),
                              .draw = draw,
                              .draws = &(draws){lit, fire.weather},
                              .most_periods = fire.weather.count};
    bb_device *device = NULL;
    bb_batch *batch = NULL;
    if (backend == BB_BACKEND_CUDA) timing->fires = DEVICE_FIRES;
    bb_status status = bb_device_create(backend, 0, &device, err);
    if (status == BB_OK) status = bb_batch_create(device, &def, &batch, err);
    if (status == BB_OK) status = burn_batches(batch, timing, err);
    bb_device_destroy(device);
    return status;
}

static bb_status measure(bb_backend_kind backend, const bb_landscape *land, bb_grid lit, bb_wildfire_def def,
                         bb_ensemble_timing *timing, bb_error *err) {
    bb_fuel_map map;
    bb_status status = bb_fuel_map_init(&map, land, err);
    if (status == BB_OK && backend >= BB_BACKEND_CUDA)
        return measure_device(backend, &map, lit, def, timing, err);
    for (int pass = 0; status == BB_OK && pass < PASSES; pass++) {
        const double before_s = cpu_seconds();
        status = burn_all(&map, lit, def, &timing->burned_cells, err);
        timing->cpu_s = fmin(cpu_seconds() - before_s, timing->cpu_s);
    }
    return status;
}

bb_status bb_bench_ensemble(const bb_landscape *land, bb_backend_kind backend, bb_progress progress,
                            bb_ensemble_timing timings[BB_ENSEMBLE_CASES], bb_error *err) {
    static const struct {
        const char *name;
        bool large, crowns, embers, hourly;
    } cases[BB_ENSEMBLE_CASES] = {{.name = "ensemble"},
                                  {"ensemble-large-map", .large = true},
                                  {"ensemble-crown", .crowns = true},
                                  {"ensemble-embers", .crowns = true, .embers = true},
                                  {"ensemble-hourly", .hourly = true}};
    bb_weather_period periods[HOURS];
    for (int hour = 0; hour < HOURS; hour++) {
        periods[hour] = (bb_weather_period){.start_s = 3600 * hour,
                                            .air_c = 30,
                                            .sunshine_frac = 1,
                                            .weather = {35 / 3.6f * BB_WIND_10M_PER_20FT,
                                                        315 + 10 * (float)hour,
                                                        {0.03f, 0.04f, 0.05f, 0.3f, 0.6f},
                                                        1}};
    }
    bb_status status = BB_OK;
    for (int n = 0; status == BB_OK && n < BB_ENSEMBLE_CASES; n++) {
        const bb_wildfire_def def = {
            .rules = {.crowns = cases[n].crowns,
                      .limit_wind = true,
                      .embers_per_tonne = cases[n].embers ? BB_USUAL_EMBERS_PER_TONNE : 0},
            .weather = {.periods = periods, .count = cases[n].hourly ? HOURS : 1}};
        bb_landscape large = {0};
        status = bb_report_progress(progress, cases[n].name, (double)n / BB_ENSEMBLE_CASES, err);
        if (status == BB_OK && cases[n].large) status = enlarge(land, &large, err);
        bb_landscape burned = cases[n].large ? large : *land;
        burned.custom_fuels = land->custom_fuels;
        timings[n] =
            (bb_ensemble_timing){cases[n].name, bb_grid_cells(burned.grid), 0, FIRES, INFINITY, 0, 0};
        if (status == BB_OK) status = measure(backend, &burned, land->grid, def, &timings[n], err);
        bb_landscape_free(&large);
    }
    return status;
}

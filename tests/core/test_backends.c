// The back ends agree, and the checking one catches what a GPU would.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/backend/reduce.h"
#include "gpu/physics/elementary.h"
#include "src/sim/scene.h"
#include "tests/burn_site.h"

static bb_device *checking_device(void) {
    bb_device *device = NULL;
    REQUIRE(bb_device_create(BB_BACKEND_CHECKING, 0, &device, NULL) == BB_OK);
    return device;
}

static void the_host_faults_on_device_memory(void) {
    bb_device *device = checking_device();
    volatile float *memory = bb_device_zeros(device, sizeof(float));
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);  // and not a sanitizer's
        _exit(*memory != 0);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    bb_device_destroy(device);
}

static double sum_on(bb_device *device, const float *values, int count) {
    const bb_reducer reducer = bb_reducer_create(device);
    double *on_device = bb_device_alloc(device, sizeof(double)), sum;
    bb_reduce(&reducer, BB_REDUCE_SUM, values, count, on_device);
    bb_device_download(device, &sum, on_device, sizeof sum);
    return sum;
}

static void new_memory_is_poisoned_and_a_host_pointer_is_an_error(void) {
    enum { COUNT = 1000 };
    float values[COUNT];
    for (int n = 0; n < COUNT; n++) values[n] = n + 1;
    bb_device *device = checking_device();
    CHECK(sum_on(device, bb_device_copy_of(device, values, sizeof values), COUNT) ==
          COUNT * (COUNT + 1) / 2.0);
    CHECK(isnan(sum_on(device, bb_device_alloc(device, sizeof values), COUNT)));
    CHECK(bb_device_status(device, NULL) == BB_OK);
    sum_on(device, values, COUNT);
    bb_error err;
    CHECK(bb_device_status(device, &err) == BB_FAILED && strstr(err.message, "host pointer"));
    bb_device_destroy(device);
}

static void running_out_of_memory_is_an_error_that_sticks(void) {
    bb_device *device = checking_device();
    CHECK(bb_device_zeros(device, (size_t)1 << 60) == NULL);
    CHECK(bb_device_zeros(device, 1) == NULL);
    CHECK(bb_device_status(device, NULL) == BB_NO_MEMORY);
    bb_device_destroy(device);
}

static void our_exp_and_log_match_the_c_library(void) {
    for (int n = -7000; n <= 7000; n++) {
        const float x = (float)n / 100, power = expf(x);
        if (!CHECK_RELATIVE(bb_exp(x), power, 1e-6) ||
            !CHECK_NEAR(bb_log(power), logf(power), 2e-7 * (1 + fabsf(x))))
            break;
    }
}

static bool same_bits(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

// Low cloud, a wind that turns and brings rain, drops and a second ignition.
static void add_every_event(bb_site *site) {
    static const bb_sounding_level levels[] = {{0, 25, 0.97f}, {1000, 18, 1}};
    static bb_weather_period periods[2];
    static const bb_ground_edit edits[] = {{BB_EDIT_WATER, 25 * 65 + 24, 5, 2},
                                           {BB_EDIT_RETARDANT, 30 * 65 + 24, 5, 2},
                                           {BB_EDIT_LIGHT, 10 * 65 + 50, 20, 0}};
    periods[0] = periods[1] = site->period;
    periods[1].start_s = 25, periods[1].rain_mm_h = 5, periods[1].weather.wind_from_grid_deg = 290;
    site->run.weather = (bb_weather_series){periods, 2, NULL};
    site->run.sounding = (bb_sounding){levels, 2};
    site->run.edits = edits, site->run.edit_count = 3;
    site->run.confinement = 0.1f;
}

static void heat_by_gas(bb_site *site) {
    site->run.heated_by_gas = true;
    site->run.air_cell_m = 2, site->run.air_top_m = 100;
}

// A crown fire on a hillside, in an oblique wind, with a break. It amplifies any difference in a last bit.
static void a_crown_fire_is_the_same_bit_for_bit(bb_backend_kind backend, int threads, bool by_gas) {
    bb_site_def def = bb_standard_site();
    def.length_m = 130, def.width_m = 110, def.slope_deg = 10, def.hills_m = 5, def.fuel = 165;
    def.line_at_m = 40, def.line_length_m = 50, def.starter_m = 20, def.break_at_m = 70,
    def.break_width_m = 4;
    def.weather.wind_from_grid_deg = 250;
    if (by_gas) def.length_m = def.width_m = 100, def.weather.wind_10m_m_s = 1, def.stand.base_m = 0.5f;
    bb_site site;
    build_site(&def, by_gas ? 7 : 35, &site);
    site.run.air_cell_m = 8;
    (by_gas ? heat_by_gas : add_every_event)(&site);
    site.run.backend = BB_BACKEND_CPU, site.run.threads = 1;
    bb_burn want = burn_built_site(&site, NULL);
    site.run.backend = backend, site.run.threads = threads;
    bb_burn got = burn_built_site(&site, NULL);
    const size_t bytes = bb_grid_cells(want.grid) * sizeof(float);
    double burned_frac = 0;
    for (size_t n = 0; n < site.run.tree_count; n++) burned_frac += want.tree_fates[n].crown_burned_frac;
    CHECK(burned_frac > 1);
    CHECK(same_bits(got.arrival_s, want.arrival_s, bytes));
    CHECK(same_bits(got.intensity_kw_m, want.intensity_kw_m, bytes));
    CHECK(same_bits(got.tree_fates, want.tree_fates, site.run.tree_count * sizeof *got.tree_fates));
    bb_burn_free(&got);
    bb_burn_free(&want);
    bb_site_free(&site);
}

static void a_step_is_a_few_graphs_and_sends_the_host_only_checks(bb_backend_kind backend) {
    enum { STEPS = 10 };
    bb_site_def def = bb_standard_site();
    def.length_m = 130, def.width_m = 110, def.line_at_m = 40, def.line_length_m = 50, def.starter_m = 20;
    bb_site site;
    build_site(&def, 60, &site);
    bb_scene scene = {0};
    bb_coupled model;
    bb_device *device = NULL;
    bb_error err;
    require_ok(bb_scene_build(&site.run, &scene, &err), &err);
    require_ok(bb_device_create(backend, 0, &device, &err), &err);
    require_ok(bb_coupled_init(&model, device, &scene.def, &err), &err);
    for (int step = 0; step < STEPS; step++) require_ok(bb_coupled_step(&model, &err), &err);
    const bb_device_traffic before = bb_device_traffic_of(device);
    for (int step = 0; step < STEPS; step++) require_ok(bb_coupled_step(&model, &err), &err);
    const bb_device_traffic after = bb_device_traffic_of(device);
    const long checks = after.transfers - before.transfers;
    printf("  %ld launches in %ld graphs, of which %ld were new\n", after.launches - before.launches,
           after.graphs_started - before.graphs_started, after.graphs_made - before.graphs_made);
    CHECK(bb_coupled_is_burning(&model));
    CHECK(after.uploads == before.uploads);
    CHECK(after.transferred_bytes - before.transferred_bytes <= checks * (long)sizeof(bb_air_news));
    CHECK(after.graphs_started - before.graphs_started == checks && checks <= 6 * STEPS);
    CHECK(after.graphs_made - before.graphs_made <= checks / 10);
    bb_device_destroy(device);
    bb_scene_free(&scene);
    bb_site_free(&site);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    if (backend_under_test != BB_BACKEND_CPU) {
        RUN(a_crown_fire_is_the_same_bit_for_bit(backend_under_test, 0, false));
        RUN(a_crown_fire_is_the_same_bit_for_bit(backend_under_test, 0, true));
        RUN(a_step_is_a_few_graphs_and_sends_the_host_only_checks(backend_under_test));
        return check_summary();
    }
    RUN(the_host_faults_on_device_memory());
    RUN(new_memory_is_poisoned_and_a_host_pointer_is_an_error());
    RUN(running_out_of_memory_is_an_error_that_sticks());
    RUN(our_exp_and_log_match_the_c_library());
    RUN(a_crown_fire_is_the_same_bit_for_bit(BB_BACKEND_CPU, 2, false));
    RUN(a_crown_fire_is_the_same_bit_for_bit(BB_BACKEND_CPU, 2, true));
    RUN(a_crown_fire_is_the_same_bit_for_bit(BB_BACKEND_CHECKING, 0, false));
    RUN(a_crown_fire_is_the_same_bit_for_bit(BB_BACKEND_CHECKING, 0, true));
    RUN(a_step_is_a_few_graphs_and_sends_the_host_only_checks(BB_BACKEND_CHECKING));
    return check_summary();
}

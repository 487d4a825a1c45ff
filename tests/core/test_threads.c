// The CPU's chains of launches, and its own advection, give the plain kernels' bits on any threads and grid.
#include <omp.h>

#include "gpu/physics/random.h"
#include "tests/air_fields.h"

enum { FIELDS = 8 };

// In a layer, at the middle of the map and at its south side.
static void add_sources(const bb_air *air, float *field, int k, float strength) {
    const bb_layout *layout = &air->host_mesh.layout;
    float *host = host_copy(air, field);
    host[bb_cell(layout, layout->nx / 3, layout->ny - 1, k)] = strength;
    host[bb_cell(layout, layout->nx / 2, layout->ny / 2, k)] = strength;
    bb_array_upload(air->device, layout, BB_FIELD, field, host);
}

// Two plumes on a hill, in an oblique wind and under cloud, which rise fast enough to take several passes of
// the vertical advection. It gives a hash of the fields.
static uint64_t stir_air(bb_backend_kind backend, int threads, int nx, int ny) {
    static const bb_sounding_level levels[] = {{0, 25, 0.99f}, {1000, 18, 1}};
    float *ground_m = make_hill(nx, ny, 20, 30, 0.3);
    const bb_air_def def = {.mesh = {nx, ny, 20, ground_m, 4, 12, 300},
                            .sounding = {levels, 2},
                            .wind_m_s = {2, -3},
                            .confinement = 0.1f};
    bb_device *device = NULL;
    bb_air air;
    bb_error err;
    require_ok(bb_device_create(backend, threads, &device, &err), &err);
    require_ok(bb_air_init(&air, device, &def, &err), &err);
    air.heated = true;
    add_sources(&air, air.state.expansion_per_s, 0, 0.2f);
    add_sources(&air, air.state.smoke_source_kg_m3_s, 0, 1e-3f);
    add_sources(&air, air.state.vapour_source_per_s, 15, 0.005f);
    for (int step = 0; step < 5; step++) require_ok(bb_air_advance(&air, 2, &err), &err);
    CHECK(air.cloudy);

    const bb_air_state *state = &air.state;
    const bb_layout *layout = &air.host_mesh.layout;
    float *const *velocity_m_s = state->flow.velocity_m_s;
    const float *fields[FIELDS] = {velocity_m_s[BB_X], velocity_m_s[BB_Y],     velocity_m_s[BB_Z],
                                   state->smoke_kg_m3, state->density_deficit, state->vapour_frac,
                                   state->cloud_frac,  state->rain_frac};
    uint64_t hash = 0;
    for (int field = 0; field < FIELDS; field++) {
        const float *host = host_copy(&air, fields[field]);
        for (int n = 0; n < nx * ny * layout->nz; n++) {
            const float value = host[bb_cell(layout, n % nx, n / nx % ny, n / nx / ny)] + 0;  // -0 is 0
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            hash = bb_address(hash, bits);
        }
    }
    bb_device_destroy(device);
    free(ground_m);
    return hash;
}

static void the_air_is_the_same_on_any_threads(int nx, int ny) {
    const uint64_t want = stir_air(backend_under_test, 0, nx, ny);
    static const int threads[] = {1, 3, 4, 7};
    for (size_t n = 0; n < sizeof threads / sizeof *threads; n++)
        if (!CHECK(stir_air(BB_BACKEND_CPU, threads[n], nx, ny) == want)) printf("  on %d\n", threads[n]);
}

typedef struct {
    int *thread_of_row;
} note_thread_args;

BB_INLINE void note_thread(const note_thread_args *a, int i, int j, int k) {
    if (i + k == 0) a->thread_of_row[j] = omp_get_thread_num();
}
BB_CELL_KERNEL(note_thread)

// A full queue is run wherever it ends, so any launch may come to lead its chain.
static void a_launch_that_leads_a_chain_keeps_its_row(void) {
    enum { SIDE = 100 };
    bb_device *device = NULL;
    REQUIRE(bb_device_create(BB_BACKEND_CPU, 2, &device, NULL) == BB_OK);
    int *on_device = bb_device_zeros(device, (SIDE + 1) * sizeof(int)), threads[SIDE + 1];
    bb_device_follow_at(device, 0, SIDE - 1);
    launch_note_thread(device, (bb_range){SIDE, 1, 1}, (note_thread_args){on_device + SIDE});
    bb_device_follow(device, 0);
    launch_note_thread(device, (bb_range){SIDE, SIDE, 1}, (note_thread_args){on_device});
    bb_device_download(device, threads, on_device, sizeof threads);
    CHECK(threads[SIDE] == threads[SIDE - 1]);
    bb_device_destroy(device);
}

int main(int argc, char **argv) {
    backend_under_test = BB_BACKEND_CHECKING;
    choose_backend(argc, argv);
    RUN(a_launch_that_leads_a_chain_keeps_its_row());
    RUN(the_air_is_the_same_on_any_threads(1, 1));
    RUN(the_air_is_the_same_on_any_threads(2, 3));
    RUN(the_air_is_the_same_on_any_threads(200, 1));
    RUN(the_air_is_the_same_on_any_threads(97, 2));
    RUN(the_air_is_the_same_on_any_threads(48, 5));
    RUN(the_air_is_the_same_on_any_threads(16, 16));
    RUN(the_air_is_the_same_on_any_threads(17, 23));
    RUN(the_air_is_the_same_on_any_threads(1, 150));
    RUN(the_air_is_the_same_on_any_threads(3, 101));
    return check_summary();
}

// Fires that a device burns by the thousand are those that the host burns one by one.
#include "gpu/front/barrier_set.h"
#include "gpu/physics/random.h"
#include "src/plan/ensemble.h"
#include "src/sim/ensemble_bench.h"
#include "tests/backend_under_test.h"

enum { FIRES = 60, PLANS = 3, HOURS = 4, SIDE = 500, CELLS = SIDE * SIDE, WIND_SIDE = 4, STRIP_ROW = 300 };

// Hills with a road; a break across them; and a strip of grass that is half a cell wide.
typedef struct {
    bb_landscape land;
    bb_fuel_map map;
    bb_barrier_set barriers[2], strip_edges;
    bb_patch patches[SIDE + 1];
    bb_vegetation vegetation[SIDE + 1];
    int32_t first_patch[CELLS];
    uint64_t marks[CELLS];
    bb_plan_ground plans[PLANS];
} setting;

static void add_rectangle(bb_barrier_set *set, int number, float west, float north, float east, float south) {
    bb_barrier_set_add_ring(
        set, number, (bb_vector[]){{west, north}, {west, south}, {east, south}, {east, north}}, 4, false);
}

static setting *make_setting(void) {
    setting *made = calloc(1, sizeof *made);
    REQUIRE(made && bb_made_up_hills(&made->land, NULL) == BB_OK);
    REQUIRE(bb_fuel_map_init(&made->map, &made->land, NULL) == BB_OK);
    for (int n = 0; n < 2; n++) {
        add_rectangle(&made->barriers[n], 0, 10, 230.2f, 490, 230.5f);
        if (n == 1) add_rectangle(&made->barriers[n], -1, 260.3f, 10, 261.1f, 490);
        REQUIRE(bb_barrier_set_finish(&made->barriers[n], SIDE, SIDE, NULL) == BB_OK);
    }
    for (int i = 0; i < SIDE; i++) {
        made->patches[i + 1] = (bb_patch){4 * i, 4, true};
        made->vegetation[i + 1] = (bb_vegetation){.fuel = 102};
        made->first_patch[STRIP_ROW * SIDE + i] = i + 1;
        add_rectangle(&made->strip_edges, 0, (float)i, STRIP_ROW + 0.1f, (float)i + 1, STRIP_ROW + 0.6f);
        made->marks[STRIP_ROW * SIDE + i] |= bb_plan_mark(2);
        for (int column = 257; column < 265; column++) made->marks[i * SIDE + column] |= bb_plan_mark(1);
    }
    made->plans[0].barriers = made->plans[2].barriers = made->barriers[0].barriers;
    made->plans[1].barriers = made->barriers[1].barriers;
    made->plans[2].treated = (bb_treated_ground){
        {made->first_patch, made->patches, made->strip_edges.edges.items, SIDE + 1}, made->vegetation};
    return made;
}

static float gusts_m_s[WIND_SIDE * WIND_SIDE] = {9, 4, 7, 8, 5, 6, 10, 3, 8, 9, 2, 7, 6, 5, 9, 8};
static const bb_wind_map gusts = {
    {WIND_SIDE, WIND_SIDE, 30.0 * SIDE / WIND_SIDE, 0, 0}, gusts_m_s, gusts_m_s};

// The wind turns every hour. Some fires rest for one, and some meet a wind that differs from place to place.
static void draw(const void *draws, int fire, bb_weather_period *room, bb_lit_point *point,
                 bb_weather_series *weather) {
    (void)draws;
    point->at = bb_vector_of(200 + 130 * bb_uniform(fire, 0), 200 + 130 * bb_uniform(fire, 1));
    if (fire % 10 == 9) point->at = bb_vector_of(SIDE * bb_uniform(fire, 0), fire % 20 == 9 ? 3 : SIDE - 3);
    for (int hour = 0; hour < HOURS; hour++) {
        room[hour] = (bb_weather_period){.start_s = 3600 * hour,
                                         .weather = {4 + 8 * bb_uniform(fire, 2),
                                                     360 * bb_uniform(fire, 3) + 20 * (float)hour,
                                                     {0.03f + 0.01f * (float)hour, 0.05f, 0.07f, 0.4f, 0.7f},
                                                     1},
                                         .wind_map = fire % 4 == 1 && hour > 0 ? &gusts : NULL,
                                         .air_c = 30,
                                         .sunshine_frac = 1,
                                         .paused = fire % 4 == 2 && hour == 1};
    }
    *weather = (bb_weather_series){room, fire % 4 ? HOURS : 1, NULL};
}

static void spoil_what_the_device_has_copied(setting *ground) {
    float *layers[] = {ground->land.elevation_m, ground->land.canopy_cover_frac, ground->land.canopy_height_m,
                       ground->land.canopy_base_m, ground->land.canopy_density_kg_m3};
    for (size_t n = 0; n < sizeof layers / sizeof *layers; n++) memset(layers[n], 0, CELLS * sizeof(float));
    memset(ground->land.fuel, 0, CELLS * sizeof(uint16_t));
    memset(ground->marks, 0, sizeof ground->marks);
    memset(ground->first_patch, 0, sizeof ground->first_patch);
    memset(ground->patches, 0, sizeof ground->patches);
    memset(ground->vegetation, 0, sizeof ground->vegetation);
    bb_barrier_set *sets[] = {&ground->barriers[0], &ground->barriers[1], &ground->strip_edges};
    for (int n = 0; n < 3; n++) {
        memset(sets[n]->edges.items, 0, sets[n]->edges.count * sizeof(bb_edge));
        memset(sets[n]->posts.items, 0, sets[n]->posts.count * sizeof(bb_post));
        if (!sets[n]->lists) continue;
        memset(sets[n]->lists, 0, sets[n]->barriers.list_entries * sizeof(int32_t));
        memset(sets[n]->list_of_cell, 0, CELLS * sizeof(int32_t));
        memset(sets[n]->posts_of_cell, 0, CELLS * sizeof(int32_t));
        memset(sets[n]->list_of_row, 0, SIDE * sizeof(int32_t));
    }
}

// With the whole map for a window, the device must need nothing more from the host's memory.
static bb_ensemble_burns burn_all(bb_device *device, int window_side, bool from_a_line, bb_tally *tally) {
    static const bb_stretches none;
    static bb_lit_point line[20];
    for (int n = 0; n < 20; n++)
        line[n] = (bb_lit_point){n % 5 ? BB_LIT_LINE : BB_LIT_INSIDE, {250.5f, 280.5f + (float)n}, 0};
    setting *ground = make_setting();
    const bb_ensemble_def def = {
        .map = &ground->map,
        .fire.rules = {true, true, true, .embers_per_tonne = BB_USUAL_EMBERS_PER_TONNE},
        .plans = ground->plans,
        .marks = ground->marks,
        .lit = from_a_line ? line : NULL,
        .lit_count = from_a_line ? 20 : 0,
        .duration_s = HOURS * 3600,
        .seed = 7,
        .draw = draw,
        .most_periods = HOURS,
        .most_held_bytes = device ? 5e6 : 0,  // which must change nothing either
        .device = device,
        .window_side = window_side};
    bb_error err;
    bb_ensemble *ensemble = NULL;
    require_ok(bb_tally_init(tally, CELLS, FIRES, (const bb_stretches *[]){&none, &none, &none}, PLANS,
                             (bb_asset_map){0}, 0, true, &err),
               &err);
    require_ok(bb_ensemble_create(&def, tally, &ensemble, &err), &err);
    if (window_side == SIDE) spoil_what_the_device_has_copied(ground);
    require_ok(bb_ensemble_burn(ensemble, 0, FIRES, 2, &err), &err);
    require_ok(bb_ensemble_burn(ensemble, 1, FIRES, 2, &err), &err);
    const bb_ensemble_burns burns = bb_ensemble_burns_of(ensemble);
    bb_ensemble_destroy(ensemble);
    for (int n = 0; n < 2; n++) bb_barrier_set_free(&ground->barriers[n]);
    bb_barrier_set_free(&ground->strip_edges);
    bb_landscape_free(&ground->land);
    free(ground);
    return burns;
}

static void every_fire_and_every_sum_is_the_same(int window_side, bool from_a_line) {
    bb_tally want, got;
    const long burns = burn_all(NULL, 0, from_a_line, &want).on_host;
    bb_device *device = device_under_test();
    const bb_ensemble_burns shared = burn_all(device, window_side, from_a_line, &got);
    bb_device_destroy(device);
    printf("  %ld burns on the device, %ld on the host\n", shared.on_device, shared.on_host);
    CHECK(shared.on_device + shared.on_host == burns && shared.on_device > FIRES / 4);
    CHECK((shared.on_host == 0) == (window_side == SIDE));
    for (int plan = 0; plan < PLANS; plan++) {
        int changed = 0;
        for (int fire = 0; fire < FIRES; fire++) {
            CHECK_NEAR(got.plans[plan].rows[fire].burned_ha, want.plans[plan].rows[fire].burned_ha, 0);
            changed += want.plans[plan].rows[fire].burned_ha != want.plans[0].rows[fire].burned_ha;
        }
        CHECK(plan == 0 || changed > 3);
    }
    CHECK(memcmp(got.block, want.block, want.block_size * sizeof *want.block) == 0);
    bb_tally_free(&want);
    bb_tally_free(&got);
}

int main(int argc, char **argv) {
    backend_under_test = BB_BACKEND_CHECKING;
    choose_backend(argc, argv);
    RUN(every_fire_and_every_sum_is_the_same(SIDE, false));
    RUN(every_fire_and_every_sum_is_the_same(160, false));
    RUN(every_fire_and_every_sum_is_the_same(200, true));
    return check_summary();
}

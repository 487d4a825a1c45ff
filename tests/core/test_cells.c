// The model `cells`, in the experiments of Moreno et al. (2014), Fig. 6-9.
#include "src/town/cell_fire.h"
#include "tests/core/plain.h"

enum { BUSH = 145, MIDDLE = SIDE / 2, SEEDS = 4 };

// Its map has cells of 3 m, so that each small cell is seen.
static plain *small_plain(int fuel, double wind_km_h, double toward_deg) {
    plain *p = plain_of(fuel, wind_km_h, toward_deg);
    p->land.grid.cell_m = 3;
    p->rule = BB_SPREAD_BY_CELLS;
    p->fire.rules = (bb_wildfire_rules){.breaches = true, .embers_per_tonne = 2};
    return p;
}

// In each of 16 directions from north, the radius of a sector with the area that burned there.
static void measure_radii(plain *p, double duration_s, double radii_m[16]) {
    double cells[16] = {0};
    for (p->fire.address = 0; p->fire.address < SEEDS; p->fire.address++) {
        burn(p, bb_vector_of(MIDDLE + 0.5f, MIDDLE + 0.5f), duration_s);
        CHECK(!p->burn.reached_edge);
        for (int cell = 0; cell < CELLS; cell++) {
            const bb_vector at = centre_of(cell);
            cells[lround(atan2(at.x - MIDDLE - 0.5, MIDDLE + 0.5 - at.y) * 8 / BB_PI + 16) % 16] +=
                is_burned(p, cell);
        }
    }
    for (int n = 0; n < 16; n++) radii_m[n] = 3 * sqrt(16 * cells[n] / SEEDS / BB_PI);
}

static void the_chance_of_spread_is_algorithm_12s(void) {
    CHECK_NEAR(bb_spread_chance(1, 0, 0), 0.8 * 0.5, 1e-6);
    CHECK_NEAR(bb_spread_chance(sqrtf(2), 0, 0), 0.8 * 0.5 / sqrt(2), 1e-6);
    CHECK_NEAR(bb_spread_chance(1, 3 * tan(BB_PI / 16), 0), 0.8 * 0.75, 1e-6);
    CHECK_NEAR(bb_spread_chance(1, 6, 0), 0.8, 1e-6);
    CHECK_NEAR(bb_spread_chance(1, -0.5f, 0), 0.15, 1e-6);
    CHECK_NEAR(bb_spread_chance(1, 0, 20), 0.8, 1e-6);
    CHECK_NEAR(bb_spread_chance(1, 0, -20), 0.1 * 0.5, 1e-6);
}

static void calm_fires_are_circles_at_three_speeds(void) {
    const int fuels[] = {GRASS, BUSH, LITTER};
    double speeds_m_min[3] = {0}, radii_m[16];
    for (int kind = 0; kind < 3; kind++) {
        const double minutes = 20 << kind;
        measure_radii(small_plain(fuels[kind], 0, 0), 60 * minutes, radii_m);
        double least_m = INFINITY, most_m = 0;
        for (int n = 0; n < 16; n++) {
            speeds_m_min[kind] += radii_m[n] / 16 / minutes;
            least_m = fmin(least_m, radii_m[n]);
            most_m = fmax(most_m, radii_m[n]);
        }
        printf("fuel %d: %.1f m/min, radii %.0f to %.0f m\n", fuels[kind], speeds_m_min[kind], least_m,
               most_m);
        CHECK(most_m / least_m < 1.1);
    }
    CHECK(speeds_m_min[0] > 1.3 * speeds_m_min[1] && speeds_m_min[1] > 1.3 * speeds_m_min[2]);
}

static void a_turn_of_the_wind_reaches_the_cells_that_have_only_just_caught(void) {
    plain *p = small_plain(GRASS, 30, 90);
    p->periods[1] = weather_of(30, 270);
    p->periods[1].start_s = 600;
    p->fire.weather.count = 2;
    bb_fuel_map map;
    bb_cell_fire fire;
    bb_crews none = {0};
    REQUIRE(bb_fuel_map_init(&map, &p->land, NULL) == BB_OK);
    REQUIRE(bb_cell_fire_init(&fire, &map, NULL) && bb_crews_begin(&none, NULL));
    bb_cell_fire_begin(&fire, &p->fire, &none, NULL);
    bb_cell_fire_kindle(&fire, (bb_kindling){.at_m = {100, 3 * MIDDLE}}, 0);
    while (fire.steps < 600) bb_cell_fire_step(&fire);
    CHECK(fire.lit.count > 0);
    bb_cell_fire_step(&fire);
    for (size_t n = 0; n < fire.active.count; n++) CHECK_NEAR(fire.active.items[n].downwind.x, -1, 1e-5);
    bb_cell_fire_free(&fire);
}

static void fire_runs_uphill_and_downwind(void) {
    double calm_m[16], radii_m[16];
    measure_radii(small_plain(GRASS, 0, 0), 600, calm_m);
    plain *p = small_plain(GRASS, 0, 0);
    for (int cell = 0; cell < CELLS; cell++)
        p->land.elevation_m[cell] = 3 * centre_of(cell).x * tanf(BB_PI / 9);
    measure_radii(p, 600, radii_m);
    printf("level %.0f m; up 20 degrees %.0f m, down %.0f m\n", calm_m[4], radii_m[4], radii_m[12]);
    CHECK(radii_m[4] > 1.1 * calm_m[4] && radii_m[12] < 0.85 * calm_m[12]);
    measure_radii(small_plain(GRASS, 30, 90), 600, radii_m);
    printf("at 30 km/h: ahead %.0f m, aside %.0f m, behind %.0f m\n", radii_m[4], radii_m[0], radii_m[12]);
    CHECK(radii_m[4] > 1.5 * calm_m[4] && radii_m[12] < 0.85 * calm_m[12]);
}

static int burned_south_of(const plain *p, int row) {
    int count = 0;
    for (int cell = row * SIDE; cell < CELLS; cell++) count += is_burned(p, cell);
    return count;
}

static void a_narrow_river_is_crossed_and_a_wide_one_not(void) {
    for (int width = 3; width <= 15; width += 12) {
        plain *p = small_plain(BUSH, 20, 180);
        for (int cell = 60 * SIDE; cell < (60 + width) * SIDE; cell++) p->land.fuel[cell] = BB_FUEL_WATER;
        burn(p, bb_vector_of(MIDDLE, 40), 1200);
        CHECK(is_burned(p, 59 * SIDE + MIDDLE) && (burned_south_of(p, 60) > 0) == (width == 3));
    }
}

// The brands of the bank fall short, so only the river's own crossing cells can carry the fire over.
static void flames_cross_a_barrier_unless_told_not_to(void) {
    for (int breaches = 0; breaches < 2; breaches++) {
        plain *p = small_plain(LITTER, 10, 180);
        p->fire.rules = (bb_wildfire_rules){.breaches = breaches};
        bb_barrier_set_add_ring(&p->barriers, 0,
                                (bb_vector[]){{-9, 40}, {300, 110}, {300, 110.2f}, {-9, 40.2f}}, 4, false);
        finish_barriers(p);
        burn(p, bb_vector_of(MIDDLE, 60), 7200);
        CHECK(burned_cells(p) > 1000 && is_burned(p, 76 * SIDE + MIDDLE) == breaches);
    }
}

static void a_seed_decides_the_fire(void) {
    plain *p = small_plain(BUSH, 20, 90);
    double sum_s[3] = {0};
    for (int n = 0; n < 3; n++) {
        p->fire.address = n / 2;
        burn(p, bb_vector_of(50, MIDDLE), 600);
        for (int cell = 0; cell < CELLS; cell++) sum_s[n] += is_burned(p, cell) ? p->burn.arrival_s[cell] : 0;
    }
    CHECK(sum_s[0] == sum_s[1] && sum_s[1] != sum_s[2]);
}

int main(void) {
    RUN(the_chance_of_spread_is_algorithm_12s());
    RUN(calm_fires_are_circles_at_three_speeds());
    RUN(a_turn_of_the_wind_reaches_the_cells_that_have_only_just_caught());
    RUN(fire_runs_uphill_and_downwind());
    RUN(a_narrow_river_is_crossed_and_a_wide_one_not());
    RUN(flames_cross_a_barrier_unless_told_not_to());
    RUN(a_seed_decides_the_fire());
    return check_summary();
}

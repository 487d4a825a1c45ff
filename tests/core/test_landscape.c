// The landscape model against exact ellipses and their Huygens envelopes.
#include "gpu/physics/random.h"
#include "tests/core/plain.h"

static const bb_vector middle = {SIDE / 2.0f + 0.2f, SIDE / 2.0f + 0.9f};  // not a cell's centre

static double wind_for_km_h(int fuel, double length_to_breadth) {
    double km_h = 0;
    while (head_fire(fuel, weather_of(km_h, 0).weather).length_to_breadth < length_to_breadth) km_h += 0.05;
    return km_h;
}

static void a_fire_is_its_ellipse_in_any_wind(double least_ratio, double area_frac, double time_frac) {
    enum { FUEL = 104 };
    const double wind_km_h = wind_for_km_h(FUEL, least_ratio);
    double worst_area = 0, worst_time = 0, rate_errors = 0, rates = 0;
    for (int tenths = 0; tenths < 3600; tenths += 75) {
        plain *p = plain_of(FUEL, wind_km_h, tenths / 10.0);
        const bb_surface_fire head = head_fire(FUEL, p->periods[0].weather);
        const double ratio = head.length_to_breadth, e = sqrt(1 - 1 / (ratio * ratio)), half_m = 60 * CELL_M;
        const double duration_s = half_m * (1 + e) / head.head_m_s;
        const bb_vector lit = bb_moved(middle, head.heading, -(float)(e * half_m / CELL_M));
        burn(p, lit, duration_s);
        worst_area =
            fmax(worst_area, fabs(burned_cells(p) * CELL_M * CELL_M / (BB_PI * half_m * half_m / ratio) - 1));
        for (int cell = 0; cell < CELLS; cell++) {
            const bb_vector path_m = bb_scaled(bb_toward(lit, centre_of(cell)), CELL_M);
            const double x = bb_dot(path_m, head.heading), y = bb_cross(path_m, head.heading),
                         r = hypot(x, y);
            const double exact_s = (r - e * x) / (head.head_m_s * (1 - e));
            if (!is_burned(p, cell) || exact_s < duration_s / 8 || r < CELL_M) continue;
            worst_time = fmax(worst_time, fabs(p->burn.arrival_s[cell] / exact_s - 1));
            const double normal_m_s = head.head_m_s * (1 - e) / hypot(x / r - e, y / r);
            rate_errors += fabs(p->burn.spread_m_s[cell] / normal_m_s - 1);
            rates++;
        }
    }
    printf("  worst errors: area %.2f%%, arrival %.2f%%; mean error of the local rate %.2f%%\n",
           100 * worst_area, 100 * worst_time, 100 * rate_errors / rates);
    CHECK(worst_area < area_frac);
    CHECK(worst_time < time_frac);
    CHECK(rate_errors / rates < 0.03);
}

// By Huygens' principle the fire is the sum of each period's ellipse. That has the sum of their support
// functions h, and the area of half the integral of h^2 - h'^2.
static double envelope_cells(const plain *p, int fuel, double duration_s) {
    enum { ANGLES = 1440 };
    double support_m[ANGLES] = {0}, area_m2 = 0;
    const double step = 2 * BB_PI / ANGLES;
    for (int n = 0; n < p->fire.weather.count; n++) {
        const bb_surface_fire head = head_fire(fuel, p->periods[n].weather);
        const double end_s = n + 1 < p->fire.weather.count ? p->periods[n + 1].start_s : duration_s;
        const double ratio = head.length_to_breadth, e = sqrt(1 - 1 / (ratio * ratio));
        const double half_m =
            p->periods[n].paused ? 0 : head.head_m_s / (1 + e) * (end_s - p->periods[n].start_s);
        for (int k = 0; k < ANGLES; k++) {
            const double off = k * step - atan2((double)head.heading.y, (double)head.heading.x);
            support_m[k] += half_m * (e * cos(off) + hypot(cos(off), sin(off) / ratio));
        }
    }
    for (int k = 0; k < ANGLES; k++)
        area_m2 +=
            (pow(support_m[k], 2) - pow((support_m[(k + 1) % ANGLES] - support_m[k]) / step, 2)) * step / 2;
    return area_m2 / (CELL_M * CELL_M);
}

// The head would run `cells_a_period` in each, and 90 cells in all. The wind swings by `swing_deg` either
// way.
static void changing_wind_gives_the_envelope(double wind_km_h, double swing_deg, double cells_a_period,
                                             double tolerance) {
    double worst = 0;
    for (int toward_deg = 0; toward_deg < 50; toward_deg += 15) {
        plain *p = plain_of(GRASS, wind_km_h, 0);
        const double period_s = cells_a_period * CELL_M / head_fire(GRASS, p->periods[0].weather).head_m_s;
        const int count = p->fire.weather.count = (int)(90 / cells_a_period);
        for (int n = 0; n < count; n++) {
            p->periods[n] = weather_of(wind_km_h, toward_deg + swing_deg * (2 * bb_uniform(7, n) - 1));
            p->periods[n].start_s = n * period_s;
        }
        burn(p, middle, count * period_s);
        const double error = burned_cells(p) / envelope_cells(p, GRASS, count * period_s) - 1;
        worst = fabs(error) > fabs(worst) ? error : worst;
    }
    printf("  length-to-breadth %.1f: worst area error %+.2f%%\n",
           head_fire(GRASS, weather_of(wind_km_h, 0).weather).length_to_breadth, 100 * worst);
    CHECK(fabs(worst) < tolerance);
}

// On patchy fuel there is no exact answer, but weather that changes to itself must change nothing.
static void stopping_and_starting_changes_little(int periods) {
    plain *p = plain_of(GRASS, 30, 100);
    for (int cell = 0; cell < CELLS; cell++) {
        const uint64_t patch = bb_address(cell % SIDE / 2, cell / SIDE / 2);
        p->land.fuel[cell] =
            (uint16_t[]){GRASS, GRASS, TIMBER, LITTER, 122, 122, 183, BB_FUEL_BARE}[patch % 8];
    }
    p->land.fuel[100 * SIDE + 40] = GRASS;
    burn(p, bb_vector_of(40.5f, 100.5f), 12 * 3600);
    const int steady = burned_cells(p);
    for (int n = 0; n < periods; n++) {
        p->periods[n] = p->periods[0];
        p->periods[n].start_s = 12 * 3600.0 * n / periods;
    }
    p->fire.weather.count = periods;
    burn(p, bb_vector_of(40.5f, 100.5f), 12 * 3600);
    printf("  %d cells: area error %+.2f%%\n", steady, 100.0 * burned_cells(p) / steady - 100);
    CHECK_RELATIVE(burned_cells(p), steady, 0.05);
}

static void nothing_spreads_by_night_or_in_rain(bool paused) {
    plain *p = plain_of(GRASS, 10, 70);
    p->fire.weather.count = 3;
    p->periods[1] = p->periods[2] = p->periods[0];
    p->periods[1].start_s = 4 * 3600;
    p->periods[2].start_s = 14 * 3600;
    p->periods[1].paused = paused;
    if (!paused) p->periods[1].weather.moisture = (bb_moisture){0.35f, 0.35f, 0.35f, 0.6f, 0.9f};
    burn(p, middle, 18 * 3600);
    int meanwhile = 0;
    for (int cell = 0; cell < CELLS; cell++)
        meanwhile += p->burn.arrival_s[cell] > 4 * 3600 && p->burn.arrival_s[cell] < 14 * 3600;
    CHECK_NEAR(meanwhile, 0, 0);
    CHECK_RELATIVE(burned_cells(p), envelope_cells(p, GRASS, 18 * 3600),
                   paused ? 0.02 : 0.08);  // rain costs part of a cell
}

static void fire_runs_up_any_slope_alike(void) {
    for (int uphill_deg = 0; uphill_deg < 360; uphill_deg += 45) {
        plain *p = plain_of(GRASS, 0, 0);
        const bb_vector uphill = bearing(uphill_deg), lit = {100.5f, 100.5f};
        for (int cell = 0; cell < CELLS; cell++)
            p->land.elevation_m[cell] = 0.3f * CELL_M * bb_dot(uphill, centre_of(cell));
        burn(p, lit, 24 * 3600);
        const bb_fuel_bed bed = bb_fuel_bed_of(bb_fuel_model_find(GRASS), p->periods[0].weather.moisture);
        const double head_m_s = bed.calm_m_s * (1 + bed.slope_factor * 0.09);
        const int cell = (100 + 20 * (int)roundf(uphill.y)) * SIDE + 100 + 20 * (int)roundf(uphill.x);
        CHECK_RELATIVE(p->burn.arrival_s[cell],
                       bb_length(bb_toward(lit, centre_of(cell))) * CELL_M * sqrt(1.09) / head_m_s, 0.002);
        CHECK_RELATIVE(p->burn.spread_m_s[cell], head_m_s, 0.002);
    }
}

static void a_later_ignition_starts_on_time(void) {
    plain *p = plain_of(GRASS, 20, 90);
    const bb_lit_point lit[] = {{BB_LIT_POINT, {20.5f, 50.5f}, 0}, {BB_LIT_POINT, {20.5f, 150.5f}, 1800}};
    burn_from(p, lit, 2, 7200);
    CHECK_NEAR(p->burn.arrival_s[150 * SIDE + 20], 1800, 0);
    CHECK_NEAR(p->burn.arrival_s[150 * SIDE + 35] - p->burn.arrival_s[50 * SIDE + 35], 1800, 0.1);
}

static void crowning_only_ever_adds(bb_crown_method method) {
    static float surface_s[CELLS];
    plain *p = plain_of(TIMBER, 45, 80);
    plant(p, (bb_canopy){0.6f, 20, 1, 0.15f});
    p->fire.rules = (bb_wildfire_rules){.crown_method = method, .limit_wind = true};
    burn(p, bb_vector_of(30.5f, 120.5f), 4 * 3600);
    memcpy(surface_s, p->burn.arrival_s, sizeof surface_s);
    p->fire.rules.crowns = true;
    burn(p, bb_vector_of(30.5f, 120.5f), 4 * 3600);
    int later = 0, crowned = 0, contradictions = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        later += p->burn.arrival_s[cell] > 1.01f * surface_s[cell] && surface_s[cell] < 3.9f * 3600;
        crowned += p->burn.fire_type[cell] > BB_FIRE_SURFACE;
        contradictions += (p->burn.fire_type[cell] > BB_FIRE_SURFACE) != (p->burn.canopy_loss_frac[cell] > 0);
    }
    CHECK(crowned > 20);
    CHECK_NEAR(later, 0, 0);
    CHECK_NEAR(contradictions, 0, 0);
}

static void sum_times(void *sum_s, const bb_burned_cell *cell) {
    *(double *)sum_s += cell->time_s + cell->fire.intensity_kw_m;
}

static void a_fire_owes_nothing_to_the_one_before(void) {
    plain *p = plain_of(TIMBER, 40, 90);
    plant(p, (bb_canopy){0.6f, 20, 1, 0.15f});
    for (int cell = 0; cell < CELLS; cell++)
        p->land.fuel[cell] =
            (uint16_t[]){TIMBER, TIMBER, GRASS, LITTER, BB_FUEL_BARE}[bb_address(3, cell) % 5];
    p->land.fuel[100 * SIDE + 50] = TIMBER;
    p->periods[1] = weather_of(25, 140);
    p->periods[1].start_s = 3000;
    p->fire.weather.count = 2;
    p->fire.rules.embers_per_tonne = 2;
    bb_fuel_map map;
    bb_wildfire *fire;
    REQUIRE(bb_fuel_map_init(&map, &p->land, NULL) == BB_OK &&
            bb_wildfire_create(&map, &fire, NULL) == BB_OK);
    double sums[3] = {0};
    for (int n = 0; n < 3; n++) {
        p->fire.on_burn = sum_times;
        p->fire.user = &sums[n];
        p->fire.address = n % 2;
        bb_wildfire_begin(fire, &p->fire);
        bb_wildfire_light(fire, &(bb_lit_point){BB_LIT_POINT, {50.3f, 100.1f}, 0}, 1);
        for (int step = 1; step <= n + 1; step++)
            CHECK(bb_wildfire_advance_to(fire, 9000.0f * (float)step / (float)(n + 1), NULL) == BB_OK);
    }
    CHECK(sums[0] > 0 && sums[0] == sums[2] && sums[0] != sums[1]);
    bb_wildfire_destroy(fire);
}

// Rays through a bare cell's corner are the hard case: mirrored in the diagonal, the fire must be the same.
static void an_obstacle_casts_the_same_shadow_either_side_of_a_diagonal(void) {
    static float first_s[CELLS];
    double worst = 0;
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        plain *p = plain_of(GRASS, 30, 135);
        p->land.fuel[mirrored ? 103 * SIDE + 104 : 104 * SIDE + 103] = BB_FUEL_BARE;
        burn(p, bb_vector_of(100.5f, 100.5f), 86400);
        for (int j = 101; j < 112; j++) {
            for (int i = 101; i < 112; i++) {
                const float time_s = p->burn.arrival_s[j * SIDE + i];
                if (!mirrored) first_s[i * SIDE + j] = time_s;
                if (mirrored && time_s != first_s[j * SIDE + i])
                    worst = fmax(worst, fabsf(time_s / first_s[j * SIDE + i] - 1));
            }
        }
        CHECK(is_burned(p, 111 * SIDE + 111));
    }
    CHECK_NEAR(worst, 0, 1e-4);
}

int main(void) {
    RUN(a_fire_is_its_ellipse_in_any_wind(1, 0.02, 0.03));
    RUN(a_fire_is_its_ellipse_in_any_wind(1.5, 0.02, 0.03));
    RUN(a_fire_is_its_ellipse_in_any_wind(3, 0.02, 0.03));
    RUN(a_fire_is_its_ellipse_in_any_wind(6, 0.05, INFINITY));
    const double cells_a_period[] = {30, 3, 0.3};
    for (int n = 0; n < 3; n++) {
        printf("%g cells a period\n", cells_a_period[n]);
        RUN(changing_wind_gives_the_envelope(15, 0, cells_a_period[n], 0.05));
        RUN(changing_wind_gives_the_envelope(15, 40, cells_a_period[n], 0.05));
        RUN(changing_wind_gives_the_envelope(45, 0, cells_a_period[n], 0.05));
        RUN(changing_wind_gives_the_envelope(45, 40, cells_a_period[n], 0.05));
    }
    RUN(stopping_and_starting_changes_little(12));
    RUN(stopping_and_starting_changes_little(144));
    RUN(nothing_spreads_by_night_or_in_rain(true));
    RUN(nothing_spreads_by_night_or_in_rain(false));
    RUN(fire_runs_up_any_slope_alike());
    RUN(an_obstacle_casts_the_same_shadow_either_side_of_a_diagonal());
    RUN(a_later_ignition_starts_on_time());
    for (bb_crown_method method = BB_CROWN_SCOTT_REINHARDT; method <= BB_CROWN_CRUZ; method++)
        RUN(crowning_only_ever_adds(method));
    RUN(a_fire_owes_nothing_to_the_one_before());
    return check_summary();
}

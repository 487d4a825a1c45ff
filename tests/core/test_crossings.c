// Breaks in the landscape model: they leak only by a breach or an ember, and at the rates that the laws give.
#include "gpu/landscape/embers.h"
#include "gpu/physics/torching_species.h"
#include "tests/core/plain.h"

static const bb_canopy forest = {0.6f, 20, 1, 0.15f};

// A regular polygon, whose sides are `reach` from its middle.
static void add_polygon(plain *p, bb_vector middle, int sides, double reach, double turn_deg, bool is_hole) {
    bb_vector ring[64];
    for (int n = 0; n < sides; n++)
        ring[n] = bb_moved(middle, bearing(turn_deg + (n + 0.5) * 360 / sides), reach / cos(BB_PI / sides));
    bb_barrier_set_add_ring(&p->barriers, 0, ring, sides, is_hole);
}

static void nothing_escapes_a_ring(int sides, double width_m, double reach) {
    int escaped = 0, spared = 0;
    const bb_vector middle = {100.5f, 100.5f};
    for (int turn_deg = 0; turn_deg <= 90; turn_deg += 3) {
        plain *p = plain_of(turn_deg % 2 ? TIMBER : GRASS, 60, 7 * turn_deg);
        if (turn_deg % 2) plant(p, forest);
        for (int n = 1; n < 40; n++) {  // each change of weather moves the front's points
            p->periods[n] = weather_of(60, 7 * turn_deg + 67 * n);
            p->periods[n].start_s = 900 * n;
        }
        p->fire.weather.count = turn_deg % 4 < 2 ? 40 : 1;
        add_polygon(p, middle, sides, reach + width_m / CELL_M, turn_deg, false);
        add_polygon(p, middle, sides, reach, turn_deg, true);
        finish_barriers(p);
        burn(p, middle, 10 * 86400);
        for (int cell = 0; cell < CELLS; cell++) {
            const bb_vector offset = bb_toward(middle, centre_of(cell));
            if (!is_burned(p, cell) && bb_length(offset) > 2 * reach) continue;
            double out = 0;
            for (int n = 0; n < sides; n++)
                out = fmax(out, bb_dot(offset, bearing(turn_deg + n * 360.0 / sides)));
            escaped += is_burned(p, cell) && out > reach + 0.001;
            spared += !is_burned(p, cell) && out < reach - 0.001;
        }
    }
    CHECK_NEAR(escaped, 0, 0);
    CHECK_NEAR(spared, 0, 0);
}

// A break from side to side, at x = 120.3.
static void add_break(plain *p, double width_m) {
    const float west = 120.3f, east = west + (float)(width_m / CELL_M);
    bb_barrier_set_add_ring(
        &p->barriers, 7, (bb_vector[]){{west, -1}, {west, SIDE + 1}, {east, SIDE + 1}, {east, -1}}, 4, false);
    finish_barriers(p);
}

static void burn_toward_break(plain *p, float from_x, double after_s) {
    static bb_lit_point line[SIDE];
    for (int row = 0; row < SIDE; row++)
        line[row] = (bb_lit_point){BB_LIT_LINE, {from_x, (float)row + 0.5f}, 0};
    burn_from(p, line, SIDE, after_s);
}

static void flames_breach_as_wilson_found(int fuel, double wind_km_h, double width_m) {
    enum { FIRES = 40, STRETCHES = 56 };  // of 128 m
    int breached = 0;
    double intensity_kw_m = 0;
    for (int fire = 0; fire < FIRES; fire++) {
        plain *p = plain_of(fuel, wind_km_h, 90);
        const bb_weather weather = p->periods[0].weather;
        const double head_m_s = head_fire(fuel, weather).head_m_s;
        intensity_kw_m = head_m_s * bb_fuel_bed_of(bb_fuel_model_find(fuel), weather.moisture).heat_kj_m2;
        p->fire.rules.breaches = true;
        p->fire.address = fire;
        add_break(p, width_m);
        burn_toward_break(p, 117.5f, 8 * CELL_M / head_m_s);
        bool crossed[STRETCHES + 1] = {false};
        for (const bb_crossing *crossing = p->facts.crossings;
             crossing < p->facts.crossings + p->facts.crossing_count; crossing++) {
            crossed[(int)(crossing->at.y * CELL_M / 128)] = true;
            if (!CHECK(crossing->cause == BB_BY_FLAME && crossing->barrier == 7) ||
                !CHECK_NEAR(crossing->at.x, 120.3, 0.01) || !CHECK_NEAR(crossing->width_m, width_m, 0.2) ||
                !CHECK_RELATIVE(crossing->time_s, (2.8 * CELL_M + width_m) / head_m_s, 0.35))
                return;
        }
        for (int n = 0; n < STRETCHES; n++) breached += crossed[n];
        bool beyond = false;
        for (int row = 0; row < SIDE; row++) beyond |= is_burned(p, row * SIDE + 122);
        CHECK(beyond == (p->facts.crossing_count > 0));
    }
    const double wilson = 1 / (1 + exp(-(1.36 + 0.00036 * intensity_kw_m - 0.99 * width_m)));
    printf("  %.0f kW/m: %.3f of the stretches, and Wilson %.3f\n", intensity_kw_m,
           (double)breached / FIRES / STRETCHES, wilson);
    CHECK_NEAR((double)breached / FIRES / STRETCHES, wilson,
               3.5 * sqrt(wilson * (1 - wilson) / FIRES / STRETCHES));
}

static size_t ember_crossings(double width_m, double wind_km_h, float embers_per_tonne) {
    plain *p = plain_of(TIMBER, wind_km_h, 90);
    plant(p, forest);
    p->fire.rules.embers_per_tonne = embers_per_tonne;
    add_break(p, width_m);
    burn_toward_break(p, 90.5f, 3600);
    const bb_behaviour worst = {.canopy_loss_frac = 1, .fire_type = BB_FIRE_ACTIVE_CROWN};
    const float albini_m =
        bb_furthest_ember_m(worst, forest, *bb_torching_species_find("douglas_fir"), wind_km_h / 3.6 / 1.15);
    for (size_t n = 0; n < p->facts.crossing_count; n++) {
        const bb_crossing *crossing = &p->facts.crossings[n];
        if (!CHECK(crossing->cause == BB_BY_EMBER && crossing->jump_m > width_m &&
                   crossing->jump_m <= albini_m))
            break;
    }
    CHECK(p->facts.crossing_count > 0 || !is_burned(p, 100 * SIDE + 122 + (int)(width_m / CELL_M)));
    printf("  %zu crossings of %g m; Albini's distance is %.0f m\n", p->facts.crossing_count, width_m,
           albini_m);
    return p->facts.crossing_count;
}

static void embers_cross_fewer_wide_breaks(void) {
    CHECK(ember_crossings(30, 40, 0) == 0);
    size_t before = SIZE_MAX;
    for (int width_m = 30; width_m < 500; width_m *= 2) {
        const size_t crossings = ember_crossings(width_m, 40, 2);
        CHECK(crossings < before && (crossings > 0 || width_m > 300));
        before = crossings;
    }
    CHECK(ember_crossings(1200, 40, 20) == 0);
}

// Worked from the published fit: 10 MW/m in a wind of 10 m/s has a median flight of 22 m.
static void embers_land_as_sardoy_found(void) {
    const bb_ember_source source = {bb_ember_shower_of(10000, 10), {1, 0}, 10, INFINITY};
    int short_of_median = 0;
    for (int ember = 0; ember < 20000; ember++) {
        bb_vector flight_m;
        bb_fly_ember(&source, bb_address(1, ember), &flight_m);
        short_of_median += flight_m.x < 22;
    }
    CHECK_NEAR(short_of_median / 20000.0, 0.5, 0.015);
}

static void barriers_side_by_side_are_one(void) {
    plain *p = plain_of(104, 30, 90);
    p->fire.rules.breaches = true;
    bb_barrier_set_add_ring(
        &p->barriers, 1,
        (bb_vector[]){{120.35f, -1}, {120.45f, -1}, {120.45f, SIDE + 1}, {120.35f, SIDE + 1}}, 4, false);
    add_break(p, 3);
    burn_toward_break(p, 117.5f, 600);
    REQUIRE(p->facts.crossing_count > 0);
    for (size_t n = 0; n < p->facts.crossing_count; n++) {
        if (!CHECK_NEAR(p->facts.crossings[n].width_m, 4.5, 0.2) ||
            !CHECK(p->facts.crossings[n].barrier == 1))
            break;
    }
}

static void add_box(plain *p, int barrier, double west_m, double east_m, double north_m, double south_m) {
    const float west = west_m / CELL_M, east = east_m / CELL_M, north = north_m / CELL_M,
                south = south_m / CELL_M;
    bb_barrier_set_add_ring(&p->barriers, barrier,
                            (bb_vector[]){{west, north}, {east, north}, {east, south}, {west, south}}, 4,
                            false);
}

// Between two rows of centres. The head goes straight through it, and so loses no time but in turning after
// it.
static void fire_finds_a_gap(double gap_m, double width_m) {
    plain *p = plain_of(GRASS, 0, 90);
    add_box(p, 0, 3600, 3600 + width_m, -30, 3600 - gap_m / 2);
    add_box(p, 0, 3600, 3600 + width_m, 3600 + gap_m / 2, 7300);
    finish_barriers(p);
    burn(p, bb_vector_of(115, 120), 3 * 86400);
    const int beyond = 125 + (int)(width_m / CELL_M);
    const double corner_m = hypot(150 + width_m, gap_m / 2),
                 rest_m = hypot((beyond + 0.5) * CELL_M - 3600 - width_m, 15 - gap_m / 2);
    CHECK_RELATIVE(p->burn.arrival_s[120 * SIDE + beyond],
                   (corner_m + rest_m) / head_fire(GRASS, p->periods[0].weather).head_m_s, 0.1);
}

// Two lines of 1 m, which the same fire breaches nearly always.
static void a_strip_of_fuel_between_two_breaks_burns(double strip_m) {
    plain *p = plain_of(107, 25, 90);
    p->fire.rules.breaches = true;
    add_box(p, 0, 3589, 3590, -30, 7300);
    add_box(p, 1, 3590 + strip_m, 3591 + strip_m, -30, 7300);
    finish_barriers(p);
    burn_toward_break(p, 117.5f, 1800);
    int crossings[2] = {0};
    for (size_t n = 0; n < p->facts.crossing_count; n++) crossings[p->facts.crossings[n].barrier]++;
    CHECK(is_burned(p, 100 * SIDE + 123));
    CHECK_NEAR(crossings[0], 56, 3);  // one for each draw
    CHECK_NEAR(crossings[1], 56, 3);
}

int main(void) {
    RUN(fire_finds_a_gap(2, 4));
    RUN(fire_finds_a_gap(28, 60));
    RUN(fire_finds_a_gap(10, 300));
    RUN(a_strip_of_fuel_between_two_breaks_burns(0.6));
    RUN(a_strip_of_fuel_between_two_breaks_burns(20));
    RUN(nothing_escapes_a_ring(4, 4, 20));  // whose edges lie on cells' centres
    RUN(nothing_escapes_a_ring(4, 4, 20.5));
    RUN(nothing_escapes_a_ring(7, 0.5, 15.2));
    RUN(nothing_escapes_a_ring(60, 30, 18));
    RUN(flames_breach_as_wilson_found(GRASS, 25, 1.5));
    RUN(flames_breach_as_wilson_found(GRASS, 25, 3));
    RUN(flames_breach_as_wilson_found(GRASS, 25, 4));
    RUN(flames_breach_as_wilson_found(GRASS, 25, 10));
    RUN(flames_breach_as_wilson_found(107, 25, 3));
    RUN(flames_breach_as_wilson_found(107, 25, 4));
    RUN(flames_breach_as_wilson_found(107, 25, 10));
    RUN(flames_breach_as_wilson_found(107, 25, 30));
    RUN(embers_cross_fewer_wide_breaks());
    RUN(embers_land_as_sardoy_found());
    RUN(barriers_side_by_side_are_one());
    return check_summary();
}

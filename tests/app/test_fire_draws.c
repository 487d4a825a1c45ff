// The drawn fires against their distributions. A count may be 4.5 standard deviations from its mean.
#include <glib/gstdio.h>
#include <string.h>

#include "gis/crs.h"
#include "gpu/front/barrier_set.h"
#include "src/workflow/common/report.h"
#include "src/workflow/draws/fire_draws.h"
#include "src/workflow/scene/fire_settings.h"
#include "src/workflow/weather/worst_days.h"
#include "tests/check.h"

enum { SIDE = 20, LAKE_ROWS = 5, FIRES = 100000, ROOM = 64 };
#define CRS "EPSG:32611"
#define AUGUST_S 1470009600.0  // 2016-08-01T00:00Z

// Grass, but for a lake along the north. It is centred on the zone's meridian, so its north is true.
static const bb_grid grid = {SIDE, SIDE, 30, 499700, 5000300};
static bb_fuel_map map;

typedef struct {
    bb_fires_def fires;
    bb_fire_def fire;
    const bb_barriers *roads;
    bb_fire_draws *draws;
    json_t *report;
    bb_error err;
} trial;

static void trial_free(trial *tried) {
    g_clear_pointer(&tried->draws, bb_fire_draws_free);
    json_decref(tried->report);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_free)

static trial in_one_wind(void) {
    trial made = {.fires = bb_default_fires_def(), .fire = bb_default_fire_def()};
    made.fire.duration_s = 3 * 3600;
    made.fire.source_crs = CRS;
    made.fire.weather.wind_m_s = 5;
    made.fire.weather.wind_from_deg = 270;
    return made;
}

static bool prepare(trial *tried) {
    trial_free(tried);
    tried->report = json_pack("{s[] s{} s[]}", "warnings", "settings", "defaults");
    return bb_fire_draws_prepare(&tried->fires, &tried->fire, &map, CRS, tried->roads, NULL,
                                 bb_grid_extent(map.grid), &tried->draws, tried->report,
                                 &tried->err) == BB_OK;
}

static bool refuses(trial *tried, const char *words) {
    return !prepare(tried) && strstr(tried->err.message, words);
}

static bool warns(const trial *tried, const char *words) {
    g_autofree char *text = json_dumps(json_object_get(tried->report, "warnings"), 0);
    return strstr(text, words);
}

static bb_drawn_fire drawn(const trial *tried, int number) {
    static bb_weather_period room[ROOM];
    return bb_draw_fire(tried->draws, number, room);
}

static const char *file_of(const char *name, const char *text) {
    REQUIRE(g_file_set_contents(name, text, -1, NULL));
    return name;
}

static void check_count(double count, double chance) {
    CHECK_NEAR(count, FIRES * chance, 4.5 * sqrt(FIRES * chance * (1 - chance)));
}

// In cells.
static int count_within(const trial *tried, float west, float north, float east, float south) {
    int count = 0;
    for (int n = 0; n < FIRES; n++) {
        const bb_vector at = drawn(tried, n).at;
        count += at.x >= west && at.x < east && at.y >= north && at.y < south;
    }
    return count;
}

static void places_are_even_on_ground_that_burns(void) {
    bb_barrier_set road = {0};
    bb_barrier_set_add_ring(&road, 0, (bb_vector[]){{3.25f, -1}, {3.75f, -1}, {3.75f, 21}, {3.25f, 21}}, 4,
                            false);
    REQUIRE(bb_barrier_set_finish(&road, SIDE, SIDE, NULL) == BB_OK);
    g_auto(trial) tried = in_one_wind();
    tried.roads = &road.barriers;
    REQUIRE(prepare(&tried));
    CHECK(count_within(&tried, 0, LAKE_ROWS, SIDE, SIDE) == FIRES);
    CHECK(count_within(&tried, 3.251f, 0, 3.749f, SIDE) == 0);
    check_count(count_within(&tried, 3, 0, 4, SIDE), 0.5 / 19.5);
    check_count(count_within(&tried, 7.1f, 0, 7.3f, SIDE), 0.2 / 19.5);
    int counts[SIDE][SIDE] = {0};
    for (int n = 0; n < FIRES; n++) counts[(int)drawn(&tried, n).at.y][(int)drawn(&tried, n).at.x]++;
    for (int row = LAKE_ROWS; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            check_count(counts[row][column], (column == 3 ? 0.5 : 1) / 19.5 / 15);
    bb_barrier_set_free(&road);
}

static void an_area_counts_by_its_own_size_and_not_by_cells(void) {
    g_auto(trial) tried = in_one_wind();
    // A ninth of a cell; two cells, less a hole of a ninth; and a part that is off the map or in the lake.
    tried.fires.ignite_area =
        file_of("area.csv",
                "id,WKT\n1,\"POLYGON ((499701 4999701,499711 4999701,499711 4999711,499701 4999711,499701 "
                "4999701))\"\n"
                "2,\"POLYGON ((500255 4999905,500400 4999905,500400 4999945,500255 4999945,500255 4999905),"
                "(500260 4999910,500270 4999910,500270 4999920,500260 4999920,500260 4999910))\"\n"
                "3,\"POLYGON ((499000 5000200,501000 5000200,501000 5001000,499000 5000200))\"\n");
    REQUIRE(prepare(&tried));
    const int small = count_within(&tried, 0.03f, 19.63f, 0.37f, 19.97f);
    check_count(small, 100.0 / 1800);
    CHECK(count_within(&tried, 18.49f, 11.83f, 20, 13.17f) == FIRES - small);
    CHECK(count_within(&tried, 18.67f, 12.67f, 18.99f, 12.99f) == 0);
    CHECK(warns(&tried, "is off the map"));
    tried.fires.ignite_area =
        file_of("area.csv",
                "id,WKT\n1,\"POLYGON ((499800 5000200,499900 5000200,499900 5000250,499800 5000200))\"\n");
    CHECK(refuses(&tried, "no ground that burns"));
}

static const char *density_of(int side, double cell_m, double west_m, const char *values) {
    g_autofree char *text = g_strdup_printf(
        "ncols %d\nnrows %d\nxllcorner %f\nyllcorner 4999700\ncellsize %f\nNODATA_value -1\n%s\n", side, side,
        west_m, cell_m, values);
    return file_of("density.asc", text);
}

static void places_follow_a_coarse_density(void) {
    g_auto(trial) tried = in_one_wind();
    tried.fires.ignition_density =
        density_of(2, 300, 499700, "2 -1 0.5 3");  // the lake takes half of the first
    REQUIRE(prepare(&tried));
    check_count(count_within(&tried, 0, 0, 10, 10), 1 / 4.5);
    CHECK(count_within(&tried, 10, 0, 20, 10) == 0);
    check_count(count_within(&tried, 0, 10, 10, 20), 0.5 / 4.5);
    density_of(2, 300, 500000, "1 1 1 1");
    CHECK(prepare(&tried) && warns(&tried, "does not reach 50%"));
    density_of(2, 300, 499700, "1 1 -3 1");
    CHECK(refuses(&tried, "negative"));
    density_of(2, 300, 499700, "0 0 -1 0");
    CHECK(refuses(&tried, "is zero"));
    density_of(2, 300, 599700, "1 1 1 1");
    CHECK(refuses(&tried, "off the map"));
}

static void no_cell_of_a_fine_density_is_missed(void) {
    g_autoptr(GString) values = g_string_new(NULL);
    for (int cell = 0; cell < 100 * 100; cell++)  // neither lies under the centre of a project's cell
        g_string_append(values, cell == 5020 ? "1 " : cell == 7079 ? "3 " : "-1 ");
    g_auto(trial) tried = in_one_wind();
    tried.fires.ignition_density = density_of(100, 6, 499700, values->str);
    REQUIRE(prepare(&tried));
    check_count(count_within(&tried, 3, 9, 5, 11), 0.25);
    check_count(count_within(&tried, 15, 13, 17, 15), 0.75);
}

static void points_are_taken_in_turn(void) {
    g_auto(trial) tried = in_one_wind();
    tried.fires.ignition_points =
        file_of("points.csv", "id,WKT\n1,POINT (499745 4999745)\n2,POINT (500000 5000290)\n3,POINT (500000 "
                              "4999880)\n4,POINT (400000 5000000)\n");
    REQUIRE(prepare(&tried));
    CHECK(bb_fire_draws_count(tried.draws) == 2);
    CHECK(warns(&tried, "feature 2 is in water, feature 4 is off the map"));
    tried.fires.count = 5;
    REQUIRE(prepare(&tried));
    CHECK(drawn(&tried, 4).at.x == 1.5f && drawn(&tried, 4).at.y == 18.5f);
    CHECK(drawn(&tried, 3).at.x == 10 && drawn(&tried, 3).at.y == 14);
    CHECK(warns(&tried, "a multiple of 2"));
}

static void speed_bearing_and_place_are_even_and_independent(void) {
    g_auto(trial) tried = in_one_wind();
    tried.fire.weather.wind_from_deg = 350;
    tried.fire.weather.wind_height = BB_WIND_AT_20_FT;
    tried.fires.wind_from_up_to_deg = 20;
    tried.fires.wind_up_to_m_s = 9;
    REQUIRE(prepare(&tried));
    int counts[4 * 3 * 2] = {0};
    for (int n = 0; n < FIRES; n++) {
        const bb_drawn_fire fire = drawn(&tried, n);
        const double speed = fire.wind_10m_m_s / 1.15f - 5, bearing = fmod(fire.wind_from_deg + 10, 360) / 10;
        const bb_weather weather = fire.weather.periods[0].weather;
        REQUIRE(speed >= 0 && speed < 4 && bearing < 3 && fire.wind_from_deg < 360 && isnan(fire.start_s));
        REQUIRE(weather.wind_10m_m_s == (float)fire.wind_10m_m_s &&
                fabs(remainder(weather.wind_from_grid_deg - fire.wind_from_deg, 360)) < 1e-3);
        counts[((int)speed * 3 + (int)bearing) * 2 + (fire.at.x < 10)]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) check_count(counts[i], 1.0 / 24);
}

static uint64_t fingerprint(trial *tried) {
    REQUIRE(prepare(tried));
    return bb_fire_draws_fingerprint(tried->draws);
}

static void a_fire_depends_on_the_seed_and_its_number_and_not_the_count(void) {
    g_auto(trial) tried = in_one_wind();
    tried.fires.wind_up_to_m_s = 9;
    const uint64_t first = fingerprint(&tried);
    const bb_drawn_fire fire = drawn(&tried, 7);
    CHECK(bb_fire_draws_count(tried.draws) == 1000);
    tried.fires.count = 8;
    CHECK(fingerprint(&tried) == first);
    CHECK(drawn(&tried, 7).at.x == fire.at.x && drawn(&tried, 7).wind_10m_m_s == fire.wind_10m_m_s);
    tried.fires.wind_up_to_m_s = 10;
    const uint64_t windier = fingerprint(&tried);
    CHECK(windier != first && drawn(&tried, 7).at.x == fire.at.x);
    tried.fire.seed = 2;
    CHECK(fingerprint(&tried) != windier && drawn(&tried, 7).at.x != fire.at.x);
    tried.fires.ignition_density = density_of(2, 300, 499700, "1 2 3 4");
    const uint64_t before = fingerprint(&tried);
    density_of(2, 300, 499700, "1 2 4 3");
    CHECK(fingerprint(&tried) != before);
}

// 30 days of 20 C and 5 km/h. Day d has 20 + d km/h from 13:00 to 16:00, in air of 30% or, from day 27 on, of
// 95%. Day 3 has a gale from 01:00 to 04:00, and day 26 has no rows from 02:00 until its end.
static trial in_a_record(bool has_humidity) {
    g_autoptr(GString) text = g_string_new(has_humidity ? "time,wind_km_h,wind_from,temperature_c,humidity\n"
                                                        : "time,wind_km_h,wind_from,a,b\n");
    for (int day = 0; day < 30; day++) {
        for (int hour = 0; hour < (day == 26 ? 2 : 24); hour++) {
            const int wind = hour >= 13 && hour < 16 ? 20 + day : day == 3 && hour >= 1 && hour < 4 ? 90 : 5;
            g_string_append_printf(text, "2016-08-%02dT%02d:00Z,%d,%d,20,%d\n", day + 1, hour, wind, 10 * day,
                                   day < 27 ? 30 : 95);
        }
    }
    trial made = in_one_wind();
    made.fire.weather = bb_default_weather_def();
    made.fire.weather.file = file_of("record.csv", text->str);
    made.fire.weather.timezone = "UTC";
    made.fires.weather_percentile = 90;
    return made;
}

static void check_starts(trial *tried, const int hours[3]) {
    REQUIRE(prepare(tried));
    CHECK(json_array_size(json_object_get(tried->report, "weather_days")) == 3);
    for (int i = 0; i < 3; i++) {
        int count = 0;
        for (int n = 0; n < FIRES; n++) count += drawn(tried, n).start_s == AUGUST_S + 3600.0 * hours[i];
        check_count(count, 1.0 / 3);
    }
}

static void the_worst_days_are_drawn_evenly_from_their_worst_hours(void) {
    g_auto(trial) windy = in_a_record(false);
    check_starts(&windy, (int[]){3 * 24 + 1, 29 * 24 + 13, 28 * 24 + 13});
    g_auto(trial) dry = in_a_record(true);
    check_starts(&dry, (int[]){3 * 24 + 1, 25 * 24 + 13, 24 * 24 + 13});
    dry.fire.weather.burn_period = "10:00-20:00";
    check_starts(&dry, (int[]){23 * 24 + 13, 25 * 24 + 13, 24 * 24 + 13});
    const bb_drawn_fire fire = drawn(&dry, 0);
    const double day = floor((fire.start_s - AUGUST_S) / 86400);
    CHECK_NEAR(fire.wind_10m_m_s * 3.6, 20 + day, 1e-4);
    CHECK_NEAR(fire.wind_from_deg, 10 * day, 0.06);
    dry.fire.duration_s = 29 * 86400;
    CHECK(refuses(&dry, "without a long gap"));
}

static void dead_fuel_has_followed_the_record_unless_its_moisture_is_stated(void) {
    g_auto(trial) tried = in_a_record(true);
    tried.fire.weather.burn_period = "10:00-20:00";
    REQUIRE(prepare(&tried));
    const double simard_pct = 2.22749 + 0.160107 * 30 - 0.014784 * 68;
    CHECK_NEAR(100 * drawn(&tried, 0).weather.periods[0].weather.moisture.dead_100h_frac,
               simard_pct + (8 - simard_pct) * exp(-4.8), 1e-3);
    CHECK_NEAR(drawn(&tried, 0).dead_1h_pct, 1.03 * simard_pct, 0.05);  // it is about sunrise there
    CHECK(!warns(&tried, "under 24 h"));
    tried.fires.weather_percentile = 0;
    CHECK(prepare(&tried) &&
          warns(&tried, "under 24 h before 2 of"));  // the first, and the one after the gap
    tried.fire.weather.moisture_stated = true;
    REQUIRE(prepare(&tried));
    CHECK(drawn(&tried, 0).dead_1h_pct == 6 &&
          drawn(&tried, 0).weather.periods[0].weather.moisture.dead_100h_frac == 0.08f);
}

static void fosbergs_index_is_100_for_dry_fuel_in_30_mph(void) {
    CHECK_NEAR(bb_fosberg_index(20, 0, 30 * 0.44704 * 1.15), 100, 0.3);
}

int main(void) {
    bb_gis_init();
    g_autofree char *folder = g_dir_make_tmp("draws-XXXXXX", NULL);
    bb_landscape land;
    REQUIRE(folder && g_chdir(folder) == 0 && bb_landscape_init(&land, grid, NULL) == BB_OK);
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        land.fuel[cell] = cell < LAKE_ROWS * SIDE ? BB_FUEL_WATER : 102;
    REQUIRE(bb_fuel_map_init(&map, &land, NULL) == BB_OK);
    RUN(places_are_even_on_ground_that_burns());
    RUN(an_area_counts_by_its_own_size_and_not_by_cells());
    RUN(places_follow_a_coarse_density());
    RUN(no_cell_of_a_fine_density_is_missed());
    RUN(points_are_taken_in_turn());
    RUN(speed_bearing_and_place_are_even_and_independent());
    RUN(a_fire_depends_on_the_seed_and_its_number_and_not_the_count());
    RUN(the_worst_days_are_drawn_evenly_from_their_worst_hours());
    RUN(dead_fuel_has_followed_the_record_unless_its_moisture_is_stated());
    RUN(fosbergs_index_is_100_for_dry_fuel_in_30_mph());
    bb_landscape_free(&land);
    VSIRmdirRecursive(folder);
    return check_summary();
}

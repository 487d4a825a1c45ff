// Wind grids, from their files to the maps of a series.
#include <glib/gstdio.h>

#include "gis/crs.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/weather.h"
#include "tests/check.h"

#define UTM "EPSG:32618"
#define ALBERS "EPSG:5070"  // whose north is 14 degrees off in Vermont
#define LON_DEG (-72.7)
#define LAT_DEG 44.0
#define FOLDER "/vsimem/"

enum { SIDE = 20 };

typedef float field(int column, int row);

static float ten(int column, int row) {
    (void)column, (void)row;
    return 10;
}

static float rising(int column, int row) {
    return 1.0F + (float)column + 0.5F * (float)row;
}

static float westerly(int column, int row) {
    return 27 * ten(column, row);
}

static float either_side_of_north(int column, int row) {
    return (column + row) % 2 ? 359 : 1;
}

// Centred so many cells east of the site.
static void write_raster(const char *path, const char *crs, double cell, double shift_cells, field *value) {
    double x = 0, y = 0;
    REQUIRE(bb_crs_from_lonlat(crs, LON_DEG, LAT_DEG, &x, &y, NULL) == BB_OK);
    g_auto(OGRSpatialReferenceH) parsed = NULL;
    REQUIRE(bb_crs_parse(crs, &parsed, NULL) == BB_OK);
    g_auto(GDALDatasetH) raster =
        GDALCreate(GDALGetDriverByName("GTiff"), path, SIDE, SIDE, 1, GDT_Float32, NULL);
    GDALSetSpatialRef(raster, parsed);
    GDALSetGeoTransform(
        raster, (double[]){x + (shift_cells - SIDE / 2.0) * cell, cell, 0, y + SIDE / 2.0 * cell, 0, -cell});
    float values[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) values[i] = value(i % SIDE, i / SIDE);
    REQUIRE(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 0, 0, SIDE, SIDE, values, SIDE, SIDE,
                         GDT_Float32, 0, 0) == CE_None);
}

static void write_pair(const char *crs, double cell, double shift_cells, field *speed, field *direction) {
    write_raster(FOLDER "vel.tif", crs, cell, shift_cells, speed);
    write_raster(FOLDER "ang.tif", crs, cell, shift_cells, direction);
}

typedef struct {
    bb_status status;
    bb_error err;
    bb_fire_weather weather;
    json_t *report;
} outcome;

static void clear_outcome(outcome *got) {
    bb_fire_weather_free(&got->weather);
    json_decref(got->report);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, clear_outcome)

// On 3 x 3 km.
static outcome prepare(const char *crs, const char *speeds, const char *directions) {
    bb_weather_site site = {.crs_wkt = crs};
    REQUIRE(bb_crs_from_lonlat(crs, LON_DEG, LAT_DEG, &site.east_m, &site.north_m, NULL) == BB_OK);
    site.grid = (bb_grid){100, 100, 30, site.east_m - 1500, site.north_m + 1500};
    bb_weather_def def = bb_default_weather_def();
    def.wind_grids[0] = speeds;
    def.wind_grids[1] = directions;
    def.wind_units = BB_WIND_IN_M_S;
    def.wind_height = BB_WIND_AT_10_M;
    outcome got = {.report = bb_report_new()};
    got.status = bb_fire_weather_prepare(&def, &site, 3600, &got.weather, got.report, &got.err);
    return got;
}

static outcome prepare_pair(const char *crs) {
    return prepare(crs, FOLDER "vel.tif", FOLDER "ang.tif");
}

static const bb_wind_map *map_of(const outcome *got) {
    if (got->status != BB_OK) puts(got->err.message);
    REQUIRE(got->status == BB_OK && got->weather.series.count == 1);
    return got->weather.series.periods[0].wind_map;
}

static void check_uniform(const bb_wind_map *map, double speed_m_s, double from_grid_deg,
                          double tolerance_m_s) {
    double worst_m_s = 0;
    for (size_t cell = 0; cell < bb_grid_cells(map->grid); cell++) {
        const double error_m_s = hypot(map->east_m_s[cell] + speed_m_s * sin(from_grid_deg * G_PI / 180),
                                       map->south_m_s[cell] - speed_m_s * cos(from_grid_deg * G_PI / 180));
        if (!(error_m_s <= worst_m_s)) worst_m_s = isnan(error_m_s) ? INFINITY : error_m_s;
    }
    CHECK_NEAR(worst_m_s, 0, tolerance_m_s);
}

static void in_the_same_crs_each_cell_keeps_its_place_and_wind(void) {
    write_pair(UTM, 200, 0, rising, westerly);
    g_auto(outcome) got = prepare_pair(UTM);
    const bb_wind_map *map = map_of(&got);
    REQUIRE(map->grid.nx == 16 && map->grid.ny == 16 && map->grid.cell_m == 200);
    for (int cell = 0; cell < 16 * 16; cell++) {
        CHECK_NEAR(map->east_m_s[cell], rising(cell % 16 + 2, cell / 16 + 2), 1e-4);
        CHECK_NEAR(map->south_m_s[cell], 0, 1e-4);
    }
    CHECK(json_array_size(json_object_get(got.report, "warnings")) == 0);
}

// Meridians converge by sin(latitude) a degree in UTM, and by the cone's constant in Albers.
static void a_bearing_turns_with_the_north_of_its_crs(void) {
    const double utm_north_deg = -(LON_DEG + 75) * sin(LAT_DEG * G_PI / 180),
                 albers_north_deg = -(LON_DEG + 96) * 0.6029;
    write_pair(UTM, 300, 0, ten, westerly);
    g_auto(outcome) from_utm = prepare_pair(ALBERS);
    check_uniform(map_of(&from_utm), 10, 270 - utm_north_deg + albers_north_deg, 0.02);
    write_pair(BB_CRS_LONLAT, 0.005, 0, ten, westerly);
    g_auto(outcome) from_degrees = prepare_pair(ALBERS);
    check_uniform(map_of(&from_degrees), 10, 270 + albers_north_deg, 0.02);
}

static void bearings_either_side_of_north_mix_to_north(void) {
    write_pair(BB_CRS_LONLAT, 0.005, 0, ten, either_side_of_north);
    g_auto(outcome) got = prepare_pair(UTM);
    check_uniform(map_of(&got), 10, got.weather.true_north_deg, 0.2);
}

static void a_grid_that_falls_short_is_named_with_its_cover(void) {
    write_pair(UTM, 300, 9, ten, westerly);
    g_auto(outcome) partly = prepare_pair(UTM);
    check_uniform(map_of(&partly), 10, 270, 1e-3);
    const char *warning = json_string_value(json_array_get(json_object_get(partly.report, "warnings"), 0));
    CHECK(warning && strstr(warning, "vel.tif covers 60% of the map") && strstr(warning, "and the map x"));
    write_pair(UTM, 300, 100, ten, westerly);
    g_auto(outcome) apart = prepare_pair(UTM);
    CHECK(apart.status == BB_BAD_INPUT && strstr(apart.err.message, "vel.tif covers 0% of the map"));
}

static void rasters_that_are_no_pair_are_refused(void) {
    write_pair(UTM, 300, 0, ten, westerly);
    g_auto(outcome) swapped = prepare(UTM, FOLDER "ang.tif", FOLDER "vel.tif");
    CHECK(swapped.status == BB_BAD_INPUT && strstr(swapped.err.message, "speeds first"));
    write_raster(FOLDER "ang.tif", UTM, 300, 1, westerly);
    g_auto(outcome) shifted = prepare_pair(UTM);
    CHECK(shifted.status == BB_BAD_INPUT && strstr(shifted.err.message, "not on the same cells"));
}

static void a_list_from_another_machine_finds_the_grids_beside_it(void) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    REQUIRE(folder);
    g_autofree char *list = g_build_filename(folder, "a.atm", NULL),
                    *speeds = g_build_filename(folder, "a vel.tif", NULL);
    g_autofree char *directions = g_build_filename(folder, "a ang.tif", NULL);
    write_raster(speeds, UTM, 300, 0, ten);
    write_raster(directions, UTM, 300, 0, westerly);
    REQUIRE(g_file_set_contents(list,
                                "WINDS_AND_CLOUDS\r\n8 10 1200 C:\\My wind\\a vel.tif C:\\My wind\\a ang.tif "
                                "a cld.tif\r\n8 10 1300 later_vel.tif later_ang.tif\r\n",
                                -1, NULL));
    g_auto(outcome) got = prepare(UTM, list, NULL);
    check_uniform(map_of(&got), 10, 270, 1e-3);
    CHECK(g_remove(list) + g_remove(speeds) + g_remove(directions) + g_rmdir(folder) == 0);
}

int main(void) {
    bb_gis_init();
    RUN(in_the_same_crs_each_cell_keeps_its_place_and_wind());
    RUN(a_bearing_turns_with_the_north_of_its_crs());
    RUN(bearings_either_side_of_north_mix_to_north());
    RUN(a_grid_that_falls_short_is_named_with_its_cover());
    RUN(rasters_that_are_no_pair_are_refused());
    RUN(a_list_from_another_machine_finds_the_grids_beside_it());
    return check_summary();
}

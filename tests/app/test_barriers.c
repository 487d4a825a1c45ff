// Stored roads and water as the ground that the models get, against exact geometry.
#include <string.h>

#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/forest/trees.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/barriers.h"
#include "tests/check.h"

static const bb_grid map = {.nx = 10, .ny = 10, .cell_m = 100, .west_m = 0, .north_m = 1000};

static OGRGeometryH drawn(const char *wkt) {
    OGRGeometryH geometry = NULL;
    REQUIRE(OGR_G_CreateFromWkt((char **)&wkt, NULL, &geometry) == OGRERR_NONE);
    return geometry;
}

// A project that is never committed, so that closing it leaves no file.
static bb_db *project_with(bb_barrier_kind kind, double width_m, const char *const *wkts) {
    bb_landscape land;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_landscape_init(&land, map, NULL) == BB_OK && bb_crs_parse("EPSG:3857", &crs, NULL) == BB_OK);
    land.crs_wkt = bb_crs_to_wkt(crs);
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "barriers.gpkg", NULL);
    bb_db *db = NULL;
    REQUIRE(bb_db_create(path, &(bb_db_contents){.land = &land, .plots = bb_plot_grid_for(map, 1)}, &db,
                         NULL) == BB_OK);
    bb_landscape_free(&land);
    g_autoptr(GArray) rows = bb_barrier_rows_new();
    for (; *wkts; wkts++)
        g_array_append_vals(rows, &(bb_barrier_row){.geometry = drawn(*wkts), .width_m = width_m}, 1);
    REQUIRE(bb_db_replace_barriers(db, kind, rows, NULL) == BB_OK);
    return db;
}

static GArray *barriers_in(bb_db *db, bb_extent extent, size_t warnings) {
    json_auto_t *report = bb_report_new();
    GArray *barriers = NULL;
    REQUIRE(bb_barriers_read(db, extent, &barriers, report, NULL) == BB_OK);
    CHECK(json_array_size(json_object_get(report, "warnings")) == warnings);
    return barriers;
}

static void a_line_covers_its_length_times_its_width_and_two_half_discs(void) {
    g_autoptr(bb_db) db =
        project_with(BB_BARRIER_ROAD, 6, (const char *[]){"MULTILINESTRING ((100 100, 400 500))", NULL});
    g_autoptr(GArray) barriers = barriers_in(db, bb_grid_extent(map), 0);
    REQUIRE(barriers->len == 1);
    const bb_barrier *road = &g_array_index(barriers, bb_barrier, 0);
    CHECK(road->kind == BB_BARRIER_ROAD && road->id == 1 &&
          OGR_G_GetGeometryType(road->area) == wkbMultiPolygon);
    CHECK_NEAR(OGR_G_Area(road->area), 500 * 6 + G_PI * 9, 1);
    CHECK_NEAR(OGR_G_Length(road->lines), 500, 1e-9);
}

static void lines_that_meet_keep_their_width(int angle_deg) {
    const double angle_rad = angle_deg * G_PI / 180;
    g_autofree char *second = g_strdup_printf("LINESTRING (500 500, %f %f)", 500 + 200 * cos(angle_rad),
                                              500 + 200 * sin(angle_rad));
    g_autoptr(bb_db) db =
        project_with(BB_BARRIER_ROAD, 4, (const char *[]){"LINESTRING (300 470, 500 500)", second, NULL});
    g_autoptr(GArray) barriers = barriers_in(db, bb_grid_extent(map), 0);
    REQUIRE(barriers->len == 2);
    g_auto(OGRGeometryH) both =
        OGR_G_Union(g_array_index(barriers, bb_barrier, 0).area, g_array_index(barriers, bb_barrier, 1).area);
    g_auto(OGRGeometryH) edge = OGR_G_Boundary(both);
    g_auto(OGRGeometryH) junction = drawn("POINT (500 500)");
    CHECK(OGR_G_Contains(both, junction) && OGR_G_Distance(edge, junction) > 0.98 * 2);
}

static void a_road_touches_the_extent_by_its_width(void) {
    g_autoptr(bb_db) db =
        project_with(BB_BARRIER_ROAD, 20,
                     (const char *[]){"LINESTRING (520 0, 520 900)", "LINESTRING (505 0, 505 900)", NULL});
    g_autoptr(GArray) barriers = barriers_in(db, (bb_extent){0, 0, 500, 500}, 0);
    CHECK(barriers->len == 1 && g_array_index(barriers, bb_barrier, 0).id == 2);
}

static void a_crossed_polygon_is_mended_and_a_point_is_named(void) {
    g_autoptr(bb_db) db =
        project_with(BB_BARRIER_WATER, NAN,
                     (const char *[]){"POINT (5 5)", "POLYGON ((0 0, 100 100, 100 0, 0 100, 0 0))", NULL});
    g_autoptr(GArray) barriers = barriers_in(db, bb_grid_extent(map), 1);
    REQUIRE(barriers->len == 1);
    const bb_barrier *lake = &g_array_index(barriers, bb_barrier, 0);
    CHECK(lake->kind == BB_BARRIER_WATER && OGR_G_IsValid(lake->area) && OGR_G_IsEmpty(lake->lines));
    CHECK_NEAR(OGR_G_Area(lake->area), 5000, 1e-6);
}

static void a_line_with_an_impossible_width_is_refused(double width_m) {
    g_autoptr(bb_db) db =
        project_with(BB_BARRIER_WATER, width_m, (const char *[]){"LINESTRING (1 1, 9 9)", NULL});
    json_auto_t *report = bb_report_new();
    GArray *barriers = NULL;
    bb_error err = {""};
    CHECK(bb_barriers_read(db, bb_grid_extent(map), &barriers, report, &err) == BB_BAD_INPUT && !barriers);
    CHECK(strstr(err.message, "layer 'water': feature 1") && strstr(err.message, "width_m"));
}

int main(void) {
    bb_gis_init();
    RUN(a_line_covers_its_length_times_its_width_and_two_half_discs());
    for (int angle_deg = 10; angle_deg < 360; angle_deg += 70)
        RUN(lines_that_meet_keep_their_width(angle_deg));
    RUN(a_road_touches_the_extent_by_its_width());
    RUN(a_crossed_polygon_is_mended_and_a_point_is_named());
    RUN(a_line_with_an_impossible_width_is_refused(NAN));
    RUN(a_line_with_an_impossible_width_is_refused(-4));
    RUN(a_line_with_an_impossible_width_is_refused(5000));
    return check_summary();
}

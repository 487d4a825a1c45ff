// The cells in reach of assets against GEOS's distances, and a layer that a user has edited.
#include <string.h>

#include "db/connection.h"
#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/forest/trees.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/assets.h"
#include "tests/check.h"

enum { TOWN_ROWS = 10 };
static const bb_grid map = {.nx = 30, .ny = 20, .cell_m = 30, .west_m = 0, .north_m = 600};

// Grass, but for a town along the north. It is never committed, so that closing it leaves no file.
static bb_db *project_with(const char *const *wkts) {
    bb_landscape land;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_landscape_init(&land, map, NULL) == BB_OK && bb_crs_parse("EPSG:3857", &crs, NULL) == BB_OK);
    land.crs_wkt = bb_crs_to_wkt(crs);
    for (int cell = 0; cell < map.nx * map.ny; cell++) land.fuel[cell] = cell < TOWN_ROWS * map.nx ? 91 : 102;
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "assets.gpkg", NULL);
    bb_db *db = NULL;
    REQUIRE(bb_db_create(path, &(bb_db_contents){.land = &land, .plots = bb_plot_grid_for(map, 1)}, &db,
                         NULL) == BB_OK);
    bb_landscape_free(&land);
    g_autoptr(GArray) rows = bb_asset_rows_new();
    for (; *wkts; wkts++) {
        bb_asset_row row = {.numbers = {200, 10, 25, 40, 60, 80, 100}};
        char *wkt = (char *)*wkts;
        REQUIRE(OGR_G_CreateFromWkt(&wkt, NULL, &row.geometry) == OGRERR_NONE);
        g_array_append_val(rows, row);
    }
    REQUIRE(bb_db_replace_assets(db, rows, NULL) == BB_OK);
    return db;
}

static void a_cell_lists_exactly_the_assets_within_the_distance(double distance_m) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, "POINT (301 299)", "MULTIPOINT (5 5, -40 310, 5000 5000)",
        "LINESTRING (100 101, 700 101, 700 502)",
        "POLYGON ((-99 -99, 801 13, 871 581, 11 531, -99 -99), (203 152, 611 163, 622 443, 214 434, 203 "
        "152))",
        "GEOMETRYCOLLECTION (POINT (44 44), POLYGON ((401 401, 408 401, 408 409, 401 401)))", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int n = 0; n < 40; n++) {
        double ends[4];
        for (int i = 0; i < 4; i++) ends[i] = g_rand_double_range(random, -200, 1000);
        g_autofree char *line =
            g_strdup_printf("LINESTRING (%f %f, %f %f)", ends[0], ends[1], ends[2], ends[3]);
        g_strv_builder_add(builder, line);
    }
    g_auto(GStrv) wkts = g_strv_builder_end(builder);
    g_autoptr(bb_db) db = project_with((const char *const *)wkts);
    json_auto_t *report = bb_report_new();
    g_auto(bb_assets) assets = {0};
    REQUIRE(bb_assets_read(db, distance_m, &assets, report, NULL) == BB_OK && assets.map.count == 45);
    int wrong = 0;
    for (int cell = 0; cell < map.nx * map.ny; cell++) {
        const int row = cell / map.nx;
        const double west_m = cell % map.nx * map.cell_m, north_m = map.north_m - row * map.cell_m;
        g_auto(OGRGeometryH) square =
            bb_geometry_of_extent((bb_extent){west_m, north_m - map.cell_m, west_m + map.cell_m, north_m});
        const int32_t *list = assets.map.lists + assets.map.list_of_cell[cell];
        int found = 0;
        for (int i = 0; i < (int)assets.count; i++)
            if (OGR_G_Distance(square, assets.items[i].geometry) <= distance_m)
                wrong += ++found > list[0] || list[found] != i;
        wrong += found != list[0];
    }
    CHECK(wrong == 0);
}

static bool warns(const json_t *report, const char *words) {
    g_autofree char *text = json_dumps(report, 0);
    return strstr(text, words);
}

static void edits_are_checked_when_the_layer_is_read(void) {
    g_autoptr(bb_db) db = project_with(
        (const char *[]){"POINT (100 100)", "POINT (100 100)", "POINT (100 340)", "POINT (100 360)", NULL});
    REQUIRE(bb_db_execute(db,
                          "UPDATE assets SET geom = NULL WHERE id = 1; UPDATE assets SET value = NULL WHERE "
                          "id = 3; UPDATE assets SET name = 'Mill' WHERE id = 4",
                          NULL) == BB_OK);
    json_auto_t *report = bb_report_new();
    g_auto(bb_assets) assets = {0};
    REQUIRE(bb_assets_read(db, 50, &assets, report, NULL) == BB_OK && assets.count == 3);
    CHECK(assets.items[0].id == 2 && assets.items[0].loss_frac[1] == 0.25f);
    CHECK(assets.map.loss[1] == 50 && assets.map.loss[BB_FLAME_CLASSES + 1] == 0.25);
    CHECK(warns(report, "left out: 1") && warns(report, "blank value"));
    CHECK(warns(report, "1 of the 3 assets") && warns(report, "(feature 4 'Mill')"));

    const char *const spoilers[][2] = {{"loss_pct_6 = 101", "loss_pct_6 of feature 2"},
                                       {"value = 'much'", "value of feature 2"},
                                       {"value = -1", "value of feature 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spoilers); i++) {
        g_autofree char *edit = g_strconcat("UPDATE assets SET ", spoilers[i][0], NULL);
        bb_error err;
        bb_assets_free(&assets);
        REQUIRE(bb_db_execute(db, edit, NULL) == BB_OK);
        CHECK(bb_assets_read(db, 50, &assets, report, &err) == BB_BAD_INPUT &&
              strstr(err.message, spoilers[i][1]));
    }
}

static void no_assets_make_no_map(void) {
    g_autoptr(bb_db) db = project_with((const char *[]){NULL});
    g_auto(bb_assets) assets = {0};
    CHECK(bb_assets_read(db, 50, &assets, NULL, NULL) == BB_OK && assets.count == 0 &&
          !assets.map.list_of_cell);
}

int main(void) {
    bb_gis_init();
    RUN(a_cell_lists_exactly_the_assets_within_the_distance(0));
    RUN(a_cell_lists_exactly_the_assets_within_the_distance(12.3));
    RUN(a_cell_lists_exactly_the_assets_within_the_distance(100.7));
    RUN(edits_are_checked_when_the_layer_is_read());
    RUN(no_assets_make_no_map());
    return check_summary();
}

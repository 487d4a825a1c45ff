// A made-up project for the tests of the viewer's back end: 900 m of wooded hills, with a pond and a road.
#ifndef BACKBURN_TESTS_VIEW_SITE_H
#define BACKBURN_TESTS_VIEW_SITE_H

#include <glib/gstdio.h>

#include "backburn/backburn.h"
#include "gis/crs.h"
#include "src/forest/plots.h"
#include "src/workflow/common/report.h"
#include "src/workflow/view/live_fire.h"
#include "tests/core/forest_scene.h"

#define SITE_CRS "EPSG:32613"
#define SITE_WEST_M 484270.3  // its middle is in Golden, Colorado
#define SITE_NORTH_M 4399650.7

static char *site_folder;
static GPtrArray *site_paths;
static bb_error err;

#define SUCCEEDS(call) REQUIRE((call) == BB_OK || puts(err.message) < 0)
#define REFUSED(call, words) CHECK(((call) != BB_OK && strstr(err.message, (words))) || puts(err.message) < 0)

// It lasts until the site is removed.
static inline const char *site_path(const char *name) {
    g_ptr_array_add(site_paths, g_build_filename(site_folder, name, NULL));
    return site_paths->pdata[site_paths->len - 1];
}

// East and south of the map's corner.
static inline bb_map_point at(double x_m, double y_m) {
    return (bb_map_point){SITE_WEST_M + x_m, SITE_NORTH_M - y_m};
}

// One feature: a line through the points, or a polygon if it ends where it began.
static inline const char *site_shape(const char *name, const char *fields, const bb_map_point *points,
                                     int count) {
    const bool is_closed =
        points[0].east_m == points[count - 1].east_m && points[0].north_m == points[count - 1].north_m;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text,
        "{\"type\": \"FeatureCollection\", \"crs\": {\"type\": \"name\", \"properties\": {\"name\": "
        "\"" SITE_CRS "\"}}, "
        "\"features\": [{\"type\": \"Feature\", \"properties\": {%s}, \"geometry\": {\"type\": %s",
        fields, is_closed ? "\"Polygon\", \"coordinates\": [[" : "\"LineString\", \"coordinates\": [");
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s[%.17g, %.17g]", i ? ", " : "", points[i].east_m, points[i].north_m);
    g_string_append(text, is_closed ? "]]}}]}" : "]}}]}");
    const char *path = site_path(name);
    REQUIRE(g_file_set_contents(path, text->str, -1, NULL));
    return path;
}

static inline const char *site_box(const char *name, const char *fields, double left_m, double top_m,
                                   double right_m, double bottom_m) {
    return site_shape(name, fields,
                      (bb_map_point[]){at(left_m, top_m), at(right_m, top_m), at(right_m, bottom_m),
                                       at(left_m, bottom_m), at(left_m, top_m)},
                      5);
}

// The pond is the second cell of the second row.
static inline const char *site_project(const char *name, const char *crs_name, double west_m) {
    enum { SIDE = 30 };
    bb_landscape land = scene_land(SIDE, SIDE, 30, (scene_canopy){BB_SPECIES_CONIFER, 0.6f, 16, 1.5f, 0.2f});
    land.grid.west_m = west_m, land.grid.north_m = SITE_NORTH_M;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            land.elevation_m[j * SIDE + i] = (float)(1800 + 25 * sin(0.3 * i) * cos(0.2 * j));
    land.fuel[SIDE + 1] = BB_FUEL_WATER;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    SUCCEEDS(bb_crs_parse(crs_name, &crs, &err));
    land.crs_wkt = bb_crs_to_wkt(crs);
    bb_stand_table table = scene_stands(&land);
    const bb_db_contents contents = {
        &land, bb_species_by_id(1), 1, table.stands, table.count, .plots = bb_plot_grid_for(land.grid, 1)};
    g_autoptr(bb_db) db = NULL;
    const char *path = site_path(name);
    SUCCEEDS(bb_db_create(path, &contents, &db, &err));
    SUCCEEDS(bb_db_write_import_report(db, "{}", &err));
    SUCCEEDS(bb_db_commit(db, &err));
    bb_stand_table_free(&table);
    bb_landscape_free(&land);
    return path;
}

// The road runs from west to east, 500 m down the map. The plan "thinned" thins and prunes 150 x 120 m near
// the middle.
static inline const char *site_make(void) {
    site_folder = g_dir_make_tmp("backburn-view-XXXXXX", NULL);
    site_paths = g_ptr_array_new_with_free_func(g_free);
    bb_import_def import = bb_default_import_def();
    import.project = site_project("site.gpkg", SITE_CRS, SITE_WEST_M);
    import.roads =
        site_shape("road.geojson", "\"width_m\": 6", (bb_map_point[]){at(0, 495), at(900, 505)}, 2);
    SUCCEEDS(bb_import(&import, NULL, &err));
    bb_plan_def plan = bb_default_plan_def();
    plan.project = import.project, plan.name = "thinned";
    plan.source =
        site_box("thinned.geojson", "\"action\": \"thin+prune\", \"to_cover_pct\": 40, \"prune_height_m\": 3",
                 380, 340, 530, 460);
    SUCCEEDS(bb_plan_add(&plan, NULL, &err));
    return import.project;
}

static inline void site_remove(void) {
    CHECK(VSIRmdirRecursive(site_folder) == 0);
    g_free(site_folder);
    g_ptr_array_unref(site_paths);
}

static inline bb_run_def site_def(const char *project, bb_fire_model model, double duration_s) {
    bb_run_def def = bb_default_run_def();
    def.project = project, def.no_record = true;
    def.fire.model = model, def.fire.duration_s = duration_s, def.fire.threads = 1;
    def.fire.weather.wind_m_s = 10, def.fire.weather.wind_from_deg = 280;
    bb_fuel_moisture_named("very-dry", &def.fire.weather.moisture);
    if (model == BB_MODEL_COUPLED) def.fire.window_m = 200, def.fire.air_cell_m = 20;
    return def;
}

static inline bb_world *site_open(const bb_run_def *def) {
    json_auto_t *report = bb_report_new();
    bb_world *world;
    SUCCEEDS(bb_world_open(def, &world, report, &err));
    return world;
}

static inline bb_draft *site_draft(const bb_world *world, const char *plan) {
    json_auto_t *report = bb_report_new();
    bb_draft *draft;
    SUCCEEDS(bb_draft_read(world, plan, &draft, report, &err));
    return draft;
}

// As the command line would give it.
static inline bb_ignition site_place(bb_map_point point, double after_s) {
    bb_ignition place = {.after_s = after_s};
    SUCCEEDS(bb_crs_to_lonlat(SITE_CRS, point.east_m, point.north_m, &place.lon_deg, &place.lat_deg, &err));
    return place;
}

#endif

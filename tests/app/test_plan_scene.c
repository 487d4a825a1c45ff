// A plan's zones against exact geometry, and one coupled fire through it.
#include <glib/gstdio.h>

#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/forest/plots.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/barriers.h"
#include "src/workflow/scene/coupled_scene.h"
#include "src/workflow/scene/fire_settings.h"
#include "tests/core/forest_scene.h"

static bb_db *db;
static bb_landscape land;

// 240 m of conifers over TU5, north and east of the origin.
static void open_project(const char *path) {
    land = scene_land(8, 8, 30, (scene_canopy){BB_SPECIES_CONIFER, 0.6f, 18, 6, 0.1f});
    land.grid.west_m = 0, land.grid.north_m = 240;
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_crs_parse("EPSG:3857", &crs, NULL) == BB_OK);
    land.crs_wkt = bb_crs_to_wkt(crs);
    bb_stand_table table = scene_stands(&land);
    const bb_db_contents contents = {.land = &land,
                                     .species = bb_species_by_id(1),
                                     .species_count = 1,
                                     .stands = table.stands,
                                     .stand_count = table.count,
                                     .plots = bb_plot_grid_for(land.grid, 1)};
    REQUIRE(bb_db_create(path, &contents, &db, NULL) == BB_OK && bb_db_commit(db, NULL) == BB_OK);
    bb_db_close(db);
    bb_stand_table_free(&table);
    REQUIRE(bb_db_open(path, BB_DB_READ, &db, NULL) == BB_OK);
}

static OGRGeometryH drawn(const char *wkt) {
    OGRGeometryH geometry = NULL;
    REQUIRE(OGR_G_CreateFromWkt((char **)&wkt, NULL, &geometry) == OGRERR_NONE);
    return geometry;
}

// Of strips 20 m wide: an action and a line for each, ending in NULL.
static bb_plan_shape plan_of(const char *const *words) {
    g_autoptr(GArray) treatments = bb_treatments_new();
    for (; *words; words += 2) {
        const bb_treatment added = {.id = treatments->len + 1,
                                    .geometry = drawn(words[1]),
                                    .action = g_strdup(words[0]),
                                    .width_m = 20,
                                    .to_cover_pct = 30,
                                    .to_stems_ha = NAN,
                                    .prune_height_m = 10,
                                    .crew = BB_NO_CREW};
        g_array_append_val(treatments, added);
    }
    json_auto_t *report = bb_report_new();
    bb_plan_shape shape;
    REQUIRE(bb_plan_shape_make(db, "a", "a test", treatments, NULL, &shape, report, NULL) == BB_OK);
    return shape;
}

static void crossing_strips_make_disjoint_zones(void) {
    g_auto(bb_plan_shape) shape = plan_of(
        (const char *[]){"thin", "LINESTRING (0 100, 200 100)", "prune", "LINESTRING (50 0, 50 300)", "clear",
                         "LINESTRING (150 50, 150 150)", "thin", "LINESTRING (500 0, 600 0)", NULL});
    CHECK_NEAR(OGR_G_Area(shape.cleared), 100 * 20, 1e-6);
    CHECK(shape.parts->len == 3 && g_array_index(shape.parts, bb_plan_part, 2).is_barrier);
    CHECK_NEAR(OGR_G_Length(g_array_index(shape.parts, bb_plan_part, 1).lines), 240, 1e-6);
    REQUIRE(shape.zones->len == 3);
    double all_m2 = OGR_G_Area(shape.cleared);
    for (guint i = 0; i < shape.zones->len; i++) {
        const bb_plan_zone zone = g_array_index(shape.zones, bb_plan_zone, i);
        const bool thins = zone.prescription.to_cover_frac == 0.3f, prunes = zone.prescription.prune_m == 10;
        CHECK_NEAR(OGR_G_Area(zone.area), 20 * (thins && prunes ? 20 : thins ? 160 : 220), 1e-6);
        all_m2 += OGR_G_Area(zone.area);
    }
    CHECK_NEAR(all_m2, OGR_G_Area(shape.area), 1e-6);
}

typedef struct {
    double lit_m2, foliage_kg;
} outcome;

static outcome burn_at(const char *wkt, const bb_plan_shape *plan, float crown_base_factor) {
    bb_fire_def def = bb_default_fire_def();
    def.window_m = 100, def.duration_s = 40, def.threads = 1;
    g_auto(OGRGeometryH) ignition = drawn(wkt);
    g_autoptr(GArray) barriers = g_array_new(FALSE, FALSE, sizeof(bb_barrier));
    const bb_weather weather = {.wind_10m_m_s = 10,
                                .wind_from_grid_deg = 270,
                                .moisture = {0.03f, 0.04f, 0.05f, 0.3f, 0.6f},
                                .foliar_moisture_frac = 1};
    const bb_coupled_fire fire = {.land = &land,
                                  .def = &def,
                                  .ignition = ignition,
                                  .barriers = barriers,
                                  .plan = plan,
                                  .weather = {&(bb_weather_period){.weather = weather, .air_c = 25}, 1, NULL},
                                  .seed = 1,
                                  .crown_base_factor = crown_base_factor};
    bb_burn burn;
    bb_coupled_run_facts facts;
    REQUIRE(bb_coupled_fire_burn(db, &fire, &burn, &facts, NULL) == BB_OK);
    CHECK(burn.grid.nx == 50 && burn.grid.ny == 50);
    outcome seen = {0, facts.foliage_burned_kg};
    for (size_t cell = 0; cell < bb_grid_cells(burn.grid); cell++)
        seen.lit_m2 += 4 * (burn.arrival_s[cell] == 0);
    bb_burn_free(&burn);
    return seen;
}

static void a_point_lights_a_disc_unless_the_plan_clears_it(void) {
    g_auto(bb_plan_shape) shape = plan_of((const char *[]){"clear", "LINESTRING (112 0, 112 240)", NULL});
    CHECK_RELATIVE(burn_at("POINT (121 121)", NULL, 1).lit_m2, G_PI * 25, 0.2);
    CHECK_NEAR(burn_at("POINT (121 121)", &shape, 1).lit_m2, 0, 0);
}

// This surface fire lies between Van Wagner's thresholds for crowns from 3 m and from 6 m.
static void halved_crown_bases_torch_unless_they_are_pruned(void) {
    const char *line = "LINESTRING (120 90, 120 150)";
    g_auto(bb_plan_shape) shape = plan_of((const char *[]){"prune", "LINESTRING (120 0, 120 240)", NULL});
    CHECK(burn_at(line, NULL, 1).foliage_kg == 0);
    CHECK(burn_at(line, NULL, 0.5f).foliage_kg > 100);
    CHECK(burn_at(line, &shape, 0.5f).foliage_kg == 0);
}

int main(void) {
    bb_gis_init();
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "site.gpkg", NULL);
    open_project(path);
    RUN(crossing_strips_make_disjoint_zones());
    RUN(a_point_lights_a_disc_unless_the_plan_clears_it());
    RUN(halved_crown_bases_torch_unless_they_are_pruned());
    bb_db_close(db);
    bb_landscape_free(&land);
    g_remove(path);
    g_rmdir(folder);
    return check_summary();
}

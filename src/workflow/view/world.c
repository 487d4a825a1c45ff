#include "db/rasters.h"
#include "gis/crs.h"
#include "gis/geometry.h"
#include "src/workflow/common/map_memory.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/store.h"
#include "src/workflow/run/state.h"
#include "src/workflow/scene/coupled_air.h"
#include "src/workflow/view/world_rest.h"
#include "src/workflow/weather/source.h"

#define USUAL_WIND_KM_H 20
#define USUAL_WIND_FROM_DEG 270
#define USUAL_FRONT_S (6 * 3600)
#define USUAL_COUPLED_S (30 * 60)
#define USUAL_CELLS_S (2 * 3600)
#define NORTHERN_SUMMER "2025-07-15T14:00"
#define SOUTHERN_SUMMER "2025-01-15T14:00"

#define BYTES_PER_CELL 120  // of the layers, one fire and its history

static void assume_settings(bb_world *world) {
    bb_fire_def *fire = &world->def.fire;
    bb_weather_def *weather = &fire->weather;
    world->wind_assumed = !weather->file && !weather->wind_grids[0] && isnan(weather->wind_m_s);
    if (world->wind_assumed) {
        weather->wind_m_s = USUAL_WIND_KM_H / BB_KM_H_PER_M_S;
        if (isnan(weather->wind_from_deg)) weather->wind_from_deg = USUAL_WIND_FROM_DEG;
    }
    if (isnan(fire->duration_s))
        fire->duration_s = (double[]){USUAL_FRONT_S, USUAL_COUPLED_S, USUAL_CELLS_S}[fire->model];
}

// Without a record or a burn period the fire does not depend on the hour, but the light does.
static void assume_clock(bb_world *world, double lon_deg, double lat_deg, json_t *report) {
    bb_weather_def *weather = &world->def.fire.weather;
    if (weather->file || (weather->wind_grids[0] && !weather->wind_grids[1])) return;
    const bool has_start = weather->start != NULL;
    if (weather->burn_period && !has_start) return;  // to be refused, as by `run`
    world->start_assumed = !has_start;
    if (!has_start) weather->start = lat_deg < 0 ? SOUTHERN_SUMMER : NORTHERN_SUMMER;
    if (weather->timezone || !isnan(bb_stamp_read(weather->start, BB_YEAR_FIRST).offset_s)) return;
    g_autoptr(GTimeZone) zone = bb_zone_at_offset(bb_solar_zone_s(lon_deg));
    weather->timezone = world->rest->timezone = g_strdup(g_time_zone_get_identifier(zone));
    if (has_start)
        bb_report_warn(report, "No --timezone was given, so --start was taken as UTC%s, by the longitude.",
                       weather->timezone);
}

static bb_status check_size(const bb_db *db, bb_error *err) {
    const bb_grid map = bb_db_grid(db);
    return bb_check_map_memory(bb_db_path(db), map, (bb_memory_need){BYTES_PER_CELL, BYTES_PER_CELL}, "",
                               err);
}

static bb_status read_ground(bb_world *world, bb_db *db, json_t *report, bb_error *err) {
    bb_world_rest *rest = world->rest;
    const bb_extent extent = bb_run_land_extent(bb_db_grid(db));
    world->plots = bb_db_plot_grid(db);
    bb_status status = bb_db_read_import_report(db, &rest->import_report, err);
    if (status == BB_OK) status = bb_db_read_landscape(db, extent, &world->land, err);
    if (status == BB_OK) status = bb_world_read_forest(world, db, err);
    if (status == BB_OK) status = bb_read_stands_of_land(db, &world->land, err);
    if (status == BB_OK) status = bb_barriers_read(db, extent, &world->barriers, report, err);
    if (status == BB_OK) status = bb_buildings_read(db, &world->buildings, report, err);
    if (status != BB_OK) return status;
    rest->barrier_extents = g_new(bb_extent, world->barriers->len);
    for (guint i = 0; i < world->barriers->len; i++)
        rest->barrier_extents[i] = bb_geometry_extent(g_array_index(world->barriers, bb_barrier, i).area);
    return BB_OK;
}

static bb_status read_places(bb_world *world, bb_db *db, json_t *report, bb_extent *lit, bb_error *err) {
    bb_run_state run = {.def = &world->def, .report = report};
    bb_status status = bb_run_read_ignition(&run, db, err);
    if (status == BB_OK) status = bb_run_read_drops(&run, db, err);
    if (run.ignition_parts->len > 0) *lit = bb_geometry_extent(run.ignition);
    OGR_G_DestroyGeometry(run.ignition);
    world->rest->ignition_parts = run.ignition_parts;
    world->rest->drops = run.drops;
    return status;
}

static bb_status read_weather(bb_world *world, bb_extent middle, json_t *report, bb_error *err) {
    bb_world_rest *rest = world->rest;
    const char *crs_wkt = world->land.crs_wkt;
    double lon_deg, lat_deg;
    bb_status status = bb_crs_transform(crs_wkt, BB_CRS_LONLAT, &rest->to_lonlat, err);
    if (status == BB_OK) status = bb_crs_transform(BB_CRS_LONLAT, crs_wkt, &rest->from_lonlat, err);
    if (status == BB_OK)
        status = bb_crs_to_lonlat(crs_wkt, middle.west_m, middle.north_m, &lon_deg, &lat_deg, err);
    if (status != BB_OK) return status;
    assume_clock(world, lon_deg, lat_deg, report);
    const bb_fire_def *fire = &world->def.fire;
    const bb_weather_site site = {crs_wkt, world->land.grid, middle.west_m, middle.north_m, fire->source_crs};
    return bb_fire_weather_prepare(&fire->weather, &site, fire->duration_s, &world->weather, report, err);
}

bb_status bb_world_window(const bb_world *world, bb_extent wanted, bb_grid *window, bool *clipped,
                          bb_error *err) {
    const bb_fire_def *fire = &world->def.fire;
    const bb_status status =
        bb_coupled_window_on(world->land.grid, world->def.project, fire, wanted, window, clipped, err);
    if (status != BB_OK) return status;
    return bb_coupled_check_size(fire, *window,
                                 bb_estimate_tree_count(&world->rest->forest, bb_grid_extent(*window)), err);
}

// Where nothing is lit yet, the settings are tried on the middle of the map, to refuse them before a window
// opens.
static bb_status prepare_coupled(bb_world *world, bb_extent lit, json_t *report, bb_error *err) {
    const bb_fire_def *fire = &world->def.fire;
    bb_extent wanted;
    bb_grid window;
    bool clipped;
    bb_status status = bb_coupled_check_weather(&world->weather.series, err);
    if (status == BB_OK) status = bb_coupled_wanted_window(fire, world->land.crs_wkt, lit, &wanted, err);
    if (status == BB_OK) status = bb_world_window(world, wanted, &window, &clipped, err);
    if (status != BB_OK) return status;
    if (fire->window_file || world->def.ignition_count > 0) world->rest->window = wanted;
    return bb_coupled_read_sounding(fire, &world->land, window, &world->rest->sounding, report, err);
}

static bb_status read_world(bb_world *world, json_t *report, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_project_open(world->def.project, BB_DB_READ, &world->def.fire.forest, &db, err);
    if (status == BB_OK) status = check_size(db, err);
    if (status == BB_OK) status = bb_db_read_states(db, &world->states, err);
    if (status != BB_OK) return status;
    world->def.fire.forest.state = bb_db_state_id(db);
    world->def.fire.forest.year = bb_db_plot_grid(db).year;
    const bb_extent map = bb_grid_extent(bb_db_grid(db));
    const double east_m = (map.west_m + map.east_m) / 2, north_m = (map.south_m + map.north_m) / 2;
    const bb_extent middle = {east_m, north_m, east_m, north_m};
    bb_extent lit = middle;
    status = read_places(world, db, report, &lit, err);
    if (status == BB_OK) status = read_ground(world, db, report, err);
    g_clear_pointer(&db, bb_db_close);
    if (status == BB_OK) status = read_weather(world, middle, report, err);
    return status == BB_OK && world->def.fire.model == BB_MODEL_COUPLED
               ? prepare_coupled(world, lit, report, err)
               : status;
}

bb_status bb_world_open(const bb_run_def *def, bb_world **opened, json_t *report, bb_error *err) {
    *opened = NULL;
    if (!def->project) return bb_fail(err, BB_BAD_USAGE, "give the project");
    if (def->fire.focus) {
        return bb_fail(err, BB_BAD_USAGE,
                       "the viewer burns one model at a time; leave out --focus, or use --model coupled with "
                       "the polygon as --window");
    }
    bb_world *world = g_new0(bb_world, 1);
    world->def = *def;
    world->rest = g_new0(bb_world_rest, 1);
    world->rest->window = bb_no_extent();
    g_mutex_init(&world->rest->transform_lock);
    assume_settings(world);
    bb_gis_init();
    bb_status status = bb_run_check_fire(&world->def, report, err);
    if (status == BB_OK) status = read_world(world, report, err);
    if (status != BB_OK) {
        g_clear_pointer(&world, bb_world_close);
    }
    *opened = world;
    return status;
}

void bb_world_close(bb_world *world) {
    if (!world) return;
    bb_world_rest *rest = world->rest;
    bb_fire_weather_free(&world->weather);
    bb_landscape_free(&world->land);
    g_clear_pointer(&world->barriers, g_array_unref);
    g_clear_pointer(&world->states, g_array_unref);
    bb_buildings_free(&world->buildings);
    g_free(rest->import_report);
    g_free(rest->timezone);
    g_free(rest->barrier_extents);
    g_free((void *)rest->forest.stands);
    g_free(rest->stored_plots);
    g_clear_pointer(&rest->stored_trees, g_array_unref);
    g_clear_pointer(&rest->ignition_parts, g_array_unref);
    g_clear_pointer(&rest->drops, g_array_unref);
    g_free((void *)rest->sounding.levels);
    g_mutex_clear(&rest->transform_lock);
    g_clear_pointer(&rest->to_lonlat, OCTDestroyCoordinateTransformation);
    g_clear_pointer(&rest->from_lonlat, OCTDestroyCoordinateTransformation);
    g_free(rest);
    g_free(world);
}

GArray *bb_world_barriers_in(const bb_world *world, bb_extent extent) {
    GArray *near = g_array_new(FALSE, FALSE, sizeof(bb_barrier));
    for (guint i = 0; i < world->barriers->len; i++) {
        if (bb_extents_meet(world->rest->barrier_extents[i], extent))
            g_array_append_val(near, g_array_index(world->barriers, bb_barrier, i));
    }
    return near;
}

bool bb_world_has_plan(const bb_world *world, const char *name) {
    g_autoptr(bb_db) db = NULL;
    return bb_db_open(world->def.project, BB_DB_READ, &db, NULL) == BB_OK &&
           bb_plan_require(db, name, NULL) == BB_OK;
}

static bool move_point(bb_world_rest *rest, OGRCoordinateTransformationH transform, double *x, double *y) {
    g_mutex_lock(&rest->transform_lock);
    const bool moved = OCTTransform(transform, 1, x, y, NULL);
    g_mutex_unlock(&rest->transform_lock);
    return moved && isfinite(*x) && isfinite(*y);
}

bool bb_world_to_lonlat(const bb_world *world, double east_m, double north_m, double *lon_deg,
                        double *lat_deg) {
    *lon_deg = east_m;
    *lat_deg = north_m;
    return move_point(world->rest, world->rest->to_lonlat, lon_deg, lat_deg);
}

bool bb_world_from_lonlat(const bb_world *world, double lon_deg, double lat_deg, double *east_m,
                          double *north_m) {
    *east_m = lon_deg;
    *north_m = lat_deg;
    return move_point(world->rest, world->rest->from_lonlat, east_m, north_m);
}

bb_sun bb_world_sun(const bb_world *world, double time_s) {
    const bb_weather_source *source = world->weather.source;
    const bb_sun_place sun = bb_sun_at(source->start_s + time_s, source->lon_deg, source->lat_deg);
    return (bb_sun){sun.height_deg, fmod(sun.bearing_deg + source->true_north_deg + 360, 360)};
}

#include "src/workflow/scene/coupled_scene.h"

#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gis/vector.h"
#include "gpu/physics/fuel_model.h"
#include "src/sim/sampling.h"
#include "src/workflow/common/places.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/scene/barriers.h"
#include "src/workflow/scene/coupled_events.h"
#include "src/workflow/scene/fire_settings.h"
#include "src/workflow/scene/front_scene.h"

bb_status bb_coupled_wanted_window(const bb_fire_def *def, const char *crs_wkt, bb_extent lit,
                                   bb_extent *window, bb_error *err) {
    if (def->window_file) {
        g_auto(OGRGeometryH) area = NULL;
        const bb_status status = bb_area_read(def->window_file, def->source_crs, crs_wkt, &area, err);
        if (status == BB_OK) *window = bb_geometry_extent(area);
        return status;
    }
    const double side_m = bb_window_side_m(def);
    if (!(side_m >= BB_COUPLED_MIN_WINDOW_M && side_m <= BB_COUPLED_MAX_WINDOW_M)) {
        return bb_fail(err, BB_BAD_INPUT, "--window is %g; give a value from %g to %g m", side_m,
                       BB_COUPLED_MIN_WINDOW_M, BB_COUPLED_MAX_WINDOW_M);
    }
    const double east_m = (lit.west_m + lit.east_m) / 2, north_m = (lit.south_m + lit.north_m) / 2;
    *window = bb_extent_grown((bb_extent){east_m, north_m, east_m, north_m}, side_m / 2);
    return BB_OK;
}

bb_grid bb_coupled_lattice(bb_grid map) {
    const bb_extent extent = bb_grid_extent(map);
    return (bb_grid){(int)floor((extent.east_m - extent.west_m) / BB_COUPLED_CELL_M + 1e-6),
                     (int)floor((extent.north_m - extent.south_m) / BB_COUPLED_CELL_M + 1e-6),
                     BB_COUPLED_CELL_M, map.west_m, map.north_m};
}

// Empty if it misses the map.
static bb_grid snap_to(bb_grid lattice, bb_extent window, bool *clipped) {
    const double west = round((window.west_m - lattice.west_m) / lattice.cell_m);
    const double north = round((lattice.north_m - window.north_m) / lattice.cell_m);
    const double east = west + round((window.east_m - window.west_m) / lattice.cell_m);
    const double south = north + round((window.north_m - window.south_m) / lattice.cell_m);
    *clipped = west < 0 || north < 0 || east > lattice.nx || south > lattice.ny;
    return bb_grid_cut(lattice, west, north, east, south).grid;
}

bb_coupled_run_def bb_coupled_run_def_of(const bb_fire_def *def, bb_grid window) {
    return (bb_coupled_run_def){.window = window,
                                .modules_per_tree = def->modules_per_tree,
                                .embers_per_tonne = bb_wildfire_rules_of(def).embers_per_tonne,
                                .heated_by_gas = def->heating == BB_HEATING_GAS,
                                .confinement = (float)def->vorticity_confinement,
                                .terrain_wind = def->weather.terrain_wind,
                                .duration_s = def->duration_s,
                                .air_cell_m = def->air_cell_m,
                                .air_top_m = def->air_top_m,
                                .seed = def->seed,
                                .backend = bb_fire_backend(def),
                                .threads = def->threads};
}

bb_status bb_coupled_window_on(bb_grid map, const char *project, const bb_fire_def *def, bb_extent wanted,
                               bb_grid *window, bool *clipped, bb_error *err) {
    *window = snap_to(bb_coupled_lattice(map), wanted, clipped);
    if (bb_grid_cells(*window) > 0) return bb_coupled_check_size(def, *window, 0, err);
    return bb_fail(err, BB_BAD_INPUT,
                   "the --window covers none of the map of %s; draw it around the ignition, or give its "
                   "side in metres",
                   project);
}

bb_status bb_coupled_check_size(const bb_fire_def *def, bb_grid window, size_t trees, bb_error *err) {
    bb_coupled_run_def planned = bb_coupled_run_def_of(def, window);
    planned.tree_count = trees;
    return bb_coupled_run_check(&planned, err);
}

bb_status bb_coupled_window_over(bb_db *db, const bb_fire_def *def, bb_extent wanted, bb_grid *window,
                                 bool *clipped, bb_error *err) {
    double trees = 0;
    bb_status status =
        bb_coupled_window_on(bb_db_grid(db), bb_db_path(db), def, wanted, window, clipped, err);
    // What would fit the memory depends on the trees.
    if (status == BB_OK || status == BB_NO_MEMORY)
        status = bb_project_estimate_trees(db, bb_grid_extent(*window), &trees, err);
    return status == BB_OK ? bb_coupled_check_size(def, *window, (size_t)trees, err) : status;
}

bb_status bb_coupled_window(bb_db *db, const bb_fire_def *def, OGRGeometryH ignition, bb_grid *window,
                            bool *clipped, bb_error *err) {
    bb_extent wanted;
    const bb_status status =
        bb_coupled_wanted_window(def, bb_db_crs_wkt(db), bb_geometry_extent(ignition), &wanted, err);
    return status == BB_OK ? bb_coupled_window_over(db, def, wanted, window, clipped, err) : status;
}

bb_status bb_coupled_check_weather(const bb_weather_series *weather, bb_error *err) {
    for (int n = 0; n < weather->count; n++) {
        if (!weather->periods[n].paused) continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "minute %.0f of the fire is outside the --burn-period, and the model `coupled` cannot "
                       "pause; change --start or --duration, or leave out --burn-period",
                       weather->periods[n].start_s / 60);
    }
    return BB_OK;
}

bb_status bb_coupled_cleared(const GArray *barriers, const bb_plan_shape *plan, bb_grid window,
                             uint8_t **cleared, bb_error *err) {
    *cleared = g_try_malloc0(bb_grid_cells(window));
    if (!*cleared) return bb_out_of_memory(err, "the cleared ground");
    g_auto(OGRGeometryH) bare = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (guint i = 0; i < barriers->len; i++) {
        const bb_barrier *barrier = &g_array_index(barriers, bb_barrier, i);
        if (!bb_extents_meet(bb_geometry_extent(barrier->area), bb_grid_extent(window))) continue;
        bb_geometry_add_parts(bare, barrier->area, BB_POLYGONS);
        bb_geometry_add_parts(bare, barrier->lines, BB_LINES);
    }
    const bb_status status = bb_rasterize(bare, window, *cleared, err);
    return status == BB_OK && plan ? bb_plan_shape_rasterize(plan, window, *cleared, err) : status;
}

OGRGeometryH bb_coupled_lit_shape(OGRGeometryH ignition,
                                  bool (*burns_at)(void *user, double east_m, double north_m), void *user) {
    OGRGeometryH lit = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (bb_dimension dimension = BB_POINTS; dimension <= BB_POLYGONS; dimension++) {
        g_auto(OGRGeometryH) pieces = bb_geometry_parts(ignition, dimension);
        for (int i = 0; i < OGR_G_GetGeometryCount(pieces); i++) {
            OGRGeometryH piece = OGR_G_GetGeometryRef(pieces, i);
            if (dimension == BB_POINTS && !burns_at(user, OGR_G_GetX(piece, 0), OGR_G_GetY(piece, 0)))
                continue;
            OGR_G_AddGeometry(lit, piece);
            if (dimension == BB_POINTS)
                OGR_G_AddGeometryDirectly(lit, OGR_G_Buffer(piece, BB_COUPLED_POINT_RADIUS_M, 8));
            g_auto(OGRGeometryH) inner = dimension == BB_POLYGONS ? OGR_G_PointOnSurface(piece) : NULL;
            if (inner) OGR_G_AddGeometry(lit, inner);  // in case it holds no cell's centre
        }
    }
    return lit;
}

static bool cell_burns(const bb_coupled_run_def *run, size_t cell) {
    size_t under;
    return !run->cleared[cell] && bb_cell_under(run->land->grid, run->window, cell, &under) &&
           bb_fuel_model_burns(bb_landscape_fuel_model(run->land, run->land->fuel[under]));
}

typedef struct {
    const bb_coupled_run_def *run;
    bb_coupled_events *events;
    double start_s;
} torch;

static bool point_burns(void *user, double east_m, double north_m) {
    const bb_coupled_run_def *run = ((const torch *)user)->run;
    size_t cell;
    return bb_grid_cell_at(run->window, east_m, north_m, &cell) && cell_burns(run, cell);
}

static void light_cell(void *user, size_t cell) {
    const torch *held = user;
    if (cell_burns(held->run, cell)) bb_coupled_light(held->events, cell, held->start_s);
}

static bb_status light(const bb_coupled_fire *fire, const bb_coupled_run_def *run, bb_coupled_events *events,
                       bb_error *err) {
    bb_status status = bb_coupled_events_init(events, run->window, err);
    for (guint i = 0; status == BB_OK && i < (fire->parts ? fire->parts->len : 1); i++) {
        const bb_timed_place part = fire->parts ? g_array_index(fire->parts, bb_timed_place, i)
                                                : (bb_timed_place){.geometry = fire->ignition};
        torch held = {run, events, part.start_s};
        g_auto(OGRGeometryH) lit = bb_coupled_lit_shape(part.geometry, point_burns, &held);
        status = bb_rasterize_each(lit, run->window, light_cell, &held, err);
    }
    return status;
}

static void lower_crowns(GArray *trees, float factor) {
    for (guint i = 0; i < trees->len && factor != 1; i++) {
        bb_tree *tree = &g_array_index(trees, bb_tree, i);
        const float length_m = tree->height_m - tree->crown_base_m;
        tree->crown_base_m *= factor;
        if (length_m > 0) tree->fine_fuel_kg *= (tree->height_m - tree->crown_base_m) / length_m;
    }
}

static bb_status burn_trees(bb_db *db, const bb_coupled_fire *fire, bb_coupled_run_def run, bb_burn *burn,
                            bb_coupled_run_facts *facts, bb_error *err) {
    g_autoptr(GArray) trees = NULL;
    g_auto(bb_treated_patches) treated = {0};
    bb_status status = bb_project_trees(db, bb_grid_extent(run.window), fire->progress, &trees, err);
    if (status != BB_OK) return status;
    lower_crowns(trees, fire->crown_base_factor);
    status = bb_coupled_treat(db, fire->plan, run.window, run.cleared, trees, &treated, err);
    run.treated = treated;
    run.trees = (const bb_tree *)trees->data;
    run.tree_count = trees->len;
    if (status == BB_OK) status = bb_coupled_run(&run, burn, facts, err);
    g_clear_pointer(&burn->tree_fates, free);
    return status;
}

bb_status bb_coupled_fire_burn(bb_db *db, const bb_coupled_fire *fire, bb_burn *burn,
                               bb_coupled_run_facts *facts, bb_error *err) {
    bb_coupled_run_facts unasked;
    if (!facts) facts = &unasked;
    *facts = (bb_coupled_run_facts){0};
    *burn = (bb_burn){0};
    bb_grid window = {0};
    bool clipped;
    g_autofree uint8_t *cleared = NULL;
    bb_status status = bb_coupled_window(db, fire->def, fire->ignition, &window, &clipped, err);
    if (status == BB_OK) status = bb_coupled_cleared(fire->barriers, fire->plan, window, &cleared, err);
    if (status != BB_OK) return status;

    bb_coupled_run_def run = bb_coupled_run_def_of(fire->def, window);
    run.land = fire->land;
    run.cleared = cleared;
    run.weather = fire->weather;
    run.sounding = fire->sounding;
    run.seed = fire->seed;
    run.progress = fire->progress;
    g_auto(bb_coupled_events) events = {0};
    status = light(fire, &run, &events, err);
    if (status != BB_OK) return status;
    bb_coupled_events_lend(&events, &run);
    if (!run.ignited && run.edit_count == 0) return bb_burn_init(burn, window, err);
    return burn_trees(db, fire, run, burn, facts, err);
}

// The ground that a run's ignitions light, and why they light no other.
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

#define LINE_STEP_CELLS 0.25  // in the model `front`

typedef enum { OUTSIDE_WINDOW, NO_DATA, WATER, NO_FUEL, BARRIER, CLEARED, BURNABLE } ground;

static const struct {
    const char *where, *cure;
} obstacles[] = {
    [OUTSIDE_WINDOW] = {"outside the window", "move it, or give a --window that holds it"},
    [NO_DATA] = {"where the imported layers have no data",
                 "move it onto mapped ground, or import layers that cover it"},
    [WATER] = {"in water", "move it onto vegetation; the project's `fuel` layer shows where that is"},
    [NO_FUEL] = {"on ground that does not burn (bare, built-up, farmed or under snow)",
                 "move it onto vegetation; the project's `fuel` layer shows where that is"},
    [BARRIER] = {"on a road or in water", "move it off the project's `roads` and `water`"},
    [CLEARED] = {"on ground that the plan clears", "move it off the break, or leave out --plan"},
};

// One --ignite on its way.
typedef struct {
    bb_run_state *run;
    bool met[BURNABLE + 1];
    double start_s;           // of the part that is being drawn
    size_t buildings_inside;  // its perimeters
} lighting;

static ground barrier_at(const lighting *state, double east_m, double north_m) {
    if (!state->run->def->plan) return BARRIER;
    if (state->run->barriers->len == 0 || (state->met[CLEARED] && state->met[BARRIER])) return CLEARED;
    g_auto(OGRGeometryH) near =
        bb_geometry_of_extent(bb_extent_grown((bb_extent){east_m, north_m, east_m, north_m}, 1));
    return OGR_G_Intersects(state->run->plan.cleared, near) ? CLEARED : BARRIER;
}

static ground ground_at(const lighting *state, double east_m, double north_m) {
    const bb_run_state *run = state->run;
    size_t cell, land_cell;
    if (!bb_grid_cell_at(run->grid, east_m, north_m, &cell)) return run->lit ? NO_DATA : OUTSIDE_WINDOW;
    if (!bb_grid_cell_at(run->land.grid, east_m, north_m, &land_cell)) return NO_DATA;
    const int fuel = run->land.fuel[land_cell];
    const bb_vector point = bb_point_on_grid(run->grid, east_m, north_m);
    if (fuel == BB_FUEL_OFF_MAP || point.x >= (float)run->grid.nx || point.y >= (float)run->grid.ny)
        return NO_DATA;
    if (fuel == BB_FUEL_WATER) return WATER;
    if (!bb_fuel_model_burns(bb_landscape_fuel_model(&run->land, fuel))) return NO_FUEL;
    const bool is_bare = run->lit ? bb_in_barrier(&run->ground.ground.barriers, point) : run->cleared[cell];
    return is_bare ? barrier_at(state, east_m, north_m) : BURNABLE;
}

static bool burns_at(lighting *state, double east_m, double north_m) {
    const ground found = ground_at(state, east_m, north_m);
    state->met[found] = true;
    return found == BURNABLE;
}

static void light_point(lighting *state, bb_lit_kind kind, double east_m, double north_m, double start_s) {
    bb_run_state *run = state->run;
    const bb_town_column *column =
        kind == BB_LIT_POINT ? bb_building_column_at(&run->buildings, east_m, north_m) : NULL;
    if (column) {
        state->met[BURNABLE] = true;
        g_array_append_vals(run->lit,
                            &(bb_lit_point){BB_LIT_BUILDING,
                                            bb_scaled(column->at_m, 1 / (float)run->grid.cell_m),
                                            (float)start_s},
                            1);
    }
    if (column || !burns_at(state, east_m, north_m)) return;
    const bb_lit_point point = {kind, bb_point_on_grid(run->grid, east_m, north_m), (float)start_s};
    g_array_append_val(run->lit, point);
    run->ignited_cells += kind != BB_LIT_LINE;
}

// As inside a perimeter for `front`, and alight for `coupled`.
static void light_cell(void *user, size_t cell) {
    lighting *state = user;
    bb_run_state *run = state->run;
    const bb_map_point at = bb_cell_centre(run->grid, cell);
    if (run->lit)
        light_point(state, BB_LIT_INSIDE, at.east_m, at.north_m, state->start_s);
    else if (burns_at(state, at.east_m, at.north_m))
        run->ignited_cells += bb_coupled_light(&run->events, cell, state->start_s);
}

static bb_status light_cells(lighting *state, OGRGeometryH geometry, double start_s, bb_error *err) {
    state->start_s = start_s;
    return bb_rasterize_each(geometry, state->run->grid, light_cell, state, err);
}

static void light_vertices(lighting *state, OGRGeometryH collection, bb_lit_kind kind, double start_s) {
    for (int n = 0; n < OGR_G_GetGeometryCount(collection); n++) {
        OGRGeometryH part = OGR_G_GetGeometryRef(collection, n);
        for (int i = 0; i < OGR_G_GetPointCount(part); i++)
            light_point(state, kind, OGR_G_GetX(part, i), OGR_G_GetY(part, i), start_s);
    }
}

// The cells of one size that are burnt inside a perimeter, for the model `cells`.
typedef struct {
    GArray *lit;
    bb_grid grid;
    double per_map_cell;
    bb_lit_point point;
} burnt_ground;

static void add_burnt_cell(void *user, size_t cell) {
    burnt_ground *burnt = user;
    const size_t column = cell % burnt->grid.nx, row = cell / burnt->grid.nx;
    burnt->point.at =
        bb_vector_of(((double)column + 0.5) / burnt->per_map_cell, ((double)row + 0.5) / burnt->per_map_cell);
    g_array_append_val(burnt->lit, burnt->point);
}

static void count_lit_cell(void *user, size_t cell) {
    lighting *state = user;
    const bb_map_point at = bb_cell_centre(state->run->grid, cell);
    state->run->ignited_cells += burns_at(state, at.east_m, at.north_m);
}

// Burnt ground that overhung the edge would smother it. So whole cells of the map are burnt only well inside,
// and small ones from there to just short of those that are lit.
static bb_status burn_inside_for_cells(lighting *state, OGRGeometryH polygons, double start_s,
                                       bb_error *err) {
    if (OGR_G_IsEmpty(polygons)) return BB_OK;
    const bb_grid grid = state->run->grid;
    const double per_cell = grid.cell_m / BB_TOWN_CELL_M, margin_m = 0.75 * BB_TOWN_CELL_M,
                 whole_m = 0.75 * grid.cell_m + 2 * margin_m;
    g_auto(OGRGeometryH) inside = OGR_G_Buffer(polygons, -margin_m, 4),
                         deep = OGR_G_Buffer(polygons, -whole_m, 4),
                         covered = OGR_G_Buffer(polygons, -2 * whole_m, 4);
    g_auto(OGRGeometryH) rim = inside && covered ? OGR_G_Difference(inside, covered) : NULL;
    if (!deep || !rim) {
        return bb_fail(err, BB_BAD_INPUT,
                       "the inside of an ignition's polygon could not be found (%.300s); simplify it",
                       bb_gis_last_error());
    }
    const bb_grid small = {(int)ceil(grid.nx * per_cell), (int)ceil(grid.ny * per_cell), BB_TOWN_CELL_M,
                           grid.west_m, grid.north_m};
    burnt_ground whole = {state->run->lit, grid, 1, {.kind = BB_LIT_INSIDE, .time_s = (float)start_s}},
                 parts = {state->run->lit,
                          small,
                          per_cell,
                          {.kind = BB_LIT_SMALL_INSIDE, .time_s = (float)start_s}};
    bb_status status = bb_rasterize_each(polygons, grid, count_lit_cell, state, err);
    if (status == BB_OK) status = bb_rasterize_each(deep, grid, add_burnt_cell, &whole, err);
    return status == BB_OK ? bb_rasterize_each(rim, small, add_burnt_cell, &parts, err) : status;
}

static size_t buildings_in(const bb_buildings *buildings, OGRGeometryH polygons) {
    g_auto(bb_rings) rings = bb_rings_of_area(polygons, buildings->grid);
    size_t count = 0;
    for (size_t n = 0; n < buildings->count; n++)
        count += bb_rings_hold(rings, buildings->town.buildings.items[n].centre_m);
    return count;
}

// A polygon is a fire's perimeter: its edge is alight, and its inside has burned.
static bb_status light_for_front(lighting *state, const bb_timed_place *part, bb_error *err) {
    g_auto(OGRGeometryH) points = bb_geometry_parts(part->geometry, BB_POINTS);
    g_auto(OGRGeometryH) lines = bb_geometry_parts(part->geometry, BB_LINES);
    g_auto(OGRGeometryH) polygons = bb_geometry_parts(part->geometry, BB_POLYGONS);
    g_auto(OGRGeometryH) edges = OGR_G_Boundary(polygons);
    if (edges) bb_geometry_add_parts(lines, edges, BB_LINES);
    const double step_m = LINE_STEP_CELLS * state->run->grid.cell_m;
    const bool is_cells = state->run->def->fire.model == BB_MODEL_CELLS;
    OGR_G_Segmentize(lines, is_cells ? fmin(step_m, BB_TOWN_CELL_M) : step_m);
    light_vertices(state, points, BB_LIT_POINT, part->start_s);
    light_vertices(state, lines, BB_LIT_LINE, part->start_s);
    state->buildings_inside += buildings_in(&state->run->buildings, polygons);
    return (is_cells ? burn_inside_for_cells : light_cells)(state, polygons, part->start_s, err);
}

static bool point_burns(void *state, double east_m, double north_m) {
    return burns_at(state, east_m, north_m);
}

static bb_status light_for_coupled(lighting *state, const bb_timed_place *part, bb_error *err) {
    g_auto(OGRGeometryH) lit = bb_coupled_lit_shape(part->geometry, point_burns, state);
    g_auto(OGRGeometryH) window =
        bb_geometry_of_extent(bb_extent_grown(bb_grid_extent(state->run->grid), state->run->grid.cell_m));
    for (bb_dimension dimension = BB_POINTS; dimension <= BB_POLYGONS; dimension++) {
        g_auto(OGRGeometryH) pieces = bb_geometry_parts(part->geometry, dimension);
        for (int i = 0; i < OGR_G_GetGeometryCount(pieces); i++)
            state->met[OUTSIDE_WINDOW] |= !OGR_G_Contains(window, OGR_G_GetGeometryRef(pieces, i));
    }
    return light_cells(state, lit, part->start_s, err);
}

static bb_status explain_obstacles(const lighting *state, const bb_ignition *source, bb_error *err) {
    g_autoptr(GString) places = g_string_new(NULL);
    ground last = OUTSIDE_WINDOW;
    for (ground kind = OUTSIDE_WINDOW; kind < BURNABLE; kind++) {
        if (!state->met[kind]) continue;
        g_string_append_printf(places, "%s%s", places->len ? " or " : "", obstacles[kind].where);
        last = kind;
    }
    g_autofree char *name = bb_place_name("ignition", source);
    if (!state->met[BURNABLE]) {
        return bb_fail(err, BB_BAD_INPUT, "%s is %s; %s", name,
                       places->len ? places->str : obstacles[last].where, obstacles[last].cure);
    }
    if (places->len)
        bb_report_warn(state->run->report, "Part of %s is %s, and was not lit.", name, places->str);
    if (state->buildings_inside) {
        bb_report_warn(state->run->report,
                       "Buildings inside the perimeter of %s, which it does not light, so that they may be "
                       "shown unharmed: %zu. To light one, give --ignite a point in it.",
                       name, state->buildings_inside);
    }
    return BB_OK;
}

static bb_status light_source(bb_run_state *run, const bb_ignition *source, bb_error *err) {
    lighting state = {.run = run};
    bb_status status = BB_OK;
    for (guint i = 0; status == BB_OK && i < run->ignition_parts->len; i++) {
        const bb_timed_place *part = &g_array_index(run->ignition_parts, bb_timed_place, i);
        if (part->source == source)
            status = run->lit ? light_for_front(&state, part, err) : light_for_coupled(&state, part, err);
    }
    return status == BB_OK ? explain_obstacles(&state, source, err) : status;
}

bb_status bb_run_light_ignition(bb_run_state *run, bb_error *err) {
    if (run->def->fire.model != BB_MODEL_COUPLED) run->lit = g_array_new(FALSE, FALSE, sizeof(bb_lit_point));
    bb_status status = BB_OK;
    for (int i = 0; status == BB_OK && i < run->def->ignition_count; i++)
        status = light_source(run, &run->def->ignitions[i], err);

    g_auto(OGRGeometryH) points = bb_geometry_parts(run->ignition, BB_POINTS);
    const double lit_m2 = (double)run->ignited_cells * run->grid.cell_m * run->grid.cell_m;
    json_object_set_new(
        run->report, "ignition",
        json_pack("{sf so}", "lit_m2", lit_m2, "point_radius_m",
                  run->lit || OGR_G_IsEmpty(points) ? json_null() : json_real(BB_COUPLED_POINT_RADIUS_M)));
    return status;
}

// Where fires start.
#include <inttypes.h>

#include "backburn/internal/comparison.h"
#include "gis/align.h"
#include "gis/footprint.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gis/vector.h"
#include "src/workflow/common/report.h"
#include "src/workflow/draws/draws.h"
#include "src/workflow/scene/front_scene.h"

enum { BLOCK_CELLS = 64, MOST_NAMED_POINTS = 10 };
enum { TRIAL_PLACES = 200000, FEWEST_GOOD_PLACES = 20 };

static bool cell_burns(const bb_fuel_map *map, size_t cell) {
    return map->models[map->land.fuel[cell]] != NULL;
}

static double chance_of(const bb_fire_draws *draws, size_t cell) {
    if (!cell_burns(draws->map, cell)) return 0;
    if (draws->density) return draws->density[cell] > 0 ? draws->density[cell] : 0;
    return !draws->near_area || draws->near_area[cell];
}

static double total_chance(const bb_fire_draws *draws) {
    return draws->chance_until[draws->blocks - 1];
}

// It repeats the additions of add_up_chances, so it cannot run past the block.
static size_t cell_at_chance(const bb_fire_draws *draws, double chance) {
    size_t low = 0, high = draws->blocks - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (draws->chance_until[middle] > chance)
            high = middle;
        else
            low = middle + 1;
    }
    double sum = low ? draws->chance_until[low - 1] : 0;
    for (size_t cell = low * BLOCK_CELLS;; cell++) {
        sum += chance_of(draws, cell);
        if (sum > chance) return cell;
    }
}

// Rounding to a float must not carry a place into the next cell.
static bb_vector place_in_cell(bb_grid grid, size_t cell, double east_share, double south_share) {
    const size_t column = cell % grid.nx, row = cell / grid.nx;
    return bb_vector_of(fminf((float)((double)column + east_share), nextafterf((float)(column + 1), 0)),
                        fminf((float)((double)row + south_share), nextafterf((float)(row + 1), 0)));
}

// A cell by its chance, and a place in it. Trying again from the start after a miss weighs each cell by the
// share of it that is allowed.
static bool try_place(const bb_fire_draws *draws, uint64_t address, bb_vector *at) {
    const size_t cell = cell_at_chance(draws, bb_fine_uniform(address, 0) * total_chance(draws));
    *at = place_in_cell(draws->map->grid, cell, bb_uniform(address, 1), bb_uniform(address, 2));
    return (!draws->near_area || bb_in_barrier(&draws->area.barriers, *at)) &&
           !bb_in_barrier(&draws->barriers, *at);
}

bb_lit_point bb_draw_place(const bb_fire_draws *draws, int number, uint64_t fire_address) {
    if (draws->points) return g_array_index(draws->points, bb_lit_point, (guint)number % draws->points->len);
    bb_vector at = {NAN, NAN};
    const uint64_t address = bb_address(fire_address, BB_DRAW_PLACE);
    for (uint64_t attempt = 0; draws->blocks; attempt++)
        if (try_place(draws, bb_address(address, attempt), &at)) break;
    return (bb_lit_point){BB_LIT_POINT, at, 0};
}

static void add_up_chances(bb_fire_draws *draws) {
    const size_t cells = bb_grid_cells(draws->map->grid);
    draws->blocks = (cells + BLOCK_CELLS - 1) / BLOCK_CELLS;
    draws->chance_until = g_new(double, draws->blocks);
    double sum = 0;
    bb_add_to_fingerprint(draws, draws->map->grid.nx);
    for (size_t cell = 0; cell < cells; cell++) {
        sum += chance_of(draws, cell);
        draws->chance_until[cell / BLOCK_CELLS] = sum;
        bb_add_to_fingerprint(draws, sum);
    }
}

static void add_edges_to_fingerprint(bb_fire_draws *draws, const bb_barriers *barriers) {
    for (int row = 0; barriers->list_of_cell && row < barriers->ny; row++) {
        const int32_t *list = barriers->lists + barriers->list_of_row[row];
        for (int n = 1; n <= list[0]; n++) {
            const bb_edge edge = barriers->edges[list[n]];
            const float ends[] = {edge.from.x, edge.from.y, edge.to.x, edge.to.y};
            for (int i = 0; i < 4; i++) bb_add_to_fingerprint(draws, ends[i]);
        }
    }
}

// This is what lets bb_draw_place try until it succeeds.
static bool has_room(const bb_fire_draws *draws) {
    int good = 0;
    bb_vector at;
    for (int trial = 0; total_chance(draws) > 0 && trial < TRIAL_PLACES && good < FEWEST_GOOD_PLACES; trial++)
        good += try_place(draws, bb_seed_address((uint64_t)trial), &at);
    return good == FEWEST_GOOD_PLACES;
}

static bb_status fail_off_map(const bb_fire_draws *draws, const char *file, bb_error *err) {
    const bb_extent map = bb_grid_extent(draws->map->grid);
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s lies off the map, which is east %.0f to %.0f, north %.0f to %.0f in the project's CRS; "
        "check that it is the right file, and its CRS",
        file, map.west_m, map.east_m, map.south_m, map.north_m);
}

static bb_status read_area(bb_fire_draws *draws, json_t *report, bb_error *err) {
    const char *file = draws->fires.ignite_area;
    const bb_grid grid = draws->map->grid;
    g_auto(OGRGeometryH) whole = NULL;
    bb_status status = bb_area_read(file, draws->fire.source_crs, draws->crs_wkt, &whole, err);
    if (status != BB_OK) return status;
    g_auto(OGRGeometryH) area = bb_geometry_clip(whole, BB_POLYGONS, bb_grid_extent(grid));
    if (!area || OGR_G_IsEmpty(area)) return fail_off_map(draws, file, err);
    const double off_map_pct = 100 * (1 - OGR_G_Area(area) / OGR_G_Area(whole));
    if (off_map_pct >= 1)
        bb_report_warn(report, "%.0f%% of %s is off the map, and no fire starts there.", off_map_pct, file);
    bb_say_of_draws(report,
                    "Fires start with an even chance on the ground that burns within the %.1f ha of %s.",
                    OGR_G_Area(area) / 1e4, file);
    draws->near_area = g_try_malloc0(bb_grid_cells(grid));
    if (!draws->near_area) return bb_out_of_memory(err, file);
    status = bb_rasterize_touched(area, grid, draws->near_area, err);
    bb_barrier_set_add_area(&draws->area, 0, area, grid);
    return status == BB_OK ? bb_barrier_set_finish(&draws->area, grid.nx, grid.ny, err) : status;
}

static bb_status check_density(const bb_fire_draws *draws, json_t *report, bb_error *err) {
    const char *file = draws->fires.ignition_density;
    size_t covered = 0, burnable = 0, uncovered = 0, possible = 0;
    for (size_t cell = 0; cell < bb_grid_cells(draws->map->grid); cell++) {
        const float value = draws->density[cell];
        covered += !isnan(value);
        if (!cell_burns(draws->map, cell)) continue;
        if (value < 0) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s holds negative values, such as %g, and a chance cannot be; if they stand for no "
                "data, declare that with gdal_edit.py -a_nodata",
                file, value);
        }
        burnable++;
        uncovered += isnan(value);
        possible += value > 0;
    }
    if (!covered) return fail_off_map(draws, file, err);
    if (!possible) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s is zero or has no data on all the ground that burns; give a raster that is above "
                       "zero where fires start",
                       file);
    }
    if (uncovered) {
        bb_report_warn(report, "%s does not reach %.3g%% of the ground that burns, and no fire starts there.",
                       file, 100.0 * (double)uncovered / (double)burnable);
    }
    bb_say_of_draws(
        report, "Fires start in proportion to %s, which is above zero on %.3g%% of the ground that burns.",
        file, 100.0 * (double)possible / (double)burnable);
    return BB_OK;
}

// A finer raster is averaged, so that none of its cells is missed. A coarser one keeps its sharp edges.
static bb_status read_density(bb_fire_draws *draws, json_t *report, bb_error *err) {
    const char *file = draws->fires.ignition_density;
    const bb_grid grid = draws->map->grid;
    draws->density = g_try_new(float, bb_grid_cells(grid));
    if (!draws->density) return bb_out_of_memory(err, file);
    bb_raster raster = {.kind = BB_LAYER_IGNITION_DENSITY};
    bb_footprint footprint;
    bb_status status = bb_raster_add_file(&raster, file, draws->fire.source_crs, err);
    if (status == BB_OK) status = bb_raster_footprint(&raster, &footprint, err);
    if (status == BB_OK) {
        const bb_align_method method =
            footprint.cell_m < 0.9 * grid.cell_m ? BB_ALIGN_BILINEAR : BB_ALIGN_NEAREST;
        status =
            bb_raster_align(&raster, grid, draws->crs_wkt, method, (bb_progress){0}, draws->density, err);
    }
    bb_raster_close(&raster);
    return status == BB_OK ? check_density(draws, report, err) : status;
}

static void keep_point(bb_fire_draws *draws, bb_lit_kind kind, bb_vector at) {
    g_array_append_vals(draws->points, &(bb_lit_point){kind, at, 0}, 1);
    bb_add_to_fingerprint(draws, at.x);
    bb_add_to_fingerprint(draws, at.y);
}

// Says why a point cannot burn, or gives NULL and keeps it.
static const char *add_point(bb_fire_draws *draws, OGRGeometryH point) {
    const bb_grid grid = draws->map->grid;
    const double east_m = OGR_G_GetX(point, 0), north_m = OGR_G_GetY(point, 0);
    const bb_town_column *column =
        draws->buildings ? bb_building_column_at(draws->buildings, east_m, north_m) : NULL;
    if (column) {
        keep_point(draws, BB_LIT_BUILDING, bb_scaled(column->at_m, 1 / (float)grid.cell_m));
        return NULL;
    }
    size_t cell;
    if (!bb_grid_cell_at(grid, east_m, north_m, &cell) || draws->map->land.fuel[cell] == BB_FUEL_OFF_MAP)
        return "off the map";
    if (draws->map->land.fuel[cell] == BB_FUEL_WATER) return "in water";
    if (!cell_burns(draws->map, cell)) return "on ground that does not burn";
    const bb_vector at = place_in_cell(grid, cell, fmod((east_m - grid.west_m) / grid.cell_m, 1),
                                       fmod((grid.north_m - north_m) / grid.cell_m, 1));
    if (bb_in_barrier(&draws->barriers, at)) return "on a road or in water";
    keep_point(draws, BB_LIT_POINT, at);
    return NULL;
}

static bb_status read_points(bb_fire_draws *draws, json_t *report, bb_error *err) {
    const char *file = draws->fires.ignition_points;
    g_auto(bb_features) features = {0};
    const bb_status status = bb_features_read(file, draws->fire.source_crs, draws->crs_wkt, &features, err);
    if (status != BB_OK) return status;
    draws->points = g_array_new(FALSE, FALSE, sizeof(bb_lit_point));
    g_autoptr(GString) faults = g_string_new(NULL);
    int left_out = 0;
    for (const bb_feature *feature = features.items; feature < features.items + features.count; feature++) {
        if (OGR_G_GetDimension(feature->geometry) != BB_POINTS) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s: feature %" PRId64 " is no point; give polygons to start in as --ignite-area, "
                           "or a line to light as --ignite",
                           file, feature->id);
        }
        g_auto(OGRGeometryH) points = bb_geometry_parts(feature->geometry, BB_POINTS);
        for (int i = 0; i < OGR_G_GetGeometryCount(points); i++) {
            const char *fault = add_point(draws, OGR_G_GetGeometryRef(points, i));
            if (!fault || left_out++ >= MOST_NAMED_POINTS) continue;
            g_string_append_printf(faults, "%sfeature %" PRId64 " is %s", faults->len ? ", " : "",
                                   feature->id, fault);
        }
    }
    if (left_out > MOST_NAMED_POINTS)
        g_string_append_printf(faults, ", and %d more", left_out - MOST_NAMED_POINTS);
    if (draws->points->len == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "no point of %s can burn: %s; move them onto vegetation, or check the file's CRS",
                       file, faults->str);
    }
    if (draws->points->len > BB_MAX_FIRES)
        return bb_fail(err, BB_BAD_INPUT, "%s has over %d points; take a sample of them", file, BB_MAX_FIRES);
    if (left_out) bb_report_warn(report, "%s: points left out: %d (%s).", file, left_out, faults->str);
    if (features.without_geometry)
        bb_report_warn(report, "%s: features with no geometry left out: %zu.", file,
                       features.without_geometry);
    bb_say_of_draws(report, "A fire starts at each point of %s that can burn: %u of %u.", file,
                    draws->points->len, draws->points->len + left_out);
    return BB_OK;
}

bb_status bb_places_prepare(bb_fire_draws *draws, json_t *report, bb_error *err) {
    const bb_fires_def *fires = &draws->fires;
    if (fires->ignition_points) return read_points(draws, report, err);
    if (fires->ignition_count > 0) {
        bb_say_of_draws(report, "Every fire starts at the same ignition.");
        return BB_OK;
    }
    const char *file = fires->ignite_area ? fires->ignite_area : fires->ignition_density;
    if (file) {
        const bb_status status = (fires->ignite_area ? read_area : read_density)(draws, report, err);
        if (status != BB_OK) return status;
    } else {
        bb_say_of_draws(report,
                        "Fires start with an even chance anywhere on the ground that burns (default).");
    }
    add_up_chances(draws);
    add_edges_to_fingerprint(draws, &draws->barriers);
    add_edges_to_fingerprint(draws, &draws->area.barriers);
    if (has_room(draws)) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s has next to no ground that burns, outside roads and water, for a fire to start on; the "
        "project's `fuel` layer shows where there is some",
        file ? file : "the map");
}

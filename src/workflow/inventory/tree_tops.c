// Trees from a canopy height model: the points that are highest within a radius that grows with their height.
#include "gis/align.h"
#include "gis/crs.h"
#include "gis/footprint.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/inventory/inventory.h"

#define COARSEST_M 3.0
#define LEAST_HEIGHT_M 2.0f
#define MOST_HEIGHT_M 120.0f
#define MOST_KM2 400

enum { BLOCK = 1024, RIM = 24 };  // in pixels

// An estimate: a little under a forest conifer's crown.
static float search_radius_m(float height_m) {
    return 0.9f + 0.05f * fminf(height_m, 60);
}

typedef struct {
    const bb_landscape *map;
    bb_inventory_files *files;
    bb_grid grid;  // of a block, with its rim
    float *heights_m, *smooth_m, unit_m, lowest_m, highest_m;
} finder;

// So that a crown's own bumps are not tops. A peak keeps half of its height over its surroundings.
static void smooth(finder *own) {
    const int nx = own->grid.nx;
    for (int n = nx + 1; n < nx * (own->grid.ny - 1) - 1; n++) {
        float sum_m = 0;
        for (int near = 0; near < 9; near++) {
            const float weight = (float)((near % 3 == 1 ? 2 : 1) * (near / 3 == 1 ? 2 : 1)) / 16;
            sum_m += weight * fmaxf(own->heights_m[n + (near / 3 - 1) * nx + near % 3 - 1], 0);
        }
        own->smooth_m[n] = (sum_m + fmaxf(own->heights_m[n], sum_m)) / 2;
    }
}

// Of equal heights the first is the top.
static bool is_top(const finder *own, int at) {
    const float reach = search_radius_m(own->heights_m[at] * own->unit_m) / (float)own->grid.cell_m,
                height_m = own->smooth_m[at];
    const int pixels = MAX((int)reach, 1);
    for (int y = -pixels; y <= pixels; y++) {
        for (int x = -pixels; x <= pixels; x++) {
            const int other = at + y * own->grid.nx + x;
            if ((float)(x * x + y * y) <= fmaxf(reach * reach, 2) &&
                (own->smooth_m[other] > height_m || (own->smooth_m[other] == height_m && other < at)))
                return false;
        }
    }
    return true;
}

static bb_status search_block(finder *own, bb_error *err) {
    const bb_grid grid = own->grid, map = own->map->grid;
    smooth(own);
    for (int y = RIM; y < grid.ny - RIM; y++) {
        for (int x = RIM; x < grid.nx - RIM; x++) {
            const float height_m = own->heights_m[y * grid.nx + x] * own->unit_m;
            const bb_tree top = {.east_m = grid.west_m + (x + 0.5) * grid.cell_m,
                                 .north_m = grid.north_m - (y + 0.5) * grid.cell_m,
                                 .height_m = height_m,
                                 .crown_base_m = NAN,
                                 .origin = BB_TREE_DETECTED};
            if (isnan(height_m)) continue;
            own->lowest_m = fminf(own->lowest_m, height_m);
            own->highest_m = fmaxf(own->highest_m, height_m);
            // The map's cells whose centres the pixel holds.
            const double half_m = grid.cell_m / 2;
            const bb_grid_part under =
                bb_grid_cut(map, ceil((top.east_m - half_m - map.west_m) / map.cell_m - 0.5),
                            ceil((map.north_m - top.north_m - half_m) / map.cell_m - 0.5),
                            ceil((top.east_m + half_m - map.west_m) / map.cell_m - 0.5),
                            ceil((map.north_m - top.north_m + half_m) / map.cell_m - 0.5));
            for (int row = under.row; row < under.row + under.grid.ny; row++)
                memset(own->files->under_model + (size_t)row * map.nx + under.column, 1, under.grid.nx);
            if (height_m < LEAST_HEIGHT_M || !is_top(own, y * grid.nx + x)) continue;
            if (bb_tree_list_reserve(&own->files->tops, 1, err) != BB_OK) return BB_FAILED;
            own->files->tops.trees[own->files->tops.count++] = top;
        }
    }
    return BB_OK;
}

static bb_status find_ground(const bb_raster *model, const bb_landscape *map, bb_grid *grid, bb_error *err) {
    g_auto(OGRCoordinateTransformationH) to_lonlat = NULL;
    bb_footprint footprint;
    bb_bounds near = {0};
    const bb_extent whole = bb_grid_extent(map->grid);
    bb_status status = bb_raster_footprint(model, &footprint, err);
    if (status == BB_OK) status = bb_crs_transform(map->crs_wkt, BB_CRS_LONLAT, &to_lonlat, err);
    if (status == BB_OK) {
        status = bb_raster_bounds_near(
            model,
            bb_bounds_transform((bb_bounds){whole.west_m, whole.south_m, whole.east_m, whole.north_m},
                                to_lonlat),
            map->crs_wkt, &near, err);
    }
    if (status != BB_OK) return status;
    if (footprint.cell_m > COARSEST_M) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has cells of %.1f m, too coarse to show single trees; give one of at most %g m, "
                       "or give it to --canopy-height",
                       model->name, footprint.cell_m, COARSEST_M);
    }
    const double cell_m = fmax(round(2 * footprint.cell_m) / 2, 0.5);
    const bb_grid lattice = {(int)ceil((whole.east_m - whole.west_m) / cell_m),
                             (int)ceil((whole.north_m - whole.south_m) / cell_m), cell_m, whole.west_m,
                             whole.north_m};
    *grid = bb_bounds_are_empty(near)
                ? (bb_grid){0}
                : bb_grid_touched(lattice, (bb_extent){near.west, near.south, near.east, near.north}).grid;
    if ((double)bb_grid_cells(*grid) * cell_m * cell_m <= MOST_KM2 * 1e6) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s covers over %d km2 of the map; clip it to where single trees matter", model->name,
                   MOST_KM2);
}

static bb_status check_heights(const finder *own, const char *name, bool is_whole, bb_error *err) {
    if (own->files->tops.count > BB_MAX_TREES_STORED_AT_ONCE)
        return bb_fail(err, BB_BAD_INPUT, "%s shows over %d trees; clip it to where single trees matter",
                       name, BB_MAX_TREES_STORED_AT_ONCE);
    if (own->highest_m > MOST_HEIGHT_M || (is_whole && own->lowest_m > 15 && isfinite(own->lowest_m))) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has heights from %.0f to %.0f m; give heights above the ground, not above the "
                       "sea, and if they are feet, --height-units ft",
                       name, own->lowest_m, own->highest_m);
    }
    return !is_whole || own->files->tops.count
               ? BB_OK
               : bb_fail(err, BB_BAD_INPUT,
                         "%s shows no tree of %g m or more on the map; check its CRS and its unit", name,
                         LEAST_HEIGHT_M);
}

static bb_status check_unit(const bb_raster *model, json_t *report, bb_error *err) {
    const bb_raster_tile *tile = &model->tiles[0];
    bool is_feet = false;
    g_autofree char *hint = bb_band_hint_against_metres(tile->band, tile->path, model->kind, &is_feet);
    if (hint) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s may have its heights in %s, as %s; %s, or add --height-units m if they are in metres",
            model->name, is_feet ? "feet" : "another unit than metres", hint,
            is_feet ? "add --height-units ft" : "convert them");
    }
    bb_report_assume(report, "The heights of %s were taken as metres (--height-units).", model->name);
    return BB_OK;
}

bb_status bb_find_tree_tops(const bb_import_def *def, const bb_landscape *map, bb_inventory_files *files,
                            json_t *report, bb_error *err) {
    bb_raster model = {.kind = BB_LAYER_ELEVATION};
    bb_grid ground = {0};
    bb_status status = bb_raster_add_file(&model, def->inventory.canopy_model, def->source_crs, err);
    if (status == BB_OK) status = find_ground(&model, map, &ground, err);
    if (status == BB_OK && def->inventory.height_units == BB_HEIGHTS_UNSTATED)
        status = check_unit(&model, report, err);
    const size_t pixels = (size_t)(BLOCK + 2 * RIM) * (BLOCK + 2 * RIM);
    finder own = {map,
                  files,
                  {0},
                  g_new(float, pixels),
                  g_new0(float, pixels),
                  def->inventory.height_units == BB_HEIGHTS_IN_FEET ? BB_M_PER_FT : 1,
                  INFINITY,
                  -INFINITY};
    files->under_model = g_new0(uint8_t, bb_grid_cells(map->grid));
    for (int row = 0; row < ground.ny && status == BB_OK; row += BLOCK) {
        for (int column = 0; column < ground.nx && status == BB_OK; column += BLOCK) {
            own.grid =
                (bb_grid){MIN(BLOCK, ground.nx - column) + 2 * RIM, MIN(BLOCK, ground.ny - row) + 2 * RIM,
                          ground.cell_m, ground.west_m + (column - RIM) * ground.cell_m,
                          ground.north_m - (row - RIM) * ground.cell_m};
            status = bb_raster_align(&model, own.grid, map->crs_wkt, BB_ALIGN_NEAREST, (bb_progress){0},
                                     own.heights_m, err);
            if (status == BB_OK) status = search_block(&own, err);
            if (status == BB_OK) status = check_heights(&own, model.name, false, err);
            if (status == BB_OK)
                status = bb_report_progress(def->progress, "finding the trees' tops", (double)row / ground.ny,
                                            err);
        }
    }
    if (status == BB_OK) status = check_heights(&own, model.name, true, err);
    g_free(own.heights_m);
    g_free(own.smooth_m);
    bb_raster_close(&model);
    return status;
}

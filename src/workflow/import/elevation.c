// Reads the terrain: its unit, its holes and its edges.
#include <math.h>

#include "backburn/internal/numbers.h"
#include "gis/align.h"
#include "gis/crs.h"
#include "gis/voids.h"
#include "src/workflow/import/job.h"

static const float highest_ground_m = 8900;

bb_status bb_import_height_unit(const bb_import_def *def, const bb_raster *dem, json_t *report,
                                const bb_band_unit **unit, bb_error *err) {
    static const bb_band_unit units[] = {
        [BB_HEIGHTS_IN_METRES] = {"m", 1}, [BB_HEIGHTS_IN_FEET] = {"ft", BB_M_PER_FT}};
    *unit = def->dem_units == BB_HEIGHTS_UNSTATED ? bb_band_declared_unit(dem->tiles[0].band, dem->kind)
                                                  : &units[def->dem_units == BB_HEIGHTS_IN_FEET];
    if (*unit) return BB_OK;
    *unit = &units[BB_HEIGHTS_IN_METRES];
    for (int i = 0; i < dem->tile_count; i++) {
        const bb_raster_tile *tile = &dem->tiles[i];
        bool is_feet = false;
        g_autofree char *hint = bb_band_hint_against_metres(tile->band, tile->path, dem->kind, &is_feet);
        if (!hint) continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "%s may have its heights in %s, as %s; %s, or add --dem-units m if they are in metres",
                       tile->path, is_feet ? "feet" : "another unit than metres", hint,
                       is_feet ? "add --dem-units ft"
                               : "convert them (from cm: gdal_edit.py -scale 0.01 -units m)");
    }
    if (!bb_band_says_metres(dem->tiles[0].band)) {
        bb_report_assume(report, "The heights of %s were taken as metres (--dem-units).", dem->name);
    }
    return BB_OK;
}

static bb_status align_dem(bb_import_job *job, bb_align_method method, bb_error *err) {
    return bb_raster_align(&job->layers[BB_LAYER_ELEVATION], job->land.grid, job->land.crs_wkt, method,
                           job->def->progress, job->land.elevation_m, err);
}

// Reprojecting a DEM that declares no value for no data leaves its corners at 0. They have to be found
// before interpolation blends them into the ground.
static bb_status find_empty_corners(bb_import_job *job, bb_error *err) {
    bb_raster *dem = &job->layers[BB_LAYER_ELEVATION];
    if (GDALGetMaskFlags(dem->tiles[0].band) != GMF_ALL_VALID) return BB_OK;
    const bb_status status = align_dem(job, BB_ALIGN_NEAREST, err);
    dem->zero_is_void = status == BB_OK && bb_zero_is_void(job->land.grid, job->land.elevation_m);
    if (dem->zero_is_void) {
        bb_report_warn(
            job->report,
            "%s has cells at exactly 0 that meet the ground in a cliff, so 0 was taken as no data. "
            "If they are real, declare another value with gdal_edit.py -a_nodata.",
            dem->name);
    }
    return status;
}

static bb_status convert_heights(bb_import_job *job, const bb_band_unit *unit, bb_error *err) {
    float *elevation_m = job->land.elevation_m, highest_m = -INFINITY;
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) {
        elevation_m[cell] = (float)(elevation_m[cell] * unit->to_si);
        if (elevation_m[cell] > highest_m) highest_m = elevation_m[cell];
    }
    const char *name = job->layers[BB_LAYER_ELEVATION].name;
    if (isinf(highest_m)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s has only no-data cells where the inputs overlap; give a DEM that covers this ground", name);
    }
    if (highest_m <= highest_ground_m) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s reaches %.0f m, higher than any mountain; if its heights are in feet, add --dem-units "
                   "ft; if that value marks no data, declare it with gdal_edit.py -a_nodata",
                   name, highest_m);
}

// An undeclared mark of no data, such as -99, or a tile in another unit, shows as a step that few cliffs
// match.
static bb_status warn_of_steps(bb_import_job *job, bb_error *err) {
    const double least_step_m = 100, least_slope = 5;
    const bb_grid grid = job->land.grid;
    const float *elevation_m = job->land.elevation_m;
    float step_m = 0;
    size_t at = 0;
    for (size_t cell = 0; cell < bb_grid_cells(grid); cell++) {
        if (job->cell_state[cell] != BB_CELL_ON_MAP) continue;
        const size_t west = cell % grid.nx ? cell - 1 : cell,
                     north = cell >= (size_t)grid.nx ? cell - grid.nx : cell;
        const float here_m = fmaxf(fabsf(elevation_m[cell] - elevation_m[west]),
                                   fabsf(elevation_m[cell] - elevation_m[north]));
        if (here_m > step_m) at = cell;
        step_m = fmaxf(step_m, here_m);
    }
    if (step_m < fmax(least_step_m, least_slope * grid.cell_m)) return BB_OK;
    const div_t place = div((int)at, grid.nx);
    double lon_deg = 0, lat_deg = 0;
    const bb_status status =
        bb_crs_to_lonlat(job->land.crs_wkt, grid.west_m + (place.rem + 0.5) * grid.cell_m,
                         grid.north_m - (place.quot + 0.5) * grid.cell_m, &lon_deg, &lat_deg, err);
    bb_report_warn(job->report,
                   "%s jumps by %.0f m from one cell to the next at %.5f,%.5f. Unless that is a real cliff, "
                   "check its unit, and declare its value for no data with gdal_edit.py -a_nodata.",
                   job->layers[BB_LAYER_ELEVATION].name, step_m, lon_deg, lat_deg);
    return status;
}

bb_status bb_import_elevation(bb_import_job *job, bb_error *err) {
    const bb_band_unit *unit = NULL;
    bb_filled_holes filled = {0};
    bb_status status =
        bb_import_height_unit(job->def, &job->layers[BB_LAYER_ELEVATION], job->report, &unit, err);
    if (status == BB_OK) status = find_empty_corners(job, err);
    if (status == BB_OK) status = align_dem(job, BB_ALIGN_BILINEAR, err);
    if (status == BB_OK) status = convert_heights(job, unit, err);
    if (status == BB_OK) status = bb_fill_holes(job->land.grid, job->land.elevation_m, &filled, err);
    if (status != BB_OK) return status;

    const bb_raster *dem = &job->layers[BB_LAYER_ELEVATION];
    bb_import_report_layer(job, dem, unit->name, bb_import_count_voids(job, job->land.elevation_m, true));
    json_object_set_new(job->report, "filled_holes", json_integer((json_int_t)filled.holes));
    json_object_set_new(job->report, "filled_cells", json_integer((json_int_t)filled.cells));
    if (filled.holes) {
        bb_report_assume(job->report,
                         "Holes in %s were filled from the ground around them: %zu, of %zu cells in all.",
                         dem->name, filled.holes, filled.cells);
    }
    status = warn_of_steps(job, err);
    return status == BB_OK ? bb_extend_ground(job->land.grid, job->land.elevation_m, err) : status;
}

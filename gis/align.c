#include "gis/align.h"

#include <gdalwarper.h>
#include <math.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "gis/footprint.h"

enum {
    BLOCK_SIDE = 1024,  // in cells of the source or of the grid, whichever are finer
    MAX_SHRINK = 500    // source cells along one cell of the grid
};

// Tiles whose cells continue each other. They are resampled as one, so that no seam shows between them.
typedef struct {
    const bb_raster *raster;
    const bb_raster_tile *first;  // windows are counted in its cells
    OGRCoordinateTransformationH from_grid;
    double shrink_x, shrink_y;  // its columns and its rows per cell of the grid
} sheet;

// The grid and its values, and the block of them that is being filled.
typedef struct {
    bb_grid grid;
    const char *crs_wkt;
    bb_align_method method;
    float *values;
    bb_pixel_window block;
} target;

static bool on_sheet(const bb_raster_tile *first, const bb_raster_tile *tile, int *column, int *row) {
    return bb_tile_shares_cells(first, tile->crs_wkt, tile->to_map, column, row);
}

static bool starts_sheet(const bb_raster *raster, int index) {
    int column, row;
    for (int i = 0; i < index; i++) {
        if (on_sheet(&raster->tiles[i], &raster->tiles[index], &column, &row)) return false;
    }
    return true;
}

static float *fill_with_nan(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) values[i] = NAN;
    return values;
}

static bb_status read_sheet(const sheet *source, bb_pixel_window window, float *values, bb_error *err) {
    bb_status status = BB_OK;
    for (int i = 0; i < source->raster->tile_count && status == BB_OK; i++) {
        const bb_raster_tile *tile = &source->raster->tiles[i];
        int column, row;
        if (!on_sheet(source->first, tile, &column, &row)) continue;
        const bb_pixel_window own = {window.column - column, window.row - row, window.nx, window.ny};
        status = bb_raster_read(source->raster, tile, own, values, err);
    }
    return status;
}

static void grid_to_map(bb_grid grid, double to_map[6]) {
    const double affine[6] = {grid.west_m, grid.cell_m, 0, grid.north_m, 0, -grid.cell_m};
    memcpy(to_map, affine, sizeof affine);
}

// A data set over our own memory: `first` is the window's first cell, in rows of `row_length` cells.
static GDALDatasetH wrap(float *first, int row_length, bb_pixel_window window, const double to_map[6],
                         const char *crs_wkt) {
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("MEM"), "", window.nx, window.ny, 0, GDT_Float32, NULL);
    if (!dataset) return NULL;
    g_auto(bb_gis_strings) options = CSLAppendPrintf(NULL, "DATAPOINTER=%p", (void *)first);
    options = CSLAppendPrintf(options, "LINEOFFSET=%zu", row_length * sizeof(float));
    const double from_window[6] = {window.column, 1, 0, window.row, 0, 1};
    double window_to_map[6];
    GDALComposeGeoTransforms(from_window, to_map, window_to_map);
    if (GDALAddBand(dataset, GDT_Float32, options) == CE_None &&
        GDALSetGeoTransform(dataset, window_to_map) == CE_None &&
        GDALSetProjection(dataset, crs_wkt) == CE_None &&
        GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), NAN) == CE_None) {
        return dataset;
    }
    GDALClose(dataset);
    return NULL;
}

static bool warp(const sheet *source, bb_pixel_window window, float *values, const target *to) {
    double to_map[6];
    grid_to_map(to->grid, to_map);
    float *first = to->values + (size_t)to->block.row * to->grid.nx + to->block.column;
    g_auto(GDALDatasetH) input =
        wrap(values, window.nx, window, source->first->to_map, source->first->crs_wkt);
    g_auto(GDALDatasetH) output = wrap(first, to->grid.nx, to->block, to_map, to->crs_wkt);
    if (!input || !output) return false;

    // Left to itself, GDAL sizes its kernel from each block's shape, and blocks would not match.
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->papszWarpOptions = CSLAppendPrintf(NULL, "XSCALE=%.9g", fmin(1, 1 / source->shrink_x));
    options->papszWarpOptions =
        CSLAppendPrintf(options->papszWarpOptions, "YSCALE=%.9g", fmin(1, 1 / source->shrink_y));
    const GDALResampleAlg kernel = to->method == BB_ALIGN_BILINEAR ? GRA_Bilinear : GRA_NearestNeighbour;
    const double max_error_cells = 0.001;
    const CPLErr result =
        GDALReprojectImage(input, NULL, output, NULL, kernel, 0, max_error_cells, NULL, NULL, options);
    GDALDestroyWarpOptions(options);
    return result == CE_None;
}

// The source's columns and rows under a window of the grid; empty if it has no place there.
static bb_bounds source_pixels(const sheet *source, bb_grid grid, bb_pixel_window part) {
    double to_map[6];
    grid_to_map(grid, to_map);
    const bb_bounds cells = {part.column, part.row, part.column + part.nx, part.row + part.ny};
    const bb_bounds bounds = bb_bounds_transform(bb_bounds_apply(cells, to_map), source->from_grid);
    return bb_bounds_are_empty(bounds) ? bounds : bb_tile_pixel_bounds(source->first, bounds);
}

static bb_status align_block(const sheet *source, const target *to, bb_error *err) {
    const bb_bounds pixels = source_pixels(source, to->grid, to->block);
    if (bb_bounds_are_empty(pixels) || !(fabs(pixels.west) + fabs(pixels.south) < 1e9)) return BB_OK;
    const int margin = (int)fmax(source->shrink_x, source->shrink_y) + 3;  // the kernel's reach
    const bb_pixel_window window = {(int)floor(pixels.west) - margin, (int)floor(pixels.south) - margin,
                                    (int)fmin(pixels.east - pixels.west, 1e6) + 2 * margin,
                                    (int)fmin(pixels.north - pixels.south, 1e6) + 2 * margin};
    const size_t cells = (size_t)window.nx * (size_t)window.ny;
    g_autofree float *values = fill_with_nan(g_try_new(float, cells), cells);
    if (!values) return bb_out_of_memory(err, source->first->path);
    const bb_status status = read_sheet(source, window, values, err);
    if (status != BB_OK || warp(source, window, values, to)) return status;
    return bb_fail(err, BB_BAD_INPUT, "%s cannot be resampled (%s); reproject it with gdalwarp first",
                   source->first->path, bb_gis_last_error());
}

// Measures the source's cells against the grid's middle cell.
static bb_status measure_shrink(sheet *source, bb_grid grid, bb_error *err) {
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = grid.west_m + (0.5 * grid.nx + (i == 1)) * grid.cell_m;
        y[i] = grid.north_m - (0.5 * grid.ny + (i == 2)) * grid.cell_m;
    }
    source->shrink_x = source->shrink_y = 1;
    if (!OCTTransform(source->from_grid, 3, x, y, NULL)) return BB_OK;
    bb_bounds at[3];
    for (int i = 0; i < 3; i++)
        at[i] = bb_tile_pixel_bounds(source->first, (bb_bounds){x[i], y[i], x[i], y[i]});
    source->shrink_x = hypot(at[1].west - at[0].west, at[2].west - at[0].west);
    source->shrink_y = hypot(at[1].south - at[0].south, at[2].south - at[0].south);
    if (source->shrink_x <= MAX_SHRINK && source->shrink_y <= MAX_SHRINK) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has cells over %d times finer than the project's %g m; give a smaller --cell, or "
                   "coarsen the file with gdalwarp -tr",
                   source->first->path, MAX_SHRINK, grid.cell_m);
}

// Where the source has the grid's own cells, they are copied.
static bb_status copy_sheet(const sheet *source, int column, int row, const target *to, bb_progress progress,
                            const char *stage, bb_error *err) {
    const int rows_at_once = MAX(1, BLOCK_SIDE * BLOCK_SIDE / to->grid.nx);
    bb_status status = BB_OK;
    for (int done = 0; done < to->grid.ny && status == BB_OK; done += rows_at_once) {
        const bb_pixel_window window = {column, row + done, to->grid.nx,
                                        MIN(rows_at_once, to->grid.ny - done)};
        status = bb_report_progress(progress, stage, (double)done / to->grid.ny, err);
        if (status == BB_OK)
            status = read_sheet(source, window, to->values + (size_t)done * to->grid.nx, err);
    }
    return status;
}

static bb_status align_sheet(sheet source, target to, bb_progress progress, bb_error *err) {
    g_autofree char *stage = g_strdup_printf("reading the %s", bb_layer_name(source.raster->kind));
    double to_map[6];
    int column, row;
    grid_to_map(to.grid, to_map);
    if (bb_tile_shares_cells(source.first, to.crs_wkt, to_map, &column, &row)) {
        return copy_sheet(&source, column, row, &to, progress, stage, err);
    }
    g_auto(OGRCoordinateTransformationH) from_grid = NULL;
    bb_status status = bb_crs_transform(to.crs_wkt, source.first->crs_wkt, &from_grid, err);
    source.from_grid = from_grid;
    if (status == BB_OK) status = measure_shrink(&source, to.grid, err);
    const int side = (int)(BLOCK_SIDE / fmax(1, fmax(source.shrink_x, source.shrink_y)));
    for (row = 0; row < to.grid.ny && status == BB_OK; row += side) {
        for (column = 0; column < to.grid.nx && status == BB_OK; column += side) {
            to.block =
                (bb_pixel_window){column, row, MIN(side, to.grid.nx - column), MIN(side, to.grid.ny - row)};
            status = bb_report_progress(progress, stage, (double)row / to.grid.ny, err);
            if (status == BB_OK) status = align_block(&source, &to, err);
        }
    }
    return status;
}

bb_status bb_raster_align(const bb_raster *raster, bb_grid grid, const char *crs_wkt, bb_align_method method,
                          bb_progress progress, float *values, bb_error *err) {
    const target to = {.grid = grid,
                       .crs_wkt = crs_wkt,
                       .method = method,
                       .values = fill_with_nan(values, bb_grid_cells(grid))};
    bb_status status = BB_OK;
    for (int i = 0; i < raster->tile_count && status == BB_OK; i++) {
        if (!starts_sheet(raster, i)) continue;
        status = align_sheet((sheet){.raster = raster, .first = &raster->tiles[i]}, to, progress, err);
    }
    // GDAL would otherwise keep up to a twentieth of the machine's memory filled with what it has read.
    for (int i = 0; i < raster->tile_count; i++) GDALFlushCache(raster->tiles[i].dataset);
    return status;
}

#include "db/rasters.h"

#include <math.h>
#include <string.h>

#include "db/connection.h"
#include "db/fuel_models.h"
#include "db/raster_tables.h"

#define TILE_CELLS 256

typedef struct {
    const char *table, *description;
    size_t member;  // of bb_landscape
    GDALDataType memory_type, stored_type;
    float stored_per_unit;
} raster_table;

#define MEMBER(name) offsetof(bb_landscape, name)

// Classes are UInt16 because GDAL takes a table of bytes for a picture. Their 0 is nodata.
static const raster_table tables[BB_DB_RASTERS] = {
    {"elevation", "Ground height, m", MEMBER(elevation_m), GDT_Float32, GDT_Float32, 1},
    {"fuel", "Surface fuel model number", MEMBER(fuel), GDT_UInt16, GDT_UInt16, 1},
    {"canopy_cover", "Canopy cover, percent", MEMBER(canopy_cover_frac), GDT_Float32, GDT_Float32, 100},
    {"canopy_height", "Canopy height, m", MEMBER(canopy_height_m), GDT_Float32, GDT_Float32, 1},
    {"canopy_base", "Canopy base height, m", MEMBER(canopy_base_m), GDT_Float32, GDT_Float32, 1},
    {"canopy_density", "Canopy bulk density, kg/m3", MEMBER(canopy_density_kg_m3), GDT_Float32, GDT_Float32,
     1},
    {"stand_id", "The id in the layer stands", MEMBER(stand), GDT_Int32, GDT_UInt16, 1},
};

static char *cells_from_row(const bb_landscape *land, const raster_table *table, int row) {
    char *cells;
    memcpy(&cells, (const char *)land + table->member, sizeof cells);
    return cells + (size_t)row * (size_t)land->grid.nx * (size_t)GDALGetDataTypeSizeBytes(table->memory_type);
}

static GDALDatasetH create_table(const char *file, const raster_table *table, const bb_landscape *land) {
    g_autofree char *name = g_strconcat("RASTER_TABLE=", table->table, NULL);
    g_autofree char *description = g_strconcat("RASTER_DESCRIPTION=", table->description, NULL);
    char block_size[] = "BLOCKSIZE=" G_STRINGIFY(TILE_CELLS);
    // Without gpkg_ogr_contents, GDAL counts features itself and cannot hold a stale count.
    char *options[] = {name,
                       description,
                       block_size,
                       "ADD_GPKG_OGR_CONTENTS=NO",
                       table == tables ? NULL : "APPEND_SUBDATASET=YES",
                       NULL};
    const bb_grid grid = land->grid;
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("GPKG"), file, grid.nx, grid.ny, 1, table->stored_type, options);
    if (!raster) return NULL;
    GDALSetProjection(raster, land->crs_wkt);
    GDALSetGeoTransform(raster, (double[]){grid.west_m, grid.cell_m, 0, grid.north_m, 0, -grid.cell_m});
    if (table->stored_type == GDT_UInt16) GDALSetRasterNoDataValue(GDALGetRasterBand(raster, 1), 0);
    return raster;
}

// One row of tiles at a time, so that GDAL never holds a second copy of a layer.
static bool write_tile_row(GDALDatasetH raster, const raster_table *table, const bb_landscape *land,
                           int row) {
    const int nx = land->grid.nx, rows = MIN(TILE_CELLS, land->grid.ny - row);
    void *cells = cells_from_row(land, table, row);
    g_autofree float *scaled = NULL;
    if (table->stored_per_unit != 1) {
        const size_t count = (size_t)nx * (size_t)rows;
        cells = scaled = g_memdup2(cells, count * sizeof(float));
        for (size_t i = 0; i < count; i++) scaled[i] *= table->stored_per_unit;
    }
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    return GDALRasterIO(band, GF_Write, 0, row, nx, rows, cells, nx, rows, table->memory_type, 0, 0) ==
               CE_None &&
           GDALFlushRasterCache(band) == CE_None;
}

bb_status bb_db_write_rasters(bb_db *db, const bb_landscape *land, bb_progress progress, bb_error *err) {
    bb_status status = BB_OK;
    for (int i = 0; i < BB_DB_RASTERS && status == BB_OK; i++) {
        CPLErrorReset();
        GDALDatasetH raster = create_table(db->scratch_path, &tables[i], land);
        bool is_written = raster != NULL;
        for (int row = 0; row < land->grid.ny && is_written && status == BB_OK; row += TILE_CELLS) {
            is_written = write_tile_row(raster, &tables[i], land, row);
            const double done_frac = (i + (double)row / land->grid.ny) / BB_DB_RASTERS;
            status = bb_report_progress(progress, "storing the rasters", done_frac, err);
        }
        if (raster) GDALClose(raster);
        if (!is_written || CPLGetLastErrorType() >= CE_Failure) {
            status = bb_fail(err, BB_IO_ERROR, "%s cannot be written (%.300s); check that the disk has room",
                             db->path, CPLGetLastErrorMsg());
        }
    }
    return status;
}

static bb_status copy_table(bb_db *db, const char *table, bb_error *err) {
    char *copy = sqlite3_mprintf(
        "DELETE FROM main.gpkg_2d_gridded_tile_ancillary WHERE tpudt_name = %Q; DELETE FROM main.\"%w\"; "
        "INSERT INTO main.\"%w\" SELECT * FROM fresh.\"%w\"; "
        "INSERT INTO main.gpkg_2d_gridded_tile_ancillary (tpudt_name, tpudt_id, scale, offset, min, max, "
        "mean, std_dev) "
        "SELECT tpudt_name, tpudt_id, scale, offset, min, max, mean, std_dev FROM "
        "fresh.gpkg_2d_gridded_tile_ancillary WHERE tpudt_name = %Q",
        table, table, table, table, table);
    const bb_status status = copy ? bb_db_execute(db, copy, err) : bb_out_of_memory(err, "the rasters");
    sqlite3_free(copy);
    return status;
}

// GDAL would write them outside the transaction. So it writes a file of its own, whose tiles are copied.
bb_status bb_db_replace_canopy(bb_db *db, const bb_landscape *land, bb_progress progress, bb_error *err) {
    g_autoptr(bb_db) fresh = g_new0(bb_db, 1);
    fresh->path = g_strdup(db->path);
    g_autofree char *folder = g_path_get_dirname(db->path);
    bb_status status = bb_db_make_scratch(fresh, folder, err);
    if (status == BB_OK) status = bb_db_write_rasters(fresh, land, progress, err);
    if (status != BB_OK) return status;
    g_autoptr(sqlite3_stmt) attach = NULL;
    status = bb_db_prepare(db, "ATTACH ? AS fresh", &attach, err);
    if (status == BB_OK) sqlite3_bind_text(attach, 1, fresh->scratch_path, -1, SQLITE_STATIC);
    if (status == BB_OK) status = bb_db_run_statement(db, attach, err);
    for (int i = 0; i < BB_DB_RASTERS && status == BB_OK; i++)
        if ((BB_DB_CANOPY | BB_DB_STAND_IDS) & 1U << i) status = copy_table(db, tables[i].table, err);
    return status;
}

bool bb_db_is_own_raster(const char *table) {
    for (int i = 0; i < BB_DB_RASTERS; i++)
        if (g_str_equal(table, tables[i].table)) return true;
    return false;
}

static bb_status fail_to_read(const bb_db *db, const raster_table *table, bb_error *err) {
    if (bb_db_gdal_met_lock()) return bb_db_fail_with(SQLITE_BUSY, "", db->path, err);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: the raster '%s' is missing or damaged (%.300s); restore a copy, or import again",
                   db->path, table->table, CPLGetLastErrorMsg());
}

bb_status bb_db_open_rasters(bb_db *db, const char *file, bb_error *err) {
    for (int i = 0; i < BB_DB_RASTERS; i++) {
        g_autofree char *table = g_strconcat("TABLE=", tables[i].table, NULL);
        db->rasters[i] = GDALOpenEx(file, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR,
                                    (const char *[]){"GPKG", NULL}, (const char *[]){table, NULL}, NULL);
        if (!db->rasters[i]) return fail_to_read(db, &tables[i], err);
    }
    return BB_OK;
}

bool bb_db_rasters_lie_on(const bb_db *db, bb_grid grid) {
    const double tolerance_m = 1e-4 * grid.cell_m;
    for (int i = 0; i < BB_DB_RASTERS; i++) {
        double place[6];
        const bool matches =
            GDALGetGeoTransform(db->rasters[i], place) == CE_None &&
            GDALGetRasterXSize(db->rasters[i]) == grid.nx && GDALGetRasterYSize(db->rasters[i]) == grid.ny &&
            fabs(place[0] - grid.west_m) < tolerance_m && fabs(place[3] - grid.north_m) < tolerance_m &&
            fabs(place[1] - grid.cell_m) < tolerance_m;
        if (!matches) return false;
    }
    return true;
}

static bool read_table(GDALDatasetH raster, const raster_table *table, int column, int row,
                       bb_landscape *land) {
    const int nx = land->grid.nx;
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    for (int done = 0, rows; done < land->grid.ny; done += rows) {
        rows = MIN(TILE_CELLS - (row + done) % TILE_CELLS, land->grid.ny - done);
        void *cells = cells_from_row(land, table, done);
        CPLErrorReset();  // a tile that cannot be decoded is an error, but the read still succeeds
        if (GDALRasterIO(band, GF_Read, column, row + done, nx, rows, cells, nx, rows, table->memory_type, 0,
                         0) != CE_None ||
            CPLGetLastErrorType() >= CE_Failure) {
            return false;
        }
        GDALFlushRasterCache(band);
        if (table->stored_per_unit == 1) continue;
        for (size_t i = 0; i < (size_t)nx * (size_t)rows; i++) ((float *)cells)[i] /= table->stored_per_unit;
    }
    return true;
}

bb_status bb_db_read_layers(bb_db *db, bb_extent extent, unsigned layers, bb_landscape *land, bb_error *err) {
    *land = (bb_landscape){0};
    const bb_grid_part part = bb_grid_touched(db->grid, extent);
    if (bb_grid_cells(part.grid) == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "that area is outside the map of %s; 'backburn info' shows its extent", db->path);
    }
    bb_status status = bb_landscape_init(land, part.grid, err);
    if (status != BB_OK) return status;
    const bool is_later = db->state != BB_FIRST_STATE && !(layers & BB_DB_AS_IMPORTED);
    const unsigned stored =
        is_later && layers & BB_DB_CANOPY ? (layers & ~BB_DB_CANOPY) | BB_DB_STAND_IDS : layers;
    for (int i = 0; i < BB_DB_RASTERS && status == BB_OK; i++) {
        if (!(stored & 1U << i)) continue;
        if (!read_table(db->rasters[i], &tables[i], part.column, part.row, land))
            status = fail_to_read(db, &tables[i], err);
    }
    if (status == BB_OK && is_later) status = bb_db_lay_state_over(db, part, layers, land, err);
    if (status == BB_OK && layers & BB_DB_FUEL) status = bb_db_read_fuel_models(db, &land->custom_fuels, err);
    if (status == BB_OK) land->crs_wkt = strdup(db->crs_wkt);
    if (status == BB_OK && !land->crs_wkt) status = bb_out_of_memory(err, "the landscape");
    if (status != BB_OK) bb_landscape_free(land);
    return status;
}

bb_status bb_db_read_landscape(bb_db *db, bb_extent extent, bb_landscape *land, bb_error *err) {
    return bb_db_read_layers(db, extent, BB_DB_ELEVATION | BB_DB_FUEL | BB_DB_CANOPY | BB_DB_STAND_IDS, land,
                             err);
}

#include "src/workflow/view/results_folder.h"

#include "gis/crs.h"
#include "gis/write.h"
#include "src/workflow/scene/coupled_scene.h"

// NULL if it is neither's.
static const char *command_of(const json_t *summary) {
    if (json_is_array(json_object_get(summary, "plans")) &&
        json_is_integer(json_object_get(summary, "fires")))
        return "compare";
    return json_is_number(json_object_get(summary, "simulated_s")) &&
                   json_is_string(json_object_get(summary, "model"))
               ? "run"
               : NULL;
}

bb_status bb_results_summary(const char *folder, const char *command, json_t **summary, bb_error *err) {
    g_autofree char *path = bb_file_in(folder, "summary", "json");
    json_auto_t *read = json_load_file(path, 0, NULL);
    const char *writer = command_of(read);
    *summary = g_strcmp0(writer, command) == 0 ? json_incref(read) : NULL;
    if (*summary) return BB_OK;
    g_autofree char *cause = writer
                                 ? g_strdup_printf("holds the results of 'backburn %s'", writer)
                                 : g_strdup(!g_file_test(folder, G_FILE_TEST_IS_DIR) ? "is no folder"
                                            : g_file_test(path, G_FILE_TEST_EXISTS)
                                                ? "has a summary.json that is damaged, or is not backburn's"
                                                : "has no summary.json");
    return bb_fail(err, BB_BAD_INPUT, "%s %s; give the --out folder of 'backburn %s'", folder, cause,
                   command);
}

static bool is_part_of(bb_grid whole, bb_grid grid) {
    const double tolerance_m = 1e-3 * whole.cell_m;
    const bb_grid part = bb_grid_touched(whole, bb_extent_grown(bb_grid_extent(grid), -tolerance_m)).grid;
    return part.nx == grid.nx && part.ny == grid.ny && fabs(part.cell_m - grid.cell_m) < 1e-6 &&
           fabs(part.west_m - grid.west_m) < tolerance_m && fabs(part.north_m - grid.north_m) < tolerance_m;
}

// A GeoTIFF may spell a CRS otherwise than the project does, so a point is moved from one to the other.
static bool has_crs_of(const bb_world *world, GDALDatasetH file, bb_grid grid) {
    g_auto(OGRCoordinateTransformationH) transform = NULL;
    double east_m = grid.west_m, north_m = grid.north_m;
    return bb_crs_transform(GDALGetProjectionRef(file), world->land.crs_wkt, &transform, NULL) == BB_OK &&
           OCTTransform(transform, 1, &east_m, &north_m, NULL) &&
           hypot(east_m - grid.west_m, north_m - grid.north_m) < world->land.grid.cell_m;
}

static bb_status check_ground(const bb_world *world, const char *path, GDALDatasetH file, bb_grid *grid,
                              bb_error *err) {
    const bb_grid map = world->land.grid;
    double place[6];
    const bool is_placed = GDALGetGeoTransform(file, place) == CE_None && GDALGetRasterCount(file) > 0;
    *grid = (bb_grid){GDALGetRasterXSize(file), GDALGetRasterYSize(file), place[1], place[0], place[3]};
    const bool is_map = grid->nx == map.nx && grid->ny == map.ny && is_part_of(map, *grid);
    if (is_placed && (is_map || is_part_of(bb_coupled_lattice(map), *grid)) && has_crs_of(world, file, *grid))
        return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s is not on the map of %s; open the project that it was made from, or burn it again in this one",
        path, world->def.project);
}

bb_status bb_results_raster(const bb_world *world, const char *folder, const char *name, bb_grid *grid,
                            float **values, bb_error *err) {
    g_autofree char *path = bb_file_in(folder, name, "tif");
    g_auto(GDALDatasetH) file = NULL;
    *values = NULL;
    bb_status status = bb_gis_open(path, GDAL_OF_RASTER, NULL, &file, err);
    if (status == BB_OK) status = check_ground(world, path, file, grid, err);
    if (status != BB_OK) return status;
    float *read = calloc(bb_grid_cells(*grid), sizeof *read);
    if (!read) return bb_out_of_memory(err, "the results");
    GDALRasterBandH band = GDALGetRasterBand(file, 1);
    if (GDALRasterIO(band, GF_Read, 0, 0, grid->nx, grid->ny, read, grid->nx, grid->ny, GDT_Float32, 0, 0) !=
        CE_None) {
        free(read);
        return bb_fail(err, BB_BAD_INPUT, "%s is damaged (%.300s); run the command that wrote it again", path,
                       bb_gis_last_error());
    }
    int has_no_data;
    const float no_data = (float)GDALGetRasterNoDataValue(band, &has_no_data);
    for (size_t cell = 0; has_no_data && cell < bb_grid_cells(*grid); cell++)
        if (read[cell] == no_data) read[cell] = NAN;
    *values = read;
    return BB_OK;
}

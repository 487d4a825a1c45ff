// Chooses a project's coordinate system and cells.
#include <math.h>
#include <string.h>

#include "gis/crs.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gis/vector.h"
#include "src/workflow/common/map_memory.h"
#include "src/workflow/import/job.h"

static const double usual_cell_m = 30, fine_cell_m = 10;
static const double true_to_scale_frac = 0.015, worst_scale_frac = 0.05;

// Cells of one size in one CRS, without an extent yet.
typedef struct {
    char *crs_wkt;
    double cell_m, origin_east_m, origin_north_m;
    bool is_kept;  // they are those of the fuel or cover raster
    char *reason;
} lattice;

// The worst at the corners and the middle of the ground; infinite if some of it has no place in the CRS.
static double scale_error_frac(const char *crs_wkt, bb_bounds lonlat) {
    double lon[] = {lonlat.west, lonlat.east, lonlat.west, lonlat.east, (lonlat.west + lonlat.east) / 2};
    double lat[] = {lonlat.south, lonlat.south, lonlat.north, lonlat.north,
                    (lonlat.south + lonlat.north) / 2};
    double worst_frac = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lon); i++) {
        double east_m, north_m, error_frac;
        if (bb_crs_from_lonlat(crs_wkt, lon[i], lat[i], &east_m, &north_m, NULL) != BB_OK ||
            bb_crs_scale_error(crs_wkt, east_m, north_m, &error_frac, NULL) != BB_OK) {
            return INFINITY;
        }
        worst_frac = fmax(worst_frac, error_frac);
    }
    return worst_frac;
}

static bool is_same_size(double a_m, double b_m) {
    return fabs(a_m - b_m) <= 1e-6 * b_m;
}

// Why the grid of the fuel or cover raster cannot be the project's, or NULL if it can.
static const char *obstacle_to_keeping(const bb_import_job *job, OGRSpatialReferenceH asked_crs) {
    const bb_raster_tile *tile = &bb_import_class_layer(job)->tiles[0];
    const double *to_map = tile->to_map, asked_cell_m = job->def->cell_m;
    if (job->only_fuel) return "is the only map";
    g_auto(OGRSpatialReferenceH) own_crs = NULL;
    if (asked_crs &&
        (bb_crs_parse(tile->crs_wkt, &own_crs, NULL) != BB_OK || !OSRIsSame(own_crs, asked_crs))) {
        return "is not in the coordinate system of --crs";
    }
    if (tile->is_geographic) return "is in degrees";
    if (tile->unit_m != 1) return "is not in metres";
    if (to_map[2] != 0 || to_map[4] != 0 || to_map[1] < 0) return "is not north-up";
    if (!is_same_size(fabs(to_map[5]), to_map[1])) return "has cells that are not square";
    if (to_map[1] > usual_cell_m && !is_same_size(to_map[1], usual_cell_m) &&
        !is_same_size(to_map[1], asked_cell_m)) {
        return "has cells over 30 m";
    }
    if (!asked_crs && scale_error_frac(tile->crs_wkt, job->shared_lonlat) > true_to_scale_frac) {
        return "is more than 1.5% out of scale there";
    }
    return NULL;
}

static bb_status parse_asked_crs(const char *text, OGRSpatialReferenceH *crs, bb_error *err) {
    const bb_status status = bb_crs_parse(text, crs, err);
    if (status != BB_OK) return status;
    OSRStripVertical(*crs);
    if (OSRIsProjected(*crs) && OSRGetLinearUnits(*crs, NULL) == 1) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "--crs %.200s is not a projection in metres, and a project's grid is; give one such as a "
                   "UTM zone, or leave out --crs. The inputs may stay in degrees or feet",
                   text);
}

// A third of an arc second, sold as 10 m, is up to 10.3 m.
double bb_import_new_cell_m(const bb_import_def *def, double coarser_input_m) {
    if (def->cell_m != 0) return def->cell_m;
    return coarser_input_m <= 1.05 * fine_cell_m ? fine_cell_m : usual_cell_m;
}

bb_status bb_import_new_crs(const bb_import_def *def, bb_bounds lonlat, OGRSpatialReferenceH *crs,
                            bb_error *err) {
    if (def->crs) return parse_asked_crs(def->crs, crs, err);
    const double from_antimeridian_deg = fmod((lonlat.west + lonlat.east) / 2 + 540, 360);
    const int zone = 1 + (int)(from_antimeridian_deg / 6);
    g_autofree char *code =
        g_strdup_printf("EPSG:%d", (lonlat.south + lonlat.north < 0 ? 32700 : 32600) + zone);
    return bb_crs_parse(code, crs, err);
}

static bb_status choose_lattice(const bb_import_job *job, lattice *cells, bb_error *err) {
    const bb_import_def *def = job->def;
    const bb_raster *classes = bb_import_class_layer(job);
    const char *layer = bb_layer_name(classes->kind);
    g_auto(OGRSpatialReferenceH) crs = NULL;
    bb_status status = def->crs ? parse_asked_crs(def->crs, &crs, err) : BB_OK;
    if (status != BB_OK) return status;
    const char *obstacle = obstacle_to_keeping(job, crs);
    if (!obstacle) {
        const double *to_map = classes->tiles[0].to_map;
        const bool is_kept = def->cell_m == 0 || is_same_size(def->cell_m, to_map[1]);
        *cells = (lattice){
            strdup(classes->tiles[0].crs_wkt),
            is_kept ? to_map[1] : def->cell_m,
            to_map[0],
            to_map[3],
            is_kept,
            job->cover_is_polygons ? g_strdup("a new grid, because the land cover is polygons")
            : is_kept              ? g_strdup_printf("the %s raster's own grid", layer)
                      : g_strdup_printf("the %s raster's projection, with the cells of --cell", layer)};
    } else {
        if (!crs) status = bb_import_new_crs(def, job->shared_lonlat, &crs, err);
        if (status != BB_OK) return status;
        const double coarser_m =
            fmax(job->footprints[BB_LAYER_ELEVATION].cell_m, job->footprints[classes->kind].cell_m);
        *cells = (lattice){.crs_wkt = bb_crs_to_wkt(crs),
                           .cell_m = bb_import_new_cell_m(def, coarser_m),
                           .reason = g_strdup_printf("%s, because the %s raster %s",
                                                     def->crs ? "a new grid" : "the local UTM zone", layer,
                                                     obstacle)};
    }
    return cells->crs_wkt ? BB_OK : bb_out_of_memory(err, "the coordinate system");
}

static bb_status check_scale(bb_import_job *job, const char *crs_wkt, bb_error *err) {
    const double error_frac = scale_error_frac(crs_wkt, job->shared_lonlat);
    if (error_frac <= true_to_scale_frac) return BB_OK;
    g_autofree char *name = bb_crs_name(crs_wkt);
    if (error_frac > worst_scale_frac) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s distorts distances on the ground of %s by more than 5%%, which would distort the "
                       "fire; %s",
                       name, bb_import_class_layer(job)->name,
                       job->def->crs ? "leave out --crs, or give a local one"
                                     : "choose a part of it with --area");
    }
    bb_report_warn(job->report,
                   "%s distorts distances here by up to %.1f%%, and so the fire's spread and area.", name,
                   100 * error_frac);
    return BB_OK;
}

// The cells whose centres lie in `bounds`.
static bb_status cut_grid(const bb_import_job *job, const lattice *cells, bb_bounds bounds, bb_grid *grid,
                          bb_error *err) {
    const double cell_m = cells->cell_m;
    const double column = round((bounds.west - cells->origin_east_m) / cell_m);
    const double row = round((cells->origin_north_m - bounds.north) / cell_m);
    const double nx = round((bounds.east - cells->origin_east_m) / cell_m) - column;
    const double ny = round((cells->origin_north_m - bounds.south) / cell_m) - row;
    const char *dem = job->layers[BB_LAYER_ELEVATION].name, *classes = bb_import_class_layer(job)->name;
    const char *area = job->def->area;
    g_autofree char *inputs =
        g_strdup_printf("%s%s%s%s%s", dem, strcmp(dem, classes) ? " and " : "",
                        strcmp(dem, classes) ? classes : "", area ? " within " : "", area ? area : "");
    if (!(nx >= 2 && ny >= 2)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "the overlap of %s is less than 2 x 2 cells of %g m; give files that share more "
                       "ground, or a smaller --cell",
                       inputs, cell_m);
    }
    if (nx * ny > BB_MAX_PROJECT_CELLS) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s would make %.0f x %.0f cells of %g m, past the limit of %d million; choose a part "
                       "with --area, or give --cell %.0f or more",
                       inputs, nx, ny, cell_m, BB_MAX_PROJECT_CELLS / 1000000,
                       ceil(1.01 * cell_m * sqrt(nx * ny / BB_MAX_PROJECT_CELLS)));
    }
    *grid = (bb_grid){(int)nx, (int)ny, cell_m, cells->origin_east_m + column * cell_m,
                      cells->origin_north_m - row * cell_m};
    return BB_OK;
}

// `area` may be NULL.
static bb_status shared_bounds(const bb_import_job *job, const char *crs_wkt, OGRGeometryH area,
                               bb_bounds *shared, bb_error *err) {
    *shared = (bb_bounds){-INFINITY, -INFINITY, INFINITY, INFINITY};
    if (area) {
        const bb_extent extent = bb_geometry_extent(area);
        *shared = (bb_bounds){extent.west_m, extent.south_m, extent.east_m, extent.north_m};
    }
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) {
        if (!bb_import_has(job, kind)) continue;
        bb_bounds bounds;
        const bb_status status =
            bb_raster_bounds_near(&job->layers[kind], job->shared_lonlat, crs_wkt, &bounds, err);
        if (status != BB_OK) return status;
        *shared = bb_bounds_intersect(*shared, bounds);
    }
    return BB_OK;
}

static bb_status mark_outside(bb_import_job *job, OGRGeometryH area, bb_error *err) {
    const bb_status status = bb_rasterize(area, job->land.grid, job->cell_state, err);
    if (status != BB_OK) return status;
    size_t inside = 0;
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) {
        inside += job->cell_state[cell];
        job->cell_state[cell] = job->cell_state[cell] ? BB_CELL_ON_MAP : BB_CELL_OUTSIDE_AREA;
    }
    if (inside == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s holds no cell of the rasters; draw it over their ground, and wider than a cell",
                       job->def->area);
    }
    g_auto(OGRGeometryH) frame = bb_geometry_of_extent(bb_grid_extent(job->land.grid));
    g_auto(OGRGeometryH) roomy_frame = OGR_G_Buffer(frame, job->land.grid.cell_m, 1);
    if (!OGR_G_Contains(roomy_frame, area)) {
        bb_report_warn(job->report, "The rasters reach only %.0f%% of the area %s; the rest is off the map.",
                       fmin(100, 100 * bb_import_hectares(job, inside) * 1e4 / OGR_G_Area(area)),
                       job->def->area);
    }
    json_object_set_new(job->report, "area", bb_json_text(job->def->area));
    return BB_OK;
}

static bb_status report_grid(bb_import_job *job, const lattice *cells, bb_error *err) {
    const bb_grid grid = job->land.grid;
    const double east_m = grid.west_m + grid.nx * grid.cell_m / 2,
                 north_m = grid.north_m - grid.ny * grid.cell_m / 2;
    double lon_deg = 0, lat_deg = 0, true_north_deg = 0;
    bb_status status = bb_crs_to_lonlat(job->land.crs_wkt, east_m, north_m, &lon_deg, &lat_deg, err);
    if (status == BB_OK) status = bb_crs_true_north(job->land.crs_wkt, east_m, north_m, &true_north_deg, err);
    g_autofree char *crs_name = bb_crs_name(job->land.crs_wkt);
    json_t *report = json_object();
    json_object_set_new(report, "crs", bb_json_text(crs_name));
    json_object_set_new(report, "columns", json_integer(grid.nx));
    json_object_set_new(report, "rows", json_integer(grid.ny));
    json_object_set_new(report, "cell_m", bb_json_number(grid.cell_m, 6));
    json_object_set_new(report, "west_m", bb_json_number(grid.west_m, 3));
    json_object_set_new(report, "north_m", bb_json_number(grid.north_m, 3));
    json_object_set_new(report, "centre_lon", bb_json_number(lon_deg, 5));
    json_object_set_new(report, "centre_lat", bb_json_number(lat_deg, 5));
    json_object_set_new(report, "true_north_deg", bb_json_number(true_north_deg, 2));
    json_object_set_new(report, "kept", json_boolean(cells->is_kept));
    json_object_set_new(report, "reason", json_string(cells->reason));
    json_object_set_new(job->report, "grid", report);
    return status;
}

static bb_status make_landscape(bb_import_job *job, const lattice *cells, bb_error *err) {
    const bb_import_def *def = job->def;
    g_auto(OGRGeometryH) area = NULL;
    bb_bounds bounds;
    bb_grid grid;
    bb_status status =
        def->area ? bb_area_read(def->area, def->source_crs, cells->crs_wkt, &area, err) : BB_OK;
    if (status == BB_OK) status = shared_bounds(job, cells->crs_wkt, area, &bounds, err);
    if (status == BB_OK) status = cut_grid(job, cells, bounds, &grid, err);
    if (status == BB_OK) status = bb_check_map_memory(def->project, grid, (bb_memory_need){45, 50}, "", err);
    if (status == BB_OK) status = bb_landscape_init(&job->land, grid, err);
    if (status != BB_OK) return status;
    job->land.crs_wkt = strdup(cells->crs_wkt);
    job->cell_state = g_try_malloc0(bb_grid_cells(grid));
    if (!job->land.crs_wkt || !job->cell_state) return bb_out_of_memory(err, "the landscape");
    return area ? mark_outside(job, area, err) : BB_OK;
}

bb_status bb_import_grid(bb_import_job *job, bb_error *err) {
    lattice cells = {0};
    bb_status status = choose_lattice(job, &cells, err);
    if (status == BB_OK) status = check_scale(job, cells.crs_wkt, err);
    if (status == BB_OK) status = make_landscape(job, &cells, err);
    if (status == BB_OK) status = report_grid(job, &cells, err);
    free(cells.crs_wkt);
    g_free(cells.reason);
    return status;
}

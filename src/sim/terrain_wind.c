#include "src/sim/terrain_wind.h"

#include "gpu/air/pressure.h"
#include "gpu/physics/turbulence.h"

#define FINEST_CELL_M 15.0   // smaller bumps hardly reach 10 m above the vegetation
#define LOWEST_LAYER_M 6.0f  // so that 10 m is above the second layer's centre: the first is the least exact
#define HIGHEST_TOP_M 8000.0
#define BOUNDARY_LAYER_M 1000.0f  // the stated wind grows no more above this
#define TOLERANCE 1e-4f

enum {
    MARGIN_CELLS = 16,  // on each side, where the ground at the landscape's edge continues
    MOST_COLUMNS = 110000
};

static int with_margins(int cells) {
    return cells + 2 * MARGIN_CELLS;
}

// Each of its cells is a square block of the landscape's.
static bb_grid wind_grid(bb_grid land) {
    for (int block = (int)ceil(FINEST_CELL_M / land.cell_m);; block++) {
        const bb_grid grid = {(land.nx + block - 1) / block, (land.ny + block - 1) / block,
                              block * land.cell_m, land.west_m, land.north_m};
        if ((double)with_margins(grid.nx) * with_margins(grid.ny) <= MOST_COLUMNS) return grid;
    }
}

// The mean over each block, margins included. NULL if memory ran out.
static float *mean_ground_m(const bb_landscape *land, bb_grid grid) {
    const int nx = with_margins(grid.nx), ny = with_margins(grid.ny),
              block = (int)lround(grid.cell_m / land->grid.cell_m);
    float *ground_m = malloc((size_t)nx * ny * sizeof(float));
    for (int c = 0; ground_m && c < nx * ny; c++) {
        const int west = (c % nx - MARGIN_CELLS) * block, north = (c / nx - MARGIN_CELLS) * block;
        double sum_m = 0;
        for (int j = north; j < north + block; j++) {
            const float *row =
                land->elevation_m + (size_t)bb_clamp_int(j, 0, land->grid.ny - 1) * land->grid.nx;
            for (int i = west; i < west + block; i++) sum_m += row[bb_clamp_int(i, 0, land->grid.nx - 1)];
        }
        ground_m[c] = sum_m / ((double)block * block);
    }
    return ground_m;
}

// The logarithmic profile, as a share of the open wind. It is the faster air aloft that a hill pushes aside:
// with one speed at all heights, the speed-up on Askervein Hill is 40% of that measured, and with this 60%.
static float stated_share(float height_m) {
    return bb_log(1 + bb_min(height_m, BOUNDARY_LAYER_M) / BB_GROUND_ROUGHNESS_M) /
           bb_log(1 + BB_OPEN_WIND_HEIGHT_M / BB_GROUND_ROUGHNESS_M);
}

// Over the faces across `axis`.
static void add_stated_wind(const bb_air_mesh *mesh, int axis, float open_m_s, float *velocity_m_s) {
    const bb_layout *layout = &mesh->layout;
    const float *per_squeeze = axis == BB_X ? mesh->per_squeeze_x : mesh->per_squeeze_y;
    for (int j = 0; j < layout->ny + (axis == BB_Y); j++) {
        for (int k = 0; k < layout->nz; k++) {
            for (int i = 0; i < layout->nx + (axis == BB_X); i++) {
                velocity_m_s[bb_cell(layout, i, j, k)] +=
                    open_m_s * stated_share(mesh->centre_m[k] / per_squeeze[bb_column(layout, i, j)]);
            }
        }
    }
}

// From the faces across `axis` to the cells' centres, and from the layers to the open wind's height. The
// terrain's change to the wind is smooth there, where the profile itself is not.
static void read_open_wind(const bb_air_mesh *mesh, int axis, float stated_m_s, const float *change_m_s,
                           bb_wind_map *map) {
    const bb_layout *layout = &mesh->layout;
    const int across = axis == BB_X ? 1 : layout->slab;
    float *open_m_s = axis == BB_X ? map->east_m_s : map->south_m_s;
    for (int n = 0; n < map->grid.nx * map->grid.ny; n++) {
        const int i = n % map->grid.nx + MARGIN_CELLS, j = n / map->grid.nx + MARGIN_CELLS;
        const float zeta_m = BB_OPEN_WIND_HEIGHT_M * mesh->per_squeeze[bb_column(layout, i, j)];
        int k = 1;
        while (mesh->centre_m[k] < zeta_m) k++;
        const float *above = change_m_s + bb_cell(layout, i, j, k), *below = above - layout->row;
        const float above_m_s = 0.5f * (above[0] + above[across]),
                    below_m_s = 0.5f * (below[0] + below[across]);
        open_m_s[n] = stated_m_s + above_m_s +
                      (mesh->centre_m[k] - zeta_m) * mesh->per_gap[k] * (below_m_s - above_m_s);
    }
}

// The sides that the wind crosses are open and the other two are walls. That is the flow over the ground
// and its mirror images, for a wind along either axis, so the two flows add up to that of any other wind.
static bb_status solve_along(bb_device *device, const bb_air_mesh_def *def, int axis, bb_wind_map *map,
                             bb_error *err) {
    bb_air_mesh host;
    const bb_air_mesh mesh = bb_air_mesh_create(device, def, &host);
    const bb_layout *layout = &mesh.layout;
    bb_open_sides open = {0};
    open.low[axis] = open.high[axis] = true;
    bb_pressure pressure;
    bb_pressure_init(&pressure, device, &mesh, &host, open, bb_device_zeros(device, sizeof *pressure.sums));
    const bb_flow flow = bb_flow_on_device(device, layout);
    const float *no_expansion = bb_array_on_device(device, layout, BB_SPARSE_FIELD);
    float *velocity_m_s = bb_array_on_host(device, layout, BB_FIELD);
    if (!velocity_m_s) return bb_device_status(device, err);

    add_stated_wind(&host, axis, 1, velocity_m_s);
    bb_array_upload(device, layout, BB_FIELD, flow.velocity_m_s[axis], velocity_m_s);
    if (!bb_project(&(bb_projection){&pressure, flow, no_expansion, 1, TOLERANCE, 1, 0})) {
        return bb_fail(err, BB_FAILED,
                       "the wind over this terrain could not be solved; look for false cliffs in the "
                       "elevation, or run without --terrain-wind");
    }
    for (int component = BB_X; component <= BB_Y; component++) {
        bb_array_download(device, layout, BB_FIELD, velocity_m_s, flow.velocity_m_s[component]);
        if (component == axis) add_stated_wind(&host, axis, -1, velocity_m_s);
        read_open_wind(&host, component, component == axis, velocity_m_s, map);
    }
    return bb_device_status(device, err);
}

static bool allocate_map(bb_wind_map *map, bb_grid grid) {
    *map = (bb_wind_map){grid, calloc(bb_grid_cells(grid), sizeof(float)),
                         calloc(bb_grid_cells(grid), sizeof(float))};
    return map->east_m_s && map->south_m_s;
}

bb_status bb_terrain_wind_solve(const bb_landscape *land, bb_backend_kind backend, int threads,
                                bb_progress progress, bb_terrain_wind *wind, bb_error *err) {
    *wind = (bb_terrain_wind){0};
    const bb_grid grid = wind_grid(land->grid);
    float *ground_m = mean_ground_m(land, grid);
    bb_air_mesh_def def = {with_margins(grid.nx),     with_margins(grid.ny),         grid.cell_m, ground_m,
                           .layer_m = LOWEST_LAYER_M, .uniform_to_m = LOWEST_LAYER_M};
    def.top_m = fmin(0.5 * grid.cell_m * fmax(def.nx, def.ny), HIGHEST_TOP_M);
    const bool allocated =
        ground_m && allocate_map(&wind->of_east, grid) && allocate_map(&wind->of_south, grid);
    bb_status status = allocated ? BB_OK : bb_out_of_memory(err, "the terrain's wind");
    for (int axis = BB_X; status == BB_OK && axis <= BB_Y; axis++) {
        bb_device *device = NULL;
        status = bb_report_progress(progress, "solving the wind", 0.5 * axis, err);
        if (status == BB_OK) status = bb_device_create(backend, threads, &device, err);
        if (status == BB_OK)
            status = solve_along(device, &def, axis, axis == BB_X ? &wind->of_east : &wind->of_south, err);
        bb_device_destroy(device);
    }
    if (status == BB_OK) status = bb_report_progress(progress, "solving the wind", 1, err);
    if (status != BB_OK) bb_terrain_wind_free(wind);
    free(ground_m);
    return status;
}

void bb_terrain_wind_free(bb_terrain_wind *wind) {
    free(wind->of_east.east_m_s);
    free(wind->of_east.south_m_s);
    free(wind->of_south.east_m_s);
    free(wind->of_south.south_m_s);
    *wind = (bb_terrain_wind){0};
}

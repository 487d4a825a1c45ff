#include "gpu/air/pressure.h"

#include "gpu/air/pressure_kernels.h"

#define NEGLIGIBLE_SQUARED 1e-16  // per cell: still air, where a relative tolerance could never be met

// An open side holds the pressure at zero half a cell away; a closed one lets no correction through.
static float boundary_factor(int face, int count, bool low_open, bool high_open) {
    if (face > 0 && face < count) return 1;
    return (face == 0 ? low_open : high_open) ? 2 : 0;
}

void bb_pressure_set_sides(const bb_pressure *pressure, const bb_air_mesh *mesh, bb_open_sides open) {
    const bb_layout *layout = &mesh->layout;
    const bb_conductance g = pressure->multigrid.levels[0].host_conductance;
    if (bb_device_status(pressure->multigrid.device, NULL) != BB_OK) return;
    const float per_area = 1 / (mesh->cell_m * mesh->cell_m);
    for (int j = 0; j <= layout->ny; j++) {
        for (int i = 0; i <= layout->nx; i++) {
            const int m = bb_column(layout, i, j);
            const float x_factor = boundary_factor(i, layout->nx, open.low[BB_X], open.high[BB_X]);
            const float y_factor = boundary_factor(j, layout->ny, open.low[BB_Y], open.high[BB_Y]);
            if (j < layout->ny) g.x[m] = x_factor * per_area / mesh->per_squeeze_x[m];
            if (i < layout->nx) g.y[m] = y_factor * per_area / mesh->per_squeeze_y[m];
            if (i == layout->nx || j == layout->ny) continue;
            const float west = mesh->slope_x[m], east = mesh->slope_x[m + 1];
            const float north = mesh->slope_y[m], south = mesh->slope_y[m + layout->row];
            g.level[m] = mesh->per_squeeze[m];
            g.sloped[m] =
                0.5f * (west * west + east * east + north * north + south * south) * mesh->per_squeeze[m];
        }
    }
    bb_multigrid_factor(&pressure->multigrid);
}

void bb_pressure_init(bb_pressure *pressure, bb_device *device, const bb_air_mesh *mesh,
                      const bb_air_mesh *host_mesh, bb_open_sides open, bb_pressure_sums *sums) {
    const bb_layout *layout = &mesh->layout;
    bb_multigrid_init(&pressure->multigrid, device, mesh);
    bb_pressure_set_sides(pressure, host_mesh, open);
    pressure->reducer = bb_reducer_create(device);
    pressure->pressure_m2_s2 = bb_array_on_device(device, layout, BB_FIELD);
    pressure->direction = bb_array_on_device(device, layout, BB_FIELD);
    pressure->product = bb_array_on_device(device, layout, BB_FIELD);
    for (int n = 0; n < 2; n++) pressure->column_sums[n] = bb_array_on_device(device, layout, BB_MAP);
    pressure->source_sums = bb_array_on_device(device, layout, BB_MAP);
    pressure->sums = sums;
}

// The halos between the map's rows stay zero.
static void sum_columns(const bb_pressure *pressure, const float *column_sums, double *sum) {
    const bb_layout *layout = &pressure->multigrid.mesh.layout;
    bb_reduce(&pressure->reducer, BB_REDUCE_SUM, column_sums, layout->ny * layout->row, sum);
}

static pressure_args args_of(const bb_projection *projection) {
    const bb_pressure *pressure = projection->pressure;
    const bb_multigrid *multigrid = &pressure->multigrid;
    return (pressure_args){
        .op = {multigrid->mesh, multigrid->levels[0].conductance, 0.25f / multigrid->mesh.cell_m},
        .flow = projection->flow,
        .expansion_per_s = projection->expansion_per_s,
        .pressure = pressure->pressure_m2_s2,
        .residual = multigrid->levels[0].source,
        .direction = pressure->direction,
        .product = pressure->product,
        .column_sums = {pressure->column_sums[0], pressure->column_sums[1]},
        .source_sums = pressure->source_sums,
        .sums = pressure->sums,
        .dt_s = projection->dt_s,
        .applied = projection->iterations > 0};
}

static bb_range faces_of(const bb_layout *layout) {
    return (bb_range){layout->nx + 1, layout->ny + 1, layout->nz + 1};
}

void bb_projection_start(const bb_projection *projection) {
    bb_device *device = projection->pressure->multigrid.device;
    const pressure_args args = args_of(projection);
    launch_predict_fluxes(device, faces_of(&args.op.mesh.layout), args);
    bb_device_follow(device, 1);
    launch_start_residual(device, bb_layout_cells(&args.op.mesh.layout), args);
}

// One step of preconditioned conjugate gradients.
static void iterate(bb_projection *projection) {
    const bb_pressure *pressure = projection->pressure;
    bb_device *device = pressure->multigrid.device;
    const pressure_args args = args_of(projection);
    const bb_range cells = bb_layout_cells(&args.op.mesh.layout);
    const bool first = projection->iterations == 0;
    if (first) bb_device_follow(device, 0);
    bb_multigrid_cycle(&pressure->multigrid, first ? args.direction : args.product);
    if (!first) {
        bb_device_follow(device, 0);
        launch_dot_residual(device, cells, args);
        sum_columns(pressure, args.column_sums[0], &pressure->sums->new_alignment);
        launch_next_direction(device, cells, args);
    }
    bb_device_follow(device, 1);
    launch_multiply_direction(device, cells, args);
    sum_columns(pressure, args.column_sums[0], &pressure->sums->alignment);
    sum_columns(pressure, args.column_sums[1], &pressure->sums->curvature);
    launch_descend(device, cells, args);
    projection->iterations++;
}

void bb_projection_correct(bb_projection *projection) {
    bb_device *device = projection->pressure->multigrid.device;
    const pressure_args args = args_of(projection);
    for (iterate(projection); projection->iterations < projection->planned; iterate(projection))
        bb_projection_sum_up(projection);
    bb_device_follow(device, 1);
    launch_apply_pressure(device, faces_of(&args.op.mesh.layout), args);
}

void bb_projection_sum_up(const bb_projection *projection) {
    const bb_pressure *pressure = projection->pressure;
    if (projection->iterations == 1)
        sum_columns(pressure, pressure->source_sums, &pressure->sums->source_squared);
    sum_columns(pressure, pressure->column_sums[0],
                &pressure->sums->residual_squared[projection->iterations % 2]);
}

int bb_projection_needed(const bb_projection *projection, const bb_pressure_sums *on_host) {
    const bb_layout *layout = &projection->pressure->multigrid.mesh.layout;
    const int taken = projection->iterations;
    const double enough = projection->tolerance * projection->tolerance * on_host->source_squared +
                          NEGLIGIBLE_SQUARED * layout->nx * layout->ny * layout->nz;
    if (!(on_host->residual_squared[taken % 2] <= enough)) return 0;
    return taken - (taken > 1 && on_host->residual_squared[1 - taken % 2] <= enough);
}

bool bb_project(bb_projection *projection) {
    bb_projection_start(projection);
    while (projection->iterations < BB_MOST_PRESSURE_ITERATIONS) {
        bb_pressure_sums sums;
        bb_projection_correct(projection);
        bb_projection_sum_up(projection);
        bb_device_download(projection->pressure->multigrid.device, &sums, projection->pressure->sums,
                           sizeof sums);
        if (bb_projection_needed(projection, &sums) > 0) return true;
    }
    return false;
}

#include "gpu/air/multigrid.h"

#include "gpu/air/multigrid_kernels.h"

enum { RED, BLACK };

static bb_conductance new_conductance(bb_device *device, const bb_layout *layout,
                                      float *(*new_array)(bb_device *, const bb_layout *, bb_array_kind)) {
    return (bb_conductance){new_array(device, layout, BB_MAP), new_array(device, layout, BB_MAP),
                            new_array(device, layout, BB_MAP), new_array(device, layout, BB_MAP)};
}

// Columns side by side conduct in parallel; a horizontal path twice as long conducts half as well.
static void coarsen(const bb_layout *fine, bb_conductance from, const bb_layout *coarse, bb_conductance to) {
    for (int m = 0; m <= bb_column(coarse, coarse->nx, coarse->ny); m++)
        to.x[m] = to.y[m] = to.level[m] = to.sloped[m] = 0;
    for (int j = 0; j <= fine->ny; j++) {
        for (int i = 0; i <= fine->nx; i++) {
            const int m = bb_column(fine, i, j);
            if (i % 2 == 0 || i == fine->nx) to.x[bb_column(coarse, (i + 1) / 2, j / 2)] += 0.5f * from.x[m];
            if (j % 2 == 0 || j == fine->ny) to.y[bb_column(coarse, i / 2, (j + 1) / 2)] += 0.5f * from.y[m];
            to.level[bb_column(coarse, i / 2, j / 2)] += from.level[m];
            to.sloped[bb_column(coarse, i / 2, j / 2)] += from.sloped[m];
        }
    }
}

// `whole` is a field of the level `of`.
static colour_args args_with(const bb_multigrid *multigrid, const bb_multigrid_level *level, int colour,
                             const bb_multigrid_level *of, float *whole) {
    return (colour_args){.layout = level->layout,
                         .half = level->half,
                         .conductance = level->conductance,
                         .own = level->colours[colour],
                         .other_solution = level->colours[1 - colour].solution,
                         .thickness_m = multigrid->mesh.thickness_m,
                         .per_gap = multigrid->mesh.per_gap,
                         .tilt = multigrid->mesh.tilt,
                         .source = level->source,
                         .colour = colour,
                         .whole = of->layout,
                         .whole_field = whole};
}

static colour_args args_for(const bb_multigrid *multigrid, const bb_multigrid_level *level, int colour) {
    return args_with(multigrid, level, colour, level, NULL);
}

static void add_level(bb_multigrid *multigrid, const bb_layout *layout) {
    bb_device *device = multigrid->device;
    bb_multigrid_level *level = &multigrid->levels[multigrid->level_count++];
    level->layout = *layout;
    level->half = bb_layout_of((layout->nx + 1) / 2, layout->ny, layout->nz);
    level->conductance = new_conductance(device, layout, bb_array_on_device);
    level->host_conductance = new_conductance(device, layout, bb_array_on_host);
    level->source = bb_array_on_device(device, layout, BB_FIELD);
    if (level > multigrid->levels) level->solution = bb_array_on_device(device, layout, BB_FIELD);
    for (bb_coloured_columns *colour = level->colours; colour <= &level->colours[BLACK]; colour++) {
        float **maps[] = {&colour->west,  &colour->east,  &colour->north,
                          &colour->south, &colour->level, &colour->sloped};
        for (size_t n = 0; n < sizeof maps / sizeof *maps; n++)
            *maps[n] = bb_array_on_device(device, &level->half, BB_MAP);
        colour->per_pivot = bb_array_on_device(device, &level->half, BB_FIELD);
        colour->solution = bb_array_on_device(device, &level->half, BB_FIELD);
    }
}

// The last level is a single column, which one relaxation solves exactly.
void bb_multigrid_init(bb_multigrid *multigrid, bb_device *device, const bb_air_mesh *mesh) {
    *multigrid = (bb_multigrid){.device = device, .mesh = *mesh};
    bb_layout layout = mesh->layout;
    add_level(multigrid, &layout);
    while (layout.nx * layout.ny > 1 && multigrid->level_count < BB_MULTIGRID_MAX_LEVELS) {
        layout = bb_layout_of((layout.nx + 1) / 2, (layout.ny + 1) / 2, layout.nz);
        add_level(multigrid, &layout);
    }
}

void bb_multigrid_factor(const bb_multigrid *multigrid) {
    bb_device *device = multigrid->device;
    for (int n = 0; n < multigrid->level_count; n++) {
        const bb_multigrid_level *level = &multigrid->levels[n];
        const bb_conductance host = level->host_conductance;
        if (n > 0) coarsen(&level[-1].layout, level[-1].host_conductance, &level->layout, host);
        bb_array_upload(device, &level->layout, BB_MAP, level->conductance.x, host.x);
        bb_array_upload(device, &level->layout, BB_MAP, level->conductance.y, host.y);
        bb_array_upload(device, &level->layout, BB_MAP, level->conductance.level, host.level);
        bb_array_upload(device, &level->layout, BB_MAP, level->conductance.sloped, host.sloped);
        for (int colour = RED; colour <= BLACK; colour++) {
            const bb_range columns = bb_list_of(level->half.nx * level->half.ny);
            launch_split_conductance(device, columns, args_for(multigrid, level, colour));
            launch_factor_columns(device, columns, args_for(multigrid, level, colour));
        }
    }
}

static void relax(const bb_multigrid *multigrid, const bb_multigrid_level *level, int colour) {
    bb_device_follow(multigrid->device, 1);
    launch_relax_columns(multigrid->device, bb_layout_cells(&level->half),
                         args_for(multigrid, level, colour));
}

void bb_multigrid_cycle(const bb_multigrid *multigrid, float *solution) {
    bb_device *device = multigrid->device;
    const int coarsest = multigrid->level_count - 1;
    for (int n = 0; n <= coarsest; n++) {
        const bb_multigrid_level *level = &multigrid->levels[n];
        if (n > 0) {
            relax(multigrid, level - 1, BLACK);
            launch_restrict_residual(device, bb_layout_cells(&level->layout),
                                     args_with(multigrid, level - 1, RED, level, level->source));
            bb_device_follow(device, 0);
        }
        launch_start_columns(device, bb_layout_cells(&level->half), args_for(multigrid, level, RED));
    }
    for (int n = coarsest; n >= 0; n--) {
        const bb_multigrid_level *level = &multigrid->levels[n];
        const bb_range half = bb_layout_cells(&level->half);
        if (n < coarsest) {
            launch_add_correction(device, half,
                                  args_with(multigrid, level, RED, level + 1, level[1].solution));
            relax(multigrid, level, BLACK);
            relax(multigrid, level, RED);
        }
        bb_device_follow(device, 0);
        launch_join_colours(device, half,
                            args_with(multigrid, level, RED, level, n > 0 ? level->solution : solution));
    }
}

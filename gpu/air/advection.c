#include "gpu/air/advection.h"

#include "gpu/air/advection_cpu.h"
#include "gpu/air/advection_kernels.h"

enum { CENTRED = BB_AXES };  // in place of the axis on whose faces a field lies

float *bb_advection_host_scratch(bb_device *device, const bb_layout *layout) {
    if (!bb_device_lend_to_host(device)) return NULL;
    return bb_device_dense_zeros(device,
                                 bb_device_threads(device) * bb_cpu_sweep_floats(layout) * sizeof(float));
}

static bb_sweep sweep_along(const bb_advection *advection, int axis, const float *field, int faces,
                            const float *ambient) {
    const bb_air_mesh *mesh = advection->mesh;
    const bb_layout *layout = &mesh->layout;
    const int strides[] = {1, layout->slab, layout->row, 0}, map_strides[] = {1, layout->row, 0, 0};
    const int cells[] = {layout->nx, layout->ny, layout->nz};
    const float *const per_squeeze[] = {mesh->per_squeeze_x, mesh->per_squeeze_y, mesh->per_squeeze,
                                        mesh->per_squeeze};
    return (bb_sweep){
        .layout = *layout,
        .start = field + strides[faces],
        .flux_m_s = advection->flow->flux_m_s[axis] + strides[faces],
        .per_squeeze = per_squeeze[faces] + map_strides[faces],
        .per_height = faces == BB_Z ? mesh->per_gap + 1 : mesh->per_thickness,
        .upward_per_s = advection->rates.upward_per_s + map_strides[faces],
        .low_ambient = ambient,
        .high_ambient = axis == BB_Z ? ambient + layout->nz - 1 : ambient,
        .stride = strides[axis],
        .map_stride = map_strides[axis],
        .profile_stride = axis == BB_Z,
        .stagger = strides[faces],
        .map_stagger = map_strides[faces],
        .count = cells[axis] - (axis == faces),
        .lies_along = axis == faces,
        .steep_per_s = (float)BB_COURANT_LIMIT / advection->dt_s,
        .dt_s = advection->dt_s,
        .steep_dt_s = axis == BB_Z ? advection->dt_s / (float)advection->steep_passes : advection->dt_s,
    };
}

static void launch_sweeps(const bb_advection *advection, const bb_sweep sweeps[BB_AXES], float *field) {
    const int stagger = sweeps[BB_X].stagger, last = BB_AXES - 2 + advection->steep_passes;
    const bb_range all = {sweeps[BB_X].count, sweeps[BB_Y].count, sweeps[BB_Z].count};
    for (int turn = 0, n = 0; turn < BB_AXES; turn++) {
        const int axis = advection->reversed ? BB_Z - turn : turn;
        const bb_range end = {axis == BB_X ? 1 : all.nx, axis == BB_Y ? 1 : all.ny,
                              axis == BB_Z ? 1 : all.nz};
        bb_sweep sweep = sweeps[axis];
        for (int pass = 0; pass < (axis == BB_Z ? advection->steep_passes : 1); pass++, n++) {
            sweep.in = (n == 0 ? field : advection->scratch[(n + 1) % 2]) + stagger;
            sweep.out = (n == last ? field : advection->scratch[n % 2]) + stagger;
            (sweep.lies_along ? launch_extend_faces : launch_fill_halo)(advection->device, end, sweep);
            launch_sweep_field(advection->device, all, sweep);
            sweep.dt_s = 0;
        }
    }
}

static void advect(const bb_advection *advection, float *field, int faces, const float *ambient) {
    bb_sweep sweeps[BB_AXES];
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        sweeps[axis] = sweep_along(advection, axis, field, faces, ambient);
        if (sweeps[axis].count == 0) return;
    }
    if (bb_device_lend_to_host(advection->device)) {
        bb_cpu_sweep(advection, sweeps, field + sweeps[BB_X].stagger);
    } else {
        launch_sweeps(advection, sweeps, field);
    }
}

void bb_advect_velocity(const bb_advection *advection, int axis, const float *ambient_m_s) {
    advect(advection, advection->flow->velocity_m_s[axis], axis, ambient_m_s);
}

void bb_advect_scalar(const bb_advection *advection, float *field) {
    advect(advection, field, CENTRED, advection->zeros);
}

void bb_find_flow_rates(bb_device *device, const bb_air_mesh *mesh, const bb_flow *flow,
                        bb_flow_rates rates) {
    launch_find_rates(device, bb_layout_cells(&mesh->layout),
                      (find_rates_args){*mesh, *flow, rates.sideways_per_s, rates.upward_per_s});
}

// What acts on the air in a step, between its advection and its pressure.
#include "gpu/air/air.h"
#include "gpu/air/forces_kernels.h"
#include "gpu/air/vorticity_kernels.h"
#include "gpu/air/water_kernels.h"

static void mix(const bb_air *air, int axis, float dt_s) {
    const bb_air_mesh *mesh = &air->state.mesh;
    const mix_column_args args = {
        .layout = mesh->layout,
        .velocity_m_s = air->state.flow.velocity_m_s[axis],
        .upper = air->scratch[2],
        .drag_per_s = air->drag_per_s,
        .exchange_m_s = air->exchange_m_s,
        .per_squeeze = axis == BB_X ? mesh->per_squeeze_x : mesh->per_squeeze_y,
        .per_thickness = mesh->per_thickness,
        .push_m_s2 = air->push_m_s2[axis],
        .stagger = axis == BB_X ? 1 : mesh->layout.slab,
        .dt_s = dt_s,
    };
    bb_device_follow(air->device, axis == BB_Y);
    launch_mix_column(air->device, bb_layout_cells(&mesh->layout), args);
}

// The south side's faces are taken with the last row, and the north's wait for the second.
static void bound(const bb_air *air, int axis, bool high) {
    const bb_layout *layout = &air->state.mesh.layout;
    const int stride = axis == BB_X ? 1 : layout->slab;
    const int side = high ? stride * (axis == BB_X ? layout->nx : layout->ny) : 0;
    const bound_side_args args = {*layout,
                                  air->state.flow.velocity_m_s[axis] + side,
                                  air->ambient_m_s[axis],
                                  air->push_m_s2[axis] + side,
                                  high ? -stride : stride,
                                  high ? -1.0f : 1.0f,
                                  high ? air->open.high[axis] : air->open.low[axis],
                                  air->boundary_push_s};
    bb_device_follow_at(air->device, axis == BB_Y && !high, axis == BB_Y && high ? layout->ny - 1 : 0);
    launch_bound_side(air->device,
                      (bb_range){axis == BB_X ? 1 : layout->nx, axis == BB_Y ? 1 : layout->ny, layout->nz},
                      args);
}

void bb_air_confine_vorticity(const bb_air *air, float dt_s) {
    const bb_range cells = bb_layout_cells(&air->state.mesh.layout);
    const find_vorticity_args args = {air->state,
                                      {air->scratch[0], air->scratch[1], air->scratch[2]},
                                      air->scratch[3],
                                      air->confinement * dt_s};
    launch_find_vorticity(air->device, cells, args);
    bb_device_follow(air->device, 1);
    launch_find_confinement(air->device, cells, args);
    bb_device_follow(air->device, 1);
    launch_confine_vorticity(air->device, cells, args);
}

void bb_air_apply_forces(const bb_air *air, float dt_s) {
    bb_device *device = air->device;
    const bb_range cells = bb_layout_cells(&air->state.mesh.layout);
    float *const none = air->empty_field;
    const find_friction_args args = {air->state,
                                     air->frictionless ? none : air->drag_per_s,
                                     air->exchange_m_s,
                                     air->push_m_s2[BB_Z],
                                     air->held ? air->undisturbed.velocity_m_s[BB_Z] : none,
                                     air->steady_export_m_s,
                                     air->sponge_per_s,
                                     air->heated ? BB_GRAVITY_M_S2 : 0,
                                     bb_ground_drag_coefficient(air->host_mesh.centre_m[0]),
                                     dt_s,
                                     air->boundary_push_s};
    if (air->heated) {
        launch_take_sources(device, bb_list_of(cells.nx * cells.ny), args);
        launch_stir_strata(device, cells, args);
        bb_device_follow(device, 0);
    }
    if (!air->frictionless) {
        launch_find_friction(device, cells, args);
        mix(air, BB_X, dt_s);
        mix(air, BB_Y, dt_s);
        bb_device_follow(device, 0);
    }
    launch_lift_air(device, (bb_range){cells.nx, cells.ny, cells.nz - 1}, args);
    for (int axis = BB_X; axis <= BB_Y; axis++) {
        bound(air, axis, true);
        bound(air, axis, false);
    }
    bb_device_follow(device, 0);
    launch_follow_ground(device, (bb_range){cells.nx, cells.ny, 1}, args);
}

void bb_air_move_water(const bb_air *air, float duration_s) {
    const bb_layout *layout = &air->state.mesh.layout;
    const condense_water_args args = {air->state, air->moist_layers[0], air->moist_layers[1],
                                      &air->news->cloudy, duration_s};
    launch_find_moist_layers(air->device, bb_layout_cells(layout), args);
    launch_condense_water(air->device, bb_list_of(layout->nx * layout->ny), args);
    if (air->cloudy) launch_drop_rain(air->device, bb_list_of(layout->nx * layout->ny), args);
}

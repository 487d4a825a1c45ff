// The wind that the weather imposes on the air: starting it, holding it and changing it.
#include "gpu/air/air.h"
#include "gpu/air/ambient.h"
#include "gpu/air/wind_kernels.h"

#define WINDWARD_SHARE 0.25f  // a side that this much of the wind enters by is held at the ambient wind
#define PUSH_STEP_TOLERANCE 0.04f

enum { HOLDING_TRIALS = 8 };

bb_open_sides bb_air_open_sides(const bb_air *air) {
    const float threshold_m_s = WINDWARD_SHARE * bb_hypot(air->wind_m_s[BB_X], air->wind_m_s[BB_Y]);
    bb_open_sides open;
    for (int axis = BB_X; axis <= BB_Y; axis++) {
        open.low[axis] = !air->walled && air->wind_m_s[axis] <= threshold_m_s;
        open.high[axis] = !air->walled && -air->wind_m_s[axis] <= threshold_m_s;
    }
    return open;
}

static bb_mean_column mean_column(const bb_air *air) {
    const bb_layout *layout = &air->state.mesh.layout;
    float *field = bb_array_on_host(air->device, layout, BB_FIELD),
          *profile = bb_array_on_host(air->device, layout, BB_PROFILE);
    bb_mean_column column = {.canopy_m = air->mean_canopy_m, .drag_area_per_m = profile};
    if (!profile) return column;
    bb_array_download(air->device, layout, BB_FIELD, field, air->state.drag_area_per_m);
    const float share = 1.0f / (float)(layout->nx * layout->ny);
    for (int j = 0; j < layout->ny; j++) {
        for (int i = 0; i < layout->nx; i++) {
            column.squeeze += share * air->host_mesh.squeeze[bb_column(layout, i, j)];
            for (int k = 0; k < layout->nz; k++) profile[k] += share * field[bb_cell(layout, i, j, k)];
        }
    }
    return column;
}

static void find_unit_profiles(bb_air *air) {
    const bb_layout *layout = &air->state.mesh.layout;
    const bb_mean_column column = mean_column(air);
    float *speed = bb_array_on_host(air->device, layout, BB_PROFILE),
          *push_per_m = bb_array_on_host(air->device, layout, BB_PROFILE);
    if (!push_per_m) return;
    for (int k = 0; k < layout->nz; k++) speed[k] = 1;
    if (!air->frictionless) bb_ambient_profile(&air->host_mesh, &column, speed, push_per_m);
    air->unit_speed = bb_array_device_copy(air->device, layout, BB_PROFILE, speed);
    air->unit_push_per_m = bb_array_device_copy(air->device, layout, BB_PROFILE, push_per_m);
}

static bb_range faces_across(const bb_layout *layout, int axis) {
    return (bb_range){layout->nx + (axis == BB_X), layout->ny + (axis == BB_Y), layout->nz + (axis == BB_Z)};
}

static void fill_faces(const bb_air *air, int axis, float *field, const float *profile, float scale) {
    const bb_layout *layout = &air->state.mesh.layout;
    launch_fill_with_profile(air->device, faces_across(layout, axis),
                             (fill_with_profile_args){*layout, field, profile, scale});
}

static void restore(const bb_air *air, const bb_flow *flow, const bb_flow *held, float per_elapsed_s) {
    const bb_layout *layout = &air->state.mesh.layout;
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        launch_restore_flow(air->device, (bb_range){layout->nx + 1, layout->ny + 1, layout->nz + 1},
                            (restore_flow_args){*layout, flow->velocity_m_s[axis], flow->flux_m_s[axis],
                                                air->push_m_s2[axis], held->velocity_m_s[axis],
                                                held->flux_m_s[axis], per_elapsed_s,
                                                per_elapsed_s > 0 ? 0.5f / air->boundary_push_s : 0,
                                                axis == BB_X ? layout->nx : 0, axis == BB_Y ? layout->ny : 0,
                                                axis == BB_Z ? layout->nz : 0});
    }
}

bb_status bb_air_start_wind(bb_air *air, bb_error *err) {
    if (!air->unit_speed) find_unit_profiles(air);
    air->push_step_s = 0;
    air->open = bb_air_open_sides(air);
    bb_pressure_set_sides(&air->pressure, &air->host_mesh, air->open);
    const float speed_m_s = bb_hypot(air->wind_m_s[BB_X], air->wind_m_s[BB_Y]);
    const bb_layout one_column = {.row = 1};  // a profile, seen as a field
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        const float wind_m_s = axis == BB_Z ? 0 : air->wind_m_s[axis];
        fill_faces(air, axis, air->state.flow.velocity_m_s[axis], air->unit_speed, wind_m_s);
        fill_faces(air, axis, air->push_m_s2[axis], air->unit_push_per_m, wind_m_s * speed_m_s);
        if (axis == BB_Z) break;
        launch_fill_with_profile(
            air->device, (bb_range){1, 1, air->state.mesh.layout.nz},
            (fill_with_profile_args){one_column, air->ambient_m_s[axis], air->unit_speed, wind_m_s});
    }
    const bb_status status = bb_air_project(air, err);
    restore(air, &air->undisturbed, &air->state.flow, 0);
    return status;
}

static void add(const bb_air *air, int axis, float *sum, const float *first, float weight,
                const float *second) {
    const bb_layout *layout = &air->state.mesh.layout;
    launch_add_fields(air->device, faces_across(layout, axis),
                      (add_fields_args){*layout, sum, first, second, weight});
}

// Each trial is two steps, one for each order of the advection's sweeps.
static bb_status find_push(bb_air *air, float dt_s, int trials, bb_error *err) {
    bb_status status = bb_device_status(air->device, err);
    for (int trial = 0; status == BB_OK && trial < trials; trial++) {
        for (int n = 0; status == BB_OK && n < 2; n++) status = bb_air_careful_step(air, dt_s, err);
        restore(air, &air->state.flow, &air->undisturbed, 0.5f / dt_s);
        bb_air_measure_flow(air);
    }
    return status;
}

// The push also makes up for the step's own error, which is first order. So it is found for two lengths of
// step.
bb_status bb_air_hold_flow(bb_air *air, bb_error *err) {
    const bb_layout *layout = &air->state.mesh.layout;
    air->held = true;
    launch_note_export(air->device, bb_layout_cells(layout),
                       (note_export_args){*layout, air->undisturbed, air->state.strata.vapour_field,
                                          air->steady_export_m_s});
    const float long_s = air->boundary_push_s = (float)bb_air_longest_step_s(air), short_s = long_s / 3,
                per_s = 1 / (long_s - short_s);
    bb_status status = find_push(air, long_s, HOLDING_TRIALS, err);
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        if (!air->push_slope_m_s3[axis])
            air->push_slope_m_s3[axis] = bb_array_on_device(air->device, &air->state.mesh.layout, BB_FIELD);
        add(air, axis, air->push_slope_m_s3[axis], air->empty_field, per_s, air->push_m_s2[axis]);
    }
    if (status == BB_OK) status = find_push(air, short_s, HOLDING_TRIALS / 2, err);
    for (int axis = BB_X; axis < BB_AXES; axis++)
        add(air, axis, air->push_slope_m_s3[axis], air->push_slope_m_s3[axis], -per_s, air->push_m_s2[axis]);
    air->push_step_s = short_s;
    return status;
}

void bb_air_suit_push_to(bb_air *air, float dt_s) {
    const float change_s = dt_s - air->push_step_s;
    if (air->push_step_s == 0 || fabsf(change_s) < PUSH_STEP_TOLERANCE * dt_s) return;
    for (int axis = BB_X; axis < BB_AXES; axis++)
        add(air, axis, air->push_m_s2[axis], air->push_m_s2[axis], change_s, air->push_slope_m_s3[axis]);
    air->push_step_s = dt_s;
}

void bb_air_set_draughts_aside(bb_air *air) {
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        if (!air->draught_m_s[axis])
            air->draught_m_s[axis] = bb_array_on_device(air->device, &air->state.mesh.layout, BB_FIELD);
        add(air, axis, air->draught_m_s[axis], air->state.flow.velocity_m_s[axis], -1,
            air->undisturbed.velocity_m_s[axis]);
    }
    air->heated = false;
}

bb_status bb_air_restore_draughts(bb_air *air, bb_error *err) {
    for (int axis = BB_X; axis < BB_AXES; axis++)
        add(air, axis, air->state.flow.velocity_m_s[axis], air->undisturbed.velocity_m_s[axis], 1,
            air->draught_m_s[axis]);
    air->heated = true;
    return bb_air_project(air, err);
}

#include "gpu/air/air.h"

#include "backburn/internal/fail.h"

#define LONGEST_STEP_S 1.0     // in still air, buoyancy sets the pace before any flow does
#define SHORTEST_STEP_S 1e-4   // no real wind needs less: the flow has blown up
#define FIRST_TOLERANCE 1e-3f  // of the divergence, where the whole flow is new
#define STEP_TOLERANCE 3e-2f   // of the little that one step adds; what is left is removed by the next
#define SPONGE_SHARE 0.25f     // of the height, under the top
#define SPONGE_PER_S 0.05f

enum { MOST_PASSES = 4 };  // and never so many that the step is longer than cubes would allow

enum { MOST_PLANNED_ITERATIONS = 4 };

static void load_sponge(bb_air *air, bool stratified) {
    const bb_air_mesh *mesh = &air->host_mesh;
    float *profile = bb_array_on_host(air->device, &mesh->layout, BB_PROFILE);
    for (int k = 0; profile && stratified && k <= mesh->layout.nz; k++) {
        const float depth = bb_max(1 + (mesh->face_m[k] / mesh->top_m - 1) / SPONGE_SHARE, 0.0f);
        profile[k] = SPONGE_PER_S * depth * depth;
    }
    air->sponge_per_s = bb_array_device_copy(air->device, &mesh->layout, BB_PROFILE, profile);
}

static void load_canopy(bb_air *air, const float *canopy_m) {
    const bb_layout *layout = &air->state.mesh.layout;
    float *map = bb_array_on_host(air->device, layout, BB_MAP);
    double total_m = 0;
    for (int c = 0; map && canopy_m && c < layout->nx * layout->ny; c++) {
        total_m += map[bb_column(layout, c % layout->nx, c / layout->nx)] = canopy_m[c];
    }
    air->mean_canopy_m = (float)(total_m / (layout->nx * layout->ny));
    air->state.canopy_m = bb_array_device_copy(air->device, layout, BB_MAP, map);
}

bb_status bb_air_init(bb_air *air, bb_device *device, const bb_air_def *def, bb_error *err) {
    *air = (bb_air){.device = device,
                    .confinement = def->confinement,
                    .walled = def->walled,
                    .wind_m_s = {def->wind_m_s[BB_X], def->wind_m_s[BB_Y]},
                    .frictionless = def->frictionless,
                    .most_passes = bb_clamp_int((int)(def->mesh.cell_m / def->mesh.layer_m), 1, MOST_PASSES)};
    air->open = bb_air_open_sides(air);
    bb_air_state *state = &air->state;
    state->mesh = bb_air_mesh_create(device, &def->mesh, &air->host_mesh);
    const bb_layout *layout = &state->mesh.layout;
    float **dense[] = {&state->density_deficit, &air->steady_export_m_s, &state->vapour_frac,
                       &air->drag_per_s, &air->exchange_m_s};
    float **sparse[] = {&state->smoke_kg_m3,         &state->expansion_per_s, &state->smoke_source_kg_m3_s,
                        &state->vapour_source_per_s, &state->drag_area_per_m, &state->cloud_frac,
                        &state->rain_frac,           &air->scratch[3],        &air->empty_field};
    float **maps[] = {&state->rain_kg_m2_s, &air->rates.sideways_per_s, &air->rates.upward_per_s,
                      &air->moist_layers[0], &air->moist_layers[1]};
    for (size_t n = 0; n < sizeof dense / sizeof *dense; n++)
        *dense[n] = bb_array_on_device(device, layout, BB_FIELD);
    for (size_t n = 0; n < sizeof sparse / sizeof *sparse; n++)
        *sparse[n] = bb_array_on_device(device, layout, BB_SPARSE_FIELD);
    for (size_t n = 0; n < sizeof maps / sizeof *maps; n++)
        *maps[n] = bb_array_on_device(device, layout, BB_MAP);
    state->strata = bb_strata_create(device, def->sounding, &air->host_mesh, &air->host_strata);
    state->sourceless = bb_device_zeros(device, layout->ny * layout->row * sizeof(int32_t));
    state->flow = bb_flow_on_device(device, layout);
    air->undisturbed = bb_flow_on_device(device, layout);
    for (int axis = BB_X; axis < BB_AXES; axis++) {
        air->scratch[axis] = bb_array_on_device(device, layout, axis == BB_Z ? BB_FIELD : BB_SPARSE_FIELD);
        air->push_m_s2[axis] = bb_array_on_device(device, layout, BB_FIELD);
    }
    for (int axis = BB_X; axis <= BB_Y; axis++)
        air->ambient_m_s[axis] = bb_array_on_device(device, layout, BB_PROFILE);
    air->zeros = bb_array_on_device(device, layout, BB_PROFILE);
    air->advection_scratch = bb_advection_host_scratch(device, layout);
    air->news = bb_device_zeros(device, sizeof *air->news);
    load_sponge(air, def->sounding.count > 0);
    load_canopy(air, def->canopy_m);
    bb_pressure_init(&air->pressure, device, &state->mesh, &air->host_mesh, air->open,
                     air->news ? &air->news->pressure : NULL);
    return bb_device_status(device, err);
}

static bb_status blown_up(const bb_air *air, bb_error *err) {
    return bb_fail(
        err, BB_FAILED,
        "the air became unstable after %.0f s; try another --air-cell or --window, and report this",
        air->elapsed_s);
}

static void find_fastest(const bb_air *air) {
    const int count = air->state.mesh.layout.ny * air->state.mesh.layout.row;
    bb_find_flow_rates(air->device, &air->state.mesh, &air->state.flow, air->rates);
    bb_reduce(&air->pressure.reducer, BB_REDUCE_MAX, air->rates.sideways_per_s, count,
              &air->news->sideways_per_s);
    bb_reduce(&air->pressure.reducer, BB_REDUCE_MAX, air->rates.upward_per_s, count,
              &air->news->upward_per_s);
}

static void hear_news(bb_air *air) {
    bb_device_download(air->device, &air->heard, air->news, sizeof air->heard);
    air->cloudy = air->heard.cloudy;
}

void bb_air_measure_flow(bb_air *air) {
    find_fastest(air);
    hear_news(air);
}

static bb_status project(bb_air *air, float dt_s, float tolerance, bb_error *err) {
    const bool usual = tolerance == STEP_TOLERANCE;
    bb_projection projection = {.pressure = &air->pressure,
                                .flow = air->state.flow,
                                .expansion_per_s =
                                    air->heated ? air->state.expansion_per_s : air->empty_field,
                                .dt_s = dt_s,
                                .tolerance = tolerance,
                                .planned = usual ? air->usual_iterations : 1};
    int needed = 0;
    bb_projection_start(&projection);
    while (needed == 0 && projection.iterations < BB_MOST_PRESSURE_ITERATIONS) {
        bb_projection_correct(&projection);
        bb_device_follow(air->device, 1);
        find_fastest(air);
        bb_projection_sum_up(&projection);
        hear_news(air);
        needed = bb_projection_needed(&projection, &air->heard.pressure);
    }
    air->pressure_iterations += projection.iterations;
    if (usual) air->usual_iterations = needed < MOST_PLANNED_ITERATIONS ? needed : MOST_PLANNED_ITERATIONS;
    return needed > 0 ? bb_device_status(air->device, err) : blown_up(air, err);
}

bb_status bb_air_project(bb_air *air, bb_error *err) {
    return project(air, 1, FIRST_TOLERANCE, err);
}

static void transport(const bb_air *air, float dt_s) {
    const bb_air_state *state = &air->state;
    const bb_advection advection = {
        .device = air->device,
        .mesh = &state->mesh,
        .flow = &state->flow,
        .rates = air->rates,
        .zeros = air->zeros,
        .scratch = {air->scratch[0], air->scratch[1]},
        .host_scratch = air->advection_scratch,
        .dt_s = dt_s,
        .steep_passes =
            bb_clamp_int((int)ceil(air->heard.upward_per_s * dt_s / BB_COURANT_LIMIT), 1, air->most_passes),
        .reversed = air->steps % 2};
    for (int axis = BB_X; axis < BB_AXES; axis++)
        bb_advect_velocity(&advection, axis, axis == BB_Z ? air->zeros : air->ambient_m_s[axis]);
    if (!air->heated) return;
    bb_advect_scalar(&advection, state->density_deficit);
    bb_advect_scalar(&advection, state->smoke_kg_m3);
    bb_advect_scalar(&advection, state->vapour_frac);
    if (!air->cloudy) return;
    bb_advect_scalar(&advection, state->cloud_frac);
    bb_advect_scalar(&advection, state->rain_frac);
}

double bb_air_longest_step_s(const bb_air *air) {
    const double upward_per_s = air->heard.upward_per_s / air->most_passes;
    const double fastest_per_s =
        air->heard.sideways_per_s > upward_per_s ? air->heard.sideways_per_s : upward_per_s;
    return fastest_per_s * LONGEST_STEP_S < BB_COURANT_LIMIT ? LONGEST_STEP_S
                                                             : BB_COURANT_LIMIT / fastest_per_s;
}

// Water changes phase and falls for `water_s`.
static bb_status step(bb_air *air, float dt_s, float water_s, float tolerance, bb_error *err) {
    transport(air, dt_s);
    if (water_s > 0 && air->heated) bb_air_move_water(air, water_s);
    if (air->confinement > 0) bb_air_confine_vorticity(air, dt_s);
    bb_air_apply_forces(air, dt_s);
    air->steps++;
    bb_device_follow(air->device, 0);
    return project(air, dt_s, tolerance, err);
}

bb_status bb_air_careful_step(bb_air *air, float dt_s, bb_error *err) {
    return step(air, dt_s, 0, FIRST_TOLERANCE, err);
}

static bb_status advance(bb_air *air, float duration_s, bool exactly, bb_error *err) {
    bb_status status = bb_device_status(air->device, err);
    air->behind_s += duration_s;
    for (bool last = false; status == BB_OK && !last;) {
        const double longest_s = bb_air_longest_step_s(air);
        if (!(longest_s > SHORTEST_STEP_S)) return blown_up(air, err);
        const double dt_s =
            exactly ? air->behind_s / ceil(air->behind_s / longest_s) : fmin(longest_s, air->behind_s);
        bb_air_suit_push_to(air, (float)dt_s);
        air->elapsed_s += dt_s;
        air->behind_s -= dt_s;
        last = exactly ? air->behind_s <= 0 : air->behind_s < longest_s;
        status = step(air, (float)dt_s, last ? duration_s : 0, STEP_TOLERANCE, err);
    }
    return status;
}

bb_status bb_air_advance(bb_air *air, float duration_s, bb_error *err) {
    return advance(air, duration_s, true, err);
}

bb_status bb_air_keep_pace(bb_air *air, float duration_s, bb_error *err) {
    return advance(air, duration_s, false, err);
}

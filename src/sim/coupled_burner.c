#include "src/sim/coupled_burner.h"

#include "gpu/coupled/exchange.h"
#include "gpu/landscape/wildfire.h"
#include "src/sim/air_picture.h"
#include "src/sim/coupled_result.h"

#define LONGEST_SPIN_UP_S 180.0

enum {
    SPIN_UP_STAGE_S = 10,      // between reports of progress
    STEPS_BETWEEN_CHECKS = 10  // for a fire that has gone out
};

// The terrain shapes the wind for as long as that takes to cross half the window.
static bb_status prepare_wind(const bb_coupled_run_def *def, int period, bb_coupled *model, bb_error *err) {
    if (!def->terrain_wind) return bb_coupled_hold_wind(model, err);
    const double wind_m_s = def->weather.periods[period].weather.wind_10m_m_s;
    if (wind_m_s <= 0) return BB_OK;
    const double half_side_m = 0.5 * def->window.cell_m * fmax(def->window.nx, def->window.ny);
    const int stages = (int)ceil(fmin(half_side_m / wind_m_s, LONGEST_SPIN_UP_S) / SPIN_UP_STAGE_S);
    bb_status status = BB_OK;
    for (int stage = 0; status == BB_OK && stage < stages; stage++) {
        status = bb_report_progress(def->progress, "settling the wind", (double)stage / stages, err);
        if (status == BB_OK) status = bb_coupled_spin_up(model, SPIN_UP_STAGE_S, err);
    }
    return status;
}

static double ignition_wind_m_s(const bb_scene *scene, const bb_coupled *model) {
    double sum_m_s = 0;
    int count = 0;
    for (int cell = 0; cell < scene->def.nx * scene->def.ny; cell++) {
        if (!scene->ground[cell].ignited) continue;
        const bb_box box =
            bb_ground_box(bb_place_at(&model->fire.front.tiling, cell % scene->def.nx, cell / scene->def.nx));
        const int m = bb_column_over(&model->fire.air.mesh, box.x0_m, box.y0_m);
        bb_vector wind_m_s;
        bb_device_download(model->device, &wind_m_s, model->fire.fire_wind_m_s + m, sizeof wind_m_s);
        sum_m_s += bb_length(wind_m_s);
        count++;
    }
    return count ? sum_m_s / count : 0;
}

static bb_coupled_run_facts facts_at_start(const bb_coupled_burner *burner) {
    const bb_air *air = &burner->model.air;
    const bb_air_mesh *mesh = &air->host_mesh;
    const float ground_m = bb_scene_ground_m(burner->def);
    const int stratum = (int)(bb_clamp(ground_m - mesh->floor_m, 0, mesh->top_m) / BB_STRATUM_M);
    return (bb_coupled_run_facts){.backend = bb_device_name(burner->device),
                                  .threads = bb_device_threads(burner->device),
                                  .air_cell_m = mesh->cell_m,
                                  .air_top_m = mesh->top_m,
                                  .air_nx = mesh->layout.nx,
                                  .air_ny = mesh->layout.ny,
                                  .air_nz = mesh->layout.nz,
                                  .trees = burner->scene.tree_count,
                                  .modules = burner->scene.module_count,
                                  .spin_up_s = round(air->elapsed_s),
                                  .ignition_wind_m_s = ignition_wind_m_s(&burner->scene, &burner->model),
                                  .air_c = air->host_strata.air_k[stratum] - BB_FREEZING_K,
                                  .humidity_frac = air->host_strata.vapour_frac[stratum] /
                                                   air->host_strata.saturation_frac[stratum],
                                  .cloud_base_m = bb_cloud_base_m(burner->scene.def.air.sounding, ground_m)};
}

bb_status bb_burner_start(const bb_coupled_run_def *def, bb_coupled_burner *burner, bb_error *err) {
    *burner = (bb_coupled_burner){
        .def = def, .burning = def->ignited != NULL, .picture_due_s = def->camera.every_s};
    bb_fuel_map fuels;  // only to refuse a number that is no model, which would pass for unmapped ground
    bb_status status = bb_fuel_map_init(&fuels, def->land, err);
    if (status == BB_OK) status = bb_device_create(def->backend, def->threads, &burner->device, err);
    if (status == BB_OK) status = bb_scene_build(def, &burner->scene, err);
    if (status == BB_OK) status = bb_coupled_init(&burner->model, burner->device, &burner->scene.def, err);
    bb_scene_free_modules(&burner->scene);
    if (status == BB_OK) status = prepare_wind(def, 0, &burner->model, err);
    if (status != BB_OK) return status;
    burner->facts = facts_at_start(burner);
    burner->spin_up_air_steps = burner->model.air.steps;
    return BB_OK;
}

static void load_weather(bb_coupled_burner *burner) {
    const int period = bb_period_at(&burner->def->weather, bb_burner_time_s(burner));
    if (period == burner->period) return;
    burner->period = period;
    bb_scene_set_weather(burner->def, period, &burner->scene);
    bb_coupled_set_weather(&burner->model, burner->scene.weather);
}

void bb_burner_edit(bb_coupled_burner *burner, bb_ground_edit *edits, size_t count) {
    for (size_t n = 0; n < count; n++) burner->burning |= edits[n].kind <= BB_EDIT_EMBER;
    if (count > 0) load_weather(burner);  // whether the fuel takes a light depends on it
    bb_coupled_edit(&burner->model, edits, count);
}

// Those of the coming step.
static void apply_due_edits(bb_coupled_burner *burner) {
    enum { CHUNK = 1024 };
    const bb_coupled_run_def *def = burner->def;
    for (size_t count = CHUNK; count == CHUNK;) {
        bb_ground_edit due[CHUNK];
        for (count = 0; count < CHUNK && burner->edits_done < def->edit_count &&
                        def->edits[burner->edits_done].time_s < bb_burner_time_s(burner) + BB_FIRE_STEP_S;
             count++)
            due[count] = def->edits[burner->edits_done++];
        bb_burner_edit(burner, due, count);
    }
}

static bb_status follow_weather(bb_coupled_burner *burner, bb_error *err) {
    load_weather(burner);
    if (burner->def->weather.periods[burner->period].paused) {
        return bb_fail(err, BB_BAD_INPUT,
                       "the model `coupled` is burning %.0f min into the run, outside the --burn-period, and "
                       "it cannot pause; "
                       "change --start or --duration, or leave out --burn-period",
                       bb_burner_time_s(burner) / 60);
    }
    if (burner->wind_period == burner->period) return BB_OK;
    burner->wind_period = burner->period;
    const long before = burner->model.air.steps;
    bb_status status = bb_coupled_change_wind(&burner->model, err);
    if (status == BB_OK && burner->steps_taken == 0)
        status = prepare_wind(burner->def, burner->period, &burner->model, err);
    burner->spin_up_air_steps += burner->model.air.steps - before;
    return status;
}

static bb_status take_step(bb_coupled_burner *burner, bb_error *err) {
    bb_status status = follow_weather(burner, err);
    if (status == BB_OK) status = bb_coupled_step(&burner->model, err);
    if (++burner->steps_taken % STEPS_BETWEEN_CHECKS == 0)
        burner->burning = bb_coupled_is_burning(&burner->model);
    const bb_air_camera camera = burner->def->camera;
    const double now_s = bb_burner_time_s(burner);
    if (status != BB_OK || !camera.take || now_s < burner->picture_due_s) return status;
    burner->picture_due_s = camera.every_s * (floor(now_s / camera.every_s) + 1);
    return bb_picture_air(&burner->model.air, burner->def->window, now_s, camera, err);
}

bb_status bb_burner_advance_to(bb_coupled_burner *burner, double time_s, bb_error *err) {
    bb_status status = BB_OK;
    while (status == BB_OK && bb_burner_time_s(burner) < time_s) {
        apply_due_edits(burner);
        if (burner->burning) {
            status = take_step(burner, err);
        } else {
            load_weather(burner);
            bb_coupled_rest(&burner->model);
        }
    }
    return status;
}

bb_status bb_burner_result(const bb_coupled_burner *burner, bb_burn *burn, bb_coupled_run_facts *facts,
                           bb_error *err) {
    *facts = burner->facts;
    const long air_steps = burner->model.air.steps - burner->spin_up_air_steps;
    facts->mean_air_step_s = air_steps ? (double)burner->steps_taken * BB_FIRE_STEP_S / (double)air_steps : 0;
    return bb_coupled_result(burner->def, &burner->scene, &burner->model, burn, facts, err);
}

void bb_burner_stop(bb_coupled_burner *burner) {
    bb_scene_free(&burner->scene);
    bb_device_destroy(burner->device);
    *burner = (bb_coupled_burner){0};
}

#include "src/sim/bench.h"

#include <string.h>
#include <sys/resource.h>

#include "gpu/backend/bandwidth.h"
#include "src/sim/coupled_result.h"
#include "src/sim/made_up_site.h"

// The paper gives sizes and counts, not the scenes themselves: the ground, the stand and the fire are ours.
// Its second dimension is taken as the height where it is the smallest. In order of size, so that the
// process's peak memory so far is each scene's own.
static const bb_bench_scene scenes[BB_BENCH_SCENES] = {
    {"vertical-spread", 6, 64, 64, 48, 0.25f, 2, 800, 2, 0, 0, 0, 0},
    {"fire-extinguishing", 15, 64, 64, 48, 1, 78, 5000, 4, 0, 0, 0, 0},
    {"flammagenitus-section", 18, 128, 24, 92, 10, 1000, 2500, 6, 0, 0, 0, 0},
    {"varying-slope", 8, 112, 128, 64, 2, 3400, 12200, 16, 10, 0, 0, 0},
    {"fire-barrier-zones", 15, 112, 128, 64, 2, 3400, 12200, 13, 0, 0, 8, 0},
    {"fire-resistance", 10, 160, 160, 160, 2, 19600, 25700, 75, 0, 0, 0, 0},
    {"wind-effect", 13, 160, 160, 160, 1.75f, 19600, 25700, 75, 0, 0, 0, 0},
    {"forest-cover", 14, 160, 160, 160, 1.75f, 19600, 25700, 75, 0, 0, 0, 0},
    {"burning-yosemite", 1, 160, 160, 160, 25, 68000, 75000, 82, 0, 500, 0, 0},
    {"flammagenitus", 19, 160, 160, 160, 25, 120000, 120000, 95, 0, 300, 0, 90},
};

enum { CHAPARRAL = 4 };

// Coarse cells take long steps, so they can afford to wait for the crowns to catch.
static int warm_up_steps(const bb_bench_scene *scene) {
    return scene->cloud_s ? (int)((float)scene->cloud_s / BB_FIRE_STEP_S) : scene->cell_m >= 10 ? 30 : 2;
}

static int timed_steps(const bb_bench_scene *scene) {
    return scene->cell_m >= 10 ? 10 : 2;
}

static bb_site_def site_for(const bb_bench_scene *scene) {
    bb_site_def site = bb_standard_site();
    site.length_m = scene->nx * scene->cell_m;
    site.width_m = scene->ny * scene->cell_m;
    if (scene->cloud_s) site.fuel = CHAPARRAL;  // the paper's trees are too few to carry a fire
    site.slope_deg = scene->slope_deg;
    site.hills_m = scene->hills_m;
    site.line_at_m = 0.4 * site.length_m;
    site.line_length_m = fmin(0.5 * site.width_m, 1000);
    site.starter_m = fmin(0.25 * site.length_m, 20);
    site.break_at_m = 0.7 * site.length_m;
    site.break_width_m = scene->break_m;
    site.stand.height_m = fmin(site.stand.height_m, 0.75 * scene->nz * scene->cell_m);
    return site;
}

// Exactly the paper's number of trees, evenly scattered by an additive sequence on the plastic number.
static bb_status replant(const bb_bench_scene *scene, const bb_site_def *def, bb_site *site, bb_error *err) {
    bb_tree_list *list = &site->trees;
    const size_t sizes = list->count;
    const bb_status status = bb_tree_list_reserve(list, scene->trees, err);
    if (status != BB_OK) return status;
    for (int n = 0; n < scene->trees; n++) {
        list->trees[n] = list->trees[n % sizes];
        list->trees[n].east_m = def->length_m * fmod(0.4 + n * 0.7548776662, 1);
        list->trees[n].north_m = -def->width_m * fmod(0.5 + n * 0.5698402910, 1);
    }
    site->run.trees = list->trees;
    site->run.tree_count = list->count = scene->trees;
    site->run.modules_per_tree = (int)fmin(ceil((double)scene->modules / scene->trees), 100);
    site->run.air_cell_m = scene->cell_m;
    return BB_OK;
}

static bb_status take_steps(bb_coupled *model, int steps, bb_progress progress, const char *stage,
                            bb_error *err) {
    bb_status status = BB_OK;
    for (int step = 0; status == BB_OK && step < steps; step++) {
        status = bb_report_progress(progress, stage, (double)step / steps, err);
        if (status == BB_OK) status = bb_coupled_step(model, err);
    }
    bb_coupled_is_burning(model);  // waits for the device
    return status;
}

static bb_status time_model(const bb_site *site, const bb_scene *scene, bb_coupled *model,
                            bb_bench_result *result, bb_error *err) {
    const bb_progress progress = site->run.progress;
    bb_status status = take_steps(model, warm_up_steps(result->scene), progress, result->scene->name, err);
    if (status != BB_OK) return status;
    const bb_air before = model->air;
    const long transfers = bb_device_traffic_of(model->device).transfers;
    const double start_s = bb_clock_s();
    status = take_steps(model, timed_steps(result->scene), progress, result->scene->name, err);
    if (status != BB_OK) return status;
    const double took_s = bb_clock_s() - start_s, steps = (double)(model->air.steps - before.steps);
    result->cloudy = before.cloudy;
    result->transfers_per_step = (double)(bb_device_traffic_of(model->device).transfers - transfers) / steps;
    result->step_ms = 1000 * took_s / steps;
    result->time_step_s = (model->air.elapsed_s - before.elapsed_s) / steps;
    result->simulated_s_per_s = (model->air.elapsed_s - before.elapsed_s) / took_s;
    result->pressure_iterations =
        (double)(model->air.pressure_iterations - before.pressure_iterations) / steps;

    bb_burn burn;
    bb_coupled_run_facts facts = {0};
    status = bb_coupled_result(&site->run, scene, model, &burn, &facts, err);
    result->heat_release_mw = facts.heat_released_j / model->air.elapsed_s / 1e6;
    bb_burn_free(&burn);
    return status;
}

static bb_status measure(bb_backend_kind backend, int threads, bb_progress progress, bb_bench_result *result,
                         bb_error *err) {
    const bb_bench_scene *paper = result->scene;
    const bb_site_def def = site_for(paper);
    bb_site site;
    bb_scene scene = {0};
    bb_coupled model;
    bb_device *device = NULL;
    bb_status status = bb_site_build(&def, &site, err);
    if (status == BB_OK) status = replant(paper, &def, &site, err);
    if (paper->cloud_s) site.period.humidity_frac = 0.95f;
    if (status == BB_OK) status = bb_scene_build(&site.run, &scene, err);
    site.run.progress = progress;
    bb_air_mesh_def *mesh = &scene.def.air.mesh;
    mesh->layer_m = paper->cell_m;  // the paper's cells are cubes
    mesh->top_m = mesh->uniform_to_m = (float)paper->nz * paper->cell_m;
    if (status == BB_OK) status = bb_device_create(backend, threads, &device, err);
    if (status == BB_OK) status = bb_coupled_init(&model, device, &scene.def, err);
    if (status == BB_OK) status = time_model(&site, &scene, &model, result, err);
    if (status == BB_OK) {
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        const bb_layout *layout = &model.air.host_mesh.layout;
        result->backend = bb_device_name(device);
        result->threads = bb_device_threads(device);
        result->cells = (size_t)layout->nx * layout->ny * layout->nz;
        result->trees = scene.tree_count;
        result->modules = scene.module_count;
        result->peak_memory_mb = (double)usage.ru_maxrss * 1024 / 1e6;
    }
    bb_device_destroy(device);
    bb_scene_free(&scene);
    bb_site_free(&site);
    return status;
}

static bb_status unknown_scene(const char *name, bb_error *err) {
    char names[512] = "";
    for (int n = 0, at = 0; n < BB_BENCH_SCENES; n++)
        at += snprintf(names + at, sizeof names - at, "%s%s", n ? ", " : "", scenes[n].name);
    return bb_fail(err, BB_BAD_USAGE, "there is no scene '%s'; choose from %s, or ensemble, town or forest",
                   name, names);
}

// The triad comes last, so that its arrays are not in any scene's peak memory.
bb_status bb_bench_scenes(const char *name, bb_backend_kind backend, int threads, bb_progress progress,
                          bb_bench_result results[BB_BENCH_SCENES], int *count, bb_error *err) {
    bb_status status = BB_OK;
    *count = 0;
    for (const bb_bench_scene *scene = scenes; status == BB_OK && scene < scenes + BB_BENCH_SCENES; scene++) {
        if (name && strcmp(name, scene->name) != 0) continue;
        results[*count] = (bb_bench_result){.scene = scene};
        status = measure(backend, threads, progress, &results[(*count)++], err);
    }
    if (*count == 0) return unknown_scene(name, err);
    bb_device *device = NULL;
    if (status == BB_OK) status = bb_device_create(backend, threads, &device, err);
    if (status != BB_OK) return status;
    const double bandwidth_gb_s = bb_triad_bytes_per_s(device) / 1e9;
    for (int n = 0; n < *count; n++) {
        results[n].bandwidth_gb_s = bandwidth_gb_s;
        results[n].streaming_ms = 750 * (double)results[n].cells / bandwidth_gb_s / 1e6;
    }
    status = bb_device_status(device, err);
    bb_device_destroy(device);
    return status;
}

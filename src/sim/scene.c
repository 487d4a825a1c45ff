#include "src/sim/scene.h"

#include <omp.h>

#include "gpu/physics/turbulence.h"
#include "src/forest/modules.h"
#include "src/sim/sampling.h"

#define THICKEST_LAYER_M 5.0f    // thicker layers through the canopy slow a crown fire by a fifth
#define CANOPY_BIN_M 20.0        // three of these make the wind filter's square
#define SPARSE_COVER_FRAC 0.15f  // below this, the wind's "10 m above the vegetation" sinks toward the ground

bb_air_mesh_def bb_scene_air_mesh(const bb_coupled_run_def *run) {
    const double width_m = run->window.nx * run->window.cell_m,
                 height_m = run->window.ny * run->window.cell_m;
    const double side_m = fmax(width_m, height_m);
    const double cell_m = run->air_cell_m > 0  ? run->air_cell_m
                          : run->heated_by_gas ? BB_WIDEST_FLAME_CELL_M
                          : side_m <= 800      ? 10
                                               : 25;
    return (bb_air_mesh_def){.nx = (int)fmax(ceil(width_m / cell_m - 0.01), 2),
                             .ny = (int)fmax(ceil(height_m / cell_m - 0.01), 2),
                             .cell_m = cell_m,
                             .layer_m = bb_min(cell_m, THICKEST_LAYER_M),
                             .uniform_to_m = 30,
                             .top_m = run->air_top_m > 0 ? run->air_top_m : bb_clamp(side_m / 2, 300, 1500)};
}

static bb_ground_cell ground_cell_at(const bb_coupled_run_def *run, int i, int j) {
    const bb_landscape *land = run->land;
    const size_t at = (size_t)j * run->window.nx + i;
    const double east_m = run->window.west_m + (i + 0.5) * run->window.cell_m,
                 north_m = run->window.north_m - (j + 0.5) * run->window.cell_m;
    bb_ground_cell ground = {.slope = bb_slope_at(land, east_m, north_m),
                             .fuel = BB_FUEL_OFF_MAP,
                             .borrowed = run->borrowed && run->borrowed[at]};
    size_t cell;
    if (!bb_grid_cell_at(land->grid, east_m, north_m, &cell)) return ground;
    const bb_fuel_model *model = bb_landscape_fuel_model(land, land->fuel[cell]);
    if (!model) return ground;
    const bb_treated_patch patch = bb_patch_at(run->treated, at);
    if (patch.prescription.fuel_model && bb_fuel_model_burns(model))
        model = bb_landscape_fuel_model(land, patch.prescription.fuel_model);
    const bb_canopy canopy = bb_canopy_under(land, cell, patch);
    ground.cover_frac = canopy.cover_frac;
    ground.midflame_share = bb_midflame_share(canopy, model->depth_ft * BB_M_PER_FT) / BB_WIND_10M_PER_20FT;
    ground.fuel = run->cleared && run->cleared[at] ? BB_FUEL_BARE : model->number;
    ground.coated = patch.prescription.retardant;
    ground.ignited = run->ignited && run->ignited[at];
    return ground;
}

static int threads_of(const bb_coupled_run_def *run) {
    return run->threads > 0 ? run->threads : omp_get_max_threads();
}

static bool build_ground(const bb_coupled_run_def *run, bb_scene *scene) {
    scene->ground = malloc(bb_grid_cells(run->window) * sizeof *scene->ground);
    if (!scene->ground) return false;
#pragma omp parallel for num_threads(threads_of(run))
    for (int j = 0; j < run->window.ny; j++) {
        for (int i = 0; i < run->window.nx; i++)
            scene->ground[(size_t)j * run->window.nx + i] = ground_cell_at(run, i, j);
    }
    return true;
}

// -1 for a tree that takes no part.
static int tile_of_tree(const bb_coupled_run_def *run, const bb_tiling *tiling, const bb_tree *tree) {
    size_t cell;
    if (!bb_grid_cell_at(run->window, tree->east_m, tree->north_m, &cell) ||
        (run->cleared && run->cleared[cell]))
        return -1;
    return bb_tile_of(tiling, (int)(cell % tiling->nx), (int)(cell / tiling->nx));
}

// A counting sort by tile.
static bool order_trees(const bb_coupled_run_def *run, const bb_tiling *tiling, bb_scene *scene) {
    const int tiles = bb_tile_count(tiling);
    int32_t *first = scene->tile_first_tree = calloc(tiles + 2, sizeof(int32_t));
    scene->tree_order = calloc(run->tree_count + 1, sizeof(int32_t));
    if (!first || !scene->tree_order) return false;
    for (size_t n = 0; n < run->tree_count; n++) {
        const int tile = tile_of_tree(run, tiling, &run->trees[n]);
        if (tile < 0) continue;
        first[tile + 2]++;
        scene->tree_count++;
        scene->module_count += bb_tree_module_count(&run->trees[n], run->modules_per_tree);
    }
    for (int tile = 0; tile < tiles; tile++) first[tile + 2] += first[tile + 1];
    for (size_t n = 0; n < run->tree_count; n++) {
        const int tile = tile_of_tree(run, tiling, &run->trees[n]);
        if (tile >= 0) scene->tree_order[first[tile + 1]++] = (int32_t)n;
    }
    return true;
}

static bool build_modules(const bb_coupled_run_def *run, bb_scene *scene) {
    const bb_tiling tiling = bb_tiling_of(run->window.nx, run->window.ny);
    if (!order_trees(run, &tiling, scene) || scene->module_count > INT32_MAX) return false;
    scene->modules = malloc((scene->module_count + 1) * sizeof *scene->modules);
    scene->tile_first_module = calloc(bb_tile_count(&tiling) + 1, sizeof(int32_t));
    if (!scene->modules || !scene->tile_first_module) return false;
    bb_prototypes prototypes;
    bb_prototypes_init(&prototypes);
    const int tiles = bb_tile_count(&tiling);
    for (int tile = 0, made = 0; tile < tiles; tile++) {
        for (int n = scene->tile_first_tree[tile]; n < scene->tile_first_tree[tile + 1]; n++)
            made += bb_tree_module_count(&run->trees[scene->tree_order[n]], run->modules_per_tree);
        scene->tile_first_module[tile + 1] = made;
    }
#pragma omp parallel for num_threads(threads_of(run)) schedule(dynamic, 64)
    for (int tile = 0; tile < tiles; tile++) {
        bb_module *next = scene->modules + scene->tile_first_module[tile];
        for (int n = scene->tile_first_tree[tile]; n < scene->tile_first_tree[tile + 1]; n++) {
            next += bb_tree_modules(&prototypes, &run->trees[scene->tree_order[n]], run->modules_per_tree,
                                    run->window.west_m, run->window.north_m, next);
        }
    }
    return true;
}

// The trees' mean height around each air column, weighted by crown area. It bridges gaps and narrow breaks,
// as the wind above them does.
static bool build_air_canopy(const bb_coupled_run_def *run, const bb_air_mesh_def *mesh, bb_scene *scene) {
    bb_grid bins = run->window;
    bins.cell_m = CANOPY_BIN_M;
    bins.nx = (int)ceil(run->window.nx * run->window.cell_m / CANOPY_BIN_M);
    bins.ny = (int)ceil(run->window.ny * run->window.cell_m / CANOPY_BIN_M);
    float *cover = calloc(bb_grid_cells(bins), sizeof(float)),
          *cover_m = calloc(bb_grid_cells(bins), sizeof(float));
    bool made = cover && cover_m;
    for (size_t n = 0, bin; made && n < scene->tree_count; n++) {
        const bb_tree *tree = &run->trees[scene->tree_order[n]];
        if (!bb_grid_cell_at(bins, tree->east_m, tree->north_m, &bin)) continue;
        const float share = BB_PI * pow(tree->crown_radius_m / CANOPY_BIN_M, 2);
        cover[bin] += share;
        cover_m[bin] += share * tree->height_m;
    }
    made = made && bb_box_mean(bins, 1, cover) && bb_box_mean(bins, 1, cover_m);
    for (int c = 0; made && c < mesh->nx * mesh->ny; c++) {
        const int column = c % mesh->nx, row = c / mesh->nx;
        const int i = bb_clamp_int((int)((column + 0.5) * mesh->cell_m / CANOPY_BIN_M), 0, bins.nx - 1);
        const int j = bb_clamp_int((int)((row + 0.5) * mesh->cell_m / CANOPY_BIN_M), 0, bins.ny - 1);
        scene->air_canopy_m[c] = cover_m[j * bins.nx + i] / bb_max(cover[j * bins.nx + i], SPARSE_COVER_FRAC);
    }
    free(cover);
    free(cover_m);
    return made;
}

static bool build_air(const bb_coupled_run_def *run, bb_scene *scene) {
    bb_air_mesh_def mesh = bb_scene_air_mesh(run);
    mesh.ground_m = scene->air_ground_m = calloc((size_t)mesh.nx * mesh.ny, sizeof(float));
    scene->air_canopy_m = calloc((size_t)mesh.nx * mesh.ny, sizeof(float));
    if (!scene->air_ground_m || !scene->air_canopy_m || !build_air_canopy(run, &mesh, scene)) return false;
    for (int j = 0; j < mesh.ny; j++) {
        for (int i = 0; i < mesh.nx; i++) {
            const int c = j * mesh.nx + i;
            scene->air_ground_m[c] = bb_elevation_at(run->land, run->window.west_m + (i + 0.5) * mesh.cell_m,
                                                     run->window.north_m - (j + 0.5) * mesh.cell_m);
            mesh.uniform_to_m = bb_max(scene->air_canopy_m[c] + BB_OPEN_WIND_HEIGHT_M, mesh.uniform_to_m);
        }
    }
    scene->def.air =
        (bb_air_def){.mesh = mesh, .canopy_m = scene->air_canopy_m, .confinement = run->confinement};
    bb_scene_stratify(run, scene);
    scene->weather = calloc(1, sizeof *scene->weather);
    if (scene->weather) scene->weather->local_wind_m_s = calloc((size_t)mesh.nx * mesh.ny, sizeof(bb_vector));
    if (!scene->weather || !scene->weather->local_wind_m_s) return false;
    bb_scene_set_weather(run, 0, scene);
    return true;
}

bb_status bb_scene_build(const bb_coupled_run_def *run, bb_scene *scene, bb_error *err) {
    *scene = (bb_scene){0};
    if (!build_ground(run, scene) || !build_modules(run, scene) || !build_air(run, scene)) {
        return bb_out_of_memory(err, "the window's ground and trees");
    }
    scene->def = (bb_coupled_def){.nx = run->window.nx,
                                  .ny = run->window.ny,
                                  .ground = scene->ground,
                                  .weather = scene->weather,
                                  .modules = scene->modules,
                                  .tile_first_module = scene->tile_first_module,
                                  .air = scene->def.air,
                                  .embers_per_tonne = run->embers_per_tonne,
                                  .heated_by_gas = run->heated_by_gas,
                                  .seed = run->seed};
    return BB_OK;
}

void bb_scene_free_modules(bb_scene *scene) {
    free(scene->modules);
    scene->def.modules = scene->modules = NULL;
}

void bb_scene_free(bb_scene *scene) {
    bb_scene_free_modules(scene);
    if (scene->weather) free(scene->weather->local_wind_m_s);
    free(scene->weather);
    free(scene->ground);
    free(scene->air_ground_m);
    free(scene->air_canopy_m);
    free(scene->tile_first_module);
    free(scene->tree_order);
    free(scene->tile_first_tree);
    *scene = (bb_scene){0};
}

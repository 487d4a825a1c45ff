#include "gpu/coupled/coupled.h"

#include <stdlib.h>

#include "gpu/coupled/edit_kernels.h"
#include "gpu/coupled/exchange_kernels.h"
#include "gpu/coupled/ground_kernels.h"
#include "gpu/coupled/heating_kernels.h"
#include "gpu/coupled/module_kernels.h"
#include "gpu/coupled/ray_kernels.h"
#include "gpu/coupled/tile_kernels.h"

enum {
    EDITS_PER_LAUNCH = 4096,
    MOST_LATTICE_LAYERS = 128
};  // over any tree, and the largest window's voxels fit an int

static bb_range tiles_of(const bb_coupled *model) {
    return bb_list_of(bb_tile_count(&model->fire.front.tiling));
}

static bb_range columns_of(const bb_coupled *model) {
    return bb_list_of(model->fire.air.mesh.layout.nx * model->fire.air.mesh.layout.ny);
}

static feed_air_args exchange_args(const bb_coupled *model, float new_wind_share) {
    return (feed_air_args){
        model->fire,    model->sampled_wind_m_s,   model->wind_correction_m_s, model->stated_wind_m_s,
        new_wind_share, (float)model->air.behind_s};
}

static void update_fire_wind(const bb_coupled *model, float new_share) {
    launch_sample_wind(model->device, columns_of(model), exchange_args(model, new_share));
    launch_filter_wind(model->device, columns_of(model), exchange_args(model, new_share));
}

// The layers that can hold a module, even where high ground squeezes them by a third.
static int layers_up_to(const bb_air_mesh *mesh, float height_m) {
    int layers = 1;
    while (layers < mesh->layout.nz && mesh->face_m[layers] < 1.5f * height_m) layers++;
    return layers;
}

static int gauge_count(const bb_tiling *tiling) {
    return bb_gauges_along(tiling->nx) * bb_gauges_along(tiling->ny);
}

// Room for twice the embers that all the fuel would give on average, which is never reached.
static bb_ember_pool ember_pool_for(bb_device *device, const bb_coupled_def *def, size_t modules) {
    double fuel_kg = (double)def->nx * def->ny * BB_VOXEL_M * BB_VOXEL_M * BB_MAX_FLAMING_LOAD_KG_M2;
    for (size_t n = 0; n < modules; n++) fuel_kg += def->modules[n].fine_fuel_kg;
    const int capacity = (int)fmin(2e-3 * def->embers_per_tonne * fuel_kg, 1e8) + BB_EMBERS_PER_GROUP;
    return (bb_ember_pool){bb_device_zeros(device, capacity * sizeof(bb_ember)),
                           bb_device_zeros(device, sizeof(int32_t)), bb_device_zeros(device, sizeof(int32_t)),
                           capacity, def->embers_per_tonne / 1000};
}

static void load_fuel(bb_coupled *model, const bb_coupled_def *def) {
    bb_device *device = model->device;
    bb_fire_state *fire = &model->fire;
    const size_t cells = (size_t)def->nx * def->ny, tiles = tiles_of(model).nx,
                 modules = def->tile_first_module[tiles];
    float tallest_m = 0;
    for (size_t n = 0; n < modules; n++) tallest_m = bb_max(def->modules[n].top_m, tallest_m);
    fire->lattice_layers = bb_clamp_int((int)(tallest_m / BB_VOXEL_M) + 1, 1, MOST_LATTICE_LAYERS);
    fire->tally_layers = layers_up_to(&model->air.host_mesh, tallest_m);

    fire->beds = bb_device_alloc(device, sizeof def->weather->beds);
    fire->fuel_water = bb_device_alloc(device, sizeof def->weather->fuel_water);
    fire->gauges = bb_device_zeros(device, gauge_count(&fire->front.tiling) * sizeof *fire->gauges);
    fire->embers = ember_pool_for(device, def, modules);
    model->edits = bb_device_alloc(device, EDITS_PER_LAUNCH * sizeof *model->edits);
    fire->ground = bb_device_copy_of(device, def->ground, cells * sizeof *def->ground);
    fire->ground_fire = bb_device_zeros(device, cells * sizeof *fire->ground_fire);
    fire->modules = bb_device_copy_of(device, def->modules, modules * sizeof *def->modules);
    fire->module_fire = bb_device_zeros(device, modules * sizeof *fire->module_fire);
    fire->tile_first_module =
        bb_device_copy_of(device, def->tile_first_module, (tiles + 1) * sizeof(int32_t));
    fire->tile_burning = bb_device_zeros(device, tiles * sizeof(int32_t));
    fire->tile_status = bb_device_zeros(device, tiles * sizeof(int32_t));
    fire->voxel_area = bb_device_zeros(device, cells * fire->lattice_layers * sizeof *fire->voxel_area);
    fire->voxel_tallies = bb_device_zeros(device, (cells + 1 + BB_VOXELS_READ_AT_ONCE) *
                                                      fire->lattice_layers * BB_TALLIES * sizeof(int32_t));
    fire->cell_exposed = bb_device_zeros(device, (cells + 1) * sizeof *fire->cell_exposed);
}

static void allocate_exchange(bb_coupled *model) {
    bb_device *device = model->device;
    bb_fire_state *fire = &model->fire;
    const size_t columns = bb_array_length(&fire->air.mesh.layout, BB_MAP);
    fire->air_tally = bb_device_zeros(device, columns * fire->tally_layers * sizeof *fire->air_tally);
    fire->column_stirred = bb_device_zeros(device, columns * sizeof(int32_t));
    fire->fire_wind_m_s = bb_device_zeros(device, columns * sizeof(bb_vector));
    fire->column_ground = bb_device_zeros(device, columns * sizeof *fire->column_ground);
    model->stated_wind_m_s = bb_device_zeros(device, columns * sizeof(bb_vector));
    model->sampled_wind_m_s = bb_device_zeros(device, columns * sizeof(bb_vector));
    model->wind_correction_m_s = bb_device_zeros(device, columns * sizeof(bb_vector));
}

void bb_coupled_set_weather(bb_coupled *model, const bb_coupled_weather *weather) {
    bb_fire_state *fire = &model->fire;
    bb_device_upload(model->device, (void *)fire->beds, weather->beds, sizeof weather->beds);
    bb_device_upload(model->device, (void *)fire->fuel_water, weather->fuel_water,
                     sizeof weather->fuel_water);
    bb_device_upload(model->device, model->stated_wind_m_s, weather->local_wind_m_s,
                     columns_of(model).nx * sizeof(bb_vector));
    fire->foliar_moisture_frac = weather->foliar_moisture_frac;
    fire->air_c = weather->air_c;
    fire->sunshine_frac = weather->sunshine_frac;
    fire->rain_mm_s = weather->rain_mm_h / 3600;
    model->air.wind_m_s[BB_X] = weather->wind_m_s.x;
    model->air.wind_m_s[BB_Y] = weather->wind_m_s.y;
}

bb_status bb_coupled_init(bb_coupled *model, bb_device *device, const bb_coupled_def *def, bb_error *err) {
    *model = (bb_coupled){.device = device, .seed = def->seed, .heated_by_gas = def->heated_by_gas};
    bb_status status = bb_air_init(&model->air, device, &def->air, err);
    if (status != BB_OK) return status;
    model->front = bb_front_create(device, def->nx, def->ny, BB_VOXEL_M);
    model->fire = (bb_fire_state){.front = model->front.state,
                                  .air = model->air.state,
                                  .heat_rise_m = def->heated_by_gas ? BB_GAS_HEAT_RISE_M : BB_HEAT_RISE_M,
                                  .convection_w_m2_k = def->heated_by_gas ? BB_GAS_CONVECTION_W_M2_K
                                                                          : BB_FINE_FUEL_CONVECTION_W_M2_K};
    load_fuel(model, def);
    allocate_exchange(model);
    bb_coupled_set_weather(model, def->weather);
    launch_light_ignitions(device, bb_list_of(def->nx * def->ny), model->fire);
    launch_add_drag(device, tiles_of(model), model->fire);
    launch_feed_air(device, columns_of(model), exchange_args(model, 0));
    status = bb_air_start_wind(&model->air, err);
    update_fire_wind(model, 1);
    return status;
}

static bb_status hold_wind(bb_coupled *model, bb_error *err) {
    const bb_status status = bb_air_hold_flow(&model->air, err);
    launch_sample_wind(model->device, columns_of(model), exchange_args(model, 0));
    launch_correct_wind(model->device, columns_of(model), exchange_args(model, 0));
    return status;
}

bb_status bb_coupled_hold_wind(bb_coupled *model, bb_error *err) {
    const bb_status status = hold_wind(model, err);
    update_fire_wind(model, 1);
    return status;
}

bb_status bb_coupled_spin_up(bb_coupled *model, float duration_s, bb_error *err) {
    model->air.heated = true;  // the strata shape the wind
    bb_status status = BB_OK;
    for (int step = 0; status == BB_OK && (float)step * BB_FIRE_STEP_S < duration_s; step++)
        status = bb_air_advance(&model->air, BB_FIRE_STEP_S, err);
    update_fire_wind(model, 1);
    return status;
}

bb_status bb_coupled_change_wind(bb_coupled *model, bb_error *err) {
    bb_air_set_draughts_aside(&model->air);
    bb_status status = bb_air_start_wind(&model->air, err);
    if (status == BB_OK && model->air.held) status = hold_wind(model, err);
    return status == BB_OK ? bb_air_restore_draughts(&model->air, err) : status;
}

static int compare_floats(float a, float b) {
    return (a > b) - (a < b);
}

static int compare_edits(const void *first, const void *second) {
    const bb_ground_edit *a = first, *b = second;
    if (a->cell != b->cell) return a->cell - b->cell;
    if (a->time_s != b->time_s) return compare_floats(a->time_s, b->time_s);
    return a->kind != b->kind ? (int)b->kind - (int)a->kind : compare_floats(a->amount, b->amount);
}

void bb_coupled_edit(bb_coupled *model, bb_ground_edit *edits, size_t count) {
    if (count == 0) return;
    qsort(edits, count, sizeof *edits, compare_edits);
    model->fire.time_s = (float)model->steps * BB_FIRE_STEP_S;
    for (size_t n = 0; n < count; n++) model->fire.may_be_wet |= edits[n].kind >= BB_EDIT_WATER;
    for (size_t first = 0; first < count; first += EDITS_PER_LAUNCH) {
        const int chunk = count - first < EDITS_PER_LAUNCH ? (int)(count - first) : EDITS_PER_LAUNCH;
        bb_device_upload(model->device, model->edits, edits + first, chunk * sizeof *edits);
        launch_edit_ground(model->device, bb_list_of(chunk),
                           (edit_ground_args){model->fire, model->edits, chunk});
    }
}

static void heat_by_rays(const bb_coupled *model) {
    bb_device *device = model->device;
    const bb_range tiles = tiles_of(model);
    launch_cast_rays(device, tiles, model->fire);
    launch_read_gauges(device, bb_list_of(gauge_count(&model->fire.front.tiling)), model->fire);
    launch_irradiate_ground(device, tiles, model->fire);
    launch_heat_modules(device, tiles, model->fire);
    launch_torch_trees(device, tiles, model->fire);
}

// Hädrich et al. (2021), Algorithm 1, with a surface fire and embers, and usually with rays in place of the
// gas's temperature.
bb_status bb_coupled_step(bb_coupled *model, bb_error *err) {
    bb_device *device = model->device;
    const bb_range tiles = tiles_of(model);
    model->fire.time_s = (float)model->steps * BB_FIRE_STEP_S;
    model->fire.step_address = bb_address(bb_seed_address(model->seed), model->steps++);
    model->air.heated = true;
    model->fire.may_be_wet |= model->air.cloudy || model->fire.rain_mm_s > 0;
    model->front.settled_s = bb_max(model->front.settled_s, model->fire.time_s > 0 ? model->fire.time_s : -1);

    launch_clear_exposure(device, tiles, model->fire);
    launch_wake_tiles(device, tiles, model->fire);
    launch_forget_burning(device, tiles, model->fire);
    launch_load_modules(device, tiles, model->fire);

    launch_shape_front(device, tiles, model->fire);
    bb_front_advance_to(&model->front, model->fire.time_s + BB_FIRE_STEP_S);
    launch_burn_ground(device, tiles, model->fire);
    launch_burn_modules(device, tiles, model->fire);

    launch_feed_air(device, columns_of(model), exchange_args(model, 0));
    const bb_status status =
        (model->heated_by_gas ? bb_air_advance : bb_air_keep_pace)(&model->air, BB_FIRE_STEP_S, err);
    if (status != BB_OK) return status;
    update_fire_wind(model, BB_FIRE_STEP_S / BB_WIND_FILTER_S);
    launch_read_ground_air(device, columns_of(model), exchange_args(model, 0));
    launch_move_embers(device, bb_list_of(model->fire.embers.capacity / BB_EMBERS_PER_GROUP + 1),
                       model->fire);

    if (model->heated_by_gas) {
        launch_heat_modules_in_gas(device, tiles, model->fire);
        launch_irradiate_ground(device, tiles, model->fire);
    } else {
        heat_by_rays(model);
    }
    launch_drop_modules(device, tiles, model->fire);
    return bb_device_status(device, err);
}

void bb_coupled_rest(bb_coupled *model) {
    model->steps++;
    model->fire.may_be_wet |= model->fire.rain_mm_s > 0;
    if (model->fire.may_be_wet)
        launch_weather_ground(model->device, columns_of(model), exchange_args(model, 0));
}

bool bb_coupled_is_burning(const bb_coupled *model) {
    enum { CHUNK = 1024 };
    const int32_t *const flags[] = {model->fire.tile_burning, model->fire.front.tile_pending};
    for (int first = 0, tiles = tiles_of(model).nx; first < tiles; first += CHUNK) {
        const int count = tiles - first < CHUNK ? tiles - first : CHUNK;
        for (int kind = 0; kind < 2; kind++) {
            int32_t raised[CHUNK];
            bb_device_download(model->device, raised, flags[kind] + first, count * sizeof *raised);
            for (int n = 0; n < count; n++) {
                if (raised[n]) return true;
            }
        }
    }
    int32_t embers_alive;
    bb_device_download(model->device, &embers_alive, model->fire.embers.any_alive, sizeof embers_alive);
    return embers_alive;
}

static int compare_embers(const void *a, const void *b) {
    return memcmp(
        a, b, sizeof(bb_ember));  // NOLINT(bugprone-suspicious-memory-comparison): any fixed order will do
}

bb_ember *bb_coupled_embers(const bb_coupled *model, double after_s, size_t *count) {
    const bb_ember_pool *pool = &model->fire.embers;
    int32_t shed;
    bb_device_download(model->device, &shed, pool->count, sizeof shed);
    shed = bb_clamp_int(shed, 0, pool->capacity);
    *count = 0;
    bb_ember *embers = calloc(shed + 1, sizeof *embers);
    if (!embers) return NULL;
    bb_device_download(model->device, embers, pool->items, shed * sizeof *embers);
    for (int n = 0; n < shed; n++) {
        if (embers[n].landed_s > after_s) embers[(*count)++] = embers[n];
    }
    qsort(embers, *count, sizeof *embers, compare_embers);
    return embers;
}

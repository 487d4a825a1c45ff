// What only the host does for the landscape model: memory, tables and errors.
#include "gpu/landscape/wildfire_state.h"
#include "gpu/physics/torching_species.h"

bb_status bb_fuel_map_init(bb_fuel_map *map, const bb_landscape *land, bb_error *err) {
    *map = (bb_fuel_map){.land = {bb_tiling_of(land->grid.nx, land->grid.ny), land->grid.cell_m,
                                  land->elevation_m, land->fuel, land->canopy_cover_frac,
                                  land->canopy_height_m, land->canopy_base_m, land->canopy_density_kg_m3},
                         .grid = land->grid};
    bool known[BB_FUEL_NUMBERS] = {[BB_FUEL_OFF_MAP] = true};
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        const int fuel = land->fuel[cell];
        if (fuel < BB_FUEL_NUMBERS && known[fuel]) continue;
        const bb_fuel_model *model = bb_landscape_fuel_model(land, fuel);
        if (!model) {
            return bb_fail(err, BB_BAD_INPUT,
                           "the project's `fuel` layer holds %d, which is no fuel model; define it with "
                           "import --fuel-models, or import the layers again",
                           fuel);
        }
        known[fuel] = true;
        map->models[fuel] = bb_fuel_model_burns(model) ? model : NULL;
    }
    return BB_OK;
}

void bb_find_fuels(const bb_fuel_map *map, const bb_wildfire_def *def, int period, bb_conditions *now) {
    const bb_weather_series *series = &def->weather;
    now->wind = bb_wind_field_of(&series->periods[period], def->wind_of_east, def->wind_of_south, map->grid);
    const bb_fuel_model *timber = bb_fuel_model_find(BB_TIMBER_FUEL);
    const bb_fuel_bed usual_timber = bb_fuel_bed_of(timber, series->periods[period].weather.moisture);
    for (int fuel = 0; fuel < BB_FUEL_NUMBERS; fuel++) {
        if (!map->models[fuel]) continue;
        const bb_moisture moisture = bb_moisture_of_fuel(series, period, fuel);
        now->beds[fuel] = bb_fuel_bed_of(map->models[fuel], moisture);
        now->timber[fuel] = series->start_excess ? bb_fuel_bed_of(timber, moisture) : usual_timber;
        now->dead_1h_frac[fuel] = moisture.dead_1h_frac;
    }
}

static void find_fuels(bb_wildfire *fire) {
    bb_find_fuels(fire->map, &fire->def, fire->period, &fire->now);
}

bb_status bb_wildfire_create(const bb_fuel_map *map, bb_wildfire **created, bb_error *err) {
    bb_wildfire *fire = *created = calloc(1, sizeof *fire);
    if (!fire) return bb_out_of_memory(err, "the fire");
    fire->map = map;
    fire->find_fuels = find_fuels;
    fire->species = *bb_torching_species_find(BB_USUAL_TORCHING_SPECIES);
    fire->crowning = calloc(bb_grid_cells(map->grid), sizeof *fire->crowning);
    fire->crowns = calloc(bb_grid_cells(map->grid), 1);
    if (bb_queue_init(&fire->queue, map->grid.nx, map->grid.ny, map->land.cell_m, bb_shape_cells, fire,
                      err) == BB_OK &&
        fire->crowning && fire->crowns)
        return BB_OK;
    bb_wildfire_destroy(fire);
    *created = NULL;
    return bb_out_of_memory(err, "the fire");
}

void bb_wildfire_destroy(bb_wildfire *fire) {
    if (!fire) return;
    bb_queue_free(&fire->queue);
    free(fire->crowning);
    free(fire->crowns);
    free(fire->waiting.items);
    free(fire->sparks.items);
    free(fire->caught.items);
    free(fire->free_places.items);
    free(fire->ignitions.items);
    free(fire->spots.items);
    free(fire->crossings.items);
    free(fire->posts);
    free(fire->reached_posts.items);
    free(fire);
}

static void make_room_for_posts(bb_wildfire *fire, int count) {
    if (count <= fire->post_room) return;
    free(fire->posts);
    fire->reached_posts.count = 0;
    fire->posts = calloc(count, sizeof *fire->posts);
    fire->post_room = fire->posts ? count : 0;
    fire->queue.out_of_memory |= !fire->posts;
}

void bb_wildfire_begin(bb_wildfire *fire, const bb_wildfire_def *def) {
    bb_queue_make_room(&fire->queue, def->treated.patches.count);
    make_room_for_posts(fire, def->barriers.post_count);
    fire->def = *def;
    bb_forget_fire(fire);
    bb_set_conditions(fire);
}

bb_status bb_wildfire_advance_to(bb_wildfire *fire, float time_s, bb_error *err) {
    bb_burn_on(fire, time_s);
    return fire->queue.out_of_memory ? bb_out_of_memory(err, "the fire") : BB_OK;
}

// Embers, and what comes of them and of the flames that get over a barrier.
#include "gpu/landscape/embers.h"
#include "gpu/landscape/wildfire_state.h"

BB_SHARED void bb_add_spark(bb_wildfire *fire, bb_spark spark) {
    uint32_t place = fire->sparks.count;
    if (fire->free_places.count > 0) {
        place = fire->free_places.items[--fire->free_places.count];
        fire->sparks.items[place] = spark;
    } else if (!BB_APPEND(fire->sparks, spark)) {
        fire->queue.out_of_memory = true;
        return;
    }
    fire->queue.out_of_memory |= !bb_heap_push(&fire->waiting, spark.time_s, place);
}

BB_SHARED bb_spark bb_take_first_spark(bb_wildfire *fire) {
    const uint32_t place = bb_heap_pop(&fire->waiting);
    fire->queue.out_of_memory |= !BB_APPEND(fire->free_places, place);
    return fire->sparks.items[place];
}

BB_LOCAL int cell_of(const bb_land *land, bb_vector point) {
    return (int)point.y * land->tiling.nx + (int)point.x;
}

// Where a barrier runs through a cell, its centre does not speak for the other side.
BB_LOCAL bool is_too_late(const bb_wildfire *fire, bb_spark spark) {
    const int cell = cell_of(&fire->map->land, spark.at);
    return bb_cell_box_holds(fire->queue.window, (int)spark.at.x, (int)spark.at.y) &&
           bb_queue_is_spoken_for(&fire->queue, cell, spark.time_s) &&
           !bb_has_edges(&fire->def.barriers, cell);
}

BB_SHARED void bb_throw_embers(bb_wildfire *fire, const bb_burned_cell *cell) {
    const bb_land *land = &fire->map->land;
    const uint64_t address = bb_address(bb_address(fire->def.address, BB_DRAW_EMBERS), cell->place.cell);
    const int count = bb_ember_count(cell->fire, land->cell_m, fire->def.rules.embers_per_tonne, address);
    if (count == 0) return;
    const bb_ember_source source =
        bb_ember_source_of(cell->fire, bb_vegetation_at(fire, bb_centre_of(cell->place)).canopy,
                           fire->species, bb_open_wind_m_s(&fire->now, cell->place));
    const bb_vector centre = bb_centre_of(cell->place);
    for (int n = 1; n <= count; n++) {
        const uint64_t ember = bb_address(address, n);
        bb_vector flight_m;
        if (!bb_fly_ember(&source, ember, &flight_m)) continue;
        bb_vector offset = {bb_uniform(ember, 2) - 0.5f, bb_uniform(ember, 3) - 0.5f};
        if (bb_has_edges(&fire->def.barriers, cell->place.cell) &&
            bb_first_edge(&fire->def.barriers, centre, offset).share < INFINITY)
            offset = bb_scaled(offset, 0);
        const bb_vector from = bb_moved(centre, offset, 1);
        const bb_spark spark = {BB_SPARK_EMBER,
                                from,
                                bb_moved(from, flight_m, 1 / land->cell_m),
                                cell->time_s + bb_length(flight_m) / source.wind_10m_m_s + BB_SPOT_FIRE_LAG_S,
                                bb_uniform(ember, 4),
                                cell->fire.intensity_kw_m,
                                cell->fire.fire_type,
                                0};
        if (!bb_is_on_map(&land->tiling, spark.at.x, spark.at.y)) continue;
        if (fire->def.on_ember)
            fire->def.on_ember(fire->def.user, spark.at, spark.time_s - BB_SPOT_FIRE_LAG_S, spark.luck);
        if (!is_too_late(fire, spark)) bb_add_spark(fire, spark);
    }
}

BB_SHARED void bb_wildfire_receive_ember(bb_wildfire *fire, bb_vector from, bb_vector at, float time_s,
                                         float luck) {
    const bb_spark spark = {BB_SPARK_EMBER,        from, at, time_s + BB_SPOT_FIRE_LAG_S, luck, NAN,
                            BB_FIRE_PASSIVE_CROWN, 0};
    if (bb_is_on_map(&fire->map->land.tiling, at.x, at.y) && !is_too_late(fire, spark))
        bb_add_spark(fire, spark);
}

BB_SHARED void bb_wildfire_receive_flames(bb_wildfire *fire, bb_vector at, float time_s) {
    const bb_spark spark = {.kind = BB_SPARK_FLAME, .from = at, .at = at, .time_s = time_s};
    if (bb_is_on_map(&fire->map->land.tiling, at.x, at.y) && !is_too_late(fire, spark))
        bb_add_spark(fire, spark);
}

BB_LOCAL bool ember_catches(const bb_wildfire *fire, bb_spark spark) {
    const bb_defenders *crews = &fire->def.defenders;
    if (crews->put_out_ember &&
        crews->put_out_ember(crews->user, spark.at, spark.time_s - BB_SPOT_FIRE_LAG_S))
        return false;
    const bb_vegetation under = bb_vegetation_at(fire, spark.at);
    const float sunshine_frac = fire->now.sunshine_frac * (1 - under.canopy.cover_frac);
    return !under.retardant && spark.luck < bb_ignition_chance(fire->now.dead_1h_frac[under.fuel],
                                                               fire->now.air_c, sunshine_frac);
}

// A new fire faces a barrier with all that the fuel there gives.
BB_SHARED bool bb_light(bb_wildfire *fire, bb_vector point) {
    if (!bb_has_room_at(fire, point)) return false;
    const bool reaches_cell = bb_queue_ignite(&fire->queue, point, fire->time_s);
    return bb_offer_posts(fire, point, (bb_arrival){fire->time_s, point, fire->time_s},
                          (bb_behaviour){.intensity_kw_m = INFINITY}) ||
           reaches_cell;
}

BB_SHARED void bb_land_spark(bb_wildfire *fire, bb_spark spark) {
    if (is_too_late(fire, spark) || (spark.kind == BB_SPARK_EMBER && !ember_catches(fire, spark))) return;
    if (!bb_in_barrier(&fire->def.barriers, spark.at) && bb_light(fire, spark.at))
        fire->queue.out_of_memory |= !BB_APPEND(fire->caught, spark);
}

BB_SHARED void bb_settle_sparks(bb_wildfire *fire) {
    for (size_t n = 0; n < fire->caught.count; n++) {
        const bb_spark spark = fire->caught.items[n];
        if (!bb_queue_spreads_from(&fire->queue, spark.at, spark.time_s) &&
            !bb_posts_spread_from(fire, spark.at))
            continue;
        fire->outcome.spot_fires += spark.kind == BB_SPARK_EMBER;
        const bb_jump jump = {spark.from, spark.at, spark.time_s, bb_cause_of(spark)};
        if (fire->def.on_jump) fire->def.on_jump(fire->def.user, &jump);
        if (fire->def.barriers.list_of_cell) bb_record_crossings(fire, spark);
    }
    fire->caught.count = 0;
}

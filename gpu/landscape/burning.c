// One fire from its lighting to its end: cells, sparks and changes of weather, in the order of their times.
#include "gpu/landscape/wildfire_state.h"

BB_SHARED void bb_forget_fire(bb_wildfire *fire) {
    fire->period = 0;
    fire->time_s = 0;
    fire->outcome = (bb_wildfire_outcome){0};
    fire->waiting.count = fire->sparks.count = fire->caught.count = fire->free_places.count = 0;
    fire->ignitions.count = fire->spots.count = fire->crossings.count = 0;
    bb_queue_reset(&fire->queue, fire->def.barriers, fire->def.treated.patches);
    bb_reset_posts(fire);
}

BB_LOCAL bool sees_its_centre(const bb_wildfire *fire, bb_vector point) {
    const bb_vector centre = bb_centre_of(bb_place_at(&fire->queue.tiling, (int)point.x, (int)point.y));
    return !fire->def.barriers.list_of_cell ||
           bb_first_edge(&fire->def.barriers, point, bb_toward(point, centre)).share == INFINITY;
}

BB_SHARED void bb_wildfire_light(bb_wildfire *fire, const bb_lit_point *points, size_t count) {
    for (const bb_lit_point *point = points; point < points + count; point++) {
        if (!bb_is_on_map(&fire->queue.tiling, point->at.x, point->at.y) ||
            bb_in_barrier(&fire->def.barriers, point->at))
            continue;
        const bb_spark spark = {.kind =
                                    point->kind == BB_LIT_INSIDE ? BB_SPARK_BURNED_OUT : BB_SPARK_IGNITION,
                                .at = point->at,
                                .time_s = point->time_s};
        bb_add_spark(fire, spark);
        if (point->kind == BB_LIT_POINT && sees_its_centre(fire, point->at))
            fire->queue.out_of_memory |= !BB_APPEND(fire->spots, spark);
    }
}

BB_LOCAL void report_burn(bb_wildfire *fire, const bb_burned_cell *cell) {
    fire->outcome.burned_cells++;
    fire->outcome.last_burned_s = bb_max(cell->time_s, fire->outcome.last_burned_s);
    fire->outcome.reached_edge |= bb_is_at_edge(&fire->map->land, cell->place);
    if (fire->def.on_burn) fire->def.on_burn(fire->def.user, cell);
}

// A drop's edge cannot stop a fire that is inside it, so the cell that is due waits until it is dry.
BB_LOCAL bool cell_is_too_wet(bb_wildfire *fire) {
    const int cell = (int)(uint32_t)fire->queue.due.items[0], nx = fire->queue.tiling.nx;
    const bb_place place = bb_place_at(&fire->queue.tiling, cell % nx, cell / nx);
    const float until_s = bb_wet_until_s(
        fire, bb_centre_of(place), bb_behaviour_in(fire, place, bb_queue_slowness_s_m(&fire->queue, place)));
    if (until_s == 0) return false;
    bb_queue_retire(&fire->queue, place);
    if (until_s < INFINITY)
        bb_add_spark(fire, (bb_spark){.kind = BB_SPARK_DRIED, .at = bb_centre_of(place), .time_s = until_s});
    return true;
}

BB_LOCAL void burn_next_cell(bb_wildfire *fire) {
    if (fire->def.defenders.wet_until_s && cell_is_too_wet(fire)) return;
    const bb_place place = bb_queue_burn_next(&fire->queue);
    const bb_vector slowness_s_m = bb_queue_slowness_s_m(&fire->queue, place);
    const bb_burned_cell cell = {
        place, fire->queue.arrival[place.cell].time_s, bb_behaviour_in(fire, place, slowness_s_m),
        bb_toward(fire->queue.arrival[place.cell].anchor, bb_centre_of(place)), slowness_s_m};
    report_burn(fire, &cell);
    if (fire->def.rules.embers_per_tonne > 0) bb_throw_embers(fire, &cell);
    bb_offer_posts(fire, bb_centre_of(place), fire->queue.arrival[place.cell], cell.fire);
}

BB_LOCAL void burn_without_front(bb_wildfire *fire, bb_spark spark) {
    const bb_place place = bb_place_at(&fire->queue.tiling, (int)spark.at.x, (int)spark.at.y);
    const bb_burned_cell cell = {place, spark.time_s, {.fire_type = BB_FIRE_SURFACE}, {0, 0}, {0, 0}};
    if (bb_has_room_at(fire, spark.at) && bb_queue_retire(&fire->queue, place)) report_burn(fire, &cell);
}

BB_LOCAL void strike_next_spark(bb_wildfire *fire) {
    bb_spark spark = bb_take_first_spark(fire);
    spark.time_s = fire->time_s;  // later than it came, if the fire was resting then
    if (spark.kind == BB_SPARK_BURNED_OUT) {
        burn_without_front(fire, spark);
    } else if (spark.kind == BB_SPARK_POST) {
        bb_burn_post(fire, spark.post);
    } else if (spark.kind == BB_SPARK_IGNITION || spark.kind == BB_SPARK_DRIED) {
        if (spark.kind == BB_SPARK_DRIED)
            fire->queue.stage[(int)spark.at.y * fire->queue.tiling.nx + (int)spark.at.x] = BB_CELL_UNREACHED;
        bb_light(fire, spark.at);
        fire->queue.out_of_memory |= !BB_APPEND(fire->ignitions, spark.at);
    } else {
        bb_land_spark(fire, spark);
    }
}

BB_LOCAL bool is_resting(const bb_wildfire *fire) {
    return fire->def.weather.periods[fire->period].paused;
}

BB_LOCAL void change_weather(bb_wildfire *fire) {
    if (!is_resting(fire)) {
        bb_settle_sparks(fire);
        bb_queue_suspend(&fire->queue, fire->time_s);
    }
    fire->period++;
    if (is_resting(fire)) return;
    bb_set_conditions(fire);
    bb_queue_resume(&fire->queue, fire->time_s);
    for (size_t n = 0; n < fire->ignitions.count; n++) bb_light(fire, fire->ignitions.items[n]);
}

BB_LOCAL void burn_until(bb_wildfire *fire, float until_s) {
    while (!fire->queue.out_of_memory) {
        const float cell_s = bb_queue_next_s(&fire->queue), spark_s = bb_heap_first_s(&fire->waiting);
        if (bb_min(cell_s, spark_s) > until_s) return;
        fire->time_s = bb_max(bb_min(cell_s, spark_s), fire->time_s);
        if (spark_s <= cell_s)
            strike_next_spark(fire);
        else
            burn_next_cell(fire);
    }
}

BB_SHARED void bb_burn_on(bb_wildfire *fire, float time_s) {
    const bb_weather_series *weather = &fire->def.weather;
    for (;;) {
        const float change_s =
            fire->period + 1 < weather->count ? weather->periods[fire->period + 1].start_s : INFINITY;
        if (!is_resting(fire)) burn_until(fire, bb_min(change_s, time_s));
        if (fire->queue.out_of_memory) return;
        fire->time_s = bb_min(change_s, time_s);
        if (change_s >= time_s) return;
        change_weather(fire);
    }
}

BB_SHARED bb_wildfire_outcome bb_wildfire_finish(bb_wildfire *fire) {
    bb_settle_sparks(fire);
    fire->outcome.spreading =
        bb_queue_next_s(&fire->queue) < INFINITY || fire->waiting.count > 0 || fire->queue.markers.count > 0;
    for (size_t n = 0; n < fire->spots.count; n++) burn_without_front(fire, fire->spots.items[n]);
    fire->outcome.crossings = fire->crossings.items;
    fire->outcome.crossing_count = fire->crossings.count;
    fire->outcome.is_complete = !fire->queue.out_of_memory;
    return fire->outcome;
}

BB_SHARED uint64_t bb_wildfire_marks_met(const bb_wildfire *fire, const uint64_t *marks) {
    return bb_queue_marks_met(&fire->queue, marks);
}

// What the files of the landscape model share.
#ifndef BACKBURN_LANDSCAPE_WILDFIRE_STATE_H
#define BACKBURN_LANDSCAPE_WILDFIRE_STATE_H

#include "gpu/front/queue.h"
#include "gpu/landscape/wildfire.h"
#include "gpu/physics/spotting.h"

typedef enum {
    BB_SPARK_FLAME,
    BB_SPARK_EMBER,
    BB_SPARK_IGNITION,
    BB_SPARK_BURNED_OUT,
    BB_SPARK_POST,
    BB_SPARK_DRIED  // at the centre of a cell that was too wet
} bb_spark_kind;

// Fire that starts somewhere, other than by spreading there.
typedef struct {
    bb_spark_kind kind;
    bb_vector from, at;
    float time_s;
    float luck;  // an ember catches if the chance of that is greater
    float intensity_kw_m;
    int fire_type;
    int post;
} bb_spark;

typedef enum { BB_POST_UNREACHED, BB_POST_DUE, BB_POST_BURNED } bb_post_stage;

typedef struct {
    bb_post_stage stage;
    float time_s;
    bb_vector from, ray;
    bb_behaviour fire;  // that came there
} bb_post_state;

struct bb_wildfire {
    const bb_fuel_map *map;
    bb_wildfire_def def;
    bb_queue queue;
    bb_conditions now;
    void (*find_fuels)(bb_wildfire *fire);  // sets the wind and the fuels of `now`, for the period
    bb_crowning *crowning;                  // by cell, where `crowns` says so
    uint8_t *crowns;                        // by cell: the head fire at its centre torches
    bb_torching_species species;
    int period;
    float time_s;

    bb_heap waiting;                      // of places in `sparks`
    BB_GROWING(bb_spark) sparks, caught;  // those that caught may yet be overtaken by the front
    BB_GROWING(uint32_t) free_places;
    BB_GROWING(bb_spark) spots;
    BB_GROWING(bb_vector) ignitions;
    BB_GROWING(bb_crossing) crossings;

    bb_post_state *posts;
    int post_room;
    BB_GROWING(int32_t) reached_posts;
    bb_wildfire_outcome outcome;
};

#define BB_USUAL_TORCHING_SPECIES "douglas_fir"

// wildfire.c

void bb_find_fuels(const bb_fuel_map *map, const bb_wildfire_def *def, int period, bb_conditions *now);

// burning.c

// Readies it for the barriers and patches of its `def`.
BB_SHARED void bb_forget_fire(bb_wildfire *fire);

// It stops early if memory runs out.
BB_SHARED void bb_burn_on(bb_wildfire *fire, float time_s);

BB_LOCAL bool bb_has_room_at(bb_wildfire *fire, bb_vector point) {
    fire->queue.out_of_memory |= !bb_cell_box_holds(fire->queue.room, (int)point.x, (int)point.y);
    return !fire->queue.out_of_memory;
}

// shaping.c

BB_SHARED void bb_set_conditions(bb_wildfire *fire);
BB_SHARED void bb_shape_cells(void *model, bb_place first, int count, bb_pace *paces);  // a bb_shaper

BB_LOCAL bb_vegetation bb_vegetation_of(const bb_wildfire *fire, int cell, int patch) {
    return patch ? fire->def.treated.vegetation[patch] : bb_untreated(&fire->map->land, cell);
}

// For a point on the map.
BB_LOCAL bb_vegetation bb_vegetation_at(const bb_wildfire *fire, bb_vector point) {
    const int cell = (int)point.y * fire->queue.tiling.nx + (int)point.x;
    return bb_vegetation_of(fire, cell, bb_patch_under(&fire->def.treated.patches, cell, point));
}

// Of the front that faces that way, at the centre of a cell that has its pace.
BB_LOCAL bb_behaviour bb_behaviour_in(const bb_wildfire *fire, bb_place place, bb_vector slowness_s_m) {
    const bb_crowning none = {0, 0};
    const int patch = bb_patch_under(&fire->def.treated.patches, place.cell, bb_centre_of(place));
    if (patch && bb_pace_spreads(fire->queue.patch_pace[patch]))
        slowness_s_m = bb_slowness_along(fire->queue.patch_pace[patch], slowness_s_m);
    return bb_behaviour_of(&fire->map->land, &fire->now, place, bb_vegetation_of(fire, place.cell, patch),
                           fire->crowns[place.cell] ? fire->crowning[place.cell] : none, slowness_s_m);
}

// 0 if the ground there is dry enough now.
BB_LOCAL float bb_wet_until_s(const bb_wildfire *fire, bb_vector at, bb_behaviour flames) {
    const bb_defenders *crews = &fire->def.defenders;
    const float until_s = crews->wet_until_s(crews->user, at, fire->time_s, &flames);
    return until_s > fire->time_s + 1 ? until_s : 0;
}

// sparks.c

BB_SHARED void bb_add_spark(bb_wildfire *fire, bb_spark spark);
BB_SHARED bb_spark bb_take_first_spark(bb_wildfire *fire);
BB_SHARED void bb_throw_embers(bb_wildfire *fire, const bb_burned_cell *cell);

BB_LOCAL bb_crossing_cause bb_cause_of(bb_spark spark) {
    return spark.kind == BB_SPARK_EMBER ? BB_BY_EMBER : BB_BY_FLAME;
}

// Lights a point now. True if that brings fire anywhere sooner.
BB_SHARED bool bb_light(bb_wildfire *fire, bb_vector point);

// For a flame or an ember whose time has come.
BB_SHARED void bb_land_spark(bb_wildfire *fire, bb_spark spark);

// Counts and records those that the fire really spread from. Call it before the queue is suspended.
BB_SHARED void bb_settle_sparks(bb_wildfire *fire);

// crossings.c

BB_SHARED void bb_record_crossings(bb_wildfire *fire, bb_spark spark);

// posts.c

BB_SHARED void bb_reset_posts(bb_wildfire *fire);

// From a burning point, and from the anchor that fire came there by. True if that reaches any post sooner.
BB_SHARED bool bb_offer_posts(bb_wildfire *fire, bb_vector point, bb_arrival arrival, bb_behaviour flames);

BB_SHARED bool bb_posts_spread_from(const bb_wildfire *fire, bb_vector point);
BB_SHARED void bb_burn_post(bb_wildfire *fire, int number);

// breaching.c

// Lets the flames at a post try the edge before it.
BB_SHARED void bb_try_breach(bb_wildfire *fire, bb_post post, bb_behaviour flames);

BB_SHARED bb_defence bb_defence_across(const bb_wildfire *fire, bb_vector near, bb_vector far, float time_s,
                                       const bb_behaviour *flames);

// Of the ground without fuel behind an edge, where barriers go on for `width` cells.
BB_SHARED float bb_bare_width_m(const bb_wildfire *fire, bb_edge edge, float width, bb_defence defence);

// The square whose one draw decides a breach of that width there.
BB_SHARED uint64_t bb_breach_square(const bb_wildfire *fire, bb_vector near, bb_vector inward, float width);

// How far a barrier goes on from a point of its edge, straight across, in cells. INFINITY if that is far, or
// off the map.
BB_SHARED float bb_barrier_width(const bb_wildfire *fire, bb_vector point, bb_edge edge);

enum { BB_DRAW_EMBERS, BB_DRAW_BREACH };  // the purposes of random numbers

#endif

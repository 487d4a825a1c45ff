// Flames at the edge of a barrier.
#include "gpu/landscape/wildfire_state.h"
#include "gpu/physics/breach.h"
#include "gpu/physics/random.h"

#define WIDEST_M 1000.0f
#define TREES_COVER_FRAC 0.1f

// Wilson's chance is that of one fire at one break. A draw for each cell would make it depend on the grid, so
// there is one for each square of this side: on average, for each 100 m of a straight break.
#define DRAW_SQUARE_M 128.0f

BB_SHARED float bb_barrier_width(const bb_wildfire *fire, bb_vector point, bb_edge edge) {
    return bb_width_across(&fire->def.barriers, point, bb_inward(edge), WIDEST_M / fire->map->land.cell_m);
}

BB_LOCAL bool has_trees(const bb_wildfire *fire, bb_vector point) {
    return bb_is_on_map(&fire->queue.tiling, point.x, point.y) &&
           bb_vegetation_at(fire, point).canopy.cover_frac >= TREES_COVER_FRAC;
}

// By the middle of the barrier, so that a wider break on the same line meets the same luck.
BB_SHARED uint64_t bb_breach_square(const bb_wildfire *fire, bb_vector near, bb_vector inward, float width) {
    const bb_vector square =
        bb_scaled(bb_moved(near, inward, width / 2), fire->map->land.cell_m / DRAW_SQUARE_M);
    return (uint64_t)square.y << 32 | (uint64_t)square.x;
}

// A fire that runs along a break leans its flames along it, and not across.
BB_SHARED bb_behaviour bb_wildfire_facing(const bb_wildfire *fire, bb_vector point, bb_vector inward,
                                          bb_behaviour flames) {
    const bb_place place = bb_place_at(&fire->queue.tiling, (int)point.x, (int)point.y);
    const bb_behaviour across =
        bb_behaviour_in(fire, place, bb_slowness_along(fire->queue.pace[place.cell], inward));
    return across.intensity_kw_m < flames.intensity_kw_m ? across : flames;
}

BB_SHARED bb_defence bb_defence_across(const bb_wildfire *fire, bb_vector near, bb_vector far, float time_s,
                                       const bb_behaviour *flames) {
    const bb_defenders *crews = &fire->def.defenders;
    return crews->meet ? crews->meet(crews->user, near, far, time_s, flames) : (bb_defence){0};
}

BB_SHARED float bb_bare_width_m(const bb_wildfire *fire, bb_edge edge, float width, bb_defence defence) {
    const bool is_only_a_line = edge.barrier == BB_HAIRLINE && width < 4 * BB_HAIRLINE_WIDTH;
    return bb_max(is_only_a_line ? 0 : width * fire->map->land.cell_m, defence.dug_m);
}

BB_SHARED void bb_try_breach(bb_wildfire *fire, bb_post post, bb_behaviour flames) {
    const float beside = BB_BREACH_TREES_WITHIN_M / 2 / fire->map->land.cell_m;
    const bb_edge edge = fire->def.barriers.edges[post.edge];
    const bb_vector inward = bb_inward(edge), near = bb_moved(post.at, inward, BB_HAIR);
    const float width = bb_barrier_width(fire, near, edge);
    if (width == INFINITY || width == 0) return;
    const bb_vector far = bb_moved(near, inward, width + BB_HAIR);
    flames = bb_wildfire_facing(fire, post.at, inward, flames);
    const bb_defence defence = bb_defence_across(fire, near, far, fire->time_s, &flames);
    if (defence.is_held || !bb_is_on_map(&fire->queue.tiling, far.x, far.y)) return;

    const bool trees = has_trees(fire, bb_moved(near, inward, -beside)) ||
                       has_trees(fire, bb_moved(near, inward, width + beside));
    const float luck = fire->def.rules.breaches ? bb_uniform(bb_address(fire->def.address, BB_DRAW_BREACH),
                                                             bb_breach_square(fire, near, inward, width))
                                                : INFINITY;
    const float bare_m = bb_bare_width_m(fire, edge, width, defence);
    if (bare_m > 0 && luck >= bb_breach_chance(flames.intensity_kw_m, bare_m, trees)) return;
    float time_s = fire->time_s + (bare_m > 0 ? bare_m / flames.spread_m_s : 0);
    if (defence.wet_until_s > time_s) {
        if (luck >= bb_breach_chance(flames.intensity_kw_m, defence.wet_m, trees))
            time_s = defence.wet_until_s;
        else if (fire->def.defenders.overrun)
            fire->def.defenders.overrun(fire->def.defenders.user, far, fire->time_s);
    }
    if (time_s == INFINITY) return;
    bb_add_spark(fire, (bb_spark){.kind = BB_SPARK_FLAME,
                                  .from = post.at,
                                  .at = far,
                                  .time_s = time_s,
                                  .intensity_kw_m = flames.intensity_kw_m,
                                  .fire_type = flames.fire_type});
}

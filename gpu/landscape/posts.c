// Fire along the edges of barriers, from post to post.
#include "gpu/landscape/wildfire_state.h"

#define HALF_SPACING 0.36f  // of the posts, in cells. None is so near the map's edge

BB_SHARED void bb_reset_posts(bb_wildfire *fire) {
    for (size_t n = 0; n < fire->reached_posts.count; n++)
        fire->posts[fire->reached_posts.items[n]].stage = BB_POST_UNREACHED;
    fire->reached_posts.count = 0;
}

BB_LOCAL bool offer_post(bb_wildfire *fire, int post, bb_vector point, bb_arrival arrival,
                         bb_behaviour flames) {
    bb_post_state *state = &fire->posts[post];
    if (state->stage == BB_POST_BURNED) return false;
    const bb_vector at = fire->def.barriers.posts[post].at;
    float time_s = arrival.time_s + bb_queue_travel_s(&fire->queue, point, at);
    if (time_s == INFINITY) return false;
    if (arrival.anchor_s < arrival.time_s)
        time_s = bb_clamp(arrival.anchor_s + bb_queue_travel_s(&fire->queue, arrival.anchor, at),
                          arrival.time_s, time_s);
    if (state->stage == BB_POST_DUE && time_s >= state->time_s) return false;
    if (state->stage == BB_POST_UNREACHED) fire->queue.out_of_memory |= !BB_APPEND(fire->reached_posts, post);
    *state = (bb_post_state){BB_POST_DUE, time_s, point, bb_toward(arrival.anchor, at), flames};
    bb_add_spark(fire, (bb_spark){.kind = BB_SPARK_POST, .time_s = time_s, .post = post});
    return true;
}

// Of the nine cells around a point; the empty list off the map.
BB_LOCAL const int32_t *posts_near(const bb_wildfire *fire, bb_vector point, int n) {
    const bb_place place =
        bb_place_at(&fire->queue.tiling, (int)point.x + n % 3 - 1, (int)point.y + n / 3 - 1);
    return fire->def.barriers.lists + (place.on_map ? fire->def.barriers.posts_of_cell[place.cell] : 0);
}

BB_SHARED bool bb_offer_posts(bb_wildfire *fire, bb_vector point, bb_arrival arrival, bb_behaviour flames) {
    bool sooner = false;
    for (int n = 0; fire->def.barriers.posts_of_cell && n < 9; n++) {
        const int32_t *list = posts_near(fire, point, n);
        for (int i = 1; i <= list[0]; i++) sooner |= offer_post(fire, list[i], point, arrival, flames);
    }
    return sooner;
}

BB_SHARED bool bb_posts_spread_from(const bb_wildfire *fire, bb_vector point) {
    for (int n = 0; fire->def.barriers.posts_of_cell && n < 9; n++) {
        const int32_t *list = posts_near(fire, point, n);
        for (int i = 1; i <= list[0]; i++) {
            const bb_post_state *state = &fire->posts[list[i]];
            if (state->stage != BB_POST_UNREACHED && state->from.x == point.x && state->from.y == point.y)
                return true;
        }
    }
    return false;
}

// A curve has corners by the dozen, so each lights only the two posts beside it.
BB_LOCAL void turn_corner(bb_wildfire *fire, int post, bb_arrival arrival, bb_behaviour flames) {
    for (int n = 0; n < 9; n++) {
        const int32_t *list = posts_near(fire, arrival.anchor, n);
        for (int i = 1; i <= list[0]; i++)
            if (abs(list[i] - post) == 1) offer_post(fire, list[i], arrival.anchor, arrival, flames);
    }
}

// The cell that brought the fire may lie on its flank while the post meets its head.
BB_LOCAL bb_behaviour flames_at(const bb_wildfire *fire, bb_vector at, const bb_post_state *state) {
    const bb_place place = bb_place_at(&fire->queue.tiling, (int)at.x, (int)at.y);
    const bb_behaviour own =
        bb_behaviour_in(fire, place, bb_slowness_s_m(fire->queue.pace[place.cell], state->ray));
    return own.intensity_kw_m > state->fire.intensity_kw_m ? own : state->fire;
}

// The cells that hold the edge as far as halfway to the next posts.
BB_LOCAL void report_edge(bb_wildfire *fire, bb_vector at, bb_vector ray) {
    for (int j = (int)(at.y - HALF_SPACING); j <= (int)(at.y + HALF_SPACING); j++) {
        for (int i = (int)(at.x - HALF_SPACING); i <= (int)(at.x + HALF_SPACING); i++) {
            const bb_place place = bb_place_at(&fire->queue.tiling, i, j);
            if (!bb_has_edges(&fire->def.barriers, place.cell) ||
                bb_queue_travel_s(&fire->queue, bb_centre_of(place), bb_centre_of(place)) == INFINITY)
                continue;
            const bb_vector slowness_s_m = bb_slowness_s_m(fire->queue.pace[place.cell], ray);
            const bb_burned_cell cell = {place, fire->time_s, bb_behaviour_in(fire, place, slowness_s_m), ray,
                                         slowness_s_m};
            fire->def.on_edge(fire->def.user, &cell, at);
        }
    }
}

// It is then tried again when it is dry.
BB_LOCAL bool post_is_too_wet(bb_wildfire *fire, int post) {
    const bb_vector at = fire->def.barriers.posts[post].at;
    const bb_place place = bb_place_at(&fire->queue.tiling, (int)at.x, (int)at.y);
    const bb_vector slowness_s_m = bb_slowness_s_m(fire->queue.pace[place.cell], fire->posts[post].ray);
    const float until_s = bb_wet_until_s(fire, at, bb_behaviour_in(fire, place, slowness_s_m));
    if (until_s > 0 && until_s < INFINITY)
        bb_add_spark(fire, (bb_spark){.kind = BB_SPARK_POST, .time_s = until_s, .post = post});
    return until_s > 0;
}

BB_SHARED void bb_burn_post(bb_wildfire *fire, int number) {
    bb_post_state *state = &fire->posts[number];
    const bb_post post = fire->def.barriers.posts[number];
    if (state->stage != BB_POST_DUE) return;
    if (bb_queue_travel_s(&fire->queue, post.at, post.at) == INFINITY) {  // the weather has turned since
        state->time_s = INFINITY;
        return;
    }
    if (fire->def.defenders.wet_until_s && post_is_too_wet(fire, number)) return;
    state->stage = BB_POST_BURNED;
    const bb_arrival arrival = {fire->time_s, post.at, fire->time_s};
    bb_queue_ignite(&fire->queue, post.at, fire->time_s);
    if (fire->def.on_edge) report_edge(fire, post.at, state->ray);
    if (post.edge < 0) {
        turn_corner(fire, number, arrival, state->fire);
        return;
    }
    bb_offer_posts(fire, post.at, arrival, state->fire);
    if (fire->def.rules.breaches || fire->def.barriers.edges[post.edge].barrier == BB_HAIRLINE)
        bb_try_breach(fire, post, flames_at(fire, post.at, state));
}

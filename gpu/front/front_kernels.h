// One pass over a band of time: every open cell proposes its best arrival, then all take theirs at once.
#ifndef BACKBURN_FRONT_FRONT_KERNELS_H
#define BACKBURN_FRONT_FRONT_KERNELS_H

#include "gpu/front/front_state.h"

#define BB_LONGEST_LAG_S 5.0f  // that a gust leaves between a ray and the front

typedef struct {
    bb_front_state front;
    bb_arrival *proposed;
    int32_t *tile_busy, *changed;
    float settled_s, until_s;
} clear_front_args, begin_pass_args, propose_arrival_args, accept_arrival_args;

BB_INLINE void clear_front(const clear_front_args *a, int cell) {
    const bb_arrival never = {INFINITY, {0, 0}, 0};
    a->front.arrival[cell] = a->proposed[cell] = never;
    a->front.lit_s[cell] = INFINITY;
}
BB_LIST_KERNEL(clear_front)

BB_INLINE void begin_pass(const begin_pass_args *a, int tile) {
    a->tile_busy[tile] = a->front.tile_pending[tile];
    a->front.tile_pending[tile] = 0;
    if (tile == 0) *a->changed = 0;
}
BB_LIST_KERNEL(begin_pass)

// From each burned neighbour, the fire comes either on from that one's anchor, or afresh from its centre.
// The arrival is later than `settled_s`, the time up to which the past is fixed.
BB_INLINE bb_arrival best_arrival(const bb_front_state *front, bb_place place, float settled_s) {
    const bb_medium medium = {front->tiling.nx,      front->cell_m,
                              front->pace,           {0, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0},
                              {NULL, NULL, NULL, 0}, NULL};
    const bb_vector centre = bb_centre_of(place);
    const float lit_s = bb_max(front->lit_s[place.cell], bb_just_after(settled_s));
    bb_arrival best = {lit_s, centre, lit_s};
    for (int n = 0; n < 9; n++) {
        const bb_place other = bb_place_at(&front->tiling, place.i + n % 3 - 1, place.j + n / 3 - 1);
        if (!other.on_map || other.cell == place.cell) continue;
        const bb_arrival from = front->arrival[other.cell];
        if (from.time_s >= best.time_s) continue;
        const float earliest_s =
            bb_max(bb_passes_on_s(&medium, other.cell, from.time_s), bb_just_after(settled_s));
        bb_keep_earlier(&best, from.anchor, from.anchor_s,
                        bb_follow_ray(&medium, from.anchor, centre, 1, INFINITY).time_s, earliest_s);
        bb_keep_earlier(&best, bb_centre_of(other), from.time_s, bb_step_time_s(&medium, other, place),
                        earliest_s);
    }
    if (best.time_s == bb_just_after(settled_s) && best.anchor_s < best.time_s) {
        // Ground that was too wet has dried. The ray must not make up for the wait.
        const float late_s =
            best.time_s - best.anchor_s - bb_follow_ray(&medium, best.anchor, centre, 1, INFINITY).time_s;
        if (late_s > BB_LONGEST_LAG_S) best.anchor_s += late_s;
    }
    if (best.time_s < INFINITY) bb_shorten_ray(&medium, place, &best);
    return best;
}

BB_INLINE int propose_arrival_size(const propose_arrival_args *a, int tile) {
    return a->tile_busy[tile] ? BB_TILE_CELLS : 0;
}

BB_INLINE void propose_arrival(const propose_arrival_args *a, int tile, int item) {
    const bb_front_state *front = &a->front;
    const bb_place place = bb_place_in_tile(&front->tiling, tile, item);
    if (!place.on_map || front->arrival[place.cell].time_s <= a->settled_s || front->blocked[place.cell])
        return;
    if (!front->near_fire[place.cell] && front->lit_s[place.cell] == INFINITY) return;
    bb_arrival best = best_arrival(front, place, a->settled_s);
    const bool awaits_ellipse = !bb_pace_spreads(front->pace[place.cell]);
    if (best.time_s < INFINITY || awaits_ellipse) bb_atomic_raise_flag(&front->tile_pending[tile]);
    if (best.time_s > a->until_s) best.time_s = INFINITY;
    a->proposed[place.cell] = best;
}
BB_GROUP_KERNEL(propose_arrival)

BB_INLINE void mark_near_fire(const bb_front_state *front, bb_place place) {
    for (int j = place.j - BB_FRONT_REACH; j <= place.j + BB_FRONT_REACH; j++) {
        for (int i = place.i - BB_FRONT_REACH; i <= place.i + BB_FRONT_REACH; i++) {
            const bb_place other = bb_place_at(&front->tiling, i, j);
            if (!other.on_map) continue;
            bb_atomic_raise_flag(&front->near_fire[other.cell]);
            bb_atomic_raise_flag(&front->tile_pending[bb_tile_of(&front->tiling, i, j)]);
        }
    }
}

BB_INLINE int accept_arrival_size(const accept_arrival_args *a, int tile) {
    return propose_arrival_size(a, tile);
}

BB_INLINE void accept_arrival(const accept_arrival_args *a, int tile, int item) {
    const bb_place place = bb_place_in_tile(&a->front.tiling, tile, item);
    if (!place.on_map) return;
    const bb_arrival old = a->front.arrival[place.cell], best = a->proposed[place.cell];
    if (best.time_s == old.time_s && (bb_same_anchor(best, old) || best.time_s == INFINITY)) return;
    a->front.arrival[place.cell] = best;
    mark_near_fire(&a->front, place);
    bb_atomic_raise_flag(a->changed);
}
BB_GROUP_KERNEL(accept_arrival)

#endif

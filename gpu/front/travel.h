// The time that fire takes to reach a cell from its neighbour. Whatever orders the work uses this.
#ifndef BACKBURN_FRONT_TRAVEL_H
#define BACKBURN_FRONT_TRAVEL_H

#include "gpu/front/patches.h"
#include "gpu/front/tiles.h"

// What the fire travels through.
typedef struct {
    int nx;
    float cell_m;
    const bb_pace *pace;
    bb_barriers barriers;
    bb_patches patches;
    const bb_pace *patch_pace;
} bb_medium;

// How the fire reached a cell's centre: along a straight ray from an anchor, which it passed at a known time.
// Neighbours inherit the anchor, so rays take any angle and thin fires keep their area.
typedef struct {
    float time_s;      // INFINITY until then
    bb_vector anchor;  // in cells from the map's corner
    float anchor_s;
} bb_arrival;

BB_INLINE bb_vector bb_centre_of(bb_place place) {
    return bb_vector_of((float)place.i + 0.5f, (float)place.j + 0.5f);
}

BB_INLINE bb_vector bb_centre_of_cell(const bb_tiling *tiling, int cell) {
    return bb_centre_of(bb_place_at(tiling, cell % tiling->nx, cell / tiling->nx));
}

BB_INLINE bool bb_same_anchor(bb_arrival a, bb_arrival b) {
    return a.anchor_s == b.anchor_s && a.anchor.x == b.anchor.x && a.anchor.y == b.anchor.y;
}

// Ties go by the anchor, so that the order of the work decides nothing.
BB_INLINE bool bb_arrives_before(bb_arrival a, bb_arrival b) {
    if (a.time_s != b.time_s || a.time_s == INFINITY) return a.time_s < b.time_s;
    if (a.anchor_s != b.anchor_s) return a.anchor_s < b.anchor_s;
    return a.anchor.x != b.anchor.x ? a.anchor.x < b.anchor.x : a.anchor.y < b.anchor.y;
}

typedef struct {
    float time_s;  // INFINITY if it was stopped, or took too long
    float share;   // of the way that it got
    int cell;      // where that was
} bb_ray_end;

// The time that all of `path` would take at the mean pace of its part in one cell.
BB_INLINE float bb_patched_time_s(const bb_medium *medium, int cell, bb_vector from, bb_vector path,
                                  float enters, float leaves) {
    const bb_vector path_m = bb_scaled(path, medium->cell_m);
    const float plain_s = bb_travel_time_s(medium->pace[cell], path_m);
    float time_s = plain_s;
    for (int patch = bb_first_patch(&medium->patches, cell); patch;
         patch = bb_next_patch(&medium->patches, patch)) {
        const float inside = bb_share_in_patch(&medium->patches, patch, from, path, enters, leaves);
        if (!(inside > 0)) continue;
        if (!bb_pace_spreads(medium->patch_pace[patch])) return INFINITY;
        time_s +=
            inside / (leaves - enters) * (bb_travel_time_s(medium->patch_pace[patch], path_m) - plain_s);
    }
    return bb_max(time_s, 0);
}

#define BB_AT_A_CORNER 1e-5f  // of a ray's length

// Sums the time along a straight ray through every cell that it crosses, for `share` of the way or for
// `budget_s`. It steps one axis at a time, so it cannot slip between cells that touch at a corner. Through a
// corner it takes the side that burns, if one does; else an obstacle would cast its shadow by the compass.
BB_INLINE bb_ray_end bb_follow_ray(const bb_medium *medium, bb_vector from, bb_vector to, float share,
                                   float budget_s) {
    const bb_vector path = bb_toward(from, to), path_m = bb_scaled(path, medium->cell_m);
    const float per_x = 1 / bb_max(fabsf(path.x), 1e-9f), per_y = 1 / bb_max(fabsf(path.y), 1e-9f);
    const int i = (int)from.x, j = (int)from.y, last = (int)to.y * medium->nx + (int)to.x;
    const int step_x = path.x >= 0 ? 1 : -1, step_y = path.y >= 0 ? medium->nx : -medium->nx;
    float next_x = (path.x >= 0 ? (float)(i + 1) - from.x : from.x - (float)i) * per_x;
    float next_y = (path.y >= 0 ? (float)(j + 1) - from.y : from.y - (float)j) * per_y;
    bb_ray_end end = {INFINITY, 0, j * medium->nx + i};
    for (float time_s = 0;;) {
        if (!bb_pace_spreads(medium->pace[end.cell])) return end;
        if (bb_has_edges(&medium->barriers, end.cell)) {
            bb_meeting met = {INFINITY, 0};
            bb_meet_in_cell(&medium->barriers, end.cell, from, path, &met);
            if (met.share < INFINITY) return end;
        }
        const float leaves = end.cell == last ? share : bb_min(bb_min(next_x, next_y), share);
        if (budget_s == INFINITY &&
            !bb_first_patch(&medium->patches, end.cell)) {  // no branch waits for the root
            time_s += (leaves - end.share) * fabsf(bb_travel_time_s(medium->pace[end.cell], path_m));
        } else {
            const float whole_s = bb_patched_time_s(medium, end.cell, from, path, end.share, leaves);
            if (whole_s == INFINITY) return end;
            const float left_s = time_s + (leaves - end.share) * whole_s;
            if (left_s > budget_s) {
                end.share += whole_s > 0 ? (budget_s - time_s) / whole_s : 0;
                return end;
            }
            time_s = left_s;
        }
        end.share = leaves;
        if (leaves >= share) {
            end.time_s = time_s;
            return end;
        }
        bool along_x = next_x < next_y;
        if (fabsf(next_x - next_y) < BB_AT_A_CORNER && bb_max(next_x, next_y) < share)
            along_x = medium->pace[end.cell + step_x].xx > medium->pace[end.cell + step_y].xx;
        end.cell += along_x ? step_x : step_y;
        next_x += along_x ? per_x : 0;
        next_y += along_x ? 0 : per_y;
    }
}

// The same from one cell's centre to its neighbour's, which needs no walk. It is made 0.01% longer, so that a
// ray along the same line keeps its anchor. Rounding would otherwise choose, and differently on a turned map.
BB_INLINE float bb_step_time_s(const bb_medium *medium, bb_place from, bb_place to) {
    const bb_pace *pace = medium->pace;
    const int di = to.i - from.i, dj = to.j - from.j;
    if (!bb_pace_spreads(pace[from.cell]) || !bb_pace_spreads(pace[to.cell])) return INFINITY;
    if (!bb_pace_spreads(pace[from.cell + di]) && !bb_pace_spreads(pace[to.cell - di])) return INFINITY;
    const bb_vector step = {(float)di, (float)dj}, start = bb_centre_of(from);
    if (bb_has_edges(&medium->barriers, from.cell) || bb_has_edges(&medium->barriers, to.cell)) {
        if (bb_first_edge(&medium->barriers, start, step).share < INFINITY) return INFINITY;
    }
    return (bb_patched_time_s(medium, from.cell, start, step, 0, 0.5f) +
            bb_patched_time_s(medium, to.cell, start, step, 0.5f, 1)) *
           0.50005f;
}

BB_INLINE float bb_just_after(float time_s) {
    return time_s + fabsf(time_s) * 0x1p-22f + 1e-6f;
}

// The earliest that a cell can light its neighbours: a quarter of its quickest crossing after it burned. So
// no two cells can light each other, and the result does not depend on the order of the work.
BB_INLINE float bb_passes_on_s(const bb_medium *medium, int cell, float burned_s) {
    const bb_pace pace = medium->pace[cell];
    const float quickest_s_m = bb_pace_spreads(pace) ? bb_travel_time_s(pace, bb_direction(pace.drift)) : 0;
    return bb_just_after(burned_s + 0.25f * medium->cell_m * quickest_s_m);
}

BB_INLINE bool bb_keep_earlier(bb_arrival *best, bb_vector anchor, float anchor_s, float travel_s,
                               float earliest_s) {
    const bb_arrival arrival = {bb_max(anchor_s + travel_s, earliest_s), anchor, anchor_s};
    if (!bb_arrives_before(arrival, *best)) return false;
    *best = arrival;
    return true;
}

// How far an anchor may trail its ray, in cells. Longer rays cost more, but shorter ones kink, and a kink
// slows a thin fire's head by the square of its length-to-breadth.
BB_INLINE float bb_longest_ray(bb_pace pace) {
    const bb_vector drift = pace.drift;
    const float determinant = pace.xx * pace.yy - pace.xy * pace.xy;
    const float lean =
        pace.yy * drift.x * drift.x - 2 * pace.xy * drift.x * drift.y + pace.xx * drift.y * drift.y;
    const float length_to_breadth_squared = determinant / (determinant - lean);
    return bb_clamp(8 * length_to_breadth_squared, 12, 96);
}

BB_INLINE void bb_shorten_ray(const bb_medium *medium, bb_place place, bb_arrival *arrival) {
    const bb_vector centre = bb_centre_of(place), ray = bb_toward(arrival->anchor, centre);
    if (bb_dot(ray, ray) <= 12 * 12) return;
    const float share = 1 - bb_longest_ray(medium->pace[place.cell]) / bb_length(ray);
    if (share <= 0) return;
    arrival->anchor_s += bb_follow_ray(medium, arrival->anchor, centre, share, INFINITY).time_s;
    arrival->anchor = bb_moved(arrival->anchor, ray, share);
}

#endif

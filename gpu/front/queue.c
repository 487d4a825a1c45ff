#include "gpu/front/queue_cells.h"

#include "gpu/backend/kernel.h"

#define PACE_NOT_NOW (-1.0f)
#define LONG_RIM 100000
#define TRUSTED_RAY 10.0f  // cells: a shorter ray leans toward the grid's own directions

BB_LOCAL int span_cells(const bb_queue *queue, int first_i) {
    return queue->tiling.nx - first_i < BB_SPAN ? queue->tiling.nx - first_i : BB_SPAN;
}

BB_SHARED void bb_queue_shape_span(bb_queue *queue, bb_place place) {
    const bb_place first = bb_place_at(&queue->tiling, place.i - place.i % BB_SPAN, place.j);
    const int count = span_cells(queue, first.i);
    bb_pace *paces = &queue->pace[first.cell];
    queue->shape(queue->model, first, count, paces);
    for (int n = 0; n < count; n++) {
        if (paces[n].xx == 0) paces[n].xx = PACE_NOT_NOW;
        uint8_t *stage = &queue->stage[first.cell + n];
        if (paces[n].xx == BB_PACE_NEVER && *stage == BB_CELL_UNREACHED) *stage = BB_CELL_INERT;
    }
    queue->out_of_memory |=
        !BB_APPEND(queue->shaped, first.cell) || !bb_cell_box_holds(queue->room, place.i, place.j);
}

BB_SHARED void bb_queue_forget_paces(bb_queue *queue) {
    for (size_t n = 0; n < queue->shaped.count; n++) {
        const int first = queue->shaped.items[n];
        memset(&queue->pace[first], 0, span_cells(queue, first % queue->tiling.nx) * sizeof(bb_pace));
        queue->out_of_memory |= !BB_APPEND(queue->stale, first);
    }
    queue->shaped.count = 0;
}

BB_SHARED uint64_t bb_queue_marks_met(const bb_queue *queue, const uint64_t *marks) {
    uint64_t met = 0;
    for (size_t n = 0; n < queue->shaped.count + queue->stale.count; n++) {
        const int first =
            n < queue->shaped.count ? queue->shaped.items[n] : queue->stale.items[n - queue->shaped.count];
        for (int i = span_cells(queue, first % queue->tiling.nx); i-- > 0;) met |= marks[first + i];
    }
    return met;
}

BB_SHARED void bb_queue_reset(bb_queue *queue, bb_barriers barriers, bb_patches patches) {
    bb_queue_forget_paces(queue);
    for (size_t n = 0; n < queue->stale.count; n++) {
        const int first = queue->stale.items[n];
        memset(&queue->stage[first], 0, span_cells(queue, first % queue->tiling.nx));
    }
    queue->stale.count = queue->due.count = queue->rim.count = queue->markers.count = 0;
    queue->medium.barriers = barriers;
    queue->resumed_s = 0;
    queue->medium.patches = patches;
}

BB_SHARED float bb_queue_travel_s(bb_queue *queue, bb_vector from, bb_vector to) {
    return follow(queue, from, to, INFINITY).time_s;
}

BB_LOCAL bool is_due(const bb_queue *queue, int cell) {
    return queue->stage[cell] == BB_CELL_DUE || queue->stage[cell] == BB_CELL_HELD;
}

BB_LOCAL bool has_time(const bb_queue *queue, bb_place place) {
    return place.on_map && queue->stage[place.cell] != BB_CELL_UNREACHED &&
           queue->stage[place.cell] != BB_CELL_INERT;
}

BB_LOCAL bb_arrival best_so_far(const bb_queue *queue, int cell) {
    return is_due(queue, cell) ? queue->arrival[cell] : (bb_arrival){INFINITY, {0, 0}, 0};
}

BB_LOCAL void make_due(bb_queue *queue, int cell, bb_arrival arrival, float earliest_s) {
    queue->arrival[cell] = arrival;
    queue->stage[cell] = arrival.time_s > earliest_s ? BB_CELL_DUE : BB_CELL_HELD;
    queue->out_of_memory |= !bb_heap_push(&queue->due, arrival.time_s, cell);
}

BB_SHARED bool bb_queue_offer(bb_queue *queue, bb_place place, bb_vector point, float time_s) {
    if (!is_open(queue, place)) return false;
    bb_arrival best = best_so_far(queue, place.cell);
    const float travel_s = bb_queue_travel_s(queue, point, bb_centre_of(place));
    if (!bb_keep_earlier(&best, point, time_s, travel_s, time_s)) return false;
    make_due(queue, place.cell, best, time_s);
    return true;
}

BB_SHARED bool bb_queue_ignite(bb_queue *queue, bb_vector point, float time_s) {
    const bb_place place = bb_place_at(&queue->tiling, (int)point.x, (int)point.y);
    bool sooner = false;
    for (int n = 0; n < 9; n++) sooner |= bb_queue_offer(queue, neighbour(queue, place, n), point, time_s);
    return sooner;
}

BB_SHARED bool bb_queue_retire(bb_queue *queue, bb_place place) {
    need_pace(queue, place);
    if (!is_open(queue, place)) return false;
    queue->stage[place.cell] = BB_CELL_INERT;
    return true;
}

BB_SHARED bool bb_queue_spreads_from(const bb_queue *queue, bb_vector point, float time_s) {
    const bb_place place = bb_place_at(&queue->tiling, (int)point.x, (int)point.y);
    for (int n = 0; n < 9; n++) {
        const bb_place other = neighbour(queue, place, n);
        if (has_time(queue, other) &&
            bb_same_anchor(queue->arrival[other.cell], (bb_arrival){time_s, point, time_s}))
            return true;
    }
    return false;
}

BB_SHARED float bb_queue_next_s(bb_queue *queue) {
    while (queue->due.count > 0 && !is_due(queue, (int)(uint32_t)queue->due.items[0]))
        bb_heap_pop(&queue->due);
    return bb_heap_first_s(&queue->due);
}

// The fire goes on from the cell's anchor, or afresh from its centre.
BB_LOCAL void pass_on(bb_queue *queue, bb_place place, bb_arrival from, bb_place to, float earliest_s) {
    bb_arrival best = best_so_far(queue, to.cell);
    if (best.time_s < earliest_s) return;
    // That ray has been timed, unless the anchor is a neighbour's centre and only the step from it was.
    const bb_vector ray = bb_toward(from.anchor, bb_centre_of(to));
    const bool known =
        queue->stage[to.cell] == BB_CELL_DUE && bb_same_anchor(best, from) && bb_dot(ray, ray) > 2;
    bool sooner = bb_keep_earlier(&best, bb_centre_of(place), from.time_s,
                                  bb_step_time_s(&queue->medium, place, to), earliest_s);
    if (!known) {
        const float travel_s = follow(queue, from.anchor, bb_centre_of(to), INFINITY).time_s;
        sooner |= bb_keep_earlier(&best, from.anchor, from.anchor_s, travel_s, earliest_s);
    }
    if (sooner) make_due(queue, to.cell, best, earliest_s);
}

BB_LOCAL bool has_open_neighbour(const bb_queue *queue, bb_place place) {
    for (int n = 0; n < 9; n++) {
        if (is_open(queue, neighbour(queue, place, n))) return true;
    }
    return false;
}

BB_SHARED void bb_queue_trim_rim(bb_queue *queue) {
    size_t kept = 0;
    for (size_t n = 0; n < queue->rim.count; n++) {
        if (has_open_neighbour(queue, place_of(queue, queue->rim.items[n])))
            queue->rim.items[kept++] = queue->rim.items[n];
    }
    queue->rim.count = kept;
    queue->trimmed_rim = kept;
}

BB_SHARED bb_place bb_queue_burn_next(bb_queue *queue) {
    if (queue->rim.count > 2 * queue->trimmed_rim + LONG_RIM) bb_queue_trim_rim(queue);
    const bb_place place = place_of(queue, (int)bb_heap_pop(&queue->due));
    bb_arrival *arrival = &queue->arrival[place.cell];
    queue->stage[place.cell] = BB_CELL_BURNED;
    queue->out_of_memory |= !BB_APPEND(queue->rim, place.cell);
    bb_shorten_ray(&queue->medium, place, arrival);
    const float earliest_s = bb_passes_on_s(&queue->medium, place.cell, arrival->time_s);
    unsigned open = 0;
    for (int n = 0; n < 9; n++) {
        const bb_place other = neighbour(queue, place, n);
        if (!other.on_map) continue;
        need_pace(queue, other);
        open |= (unsigned)is_open(queue, other) << n;
    }
    for (; open; open &= open - 1)
        pass_on(queue, place, *arrival, neighbour(queue, place, bb_lowest_bit(open)), earliest_s);
    return place;
}

// Per cell, along one axis, from the neighbours that have burned or are due.
BB_LOCAL float time_difference_s(const bb_queue *queue, bb_place place, int before, int after) {
    const bb_place first = neighbour(queue, place, before), last = neighbour(queue, place, after);
    const bool has_first = has_time(queue, first), has_last = has_time(queue, last);
    return (queue->arrival[has_last ? last.cell : place.cell].time_s -
            queue->arrival[has_first ? first.cell : place.cell].time_s) *
           (has_first && has_last ? 0.5f : 1);
}

// A long ray gives the normal exactly. So, nearly, do the neighbours' times, unless a barrier or a change of
// weather lies between them. The speed is then that of the cell's own ellipse.
BB_SHARED bb_vector bb_queue_slowness_s_m(const bb_queue *queue, bb_place place) {
    const bb_arrival arrival = queue->arrival[place.cell];
    const bb_pace pace = queue->pace[place.cell];
    const bb_vector ray = bb_toward(arrival.anchor, bb_centre_of(place));
    const float square = bb_dot(ray, ray);
    if (square < BB_HAIR * BB_HAIR)
        return bb_slowness_s_m(pace, bb_direction(pace.drift));  // lit here: a head fire
    if (square >= TRUSTED_RAY * TRUSTED_RAY || arrival.anchor_s == queue->resumed_s ||
        bb_has_edges(&queue->medium.barriers, place.cell))
        return bb_slowness_s_m(pace, ray);
    const bb_vector gradient = {time_difference_s(queue, place, 3, 5), time_difference_s(queue, place, 1, 7)};
    return bb_dot(gradient, ray) > 0 ? bb_slowness_along(pace, gradient) : bb_slowness_s_m(pace, ray);
}

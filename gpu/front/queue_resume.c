// Carrying the front over a change of weather, from where it stands between the cells' centres.
#include "gpu/front/queue_cells.h"

// In cells. A chord across a hollow of the front lies ahead of it, by an eighth of MOST_HOLLOW at most.
#define CHORD_REACH 5.0f
#define LONGEST_CHORD 3.0f
#define MOST_HOLLOW 0.02f

BB_LOCAL bb_marker marker_for(bb_queue *queue, int cell, float time_s) {
    const bb_arrival arrival = queue->arrival[cell];
    const bb_vector centre = bb_centre_of(place_of(queue, cell)), ray = bb_toward(arrival.anchor, centre);
    const bb_ray_end end = follow(queue, arrival.anchor, centre, time_s - arrival.anchor_s);
    const bb_vector normal = bb_length(ray) > 0 ? bb_front_normal(queue->pace[end.cell], ray) : ray;
    return (bb_marker){bb_moved(arrival.anchor, ray, end.share), normal, cell};
}

// The heap is ordered again by the cells' numbers alone, so that the markers come row by row.
BB_SHARED void bb_queue_suspend(bb_queue *queue, float time_s) {
    for (size_t n = 0; n < queue->due.count; n++) bb_heap_rise(&queue->due, n, (uint32_t)queue->due.items[n]);
    while (bb_queue_next_s(queue) < INFINITY) {
        const int cell = (int)bb_heap_pop(&queue->due);
        queue->out_of_memory |= !BB_APPEND(queue->markers, marker_for(queue, cell, time_s));
        queue->stage[cell] = BB_CELL_UNREACHED;
    }
    bb_queue_trim_rim(queue);
    bb_queue_forget_paces(queue);
}

// Offers each cell that lies on the rays of a straight piece of the front its own point of that piece.
BB_LOCAL void spread_from_chord(bb_queue *queue, bb_marker first, bb_marker second, float time_s) {
    const bb_vector chord = bb_toward(first.at, second.at), middle = bb_moved(first.at, chord, 0.5f);
    const bb_vector normal = bb_scaled(bb_across(chord), bb_cross(chord, first.normal) > 0 ? 1 : -1);
    const float length = bb_length(chord);
    if (length < 0.05f || length > LONGEST_CHORD || bb_dot(first.normal, second.normal) < 0) return;
    if (bb_dot(chord, bb_toward(first.normal, second.normal)) < -MOST_HOLLOW) return;
    const bb_place under = bb_place_at(&queue->tiling, (int)middle.x, (int)middle.y);
    need_pace(queue, under);
    if (!bb_pace_spreads(queue->pace[under.cell])) return;
    if (queue->medium.barriers.list_of_cell &&
        bb_first_edge(&queue->medium.barriers, first.at, chord).share < INFINITY)
        return;
    const bb_vector ray = bb_scaled(bb_direction(bb_ray_of(queue->pace[under.cell], normal)), CHORD_REACH);
    const bb_vector centre = bb_moved(middle, ray, 0.5f),
                    half = {(fabsf(chord.x) + fabsf(ray.x)) / 2, (fabsf(chord.y) + fabsf(ray.y)) / 2};
    const float per_area = 1 / bb_cross(chord, ray);
    for (int j = (int)(centre.y - half.y + 0.5f); (float)j + 0.5f <= centre.y + half.y; j++) {
        for (int i = (int)(centre.x - half.x + 0.5f); (float)i + 0.5f <= centre.x + half.x; i++) {
            const bb_place place = bb_place_at(&queue->tiling, i, j);
            const bb_vector offset = bb_toward(first.at, bb_centre_of(place));
            const float share = bb_cross(offset, ray) * per_area;
            if (share > 0 && share < 1 && bb_cross(chord, offset) * per_area > 0)
                bb_queue_offer(queue, place, bb_moved(first.at, chord, share), time_s);
        }
    }
}

// The markers of neighbouring cells are joined. From points alone the front would start again in scallops,
// and lose ground at every change of weather.
BB_LOCAL void spread_from_chords(bb_queue *queue, float time_s) {
    const bb_marker *markers = queue->markers.items, *end = markers + queue->markers.count;
    const int nx = queue->tiling.nx;
    for (const bb_marker *first = markers, *below = markers; first < end; first++) {
        if (first + 1 < end && first[1].cell == first->cell + 1)
            spread_from_chord(queue, *first, first[1], time_s);
        while (below < end && below->cell < first->cell + nx - 1) below++;
        for (const bb_marker *second = below; second < end && second->cell <= first->cell + nx + 1; second++)
            spread_from_chord(queue, *first, *second, time_s);
    }
}

BB_SHARED void bb_queue_resume(bb_queue *queue, float time_s) {
    if (queue->markers.count > 0) spread_from_chords(queue, time_s);
    for (size_t n = 0; n < queue->markers.count; n++) {
        const bb_marker marker = queue->markers.items[n];
        bb_queue_offer(queue, place_of(queue, marker.cell), marker.at, time_s);
        bb_queue_ignite(queue, marker.at, time_s);
    }
    queue->markers.count = 0;
    queue->resumed_s = time_s;
    for (size_t n = 0; n < queue->rim.count; n++)
        bb_queue_ignite(queue, bb_centre_of(place_of(queue, queue->rim.items[n])), time_s);
}

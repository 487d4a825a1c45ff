// What the two files of the queue share.
#ifndef BACKBURN_FRONT_QUEUE_CELLS_H
#define BACKBURN_FRONT_QUEUE_CELLS_H

#include "gpu/front/queue.h"

BB_SHARED void bb_queue_shape_span(bb_queue *queue, bb_place place);
BB_SHARED void bb_queue_forget_paces(bb_queue *queue);
BB_SHARED void bb_queue_trim_rim(bb_queue *queue);

// True if a ray from there and then is now the cell's best.
BB_SHARED bool bb_queue_offer(bb_queue *queue, bb_place place, bb_vector point, float time_s);

BB_LOCAL bb_place place_of(const bb_queue *queue, int cell) {
    return bb_place_at(&queue->tiling, cell % queue->tiling.nx, cell / queue->tiling.nx);
}

BB_LOCAL bb_place neighbour(const bb_queue *queue, bb_place place, int n) {
    return bb_place_at(&queue->tiling, place.i + n % 3 - 1, place.j + n / 3 - 1);
}

BB_LOCAL void need_pace(bb_queue *queue, bb_place place) {
    if (queue->pace[place.cell].xx == 0) bb_queue_shape_span(queue, place);
}

// A ray that meets a cell without a pace is followed again once it has one.
BB_LOCAL bb_ray_end follow(bb_queue *queue, bb_vector from, bb_vector to, float budget_s) {
    for (;;) {
        const bb_ray_end end = bb_follow_ray(&queue->medium, from, to, 1, budget_s);
        if (queue->pace[end.cell].xx != 0) return end;
        bb_queue_shape_span(queue, place_of(queue, end.cell));
    }
}

BB_LOCAL bool is_open(const bb_queue *queue, bb_place place) {
    return place.on_map && queue->stage[place.cell] < BB_CELL_BURNED;
}

#endif

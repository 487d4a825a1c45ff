// The front solver for one thread: it burns the cells one by one, in the order of their times, and so
// reaches the arrivals that front.h does in bands. It asks for a cell's pace only when fire comes near, and
// touches no memory elsewhere.
#ifndef BACKBURN_FRONT_QUEUE_H
#define BACKBURN_FRONT_QUEUE_H

#include "backburn/status.h"
#include "gpu/front/heap.h"
#include "gpu/front/travel.h"

enum {
    BB_SPAN = 8,         // the cells of a row that get their paces together
    BB_QUEUE_REACH = 24  // cells: two spans, and a chord's rays
};

#define BB_PACE_NEVER (-2.0f)  // as a pace's xx: no weather will make the cell burn

// Fills in the paces of `count` cells, from `first` eastward, and the queue's `patch_pace` for their patches.
typedef void bb_shaper(void *model, bb_place first, int count, bb_pace *paces);

// A point of the front, and the cell that it was heading for.
typedef struct {
    bb_vector at, normal;
    int cell;
} bb_marker;

typedef struct {
    bb_tiling tiling;
    // Its arrays by cell hold only the window, which on the host is the map. Fire outside `room`, which keeps
    // BB_QUEUE_REACH from the window's sides unless they are the map's, counts as running out of memory.
    bb_cell_box window, room;
    bb_medium medium;
    bb_shaper *shape;
    void *model;
    bb_pace *pace;  // xx is 0 until it is asked for
    bb_pace *patch_pace;
    int patch_room;
    bb_arrival *arrival;  // valid where `stage` says so
    uint8_t *stage;
    bb_heap due;                        // cells, some of them out of date
    BB_GROWING(int32_t) shaped, stale;  // the first cells of spans: with paces now, and earlier in this fire
    BB_GROWING(int32_t) rim;            // burned cells that may have neighbours left to light
    BB_GROWING(bb_marker) markers;      // while suspended
    size_t trimmed_rim;
    float resumed_s;
    bool out_of_memory;  // from then on the results are incomplete
} bb_queue;

// HELD is due, but later than its ray, since it waits for the neighbour that lights it.
enum { BB_CELL_UNREACHED, BB_CELL_DUE, BB_CELL_HELD, BB_CELL_BURNED, BB_CELL_INERT };

// The queue must be freed even if this fails.
bb_status bb_queue_init(bb_queue *queue, int nx, int ny, float cell_m, bb_shaper *shape, void *model,
                        bb_error *err);
void bb_queue_free(bb_queue *queue);
void bb_queue_make_room(bb_queue *queue, int patches);

// Forgets the fire and every pace, at a cost that follows what burned. The next fire meets these.
BB_SHARED void bb_queue_reset(bb_queue *queue, bb_barriers barriers, bb_patches patches);

// The marks, together, of every cell whose pace this fire has asked for. It depends on no other cell.
BB_SHARED uint64_t bb_queue_marks_met(const bb_queue *queue, const uint64_t *marks);

// Lights a point on the map, no earlier than the last cell burned. True if that brings fire anywhere sooner.
BB_SHARED bool bb_queue_ignite(bb_queue *queue, bb_vector point, float time_s);

// Takes a cell out of the fire's way, as if it had burned long ago. False if it has burned, or never can.
BB_SHARED bool bb_queue_retire(bb_queue *queue, bb_place place);

// Whether a cell's fire comes from that ignition. It is known only until the queue is suspended.
BB_SHARED bool bb_queue_spreads_from(const bb_queue *queue, bb_vector point, float time_s);

// True if fire is known to get there no later than `time_s`, or never to.
BB_LOCAL bool bb_queue_is_spoken_for(const bb_queue *queue, int cell, float time_s) {
    const int stage = queue->stage[cell];
    return stage >= BB_CELL_BURNED || (stage != BB_CELL_UNREACHED && queue->arrival[cell].time_s <= time_s);
}

// When the next cell burns; INFINITY if none will.
BB_SHARED float bb_queue_next_s(bb_queue *queue);

// Burns that cell.
BB_SHARED bb_place bb_queue_burn_next(bb_queue *queue);

// The gradient of the arrival time at the cell that has just burned: the front's normal over its speed.
BB_SHARED bb_vector bb_queue_slowness_s_m(const bb_queue *queue, bb_place place);

// Along a straight ray between points on the map; INFINITY if it is stopped.
BB_SHARED float bb_queue_travel_s(bb_queue *queue, bb_vector from, bb_vector to);

// Stops the front where it stands at `time_s`, between the cells' centres, and forgets every pace. All cells
// that were due by then must have burned. The model may now change weather, fuel and barriers.
BB_SHARED void bb_queue_suspend(bb_queue *queue, float time_s);
BB_SHARED void bb_queue_resume(bb_queue *queue, float time_s);

#endif

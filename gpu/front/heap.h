// Numbers in the order of their times.
#ifndef BACKBURN_FRONT_HEAP_H
#define BACKBURN_FRONT_HEAP_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "gpu/front/growing.h"

// A time's bits are in the high half: floats that are not negative sort as their bits do.
typedef BB_GROWING(uint64_t) bb_heap;

BB_LOCAL void bb_heap_rise(bb_heap *heap, size_t at, uint64_t key) {
    for (; at > 0 && heap->items[(at - 1) / 2] > key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = key;
}

// False if memory ran out.
BB_LOCAL bool bb_heap_push(bb_heap *heap, float time_s, uint32_t number) {
    uint32_t bits;
    memcpy(&bits, &time_s, sizeof bits);
    const uint64_t key = (uint64_t)bits << 32 | number;
    if (!BB_APPEND(*heap, key)) return false;
    bb_heap_rise(heap, heap->count - 1, key);
    return true;
}

// INFINITY if it is empty.
BB_LOCAL float bb_heap_first_s(const bb_heap *heap) {
    if (heap->count == 0) return INFINITY;
    const uint32_t bits = heap->items[0] >> 32;
    float time_s;
    memcpy(&time_s, &bits, sizeof bits);
    return time_s;
}

// The hole sinks to a leaf, with no branch to mispredict, and the last item rises from there.
BB_LOCAL uint32_t bb_heap_pop(bb_heap *heap) {
    uint64_t *items = heap->items;
    const uint32_t number = (uint32_t)items[0];
    const size_t count = --heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += items[child + 1] < items[child];
        items[hole] = items[child];
        hole = child;
    }
    bb_heap_rise(heap, hole, items[count]);
    return number;
}

#endif

// Arrays that grow as they are filled.
#ifndef BACKBURN_FRONT_GROWING_H
#define BACKBURN_FRONT_GROWING_H

#include <stdlib.h>

#include "gpu/backend/portable.h"

// Start it at zero, and release `items` with free. In a kernel it must be lent its room, and cannot grow.
#define BB_GROWING(type)                                                                                     \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
        bool is_lent;                                                                                        \
    }

#ifdef __CUDACC__
#define BB_GROW(array) false
#else
// Gives the old items if memory ran out.
static inline void *bb_grown(void *items, size_t *capacity, size_t item_bytes) {
    void *grown = realloc(items, (2 * *capacity + 64) * item_bytes);
    if (grown) *capacity = 2 * *capacity + 64;
    return grown ? grown : items;
}

#define BB_GROW(array)                                                                                       \
    (!(array).is_lent && ((array).items = bb_grown((array).items, &(array).capacity, sizeof *(array).items), \
                          (array).count < (array).capacity))
#endif

// False if memory ran out.
#define BB_APPEND(array, ...)                                                                                \
    (((array).count < (array).capacity || BB_GROW(array)) &&                                                 \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

#endif

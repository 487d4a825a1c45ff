// Integer scatter on a CPU. A locked addition waits for its line and for every store before it, so each
// thread gathers its additions in a small table, and makes them when they are pushed out or the launch ends.
#ifndef BACKBURN_BACKEND_TALLY_CPU_H
#define BACKBURN_BACKEND_TALLY_CPU_H

#include "gpu/backend/portable.h"

enum { BB_PENDING_BITS = 9, BB_PENDING_SUMS = 1 << BB_PENDING_BITS };

typedef struct {
    void *target;
    int64_t amount;
} bb_pending_sum;

typedef struct {
    bb_pending_sum sums[2][BB_PENDING_SUMS];  // for 32 and 64 bits
    bool any;
} bb_pending_sums;

extern _Thread_local bb_pending_sums bb_pending;

static inline void bb_settle_sum(const bb_pending_sum *sum, bool wide) {
    if (!sum->target) return;
    if (wide) {
        __atomic_fetch_add((int64_t *)sum->target, sum->amount, __ATOMIC_RELAXED);
    } else {
        __atomic_fetch_add((int32_t *)sum->target, (int32_t)sum->amount, __ATOMIC_RELAXED);
    }
}

BB_INLINE void bb_add_in_time(void *target, int64_t amount, bool wide) {
    bb_pending_sum *sum =
        &bb_pending.sums[wide][(uintptr_t)target * 0x9e3779b97f4a7c15ULL >> (64 - BB_PENDING_BITS)];
    if (sum->target == target) {
        sum->amount += amount;
        return;
    }
    __builtin_prefetch(target, 1);
    bb_settle_sum(sum, wide);
    *sum = (bb_pending_sum){target, amount};
    bb_pending.any = true;
}

// Each thread calls it after its share of a list or of groups.
void bb_settle_sums(void);

#endif

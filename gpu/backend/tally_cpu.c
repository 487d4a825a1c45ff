#include "gpu/backend/tally_cpu.h"

#include <string.h>

_Thread_local bb_pending_sums bb_pending;

void bb_settle_sums(void) {
    if (!bb_pending.any) return;
    for (int wide = 0; wide < 2; wide++) {
        for (int n = 0; n < BB_PENDING_SUMS; n++) bb_settle_sum(&bb_pending.sums[wide][n], wide);
    }
    memset(&bb_pending, 0, sizeof bb_pending);
}

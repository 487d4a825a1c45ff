// The CPU back end: OpenMP threads over rows, and vector instructions along them.
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "gpu/backend/backend.h"

enum {
    CELLS_WORTH_THREADS = 4096,  // less work than this takes less time than waking a thread
    LIST_CHUNK = 512,
    GROUP_RUNS = 512,
    LINE_BYTES = 64,
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20
};

// Large blocks start at different lines of a page, or a kernel's arrays would all want the same sets of the
// cache. What calloc gave is noted just before the block.
static void *allocate(void *state, size_t bytes, bb_filling filling) {
    (void)state;
    static _Thread_local unsigned blocks;
    const size_t lead = LINE_BYTES * (2 + (bytes > 16 * PAGE_BYTES ? blocks++ * 19 % 64 : 0));
    char *given = bytes + lead < bytes ? NULL : calloc(bytes + lead, 1);
    if (!given) return NULL;
    char *block = given + lead - (uintptr_t)given % LINE_BYTES;
    ((void **)block)[-1] = given;
    if (filling != BB_DENSE_ZEROS) return block;
    if (bytes > HUGE_PAGE_BYTES)
        madvise(block + (-(uintptr_t)block % PAGE_BYTES), bytes - PAGE_BYTES, MADV_HUGEPAGE);
    memset(block, 0,
           bytes);  // a page that is read before it is written costs two faults, and stops every core
    return block;
}

static void release(void *block) {
    free(((void **)block)[-1]);
}

static const char *copy(void *state, void *to, const void *from, size_t bytes, bool to_device) {
    (void)state, (void)to_device;
    memcpy(to, from, bytes);
    return NULL;
}

static void run_row(const bb_launch *launch, int row) {
    const int j = row - launch->first_row;
    if (j >= 0 && j < launch->range.ny)
        launch->kernel->run_span(launch->args, (bb_span){0, launch->range.nx, j, 0, launch->range.nz});
}

// The thread whose share of the rows that is, if the row is at least `lag` from every other's; or -1.
static int sole_owner(int row, int rows, int threads, int lag) {
    const int first = (row < lag ? 0 : row - lag) * threads / rows,
              last = (row + lag < rows ? row + lag : rows - 1) * threads / rows;
    return first == last ? first : -1;
}

// Each thread takes its rows through all of the chain while they are in its cache, every launch lagging the
// last by its reach. The rows at the seams, which need two threads' work, follow launch by launch.
static void share_chain(const bb_launch *chain, int count, int rows, int longest_lag) {
    const int threads = omp_get_num_threads(), thread = omp_get_thread_num();
    for (int lead = thread * rows / threads; lead <= (thread + 1) * rows / threads + longest_lag; lead++) {
        for (int n = 0, lag = 0; n < count; n++) {
            lag += chain[n].reach;
            const int row = lead - lag;
            if (row >= 0 && row < rows && sole_owner(row, rows, threads, lag) == thread)
                run_row(&chain[n], row);
        }
    }
    for (int n = 0, lag = 0; threads > 1 && n < count; n++) {
        lag += chain[n].reach;
        if (lag == 0) continue;
#pragma omp barrier
        for (int row = 0; row < rows; row++) {
            if (row * threads / rows == thread && sole_owner(row, rows, threads, lag) < 0)
                run_row(&chain[n], row);
        }
    }
}

static void run_chain(int threads, const bb_launch *chain, int count) {
    int rows = 0, lag = 0;
    long cells = 0;
    for (const bb_launch *launch = chain; launch < chain + count; launch++) {
        if (launch->first_row + launch->range.ny > rows) rows = launch->first_row + launch->range.ny;
        cells += (long)launch->range.nx * launch->range.ny * launch->range.nz;
        lag += launch->reach;
    }
#pragma omp parallel num_threads(threads) if (cells >= CELLS_WORTH_THREADS)
    share_chain(chain, count, rows, lag);
}

static void share_list(const bb_launch *launch) {
    const int count = launch->range.nx, chunk = launch->kernel->shape == BB_SHAPE_TASKS ? 1 : LIST_CHUNK;
#pragma omp for schedule(dynamic) nowait
    for (int begin = 0; begin < count; begin += chunk) {
        const int end = count - begin < chunk ? count : begin + chunk;
        launch->kernel->run_span(launch->args, (bb_span){.i_begin = begin, .i_end = end});
    }
}

// Most groups are empty. Long runs of them also keep the threads from scattering to the same lines.
static void share_groups(const bb_launch *launch) {
#pragma omp for schedule(dynamic, 1 + launch->range.nx / GROUP_RUNS) nowait
    for (int group = 0; group < launch->range.nx; group++) {
        const int size = launch->kernel->group_size(launch->args, group);
        if (size > 0) launch->kernel->run_span(launch->args, (bb_span){.i_end = size, .j = group});
    }
}

static void run_scattering(int threads, const bb_launch *launch) {
    const bb_shape shape = launch->kernel->shape;
#pragma omp parallel num_threads(threads) if (shape != BB_SHAPE_LIST || launch->range.nx > LIST_CHUNK)
    {
        (shape == BB_SHAPE_GROUPS ? share_groups : share_list)(launch);
        bb_settle_sums();
    }
}

static void run(int threads, const bb_launch *launches, int count) {
    for (int first = 0, end = 1; first < count; first = end++) {
        if (launches[first].kernel->shape > BB_SHAPE_COLUMNS) {
            run_scattering(threads, &launches[first]);
        } else {
            while (end < count && launches[end].follows) end++;
            run_chain(threads, &launches[first], end - first);
        }
    }
}

const bb_backend bb_cpu_backend = {
    .name = "cpu", .allocate = allocate, .release = release, .copy = copy, .run = run};

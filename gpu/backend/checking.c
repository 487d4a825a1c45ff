// A back end for tests that holds the CPU to a GPU's rules. The host faults if it touches device memory
// outside a launch, a host pointer among a kernel's arguments is an error, new memory is poisoned, and cells
// run one at a time, shuffled, on several threads. They are POSIX threads, which ThreadSanitizer understands.
// Its graphs keep copies of their arguments, as CUDA's do.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu/backend/backend.h"

#define ARENA_BYTES ((size_t)4 << 30)
#define POISON 0xff          // a NaN as a float, and -1 as an integer
#define SHUFFLE 2147483659u  // a prime above every count, so stepping by it visits each item once
enum { WORKERS = 3, ALIGNMENT = 256 };

typedef struct {
    char *base;
    size_t used;
    uint64_t launches;
} arena;

typedef struct {
    const bb_kernel *kernel;
    const void *args;
    bb_range range;
    uint64_t first;  // where the shuffle starts: it differs from launch to launch
    int worker;
} share;

static const char *open_arena(void **state) {
    arena *memory = calloc(1, sizeof *memory);
    if (!memory) return "out of memory";
    memory->base = mmap(NULL, ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory->base == MAP_FAILED) {
        free(memory);
        return "no address space for its memory";
    }
    *state = memory;
    return NULL;
}

static void close_arena(void *state) {
    munmap(((arena *)state)->base, ARENA_BYTES);
    free(state);
}

static void set_reachable(const arena *memory, bool reachable) {
    mprotect(memory->base, memory->used, reachable ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static bool is_device_memory(const arena *memory, const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)memory->base < memory->used;
}

// A poisoned gap follows each block, so reading a little past its end spoils the result.
static void *allocate(void *state, size_t bytes, bb_filling filling) {
    arena *memory = state;
    const size_t taken = (bytes / ALIGNMENT + 2) * ALIGNMENT;
    if (bytes > ARENA_BYTES || taken > ARENA_BYTES - memory->used) return NULL;
    char *block = memory->base + memory->used;
    memory->used += taken;
    set_reachable(memory, true);
    memset(block, POISON, taken);
    if (filling != BB_UNSET) memset(block, 0, bytes);
    set_reachable(memory, false);
    return block;
}

static const char *copy(void *state, void *to, const void *from, size_t bytes, bool to_device) {
    if (is_device_memory(state, to) != to_device || is_device_memory(state, from) == to_device) {
        return "its pointers are not one host and one device pointer, in that direction";
    }
    set_reachable(state, true);
    memcpy(to, from, bytes);
    set_reachable(state, false);
    return NULL;
}

static bool holds_host_pointer(const arena *memory, const void *args, size_t bytes) {
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t at = 0; at + sizeof(char *) <= bytes; at += sizeof(char *)) {
        char *word;
        memcpy(&word, (const char *)args + at, sizeof word);
        // Below 2^44 lie pairs of small integers, and no heap or stack.
        if ((uintptr_t)word >> 44 == 0 || is_device_memory(memory, word)) continue;
        const bool mapped = msync(word - (uintptr_t)word % page_bytes, 1, MS_ASYNC) == 0;
        if (mapped) return true;
    }
    return false;
}

static void run_grid_share(const share *work) {
    const bb_range range = work->range;
    const int layers = work->kernel->shape == BB_SHAPE_COLUMNS ? range.nz : 1;
    const uint64_t count = (uint64_t)range.nx * range.ny * (range.nz / layers);
    for (uint64_t turn = work->worker; turn < count; turn += WORKERS) {
        const int item = (int)((work->first + turn * SHUFFLE) % count);
        const int i = item % range.nx, j = item / range.nx % range.ny, k = item / range.nx / range.ny;
        work->kernel->run_span(work->args, (bb_span){i, i + 1, j, k, k + layers});
    }
}

static void run_groups_share(const share *work) {
    for (uint64_t group_turn = 0; group_turn < (uint64_t)work->range.nx; group_turn++) {
        const int group = (int)((work->first + group_turn * SHUFFLE) % work->range.nx);
        const uint64_t size = work->kernel->group_size(work->args, group);
        for (uint64_t turn = work->worker; turn < size; turn += WORKERS) {
            const int i = (int)((work->first + turn * SHUFFLE) % size);
            work->kernel->run_span(work->args, (bb_span){.i_begin = i, .i_end = i + 1, .j = group});
        }
    }
}

static void *run_share(void *work) {
    (((share *)work)->kernel->shape == BB_SHAPE_GROUPS ? run_groups_share : run_grid_share)(work);
    bb_settle_sums();
    return NULL;
}

static const char *launch(arena *memory, const bb_kernel *kernel, const void *args, bb_range range) {
    if (holds_host_pointer(memory, args, kernel->args_bytes))
        return "a host pointer is among a kernel's arguments";
    share shares[WORKERS];
    pthread_t workers[WORKERS];
    int started = 0;
    memory->launches++;
    set_reachable(memory, true);
    for (; started < WORKERS; started++) {
        shares[started] = (share){kernel, args, range, memory->launches * 7919, started};
        if (pthread_create(&workers[started], NULL, run_share, &shares[started]) != 0) break;
    }
    for (int worker = 0; worker < started; worker++) pthread_join(workers[worker], NULL);
    set_reachable(memory, false);
    return started == WORKERS ? NULL : "it could not start a thread";
}

typedef struct {
    int count;
    bb_launch launches[];
} copied_launches;

static const char *make_graph(const bb_launch *launches, int count, void **graph) {
    copied_launches *copies = *graph = malloc(sizeof *copies + count * sizeof *launches);
    if (!copies) return "out of memory";
    copies->count = count;
    memcpy(copies->launches, launches, count * sizeof *launches);
    return NULL;
}

static const char *change_graph(void *graph, int n, const bb_launch *changed) {
    memcpy(((copied_launches *)graph)->launches[n].args, changed->args, changed->kernel->args_bytes);
    return NULL;
}

static const char *start_graph(void *state, void *graph) {
    const copied_launches *copies = graph;
    const char *reason = NULL;
    for (const bb_launch *next = copies->launches; !reason && next < copies->launches + copies->count; next++)
        reason = launch(state, next->kernel, next->args, next->range);
    return reason;
}

static const bb_graph_calls graphs = {make_graph, change_graph, start_graph, free};

const bb_backend bb_checking_backend = {.name = "checking",
                                        .open = open_arena,
                                        .close = close_arena,
                                        .allocate = allocate,
                                        .copy = copy,
                                        .graphs = &graphs};

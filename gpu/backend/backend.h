// What a back end must provide. Only this folder includes it.
#ifndef BACKBURN_BACKEND_BACKEND_H
#define BACKBURN_BACKEND_BACKEND_H

#include "gpu/backend/kernel.h"

enum { BB_MOST_ARGS_BYTES = 1024, BB_MOST_LAUNCHES = 512 };

typedef struct {
    const bb_kernel *kernel;
    bb_range range;
    bool follows;          // the launch before it, as bb_device_follow_at has it:
    int reach, first_row;  // in rows
    uint64_t args[BB_MOST_ARGS_BYTES / sizeof(uint64_t)];
} bb_launch;

// A graph is a run of launches that the device keeps, and starts as one.
typedef struct {
    const char *(*make)(const bb_launch *launches, int count, void **graph);
    const char *(*change)(void *graph, int n, const bb_launch *launch);  // only its arguments differ
    const char *(*start)(void *state, void *graph);
    void (*drop)(void *graph);
} bb_graph_calls;

typedef enum { BB_UNSET, BB_SPARSE_ZEROS, BB_DENSE_ZEROS } bb_filling;

// A call that returns text returns NULL, or the reason that it failed. Those that a back end has no use
// for (`open`, `close`, `release`, `free_bytes`) may be NULL. It has either `run` or `graphs`.
typedef struct {
    const char *name;
    const char *(*open)(void **state);
    void (*close)(void *state);
    void *(*allocate)(void *state, size_t bytes, bb_filling filling);
    void (*release)(void *memory);
    const char *(*copy)(void *state, void *to, const void *from, size_t bytes, bool to_device);
    void (*run)(int threads, const bb_launch *launches, int count);
    const bb_graph_calls *graphs;
    size_t (*free_bytes)(void *state);
} bb_backend;

#ifdef __cplusplus
extern "C" {
#endif
extern const bb_backend bb_cpu_backend, bb_checking_backend, bb_cuda_backend;
#ifdef __cplusplus
}
#endif

#endif

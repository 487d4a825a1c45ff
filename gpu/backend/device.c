#include "gpu/backend/device.h"

#include <assert.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "gpu/backend/graphs.h"

typedef struct owned_memory {
    void *memory;
    void (*release)(void *memory);
    struct owned_memory *next;
} owned_memory;

struct bb_device {
    const bb_backend *backend;
    void *state;
    int threads;
    owned_memory *owned;
    bb_status status;
    bb_error failure;
    bb_device_traffic traffic;
    bb_graphs graphs;
    int queued;
    bb_launch queue[BB_MOST_LAUNCHES + 1];  // the one after the last holds what bb_device_follow said
};

#ifndef BACKBURN_WITH_CUDA
static const char *cuda_is_missing(void **state) {
    (void)state;
    return "this program was built without nvcc";
}

const bb_backend bb_cuda_backend = {.name = "cuda", .open = cuda_is_missing};
#endif

bb_status bb_device_create(bb_backend_kind kind, int threads, bb_device **created, bb_error *err) {
    const bb_backend *backend = kind == BB_BACKEND_CPU        ? &bb_cpu_backend
                                : kind == BB_BACKEND_CHECKING ? &bb_checking_backend
                                                              : &bb_cuda_backend;
    bb_device *device = calloc(1, sizeof *device);
    if (!device) return bb_out_of_memory(err, "the simulator");
    const char *reason = backend->open ? backend->open(&device->state) : NULL;
    if (reason && kind != BB_BACKEND_AUTO) {
        free(device);
        return bb_fail(err, BB_FAILED, "the %s back end cannot start: %s; use --backend cpu", backend->name,
                       reason);
    }
    device->backend = reason ? &bb_cpu_backend : backend;
    device->threads = threads > 0 ? threads : omp_get_max_threads();
    *created = device;
    return BB_OK;
}

void bb_device_destroy(bb_device *device) {
    if (!device) return;
    bb_graphs_free(&device->graphs, device->backend->graphs);
    for (owned_memory *owned = device->owned, *next; owned; owned = next) {
        next = owned->next;
        if (owned->release) owned->release(owned->memory);
        free(owned);
    }
    if (device->backend->close) device->backend->close(device->state);
    free(device);
}

const char *bb_device_name(const bb_device *device) {
    return device->backend->name;
}

int bb_device_threads(const bb_device *device) {
    return device->threads;
}

bb_status bb_device_status(const bb_device *device, bb_error *err) {
    if (device->status != BB_OK && err) *err = device->failure;
    return device->status;
}

size_t bb_device_free_bytes(const bb_device *device) {
    return device->backend->free_bytes ? device->backend->free_bytes(device->state) : (size_t)512 << 20;
}

static void note_failure(bb_device *device, const char *action, const char *reason) {
    if (!reason) return;
    device->status = bb_fail(&device->failure, BB_FAILED, "the %s back end failed in %s: %s",
                             device->backend->name, action, reason);
}

static void *take_ownership(bb_device *device, void *memory, void (*release)(void *), size_t bytes) {
    owned_memory *owned = memory ? malloc(sizeof *owned) : NULL;
    if (!owned) {
        if (memory && release) release(memory);
        device->status = bb_fail(
            &device->failure, BB_NO_MEMORY,
            "the %s back end has no room for %.0f MB more; use a smaller --window or a larger --air-cell",
            device->backend->name, (double)bytes / 1e6);
        return NULL;
    }
    *owned = (owned_memory){memory, release, device->owned};
    device->owned = owned;
    return memory;
}

static void *allocate(bb_device *device, size_t bytes, bb_filling filling) {
    if (device->status != BB_OK) return NULL;
    void *memory = device->backend->allocate(device->state, bytes ? bytes : 1, filling);
    return take_ownership(device, memory, device->backend->release, bytes);
}

void *bb_device_alloc(bb_device *device, size_t bytes) {
    return allocate(device, bytes, BB_UNSET);
}

void *bb_device_zeros(bb_device *device, size_t bytes) {
    return allocate(device, bytes, BB_SPARSE_ZEROS);
}

void *bb_device_dense_zeros(bb_device *device, size_t bytes) {
    return allocate(device, bytes, BB_DENSE_ZEROS);
}

void *bb_device_copy_of(bb_device *device, const void *host, size_t bytes) {
    void *copy = allocate(device, bytes, BB_UNSET);
    bb_device_upload(device, copy, host, bytes);
    return copy;
}

void *bb_device_host_zeros(bb_device *device, size_t bytes) {
    if (device->status != BB_OK) return NULL;
    return take_ownership(device, calloc(bytes ? bytes : 1, 1), free, bytes);
}

static void end_chain(bb_device *device) {
    bb_launch *next = &device->queue[device->queued];
    next->follows = false;
    next->reach = next->first_row = 0;
}

static void run_queue(bb_device *device) {
    const bb_backend *backend = device->backend;
    if (device->status != BB_OK || device->queued == 0) return;
    if (backend->run) {
        backend->run(device->threads, device->queue, device->queued);
    } else {
        note_failure(
            device, "a launch",
            bb_graphs_run(&device->graphs, backend->graphs, device->state, device->queue, device->queued));
    }
    device->queued = 0;
    end_chain(device);
}

static void transfer(bb_device *device, void *to, const void *from, size_t bytes, bool to_device) {
    if (bytes == 0) return;
    run_queue(device);
    if (device->status != BB_OK) return;
    device->traffic.transfers++;
    device->traffic.uploads += to_device;
    device->traffic.transferred_bytes += (long)bytes;
    note_failure(device, to_device ? "an upload" : "a download",
                 device->backend->copy(device->state, to, from, bytes, to_device));
}

void bb_device_upload(bb_device *device, void *to, const void *host, size_t bytes) {
    transfer(device, to, host, bytes, true);
}

void bb_device_download(bb_device *device, void *host, const void *from, size_t bytes) {
    transfer(device, host, from, bytes, false);
    if (device->status != BB_OK && host) memset(host, 0, bytes);
}

void bb_device_follow_at(bb_device *device, int reach, int first_row) {
    bb_launch *next = &device->queue[device->queued];
    next->first_row = first_row;  // even if it leads a chain, since others may follow it
    if (device->queued == 0 || next[-1].kernel->shape > BB_SHAPE_COLUMNS) return;
    next->follows = true;
    next->reach = reach;
}

void bb_device_follow(bb_device *device, int reach) {
    bb_device_follow_at(device, reach, 0);
}

bool bb_device_lend_to_host(bb_device *device) {
    if (device->backend != &bb_cpu_backend) return false;
    run_queue(device);
    return device->status == BB_OK;
}

// An empty launch is dropped, and its reach would be lost with it, so it runs what came before.
void bb_device_launch(bb_device *device, const bb_kernel *kernel, const void *args, bb_range range) {
    assert(kernel->args_bytes <= BB_MOST_ARGS_BYTES);
    if (device->status != BB_OK) return;
    if (range.nx < 1 || range.ny < 1 || range.nz < 1) {
        run_queue(device);
        end_chain(device);
        return;
    }
    bb_launch *launch = &device->queue[device->queued++];
    assert(!launch->follows || kernel->shape <= BB_SHAPE_COLUMNS);
    launch->kernel = kernel;
    launch->range = range;
    memcpy(launch->args, args, kernel->args_bytes);
    device->traffic.launches++;
    end_chain(device);
    if (device->queued == BB_MOST_LAUNCHES) run_queue(device);
}

bb_device_traffic bb_device_traffic_of(const bb_device *device) {
    bb_device_traffic traffic = device->traffic;
    traffic.graphs_started = device->graphs.started;
    traffic.graphs_made = device->graphs.made;
    return traffic;
}

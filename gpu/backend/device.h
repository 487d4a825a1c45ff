// Memory and kernel launches on one back end.
#ifndef BACKBURN_BACKEND_DEVICE_H
#define BACKBURN_BACKEND_DEVICE_H

#include <stddef.h>

#include "backburn/status.h"
#include "gpu/backend/backend_kind.h"

// A device owns all the memory that it hands out. Its first failure sticks: after it, allocations return
// NULL, downloads give zeros and launches do nothing, so callers check bb_device_status once per stage.
typedef struct bb_device bb_device;

// `threads` is 0 for every core.
bb_status bb_device_create(bb_backend_kind kind, int threads, bb_device **created, bb_error *err);
void bb_device_destroy(bb_device *device);

const char *bb_device_name(const bb_device *device);
int bb_device_threads(const bb_device *device);
bb_status bb_device_status(const bb_device *device, bb_error *err);

// What is free of a card's own memory. The others give a fixed 512 MB.
size_t bb_device_free_bytes(const bb_device *device);

// Device memory: only kernels may touch it. On the CPU, pages of zeros cost nothing until they are written.
void *bb_device_alloc(bb_device *device, size_t bytes);  // undefined until written
void *bb_device_zeros(bb_device *device, size_t bytes);
void *bb_device_dense_zeros(bb_device *device,
                            size_t bytes);  // all will be written, so its pages may be large
void *bb_device_copy_of(bb_device *device, const void *host, size_t bytes);

// Zeroed host memory that lives as long as the device and fails as its memory does.
void *bb_device_host_zeros(bb_device *device, size_t bytes);

// Launches queue until one of these two, and then run in order: on a GPU, as one graph.
void bb_device_upload(bb_device *device, void *to, const void *host, size_t bytes);
void bb_device_download(bb_device *device, void *host, const void *from, size_t bytes);  // waits for kernels

// Chains the next launch to the last, if both are over cells or columns, so that a CPU takes each row j
// through the whole chain while it is in the cache. Between any two launches of a chain the reaches must add
// up to the furthest, in rows, that one reads or writes what the other writes. `first_row` is the row of its
// j = 0.
void bb_device_follow_at(bb_device *device, int reach, int first_row);
void bb_device_follow(bb_device *device, int reach);

// For a kernel's tuned variant. On the CPU this runs the queue and returns true: until the next launch, the
// host may then work on the device's memory.
bool bb_device_lend_to_host(bb_device *device);

// What has been asked of the device so far.
typedef struct {
    long launches, transfers, uploads, transferred_bytes;
    long graphs_started, graphs_made;
} bb_device_traffic;

bb_device_traffic bb_device_traffic_of(const bb_device *device);

#endif

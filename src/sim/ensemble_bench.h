// The landscape model's speed on many fires.
#ifndef BACKBURN_SIM_ENSEMBLE_BENCH_H
#define BACKBURN_SIM_ENSEMBLE_BENCH_H

#include "backburn/internal/landscape.h"
#include "gpu/backend/backend_kind.h"

enum { BB_ENSEMBLE_CASES = 5 };

typedef struct {
    const char *name;
    size_t map_cells, burned_cells;
    int fires;
    double cpu_s;  // of one thread: the least of several passes over the same fires

    // On a device, instead. The time includes the host's work on the weather, and the transfers.
    double device_s;
    int unfinished_fires;  // which had no room there; their cells are not counted
} bb_ensemble_timing;

// Forested hills, for a machine that has no real landscape. It must be freed even if this fails.
bb_status bb_made_up_hills(bb_landscape *land, bb_error *err);

// Four-hour fires from random places: on the surface, the same on a map of about 16 million cells that the
// landscape is a corner of, with crown fire, with embers too, and in a wind that changes hourly. There are
// 200, or on CUDA 20,000.
bb_status bb_bench_ensemble(const bb_landscape *land, bb_backend_kind backend, bb_progress progress,
                            bb_ensemble_timing timings[BB_ENSEMBLE_CASES], bb_error *err);

#endif

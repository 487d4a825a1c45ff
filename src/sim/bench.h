// The coupled model's speed on the scenes of Hädrich et al. (2021), Table 1.
#ifndef BACKBURN_SIM_BENCH_H
#define BACKBURN_SIM_BENCH_H

#include <stddef.h>

#include "backburn/status.h"
#include "gpu/backend/backend_kind.h"

typedef struct {
    const char *name;
    int figure;
    int nx, ny, nz;
    float cell_m;
    int trees, modules;
    double paper_step_ms;  // on a GTX 1080, for a step of 0.016 s
    double slope_deg, hills_m, break_m;
    int cloud_s;  // how long its fire burns, in humid air, before it is timed
} bb_bench_scene;

typedef struct {
    const bb_bench_scene *scene;
    const char *backend;
    int threads;
    size_t cells, trees, modules;
    double step_ms;  // one step of the air, with its share of the fire's work
    double time_step_s, simulated_s_per_s, pressure_iterations;
    double heat_release_mw;  // shows that a fire was burning
    bool cloudy;
    double transfers_per_step;  // between the host and the device
    double streaming_ms;        // for 750 bytes a cell, at the triad's rate: our aim for a step
    double peak_memory_mb;      // of the process, on the host
    double bandwidth_gb_s;      // of a triad on the same back end
} bb_bench_result;

enum { BB_BENCH_SCENES = 10 };

// Measures the scene called `name`, or all of them if it is NULL. `count` gets the number of results.
bb_status bb_bench_scenes(const char *name, bb_backend_kind backend, int threads, bb_progress progress,
                          bb_bench_result results[BB_BENCH_SCENES], int *count, bb_error *err);

// The results as a JSON list, from malloc; NULL if memory ran out. The core has no JSON library, and these
// are only numbers and our own names.
char *bb_bench_json(const bb_bench_result *results, int count);

#endif

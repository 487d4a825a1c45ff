// `backburn bench --json` for a machine that has only the core: backburn-bench [cpu|cuda] [SCENE|ensemble]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/bench.h"
#include "src/sim/ensemble_bench.h"

static int bench_ensemble(bb_backend_kind backend) {
    bb_landscape land = {0};
    bb_ensemble_timing timings[BB_ENSEMBLE_CASES];
    bb_error err;
    bb_status status = bb_made_up_hills(&land, &err);
    if (status == BB_OK) status = bb_bench_ensemble(&land, backend, (bb_progress){0}, timings, &err);
    bb_landscape_free(&land);
    if (status != BB_OK) {
        fprintf(stderr, "backburn-bench: %s\n", err.message);
        return 1;
    }
    for (int n = 0; n < BB_ENSEMBLE_CASES; n++) {
        const bb_ensemble_timing *timing = &timings[n];
        printf(
            "%s {\"scene\": \"%s\", \"fires\": %d, \"unfinished_fires\": %d, \"burned_cells_per_s\": %.0f}",
            n ? ",\n " : "[\n ", timing->name, timing->fires, timing->unfinished_fires,
            (double)timing->burned_cells / (timing->device_s > 0 ? timing->device_s : timing->cpu_s));
    }
    puts("\n]");
    return 0;
}

int main(int argc, char **argv) {
    const bool cuda = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (argc > 3 || (argc > 1 && !cuda && strcmp(argv[1], "cpu") != 0)) {
        fputs("usage: backburn-bench [cpu|cuda] [SCENE|ensemble]\n", stderr);
        return 2;
    }
    const bb_backend_kind backend = cuda ? BB_BACKEND_CUDA : BB_BACKEND_CPU;
    if (argc > 2 && strcmp(argv[2], "ensemble") == 0) return bench_ensemble(backend);
    bb_bench_result results[BB_BENCH_SCENES];
    bb_error err = {"out of memory"};
    int count;
    const bb_status status =
        bb_bench_scenes(argc > 2 ? argv[2] : NULL, backend, 0, (bb_progress){0}, results, &count, &err);
    char *json = status == BB_OK ? bb_bench_json(results, count) : NULL;
    if (!json) {
        fprintf(stderr, "backburn-bench: %s\n", err.message);
        return 1;
    }
    puts(json);
    free(json);
    return 0;
}

#include <glib.h>
#include <stdio.h>

#include "backburn/internal/fail.h"
#include "src/cli/commands.h"
#include "src/cli/print.h"
#include "src/sim/bench.h"
#include "src/workflow/bench/ensemble.h"
#include "src/workflow/bench/forest.h"
#include "src/workflow/bench/town.h"

// The scenes will change with the product, so the benchmark is not in the public API.
static bb_status run(cli_call *call, char **report, bb_error *err) {
    bb_backend_kind backend = BB_BACKEND_AUTO;
    int threads = 0;
    const cli_option options[] = {{"backend", CLI_CHOICE, &backend, "auto|cpu|cuda",
                                   "where to compute (default: CUDA if a card answers)"},
                                  {"threads", CLI_COUNT, &threads, "N", "CPU threads (default: every core)"},
                                  {0}};
    bb_status status = cli_parse(call, options, 0, 2, err);
    if (status != BB_OK) return status;
    const char *scene = cli_argument(call, 0), *project = cli_argument(call, 1);
    const bool is_ensemble = g_strcmp0(scene, "ensemble") == 0, is_town = g_strcmp0(scene, "town") == 0,
               is_forest = g_strcmp0(scene, "forest") == 0;
    if ((is_ensemble || is_town) && threads > 1)
        return bb_fail(err, BB_BAD_USAGE, "the scene `%s` is timed on one thread; leave out --threads",
                       scene);
    if ((is_town || is_forest) && backend == BB_BACKEND_CUDA)
        return bb_fail(err, BB_BAD_USAGE, "the scene `%s` is timed on the CPU; leave out --backend", scene);
    if (is_ensemble) return bb_bench_ensemble_report(project, backend, cli_progress(call), report, err);
    if (is_town) return bb_bench_town_report(project, cli_progress(call), report, err);
    if (project) return bb_fail(err, BB_BAD_USAGE, "only the scenes `ensemble` and `town` take a project");
    if (is_forest) return bb_bench_forest_report(threads, cli_progress(call), report, err);
    bb_bench_result results[BB_BENCH_SCENES];
    int count;
    status = bb_bench_scenes(scene, backend, threads, cli_progress(call), results, &count, err);
    if (status != BB_OK) return status;
    *report = bb_bench_json(results, count);
    return *report ? BB_OK : bb_out_of_memory(err, "the report");
}

static void print_ensemble(const json_t *report) {
    static const cli_column columns[] = {{"scene", "scene", CLI_TEXT_COLUMN},
                                         {"map cells", "cells", 0},
                                         {"fires", "fires", 0},
                                         {"mean ha", "mean_burned_ha", 0},
                                         {"CPU s", "cpu_s", 3},
                                         {"burned cells/CPU s", "burned_cells_per_cpu_s", 0},
                                         {0}};
    static const cli_column on_device[] = {{"scene", "scene", CLI_TEXT_COLUMN},
                                           {"fires", "fires", 0},
                                           {"unfinished", "unfinished_fires", 0},
                                           {"mean ha", "mean_burned_ha", 0},
                                           {"s", "device_s", 3},
                                           {"burned cells/s", "burned_cells_per_s", 0},
                                           {0}};
    const json_t *first = json_array_get(report, 0);
    const bool on_cpu = json_object_get(first, "cpu_s");
    printf("Four-hour fires on %s, on %s\n\n", bb_text_in(first, "landscape"),
           on_cpu ? "one thread" : "the card");
    cli_print_table(report, on_cpu ? columns : on_device);
}

static void print_town(const json_t *report) {
    static const cli_column columns[] = {{"scene", "scene", CLI_TEXT_COLUMN},
                                         {"lit", "lit", 0},
                                         {"lost", "lost", 0},
                                         {"burned ha", "burned_ha", 0},
                                         {"active cell steps", "active_cell_steps", 0},
                                         {"s", "compute_s", 2},
                                         {"us a cell step", "us_per_active_cell", 3},
                                         {0}};
    printf("Seven hours of fire among %.0f buildings, on one thread\n\n",
           bb_number_in(json_array_get(report, 0), "buildings"));
    cli_print_table(report, columns);
    puts("\nMoreno et al. (2014) report 2,000 to 4,000 us for each active cell.");
}

static void print_forest(const json_t *report) {
    static const cli_column columns[] = {{"step", "step", CLI_TEXT_COLUMN},
                                         {"trees", "trees", 0},
                                         {"threads", "threads", 0},
                                         {"s", "compute_s", 2},
                                         {0}};
    cli_print_table(report, columns);
}

static void print_coupled(const json_t *report) {
    static const cli_column columns[] = {{"scene", "scene", CLI_TEXT_COLUMN},
                                         {"cells", "cells", 0},
                                         {"trees", "trees", 0},
                                         {"modules", "modules", 0},
                                         {"step_ms", "step_ms", 1},
                                         {"limit", "streaming_ms", 1},
                                         {"paper's", "paper_step_ms", 0},
                                         {"time step s", "time_step_s", 3},
                                         {"simulated s/s", "simulated_s_per_s", 2},
                                         {"peak MB", "peak_memory_mb", 0},
                                         {0}};
    const json_t *first = json_array_get(report, 0);
    printf("Back end %s, %.0f threads, streaming bandwidth %.1f GB/s (triad)\n\n",
           bb_text_in(first, "backend"), bb_number_in(first, "threads"),
           bb_number_in(first, "bandwidth_gb_s"));
    cli_print_table(report, columns);
    puts("\nThe limit is the time to stream 750 bytes a cell at the triad's rate. The paper's steps are of "
         "0.016 s\n"
         "on a GTX 1080, with clouds and rain. Here only `flammagenitus` burns long enough to make a cloud.");
}

static void print(const json_t *report) {
    const json_t *first = json_array_get(report, 0);
    (json_object_get(first, "fires")  ? print_ensemble
     : json_object_get(first, "lost") ? print_town
     : json_object_get(first, "step") ? print_forest
                                      : print_coupled)(report);
}

const cli_command cli_bench_command = {
    .name = "bench",
    .arguments = "[SCENE | ensemble [PROJECT.gpkg] | town PROJECT.gpkg | forest]",
    .summary = "Time the fire models",
    .details = "Burns a fire in a scene of each size in Table 1 of Hädrich et al. (2021), and measures the\n"
               "machine's memory bandwidth beside it. All ten take a few minutes on two cores.\n"
               "`ensemble` times the landscape model instead, on a project or on made-up hills, and `town`\n"
               "a fire among a project's buildings. `forest` generates, stores and grows a million trees.",
    .example = "backburn bench flammagenitus",
    .run = run,
    .print = print,
};

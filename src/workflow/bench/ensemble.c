#include "src/workflow/bench/ensemble.h"

#include "db/rasters.h"
#include "gis/session.h"
#include "src/sim/ensemble_bench.h"
#include "src/workflow/common/report.h"

static bb_status read_land(const char *project, bb_landscape *land, bb_error *err) {
    bb_gis_init();
    g_autoptr(bb_db) db = NULL;
    const bb_status status = bb_db_open(project, BB_DB_READ, &db, err);
    return status == BB_OK ? bb_db_read_landscape(db, bb_grid_extent(bb_db_grid(db)), land, err) : status;
}

bb_status bb_bench_ensemble_report(const char *project, bb_backend_kind backend, bb_progress progress,
                                   char **report, bb_error *err) {
    bb_landscape land = {0};
    bb_ensemble_timing timings[BB_ENSEMBLE_CASES];
    bb_status status = project ? read_land(project, &land, err) : bb_made_up_hills(&land, err);
    if (status == BB_OK) status = bb_bench_ensemble(&land, backend, progress, timings, err);
    const double cell_ha = land.grid.cell_m * land.grid.cell_m / 1e4;
    bb_landscape_free(&land);
    if (status != BB_OK) return status;
    json_auto_t *rows = json_array();
    for (const bb_ensemble_timing *timing = timings; timing < timings + BB_ENSEMBLE_CASES; timing++) {
        const double burned = (double)timing->burned_cells;
        json_t *row = json_pack(
            "{ss so sI si sI so}", "scene", timing->name, "landscape",
            bb_json_text(project ? project : "made-up hills"), "cells", (json_int_t)timing->map_cells,
            "fires", timing->fires, "burned_cells", (json_int_t)timing->burned_cells, "mean_burned_ha",
            bb_json_number(burned * cell_ha / (timing->fires - timing->unfinished_fires), 1));
        json_object_update_new(
            row, timing->device_s > 0
                     ? json_pack("{si so so}", "unfinished_fires", timing->unfinished_fires, "device_s",
                                 bb_json_number(timing->device_s, 4), "burned_cells_per_s",
                                 bb_json_number(burned / timing->device_s, 0))
                     : json_pack("{so so}", "cpu_s", bb_json_number(timing->cpu_s, 4),
                                 "burned_cells_per_cpu_s", bb_json_number(burned / timing->cpu_s, 0)));
        json_array_append_new(rows, row);
    }
    return bb_report_to_text(rows, report, err);
}

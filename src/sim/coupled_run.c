#include "src/sim/coupled_run.h"

#include "src/sim/coupled_burner.h"
#include "src/sim/memory.h"

#define SMALLEST_AIR_CELL_M 0.25
#define LARGEST_AIR_CELL_M 100.0
#define MOST_AIR_CELLS 1e8  // their indices are ints
#define LONGEST_DURATION_S (24 * 3600.0)
#define LOWEST_TOP_M 100.0
#define HIGHEST_TOP_M 15000.0
#define RESERVED_PER_WRITTEN 1.5

// Rough sizes, for refusing in time. The lattice takes memory only near the fire, and is counted in part.
enum {
    BYTES_PER_GROUND_CELL = 280,
    BYTES_PER_AIR_CELL = 200,
    BYTES_PER_MODULE = 110,
    USUAL_MODULES_PER_TREE = 8
};

static bb_status check_ranges(const bb_coupled_run_def *def, bb_error *err) {
    const double width_m = def->window.nx * def->window.cell_m,
                 height_m = def->window.ny * def->window.cell_m;
    if (fmin(width_m, height_m) < BB_COUPLED_MIN_WINDOW_M ||
        fmax(width_m, height_m) > BB_COUPLED_MAX_WINDOW_M) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "the window is %.0f x %.0f m; the coupled model needs sides of %.0f to %.0f m: change --window",
            width_m, height_m, BB_COUPLED_MIN_WINDOW_M, BB_COUPLED_MAX_WINDOW_M);
    }
    if (def->air_cell_m != 0 &&
        !(def->air_cell_m >= SMALLEST_AIR_CELL_M && def->air_cell_m <= LARGEST_AIR_CELL_M)) {
        return bb_fail(err, BB_BAD_INPUT, "air cells must be %g to %g m wide: change --air-cell",
                       SMALLEST_AIR_CELL_M, LARGEST_AIR_CELL_M);
    }
    if (def->heated_by_gas && def->air_cell_m > BB_WIDEST_FLAME_CELL_M) {
        return bb_fail(err, BB_BAD_INPUT,
                       "--heating gas does not apply to air cells of %g m: a flame fills so little of one "
                       "that its mean temperature lights nothing; "
                       "give an --air-cell of at most %g m and a small --window, or leave out --heating",
                       def->air_cell_m, BB_WIDEST_FLAME_CELL_M);
    }
    if (def->air_top_m != 0 && !(def->air_top_m >= LOWEST_TOP_M && def->air_top_m <= HIGHEST_TOP_M))
        return bb_fail(err, BB_BAD_INPUT, "the air must be %g to %g m high: change --air-top", LOWEST_TOP_M,
                       HIGHEST_TOP_M);
    if (!(def->duration_s > 0 && def->duration_s <= LONGEST_DURATION_S)) {
        return bb_fail(err, BB_BAD_INPUT, "the coupled model burns for at most %.0f h: change --duration",
                       LONGEST_DURATION_S / 3600);
    }
    return BB_OK;
}

bb_status bb_coupled_run_check(const bb_coupled_run_def *def, bb_error *err) {
    const bb_status status = check_ranges(def, err);
    if (status != BB_OK) return status;
    const bb_air_mesh_def mesh = bb_scene_air_mesh(def);
    const double air_cells = (double)mesh.nx * mesh.ny * bb_air_layer_count(&mesh, mesh.top_m);
    const double modules = (double)def->tree_count *
                           (def->modules_per_tree > 0 ? def->modules_per_tree : USUAL_MODULES_PER_TREE);
    const double bytes = (double)bb_grid_cells(def->window) * BYTES_PER_GROUND_CELL +
                         air_cells * BYTES_PER_AIR_CELL + modules * BYTES_PER_MODULE;
    const double side_m = def->window.cell_m * sqrt((double)bb_grid_cells(def->window));
    const bb_memory_fit fit = bb_memory_fit_of((bb_memory_need){bytes, RESERVED_PER_WRITTEN * bytes});
    const double fitting_m = 0.8 * side_m * sqrt(fmin(fit.fitting_frac, MOST_AIR_CELLS / air_cells));
    if (air_cells > MOST_AIR_CELLS) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "this window needs %.0f million air cells of %g m, and the limit is %.0f million; use a "
            "--window under %.0f m, or a larger --air-cell",
            air_cells / 1e6, mesh.cell_m, MOST_AIR_CELLS / 1e6, fitting_m);
    }
    if (fit.fitting_frac >= 1) return BB_OK;
    return bb_fail(
        err, BB_NO_MEMORY,
        "this window, with %.1f million air cells of %g m and %.1f million modules, needs %s; use a "
        "--window under %.0f m, a larger --air-cell or fewer --modules-per-tree",
        air_cells / 1e6, mesh.cell_m, modules / 1e6, fit.words, fitting_m);
}

bb_status bb_coupled_run(const bb_coupled_run_def *def, bb_burn *burn, bb_coupled_run_facts *facts,
                         bb_error *err) {
    *burn = (bb_burn){0};
    bb_coupled_burner burner = {0};
    bb_status status = bb_coupled_run_check(def, err);
    if (status == BB_OK) status = bb_burner_start(def, &burner, err);
    while (status == BB_OK && !bb_burner_has_ended(&burner)) {
        status = bb_report_progress(def->progress, "burning",
                                    bb_burner_time_s(&burner) / bb_burner_end_s(&burner), err);
        if (status == BB_OK)
            status = bb_burner_advance_to(&burner, bb_burner_time_s(&burner) + BB_FIRE_STEP_S, err);
    }
    if (status == BB_OK) status = bb_burner_result(&burner, burn, facts, err);
    bb_burner_stop(&burner);
    return status;
}

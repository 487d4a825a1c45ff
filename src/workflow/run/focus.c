// A run's focus: the cells that the `coupled` model burns inside `front`.
#include "gis/rasterize.h"
#include "src/sim/nested_run.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

static bb_extent focus_box(const bb_run_state *run) {
    const bb_grid grid = run->grid;
    bb_extent box = bb_no_extent();
    for (int j = 0; j < grid.ny; j++) {
        for (int i = 0; i < grid.nx; i++) {
            if (!run->focus[(size_t)j * grid.nx + i]) continue;
            const bb_grid cell = {1, 1, grid.cell_m, grid.west_m + i * grid.cell_m,
                                  grid.north_m - j * grid.cell_m};
            box = bb_extent_joined(box, bb_grid_extent(cell));
        }
    }
    return box;
}

static bb_status choose_window(bb_run_state *run, bb_db *db, bb_extent box, bb_error *err) {
    bool clipped;
    bb_error cause;
    const bb_status status = bb_coupled_window_over(
        db, &run->def->fire, bb_extent_grown(box, BB_NEST_MARGIN_M), &run->window, &clipped, &cause);
    if (status == BB_OK) return status;
    g_autoptr(GString) reason = g_string_new(cause.message);
    g_string_replace(reason, "--window", "--focus", 0);
    return bb_fail(err, status, "the focus in %s is burned in a window that reaches %g m beyond it, and %s",
                   run->def->fire.focus, BB_NEST_MARGIN_M, reason->str);
}

bb_status bb_run_focus_read(bb_run_state *run, bb_db *db, bb_error *err) {
    const bb_fire_def *def = &run->def->fire;
    run->focus = g_try_malloc0(bb_grid_cells(run->grid));
    if (!run->focus) return bb_out_of_memory(err, "the focus");
    bb_status status = bb_area_read(def->focus, def->source_crs, bb_db_crs_wkt(db), &run->focus_area, err);
    if (status == BB_OK) status = bb_rasterize(run->focus_area, run->grid, run->focus, err);
    if (status != BB_OK) return status;
    const bb_extent box = focus_box(run);
    if (box.west_m < box.east_m) return choose_window(run, db, box, err);
    return bb_fail(
        err, BB_BAD_INPUT,
        "the focus in %s holds the centre of none of the %g m cells of %s; draw it larger, or check "
        "that it lies on the map",
        def->focus, run->grid.cell_m, bb_db_path(db));
}

static json_t *focus_report(const bb_run_state *run, const bb_nested_run_facts *facts) {
    size_t cells = 0;
    for (size_t cell = 0; cell < bb_grid_cells(run->grid); cell++) cells += run->focus[cell];
    return json_pack("{sb so so so so}", "entered", isfinite(facts->entered_s), "entered_min",
                     bb_json_number(facts->entered_s / 60, 2), "burned_ha",
                     bb_json_number(facts->focus_burned_ha, 4), "area_ha",
                     bb_json_number((double)cells * run->grid.cell_m * run->grid.cell_m / 1e4, 4),
                     "model_facts", facts->coupled.backend ? bb_run_coupled_facts(run) : json_null());
}

bb_status bb_run_focus_burn(bb_run_state *run, const bb_front_run_def *front, bb_front_run_facts *facts,
                            bb_error *err) {
    const bb_nested_run_def def = {*front, bb_run_coupled_def(run), run->focus};
    bb_nested_run_facts both;
    const bb_status status = bb_nested_run(&def, &run->burn, &both, err);
    *facts = both.front;
    run->coupled_facts = both.coupled;
    if (status == BB_OK) json_object_set_new(run->report, "focus", focus_report(run, &both));
    return status;
}

void bb_run_focus_add_caveats(bb_run_state *run) {
    const bb_fire_def *def = &run->def->fire;
    if (!json_is_true(json_object_get(json_object_get(run->report, "focus"), "entered"))) {
        bb_run_caveat(run, "The fire never burned the focus, so nothing was tested tree by tree.");
        return;
    }
    bb_run_caveat(
        run,
        "In the focus, the model “coupled” burned the trees in a 3D atmosphere: Wilson's chance of a breach "
        "does not apply there, and crossings that end in it are not listed.");
    if (def->no_crown) {
        bb_run_caveat(run, "--no-crown holds only outside the focus.");
    } else if (bb_crown_method_of(def) != BB_CROWN_CRUZ) {
        bb_run_caveat(
            run,
            "Crown fire follows %s outside the focus and is fitted to Cruz's rate inside, so it may "
            "change speed at the edge: leave out --crown-method to match them.",
            bb_crown_method_name(def->crown_method));
    }
    bb_run_coupled_add_caveats(run);
}

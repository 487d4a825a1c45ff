// The `coupled` model's part of a run: its window, and what stands and happens in it.
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/run/state.h"
#include "src/workflow/scene/coupled_air.h"

static const bb_plan_shape *plan_of(const bb_run_state *run) {
    return run->def->plan ? &run->plan : NULL;
}

void bb_run_warn_of_clipping(bb_run_state *run) {
    bb_report_warn(run->report,
                   "The window reaches past the edge of the map, so it was cut to %.0f x %.0f m.",
                   run->grid.nx * run->grid.cell_m, run->grid.ny * run->grid.cell_m);
}

bb_status bb_run_coupled_choose_grid(bb_run_state *run, bb_db *db, bb_error *err) {
    bool clipped = false;
    const bb_status status = bb_coupled_window(db, &run->def->fire, run->ignition, &run->grid, &clipped, err);
    run->window = run->grid;
    if (clipped) bb_run_warn_of_clipping(run);
    return status;
}

bb_status bb_run_coupled_clear(bb_run_state *run, bb_error *err) {
    const bb_status status = bb_coupled_events_init(&run->events, run->window, err);
    return status == BB_OK ? bb_coupled_cleared(run->barriers, plan_of(run), run->window, &run->cleared, err)
                           : status;
}

bb_status bb_run_coupled_read_scene(bb_run_state *run, bb_db *db, bb_error *err) {
    // A focus may lie cold while the front pauses.
    bb_status status = run->focus ? BB_OK : bb_coupled_check_weather(&run->weather.series, err);
    if (status == BB_OK)
        status = bb_coupled_read_sounding(&run->def->fire, &run->land, run->window, &run->sounding,
                                          run->report, err);
    if (status == BB_OK) status = bb_run_fields_check(run, err);
    if (status == BB_OK)
        status = bb_project_trees(db, bb_grid_extent(run->window), run->def->progress, &run->trees, err);
    if (status != BB_OK) return status;
    return bb_coupled_treat(db, plan_of(run), run->window, run->cleared, run->trees, &run->treated, err);
}

bb_coupled_run_def bb_run_coupled_def(bb_run_state *run) {
    bb_coupled_run_def def = bb_coupled_run_def_of(&run->def->fire, run->window);
    bb_coupled_events_lend(&run->events, &def);
    def.land = &run->land;
    def.cleared = run->cleared;
    def.treated = run->treated;
    def.trees = (const bb_tree *)run->trees->data;
    def.tree_count = run->trees->len;
    def.weather = run->weather.series;
    def.sounding = run->sounding;
    def.progress = run->def->progress;
    def.camera = bb_run_fields_camera(run);
    return def;
}

bb_status bb_run_coupled_burn(bb_run_state *run, bb_error *err) {
    const bb_coupled_run_def def = bb_run_coupled_def(run);
    const bb_status status = bb_coupled_run(&def, &run->burn, &run->coupled_facts, err);
    if (status != BB_OK) return status;
    run->backend = run->coupled_facts.backend;
    json_object_set_new(run->report, "spot_fires", json_integer((json_int_t)run->coupled_facts.spot_fires));
    json_object_set_new(run->report, "model_facts", bb_run_coupled_facts(run));
    g_string_append(
        run->caveats,
        "A simulation, not a forecast, by the model “coupled”: trees burning in a 3D atmosphere.");
    bb_run_coupled_add_caveats(run);
    return BB_OK;
}

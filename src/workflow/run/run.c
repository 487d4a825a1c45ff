// The `run` command: read the scene, burn it, write the results. Whatever can be refused is refused
// before the fire is lit.
#include "db/rasters.h"
#include "db/states.h"
#include "src/workflow/common/map_memory.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

void bb_run_state_clear(bb_run_state *run) {
    json_decref(run->report);
    g_string_free(run->caveats, TRUE);
    bb_fire_weather_free(&run->weather);
    g_clear_pointer(&run->files, g_array_unref);
    g_free(run->import_report);
    bb_plan_shape_free(&run->plan);
    bb_buildings_free(&run->buildings);
    g_clear_pointer(&run->barriers, g_array_unref);
    g_clear_pointer(&run->ignition_parts, g_array_unref);
    OGR_G_DestroyGeometry(run->ignition);
    bb_front_ground_free(&run->ground);
    g_clear_pointer(&run->lit, g_array_unref);
    g_clear_pointer(&run->crossings, g_array_unref);
    bb_landscape_free(&run->land);
    bb_coupled_events_free(&run->events);
    g_free((void *)run->sounding.levels);
    g_clear_pointer(&run->drops, g_array_unref);
    OGR_G_DestroyGeometry(run->water_drops);
    OGR_G_DestroyGeometry(run->retardant_drops);
    OGR_G_DestroyGeometry(run->focus_area);
    g_free(run->focus);
    bb_air_file_close(run->air_file, NULL);
    bb_out_folder_close(&run->folder);
    g_free(run->cleared);
    bb_treated_patches_free(&run->treated);
    g_clear_pointer(&run->trees, g_array_unref);
    bb_burn_free(&run->burn);
    bb_perimeters_free(&run->perimeters);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_run_state, bb_run_state_clear)

bb_status bb_check_recordable(const char *project, bb_error *err) {
    g_autoptr(bb_db) reader = NULL;
    bb_status status = bb_db_open(project, BB_DB_READ, &reader, err);
    if (status != BB_OK) return status;
    g_clear_pointer(&reader, bb_db_close);
    g_autoptr(bb_db) writer = NULL;
    bb_error cause;
    status = bb_db_open(project, BB_DB_WRITE, &writer, &cause);
    return status == BB_OK
               ? BB_OK
               : bb_fail(err, status, "%s; or pass --no-record to leave the project as it is", cause.message);
}

bb_status bb_run_open_project(bb_run_state *run, bb_db **db, bb_error *err) {
    run->forest = run->def->fire.forest;
    bb_status status = bb_project_open(run->def->project, BB_DB_READ, &run->forest, db, err);
    if (status != BB_OK) return status;
    run->forest.state = bb_db_state_id(*db);
    run->forest.year = bb_db_plot_grid(*db).year;
    status = bb_project_report_state(*db, run->forest, run->report, err);
    if (status == BB_OK && !run->def->fire.forest.state)
        status = bb_project_warn_of_year(*db, run->report, err);
    return status == BB_OK ? bb_db_read_import_report(*db, &run->import_report, err) : status;
}

bb_extent bb_run_land_extent(bb_grid grid) {
    return bb_extent_grown(bb_grid_extent(grid), 0.7 * MAX(grid.nx, grid.ny) * grid.cell_m);
}

bb_status bb_run_read_land(bb_run_state *run, bb_db *db, bb_error *err) {
    const bb_extent extent = bb_run_land_extent(run->grid);
    const bb_status status =
        bb_db_read_layers(db, extent, BB_DB_ELEVATION | BB_DB_FUEL | BB_DB_CANOPY, &run->land, err);
    return status == BB_OK ? bb_barriers_read(db, extent, &run->barriers, run->report, err) : status;
}

bb_status bb_run_set_weather(bb_run_state *run, bb_error *err) {
    const bb_extent lit = bb_run_first_lit(run);
    const bb_weather_site site = {run->land.crs_wkt, run->grid, (lit.west_m + lit.east_m) / 2,
                                  (lit.south_m + lit.north_m) / 2, run->def->fire.source_crs};
    return bb_fire_weather_prepare(&run->def->fire.weather, &site, run->def->fire.duration_s, &run->weather,
                                   run->report, err);
}

static bb_status read_scene(bb_run_state *run, bb_error *err) {
    const bool coupled = run->def->fire.model == BB_MODEL_COUPLED,
               burns_trees = bb_fire_burns_trees(&run->def->fire);
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_run_open_project(run, &db, err);
    if (status == BB_OK) status = bb_run_read_ignition(run, db, err);
    if (status == BB_OK) run->grid = bb_db_grid(db);
    if (status == BB_OK && !coupled)
        status = bb_check_map_memory(run->def->project, run->grid, (bb_memory_need){60, 100}, "", err);
    if (status == BB_OK && coupled) status = bb_run_coupled_choose_grid(run, db, err);
    if (status == BB_OK && run->def->fire.focus) status = bb_run_focus_read(run, db, err);
    if (status == BB_OK) status = bb_run_read_land(run, db, err);
    if (status == BB_OK && run->def->plan)
        status = bb_plan_shape_read(db, run->def->plan, &run->plan, run->report, err);
    if (status == BB_OK && run->def->plan)
        status = bb_plan_shape_age(db, run->def->plan, bb_plan_age_years(db, run->forest), &run->plan,
                                   run->report, err);
    if (status == BB_OK)
        status = bb_plan_works_check_model(run->plan.works, run->def->plan, &run->def->fire, err);
    if (status == BB_OK) status = bb_buildings_read(db, &run->buildings, run->report, err);
    if (status == BB_OK && burns_trees) status = bb_run_coupled_clear(run, err);
    if (status == BB_OK) status = bb_run_read_drops(run, db, err);
    if (status == BB_OK) status = bb_run_let_drops_fall(run, run->drops, err);
    if (status == BB_OK && !coupled) status = bb_run_front_prepare(run, db, err);
    if (status == BB_OK) status = bb_run_light_ignition(run, err);
    if (status == BB_OK) status = bb_run_set_weather(run, err);
    if (status == BB_OK && burns_trees) status = bb_run_coupled_read_scene(run, db, err);
    return status;
}

static bb_status burn(bb_run_state *run, bb_error *err) {
    g_autoptr(GTimer) timer = g_timer_new();
    bb_status status = run->def->fire.model == BB_MODEL_COUPLED ? bb_run_coupled_burn(run, err)
                                                                : bb_run_front_burn(run, err);
    run->compute_s = g_timer_elapsed(timer, NULL);
    if (status == BB_OK) status = bb_run_expose_buildings(run, err);
    if (status == BB_OK) status = bb_run_fields_finish(run, err);
    return status == BB_OK ? bb_perimeters_trace(&run->burn, &run->perimeters, err) : status;
}

bb_status bb_run_after(const bb_run_def *def, const bb_earlier_run *earlier, char **report, bb_error *err) {
    g_auto(bb_run_state)
        run = {.def = def, .earlier = earlier, .report = bb_report_new(), .caveats = g_string_new(NULL)};
    bb_status status = bb_run_check_settings(def, run.report, err);
    if (status != BB_OK) return status;
    bb_gis_init();
    if (!def->no_record) status = bb_check_recordable(def->project, err);
    if (status == BB_OK) status = bb_out_folder_check(def->out, err);
    if (status == BB_OK) status = read_scene(&run, err);
    if (status == BB_OK && !def->no_record) bb_run_keep_files(&run);
    if (status == BB_OK) status = burn(&run, err);
    if (status != BB_OK) return status;
    bb_run_report_settings(&run);
    bb_run_summarise(&run);
    if (earlier) bb_run_report_earlier(&run);
    status = bb_run_deliver(&run, err);
    return status == BB_OK ? bb_report_to_text(run.report, report, err) : status;
}

// The outputs call the untreated land a plan, so that name can be asked for like any other.
bb_status bb_run(const bb_run_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    bb_run_def asked = *def;
    if (g_strcmp0(def->plan, BB_BASELINE) == 0) asked.plan = NULL;
    return bb_run_after(&asked, NULL, report, err);
}

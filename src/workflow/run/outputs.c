// What a run leaves behind: its folder of outputs, and its record in the project.
#include "backburn/backburn.h"
#include "gis/geometry.h"
#include "gis/write.h"
#include "src/forest/species.h"
#include "src/plan/fire_deaths.h"
#include "src/sim/sampling.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/run/state.h"

__attribute__((format(printf, 3, 4))) static void set_figure(bb_figure *figure, const char *label,
                                                             const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_strlcpy(figure->label, label, sizeof figure->label);
    g_vsnprintf(figure->value, sizeof figure->value, format, values);
    va_end(values);
}

static void set_area_figure(bb_figure *figure, const char *label, double area_ha) {
    if (area_ha == 0)
        set_figure(figure, label, "none");
    else if (area_ha < 0.1)
        set_figure(figure, label, "%.0f m²", area_ha * 1e4);
    else
        set_figure(figure, label, "%.*f ha", area_ha < 1 ? 2 : area_ha < 100 ? 1 : 0, area_ha);
}

static void set_figures(const bb_run_state *run, bb_figure *figure) {
    const bb_burn_totals *totals = &run->totals;
    set_area_figure(figure++, "Area burned", totals->burned_ha);
    set_area_figure(figure++, "Crown fire",
                    totals->by_fire_type_ha[BB_FIRE_PASSIVE_CROWN] +
                        totals->by_fire_type_ha[BB_FIRE_ACTIVE_CROWN]);
    set_figure(figure++, "Flames on 95% of it", "up to %.*f m", totals->p95_flame_length_m < 10,
               totals->p95_flame_length_m);
    if (totals->trees_reached > 0)
        set_figure(figure++, run->focus ? "Crowns burned in focus" : "Tree crowns burned",
                   "%zu of %zu reached", totals->trees_crowned, totals->trees_reached);
    if (run->burn.floor_fates)
        set_figure(figure++, "Buildings lost", "%zu of %zu", totals->buildings_lost, run->buildings.count);
    const json_int_t spot_fires = json_integer_value(json_object_get(run->report, "spot_fires"));
    if (spot_fires > 0) set_figure(figure++, "Spot fires", "%" JSON_INTEGER_FORMAT, spot_fires);
    if (run->crossings && (run->def->plan || run->barriers->len > 0))
        set_figure(figure++, run->focus ? "Crossings listed" : "Crossings of barriers", "%u",
                   run->crossings->len);
    if (!run->def->plan) return;
    set_area_figure(figure, "Treated by the whole plan", run->plan.treated_ha);
    if (run->plan.trees_cut == 0) return;
    const bb_figure area = *figure;
    set_figure(figure, area.label, "%s%s%zu %s", run->plan.treated_ha > 0 ? area.value : "",
               run->plan.treated_ha > 0 ? ", " : "", run->plan.trees_cut,
               run->plan.trees_cut == 1 ? "tree" : "trees");
}

static char *title_of(const bb_run_state *run) {
    g_autofree char *place = g_utf8_make_valid(CPLGetBasename(run->def->project), -1);
    const bb_duration_text after = bb_format_duration(run->burn.simulated_s);
    if (!run->def->plan) return g_strdup_printf("%s: simulated fire after %s, untreated", place, after.text);
    return g_strdup_printf("%s: simulated fire after %s, with plan “%s”", place, after.text, run->def->plan);
}

// Those of one kind that reach into the frame; NULL if none does.
static OGRGeometryH barriers_in(const GArray *barriers, bb_barrier_kind kind, bb_extent frame) {
    g_auto(OGRGeometryH) seen = OGR_G_CreateGeometry(wkbGeometryCollection);
    for (guint i = 0; i < barriers->len; i++) {
        const bb_barrier *barrier = &g_array_index(barriers, bb_barrier, i);
        if (barrier->kind == kind && bb_extents_meet(bb_geometry_extent(barrier->area), frame))
            OGR_G_AddGeometry(seen, OGR_G_IsEmpty(barrier->lines) ? barrier->area : barrier->lines);
    }
    return OGR_G_IsEmpty(seen) ? NULL : g_steal_pointer(&seen);
}

// The plan's and the run's own; NULL if there is none.
static OGRGeometryH drops_of(const bb_run_state *run, unsigned action, OGRGeometryH own) {
    OGRGeometryH planned = bb_plan_works_geometry(run->plan.works, action);
    if (planned && own) bb_geometry_add_parts(planned, own, BB_POLYGONS);
    return planned || !own ? planned : OGR_G_Clone(own);
}

static bb_status write_maps(const bb_run_state *run, const char *folder, bb_error *err) {
    const bb_run_def *def = run->def;
    g_autofree char *title = title_of(run);
    g_autofree char *subtitle =
        g_strdup_printf("%s  ·  Seed %" G_GUINT64_FORMAT, run->weather.subtitle, def->fire.seed);
    g_auto(OGRGeometryH) crews = bb_plan_works_geometry(run->plan.works, BB_LINE_ACTIONS);
    g_auto(OGRGeometryH) water_drops = drops_of(run, BB_WATER_DROP, run->water_drops);
    g_auto(OGRGeometryH) retardant_drops = drops_of(run, BB_RETARDANT_DROP, run->retardant_drops);
    bb_burn_sheet sheet = {.burn = &run->burn,
                           .perimeters = &run->perimeters,
                           .land = &run->land,
                           .ignition = run->ignition,
                           .plan = def->plan,
                           .fire_id = bb_text_in(run->report, "fire_id"),
                           .treated = run->plan.area,
                           .crossings = run->crossings,
                           .focus = run->focus_area,
                           .water_drops = water_drops,
                           .retardant_drops = retardant_drops,
                           .crews = crews,
                           .buildings = run->buildings.items,
                           .building_count = run->buildings.count,
                           .trees = run->burn.tree_fates ? (const bb_tree *)run->trees->data : NULL,
                           .tree_count = run->burn.tree_fates ? run->trees->len : 0,
                           .species_of = bb_species_by_id,
                           .start = run->weather.start,
                           .true_north_deg = run->weather.true_north_deg,
                           .wind_from_grid_deg = run->weather.wind_from_grid_deg,
                           .windy = run->weather.windy,
                           .perimeter_formats = def->perimeters,
                           .title = title,
                           .subtitle = subtitle,
                           .wind = run->weather.wind_label,
                           .caveats = run->caveats->str};
    const bb_extent frame = bb_burn_sheet_frame(&sheet, 1.3);
    g_auto(OGRGeometryH) roads = barriers_in(run->barriers, BB_BARRIER_ROAD, frame);
    g_auto(OGRGeometryH) water = barriers_in(run->barriers, BB_BARRIER_WATER, frame);
    sheet.roads = roads;
    sheet.water = water;
    set_figures(run, sheet.figures);
    return bb_burn_sheet_write(&sheet, folder, def->progress, err);
}

// On the project's cells, each by the ground at its centre. Release the cells with g_free.
static bb_db_scar scar_of(const bb_burn *burn, bb_grid map) {
    bb_extent burned = bb_no_extent();
    for (size_t cell = 0; cell < bb_grid_cells(burn->grid); cell++) {
        if (!burn->fire_type[cell]) continue;
        const bb_map_point at = bb_cell_centre(burn->grid, cell);
        const bb_extent point = {at.east_m, at.north_m, at.east_m, at.north_m};
        burned = bb_extent_joined(burned, bb_extent_grown(point, burn->grid.cell_m / 4));
    }
    if (burned.west_m > burned.east_m) return (bb_db_scar){0};
    const bb_grid_part part = bb_grid_touched(map, burned);
    const bb_db_scar scar = {part.column, part.row, part.grid.nx, part.grid.ny,
                             g_new0(bb_db_scarred, bb_grid_cells(part.grid))};
    for (size_t cell = 0, under; cell < bb_grid_cells(part.grid); cell++) {
        if (!bb_cell_under(burn->grid, part.grid, cell, &under) || !burn->fire_type[under]) continue;
        scar.cells[cell] = (bb_db_scarred){
            (uint8_t)fminf(1.5f + bb_calm_scorch_m(burn->intensity_kw_m[under]) / BB_SCAR_STEP_M, UINT8_MAX),
            (uint8_t)lroundf(100 * burn->canopy_loss_frac[under])};
    }
    return scar;
}

// With more digits than a report's only if those would move a number, as of a place copied from a GIS.
static bb_status settings_to_text(const json_t *settings, char **text, bb_error *err) {
    const bb_status status = bb_report_to_text(settings, text, err);
    json_auto_t *read = status == BB_OK ? json_loads(*text, 0, NULL) : NULL;
    if (status != BB_OK || json_equal(read, settings)) return status;
    bb_free_text(*text);
    *text = json_dumps(settings, JSON_INDENT(2) | JSON_REAL_PRECISION(17));
    return *text ? BB_OK : bb_out_of_memory(err, "the record of the fire");
}

static bb_status add_record(bb_run_state *run, bb_db *db, bb_error *err) {
    bb_db_perimeter perimeters[BB_MAX_CLASSES];
    bb_time_text starts[BB_MAX_CLASSES], ends[BB_MAX_CLASSES];
    for (int i = 0; i < run->perimeters.count; i++) {
        const bb_perimeter *traced = &run->perimeters.items[i];
        starts[i] = bb_format_time(run->weather.start, traced->time_s);
        ends[i] = bb_format_time(run->weather.start, traced->until_s);
        perimeters[i] = (bb_db_perimeter){traced->outline, traced->time_s / 60, traced->area_ha,
                                          starts[i].text, ends[i].text};
    }
    char *settings = NULL, *summary = NULL;
    bb_status status = settings_to_text(json_object_get(run->report, "settings"), &settings, err);
    if (status == BB_OK) status = bb_report_to_text(run->report, &summary, err);
    const bb_db_run record = {.model = bb_fire_model_name(run->def->fire.model),
                              .plan = run->def->plan,
                              .burned_ha = json_number_value(json_object_get(run->report, "burned_ha")),
                              .simulated_s = run->burn.simulated_s,
                              .settings_json = settings,
                              .summary_json = summary,
                              .perimeters = perimeters,
                              .perimeter_count = run->perimeters.count,
                              .trees = run->burn.tree_fates ? &g_array_index(run->trees, bb_tree, 0) : NULL,
                              .fates = run->burn.tree_fates,
                              .tree_count = run->burn.tree_fates ? run->trees->len : 0,
                              .scar = scar_of(&run->burn, bb_db_grid(db))};
    int64_t id = 0;
    if (status == BB_OK) status = bb_project_record_run(db, &record, &id, err);
    if (status == BB_OK) status = bb_db_add_run_files(db, id, run->files, err);
    if (status == BB_OK) status = bb_db_ready_to_commit(db, err);
    if (status == BB_OK) json_object_set_new(run->report, "run_id", json_integer(id));
    g_free(record.scar.cells);
    bb_free_text(settings);
    bb_free_text(summary);
    return status;
}

bb_status bb_run_reopen_project(const bb_run_state *run, bb_db **db, bb_error *err) {
    g_autofree char *import_report = NULL;
    bb_status status = bb_project_open(run->def->project, BB_DB_WRITE, &run->forest, db, err);
    if (status == BB_OK) status = bb_db_read_import_report(*db, &import_report, err);
    if (status != BB_OK || g_strcmp0(import_report, run->import_report) == 0) return status;
    return bb_fail(err, BB_BAD_INPUT, "%s was replaced while the fire burned; run the command again",
                   run->def->project);
}

bb_status bb_run_forgo_record(bb_run_state *run, bb_status status, bb_db **db) {
    if (status != BB_LOCKED) return status;
    g_clear_pointer(db, bb_db_close);
    bb_report_warn(run->report,
                   "Another program locked %s meanwhile, so these results are not recorded in it.",
                   run->def->project);
    return BB_OK;
}

static bb_status write_summary(const bb_run_state *run, const char *folder, bb_error *err) {
    char *text = NULL;
    bb_status status = bb_report_to_text(run->report, &text, err);
    if (status == BB_OK) status = bb_write_text(folder, "summary", "json", text, err);
    bb_free_text(text);
    return status;
}

// The commit comes last, because it is the one step that cannot be undone.
bb_status bb_run_deliver(bb_run_state *run, bb_error *err) {
    const bool records = !run->def->no_record;
    g_auto(bb_out_folder) folder = run->folder;
    run->folder = (bb_out_folder){0};
    g_autoptr(bb_db) db = NULL;
    bb_status status = folder.draft ? BB_OK : bb_out_folder_begin(run->def->out, &folder, err);
    if (status == BB_OK) status = write_maps(run, folder.draft, err);
    if (status == BB_OK && records) status = bb_run_reopen_project(run, &db, err);
    if (status == BB_OK && records) status = add_record(run, db, err);
    status = bb_run_forgo_record(run, status, &db);
    if (status == BB_OK) status = write_summary(run, folder.draft, err);
    if (status == BB_OK) status = bb_report_progress(run->def->progress, "saving", 1, err);
    if (status == BB_OK) status = bb_out_folder_publish(&folder, err);
    if (status == BB_OK && db) status = bb_db_commit(db, err);
    if (status == BB_OK) bb_out_folder_keep(&folder);
    return status;
}

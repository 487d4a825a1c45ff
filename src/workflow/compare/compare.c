// The `compare` command. Whatever can be refused is refused before the first fire is lit.
#include "backburn/backburn.h"
#include "gis/geometry.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"

bb_compare_def bb_default_compare_def(void) {
    return (bb_compare_def){.fires = bb_default_fires_def(),
                            .fire = bb_default_fire_def(),
                            .asset_distance_m = 50,
                            .segment_m = 250,
                            .upkeep_below_pct = 50};
}

void bb_comparison_clear(bb_comparison *comparison) {
    for (int forest = 0; forest < BB_FORESTS; forest++) bb_tally_free(&comparison->tallies[forest]);
    bb_terrain_wind_free(&comparison->terrain_wind);
    bb_fire_draws_free(comparison->draws);
    bb_assets_free(&comparison->assets);
    bb_compare_free_plans(comparison);
    bb_forest_stock_free(comparison->stock);
    if (comparison->lineage) g_array_unref(comparison->lineage);
    bb_run_state_clear(&comparison->untreated);
}

static json_t *optional_settings(const bb_compare_def *def) {
    static const char *const rankings[] = {"area", "assets", "loss", "buildings"};
    json_t *plans = def->plans ? json_array() : json_null();
    for (int i = 0; def->plans && def->plans[i]; i++)
        json_array_append_new(plans, bb_json_text(def->plans[i]));
    return json_pack("{so ss sf sf sb sb sf}", "plans", plans, "rank_by", rankings[def->rank_by],
                     "asset_distance_m", def->asset_distance_m, "segment_m", def->segment_m,
                     "no_canopy_check", def->no_canopy_check, "no_fading", def->no_fading, "upkeep_below_pct",
                     def->upkeep_below_pct);
}

static bb_status take_settings(const bb_compare_def *def, bool needs_folder, json_t *report, bb_error *err) {
    if (!def->project) return bb_fail(err, BB_BAD_USAGE, "give the project");
    if (def->out ? !*def->out : needs_folder)
        return bb_fail(err, BB_BAD_USAGE, "give a folder for the results, as --out FOLDER");
    if (!(def->asset_distance_m >= 0 && def->asset_distance_m <= BB_MAX_ASSET_DISTANCE_M))
        return bb_fail(err, BB_BAD_INPUT, "--asset-distance is %g; give a value from 0 to %g m",
                       def->asset_distance_m, BB_MAX_ASSET_DISTANCE_M);
    if (!(def->segment_m >= 30 && def->segment_m <= 1e6))
        return bb_fail(err, BB_BAD_INPUT, "--segment-length is %g; give a value from 30 m to 1000 km",
                       def->segment_m);
    if (!(def->upkeep_below_pct >= 1 && def->upkeep_below_pct <= 100))
        return bb_fail(err, BB_BAD_INPUT, "--upkeep-below is %g; give 1 to 100 percent",
                       def->upkeep_below_pct);
    if (def->fire.focus) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--focus is for one fire; use 'backburn run', or compare with --model coupled and the "
                       "polygon as --window");
    }
    bb_status status = bb_fire_check_settings(&def->fire, report, err);
    if (status == BB_OK) status = bb_fires_check_settings(&def->fires, &def->fire, err);
    if (status != BB_OK) return status;
    const bb_compare_def untouched = bb_default_compare_def();
    json_object_set_new(
        report, "settings",
        json_pack("{so so}", "project", bb_json_text(def->project), "out", bb_json_text(def->out)));
    json_object_set_new(report, "defaults", json_array());
    bb_report_settings(report, optional_settings(def), optional_settings(&untouched));
    bb_fire_report_settings(&def->fire, report);
    return BB_OK;
}

static bb_status read_assets(bb_comparison *comparison, bb_db *db, bb_error *err) {
    const bb_compare_def *def = comparison->def;
    const bb_status status =
        bb_assets_read(db, def->asset_distance_m, &comparison->assets, comparison->untreated.report, err);
    if (status != BB_OK || comparison->assets.count > 0 || def->rank_by == BB_RANK_BY_AREA ||
        def->rank_by == BB_RANK_BY_BUILDINGS)
        return status;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no assets to rank the plans by; add them with 'backburn import PROJECT --assets "
                   "FILE', or use --rank-by area",
                   def->project);
}

static bb_status read_buildings(bb_comparison *comparison, bb_db *db, bb_error *err) {
    const bb_compare_def *def = comparison->def;
    bb_run_state *untreated = &comparison->untreated;
    const bool burns_them = def->fire.model != BB_MODEL_COUPLED;
    const bb_status status = burns_them ? bb_buildings_read(db, &untreated->buildings, untreated->report, err)
                                        : bb_buildings_leave_out(db, untreated->report, err);
    if (untreated->buildings.count > 0 && def->fire.weather.burn_period)
        bb_report_warn(untreated->report, "%s", BB_BURN_PERIOD_CAVEAT);
    if (status != BB_OK || untreated->buildings.count > 0 || def->rank_by != BB_RANK_BY_BUILDINGS)
        return status;
    if (!burns_them) {
        return bb_fail(
            err, BB_BAD_USAGE,
            "buildings do not burn in the model `coupled`; use --model front, or another --rank-by");
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no buildings to rank the plans by; add them with 'backburn import PROJECT "
                   "--buildings FILE', or use --rank-by area",
                   def->project);
}

static bool has_assumed_canopy(const bb_run_state *untreated) {
    json_auto_t *import = json_loads(untreated->import_report ? untreated->import_report : "{}", 0, NULL);
    return g_strcmp0(json_string_value(json_object_get(import, "canopy")), "legend") == 0 ||
           json_is_true(json_object_get(import, "canopy_partly_assumed"));
}

bool bb_comparison_checks_canopy(const bb_comparison *comparison) {
    return has_assumed_canopy(&comparison->untreated) && !comparison->def->no_canopy_check &&
           comparison->def->fire.model != BB_MODEL_CELLS;
}

// As it would be in the middle of the map, without its trees. Each fire's own is checked when it is lit.
static bb_status check_window(const bb_fire_def *fire, bb_db *db, bb_error *err) {
    bb_extent wanted;
    bb_grid window;
    const bb_status status =
        bb_coupled_wanted_window(fire, bb_db_crs_wkt(db), bb_grid_extent(bb_db_grid(db)), &wanted, err);
    return status == BB_OK
               ? bb_coupled_window_on(bb_db_grid(db), bb_db_path(db), fire, wanted, &window, &(bool){0}, err)
               : status;
}

static bb_status read_project(bb_comparison *comparison, bb_error *err) {
    bb_run_state *untreated = &comparison->untreated;
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_run_open_project(untreated, &db, err);
    if (status != BB_OK) return status;
    untreated->grid = bb_db_grid(db);
    if (comparison->def->fire.model == BB_MODEL_COUPLED)
        status = check_window(&comparison->def->fire, db, err);
    if (status == BB_OK) status = bb_run_read_ignition(untreated, db, err);
    if (status == BB_OK)
        status = bb_project_lineage(db, untreated->forest.plan_year, &comparison->lineage, err);
    if (status == BB_OK && !comparison->memory.threads) status = bb_compare_check_memory(comparison, db, err);
    if (status == BB_OK) status = bb_run_read_land(untreated, db, err);
    if (status == BB_OK) status = bb_run_front_prepare(untreated, db, err);
    if (status == BB_OK) status = bb_compare_read_plans(comparison, db, err);
    if (status == BB_OK) status = bb_compare_read_stock(comparison, db, err);
    if (status == BB_OK) status = read_buildings(comparison, db, err);
    return status == BB_OK ? read_assets(comparison, db, err) : status;
}

static bb_status start_tallies(bb_comparison *comparison, bb_error *err) {
    comparison->forest_count =
        bb_comparison_checks_canopy(comparison) && comparison->plan_count > 1 ? BB_FORESTS : 1;
    comparison->fires = bb_fire_draws_count(comparison->draws);
    g_autofree const bb_stretches **stretches = g_new(const bb_stretches *, comparison->plan_count);
    for (int plan = 0; plan < comparison->plan_count; plan++)
        stretches[plan] = &comparison->plans[plan].stretches;
    bb_status status = BB_OK;
    for (int forest = 0; status == BB_OK && forest < comparison->forest_count; forest++) {
        status = bb_tally_init(&comparison->tallies[forest], bb_grid_cells(comparison->untreated.grid),
                               comparison->fires, stretches, comparison->plan_count, comparison->assets.map,
                               comparison->untreated.buildings.count,
                               forest == BB_AS_IMPORTED && !comparison->is_earlier_year, err);
    }
    comparison->tallies[BB_AS_IMPORTED].carbon_killed_t = bb_carbon_killed_t;
    comparison->tallies[BB_AS_IMPORTED].user = comparison;
    return status;
}

// `auto` keeps the landscape model on the CPU: no card has yet been measured beside it.
static bb_status choose_device(bb_comparison *comparison, bb_error *err) {
    const bb_fire_def *fire = &comparison->def->fire;
    if (fire->model != BB_MODEL_FRONT || fire->backend != BB_RUN_ON_CUDA) return BB_OK;
    bb_device *device = NULL;
    const bb_status status = bb_device_create(bb_fire_backend(fire), fire->threads, &device, err);
    comparison->burns_on_device = status == BB_OK && comparison->untreated.buildings.count == 0;
    if (comparison->burns_on_device)
        comparison->untreated.backend = bb_device_name(device);
    else if (status == BB_OK)
        bb_report_warn(comparison->untreated.report,
                       "Fires among buildings burn on the CPU, so --backend cuda was not used.");
    bb_device_destroy(device);
    return status;
}

bb_status bb_comparison_prepare(bb_comparison *comparison, bb_error *err) {
    const bb_compare_def *def = comparison->def;
    bb_run_state *untreated = &comparison->untreated;
    bb_status status = take_settings(def, !comparison->is_unsaved, untreated->report, err);
    if (status != BB_OK) return status;
    bb_gis_init();
    // A proposal has been searched for already, so it is too late to refuse.
    if (bb_leads_comparison(comparison) && !def->no_record && !comparison->proposal)
        status = bb_check_recordable(def->project, err);
    if (status == BB_OK && bb_leads_comparison(comparison) && def->out)
        status = bb_out_folder_check(def->out, err);
    if (status == BB_OK) status = read_project(comparison, err);
    if (status == BB_OK) status = choose_device(comparison, err);
    if (status == BB_OK && def->fires.ignition_count > 0) status = bb_run_light_ignition(untreated, err);
    if (status == BB_OK) {
        status = bb_fire_draws_prepare(&def->fires, &def->fire, &untreated->fuel_map, untreated->land.crs_wkt,
                                       &untreated->ground.ground.barriers, &untreated->buildings,
                                       untreated->lit ? bb_geometry_extent(untreated->ignition)
                                                      : bb_grid_extent(untreated->grid),
                                       &comparison->draws, untreated->report, err);
    }
    if (status == BB_OK && def->fire.model == BB_MODEL_COUPLED)
        status = bb_compare_coupled_prepare(comparison, err);
    if (status == BB_OK && def->fire.weather.terrain_wind && def->fire.model != BB_MODEL_COUPLED)
        status = bb_terrain_wind_solve(&untreated->land, BB_BACKEND_CPU, def->fire.threads, def->progress,
                                       &comparison->terrain_wind, err);
    if (status == BB_OK) status = start_tallies(comparison, err);
    return status == BB_OK && !comparison->memory.threads ? bb_compare_share_memory(comparison, err) : status;
}

const bb_lit_point *bb_comparison_given_starts(const bb_comparison *comparison, size_t *count) {
    const GArray *lit = comparison->untreated.lit, *points = bb_fire_draws_points(comparison->draws);
    *count = lit ? lit->len : points ? MIN(points->len, (guint)comparison->fires) : 0;
    return *count ? (const bb_lit_point *)(lit ? lit : points)->data : NULL;
}

// The verdict comes first.
void bb_comparison_summarise(bb_comparison *comparison, json_t *earlier, double compute_s) {
    const bb_compare_def *def = comparison->def;
    bb_run_state *untreated = &comparison->untreated;
    json_auto_t *details = untreated->report;
    untreated->report =
        json_pack("{sn ss ss ss sI si sO sI sO}", "verdict", "version", bb_version(), "model",
                  bb_fire_model_name(def->fire.model), "backend", untreated->backend, "seed",
                  (json_int_t)def->fire.seed, "fires", comparison->fires, "rank_by",
                  json_object_get(json_object_get(details, "settings"), "rank_by"), "asset_count",
                  (json_int_t)comparison->assets.count, "warnings", json_object_get(details, "warnings"));
    json_object_set_new(untreated->report, "building_count",
                        json_integer((json_int_t)untreated->buildings.count));
    bb_compare_add_figures(comparison);
    bb_compare_add_verdict(comparison);
    bb_compare_add_fading(comparison, earlier);
    json_object_update(untreated->report, details);
    bb_run_repeat_import_assumptions(untreated);
    const bb_memory_share *memory = &comparison->memory;
    if (memory->threads < memory->wanted_threads) {
        bb_report_warn(untreated->report,
                       "Only %d of %d threads were used, since all would need %s. The results are the same.",
                       memory->threads, memory->wanted_threads, memory->wanted.words);
    }
    json_object_set_new(untreated->report, "compute_s", bb_json_number(compute_s, 3));
    json_object_set_new(untreated->report, "threads", json_integer(comparison->threads));
    if (comparison->burns_on_device) {
        json_object_set_new(untreated->report, "burns",
                            json_pack("{sI sI}", "on_device", (json_int_t)comparison->burns.on_device,
                                      "on_cpu", (json_int_t)comparison->burns.on_host));
    }
    json_object_set_new(untreated->report, "processes", json_integer(MAX(def->cluster.size, 1)));
    json_object_set_new(untreated->report, "peak_memory_mb", bb_json_number(bb_peak_memory_mb(), 0));
}

void bb_comparison_begin(const bb_compare_def *def, bb_comparison *comparison) {
    *comparison = (bb_comparison){.def = def,
                                  .untreated_def = {.project = def->project,
                                                    .ignitions = def->fires.ignitions,
                                                    .ignition_count = def->fires.ignition_count,
                                                    .fire = def->fire},
                                  .untreated = {.def = &comparison->untreated_def,
                                                .report = bb_report_new(),
                                                .caveats = g_string_new(NULL),
                                                .backend = "cpu"}};
    // Named ignitions are checked as the landscape model lights them, whichever burns them.
    if (def->fire.model == BB_MODEL_COUPLED) comparison->untreated_def.fire.model = BB_MODEL_FRONT;
}

// Each year that is done is saved, so that --resume does not burn it again.
static bb_status burn_earlier_years(const bb_comparison *latest, json_t *rows, bb_error *err) {
    const bool leads = bb_leads_comparison(latest);
    if (latest->def->no_fading || latest->plan_count < 2 || latest->lineage->len < 2) return BB_OK;
    bb_status status = leads ? bb_compare_save(latest, bb_compare_fingerprint(latest), err) : BB_OK;
    for (guint n = 0; n + 1 < latest->lineage->len; n++) {
        bb_compare_def def = *latest->def;
        def.fire.forest = g_array_index(latest->lineage, bb_forest_time, n);
        def.no_canopy_check = def.no_record = true;
        g_auto(bb_comparison) year = {0};
        bb_comparison_begin(&def, &year);
        year.is_earlier_year = true;
        year.memory = latest->memory;
        status = bb_compare_burn(&year, status == BB_OK ? bb_comparison_prepare(&year, err) : status, err);
        if (status != BB_OK || !year.has_finished) return status;
        if (leads) bb_compare_add_year(&year, rows);
        if (leads && n + 2 < latest->lineage->len)
            status = bb_compare_save(&year, bb_compare_fingerprint(&year), err);
    }
    return status;
}

bb_status bb_compare(const bb_compare_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    g_auto(bb_comparison) comparison = {0};
    bb_comparison_begin(def, &comparison);
    if (report) *report = NULL;
    bb_status status = bb_comparison_prepare(&comparison, err);
    g_autoptr(GTimer) timer = g_timer_new();
    json_auto_t *earlier = json_array();
    status = bb_compare_burn(&comparison, status, err);
    if (status == BB_OK && comparison.has_finished) status = burn_earlier_years(&comparison, earlier, err);
    if (status != BB_OK || !bb_leads_comparison(&comparison)) return status;
    bb_comparison_summarise(&comparison, earlier, g_timer_elapsed(timer, NULL));
    g_autoptr(bb_db) db = NULL;
    status = bb_compare_deliver(&comparison, &db, err);
    if (status != BB_OK) return status;
    bb_compare_forget_saved(&comparison);
    return bb_report_to_text(comparison.untreated.report, report, err);
}

// The info command: what a project holds.
#include "backburn/project.h"
#include "db/forest.h"
#include "db/fuel_models.h"
#include "db/runs.h"
#include "gis/crs.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/plan/report.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/assets.h"
#include "src/workflow/scene/barriers.h"
#include "src/workflow/scene/buildings.h"

enum { POINTS_ALONG_AN_EDGE = 21 };

static json_t *box_of(const double box[4], int decimals) {
    return json_pack("{s:o, s:o, s:o, s:o}", "west", bb_json_number(box[0], decimals), "south",
                     bb_json_number(box[1], decimals), "east", bb_json_number(box[2], decimals), "north",
                     bb_json_number(box[3], decimals));
}

static bb_status report_map(const bb_db *db, json_t *report, bb_error *err) {
    const bb_grid grid = bb_db_grid(db);
    const bb_extent map = bb_grid_extent(grid);
    g_auto(OGRCoordinateTransformationH) to_lonlat = NULL;
    const bb_status status = bb_crs_transform(bb_db_crs_wkt(db), BB_CRS_LONLAT, &to_lonlat, err);
    if (status != BB_OK) return status;
    double lonlat[4] = {NAN, NAN, NAN, NAN};
    OCTTransformBounds(to_lonlat, map.west_m, map.south_m, map.east_m, map.north_m, &lonlat[0], &lonlat[1],
                       &lonlat[2], &lonlat[3], POINTS_ALONG_AN_EDGE);
    g_autofree char *crs_name = bb_crs_name(bb_db_crs_wkt(db));
    json_object_set_new(report, "crs_wkt", bb_json_text(bb_db_crs_wkt(db)));
    json_object_set_new(report, "grid",
                        json_pack("{s:o, s:i, s:i, s:o}", "crs", bb_json_text(crs_name), "columns", grid.nx,
                                  "rows", grid.ny, "cell_m", bb_json_number(grid.cell_m, 6)));
    json_object_set_new(report, "extent_m",
                        box_of((double[]){map.west_m, map.south_m, map.east_m, map.north_m}, 3));
    json_object_set_new(report, "extent_lonlat", box_of(lonlat, 5));
    return BB_OK;
}

static bb_status report_forest(bb_db *db, json_t *report, bb_error *err) {
    const bb_plot_grid plots = bb_db_plot_grid(db);
    g_autofree bb_stand *stands = NULL;
    size_t stand_count = 0;
    double outline_cell_m = NAN;
    bb_status status = bb_db_read_stands(db, &stands, &stand_count, err);
    if (status == BB_OK) status = bb_db_read_outline_cell(db, &outline_cell_m, err);
    json_object_set_new(report, "stands", json_integer((json_int_t)stand_count));
    json_object_set_new(report, "stand_outline_cell_m", bb_json_number(outline_cell_m, 6));
    json_object_set_new(report, "plots", json_integer((json_int_t)plots.nx * plots.ny));
    json_object_set_new(report, "plot_side_m", bb_json_number(plots.side_m, 6));
    if (status == BB_OK) status = bb_project_report_states(db, report, err);
    return status == BB_OK ? bb_project_report_stored(db, report, err) : status;
}

static bb_status report_barriers(bb_db *db, bb_barrier_kind kind, json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_barrier_rows_new();
    const bb_status status = bb_db_read_barriers(db, kind, bb_grid_extent(bb_db_grid(db)), rows, err);
    json_t *summary = json_object();
    bb_barriers_measure(rows, summary);
    json_object_set_new(report, bb_barrier_layer(kind), summary);
    return status;
}

static bb_status report_assets(bb_db *db, json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_asset_rows_new();
    const bb_status status = bb_db_read_assets(db, rows, err);
    json_t *summary = json_object();
    bb_assets_measure(rows, summary);
    json_object_set_new(report, "assets", summary);
    return status;
}

static bb_status report_buildings(bb_db *db, json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_building_rows_new();
    const bb_status status = bb_db_read_buildings(db, rows, err);
    json_t *summary = json_object();
    bb_buildings_measure(rows, summary);
    json_object_set_new(report, "buildings", summary);
    return status;
}

// A model that an edit has spoilt stops a run, but must not hide the rest of the project.
static void report_fuel_models(bb_db *db, json_t *report) {
    bb_custom_fuels custom;
    bb_error fault;
    if (bb_db_read_fuel_models(db, &custom, &fault) != BB_OK) bb_report_warn(report, "%s", fault.message);
    json_t *rows = json_array();
    for (size_t i = 0; i < custom.count; i++) {
        const bb_fuel_model *model = &custom.models[i];
        json_array_append_new(rows, json_pack("{s:i, s:o, s:o}", "number", model->number, "code",
                                              bb_json_text(model->code), "name", bb_json_text(model->name)));
    }
    json_object_set_new(report, "fuel_models", rows);
    free(custom.models);
}

static bb_status report_import(bb_db *db, json_t *report, bb_error *err) {
    g_autofree char *text = NULL;
    const bb_status status = bb_db_read_import_report(db, &text, err);
    if (status != BB_OK) return status;
    json_t *import = json_loads(text, 0, NULL);
    if (!import) bb_report_warn(report, "%s: the import's report is damaged, and left out", bb_db_path(db));
    json_object_set_new(report, "import", import ? import : json_null());
    json_array_extend(json_object_get(report, "warnings"), json_object_get(import, "warnings"));
    return BB_OK;
}

static void report_run(const bb_db_run_brief *run, void *runs) {
    json_array_append_new(
        runs, json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:I}", "id", (json_int_t)run->id, "recorded_at",
                        bb_json_text(run->recorded_at), "model", bb_json_text(run->model), "plan",
                        bb_json_text(run->plan ? run->plan : BB_BASELINE), "burned_ha",
                        bb_json_number(run->burned_ha, 4), "simulated_s", bb_json_number(run->simulated_s, 1),
                        "trees_reached", (json_int_t)run->trees_reached));
}

bb_status bb_info(const char *project, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    bb_gis_init();
    g_autoptr(bb_db) db = NULL;
    bb_status status = bb_project_open(project, BB_DB_READ, NULL, &db, err);
    if (status != BB_OK) return status;
    json_auto_t *result = bb_report_new();
    json_auto_t *runs = json_array();
    json_object_set_new(result, "project", bb_json_text(project));
    json_object_set_new(result, "format_version", json_integer(bb_db_schema_version(db)));
    status = report_map(db, result, err);
    if (status == BB_OK) status = report_forest(db, result, err);
    for (int kind = 0; kind < BB_BARRIER_KINDS && status == BB_OK; kind++) {
        status = report_barriers(db, kind, result, err);
    }
    if (status == BB_OK) status = report_assets(db, result, err);
    if (status == BB_OK) status = report_buildings(db, result, err);
    if (status == BB_OK) report_fuel_models(db, result);
    if (status == BB_OK) status = report_import(db, result, err);
    if (status == BB_OK) status = bb_plan_report_all(db, result, err);
    if (status == BB_OK) status = bb_db_each_run(db, report_run, runs, err);
    json_object_set(result, "runs", runs);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}

// What a comparison leaves behind: its folder of outputs, and its record in the project.
#include <errno.h>

#include "backburn/backburn.h"
#include "db/runs.h"
#include "gis/crs.h"
#include "gis/write.h"
#include "src/workflow/common/csv.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"

// One of the report's lists, unless it is empty.
static bb_status write_rows(const bb_comparison *comparison, const char *name, const char *folder,
                            bb_error *err) {
    const json_t *rows = json_object_get(comparison->untreated.report, name);
    if (json_array_size(rows) == 0) return BB_OK;
    g_autoptr(GString) table = g_string_new(NULL);
    bb_csv_append(table, json_array_get(rows, 0), true);
    for (size_t n = 0; n < json_array_size(rows); n++) bb_csv_append(table, json_array_get(rows, n), false);
    return bb_write_text(folder, name, "csv", table->str, err);
}

// The columns that are the same under every plan. Named ignitions are placed at the first.
static json_t *drawn_columns(const bb_comparison *comparison, int fire, bb_weather_period *room,
                             OGRCoordinateTransformationH to_degrees) {
    const bb_run_state *untreated = &comparison->untreated;
    const bb_drawn_fire drawn = bb_draw_fire(comparison->draws, fire, room);
    const bb_vector at = untreated->lit ? g_array_index(untreated->lit, bb_lit_point, 0).at : drawn.at;
    double x = untreated->grid.west_m + at.x * untreated->grid.cell_m,
           y = untreated->grid.north_m - at.y * untreated->grid.cell_m;
    if (!OCTTransform(to_degrees, 1, &x, &y, NULL)) x = y = NAN;
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    return json_pack(
        "{sn si so so so so so so}", "plan", "fire", fire + 1, "lon", bb_json_number(x, 7), "lat",
        bb_json_number(y, 7), "wind_km_h", bb_json_number(drawn.wind_10m_m_s * BB_KM_H_PER_M_S, 4),
        "wind_from_deg", bb_json_number(drawn.wind_from_deg, 4), "dead_1h_pct",
        bb_json_number(drawn.dead_1h_pct, 2), "start",
        isnan(drawn.start_s) ? json_null() : json_string(bb_format_time(epoch, drawn.start_s).text));
}

static void set_results(json_t *row, const bb_comparison *comparison, int plan, int fire) {
    const bb_fire_row *result = &comparison->tallies[BB_AS_IMPORTED].plans[plan].rows[fire];
    const bool has_assets = comparison->assets.count > 0;
    json_object_set_new(row, "plan", bb_json_text(comparison->plans[plan].name));
    json_object_set_new(row, "burned_ha", bb_json_number(result->burned_ha, 4));
    json_object_set_new(row, "crown_ha", bb_json_number(result->crown_ha, 4));
    json_object_set_new(row, "assets_reached",
                        has_assets ? json_integer(result->assets_reached) : json_null());
    json_object_set_new(row, "loss", bb_json_number(has_assets ? result->loss : NAN, 3));
    json_object_set_new(row, "buildings_lost",
                        comparison->untreated.buildings.count ? json_integer(result->buildings_lost)
                                                              : json_null());
    json_object_set_new(row, "touched", json_integer(result->touched));
    json_object_set_new(row, "reached_edge", json_integer(result->reached_edge));
    json_object_set_new(row, "carbon_fire_t", bb_json_number(result->carbon_t, 2));
}

// A fire at a time, so that memory does not grow with their number.
static bb_status write_fires(const bb_comparison *comparison, const char *folder, bb_error *err) {
    g_auto(OGRCoordinateTransformationH) to_degrees = NULL;
    const bb_status status =
        bb_crs_transform(comparison->untreated.land.crs_wkt, BB_CRS_LONLAT, &to_degrees, err);
    if (status != BB_OK) return status;
    g_autofree char *path = bb_file_in(folder, "fires", "csv");
    FILE *file = fopen(path, "w");
    if (!file) return bb_write_failed(path, g_strerror(errno), err);
    bb_weather_period *room = g_new(bb_weather_period, bb_fire_draws_most_periods(comparison->draws) + 1);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int fire = 0; fire < comparison->fires; fire++) {
        json_auto_t *row = drawn_columns(comparison, fire, room, to_degrees);
        for (int plan = 0; plan < comparison->plan_count; plan++) {
            set_results(row, comparison, plan, fire);
            if (fire + plan == 0) bb_csv_append(lines, row, true);
            bb_csv_append(lines, row, false);
        }
        fputs(lines->str, file);
        g_string_truncate(lines, 0);
    }
    g_free(room);
    const bool failed = ferror(file);
    return fclose(file) != 0 || failed ? bb_write_failed(path, g_strerror(errno), err) : BB_OK;
}

static bb_sheet_plan sheet_plan(const bb_comparison *comparison, int number, float *burned_ha) {
    const bb_compared_plan *plan = &comparison->plans[number];
    const bb_plan_tally *sums = &comparison->tallies[BB_AS_IMPORTED].plans[number];
    for (int fire = 0; fire < comparison->fires; fire++) burned_ha[fire] = sums->rows[fire].burned_ha;
    for (guint n = 0; n < plan->segments->len; n++) {
        bb_sheet_segment *segment = &g_array_index(plan->segments, bb_sheet_segment, n);
        for (int outcome = 0; outcome < BB_OUTCOMES; outcome++)
            segment->reached += segment->outcomes[outcome] = (int)sums->by_stretch[n].outcomes[outcome];
        segment->mean_flame_m = bb_stretch_mean_flame_m(&sums->by_stretch[n]);
        segment->p90_flame_m = bb_stretch_flame_percentile_m(&sums->by_stretch[n], 90);
    }
    return (bb_sheet_plan){.name = plan->name,
                           .change = number ? sums->cells : NULL,
                           .treated = plan->shape.area,
                           .burned_ha = burned_ha,
                           .segments = (const void *)plan->segments->data,
                           .segment_count = plan->segments->len,
                           .asset_fires = sums->by_asset,
                           .building_fires = sums->by_building};
}

static bb_status write_sheet(const bb_comparison *comparison, const char *folder, bb_error *err) {
    g_autofree bb_sheet_plan *plans = g_new(bb_sheet_plan, comparison->plan_count);
    float *burned_ha = g_new(float, (size_t)comparison->plan_count * comparison->fires);
    for (int plan = 0; plan < comparison->plan_count; plan++)
        plans[plan] = sheet_plan(comparison, plan, burned_ha + (size_t)plan * comparison->fires);
    g_autofree bb_sheet_asset *assets = g_new(bb_sheet_asset, comparison->assets.count);
    for (size_t n = 0; n < comparison->assets.count; n++) {
        const bb_asset *asset = &comparison->assets.items[n];
        assets[n] = (bb_sheet_asset){asset->geometry, asset->id, asset->name, asset->value};
    }
    const bb_compare_sheet sheet = {.land = &comparison->untreated.land,
                                    .true_north_deg = bb_fire_draws_true_north_deg(comparison->draws),
                                    .fires = comparison->fires,
                                    .baseline = comparison->tallies[BB_AS_IMPORTED].plans[0].cells,
                                    .plans = plans,
                                    .plan_count = comparison->plan_count,
                                    .assets = assets,
                                    .asset_count = comparison->assets.count,
                                    .buildings = comparison->untreated.buildings.items,
                                    .building_count = comparison->untreated.buildings.count,
                                    .summary = comparison->untreated.report};
    const bb_status status = bb_compare_sheet_write(&sheet, folder, comparison->def->progress, err);
    g_free(burned_ha);
    return status;
}

// The commit comes last, because it is the one step that cannot be undone.
bb_status bb_compare_deliver(bb_comparison *comparison, bb_db **db, bb_error *err) {
    const bool records = !comparison->def->no_record && (*db || !comparison->proposal);
    g_auto(bb_out_folder) folder = {0};
    g_autofree char *summary = NULL;
    bb_status status = bb_out_folder_begin(comparison->def->out, &folder, err);
    if (status == BB_OK) status = write_sheet(comparison, folder.draft, err);
    static const char *const tables[] = {"plans", "fading", "breaks", "benefit", "candidates"};
    for (size_t n = 0; status == BB_OK && n < G_N_ELEMENTS(tables); n++)
        status = write_rows(comparison, tables[n], folder.draft, err);
    if (status == BB_OK) status = write_fires(comparison, folder.draft, err);
    if (status == BB_OK) status = bb_report_to_text(comparison->untreated.report, &summary, err);
    if (status == BB_OK && records && !*db) status = bb_run_reopen_project(&comparison->untreated, db, err);
    if (status == BB_OK && records) status = bb_db_add_comparison(*db, summary, err);
    if (status == BB_OK && records) status = bb_db_ready_to_commit(*db, err);
    status = bb_run_forgo_record(&comparison->untreated, status, db);
    g_clear_pointer(&summary, g_free);
    if (status == BB_OK) status = bb_report_to_text(comparison->untreated.report, &summary, err);
    if (status == BB_OK) status = bb_write_text(folder.draft, "summary", "json", summary, err);
    if (status == BB_OK) status = bb_report_progress(comparison->def->progress, "saving", 1, err);
    if (status == BB_OK) status = bb_out_folder_publish(&folder, err);
    if (status == BB_OK && *db) status = bb_db_commit(*db, err);
    if (status == BB_OK) bb_out_folder_keep(&folder);
    return status;
}

// What a run's fire added up to, and what must be said beside it whichever model burned it.
#include <string.h>

#include "backburn/backburn.h"
#include "gis/crs.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/report.h"
#include "src/workflow/run/state.h"

enum { FIRE_ID_DIGITS = 12 };

#define CROWNED_FRAC 0.5f  // of a tree's foliage

void bb_run_caveat(bb_run_state *run, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (strstr(run->caveats->str, text)) return;
    bb_report_warn(run->report, "%s", text);
    g_string_append_printf(run->caveats, " %s", text);
}

static bb_burn_totals add_up(const bb_burn *burn, size_t tree_count) {
    bb_burn_totals totals = {0};
    size_t cells_of_type[G_N_ELEMENTS(totals.by_fire_type_ha)] = {0};
    const double cell_ha = burn->grid.cell_m * burn->grid.cell_m / 1e4;
    for (size_t cell = 0; cell < bb_grid_cells(burn->grid); cell++) {
        if (!isfinite(burn->arrival_s[cell])) continue;
        totals.burned_cells++;
        cells_of_type[burn->fire_type[cell]]++;
        totals.max_flame_length_m = fmax(totals.max_flame_length_m, burn->flame_length_m[cell]);
        totals.max_intensity_kw_m = fmax(totals.max_intensity_kw_m, burn->intensity_kw_m[cell]);
        totals.max_spread_m_s = fmax(totals.max_spread_m_s, burn->spread_m_s[cell]);
    }
    totals.burned_ha = (double)totals.burned_cells * cell_ha;
    for (size_t type = 0; type < G_N_ELEMENTS(cells_of_type); type++)
        totals.by_fire_type_ha[type] = (double)cells_of_type[type] * cell_ha;
    for (size_t tree = 0; burn->tree_fates && tree < tree_count; tree++) {
        totals.trees_reached += isfinite(burn->tree_fates[tree].reached_s) != 0;
        totals.trees_crowned += burn->tree_fates[tree].crown_burned_frac >= CROWNED_FRAC;
    }
    return totals;
}

// The longest flame of any one cell says little: it is where two fronts met. Rounded up to 0.1 m.
static double flame_length_p95_m(const bb_burn *burn) {
    enum { BINS_PER_M = 10, BINS = 300 * BINS_PER_M };
    size_t cells_in[BINS + 1] = {0}, shorter = 0, burned_cells = 0;
    for (size_t cell = 0; cell < bb_grid_cells(burn->grid); cell++) {
        if (!(burn->flame_length_m[cell] > 0)) continue;  // unburned, or inside an ignition's perimeter
        cells_in[(int)fmin(ceil((double)burn->flame_length_m[cell] * BINS_PER_M), BINS)]++;
        burned_cells++;
    }
    int bin = 0;
    while ((shorter += cells_in[bin]) * 100 < burned_cells * 95) bin++;
    return (double)bin / BINS_PER_M;
}

void bb_run_repeat_import_assumptions(bb_run_state *run) {
    json_auto_t *import = json_loads(run->import_report ? run->import_report : "{}", 0, NULL);
    json_t *assumptions = json_array();
    json_array_extend(assumptions, json_object_get(import, "assumptions"));
    json_object_set_new(run->report, "assumptions", assumptions);
    const char *canopy = json_string_value(json_object_get(import, "canopy"));
    if (run->forest.year > 0)
        bb_run_caveat(run, "This is the forest of year %d. %s", run->forest.year, BB_GROWTH_CAVEAT);
    if (json_is_true(json_object_get(import, "fuel_is_uniform")))
        bb_run_caveat(run, "One fuel model was assumed for all the ground, as no map of fuel was given.");
    if (run->def->fire.model == BB_MODEL_CELLS) return;
    if (g_strcmp0(canopy, "legend") == 0) {
        bb_run_caveat(run, "The canopy was assumed from land cover, not measured, and it decides whether the "
                           "fire reaches the crowns.");
    } else if (json_is_true(json_object_get(import, "canopy_partly_assumed"))) {
        bb_run_caveat(run, "Part of the canopy was assumed, not measured, and it decides whether the fire "
                           "reaches the crowns.");
    } else if (g_strcmp0(canopy, "none") == 0 && run->totals.trees_reached == 0) {
        bb_run_caveat(run, "The imported layers have no canopy, so no crown fire is possible.");
    }
}

static void add_caveats(bb_run_state *run) {
    const bb_burn *burn = &run->burn;

    if (burn->reached_edge)
        bb_run_caveat(run,
                      "The fire reached the edge of the simulated area, and might have burned on beyond it.");
    if (run->totals.burned_cells <= run->ignited_cells && run->totals.buildings_ignited == 0) {
        bb_run_caveat(run, "The fire never spread beyond the ground that was lit: the fuel is too moist or "
                           "sparse, ground that does not burn encloses it, or the run is too short.");
    }
    if (burn->simulated_s < run->def->fire.duration_s - 0.5) {
        bb_run_caveat(run, "The fire went out after %s of the %s asked for.",
                      bb_format_duration(burn->simulated_s).text,
                      bb_format_duration(run->def->fire.duration_s).text);
    }
}

// Of what a plan is put to: the ignitions, the weather and the seed.
static json_t *fire_id(const bb_run_state *run) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)&run->def->fire.seed, sizeof run->def->fire.seed);
    for (guint i = 0; i < run->ignition_parts->len; i++) {
        const bb_timed_place *part = &g_array_index(run->ignition_parts, bb_timed_place, i);
        const int bytes = OGR_G_WkbSize(part->geometry);
        g_autofree guchar *shape = g_malloc0(bytes);
        OGR_G_ExportToWkb(part->geometry, wkbNDR, shape);
        g_checksum_update(sum, shape, bytes);
        g_checksum_update(sum, (const guchar *)&part->start_s, sizeof part->start_s);
    }
    for (int n = 0; n < run->weather.series.count; n++) {
        const bb_weather_period *period = &run->weather.series.periods[n];
        g_checksum_update(sum, (const guchar *)&period->start_s, sizeof period->start_s);
        g_checksum_update(sum, (const guchar *)&period->weather, sizeof period->weather);
    }
    return json_stringn(g_checksum_get_string(sum), FIRE_ID_DIGITS);
}

static json_t *results(const bb_run_state *run) {
    const bb_burn_totals *totals = &run->totals;
    json_t *report = json_pack("{ss ss ss sI so}", "version", bb_version(), "model",
                               bb_fire_model_name(run->def->fire.model), "backend", run->backend, "seed",
                               (json_int_t)run->def->fire.seed, "plan",
                               bb_json_text(run->def->plan ? run->def->plan : BB_BASELINE));
    bb_plan_report_marks(report, &run->plan);
    json_object_set_new(report, "fire_id", fire_id(run));
    json_object_set_new(report, "run_id", json_null());
    json_object_set_new(report, "burned_ha", bb_json_number(totals->burned_ha, 4));
    json_object_set_new(report, "surface_ha", bb_json_number(totals->by_fire_type_ha[BB_FIRE_SURFACE], 4));
    json_object_set_new(report, "passive_crown_ha",
                        bb_json_number(totals->by_fire_type_ha[BB_FIRE_PASSIVE_CROWN], 4));
    json_object_set_new(report, "active_crown_ha",
                        bb_json_number(totals->by_fire_type_ha[BB_FIRE_ACTIVE_CROWN], 4));
    json_object_set_new(report, "p95_flame_length_m", bb_json_number(totals->p95_flame_length_m, 1));
    json_object_set_new(report, "max_flame_length_m", bb_json_number(totals->max_flame_length_m, 2));
    json_object_set_new(report, "max_intensity_kw_m", bb_json_number(totals->max_intensity_kw_m, 0));
    json_object_set_new(report, "max_spread_m_min", bb_json_number(totals->max_spread_m_s * 60, 2));
    if (run->trees) {
        json_object_set_new(report, "trees_reached", json_integer((json_int_t)totals->trees_reached));
        json_object_set_new(report, "trees_crowned", json_integer((json_int_t)totals->trees_crowned));
    }
    json_object_set_new(report, "reached_edge", json_boolean(run->burn.reached_edge));
    json_object_set_new(report, "simulated_s", bb_json_number(run->burn.simulated_s, 3));
    json_object_set_new(report, "compute_s", bb_json_number(run->compute_s, 3));
    json_object_set_new(report, "real_time_factor",
                        bb_json_number(run->burn.simulated_s / run->compute_s, 2));
    json_object_set_new(report, "peak_memory_mb", bb_json_number(bb_peak_memory_mb(), 0));
    return report;
}

static json_t *window_report(const bb_run_state *run, bb_grid grid) {
    g_autofree char *crs = bb_crs_name(run->land.crs_wkt);
    return json_pack("{so sf sf sf sf sf}", "crs", bb_json_text(crs), "west_m", grid.west_m, "north_m",
                     grid.north_m, "width_m", grid.nx * grid.cell_m, "height_m", grid.ny * grid.cell_m,
                     "cell_m", grid.cell_m);
}

void bb_run_summarise(bb_run_state *run) {
    run->totals = add_up(&run->burn, run->trees ? run->trees->len : 0);
    run->totals.p95_flame_length_m = flame_length_p95_m(&run->burn);
    bb_run_repeat_import_assumptions(run);
    bb_run_report_town(run);
    add_caveats(run);
    json_t *report = results(run);
    json_object_update(report, run->report);
    json_object_set_new(report, "window", window_report(run, run->grid));
    if (run->focus)
        json_object_set_new(json_object_get(report, "focus"), "window", window_report(run, run->window));
    json_decref(run->report);
    run->report = report;
}

// What the `coupled` model measured in a run, and what must be said of its results.
#include "gis/geometry.h"
#include "gpu/physics/crown_fire.h"
#include "gpu/physics/spotting.h"
#include "src/sim/sampling.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/run/state.h"
#include "src/workflow/scene/coupled_air.h"

// The limits of the model's calibration.
#define CALIBRATED_AIR_CELL_M 25.0
#define CALIBRATED_WIND_KM_H 45.0

#define WIND_TURNING_RELIEF_M 100.0f
#define STALLED_SHARE 0.4  // of the burned ground; the flanks of a real run are less

static const char *air_source(const bb_run_state *run, bool is_in_weather) {
    return run->sounding.count > 0 ? "sounding" : is_in_weather ? "weather" : "default";
}

static double positive_or_none(double value) {
    return value > 0 ? value : NAN;
}

json_t *bb_run_coupled_facts(const bb_run_state *run) {
    const bb_coupled_run_facts *facts = &run->coupled_facts;
    json_t *report =
        json_pack("{si s[iii] sI sI sI sI sI sI sb ss ss}", "threads", facts->threads, "air_cells",
                  facts->air_nx, facts->air_ny, facts->air_nz, "trees", (json_int_t)facts->trees, "modules",
                  (json_int_t)facts->modules, "embers_shed", (json_int_t)facts->embers_shed,
                  "embers_off_window", (json_int_t)facts->embers_off_window, "embers_waiting",
                  (json_int_t)facts->embers_waiting, "spot_fires", (json_int_t)facts->spot_fires,
                  "made_cloud", facts->made_cloud, "air_c_from", air_source(run, run->weather.states_air_c),
                  "humidity_from", air_source(run, run->weather.series.periods[0].humidity_frac > 0));
    const struct {
        const char *key;
        double value;
        int decimals;
    } numbers[] = {
        {"air_c", facts->air_c, 1},
        {"humidity_frac", facts->humidity_frac, 3},
        {"cloud_base_m", facts->cloud_base_m, 0},
        {"most_rainfall_mm", facts->most_rainfall_mm, 3},
        {"air_cell_m", facts->air_cell_m, 2},
        {"air_top_m", facts->air_top_m, 0},
        {"spin_up_s", facts->spin_up_s, 1},
        {"mean_air_step_s", facts->mean_air_step_s, 4},
        {"ignition_wind_km_h", run->events.starts_alight ? facts->ignition_wind_m_s * BB_KM_H_PER_M_S : NAN,
         1},
        {"crown_run_m_s", positive_or_none(facts->crown_run_m_s), 3},
        {"cruz_run_m_s", positive_or_none(facts->cruz_run_m_s), 3},
        {"longest_ember_flight_m", facts->longest_ember_flight_m, 0},
        {"highest_ember_m", facts->highest_ember_m, 0},
        {"capped_load_ha", facts->capped_load_ha, 4},
        {"surface_burned_kg", facts->surface_burned_kg, 1},
        {"foliage_burned_kg", facts->foliage_burned_kg, 1},
        {"wood_burned_kg", facts->wood_burned_kg, 1},
        {"heat_released_mj", facts->heat_released_j / 1e6, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(report, numbers[i].key, bb_json_number(numbers[i].value, numbers[i].decimals));
    return report;
}

static void add_ember_caveats(bb_run_state *run) {
    const bb_coupled_run_facts *facts = &run->coupled_facts;
    if (bb_wildfire_rules_of(&run->def->fire).embers_per_tonne == 0) {
        bb_run_caveat(run, "Embers are turned off, so breaks look safer than they are.");
    } else {
        bb_run_caveat(
            run,
            "The number of embers is an assumption, not a measurement: see what --embers-per-tonne changes.");
    }
    if (!strstr(run->caveats->str, "safe width"))
        bb_run_caveat(run, "A break that held here is not a safe width.");
    if (facts->embers_waiting > 0) {
        bb_run_caveat(run,
                      "Embers glowing on unburned ground at the end, which had not yet had the %.1f min that "
                      "a spot fire takes to start: %zu.",
                      BB_SPOT_FIRE_LAG_S / 60, facts->embers_waiting);
    }
    if (facts->embers_off_window > 0 && !run->focus) {  // or else the front takes them
        bb_run_caveat(run,
                      "Embers that landed glowing beyond the window, where they could light nothing: %zu.",
                      facts->embers_off_window);
    }
}

static void add_wind_caveats(bb_run_state *run) {
    const bb_weather_series *series = &run->weather.series;
    double strongest_m_s = 0;
    for (int n = 0; n < series->count && series->periods[n].start_s <= run->burn.simulated_s; n++)
        strongest_m_s = fmax(strongest_m_s, series->periods[n].weather.wind_10m_m_s);
    if (strongest_m_s == 0) return;
    const bb_height_range ground = bb_ground_heights(&run->land, bb_grid_extent(run->window));
    if (run->def->fire.weather.terrain_wind && run->events.starts_alight) {
        bb_run_caveat(run,
                      "The terrain shaped the wind, to %.0f km/h at the ignition; that flow was not checked "
                      "against measurements.",
                      run->coupled_facts.ignition_wind_m_s * BB_KM_H_PER_M_S);
    } else if (run->def->fire.weather.terrain_wind) {
        bb_run_caveat(run, "The terrain shaped the wind in the 3D atmosphere; that flow was not checked "
                           "against measurements.");
    } else if (!series->periods[0].wind_map && ground.high_m - ground.low_m > WIND_TURNING_RELIEF_M) {
        bb_run_caveat(run, "The wind was taken as the same everywhere, but hills like these can turn it and "
                           "the fire: compare with --terrain-wind.");
    }
    if (strongest_m_s * BB_KM_H_PER_M_S > CALIBRATED_WIND_KM_H + 0.5)
        bb_run_caveat(run, "The wind is stronger than the %g km/h up to which the model was calibrated.",
                      CALIBRATED_WIND_KM_H);
}

// Ground where the trees torched, and the empirical laws would have made that a run.
static double stalled_share(const bb_run_state *run) {
    const float *cruz_m_s = run->burn.extras[BB_MAP_CRUZ_RATE].values;
    size_t burned = 0, stalled = 0;
    for (size_t cell = 0, fine, under; cell < bb_grid_cells(run->grid); cell++) {
        if (run->focus && !run->focus[cell]) continue;
        burned += run->burn.fire_type[cell] != BB_FIRE_NONE;
        if (run->burn.fire_type[cell] != BB_FIRE_PASSIVE_CROWN ||
            !bb_cell_under(run->window, run->grid, cell, &fine) ||
            !bb_cell_under(run->land.grid, run->grid, cell, &under))
            continue;
        const float density_kg_m3 =
            bb_canopy_under(&run->land, under, bb_patch_at(run->treated, fine)).density_kg_m3;
        stalled += density_kg_m3 > 0 && cruz_m_s[fine] > bb_least_active_m_s(density_kg_m3);
    }
    return burned ? (double)stalled / (double)burned : 0;
}

static void add_calibration_caveats(bb_run_state *run) {
    const bb_fire_def *def = &run->def->fire;
    const bb_coupled_run_facts *facts = &run->coupled_facts;
    bb_run_caveat(run, "%s", bb_heating_caveat(def));
    if (def->vorticity_confinement > 0) bb_run_caveat(run, "%s", BB_CONFINEMENT_CAVEAT);
    if (stalled_share(run) > STALLED_SHARE) {
        bb_run_caveat(
            run,
            "Trees torched without starting a crown run, where Cruz et al. (2005) expect one. The model is "
            "slow to start a run from a small fire, so this fire may be far too small%s.",
            run->focus ? " in the focus" : ": light a longer line");
    }
    if (facts->capped_load_ha > 0) {
        bb_run_caveat(run,
                      "On %.4g ha%s the flaming load of the surface fuel was capped at the model's limit, so "
                      "the fire there may be too weak.",
                      facts->capped_load_ha, run->focus ? " in and around the focus" : "");
    }
    if (def->modules_per_tree != 0) {
        bb_run_caveat(run,
                      "--modules-per-tree %d is not the calibrated level of detail, and changes the crown "
                      "fire's speed.",
                      def->modules_per_tree);
    }
    if (facts->air_cell_m > CALIBRATED_AIR_CELL_M + 0.5) {
        bb_run_caveat(run,
                      "Air cells of %.3g m are coarser than the %g m up to which the model was calibrated.",
                      facts->air_cell_m, CALIBRATED_AIR_CELL_M);
    }
}

void bb_run_coupled_add_caveats(bb_run_state *run) {
    if (run->def->plan && !run->focus && !bb_plan_shape_reaches(&run->plan, bb_grid_extent(run->window)))
        bb_run_caveat(run, "The plan does not touch the simulated window, so it had no effect on this fire.");
    add_ember_caveats(run);
    add_calibration_caveats(run);
    if (run->water_drops || run->retardant_drops) bb_run_caveat(run, "%s", BB_DROPS_CAVEAT);
    if ((run->plan.actions & BB_LAY_RETARDANT) || run->retardant_drops) {
        bb_run_caveat(run,
                      "Retardant is assumed to leave %.0f%% of a surface fire's rate and of the heat that "
                      "reaches the fuel, and not to wear off.",
                      100.0 * BB_RETARDANT_SHARE);
    }
    add_wind_caveats(run);
}

// The part of a run that is `front`'s or `cells`', and what must be said of their results.
#include "gpu/physics/random.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

// The range of the fires that Wilson (1988) fitted.
#define WILSON_WIDEST_M 15.0f
#define WILSON_HOTTEST_KW_M 17000.0f

bb_status bb_run_front_prepare(bb_run_state *run, bb_db *db, bb_error *err) {
    const bb_plan_shape *plan = run->def->plan ? &run->plan : NULL;
    if (plan) bb_plan_works_warn_of_late(plan->works, run->def->plan, run->def->fire.duration_s, run->report);
    bb_status status = bb_fuel_map_init(&run->fuel_map, &run->land, err);
    if (status == BB_OK && plan && plan->zones->len > 0) status = bb_read_stands_of_land(db, &run->land, err);
    return status == BB_OK ? bb_front_ground_make(&run->land, &run->fuel_map, run->barriers, plan,
                                                  &run->def->fire, &run->ground, err)
                           : status;
}

static bb_mapped_crossing on_map(const bb_run_state *run, const bb_crossing *crossing) {
    const bb_barrier *imported =
        crossing->barrier < 0 ? NULL : &g_array_index(run->barriers, bb_barrier, crossing->barrier);
    return (bb_mapped_crossing){.east_m = run->grid.west_m + crossing->at.x * run->grid.cell_m,
                                .north_m = run->grid.north_m - crossing->at.y * run->grid.cell_m,
                                .time_s = crossing->time_s,
                                .by_ember = crossing->cause == BB_BY_EMBER,
                                .barrier = !imported                           ? "plan"
                                           : imported->kind == BB_BARRIER_ROAD ? "road"
                                                                               : "water",
                                .barrier_id = imported ? imported->id : -1,
                                .width_m = crossing->width_m,
                                .jump_m = crossing->jump_m,
                                .intensity_kw_m = crossing->intensity_kw_m,
                                .flame_length_m = crossing->flame_length_m};
}

static void report_crossings(bb_run_state *run, const bb_front_run_facts *facts) {
    run->crossings = g_array_new(FALSE, FALSE, sizeof(bb_mapped_crossing));
    json_int_t by_cause[2] = {0}, of_plan = 0, past_wilson = 0;
    for (const bb_crossing *crossing = facts->crossings; crossing < facts->crossings + facts->crossing_count;
         crossing++) {
        const bb_mapped_crossing mapped = on_map(run, crossing);
        g_array_append_val(run->crossings, mapped);
        by_cause[crossing->cause]++;
        of_plan += crossing->barrier < 0;
        past_wilson += crossing->cause == BB_BY_FLAME && (crossing->width_m > WILSON_WIDEST_M ||
                                                          crossing->intensity_kw_m > WILSON_HOTTEST_KW_M);
    }

    json_object_set_new(
        run->report, "crossings",
        json_pack("{sI sI sI so}", "by_flame", by_cause[BB_BY_FLAME], "by_ember", by_cause[BB_BY_EMBER],
                  "of_plan", of_plan, "first_min",
                  bb_json_number(facts->crossing_count ? facts->crossings[0].time_s / 60 : NAN, 1)));
    if (past_wilson > 0) {
        bb_run_caveat(run,
                      "%" JSON_INTEGER_FORMAT " of the breaches by flame are wider or hotter than the grass "
                      "fires that their law was fitted to.",
                      past_wilson);
    }
}

static void add_caveats(bb_run_state *run) {
    static const char *const methods[] = {"Scott and Reinhardt (2001)", "Finney (1998)",
                                          "Cruz et al. (2005)"};
    const bb_fire_def *def = &run->def->fire;
    const bb_wildfire_rules rules = bb_wildfire_rules_of(def);
    if (def->model == BB_MODEL_CELLS) {
        g_string_append(run->caveats, "A simulation, not a forecast, by the rule of Moreno et al. (2014).");
        bb_run_caveat(run, "%s", BB_CELLS_CAVEAT);
    } else {
        g_string_append_printf(
            run->caveats,
            "A simulation, not a forecast, by the model “front”: Rothermel's surface fire, %s%s.",
            rules.crowns ? "and crown fire by " : "with crown fire turned off",
            rules.crowns ? methods[rules.crown_method] : "");
    }
    if (!run->ground.ground.orders) g_string_append(run->caveats, " No one fights it.");
    if (run->water_drops || run->retardant_drops) bb_run_caveat(run, "%s", BB_DROPS_CAVEAT);
    const bool meets_barriers = run->def->plan || run->barriers->len > 0;
    if (meets_barriers && (!rules.breaches || rules.embers_per_tonne == 0)) {
        bb_run_caveat(run, "%s turned off, so breaks look safer than they are.",
                      rules.breaches               ? "Embers are"
                      : rules.embers_per_tonne > 0 ? "Breaching by flames is"
                                                   : "Embers and breaching by flames are");
    } else if (meets_barriers) {
        bb_run_caveat(run, "Embers and breaches come by chance, and another --seed may differ: a break that "
                           "held here is not a safe width.");
    }
    if (json_integer_value(json_object_get(run->report, "spot_fires")) > 0) {
        bb_run_caveat(
            run,
            "The number of embers is an assumption, not a measurement: see what --embers-per-tonne changes.");
    }
    if (def->weather.terrain_wind) {
        bb_run_caveat(
            run,
            "The terrain's wind conserves mass only: it has no eddies behind ridges and no slope winds.");
    }
}

bb_front_run_def bb_run_front_def(const bb_run_state *run, const bb_terrain_wind *wind) {
    const bb_fire_def *fire = &run->def->fire;
    return (bb_front_run_def){.map = &run->fuel_map,
                              .fire = {.rules = bb_wildfire_rules_of(fire),
                                       .weather = run->weather.series,
                                       .wind_of_east = fire->weather.terrain_wind ? &wind->of_east : NULL,
                                       .wind_of_south = &wind->of_south,
                                       .barriers = run->ground.ground.barriers,
                                       .treated = run->ground.ground.treated,
                                       .address = bb_address(bb_seed_address(fire->seed), 0)},
                              .lit = &g_array_index(run->lit, bb_lit_point, 0),
                              .lit_count = run->lit->len,
                              .duration_s = fire->duration_s,
                              .progress = run->def->progress,
                              .rule = bb_spread_rule_of(fire),
                              .town = bb_buildings_town(&run->buildings),
                              .orders = run->ground.ground.orders};
}

bb_status bb_run_front_burn(bb_run_state *run, bb_error *err) {
    const bb_fire_def *fire = &run->def->fire;
    bb_terrain_wind wind = {0};
    bb_status status =
        fire->weather.terrain_wind
            ? bb_terrain_wind_solve(&run->land, BB_BACKEND_CPU, fire->threads, run->def->progress, &wind, err)
            : BB_OK;
    const bb_front_run_def def = bb_run_front_def(run, &wind);
    bb_front_run_facts facts = {0};
    if (status == BB_OK)
        status = run->focus ? bb_run_focus_burn(run, &def, &facts, err)
                            : bb_front_run(&def, &run->burn, &facts, err);
    bb_terrain_wind_free(&wind);
    if (status == BB_OK) {
        run->backend = run->coupled_facts.backend ? run->coupled_facts.backend : "cpu";
        const size_t spot_fires = facts.spot_fires + run->coupled_facts.spot_fires;
        const bool knows_jumps = fire->model != BB_MODEL_CELLS;
        json_object_set_new(run->report, "spot_fires",
                            knows_jumps ? json_integer((json_int_t)spot_fires) : json_null());
        add_caveats(run);
        if (knows_jumps) report_crossings(run, &facts);
        if (run->focus) bb_run_focus_add_caveats(run);
    }
    free(facts.crossings);
    return status;
}

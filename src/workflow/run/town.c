// What a run's report says of its buildings and its crews.
#include "src/town/exposure.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

#define WOOD_IGNITES_KW_M2 12.5f

static json_t *exposure_of(const bb_run_state *run) {
    json_int_t in_window = 0, heated = 0, showered = 0;
    double most_kw_m2 = NAN;
    for (const bb_building_fate *fate = run->burn.building_fates;
         fate < run->burn.building_fates + run->buildings.count; fate++) {
        in_window += !isnan(fate->peak_flux_kw_m2);
        heated += fate->peak_flux_kw_m2 > WOOD_IGNITES_KW_M2;
        showered += fate->embers > 0;
        most_kw_m2 = fmax(most_kw_m2, fate->peak_flux_kw_m2);
    }
    return json_pack("{sI sI sI so}", "count", in_window, "over_12_5_kw_m2", heated, "hit_by_embers",
                     showered, "peak_flux_kw_m2", bb_json_number(most_kw_m2, 1));
}

static json_t *losses_of(bb_run_state *run) {
    json_int_t by_cause[BB_BUILDING_CAUSES] = {0}, floors = 0;
    double first_s = INFINITY;
    for (const bb_building_fate *fate = run->burn.building_fates;
         fate < run->burn.building_fates + run->buildings.count; fate++) {
        by_cause[fate->cause]++;
        run->totals.buildings_ignited += fate->cause != BB_NOT_LIT;
        run->totals.buildings_lost += fate->lost;
        floors += fate->floors_burnt;
        first_s = fmin(first_s, fate->ignited_s);
    }
    json_t *causes = json_object();
    for (int cause = BB_NOT_LIT + 1; cause < BB_BUILDING_CAUSES; cause++)
        json_object_set_new(causes, bb_building_cause_name(cause), json_integer(by_cause[cause]));
    return json_pack("{sI sI sI so so}", "ignited", (json_int_t)run->totals.buildings_ignited, "lost",
                     (json_int_t)run->totals.buildings_lost, "floors_burnt", floors, "first_min",
                     bb_json_number(first_s / 60, 1), "by_cause", causes);
}

bb_status bb_run_expose_buildings(bb_run_state *run, bb_error *err) {
    return run->buildings.count && bb_fire_burns_trees(&run->def->fire)
               ? bb_add_exposure(&run->buildings.town, run->buildings.grid, &run->burn, err)
               : BB_OK;
}

void bb_run_report_town(bb_run_state *run) {
    if (run->plan.works && run->plan.works->len) {
        json_object_set_new(run->report, "crews", bb_plan_works_report(run->plan.works));
        bb_run_caveat(run, "%s", BB_CREWS_CAVEAT);
        if (run->focus) bb_run_caveat(run, "The plan's crews and drops do not act inside the focus.");
    }
    if (run->buildings.count == 0) return;
    json_t *buildings = exposure_of(run);
    json_object_set_new(run->report, "buildings", buildings);
    if (!run->burn.floor_fates) {
        bb_run_caveat(run, "Buildings do not burn in this model, nor shelter anything: it gives the heat and "
                           "embers on their ground.");
        return;
    }
    json_object_update_new(buildings, losses_of(run));
    bb_run_caveat(run, "%s", BB_BUILDINGS_CAVEAT);
    if (run->def->fire.weather.burn_period) bb_run_caveat(run, "%s", BB_BURN_PERIOD_CAVEAT);
    if (run->focus)
        bb_run_caveat(
            run, "The fire in the focus lights no building: only its heat and embers on them are given.");
}

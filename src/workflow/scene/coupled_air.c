#include "src/workflow/scene/coupled_air.h"

#include "src/sim/sampling.h"
#include "src/sim/scene.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/coupled_scene.h"
#include "src/workflow/weather/sounding.h"

#define NEAR_M 100.0f  // a sounding that ends this far short of the air's ends is as good as whole

bb_height_range bb_ground_heights(const bb_landscape *land, bb_extent extent) {
    bb_height_range ground = {INFINITY, -INFINITY};
    const double step_m = land->grid.cell_m;
    for (int j = 0; j < (extent.north_m - extent.south_m) / step_m; j++) {
        for (int i = 0; i < (extent.east_m - extent.west_m) / step_m; i++) {
            const float here_m =
                bb_elevation_at(land, extent.west_m + i * step_m, extent.north_m - j * step_m);
            ground = (bb_height_range){fminf(here_m, ground.low_m), fmaxf(here_m, ground.high_m)};
        }
    }
    return ground;
}

bb_status bb_coupled_read_sounding(const bb_fire_def *def, const bb_landscape *land, bb_grid window,
                                   bb_sounding *sounding, json_t *report, bb_error *err) {
    if (!def->sounding) return BB_OK;
    const bb_status status = bb_sounding_read(def->sounding, sounding, report, err);
    if (status != BB_OK) return status;
    const bb_coupled_run_def planned = bb_coupled_run_def_of(def, window);
    const bb_height_range ground = bb_ground_heights(land, bb_grid_extent(window));
    const bb_height_range air = {ground.low_m,
                                 fmaxf(ground.low_m + bb_scene_air_mesh(&planned).top_m, ground.high_m)};
    const bb_height_range given = {sounding->levels[0].height_m,
                                   sounding->levels[sounding->count - 1].height_m};
    if (given.high_m <= air.low_m || given.low_m >= air.high_m) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s runs from %.0f to %.0f m, and misses the model's air, from %.0f to %.0f m; give "
                       "heights above sea level and not above the ground, and check their unit",
                       def->sounding, given.low_m, given.high_m, air.low_m, air.high_m);
    }
    if (given.low_m > air.low_m + NEAR_M || given.high_m < air.high_m - NEAR_M) {
        bb_report_warn(
            report,
            "%s runs from %.0f to %.0f m, and the model's air from %.0f to at least %.0f m. Beyond its "
            "ends the air cools by 6.5 K/km upward, and keeps the nearest humidity.",
            def->sounding, given.low_m, given.high_m, air.low_m, air.high_m);
    }
    if (given.low_m >= 0 && given.low_m <= 10 && air.low_m > NEAR_M) {
        bb_report_warn(report,
                       "%s starts at %.0f m. Its heights were taken as above sea level, and the ground here "
                       "is at %.0f m or more.",
                       def->sounding, given.low_m, air.low_m);
    }
    return BB_OK;
}

const char *bb_heating_caveat(const bb_fire_def *def) {
    return def->heating == BB_HEATING_GAS
               ? "Heating by the gas is not calibrated, and crown runs die in it. It maps no radiant flux."
               : "Crown fire spread is fitted to Cruz et al. (2005). It often misses real fires' rates by "
                 "half or more, and slow runs die too easily.";
}

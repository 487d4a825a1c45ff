// Embers in the coupled model, against Albini's (1979) burning cylinder.
#include "gpu/physics/spotting.h"
#include "src/sim/coupled_burner.h"
#include "tests/burn_site.h"

enum { SHORT_GRASS = 1, TU5 = 165 };

// One ember, let go over unlit grass. Returns it as it is after `seconds`.
static bb_ember released(float height_m, float diameter_m, float wind_m_s, float luck, int seconds) {
    bb_site_def def = bb_standard_site();
    def.length_m = 400, def.width_m = 100, def.line_length_m = 0, def.fuel = SHORT_GRASS,
    def.stand.cover_frac = 0;
    def.weather.wind_10m_m_s = wind_m_s;
    bb_site site;
    build_site(&def, seconds, &site);
    site.run.air_top_m = 1000;
    bb_coupled_burner burner;
    bb_error err;
    require_ok(bb_burner_start(&site.run, &burner, &err), &err);
    bb_ember ember = {.from_m = {10, 50},
                      .at_m = {10, 50},
                      .zeta_m = height_m,
                      .fall_m_s = bb_ember_fall_m_s(diameter_m),
                      .luck = luck};
    const bb_ember_pool *pool = &burner.model.fire.embers;
    bb_device_upload(burner.device, pool->items, &ember, sizeof ember);
    bb_device_upload(burner.device, pool->count, &(int32_t){1}, sizeof(int32_t));
    while (burner.model.steps < seconds) require_ok(bb_coupled_step(&burner.model, &err), &err);
    bb_device_download(burner.device, &ember, pool->items, sizeof ember);
    bb_burner_stop(&burner);
    bb_site_free(&site);
    return ember;
}

// Its speed of fall drops steadily as it burns, so z = v t - a t^2 / 2, with a = K pi g / (4 Cd).
static void an_ember_lands_when_albini_says_or_burns_out_first(void) {
    const double fall_m_s = sqrt(BB_PI * 9.81 * 300 * 0.004 / (2 * 1.2 * 1.2)),
                 slowing_m_s2 = 0.0064 * BB_PI * 9.81 / (4 * 1.2);
    const bb_ember low = released(100, 0.004f, 0, 0, 60);
    CHECK(low.stage == BB_EMBER_SMOULDERING);
    CHECK_NEAR(low.landed_s,
               0.5 + (fall_m_s - sqrt(fall_m_s * fall_m_s - 2 * slowing_m_s2 * 100)) / slowing_m_s2, 0.6);
    CHECK(released((float)(fall_m_s * fall_m_s / (2 * slowing_m_s2)), 0.004f, 0, 0, 100).stage ==
          BB_EMBER_BURNT_OUT);
}

// From 20 m it falls through a logarithmic wind, whose mean is near that at 7 m.
static void an_ember_drifts_with_the_wind(void) {
    const bb_ember ember = released(20, 0.004f, 10, 0, 20);
    CHECK_RELATIVE(ember.at_m.x - ember.from_m.x, 9.3 * 20 / 3.45, 0.1);
    CHECK_NEAR(ember.at_m.y, ember.from_m.y, 0.1);
}

// Schroeder's (1969) chance is about 40% for unshaded fuel at 8% and 25 C.
static void an_ember_catches_by_the_fuels_chance(void) {
    CHECK(released(1, 0.004f, 0, 0.3f, 540).stage == BB_EMBER_CAUGHT);
    CHECK(released(1, 0.004f, 0, 0.5f, 5).stage == BB_EMBER_DIED);
}

static void a_crown_fires_plume_lofts_embers_far_over_the_trees(void) {
    bb_site_def def = bb_standard_site();
    def.length_m = 400, def.width_m = 250, def.line_length_m = 150, def.starter_m = 20, def.fuel = TU5;
    bb_site site;
    build_site(&def, 150, &site);
    site.run.embers_per_tonne *= 100;  // or the highest is a matter of luck
    bb_coupled_run_facts facts;
    bb_burn burn = burn_built_site(&site, &facts);
    printf("  %zu embers; the highest rose %.0f m, and the furthest flew %.0f m\n", facts.embers_shed,
           facts.highest_ember_m, facts.longest_ember_flight_m);
    CHECK_RELATIVE(facts.embers_shed,
                   site.run.embers_per_tonne * (facts.foliage_burned_kg + facts.surface_burned_kg) / 1e3,
                   0.1);  // fuel sheds them as it lights, so a few come from what has yet to burn
    CHECK(facts.highest_ember_m > 8 * def.stand.height_m);
    bb_burn_free(&burn);
    bb_site_free(&site);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    RUN(an_ember_lands_when_albini_says_or_burns_out_first());
    RUN(an_ember_drifts_with_the_wind());
    RUN(an_ember_catches_by_the_fuels_chance());
    RUN(a_crown_fires_plume_lofts_embers_far_over_the_trees());
    return check_summary();
}

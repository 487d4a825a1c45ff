// Burning fuel against exact solutions, and the coupled model's budgets of mass and heat.
#include "gpu/physics/pyrolysis.h"
#include "src/sim/coupled_burner.h"
#include "src/sim/coupled_result.h"
#include "tests/air_fields.h"
#include "tests/burn_site.h"

// A cylinder of radius r recedes at k c / rho, with c = 0.1 + 0.9 exp(-d / 2 mm). That integrates to
// t = (rho / k) (2 mm / 0.1) ln(0.1 exp(d / 2 mm) + 0.9).
static void a_log_chars_as_the_exact_solution_says(void) {
    const double radius_m = 0.05, density = 420;
    const bb_module log_1_m = {.wood_kg = density * BB_PI * radius_m * radius_m,
                               .wood_m2 = 2 * BB_PI * radius_m,
                               .wood_density_kg_m3 = density};
    const float reaction = bb_reaction_rate_kg_m2_s(900, 0);
    float shrinkage = 0;
    for (int second = 0; second < 600; second++) shrinkage = bb_shrink_wood(&log_1_m, shrinkage, reaction, 1);
    const double depth_m = 0.002 * log((exp(600 * 0.015 / density * 0.1 / 0.002) - 0.9) / 0.1);
    CHECK_RELATIVE(shrinkage * radius_m, depth_m, 0.005);
    CHECK_RELATIVE(bb_wood_burned_kg(&log_1_m, shrinkage),
                   density * BB_PI * (pow(radius_m, 2) - pow(radius_m - depth_m, 2)), 0.005);
}

static void wind_at_most_doubles_the_reaction_and_cool_wood_has_none(void) {
    CHECK(bb_reaction_rate_kg_m2_s(273.15f + 149, 10) == 0);
    CHECK_RELATIVE(bb_reaction_rate_kg_m2_s(273.15f + 300, 0), 0.015 / 2, 1e-4);
    CHECK_RELATIVE(bb_reaction_rate_kg_m2_s(900, 7.5f), 0.015 * 1.5, 1e-4);
    CHECK_RELATIVE(bb_reaction_rate_kg_m2_s(900, 30), 0.015 * 2, 1e-4);
}

// The reference integrates the heat balance itself, with T^4 as it stands, in steps of a millisecond.
static void foliage_lights_when_its_heat_balance_says(float moisture_frac, bb_exposure exposure) {
    double want_s = 0, temperature_k = 298, water = moisture_frac;
    for (int ms = 0; temperature_k < 573 && ms < 100000; want_s = ++ms / 1000.0) {
        const double convection =
            BB_FINE_FUEL_CONVECTION_W_M2_K * (298 + exposure.gas_excess_k - temperature_k);
        const double radiation =
            exposure.irradiance_w_m2 / 4 - 5.67e-8 * (pow(temperature_k, 4) - pow(298, 4));
        const double gain_j_kg = 0.001 * BB_FINE_FUEL_AREA_M2_KG * (convection + radiation);
        const bool boiling = temperature_k >= 373 && water > 0;
        water -= boiling ? gain_j_kg / 2.257e6 : 0;
        temperature_k += boiling ? 0 : gain_j_kg / (1500 + 4186 * fmax(water, 0));
    }
    bb_fine_fuel fuel = {0};
    float ago_s = -1;
    int seconds = 0;
    for (; ago_s < 0 && seconds < 100; seconds++)
        ago_s = bb_heat_fine_fuel(&fuel, moisture_frac, exposure, BB_FINE_FUEL_CONVECTION_W_M2_K, 1);
    CHECK(want_s < 100);
    CHECK_RELATIVE(seconds - ago_s, want_s, 0.02);
}

typedef struct {
    bb_site site;
    bb_scene scene;
    bb_coupled model;
} experiment;

static void prepare(const bb_site_def *def, experiment *e) {
    build_site(def, 0, &e->site);
    e->site.run.air_cell_m = 10;
    REQUIRE(bb_scene_build(&e->site.run, &e->scene, NULL) == BB_OK);
}

static void run_for(experiment *e, int seconds) {
    if (!e->model.device)
        REQUIRE(bb_coupled_init(&e->model, device_under_test(), &e->scene.def, NULL) == BB_OK);
    for (int second = 0; second < seconds; second++) REQUIRE(bb_coupled_step(&e->model, NULL) == BB_OK);
}

static void *fetch(const experiment *e, const void *on_device, size_t bytes) {
    void *copy = bb_device_host_zeros(e->model.device, bytes);
    bb_device_download(e->model.device, copy, on_device, bytes);
    return copy;
}

static void finish(experiment *e) {
    bb_device_destroy(e->model.device);
    bb_scene_free(&e->scene);
    bb_site_free(&e->site);
}

// What the fuel lost, by its radii and its burned shares, against what the air holds before the plume leaves.
static void the_air_gains_the_mass_and_heat_that_the_fuel_loses(void) {
    bb_site_def def = bb_standard_site();
    def.length_m = def.width_m = 400, def.slope_deg = 10, def.fuel = 165;
    def.line_at_m = 150, def.line_length_m = 80, def.starter_m = 20, def.weather.wind_10m_m_s = 2;
    experiment e = {0};
    prepare(&def, &e);
    e.scene.def.air.mesh.top_m = 1500;
    e.scene.def.air.sounding.count = 0;  // neutral, so that rising trades no heat with the strata
    run_for(&e, 45);
    bb_burn burn;
    bb_coupled_run_facts facts = {0};
    REQUIRE(bb_coupled_result(&e.site.run, &e.scene, &e.model, &burn, &facts, NULL) == BB_OK);
    const double burned_kg = facts.surface_burned_kg + facts.foliage_burned_kg + facts.wood_burned_kg;
    const double smoke_kg = air_integral(&e.model.air, e.model.air.state.smoke_kg_m3);
    const double heat_j = 1206.0 * 298 * air_integral(&e.model.air, e.model.air.state.density_deficit);
    printf("  of %.0f kg burned, the air holds %.4f of the smoke and %.4f of the convected heat\n", burned_kg,
           smoke_kg / (0.015 * burned_kg), heat_j / (0.7 * facts.heat_released_j));
    CHECK(facts.surface_burned_kg > 1000 && facts.foliage_burned_kg > 1000 && facts.wood_burned_kg > 100);
    CHECK_RELATIVE(smoke_kg, 0.015 * burned_kg, 0.03);
    CHECK_RELATIVE(heat_j, 0.7 * facts.heat_released_j, 0.03);
    bb_burn_free(&burn);
    finish(&e);
}

// Modules burn deep inside a canopy that no ray gets out of.
static void a_thick_canopy_absorbs_what_the_crowns_radiate(void) {
    bb_site_def def = bb_standard_site();
    def.length_m = def.width_m = 200, def.weather.wind_10m_m_s = 0;
    def.stand.height_m = 50, def.stand.base_m = 1, def.stand.cover_frac = 0.95f,
    def.stand.density_kg_m3 = 0.4f;
    experiment e = {0};
    prepare(&def, &e);
    run_for(&e, 2);  // the line on the ground wakes the tiles
    const bb_fire_state *fire = &e.model.fire;
    bb_module_fire *states = fetch(&e, fire->module_fire, e.scene.module_count * sizeof *states);
    for (size_t n = 0; n < e.scene.module_count; n++) {
        const bb_module *module = &e.scene.modules[n];
        states[n].lit = hypot(module->x_m - 100.0, module->y_m - 100.0) < 30 && module->bottom_m > 14 &&
                        module->bottom_m < 17;
        states[n].lit_s = 2;
    }
    bb_device_upload(e.model.device, fire->module_fire, states, e.scene.module_count * sizeof *states);
    run_for(&e, 1);
    states = fetch(&e, fire->module_fire, e.scene.module_count * sizeof *states);
    const size_t voxel_count = bb_grid_cells(e.site.run.window) * fire->lattice_layers;
    const int32_t *areas = fetch(&e, fire->voxel_area, voxel_count * sizeof *areas);
    const int32_t *tallies = fetch(&e, fire->voxel_tallies, voxel_count * BB_TALLIES * sizeof *tallies);
    double released_w = 0, absorbed_w = 0;
    for (size_t n = 0; n < e.scene.module_count; n++) released_w += states[n].power_w;
    for (size_t n = 0; n < voxel_count; n++) {
        absorbed_w += areas[n] * BB_AREA_UNIT_M2 * tallies[n * BB_TALLIES + BB_IRRADIANCE_TALLY] / 4;
    }
    printf("  foliage absorbs %.4f of the radiant share\n", absorbed_w / (0.3 * released_w));
    CHECK_RELATIVE(absorbed_w, 0.3 * released_w, 0.03);
    finish(&e);
}

// One tree on a stalk so thin that a grass fire burns it through. Its crown is far out of the flames' reach.
static void a_burnt_module_drops_its_children_with_their_mass(void) {
    bb_site_def def = bb_standard_site();
    def.length_m = def.width_m = 100, def.line_at_m = 60, def.starter_m = 20, def.stand.cover_frac = 0;
    def.weather.foliar_moisture_frac = 10;
    experiment e = {0};
    prepare(&def, &e);
    const bb_module tree[] = {{50, 50, 1, 0, 2, 0, 0.001f, 0.1f, 420, 0, 0},
                              {50, 50, 1, 40, 42, 5, 20, 1, 420, 1, 0},
                              {50, 50, 1, 42, 44, 3, 10, 1, 420, 1, 0}};
    const bb_tiling tiling = bb_tiling_of(50, 50);
    for (int tile = bb_tile_of(&tiling, 25, 25); tile < bb_tile_count(&tiling); tile++)
        e.scene.tile_first_module[tile + 1] = 3;
    e.scene.def.modules = tree;
    run_for(&e, 40);
    const bb_module_fire *states = fetch(&e, e.model.fire.module_fire, 3 * sizeof *states);
    CHECK(states[0].shrinkage == 1 && !states[0].fallen && states[1].fallen && states[2].fallen);
    const int layers = e.model.fire.lattice_layers;
    const int32_t *areas = fetch(&e, e.model.fire.voxel_area, sizeof *areas * 50 * 50 * layers);
    double area_m2[2] = {0};
    for (int n = 0; n < 50 * 50 * layers; n++) area_m2[n % layers > 0] += areas[n] * BB_AREA_UNIT_M2;
    CHECK_NEAR(area_m2[0], (5 + 3) * BB_FINE_FUEL_AREA_M2_KG, 0.01);
    CHECK_NEAR(area_m2[1], 0, 0.01);
    finish(&e);
}

// Of 3.2 caught, 2.4 ran off. In the second case the fire then boiled the rest, and 0.3 of the foliage's own.
static void drying_takes_only_the_water_that_fell(void) {
    CHECK_NEAR(1.6 - bb_loss_after_drying(2.4f, 3.2f, 1.6f), 0.4, 1e-6);
    CHECK_NEAR(bb_loss_after_drying(2.4f, 3.2f, 0), 0, 1e-6);
    CHECK_NEAR(bb_loss_after_drying(3.5f, 3.2f, 0), 0.3, 1e-6);
}

// Crowns that overhang the window lose that part, so the trees at its edge are left out.
static void the_voxels_hold_the_foliage_of_the_trees(void) {
    bb_site_def def = bb_standard_site();
    def.length_m = def.width_m = def.line_length_m = 128;
    def.line_at_m = 64;
    bb_site site;
    REQUIRE(bb_site_build(&def, &site, NULL) == BB_OK);
    const bb_extent inner = bb_extent_grown(bb_grid_extent(site.run.window), -10);
    double trees_kg = 0, voxels_kg = 0;
    site.run.tree_count = 0;
    for (const bb_tree *tree = site.trees.trees; tree < site.trees.trees + site.trees.count; tree++) {
        if (!bb_extent_holds(inner, tree->east_m, tree->north_m)) continue;
        trees_kg += tree->fine_fuel_kg;
        site.trees.trees[site.run.tree_count++] = *tree;
    }
    site.run.backend = backend_under_test;
    bb_coupled_burner burner;
    REQUIRE(bb_burner_start(&site.run, &burner, NULL) == BB_OK);
    REQUIRE(bb_burner_advance_to(&burner, BB_FIRE_STEP_S, NULL) == BB_OK);
    const size_t voxels = bb_grid_cells(site.run.window) * burner.model.fire.lattice_layers;
    int32_t *areas = calloc(voxels, sizeof *areas);
    REQUIRE(areas);
    bb_device_download(burner.device, areas, burner.model.fire.voxel_area, voxels * sizeof *areas);
    for (size_t n = 0; n < voxels; n++)
        voxels_kg += (double)areas[n] * BB_AREA_UNIT_M2 / BB_FINE_FUEL_AREA_M2_KG;
    CHECK_RELATIVE(voxels_kg, trees_kg, 0.001);
    CHECK_RELATIVE(voxels_kg / (108.0 * 108.0 * (18 - 4)), 0.15, 0.05);  // the stand's bulk density
    free(areas);
    bb_burner_stop(&burner);
    bb_site_free(&site);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    RUN(a_log_chars_as_the_exact_solution_says());
    RUN(wind_at_most_doubles_the_reaction_and_cool_wood_has_none());
    RUN(foliage_lights_when_its_heat_balance_says(1.0f, (bb_exposure){600, 0}));
    RUN(foliage_lights_when_its_heat_balance_says(0.7f, (bb_exposure){200, 300e3f}));
    RUN(the_air_gains_the_mass_and_heat_that_the_fuel_loses());
    RUN(the_voxels_hold_the_foliage_of_the_trees());
    RUN(a_thick_canopy_absorbs_what_the_crowns_radiate());
    RUN(a_burnt_module_drops_its_children_with_their_mass());
    RUN(drying_takes_only_the_water_that_fell());
    return check_summary();
}

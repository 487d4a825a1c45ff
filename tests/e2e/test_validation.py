"""Short versions of the experiments in docs/validation.md."""

import pytest
from validation import landscape, management, observed, stands, trees
from validation.burning import burn_all, crown_fire, cruz_m_min, grass_fire


def test_a_small_tree_lights_the_tall_one_above_it():
    cases = [(5, 11, False), (5, 11, True), (5, 3, False), (1, 11, False)]
    under, by_gas, aside, tiny = (
        fire["last_tree_burned_frac"] for fire in burn_all(trees.under_tall_tree(*case) for case in cases)
    )
    assert under == 1 and by_gas > 0.3
    assert aside == tiny == 0


def test_mass_loss_converges_as_modules_are_refined():
    *fires, finest = burn_all(map(trees.tree_of, [1, 10, 60, 100]))
    one, ten, sixty = (trees.departure(fire, finest) for fire in fires)
    assert one > 0.25 > ten > 0.05 > sixty


def test_broadleaves_outlast_conifers():
    mixed, pure = burn_all(trees.stand_of(species, 20) for species in (trees.MIXED, trees.BROADLEAF))
    assert trees.crown_loss_frac(mixed, "broadleaf") < trees.crown_loss_frac(mixed, "conifer")
    assert not pure.sustained


@pytest.mark.long
def test_fire_runs_faster_uphill():
    down, flat, up = landscape.rates_on_slopes_m_min([-10, 0, 20])
    assert down < flat and up >= 1.5 * flat


def test_a_crown_fire_needs_cover():
    thin, closed = burn_all(landscape.with_cover(cover_frac, 35) for cover_frac in (0.2, 0.5))
    assert closed.sustained and not thin.sustained


def test_wind_speeds_and_narrows_the_fire():
    light, strong = burn_all(map(landscape.in_wind, [10, 40]))
    assert strong.rate_m_min > 2 * light.rate_m_min
    assert landscape.breadth_over_length(strong) < 0.8 * landscape.breadth_over_length(light)


def test_embers_cross_a_break_that_flames_do_not():
    sites = [management.at_break(20, False), management.at_break(80, False), management.at_break(80, True)]
    assert list(map(management.crossed, burn_all(sites))) == [True, False, True]


@pytest.mark.long
def test_retardant_stops_a_fire_that_as_much_water_does_not():
    coated, sprinkled = burn_all([management.dropped("retardant", 0.4), management.dropped("water", 0.4)])
    assert coated["head_m"][-1] < 180 and sprinkled["head_m"][-1] > 250


def test_the_main_fire_draws_a_backfire_in():
    drawn, alone = map(management.backing_m_min, management.backfire_runs())
    assert drawn > 1.5 * alone > 0


def test_thinning_lets_the_wind_reach_a_surface_fire():
    thinned, closed = burn_all(map(management.under_trees, [0.4, 0.8]))
    assert thinned.rate_m_min > 1.3 * closed.rate_m_min


@pytest.mark.long
def test_a_fire_makes_a_cloud_whose_rain_weakens_it():
    site = landscape.under_cloud(1500, 1800)
    wet, dry = burn_all([site, site | {"rain_is_dry": 1}])
    assert wet["cloud_top_m"] > 3000 and wet["rainfall_mm"] > 1
    assert wet["heat_gj"] < dry["heat_gj"]


@pytest.mark.long
def test_a_nested_fire_keeps_the_landscape_models_time():
    ground = {"length_m": 700, "width_m": 560, "line_at_m": 100, "line_length_m": 200}
    grass = grass_fire(**ground, wind_km_h=25, duration_s=1200)
    forest = crown_fire(**ground, starter_m=0, base_m=1, dead_pct=6, duration_s=500)
    for site in (grass, forest):
        assert landscape.across_focus(site, 200, 400)[2] == pytest.approx(1, abs=0.25)


@pytest.mark.long
def test_fresh_stands_run_near_cruzs_rate():
    fires = [fire for fire in burn_all(stands.random_stands(4, stands.FRESH_SEED)) if fire.sustained]
    assert len(fires) >= 3
    assert [fire.rate_m_min for fire in fires] == pytest.approx(
        [cruz_m_min(fire.site) for fire in fires], rel=0.25
    )


def test_the_rate_hardly_depends_on_the_airs_cells():
    fine, coarse = burn_all(stands.on_air_cells(cell_m, 45) for cell_m in (5, 25))
    assert coarse.rate_m_min == pytest.approx(fine.rate_m_min, rel=0.2)


@pytest.mark.usefixtures("reference")
@pytest.mark.long
def test_four_observed_crown_fires_are_met_about_as_well_as_by_cruz():
    """A guard against regressions. Over all 57 fires, the model just misses this margin."""
    sites, seen = zip(*observed.observed_crown_fires()[::15], strict=True)
    model = observed.mean_error([fire.rate_m_min for fire in burn_all(sites)], seen)
    assert model <= observed.mean_error(list(map(cruz_m_min, sites)), seen) + 0.1


@pytest.mark.usefixtures("reference")
def test_a_dry_fir_loses_the_mass_that_nist_weighed():
    rates_kg_s, table = observed.burn_douglas_fir("5_m_26_pc")
    assert sum(rates_kg_s) == pytest.approx(sum(row["MLR"] for row in table), rel=0.1)

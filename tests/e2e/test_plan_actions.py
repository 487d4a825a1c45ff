"""Thinning, pruning, fuel changes and retardant: what `plan` accepts, and what the models make of them."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from osgeo import gdal
from run_site import FOREST, GRASS, features
from test_plan import draw, export, line, plans, polygon, project, site, warnings  # noqa: F401

# ruff: noqa: F811 (the fixtures come from test_plan)


def square(centre, half_m=200):
    return [(centre[0] + x * half_m, centre[1] + y * half_m) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp"])
@pytest.mark.parametrize("action", ["thin+prune+fuel", "Fuel, Prune, THIN"])
def test_several_actions_and_their_values_are_read_and_listed(backburn, project, draw, name, action):
    drawn = polygon(
        action=action, to_cover_pct="35 %", Prune_Height_M="2,5", fuel_model="tl1", to_stems_ha=200
    )
    warnings = backburn.json("plan", project, "a", export(draw(drawn), name))["warnings"]
    assert ["cut before its unit" in warning for warning in warnings] == [True] * (name == "a.shp")
    (stored,) = features(project, "treatments")
    fields = ["action", "to_cover_pct", "to_stems_ha", "prune_height_m", "fuel_model"]
    assert [stored[field] for field in fields] == ["thin+prune+fuel", 35, 200, 2.5, 181]
    assert "thin+prune+fuel" in backburn("plan", project, "--list").stdout
    assert "thin+prune+fuel" in backburn("info", project).stdout


def test_a_flag_fills_only_the_features_whose_action_uses_it(backburn, project, draw):
    source = draw(polygon(), polygon(action="prune"), polygon(action="thin", to_cover_pct=20))
    flags = ["--action=thin", "--to-cover=40", "--prune-height=10ft", "--fuel-model=8"]
    (warning,) = backburn.json("plan", project, "a", source, *flags)["warnings"]
    assert "--fuel-model was not used" in warning
    stored = [(row["to_cover_pct"], row["prune_height_m"]) for row in features(project, "treatments")]
    assert stored == [(40, None), (None, pytest.approx(3.048)), (20, None)]


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"action": "prune"}, "--prune-height"),
        ({"action": "fuel"}, "--fuel-model"),
        ({"action": "fuel", "fuel_model": 77}, "'77', which names no one model"),
        ({"action": "thin", "to_cover_pct": 0.4}, "give 1 to 100 percent"),
        ({"action": "thin", "to_cover_pct": 40, "to_stems_ha": 0}, "--to-stems is 0"),
        ({"action": "prune", "prune_height_m": 250}, "give 0.1 to 20 m"),
        ({"action": "clear+thin", "to_cover_pct": 40}, "'clear' alone"),
    ],
)
def test_a_missing_or_implausible_value_is_refused(backburn, project, draw, fields, words):
    assert words in backburn.refuses("plan", project, "a", draw(polygon(**fields)))
    assert plans(backburn, project) == {}


@pytest.mark.parametrize(
    "drawn, words",
    [
        ([polygon(square(GRASS), action="thin", to_cover_pct=10)], "thinning changes nothing"),
        ([polygon(action="thin", to_cover_pct=60)], "thinning changes nothing"),
        ([polygon(action="thin", to_stems_ha=5000)], "thinning changes nothing"),
        ([polygon(action="thin+prune", to_cover_pct=30, prune_height_m=1)], "pruning changes nothing"),
        ([polygon(action="fuel", fuel_model="TU5")], "change of fuel changes nothing"),
        ([polygon(action="fuel", fuel_model=code) for code in ("TL1", "TL3")], "two fuel models"),
    ],
)
def test_an_action_without_effect_warns(backburn, project, draw, drawn, words):
    (warning,) = backburn.json("plan", project, "a", draw(*drawn))["warnings"]
    assert words in warning


def test_edits_to_the_layer_are_judged_too(backburn, project, draw):
    for name in "ab":
        backburn("plan", project, name, draw(polygon(action="thin", to_cover_pct=30)))
    with closing(sqlite3.connect(project)) as sql, sql:
        sql.execute("UPDATE treatments SET action = 'Thin, prune' WHERE id = 1")
        sql.execute("UPDATE treatments SET action = 'retardant' WHERE id = 2")
    assert "'prune' needs a height" in plans(backburn, project)["a"]["error"]
    assert "'to_cover_pct' is not read" in backburn("plan", project, "--list").stderr


@pytest.mark.parametrize(
    "first, second, per_ha",
    [("thin", "prune", 400), ("thin", "thin", 300), ("thin+prune", "thin", 300), ("thin", "thin+prune", 350)],
)
def test_each_action_is_paid_for_once(backburn, project, draw, first, second, per_ha):
    source = draw(polygon(action=first, cost_per_ha=300), polygon(action=second, cost_per_ha=100))
    report = backburn.json("plan", project, "a", source, "--to-cover=30", "--prune-height=3")
    assert [report["treated_ha"], report["cost"]] == pytest.approx([4, 4 * per_ha], 1e-4)


@pytest.fixture
def burn(backburn, site, project, draw, tmp_path):
    """Runs the coupled model through a plan of these features. Gives the report, with the arrival times."""

    def run(*drawn, at=FOREST, **changes):
        if drawn:
            backburn("plan", project, "a", draw(*drawn), "--replace")
        flags = {"ignite": site.point(at), "window": 120, "plan": "a" if drawn else None, **changes}
        report = backburn.json("run", project, *site.command(tmp_path / "out", **flags)[2:])
        return {**report, "arrival": gdal.Open(str(tmp_path / "out/arrival_time.tif")).ReadAsArray()}

    return run


def treat(action, at=FOREST, **fields):
    return polygon(square(at), action=action, **fields)


def test_a_prescription_that_is_met_already_changes_no_arrival(burn):
    idle = treat("thin+prune+fuel", to_cover_pct=60, prune_height_m=0.5, fuel_model=165)
    np.testing.assert_array_equal(burn(idle)["arrival"], burn()["arrival"])


def test_overlapping_features_burn_as_one_with_the_strictest_of_each_action(burn):
    apart = burn(
        treat("thin", to_cover_pct=40),
        treat("prune+fuel", prune_height_m=3, fuel_model="TU5"),
        treat("thin+prune+fuel", to_cover_pct=25, prune_height_m=2, fuel_model="GR2"),
    )
    together = burn(treat("thin+prune+fuel", to_cover_pct=25, prune_height_m=3, fuel_model="GR2"))
    np.testing.assert_array_equal(apart["arrival"], together["arrival"])


def test_thinned_trees_are_gone_for_that_run_only(burn, site, project, tmp_path):
    def query(text):
        with closing(sqlite3.connect(project)) as sql:
            return sql.execute(text).fetchall()

    trees = query("SELECT * FROM trees")
    lit = site.vector(tmp_path / "lit.json", "Polygon", *square(FOREST, 20))
    report = burn(treat("thin+prune", to_stems_ha=100, prune_height_m=2), ignite=lit, no_record=None)
    assert report["model_facts"]["trees"] == 144  # on 120 x 120 m
    assert query("SELECT * FROM trees") == trees
    reached = query("SELECT dbh_cm FROM trees JOIN tree_fates ON tree_id = trees.id")
    assert 0 < len(reached) == report["trees_reached"]
    assert min(reached) > query("SELECT avg(dbh_cm) FROM trees")[0]


def test_pruning_stops_torching_and_thinning_lets_the_wind_in(burn):
    mild = {"wind": "20km/h"}
    assert burn(**mild)["trees_crowned"] > 0
    pruned = burn(treat("prune", prune_height_m=8), **mild)
    thinned = burn(treat("thin+prune", to_cover_pct=15, prune_height_m=8), **mild)
    assert pruned["trees_crowned"] == thinned["trees_crowned"] == 0
    assert thinned["max_spread_m_min"] > 1.5 * pruned["max_spread_m_min"]


def test_a_new_fuel_burns_as_that_fuel_and_retardant_leaves_a_tenth(burn):
    calm = {"wind": "0km/h", "duration": "2s"}
    grass = burn(at=GRASS, **calm)
    sown = burn(treat("fuel+prune", fuel_model="GR2", prune_height_m=8), **calm)
    assert sown["max_intensity_kw_m"] == pytest.approx(grass["max_intensity_kw_m"], 0.05)
    bare, coated = burn(**calm), burn(treat("retardant"), **calm)
    assert coated["max_spread_m_min"] == pytest.approx(0.1 * bare["max_spread_m_min"], abs=0.01)
    assert coated["trees_crowned"] == 0 and "Retardant is assumed" in warnings(coated)


def test_coated_trees_outlast_the_crown_fire_beside_them(burn, site, project, tmp_path):
    x, y = FOREST
    lit = site.vector(tmp_path / "lit.json", "LineString", (x - 10, y - 40), (x - 10, y + 40))
    burn(ignite=lit, duration="60s", no_record=None)
    burn(polygon(square((x + 200, y)), action="retardant"), ignite=lit, duration="60s", no_record=None)
    edge = site.centre[0] + x
    beyond = {tree.GetFID() for tree in features(project, "trees") if tree.geometry().GetX() > edge}
    with closing(sqlite3.connect(project)) as sql:
        crowned = sql.execute("SELECT run_id, tree_id FROM tree_fates WHERE crown_burned_pct > 0").fetchall()
    bare, coated = (sum(run == n and tree in beyond for run, tree in crowned) for n in (1, 2))
    assert bare > 20 and coated == 0


def test_a_fuel_that_does_not_burn_is_a_break(burn, site, tmp_path):
    x, y = GRASS
    across = [(x + 12, y - 100), (x + 12, y + 100)]
    burn(line(across, width_m=1, action="fuel", fuel_model="NB9"), at=GRASS, duration="100s")
    assert site.burned(tmp_path / "out")[0].max() < x + 12
    burn(line(across, width_m=1, action="prune", prune_height_m=2), at=GRASS, duration="100s")
    assert site.burned(tmp_path / "out")[0].max() > x + 16

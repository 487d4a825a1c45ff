"""`run` with the landscape model."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from run_site import FOREST, GRASS, LAKE, UNMAPPED, Site, features

PLAIN = {"no_spotting": True, "no_breach": True}


@pytest.fixture(scope="module")
def plain(backburn, tmp_path_factory):
    return Site(backburn, tmp_path_factory.mktemp("plain"), cells=200, fuel=104)


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("site"))
    backburn(
        "plan",
        site.project,
        "break",
        site.vector(site.folder / "b.geojson", "LineString", (0, -700), (0, 0)),
        "--width",
        30,
    )
    road = site.vector(site.folder / "road.geojson", "LineString", (-150, 0), (-100, 700))
    river = site.vector(site.folder / "river.geojson", "LineString", (100, -700), (150, 700))
    backburn("import", site.project, "--roads", road, "--road-width", 2, "--water", river, "--water-width", 8)
    return site


def raster(out, name):
    return np.ma.masked_equal(gdal.Open(str(out / f"{name}.tif")).ReadAsArray().astype(float), -9999)


def test_the_fire_is_the_ellipse_that_behave_gives(backburn, plain, tmp_path):
    cases = tmp_path / "cases.csv"
    cases.write_text(
        "fuel_model,m_1h_pct,m_10h_pct,m_100h_pct,m_herb_pct,m_woody_pct,wind_midflame_m_s,wind_toward_deg_from_upslope,slope_deg\n"
        f"104,6,7,8,60,90,{10 * 1.83 / np.log(20.72 / 0.26)},0,0\n"
    )
    point = next(csv.DictReader(io.StringIO(backburn("behave", "surface", cases).stdout)))
    ratio, head_m = float(point["length_to_breadth"]), 3600 * float(point["ros_head_m_s"])
    half_m = head_m / (1 + np.sqrt(1 - ratio**-2))
    fire = {"ignite": plain.point((-1507, -1211)), "wind": "10m/s", "wind_height": "20ft", "wind_from": 235}
    report = backburn.json(*plain.front(tmp_path / "out", **fire, **PLAIN))
    assert (report["model"], report["backend"], report["simulated_s"]) == ("front", "cpu", 3600)
    assert report["burned_ha"] * 1e4 == pytest.approx(np.pi * half_m**2 / ratio, rel=0.02)
    assert report["max_spread_m_min"] == pytest.approx(head_m / 60, rel=0.005)
    assert report["max_flame_length_m"] == pytest.approx(float(point["flame_length_m"]), rel=0.005)
    assert raster(tmp_path / "out", "arrival_time").min() == 0


@pytest.mark.parametrize("place, utm", [((-72.57724, 44.41128), 32618), ((-122, 45), 32610)])
def test_the_true_bearing_is_the_same_in_any_projection(backburn, tmp_path, place, utm):
    bearings = []
    for epsg in (utm, 5070):
        (tmp_path / str(epsg)).mkdir()
        site = Site(backburn, tmp_path / str(epsg), epsg, place, cells=200, fuel=104)
        backburn(*site.front(site.folder / "out", ignite=site.point((0, 0)), wind_from=225, **PLAIN))
        lon, lat = site.lonlat(np.mean(site.burned(site.folder / "out"), axis=1))
        east = (lon - place[0]) * np.cos(np.radians(lat)) * 1.0034  # the ellipsoid's two radii
        bearings.append(np.degrees(np.arctan2(east, lat - place[1])))
    print("bearings", bearings)
    assert bearings == pytest.approx([45, 45], abs=0.5)


def test_a_closed_4_m_break_holds(backburn, plain, tmp_path):
    corners = [
        (700 * np.sin(angle), 700 * np.cos(angle)) for angle in np.radians([10, 95, 170, 250, 310, 10])
    ]
    backburn(
        "plan",
        plain.project,
        "ring",
        plain.vector(tmp_path / "ring.geojson", "LineString", *corners),
        "--width",
        4,
    )
    fire = {"ignite": plain.point((0, 0)), "duration": "2d", "plan": "ring", "wind": "60km/h"}
    held = backburn.json(*plain.front(tmp_path / "out", **fire, **PLAIN))
    x, y = np.transpose(corners)
    assert held["burned_ha"] * 1e4 == pytest.approx(
        abs(np.sum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2, rel=0.015
    )
    assert held["crossings"]["of_plan"] == 0 and any("went out" in text for text in held["warnings"])
    assert any("look safer than they are" in text for text in held["warnings"])
    runs = [
        backburn.json(*plain.front(tmp_path / "out", **fire, no_spotting=True, seed=seed))
        for seed in range(1, 5)
    ]
    assert any(run["reached_edge"] for run in runs)
    assert all(run["reached_edge"] == (run["crossings"]["by_flame"] > 0) for run in runs)


@pytest.fixture(scope="module")
def crossed(backburn, site, tmp_path_factory):
    out = tmp_path_factory.mktemp("crossed") / "out"
    command = site.front(
        out, plan="break", duration="3h", wind="45km/h", start="2020-07-01T12:00", no_record=None
    )
    return out, backburn.json(*command, f"--ignite={site.point(FOREST)}")


def test_each_crossing_has_its_place_time_and_cause(site, crossed):
    out, report = crossed
    crossings = features(out / "crossings.gpkg", "crossings")
    assert {item["barrier"] for item in crossings} == {"plan", "road", "water"}
    for cause in ("flame", "ember"):
        assert sum(item["cause"] == cause for item in crossings) == report["crossings"][f"by_{cause}"] > 0
    for item in crossings:
        east, north = item.geometry().GetPoint_2D() - site.centre
        line, width = {"plan": (0, 30), "road": (-150 + north / 14, 2), "water": (125 + north / 28, 8)}[
            item["barrier"]
        ]
        past_end = item["barrier"] == "road" and north < 0  # which is round
        aside = np.hypot(east + 150, north) if past_end else abs(east - line)
        assert aside == pytest.approx(width / 2, abs=0.1) or item["barrier"] == "plan" and abs(north) < 0.1
        assert 0 < item["minutes"] <= 180 and item["time"].startswith("2020/07/01 1")
        assert item["flame_length_m"] > 0
    assert features(site.project, "runs")[-1]["model"] == "front"


def test_crown_fire_and_canopy_loss_go_together(crossed):
    crowned = raster(crossed[0], "fire_type") > 1
    assert crowned.any() and np.array_equal(crowned, raster(crossed[0], "canopy_loss").filled(0) > 0)


def test_qgis_shows_the_crossings_and_barriers(crossed, tmp_path):
    probe = [sys.executable, Path(__file__).with_name("qgis_probe.py"), crossed[0], tmp_path / "drawn.png"]
    layers = json.loads(subprocess.run(probe, capture_output=True, text=True, check=True).stdout)["layers"]
    assert all(layer["valid"] and layer.get("valid_geometry", True) for layer in layers.values())
    assert layers["Crossings"]["renderer"] == "categorizedSymbol" and {"Roads", "Water"} <= set(layers)


def test_the_seed_decides_the_embers(backburn, site, tmp_path):
    arrivals = []
    for seed, threads in ((1, 1), (1, 2), (2, 1)):
        backburn(*site.front(tmp_path / "out", ignite=site.point(FOREST), seed=seed, threads=threads))
        arrivals.append(raster(tmp_path / "out", "arrival_time").filled(-1))
    assert np.array_equal(arrivals[0], arrivals[1]) and not np.array_equal(arrivals[0], arrivals[2])


def test_ignitions_start_at_their_own_times(backburn, plain, tmp_path):
    table = tmp_path / "later.csv"
    table.write_text("lon,lat,Start min\n" + f"{plain.point((-1485, -1485))},15\n")
    command = plain.front(
        tmp_path / "out", ignite=plain.point((-1485, 1485)), source_crs="EPSG:4326", **PLAIN
    )
    backburn(*command, f"--ignite={plain.point((-1485, 15))}@10min", "--ignite", f"{table}@5min")
    minutes = raster(tmp_path / "out", "arrival_time")
    assert minutes[[50, 99, 149], 60].tolist() == pytest.approx(
        minutes[50, 60] + np.array([0, 10, 20]), abs=0.01
    )
    assert "minute 90" in backburn.refuses(*command, "--ignite", f"{table}@75min")
    table.write_text("lon,lat,start_min\n" + f"{plain.point((0, 0))},noon\n")
    assert "start_min 'noon'" in backburn.refuses(*command, "--ignite", table)


def test_a_line_and_a_perimeter_grow_by_the_rate_in_calm_air(backburn, plain, tmp_path):
    calm = {"wind": "0km/h", "duration": "12h", **PLAIN}
    line = plain.vector(tmp_path / "line.geojson", "LineString", (-1000, -600), (600, 600))
    report = backburn.json(*plain.front(tmp_path / "out", ignite=line, **calm))
    reach_m = report["max_spread_m_min"] * 720
    assert report["burned_ha"] * 1e4 == pytest.approx(2 * 2000 * reach_m + np.pi * reach_m**2, rel=0.02)
    square = plain.vector(
        tmp_path / "square.geojson", "Polygon", (-600, -600), (600, -600), (600, 600), (-600, 600)
    )
    report = backburn.json(*plain.front(tmp_path / "out", ignite=square, **calm))
    assert report["burned_ha"] * 1e4 == pytest.approx(1200**2 + 4800 * reach_m + np.pi * reach_m**2, rel=0.02)
    assert (raster(tmp_path / "out", "arrival_time") == 0).sum() == 40 * 40


def test_ignitions_that_cannot_burn_are_named(backburn, site, tmp_path):
    places = {LAKE: "in water", UNMAPPED: "no data", (700, 0): "off the map"}
    for place, cause in (places | {(0, -300): "the plan clears", (-125, 350): "on a road"}).items():
        command = site.front(tmp_path / "out", ignite=site.point(GRASS), plan="break")
        message = backburn.refuses(*command, f"--ignite={site.point(place)}")
        assert cause in message and site.point(place).split(",")[1][:7] in message


def test_fuel_too_moist_to_burn_is_said(backburn, plain, tmp_path):
    report = backburn.json(*plain.front(tmp_path / "out", moisture="40,40,40,200,200"))
    assert report["burned_ha"] == 0.09 and any("never spread" in text for text in report["warnings"])
    line = plain.vector(tmp_path / "line.geojson", "LineString", (0, 0), (600, 600))
    assert (
        backburn.json(*plain.front(tmp_path / "out", moisture="40,40,40,200,200", ignite=line))["burned_ha"]
        == 0
    )


def test_flags_of_the_other_model_are_not_passed_over_in_silence(backburn, plain, tmp_path):
    assert "--window had no effect" in backburn(*plain.front(tmp_path / "out", window=500)).stderr


def test_terrain_wind_changes_nothing_on_a_plain(backburn, site, tmp_path):
    areas = [
        backburn.json(*site.front(tmp_path / "out", terrain_wind=flag, wind_from=300, **PLAIN))["burned_ha"]
        for flag in (None, True)
    ]
    assert areas[0] == pytest.approx(areas[1], rel=0.01)


@pytest.mark.parametrize(("width_m", "east_m"), [(4, 9), (12, 15), (30, 0), (100, 7)])
def test_a_treated_strip_slows_the_fire_by_the_length_that_it_crosses(
    backburn, plain, tmp_path, width_m, east_m
):
    strip = plain.vector(tmp_path / "strip.geojson", "LineString", (east_m, -2900), (east_m, 2900))
    backburn("plan", plain.project, "strip", strip, "--replace", "--action=retardant", "--width", width_m)
    fire = {"ignite": plain.point((-585, 15)), "duration": "2h", **PLAIN}
    head_m_min = backburn.json(*plain.front(tmp_path / "free", **fire))["max_spread_m_min"]
    backburn(*plain.front(tmp_path / "slowed", plan="strip", **fire))
    free, slowed = (raster(tmp_path / name, "arrival_time")[99, 120] for name in ("free", "slowed"))
    assert slowed - free == pytest.approx(9 * width_m / head_m_min, rel=0.01)


def test_thinning_speeds_the_surface_fire_and_pruning_keeps_it_there(backburn, site, tmp_path):
    block = site.vector(tmp_path / "block.geojson", "Polygon", (-600, -600), (-50, -600), (-50, 0), (-600, 0))
    backburn("plan", site.project, "thin", block, "--action=thin", "--to-cover=20")
    backburn("plan", site.project, "prune", block, "--action=prune", "--prune-height=7")
    fire = {"ignite": site.point((-500, -300)), "duration": "30min", **PLAIN}
    plans = (None, "thin", "prune")
    untreated, _, pruned = (backburn.json(*site.front(tmp_path / "out", plan=plan, **fire)) for plan in plans)
    assert untreated["surface_ha"] < untreated["burned_ha"] and pruned["surface_ha"] == pruned["burned_ha"]
    closed, thinned = (
        backburn.json(*site.front(tmp_path / "out", plan=plan, no_crown=True, **fire)) for plan in plans[:2]
    )
    assert thinned["max_spread_m_min"] > 1.2 * closed["max_spread_m_min"]


@pytest.fixture(scope="module")
def lolo(backburn, reference, tmp_path_factory):
    project = tmp_path_factory.mktemp("lolo") / "lolo.gpkg"
    backburn("import", project, "--landscape", reference / "reference/farsite/lolo/landscape.tif")
    return project


@pytest.mark.parametrize(
    ("name", "fire"),
    [
        ("surface", "--ignite=-114.19526,46.73771 --wind-from 317 --duration 8h --no-crown"),
        ("crown", "--ignite=-114.24723,46.71197 --wind-from 272 --duration 4h"),
        ("crown_finney", "--ignite=-114.24723,46.71197 --wind-from 272 --duration 4h --crown-method finney"),
    ],
)
def test_lolo_overlaps_farsite(backburn, reference, lolo, tmp_path, name, fire):
    weather = "--wind 35km/h --wind-height 20ft --moisture 3,4,5,30,60 --no-spotting --no-breach"
    backburn("run", lolo, *f"{fire} {weather}".split(), "--out", tmp_path / "out")
    score = backburn.json("score", tmp_path / "out", reference / f"reference/farsite/lolo/arrival_{name}.tif")
    print(name, score["sorensen"], score["simulated_ha"] / score["observed_ha"])
    assert score["sorensen"] >= 0.85


def test_the_observed_fires_can_be_burned_again(backburn, reference, tmp_path):
    tool = [sys.executable, Path(__file__).parents[2] / "tools/observed_fires.py", backburn.program]
    table = subprocess.run(
        [*tool, reference / "data/observed-fires", tmp_path], capture_output=True, text=True, check=True
    ).stdout
    manual = (Path(__file__).parents[2] / "docs/evidence.md").read_text()
    observed_ha = [float(row.split("|")[2].replace(",", "")) for row in table.splitlines()[2:]]
    assert observed_ha == pytest.approx([719, 1760, 566, 1998, 2994, 5, 5], rel=0.003)  # as published
    for row in table.splitlines()[2:]:  # a poor score is no failure, but the manual must not flatter it
        name, _, _, overlap, _ = (cell.strip() for cell in row.split("|")[1:-1])
        stated = next(line for line in manual.splitlines() if line.startswith(f"| {name} |")).split("|")[4]
        assert float(stated) == pytest.approx(float(overlap), abs=0.03)

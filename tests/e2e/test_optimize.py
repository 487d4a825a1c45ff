"""`optimize`: a plan for a length or a budget, judged on fresh fires."""

import json
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from hamlet import START, Hamlet
from import_files import query
from osgeo import ogr
from run_site import CELL_M, Site, features, words_of
from test_compare import by_plan, mpirun, table

CELLS = 120
OFFSETS = (np.arange(CELLS) + 0.5 - CELLS / 2) * CELL_M
EAST, NORTH = np.meshgrid(OFFSETS, -OFFSETS)
NECK = (-300, 450)  # the middle of a gap of 240 m, in a wall of rock
FIRES = {"duration": "1h", "wind": "15..30km/h", "wind_from": "250..290", "no_spotting": True, "fires": 200}


def built(backburn, folder, fuel, elevation=500):
    site = Site(backburn, folder, cells=CELLS, fuel=102)
    layers = {"dem": elevation + 0 * EAST, "fuel": fuel + 0 * EAST}
    backburn(
        "import",
        site.project,
        "--replace",
        *(f"--{name}={site.raster(name, values)}" for name, values in layers.items()),
    )
    return site


def command(site, name="best", **changes):
    flags = {"length": 1500, "search_fires": 300, "replace": True, **FIRES, **changes}
    return ["optimize", site.project, name, *words_of(flags)]


def lines_of(site, plan="best"):
    """Each part as an array of places, a metre apart."""
    lines = []
    for feature in features(site.project, "treatments"):
        if feature["plan"] == plan:
            parts = ogr.ForceToMultiLineString(feature.geometry().Clone())
            parts.Segmentize(1)
            lines += [np.array(line.GetPoints()) - site.centre for line in parts]
    return lines


def write_candidates(site, *shapes):
    rows = [
        {
            "type": "Feature",
            "id": n + 1,
            "properties": properties,
            "geometry": json.loads(site.vector(site.folder / "one.json", kind, *places).read_text()),
        }
        for n, (kind, places, properties) in enumerate(shapes)
    ]
    (site.folder / "candidates.json").write_text(json.dumps({"type": "FeatureCollection", "features": rows}))
    return site.folder / "candidates.json"


@pytest.fixture(scope="module")
def neck(backburn, tmp_path_factory):
    wall = (abs(EAST - NECK[0]) < 90) & (abs(NORTH - NECK[1]) > 120)
    return built(backburn, tmp_path_factory.mktemp("neck"), np.where(wall, 99, 102))


@pytest.fixture(scope="module")
def plain(backburn, tmp_path_factory):
    return built(backburn, tmp_path_factory.mktemp("plain"), 102)


@pytest.fixture(scope="module")
def proposed(backburn, plain):
    out = plain.folder / "proposed"
    return out, backburn.json(*command(plain, "kept", length="4km", anchors="none", threads=1, out=out))


@pytest.mark.parametrize("anchors", [None, "none"])
def test_it_finds_the_neck(backburn, neck, anchors):
    report = backburn.json(*command(neck, length=400, anchors=anchors, duration="2h"))
    line = lines_of(neck)[0]
    assert abs(line[:, 0] - NECK[0]).max() <= 120
    assert line[:, 1].min() <= NECK[1] - 120 and line[:, 1].max() >= NECK[1] + 120
    assert report["benefit"][0]["saved_low"] > 0


def test_its_figures_are_those_that_compare_finds_for_the_stored_plan(backburn, plain, proposed, tmp_path):
    out, report = proposed
    compared = backburn.json(
        "compare", plain.project, "--plans=kept", *words_of(FIRES), "--out", tmp_path / "out"
    )
    assert by_plan(compared) == by_plan(report)
    assert (tmp_path / "out/fires.csv").read_text() == (out / "fires.csv").read_text()
    assert json.loads((out / "summary.json").read_text()) == report
    whole, benefit = by_plan(report)["kept"], table(out / "benefit.csv")
    assert 3600 < whole["length_m"] <= 4000 and float(benefit[-1]["saved"]) == -whole["change_ha"]
    assert len(benefit) > 1 and sorted(benefit, key=lambda row: float(row["saved"])) == benefit
    assert "What each budget buys" in (out / "report.html").read_text()
    ids = {feature.GetFID() for feature in features(plain.project, "treatments") if feature["plan"] == "kept"}
    assert {row["feature_id"] for row in features(out / "segments.gpkg", "segments")} == ids


def test_a_smaller_budget_saves_what_the_curve_says(backburn, plain, proposed, tmp_path):
    first = next(feature for feature in features(plain.project, "treatments") if feature["plan"] == "kept")
    (tmp_path / "first.csv").write_text(f'id,WKT\n1,"{first.geometry().ExportToWkt()}"\n')
    backburn("plan", plain.project, "first", tmp_path / "first.csv", "--width=60", "--source-crs=EPSG:32611")
    compared = backburn.json(
        "compare", plain.project, "--plans=first", *words_of(FIRES), "--out", tmp_path / "out"
    )
    assert proposed[1]["benefit"][0]["saved"] == pytest.approx(
        -by_plan(compared)["first"]["change_ha"], rel=1e-4
    )


def test_the_search_never_sees_the_fresh_fires(backburn, plain, proposed):
    report = backburn.json(*command(plain, length="4km", anchors="none", fires=7, threads=2))
    assert report["breaks"] == proposed[1]["breaks"]
    assert all(np.array_equal(a, b) for a, b in zip(lines_of(plain), lines_of(plain, "kept"), strict=True))


def test_processes_and_a_device_change_nothing(backburn, plain, proposed, monkeypatch):
    words = command(
        plain, "kept", length="4km", anchors="none", threads=1, no_record=True, out=plain.folder / "shared"
    )
    done = mpirun(backburn, 3, [*words, "--json"])
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("BACKBURN_CHECK_CUDA", "1")
    for report in (json.loads(done.stdout), backburn.json(*words, "--backend=cuda")):
        assert (report["breaks"], report["benefit"]) == (proposed[1]["breaks"], proposed[1]["benefit"])
    assert report["backend"] == "checking"
    failed = mpirun(backburn, 3, command(plain))
    assert failed.returncode == 1 and failed.stderr.count("joins two anchors") == 1


def test_lines_run_from_road_to_road_off_steep_and_excluded_ground(backburn, tmp_path):
    site = built(backburn, tmp_path, 102, 500 + np.clip(EAST, -200, 400) * 0.7)  # 35 degrees between
    roads = write_candidates(site, *(("LineString", [(-1800, y), (1800, y)], {}) for y in (-500, 500)))
    backburn("import", site.project, "--roads", roads)
    kept_out = site.vector(
        tmp_path / "out.json", "Polygon", (400, -1800), (1800, -1800), (1800, 1800), (400, 1800)
    )
    report = backburn.json(
        *command(site, budget=13000, length=None, cost_per_ha=1000, anchors="roads", exclude=kept_out)
    )
    assert 12000 < by_plan(report)["best"]["cost"] <= 13000
    assert all(line[:, 0].max() < -180 for line in lines_of(site))
    assert all(abs(abs(line[[0, -1], 1]) - 500).max() < 2 for line in lines_of(site)[:2])
    assert {row[end] for row in report["breaks"] for end in ("from", "to")} <= {"road", "break"}


@pytest.mark.parametrize("lake", ["cells", "polygon"])
def test_a_line_is_neither_built_nor_paid_for_across_a_lake(backburn, tmp_path, lake):
    site = built(backburn, tmp_path, np.where((abs(NORTH) < 90) & (lake == "cells"), 98, 102))
    if lake == "polygon":
        shore = [(-1800, -90), (1800, -90), (1800, 90), (-1800, 90)]
        backburn("import", site.project, "--water", site.vector(tmp_path / "lake.json", "Polygon", *shore))
    roads = write_candidates(site, *(("LineString", [(-1800, y), (1800, y)], {}) for y in (-500, 500)))
    backburn("import", site.project, "--roads", roads)
    area = site.vector(
        tmp_path / "area.json", "Polygon", (-900, -300), (-800, -300), (-800, 300), (-900, 300)
    )
    fires = {"ignite_area": area, "fires": 20, "search_fires": 40, "no_breach": True}
    first = backburn.json(*command(site, length=1100, anchors="roads", **fires))["breaks"][0]
    south, north = sorted((line[:, 1] for line in lines_of(site)[:2]), key=min)
    assert south.min() < -495 and -90 <= south.max() < -65 and 65 < north.min() <= 90 and north.max() > 495
    assert first["length_m"] == pytest.approx(len(south) + len(north), abs=8)


@pytest.mark.parametrize("flag", ["ignite", "ignitions"])
def test_a_strip_keeps_off_the_ignition(backburn, plain, flag):
    start = {"ignite": plain.point((40, 10))} if flag == "ignite" else ignitions(plain, (40, 10))
    backburn(*command(plain, length=300, width=120, anchors="none", fires=5, search_fires=10, **start))
    assert all(np.hypot(*(line - (40, 10)).T).min() > 60 for line in lines_of(plain))


def test_a_candidate_that_clears_the_ignition_is_told_of(backburn, plain):
    path = write_candidates(plain, north_to_south(0, 0, 50))
    fires = {**ignitions(plain, (0, 0), (0, 900)), "fires": 2, "search_fires": 2}
    report = backburn.json(*command(plain, candidates=path, **fires))
    assert "“best” clears the ground under 1 of the 2 ignitions" in str(report["warnings"])


@pytest.mark.parametrize("edge_m", [1800, 1500])
def test_a_strip_stays_on_mapped_ground(backburn, tmp_path, edge_m):
    site = built(backburn, tmp_path, np.where((edge_m < EAST) & (NORTH > -1500), -9999, 102))
    corners = [(edge_m - 100, -200), (edge_m, -200), (edge_m, 200), (edge_m - 100, 200)]
    area = site.vector(tmp_path / "area.json", "Polygon", *corners)
    fires = {"ignite_area": area, "fires": 20, "search_fires": 60}
    report = backburn.json(*command(site, length=500, width=120, anchors="none", **fires))
    assert all(line[:, 0].max() <= edge_m - 60 for line in lines_of(site))
    assert "outside the map" not in str(report["warnings"])


def test_a_line_may_end_on_a_ridge(backburn, tmp_path):
    site = built(backburn, tmp_path, 102, 700 - 0.2 * abs(abs(NORTH - 15) - 510))
    assert backburn.json(*command(site))["breaks"][0]["from"] == "ridge"
    assert abs(abs(lines_of(site)[0][[0, -1], 1] - 15) - 510).max() < 30


def test_candidates_are_ranked_and_those_that_stop_the_same_fires_are_not_both_taken(
    backburn, neck, tmp_path
):
    def across(x, half_m):
        return "LineString", [(x, NECK[1] - half_m), (x, NECK[1] + half_m)], {"width_m": 30}

    on_rock = "Polygon", [(-350, -900), (-250, -900), (-250, -800), (-350, -800)], {}
    path = write_candidates(neck, on_rock, across(-270, 200), across(-330, 150), across(900, 500))
    assert "is a polygon" in backburn.refuses(*command(neck, candidates=path))
    assert "no cost_per_ha" in backburn.refuses(*command(neck, candidates=path, length=None, budget=5000))
    out = tmp_path / "out"
    report = backburn.json(
        *command(neck, candidates=path, length=None, budget=4000, cost_per_ha=1000, out=out)
    )
    rows = table(out / "candidates.csv")
    assert [row["candidate"] for row in rows if row["candidate"] != "4"] == ["3", "2", "1"]
    assert float(rows[-1]["saved"]) == 0
    assert sorted(row["candidate"] for row in report["breaks"]) == [3, 4]


def north_to_south(x, y, half_m, **fields):
    return "LineString", [(x, y - half_m), (x, y + half_m)], {"width_m": 30, **fields}


def ignitions(site, *places):
    (site.folder / "starts.csv").write_text(
        "lon,lat\n" + "".join(f"{site.point(place)}\n" for place in places)
    )
    return {"ignitions": site.folder / "starts.csv", "source_crs": "EPSG:4326"}


def test_many_like_candidates_do_not_hide_a_lesser_one_elsewhere(backburn, plain):
    alike = [north_to_south(100, 900, 300)] * 130
    path = write_candidates(plain, *alike, north_to_south(300, -900, 300))
    fires = {**ignitions(plain, (0, 900), (0, -900)), "fires": 2, "search_fires": 4, "wind": "30km/h"}
    report = backburn.json(*command(plain, length=1300, candidates=path, no_breach=True, **fires))
    assert [row["candidate"] for row in report["breaks"]] == [1, 131]


def test_it_goes_on_for_as_many_rounds_as_the_limit_allows(backburn, plain):
    places = [(x, y) for x in range(-1600, 1700, 400) for y in range(-1600, 1700, 400)]
    prices = [2 ** min(n, 12) for n in range(len(places))]
    path = write_candidates(
        plain,
        *(
            north_to_south(x + 50, y, 100, cost_per_ha=price)
            for (x, y), price in zip(places, prices, strict=True)
        ),
    )
    fires = {
        **ignitions(plain, *places),
        "fires": None,
        "search_fires": None,
        "duration": "20min",
        "wind": "30km/h",
        "no_breach": True,
    }
    report = backburn.json(*command(plain, length=None, budget=1e6, candidates=path, **fires))
    assert len(report["breaks"]) == len(places)


def test_a_small_candidate_fills_the_last_of_the_budget(backburn, plain):
    path = write_candidates(
        plain,
        north_to_south(50, 900, 500),
        north_to_south(50, -900, 200, cost_per_ha=50),
        north_to_south(9000, 0, 100),
    )
    fires = {**ignitions(plain, *[(0, 900)] * 99, (0, -900)), "fires": 100, "search_fires": 100}
    flags = {"length": None, "budget": 3070, "cost_per_ha": 1000, "duration": "20min", "no_breach": True}
    report = backburn.json(*command(plain, candidates=path, **flags, **fires))
    assert [round(row["cost"]) for row in report["breaks"]] == [3000, 60]
    assert "candidates that lie outside the map: 1" in str(report["warnings"])


def test_a_point_is_not_free_under_a_length(backburn, plain):
    path = write_candidates(plain, ("MultiPoint", [(0, 0)], {"action": "water-drop"}))
    assert "is a point, which has no length" in backburn.refuses(*command(plain, candidates=path))


def test_the_search_lights_the_points_that_the_fresh_fires_do(backburn, plain):
    starts = ignitions(plain, (0, 1000), (0, 0), (0, -1000))
    report = backburn.json(*command(plain, length=300, anchors="none", fires=1, search_fires=10, **starts))
    assert all(np.hypot(*(line.mean(axis=0) - (0, 1000))) < 300 for line in lines_of(plain))
    assert report["benefit"][-1]["saved"] > 0


def test_a_dear_asset_that_no_fire_reaches_does_not_hide_the_others(backburn, tmp_path):
    site = built(backburn, tmp_path, 102)
    (tmp_path / "houses.csv").write_text(
        f"lon,lat,value\n{site.point((-1500, 1500))},1e9\n{site.point((300, 0))},2e5\n"
    )
    backburn("import", site.project, "--assets", tmp_path / "houses.csv", "--source-crs=EPSG:4326")
    fires = {"ignite": site.point((0, 0)), "fires": 10, "search_fires": 10}
    report = backburn.json(*command(site, length=600, anchors="none", rank_by="loss", **fires))
    assert by_plan(report)["best"]["expected_loss"] < 0.5 * by_plan(report)["baseline"]["expected_loss"]


def test_replacing_a_plan_tells_of_its_marks(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    query(site.project, "INSERT INTO marks (plan, tree_id, mark) SELECT 'best', id, 'cut' FROM trees LIMIT 2")
    report = backburn.json(*command(site, length=800, anchors="none", fires=5, search_fires=100))
    assert "the marks of the plan that was replaced are gone: it had 2" in report["warnings"]
    assert not [warning for warning in report["warnings"] if "they died" in warning]


@pytest.mark.parametrize("aim", ["loss", "assets"])
def test_it_shields_what_it_is_asked_to(backburn, tmp_path, aim):
    site = built(backburn, tmp_path, 102)
    villages = {(900, 1000): [5000], (900, -1000): [1] * 6}
    rows = [
        f"{site.point((x, y + 10 * n))},{value}\n"
        for (x, y), values in villages.items()
        for n, value in enumerate(values)
    ]
    (tmp_path / "houses.csv").write_text("lon,lat,value\n" + "".join(rows))
    backburn("import", site.project, "--assets", tmp_path / "houses.csv", "--source-crs=EPSG:4326")
    report = backburn.json(*command(site, length=600, anchors="none", rank_by=aim))
    middle = lines_of(site)[0].mean(axis=0)
    assert np.hypot(*(middle - (900, 1000 if aim == "loss" else -1000))) < 350 and middle[0] < 900
    assert report["benefit"][-1]["saved_low"] > 0


def test_in_a_later_year_it_judges_breaks_that_have_grown_back(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    backburn("grow", site.project, "--years=1", "--temperature=9", "--rain=900")
    later = {**FIRES, "year": 1, "fires": 50}
    report = backburn.json(*command(site, length=800, anchors="none", out=tmp_path / "found", **later))
    compared = backburn.json(
        "compare", site.project, *words_of(later), "--no-fading", "--out", tmp_path / "out"
    )
    assert by_plan(report) == by_plan(compared) and report["benefit"][-1]["saved"] > 0


def test_it_saves_buildings(backburn, tmp_path):
    hamlet = Hamlet(backburn, tmp_path)
    fires = {"ignite": hamlet.point(START), "duration": "25min", "fires": 8, "search_fires": 8}
    report = backburn.json(
        *command(hamlet, length=900, width=20, anchors="none", rank_by="buildings", **fires)
    )
    assert by_plan(report)["best"]["buildings_lost"] < 0.5 * by_plan(report)["baseline"]["buildings_lost"]
    assert "the same places" in " ".join(report["verdict_notes"])


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({}, 1, "--anchors none"),
        (
            {"anchors": "none", "length": 5},
            1,
            "give a larger limit, a smaller --width or a larger --max-slope",
        ),
        ({"anchors": "none", "search_fires": 3}, 1, "more --search-fires"),
        ({"length": None}, 2, "either --length"),
        ({"budget": 5}, 2, "either --length"),
        ({"length": None, "budget": 5000}, 2, "--cost-per-ha"),
        ({"anchors": "rivers"}, 2, "roads,water,bare,ridges"),
        ({"model": "coupled"}, 2, "--model front"),
        ({"action": "dozer-line"}, 2, "--candidates"),
        ({"action": "thin"}, 1, "to-cover"),
        ({"max_slope": 0}, 2, "--max-slope"),
        ({"rank_by": "loss"}, 1, "no assets"),
        ({"exclude": "missing.shp"}, 1, "missing.shp"),
        ({"no_record": True}, 2, "--out"),
        ({"name": "kept", "replace": None}, 1, "--replace"),
        ({"name": "baseline"}, 1, "baseline"),
    ],
)
def test_refusals_change_nothing(backburn, plain, proposed, changes, status, message):
    before = plain.project.read_bytes()
    assert message in backburn.refuses(*command(plain, **changes), status=status)
    assert plain.project.read_bytes() == before


def test_ctrl_c_leaves_nothing(backburn, plain, tmp_path):
    project = shutil.copy(plain.project, tmp_path)
    words = command(plain, anchors="none", search_fires=500_000, out=tmp_path / "out")
    words[1] = project
    with subprocess.Popen([backburn.program, *map(str, words)], stderr=subprocess.PIPE, text=True) as process:
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        assert "nothing was changed" in process.communicate()[1]
    assert [path.name for path in tmp_path.iterdir()] == ["site.gpkg"]
    assert (tmp_path / "site.gpkg").read_bytes() == plain.project.read_bytes()

"""`compare`: the same fires through every plan."""

import csv
import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from osgeo import gdal
from run_site import FOREST, GRASS, Site, features, words_of

ROUND = {"wind": "15..35km/h", "wind_from": "230..310"}


def command(site, out, **changes):
    flags = {
        "duration": "30min",
        "wind": "25km/h",
        "wind_from": 270,
        "no_record": True,
        "out": out,
        **changes,
    }
    return ["compare", site.project, *words_of(flags)]


def add_plan(backburn, site, name, *places, kind="LineString", flags=""):
    backburn(
        "plan",
        site.project,
        name,
        site.vector(site.folder / "plan.geojson", kind, *places),
        "--replace",
        *flags.split(),
    )


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def by_plan(report):
    return {row["plan"]: row for row in report["plans"]}


def results(out):
    """All that must not depend on how the work was shared."""
    rasters = {str(path.relative_to(out)): path.read_bytes() for path in out.glob("*/*.tif")}
    segments = [item.items() for item in features(out / "segments.gpkg", "segments")]
    return (out / "plans.csv").read_text(), (out / "fires.csv").read_text(), rasters, segments


def outcomes(out, plan):
    names = ["reached", "held", "breached", "spotted_over", "outflanked"]
    rows = [
        {name: item[name] for name in names}
        for item in features(out / "segments.gpkg", "segments")
        if item["plan"] == plan
    ]
    assert all(row["reached"] == sum(row[name] for name in names[1:]) for row in rows)
    return rows


@pytest.fixture(scope="module")
def plain(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("plain"), cells=160, fuel=104)
    add_plan(backburn, site, "long", (0, -1500), (0, 1500), flags="--width 8 --cost-per-ha 1000")
    add_plan(
        backburn,
        site,
        "short",
        (900, 0),
        (900, 700),
        flags="--width 40 --action fuel --fuel-model 183 --cost-per-ha 500",
    )
    add_plan(backburn, site, "idle", (-900, -900), (900, 900), flags="--width 90 --action thin --to-cover 20")
    return site


@pytest.fixture(scope="module")
def compared(backburn, plain):
    out = plain.folder / "compared"
    return out, backburn.json(*command(plain, out, fires=300, threads=1, no_record=None, **ROUND))


def test_the_files_agree_with_each_other(plain, compared):
    out, report = compared
    fires = table(out / "fires.csv")
    burned = {
        plan: np.array([float(row["burned_ha"]) for row in fires if row["plan"] == plan])
        for plan in by_plan(report)
    }
    assert json.loads((out / "summary.json").read_text()) == report
    assert features(plain.project, "comparisons")[0]["verdict"] == report["verdict"]
    for row in table(out / "plans.csv"):
        areas, plan = burned[row["plan"]], row["plan"]
        expected = [
            areas.mean(),
            np.median(areas),
            np.percentile(areas, 95),
            (areas - burned["baseline"]).mean(),
        ]
        assert [
            float(row[name]) for name in ("mean_burned_ha", "median_burned_ha", "p95_burned_ha", "change_ha")
        ] == pytest.approx(expected, abs=1e-3)
        assert sum(float(row[f"flame_class_{n}_ha"]) for n in range(1, 7)) == pytest.approx(areas.mean())
        assert float(row["change_low_ha"]) <= float(row["change_ha"]) <= float(row["change_high_ha"])
        assert int(row["fires_touched"]) >= (areas != burned["baseline"]).sum()
        for name, total in (("burn_probability", areas.mean()), ("burn_probability_change", expected[3])):
            assert gdal.Open(str(out / plan / f"{name}.tif")).ReadAsArray().sum() * 0.09 == pytest.approx(
                total, abs=1e-3
            )
    drawn = {(row["fire"], row["lon"], row["lat"], row["wind_km_h"], row["wind_from_deg"]) for row in fires}
    assert len(drawn) == 300 and len(fires) == 1200
    long = by_plan(report)["long"]
    assert long["cost"] == pytest.approx(2400, rel=0.01) and long["ha_saved_per_cost"] == pytest.approx(
        -long["change_ha"] / long["cost"], rel=1e-4
    )
    assert report["best_plan"] == "long" and report["told_apart"] and "“long” does best" in report["verdict"]


def test_a_plan_with_no_effect_differs_by_exactly_zero(compared):
    out, report = compared
    idle = by_plan(report)["idle"]
    assert [idle[name] for name in ("change_ha", "change_low_ha", "change_high_ha")] == [0, 0, 0]
    assert idle["fires_touched"] > 20  # they were burned again, and not just copied
    for name in ("burn_probability", "flame_length"):
        assert np.array_equal(
            *(gdal.Open(str(out / plan / f"{name}.tif")).ReadAsArray() for plan in ("idle", "baseline"))
        )


def test_other_plans_change_nothing(backburn, plain, compared, tmp_path):
    alone = backburn.json(*command(plain, tmp_path / "out", fires=300, plans="short", **ROUND))
    for plan, row in by_plan(alone).items():
        assert {**row, "rank": 0} == {**by_plan(compared[1])[plan], "rank": 0}
    assert outcomes(tmp_path / "out", "short") == outcomes(compared[0], "short")


def test_each_fire_is_the_one_that_run_burns(backburn, plain, compared, tmp_path):
    """Among them are fires that pass a plan by, and so were not burned twice."""
    backburn(
        *command(plain, tmp_path / "many", fires=12, plans="long", no_spotting=True, no_breach=True, **ROUND)
    )
    for row in table(tmp_path / "many" / "fires.csv")[1::2]:
        fire = {
            "ignite": f"{row['lon']},{row['lat']}",
            "wind": f"{row['wind_km_h']}km/h",
            "wind_from": row["wind_from_deg"],
        }
        run = backburn.json(
            *plain.front(
                tmp_path / "one", duration="30min", plan="long", no_spotting=True, no_breach=True, **fire
            )
        )
        assert run["burned_ha"] == pytest.approx(float(row["burned_ha"]), abs=0.5)


def test_threads_change_nothing(backburn, plain, compared, tmp_path):
    backburn(*command(plain, tmp_path / "out", fires=300, threads=2, **ROUND))
    assert results(tmp_path / "out") == results(compared[0])


def test_a_device_burns_the_same_fires(backburn, plain, compared, tmp_path, monkeypatch):
    monkeypatch.setenv("BACKBURN_CHECK_CUDA", "1")
    report = backburn.json(*command(plain, tmp_path / "out", fires=300, backend="cuda", **ROUND))
    assert report["backend"] == "checking"
    assert report["burns"]["on_device"] > 300 and report["burns"]["on_cpu"] == 0
    assert results(tmp_path / "out") == results(compared[0])


def test_a_card_that_is_not_there_is_an_error(backburn, plain, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "use --backend cpu" in backburn.refuses(*command(plain, tmp_path / "out", backend="cuda"))
    assert not (tmp_path / "out").exists()


def mpirun(backburn, ranks, words):
    if not shutil.which("mpirun"):
        pytest.skip("Open MPI is not installed")
    allowed = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    launch = ["mpirun", "--oversubscribe", "-n", ranks, backburn.program, *words]
    return subprocess.run(list(map(str, launch)), capture_output=True, text=True, env=allowed, timeout=300)


@pytest.mark.parametrize("ranks", [1, 3])
def test_processes_change_nothing(backburn, plain, compared, tmp_path, ranks):
    done = mpirun(
        backburn, ranks, [*command(plain, tmp_path / "out", fires=300, threads=1, **ROUND), "--json"]
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["processes"] == ranks
    assert results(tmp_path / "out") == results(compared[0])


def test_a_cluster_tells_a_fault_once(backburn, plain, tmp_path):
    done = mpirun(backburn, 3, command(plain, tmp_path / "out", plans="missing"))
    assert done.returncode == 1 and done.stderr.count("has no plan 'missing'") == 1


def test_a_killed_comparison_resumes_to_the_same_result(backburn, plain, tmp_path):
    fires, saved = 1500, tmp_path / "out.backburn-resume"
    while not saved.exists():  # it saves after two seconds, so a quick machine needs more fires
        fires *= 2
        words = command(plain, tmp_path / "out", fires=fires, threads=1, **ROUND)
        process = subprocess.Popen([backburn.program, *map(str, words)], stdout=subprocess.DEVNULL)
        while process.poll() is None and not saved.exists():
            time.sleep(0.02)
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL)
    assert "other settings" in backburn.refuses(*words, "--resume", "--seed=2")
    whole = saved.read_bytes()
    saved.write_bytes(whole[:-9])
    assert "damaged" in backburn.refuses(*words, "--resume")
    saved.write_bytes(whole)
    done = mpirun(backburn, 2, [*words, "--resume", "--json"])
    assert 0 < json.loads(done.stdout)["resumed_at_fire"] < fires and not saved.exists()
    backburn(*command(plain, tmp_path / "whole", fires=fires, **ROUND))
    assert results(tmp_path / "out") == results(tmp_path / "whole")


def test_ctrl_c_saves_and_says_how_to_go_on(backburn, plain, tmp_path):
    words = [backburn.program, *map(str, command(plain, tmp_path / "out", fires=500_000))]
    process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not (tmp_path / "out.backburn-resume").exists():
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert "add --resume" in process.communicate()[1] and process.returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["out.backburn-resume"]


@pytest.mark.long
def test_the_interval_covers_the_large_samples_difference(backburn, plain, tmp_path):
    changes = {"plans": "long", "duration": "15min", **ROUND}
    truth = by_plan(backburn.json(*command(plain, tmp_path / "out", fires=40_000, seed=999, **changes)))[
        "long"
    ]["change_ha"]
    rows = [
        by_plan(backburn.json(*command(plain, tmp_path / "out", fires=200, seed=seed, **changes)))["long"]
        for seed in range(100)
    ]
    covered = sum(row["change_low_ha"] <= truth <= row["change_high_ha"] for row in rows)
    print("covered", covered)
    assert 90 <= covered <= 99


def test_few_fires_cannot_tell_plans_apart(backburn, plain, tmp_path):
    report = backburn.json(*command(plain, tmp_path / "out", fires=8, **ROUND))
    assert (
        "these plans cannot be told apart with this many fires" in report["verdict"]
        and not report["told_apart"]
    )
    one = backburn.json(*command(plain, tmp_path / "out", fires=1, ignite=plain.point((-400, 0))))
    assert by_plan(one)["long"]["change_low_ha"] is None
    assert gdal.Open(str(tmp_path / "out/baseline/burn_probability.tif")).ReadAsArray().max() == 1


@pytest.fixture(scope="module")
def field(backburn, tmp_path_factory):
    return Site(backburn, tmp_path_factory.mktemp("field"), cells=100, fuel=145)


@pytest.mark.parametrize(
    ("outcome", "half_length_m", "flags", "changes"),
    [
        ("held", 1600, "--width 20", {"no_spotting": True, "no_breach": True}),
        ("breached", 1600, "--width 1", {"no_spotting": True}),
        ("breached", 1600, "--width 12 --action fuel --fuel-model 102", {"no_spotting": True}),
        ("spotted_over", 1600, "--width 25", {"no_breach": True, "embers_per_tonne": 20}),
        ("outflanked", 100, "--width 150 --action retardant", {"no_spotting": True}),
        ("outflanked", 100, "--width 20", {"no_spotting": True, "no_breach": True}),
        ("outflanked", 100, "--width 60 --action fuel --fuel-model 181", {"no_spotting": True}),
    ],
)
def test_each_outcome_of_a_stretch(backburn, field, tmp_path, outcome, half_length_m, flags, changes):
    add_plan(backburn, field, "p", (7, -half_length_m), (7, half_length_m), flags=flags)
    backburn(
        *command(
            field, tmp_path / "out", fires=10, ignite=field.point((-900, 20)), duration="100min", **changes
        )
    )
    stretches = outcomes(tmp_path / "out", "p")
    head = stretches[len(stretches) // 2]
    assert head["reached"] == head[outcome] == 10
    assert half_length_m == 100 or stretches[0]["reached"] == 0


def test_a_cleared_polygon_is_judged_along_the_edge_that_fire_meets(backburn, field, tmp_path):
    add_plan(backburn, field, "p", (0, -1400), (50, -1400), (50, 1400), (0, 1400), kind="Polygon")
    backburn(
        *command(
            field, tmp_path / "out", fires=3, ignite=field.point((-900, 0)), duration="1h", no_spotting=True
        )
    )
    met = [item for item in features(tmp_path / "out/segments.gpkg", "segments") if item["reached"]]
    assert met and all(item["held"] == 3 and item["mean_flame_m"] > 1 for item in met)
    assert all(abs(item.geometry().Centroid().GetX() - field.centre[0]) < 1 for item in met)


def test_sharp_corners_and_fires_inside_are_not_taken_for_failures(backburn, field, tmp_path):
    fire = {
        "fires": 2,
        "ignite": field.point((0, 0)),
        "duration": "1d",
        "no_spotting": True,
        "no_breach": True,
    }
    star = [
        (r * np.sin(n * np.pi / 5), r * np.cos(n * np.pi / 5)) for n, r in enumerate([900, 250] * 5 + [900])
    ]
    add_plan(backburn, field, "star", *star, flags="--width 4")
    add_plan(
        backburn, field, "mown", (-600, 0), (1400, 0), flags="--width 300 --action fuel --fuel-model 102"
    )
    backburn(*command(field, tmp_path / "out", plans="star", **fire))
    assert all(row["held"] == 2 for row in outcomes(tmp_path / "out", "star"))
    backburn(*command(field, tmp_path / "out", plans="mown", **fire))
    assert outcomes(tmp_path / "out", "mown")[2]["reached"] == 0


def test_a_named_fire_is_the_one_that_run_burns(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    fire = {"ignite": site.point((-560, -300)), "wind": "30km/h", "duration": "1h", "seed": 5}
    compared = backburn.json(*command(site, tmp_path / "many", fires=1, **fire))
    run = backburn.json(*site.front(tmp_path / "one", **fire))
    assert run["spot_fires"] > 0
    assert compared["plans"][0]["mean_burned_ha"] == pytest.approx(run["burned_ha"])


def test_crossings_fall_as_a_break_widens(backburn, field, tmp_path):
    widths = [2, 8, 30, 120]
    for width in widths:
        add_plan(backburn, field, f"w{width}", (0, -1600), (0, 1600), flags=f"--width {width}")
    plans = ",".join(f"w{width}" for width in widths)
    backburn(
        *command(
            field,
            tmp_path / "out",
            fires=60,
            plans=plans,
            ignite=field.point((-500, 0)),
            duration="1h",
            **ROUND,
        )
    )
    rows = [outcomes(tmp_path / "out", f"w{width}") for width in widths]
    failed = [
        sum(row["breached"] + row["spotted_over"] for row in plan) / sum(row["reached"] for row in plan)
        for plan in rows
    ]
    print("failed", failed)
    assert all(narrow > wide for narrow, wide in zip(failed, failed[1:], strict=False))


def test_ranking_by_assets_picks_the_plan_that_shields_the_village(backburn, tmp_path):
    site = Site(backburn, tmp_path, cells=140, fuel=102)
    houses = [(1400 + 40 * x, 40 * y) for x in range(4) for y in range(-3, 4)]
    rows = "".join(f"{site.point(house)},100\n" for house in houses)
    (tmp_path / "houses.csv").write_text("lon,lat,value\n" + rows)
    assert "no assets" in backburn.refuses(*command(site, tmp_path / "out", rank_by="assets"))
    backburn("import", site.project, "--assets", tmp_path / "houses.csv", "--source-crs", "EPSG:4326")
    ring = [(1250, -270), (1680, -270), (1680, 270), (1250, 270), (1250, -270)]
    add_plan(backburn, site, "shield", *ring, flags="--width 30")
    add_plan(backburn, site, "divide", (-700, -2100), (-700, 2100), flags="--width 30")
    reports = {
        by: backburn.json(*command(site, tmp_path / by, fires=600, duration="3h", rank_by=by, **ROUND))
        for by in ("area", "assets", "loss")
    }
    assert [(report["best_plan"], report["told_apart"]) for report in reports.values()] == [
        ("divide", True),
        ("shield", True),
        ("shield", True),
    ]
    plans = by_plan(reports["assets"])
    assert plans["divide"]["change_ha"] < plans["shield"]["change_ha"] < 0
    assert plans["baseline"]["expected_loss"] == pytest.approx(100 * plans["baseline"]["assets_reached"])


def test_an_assumed_canopy_is_checked(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    assert backburn.json(*command(site, tmp_path / "out", fires=5))["canopy_check"] is None
    cover = site.raster("cover", np.full((40, 40), 1))
    legend = tmp_path / "legend.csv"
    legend.write_text(
        "code,fuel_model,canopy_cover_pct,canopy_height_m,canopy_base_m,canopy_density_kg_m3\n1,165,60,20,5,0.2\n"
    )
    backburn(
        "import",
        site.project,
        "--dem",
        tmp_path / "dem.tif",
        "--cover",
        cover,
        "--legend",
        legend,
        "--replace",
    )
    add_plan(
        backburn,
        site,
        "prune",
        (-550, -550),
        (550, -550),
        (550, 550),
        (-550, 550),
        kind="Polygon",
        flags="--action prune --prune-height 5",
    )
    report = backburn.json(*command(site, tmp_path / "out", fires=60, wind="45km/h"))
    assert (
        report["best_plan"] is None
    )  # the crowns are out of reach already, unless they are lower than assumed
    assert (
        report["canopy_check"]["changes_verdict"] and "“prune” does best" in report["canopy_check"]["verdict"]
    )


def test_the_coupled_model_compares_too(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    add_plan(backburn, site, "near", (-285, 150), (-285, 450), flags="--width 10")
    add_plan(backburn, site, "far", FOREST, (0, -300), flags="--width 10")
    fire = {
        "model": "coupled",
        "window": 200,
        "ignite": site.point(GRASS),
        "duration": "3min",
        "wind": "30km/h",
    }
    plans = by_plan(backburn.json(*command(site, tmp_path / "out", **fire)))
    run = backburn.json(*site.command(tmp_path / "run", plan="near", **fire))
    assert (
        plans["near"]["mean_burned_ha"] == pytest.approx(run["burned_ha"]) and plans["near"]["change_ha"] < 0
    )
    assert (plans["far"]["change_ha"], plans["far"]["fires_touched"]) == (0, 0)


def test_the_coupled_model_compares_its_embers_and_later_ignitions(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    add_plan(backburn, site, "break", (-260, -400), (-260, -200), flags="--width 40")
    house = site.vector(tmp_path / "house.geojson", "MultiPoint", (-225, -300))
    backburn("import", site.project, "--assets", house)
    line = site.vector(tmp_path / "line.geojson", "LineString", (-301, -330), (-301, -270))
    fire = {
        "model": "coupled",
        "window": 200,
        "air_cell": 25,
        "ignite": f"{line}@5s",
        "duration": "11min",
        "threads": 1,
        "asset_distance": 5,
    }

    def outcome(**embers):
        report = backburn.json(*command(site, tmp_path / "out", **fire, **embers))
        (stretch,) = features(tmp_path / "out/segments.gpkg", "segments")
        return by_plan(report)["break"]["assets_reached"], stretch["spotted_over"]

    assert outcome(no_spotting=True) == (0, 0)
    assert outcome(embers_per_tonne=100) == (1, 1)


def test_names_stay_text(backburn, field, tmp_path):
    add_plan(backburn, field, '=1+1, "x"', (0, 0), (0, 500), flags="--width 5")
    backburn(*command(field, tmp_path / "out", fires=2, plans='=1+1\\, "x"'))
    assert [row["plan"] for row in table(tmp_path / "out/plans.csv")] == ["baseline", '\'=1+1, "x"']

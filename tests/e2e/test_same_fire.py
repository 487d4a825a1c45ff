"""What must not change a fire, and what must."""

import subprocess
import sys

import numpy as np
import pytest
from import_files import UTM, Layer, move, query, write
from osgeo import gdal
from run_site import FOREST, GRASS, Site

# A child of pytest itself would start with pytest's peak.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("site"))
    line = site.vector(site.folder / "line.geojson", "LineString", (0, -600), (0, 600))
    backburn("plan", site.project, "strip", line, "--width", 20)
    return site


def maps(out):
    return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*.tif")}


def minutes(out):
    return gdal.Open(str(out / "arrival_time.tif")).ReadAsArray()


@pytest.mark.parametrize("model, window, duration", [("coupled", 200, "1min"), ("front", None, "15min")])
def test_a_west_wind_drives_the_fire_east(backburn, site, tmp_path, model, window, duration):
    report = backburn.json(*site.command(tmp_path / "out", model=model, window=window, duration=duration))
    east, north = site.burned(tmp_path / "out")
    assert east.mean() - GRASS[0] > 5 * abs(north.mean() - GRASS[1])
    stated = [report["settings"][key] for key in ("wind_km_h", "wind_from_deg", "wind_height")]
    assert stated == [30, 270, "10m"]


def test_a_wind_at_20_feet_in_mph_spreads_as_its_equal_at_10_metres(backburn, site, tmp_path):
    metric = backburn(*site.front(tmp_path / "a", duration="20min", wind=f"{20 * 1.609344 * 1.15}km/h"))
    imperial = backburn(*site.front(tmp_path / "b", duration="20min", wind="20mph", wind_height="20ft"))
    assert "at 10m (default)" in metric.stdout and "at 20ft," in imperial.stdout
    assert minutes(tmp_path / "a").max() > 15
    assert minutes(tmp_path / "b") == pytest.approx(minutes(tmp_path / "a"), rel=0.01)


@pytest.mark.parametrize("cell_m, step_min", [(5, 60), (30, 10), (200, 0), (200, 1)])
def test_slow_fuel_arrives_on_time_at_any_cell_and_step(backburn, tmp_path, monkeypatch, cell_m, step_min):
    """The solver has no step of its own, but stops at each row of a record."""
    monkeypatch.chdir(tmp_path)
    with open("case.csv", "w") as case:
        case.write("fuel_model,m_1h_pct,m_10h_pct,m_100h_pct,m_herb_pct,m_woody_pct,wind_midflame_m_s,")
        case.write("wind_toward_deg_from_upslope,slope_deg\n1,8,9,10,60,90,0,0,0\n")
    rate_m_min = 60 * backburn.json("behave", "surface", "case.csv")["cases"][0]["ros_head_m_s"]
    assert rate_m_min == pytest.approx(1.2, abs=0.1)
    write("dem.tif", np.full((3, 12), 500), cell=200)
    backburn("import", "p.gpkg", "--dem", "dem.tif", "--fuel", 1, "--cell", cell_m)
    east, north = Layer("p.gpkg", "fuel").centres()
    row, columns = len(north) // 2, round(2000 / cell_m)
    wind = ["--wind", "0km/h"]
    if step_min:
        times = np.datetime64("2020-07-01T00:00") + np.arange(0, 1900, step_min)
        rows = "".join(f"{time},{n % 2 / 100},0\n" for n, time in enumerate(times))
        (tmp_path / "calm.csv").write_text("time,wind_km_h,wind_from_deg\n" + rows)
        wind = ["--weather", "calm.csv"]
    ignition = "--ignite={},{}".format(*move(east[row, 0], north[row, 0], UTM, "EPSG:4326"))
    backburn("run", "p.gpkg", ignition, *wind, "--moisture=8,9,10,60,90", "--duration=30h", "--out=out")
    assert minutes(tmp_path / "out")[row, columns] == pytest.approx(columns * cell_m / rate_m_min, rel=0.05)


def test_every_input_changes_the_fire(backburn, site, tmp_path):
    """The wind's bearing and height, the seed and the plan have tests of their own."""
    changes = [
        {},
        {"moisture": "7,7,8,60,90"},
        {"moisture": "6,12,8,60,90"},
        {"moisture": "6,7,16,60,90"},
        {"moisture": "6,7,8,90,90"},
        {"moisture": "6,7,8,60,120"},
        {"foliar_moisture": 130},
        {"wind": "32km/h"},
        {"crown_method": "finney"},
        {"no_crown": True},
        {"embers_per_tonne": 10},
    ]
    fires = []
    for change in changes:
        backburn(*site.front(tmp_path / "out", **change), f"--ignite={site.point(FOREST)}")
        fires.append(maps(tmp_path / "out"))
    assert [change for change, fire in zip(changes, fires, strict=True) if fires.count(fire) > 1] == []


def test_a_plan_of_polygons_changes_its_own_fire_and_not_the_land(backburn, tmp_path):
    site = Site(backburn, tmp_path)

    def burn(**flags):
        report = backburn.json(*site.front(tmp_path / "out", ignite=site.point(FOREST), **flags))
        return report, maps(tmp_path / "out")

    def land():
        layers = ("fuel", "canopy_cover", "canopy_height", "canopy_base", "canopy_density")
        return [Layer(site.project, name).values.tobytes() for name in layers], query(
            site.project, "SELECT * FROM trees"
        )

    before, (untreated, untreated_maps) = land(), burn()
    block = site.vector(tmp_path / "b.json", "Polygon", (-600, -600), (600, -600), (600, 0), (-600, 0))
    prescription = "--action fuel+thin+prune --fuel-model TL3 --to-cover 30 --prune-height 4"
    backburn("plan", site.project, "shaded", block, *prescription.split())
    treated, _ = burn(plan="shaded", no_record=None)
    assert treated["surface_ha"] == treated["burned_ha"] < untreated["burned_ha"] - untreated["surface_ha"]
    assert land() == before and burn()[1] == untreated_maps


def test_a_density_of_ignitions_gives_the_same_fires_on_any_threads_and_plans(backburn, site, tmp_path):
    density = site.raster("density", np.indices((40, 40))[1] ** 2)
    flags = ["--ignition-density", density, "--fires=60", "--duration=20min", "--no-record"]
    flags += ["--wind=20..40km/h", "--wind-from=220..280"]

    def tables(threads, plans):
        out = tmp_path / f"{threads} {plans}"
        backburn("compare", site.project, *flags, "--threads", threads, "--plans", plans, "--out", out)
        return (out / "fires.csv").read_text().splitlines(), (out / "plans.csv").read_text(), maps(out)

    single = tables(1, "strip")
    assert tables(16, "strip") == single
    untreated, treated = (
        [row for row in single[0] if row.startswith(plan)] for plan in ("baseline", "strip")
    )
    assert tables(1, "baseline")[0][1:] == untreated != [row.replace("strip", "baseline") for row in treated]
    assert [row.split(",")[1:4] for row in treated] == [row.split(",")[1:4] for row in untreated]


def test_a_hundred_times_the_fires_take_little_more_memory(backburn, site, tmp_path):
    def peak_kb(fires):
        flags = f"--fires={fires} --duration=1min --wind=5km/h --wind-from=0 --threads=1 --no-record".split()
        words = [backburn.program, "compare", site.project, *flags, "--out", tmp_path / "out"]
        return int(
            subprocess.run([sys.executable, "-c", PEAK, *words], capture_output=True, check=True).stdout
        )

    assert peak_kb(50_000) < 1.2 * peak_kb(500)

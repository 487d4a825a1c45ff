"""Which fires `compare` draws, as `fires.csv` and its printed lines show them."""

import csv
from datetime import datetime

import numpy as np
import pytest
from run_site import FOREST, GRASS, LAKE, Site
from weather_runs import hours, stream

WIND = ["--wind", "30km/h", "--wind-from", "270"]


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("site"))
    line = site.vector(site.folder / "line.geojson", "LineString", (0, 100), (0, 500))
    backburn("plan", site.project, "strip", line, "--width", 20)
    return site


@pytest.fixture
def command(site, tmp_path):
    return ["compare", site.project, "--duration", "2min", "--no-record", "--out", tmp_path / "out"]


def fires(tmp_path, *columns, plan="baseline"):
    with open(tmp_path / "out/fires.csv") as table:
        rows = [row for row in csv.DictReader(table) if row["plan"] == plan]
    return np.array([[float(row[column]) for column in columns] for row in rows])


def test_ranges_are_filled_and_a_longer_comparison_starts_with_the_same_fires(backburn, command, tmp_path):
    columns = "wind_km_h", "wind_from_deg", "lon", "lat"
    ranges = ["--wind", "10..20mph", "--wind-from", "350..20"]
    printed = backburn(*command, *ranges).stdout
    assert "1000 (default)" in printed and "from 350 clockwise to 20" in printed
    many = fires(tmp_path, *columns)
    assert (min(many[:, 0]), max(many[:, 0])) == pytest.approx((16.09, 32.19), abs=0.2)
    bearings = (many[:, 1] + 180) % 360 - 180
    assert (min(bearings), max(bearings)) == pytest.approx((-10, 20), abs=0.5)
    backburn(*command, *ranges, "--fires", 10)
    assert (fires(tmp_path, *columns, plan="strip") == many[:10]).all()


def test_fires_start_in_the_area_or_at_the_points(backburn, site, command, tmp_path):
    area = site.vector(tmp_path / "a.geojson", "Polygon", (-300, 300), (-295, 300), (-295, 305))
    backburn(*command, *WIND, "--ignite-area", area, "--fires", 20)
    assert abs(fires(tmp_path, "lon", "lat") - site.lonlat(GRASS)).max() < 7e-5
    points = tmp_path / "points.csv"
    points.write_text("\n".join(["lon,lat", *map(site.point, (GRASS, LAKE, FOREST))]))
    report = backburn.json(*command, *WIND, "--ignitions", points, "--source-crs", "EPSG:4326")
    assert any("feature 2 is in water" in warning for warning in report["warnings"])
    assert abs(fires(tmp_path, "lon", "lat") - [site.lonlat(GRASS), site.lonlat(FOREST)]).max() < 1e-5


def test_a_record_gives_its_worst_days_unless_a_start_is_given(backburn, command, tmp_path):
    gales = {10 * 24 + 14: 50, 30 * 24 + 9: 40}
    record = tmp_path / "station.wxs"
    times = hours(datetime(2016, 7, 1), 60 * 24)
    record.write_text(stream(times, lambda row: f"30 20 0 {gales.get(row, 10)} 270 0"))
    flags = [*command, "--weather", record, "--timezone=-08:00", "--fires", 30]
    report = backburn.json(*flags)
    starts = [day["start"] for day in report["weather_days"]]
    assert starts == ["2016-07-11T14:00-08:00", "2016-07-31T09:00-08:00"]
    assert "weather_percentile" in report["defaults"]
    assert "(percentile 97, the default)" in report["draws"][1]
    assert set(fires(tmp_path, "wind_km_h").flat) == {40, 50}
    assert max(day["dead_1h_pct"] for day in report["weather_days"]) < 5
    stated = backburn.json(*flags, "--moisture", "dry")
    assert [day["dead_1h_pct"] for day in stated["weather_days"]] == [6, 6]
    backburn(*flags, "--start", "2016-07-02T12:00")
    assert set(fires(tmp_path, "wind_km_h").flat) == {10}


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--wind 40..20km/h --wind-from 0", 2, "from the lower speed"),
        ("--wind 20..40 --wind-from 0", 2, "with its unit"),
        ("--wind 20-40km/h --wind-from 0", 2, "write a range as 20..40km/h"),
        ("--wind 20km/h --wind-from 220...280", 2, "write a range as 220..280"),
        ("--wind 0..20km/h", 2, "give the bearing"),
        ("--wind 20..400km/h --wind-from 0", 1, "0 to 150 km/h"),
        ("--wind 20km/h --wind-from 350..380", 1, "350..20"),
        ("--wind 0km/h --fires 1000001", 1, "from 1 to 1000000"),
        ("--wind 0km/h --ignite-area a.shp --ignitions b.shp", 2, "only one of"),
        ("--wind 0km/h --weather-percentile 90", 2, "--weather FILE"),
        ("--weather a.wxs --weather-percentile 90 --start 2016-07-02T12:00", 2, "not both"),
        ("--weather a.wxs --weather-percentile 101", 1, "from 0 to 100"),
        ("--wind 0km/h --asset-distance=-5", 2, "zero or more"),
        ("--wind 0km/h --model coupled", 2, "--fires"),
    ],
)
def test_contradictions_and_slips_are_named(backburn, command, tmp_path, flags, status, words):
    assert words in backburn.refuses(*command, *flags.split(), status=status)
    assert not (tmp_path / "out").exists()


def test_run_says_that_ranges_are_for_compare(backburn, site, tmp_path):
    assert "backburn compare" in backburn.refuses(*site.front(tmp_path / "out", wind="20..40km/h"), status=2)

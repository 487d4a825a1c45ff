"""Real files of weather. The expected values were read from the files' own lines."""

import numpy as np
import pytest
from osgeo import gdal
from run_site import Site
from weather_runs import Runs, column

MPH_AT_20_FT = 1.609344 * 1.15


@pytest.fixture(scope="module")
def files(reference):
    return reference / "data" / "weather"


@pytest.fixture(scope="module")
def missoula(backburn, files, tmp_path_factory):
    return Site(backburn, tmp_path_factory.mktemp("site"), lonlat=(-114.09, 46.92))


@pytest.fixture
def runs(backburn, missoula, tmp_path):
    return Runs(backburn, missoula, tmp_path)


@pytest.mark.parametrize(
    ("pattern", "start", "wind_km_h", "air_c"),
    [
        ("OakKnoll2016.wxs", "2016-07-15T00:00", 0, 15),
        ("weather_stream.wxs", "2024-03-28T10:00", 20, 30),
        ("panther/*.raws", "2013-04-26T12:00", 4 * MPH_AT_20_FT, 25),
        ("dogrib/Weather.csv", "2001-10-16T13:00", 21, 17.7),
        ("missoula-stations/KMSO*", "2018-06-20T20:30", 1.54 * 3.6, 19),
        ("missoula-stations/PNTM8*", "2018-06-20T20:59", 0, 9.44),
        ("missoula-stations/TR266*", "2018-06-20T20:28", 0, 18.33),
        ("missoula-stations/TS934*", "2018-06-20T21:01", 0, 16.67),
        ("missoula-stations/missoula_valley*", "2018-06-20T20:30", 1.54 * 3.6, 19),  # KMSO is the nearest
    ],
)
def test_a_real_record_loads(runs, files, pattern, start, wind_km_h, air_c):
    (path,) = files.glob(pattern)
    first = runs.periods(weather=path, timezone="-06:00", duration="8h")[0]
    assert first["time"] == start + "-06:00"
    assert (first["wind_10m_km_h"], first["air_c"]) == pytest.approx((wind_km_h, air_c), abs=0.01)


def test_a_station_at_20_feet_is_raised_to_10_metres(runs, files):
    (path,) = files.glob("missoula-stations/TS934*")
    assert runs.periods(weather=path, start="2018-06-21T05:01Z")[0]["wind_10m_km_h"] == pytest.approx(
        0.9 * 3.6 * 1.15, abs=0.01
    )


def test_a_missing_hour_is_bridged(runs, files):
    report = runs.report(weather=files / "OakKnoll2016.wxs", start="2016-07-25T17:00", duration="4h")
    assert column(report["weather"]["periods"], "minutes") == [0, 60, 120, 180]
    assert any("2 h after 2016-07-25T18:00" in warning for warning in report["warnings"])


def test_days_and_winds_agree_with_the_stream_that_they_came_from(runs, files):
    folder = files / "panther"
    same = {"start": "2013-04-27T00:00", "duration": "8d", "moisture": next(folder.glob("*.fms"))}
    hourly = runs.periods(weather=next(folder.glob("*.raws")), **same)
    daily = runs.periods(weather=next(folder.glob("*.wtr")), **same)
    assert hourly[0]["dead_1h_pct"] == 4
    for key in ("time", "wind_10m_km_h", "wind_from_deg"):
        assert column(daily, key) == column(hourly, key)
    for key, tolerance in (("air_c", 3), ("dead_1h_pct", 1.5)):
        errors = [abs(a - b) for a, b in zip(column(daily, key), column(hourly, key), strict=True)]
        assert sum(errors) / len(errors) < tolerance


def test_records_that_cannot_be_right_are_named(runs, files):
    assert "wind of 150 mph is implausible" in runs.refusal(weather=files / "cougar-creek/cougarCreek.raws")
    houffalize = files.parent / "observed-fires/houffalize-2025/Weather.csv"
    assert "same time stamp, '12/04/25 14:00'" in runs.refusal(weather=houffalize)


def test_windninja_grids_load_as_far_as_they_exist(backburn, files, tmp_path):
    runs = Runs(backburn, Site(backburn, tmp_path, epsg=32610, lonlat=(-121.37, 46.13)), tmp_path)
    folder = files / "cougar-creek"
    grids = [folder / "cougarCreek.atm"]
    assert "--wind-units mph --wind-height 20ft" in runs.refusal(grids=grids)
    stated = {"grids": grids, "wind_units": "mph", "wind_height": "20ft", "start": "2015-08-10T12:00"}
    assert "1500_217m_non_neutral_stability_vel.asc" in runs.refusal(**stated, duration="4h")

    east, north = runs.site.centre
    box = (east - 600, north - 600, east + 600, north + 600)
    speeds, bearings = (
        np.array(
            [
                gdal.Warp("", str(path), format="MEM", outputBounds=box, xRes=10, yRes=10).ReadAsArray()
                for path in sorted(folder.glob(pattern))
            ]
        )
        for pattern in ("*_vel.asc", "*_ang.asc")
    )
    periods = runs.periods(**stated, duration="3h")
    assert column(periods, "wind_10m_km_h") == pytest.approx(speeds.mean((1, 2)) * MPH_AT_20_FT, rel=0.01)
    mean_winds = (speeds * np.exp(1j * np.radians(bearings))).mean((1, 2))
    assert column(periods, "wind_from_deg") == pytest.approx(np.angle(mean_winds, deg=True) % 360, abs=2)

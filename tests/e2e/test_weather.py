"""Records of weather: their formats, their clocks, and the moisture that follows them."""

import math
import os
from datetime import datetime

import numpy as np
import pytest
from run_site import CELLS, GRASS, Site, features
from weather_runs import Runs, column, hours, stream

NOON = datetime(2016, 8, 21, 12)


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    return Site(backburn, tmp_path_factory.mktemp("site"))


@pytest.fixture
def runs(backburn, site, tmp_path):
    return Runs(backburn, site, tmp_path)


HEADER = "time,wind_km_h,wind_from_deg,temperature_c,humidity_pct\n"
FIRST, SECOND = "2016-08-21 12:00,18,270,30,20\n", "2016-08-21 13:00,36,180,25,40\n"
MPH_AT_20_FT = 1.609344 * 1.15
SAME_WEATHER = {
    "metric.wxs": "RAWS_UNITS: Metric\n2016 8 21 1200 30 20 0 18 270 0\n2016 8 21 1300 25 40 0 36 180 0\n",
    "english.RAWS": "\ufeffRAWS_ELEVATION: 9\r\nraws_units: ENGLISH\r\n\r\n"
    "Year Mth Day Time Temp RH HrlyPcp WindSpd WindDir CloudCov\r\n"
    f"2016 \t8\t21 1200 86 20 0.00 {18 / MPH_AT_20_FT} 270 0\r\n"
    f"2016 8 21 13:00 77 40 0.00 {36 / MPH_AT_20_FT} 180 0",
    "german.csv": "Station Nord\n\nDate;Time;Wind speed (m/s);Wind direction (°);Temp (°C);RH (%)\n"
    "21.08.2016;12:00;5,0;W;30;20\n;;;;;\n21.08.2016;13:00;10,0;S;25;40\n",
    "american.csv": "Timestamp,WindSpeed_20ft_mph,WindDir,Temp_F,Relative Humidity\n"
    f"8/21/16 12:00 PM,{18 / MPH_AT_20_FT},270,86,20%\n8/21/16 1:00:00 PM,{36 / MPH_AT_20_FT},180,77,40%\n",
    "named.csv": HEADER + '21-Aug-16 12:00,18,270,30,20\n"Aug 21, 2016 13:00",36,180,25,40\n',
    "parts.csv": "yr,mth,day,hour,ws_kph,wd,tmp,rh\n2016,8,21,12,18,270,30,20\n2016,8,21,13,36,180,25,40\n",
    "padded.csv": "date,hour,ws_kph,wd,tmp,rh\n"
    "2016-08-21 00:00:00,12,18,270,30,20\n2016-08-21 00:00:00,13,36,180,25,40\n",
    "utc.csv": HEADER + "2016-08-21T20:00:00Z,18,270,30,20\n2016-08-21T23:00+02:00,36,180,25,40\n",
    "utc_column.csv": HEADER.replace("time", "Time (UTC)")
    + "201608212000,18,270,30,20\n201608212100,36,180,25,40\n",
    "unsorted.csv": HEADER + SECOND + FIRST + SECOND,
}


@pytest.mark.parametrize("name", SAME_WEATHER)
def test_every_spelling_of_a_record_gives_the_same_weather(runs, name):
    periods = runs.periods(weather=runs.file(name, SAME_WEATHER[name]), timezone="UTC-8")
    assert column(periods, "time") == ["2016-08-21T12:00-08:00", "2016-08-21T13:00-08:00"]
    assert column(periods, "wind_10m_km_h") == [18, 36]
    assert column(periods, "wind_from_deg") == [270, 180]
    assert column(periods, "air_c") == [30, 25]
    clean = runs.periods(weather=runs.file("clean.csv", HEADER + FIRST + SECOND), timezone="-08:00")
    assert column(periods, "dead_1h_pct") == column(clean, "dead_1h_pct")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", HEADER + FIRST + FIRST.replace(",18,", ",19,"), "all 2 rows have the same time stamp"),
        ("a.csv", HEADER + FIRST + SECOND + FIRST.replace(",18,", ",19,"), "lines 2 and 4 give different"),
        ("a.csv", (HEADER + FIRST + SECOND).replace("2016-08-21", "01/08/2016"), "is ambiguous"),
        ("a.csv", HEADER + FIRST + SECOND.replace("08-21", "02-30"), "line 3: '2016-02-30 13:00' is not"),
        ("a.csv", HEADER.replace("wind_km_h", "wind") + FIRST + SECOND, "--wind-units"),
        ("a.csv", HEADER.replace("km_h", "mph").replace("ure_c", "ure") + FIRST + SECOND, "temperature_f"),
        ("a.csv", HEADER.replace("wind_from_deg", "bearing") + FIRST, "It has: time, wind_km_h, bearing"),
        ("a.csv", HEADER.replace("humidity_pct", "ws_mph") + FIRST, "mean the same"),
        ("a.csv", HEADER + FIRST + SECOND.replace(",36,", ",gusty,"), "line 3: the wind 'gusty'"),
        ("a.csv", HEADER + FIRST.replace(",30,", ",86,") + SECOND, "temperature of 86 C is implausible"),
        ("a.csv", HEADER + FIRST.replace(",20\n", ",0.2\n"), "not as a fraction"),
        ("a.csv", "time,ws_kph,wd,cloud\n2016-08-21 12:00,18,270,0.75\n", "cloud cover of at most 0.75"),
        ("a.csv", "time;ws_kph;wd\n45505,5417;18;270\n", "serial number; format those cells"),
        ("a.csv", "date,time,ws_kph,wd\n45505,13:00,18,270\n", "serial number"),
        ("a.csv", "date,time,ws_kph,wd\n2016-08-21,0.5,18,270\n", "serial number"),
        ("a.csv", HEADER + FIRST, "from 2016-08-21T12:00-08:00 to 2016-08-21T13:00-08:00"),
        ("a.csv", HEADER + ",km/h,deg,C,%\n" + FIRST, "a row of units"),
        ("a.csv", HEADER, "no rows"),
        ("a.csv", "", "no header row"),
        ("a.wxs", stream(hours(NOON, 3), lambda _: "30 20 0 150 270 0"), "wind of 150 km/h is implausible"),
        ("a.wxs", stream(hours(NOON, 3), lambda _: "30 20 0 10 270"), "line 2 has 9 value(s)"),
        ("a.wxs", stream(hours(NOON, 3)).replace("Metric", ""), "does not state its units"),
        ("a.wxs", stream([NOON, *hours(NOON.replace(day=23), 3)]), "the 48 h after 2016-08-21T12:00"),
        ("a.wnd", "METRIC\n8 21 12 10 270 0\n8 21 13 10 270 0\n", "write them as HHMM"),
        ("a.wtr", "METRIC\n8 21 0 500 1500 10 30 80 20 0\n", "--wind-file"),
    ],
)
def test_a_record_that_cannot_be_used_is_refused_with_the_cause(runs, name, text, cause):
    message = runs.refusal(weather=runs.file(name, text))
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"wind": "5km/h"}, 2, "leave out --wind"),
        ({"timezone": "Mountain"}, 2, "America/Denver"),
        ({"timezone": "localtime"}, 2, "America/Denver"),
        ({"burn_period": "10:00-25:00"}, 2, "10:00-20:00"),
        ({"burn_period": "18:00-06:00"}, 1, "no vegetation would burn"),
        ({"wind_height": "20ft"}, 1, "states its wind in km/h at 10 m"),
        ({"start": "2016-08-21T11:59"}, 1, "change --start or --duration"),
        ({"start": "2016-03-13T02:30", "timezone": "America/Denver"}, 1, "skip"),
        ({"model": "coupled", "window": 300, "burn_period": "10:00-13:00"}, 1, "minute 60 of the fire"),
        ({"weather": None, "wind": "0km/h", "burn_period": "10:00-20:00"}, 2, "--start"),
    ],
)
def test_settings_that_do_not_fit_are_refused(runs, changes, status, cause):
    record = runs.file("a.wxs", stream(hours(NOON, 3)))
    assert cause in runs.refusal(status, **{"weather": record, **changes})


def test_what_was_assumed_is_said(backburn, runs):
    text = "time,wind,direction\n2016-08-21 12:00,5,270\n2016-08-21 13:00,5,200\n"
    done = backburn(*runs.command(weather=runs.file("a.csv", text), wind_units="m/s"))
    assert "starts at the record's first complete row, 2016-08-21T12:00-08:00" in done.stdout
    assert "wind from wind in m/s at 10 m" in done.stdout
    assert "taken as UTC-08:00," in done.stderr
    assert "has no humidity" in done.stderr
    assert column(runs.periods(weather=runs.folder / "a.csv", wind_units="m/s"), "dead_1h_pct") == [6, 6]


def test_missing_values_are_bridged_and_named(runs):
    rows = ["10 20 0 10 270 0", "-9999 NA M -999 90 0", "30 20 0 20 180 0", "30 20 0 20 180 0"]
    report = runs.report(weather=runs.file("a.wxs", stream(hours(NOON, 4), rows.__getitem__)), duration="3h")
    assert column(report["weather"]["periods"], "wind_10m_km_h") == [10, 10, 20]
    assert column(report["weather"]["periods"], "air_c") == [10, 20, 30]
    assert any("1 gap(s) in its wind" in warning for warning in report["warnings"])
    assert any("lacks the rain in 1 row(s)" in note for note in report["weather"]["notes"])


def test_fuel_dries_by_its_time_lag_and_rain_wets_it(runs):
    night = hours(datetime(2016, 12, 1, 20), 6)
    record = runs.file("a.wxs", stream(night, lambda row: f"20 30 {5 * (row == 4)} 10 270 0"))
    periods = runs.periods(weather=record, duration="5h", moisture="15,15,15,60,90")
    settled = 1.03 * (2.22749 + 0.160107 * 30 - 0.014784 * 68)  # Simard, in the dark
    drying = [settled + (15 - settled) * math.exp(-hour) for hour in range(4)]
    assert column(periods, "dead_1h_pct") == pytest.approx(
        [*drying, 35 + (drying[3] - 35) / math.e], abs=0.01
    )


def test_days_become_a_sine_curve_across_the_new_year(runs):
    days = runs.file("a.wtr", "METRIC\n12 31 0 400 1600 10 30 80 20 0\n1 1 0 400 1600 10 30 80 20 0\n")
    runs.file("a.WND", "METRIC\n12 31 0 10 270 0\n1 1 0 20 90 0\n")
    runs.file("other.wnd", "")
    periods = runs.periods(weather=days, start="2016-12-31T16:00", duration="24h")
    curve = [20 + 10 * math.cos(math.pi * hour / 12) for hour in range(24)]
    assert column(periods, "air_c") == pytest.approx(curve, abs=0.01)
    assert column(periods, "wind_10m_km_h") == [10] * 8 + [20] * 16
    assert runs.periods(weather=days, start="2017-01-01T04:00")[0]["air_c"] == 10


def test_a_fuel_takes_its_own_row_of_an_fms(runs):
    def burned_ha(moisture):
        return runs.report(wind="10km/h", wind_from=270, duration="10min", moisture=moisture)["burned_ha"]

    rows = runs.file("a.fms", "0 12 13 14 120 150\n102 3 4 5 30 60 9\n99 0 0 0 0 0\n")
    assert burned_ha(rows) == pytest.approx(burned_ha("very-dry"), rel=0.01)
    assert burned_ha(rows) > 2 * burned_ha("12,13,14,120,150")


def test_an_fms_in_fractions_is_refused(runs):
    rows = runs.file("a.fms", "0 0.06 0.07 0.08 0.6 0.9\n")
    assert "a.fms, line 1 is 0.06" in runs.refusal(wind="0km/h", moisture=rows)


def test_the_fire_turns_with_the_wind(runs, site):
    times = [NOON, NOON.replace(minute=10)]
    record = runs.file("a.wxs", stream(times, lambda row: f"30 20 0 20 {(270, 180)[row]} 0"))
    reaches = []
    for duration in ("10min", "20min"):
        runs.report(weather=record, duration=duration)
        east, north = site.burned(runs.out)
        reaches.append((east.max() - GRASS[0], north.max() - GRASS[1]))
    (east_1, north_1), (east_2, north_2) = reaches
    assert east_1 > north_1
    assert north_2 - north_1 > east_2 - east_1


def test_even_grids_burn_as_the_one_wind_that_they_hold(runs, site):
    runs.report(wind="10mph", wind_height="20ft", wind_from=300, duration="15min")
    steady = np.array(site.burned(runs.out))
    grids = [site.raster(name, np.full((CELLS, CELLS), value)) for name, value in (("vel", 10), ("ang", 300))]
    listed = runs.file("a.atm", "WINDS_AND_CLOUDS\nENGLISH\n8 21 1200 {} {}\n".format(*grids))
    for changes in ({"grids": grids, "wind_units": "mph", "wind_height": "20ft"}, {"grids": [listed]}):
        runs.report(**changes, duration="15min")
        burned = np.array(site.burned(runs.out))
        assert burned.size == pytest.approx(steady.size, rel=0.03)
        assert burned.mean(axis=1) == pytest.approx(steady.mean(axis=1), abs=5)


def test_a_night_outside_the_burn_period_adds_nothing(runs):
    steady = {"wind": "15km/h", "wind_from": 270}
    unbroken = runs.report(**steady, duration="40min")
    broken = runs.report(**steady, start="2016-08-21T19:40", duration="14h40min", burn_period="10:00-20:00")
    assert column(broken["weather"]["periods"], "minutes") == [0, 20, 860]
    assert column(broken["weather"]["periods"], "paused") == [False, True, False]
    assert broken["burned_ha"] == pytest.approx(unbroken["burned_ha"], rel=0.05)


def test_a_burn_period_keeps_the_wall_clock_when_it_changes(runs):
    steady = {"wind": "0km/h", "timezone": "Pacific/Auckland", "burn_period": "10:00-20:00"}
    periods = runs.periods(**steady, start="2016-09-24T19:00", duration="15h")
    assert column(periods, "minutes") == [0, 60, 14 * 60]
    assert periods[2]["time"] == "2016-09-25T10:00+13:00"


@pytest.mark.parametrize(
    ("day", "clock_hours", "first_utc"),
    [
        (datetime(2016, 9, 25), [0, 1, 3, 4, 5], "2016-09-24T12:00"),  # the clocks skip 02:00
        (datetime(2016, 4, 3), [0, 1, 2, 2, 3], "2016-04-02T11:00"),  # they show it twice
        (datetime(2016, 9, 25), [0, 1, 2, 3, 4], "2016-09-24T12:00"),  # a station on standard time
    ],
)
def test_new_zealand_changes_its_clocks_alike_on_every_machine(backburn, runs, day, clock_hours, first_utc):
    times = [day.replace(hour=hour) for hour in clock_hours]
    record = runs.file("a.wxs", stream(times, lambda row: f"20 40 0 {row + 1} 270 0"))
    changes = {"weather": record, "timezone": "Pacific/Auckland", "duration": "5h"}
    periods = runs.periods(**changes)
    assert column(periods, "minutes") == [0, 60, 120, 180, 240]
    assert column(periods, "wind_10m_km_h") == [1, 2, 3, 4, 5]
    assert datetime.fromisoformat(periods[0]["time"]) == datetime.fromisoformat(first_utc + "+00:00")
    perimeters = set()
    for zone in ("UTC", "Pacific/Auckland", "America/Los_Angeles"):
        backburn(*runs.command(**changes), env={**os.environ, "TZ": zone})
        rings = features(runs.out / "perimeters.gpkg", "perimeters")
        perimeters.add(tuple((ring["start_time"], ring["area_ha"]) for ring in rings))
    assert len(perimeters) == 1

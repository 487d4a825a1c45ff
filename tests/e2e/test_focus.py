"""`run --focus`: the coupled model inside the landscape model."""

import numpy as np
import pytest
from osgeo import gdal
from run_site import Site, features

SQUARE = [(0, -60), (60, -60), (60, 60), (0, 60)]  # eight whole cells


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("focus"), fuel=102)
    site.focus = site.vector(site.folder / "focus.geojson", "Polygon", *SQUARE)
    return site


def command(site, out, **changes):
    flags = {"ignite": site.point((-45, 15)), "duration": "12min", "focus": site.focus, "air_cell": 70}
    return site.front(out, **{**flags, **changes})


def warns(report, words):
    return any(words in warning for warning in report["warnings"])


def arrival(out, name="arrival_time"):
    return np.ma.masked_less(gdal.Open(str(out / f"{name}.tif")).ReadAsArray(), 0)


def test_a_fire_crosses_the_focus_as_it_would_without_one(backburn, site, tmp_path):
    backburn(*command(site, tmp_path / "alone", focus=None, air_cell=None))
    report = backburn.json(*command(site, tmp_path / "out"))
    alone, nested = arrival(tmp_path / "alone"), arrival(tmp_path / "out")
    assert nested[19, 19:23].filled(np.nan) == pytest.approx(alone[19, 19:23].filled(np.nan), rel=0.25)
    assert report["burned_ha"] == pytest.approx(nested.count() * 0.09)

    focus, fine = report["focus"], arrival(tmp_path / "out", "focus_arrival_time")
    assert (focus["window"]["width_m"], focus["window"]["height_m"], focus["area_ha"]) == (360, 420, 0.72)
    assert fine.count() == fine[75:135, 75:105].count() and focus["burned_ha"] == pytest.approx(
        fine.count() * 4e-4
    )
    assert focus["entered"] and focus["entered_min"] == pytest.approx(fine.min(), abs=0.01)
    assert np.array_equal(nested[18:22, 20:22].filled(-1), fine[82:135:15, 82:105:15].filled(-1))
    assert report["settings"]["crown_method"] == "cruz" and "crown_method" in report["defaults"]
    assert warns(report, "Wilson's chance of a breach does not apply") and not warns(report, "no effect")
    assert features(tmp_path / "out/scenario.gpkg", "focus")[0].geometry().Area() == pytest.approx(
        7200, rel=1e-3
    )


@pytest.mark.parametrize("barrier", ["plan", "water_drop"])
def test_a_plan_or_a_drop_holds_the_fire_in_the_focus(backburn, site, tmp_path, barrier):
    line = site.vector(tmp_path / "line.geojson", "LineString", (30, -200), (30, 200))
    if barrier == "plan":
        backburn("plan", site.project, "break", line, "--width", 20)
    flags = {
        barrier: "break" if barrier == "plan" else line,
        "drop_width": 20,
        "crown_method": "scott-reinhardt",
    }
    report = backburn.json(*command(site, tmp_path / "out", **flags))
    fine = arrival(tmp_path / "out", "focus_arrival_time")
    assert fine[:, :85].count() > 0 and fine[:, 85:95].count() == 0 and fine[90:, 95:].count() == 0
    assert warns(report, "leave out --crown-method") and "crown_method" not in report["defaults"]
    if barrier == "water_drop":
        assert report["drops"][0]["area_m2"] == 20 * 400


def test_a_fire_that_never_comes_says_so(backburn, site, tmp_path):
    flags = {"ignite": site.point((300, 400)), "fields": "1min"}
    report = backburn.json(*command(site, tmp_path / "out", **flags))
    assert (report["focus"]["entered"], report["focus"]["model_facts"]) == (False, None)
    assert warns(report, "never burned the focus") and warns(report, "no air.nc")
    backburn(*command(site, tmp_path / "alone", focus=None, **flags))
    assert np.array_equal(arrival(tmp_path / "out").data, arrival(tmp_path / "alone").data)


def test_a_focus_that_cannot_work_is_refused(backburn, site, tmp_path):
    out = tmp_path / "out"
    speck = site.vector(tmp_path / "speck.geojson", "Polygon", (1, 1), (9, 1), (9, 9))
    assert "speck.geojson holds the centre of none" in backburn.refuses(*command(site, out, focus=speck))
    assert "leave out --model coupled" in backburn.refuses(*command(site, out, model="coupled"), status=2)
    assert "at most 24 h" in backburn.refuses(*command(site, out, duration="2d"))
    assert "for one fire" in backburn.refuses("compare", *command(site, out)[1:], status=2)


def test_a_failure_leaves_no_pictures_behind(backburn, site, tmp_path):
    flags = {"start": "2016-08-01T12:59Z", "timezone": "UTC", "burn_period": "10:00-13:00", "fields": "10s"}
    assert "--burn-period" in backburn.refuses(*command(site, tmp_path / "out", **flags))
    assert not list(tmp_path.iterdir())


def test_a_focus_beside_unmapped_ground_says_that_the_fire_met_it(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    site.focus = site.vector(
        tmp_path / "focus.geojson", "Polygon", (420, 480), (480, 480), (480, 570), (420, 570)
    )
    for east_m, reached in ((435, False), (465, True)):
        flags = {"ignite": site.point((east_m, 525)), "duration": "10s", "air_cell": 100}
        assert backburn.json(*command(site, tmp_path / "out", **flags))["reached_edge"] == reached

"""What `run` refuses, and that nothing is lost when it does."""

import os
import resource
import shutil

import numpy as np
import pytest
from osgeo import gdal
from run_site import GRASS, LAKE, ROCK, UNMAPPED, Site, contents

FOREVER = "2h"  # what is refused before the fire is lit comes back at once even so


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("site"))
    strip = site.vector(site.folder / "break.geojson", "LineString", (-100, 100), (-100, 500))
    backburn("plan", site.project, "break", strip, "--width", 20)
    return site


@pytest.fixture
def refusal(backburn, site, tmp_path):
    """The message of a run that must fail and change nothing."""

    def refuse(status=1, out=tmp_path / "out", **changes):
        before = contents(site.folder), contents(tmp_path)
        message = backburn.refuses(
            *site.command(out, no_record=None, **{"duration": FOREVER, **changes}), status=status
        )
        assert (contents(site.folder), contents(tmp_path)) == before
        return message

    return refuse


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        (LAKE, "in water"),
        ((LAKE[0] - 44, LAKE[1]), "in water"),
        (ROCK, "does not burn"),
        (UNMAPPED, "no data"),
        ((-100, 300), "the plan clears"),
        ((700, 0), "off the map"),
    ],
)
def test_point_that_cannot_burn(site, refusal, place, cause):
    message = refusal(ignite=site.point(place), plan="break")
    assert cause in message and site.point(place)[:8] in message


def test_slips_in_a_point_are_put_right(site, refusal):
    lon, lat = site.lonlat(GRASS)
    for slip in [f"{lat},{lon}", f"{-lon},{lat}", "{},{}".format(*site.centre + GRASS)]:
        advice = refusal(ignite=slip).split("try --ignite=")[1]
        assert [float(part) for part in advice.split(",")] == pytest.approx([lon, lat], abs=1e-5)


def test_file_that_cannot_burn(site, refusal, tmp_path):
    far = site.vector(tmp_path / "far.geojson", "LineString", (5000, 0), (6000, 0))
    assert "far.geojson is off the map" in refusal(ignite=far)
    apart = site.vector(tmp_path / "apart.geojson", "MultiPoint", (-500, 100), (500, 100))
    assert "apart.geojson is outside the window" in refusal(ignite=apart)
    assert "missing.gpkg" in refusal(ignite=tmp_path / "missing.gpkg")


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({"wind": None}, 2, "--wind 30km/h"),
        ({"wind_from": None}, 2, "--wind-from 270"),
        ({"ignite": None}, 2, "--ignite LON,LAT"),
        ({"ignite": "-117,1,45,2"}, 2, "LON,LAT"),
        ({"ignite": ""}, 2, "--ignite needs a value"),
        ({"ignite": "-117,45@0banana"}, 2, "0 or a duration"),
        ({"moisture": "6,7,8"}, 2, "five percentages"),
        ({"start": "01/08/2016"}, 2, "2016-08-01T13:00"),
        ({"source_crs": "EPSG:32611"}, 2, "always in degrees"),
        ({"wind": "150mph"}, 1, "0 to 150 km/h"),
        ({"wind_from": 400}, 1, "0 to 360"),
        ({"moisture": "0.06,0.07,0.08,0.6,0.9"}, 1, "1 to 60 percent"),
        ({"foliar_moisture": 1}, 1, "30 to 300 percent"),
        ({"modules_per_tree": 101}, 1, "1 to 100"),
        ({"window": "50km"}, 1, "100 to 8000 m"),
        ({"plan": "other"}, 1, "break"),
    ],
)
def test_wrong_settings(refusal, changes, status, words):
    assert words in refusal(status, **changes)


def test_out_never_takes_a_users_files(backburn, site, refusal, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "summary.json").write_text("mine")
    assert "summary.json, which backburn did not write" in refusal()
    assert "not a folder" in refusal(out=out / "summary.json")
    assert "cannot be written" in refusal(out=out / "summary.json" / "below")

    (out / "summary.json").unlink()
    assert "current folder" in backburn(*site.command("."), status=1, cwd=out).stderr
    backburn(*site.command(out))
    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in refusal()


def test_out_replaces_an_earlier_run_through_a_link(backburn, site, tmp_path):
    out, link = tmp_path / "out", tmp_path / "link"
    backburn(*site.command(f"{out}/"))
    (out / "arrival_time.tif.aux.xml").write_text("statistics that QGIS left")
    link.symlink_to(out)
    report = backburn.json(*site.command(link, seed=2))
    assert '"seed": 2' in (out / "summary.json").read_text() and report["run_id"] is None
    assert link.is_symlink() and not list(out.glob("*.aux.xml"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out"]


def test_full_disk_leaves_the_earlier_results(backburn, site, tmp_path):
    backburn(*site.command(tmp_path / "out"))
    before = contents(tmp_path), contents(site.folder)
    limit = (resource.RLIMIT_FSIZE, (50_000, 50_000))
    done = backburn(
        *site.command(tmp_path / "out", no_record=None),
        status=1,
        preexec_fn=lambda: resource.setrlimit(*limit),
    )
    assert "could not be written" in done.stderr
    assert (contents(tmp_path), contents(site.folder)) == before


def test_no_record_only_reads_the_project(backburn, site, tmp_path):
    (tmp_path / "archive").mkdir()
    project = shutil.copy(site.project, tmp_path / "archive")
    os.chmod(project, 0o444)
    before = contents(tmp_path / "archive")
    backburn("run", project, *site.command(tmp_path / "out")[2:])
    assert contents(tmp_path / "archive") == before
    if not os.access(project, os.W_OK):  # root may write anything
        assert "--no-record" in backburn.refuses(
            "run", project, *site.command(tmp_path / "out", no_record=None)[2:]
        )


@pytest.mark.parametrize("model", ["front", "coupled"])
def test_a_fuel_that_an_edit_made_unknown_is_not_taken_for_bare_ground(backburn, tmp_path, model):
    site = Site(backburn, tmp_path, fuel=102)
    fuel = gdal.Open(f"GPKG:{site.project}:fuel", gdal.GA_Update)
    fuel.GetRasterBand(1).WriteArray(np.array([[77]]), 12, 10)
    del fuel
    assert "holds 77, which is no fuel model" in backburn.refuses(
        *site.command(tmp_path / "out", model=model)
    )

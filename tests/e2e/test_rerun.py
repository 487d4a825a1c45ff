"""`rerun`: a recorded fire again, once all that it read is gone."""

import json
import re
import shutil

import pytest
from import_files import query
from osgeo import gdal
from run_site import FOREST, GRASS, Site, features

RECORD = """time;wind_speed_mph;wind_direction;temperature_c;relative_humidity
2020-08-01T12:00;14,5;250;30;20
2020-08-01T13:00;21;300;32;15
2020-08-01T14:00;9;200;31;18
"""


def maps(out):
    return {path.name: path.read_bytes() for path in out.glob("*.tif")}


def with_flags(site):
    return site.front(
        "out",
        ignite=site.point(FOREST) + "@2min",
        plan="strip",
        seed=7,
        wind="13.37mph",
        wind_from=251.123456789,
        wind_height="20ft",
        terrain_wind=True,
        moisture="4,5,6,50,80",
        foliar_moisture=90,
        crown_method="finney",
        no_breach=True,
        no_wind_limit=True,
        embers_per_tonne=5,
        year=0,
        no_record=None,
    )


def with_files(site):
    folder = site.folder
    line = site.vector(folder / "lit.json", "LineString", (-300, 250), (-290, 350))
    gdal.VectorTranslate(str(folder / "lit.shp"), str(line), dstSRS="EPSG:5070")
    drop = site.vector(folder / "drop.json", "LineString", (-200, 200), (-200, 400))
    gdal.VectorTranslate(str(site.project), str(drop), accessMode="update", layerName="drop")
    (folder / "août.csv").write_text(RECORD)
    (folder / "start.fms").write_text("0 5 6 7 60 90\n102 3 4 5 40 70\n")
    return [
        *site.front(
            "out",
            ignite=folder / "lit.shp",
            water_drop=f"{site.project}:drop@1min",
            retardant_drop=site.point((-250, 330)),
            drop_width=40,
            drop_coverage=3,
            wind=None,
            wind_from=None,
            weather=folder / "août.csv",
            wind_height="20ft",
            moisture=folder / "start.fms",
            start="2020-08-01T12:30",
            timezone="America/Boise",
            burn_period="10:00-13:20",
            no_spotting=True,
            no_crown=True,
            no_record=None,
        ),
        f"--ignite={site.point(FOREST)}@5min",
    ]


def with_trees(site):
    window = site.vector(site.folder / "w.json", "Polygon", (-380, 220), (-220, 220), (-220, 380))
    (air := site.folder / "air.csv").write_text(
        "height_m,temperature_c,relative_humidity\n400,35,10\n3000,9,40\n"
    )
    flags = {"air_cell": 20, "air_top": 200, "modules_per_tree": 2, "vorticity_confinement": 0.1}
    return site.command("out", window=window, sounding=air, no_record=None, **flags)


def with_odd_layers(site):
    """Ids that repeat or run backwards, names that a GeoPackage cannot hold, and a decimal comma."""
    fields = [(7, {"START_MIN": 9}), (7, {"start_min": 1 / 3, "": 1}), (2, {"backburn_fid": "x", "a": [1]})]
    points = [
        {"type": "Feature", "id": fid, "properties": own}
        | {"geometry": {"type": "Point", "coordinates": site.lonlat((-300, 100 * n + 100))}}
        for n, (fid, own) in enumerate(fields)
    ]
    (layer := site.folder / "a.json").write_text(
        json.dumps({"type": "FeatureCollection", "features": points})
    )
    (table := site.folder / "b.csv").write_text(
        "x;y;start_min\n{:.0f},5;{:.0f},5;2,125\n".format(*site.centre)
    )
    first = site.front("out", ignite=layer, source_crs="EPSG:32611", duration="15min", no_record=None)
    return [*first, f"--ignite={table}", "--ignite={!r},{!r}".format(*site.lonlat(FOREST))]


def with_stations(site):
    for name, lat_deg, speed in (("far", 46, 9), ("near", 45, 5)):
        (site.folder / f"{name}.csv").write_text(
            "time,lat,lon,wind_m_s,wind_from_deg\n"
            + "".join(f"2020-08-01T{hour}:00Z,{lat_deg},-117,{speed},270\n" for hour in (12, 13))
        )
    (stations := site.folder / "all.csv").write_text("Station_File_List,\nfar.csv\nnear.csv\n")
    return site.front("out", wind=None, wind_from=None, weather=stations, duration="15min", no_record=None)


def site_with_strip(backburn, folder):
    folder.mkdir()
    site = Site(backburn, folder)
    line = site.vector(folder / "line.geojson", "LineString", (0, -600), (0, 600))
    backburn("plan", site.project, "strip", line, "--width", 20)
    return site


@pytest.mark.parametrize("command", [with_flags, with_files, with_trees, with_odd_layers, with_stations])
def test_a_recorded_fire_burns_again_from_the_project_alone(backburn, tmp_path, command):
    site = site_with_strip(backburn, tmp_path / "first")
    first = backburn.json(*command(site), cwd=site.folder)
    before = maps(site.folder / "out")
    (second := tmp_path / "un autre dossier é").mkdir()
    shutil.move(site.project, second / "copy.gpkg")
    shutil.rmtree(site.folder)

    for run_id in (1, 2):  # the second is the record of a rerun
        again = backburn.json("rerun", "copy.gpkg", "--run", run_id, "--out=out", cwd=second)
        assert maps(second / "out") == before and len(before) >= 6
        assert again["fire_id"] == first["fire_id"]
        assert again["rerun_of"] == {"run_id": run_id, **{key: first[key] for key in ("plan", "burned_ha")}}
        assert "backburn-rerun" not in str(again) and "changed since" not in str(again["warnings"])
        for key in first["settings"].keys() - {"project", "threads", "state"}:
            was, now = first["settings"][key], again["settings"][key]
            assert now == was or (str(site.folder) in str(was) and re.search(r"run \d, ", str(now))), key


def test_another_plan_meets_the_same_fire(backburn, tmp_path):
    site = site_with_strip(backburn, tmp_path / "site")
    flags = {"no_breach": True, "no_spotting": True, "ignite": site.point(GRASS)}
    bare = backburn.json(*site.front(tmp_path / "bare", no_record=None, **flags))
    treated = backburn.json("rerun", site.project, "--run=1", "--plan=strip", "--out", tmp_path / "treated")
    backburn(*site.front(tmp_path / "direct", plan="strip", **flags))
    assert maps(tmp_path / "treated") == maps(tmp_path / "direct") != maps(tmp_path / "bare")
    for out, plan in (("bare", "baseline"), ("treated", "strip")):
        drawn = features(tmp_path / out / "perimeters.gpkg", "perimeters")
        assert {(one["plan"], one["fire_id"]) for one in drawn} == {(plan, bare["fire_id"])}
    changes = [{"seed": 2}, {"wind_from": 271}, {"ignite": site.point((-301, 300))}]
    others = [backburn.json(*site.front(tmp_path / "other", **{**flags, **change})) for change in changes]
    assert len({report["fire_id"] for report in [bare, *others]}) == 4

    query(site.project, "UPDATE treatments SET width_m = 200")
    changed = backburn.json("rerun", site.project, "--run=2", "--out", tmp_path / "treated")
    assert f"Run 2 burned {treated['burned_ha']:.10g} ha with the same settings" in str(changed["warnings"])


def test_a_record_that_is_missing_or_damaged_is_named(backburn, tmp_path):
    site = site_with_strip(backburn, tmp_path / "site")
    line = site.vector(tmp_path / "lit.json", "LineString", (-300, 250), (-290, 350))
    backburn(*site.front(tmp_path / "out", ignite=f"{line}@1min", duration="5min", no_record=None))
    for change, words in [
        ("UPDATE runs SET settings = json_set(settings, '$.duration_s', 30)", "ignition in run 1, ignite 1,"),
        ("UPDATE run_files SET byte_count = 99", "'run_files' is damaged"),
        ("DELETE FROM run_files", "lit.json"),
        ("UPDATE runs SET settings = json_set(settings, '$.seed', 'x')", "no usable 'seed'"),
        ("UPDATE runs SET settings = NULL", "no usable 'ignite'"),
        ("DELETE FROM runs", "has no run 1"),
    ]:
        line.unlink(missing_ok=True)
        query(site.project, change)
        assert words in backburn.refuses("rerun", site.project, "--run=1", "--out", tmp_path / "out")

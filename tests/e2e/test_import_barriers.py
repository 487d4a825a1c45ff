"""`import --roads` and `--water`, on a map of 360 x 300 m."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from import_files import (
    NORTH,
    UTM,
    WEST,
    Layer,
    box,
    move,
    query,
    write,
    write_features,
)
from osgeo import gdal, ogr
from osgeo_utils.samples import validate_gpkg

MAP = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
LATER = ["import", "p.gpkg"]
pytestmark = pytest.mark.usefixtures("among_grass_rasters")


def line(**fields):
    """300 m of it are on the map."""
    return "LineString", [(100, -50), (100, 400)], fields


def widths(layer="roads"):
    return [width for (width,) in query("p.gpkg", f"SELECT width_m FROM {layer} ORDER BY id")]


@pytest.mark.parametrize("crs", [UTM, "EPSG:4326", "EPSG:5070", "EPSG:2227"])
def test_features_are_moved_onto_the_map_and_clipped_to_it(backburn, crs):
    far = "LineString", [(9000, 0), (9000, 99)], {}
    write_features("r.geojson", line(), far, ("Point", [(9, 9)], {}), crs=crs)
    write_features("w.geojson", box(260, 100, 500, 200), crs=crs)
    report = backburn.json(*MAP, "--roads", "r.geojson", "--water", "w.geojson")
    assert report["warnings"] == ["r.geojson: points left out: 1."]
    info = backburn.json("info", "p.gpkg")
    assert info["roads"] == {"features": 1, "lines_km": 0.3, "polygons_ha": 0}
    assert info["water"] == {"features": 1, "lines_km": 0, "polygons_ha": 1}
    project = ogr.Open("p.gpkg")
    lake = project.GetLayer("water").GetNextFeature()
    assert lake.geometry().GetEnvelope() == pytest.approx(
        (WEST + 260, WEST + 360, NORTH - 200, NORTH - 100), abs=0.01
    )
    assert "Roads: 1 features, with 0.30 km" in backburn("info", "p.gpkg").stdout
    assert validate_gpkg.check("p.gpkg", abort_at_first_error=False, extra_checks=True) == []


def test_a_width_comes_from_a_field_then_the_class_then_the_flag(backburn):
    texts = {"4": 4, "3.5 m": 3.5, "2,5": 2.5, "12 ft": 3.6576, "12'6\"": 3.81, "7 Metres": 7}
    unknown = ["0", "narrow", "2-3", "1,500", "-4", "5000"]
    features = [line(highway="Primary", WIDTH=text) for text in [*texts, *unknown]]
    features += [line(highway="primary", width_m=12, WIDTH="3"), line(highway="raceway")]
    report = backburn.json(*MAP, "--roads", write_features("r.geojson", *features), "--road-width", "20ft")
    assert widths() == pytest.approx([*texts.values(), *[8] * len(unknown), 12, 6.096])
    assert report["added"]["roads"]["widths_from"] == {"field": 7, "class": 6, "default": 1}
    assert "ignored: 5, such as 'narrow'" in report["warnings"][0]
    assumed = " ".join(report["assumptions"])
    assert "primary 8 m" in assumed and "6.096 m wide (--road-width)" in assumed


def test_what_fire_would_cross_is_left_out_and_counted(backburn):
    roads = [line(highway="track", tunnel="no", bridge="yes"), line(highway="path", width="2")]
    roads += [line(highway="track", tunnel="yes"), line(highway="path"), line(highway="proposed", width="9")]
    water = [line(waterway="river"), box(0, 0, 50, 50, natural="water"), box(0, 0, 90, 90, natural="wood")]
    water += [line(waterway="stream", tunnel="culvert"), line(waterway="river", intermittent="yes")]
    both = write_features("osm.geojson", *roads, *water)
    added = backburn.json(*MAP, "--roads", both, "--water", both)["added"]
    assert (widths("roads"), widths("water")) == ([3, 2], [10, None])
    assert added["roads"]["left_out"] == {"tunnel": 1, "path": 1, "proposed": 1, "not tagged as a road": 5}
    assert added["water"]["left_out"] == {"not tagged as water": 6, "culvert": 1, "intermittent": 1}


def test_the_tags_of_an_osm_file_are_read(backburn):
    ends = [move(WEST + 100, NORTH - south, UTM, "EPSG:4326") for south in (50, 250)]
    nodes = [f'<node id="{n + 1}" lon="{lon:.7f}" lat="{lat:.7f}"/>' for n, (lon, lat) in enumerate(ends)]
    tags = ['k="highway" v="track"/><tag k="width" v="12\'6&quot;"', 'k="power" v="line"']
    tags += ['k="highway" v="track"/><tag k="tunnel" v="yes"']
    ways = [f'<way id="{n + 1}"><nd ref="1"/><nd ref="2"/><tag {tag}/></way>' for n, tag in enumerate(tags)]
    Path("map.osm").write_text(f'<osm version="0.6">{"".join(nodes + ways)}</osm>')
    roads = backburn.json(*MAP, "--roads", "map.osm:lines")["added"]["roads"]
    assert widths() == pytest.approx([3.81]) and roads["lines_km"] == 0.2
    assert roads["left_out"] == {"not tagged as a road": 1, "tunnel": 1}


def test_a_later_import_replaces_one_layer_and_its_assumptions_and_nothing_else(backburn):
    old = write_features("old.geojson", line(), line())
    first = backburn.json(*MAP, "--roads", old, "--water", old)
    assert "4 m wide (--road-width)" in " ".join(first["assumptions"])
    backburn("plan", "p.gpkg", "break", old, "--width", "30")
    names = [name for (name,) in query("p.gpkg", "SELECT name FROM sqlite_master WHERE type = 'table'")]
    others = set(names) - {"roads", "project", "sqlite_sequence"}
    before = {name: query("p.gpkg", f"SELECT * FROM {name}") for name in others}

    name = "Côte d'Or'); DROP TABLE water; --"
    backburn(*LATER, "--roads", write_features("new.geojson", line(highway="track", name=name)))
    assert query("p.gpkg", "SELECT width_m, width_from, class, name FROM roads") == [
        (3, "class", "track", name)
    ]
    assert before == {name: query("p.gpkg", f"SELECT * FROM {name}") for name in others}
    stored = backburn.json("info", "p.gpkg")["import"]
    assert stored["assumptions"][:-1] == [text for text in first["assumptions"] if "of roads" not in text]
    assert "track 3 m" in stored["assumptions"][-1] and stored["added"]["roads"]["source"] == "new.geojson"

    backburn(*LATER, "--water", "p.gpkg:treatments")
    assert widths("water") == [30, 30]


@pytest.mark.parametrize(
    "flag, tags", [("--roads", {"highway": "track"}), ("--water", {"waterway": "stream"})]
)
def test_an_imported_track_stops_a_fire_that_cannot_breach_it(backburn, flag, tags):
    ignition = "--ignite={:.7f},{:.7f}".format(*move(WEST + 45, NORTH - 165, UTM, "EPSG:4326"))
    run = ["run", "p.gpkg", ignition, "--wind", "30km/h", "--wind-from", "270", "--duration", "12h"]
    run += ["--no-spotting", "--no-breach", "--out", "fire"]
    backburn(*MAP)
    assert backburn.json(*run)["burned_ha"] == pytest.approx(10.8)
    backburn(*LATER, flag, write_features("r.geojson", line(**tags)))
    assert backburn.json(*run)["burned_ha"] == pytest.approx(2.7)  # the three columns west of it


def test_a_file_without_a_crs_needs_one_named(backburn):
    gdal.VectorTranslate("r.shp", write_features("r.geojson", line()))
    Path("r.prj").unlink()
    assert "--source-crs" in backburn.refuses(*MAP, "--roads", "r.shp")
    report = backburn.json(*MAP, "--roads", "r.shp", "--source-crs", UTM)
    assert report["added"]["roads"]["lines_km"] == 0.3 and not report["warnings"]


@pytest.mark.parametrize(
    "flags, status, words",
    [
        ("--roads r.geojson --water far.geojson", 1, "far.geojson has no line or polygon on the map"),
        ("--roads houses.geojson", 1, "left out: not tagged as a road 1"),
        ("--roads cut.shp", 1, "cut.shp is damaged or incomplete"),
        ("--roads dem.tif", 1, "holds a raster"),
        ("--roads r.geojson --replace", 2, "discards the whole project"),
        ("--roads r.geojson --cell 10", 2, "can be added"),
        ("--roads r.geojson --water-width 5", 2, "give both"),
        ("--roads r.geojson --road-width 2km", 2, "up to 1000 m"),
    ],
)
def test_a_refused_addition_leaves_the_project_as_it_was(backburn, flags, status, words):
    backburn(*MAP, "--roads", write_features("r.geojson", line(), line()))
    write_features("far.geojson", box(9000, 0, 9100, 100))
    write_features("houses.geojson", box(0, 0, 9, 9, building="yes"))
    gdal.VectorTranslate("cut.shp", "r.geojson")
    Path("cut.shp").write_bytes(Path("cut.shp").read_bytes()[:-20])
    before = Path("p.gpkg").read_bytes()
    assert words in backburn.refuses(*LATER, *flags.split(), status=status)
    assert Path("p.gpkg").read_bytes() == before


def test_qgis_draws_roads_and_water_in_their_styles(backburn):
    write_features("r.geojson", line(width_m=12))
    backburn(*MAP, "--roads", "r.geojson", "--water", write_features("w.geojson", box(200, 100, 300, 200)))
    plan = f"LINESTRING ({WEST + 20} {NORTH}, {WEST + 20} {NORTH - 50})"
    editor = [sys.executable, Path(__file__).with_name("qgis_editor.py"), "p.gpkg", "p.png", "x", plan]
    seen = json.loads(subprocess.run(editor, capture_output=True, check=True).stdout)
    colours = {layer["name"]: layer["colours"][0] for layer in seen["layers"] if layer["colours"]}
    assert (colours["roads"], colours["water"]) == ("#5a5046", "#46afd7")
    is_road = gdal.Open("p.png").ReadAsArray()[0, 500] == 0x5A
    assert is_road.sum() * 360 / 1200 == pytest.approx(12, abs=0.7)


def test_swellendams_roads_load_and_its_damaged_shapefiles_are_named(backburn, reference):
    data = reference / "data/swellendam"
    write("cover.tif", np.full((140, 250), 30), cell=0.002, corner=(20.22, -33.96), crs="EPSG:4326")
    inputs = [
        "--dem",
        data / "srtm_41_19.tif",
        "--cover",
        "cover.tif",
        "--legend",
        "worldcover",
        "--cell",
        200,
    ]
    roads = backburn.json(*LATER, *inputs, "--roads", data / "training_data.gpkg:roads")["added"]["roads"]
    assert Layer("p.gpkg", "fuel").crs.GetAuthorityCode(None) == "32734"
    assert roads["features"] + sum(roads["left_out"].values()) == 717
    assert (roads["left_out"]["path"], roads["left_out"]["footway"]) == (32, 10)
    for name in ("rivers.shp", "water.shp"):
        assert f"{name} is damaged" in backburn.refuses(*LATER, "--water", data / name)

"""`import --assets`, on a map of 360 x 300 m."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from import_files import NORTH, UTM, WEST, box, crs_of, query, write_features
from osgeo import gdal, ogr
from osgeo_utils.samples import validate_gpkg

MAP = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
LATER = ["import", "p.gpkg", "--assets"]
pytestmark = pytest.mark.usefixtures("among_grass_rasters")


def house(**fields):
    return "Point", [(50, 60)], fields


def stored():
    return [row[2:] for row in query("p.gpkg", "SELECT * FROM assets ORDER BY id")]


@pytest.mark.parametrize("name", ["a.geojson", "a.gpkg"])
def test_points_lines_and_polygons_keep_their_place_name_value_and_losses(backburn, name):
    losses = {f"Loss pct {n}": 10 * n for n in range(1, 7)}
    line = "LineString", [(100, -50), (100, 400)], {}
    features = [house(NAME="O'Hara's <farm>", Value=2.5e5, **losses), line, box(9, 9, 20, 20, Value=0)]
    write_features("in.geojson", *features, box(9000, 0, 9100, 100), crs="EPSG:4326")
    gdal.VectorTranslate(name, "in.geojson")
    report = backburn.json(*MAP, "--assets", name)
    assert stored() == [
        ("O'Hara's <farm>", 2.5e5, *losses.values()),
        (None, 1, *[100] * 6),
        (None, 0, *[100] * 6),
    ]
    assert "worth 1 each (--asset-value): 1." in " ".join(report["assumptions"])
    assert report["warnings"] == [f"{name}: features left out, as off the map or without a geometry: 1."]
    project = ogr.Open("p.gpkg")
    first = project.GetLayer("assets").GetNextFeature()
    assert first.geometry().GetPoint_2D() == pytest.approx((WEST + 50, NORTH - 60), abs=0.01)
    assert "Assets: 3 (1 points, 1 lines, 1 polygons), worth 250001" in backburn("info", "p.gpkg").stdout
    assert validate_gpkg.check("p.gpkg", abort_at_first_error=False, extra_checks=True) == []


def test_flags_fill_the_blanks_and_a_later_import_replaces_the_layer(backburn):
    backburn(*MAP, "--assets", write_features("old.geojson", house(), house(), house()))
    write_features("a.geojson", house(value="2,5", loss_pct_2="7 %"), house(value=""))
    backburn(*LATER, "a.geojson", "--asset-value", 40, "--asset-loss", "0,10,20,30,40,50")
    assert stored() == [(None, 2.5, 0, 7, 20, 30, 40, 50), (None, 40, 0, 10, 20, 30, 40, 50)]
    assumed = " ".join(backburn.json("info", "p.gpkg")["import"]["assumptions"])
    assert "worth 40 each" in assumed and "worth 1 each" not in assumed
    shares = backburn.json(*LATER, write_features("a.geojson", house(loss_pct_6=0.9)))
    assert "multiply them by 100" in shares["warnings"][0]


@pytest.mark.parametrize(
    ("feature", "flags", "status", "words"),
    [
        (house(value="250,000"), [], 1, "thousands or decimals"),
        (house(value="high"), [], 1, "has the value 'high'"),
        (house(value=-4), [], 1, "has the value '-4'"),
        (house(loss_pct_3=120), [], 1, "from 0 to 100"),
        (box(9000, 0, 9100, 100), [], 1, "no feature on the map"),
        (house(), ["--asset-loss", "10,20"], 2, "six percentages"),
        (house(), ["--asset-value=-1"], 2, "--asset-value holds -1"),
    ],
)
def test_bad_assets_leave_the_project_as_it_was(backburn, feature, flags, status, words):
    backburn(*MAP, "--assets", write_features("old.geojson", house()))
    before = Path("p.gpkg").read_bytes()
    assert words in backburn.refuses(*LATER, write_features("a.geojson", feature), *flags, status=status)
    assert Path("p.gpkg").read_bytes() == before


def test_qgis_draws_assets_in_their_style(backburn):
    backburn(*MAP, "--assets", write_features("a.geojson", ("Point", [(180, 150)], {}), box(9, 9, 20, 20)))
    plan = f"LINESTRING ({WEST + 20} {NORTH}, {WEST + 20} {NORTH - 50})"
    editor = [sys.executable, Path(__file__).with_name("qgis_editor.py"), "p.gpkg", "p.png", "x", plan]
    seen = json.loads(subprocess.run(editor, capture_output=True, check=True).stdout)
    assert [layer["features"] for layer in seen["layers"] if layer["name"] == "assets"] == [1, 1]
    assert list(gdal.Open("p.png").ReadAsArray()[:3, 600, 600]) == [120, 60, 170]


def from_table(*lines):
    Path("a.csv").write_text("\r\n".join(lines))
    return [*MAP, "--assets", "a.csv"]


def test_a_table_of_places_may_be_as_a_spreadsheet_saves_it(backburn):
    """Its CRS is in a file beside it, as QGIS leaves that."""
    Path("a.prj").write_text(crs_of(UTM).ExportToWkt())
    lines = [
        "\ufeffHouses, as of May",
        "",
        "Name;Easting (m);NORTHING (m);Value;Remarks, if any",
        f"#12 Mill Lane;{WEST + 50},5;{NORTH - 60};250\u00a0000",
        ";;;",
        "# sold since",
        f"Barn;{WEST + 90};{NORTH - 60};1,125",
        "Hut;;;5",
    ]
    report = backburn.json(*from_table(*lines))
    project = ogr.Open("p.gpkg")
    assert [(a["name"], a["value"], a.geometry().GetPoint_2D()) for a in project.GetLayer("assets")] == [
        ("#12 Mill Lane", 250000, (WEST + 50.5, NORTH - 60)),
        ("Barn", 1.125, (WEST + 90, NORTH - 60)),
    ]
    assert report["warnings"] == ["a.csv: features left out, as off the map or without a geometry: 1."]


@pytest.mark.parametrize(
    "header, row, words",
    [
        ("x;y;value", f"{WEST + 50};{NORTH - 60};250.000", "thousands or decimals"),
        ("x,y,value", f"{WEST + 50},{NORTH - 60},1,500", "row 2 has more cells than the header"),
        ("x,y,value", f"{WEST + 50} E,{NORTH - 60},5", f"row 2: the x is '{WEST + 50} E'"),
        ("wkt,value", "POINT (5),5", "row 2: the wkt 'POINT (5)' is no geometry"),
        ("wkt,value", "POINT (5 5) POINT (6 6),5", "row 2: the wkt 'POINT (5 5) POINT (6 6)' is no geometry"),
        ("x,y,name,note,value", f'{WEST + 50},{NORTH - 60},5" pipe,6" valve,7', "row 2 has quotes"),
        ("east,north", "5,5", "lon and lat, x and y, or WKT"),
    ],
)
def test_a_table_of_places_is_not_misread(backburn, header, row, words):
    assert words in backburn.refuses(*from_table(header, row), "--source-crs", UTM)


def test_a_zipped_table_is_read_as_strictly(backburn):
    def zipped(value):
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.writestr("a.csv", f"x,y,value\n{WEST + 50},{NORTH - 60},{value}")
            archive.writestr("a.prj", crs_of(UTM).ExportToWkt())
        return [*MAP, "--assets", "a.zip"]

    assert "row 2 has more cells than the header" in backburn.refuses(*zipped("1,500"))
    backburn(*zipped("1500"))
    assert query("p.gpkg", "SELECT value FROM assets") == [(1500,)]

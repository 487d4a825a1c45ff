"""`import --buildings`, and land cover as polygons, on a map of 360 x 300 m."""

import json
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
    plane,
    query,
    write,
    write_features,
)
from osgeo import gdal
from osgeo_utils.samples import validate_gpkg

MAP = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
COVER = ["import", "p.gpkg", "--dem", "dem.tif", "--legend", "corine", "--cover"]
pytestmark = pytest.mark.usefixtures("among_grass_rasters")


def street(*fields, name="b.geojson", crs=UTM):
    """Houses of 12 x 12 m, 30 m apart."""
    return write_features(
        name, *(box(30 * n + 9, 99, 30 * n + 21, 111, **f) for n, f in enumerate(fields)), crs=crs
    )


def stored(columns="building_type, storeys, storeys_from"):
    return query("p.gpkg", f"SELECT {columns} FROM buildings ORDER BY id")


@pytest.mark.parametrize("name", ["a.geojson", "a.gpkg", "a.shp"])
def test_fields_give_the_type_and_storeys_and_flags_fill_the_blanks(backburn, name):
    street(
        {"Name": "O'Hara <inn>", "Type": " Wooden", "Storeys": 3},
        {"Type": "house", "Height": 12.4},
        {},
        crs="EPSG:4326",
    )
    gdal.VectorTranslate(name, "b.geojson")
    report = backburn.json(*MAP, "--buildings", name, "--building-type=shanty", "--storeys=2")
    assert stored() == [("wooden", 3, "field"), ("shanty", 4, "height"), ("shanty", 2, "default")]
    assert stored("name")[0] == ("O'Hara <inn>",) and report["warnings"] == []
    assert "taken as shanty (--building-type): 2." in " ".join(report["assumptions"])
    assert "Buildings: 3" in backburn("info", "p.gpkg").stdout
    assert validate_gpkg.check("p.gpkg", abort_at_first_error=False, extra_checks=True) == []


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp"])
def test_a_name_that_a_shapefile_cuts_short_is_still_read(backburn, name):
    street({"building_type": "wooden", "building:levels": 5})
    gdal.VectorTranslate(name, "b.geojson")
    backburn(*MAP, "--buildings", name)
    assert stored() == [("wooden", 5, "field")]


def test_storeys_as_people_write_them(backburn):
    written = {"2": 2, "2,5": 3, "1;4": 4, "2-3": 3, "0": 1, "many": 1}
    heights = {"9 m": 3, "40 ft": 4, "20'": 2, "1": 1}
    street(*({"storeys": text} for text in written), *({"height": text} for text in heights))
    (warning,) = backburn.json(*MAP, "--buildings", "b.geojson")["warnings"]
    assert [row[0] for row in stored("storeys")] == [*written.values(), *heights.values()]
    assert "could not be read, such as 'many': 1." in warning


def test_an_openstreetmap_file_gives_only_its_buildings(backburn):
    ways = [
        {"building": "house", "building:levels": "2", "building:material": "wood"},
        {"building": "hut"},
        {"landuse": "residential"},
        {"building": "no", "landuse": "farmland"},
        {"building": "yes", "height": "15"},
    ]
    nodes, lines = [], []
    for n, tags in enumerate(ways):
        for corner, (east, south) in enumerate(box(30 * n + 9, 99, 30 * n + 21, 111)[1]):
            lon, lat = move(WEST + east, NORTH - south, UTM, "EPSG:4326")
            nodes.append(f'<node id="{4 * n + corner + 1}" lon="{lon:.7f}" lat="{lat:.7f}"/>')
        ring = "".join(f'<nd ref="{4 * n + corner + 1}"/>' for corner in (0, 1, 2, 3, 0))
        lines.append(
            f'<way id="{n + 1}">{ring}'
            + "".join(f'<tag k="{k}" v="{v}"/>' for k, v in tags.items())
            + "</way>"
        )
    Path("map.osm").write_text(
        '<?xml version="1.0"?>\n<osm version="0.6">' + "\n".join(nodes + lines) + "</osm>"
    )
    (warning,) = backburn.json(*MAP, "--buildings", "map.osm:multipolygons")["warnings"]
    assert stored() == [("wooden", 2, "field"), ("shanty", 1, "default"), ("secure", 5, "height")]
    assert "not tagged as buildings: 2." in warning


def dissolved(name, *boxes, **fields):
    """One more feature of a GeoJSON file, with the boxes as its parts."""
    rings = [
        [[WEST + east, NORTH - south] for east, south in [*box(*sides)[1], box(*sides)[1][0]]]
        for sides in boxes
    ]
    layer = json.loads(Path(name).read_text())
    geometry = {"type": "MultiPolygon", "coordinates": [[ring] for ring in rings]}
    layer["features"].append({"type": "Feature", "properties": fields, "geometry": geometry})
    Path(name).write_text(json.dumps(layer))
    return name


def test_each_polygon_of_a_feature_is_a_building(backburn):
    parts = (100, 20, 112, 32), (200, 20, 212, 32), (9000, 20, 9012, 32)
    report = backburn.json(*MAP, "--buildings", dissolved(street({"storeys": 1}), *parts, storeys=4))
    assert stored("storeys") == [(1,), (4,), (4,)] and report["warnings"] == []
    assert "each of which was taken as a building: 1." in " ".join(report["assumptions"])


def test_footprints_that_lie_on_each_other_are_warned_of(backburn):
    drawn = (
        box(9, 9, 21, 21),
        box(9, 9, 21, 21),
        box(21, 9, 33, 21),
        box(102, 12, 108, 18),
        box(99, 9, 120, 30),
    )
    (warning,) = backburn.json(*MAP, "--buildings", write_features("b.geojson", *drawn))["warnings"]
    assert "stand mostly on another" in warning and warning.endswith(": 2.")


def surface(*roofs_m):
    heights = plane((300, 360), cell=1)
    for n, roof_m in enumerate(roofs_m):
        heights[99:111, 30 * n + 9 : 30 * n + 21] += roof_m
    heights[99:102, 9:21] += 20  # a tree hangs over the first roof
    return heights


def test_a_surface_model_gives_the_storeys_that_no_field_does(backburn):
    street({}, {}, {"storeys": 7}, {})
    write("dsm.tif", surface(6.2, 11.5, 3, 0), cell=1)
    backburn(*MAP)
    backburn("import", "p.gpkg", "--buildings", "b.geojson", "--surface-model", "dsm.tif")
    assert stored("storeys, storeys_from") == [
        (2, "surface model"),
        (4, "surface model"),
        (7, "field"),
        (1, "default"),
    ]


@pytest.mark.parametrize(
    "heights, corner, words",
    [
        (surface(6) - plane((300, 360), cell=1), (WEST, NORTH), "above the sea"),
        (surface(6) / 0.3048, (WEST, NORTH), "--dem-units"),
        (surface(6), (WEST + 9000, NORTH), "covers none of the buildings"),
    ],
)
def test_a_surface_model_that_cannot_be_one_is_refused(backburn, heights, corner, words):
    write("dsm.tif", heights, cell=1, corner=corner)
    message = backburn.refuses(*MAP, "--buildings", street({}), "--surface-model", "dsm.tif")
    assert "dsm.tif" in message and words in message and not Path("p.gpkg").exists()


@pytest.mark.parametrize(
    "drawn, words",
    [
        (box(0, 0, 9, 9, building_type="brick"), "give shanty, wooden or secure"),
        (("Point", [(50, 60)], {}), "give points to --assets"),
        (box(9000, 0, 9010, 10), "no building's polygon on the map"),
        (box(-1000, 0, 1400, 10), "over 2 km long"),
    ],
)
def test_a_refused_file_leaves_the_old_buildings(backburn, drawn, words):
    backburn(*MAP, "--buildings", street({}, {}))
    message = backburn.refuses("import", "p.gpkg", "--buildings", write_features("bad.geojson", drawn))
    assert "bad.geojson" in message and words in message and len(stored()) == 2


@pytest.mark.parametrize("flag", ["--storeys=2", "--building-type=wooden", "--surface-model=dem.tif"])
def test_a_flag_about_buildings_needs_them(backburn, flag):
    assert "--buildings" in backburn.refuses(*MAP, flag, status=2)


@pytest.mark.parametrize("name", ["c.gpkg", "c.shp"])
def test_polygons_of_cover_give_the_map_that_their_raster_does(backburn, name):
    codes = np.tile(np.repeat([321, 312], 6), (10, 1))
    codes[3:5, 8:10] = 512
    backburn(*COVER, write("c.tif", codes))
    expected = {layer: Layer("p.gpkg", layer).values for layer in ("fuel", "canopy_cover", "elevation")}
    lake = box(240, 90, 300, 150, Code_18="water BODY")
    write_features(
        "c.geojson",
        lake,
        box(0, 0, 180, 300, Code_18="321"),
        box(180, 0, 360, 300, Code_18="312"),
        crs="EPSG:4326",
    )
    gdal.VectorTranslate(name, "c.geojson")
    backburn(*COVER, name, "--replace")
    for layer, values in expected.items():
        assert np.array_equal(Layer("p.gpkg", layer).values, values)


def test_a_small_patch_of_a_large_multipolygon_is_kept(backburn):
    write_features("c.geojson", box(0, 0, 150, 300, code=321))
    backburn(*COVER, dissolved("c.geojson", (30, 30, 90, 90), (180, 0, 360, 300), code=512))
    fuel = Layer("p.gpkg", "fuel").values
    assert (fuel[1:3, 1:3] == 98).all() and (fuel[4:, :5] != 98).all()


def test_the_field_of_the_cover_is_never_guessed_between_two(backburn):
    write_features("c.geojson", box(0, 0, 360, 300, code=321, cover=312, kind="Jungle"))
    assert "--cover-field" in backburn.refuses(*COVER, "c.geojson")
    assert "neither a code nor a name" in backburn.refuses(*COVER, "c.geojson", "--cover-field=kind")
    assert [row["code"] for row in backburn.json(*COVER, "c.geojson", "--cover-field=Cover")["classes"]] == [
        312
    ]

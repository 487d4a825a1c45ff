"""`run --perimeters`, read back without the driver that wrote it where that can be done."""

import json
import xml.etree.ElementTree as xml
from datetime import datetime, timedelta

import pytest
from osgeo import ogr, osr
from run_site import Site, contents, crs_of, features

PLAN = "é <script>&\"'"
KML = {"": "http://www.opengis.net/kml/2.2"}
START = datetime.fromisoformat("2024-07-01T23:30:00+00:00")


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("site"))
    line = site.vector(site.folder / "plan.geojson", "LineString", (0, 290), (0, 310))
    backburn("plan", site.project, PLAN, line, "--width=40")
    return site


@pytest.fixture(scope="module")
def out(backburn, site):
    out = site.folder / "mes résultats.v2"
    flags = {"perimeters": "geojson, SHP,kml", "plan": PLAN, "start": "2024-07-02T01:30+02:00"}
    assert backburn.json(*site.front(out, **flags))["settings"]["perimeters"] == flags["perimeters"]
    return out


def from_degrees(geometry, crs):
    geometry.Transform(osr.CoordinateTransformation(crs_of(4326), crs))
    return geometry


def check_copies(out, copies):
    """Each is its geometry in the project's CRS, and its fields."""
    originals = features(out / "perimeters.gpkg", "perimeters")
    assert len(copies) == len(originals) > 3
    for original, (geometry, fields) in zip(originals, copies, strict=True):
        assert geometry.IsValid()
        assert geometry.SymDifference(original.geometry()).Area() < 1e-4 * geometry.Area()
        assert list(fields) == ["minutes", "area_ha", "plan", "start_time", "end_time", "fire_id"]
        assert fields["fire_id"] == original["fire_id"]
        assert float(fields["area_ha"]) == pytest.approx(geometry.Area() / 1e4, rel=1e-4)
        assert fields["plan"] == PLAN and float(fields["minutes"]) == original["minutes"]
        assert datetime.fromisoformat(fields["start_time"]) == START + timedelta(minutes=original["minutes"])
        assert fields["end_time"] > fields["start_time"]


def test_geojson_is_in_longitude_and_latitude_and_follows_the_right_hand_rule(site, out):
    collection = json.loads((out / "perimeters.geojson").read_bytes())
    assert "crs" not in collection
    copies = []
    for feature in collection["features"]:
        geometry = ogr.ForceToMultiPolygon(ogr.CreateGeometryFromJson(json.dumps(feature["geometry"])))
        ring = geometry.GetGeometryRef(0).GetGeometryRef(0).GetPoints()
        assert sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(ring, ring[1:], strict=False)) > 0
        copies.append((from_degrees(geometry, site.crs), feature["properties"]))
    check_copies(out, copies)


def test_a_shapefile_keeps_the_projection_the_names_and_the_time_of_day(site, out):
    source = ogr.Open(str(out / "perimeters.shp"))
    assert source.GetLayer().GetSpatialRef().IsSame(site.crs)
    assert (out / "perimeters.cpg").read_text() == "UTF-8"
    check_copies(out, [(feature.geometry().Clone(), feature.items()) for feature in source.GetLayer()])


def test_kml_has_a_time_span_and_a_clear_fill_for_each_perimeter(site, out):
    marks = xml.parse(out / "perimeters.kml").findall(".//Placemark", KML)
    copies = []
    for mark, feature in zip(marks, features(out / "perimeters.kml", "perimeters"), strict=True):
        fields = {data.get("name"): data.text for data in mark.findall(".//SimpleData", KML)}
        for tag, field in {"begin": "start_time", "end": "end_time"}.items():
            moment = mark.findtext(f"TimeSpan/{tag}", namespaces=KML)
            assert datetime.fromisoformat(moment) == datetime.fromisoformat(fields[field])
        assert 0 < int(mark.findtext(".//PolyStyle/color", namespaces=KML)[:2], 16) < 128
        copies.append((from_degrees(feature.geometry().Clone(), site.crs), fields))
    check_copies(out, copies)


def test_a_fire_across_the_antimeridian_is_split_there(backburn, tmp_path):
    site = Site(backburn, tmp_path, epsg=32760, lonlat=(180.0, -16.8), fuel=102)
    backburn(*site.front(tmp_path / "out", perimeters="geojson,kml"))
    for name in ("perimeters.geojson", "perimeters.kml"):
        last = features(tmp_path / "out" / name, "perimeters")[-1]
        spans = [part.GetEnvelope()[:2] for part in last.geometry()]
        assert all(east - west < 0.1 for west, east in spans)
        assert {west > 0 for west, _ in spans} == {True, False}


def test_only_what_is_asked_for_is_written_and_a_wrong_format_changes_nothing(backburn, site, tmp_path):
    out = tmp_path / "out"
    backburn(*site.front(out, perimeters="shp"))
    backburn(*site.front(out, perimeters="kml"))
    assert {path.suffix for path in out.glob("perimeters.*")} == {".gpkg", ".kml"}
    before = contents(out)
    message = backburn.refuses(*site.front(out, perimeters="kml,../x"), status=2)
    assert "'../x' is not a format; give some of geojson,shp,kml" in message
    assert contents(out) == before

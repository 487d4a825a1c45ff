"""`plan`: what it reads, measures, stores and refuses."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from osgeo import gdal, ogr
from run_site import LAKE, Site, features

LINE = [(-400, 100), (-100, 500)]  # 500 m
SQUARE = [(-500, -500), (-300, -500), (-300, -300), (-500, -300)]  # 4 ha


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    return Site(backburn, tmp_path_factory.mktemp("plans"))


@pytest.fixture
def project(site, tmp_path):
    return shutil.copy(site.project, tmp_path / "forêt d'essai.gpkg")


@pytest.fixture
def draw(site, tmp_path):
    """Writes (kind, places, fields) features as GeoJSON in degrees."""

    def feature(kind, places, fields):
        geometry = json.loads(site.vector(tmp_path / "shape.json", kind, *places).read_text())
        return {"type": "Feature", "geometry": geometry, "properties": fields}

    def write(*drawn):
        path = tmp_path / "drawn.geojson"
        path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature(*f) for f in drawn]}))
        return path

    return write


def line(places=LINE, **fields):
    return "LineString", places, fields


def polygon(places=SQUARE, **fields):
    return "Polygon", places, fields


def export(source, name, *options):
    gdal.VectorTranslate(str(source.with_name(name)), str(source), options=list(options))
    return source.with_name(name)


def plans(backburn, project):
    return {plan["plan"]: plan for plan in backburn.json("plan", project, "--list")["plans"]}


def warnings(report):
    return "\n".join(report["warnings"])


@pytest.mark.parametrize(
    "name, crs",
    [
        ("a.shp", "EPSG:3857"),  # 41% too long here
        ("a.gpkg", "EPSG:2270"),  # feet
        ("a.shp", "EPSG:2227"),  # US survey feet
        ("a.gml", "EPSG:4326"),  # latitude first
        ("a.kml", "EPSG:4326"),
        ("a.fgb", "EPSG:5070"),
    ],
)
def test_a_line_in_another_crs_clears_length_times_width(backburn, site, project, draw, name, crs):
    source = export(draw(line()), name, "-t_srs", crs, "-dim", "XYZ")
    report = backburn.json("plan", project, "a", source, "--width", 4, "--cost-per-ha", 1000)
    assert [report["length_m"], report["treated_ha"], report["cost"]] == pytest.approx([500, 0.2, 200], 1e-3)
    assert report["warnings"] == []
    (stored,) = features(project, "treatments")
    assert stored.geometry().GetPoint_2D(0) == pytest.approx(site.centre + LINE[0], abs=0.01)
    assert (stored["plan"], stored["action"], stored["width_m"]) == ("a", "clear", 4)


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "clear", "width_m": 12.5, "cost_per_ha": 1000.5},
        {"ACTION": " Clear ", "WIDTH_M": "12,5", "Cost_Per_Ha": " 1000,50"},
        {"Action": "", "Width (m)": "12.5 m", "cost per ha": "1000.5"},
    ],
)
@pytest.mark.parametrize("name", ["a.gpkg", "a.shp"])
def test_fields_are_read_as_users_type_them_and_outrank_the_flags(backburn, project, draw, fields, name):
    source = export(draw(line(**fields)), name)
    report = backburn.json("plan", project, "a", source, "--width", 99, "--cost-per-ha", 1)
    assert [report["treated_ha"], report["cost"]] == pytest.approx([0.625, 0.625 * 1000.5], 1e-4)
    assert "--width was not used" in warnings(report) and "--cost-per-ha was not used" in warnings(report)


def test_flags_fill_in_only_what_is_lacking(backburn, project, draw):
    source = draw(line(width_m=10), line([(0, 0), (0, 100)], cost_per_ha=0), polygon(cost_per_ha=50))
    report = backburn.json("plan", project, "a", source, "--width", "100ft", "--cost-per-ha", 200)
    assert report["features"] == 3 and report["warnings"] == []
    assert [report["length_m"], report["treated_ha"], report["cost"]] == pytest.approx(
        [600, 4.8048, 300], 1e-4
    )
    assert backburn.json("plan", project, "--list")["plans"][0].items() <= report.items()
    report = backburn.json("plan", project, "b", source, "--width", 30)
    assert report["cost"] is None and "1 of its 3 features have no cost_per_ha" in warnings(report)


def test_overlapping_ground_counts_once_at_the_higher_price(backburn, project, draw):
    across = line([(-400, -450), (-400, -250)], width_m=50, cost_per_ha=1000)  # 1 ha, 0.75 of it shared
    back = line(across[1][::-1], **across[2])
    report = backburn.json("plan", project, "a", draw(polygon(cost_per_ha=100), across, back))
    assert [report["length_m"], report["treated_ha"], report["cost"]] == pytest.approx(
        [200, 4.25, 1325], 1e-4
    )


def test_lines_that_meet_leave_no_notch_and_a_ring_keeps_its_middle(backburn, project, draw):
    sides = [line([SQUARE[i - 1], SQUARE[i]]) for i in range(4)]
    report = backburn.json("plan", project, "a", draw(*sides), "--width", 40)
    assert report["treated_ha"] == pytest.approx((800 * 40 - (4 - 3.1416) * 20**2) / 1e4, 1e-3)


def test_a_bow_tie_is_repaired_and_points_are_left_out(backburn, project, draw):
    bow_tie = polygon([SQUARE[i] for i in (0, 2, 1, 3)])
    report = backburn.json("plan", project, "a", draw(bow_tie, ("MultiPoint", LINE, {})))
    assert report["treated_ha"] == pytest.approx(2, 1e-4)
    assert "repaired: 1" in warnings(report) and "points left out: 1" in warnings(report)
    assert [stored.geometry().IsValid() for stored in features(project, "treatments")] == [True]


@pytest.mark.parametrize(
    "drawn, warning, length_m",
    [
        (line([(LAKE[0], LAKE[1] - 20), (LAKE[0], LAKE[1] + 20)]), "touches no fuel", 40),
        (line([(5000, 0), (6000, 0)]), "wholly outside the map", 0),
        (line([(500, 0), (900, 0)]), "part of plan 'a' lies outside the map", 100),
        (line(width=60), "'width' is not read", 500),
        (line(to_cover_pct=40), "'to_cover_pct' is not read", 500),
    ],
)
def test_a_plan_that_may_not_do_what_was_meant_warns(backburn, project, draw, drawn, warning, length_m):
    done = backburn("plan", project, "a", draw(drawn), "--width", 10)
    assert warning in done.stderr and f"Length: {length_m} m" in done.stdout


@pytest.mark.parametrize(
    "drawn, words",
    [
        (line(), ["no width", "--width"]),
        (line(width_m=0), ["width is 0"]),
        (line(width_m="wide"), ["width_m is 'wide'"]),
        (line(width_m="30 ft"), ["width_m is '30 ft'"]),
        (polygon(cost_per_ha="1,500"), ["'1,500'", "thousands"]),
        (polygon(cost_per_ha="1.500,00"), ["'1.500,00'"]),
        (polygon(cost_per_ha=-1), ["zero or more"]),
        (polygon(action="Thin"), ["'thin' needs a target", "--to-cover"]),
        (polygon(action="mow"), ["'mow' is unknown"]),
        (("MultiPoint", LINE, {}), ["only points"]),
    ],
)
def test_a_bad_feature_is_named_and_the_old_plan_stays(backburn, project, draw, drawn, words):
    backburn("plan", project, "a", draw(polygon()))
    before = project.read_bytes()
    message = backburn.refuses("plan", project, "a", draw(drawn), "--replace")
    assert all(word in message for word in ["drawn.geojson", *words]), message
    assert project.read_bytes() == before


@pytest.mark.parametrize(
    "words, status, reason",
    [
        ([], 2, "a name for the plan"),
        (["FILE"], 2, "a name for the plan"),
        (["a", "FILE", "--list"], 2, "--list goes alone"),
        (["--remove", "a", "--width", 3], 2, "--remove goes alone"),
        (["a", "FILE", "--cost-per-ha", -1], 2, "zero or more"),
        (["a", "FILE", "--action", "graze"], 1, "'graze' is unknown"),
        (["Baseline", "FILE"], 1, "reserved"),
        ([" ", "FILE"], 1, "one line of 1 to"),
        (["a", ""], 2, "an empty argument"),
        (["a", "missing.shp"], 1, "missing.shp cannot be opened"),
        (["--remove", "a"], 1, "no plan 'a'"),
    ],
)
def test_bad_commands_are_refused(backburn, project, draw, words, status, reason):
    words = [draw(polygon()) if word == "FILE" else word for word in words]
    assert reason in backburn.refuses("plan", project, *words, status=status)
    assert plans(backburn, project) == {}


def test_a_file_without_a_crs_needs_source_crs(backburn, project, draw):
    source = export(draw(polygon()), "a.shp", "-t_srs", "EPSG:5070")
    report = backburn.json("plan", project, "b", source, "--source-crs", "EPSG:3857")
    assert report["treated_ha"] == pytest.approx(4, 1e-4) and "--source-crs was not used" in warnings(report)
    source.with_suffix(".prj").unlink()
    assert "--source-crs" in backburn.refuses("plan", project, "a", source)
    report = backburn.json("plan", project, "a", source, "--source-crs", "EPSG:5070")
    assert report["treated_ha"] == pytest.approx(4, 1e-4)


def test_a_zipped_shapefile_is_read_and_a_cut_one_refused(backburn, project, draw, tmp_path):
    source = export(draw(polygon(), polygon()), "a.shp")
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        for part in tmp_path.glob("a.*"):
            archive.write(part, f"folder/{part.name}")
    assert backburn.json("plan", project, "a", tmp_path / "sent.zip")["features"] == 2
    source.write_bytes(source.read_bytes()[:-40])
    assert "damaged or incomplete" in backburn.refuses("plan", project, "b", source)


def test_a_field_whose_name_leaves_doubt_is_never_read_silently(backburn, project, draw):
    assert "width_m is '10 or 20'" in backburn.refuses(
        "plan", project, "a", draw(line(width_m=10, **{"Width M": 20}))
    )
    agreeing = backburn.json("plan", project, "a", draw(line(width_m=10, **{"Width M": 10})))
    assert agreeing["treated_ha"] == pytest.approx(0.5, 1e-3)
    pruned = draw(polygon(action="prune", prune_height_m=3))
    assert "cut before its unit" not in str(backburn.json("plan", project, "b", pruned)["warnings"])
    assert "cut before its unit" in str(
        backburn.json("plan", project, "c", export(pruned, "a.shp"))["warnings"]
    )


def test_a_csv_of_wkt_is_read_as_a_spreadsheet_saves_it(backburn, site, project, tmp_path):
    ends = ", ".join("{} {}".format(*(site.centre + place)) for place in LINE)
    source = tmp_path / "a.csv"
    source.write_bytes(f'\ufeffWKT;Width_m\r\n"LINESTRING ({ends})";2,5\r\n;\r\n'.encode())
    assert backburn.json("plan", project, "a", source, "--source-crs", "EPSG:32611")["treated_ha"] == 0.125


def test_an_arc_is_followed(backburn, site, project, tmp_path):
    points = ", ".join("{} {}".format(*(site.centre + place)) for place in [(-200, 0), (0, 200), (200, 0)])
    source = tmp_path / "a.csv"
    source.write_text(f'id,WKT\n1,"CIRCULARSTRING ({points})"\n')
    report = backburn.json("plan", project, "a", source, "--source-crs", "EPSG:32611", "--width", 10)
    assert report["length_m"] == pytest.approx(3.1416 * 200, 1e-3)


def test_a_layer_drawn_in_the_project_itself_is_read(backburn, project, draw):
    gdal.VectorTranslate(str(project), str(draw(polygon())), accessMode="update", layerName="my: sketch")
    assert "my: sketch" in backburn.refuses("plan", project, "a", project)
    for name in "ab":
        assert backburn.json("plan", project, name, f"{project}:my: sketch")["treated_ha"] == pytest.approx(4)
    assert "names 2 plans" in backburn("plan", project, "both", f"{project}:treatments").stderr


def test_names_stay_text_through_adding_replacing_and_removing(backburn, project, draw):
    names = ["O'Brien's \"big\" cut", "it's 100%; or _more_ -- maybe", "Côte/森 %s"]
    for name in names:
        backburn("plan", project, name, draw(polygon()))
    assert "--replace" in backburn.refuses("plan", project, names[0], draw(line(width_m=10)))
    assert backburn.json("plan", project, names[0], draw(line(width_m=10)), "--replace")["replaced"]
    backburn("plan", project, "--remove", names[1])
    left = {name: plan["treated_ha"] for name, plan in plans(backburn, project).items()}
    assert left == pytest.approx({names[0]: 0.5, names[2]: 4})
    assert names[2] in backburn("plan", project, "--list").stdout
    assert names[0] in backburn.refuses("plan", project, "--remove", names[1])


def test_slips_in_editing_the_layer_are_listed(backburn, project, draw):
    for name in ("north", "south"):
        backburn("plan", project, name, draw(line(width_m=10), polygon()))
    with closing(sqlite3.connect(project)) as sql, sql:
        sql.execute("UPDATE treatments SET plan = 'North ' WHERE id = 2")
        sql.execute("UPDATE treatments SET width_m = NULL WHERE id = 3")
    assert "feature 3: this line has no width" in plans(backburn, project)["south"]["error"]
    assert "'north' does not include the features of 'North '" in backburn("plan", project, "--list").stderr
    with closing(sqlite3.connect(project)) as sql, sql:
        sql.execute("UPDATE treatments SET cost_per_ha = '1,500' WHERE id = 1")
    assert "feature 1: cost_per_ha" in plans(backburn, project)["north"]["error"]


def test_real_roads_measure_as_ogr_measures_them(backburn, reference, tmp_path):
    town = Site(backburn, tmp_path, epsg=32734, lonlat=(20.4417, -34.0226))
    source = reference / "data/swellendam/training_data.gpkg"
    assert "roads" in backburn.refuses("plan", town.project, "roads", source)
    report = backburn.json("plan", town.project, "roads", f"{source}:roads", "--width", 8)
    roads = ogr.Geometry(ogr.wkbMultiLineString)
    for road in features(source, "roads"):
        road.geometry().TransformTo(town.crs)
        roads.AddGeometry(road.geometry())
    on_map = ogr.CreateGeometryFromWkt("POINT ({} {})".format(*town.centre)).Buffer(600, 1).GetEnvelope()
    frame = "POLYGON (({0} {2}, {1} {2}, {1} {3}, {0} {3}, {0} {2}))".format(*on_map)
    frame = ogr.CreateGeometryFromWkt(frame)
    assert report["features"] == 717
    assert report["length_m"] == pytest.approx(roads.Intersection(frame).Length(), 1e-4)
    assert report["treated_ha"] == pytest.approx(roads.Buffer(4).Intersection(frame).Area() / 1e4, 0.02)

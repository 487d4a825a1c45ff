"""The project file as other programs see it, and the commands `info` and `trees`."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from import_files import Layer, crs_of, move, query, write
from osgeo import gdal, ogr
from osgeo_utils.samples import validate_gpkg
from run_site import FOREST, Site, features

EXAMPLE = Path(__file__).resolve().parents[2] / "data" / "example"
CUSTOM_CRS = "+proj=aea +lat_0=45 +lon_0=-117 +lat_1=44 +lat_2=46 +datum=NAD83"
# Root ignores a file's permissions unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)


def burn_forest(backburn, site, project, out):
    words = site.command(out, ignite=site.point(FOREST), duration="90s", no_record=None)
    return backburn.json("run", project, *words[2:])


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    """With stored trees, a plan and a recorded run."""
    site = Site(backburn, tmp_path_factory.mktemp("project"))
    block = site.vector(site.folder / "block.geojson", "Polygon", (0, 0), (200, 0), (200, -100), (0, -100))
    backburn("plan", site.project, "block", block, "--cost-per-ha", 100)
    site.fire = burn_forest(backburn, site, site.project, site.folder / "fire")
    return site


@pytest.fixture
def project(site, tmp_path):
    return shutil.copy(site.project, tmp_path / "copy.gpkg")


@pytest.fixture
def example(backburn, tmp_path):
    """Too many trees to be stored on import."""
    inputs = {"dem": "dem.tif", "cover": "made-up-cover.tif", "legend": "legend.csv"}
    backburn("import", tmp_path / "e.gpkg", *(f"--{flag}={EXAMPLE / name}" for flag, name in inputs.items()))
    return tmp_path / "e.gpkg"


def check_sound(project):
    assert not list(project.parent.glob(f"{project.name}-*")) + list(project.parent.glob(".backburn*"))
    assert query(project, "PRAGMA journal_mode") == [("delete",)]
    assert query(project, "PRAGMA foreign_key_check") == []
    assert query(project, "PRAGMA integrity_check") == [("ok",)]
    assert validate_gpkg.check(str(project), abort_at_first_error=False, extra_checks=True) == []


def test_a_project_with_every_table_in_use_is_a_sound_geopackage(site):
    for table in ("plots", "stands", "trees", "treatments", "perimeters", "runs", "tree_fates"):
        assert features(site.project, table)
    check_sound(site.project)


def test_info_tells_what_gdal_finds_in_the_file(backburn, site):
    info = backburn.json("info", site.project)
    assert info["format_version"] == 1 and "EPSG:32611" in info["grid"]["crs"]
    assert [info["grid"][key] for key in ("columns", "rows", "cell_m")] == [40, 40, 30]
    assert list(info["extent_m"].values()) == [*(site.centre - 600), *(site.centre + 600)]
    corners = [*site.lonlat((-600, -600)), *site.lonlat((600, 600))]
    assert list(info["extent_lonlat"].values()) == pytest.approx(corners, abs=2e-5)
    for key, layer in {"stands": "stands", "plots": "plots", "stored_trees": "trees"}.items():
        assert info[key] == len(features(site.project, layer))
    assert info["stored_plots"] == 50  # the south half
    assert {row["code"]: row["area_ha"] for row in info["import"]["classes"]}[165] == 72
    assert [(plan["plan"], plan["treated_ha"], plan["cost"]) for plan in info["plans"]] == [("block", 2, 200)]
    (run,) = info["runs"]
    assert (run["plan"], run["simulated_s"], run["burned_ha"]) == ("baseline", 90, site.fire["burned_ha"])
    assert run["trees_reached"] == len(features(site.project, "tree_fates"))


def test_info_marks_what_a_legend_assumed(backburn, example):
    text = backburn("info", example).stdout
    for words in (
        "what the legend assumed",
        "Dense pine",
        "TU5",
        "not measured",
        "longitude -84.2",
        "No plans",
    ):
        assert words in text


def test_a_lone_copy_opens_in_a_read_only_folder(backburn, site, project, tmp_path_factory):
    def attempt(*words):
        return subprocess.run(
            [*AS_A_USER, backburn.program, *map(str, words)], capture_output=True, text=True
        )

    before = project.read_bytes()
    project.chmod(0o444)
    project.parent.chmod(0o555)
    try:
        assert "block" in attempt("info", project).stdout
        assert "block" in attempt("plan", project, "--list").stdout
        assert attempt("run", project, *site.command(tmp_path_factory.mktemp("a") / "b")[2:]).returncode == 0
        assert "read-only" in attempt("plan", project, "--remove", "block").stderr
        assert "read-only" in attempt("trees", project).stderr
    finally:
        project.parent.chmod(0o755)
    assert project.read_bytes() == before and list(project.parent.iterdir()) == [project]


def test_the_next_change_takes_the_file_out_of_wal_mode(backburn, project):
    assert query(project, "PRAGMA journal_mode = WAL") == [("wal",)]
    backburn("info", project)
    assert list(project.parent.iterdir()) == [project]
    backburn("plan", project, "--remove", "block")
    check_sound(project)


def test_a_project_that_another_program_is_writing_is_left_alone(backburn, project):
    with closing(sqlite3.connect(project)) as editor:
        editor.execute("UPDATE treatments SET cost_per_ha = 7")
        assert backburn.json("info", project)["plans"][0]["cost"] == 200
        assert "locked by another program" in backburn.refuses("plan", project, "--remove", "block")
        editor.commit()
    assert backburn.json("info", project)["plans"][0]["cost"] == 14


def test_what_is_no_project_is_named(backburn, site, project, tmp_path):
    (tmp_path / "cut.gpkg").write_bytes(project.read_bytes()[:200_000])
    (tmp_path / "empty.gpkg").touch()
    query(project, "UPDATE backburn_schema SET version = 99")
    for path, reason in {
        tmp_path / "missing.gpkg": "backburn import",
        tmp_path / "cut.gpkg": "damaged or incomplete",
        tmp_path / "empty.gpkg": "not a backburn project",
        site.folder / "dem.tif": "not a backburn project",
        site.folder / "fire" / "perimeters.gpkg": "not a backburn project",
        project: "newer release",
    }.items():
        before = path.exists() and path.read_bytes()
        for command in ("info", "trees"):
            message = backburn.refuses(command, path)
            assert str(path) in message and reason in message
        assert before == (path.exists() and path.read_bytes())


@pytest.mark.parametrize(
    "crs, lonlat",
    [("EPSG:3978", (-110, 50)), ("EPSG:5070", (-100, 40)), ("EPSG:3035", (10, 50)), (CUSTOM_CRS, (-117, 45))],
)
def test_the_crs_survives_in_every_layer(backburn, tmp_path, crs, lonlat):
    place = {"crs": crs, "corner": np.round(move(*lonlat, "EPSG:4326", crs)).tolist()}
    dem = write(tmp_path / "dem.tif", np.full((8, 8), 500), **place)
    fuel = write(tmp_path / "fuel.tif", np.full((8, 8), 102), **place)
    project = tmp_path / "p.gpkg"
    backburn("import", project, "--dem", dem, "--fuel", fuel)
    source = ogr.Open(str(project))
    stored = [layer.GetSpatialRef() for layer in source if layer.GetGeomType() != ogr.wkbNone]
    stored += [Layer(project, "fuel").crs, crs_of(backburn.json("info", project)["crs_wkt"])]
    assert len(stored) == 11
    for found in stored:
        assert found.IsSame(crs_of(crs), ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES"])
        moved = move(*place["corner"], found.ExportToWkt(["FORMAT=WKT2"]), crs)
        assert moved == pytest.approx(place["corner"], abs=0.01)
    check_sound(project)


def test_trees_stores_the_plots_that_an_area_touches_once(backburn, example, tmp_path):
    east, north = move(-84.2285, 36.3465, "EPSG:4326", "EPSG:32616")
    circle = ogr.CreateGeometryFromWkt(f"POINT ({east} {north})").Buffer(150)
    area = tmp_path / "area.csv"
    area.write_text(f'id,WKT\n1,"{circle}"\n')
    words = ["trees", example, "--area", area, "--source-crs"]
    assert "outside the map" in backburn.refuses(*words, "EPSG:32617")
    report = backburn.json(*words, "EPSG:32616")
    plots = {plot.GetFID(): plot for plot in features(example, "plots") if plot.geometry().Intersects(circle)}
    trees = features(example, "trees")
    assert report["added_trees"] == report["stored_trees"] == len(trees) > 1000
    assert {tree["plot_id"] for tree in trees} == set(plots) and report["stored_plots"] == len(plots)
    assert all(plots[tree["plot_id"]].geometry().Intersects(tree.geometry()) for tree in trees)
    assert "Nothing to add" in backburn(*words, "EPSG:32616").stdout
    check_sound(example)


def test_a_fire_meets_the_trees_as_the_user_left_them(backburn, site, project, tmp_path):
    source = ogr.Open(str(project), update=True)
    source.ExecuteSQL("DELETE FROM trees")
    layer = source.GetLayerByName("trees")
    planted = ogr.Feature(layer.GetLayerDefn())
    planted.SetGeometry(ogr.CreateGeometryFromWkt("POINT ({} {})".format(*(site.centre + FOREST))))
    sizes = {"dbh_cm": 20, "height_m": 10, "crown_base_m": 0.5, "crown_radius_m": 2, "fine_fuel_kg": 30}
    for field, value in {"species_id": 1, **sizes}.items():
        planted[field] = value
    layer.CreateFeature(planted)
    del layer, source
    assert backburn.json("trees", project)["added_trees"] == 0
    burn_forest(backburn, site, project, tmp_path / "fire")
    assert query(project, "SELECT tree_id FROM tree_fates") == [(planted.GetFID(),)]
    check_sound(project)


@pytest.mark.parametrize(
    "edit, reason",
    [
        ("UPDATE trees SET height_m = 1600", "impossible height_m"),
        ("UPDATE stands SET cover_pct = 'dense'", "impossible cover_pct"),
        ("DELETE FROM stands", "was deleted"),
        (
            "INSERT INTO stands (species_id, cover_pct, height_m, base_m, density_kg_m3, area_ha) "
            "VALUES (1, 50, 20, 5, 0.1, 1)",
            "stand 2 was added",
        ),
    ],
)
def test_an_impossible_edit_stops_a_run(backburn, site, project, tmp_path, edit, reason):
    query(project, edit)
    words = site.command(tmp_path / "fire", ignite=site.point(FOREST))
    assert reason in backburn.refuses("run", project, *words[2:])


def test_a_tree_in_a_stand_that_is_not_there_is_named(backburn, project):
    ((tree,),) = query(project, "SELECT min(id) FROM trees")
    query(project, f"UPDATE trees SET stand_id = 99 WHERE id = {tree}")
    assert f"tree {tree} has an impossible stand_id" in backburn.refuses("grow", project, "--years=1")


def test_only_a_species_that_nothing_needs_can_be_deleted(backburn, project):
    query(project, "UPDATE trees SET species_id = 9 WHERE id = (SELECT min(id) FROM trees)")
    for edit, reason in {
        "DELETE FROM species WHERE code = 'broadleaf'": "groups",
        "DELETE FROM species WHERE id = 9": "another species_id",
        "UPDATE species SET id = 999 WHERE id = 3": "by its id",
    }.items():
        with pytest.raises(sqlite3.IntegrityError, match=reason):
            query(project, edit)
    query(project, "DELETE FROM species WHERE id > 9")
    backburn("grow", project, "--years=1")
    check_sound(project)


def test_forgetting_takes_the_climate_of_flags_and_leaves_a_users_own(backburn, project):
    query(project, "INSERT INTO climate (rain_mm) VALUES (300)")
    backburn("grow", project, "--years=1", "--rain=2000")
    assert query(project, "SELECT rain_mm FROM climate") == [(300,), (2000,)]
    backburn("grow", project, "--forget")
    assert query(project, "SELECT rain_mm FROM climate") == [(300,)]


def sketch_in_qgis(project, plan, wkt):
    picture = project.with_suffix(".png")
    editor = [sys.executable, Path(__file__).with_name("qgis_editor.py"), project, picture, plan, wkt]
    done = subprocess.run(editor, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), gdal.Open(str(picture)).ReadAsArray()


def test_qgis_styles_every_layer_and_draws_a_plan_into_the_project(backburn, site, project):
    ends = ", ".join("{} {}".format(*(site.centre + place)) for place in [(-300, 100), (-300, 500)])
    seen, picture = sketch_in_qgis(project, "drawn", f"LINESTRING ({ends})")
    assert seen["invalid"] == []
    assert [(layer["name"], layer["renderer"], layer["colours"][0]) for layer in seen["layers"][:4]] == [
        ("treatments", "RuleRenderer", "#1e6edc"),
        ("treatments", "RuleRenderer", "#1e6edc"),
        ("perimeters", "singleSymbol", "#e6550d"),
        ("trees", "RuleRenderer", "#145a3c"),
    ]
    assert [layer["renderer"] for layer in seen["layers"][4:]] == ["singleSymbol", "graduatedSymbol"]
    assert all(layer["crs"] == "EPSG:32611" and layer["valid_geometry"] for layer in seen["layers"])
    red, _, blue = picture[:3].astype(int)  # a pixel is a metre
    is_blue = blue - red > 50
    assert list(np.flatnonzero(is_blue[300])) == pytest.approx(range(290, 310), abs=1)
    assert is_blue[650, 700] and not is_blue[650, 900]

    drawn = backburn.json("plan", project, "--list")["plans"][1]
    assert (drawn["plan"], drawn["length_m"], drawn["treated_ha"]) == ("drawn", 400, 0.8)
    check_sound(project)


def test_a_real_landscape_makes_a_sound_project(backburn, reference, tmp_path):
    landscape, project = reference / "reference/farsite/lolo/landscape.tif", tmp_path / "lolo.gpkg"
    backburn("import", project, "--landscape", landscape)
    outline = np.array(gdal.Info(str(landscape), format="json")["wgs84Extent"]["coordinates"][0])
    extent = backburn.json("info", project)["extent_lonlat"]
    assert list(extent.values()) == pytest.approx([*outline.min(axis=0), *outline.max(axis=0)], abs=1e-4)
    assert "--area" in backburn.refuses("trees", project)
    check_sound(project)

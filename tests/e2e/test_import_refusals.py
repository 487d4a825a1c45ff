"""A refused import names the file, the cause and the cure, and leaves every file as it was."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from import_files import NORTH, SHAPE, WEST, plane, stripes, write
from osgeo import gdal

DEM, FUEL = "--dem dem.tif", "--fuel fuel.tif"
COVER = DEM + " --cover cover.tif --legend"
CANOPY = "--canopy-cover 65.tif --canopy-height 190.tif --canopy-base 15.tif --canopy-density 12.tif"


def write_bad_rasters():
    write("odd.tif", stripes(8, 100, 100, 300))
    write("nowhere.tif", plane(SHAPE), crs=None)
    write("far.tif", stripes(102), corner=(WEST + 9000, NORTH))
    write("sliver.tif", stripes(102), corner=(WEST + 330, NORTH))
    write("void.tif", np.full(SHAPE, 255, np.uint8), nodata=255)
    write("dem_ft.tif", plane(SHAPE))
    write("high.tif", np.full(SHAPE, 11000))
    write("slope.tif", plane(SHAPE) / 97)
    write("picture.tif", np.full((3, *SHAPE), 102, np.uint8))
    write("stack.tif", np.full((2, *SHAPE), 102), names=["US_ELEV2020", "US_240EVT"])
    gdal.GetDriverByName("GTiff").Create("unplaced.tif", *SHAPE)
    whole = Path(write("whole.tif", np.full((200, 200), 102), cell=1)).read_bytes()
    Path("cut.tif").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.write("dem.tif")
        archive.write("fuel.tif")


@pytest.fixture(scope="module")
def made_once(backburn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write("dem.tif", plane(SHAPE))
        write("fuel.tif", stripes(102))
        write("cover.tif", stripes(42, 10, 30))
        for value in (65, 190, 15, 12):
            write(f"{value}.tif", stripes(value))
        write_bad_rasters()
        Path("point.json").write_text(json.dumps({"type": "Point", "coordinates": [-116.998, 37.045]}))
        ring = [[1, 44], [2, 44], [2, 45], [1, 44]]
        Path("france.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
        Path("short.csv").write_bytes(b"code,fuel_model\r\n42,165\r\n")
        Path("places.csv").write_text("lon,lat\n-116.998,37.045\n")
        Path("wide.csv").write_text("code,fuel_model\n42,165\n", encoding="utf-16")
        Path("notes.gpkg").write_text("the user's notes")
        gdal.VectorTranslate("drawings.gpkg", "france.json")
        backburn("import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif")
    return folder


@pytest.fixture(autouse=True)
def leaves_every_file_as_it_was(made_once, tmp_path, monkeypatch):
    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    shutil.copytree(made_once, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before = files()
    yield
    assert files() == before


@pytest.mark.parametrize(
    "flags, file, cause, cure",
    [
        (f"{COVER} nlcd", "cover.tif", "nlcd: 10 (3.60 ha), 30 (3.60 ha).", "backburn legend nlcd"),
        (f"{COVER} short.csv", "cover.tif", "10 (3.60 ha), 30 (3.60 ha).", "a row in short.csv"),
        (f"{COVER} wide.csv", "wide.csv", "UTF-16", "CSV UTF-8"),
        (f"{COVER} lost.csv", "lost.csv", "No such file", "check the path"),
        (f"{COVER} ./", "./", "Is a directory", "check the path"),
        (f"{DEM} --fuel odd.tif", "odd.tif", "100 (5.40 ha), 300 (2.70 ha).", "--legend table.csv"),
        (f"{DEM} --fuel slope.tif", "slope.tif", "not class codes", "nearest neighbour"),
        (f"{DEM} --fuel far.tif", "far.tif", "does not overlap dem.tif", "files of the same place"),
        (f"{DEM} --fuel sliver.tif", "sliver.tif", "less than 2 x 2 cells", "share more ground"),
        (f"{DEM} --fuel void.tif", "void.tif", "no data on any cell", "data for the same ground"),
        (f"{DEM} --fuel lost.tif", "lost.tif", "No such file", "check the path"),
        (f"{DEM} --fuel cut.tif", "cut.tif", "cut short", "download or export it again"),
        (f"{DEM} --fuel point.json", "point.json", "vector", "give a raster"),
        (f"{DEM} --fuel picture.tif", "picture.tif", "colour picture", "export the raw data"),
        (f"{DEM} --fuel both.zip", "both.zip", "several data sets", "/vsizip/both.zip/dem.tif"),
        (f"--dem nowhere.tif {FUEL}", "nowhere.tif", "no coordinate system", "--source-crs"),
        (f"--dem nowhere.tif {FUEL} --source-crs EPSG:4326", "nowhere.tif", "no place on Earth", "correct"),
        (f"--dem unplaced.tif {FUEL}", "unplaced.tif", "where it lies", "world file"),
        (f"--dem void.tif {FUEL}", "void.tif", "only no-data", "give a DEM that covers"),
        (f"{DEM} dem_ft.tif {FUEL}", "dem_ft.tif", "its name says feet", "--dem-units ft"),
        (f"--dem high.tif {FUEL}", "high.tif", "11000 m", "--dem-units ft"),
        (f"{DEM} {FUEL} {CANOPY}", "190.tif", "190 m", "--canopy-units landfire"),
        (f"{DEM} {FUEL} --area france.json", "france.json", "does not overlap", "the same place"),
        (f"{DEM} {FUEL} --area point.json", "point.json", "no polygon", "draw the area"),
        (f"{DEM} {FUEL} --roads short.csv", "short.csv", "starts with 'code,fuel_model", "lon and lat"),
        (f"{DEM} {FUEL} --assets places.csv", "places.csv", "no coordinate system", "--source-crs EPSG:4326"),
        ("--landscape stack.tif", "stack.tif", "no band of fuel models", "download it again"),
    ],
)
def test_a_bad_input_is_named_with_its_cause_and_cure(backburn, flags, file, cause, cure):
    message = backburn.refuses("import", "p.gpkg", "--replace", *flags.split())
    assert file in message and cause in message and cure in message


@pytest.mark.parametrize(
    "project, cause, cure",
    [
        ("p.gpkg", "already exists", "--replace"),
        ("notes.gpkg --replace", "not a project", "another name"),
        ("drawings.gpkg --replace", "not a project", "another name"),
        ("lost/p.gpkg", "no folder lost", "make it first"),
    ],
)
def test_nothing_is_overwritten_but_a_project_and_only_when_asked(backburn, project, cause, cure):
    message = backburn.refuses("import", *f"{project} {DEM} {FUEL}".split())
    assert project.split()[0] in message and cause in message and cure in message


@pytest.mark.parametrize(
    "flags, words",
    [
        (DEM, "--dem with --fuel"),
        ("--cover cover.tif --legend nlcd", "add --dem"),
        (f"{DEM} --cover cover.tif", "never guessed"),
        (f"{COVER} nlcd {FUEL}", "not both"),
        (f"{DEM} --landscape stack.tif", "leave out --dem"),
        (f"{DEM} {FUEL} --legend nlcd", "give the raster to --cover"),
        (f"{DEM} {FUEL} --climate humid", "give --legend"),
        (f"{DEM} {FUEL} --canopy-cover 65.tif", "all four"),
        (f"{DEM} {FUEL} --canopy-units metric", "for canopy layers"),
        (f"{DEM} {FUEL} --cell 2km", "0.5 to 1000 m"),
    ],
)
def test_flags_that_contradict_each_other_are_wrong_usage(backburn, flags, words):
    assert words in backburn.refuses("import", "p.gpkg", "--replace", *flags.split(), status=2)


def test_a_project_named_after_the_tiles_is_explained(backburn):
    message = backburn.refuses("import", *f"{DEM} new.gpkg {FUEL}".split(), status=2)
    assert "put it before --dem" in message and "'new.gpkg'" in message


def test_layers_for_a_project_that_is_not_there_ask_for_its_map(backburn):
    message = backburn.refuses("import", "new.gpkg", "--assets", "point.json")
    assert "no project new.gpkg" in message and "--dem" in message

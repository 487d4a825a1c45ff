"""Real sites import at their true place: each point's class and height were read from the source files."""

import re
from pathlib import Path

import numpy as np
import pytest
from import_files import Layer, classes_of
from osgeo import gdal
from run_site import Site, features

VERMONT = (
    "--dem {0}0_Elev_220.tif --fuel {0}2_F40_230.tif --canopy-cover {0}2_CC_230.tif "
    "--canopy-height {0}2_CH_230.tif --canopy-base {0}2_CBH_230.tif --canopy-density {0}2_CBD_230.tif"
).format("landfire/vermont/LC2")
SHAVER = "--dem shaver-lake/dem.tif --cover shaver-lake/land.tif --legend nlcd"
NEIBA = "--dem sierra-de-neiba/NASADEM_HGT_n18w072.tif --cover sierra-de-neiba/W080N20_LC100_v3.0.1_2019.tif"
ZION = "--dem zion/srtm.tif --cover zion/nlcd2011.tif --legend nlcd"
CAHORS = "--dem cahors/elevation.tif --cover cahors/clc_2018.tif --legend corine"
HOUFFALIZE = "--dem {0}/elevation.asc --fuel {0}/fuels.asc".format("observed-fires/houffalize-2025")


def warped_like(layer, source, kernel):
    """gdalwarp's own result on the project's grid."""
    (west, north), (rows, columns) = layer.corner, layer.values.shape
    bounds = [west, north - rows * layer.cell, west + columns * layer.cell, north]
    options = {"dstSRS": layer.crs, "outputBounds": bounds, "width": columns, "height": rows}
    options |= {"resampleAlg": kernel, "errorThreshold": 0.001, "outputType": gdal.GDT_Float32}
    return gdal.Warp("", source, format="MEM", **options).ReadAsArray()


@pytest.mark.parametrize(
    "flags, lon, lat, code, height_m",
    [
        (ZION, -113.04120, 37.31965, 42, 1753),
        (SHAVER + " --dem-units ft", -119.24674, 37.09362, 42, 5989 * 0.3048),
        (CAHORS, 1.45919, 44.45610, 311, 205),
        (NEIBA + " --legend cglc", -71.55605, 18.61954, 112, 977),
        (VERMONT + " --canopy-units landfire", -72.57724, 44.41128, 186, 440),
        (HOUFFALIZE, 5.74661, 50.15198, 106, 343),
        ("--landscape landfire/MillerLCP.tif", -113.84864, 46.74478, 165, 1934),
        ("--landscape landfire/vsiTest.zip --legend {table}", -105.31851, 40.15410, 8, 1979),
    ],
)
def test_a_site_imports(backburn, reference, tmp_path, monkeypatch, flags, lon, lat, code, height_m):
    monkeypatch.chdir(reference / "data")
    project, table = tmp_path / "p.gpkg", tmp_path / "t.csv"
    table.write_text("code,fuel_model\n100,99\n")
    words = [word.format(table=table) for word in flags.split()]
    report = backburn.json("import", project, *words)
    fuel, elevation = Layer(project, "fuel"), Layer(project, "elevation")
    assert fuel.at(lon, lat, "EPSG:4326") == classes_of(report)[code]["fuel_model"]
    # The source's own cell is up to 120 m wide, on a slope.
    assert elevation.at(lon, lat, "EPSG:4326") == pytest.approx(height_m, abs=15)
    assert not any("jumps" in warning for warning in report["warnings"])
    if words[0] != "--dem":
        return
    on_map = fuel.values > 0
    codes, heights = warped_like(fuel, words[3], "near"), warped_like(elevation, words[1], "bilinear")
    same = sum(
        ((codes == row["code"]) & (fuel.values == row["fuel_model"])).sum() for row in report["classes"]
    )
    assert same > 0.999 * on_map.sum()
    error_m = np.abs(elevation.values - heights * (0.3048 if "ft" in words else 1))[on_map]
    assert np.quantile(error_m, 0.99) < 0.5


def test_an_lcp_without_a_crs_keeps_the_area_of_each_fuel(backburn, reference, tmp_path):
    source, table = reference / "data/observed-fires/sao-joaninho-2013/CASE_1.lcp", tmp_path / "t.csv"
    table.write_text("code,fuel_model\n21,SH5\n22,SH2\n")
    flags = ["--landscape", source, "--source-crs", "EPSG:3035", "--legend", table]
    report = backburn.json("import", tmp_path / "p.gpkg", *flags)
    codes, hectares = np.unique(gdal.Open(str(source)).ReadAsArray()[3], return_counts=True)  # 100 m cells
    areas = {row["code"]: row["area_ha"] for row in report["classes"]}
    assert areas == pytest.approx(dict(zip(codes, hectares, strict=True)), rel=0.01)


@pytest.mark.parametrize(
    "flags, words",
    [
        (SHAVER, "--dem-units"),
        (VERMONT, "--canopy-units landfire"),
        (NEIBA + " --legend corine", "legend cglc"),
        ("--dem zion/srtm.tif --cover zion/nlcd.tif --legend nlcd", "unknown codes"),
        ("--dem zion/srtm.tif --cover cahors/clc_2018.tif --legend corine", "does not overlap"),
        ("--dem trees/scbi/plot_elevation.tif --fuel TL9", "--source-crs"),
        ("--landscape landfire/vsiTest.zip", "100 ("),
        ("--landscape landfire/LFPS_Return_new.zip", "no band of elevation"),
        ("--landscape observed-fires/arkadia-2011/CASE_7.lcp", "--source-crs"),
    ],
)
def test_a_quirk_is_named(backburn, reference, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(reference / "data")
    assert words in backburn.refuses("import", tmp_path / "p.gpkg", *flags.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("source", ["landfire/vermont", "landfire/MillerLCP.tif"])
def test_landfires_canopy_is_decoded_cell_for_cell(backburn, reference, tmp_path, source):
    source, project = reference / "data" / source, tmp_path / "p.gpkg"
    backburn("import", project, "--landscape", source)
    if source.is_dir():
        paths = [source / f"LC22_{name}_230.tif" for name in ("F40", "CC", "CH", "CBH", "CBD")]
        fuel, *stored = (gdal.Open(str(path)).ReadAsArray() for path in paths)
    else:
        fuel, *stored = gdal.Open(str(source)).ReadAsArray()[3:8]
    assert np.array_equal(Layer(project, "fuel").values, np.where(fuel == 32767, 0, fuel))
    wooded = (fuel != 32767) & (stored[0] > 0)
    for name, values, scale in zip(
        ("cover", "height", "base", "density"), stored, (1, 10, 10, 100), strict=True
    ):
        assert np.allclose(Layer(project, f"canopy_{name}").values, values * wooded / scale), name


def import_on_level_ground(backburn, folder, flags, source):
    level = gdal.Translate("", str(source), format="MEM", width=20, height=20, noData="none")
    level.GetRasterBand(1).Fill(200)
    gdal.Translate(str(folder / "dem.tif"), level)
    return backburn.json("import", folder / "p.gpkg", "--dem", folder / "dem.tif", *flags.split(), source)


def test_corine_in_grid_codes_that_were_interpolated_keeps_its_whole_ones(backburn, reference, tmp_path):
    source = reference / "data/cover-only/corine_harz.tif"
    report = import_on_level_ground(backburn, tmp_path, "--legend corine --cell 100 --cover", source)
    assert any("fractions" in warning for warning in report["warnings"])
    fuel = Layer(tmp_path / "p.gpkg", "fuel")
    codes = warped_like(fuel, str(source), "near")
    for code, name in ((23, "Broadleaf forest"), (24, "Conifer forest")):
        row = classes_of(report)[code]
        assert row["name"] == name and np.mean(fuel.values[codes == code] == row["fuel_model"]) > 0.99


@pytest.mark.parametrize(
    "source, flags, forest_code",
    [
        ("cover-only/Worldcover_raw.tif", "--legend worldcover --cell 30 --cover", 10),
        ("landfire/vermont/LC22_F13_230.tif", "--fuel", 9),
    ],
)
def test_a_map_of_classes_keeps_the_share_of_each(backburn, reference, tmp_path, source, flags, forest_code):
    source = reference / "data" / source
    report = import_on_level_ground(backburn, tmp_path, flags, source)
    raster = gdal.Open(str(source))
    codes, cells = np.unique(
        raster.ReadAsArray()[raster.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0], return_counts=True
    )
    shares = {
        code: classes_of(report).get(code, {"area_ha": 0})["area_ha"] / report["area_ha"] for code in codes
    }
    assert shares == pytest.approx(dict(zip(codes, cells / cells.sum(), strict=True)), abs=0.003)
    assert re.search("tree|conifer|hardwood", classes_of(report)[forest_code]["name"], re.IGNORECASE)


@pytest.mark.parametrize(
    "dem, flags",
    [
        ("swellendam/srtm_41_19.tif", "--cell 80"),
        ("stands/oregon/elevation.tif", ""),
        ("trees/scbi/dem-sigeo", ""),
        ("trees/scbi/plot_elevation.tif", "--source-crs EPSG:26917"),
    ],
)
def test_a_dem_alone_keeps_its_heights_and_not_its_empty_corners(backburn, reference, tmp_path, dem, flags):
    dem, project = str(reference / "data" / dem), tmp_path / "p.gpkg"
    report = backburn.json("import", project, "--dem", dem, "--fuel", "GS2", *flags.split())
    source = gdal.Translate("", dem, format="MEM", outputSRS="EPSG:26917" if "crs" in flags else None)
    if source.GetRasterBand(1).GetNoDataValue() is None:
        source.GetRasterBand(1).SetNoDataValue(0)
    elevation, on_map = Layer(project, "elevation"), Layer(project, "fuel").values > 0
    error_m = np.abs(elevation.values - warped_like(elevation, source, "bilinear"))[on_map]
    assert np.quantile(error_m, 0.99) < 0.5 and report["lowest_m"] > 0


def test_zions_boundary_keeps_the_parks_area(backburn, reference, tmp_path, monkeypatch):
    monkeypatch.chdir(reference / "data")
    report = backburn.json(
        "import", tmp_path / "p.gpkg", *ZION.split(), "--area=zion/zion.gpkg", "--cell=100"
    )
    (park,) = features("zion/zion.gpkg", "zion")
    assert report["area_ha"] == pytest.approx(park.geometry().Area() / 1e4, rel=0.002)


def test_files_that_no_command_takes_are_refused_by_name(backburn, reference, tmp_path):
    site, data = Site(backburn, tmp_path, cells=4, fuel=102), reference / "data"
    fire = {"out": tmp_path / "out", "ignite": site.point((0, 0))}
    for table in [*data.glob("experiments/*.csv"), *data.glob("observed-fires/*/*.txt")]:
        message = backburn.refuses(*site.front(**fire, weather=table, wind=None, wind_from=None))
        assert table.name in message and "wind" in message
    inputs = data / "observed-fires/arkadia-2011/case_7_extended.input"
    assert ".wtr" in backburn.refuses(*site.front(**fire, weather=inputs, wind=None, wind_from=None))
    cell_numbers = data / "observed-fires/houffalize-2025/Ignitions.csv"
    assert "starts with 'Year,Ncell'" in backburn.refuses(*site.front(**fire | {"ignite": cell_numbers}))


def test_the_example_imports_without_a_warning(backburn, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).resolve().parents[2] / "data" / "example")
    flags = ["--dem", "dem.tif", "--cover", "made-up-cover.tif", "--legend", "legend.csv"]
    report = backburn.json("import", tmp_path / "p.gpkg", *flags)
    assert (report["warnings"], report["area_ha"], len(report["classes"])) == ([], 3600, 7)

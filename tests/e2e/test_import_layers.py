"""`import` reads units, canopy layers and stacks as their files mean them, or says why it cannot."""

import shutil
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from import_files import NORTH, SHAPE, UTM, WEST, Layer, canopy_of, layers_of, move, plane, stripes, write
from osgeo_utils import gdal_edit

LANDFIRE = [1500, 10, 90, 165, 65, 190, 15, 12]
NAMES = [
    "US_ELEV2020",
    "US_SLPD2020",
    "US_ASP2020",
    "US_240FBFM40",
    "US_240CC",
    "US_240CH",
    "US_240CBH",
    "US_240CBD",
]
FUEL = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
STACK = ["import", "p.gpkg", "--landscape"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("dem.tif", plane(SHAPE))


def stack(values):
    return np.stack([np.full(SHAPE, value) for value in values])


def canopy_flags(values, **options):
    flags = []
    for name, value in zip(["cover", "height", "base", "density"], values, strict=True):
        flags += [f"--canopy-{name}", write(f"{name}.tif", np.full(SHAPE, value), **options)]
    return flags


@pytest.mark.parametrize("hint", [{"names": ["dem_ft"]}, {"unit": "US survey foot"}, {"crs": UTM + "+6360"}])
def test_a_hint_of_feet_stops_until_the_unit_is_stated(backburn, hint):
    write("dem.tif", np.full(SHAPE, 5000), **hint)
    write("fuel.tif", stripes(102))
    assert "--dem-units ft" in backburn.refuses(*FUEL)
    assert backburn.json(*FUEL, "--dem-units", "ft")["highest_m"] == 1524
    assert backburn.json(*FUEL, "--dem-units", "m", "--replace")["highest_m"] == 5000


def test_heights_in_centimetres_are_read_once_the_advice_is_followed(backburn):
    write("dem.tif", np.full(SHAPE, 5000), unit="cm")
    write("fuel.tif", stripes(102))
    assert "gdal_edit.py -scale 0.01 -units m" in backburn.refuses(*FUEL)
    gdal_edit.main(["", "-scale", "0.01", "-units", "m", "dem.tif"])
    assert backburn.json(*FUEL)["highest_m"] == 50


def test_canopy_layers_are_metric_unless_told(backburn):
    write("fuel.tif", stripes(165))
    assert canopy_of(backburn.json(*FUEL, *canopy_flags([65, 19, 1.5, 0.12]))) == [65, 19, 1.5, 0.12]
    flags = [*canopy_flags(LANDFIRE[4:]), "--replace"]
    message = backburn.refuses(*FUEL, *flags)
    assert "height.tif" in message and "190 m" in message and "--canopy-units landfire" in message
    assert canopy_of(backburn.json(*FUEL, *flags, "--canopy-units", "landfire")) == [65, 19, 1.5, 0.12]
    assert "all four" in backburn.refuses(*FUEL, *flags[:4], status=2)
    report = backburn.json(*FUEL, *canopy_flags([0.65, 19, 1.5, 0.12]), "--replace")
    assert canopy_of(report)[0] == 65 and "fraction" in report["warnings"][0]


def test_open_land_without_canopy_data_stays_on_the_map(backburn):
    write("fuel.tif", stripes(165, 102))
    report = backburn.json(*FUEL, *canopy_flags([stripes(value, np.nan) for value in (65, 19, 1.5, 0.12)]))
    assert report["masked_cells"] == 0
    assert [row["wooded_ha"] for row in report["classes"]] == [0, 5.4]


@pytest.mark.parametrize("order, names", [(range(8), None), (range(8), NAMES), ([7, 3, 6, 0, 5, 4], NAMES)])
@pytest.mark.parametrize("zipped", [False, True])
def test_a_stack_is_read_by_its_names_or_else_in_landfires_order(backburn, order, names, zipped):
    path = write("lf.tif", stack([LANDFIRE[i] for i in order]), names=names and [names[i] for i in order])
    if zipped:
        with zipfile.ZipFile(path := "job 1.zip", "w") as archive:
            archive.write("lf.tif", "data/j123.tif")
            archive.writestr("data/j123.tif.xml", "<metadata/>")
    report = backburn.json(*STACK, path)
    assert (report["highest_m"], canopy_of(report)) == (1500, [65, 19, 1.5, 0.12])
    assert Layer("p.gpkg", "canopy_density").values == pytest.approx(np.full(SHAPE, 0.12))
    assert report["trees_stored"] and report["trees"] > 1000


LAYER_FILES = ["LC20_Elev", "LC20_SlpD", "LC20_Asp", "LC22_F40", "LC22_CC", "LC22_CH", "LC22_CBH", "LC22_CBD"]


@pytest.mark.parametrize("source", ["données", "données.zip"])
def test_a_folder_of_layers_is_read_by_its_files_names(backburn, source):
    for name, value in zip([*LAYER_FILES, "LC22_F13"], [*LANDFIRE, 10], strict=True):
        Path("données", name).mkdir(parents=True)
        values = stripes(value, 32767) if name == "LC22_CC" else stripes(value)
        write(f"données/{name}/{name}_230.tif", values)
    Path("données/LC22_CH/._LC22_CH_230.tif").write_text("macOS's")
    shutil.make_archive("données", "zip", ".", "données")
    report = backburn.json(*STACK, source)
    assert (report["highest_m"], canopy_of(report), report["masked_cells"]) == (1500, [65, 19, 1.5, 0.12], 0)
    assert Layer("p.gpkg", "canopy_height").values == pytest.approx(stripes(19, 0))


def test_a_folder_is_never_guessed_between_two_files(backburn):
    write("a.tif", stripes(102))
    assert "no raster that is named as fuel" in backburn.refuses(*STACK, ".")
    for name in ("LC20_F40", "LC22_F40"):
        write(f"{name}.tif", stripes(102))
    message = backburn.refuses(*STACK, ".")
    assert "more than one raster that is named as fuel" in message and "LC20_F40.tif" in message


def test_one_fuel_model_covers_the_dem_and_every_fire_says_so(backburn):
    dem = plane(SHAPE)
    dem[0, :3] = np.nan
    write("dem.tif", dem)
    assert "--fuel GS2" in backburn.refuses(*FUEL[:4], status=2)
    assert "neither a file nor a fuel model" in backburn.refuses(*FUEL[:-1], "GS9")
    for model in ("gs2", 122):
        backburn(*FUEL[:-1], model, "--replace")
        assert np.array_equal(Layer("p.gpkg", "fuel").values, np.where(np.isnan(dem), 0, 122))
    ignition = "--ignite={},{}".format(*move(WEST + 100, NORTH - 100, UTM, "EPSG:4326"))
    fire = ["p.gpkg", ignition, "--wind=0km/h", "--duration=1min", "--out=out"]
    assert "One fuel model was assumed" in backburn("run", *fire).stderr


def test_a_stack_in_metres_or_without_fuel_is_refused(backburn):
    write("lf.tif", stack([*LANDFIRE[:5], 19, 1.5, 0.12]))
    assert "--canopy-units metric" in backburn.refuses(*STACK, "lf.tif")
    assert canopy_of(backburn.json(*STACK, "lf.tif", "--canopy-units", "metric")) == [65, 19, 1.5, 0.12]
    write("lf.tif", stack(LANDFIRE[:3]), names=NAMES[:3])
    assert "no band of fuel" in backburn.refuses(*STACK, "lf.tif", "--replace")


def test_numbers_complete_a_stack_that_has_only_canopy_cover(backburn):
    write("lf.tif", np.concatenate([stack(LANDFIRE[:4]), [stripes(65, 0)]]))
    report = backburn.json(*STACK, "lf.tif")
    assert report["canopy"] == "none" and "--canopy-height 15" in report["warnings"][0]
    flags = [*STACK, "lf.tif", "--replace", "--canopy-height", "50ft", "--canopy-base", "0"]
    assert "lacks canopy density" in backburn.refuses(*flags)
    assert "under 1 kg/m3" in backburn.refuses(*flags, "--canopy-density", "20", status=2)
    report = backburn.json(*flags, "--canopy-density", "0.2")
    assert canopy_of(report) == [65, 15.24, 0, 0.2] and not report["warnings"]
    assert sum("not measured" in sentence for sentence in report["assumptions"]) == 3
    assert Layer("p.gpkg", "canopy_height").values == pytest.approx(stripes(15.24, 0))


def test_a_number_stands_in_for_one_canopy_layer_or_band(backburn):
    write("fuel.tif", stripes(165))
    flags = [*canopy_flags([65, 19, 1.5, 0.12])[:6], "--canopy-density", "0.3"]
    assert canopy_of(backburn.json(*FUEL, *flags)) == [65, 19, 1.5, 0.3]
    flags = [write("lf.tif", stack(LANDFIRE)), "--canopy-base", "4", "--replace"]
    assert canopy_of(backburn.json(*STACK, *flags)) == [65, 19, 4, 0.12]


def test_the_masks_of_a_stacks_bands_are_combined_and_counted(backburn):
    bands = stack(LANDFIRE)
    bands[0, 0, :2] = 32767
    bands[2, 5, :] = -9999  # aspect is not used
    bands[3, 9, :3] = -9999
    bands[7, 9, 2:6] = 32767
    report = backburn.json(*STACK, write("lf.tif", bands, nodata=32767))
    counts = {name: row["no_data_cells"] for name, row in layers_of(report).items() if row["no_data_cells"]}
    assert counts == {"elevation": 2, "fuel": 3, "canopy density": 4}
    off_map = Layer("p.gpkg", "fuel").values == 0
    assert report["masked_cells"] == off_map.sum() == 8
    assert np.array_equal(Layer("p.gpkg", "canopy_height").values == 0, off_map)
    assert np.all(Layer("p.gpkg", "elevation").values == 1500)


def write_lcp(values, elevation_unit, cover_unit, height_unit, density_unit):
    """Packs the header by FARSITE's layout, so that the test does not rest on GDAL's writer."""
    header = bytearray(7316)
    struct.pack_into("<3i", header, 0, 21, 20, 37)
    edges = WEST + 30 * SHAPE[1], WEST, NORTH, NORTH - 30 * SHAPE[0]
    struct.pack_into("<2i4di2d", header, 4164, SHAPE[1], SHAPE[0], *edges, 0, 30, 30)
    struct.pack_into(
        "<8h", header, 4224, elevation_unit, 0, 2, 0, cover_unit, height_unit, height_unit, density_unit
    )
    Path("a.lcp").write_bytes(header + stack(values).transpose(1, 2, 0).astype("<i2").tobytes())


@pytest.mark.parametrize(
    "values, units, height_m, canopy",
    [
        (LANDFIRE, (0, 1, 3, 3), 1500, [65, 19, 1.5, 0.12]),
        ([5000, 0, 0, 165, 3, 50, 5, 10], (1, 0, 2, 4), 1524, [60, 15.24, 1.52, 0.1602]),
        ([1500, 0, 0, 165, 65, 19, 2, 12], (0, 1, 1, 3), 1500, [65, 19, 2, 0.12]),
    ],
)
def test_an_lcp_is_read_in_the_units_that_it_declares(backburn, values, units, height_m, canopy):
    write_lcp(values, *units)
    report = backburn.json(*STACK, "a.lcp", "--source-crs", UTM)
    assert (report["highest_m"], canopy_of(report)) == (height_m, canopy)


def test_stating_the_canopy_units_keeps_an_lcps_classes_of_cover(backburn):
    write_lcp([1500, 0, 0, 165, 3, 190, 15, 12], 0, 0, 1, 1)
    report = backburn.json(*STACK, "a.lcp", "--source-crs", UTM, "--canopy-units", "landfire")
    assert canopy_of(report) == [60, 19, 1.5, 0.12]

"""`legend` prints the tables that `import` applies, and `import` reads a user's table as it was meant."""

import csv
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from import_files import NORTH, SHAPE, UTM, WEST, Layer, canopy_of, classes_of, move, plane, stripes, write
from osgeo import gdal

BUILT_IN = ["nlcd", "worldcover", "corine", "cglc"]
COVER = ["import", "p.gpkg", "--dem", "dem.tif", "--cover", "cover.tif", "--legend"]
FUEL = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("dem.tif", plane(SHAPE))


def write_every_class(table):
    rows = list(csv.DictReader(io.StringIO(table)))
    write("dem.tif", plane((2, len(rows))))
    write("cover.tif", [[int(row["code"]) for row in rows]] * 2)
    return rows


def contents():
    """Every cell, stand and tree of the project."""
    rasters = ["elevation", "fuel", "canopy_cover", "canopy_height", "canopy_base", "canopy_density"]
    with closing(sqlite3.connect("p.gpkg")) as project:
        return {
            name: project.execute(f"SELECT * FROM {name}").fetchall()
            for name in [*rasters, "stands", "trees"]
        }


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_printed_legend_gives_the_same_project_as_its_name(backburn, name):
    table = backburn("legend", name).stdout
    write_every_class(table)
    classes, project = backburn.json(*COVER, name)["classes"], contents()
    assert all(project.values())
    Path("mine.csv").write_text(table)
    report = backburn.json(*COVER, "mine.csv", "--replace")
    assert (report["classes"], report["warnings"]) == (classes, [])
    assert contents() == project


def test_an_edit_to_a_printed_legend_changes_only_its_class(backburn):
    table = backburn("legend", "nlcd").stdout
    Path("mine.csv").write_text(table.replace("161,162,conifer,60,18,4,0.12", "TL8,TL8,pine,45,25,9,0.07"))
    write("cover.tif", stripes(41, 42))
    before, report = backburn.json(*COVER, "nlcd"), backburn.json(*COVER, "mine.csv", "--replace")
    assert classes_of(report)[41] == classes_of(before)[41]
    assert np.array_equal(Layer("p.gpkg", "fuel").values, stripes(165, 188))
    assert Layer("p.gpkg", "canopy_base").values == pytest.approx(stripes(8, 9))


def test_an_unknown_name_gets_the_list_of_legends(backburn):
    for args in (["legend", "landfire"], [*COVER, "landfire"]):
        assert "nlcd, worldcover, corine or cglc" in backburn.refuses(*args, status=2)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("climate, column", [("arid", "fuel_model"), ("humid", "humid_fuel_model")])
def test_each_class_becomes_what_the_printed_legend_says(backburn, name, climate, column):
    rows = write_every_class(backburn("legend", name).stdout)
    report = backburn.json(*COVER, name, "--climate", climate)
    assert Layer("p.gpkg", "fuel").values[0].tolist() == [int(row[column]) for row in rows]
    heights = [float(row["canopy_height_m"] or 0) for row in rows]
    assert Layer("p.gpkg", "canopy_height").values[0] == pytest.approx(heights)
    assert all(row["assumed"] and row["source"] and row["area_ha"] == 0.18 for row in report["classes"])
    assert any("canopy was assumed" in line for line in report["assumptions"])


def test_conifers_that_a_built_in_legend_keeps_from_crowning_are_pointed_out(backburn):
    write("cover.tif", stripes(111, 121, 114))  # closed and open conifers, and broadleaves
    (line,) = (line for line in backburn.json(*COVER, "cglc")["assumptions"] if "too light" in line)
    assert "On 3.6 ha" in line
    lit = ["--ignite={},{}".format(*move(WEST + east, NORTH - 150, UTM, "EPSG:4326")) for east in (15, 135)]
    gale = "--wind=60km/h --wind-from=270 --moisture=very-dry --duration=4h --out=out"
    backburn("run", "p.gpkg", *lit, *gale.split())
    kind = gdal.Open("out/fire_type.tif").ReadAsArray()
    assert kind[:, :4].max() == 1 and kind[:, 4:8].max() > 1


def test_corine_reads_alike_in_both_numberings_but_not_in_a_mix(backburn):
    write("cover.tif", stripes(311, 312, 512))
    backburn(*COVER, "corine")
    three_digit = Layer("p.gpkg", "fuel").values
    write("cover.tif", stripes(23, 24, 41))
    assert any("grid_code" in line for line in backburn.json(*COVER, "corine", "--replace")["assumptions"])
    assert np.array_equal(Layer("p.gpkg", "fuel").values, three_digit)
    write("cover.tif", stripes(311, 312, 41))
    assert "41 (3.60 ha)" in backburn.refuses(*COVER, "corine", "--replace")


@pytest.mark.parametrize("declared", [True, False])
def test_corine_in_signed_bytes_has_its_sea_of_no_data(backburn, declared):
    write("unsigned.tif", stripes(24, -128).astype(np.int8).view(np.uint8))
    signed = gdal.Translate("cover.tif", "unsigned.tif", creationOptions=["PIXELTYPE=SIGNEDBYTE"])
    if declared:
        signed.GetRasterBand(1).SetNoDataValue(-128)
    del signed
    backburn(*COVER, "corine")
    assert np.array_equal(Layer("p.gpkg", "fuel").values, stripes(161, 0))


def test_a_legend_is_never_guessed(backburn):
    write("cover.tif", stripes(10, 30, 80, 95))
    assert "--legend" in backburn.refuses(*COVER[:-1], status=2)
    message = backburn.refuses(*COVER, "nlcd")
    assert "10 (2.70 ha), 30 (2.70 ha), 80 (2.70 ha)" in message and "worldcover" in message
    write("cover.tif", stripes(41, 41.3, 41.5))
    assert "nearest neighbour" in backburn.refuses(*COVER, "nlcd")
    assert not Path("p.gpkg").exists()


def test_classes_that_were_interpolated_take_a_neighbours_code_with_a_warning(backburn):
    write("cover.tif", [[11, 11, 11, 11, 21.3, 41.2, 71, 71, 71, 42.1, 42, 42]] * 10)
    report = backburn.json(*COVER, "nlcd")
    assert list(classes_of(report)) == [11, 42, 71]  # rounding would have made 21 and 41
    assert "fractions instead of class codes on 2.7 ha" in report["warnings"][0]


def test_a_table_gives_unknown_fuel_codes_a_meaning(backburn):
    write("fuel.tif", stripes(8, 100))
    message = backburn.refuses(*FUEL)
    assert "fuel.tif" in message and "100 (5.40 ha)" in message and "code,fuel_model" in message
    Path("t.csv").write_text("code,fuel_model\n100,gr2\n")
    classes = classes_of(backburn.json(*FUEL, "--legend", "t.csv"))
    assert [(row["fuel_model"], row["assumed"]) for row in classes.values()] == [(8, False), (102, True)]
    assert "grass" in classes[100]["name"]


def test_fuel_model_0_is_no_data_until_a_table_says_otherwise(backburn):
    write("fuel.tif", stripes(8, 0))
    report = backburn.json(*FUEL)
    assert report["masked_cells"] == 60
    assert any("on 5.4 ha" in line and "0,99" in line for line in report["assumptions"])
    Path("t.csv").write_text("code,fuel_model\n0,99\n")
    backburn(*FUEL, "--legend", "t.csv", "--replace")
    assert np.array_equal(Layer("p.gpkg", "fuel").values, stripes(8, 99))


HEADER = "code,fuel_model,species,canopy_cover_pct,canopy_height_m,canopy_base_m,canopy_density_kg_m3\n"
TABLE = HEADER + "1,165,pine,70,18,1.5,0.18\n2,102,,,,,\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t").upper(),
        "Forêt du Lot, 2024\n\n" + TABLE.replace(",", " ; ").replace("\n", "\n;;\n\n"),
        TABLE.replace("1.5", '"1,5"').replace("70", "70%").replace("_m,", " (m),").rstrip(),
        TABLE.replace("\n", "\r"),
        "sep=;\n" + TABLE.replace(",", ";").replace("\n", ";\n"),
        TABLE.replace("1,165", "1.0,165.0").replace("0.18", "1.8E-01") + "# checked in May, 2024\n",
        "\ufeff" + "".join('"' + line.replace(",", '","') + '"\r\n' for line in TABLE.splitlines()),
        "".join(",".join(line.split(",")[::-1]) + "\n" for line in TABLE.splitlines()),
        "name," + TABLE.replace("\n1", '\n"Pine, 3"" logs\nand slash",1').replace("\n2", '\nA "dry" lawn,2'),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(backburn, text):
    write("cover.tif", stripes(1, 2))
    Path("ma légende.txt").write_bytes(text.encode())
    report = backburn.json(*COVER, "ma légende.txt")
    assert (canopy_of(report, 1), report["warnings"]) == ([70, 18, 1.5, 0.18], [])
    assert [(row["fuel_model"], row["species"]) for row in report["classes"]] == [(165, "pine"), (102, None)]


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("1.5", "1,5", "row 2 has more cells"),
        ("2,102", "1,102", "row 3: code"),
        ("165", "166", "row 2: fuel_model is '166'"),
        ("pine", "palm", "row 2: species"),
        ("pine", '"pine', "line 2 has a quote"),
        (TABLE, 'code,name,fuel_model\n1,3" logs,11\n3,8" logs,13\n2,lawn,1\n', "line 2 has a quote"),
        ("1.5", "#DIV/0!", "row 2: canopy_base_m is '#DIV/0!'"),
        ("1,165", "1.000,165", "no thousands separator"),
        (TABLE, HEADER, "no rows"),
        ("70", "0.7", "row 2: canopy_cover_pct"),
        ("70", "", "row 2: canopy_cover_pct"),
        ("1.5", "18", "row 2: canopy_base_m"),
        ("0.18", "18", "row 2: canopy_density_kg_m3"),
        ("fuel_model", "kind", "no header row"),
        ("species", "code", "two columns"),
    ],
)
def test_a_faulty_table_is_refused_at_its_row(backburn, old, new, words):
    write("cover.tif", stripes(1, 2))
    Path("t.csv").write_text(TABLE.replace(old, new))
    message = backburn.refuses(*COVER, "t.csv")
    assert "t.csv" in message and words in message


def test_a_misspelt_column_is_named(backburn):
    write("cover.tif", stripes(1, 2))
    Path("t.csv").write_text(TABLE.replace("species", "speceis"))
    (warning,) = backburn.json(*COVER, "t.csv")["warnings"]
    assert "speceis was ignored" in warning

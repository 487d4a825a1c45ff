"""`import --fuel-models`. The custom model is Scott and Burgan's (2005) GS2, so that its values are known."""

import sqlite3
from pathlib import Path

import pytest
from import_files import NORTH, SHAPE, UTM, WEST, Layer, classes_of, move, plane, query, stripes, write

MAP = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
GS2 = [0.5, 0.5, 0, 0.6, 1, 2000, 1800, 1800, 1.5, 15, 8000, 8000, 1]
ENGLISH = "21 MY2 0.5 0.5 0 0.6 1.0 dynamic 2000 1800 1800 1.5 15 8000 8000 Grass and shrub"
METRIC = (
    "21 MY2 1.1209 1.1209 0 1.345 2.2417 DYNAMIC 65.617 59.055 59.055 45.72 15 18608 18608 Grass and shrub"
)
HEADER = (
    "number,code,name,load_1h_ton_acre,load_10h_ton_acre,load_100h_ton_acre,load_herb_ton_acre,"
    "load_woody_ton_acre,sav_1h_per_ft,sav_herb_per_ft,sav_woody_per_ft,depth_ft,dead_extinction_pct,"
    "heat_dead_btu_lb,heat_live_btu_lb,dynamic"
)
TABLE = f"{HEADER}\n21,MY2,Grass and shrub,{','.join(map(str, GS2))}\n"
SI_TABLE = (
    "Our fuels\n"
    + HEADER.replace("_ton_acre", " (kg/m2)")
    .replace("per_ft", "per_m")
    .replace("_ft", " (m)")
    .replace("_btu_lb", " (kJ/kg)")
    .replace(",", ";")
    .upper()
    + "\n21;MY2;Grass and shrub;0,11209;0,11209;0;0,1345;0,22417;"
    + "6561,7;5905,5;5905,5;0,4572;15;18608;18608;Yes\n"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", stripes(21, 102))


def models(text, name="a.fmd"):
    Path(name).write_bytes(text.encode())
    return "--fuel-models", name


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.fmd", ENGLISH),
        (
            "a.FMD",
            f"\ufeffenglish\r\n\r\n{ENGLISH.replace(' ', chr(9))}\r\n91 NB1 0 0 0 0 0 static 0 0 0 0 0 0 0",
        ),
        ("a.txt", f"Our fuels\nMetric\n# fitted\n{METRIC.replace('.', ',')}\n"),
        (
            "a.input",
            f"CUSTOM_FUELS_DATA: 1\n{ENGLISH}\n\nFUEL_MOISTURES_DATA: 1\n0 5 8 9 90 90\nRAWS_UNITS: Metric",
        ),
        ("a.input", f"CUSTOM_FUELS_DATA: 1\n{METRIC}\nCUSTOM_FUELS_UNITS: Metric\n"),
        ("a.csv", TABLE),
        ("a.txt", SI_TABLE),
    ],
)
def test_every_format_and_unit_gives_the_same_model(backburn, name, text):
    report = backburn.json(*MAP, *models(text, name))
    (stored,) = query("p.gpkg", f"SELECT {HEADER} FROM fuel_models")
    assert stored[:3] == (21, "MY2", "Grass and shrub") and stored[3:] == pytest.approx(GS2, rel=1e-4)
    assert classes_of(report)[21]["fuel_code"] == "MY2" and report["burnable_ha"] == 10.8
    assert (Layer("p.gpkg", "fuel").values == stripes(21, 102)).all() and not report["warnings"]


@pytest.mark.parametrize(
    "name, text, words",
    [
        ("a.fmd", METRIC, ["line 1: sav_1h_per_ft is '65.617'", "ENGLISH or METRIC"]),
        ("a.fmd", f"METRIC\n{ENGLISH}", ["line 2: sav_1h_per_cm is '2000'"]),
        ("a.fmd", ENGLISH.replace(" 15 ", " 0.15 "), ["dead_extinction_pct"]),
        ("a.fmd", ENGLISH.replace(" 0.6 ", " -0.6 "), ["load_herb_ton_acre"]),
        ("a.fmd", ENGLISH.replace(" 1.5 ", " 0.04 ").replace(" 0 ", " 20 "), ["packed too tightly"]),
        ("a.fmd", ENGLISH.replace("dynamic", "green"), ["'green'", "static"]),
        ("a.fmd", ENGLISH.replace("21", "99"), ["do not burn", "renumber"]),
        ("a.fmd", ENGLISH.replace("21", "300"), ["from 1 to 255"]),
        ("a.fmd", f"{ENGLISH}\n{ENGLISH}", ["line 2", "second time"]),
        ("a.fmd", ENGLISH[:40], ["is no fuel model"]),
        ("a.fmd", "", ["defines no fuel model"]),
        ("a.csv", TABLE.replace("depth_ft", "depth"), ["depth_ft, depth_cm, depth_m"]),
        ("a.csv", TABLE.replace("2000", '"2,000"'), ["row 2: sav_1h_per_ft is '2,000'"]),
    ],
)
def test_an_implausible_or_broken_model_is_refused(backburn, name, text, words):
    message = backburn.refuses(*MAP, *models(text, name))
    assert all(word in message for word in [name, *words]) and not Path("p.gpkg").exists()


def test_a_copy_of_a_standard_model_burns_as_that_model_does(backburn):
    ignition = "--ignite={:.7f},{:.7f}".format(*move(WEST + 75, NORTH - 165, UTM, "EPSG:4326"))
    for number in (122, 21):
        write("fuel.tif", stripes(number))
        backburn(*MAP, "--replace", *models(ENGLISH))
        weather = ["--wind", "20km/h", "--wind-from", "270", "--duration", "20min"]
        backburn("run", "p.gpkg", ignition, *weather, "--no-spotting", "--out", f"fire{number}")
    score = backburn.json("score", "fire21", "fire122/arrival_time.tif")
    assert score["sorensen"] == 1 and 0.5 < score["simulated_ha"] < 9


def test_an_unknown_code_points_to_the_flag(backburn):
    assert "--fuel-models" in backburn.refuses(*MAP)
    assert "nor in a.fmd: 21 (" in backburn.refuses(*MAP, *models(ENGLISH.replace("21", "22")))


def test_a_legend_names_a_custom_model_by_number_or_by_a_code_of_its_own(backburn):
    write("fuel.tif", stripes(500, 600))
    Path("l.csv").write_text("code,fuel_model\n500,21\n600,my2\n")
    backburn(*MAP, "--legend", "l.csv", *models(ENGLISH))
    assert (Layer("p.gpkg", "fuel").values == 21).all()
    Path("l.csv").write_text("code,fuel_model\n500,21\n600,GS2\n")
    flags = ["--legend", "l.csv", "--replace", *models(ENGLISH.replace("MY2", "GS2"))]
    assert "several models have that code" in backburn.refuses(*MAP, *flags)


def test_a_later_import_updates_its_own_models_and_keeps_the_others(backburn):
    backburn(*MAP, *models(f"{ENGLISH}\n{ENGLISH.replace('21', '22')}"))
    report = backburn.json("import", "p.gpkg", *models(ENGLISH.replace("21", "22").replace(" 1.5 ", " 3 ")))
    assert query("p.gpkg", "SELECT number, depth_ft FROM fuel_models") == [(21, 1.5), (22, 3)]
    assert "No cell of the map" in report["warnings"][0]
    backburn("import", "p.gpkg", *models(ENGLISH.replace("21", "102")))
    info = backburn.json("info", "p.gpkg")
    assert [model["number"] for model in info["fuel_models"]] == [21, 22, 102]
    assert len(info["warnings"]) == 1 and "102 (GR2), and takes their place" in info["warnings"][0]


def test_an_edit_cannot_silently_spoil_a_model(backburn):
    backburn(*MAP, *models(ENGLISH))
    with pytest.raises(sqlite3.IntegrityError, match="may use this model"):
        query("p.gpkg", "DELETE FROM fuel_models")
    query("p.gpkg", "UPDATE fuel_models SET depth_ft = 45")
    assert "depth_ft of model 21 is 45" in backburn.json("info", "p.gpkg")["warnings"][0]
    backburn("import", "p.gpkg", *models(ENGLISH))
    assert not backburn.json("info", "p.gpkg")["warnings"]


@pytest.mark.parametrize(
    "path, rows",
    [
        ("weather/panther/custom_fuels.FMD", [(28, 0.74, 11), (29, 1, 20), (30, 1.5, 25)]),
        ("observed-fires/arkadia-2011/case_7_extended.input", [(21, 0.74, 11), (22, 2, 14)]),
        ("observed-fires/sao-joaninho-2013/case_1_extended.input", [(21, 0.74, 11), (22, 2, 14)]),
    ],
)
def test_real_files_load(backburn, reference, path, rows):
    write("fuel.tif", stripes(rows[0][0]))
    backburn(*MAP, "--fuel-models", reference / "data" / path)
    assert query("p.gpkg", "SELECT number, load_1h_ton_acre, dead_extinction_pct FROM fuel_models") == rows

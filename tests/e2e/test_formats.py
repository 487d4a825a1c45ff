"""Projects that released versions wrote, which every later one must open. They are never made again."""

import hashlib
import lzma
from pathlib import Path

import numpy as np
import pytest
from import_files import SHAPE, Layer, plane, query, stripes, write

FORMAT_1 = Path(__file__).resolve().parents[1] / "formats" / "format-1.gpkg.xz"
ROWS = (
    "project 1, states 3, species 116, plots 9, stands 3, stand_states 6, state_cells 23, climate 2, soil 1, "
    "regrowth 26, services_by_plot 9, services_by_stand 9, services_by_species 6, stored_plots 9, "
    "trees 1233, treatments 2, marks 3, roads 1, water 1, assets 1, buildings 1, fuel_models 1, runs 2, "
    "run_scars 2, run_files 1, comparisons 1, perimeters 11, tree_fates 46, layer_styles 9, my sketch 1"
)
WEATHER = ["--duration=20min", "--wind=20km/h", "--wind-from=270", "--threads=1"]


@pytest.fixture
def project(tmp_path):
    packed = FORMAT_1.read_bytes()
    assert hashlib.sha256(packed).hexdigest().startswith("661c74386121e8b8")
    (tmp_path / "old.gpkg").write_bytes(lzma.decompress(packed))
    return tmp_path / "old.gpkg"


def shape_of(project):
    """The tables, columns, indexes and triggers that are not GDAL's or the user's."""
    rows = query(
        project,
        "SELECT m.tbl_name, m.name, c.name, c.type, c.[notnull], c.dflt_value FROM sqlite_master m "
        "LEFT JOIN pragma_table_info(m.name) c",
    )
    return {row for row in rows if not row[0].startswith(("gpkg_", "rtree_", "my sketch"))}


def test_format_1_is_read_as_it_was_written(backburn, project):
    before = project.read_bytes()
    info = backburn.json("info", project)
    assert project.read_bytes() == before
    plans = [(plan["plan"], plan["treated_ha"], plan["cost"], plan["trees_cut"]) for plan in info["plans"]]
    assert plans == [("break", 0.4, 400, 0), ("éclaircie", 0.36, None, 2)]
    assert [(run["model"], run["burned_ha"]) for run in info["runs"]] == [("front", 1.98), ("coupled", 0.032)]
    assert [(state["year"], state["stems"]) for state in info["states"]] == [(0, 427), (0, 392), (5, 414)]


def test_a_change_to_format_1_keeps_every_row_and_gives_todays_format(backburn, project, tmp_path):
    backburn("trees", project)  # they are all stored, so it changes only the format
    for table, count in (words.rsplit(" ", 1) for words in ROWS.split(", ")):
        assert query(project, f"SELECT count(*) FROM [{table}]") == [(int(count),)], table
    assert Layer(project, "elevation").values == pytest.approx(plane((12, 12)))
    assert set(np.unique(Layer(project, "fuel").values)) == {20, 102, 165}
    dem, fuel = write(tmp_path / "dem.tif", plane(SHAPE)), write(tmp_path / "fuel.tif", stripes(102))
    backburn("import", tmp_path / "new.gpkg", "--dem", dem, "--fuel", fuel)
    assert shape_of(project) == shape_of(
        tmp_path / "new.gpkg"
    ), "change the format by a new step in db/schema.c"


def test_format_1_burns_compares_and_grows(backburn, project, tmp_path):
    fire = backburn.json("rerun", project, "--run=1", "--out", tmp_path / "fire")
    assert (fire["run_id"], fire["plan"]) == (3, "break")
    assert fire["burned_ha"] == pytest.approx(1.98, rel=0.25)
    compared = backburn.json(
        "compare", project, "--fires=5", "--year=5", *WEATHER, "--out", tmp_path / "plans"
    )
    assert {plan["plan"] for plan in compared["plans"]} == {"baseline", "break", "éclaircie"}
    assert (compared["asset_count"], compared["building_count"]) == (1, 1)
    assert backburn.json("grow", project, "--years=1")["year"] == 6
    assert backburn.json("grow", project, "--run=2")["states"][-1]["parent"] == 1
    assert query(project, "PRAGMA foreign_key_check") == []

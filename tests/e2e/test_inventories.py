"""`import --trees`, `--stands`, `--sample-plots`, `--canopy-model` and `--species`, on 360 x 300 m."""

import csv
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from import_files import (
    NORTH,
    SHAPE,
    UTM,
    WEST,
    Layer,
    box,
    move,
    plane,
    query,
    stripes,
    write,
    write_features,
)
from osgeo import gdal, ogr
from osgeo_utils.samples import validate_gpkg

MAP = ["import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif"]
WOODED = [*MAP, "--canopy-cover=cover.tif", "--canopy-height=12", "--canopy-base=2", "--canopy-density=0.1"]
LATER = ["import", "p.gpkg"]
PLACED = ["--source-crs", UTM]
SIZES = "code, round(dbh_cm, 2), round(height_m, 2), estimated, dead"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", stripes(165))
    write("cover.tif", stripes(50))


def table(*lines, name="t.csv"):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def at(east, south, separator=","):
    return f"{WEST + east}{separator}{NORTH - south}"


def trees(origin="measured", columns=SIZES):
    return query(
        "p.gpkg",
        f"SELECT {columns} FROM trees JOIN species ON species.id = species_id WHERE origin = "
        f"'{origin}' ORDER BY trees.id",
    )


def places(where):
    project = ogr.Open("p.gpkg")
    layer = project.GetLayer("trees")
    layer.SetAttributeFilter(where)
    return np.array([tree.geometry().GetPoint_2D() for tree in layer])


def orchard():
    """Stems 5 m apart on 90 x 90 m, with crowns that are measured."""
    rows = [
        f"{at(122.5 + 5 * i, 92.5 + 5 * j)},Pinus ponderosa,30,20,8,2" for i in range(18) for j in range(18)
    ]
    return table("x,y,species,dbh_cm,height_m,crown_base_m,crown_radius_m", *rows)


SAME_TWO_TREES = {
    "clean": (
        ["x,y,species,dbh_cm,height_m", f"{at(50, 60)},Picea abies,25.4,30.48", f"{at(70, 60)},beech,50.8,"],
        [],
    ),
    "saved": (
        [
            "Plot 7, measured in May",
            "",
            "Easting;Northing;Species;DBH (mm);Height (m)",
            f"{at(50, 60, ';')};PIAB;254;30,48",
            ";;;;",
            f"{at(70, 60, ';')};FASY;508;NA",
        ],
        [],
    ),
    "imperial": (
        [
            "X\tY\tSpp\tDiam\tHt",
            f"{at(50, 60, chr(9))}\tNorway Spruce\t10\t100",
            f"{at(70, 60, chr(9))}\tFagus\u00a0sylvatica L.\t20\t-9999",
        ],
        ["--dbh-units=in"],
    ),
    "named": (
        [
            "Rechts,Hoch,Art,Dicke,Lang",
            f"{at(50, 60)},spruce,25.4,30.48",
            f"{at(70, 60)},european-beech,50.8,0",
        ],
        ["--columns=x=Rechts,y=hoch,species=Art,dbh=Dicke,height=Lang", "--dbh-units=cm"],
    ),
}


@pytest.mark.parametrize("lines, flags", SAME_TWO_TREES.values(), ids=SAME_TWO_TREES)
def test_a_list_as_people_save_it_gives_the_same_trees(backburn, lines, flags):
    report = backburn.json(*MAP, "--trees", table(*lines), *PLACED, *flags)
    spruce, beech = trees()
    assert spruce == ("norway-spruce", 25.4, 30.48, "crown_base,crown_radius", 0)
    assert beech[:2] == ("european-beech", 50.8) and 22 < beech[2] < 34 and beech[3].startswith("height,")
    assert places("1 = 1").tolist() == [[WEST + 50, NORTH - 60], [WEST + 70, NORTH - 60]]
    assert all("four letters" in warning for warning in report["warnings"])
    assert not any("no trees" in sentence for sentence in report["assumptions"])


@pytest.mark.parametrize("name", ["t.gpkg", "t.shp"])
def test_points_are_read_in_their_own_crs(backburn, name):
    fields = {
        "Tag": "O'Hara <1>",
        "Species": "DF",
        "DBH_cm": 40,
        "Height_m": 28,
        "crown_base": 9,
        "Status": "Dead",
    }
    gdal.VectorTranslate(
        name, str(write_features("t.geojson", ("Point", [(50, 60)], fields), crs="EPSG:4326"))
    )
    backburn(*MAP, "--trees", name)
    assert trees(columns=f"{SIZES}, label, crown_base_m, fine_fuel_kg") == [
        ("douglas-fir", 40, 28, "crown_radius", 1, "O'Hara <1>", 9, 0)
    ]
    assert places("1 = 1")[0] == pytest.approx((WEST + 50, NORTH - 60), abs=0.02)


@pytest.mark.parametrize(
    "lines, flags, words",
    [
        (["x,y,dbh", f"{at(5, 5)},30"], PLACED, "--dbh-units mm, cm or in"),
        (["x,y,height", f"{at(5, 5)},30"], PLACED, "--height-units m or ft"),
        (["x,y,dbh_cm", f"{at(5, 5)},30"], [], "--source-crs"),
        (["x,y,dbh_cm,diameter_cm", f"{at(5, 5)},30,31"], PLACED, "--columns dbh="),
        (["x,y,dbh_cm,height_m", f"{at(5, 5)},30,70"], PLACED, "times as tall as it is thick"),
        (["x,y,dbh_cm", f"{at(5, 5)},300"], PLACED, "usual tree is 300 cm thick"),
        (["x,y,dbh_cm", f"{at(5, 5)},big"], PLACED, "row 2: the dbhcm is 'big'"),
        (["x,y,dbh_cm,status", f"{at(5, 5)},30,2"], PLACED, "write alive, dead or removed"),
        (["y,x,dbh_cm", f"{at(5, 5)},30"], PLACED, "no tree on the map"),
        (["lon,lat,dbh_cm", "37.04,-117,30"], [], "not swapped"),
        (["x,y,dbh_cm", "37.04,-117,30"], ["--source-crs=EPSG:4326"], "no position that"),
        (["x,y,dbh_mm", f"{at(5, 5)},300", f'{at(9, 5)},"1,250"'], PLACED, "could be read in two ways"),
        (["x;y;dbh_mm;height_m", f"{at(5, 5, ';')};1.050;40,5"], PLACED, "could be read in two ways"),
        (["x;y;dbh_mm", f"{at(5, 5, ';')};1.050"], PLACED, "could be read in two ways"),
        (["species,dbh_cm", "oak,30"], [], "neither positions"),
        (["plot,dbh_cm,expansion", "1,30,25"], [], "--per-area ha or acre"),
        (["plot,dbh_cm,stems_ha", "1,30,25"], [], "--sample-plots"),
    ],
)
def test_what_cannot_be_known_is_asked_for_and_nothing_changes(backburn, lines, flags, words):
    backburn(*WOODED)
    before = Path("p.gpkg").read_bytes()
    message = backburn.refuses(*LATER, "--trees", table(*lines), *flags)
    assert "t.csv" in message and words in message
    assert Path("p.gpkg").read_bytes() == before and not list(Path().glob(".backburn*"))


@pytest.mark.parametrize("is_later", [False, True])
def test_mapped_trees_replace_the_generated_ones_and_make_the_canopy(backburn, is_later):
    backburn(*WOODED)
    before = places("1 = 1")
    for _ in range(1 + is_later):  # the second time they replace themselves
        backburn(*(LATER if is_later else [*WOODED, "--replace"]), "--trees", orchard(), *PLACED)

    def count(stems, margin):
        return np.sum(
            (abs(stems[:, 0] - WEST - 165) < 45 + margin) & (abs(NORTH - stems[:, 1] - 135) < 45 + margin)
        )

    generated = places("origin IS NULL")
    assert len(trees()) == 324 and count(generated, -2.5) == 0
    assert len(generated) - count(generated, 1) == len(before) - count(before, 1)
    inside, outside = (WEST + 165, NORTH - 135), (WEST + 285, NORTH - 135)
    cover, height, base, density = (
        Layer("p.gpkg", f"canopy_{name}") for name in ("cover", "height", "base", "density")
    )
    assert [layer.at(*outside) for layer in (cover, height, base)] == [50, 12, 2]
    assert cover.at(*inside) == pytest.approx(100 * math.pi * 4 / 25, abs=8)  # the crowns do not overlap
    assert (height.at(*inside), base.at(*inside)) == pytest.approx((20, 8))
    assert density.at(*inside) * 12 == pytest.approx(trees(columns="fine_fuel_kg")[0][0] / 25, rel=1e-4)
    assert validate_gpkg.check("p.gpkg", abort_at_first_error=False, extra_checks=True) == []


def test_a_few_scattered_trees_leave_the_forest_between_them_unless_all_were_mapped(backburn):
    rows = [f"{at(east, south)},60" for east, south in ((40, 40), (320, 40), (180, 260))]
    report = backburn.json(*WOODED, "--trees", table("x,y,dbh_cm", *rows), *PLACED, "--sample-radius=9")
    assert report["added"]["trees"]["replaced"] < 20
    assert "--sample-radius had no effect" in str(report["warnings"])
    backburn(
        *LATER, "--trees", "t.csv", *PLACED, "--trees-area", write_features("a.geojson", box(0, 0, 360, 300))
    )
    assert query("p.gpkg", "SELECT count(*) FROM trees") == [(3,)]
    assert np.count_nonzero(Layer("p.gpkg", "canopy_cover").values) == 3


def test_marked_trees_and_grown_states_are_never_lost(backburn):
    backburn(*WOODED)
    query("p.gpkg", "INSERT INTO marks (plan, tree_id, mark) SELECT 'mine', id, 'keep' FROM trees")
    assert "plan 'mine' marks tree" in backburn.refuses(*LATER, "--trees", orchard(), *PLACED)
    backburn("plan", "p.gpkg", "--remove", "mine")
    backburn("grow", "p.gpkg", "--years=1")
    assert "--forget" in backburn.refuses(*LATER, "--trees", orchard(), *PLACED)
    backburn("grow", "p.gpkg", "--forget")
    backburn(*LATER, "--trees", orchard(), *PLACED)


def test_an_unknown_species_takes_its_groups_values_until_the_user_gives_its_own(backburn):
    names = ["Pinus nova", "scarlet oak", "Robert'); DROP TABLE trees", "holm oak"]
    table("x,y,species,dbh_cm", *(f"{at(20 + 9 * n, 20)},{name},30" for n, name in enumerate(names)))
    (warning,) = backburn.json(*MAP, "--trees", "t.csv", *PLACED, "--default-species=shrub")["warnings"]
    assert "3 unknown species" in warning and trees(columns="group_id") == [(2,), (3,), (5,), (4,)]
    carbon = (
        "SELECT carbon_t FROM services_by_species JOIN species ON species.id = species_id WHERE code "
        "= 'Pinus nova'"
    )
    ((before,),) = query("p.gpkg", carbon)
    backburn(*LATER, "--species", table("Code;Wood density (kg/m3)", "Pinus nova;840", name="s.csv"))
    assert query("p.gpkg", carbon)[0][0] == pytest.approx(2 * before, abs=0.002)
    assert "give 100 to 1400" in backburn.refuses(
        *LATER, "--species", table("code,like,wood_density_kg_m3", "new,pine,0.5", name="s.csv")
    )


def test_the_printed_species_come_back_unchanged_and_hold_fabrikas_trees(backburn):
    backburn(*MAP)
    before = query("p.gpkg", "SELECT * FROM species")
    Path("s.csv").write_text(backburn("legend", "species").stdout)
    assert backburn.json(*LATER, "--species", "s.csv")["warnings"] == []
    assert query("p.gpkg", "SELECT * FROM species") == before
    names = (
        "spruce fir pine larch Douglas-fir beech oak hornbeam Acer_platanoides Acer_campestre "
        "sycamore ash elm lime locust birch poplar aspen willow alder cherry rowan walnut plane"
    )
    table("x,y,species,dbh_cm", *(f"{at(9 + 9 * n, 20)},{name},30" for n, name in enumerate(names.split())))
    assert backburn.json(*LATER, "--trees", "t.csv", *PLACED)["warnings"] == []
    assert len(set(trees(columns="code"))) == 24


def two_stands():
    counted = box(
        0, 0, 180, 300, Stand="A", Species="LP", Height_ft=65.6, TPA=400, BA_ft2_ac=130.68, Rain_mm=450
    )
    return write_features(
        "s.geojson", counted, box(180, 0, 300, 300, Stand="B", Species="Picea abies", Age=50)
    )


def stock(name):
    return query(
        "p.gpkg",
        "SELECT stems / s.area_ha, basal_area_m2 / s.area_ha, height_m FROM services_by_stand s JOIN "
        f"stands ON stands.id = stand_id WHERE name = '{name}'",
    )[0]


@pytest.mark.parametrize("is_later", [False, True])
def test_a_stand_gets_trees_with_its_stems_and_basal_area(backburn, is_later):
    backburn(*MAP)
    backburn(*(LATER if is_later else [*MAP, "--replace"]), "--stands", two_stands())
    assert stock("A") == pytest.approx((988.4, 30, 20), rel=0.03)
    assert stock("B")[2] == pytest.approx(21)  # the table's height at 50 years
    assert Layer("p.gpkg", "canopy_height").values[0, ::5] == pytest.approx([20, 20, 0], abs=0.01)
    assert query("p.gpkg", "SELECT name, rain_mm FROM climate JOIN stands ON stands.id = stand_id") == [
        ("A", 450)
    ]
    backburn("trees", "p.gpkg")
    assert query("p.gpkg", "SELECT count(*) FROM trees WHERE stand_id = 1")[0][0] == pytest.approx(
        988.4 * 5.4, rel=0.01
    )


def test_a_stand_is_the_mean_of_its_plots(backburn):
    rows = ["B,1,larch,40,100", "B,1,larch,10,600", "B,2,beech,20,300", "Z,1,oak,20,300"]
    report = backburn.json(
        *WOODED, "--stands", two_stands(), "--trees", table("stand,plot,species,dbh_cm,stems_ha", *rows)
    )
    assert stock("B")[:2] == pytest.approx(
        (500, math.pi / 4 * (0.16 * 100 + 0.01 * 600 + 0.04 * 300) / 2), rel=0.005
    )
    assert len(trees("sampled")) == 500 * 3.6 and any(
        "1 trees are of plots or stands" in line for line in report["warnings"]
    )


def test_a_plot_that_fia_did_not_sample_is_no_open_ground(backburn):
    """Of three plots in one stand, one has trees, one has none, and nobody reached the third."""
    rows = [f"{cn},{at(200 + 30 * n, 100)},{n + 1}" for n, cn in enumerate(["11.0", "12.0", "13.0"])]
    plots = table("CN,X,Y,PLOT_STATUS_CD", *rows, name="plots.csv")
    listed = table("PLT_CN;SPCD;DIA;TPA_UNADJ", "11;122;10,5;74,965")
    flags = ["--stands", two_stands(), "--trees", listed, "--sample-plots", plots, *PLACED]
    report = backburn.json(*MAP, *flags)
    assert stock("B")[0] == pytest.approx(74.965 / 0.40468564 / 2, rel=0.005)
    assert any("1 plots were not sampled" in line for line in report["warnings"])
    assert any("1 plots have no trees in the list" in line for line in report["assumptions"])


def test_names_join_in_any_case_and_spaces_may_part_thousands(backburn):
    rows = ["B;North;larch;10;1\u00a0200", "b;NORTH;larch;20;50"]
    backburn(*MAP, "--stands", two_stands(), "--trees", table("stand;plot;species;dbh_cm;stems_ha", *rows))
    assert stock("B")[0] == pytest.approx(1250, rel=0.005)


@pytest.mark.parametrize("name", ["n", "trees", "stems"])
def test_a_column_that_counts_does_not_make_a_mapped_list_a_sample(backburn, name):
    table(f"{name},plot,x,y,dbh_cm", f"1,1,{at(50, 60)},30", f"2,1,{at(55, 60)},30")
    report = backburn.json(*MAP, "--trees=t.csv", *PLACED)
    assert places("1 = 1").tolist() == [[WEST + 50, NORTH - 60], [WEST + 55, NORTH - 60]]
    assert any(f"--columns stems={name}" in line for line in report["warnings"])
    table(f"{name},plot,x,y,dbh_cm", f"100,1,{at(150, 150)},30", f"50,1,{at(150, 150)},20")
    backburn(*MAP, "--replace", "--trees=t.csv", *PLACED, "--per-area=ha")
    assert stock("plot 1")[0] == pytest.approx(150, abs=1)


def test_a_named_column_may_have_accents_and_gives_its_unit(backburn):
    table("x,y,Stärke (mm),Höhe,CBH_ft", f"{at(50, 60)},300,22,10")
    backburn(*MAP, "--trees=t.csv", *PLACED, "--columns=dbh=Stärke (mm),height=Höhe,crown_base=CBH_ft")
    assert trees(columns="dbh_cm, height_m, crown_base_m")[0] == pytest.approx((30, 22, 3.048))


def test_a_crown_ratio_counts_without_a_measured_height_but_not_as_zero(backburn):
    rows = [f"{at(50, 60)},30,20,25", f"{at(60, 60)},30,,25", f"{at(70, 60)},30,20,0"]
    backburn(*MAP, "--trees", table("x,y,dbh_cm,height_m,crown_ratio", *rows), *PLACED)
    assert trees(columns="round(crown_base_m / height_m, 2), estimated") == [
        (0.75, "crown_radius"),
        (0.75, "height,crown_base,crown_radius"),
        (0.37, "crown_base,crown_radius"),
    ]


def test_rows_that_are_taken_for_comments_are_counted(backburn):
    table("tag,x,y,dbh_cm", f"#1,{at(50, 60)},30", f"2,{at(55, 60)},30")
    assert "1 rows start with #" in str(backburn.json(*MAP, "--trees=t.csv", *PLACED)["warnings"])


def test_degrees_are_on_the_datum_that_is_given(backburn):
    lon, lat = move(WEST + 150, NORTH - 150, UTM, "EPSG:4267")
    backburn(*MAP, "--trees", table("lon,lat,dbh_cm", f"{lon},{lat},30"), "--source-crs=EPSG:4267")
    assert places("1 = 1")[0] == pytest.approx((WEST + 150, NORTH - 150), abs=1)


def test_two_visits_to_an_fia_plot_are_not_added_up(backburn):
    plots = table("CN,PLOT,x,y", f"901,7,{at(150, 150)}", f"902,7,{at(150, 150)}", name="plot.csv")
    table("PLT_CN,PLOT,SPCD,DIA,TPA_UNADJ", "901,7,122,10,60", "902,7,122,11,60")
    backburn(*MAP, "--trees=t.csv", "--sample-plots", plots, *PLACED)
    assert query("p.gpkg", "SELECT stems / area_ha FROM services_by_stand")[0][0] == pytest.approx(148, abs=1)


def test_trees_that_stay_under_a_new_stand_map_belong_to_its_stands(backburn):
    backburn(*MAP, "--trees", orchard(), *PLACED)
    backburn(*LATER, "--stands", write_features("s.geojson", box(120, 90, 210, 180, name="A", height_m=20)))
    for table_name, count in (("services_by_stand", "sum(stems)"), ("trees", "count(*)")):
        assert query(
            "p.gpkg", f"SELECT name, {count} FROM {table_name} JOIN stands ON stands.id = stand_id GROUP BY 1"
        ) == [("A", 324)]
    report = backburn.json(*LATER, "--trees", table("stand,dbh_cm,stems_ha", "A,30,100"))
    assert "324 mapped trees were replaced" in str(report["warnings"])


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"height_m": 20, "stems_ha": 900, "dbh_cm": 250}, "impossible basal area"),
        ({"height_m": 20, "ba_ha": 30, "dbh_mm": 25}, "impossible height for its diameter"),
    ],
)
def test_a_stand_whose_numbers_cannot_go_together_is_refused(backburn, fields, words):
    message = backburn.refuses(*MAP, "--stands", write_features("s.geojson", box(0, 0, 90, 90, **fields)))
    assert "s.geojson, feature 0" in message and words in message


def test_plots_and_stands_that_share_a_name_are_not_mistaken_in_silence(backburn):
    plots = table("stand,plot,x,y", f"A,1,{at(50, 50)}", f"B,1,{at(250, 50)}", name="plot.csv")
    table("stand,plot,dbh_cm,stems_ha", "A,1,30,100", "B,1,30,100")
    message = backburn.refuses(*MAP, "--trees=t.csv", "--sample-plots", plots, *PLACED)
    assert "plot.csv, row 3: the plot '1' is 200 m from" in message
    parts = [box(west, 0, west + 90, 300, name="A", height_m=20) for west in (0, 180)]
    report = backburn.json(*MAP, "--stands", write_features("s.geojson", *parts), "--trees=t.csv")
    assert "1 polygons, such as 'A', share their name" in str(report["warnings"])


def test_unknown_and_unnamed_trees_take_the_projects_own_group(backburn):
    backburn(*MAP)
    query("p.gpkg", "UPDATE species SET wood_density_kg_m3 = 800 WHERE id <= 3")
    rows = [f"{at(20 + 9 * n, 20)},{name},30" for n, name in enumerate(["Pinus nova", "conifer", "", ""])]
    backburn(*LATER, "--trees", table("x,y,species,dbh_cm", *rows), *PLACED)
    assert query(
        "p.gpkg", "SELECT stems, round(biomass_t / volume_m3, 2) FROM services_by_species ORDER BY 1"
    ) == [
        (1, 800 * 1.25 / 1000),
        (3, 800 * 1.25 / 1000),
    ]


def test_a_code_of_two_letters_is_shown_until_the_user_gives_its_meaning(backburn):
    words = ["--trees", table("x,y,species,dbh_cm", f"{at(20, 20)},SP,30"), *PLACED]
    assert "SP as Sugar pine" in backburn.json(*MAP, *words)["warnings"][0]
    own = table("code,like", "SP,scots-pine", name="s.csv")
    assert backburn.json(*LATER, *words, "--species", own)["warnings"] == []


def test_four_letters_that_other_trees_share_name_no_species_until_the_user_says_so(backburn):
    """In FIA's list, the last three are a chestnut, a pinyon and a spruce."""
    codes = ["quru", "quru", "cade", "PIMO", "PIPU"]
    table("x,y,species,dbh_cm", *(f"{at(20 + 9 * n, 20)},{code},30" for n, code in enumerate(codes)))
    warnings = backburn.json(*MAP, "--trees=t.csv", *PLACED)["warnings"]
    assert trees(columns="latin, group_id") == [("Quercus rubra", 3)] * 2 + [("", 3)] * 3
    assert "quru as Northern red oak" in warnings[0] and " cade,incense-cedar" in warnings[2]
    backburn(*LATER, "--trees=t.csv", *PLACED, "--species", table("code,like", "PIMO,pinyon", name="s.csv"))
    assert trees(columns="group_id")[3] == (2,)


@pytest.mark.parametrize(
    "header, cells",
    [
        ("statuscd", ["1.0", "2.0", "3.0"]),
        ("statuscd", ["live", "dead", "removed"]),
        ("dead,status", ["0.0,", "1.0,", "0,cut"]),
    ],
)
def test_a_trees_fate_is_read_however_it_is_written(backburn, header, cells):
    table(f"x,y,dbh_cm,{header}", *(f"{at(20 + 9 * n, 20)},30,{cell}" for n, cell in enumerate(cells)))
    backburn(*MAP, "--trees=t.csv", *PLACED)
    assert trees(columns="dead") == [(0,), (1,)]


@pytest.mark.parametrize("kind", ["table", "layer"])
def test_a_unit_that_is_set_apart_is_not_joined_to_the_name(backburn, kind):
    """Neither is `dia` in mm, nor the height to the crown `h` in cm."""
    files = {
        "table": table("x,y,diam_m,Hc_m", f"{at(50, 60)},0.3,8"),
        "layer": write_features("t.geojson", ("Point", [(50, 60)], {"diam_m": 0.3, "Hc_m": 8})),
    }
    backburn(*MAP, "--trees", files[kind], *PLACED)
    ((dbh_cm, estimated),) = trees(columns="dbh_cm, estimated")
    assert dbh_cm == pytest.approx(30) and estimated.startswith("height")


def test_a_species_keeps_its_own_early_growth_and_is_changed_only_by_its_code(backburn):
    backburn(*MAP)
    heights = "SELECT max_height_m, height_at_50_m FROM species WHERE code = 'blue-gum'"
    ((most_m, early_m),) = query("p.gpkg", heights)
    table("code,max_height_m", f"blue-gum,{most_m / 2}", "Picea abies,40")
    (warning,) = backburn.json(*LATER, "--species=t.csv")["warnings"]
    assert (
        query("p.gpkg", heights) == [(most_m / 2, early_m / 2)] and "'norway-spruce' as they are" in warning
    )


def test_replacing_the_trees_of_a_recorded_fire_says_that_it_is_out_of_date(backburn):
    backburn(*WOODED)
    fire = (
        "--model=coupled --window=200 --air-cell=20 --duration=3min --wind=45km/h --wind-from=270 --out=out"
    )
    place = "--ignite={},{}".format(*move(WEST + 150, NORTH - 150, UTM, "EPSG:4326"))
    backburn("run", "p.gpkg", place, *fire.split(), "--threads=1")
    ((fates,),) = query("p.gpkg", "SELECT count(*) FROM tree_fates")
    report = backburn.json(*LATER, "--stands", write_features("s.geojson", box(0, 0, 360, 300, height_m=20)))
    assert fates and f"{fates} rows of 'tree_fates'" in " ".join(report["warnings"])


def test_a_height_model_gives_each_crown_its_top(backburn):
    luck = np.random.default_rng(1)
    tops = [
        (east + luck.uniform(-1.5, 1.5), south + luck.uniform(-1.5, 1.5), luck.uniform(12, 28))
        for east in range(66, 180, 8)
        for south in range(66, 150, 8)
    ]
    east, south = np.meshgrid(60.25 + np.arange(240) / 2, 60.25 + np.arange(180) / 2)
    heights = np.max([top - 1.6 * np.hypot(east - x, south - y) ** 2 for x, y, top in tops], axis=0).clip(0)
    heights += luck.normal(0, 0.2, heights.shape) * (heights > 0)
    write("chm.tif", heights, cell=0.5, corner=(WEST + 60, NORTH - 60))
    backburn(*WOODED, "--canopy-model", "chm.tif")
    found, found_m = places("origin = 'detected'"), [row[2] for row in trees("detected")]
    assert len(found) == len(tops)
    for x, y, top in tops:
        away = np.hypot(found[:, 0] - WEST - x, NORTH - found[:, 1] - y)
        assert away.min() < 0.8 and found_m[away.argmin()] == pytest.approx(top, abs=1)
    write("dsm.tif", heights + 800, cell=0.5, corner=(WEST + 60, NORTH - 60))
    assert "not above the sea" in backburn.refuses(*LATER, "--canopy-model", "dsm.tif")
    write("chm_ft.tif", heights / 0.3048, cell=0.5, corner=(WEST + 60, NORTH - 60))
    assert "add --height-units ft" in backburn.refuses(*LATER, "--canopy-model", "chm_ft.tif")
    backburn(*LATER, "--canopy-model", "chm_ft.tif", "--height-units=ft")
    assert [row[2] for row in trees("detected")] == pytest.approx(found_m, abs=0.02)


def fuel_under(dem, model):
    ground = gdal.Translate("", str(dem), format="MEM", outputType=gdal.GDT_Int16, noData="none")
    ground.GetRasterBand(1).Fill(model)
    gdal.Translate("under.tif", ground)
    return ["import", "p.gpkg", "--dem", dem, "--fuel", "under.tif"]


def level_map(lon, lat, side_km, crs, cell=100):
    east, north = (round(value / cell) * cell for value in move(lon, lat, "EPSG:4326", crs))
    write(
        "level.tif",
        np.full((side_km * 1000 // cell,) * 2, 900.0),
        cell=cell,
        corner=(east - 500 * side_km, north + 500 * side_km),
        crs=crs,
    )
    return [*fuel_under("level.tif", 165), f"--cell={cell}"]


def rows_of(path, **dialect):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, **dialect))


def test_the_smithsonian_stems_keep_their_places_and_burn(backburn, reference):
    source = reference / "data/trees/scbi/scbi_stems_2008.csv"
    report = backburn.json(
        *fuel_under(source.with_name("dem-sigeo"), 189), "--trees", source, "--source-crs=EPSG:26917"
    )
    part, rows = report["added"]["trees"], rows_of(source)
    assert places("1 = 1") == pytest.approx(
        np.array([(float(row["UTM.X"]), float(row["UTM.Y"])) for row in rows]), abs=1e-6
    )
    assert [part[key] for key in ("trees", "repeated_positions", "dead", "without_size")] == [
        40180,
        9364,
        1226,
        14,
    ]
    assert part["estimated"]["height"] == 40180 - 666 and part["height_check"]["measured"] == 666
    assert part["height_check"]["fitted_rmse_m"] < part["height_check"]["table_rmse_m"] < 4.5
    fire = (
        "--ignite=-78.1465,38.8935 --model=coupled --window=200 --air-cell=20 --duration=6min "
        "--wind=40km/h --wind-from=270 --moisture=very-dry"
    )
    summary = backburn.json("run", "p.gpkg", *fire.split(), "--threads=1", "--out=out")
    assert summary["trees_reached"] > 30 and summary["burned_ha"] > 0.02
    assert query(
        "p.gpkg", "SELECT DISTINCT origin FROM tree_fates JOIN trees ON trees.id = tree_fates.tree_id"
    ) == [("measured",)]


def test_a_marteloscope_is_placed_by_its_corner(backburn, reference):
    source = reference / "data/trees/marteloscope/trees.csv"
    origin = "--origin={},{}".format(*move(WEST + 100, NORTH - 200, UTM, "EPSG:4326"))
    assert "--dbh-units" in backburn.refuses(*MAP, "--trees", source, origin)
    backburn(*MAP, "--trees", source, origin, "--dbh-units=cm")
    local = np.array([(float(row["x"]), float(row["y"])) for row in rows_of(source, delimiter=";")])
    assert places("1 = 1") - (WEST + 100, NORTH - 200) == pytest.approx(local, abs=0.06)  # UTM's scale


def test_wyoming_plots_come_to_their_published_stems_timber_and_carbon(backburn, reference):
    data = reference / "data/trees/fia-wyoming"
    report = backburn.json(
        *level_map(-107.2, 44.78, 180, "EPSG:32613"),
        "--trees",
        data / "tree.csv",
        "--sample-plots",
        data / "plot.csv",
    )
    living = [row for row in rows_of(data / "tree.csv") if row["STATUSCD"] == "1" and row["TPA_UNADJ"]]
    assert all(name["known"] for name in report["added"]["trees"]["species"])
    ours = query(
        "p.gpkg",
        "SELECT sum(stems / area_ha), sum(basal_area_m2 / area_ha), sum(volume_m3 / area_ha), "
        "sum(carbon_t / area_ha) FROM services_by_stand",
    )[0]
    per_ha = {"STATUSCD": 1, "BA": 0.3048**2, "VOLCFGRS": 0.3048**3, "CARBON_AG": 0.45359e-3}
    theirs = [
        sum(float(row["TPA_UNADJ"]) * 2.47105 * float(row[key] or 0) * unit for row in living)
        for key, unit in per_ha.items()
    ]
    print(np.divide(ours, theirs))
    assert ours[:2] == pytest.approx(theirs[:2], rel=0.02) and ours[3] == pytest.approx(theirs[3], rel=0.2)
    assert 1 < ours[2] / theirs[2] < 1.5  # theirs has no bark, stump, top or sapling


def test_real_stand_maps(backburn, reference):
    data = reference / "data/stands"
    report = backburn.json(
        *fuel_under(data / "oregon/elevation.tif", 165), "--stands", data / "oregon/test_stands.shp"
    )
    assert report["added"]["stands"]["stands"] >= 33
    assert {row["holds"]: row["column"] for row in report["added"]["stands"]["columns"]} == {
        "name": "name",
        "species": "domspp",
        "age": "averageag",
    }
    shutil.move("p.gpkg", "oregon.gpkg")
    lon, lat = move(1114022, 1122814, "EPSG:3005", "EPSG:4326")
    part = backburn.json(
        *level_map(lon, lat, 5, "EPSG:32610", cell=10), "--stands", data / "british-columbia/stands.shp"
    )["added"]["stands"]
    assert {name["read_as"] for name in part["species"]} == {
        "Lodgepole pine",
        "Interior spruce",
        "Black spruce",
        "Quaking aspen",
    }
    source = ogr.Open(str(data / "british-columbia/stands.shp"))
    assert query("p.gpkg", "SELECT sum(area_ha) FROM stands")[0][0] == pytest.approx(
        sum(stand["area"] for stand in source.GetLayer()), rel=0.01
    )


def test_one_impossibly_slender_tree_is_pointed_out(backburn):
    rows = [f"{at(20 + 9 * n, 20)},pine,{dbh},25" for n, dbh in enumerate((30, 3, 35))]
    report = backburn.json(*MAP, "--trees", table("x,y,species,dbh_cm,height_m", *rows), *PLACED)
    assert "1 trees are over 340 times as tall" in str(report["warnings"])

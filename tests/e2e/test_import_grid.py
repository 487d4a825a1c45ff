"""`import` puts every input at its true place on one grid, and masks or fills what is missing."""

import json

import numpy as np
import pytest
from import_files import NORTH, UTM, WEST, Layer, centres, crs_of, layers_of, move, plane, ramp, write

SHAPE = (30, 40)
GRASS = np.full(SHAPE, 102)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def import_pair(backburn, *more, project="p.gpkg"):
    return backburn.json("import", project, "--dem", "dem.tif", "--fuel", "fuel.tif", *more)


def refusal(backburn, *more):
    return backburn.refuses("import", "p.gpkg", "--dem", "dem.tif", "--fuel", "fuel.tif", *more)


@pytest.mark.parametrize(
    "kind, mark, declared",
    [
        ("int16", -9999, -9999),
        ("int16", -9999, None),
        ("int16", -9999, 32767),
        ("int16", -32768, None),
        ("float32", -9999, -9999),
        ("float32", np.nan, np.nan),
        ("float32", np.nan, None),
        ("float32", -3.4e38, None),
        ("uint16", 7, 7),
    ],
)
def test_a_hole_in_a_plane_is_filled_exactly_however_it_is_marked(backburn, tmp_path, kind, mark, declared):
    truth = np.floor(plane(SHAPE))
    dem = truth.astype(kind)
    dem[10, 10:13] = mark
    source = write(tmp_path / "dem.tif", dem, nodata=declared).read_bytes()
    write("fuel.tif", GRASS)
    report = import_pair(backburn)
    assert (report["filled_holes"], report["filled_cells"], report["masked_cells"]) == (1, 3, 0)
    assert Layer("p.gpkg", "elevation").values == pytest.approx(truth, abs=0.02)
    assert (tmp_path / "dem.tif").read_bytes() == source
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dem.tif", "fuel.tif", "p.gpkg"]


@pytest.mark.parametrize("mark, declared", [(-9999, -9999), (0, None)])
def test_the_wedges_of_a_reprojected_dem_are_masked_and_leave_no_cliff(backburn, mark, declared):
    wedge = np.indices(SHAPE).sum(axis=0) < 9
    write("dem.tif", np.where(wedge, mark, plane(SHAPE)), nodata=declared)
    write("fuel.tif", GRASS)
    report = import_pair(backburn)
    assert report["masked_cells"] == layers_of(report)["elevation"]["no_data_cells"] == wedge.sum()
    assert np.array_equal(Layer("p.gpkg", "fuel").values == 0, wedge)
    elevation = Layer("p.gpkg", "elevation").values
    assert max(np.abs(np.diff(elevation, axis=axis)).max() for axis in (0, 1)) < 12  # twice the plane's step


def test_missing_ground_is_warned_of_but_not_the_corners_of_a_turned_map(backburn):
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", GRASS)
    turned = import_pair(backburn, "--crs=+proj=omerc +lat_0=37 +lonc=-117 +alpha=1 +gamma=30 +datum=WGS84")
    assert turned["masked_cells"] > GRASS.size / 2 and turned["warnings"] == []
    for void in (np.s_[:15, :20], np.s_[:, :10], np.s_[5:25, 12:27]):  # a tile, a side, a hole
        fuel = GRASS.copy()
        fuel[void] = -9999
        write("fuel.tif", fuel)
        (warning,) = import_pair(backburn, "--replace")["warnings"]
        assert warning.startswith("25% of the grid (27 ha) lacks data in fuel.tif,")


def test_a_shore_at_zero_is_ground_and_a_wide_void_is_not(backburn):
    dem = np.maximum(np.indices((60, 60))[1] - 5, 0) * 2.0
    dem[10:50, 15:55] = np.nan
    write("dem.tif", dem)
    write("fuel.tif", np.full(dem.shape, 102))
    report = import_pair(backburn)
    assert (report["filled_cells"], report["masked_cells"]) == (0, 1600)


def test_an_undeclared_mark_of_no_data_is_pointed_out(backburn):
    dem = np.full(SHAPE, 800)
    dem[10, 20] = -99
    write("dem.tif", dem)
    write("fuel.tif", GRASS)
    (warning,) = import_pair(backburn)["warnings"]
    lon, lat = move(WEST + 20.5 * 30, NORTH - 10.5 * 30, UTM, "EPSG:4326")
    assert f"dem.tif jumps by 899 m from one cell to the next at {lon:.5f},{lat:.5f}" in warning


def test_layers_of_different_sizes_align_by_their_coordinates(backburn):
    fuel = np.full((998, 998), 102)
    fuel[700, 300] = 98
    write("dem.tif", plane((1000, 1000)) / 10)
    write("fuel.tif", fuel, corner=(WEST + 30, NORTH - 30))
    assert import_pair(backburn)["grid"]["kept"]
    assert np.array_equal(Layer("p.gpkg", "fuel").values, fuel)
    elevation = Layer("p.gpkg", "elevation")
    assert np.abs(elevation.values - ramp(*elevation.centres()) / 10).max() < 0.001


@pytest.mark.parametrize("cell", [10, 25, 90])
def test_oblong_and_shifted_cells_become_square_and_invent_no_class(backburn, cell):
    write("dem.tif", plane((40, 60), cell=(20, 30)), cell=(20, 30))
    fuel = np.random.default_rng(1).choice([1, 102, 189], (110, 110))
    write("fuel.tif", fuel, cell=10, corner=(WEST + 45, NORTH - 45))
    import_pair(backburn, "--cell", cell)
    stored, elevation = Layer("p.gpkg", "fuel"), Layer("p.gpkg", "elevation")
    assert stored.cell == pytest.approx(cell) == -stored.cell_down
    assert set(np.unique(stored.values)) == {1, 102, 189}
    # A kernel that shrinks by a fraction is not quite symmetric.
    assert np.abs(elevation.values - ramp(*elevation.centres()))[1:-1, 1:-1].max() < 0.3


def test_tiles_join_without_a_seam(backburn):
    dem = np.random.default_rng(2).uniform(500, 600, (20, 30))
    write("dem.tif", dem, cell=70)
    write("west.tif", dem[:, :13], cell=70)
    write("east.tif", dem[:, 13:], cell=70, corner=(WEST + 13 * 70, NORTH))
    write("fuel.tif", np.full((45, 68), 102))
    import_pair(backburn)
    backburn("import", "tiles.gpkg", "--dem", "east.tif", "west.tif", "--fuel", "fuel.tif")
    assert Layer("tiles.gpkg", "elevation").values == pytest.approx(
        Layer("p.gpkg", "elevation").values, abs=1e-3
    )


def test_a_source_of_several_blocks_is_resampled_without_a_seam(backburn):
    write("dem.tif", plane((1300, 1300), cell=2), cell=2)
    write("fuel.tif", np.full((86, 86), 102))
    import_pair(backburn)
    elevation = Layer("p.gpkg", "elevation")
    assert np.abs(elevation.values - ramp(*elevation.centres()))[1:-1, 1:-1].max() < 0.01


def test_a_south_up_raster_is_not_mirrored(backburn):
    write("dem.tif", plane(SHAPE)[::-1], cell=(30, -30), corner=(WEST, NORTH - 30 * SHAPE[0]))
    write("fuel.tif", GRASS)
    import_pair(backburn)
    assert Layer("p.gpkg", "elevation").values == pytest.approx(plane(SHAPE), abs=0.01)


CUSTOM = "+proj=aea +lat_0=46 +lon_0=-114 +lat_1=45 +lat_2=47 +datum=NAD83 +units=m"


@pytest.mark.parametrize(
    "crs, lon, lat, cell, project_crs, project_cell",
    [
        ("EPSG:3978", -110, 52, 30, "EPSG:3978", 30),
        ("EPSG:5070", -122, 45, 30, "EPSG:5070", 30),
        (CUSTOM, -114, 46, 20, CUSTOM, 20),
        ("EPSG:3035", 1.4, 44.4, 100, "EPSG:32631", 30),  # too coarse
        ("EPSG:2227", -122, 37.5, 90, "EPSG:32610", 30),  # in feet
        ("EPSG:3857", 10, 50, 30, "EPSG:32632", 30),  # out of scale
        ("EPSG:4326", 147, -37, 1 / 12000, "EPSG:32755", 10),
        ("EPSG:4326", 245, 40, 1 / 3600, "EPSG:32611", 30),  # longitudes from 0 to 360
        ("EPSG:32760", 179.996, -16.8, 30, "EPSG:32760", 30),  # across the antimeridian
    ],
)
def test_the_grid_rule_keeps_a_marker_in_place(backburn, crs, lon, lat, cell, project_crs, project_cell):
    corner = (lon, lat) if crs == "EPSG:4326" else move(lon, lat, "EPSG:4326", crs)
    marked = np.zeros(SHAPE, bool)
    marked[5:10, 28:33] = True
    write("dem.tif", np.where(marked, 350, 300), crs=crs, corner=corner, cell=cell, unit="m")
    write("fuel.tif", np.where(marked, 98, 102), crs=crs, corner=corner, cell=cell)
    report = import_pair(backburn)
    fuel = Layer("p.gpkg", "fuel")
    assert fuel.crs.IsSame(crs_of(project_crs))
    assert fuel.cell == pytest.approx(project_cell)
    assert report["grid"]["kept"] == (crs == project_crs)
    if crs == project_crs:
        assert fuel.corner == pytest.approx(corner, abs=0.01)
        assert fuel.values.shape == SHAPE
    x, y = (axis[7, 30] for axis in centres(SHAPE, cell, corner))
    assert (fuel.at(x, y, crs), Layer("p.gpkg", "elevation").at(x, y, crs)) == (98, pytest.approx(350))


def test_the_users_crs_is_taken_if_it_measures_metres(backburn):
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", GRASS)
    assert "not a projection in metres" in refusal(backburn, "--crs", "EPSG:4326")
    assert "distorts" in refusal(backburn, "--crs", "EPSG:3857")
    assert "not a known coordinate system" in refusal(backburn, "--crs", "mars")
    report = import_pair(backburn, "--crs", "EPSG:5070")
    assert Layer("p.gpkg", "fuel").crs.IsSame(crs_of("EPSG:5070"))
    assert report["area_ha"] == pytest.approx(108, rel=0.01)
    # Snyder (1987) eq. 14-4: meridians turn by the cone constant times the longitude from 96 W.
    assert report["grid"]["true_north_deg"] == pytest.approx(
        0.6029 * (-96 - report["grid"]["centre_lon"]), abs=0.02
    )


def test_a_missing_crs_is_asked_for(backburn):
    write("dem.tif", plane(SHAPE), crs=None)
    write("fuel.tif", GRASS)
    message = refusal(backburn)
    assert "dem.tif" in message and "--source-crs" in message
    assert "no place on Earth" in refusal(backburn, "--source-crs", "EPSG:4326")
    assert any("UTM zone 11N" in line for line in import_pair(backburn, "--source-crs", UTM)["assumptions"])


def test_overlap_is_reported_with_both_extents(backburn, tmp_path):
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", GRASS, corner=(WEST + 9000, NORTH))
    message = refusal(backburn)
    assert "0%" in message and "fuel.tif spans longitude -116.89" in message and "dem.tif spans" in message
    assert not (tmp_path / "p.gpkg").exists()
    write("fuel.tif", GRASS, corner=(WEST + 16 * 30, NORTH))
    report = import_pair(backburn)
    (warning,) = report["warnings"]
    assert "covers 60%" in warning and "fuel.tif spans" in warning and "dem.tif spans" in warning
    assert report["area_ha"] == pytest.approx(0.6 * 108)


def write_triangle(path, west):
    ring = [(west, NORTH - 90), (west + 900, NORTH - 90), (west, NORTH - 690), (west, NORTH - 90)]
    polygon = {"type": "Polygon", "coordinates": [[move(*point, UTM, "EPSG:4326") for point in ring]]}
    path.write_text(json.dumps(polygon))
    return path


def test_only_the_area_is_kept_and_checked(backburn, tmp_path):
    fuel = GRASS.copy()
    fuel[20, 30] = 77  # unknown, but outside the triangle
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", fuel)
    assert "does not overlap" in refusal(
        backburn, "--area", write_triangle(tmp_path / "far.json", WEST + 9000)
    )
    report = import_pair(backburn, "--area", write_triangle(tmp_path / "a.json", WEST + 90))
    assert report["area_ha"] == pytest.approx(27, rel=0.02)
    assert (report["grid"]["columns"], report["grid"]["rows"], report["warnings"]) == (30, 20, [])
    report = import_pair(
        backburn, "--area", write_triangle(tmp_path / "b.json", WEST - 450), project="b.gpkg"
    )
    assert "25%" in report["warnings"][0]


def test_too_many_cells_are_refused_with_a_size_that_fits(backburn):
    write("dem.tif", np.full((10, 10), 500), cell=30_000)
    write("fuel.tif", np.full((10, 10), 102), cell=30_000)
    message = refusal(backburn)
    assert "10000 x 10000" in message and "--area" in message and "--cell 43" in message

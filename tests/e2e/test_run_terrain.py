"""Terrain, trees and crowns on their way through the models and back onto the map."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from import_files import NORTH, UTM, WEST, centres, move, write
from osgeo import gdal
from run_site import features

ALBERS = "EPSG:5070"  # whose north is 13 degrees off true here


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ignition(east, north, crs=UTM):
    return "--ignite={},{}".format(*move(east, north, crs, "EPSG:4326"))


def canopy(shape, base_m):
    write("cover.tif", np.full(shape, 60))
    return f"--canopy-cover cover.tif --canopy-height 16 --canopy-base {base_m} --canopy-density 0.2".split()


def air(*names):
    root = gdal.OpenEx("out/air.nc", gdal.OF_MULTIDIM_RASTER).GetRootGroup()
    return [root.OpenMDArray(name).ReadAsArray() for name in names]


def test_three_peaks_and_a_tree_come_back_where_they_were(backburn):
    corner, cell_m = np.round(move(WEST, NORTH, UTM, ALBERS)), 20
    peaks = corner + [(213, -187), (577, -268), (349, -604)]
    tree = corner + (411.3, -393.6)
    east, north = centres((80, 80), 10, corner)
    heights = 500 + sum(40 * np.exp(-((east - x) ** 2 + (north - y) ** 2) / 70**2) for x, y in peaks)
    write("dem.tif", heights, cell=10, corner=corner, crs=ALBERS)
    with open("tree.csv", "w") as table:
        table.write("lon,lat,species,dbh_cm\n{},{},pine,30\n".format(*move(*tree, ALBERS, "EPSG:4326")))
    backburn("import", "p.gpkg", "--dem", "dem.tif", "--fuel", "GR4", "--crs", ALBERS, "--trees", "tree.csv")
    fire = f"--model coupled --window 700 --air-cell {cell_m} --duration 10s --fields 5s --wind 0km/h"
    fire += " --threads 1"
    backburn("run", "p.gpkg", ignition(*tree, ALBERS), *fire.split(), "--out=out")

    x, y, z, above_m = air("x", "y", "z", "above_ground")
    ground_m = z[0] - above_m[0]
    x, y = np.meshgrid(x, y)
    for peak in peaks:
        weights = np.maximum(ground_m - 515, 0) * (np.hypot(x - peak[0], y - peak[1]) < 150)
        found = [np.average(axis, weights=weights) for axis in (x, y)]
        assert np.hypot(*(found - peak)) < 5  # half a cell of the DEM
    (reached,) = features("out/trees.gpkg", "trees")
    assert reached.geometry().GetPoint_2D() == pytest.approx(tree, abs=0.05)


def test_a_stands_foliage_is_kept_in_its_trees(backburn):
    shape = (20, 20)
    write("dem.tif", np.full(shape, 500))
    backburn("import", "p.gpkg", "--dem", "dem.tif", "--fuel", "TU5", *canopy(shape, 4))
    with closing(sqlite3.connect("p.gpkg")) as project:
        (foliage_kg,) = project.execute("SELECT sum(fine_fuel_kg) FROM trees").fetchone()
    assert foliage_kg / 600**2 / (16 - 4) == pytest.approx(0.2, rel=0.01)


def test_half_an_hour_of_gale_over_a_steep_ridge_stays_finite(backburn):
    east, _ = centres((30, 30), 10)
    write("dem.tif", 500 + 60 * np.exp(-(((east - WEST - 150) / 50) ** 2)), cell=10)  # 46 degrees
    backburn("import", "p.gpkg", "--dem", "dem.tif", "--fuel", "TL9")
    fire = "--model coupled --window 200 --air-cell 25 --duration 30min --fields 5min --threads 1 --out out"
    gale = "--wind 60km/h --wind-from 270 --moisture very-dry"
    report = backburn.json("run", "p.gpkg", ignition(WEST + 150, NORTH - 150), *f"{fire} {gale}".split())
    assert report["simulated_s"] == 1800 and report["reached_edge"]
    above_m, *fields = air("above_ground", "u", "v", "w", "temperature", "smoke", "vapour", "cloud", "rain")
    fields = np.array([field[:, above_m >= 0] for field in fields])
    assert np.isfinite(fields).all() and np.linalg.norm(fields[:3], axis=0).max() < 70
    assert (gdal.Open("out/smoke.tif").ReadAsArray() >= 0).all()  # a NaN would be no data


def test_canopy_is_lost_just_where_the_crowns_burn_in_every_family_of_fuel(backburn):
    families = [4, 107, 124, 147, 165, 189, 204]  # Anderson's, GR, GS, SH, TU, TL and SB
    fuel = np.tile(np.repeat(families, 6), (40, 1)).T
    write("dem.tif", np.full(fuel.shape, 500))
    backburn(
        "import", "p.gpkg", "--dem", "dem.tif", "--fuel", write("fuel.tif", fuel), *canopy(fuel.shape, 1)
    )
    lit = [ignition(WEST + 315, NORTH - 90 - 180 * n) for n in range(len(families))]
    backburn("run", "p.gpkg", *lit, "--duration=25min", "--wind=45km/h", "--wind-from=270", "--out=out")
    kind, loss_pct, minutes = (
        gdal.Open(f"out/{name}.tif").ReadAsArray() for name in ("fire_type", "canopy_loss", "arrival_time")
    )
    assert set(fuel[kind > 1]) == set(families) and (kind == 1).any() and (kind[minutes > 24] > 1).any()
    assert np.array_equal(kind > 1, loss_pct > 0)

"""The coupled model on real landscapes."""

import json
import math

import numpy as np
import pytest
from osgeo import gdal, osr
from run_site import crs_of, features

LOLO = (-114.24723, 46.71197)
ZION_CLIFF = (-112.93076, 37.16647)
M_PER_DEG = 111_160
SPOT_FIRE_LAG_MIN = 8.7
WEATHER = ["--wind", "30km/h", "--wind-from", 270, "--moisture", "6,7,8,60,90"]


def meridian(path, east_m, length_m):
    lon, half = LOLO[0] + east_m / (M_PER_DEG * math.cos(math.radians(LOLO[1]))), length_m / 2 / M_PER_DEG
    line = [[lon, LOLO[1] - half], [lon, LOLO[1] + half]]
    path.write_text(json.dumps({"type": "LineString", "coordinates": line}))
    return path


def burned_m(out, origin):
    """How far east and north of a point in degrees each burned cell lies."""
    raster = gdal.Open(str(out / "arrival_time.tif"))
    west, cell, _, top, _, _ = raster.GetGeoTransform()
    rows, columns = np.nonzero(raster.GetRasterBand(1).GetMaskBand().ReadAsArray())
    points = np.column_stack([west + (columns + 0.5) * cell, top - (rows + 0.5) * cell])
    to_degrees = osr.CoordinateTransformation(raster.GetSpatialRef(), crs_of(4326))
    lon, lat, _ = np.transpose(to_degrees.TransformPoints(points))
    return (lon - origin[0]) * M_PER_DEG * math.cos(math.radians(origin[1])), (lat - origin[1]) * M_PER_DEG


@pytest.mark.long
def test_a_crown_fire_runs_east_on_lolo_and_only_embers_cross_a_60_m_break(backburn, reference, tmp_path):
    project = tmp_path / "lolo.gpkg"
    backburn("import", project, "--landscape", reference / "reference/farsite/lolo/landscape.tif")
    backburn("plan", project, "break", meridian(tmp_path / "break.geojson", 250, 1800), "--width", 60)
    line = meridian(tmp_path / "line.geojson", 0, 200)
    run = ["run", project, "--ignite", line, "--model", "coupled", "--window", 2000, "--duration", "12min"]

    free = backburn.json(*run, *WEATHER, "--out", tmp_path / "free")
    east, north = burned_m(tmp_path / "free", LOLO)
    assert free["active_crown_ha"] >= 5 and free["model_facts"]["air_cell_m"] == 25
    assert east.max() > 400 and abs(north.mean()) < 0.3 * east.mean()

    held = backburn.json(*run, *WEATHER, "--plan", "break", "--out", tmp_path / "held")
    east, _ = burned_m(tmp_path / "held", LOLO)
    minutes = gdal.Open(str(tmp_path / "held/arrival_time.tif")).ReadAsArray()
    minutes = minutes[minutes >= 0]
    assert 210 < east[minutes < SPOT_FIRE_LAG_MIN].max() < 222
    if east.max() > 222:
        (spots,) = features(tmp_path / "held/scenario.gpkg", "spot_fires")
        assert spots.geometry().GetGeometryCount() == held["spot_fires"]


@pytest.mark.parametrize(
    ("dem", "cover", "flags", "point"),
    [
        ("shaver-lake/dem.tif", "shaver-lake/land.tif", ["nlcd", "--dem-units=ft"], (-119.24674, 37.09362)),
        ("zion/srtm.tif", "zion/nlcd2011.tif", ["nlcd"], (-113.04120, 37.31965)),
        ("cahors/elevation.tif", "cahors/clc_2018.tif", ["corine"], (1.45919, 44.45610)),
    ],
)
def test_a_fire_burns_where_it_was_lit(backburn, reference, tmp_path, dem, cover, flags, point):
    project, data = tmp_path / "site.gpkg", reference / "data"
    backburn("import", project, "--dem", data / dem, "--cover", data / cover, "--legend", *flags)
    fire = ["--ignite={},{}".format(*point), "--model", "coupled", "--window", 300, "--air-cell", 25]
    report = backburn.json("run", project, *fire, "--duration", "30min", *WEATHER, "--out", tmp_path / "out")
    distance = np.hypot(*burned_m(tmp_path / "out", point))
    assert distance.min() < 2 and distance.max() < 100
    assert report["burned_ha"] * 1e4 > report["ignition"]["lit_m2"]


def test_a_gale_on_a_cliff_of_zion_stays_finite(backburn, reference, tmp_path):
    project, zion, out = tmp_path / "zion.gpkg", reference / "data/zion", tmp_path / "out"
    backburn("import", project, "--dem", zion / "srtm.tif", "--cover", zion / "nlcd2011.tif", "--legend=nlcd")
    (tmp_path / "aloft.csv").write_text("height_m,temp_c,rh\n1000,32,15\n1500,27,20\n1600,30,10\n5000,0,30\n")
    lon, lat = ZION_CLIFF
    line = [[lon - 0.0014, lat - 0.001], [lon + 0.0014, lat + 0.001]]  # it ends 25 m inside the window
    (tmp_path / "line.json").write_text(json.dumps({"type": "LineString", "coordinates": line}))
    fire = "--model coupled --window 300 --air-cell 25 --duration 6min --fields 2min --threads 1 --no-record"
    gale = "--wind 60km/h --wind-from 270 --terrain-wind --moisture very-dry"
    flags = [*f"{fire} {gale}".split(), "--ignite=line.json", "--sounding=aloft.csv", "--out=out"]
    assert json.loads(backburn("run", project, *flags, "--json", cwd=tmp_path).stdout)["reached_edge"]

    for name in ("radiant_flux", "smoke", "rainfall"):  # a NaN would have been written as no data
        assert (gdal.Open(str(out / f"{name}.tif")).ReadAsArray() >= 0).all()
    assert all(np.isfinite(gdal.Open(str(path)).ReadAsArray()).all() for path in out.glob("*.tif"))
    root = gdal.OpenEx(str(out / "air.nc"), gdal.OF_MULTIDIM_RASTER).GetRootGroup()
    above_m = root.OpenMDArray("above_ground").ReadAsArray()
    assert np.ptp(above_m[0]) > 250
    names = ["u", "v", "w", "temperature", "smoke", "vapour", "cloud", "rain"]
    fields = np.array([root.OpenMDArray(name).ReadAsArray()[:, above_m >= 0] for name in names])
    assert np.isfinite(fields).all() and np.linalg.norm(fields[:3], axis=0).max() < 70

"""What is too large is refused with what would fit, and the network is used only for a URL."""

import http.server
import json
import os
import re
import resource
import shutil
import struct
import subprocess
import threading
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from import_files import NORTH, SHAPE, UTM, WEST, crs_of, plane, query, stripes, write, write_features
from osgeo import gdal, ogr
from run_site import Site

WEATHER = ["--duration=10min", "--wind=20km/h", "--wind-from=270", "--threads=1", "--out=out"]
LINE = ("LineString", [(30, 30), (230, 30)], {"width_m": 10})


@pytest.fixture(scope="module")
def folder(backburn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    write(folder / "dem.tif", plane(SHAPE))
    write(folder / "fuel.tif", stripes(102))
    write_features(folder / "line.geojson", LINE)
    backburn("import", "p.gpkg", "--dem=dem.tif", "--fuel=fuel.tif", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def add_line(layer, kind, points, **fields):
    feature = ogr.Feature(layer.GetLayerDefn())
    wkb = struct.pack("<BII", 1, kind, len(points)) + np.add(points, (WEST, NORTH - 200.0)).tobytes()
    feature.SetGeometry(ogr.CreateGeometryFromWkb(wkb))
    for name, value in fields.items():
        feature[name] = value
    layer.CreateFeature(feature)


def test_too_many_vertices_and_fires(backburn):
    file = ogr.GetDriverByName("GPKG").CreateDataSource("dense.gpkg")
    layer = file.CreateLayer("dense", crs_of(UTM))
    for _ in range(3):
        add_line(layer, ogr.wkbLineString, np.linspace((0, 0), (200, 200), 666_667))
    del layer, file
    assert "dense.gpkg has over 2000000 vertices" in backburn.refuses(
        "import", "p.gpkg", "--roads=dense.gpkg"
    )
    assert "1 to 1000000" in backburn.refuses("compare", "p.gpkg", "--fires=1000001", *WEATHER)


@pytest.mark.parametrize("table", ["treatments", "roads", "assets", "buildings"])
def test_too_many_vertices_drawn_in_the_project(backburn, tmp_path, table):
    project = shutil.copy("p.gpkg", tmp_path)
    file = ogr.Open(project, update=True)
    circles = [(0, 0), (100, 0)] * 12_000 + [(0, 0)]  # 180 edges each, once straightened
    fields = {"plan": "drawn"} if table == "treatments" else {}
    add_line(file.GetLayer(table), ogr.wkbCircularString, circles, **fields)
    del file
    refusal = backburn.refuses("compare", project, "--fires=2", *WEATHER)
    assert f"layer '{table}'" in refusal and "has over 2000000 vertices" in refusal


def test_text_too_large_for_gdal_to_open_soon_is_refused_unopened(backburn, tmp_path):
    """Each is damaged, so that opening it would give another message."""
    geojson, kml, archive = (tmp_path / f"dense.{kind}" for kind in ("geojson", "kml", "zip"))
    start = '{"type": "LineString", "bbox": [0,0,1,1], "names": ["a", "b"], "coordinates": ?['
    geojson.write_text(start + "[0, 1]," * 1_000_000 + "[0,1,2]," * 1_000_000)
    assert "cannot be read" in backburn.refuses("plan", "p.gpkg", "dense", geojson)
    geojson.write_text(geojson.read_text() + "[0,1]")
    with zipfile.ZipFile(archive, "w") as packed:
        packed.write(geojson, geojson.name)
    kml.touch()
    os.truncate(kml, 51 << 20)
    for file, limit in ((geojson, "2000000 vertices"), (archive, "2000000 vertices"), (kml, "50 MB")):
        for flags in (["p.gpkg", "--roads"], ["new.gpkg", "--dem=dem.tif", "--legend=nlcd", "--cover"]):
            refusal = backburn.refuses("import", *flags, file)
            assert file.name in refusal and limit in refusal and "ogr2ogr copy.gpkg" in refusal


def with_memory(backburn, limit_bytes, *words):
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (limit_bytes, limit_bytes))
    return subprocess.run([backburn.program, *words], capture_output=True, text=True, preexec_fn=limit)


def test_what_would_fit_the_memory_does(backburn):
    if with_memory(backburn, 95_000_000, "--version").returncode:
        pytest.skip("a sanitizer reserves more than any limit")
    write("wide-dem.tif", np.full((100, 100), 500))
    write("wide-fuel.tif", np.full((100, 100), 102))
    fine = ["import", "fine.gpkg", "--dem=wide-dem.tif", "--fuel=wide-fuel.tif"]
    refusal = with_memory(backburn, 130_000_000, *fine, "--cell=1").stderr
    assert "3000 x 3000 cells need" in refusal and "'ulimit -d' allows 0.13 GB" in refusal
    assert (
        with_memory(
            backburn, 130_000_000, *fine, re.search(r"--cell \d+", refusal)[0].replace(" ", "=")
        ).returncode
        == 0
    )

    ignite = "--ignite=-116.99,37.04"
    for words in (
        ["run", "fine.gpkg", ignite, *WEATHER],
        ["run", "fine.gpkg", ignite, "--model=coupled", *WEATHER],
        ["compare", "fine.gpkg", *WEATHER],
        ["optimize", "fine.gpkg", "best", "--length=1km", *WEATHER],
        ["grow", "fine.gpkg", "--years=1"],
    ):
        refusal = with_memory(backburn, 95_000_000, *words, "--progress").stderr
        assert "'ulimit -d' allows" in refusal and "progress:" not in refusal
        assert re.search(r"--cell \d+|--window under \d+", refusal)


SMALL_MACHINE = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
long sysconf(int name) {
    long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_PHYS_PAGES ? atol(getenv("MACHINE_MB")) * 1000000 / real(_SC_PAGESIZE) : real(name);
}
"""


def test_a_comparison_keeps_within_a_small_machine(backburn, tmp_path):
    if with_memory(backburn, 95_000_000, "--version").returncode:
        pytest.skip("a sanitizer takes memory of its own")
    compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "machine.so"]
    subprocess.run(compiler, input=SMALL_MACHINE, text=True, check=True)
    site = Site(backburn, tmp_path, cells=1000, fuel=102)
    words = ["compare", site.project, "--wind=30km/h", "--wind-from=270", "--out", tmp_path / "out", "--json"]

    def on_machine(size_mb, *flags, status=0):
        machine = {"LD_PRELOAD": str(tmp_path / "machine.so"), "MACHINE_MB": str(size_mb)}
        threads = {"OMP_NUM_THREADS": "16", "OMP_WAIT_POLICY": "passive"}
        return backburn(*words, *flags, status=status, env={**os.environ, **machine, **threads})

    fewer = json.loads(on_machine(300, "--duration=1h").stdout)
    assert 1 < fewer["threads"] < 16 and fewer["peak_memory_mb"] < 300
    assert f"Only {fewer['threads']} of 16 threads were used" in str(fewer["warnings"])
    refusal = on_machine(300, "--duration=1h", "--threads=16", status=1).stderr
    fitting = re.search(r"this machine has 0.30 GB; give (--threads \d+)", refusal)[1]
    assert json.loads(on_machine(300, "--duration=1h", *fitting.split()).stdout)["plans"] == fewer["plans"]
    on_machine(180, "--duration=1h", "--fires=10")
    assert "a shorter --duration" in on_machine(180, "--duration=100h", status=1).stderr


@pytest.fixture
def server(folder, monkeypatch):
    """Serves the folder on this machine alone, and counts connections of any kind."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def setup(self):
            self.server.connections += 1
            super().setup()

    with http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.connections, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_file_that_points_at_a_url_is_refused_and_the_url_itself_is_read(backburn, server):
    text = Path(gdal.Translate("local.vrt", "dem.tif", format="VRT").GetDescription()).read_text()
    Path("inner.vrt").write_text(text.replace(">dem.tif<", f'>NETCDF:"{server.url}/dem.nc":z<'))
    Path("outer.vrt").write_text(text.replace(">dem.tif<", ">inner.vrt<"))
    Path("wms.xml").write_text(
        f'<GDAL_WMS><Service name="TiledWMS"><ServerUrl>{server.url}</ServerUrl></Service></GDAL_WMS>'
    )
    source = f"<SrcDataSource>{server.url}/line.geojson</SrcDataSource>"
    Path("line.vrt").write_text(
        f'<OGRVRTDataSource><OGRVRTLayer name="line">{source}</OGRVRTLayer></OGRVRTDataSource>'
    )
    words = ["import", "remote.gpkg", "--fuel=fuel.tif"]
    for flags in ("--dem=outer.vrt", "--dem=wms.xml", "--dem=local.vrt --roads=line.vrt"):
        assert f"{flags.split('=')[-1]} takes its data from" in backburn.refuses(*words, *flags.split())
    assert server.connections == 0
    backburn(*words, f"--dem=/vsicurl/{server.url}/dem.tif", f"--roads={server.url}/line.geojson")
    assert server.connections > 0 and query("remote.gpkg", "SELECT width_m FROM roads") == [(10,)]


def test_schemas_links_and_datum_grids_are_not_fetched(backburn, server, monkeypatch, tmp_path):
    monkeypatch.setenv("PROJ_NETWORK", "ON")
    monkeypatch.setenv("PROJ_NETWORK_ENDPOINT", server.url)
    monkeypatch.setenv("PROJ_USER_WRITABLE_DIRECTORY", str(tmp_path / "proj"))
    gml = tmp_path / "line.gml"
    gdal.VectorTranslate(str(gml), "line.geojson", datasetCreationOptions=["XSISCHEMA=OFF"], format="GML")
    schema = f"{server.url}/?SERVICE=WFS&amp;REQUEST=DescribeFeatureType&amp;TYPENAME=ogr:line"
    location = f'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="ogr {schema}" '
    gml.write_text(gml.read_text().replace("xmlns:ogr=", location + "xmlns:ogr=", 1))
    linked = json.loads(Path("line.geojson").read_text())
    linked["crs"] = {"type": "link", "properties": {"href": f"{server.url}/crs", "type": "proj4"}}
    (tmp_path / "linked.geojson").write_text(json.dumps(linked))
    write_features(tmp_path / "nad27.geojson", LINE, crs="EPSG:4267")
    inputs = sorted(tmp_path.iterdir())
    for file in inputs:
        plan = backburn.json("plan", "p.gpkg", file.name, file, "--source-crs", UTM)
        assert plan["length_m"] == pytest.approx(200, abs=0.1)
    assert server.connections == 0 and sorted(tmp_path.iterdir()) == inputs

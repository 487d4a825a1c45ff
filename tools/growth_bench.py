#!/usr/bin/python3
"""Measures what ten times the cells, trees, fires or treatments cost, and how fast small commands start.

usage: growth_bench.py BACKBURN LANDSCAPE.tif

The landscape is a LANDFIRE stack at 30 m. It is mirrored to fill squares of 31.6 and 100 km.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from osgeo import gdal

SIDES = {1: 1054, 10: 3334}
WEATHER = ["--wind=30km/h", "--wind-from=270", "--moisture=dry", "--no-record"]
Words = list[object]


def measure(*words: object) -> tuple[float, float]:
    """Seconds and peak megabytes. GNU time forks it, since a child of Python starts with Python's memory."""
    started = time.monotonic()
    timed = ["/usr/bin/time", "-f", "%M", "-o", "peak", sys.argv[1], *map(str, words)]
    done = subprocess.run(timed, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.monotonic() - started, int(Path("peak").read_text()) * 1024 / 1e6


def grow(name: str, command: Callable[[int], Words]) -> None:
    (small_s, small_mb), (large_s, large_mb) = (min(measure(*command(n)) for _ in range(2)) for n in SIDES)
    print(
        f"{name}: {small_s:.2f} to {large_s:.2f} s ({large_s / small_s:.1f} times), "
        f"{small_mb:.0f} to {large_mb:.0f} MB ({large_mb / small_mb:.1f} times)",
        flush=True,
    )


def write_lines(path: str, crs: str, starts: list[tuple[float, float]], length_m: float) -> None:
    lines = [{"type": "LineString", "coordinates": [[x, y], [x, y - length_m]]} for x, y in starts]
    features = [{"type": "Feature", "properties": {}, "geometry": line} for line in lines]
    named = {"type": "name", "properties": {"name": crs}}
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "crs": named, "features": features}))


def write_inputs() -> str:
    source = gdal.Open(sys.argv[2])
    west_m, _, _, north_m, _, _ = source.GetGeoTransform()
    crs = f"EPSG:{source.GetSpatialRef().GetAuthorityCode(None)}"
    bands, chance = source.ReadAsArray(), np.random.default_rng(1)

    def scatter(count: int, side_m: float) -> list[tuple[float, float]]:
        return [(west_m + x, north_m - y) for x, y in chance.uniform(300, side_m, (count, 2))]

    for n, side in SIDES.items():
        mirrored = np.pad(bands, ((0, 0), (0, side), (0, side)), "symmetric")[:, :side, :side]
        made = gdal.GetDriverByName("GTiff").Create(f"land{n}.tif", side, side, len(bands), gdal.GDT_Int16)
        made.SetGeoTransform(source.GetGeoTransform())
        made.SetProjection(source.GetProjection())
        made.WriteArray(mirrored)
        made.FlushCache()
        stems = (f"{x:.2f},{y:.2f},30,20,douglas fir\n" for x, y in scatter(100_000 * n, 1600 * n**0.5))
        Path(f"trees{n}.csv").write_text("x,y,dbh_cm,height_m,species\n" + "".join(stems))
        write_lines(f"breaks{n}.geojson", crs, scatter(100 * n, 30_000), 250)
    write_lines("lit.geojson", crs, [(west_m + 2115, north_m - 5600)], 200)
    return crs


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.argv[1:] = map(os.path.abspath, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        crs = write_inputs()
        run: Words = ["--ignite=lit.geojson", "--out=run", *WEATHER]
        compare: Words = ["--duration=2h", "--out=compared", *WEATHER]
        coupled: Words = ["run", "1.gpkg", "--model=coupled", "--duration=2min", *run]
        thinning: Words = ["--action=thin", "--to-cover=20", "--width=60", "--replace"]
        stems: Words = [
            "import",
            "trees.gpkg",
            "--landscape",
            sys.argv[2],
            f"--source-crs={crs}",
            "--replace",
        ]
        grow("import, cells", lambda n: ["import", f"{n}.gpkg", f"--landscape=land{n}.tif", "--replace"])
        grow("import, trees", lambda n: [*stems, f"--trees=trees{n}.csv"])
        grow("plan, treatments", lambda n: ["plan", "1.gpkg", f"p{n}", f"breaks{n}.geojson", *thinning])
        grow("run, cells", lambda n: ["run", f"{n}.gpkg", "--duration=4h", *run])
        grow("run, cells that burn", lambda n: ["run", f"{n}.gpkg", "--duration=720h", *run])
        grow("run, treatments", lambda n: ["run", "1.gpkg", "--duration=4h", f"--plan=p{n}", *run])
        grow("run --model coupled, cells and trees", lambda n: [*coupled, f"--window={950 * n**0.5:.0f}"])
        alone = [*compare, "--plans=baseline"]
        grow("compare, cells", lambda n: ["compare", f"{n}.gpkg", "--fires=1000", *alone])
        grow("compare, fires", lambda n: ["compare", "1.gpkg", f"--fires={3000 * n}", *alone])
        grow(
            "compare, treatments", lambda n: ["compare", "1.gpkg", "--fires=1000", f"--plans=p{n}", *compare]
        )
        for words in ("--version", "legend nlcd", "info 10.gpkg", "plan 1.gpkg --list"):
            print(f"{words}: {min(measure(*words.split()) for _ in range(5))[0]:.3f} s")


if __name__ == "__main__":
    main()

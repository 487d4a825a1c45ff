#!/usr/bin/python3
"""Sets a plan from `backburn optimize` against random breaks, and breaks where the land most often burns.

usage: optimize_bench.py BACKBURN PROJECT.gpkg FLAG...

The flags give the fires; see docs/optimize.md. It works on a copy of the project. Every plan has 10 km of
break, 60 m wide, and all are judged on 10,000 fires with a seed that the search did not have.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

LENGTH_M = 10_000
RANDOM_PLANS = 20
Line = list[tuple[float, float]]


def backburn(*words: object) -> Any:
    done = subprocess.run([sys.argv[1], *map(str, words), "--json"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder, self.project = folder, shutil.copy(sys.argv[2], folder / "site.gpkg")
        self.flags = [*sys.argv[3:], "--no-canopy-check", "--out", folder / "out"]
        self.plans = ["proposed"]

    def read_chances(self) -> None:
        backburn("compare", self.project, "--plans=baseline", "--fires=6000", *self.flags)
        raster = gdal.Open(str(self.folder / "out/baseline/burn_probability.tif"))
        self.chance, self.crs = np.maximum(raster.ReadAsArray(), 0), raster.GetProjection()
        self.west_m, self.cell_m, _, self.north_m, _, _ = raster.GetGeoTransform()

    def line(self, row: float, column: float, length_m: float, bearing_deg: float) -> Line:
        """Through that cell, but moved as far as it must be to stay on the map."""
        half = length_m / 2 * np.array([np.sin(np.radians(bearing_deg)), np.cos(np.radians(bearing_deg))])
        size_m = np.array(self.chance.shape[::-1]) * self.cell_m
        east_m, south_m = np.clip(
            (np.array([column, row]) + 0.5) * self.cell_m, abs(half), size_m - abs(half)
        )
        middle = np.array([self.west_m + east_m, self.north_m - south_m])
        return [tuple(middle - half), tuple(middle + half)]

    def add_plan(self, name: str, lines: list[Line]) -> None:
        table = self.folder / "plan.csv"
        table.write_text(
            "id,WKT\n" + "".join('1,"LINESTRING({} {},{} {})"\n'.format(*a, *b) for a, b in lines)
        )
        backburn("plan", self.project, name, table, "--width=60", "--source-crs", self.crs, "--replace")
        self.plans.append(name)

    def likeliest(self, lengths_m: list[float], bearing_deg: float) -> list[Line]:
        """Each on the likeliest cell that is not within half its length of an earlier one."""
        chance, (rows, columns), lines = self.chance.copy(), np.indices(self.chance.shape), []
        for length_m in lengths_m:
            row, column = np.unravel_index(chance.argmax(), chance.shape)
            chance[np.hypot(rows - row, columns - column) * self.cell_m < length_m / 2] = 0
            lines.append(self.line(row, column, length_m, bearing_deg))
        return lines


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        site, started = Site(Path(folder)), time.monotonic()
        found = backburn("optimize", site.project, "proposed", "--length", LENGTH_M, "--replace", *site.flags)
        lengths_m = np.array([row["length_m"] for row in found["breaks"]])
        took_s = time.monotonic() - started
        print(f"{len(lengths_m)} breaks, {lengths_m.sum():.0f} m, in {took_s:.0f} s: {found['search']}")
        lengths_m *= LENGTH_M / lengths_m.sum()
        site.read_chances()
        chance, burnable = np.random.default_rng(1), np.argwhere(site.chance > 0)
        for n in range(RANDOM_PLANS):
            places = chance.choice(burnable, len(lengths_m))
            site.add_plan(
                f"random {n}",
                [
                    site.line(at[0], at[1], size, chance.uniform(0, 180))
                    for at, size in zip(places, lengths_m, strict=True)
                ],
            )
        for bearing_deg in range(0, 180, 30):
            site.add_plan(
                f"likeliest {bearing_deg}", site.likeliest(sorted(lengths_m, reverse=True), bearing_deg)
            )
        report = backburn(
            "compare",
            site.project,
            "--plans",
            ",".join(site.plans),
            "--fires=10000",
            "--seed=99",
            *site.flags,
        )
    saved_ha = {row["plan"]: -row["change_ha"] for row in report["plans"]}
    random_ha = np.mean([saved_ha[f"random {n}"] for n in range(RANDOM_PLANS)])
    likeliest = max(
        (name for name in saved_ha if name.startswith("likeliest")), key=lambda name: saved_ha[name]
    )
    untreated_ha = report["plans"][0]["mean_burned_ha"]
    print(f"Of {untreated_ha:.1f} ha a fire, the proposed plan saves {saved_ha['proposed']:.2f}.")
    print(
        f"Random lines save {random_ha:.2f}: it saves {saved_ha['proposed'] / random_ha:.1f} times as much."
    )
    print(
        f"At their best bearing ({likeliest}), lines on the likeliest cells save {saved_ha[likeliest]:.2f}."
    )


if __name__ == "__main__":
    main()

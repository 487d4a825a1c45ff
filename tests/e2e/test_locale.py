"""Nothing depends on the time zone, or on the locale of a program that calls the library."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from import_files import NORTH, SHAPE, UTM, WEST, move, plane, stripes, write

# It makes the program such a host: one that takes the user's locale, and must have it still at the end.
HOST = r"""
#include <locale.h>
#include <strings.h>
#include <unistd.h>
static void check(void) {
    if (*localeconv()->decimal_point != ',' || strcasecmp("I", "i") == 0) _exit(99);
}
__attribute__((constructor)) static void begin(void) { setlocale(LC_ALL, ""); check(); }
__attribute__((destructor)) static void end(void) { check(); }
"""

POINT = "{:.6f},{:.6f}".format(*move(WEST + 75, NORTH - 165, UTM, "EPSG:4326"))
FILES = {
    "LEGEND.CSV": "CODE;FUEL_MODEL;SPECIES;"
    "CANOPY_COVER_PCT;CANOPY_HEIGHT_M;CANOPY_BASE_M;CANOPY_DENSITY_KG_M3\n"
    "1;SH5;PINE;10,5;12,5;1,5;0,12\n",
    "trees.csv": f"EASTING,NORTHING,SPECIES,DIA_IN\n{WEST + 50.5},{NORTH - 60.25},PICEA ABIES,10.5\n",
    "line.csv": f'WKT,WIDTH_M\n"linestring ({WEST + 180.5} {NORTH},{WEST + 190.5} {NORTH - 300})",12.5\n',
    "weather.csv": "TIME,WIND_KM_H,WIND_FROM_DEG\n3 APRIL 2016 13:00,20.5,270\n3 APRIL 2016 14:00,25,280\n",
    "cases.csv": "CANOPY_COVER_PCT,CANOPY_HEIGHT_M,CROWN_RATIO,FUEL_DEPTH_M\n40.5,20,0.5,0.25\n",
}
FIRE = f"--ignite={POINT} --duration 20min --weather weather.csv --threads 1"
COMMANDS = [
    "import P.GPKG --dem dem.tif --cover cover.tif --legend LEGEND.CSV --trees trees.csv --source-crs " + UTM,
    "legend species",
    f"plan P.GPKG line line.csv --source-crs {UTM}",
    "plan P.GPKG --list",
    "trees P.GPKG",
    f"run P.GPKG {FIRE} --plan line --out fire",
    "score fire fire/perimeters.gpkg",
    f"compare P.GPKG {FIRE} --fires 3 --no-canopy-check --out plans",
    f"optimize P.GPKG best --length 900.5 --anchors none {FIRE} --fires 3",
    "grow P.GPKG --years 1",
    "plan P.GPKG --remove line",
    "info P.GPKG",
    "behave wind-adjustment cases.csv",
]


def without_clocks(text):
    """And without the memory that was used."""
    return re.sub(
        r'"(\w*compute_s|\w*_per_s|real_time\w*|peak_memory_mb)": [^\n]*|20[2-9]\d-\d\d-\d\dT[\d:.]+Z',
        "",
        text,
    )


def outputs(backburn, folder, **variables):
    folder.mkdir()
    write(folder / "dem.tif", plane(SHAPE))
    write(folder / "cover.tif", stripes(1))
    for name, text in FILES.items():
        (folder / name).write_text(text)
    options = {"cwd": folder, "env": {**os.environ, "OMP_NUM_THREADS": "1", **variables}}
    found = {line: backburn(*line.split(), "--json", **options).stdout for line in COMMANDS}
    for path in folder.glob("*/**/*"):
        if path.is_file() and path.suffix != ".gpkg":
            found[str(path.relative_to(folder))] = path.read_bytes().decode("latin-1")
    return {key: without_clocks(text).replace(str(folder), "") for key, text in found.items()}


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/tr_TR").exists(), reason="needs the package locales")
def test_a_turkish_host_beside_the_date_line_gets_the_same_reports_and_files(backburn, tmp_path):
    """Turkish has decimal commas, and its I is not a capital i."""
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / "tr_TR"], check=True)
    compiler = ["cc", "-shared", "-fPIC", "-fno-builtin", "-xc", "-", "-o", tmp_path / "host.so"]
    subprocess.run(compiler, input=HOST, text=True, check=True)
    plain = outputs(backburn, tmp_path / "a", LC_ALL="C", TZ="UTC")
    turkish = outputs(
        backburn,
        tmp_path / "b",
        LC_ALL="tr_TR",
        LOCPATH=str(tmp_path),
        TZ="Pacific/Kiritimati",
        LD_PRELOAD=str(tmp_path / "host.so"),
        ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    )
    assert json.loads(plain[COMMANDS[5]])["burned_ha"] > 0 and "plans/report.html" in plain
    assert turkish.keys() == plain.keys()
    for key, text in plain.items():
        assert turkish[key].splitlines() == text.splitlines(), key

"""The manual against the program."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from conftest import ROOT
from manual import blocks, shell
from osgeo import gdal

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tests/**/*.md"), *ROOT.glob("data/**/*.md")]
WORLDCOVER_OF_EXAMPLE = np.array([0, 80, 50, 30, 20, 10, 10, 10], np.uint8)


def stand_in_for_downloads(folder):
    name = "Copernicus_DSM_COG_10_N36_00_W085_00_DEM"
    dem = folder / name / f"{name}.tif"
    cover = folder / "v200/2021/map/ESA_WorldCover_10m_2021_v200_N36W087_Map.tif"
    for path in (dem, cover):
        path.parent.mkdir(parents=True)
    gdal.Translate(str(dem), str(ROOT / "data/example/dem.tif"))
    made_up = str(ROOT / "data/example/made-up-cover.tif")
    classes = gdal.Warp("", made_up, format="MEM", dstSRS="EPSG:4326", xRes=1 / 12000, yRes=1 / 12000)
    classes.GetRasterBand(1).WriteArray(WORLDCOVER_OF_EXAMPLE[classes.ReadAsArray()])
    gdal.Translate(str(cover), classes)


def test_the_tutorial_runs_and_ends_in_qgis(backburn, tmp_path):
    stand_in_for_downloads(tmp_path / "server")
    page = ROOT / "docs/tutorial.md"
    script, downloads = re.subn(r"/vsicurl/https://[^/]+", "server", "".join(blocks(page, "sh")))
    assert downloads == 2
    shell(script, tmp_path, PATH=f"{Path(backburn.program).parent}:{os.environ['PATH']}")

    few, many = (
        json.loads((tmp_path / out / "summary.json").read_text()) for out in ("comparison", "more-embers")
    )
    assert few["best_plan"] == "wide" and few["told_apart"]
    assert many["plans"][-1]["mean_burned_ha"] > few["plans"][-1]["mean_burned_ha"]
    probe = [sys.executable, Path(__file__).with_name("qgis_probe.py"), "comparison", "drawn.png"]
    groups = json.loads(subprocess.run(probe, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert set(groups) == {"baseline", "track", "wide"}
    for named in ("Burn probability", "Change in burn probability", "Stretches of break"):
        assert f"| {named} |" in page.read_text()
        assert any(
            name.startswith(named) and layer["valid"] for name, layer in groups["wide"]["layers"].items()
        )


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_listed():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []


def test_the_manual_has_every_flag(backburn):
    manual = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in PAGES)))
    commands = re.findall(r"(?m)^  ([a-z]+) ", backburn("--help").stdout)
    assert set(commands) == set(re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/commands.md").read_text()))
    flags = {
        flag for name in commands for flag in re.findall(r"(?m)^  (--[a-z-]+)", backburn(name, "-h").stdout)
    }
    assert flags - manual == set()

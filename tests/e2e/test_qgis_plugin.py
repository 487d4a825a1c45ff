"""The plugin's zip in real QGIS. qgis_plugin_user.py is the user, and these tests read what happened."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

ODD = "-é'; <script>../x"
FAILURES = {"no_program", "bad_width", "cancelled", "bad_wind"}


@pytest.fixture(scope="module")
def used(backburn, tmp_path_factory):
    work = tmp_path_factory.mktemp("qgis")
    example = shutil.copytree(ROOT / "data" / "example", work / "example")  # QGIS writes beside a raster
    archive = Path(backburn.program).with_name("backburn-qgis.zip")
    user = [sys.executable, Path(__file__).with_name("qgis_plugin_user.py")]
    done = subprocess.run([*user, archive, backburn.program, example, work], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {**json.loads(done.stdout), "work": work, "project": work / "mon site é.gpkg"}


@pytest.fixture
def steps(used):
    return used["steps"]


def test_every_algorithm_runs_while_the_project_is_on_the_map(used, steps):
    assert {name: step["errors"] for name, step in steps.items() if not step["ok"]}.keys() == FAILURES
    assert {step["algorithm"] for step in steps.values() if step["ok"]} == set(used["flags"])
    assert set(used["flags"]) == {"import", "plan", "run", "compare", "optimize"} and used["unloaded"]


def test_it_matches_the_program(backburn, used):
    assert backburn("--version").stdout.split()[1] == used["version"]
    for command, flags in used["flags"].items():
        words = backburn(command, "--help").stdout.replace("=", " ").split()
        assert [flag for flag in flags if f"--{flag}" not in words] == []


def test_plans_come_from_selections_curves_and_unsaved_edits(backburn, used):
    plans = {plan["plan"]: plan for plan in backburn.json("plan", used["project"], "--list")["plans"]}
    assert set(plans) == {ODD, "far", "track", "chosen", "proposed"}
    meridian_m = 0.009 * 110_960
    assert plans[ODD]["treated_ha"] == pytest.approx(meridian_m * 50 / 1e4, rel=0.002)
    assert plans["far"]["features"] == 2 and plans["far"]["length_m"] > meridian_m + 950


def test_a_click_burns_the_fire_of_the_command_line(backburn, used, steps, tmp_path):
    flags = "--ignite=-84.2282,36.346 --duration=1h --wind=30km/h --wind-from=270 --seed=0 --no-record"
    report = backburn.json(
        "run", used["project"], *flags.split(), "--foliar-moisture=90", f"--plan={ODD}", "--out", tmp_path
    )
    assert steps["run"]["results"]["BURNED_HA"] == report["burned_ha"] > 5


def test_the_perimeters_play_in_order(steps):
    assert [max(frame, default=0) for frame in steps["run"]["frames"]] == list(range(0, 61, 10))


def test_progress_warnings_and_errors_reach_the_log(steps):
    assert "burning" in steps["run"]["stages"] and {10, 50, 100} <= set(steps["run"]["percents"])
    assert any("embers is an assumption" in warning for warning in steps["run"]["warnings"])
    assert "Settings > Options" in steps["no_program"]["errors"][0]
    assert "layer 'bad <b>', feature 2: its width is -5 m" in steps["bad_width"]["errors"][0]
    assert "--wind: '30' is not a speed" in steps["bad_wind"]["errors"][0]


def test_cancelling_changes_nothing(steps):
    assert steps["cancelled"]["errors"] == ["Cancelled."] and steps["cancelled"]["unchanged"]


def test_results_are_loaded_styled_and_only_once(steps):
    groups = steps["proposed"]["map"]
    assert all(layer["valid"] for _, layers in groups for layer in layers.values())
    (fire,) = (layers for title, layers in groups if "simulated fire" in title)
    assert fire["Arrival time"]["renderer"] == "singlebandpseudocolor"
    assert fire["Fire type"]["renderer"] == "paletted"
    titles = [title for title, _ in groups]
    assert len(set(titles)) == len(titles) and "Plan: proposed" in titles and "Plan: track" not in titles
    assert len(dict(groups)["Plan: far"]["treatments"]["rows"]) == 2
    assert Path(steps["compare"]["results"]["REPORT"]).name == "report.html"


@pytest.mark.parametrize("picture", ["run.png", "all.png"])
def test_the_map_shows_fire_west_of_the_break(used, picture):
    red, _, blue = np.asarray(Image.open(used["work"] / picture).convert("RGB"), int).transpose(2, 0, 1)
    fire, plan = red > blue + 60, blue > red + 60
    assert fire.sum() > 3000 and plan.sum() > 1000
    assert np.nonzero(fire)[1].min() < np.median(np.nonzero(plan)[1]) - 50

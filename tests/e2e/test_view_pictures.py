"""`view` with no display: its pictures against the maps of `run`, and its refusals."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from conftest import Backburn
from hamlet import Hamlet
from PIL import Image
from run_site import FOREST, GRASS, LAKE, Site, features
from view_camera import HEIGHT, WIDTH, FromAbove, count_flames

WIND = ["--wind=30km/h", "--wind-from=270"]


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    site = Site(backburn, tmp_path_factory.mktemp("view"))
    line = site.vector(site.folder / "line.json", "LineString", (-100, 600), (-100, -600))
    backburn("plan", site.project, "line", line, "--width=60")
    return site


@pytest.fixture
def shoot(backburn, site, tmp_path):
    def take(*flags, quality=4):
        path = tmp_path / "shot.png"
        report = backburn.json(
            "view", site.project, "--screenshot", path, "--no-panel", f"--quality={quality}", *flags
        )
        return np.asarray(Image.open(path), dtype=int), report

    return take


def test_the_picture_is_charred_where_run_burns(backburn, site, shoot, tmp_path):
    before = site.project.read_bytes()
    summary = backburn.json(*site.front(tmp_path / "out", duration="25min"))
    camera = FromAbove(site, (0, 0), 1600)
    live, report = shoot(
        *camera.flags, *WIND, f"--ignite={site.point(GRASS)}", "--duration=25min", "--no-smoke"
    )
    assert live.shape == (HEIGHT, WIDTH, 3)
    assert report["plans"][0]["burned_ha"] == pytest.approx(summary["burned_ha"], abs=0.01)
    burned = {(round(east), round(north)) for east, north in zip(*site.burned(tmp_path / "out"))}
    grass = [(east, north) for east in range(-555, 180, 30) for north in range(45, 570, 30)]
    around = [(30 * i, 30 * j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    neighbours = {(e, n): sum((e + i, n + j) in burned for i, j in around) for e, n in grass}
    inside, outside = ([place for place in grass if neighbours[place] == count] for count in (9, 0))
    assert len(inside) > 10 and all(camera.is_charred(live, place) for place in inside)
    assert len(outside) > 100 and all(camera.is_grass(live, place) for place in outside)
    red, _, blue = camera.colour(live, LAKE)
    assert blue > red + 20

    replayed, _ = shoot(*camera.flags, "--replay", tmp_path / "out", "--no-smoke")
    assert np.mean(np.abs(replayed - live).max(axis=2) > 20) < 0.002
    assert site.project.read_bytes() == before


def test_two_plans_burn_side_by_side(backburn, site, shoot, tmp_path):
    fire = [*WIND, f"--ignite={site.point(GRASS)}", "--duration=30min", "--no-spotting", "--no-breach"]
    picture, report = shoot(*fire, "--plan=baseline", "--plan=line", "--drape=difference")
    for plan in report["plans"]:
        summary = backburn.json(
            "run", site.project, *fire, "--plan", plan["plan"], "--no-record", "--out", tmp_path / "out"
        )
        assert plan["burned_ha"] == pytest.approx(summary["burned_ha"], abs=0.01)
    left, right = np.split(picture[:, :, 0] - picture[:, :, 2], 2, axis=1)
    assert np.sum(left > 110) > 1000 > 20 * np.sum(left < -100)  # red: burned only with this plan
    assert np.sum(right < -100) > 1000


def test_flames_stand_in_the_crowns_and_the_camera_changes_no_result(backburn, site, shoot, tmp_path):
    line = site.vector(tmp_path / "lit.json", "LineString", (-330, -340), (-330, -260))
    fire = [
        *WIND,
        f"--ignite={line}",
        "--model=coupled",
        "--window=200",
        "--duration=1min",
        "--moisture=very-dry",
    ]
    summary = backburn.json("run", site.project, *fire, "--no-record", "--out", tmp_path / "out")
    aim = [f"--look-at={site.point(FOREST)},10", "--size=480x300"]
    near, near_report = shoot(*fire, *aim, "--distance=60")
    _, far_report = shoot(*fire, *aim, "--camera=fly", "--distance=3000", quality=1)
    assert near_report["plans"][0]["burned_ha"] == far_report["plans"][0]["burned_ha"] == summary["burned_ha"]
    assert count_flames(near) > 300
    assert count_flames(shoot(*aim, "--distance=60")[0]) == 0


@pytest.mark.parametrize(("hour", "shaded"), [("08:00", -1), ("16:00", 1)])
def test_trees_shade_the_side_of_a_break_that_is_toward_the_sun(site, shoot, hour, shaded):
    camera = FromAbove(site, (-100, -300), 200)
    picture, _ = shoot(*camera.flags, "--plan=line", f"--start=2025-03-20T{hour}", "--timezone=-08:00")
    east, west = (camera.colour(picture, (-100 + side, -300), 12).sum() for side in (22, -22))
    assert shaded * (east - west) > 60


def test_night_is_dark_and_rain_is_seen(site, shoot, tmp_path):
    sky = [
        f"--look-at={site.point(GRASS)}",
        "--camera=walk",
        "--pitch=-40",
        "--size=320x200",
        "--timezone=-08:00",
    ]
    assert shoot(*sky, "--start=2025-07-15T00:00")[0].mean() < 50
    record = tmp_path / "record.csv"
    streaks = {}
    for rain in (0, 8):
        lines = [f"2025-07-15T{hour}:00,20,60,10,270,{rain}" for hour in (12, 13, 14)]
        record.write_text(
            "\n".join(["time,temperature_c,humidity_pct,wind_km_h,wind_from_deg,rain_mm", *lines])
        )
        picture, _ = shoot(*sky, "--weather", record, "--duration=2h", "--at=1h")
        assert picture.mean() > 90
        streaks[rain] = np.sum(np.abs(np.diff(picture[:, :, 1], axis=1)) > 6)
    assert streaks[0] < 20 and streaks[8] > 300


def test_the_maps_of_a_comparison_are_draped(backburn, site, shoot, tmp_path):
    out = tmp_path / "comparison"
    backburn(
        "compare",
        site.project,
        *WIND,
        f"--ignite={site.point(GRASS)}",
        "--duration=20min",
        "--fires=10",
        "--out",
        out,
    )
    camera = FromAbove(site, (0, 0), 1600)
    picture, report = shoot(*camera.flags, "--drape=probability", "--comparison", out)
    red, green, blue = camera.colour(picture, (-240, 300))
    assert min(red, blue) > green + 20  # the purple of the highest class
    assert not any("not shown" in warning for warning in report["warnings"])
    assert "needs --comparison" in shoot("--drape=probability", "--size=64x64")[1]["warnings"][-1]


def test_frames_follow_the_clock(backburn, site, tmp_path):
    camera = FromAbove(site, GRASS, 1000)
    flags = [*camera.flags, *WIND, f"--ignite={site.point(GRASS)}", "--quality=1", "--no-smoke", "--no-panel"]
    report = backburn.json(
        "view", site.project, *flags, "--frames", tmp_path / "film", "--every=5min", "--at=17min"
    )
    frames = sorted((tmp_path / "film").glob("*.png"))
    assert [frame.name for frame in frames] == [f"frame-0000{i}.png" for i in range(4)]
    assert (report["frames"], report["time_s"]) == (4, 900)
    dark = [np.sum(np.asarray(Image.open(frame)).max(axis=2) < 80) for frame in frames]
    assert np.all(np.diff(dark) > 0)


def test_frames_replace_frames_but_never_results(backburn, site, tmp_path):
    out, film = tmp_path / "out", tmp_path / "film"
    backburn(*site.front(out, duration="10min"))
    before = sorted(out.iterdir())
    flags = ["view", site.project, "--replay", out, "--size=64x64", "--quality=1"]
    assert "holds results" in backburn.refuses(*flags, "--frames", out)
    assert sorted(out.iterdir()) == before
    for every in ("2min", "5min"):
        backburn(*flags, "--frames", film, "--every", every)
    assert len(list(film.glob("*.png"))) == 3


def test_two_replays_share_one_legend_and_one_sun(backburn, site, shoot, tmp_path):
    for name, duration, hour in (("long", "4h", "23"), ("short", "50min", "12")):
        backburn(*site.front(tmp_path / name, duration=duration, start=f"2025-03-20T{hour}:00-08:00"))
    flags = [
        *FromAbove(site, GRASS, 1000).flags,
        "--replay",
        tmp_path / "long",
        "--replay",
        tmp_path / "short",
        "--at=8min",
    ]
    night, report = shoot(*flags)
    assert all(half.mean() < 50 for half in np.split(night, 2, axis=1))
    assert [warning[:22] for warning in report["warnings"]] == ["The two runs start at "]
    draped, _ = shoot(*flags, "--drape=arrival")
    left, right = np.split(draped, 2, axis=1)
    assert left.mean() > 90  # a drape is read by daylight
    assert np.mean(np.abs(left - right).max(axis=2) > 20) < 0.002


def test_a_replay_keeps_the_clock_of_its_run(backburn, site, tmp_path):
    """Summer time, which is an hour off the zone that the longitude gives."""
    fire = [
        *WIND,
        f"--ignite={site.point(GRASS)}",
        "--duration=10min",
        "--start=2025-07-15T13:00",
        "--timezone=America/Los_Angeles",
    ]
    backburn("run", site.project, *fire, "--no-record", "--out", tmp_path / "out")
    bars = []
    for flags in (fire, ["--replay", tmp_path / "out"]):
        backburn("view", site.project, *flags, "--quality=1", "--screenshot", tmp_path / "shot.png")
        bars.append(np.asarray(Image.open(tmp_path / "shot.png"))[-24:, :400].min(axis=2) > 160)
    assert bars[0].sum() > 100 and np.sum(bars[0] != bars[1]) < 3


def test_draw_calls_do_not_grow_with_the_trees(backburn, site):
    rows = backburn.json(
        "view", site.project, "--benchmark", "--size=160x100", "--quality=4", "--distance=500"
    )["benchmark"]
    assert rows[-1]["trees_drawn"] > 5 * rows[1]["trees_drawn"] > 0
    assert rows[-1]["draw_calls"] == rows[1]["draw_calls"]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--screenshot=site.gpkg"], 2, "must end in .png"),
        (["--screenshot=missing/a.png"], 1, "choose a folder that exists"),
        (["--frames=."], 1, "backburn"),
        (["--frames=film", "--every=0.01s"], 2, "the limit is 20000"),
        (["--screenshot=a.png", "--frames=film"], 2, "only one of"),
        (["--screenshot=a.png", "--every=1s"], 2, "need --frames"),
        (["--screenshot=a.png", "--size=1280"], 2, "WIDTHxHEIGHT"),
        (["--screenshot=a.png", "--distance=1e40"], 2, "at most 2000 km"),
        (["--screenshot=a.png", "--quality=9"], 2, "from 1 to 8"),
        (["--screenshot=a.png", "--look-at=45,-117"], 1, "the longitude comes first"),
        (["--screenshot=a.png", "--plan=nothing"], 1, "line"),
        (["--screenshot=a.png", *["--plan=line"] * 3], 2, "at most 2"),
        (["--screenshot=a.png", "--replay=.", "--plan=line"], 2, "its own plan"),
        (["--screenshot=a.png", "--replay=.", "--wind=90km/h"], 2, "its own plan"),
        (["--screenshot=a.png", "--replay="], 2, "--replay needs a value"),
        (["--screenshot=a.png", "--burn-period=10:00-15:00"], 2, "such as --start"),
        (["--screenshot=a.png", "--replay=."], 1, "summary.json"),
    ],
)
def test_refusals_write_nothing(backburn, site, flags, status, words):
    before = sorted(site.folder.iterdir())
    assert words in backburn("view", site.project, *flags, status=status, cwd=site.folder).stderr
    assert sorted(site.folder.iterdir()) == before


def test_a_missing_display_is_named(backburn, site):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "XDG" not in name}
    assert "no display" in backburn("view", site.project, status=1, env=bare).stderr


def test_the_command_line_needs_no_viewer(backburn, site, tmp_path):
    assert "--screenshot" in backburn("help", "view").stdout
    alone = Backburn(shutil.copy(backburn.program, tmp_path))
    assert "SDL2" not in subprocess.check_output(["ldd", alone.program], text=True)
    assert alone.json("info", site.project)["plans"]
    assert "backburn-view" in alone.refuses("view", site.project)


def test_a_building_burns_floor_by_floor_live_and_replayed(backburn, tmp_path):
    """The inn has a second part far away, which shares its id and does not burn."""
    site = Hamlet(backburn, tmp_path)
    site.add_annexe()
    site.burn(tmp_path / "out", ignite=site.point((0, 0)), wind="0km/h", duration="20min")
    lit_min = [row["lit_min"] for row in features(tmp_path / "out/buildings.gpkg", "floors")][:3]
    camera = [
        f"--look-at={site.point((0, 0))},5",
        "--distance=40",
        "--pitch=0",
        "--heading=90",
        "--no-smoke",
        "--no-panel",
    ]
    live = [f"--ignite={site.point((0, 0))}", "--wind=0km/h", "--duration=20min", "--no-spotting"]
    for source in (live, ["--replay", tmp_path / "out"]):
        tops = []
        for at_min in (lit_min[1] - 0.1, lit_min[2] + 2):
            shot = tmp_path / f"{at_min}.png"
            backburn(
                "view",
                site.project,
                *camera,
                *source,
                f"--at={at_min}min",
                "--quality=3",
                "--screenshot",
                shot,
            )
            rows = np.asarray(Image.open(shot), dtype=int)[:, None]
            tops.append(min(y for y, row in enumerate(rows) if count_flames(row)))
        assert tops[1] < tops[0] - 50

"""The viewer's real window, on an X server of its own, under a real keyboard's and mouse's events."""

import contextlib
import os
import queue
import re
import sqlite3
import subprocess
import threading
import time

import numpy as np
import pytest
from hamlet import Hamlet
from osgeo import ogr
from PIL import ImageGrab
from run_site import GRASS, LAKE, Site, features
from view_camera import HEIGHT, WIDTH, FromAbove

pytestmark = pytest.mark.alone

PATIENCE_S = 90
FIRE = ["--wind=20km/h", "--wind-from=270", "--no-spotting", "--no-breach", "--no-smoke", "--quality=3"]


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


class Window:
    def __init__(self, process, display):
        self.process, self.display, self.lines = process, display, queue.Queue()
        threading.Thread(
            target=lambda: [self.lines.put(line) for line in process.stderr], daemon=True
        ).start()
        self.says("Drawing with")
        self.do("search", "--sync", "--name", "backburn", "windowfocus", "--sync")

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": self.display}, check=True)

    def keys(self, *keys):
        self.do("key", *keys)

    def click(self, pixel):
        self.do("mousemove", *pixel, "click", 1)

    def drag(self, start, end):
        self.do("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def says(self, pattern):
        said = []
        with contextlib.suppress(queue.Empty):
            while not (said and re.search(pattern, said[-1])):
                said.append(self.lines.get(timeout=PATIENCE_S))
            return re.search(pattern, said[-1])
        pytest.fail(f"the viewer did not say {pattern!r}, but {said}")

    def shows(self, claim):
        deadline = time.monotonic() + PATIENCE_S
        while not claim(np.asarray(ImageGrab.grab(xdisplay=self.display), dtype=int)):
            assert time.monotonic() < deadline, "the window never showed it"
            time.sleep(0.1)

    def save_as(self, name):
        self.keys("ctrl+s")
        self.do("type", name)
        self.keys("Return")

    def quit(self):
        self.keys("ctrl+q")
        assert self.process.wait(PATIENCE_S) == 0


@pytest.fixture
def open_window(backburn, display):
    with contextlib.ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen(
                [backburn.program, "view", *map(str, words)],
                env={**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"},
                stderr=subprocess.PIPE,
                text=True,
            )
            stack.callback(process.kill)
            return Window(process, display)

        yield start


def rows(project, query):
    with contextlib.closing(sqlite3.connect(project)) as db:
        return db.execute(query).fetchall()


def count_marked_to_cut(picture):
    red, green, blue = np.moveaxis(picture, 2, 0)
    return np.sum((red > green + 40) & (blue > green + 10))


def choose_tree(window, x, y):
    """Some click in a row must meet a crown, since they cover 60% of the ground. Gaps choose nothing."""
    for step in range(-3, 4):
        window.click((x + 14 * step, y))
        window.keys("k")
        if window.says(r"Click a tree first|Tree (\d+) is marked to keep")[1]:
            window.keys("ctrl+z", "x")
            return int(window.says(r"Tree (\d+) is marked to cut")[1])
    pytest.fail("no tree was chosen")


def test_a_user_ignites_draws_a_break_cuts_a_tree_undoes_and_saves(backburn, open_window, tmp_path):
    site = Site(backburn, tmp_path)
    camera = FromAbove(site, (0, -60), 2000)
    window = open_window(site.project, *camera.flags, *FIRE, "--duration=50min")
    lit, near, beyond, ends = GRASS, (-200, 300), (0, 300), [(-100, 590), (-100, -300)]
    window.shows(lambda picture: all(camera.is_grass(picture, place) for place in (near, beyond)))

    window.keys("space", "2")
    window.click(camera.pixel(LAKE))
    window.says("water")
    window.click(camera.pixel(lit))
    said = window.says(r"Lit (.+),(.+) at 0 s")
    assert [float(said[1]), float(said[2])] == pytest.approx(site.lonlat(lit), abs=3e-5)  # a pixel is 2.8 m
    window.keys("End")
    window.shows(lambda picture: camera.is_charred(picture, near) and camera.is_charred(picture, beyond))

    window.keys("3", "bracketright", "bracketright")
    for end in ends:
        window.click(camera.pixel(end))
    window.keys("Return")
    window.says("Cleared a break 8[89]. m long and 60 m wide")
    window.shows(lambda picture: camera.is_charred(picture, near) and camera.is_grass(picture, beyond))

    window.keys("1", "Home", "p")
    window.do("mousemove", WIDTH // 2, HEIGHT // 2, "click", "--repeat", 15, "--delay", 1, 4)  # to 70 m
    window.shows(
        lambda picture: np.percentile(picture[:, :, 1], 90) < 170 and count_marked_to_cut(picture) == 0
    )
    cut = choose_tree(window, WIDTH // 2 - 100, HEIGHT // 2)
    window.shows(lambda picture: count_marked_to_cut(picture) > 100)
    window.keys("f")
    window.says(f"Tree {cut} is cut")
    window.shows(lambda picture: count_marked_to_cut(picture) == 0)
    spared = choose_tree(window, WIDTH // 2 + 100, HEIGHT // 2)
    window.shows(lambda picture: count_marked_to_cut(picture) > 100)
    window.keys("f", "ctrl+z", "ctrl+z")
    window.says("Undid the cut")
    window.says("Undid the mark")
    window.shows(lambda picture: count_marked_to_cut(picture) == 0)

    assert rows(site.project, "SELECT * FROM marks") == []
    window.keys("ctrl+q")
    window.says("The plan is not saved")
    window.save_as("drawn")
    window.says("Saved the plan 'drawn'")
    window.quit()

    assert spared != cut
    assert rows(site.project, "SELECT plan, tree_id, mark FROM marks") == [("drawn", cut, "cut")]
    [(east, north)] = [
        tree.GetGeometryRef().GetPoint_2D() - site.centre
        for tree in features(site.project, "trees")
        if tree.GetFID() == cut
    ]
    assert abs(east + 100 * 70 / 724) < 8 and abs(north + 60) < 4
    [strip] = features(site.project, "treatments")
    assert (strip["plan"], strip["action"], strip["width_m"]) == ("drawn", "clear", 60)
    line = ogr.ForceToLineString(strip.GetGeometryRef().Clone())
    assert np.array(line.GetPoints())[:, :2] - site.centre == pytest.approx(np.array(ends), abs=2.8)
    out = tmp_path / "out"
    backburn(
        *site.front(out, plan="drawn", wind="20km/h", duration="50min", no_spotting=True, no_breach=True)
    )
    assert -160 < site.burned(out)[0].max() < -100


def test_the_wind_turns_a_live_coupled_fire(backburn, open_window, tmp_path):
    site = Site(backburn, tmp_path, fuel=104)
    camera = FromAbove(site, (0, 0), 300)
    flags = [
        "--model=coupled",
        "--window=200",
        "--air-cell=20",
        "--duration=2min",
        f"--ignite={site.point((0, 0))}",
    ]
    window = open_window(site.project, *camera.flags, *FIRE, *flags, "--at=10s")
    window.shows(lambda picture: not camera.is_grass(picture, (0, 0)))
    window.keys("5")
    window.drag((400, 250), (400, 410))
    window.says(r"The wind is 40 km/h from 0 degrees, from 1?\d s on")
    window.keys("4")
    window.drag(camera.pixel((-80, 60)), camera.pixel((-20, 60)))
    said = window.says(r"Dropped retardant 30 m wide from (.+),(.+) to (.+),(.+) at [12]?\d s")
    assert list(map(float, said.groups())) == pytest.approx(
        [*site.lonlat((-80, 60)), *site.lonlat((-20, 60))], abs=6e-6
    )
    window.keys("2")
    window.click(camera.pixel((150, 0)))
    window.says("outside the fire's window")
    window.keys("End")
    window.shows(lambda picture: camera.is_charred(picture, (5, -35)) and camera.is_grass(picture, (50, 0)))
    window.quit()


def test_a_plan_is_replaced_only_when_asked_twice(backburn, open_window, tmp_path):
    site = Site(backburn, tmp_path)
    backburn(
        "plan",
        site.project,
        "old",
        site.vector(tmp_path / "old.json", "LineString", (0, 0), (0, 100)),
        "--width=10",
    )
    camera = FromAbove(site, (0, 0), 2000)
    window = open_window(site.project, *camera.flags, *FIRE)
    window.keys("4")
    window.drag(camera.pixel((-100, 100)), camera.pixel((-100, 300)))
    window.says("Laid retardant")
    window.keys("ctrl+s")
    window.do("type", "old")
    window.do("keydown", "Return", "sleep", 1.5, "keyup", "Return")  # long enough for the key to repeat
    window.says("There is a plan 'old' already")
    assert rows(site.project, "SELECT action FROM treatments") == [("clear",)]
    window.keys("Return")
    window.says("Saved the plan 'old'")
    assert rows(site.project, "SELECT action FROM treatments") == [("retardant",)]
    window.quit()


def test_a_fire_that_one_of_two_plans_refuses(backburn, open_window, tmp_path):
    site = Site(backburn, tmp_path)
    backburn(
        "plan",
        site.project,
        "line",
        site.vector(tmp_path / "line.json", "LineString", (0, 100), (0, 500)),
        "--width=60",
    )
    window = open_window(
        site.project, *FromAbove(site, (0, 300), 1000).flags, *FIRE, "--plan=baseline", "--plan=line"
    )
    on_break, beside = (WIDTH // 4, HEIGHT // 2), (WIDTH // 4 - 100, HEIGHT // 2)
    window.keys("2")
    window.click(on_break)
    window.says("In the other plan, that point is on a break")
    window.click(beside)
    window.says("Lit ")
    window.keys("3")
    for _ in range(2):
        window.click(beside)
        window.keys("Return")
        window.says("The fire of 'baseline' cannot burn: .* Ctrl.Z")
        window.keys("ctrl+z")
        window.says("Undid the break")
    window.quit()


def test_an_old_opengl_is_named(backburn, display, tmp_path):
    old = {**os.environ, "DISPLAY": display, "MESA_GL_VERSION_OVERRIDE": "2.1"}
    assert "needs OpenGL 3.3" in backburn("view", Site(backburn, tmp_path).project, status=1, env=old).stderr


def test_a_hose_is_laid_at_the_time_on_the_clock_and_saved(backburn, open_window, tmp_path):
    site = Hamlet(backburn, tmp_path)
    camera = FromAbove(site, (0, 0), 300)
    window = open_window(
        site.project, *camera.flags, *FIRE, f"--ignite={site.point((15, 0))}", "--duration=10min"
    )
    window.keys("space", "Home", "6")
    window.drag(camera.pixel((-30, 20)), camera.pixel((30, 20)))
    window.says("Ordered the hose for 0 s")
    window.save_as("hosed")
    window.says("Saved the plan 'hosed'")
    window.quit()
    assert rows(site.project, "SELECT action, start_min FROM treatments") == [("hose", 0)]
    lost = [
        site.burn(tmp_path / "out", ignite=site.point((15, 0)), plan=plan)["buildings"]["lost"]
        for plan in (None, "hosed")
    ]
    assert lost[0] > 0 == lost[1]


def test_page_down_jumps_to_a_year_in_which_the_break_has_regrown(backburn, open_window, tmp_path):
    site = Site(backburn, tmp_path)
    line = site.vector(tmp_path / "cut.json", "LineString", (-400, -300), (400, -300))
    backburn("plan", site.project, "cut", line, "--width=200")
    backburn("grow", site.project, "--years=30")
    fires = ["--fires=2", "--duration=5min", "--no-canopy-check", *FIRE[:2]]
    backburn("compare", site.project, *fires, "--out", tmp_path / "compared")
    camera = FromAbove(site, (0, -300), 1500)
    x, y = map(int, camera.pixel((0, -300)))

    def is_green(picture):
        red, green, _ = picture[y - 15 : y + 15, x - 15 : x + 15].mean(axis=(0, 1))[:3]
        return green > red

    window = open_window(
        site.project, "--plan=cut", "--comparison", tmp_path / "compared", *camera.flags, *FIRE
    )
    window.save_as("2")  # a name that the comparison does not know
    window.says("Saved the plan 'cut2'")
    window.keys("Next")
    window.says("Year 30")
    window.shows(is_green)
    window.keys("Next")
    window.says("newest state")
    window.keys("Prior")
    window.says("Year 0")
    window.shows(lambda picture: not is_green(picture))
    window.quit()

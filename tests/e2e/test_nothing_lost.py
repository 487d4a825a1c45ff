"""Kills, full disks and other programs leave a project as it was before a command, or as it is after it.

BACKBURN_KILLS sets the number of kills, and `pytest -s` says where they landed.
"""

import fcntl
import hashlib
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import struct
import subprocess
import termios
import time
from collections import Counter
from contextlib import closing, contextmanager

import pytest
from import_files import query
from osgeo import gdal
from run_site import Site, contents, words_of

KILLS = int(os.environ.get("BACKBURN_KILLS", 10))
WEATHER = {"duration": "20min", "wind": "20km/h", "wind_from": 270, "threads": 1}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
CLOCKED = {"applied_at", "recorded_at", "last_change", "update_time", "summary", "start_time", "end_time"}


@pytest.fixture(scope="module")
def site(backburn, tmp_path_factory):
    """Its folder `before` holds a project with a plan, and the results of a comparison."""
    site = Site(backburn, tmp_path_factory.mktemp("site"), cells=10)
    site.line = site.vector(site.folder / "line.geojson", "LineString", (-50, 20), (-50, 140))
    block = site.vector(site.folder / "block.geojson", "Polygon", (0, 0), (100, 0), (100, -100), (0, -100))
    backburn("plan", site.project, "break", block)
    layers = [f"--{path.stem}={path}" for path in sorted(site.folder.glob("*.tif"))]
    search = {"length": 200, "width": 30, "search_fires": 20, "fires": 10, "anchors": "none", **WEATHER}
    site.commands = {
        "import": ["import", "new.gpkg", *layers],
        "replace": ["import", "p.gpkg", "--replace", *layers],
        "add": ["import", "p.gpkg", "--roads", site.line],
        "plan": ["plan", "p.gpkg", "break", site.line, "--replace", "--width=20"],
        "grow": ["grow", "p.gpkg", "--years=8", "--every=4"],
        "run": ["run", "p.gpkg", *words_of({"ignite": site.point((-100, 100)), "out": "out", **WEATHER})],
        "compare": ["compare", "p.gpkg", *words_of({"fires": 100, "out": "out", **WEATHER})],
        "optimize": ["optimize", "p.gpkg", "best", *words_of({"out": "out", **search})],
    }
    site.before = site.folder / "before"
    site.before.mkdir()
    shutil.copy(site.project, site.before / "p.gpkg")
    backburn(*site.commands["compare"], "--seed=2", cwd=site.before)
    return site


@pytest.fixture
def folder(site, tmp_path):
    return shutil.copytree(site.before, tmp_path / "work")


def rows_of(project):
    """A digest of each table, less what the clock decides."""
    if not project.exists():
        return None
    with closing(sqlite3.connect(project)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sql.execute("PRAGMA foreign_key_check").fetchall() == []
        digests = {}
        for (table,) in sql.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [row[1] for row in sql.execute(f"PRAGMA table_info([{table}])")]
            wanted = ", ".join(f"[{name}]" for name in columns if name not in CLOCKED)
            rows = sql.execute(f"SELECT {wanted} FROM [{table}]").fetchall()
            digests[table] = hashlib.sha256(repr(rows).encode()).digest()
        return digests


def results_of(out):
    files = {path.relative_to(out): path for path in out.rglob("*") if path.is_file()}
    seed = json.loads((out / "summary.json").read_text())["seed"]
    return seed, {name: name.suffix in (".tif", ".csv") and path.read_bytes() for name, path in files.items()}


def state_of(folder):
    return [rows_of(folder / "p.gpkg"), rows_of(folder / "new.gpkg"), results_of(folder / "out")]


def litter(folder):
    return sorted({path.name for path in folder.iterdir()} - {"p.gpkg", "new.gpkg", "out"})


def start(backburn, words, folder, **options):
    return subprocess.Popen([backburn.program, *map(str, words)], cwd=folder, **options)


def wait_for_writing(process, folder):
    """Until there is a journal, or a workspace with more in it than its lock."""
    while process.poll() is None:
        for place, _, files in os.walk(folder):
            if set(files) - {"lock"} if ".backburn-partial" in place else "p.gpkg-journal" in files:
                return
        time.sleep(0.0005)


def rehearse(backburn, words, folder):
    """The state that a command leaves, the seconds that it takes, and those that it writes for."""
    started = time.monotonic()
    with start(backburn, words, folder, **QUIET) as process:
        wait_for_writing(process, folder)
        writing = time.monotonic()
        while process.poll() is None and litter(folder):
            time.sleep(0.0005)
        written = time.monotonic()
    ended = time.monotonic()
    assert process.returncode == 0
    return state_of(folder), ended - started, 1.1 * (written - writing)


def test_a_kill_at_any_moment_leaves_the_change_whole_or_absent(backburn, site, tmp_path):
    chance, landed = random.Random(1), Counter()
    inputs, before = contents(site.folder), state_of(site.before)
    names = ["import", "replace", "plan", "grow", "compare"]
    rehearsed = {
        name: rehearse(backburn, site.commands[name], shutil.copytree(site.before, tmp_path / name))
        for name in names
    }
    for kill in range(KILLS):
        name = names[kill % len(names)]
        words, (after, whole_s, writing_s) = site.commands[name], rehearsed[name]
        folder = shutil.copytree(site.before, tmp_path / "killed")
        with start(backburn, words, folder, **QUIET) as process:
            is_aimed = chance.random() < 0.8  # or most would land while the libraries load
            if is_aimed:
                wait_for_writing(process, folder)
            time.sleep(chance.random() * (writing_s if is_aimed else whole_s))
            process.kill()
        was_writing = bool(litter(folder))
        backburn("info", "p.gpkg", cwd=folder)
        state = state_of(folder)
        for found, *allowed in zip(state, before, after, strict=True):
            assert found in allowed, (kill, name)
        assert state[0] == before[0] or state == after  # a record never lacks its results
        landed[name, "while writing" if was_writing else "after" if state == after else "before"] += 1
        if state != after:
            backburn(*words, cwd=folder)
            assert state_of(folder) == after and litter(folder) == [], (kill, name)
        shutil.rmtree(folder)
    print(sorted(landed.items()))
    assert contents(site.folder) == inputs


@pytest.mark.parametrize("name", ["import", "replace", "add", "plan", "grow", "compare", "optimize"])
def test_a_full_disk_changes_nothing(backburn, site, folder, name):
    limit = (resource.RLIMIT_FSIZE, (10_000, 10_000))
    done = backburn(*site.commands[name], status=1, cwd=folder, preexec_fn=lambda: resource.setrlimit(*limit))
    assert "room" in done.stderr
    assert state_of(folder) == state_of(site.before) and litter(folder) == []


@contextmanager
def held_up(backburn, words, folder):
    """Holds a command at its first lines of progress, by a pipe that is all but full. Then lets it finish."""
    reading, writing = os.pipe()
    filler = fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096) - 110
    os.write(writing, b" " * filler)
    words = [*words, "--progress", "--json"]
    with open(reading) as errors, start(
        backburn, words, folder, stdout=subprocess.PIPE, stderr=writing
    ) as it:
        os.close(writing)
        while it.poll() is None and fcntl.ioctl(reading, termios.FIONREAD, bytes(4)) == struct.pack(
            "i", filler
        ):
            time.sleep(0.005)
        try:
            yield it
        finally:
            it.message, it.report = errors.read(), it.stdout.read()


@pytest.mark.parametrize("name", ["replace", "grow", "optimize"])
def test_ctrl_c_changes_nothing(backburn, site, folder, name):
    with held_up(backburn, site.commands[name], folder) as process:
        process.send_signal(signal.SIGINT)
    assert process.returncode == 1 and "nothing was changed" in process.message
    assert state_of(folder) == state_of(site.before) and litter(folder) == []


def reader_of(project):
    """Its lock lets a change begin, but not finish."""
    reader = sqlite3.connect(project, isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM runs").fetchall()
    return closing(reader)


def test_a_reader_is_met_before_any_work(backburn, site, folder):
    with reader_of(folder / "p.gpkg"):
        processes = [
            start(backburn, [*site.commands[name], "--progress"], folder, stderr=subprocess.PIPE, text=True)
            for name in ("replace", "grow", "compare", "optimize")
        ]
        messages = [process.communicate()[1] for process in processes]
    for process, message in zip(processes, messages, strict=True):
        assert process.returncode == 1 and "locked by another program" in message
        assert "progress:" not in message
    assert state_of(folder) == state_of(site.before) and litter(folder) == []


def locked_out(backburn, words, folder):
    reader = sqlite3.connect(folder / "p.gpkg", isolation_level=None)
    with closing(reader), held_up(backburn, words, folder) as process:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM runs").fetchall()
    return process


@pytest.mark.parametrize("name", ["run", "compare"])
def test_a_late_lock_costs_the_record_but_not_the_results(backburn, site, folder, name):
    process = locked_out(backburn, site.commands[name], folder)
    summary = json.loads((folder / "out" / "summary.json").read_text())
    assert process.returncode == 0 and summary == json.loads(process.report)
    assert "not recorded" in summary["warnings"][-1] and summary.get("run_id") is None
    assert rows_of(folder / "p.gpkg") == rows_of(site.before / "p.gpkg") and litter(folder) == []


def test_a_late_lock_leaves_a_proposal_in_a_file(backburn, site, folder):
    words = [*site.commands["optimize"], "--action=fuel", "--fuel-model=181", "--cost-per-ha=7"]
    process = locked_out(backburn, words, folder)
    (breaks,) = folder.glob("p.gpkg.proposal-*/breaks.gpkg")
    assert process.returncode == 1 and str(breaks.relative_to(folder)) in process.message
    assert "best" in (folder / "out" / "plans.csv").read_text()
    assert rows_of(folder / "p.gpkg") == rows_of(site.before / "p.gpkg")
    backburn("plan", folder / "p.gpkg", "kept", breaks)
    backburn(*words, cwd=folder)
    rows = query(folder / "p.gpkg", "SELECT * FROM treatments ORDER BY id")
    kept, best = ([(row[1], *row[3:]) for row in rows if row[2] == plan] for plan in ("kept", "best"))
    assert kept == best != []


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_program_that_has_the_project_open_sees_it_replaced(backburn, site, folder, mode):
    (folder / "p.gpkg").rename(folder / "real.gpkg")
    (folder / "p.gpkg").symlink_to("real.gpkg")
    with closing(sqlite3.connect(folder / "real.gpkg", isolation_level=None)) as qgis:
        qgis.execute(f"PRAGMA journal_mode = {mode}")
        qgis.execute("UPDATE treatments SET cost_per_ha = 7")
        backburn(*site.commands["replace"], cwd=folder)
        assert qgis.execute("SELECT * FROM treatments").fetchall() == []
        qgis.execute("INSERT INTO climate (rain_mm) VALUES (300)")
    assert query(folder / "p.gpkg", "SELECT rain_mm FROM climate") == [(300,)] and rows_of(folder / "p.gpkg")


def test_of_two_imports_under_one_name_the_first_to_finish_stays(backburn, site, folder):
    with held_up(backburn, site.commands["import"], folder) as slow:
        backburn(*site.commands["import"], "--roads", site.line, cwd=folder)
    assert slow.returncode == 1 and "meanwhile" in slow.message
    assert query(folder / "new.gpkg", "SELECT count(*) FROM roads") == [(1,)] and litter(folder) == []


def test_a_users_own_layers_survive_every_command(backburn, site, folder):
    project = str(folder / "p.gpkg")
    gdal.VectorTranslate(project, str(site.line), accessMode="update", layerName="my 'line'")
    options = ["APPEND_SUBDATASET=YES", "RASTER_TABLE=my_dem"]
    gdal.Translate(project, str(site.folder / "dem.tif"), format="GPKG", creationOptions=options)
    before = rows_of(folder / "p.gpkg")
    for name in ("add", "plan", "run", "compare", "optimize", "grow"):
        backburn(*site.commands[name], cwd=folder)
    backburn("grow", project, "--forget")
    assert "'my 'line'', 'my_dem'." in backburn(*site.commands["replace"], status=1, cwd=folder).stderr
    after = rows_of(folder / "p.gpkg")
    for table in ("my 'line'", "my_dem", "gpkg_contents", "gpkg_2d_gridded_tile_ancillary"):
        assert after[table] == before[table]

"""Fixtures for the tests that drive the built program as a user would."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from import_files import SHAPE, plane, stripes, write

ROOT = Path(__file__).resolve().parents[2]
# `./dev test` gives these the sanitized program: most that read users' files, and some of each command's.
SANITIZED = re.compile(
    r"test_(import_(?!sites).*|behave|compare_fires|formats|inventories|perimeter_formats|plan|project"
    r"|rerun|run|run_coupled|run_refusals|score|sounding|weather_files)"
)
LONGEST = {"test_compare", "test_grow", "test_optimize", "test_view_pictures"}

# A shell ignores Ctrl-C in a background job, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Backburn:
    def __init__(self, program):
        self.program = program

    def __call__(self, *args, status=0, **options):
        """Runs the program and checks its exit status."""
        done = subprocess.run([self.program, *map(str, args)], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def refuses(self, *args, status=1):
        """The message of a command that must fail."""
        return self(*args, status=status).stderr


@pytest.fixture(scope="module")
def backburn(request):
    sanitized = SANITIZED.fullmatch(request.path.stem) and os.environ.get("BACKBURN_SANITIZED_PROGRAM")
    return Backburn(sanitized or os.environ.get("BACKBURN_PROGRAM", str(ROOT / "build" / "backburn")))


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)


@pytest.fixture(scope="session")
def reference():
    """The folder that holds data/ and reference/: real files, which are not part of the repository."""
    folder = os.environ.get("BACKBURN_REFERENCE_DATA")
    if not folder:
        pytest.skip("BACKBURN_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def among_grass_rasters(tmp_path, monkeypatch):
    """Works in an empty folder with a dem.tif and a fuel.tif."""
    monkeypatch.chdir(tmp_path)
    write("dem.tif", plane(SHAPE))
    write("fuel.tif", stripes(102))

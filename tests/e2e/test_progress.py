"""`--progress`, which other programs read."""

import json
import re

from run_site import Site


def test_progress_is_whole_lines_on_stderr_and_only_when_asked_for(backburn, tmp_path):
    site = Site(backburn, tmp_path)
    assert "progress" not in backburn(*site.front(tmp_path / "out")).stderr
    done = backburn(*site.front(tmp_path / "out"), "--progress", "--json")
    assert json.loads(done.stdout)["burned_ha"] > 0
    lines = [line for line in done.stderr.split("\n")[:-1] if not line.startswith("warning: ")]
    steps = [re.fullmatch(r"progress: (\d+) ([a-z ]+)", line).groups() for line in lines]
    burning = [int(percent) for percent, stage in steps if stage == "burning"]
    assert len(burning) > 3 and burning == sorted(set(burning)) and burning[-1] <= 100
    assert steps[-1] == ("100", "saving")

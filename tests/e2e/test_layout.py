"""The rules of docs/code.md for what may include what."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

from conftest import ROOT

CORE = ("include", "gpu", "src/forest", "src/town", "src/plan", "src/sim")


def folders_used():
    used = defaultdict(set)
    for top in ("include", "gpu", "src", "gis", "db", "viewer"):
        for path in (ROOT / top).rglob("*.[ch]"):
            text = path.read_text().replace('#include "backburn/', '#include "include/backburn/')
            folder = path.parent.relative_to(ROOT)
            used[str(folder)] |= {str(Path(name).parent) for name in re.findall('#include "(.*)"', text)}
            used[str(folder)].discard(str(folder))
    return used


def test_folders_depend_one_way():
    order = list(TopologicalSorter(folders_used()).static_order())  # raises CycleError, with the cycle
    assert order.index("gpu/front") < order.index("src/workflow/run") < order.index("viewer")


def test_the_models_use_only_each_other_and_their_tables():
    used = {other for folder, others in folders_used().items() if folder.startswith(CORE) for other in others}
    assert {folder for folder in used if not folder.startswith(CORE)} == {"data"}

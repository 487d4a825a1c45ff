"""The table of known faults in tests/README.md names tests that exist."""

import re
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]


def test_every_test_in_the_table_exists():
    named = re.findall(r"`(\S+)::(\S+)`", (TESTS / "README.md").read_text())
    assert len(named) > 34
    for file, name in named:
        assert re.search(rf"(def |RUN\(){name}\(", (TESTS / file).read_text()), (file, name)

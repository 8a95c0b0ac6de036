"""The published right answers, for databases that agy and Google's engines wrote."""

import json
import subprocess
import sys

import pytest

from tests.rig.home import snapshot
from tests.rig.shared import SHARED, needs_shared, reference

pytestmark = needs_shared


def published():
    """The table in the reference data's README: calls, four token counts, and the last context."""
    readme = SHARED / "conversations" / "README.md"
    rows = (
        [line.split("|")[1:8] for line in readme.read_text().splitlines() if line.startswith("| `")]
        if SHARED.is_dir()
        else []
    )
    return {row[0].strip(" `"): [cell.strip().replace(",", "") for cell in row[1:]] for row in rows}


def show(home, name):
    return home.json("show", home.add(reference(name)[0]).stem[:8])


@pytest.mark.parametrize("name", published())
def test_totals_and_context(home, name):
    *counts, context = published()[name]
    paths = [home.add(path) for path in reference(name)]
    before = snapshot(home.root)
    report = home.json("report")
    assert [report["totals"][key] for key in ("calls", "input", "cache_read", "output", "thinking")] == [
        *map(int, counts)
    ]
    assert report["totals"]["compactions"] == {"two-compactions": 2, "older-engine": 11}.get(name, 0)
    assert (report["totals"]["conversations"], report["skipped"]) == (len(paths), [])
    for path in paths:
        shown = home.json("show", path.stem)
        if context == "no limit recorded":
            assert (shown["context"]["limit"], shown["context"]["assumed_limit"]) == (None, 128_000)
            assert shown["context"]["used"] > 17_000
        else:
            assert f"{shown['context']['used']} / {shown['context']['limit']}" == context
        assert shown["compacting"] == (name == "mid-compaction")
        assert [finding["step"] for finding in shown["findings"]] == [12] * (name == "verify-loop")
        assert shown["truncations"] == []
    assert snapshot(home.root) == before


def test_compactions_and_the_cache_miss(home):
    shown = show(home, "two-compactions")
    served = json.loads((SHARED / "conversations" / "two-compactions" / "served.json").read_text())
    costs = [row["input"] + row["cache_read"] + row["output"] for row in served if row["kind"] == "summary"]
    assert [(c["step"], c["before"], c["after"], c["tokens"]) for c in shown["compactions"]] == [
        (37, 246_464, 15_931, costs[0]),
        (74, 249_001, 15_931, costs[1]),
    ]
    assert [miss["step"] for miss in shown["cache_misses"]] == [25]


def test_a_summary_that_was_never_applied_is_no_compaction(home):
    assert [c["step"] for c in show(home, "older-engine")["compactions"]] == list(range(9, 100, 9))


def test_generated_history(home):
    script = SHARED / "tools" / "make_history.py"
    subprocess.run([sys.executable, script, home.root.parent, "--scale", "0.12", "--seed", "7"], check=True)
    assert home.json("report")["totals"] == json.loads((home.root.parent / "expected.json").read_text())

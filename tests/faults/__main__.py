"""Runs every fault test at full size, and prints what each one counted. Arguments go to pytest."""

import os
import sys

import pytest

ELSEWHERE = (
    "tests/checkpoints/test_faults.py",
    "tests/continuity/test_hook.py::test_a_killed_hook_leaves_its_work_to_the_next",
    "tests/conversations/test_files.py",
    "tests/driving/test_leftovers.py",
    "tests/ledger/test_faults.py",
    "tests/ui/test_parking.py",
)

os.environ["FAULTS"] = "full"
sys.exit(pytest.main(["tests/faults", *ELSEWHERE, "--timeout=1800", "--dist=worksteal", "-rfEsP", *sys.argv[1:]]))

"""The reference data, which is other people's and so is kept outside the project."""

import os
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("AGYTUI_SHARED") or PROJECT.parent / "shared")
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not in ../shared")


def reference(name):
    return sorted((SHARED / "conversations" / name / "conversations").glob("*.db"))

"""How large the fault tests are: quick, unless FAULTS=full."""

import os

FULL = os.environ.get("FAULTS") == "full"


def sized(quick, full):
    return full if FULL else quick

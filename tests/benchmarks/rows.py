"""A row of the table: what is measured, beside what, and how it is judged."""

import statistics
from collections.abc import Awaitable, Callable
from typing import NamedTuple

Measure = Callable[..., Awaitable[float | dict[str, float]]]
"""Takes the `Bench`. Gives one figure, or several by name if a run yields more than one."""

# Measures give seconds, bytes, shares of 1 and counts.
UNITS = {"ms": 1000, "s": 1, "MB": 1e-6, "%": 100, "": 1}
OTHER = 100
"""The place of the rows that are measured only on request."""
HEAD = "| What | agytui | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"


class Row(NamedTuple):
    what: str
    ours: Measure
    baseline_name: str
    baseline: Measure
    target: float | None = None
    """The highest ratio, to two decimals, that passes."""
    unit: str = "ms"
    figure: str = ""
    """Which one, where a measure gives several. Rows of a module that have the same `ours` share their runs."""
    baseline_figure: str = ""
    """If it has another name. The baseline may be the same measure."""
    limit: float | None = None
    """In place of a target: the most that agytui's own figure may be, in the row's unit."""
    rounds: int = 9
    place: float = OTHER
    """Rows are printed in this order."""

    def line(self, results):
        mine, theirs = (
            self._median(results[self.ours], self.figure),
            self._median(results[self.baseline], self.baseline_figure or self.figure),
        )
        ratio = round(mine / theirs, 2) if theirs > 0 else None
        target = met = ""
        if self.limit is not None:
            target, met, ratio = f"≤ {self.limit:g} {self.unit}", "yes" if mine <= self.limit else "**no**", None
        elif self.target is not None:
            target, met = f"≤ {self.target:g}×", "yes" if ratio is not None and ratio <= self.target else "**no**"
        baseline = f"{self.baseline_name}: {self._amount(theirs)}"
        cells = self.what, self._amount(mine), baseline, "" if ratio is None else f"{ratio:.2f}×", target, met
        return f"| {' | '.join(cell.strip() for cell in cells)} |"

    def _median(self, runs, figure):
        return statistics.median(run[figure] if isinstance(run, dict) else run for run in runs) * UNITS[self.unit]

    def _amount(self, value):
        return f"{value:,.{0 if abs(value) >= 100 or not self.unit else 1 if abs(value) >= 10 else 2}f} {self.unit}"

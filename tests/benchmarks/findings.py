"""One row of the benchmark's tables, and the targets that it is held to."""

from dataclasses import dataclass

import numpy as np

TABLE_HEAD = "| Work | Ours | Against | Ratio | Target | Verdict | Our peak memory |\n|---|--:|---|--:|---|---|--:|"
MB = 1e6


def seconds(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{1 if value < 0.1 else 0}f} ms"


def megabytes(value):
    return f"{value / MB:,.0f} MB"


@dataclass(frozen=True)
class Finding:
    work: str
    ours: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None  # None where there is no target, or nothing to judge.
    peak: float = 0
    fault: str = ""  # Why the figures cannot be trusted.

    def markdown(self):
        verdict = f"**FAULT: {self.fault}**" if self.fault else {True: "met", False: "**missed**", None: ""}[self.met]
        peak = megabytes(self.peak) if self.peak else ""
        return f"| {' | '.join((self.work, self.ours, self.against, self.ratio, self.target, verdict, peak))} |"


def faster(work, ours, label, theirs, factor, **more):
    """We should be at least `factor` times as fast."""
    ratio = theirs / ours
    against = f"{label}: {seconds(theirs)}"
    return Finding(work, seconds(ours), against, f"{ratio:.2f}× as fast", f"≥ {factor:g}×", ratio >= factor, **more)


def within(work, ours, label, theirs, factor, unit=seconds, **more):
    """We should take at most `factor` times as much."""
    ratio = ours / theirs
    against = f"{label}: {unit(theirs)}"
    return Finding(work, unit(ours), against, f"{ratio:.2f}× as much", f"≤ {factor:g}×", ratio <= factor, **more)


def at_most(work, ours, limit, unit=seconds, **more):
    return Finding(work, unit(ours), target=f"≤ {unit(limit)}", met=ours <= limit, **more)


def disagreement(ours, theirs, tolerance):
    """Nothing if every number agrees, relative to its size where that is above 1. NaN agrees with nothing."""
    ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
    if ours.shape != theirs.shape or not ours.size:
        return f"the answers have shapes {ours.shape} and {theirs.shape}"
    gap = np.max(np.abs(ours - theirs) / np.maximum(1, np.abs(theirs)))
    return "" if gap <= tolerance else f"the answers differ by {gap:.1e}, and {tolerance:.0e} is allowed"


def size(rows, columns):
    count = f"{rows / 1e6:g}M" if rows >= 1e6 else f"{rows / 1e3:g}k"
    return f"{count} × {columns}"


def allowed_memory(rows, columns):
    """Three times the design matrix, and 400 MB."""
    return 3 * rows * columns * 8 + 400 * MB

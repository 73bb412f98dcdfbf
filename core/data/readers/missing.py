"""The ways in which files spell a missing value."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from core.arrays import Bools
from core.data.readers.arrow import Text, among, matches, pick

USUAL_CODES = (
    *("", "na", "n/a", "n.a.", "n.a", "n/d", "<na>", "nan", "-nan", "nat", "null", "(null)", "<null>", "\\n"),
    *("?", "??", ".", "..", "...", "-", "--", "---", "–", "—", "(blank)"),
    *("#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)


def is_missing(trimmed: Text, codes: Sequence[str] = ()) -> Bools:
    return among(pc.utf8_lower(trimmed), [*USUAL_CODES, *(code.strip().lower() for code in codes)])


def labels_among_codes(distinct: Text) -> set[str]:
    """Spellings of missing that the column's other labels show to be labels: NA beside EU, Na beside Ca, - beside +."""
    others = pick(distinct, np.flatnonzero(~is_missing(distinct)))
    found = set()
    if len(others) and matches(others, "^[A-Za-z]{2}$").all() and matches(others, "^[A-Z]{2}$").mean() >= 0.5:
        found.add("NA")
    if among(others, ["+", "++"]).any():
        found |= {"-", "--"}
    if len(others) and matches(others, "^[A-Z][a-z]?$").all() and matches(others, "^[A-Z][a-z]$").any():
        found.add("Na")
    if len(others) == 1 and among(others, ["x", "X", "✓"]).all():
        found.add("-")
    return found


def numeric_codes(codes: Sequence[str]) -> list[float]:
    """The codes that are numbers, so that -99 also covers -99.0."""
    return [float(code.replace(",", ".")) for code in codes if re.fullmatch(r"\s*[-+]?\d+([.,]\d*)?\s*", code)]

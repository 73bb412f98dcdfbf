"""Spots a predictor that gives the response away on its own."""

import numpy as np

from core.arrays import Array, Ints
from core.data.dataset import Dataset
from core.design import Design
from core.fixes import drop_predictor
from core.notes import Note, warning

FEWEST_ROWS = 20  # With fewer, a perfect split is easily chance.
SAMPLE_ROWS = 2_000
TOLERATED = 0.005  # The share of any class that may contradict the split.


def leakage_notes(design: Design, data: Dataset) -> tuple[Note, ...]:
    if design.total < FEWEST_ROWS:
        return ()
    # A sample of each class clears almost every predictor without a pass over all rows.
    by_class = [np.flatnonzero(design.y == code) for code in range(len(design.classes))]
    sample = np.concatenate([rows[:: max(1, len(rows) // SAMPLE_ROWS)] for rows in by_class])
    notes = []
    for variable in design.encoding.variables:
        gives_away = _ranges_are_apart if variable.numeric else _levels_are_pure
        values = data[variable.name].values
        if gives_away(values[design.rows[sample]], design.y[sample]) and gives_away(values[design.rows], design.y):
            text = (
                f"{variable.name} alone gives {design.response} away. If it is recorded after the outcome, or made "
                "from it, this is leakage, and the model will not do as well on new cases."
            )
            notes.append(warning(text, drop_predictor(variable.name)))
    return tuple(notes)


def _ranges_are_apart(values: Array, y: Ints) -> bool:
    tails = [TOLERATED, 1 - TOLERATED]
    ranges = np.array([np.quantile(values[y == code], tails, method="nearest") for code in range(y.max() + 1)])
    ranges = ranges[np.argsort(ranges[:, 0])]
    return bool((ranges[:-1, 1] < ranges[1:, 0]).all())


def _levels_are_pure(codes: Array, y: Ints) -> bool:
    classes = int(y.max()) + 1
    table = np.bincount(codes * classes + y, minlength=(codes.max() + 1) * classes).reshape(-1, classes)
    contradicting = np.where(np.arange(classes) == table.argmax(axis=1)[:, None], 0, table).sum(axis=0)
    return bool((contradicting <= TOLERATED * table.sum(axis=0)).all())

"""Lets a result point at rows of the data, which the window then shows."""

from collections.abc import Callable
from dataclasses import dataclass

from core.analysis import Analysis
from core.arrays import Ints
from core.notes import Action


@dataclass(frozen=True)
class RowSelection:
    label: str  # Completes "Rows ...", as in "predicted Yes, truly No".
    find: Callable[[Analysis], Ints]  # Runs again when the project changes.
    judged: bool = False  # The rows are positions in `judged_data`, not in `data`.


def show_rows(selection: RowSelection) -> Action:
    return Action("Show these rows", command="show-rows", argument=selection)

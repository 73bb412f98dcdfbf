"""One key to the classes for a grid of small plots."""

from collections.abc import Sequence

from core.blocks import Cell, Table
from core.figures import class_color

_MOST_LEGEND_LETTERS = 30  # With more, a legend over each small plot would leave little of the plot.


def shared_key(classes: Sequence[str]) -> list[Table]:
    """Nothing if each plot has room for its own legend."""
    if len(classes) <= 3 and sum(map(len, classes)) <= _MOST_LEGEND_LETTERS:
        return []
    return [Table("", [Cell(name, color=class_color(code)) for code, name in enumerate(classes)], [])]

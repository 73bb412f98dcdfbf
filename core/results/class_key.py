"""One key to the classes for a grid of small plots."""

from collections.abc import Sequence

from core import wording
from core.blocks import Cell, Table
from core.figures import class_color


def shared_key(classes: Sequence[str]) -> list[Table]:
    """Nothing if each plot has room for its own legend."""
    if wording.few_and_short(classes):
        return []
    return [Table("", [Cell(name, color=class_color(code)) for code, name in enumerate(classes)], [])]

"""What a result is made of. The window, the report and the command line all show these same blocks.

Every string in a block is plain text. Whoever shows it escapes it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from core import wording
from core.figures import Color, Figure
from core.notes import Action, Edit, Note
from core.options import Option


@dataclass(frozen=True)
class Cell:
    """A cell that is more than text. One with a `value` is right-aligned, and is a number in a workbook."""

    text: str
    value: float | None = None
    _: KW_ONLY
    tip: str = ""
    strong: bool = False
    one_line: bool = False  # The window cuts it short sooner than wrap it, as suits a name that every row repeats.
    color: Color = ""  # A dot before the text, as in a legend.
    shade: Color = ""  # A tint behind it.
    action: Action | None = None


def cell(value: float, form: Callable[[float], str] = wording.number, **looks: Any) -> Cell:
    return Cell(form(value), float(value), **looks)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    headers: Sequence[str | Cell]
    rows: Sequence[Sequence[str | Cell]]
    _: KW_ONLY
    caption: str = ""
    wraps: bool = True  # If not, each row is one line, and the window scrolls the table sideways.
    selected: int | None = None
    select: Callable[[int], Edit] | None = None  # Makes the rows selectable.


def as_cell(content: str | Cell) -> Cell:
    return content if isinstance(content, Cell) else Cell(content)


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["body", "heading", "lead", "caption", "formula", "math"] = "body"  # Math is LaTeX, for paper.


@dataclass(frozen=True, eq=False)
class Field:
    option: Option
    value: Any
    edit: Callable[[Any], Edit]


@dataclass(frozen=True, eq=False)
class Controls:
    """Inputs and buttons, which only the window shows. They wrap in a line, or stand in a column as a form."""

    items: Sequence[Field | Action]
    column: bool = False


@dataclass(frozen=True, eq=False)
class Row:
    """Blocks side by side, each place holding one block or a stack of them."""

    places: Sequence["Block | Sequence[Block]"]
    widths: Sequence[int] = ()  # Relative; equal if none are given.

    @property
    def stacks(self) -> list[Sequence["Block"]]:
        return [place if isinstance(place, Sequence) else [place] for place in self.places]


Block = Table | Figure | Text | Note | Controls | Row


def flatten(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks in reading order, with rows opened out."""
    for block in blocks:
        if isinstance(block, Row):
            for stack in block.stacks:
                yield from flatten(stack)
        else:
            yield block

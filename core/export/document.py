"""What a report file is written from. The writers know nothing of projects, only of titled sections of blocks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.blocks import Block, Controls, Row, Table, Text, flatten
from core.figures import Figure


@dataclass(frozen=True, eq=False)
class Section:
    title: str  # Without one, the section runs on from the one before.
    blocks: Sequence[Block]
    subtitle: str = ""


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]
    footer: str = ""


@dataclass(frozen=True)
class Picture:
    """A figure as the renderer drew it. The size is that on the page, in CSS pixels; the PNG has more."""

    png: bytes
    width: int
    height: int


Pictures = Mapping[Figure, Picture]

PAGE_WIDTH = 660  # Of the text, in CSS pixels. It fits A4 and US Letter.
GUTTER = 20
TALLEST_FIGURE = 810

_MOUSE_HINT = re.compile(r"(^|(?<=\.) )(Drag|Click)[ ,].*?\.(?= |$)")


def printable(blocks: Iterable[Block]) -> list[Block]:
    """The blocks as they suit a page: nothing about the mouse, and side by side only where all are figures."""
    kept: list[Block] = []
    for block in blocks:
        parts = [_without_hints(part) for part in flatten([block]) if not isinstance(part, Controls)]
        if len(parts) > 1 and all(isinstance(part, Figure) for part in parts):
            if kept and isinstance(kept[-1], Row):  # Rows of three are paired off anew.
                parts[:0] = flatten([kept.pop()])
            kept += [Row(parts[start : start + 2]) for start in range(0, len(parts), 2)]
        else:
            kept += [part for part in parts if not isinstance(part, Text) or part.text]
    return kept


def _without_hints(block: Block) -> Block:
    if isinstance(block, Figure | Table):
        return replace(block, caption=_MOUSE_HINT.sub("", block.caption).strip())
    if isinstance(block, Text) and block.style == "caption":
        return replace(block, text=_MOUSE_HINT.sub("", block.text).strip())
    return block


def figure_size(figure: Figure, beside: bool = False) -> tuple[int, int]:
    """The size of a figure on the page, alone or beside another."""
    if beside:
        return (PAGE_WIDTH - GUTTER) // 2, min(max(figure.height, 270) + figure.room_for_names, TALLEST_FIGURE)
    least = 400 if figure.equal_scales else 300
    return PAGE_WIDTH, min(max(figure.height + figure.room_for_names, least), TALLEST_FIGURE)


def sized_figures(document: Document) -> Iterator[tuple[Figure, tuple[int, int]]]:
    for section in document.sections:
        for block in section.blocks:
            for part in flatten([block]):
                if isinstance(part, Figure):
                    yield part, figure_size(part, beside=isinstance(block, Row))

"""Sets the title and the sections of a report as strips."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from PySide6.QtCore import QRectF

from classifier_gui.export.strips import (
    BODY,
    CAPTION,
    HEADING,
    SUBHEADING,
    SUBTITLE,
    TITLE,
    Drawn,
    Fill,
    Plot,
    Strip,
    Type,
    paragraph,
)
from classifier_gui.export.table_strips import table_strips
from core.blocks import Block, Row, Table, Text, flatten
from core.export import paper
from core.export.document import GUTTER, PAGE_WIDTH, Document, Section, figure_size
from core.export.formulas import typeset
from core.figures import Figure
from core.notes import Note

_STYLES = {"body": BODY, "heading": SUBHEADING, "lead": Type(13), "caption": CAPTION}


def title_strips(document: Document) -> Iterator[Strip]:
    yield from paragraph(document.title, TITLE, 0, keep=True)
    yield from paragraph(document.subtitle, SUBTITLE, 4, keep=True)
    yield Strip(2, [Fill(QRectF(0, 0, PAGE_WIDTH, 2), paper.on_paper("accent"))], gap=12, keep=True)


def section_strips(section: Section, number: int) -> Iterator[Strip]:
    if section.title:
        indent = HEADING.width(str(number)) + 10
        heading = paragraph(section.title, HEADING, 28, keep=bool(section.blocks), left=indent)
        heading[0].marks.append(replace(HEADING, color="accent").label(str(number), 0))
        yield from heading
    yield from paragraph(section.subtitle, CAPTION, 0, keep=True)
    # A few words that lead into a section's first table or figure stay with it.
    leading = list(takewhile(lambda block: isinstance(block, Text | Note), section.blocks)) if section.title else []
    leads_in = (
        len(leading) < len(section.blocks) and sum(len(b.text) for b in leading if isinstance(b, Text | Note)) < 500
    )
    for index, block in enumerate(section.blocks):
        strips, after = list(_block_strips(block)), section.blocks[index + 1 : index + 2]
        for strip in strips:
            strip.keep |= leads_in and index < len(leading)
        if strips and any(isinstance(each, Text) and each.style == "caption" for each in after):
            strips[-1].keep |= not isinstance(block, Text)
        yield from strips


def _block_strips(block: Block) -> Iterator[Strip]:
    match block:
        case Table():
            yield from table_strips(block)
        case Figure() | Row():
            yield _figures([part for part in flatten([block]) if isinstance(part, Figure)], isinstance(block, Row))
        case Note():
            color = paper.NOTE_COLORS[block.level]
            yield from _panel(block.text, paper.on_paper(color, 0.07), paper.on_paper(color))
        case Text(style="formula"):
            yield from _panel(block.text, paper.on_paper("panel"), paper.on_paper("panel"))
        case Text(style="math"):
            formula = typeset(block.text)
            width, height = formula.fitted(PAGE_WIDTH, 0.85)
            area = QRectF((PAGE_WIDTH - width) / 2, 0, width, height)
            yield Strip(height, [Drawn(area, formula.svg(paper.on_paper("ink")))], gap=10)
        case Text():
            heading = block.style == "heading"
            yield from paragraph(block.text, _STYLES[block.style], 14 if heading else 8, keep=heading)


def _panel(text: str, background: str, edge: str) -> list[Strip]:
    strips = [Strip(6, gap=10, keep=True), *paragraph(text, BODY, 0, keep=True, left=13, right=10), Strip(6)]
    for strip in strips:
        # Each reaches under the next, so that no seam shows between them.
        height = strip.height + strip.keep
        strip.marks[:0] = Fill(QRectF(0, 0, PAGE_WIDTH, height), background), Fill(QRectF(0, 0, 3, height), edge)
    return strips


def _figures(figures: Sequence[Figure], beside: bool) -> Strip:
    """Figures side by side, with their titles and captions, as one strip."""
    sizes = [figure_size(figure, beside) for figure in figures]
    width, height = sizes[0][0], max(size[1] for size in sizes)
    titles = [SUBHEADING.wrap(figure.title, width) if figure.title else [] for figure in figures]
    captions = [CAPTION.wrap(figure.caption, width) if figure.caption else [] for figure in figures]
    top = SUBHEADING.leading * max(map(len, titles)) + 4
    strip = Strip(top + height + 4 + CAPTION.leading * max(map(len, captions)), gap=14)
    for index, figure in enumerate(figures):
        left = index * (width + GUTTER)
        strip.marks += [
            *(SUBHEADING.label(line, left, n * SUBHEADING.leading) for n, line in enumerate(titles[index])),
            Plot(QRectF(left, top, *sizes[index]), figure),
            *(
                CAPTION.label(line, left, top + height + 4 + n * CAPTION.leading)
                for n, line in enumerate(captions[index])
            ),
        ]
    return strip

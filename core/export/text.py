"""Blocks as plain text, for a terminal."""

import re
import textwrap
from collections.abc import Iterable

from core import wording
from core.blocks import Block, Table, Text, as_cell, flatten
from core.notes import Note

WIDTH = 100


def blocks_to_text(blocks: Iterable[Block]) -> str:
    """Figures and controls have no form in text, and are left out."""
    parts = []
    for block in flatten(blocks):
        if isinstance(block, Table):
            parts.append(_table(block))
        elif isinstance(block, Note):
            parts.append(_paragraph(f"{'Note' if block.level == 'info' else block.level.title()}: {note_text(block)}"))
        elif isinstance(block, Text):
            text = _paragraph(block.text)
            parts.append(f"{text}\n{'=' * min(len(text), WIDTH)}" if block.style == "heading" else text)
    return "\n\n".join(parts)


def note_text(note: Note) -> str:
    """The note, with the flags that would carry out its fixes."""
    flags = [fix.flag for fix in note.fixes if fix.flag]
    return _printable(f"{note.text} (Try: {wording.listing(flags, joiner='or')})" if flags else note.text)


def _printable(text: str) -> str:
    """Control characters in the user's data must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _paragraph(text: str) -> str:
    return "\n".join(textwrap.fill(_printable(line), WIDTH) for line in text.splitlines())


def _table(table: Table) -> str:
    rows = [[as_cell(content) for content in row] for row in table.rows]
    texts = [[_printable(as_cell(content).text) for content in row] for row in (table.headers, *rows)]
    columns = range(len(table.headers))
    widths = [max(len(row[index]) for row in texts) for index in columns]
    aligns = [str.rjust if any(row[index].value is not None for row in rows) else str.ljust for index in columns]
    lines = ["  ".join(aligns[index](row[index], widths[index]) for index in columns).rstrip() for row in texts]
    lines.insert(1, "  ".join("-" * width for width in widths))
    return "\n".join(filter(None, [_printable(table.title), *lines, _paragraph(table.caption)]))

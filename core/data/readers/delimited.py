"""Delimited text as blocks of cells.

The text is cut between records and the pieces are parsed side by side. Arrow parses a regular piece. One with ragged
rows, line breaks in cells or padded quotes goes to the csv module, so trouble slows only the piece that it is in.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core import wording
from core.data.dataset import Decimal
from core.data.readers.ahead import map_ahead
from core.data.readers.arrow import lengths
from core.data.readers.cells import Cells, head_of
from core.data.readers.footers import LABELLED_NOTE
from core.data.readers.numbers import looks_like_number
from core.data.readers.options import SEPARATORS, ReadOptions, Unreadable
from core.data.readers.separators import find_separator, split_rows
from core.data.readers.source import Source
from core.notes import Note, Refusal
from core.progress import checkpoint

PIECE_BYTES = 6 << 20
_HEAD_BYTES = 1 << 19
_LONGEST_RECORD = 64 << 20
_NO_SEPARATOR = "\x1f"
_GUARDED = '^="([^"]*)"$'  # Exports write ="007" so that Excel keeps the zeros.
# As R's write.table and MySQL write a quote within quotes. After a path such as "C:\\", the field would have ended.
_ESCAPED_QUOTE = re.compile(rb'"[^"\r\n]{0,200}(?<!\\)\\"(?![",;|\t\r\n]| ["\d]|$)')


@dataclass(frozen=True)
class _Piece:
    content: memoryview
    first_line: int
    line_count: int
    share_read: float
    has_quotes: bool = True
    unclosed: bool = False  # It starts with a quote that never closes. Faults in earlier pieces are reported first.


class DelimitedText:
    unit = "line"
    decimal: Decimal | None = None

    def __init__(self, source: Source, options: ReadOptions, preview: bool = False) -> None:
        """A preview reads only the first piece."""
        self.name, self.notes = source.name, source.notes
        self._source, self._preview = source, preview
        start, share = next(source.pieces(_HEAD_BYTES, _HEAD_BYTES), (b"", 1.0))
        if start.count(b"\0") > len(start) / 2 or len(re.findall(rb"[\x01-\x08\x0e-\x19]", start[:4096])) > 8:
            raise Unreadable(f"{self.name} is not a table in a format that can be opened.")
        self._backslashed = bool(_ESCAPED_QUOTE.search(start))
        if self._backslashed:
            self.notes.append(Note('\\" was read as a quote within a cell.'))
        text = self._tidied(start).decode(errors="replace")
        if share < 1:
            text = text[: max(text.rfind("\n"), text.rfind("\r")) + 1] or text
        declared = re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE)
        text = text[declared.end() :] if declared else text
        if re.match(r'\s*(<\?xml|<!doctype|<html|<table|%PDF|\{\s*"|\[\s*\{)', text, re.IGNORECASE):
            raise Unreadable(f"{self.name} holds JSON, HTML, XML or PDF, not delimited text. Export the table as CSV.")
        self.separator = options.separator or (declared[1] if declared else find_separator(text))
        self._separator = self.separator or _NO_SEPARATOR
        if len(self._separator) != 1 or not self._separator.isascii() or self._separator in '"\r\n':
            raise Refusal(f"“{self._separator}” cannot be a separator. Use one plain character, such as a comma.")
        if self.separator not in (None, ",", options.separator):
            word = next((f"{word}s" for word, mark in SEPARATORS.items() if mark == self.separator), None)
            self.notes.append(Note(f"Fields are separated by {word or f'“{self.separator}”'}."))
        self.head = head_of(split_rows(text, self._separator))
        self._guarded = '="' in text and any(re.match(_GUARDED, cell) for row in self.head for cell in row.cells)
        if self._guarded:
            self.head = [replace(row, cells=[re.sub(_GUARDED, r"\1", c) for c in row.cells]) for row in self.head]
            self.notes.append(Note('Cells such as ="007" were read as what stands between the quotes.'))
        self._padded = self._separator == " " or f'{self._separator} "' in text

    def blocks(self, first_line: int, width: int) -> Iterator[Cells]:
        # Many exports end every line with a separator that the header lacks.
        fields = max(width, len(self.head[len(self.head) // 2].cells))
        # Each column of each piece has a fixed cost, so wide tables are cut into larger pieces.
        pieces = self._pieces(first_line, PIECE_BYTES * min(3, 1 + width // 375))
        parse = partial(self._parse, width=width, fields=fields)
        return map_ahead(parse, islice(pieces, 1 if self._preview else None))

    def _tidied(self, content: bytes) -> bytes:
        return _without_lone_returns(content.replace(b'\\"', b'""') if self._backslashed else content)

    def _pieces(self, first_line: int, size: int) -> Iterator[_Piece]:
        rest, line = b"", 1
        for content, share in chain(self._source.pieces(min(size, _HEAD_BYTES), size), [(b"", 1.0)]):
            last = not content
            content = rest + content
            if last and content and not content.endswith(b"\n"):
                content += b"\n"
            content = self._tidied(content)
            start = 0
            while line < first_line and (after := content.find(b"\n", start) + 1):
                start, line = after, line + 1
            end = max(start, self._last_boundary(content, start))
            view, rest = memoryview(content)[start:end], content[end:]
            count = int(np.count_nonzero(np.frombuffer(view, np.uint8) == ord("\n")))
            if view:
                yield _Piece(view, line, count, share, has_quotes=content.find(b'"', start, end) >= 0)
            line += count
            if rest and (last or len(rest) > _LONGEST_RECORD):
                yield _Piece(memoryview(rest), line, 0, share, unclosed=True)
                return

    def _last_boundary(self, content: bytes, start: int) -> int:
        """The end of the last line that does not end inside quotes."""
        end = content.rfind(b"\n", start) + 1
        while (opening := self._open_quote(content, start, end)) is not None:
            end = content.rfind(b"\n", start, opening) + 1
        return end

    def _open_quote(self, content: bytes, start: int, end: int) -> int | None:
        """Where the quote is that is still open at `end`, if one is.

        Doubled quotes change nothing. Any other quote that does not start a field leaves the text outside quotes, so
        the search back can stop there; those that do start a field open and close in turn.
        """
        toggles = []
        while (last := content.rfind(b'"', start, end)) >= 0:
            end = last
            while end > start and content[end - 1] == ord('"'):
                end -= 1
            if (last - end) % 2 == 0:
                before = content[max(start, end - 20) : end]
                before = before.rstrip(b" " if self._padded and self._separator != " " else b"")
                if before and before[-1:] not in (b"\n", self._separator.encode()):
                    break
                toggles.append(end)
        return toggles[0] if len(toggles) % 2 else None

    def _parse(self, piece: _Piece, width: int, fields: int) -> Cells:
        if piece.unclosed:
            raise self._unclosed(piece.first_line)
        block = None if self._padded else self._parse_regular(piece, width, fields)
        block = replace(block or self._parse_irregular(piece, width), share_read=piece.share_read)
        if self._guarded:
            return replace(block, columns=[pc.replace_substring_regex(text, _GUARDED, r"\1") for text in block.columns])
        return block

    def _parse_regular(self, piece: _Piece, width: int, fields: int) -> Cells | None:
        types = {str(position): pa.string() for position in range(fields)}
        quote = '"' if piece.has_quotes else False  # Arrow is quicker when it need not look for one.
        is_ascii = np.frombuffer(piece.content, np.uint8).max() < 128
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(piece.content),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(piece.content) + 1, column_names=list(types)),
                pyarrow.csv.ParseOptions(delimiter=self._separator, quote_char=quote, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=types, check_utf8=not is_ascii),
            )
        except pa.ArrowInvalid:
            return None
        columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
        if len(table) != piece.line_count or any(lengths(text).any() for text in columns[width:]):
            return None
        return Cells(columns[:width], np.arange(piece.first_line, piece.first_line + len(table)))

    def _parse_irregular(self, piece: _Piece, width: int) -> Cells:
        try:
            text = str(piece.content, "utf-8")
        except UnicodeDecodeError as error:
            raise self._source.undecodable(error, piece.first_line) from None
        rows = split_rows(text, self._separator, piece.first_line)
        lines = text.split("\n") if '"' in text else []
        blocks = []
        while run := list(islice(rows, max(1, 20_000 // width))):
            checkpoint()
            for row in run:
                if lines and (breaks := "".join(row.cells).count("\n")):
                    index = row.line - piece.first_line
                    self._check_quotes(lines[index : index + breaks + 1], row.line)
                if len(row.cells) > width and piece.share_read == 1 and LABELLED_NOTE.match(row.cells[0]):
                    row.cells[:] = [f"{self._separator} ".join(row.cells)]
                if len(row.cells) > width and any(map(str.strip, row.cells[width:])):
                    raise Refusal(
                        f"Line {row.line} of {self.name} has {len(row.cells)} fields, but the table has "
                        f"{wording.plural(width, 'column')}. A cell that contains the separator needs quotes around it."
                    )
            short = tuple(row.line for row in run if 0 < len(row.cells) < width)
            blocks.append(replace(Cells.of(run, width), short_lines=short))
        return Cells.joined(blocks)

    def _check_quotes(self, lines: list[str], first_line: int) -> None:
        """A stray quote swallows lines up to the next one, which then fails to end its field; or they are all rows."""
        kinds = {tuple(map(looks_like_number, line.strip().split(self._separator))) for line in lines}
        if len(kinds) == 1 and len(pattern := kinds.pop()) > 1 and any(pattern):
            raise Refusal(
                f"Line {first_line} of {self.name} opens a quote that runs on to line {first_line + len(lines) - 1}, "
                "although each of those lines looks like a row. Remove or double the stray quotes."
            )
        text = io.StringIO("\n".join(lines))
        strict = csv.reader(text, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            list(strict)
        except csv.Error:
            raise self._unclosed(first_line) from None

    def _unclosed(self, line: int) -> Refusal:
        return Refusal(f"Line {line} of {self.name} opens a quote that is never closed.")


def _without_lone_returns(content: bytes) -> bytes:
    """Every line then ends in LF, so that lines can be counted. A CR at the very end may be half of a CRLF."""
    data = np.frombuffer(content, np.uint8)
    if b"\r" not in content or not ((data[:-1] == ord("\r")) & (data[1:] != ord("\n"))).any():
        return content
    whole = content.rstrip(b"\r")
    return whole.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n") + content[len(whole) :]

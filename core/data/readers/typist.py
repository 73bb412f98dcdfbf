"""The one typing step of text and workbooks: decides each column's kind and converts it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.arrays import Array, Ints
from core.data.dataset import Column, Dataset, Kind
from core.data.readers.arrow import Text, from_numpy, lengths, matches, pick, trim
from core.data.readers.batch import Batch, as_written
from core.data.readers.cells import Cells
from core.data.readers.conventions import Conventions
from core.data.readers.convert import Converter, quote
from core.data.readers.dates import look_like_dates
from core.data.readers.labels import identifier_note
from core.data.readers.margins import TextTable
from core.data.readers.missing import is_missing
from core.data.readers.numbers import are_bare_numbers, read_numbers
from core.data.readers.options import Ambiguous, ReadOptions
from core.data.readers.totals import stray_totals
from core.limits import require_memory
from core.notes import Note, Refusal, warning
from core.parallel import map_items
from core.progress import checkpoint, report

SAMPLE_ROWS = 2_000
STRAY_SHARE = 0.05  # Up to this share of words leaves a column numeric, whatever they are.
_MOSTLY = 0.8

Typed = tuple[Column | None, list[Note]]


class _Growing:
    """Numbers that arrive in blocks. Joining the blocks at the end would take twice the memory."""

    def __init__(self, expected: int) -> None:
        self._room = np.empty(expected + expected // 16)
        self.values = self._room[:0]

    def extend(self, block: Array) -> None:
        start, end = len(self.values), len(self.values) + len(block)
        if end > len(self._room):
            self._room = np.empty(end + end // 2)
            self._room[:start] = self.values
        self._room[start:end] = block
        self.values = self._room[:end]


class Typist:
    def __init__(self, table: TextTable, options: ReadOptions) -> None:
        self._table, self._options = table, options
        grid = table.grid
        settled = replace(options, decimal=options.decimal or grid.decimal)
        self._conventions = Conventions(table.names, self._blocks_again, settled, grid.unit, grid.separator)
        self._converters: dict[int, Converter] = {}
        self._first_block: list[Cells] = []

    def dataset(self) -> Dataset:
        """Columns that start as numbers are converted as they arrive, so that their text need not be kept."""
        table = self._table
        numbers: dict[int, _Growing] = {}
        texts: dict[int, list[Text]] = {}
        lines: list[Ints] = []
        for block in table.blocks():
            report(f"Reading {table.grid.name}", block.share_read * 0.9)
            if not lines:
                self._first_block = [block]
                rows = self._start(block)
                numbers = {index: _Growing(rows) for index in self._converters}
                texts = {index: [] for index in range(len(table.names)) if index not in numbers}
            lines.append(block.lines)
            map_items(partial(self._add_numbers, block), list(numbers.items()))
            for index, chunks in texts.items():
                chunks.append(block.columns[index])
        if surprises := [index for index in numbers if self._surprised(index)]:
            texts |= {index: [] for index in surprises}
            for block in table.blocks():
                for index in surprises:
                    texts[index].append(block.columns[index])
        report("Typing columns", 0.9)

        def finish(index: int) -> Typed:
            if index in texts:
                column, notes = self._type_whole(index, texts.pop(index), lines)
            else:
                column, notes = Column.numeric(table.names[index], numbers[index].values), []
            return self._judge(index, column, notes + self._converters[index].notes())

        typed = map_items(finish, range(len(table.names)))
        notes = [note for _, column_notes in typed for note in column_notes]
        if not (columns := tuple(column for column, _ in typed if column is not None)):
            raise Refusal(f"{table.grid.name} is empty: every cell is blank or missing.")
        return Dataset(
            table.grid.name, columns, (*self._file_notes(), *stray_totals(columns), *notes), self._conventions.style()
        )

    def batches(self) -> Iterator[Batch]:
        """Each column keeps the kind that it was given, or else the one that the first block suggests."""
        table, names = self._table, self._table.names
        for count, block in enumerate(table.blocks()):
            report(f"Reading {table.grid.name}", block.share_read)
            if count == 0:
                self._first_block = [block]
                for index, name in enumerate(names):
                    if kind := self._options.kind_of(name):
                        self._converter(index, kind)
                    elif not self._options.kinds:
                        self._type_whole(index, [block.columns[index]], [block.lines])
                        self._converter(index, self._converters[index].kind)
            columns = map_items(partial(self._block_column, block), range(len(names)))
            notes = [note for converter in self._converters.values() for note in converter.notes()]
            data = Dataset(table.grid.name, tuple(columns), (*self._file_notes(), *notes), self._conventions.style())
            yield Batch(pa.Table.from_arrays(block.columns, names=names), data)

    def _blocks_again(self) -> Iterator[Cells]:
        """The first block nearly always settles a convention, and then the file is not opened a second time."""
        yield from self._first_block
        yield from islice(self._table.blocks(), len(self._first_block), None)

    def _block_column(self, block: Cells, index: int) -> Column:
        if index not in self._converters:
            return as_written(self._table.names[index], block.columns[index])
        return self._converters[index].column([(block.columns[index], block.lines)])

    def _converter(self, index: int, kind: Kind) -> Converter:
        self._converters[index] = Converter(self._table.names[index], kind, self._options, self._conventions)
        return self._converters[index]

    def _start(self, block: Cells) -> int:
        """Set up the columns that start as numbers, and estimate the rows of the whole table."""
        rows = int(len(block) / max(block.share_read, 1e-9))
        require_memory(rows * len(block.columns) * 8, f"Opening {self._table.grid.name}")
        for index, name in enumerate(self._table.names):
            checkpoint()
            if (self._options.kind_of(name) or self._guess(block.columns[index][:200])[0]) is Kind.NUMERIC:
                self._converter(index, Kind.NUMERIC)
        return rows

    def _add_numbers(self, block: Cells, column: tuple[int, _Growing]) -> None:
        index, numbers = column
        numbers.extend(self._converters[index].values(block.columns[index], block.lines))

    def _surprised(self, index: int) -> bool:
        """Whether later rows cast doubt on a column that started as numbers."""
        converter = self._converters[index]
        doubted = converter.codes.count or converter.unread.count > 1
        return bool(doubted) and not self._options.kind_of(converter.name)

    def _type_whole(self, index: int, chunks: list[Text], lines: list[Ints]) -> tuple[Column, list[Note]]:
        name = self._table.names[index]
        blocks = list(zip(chunks, lines, strict=True))
        if hinted := self._options.kind_of(name):
            return self._converter(index, hinted).column(blocks), []
        kind, doubt = self._guess(_spread_sample(chunks))
        notes = [warning(f"“{name}” was read as text, because {doubt}.")] if doubt else []
        if kind in (Kind.NUMERIC, Kind.DATE):
            converter = self._converter(index, kind)
            try:
                column = converter.column(blocks)
            except Ambiguous:
                if not self._options.kinds:
                    raise
                # A column that the model does not know must not stand in the way of scoring.
                return self._converter(index, Kind.IDENTIFIER).column(blocks), []
            if not converter.codes.count:
                return column, notes
            code, line = next(iter(converter.codes.first_lines.items()))
            why = f"it holds codes such as {quote(code)} ({self._conventions.unit} {line})"
            return self._converter(index, Kind.IDENTIFIER).column(blocks), [identifier_note(name, why)]
        converter = self._converter(index, Kind.CATEGORICAL)
        labels = converter.labels(chunks)
        if why := labels.why_identifiers():
            converter.kind = Kind.IDENTIFIER
            notes.append(identifier_note(name, why))
        return converter.from_labels(labels), notes

    def _guess(self, sample: Text) -> tuple[Kind | None, str]:
        """Numeric, date, or None for text; and for text that is largely numbers, a clause that says why."""
        if are_bare_numbers(sample) and self._conventions.decimal(sample) == ".":
            return Kind.NUMERIC, ""
        sample = trim(sample)
        sample = pick(sample, np.flatnonzero(~is_missing(sample, self._options.missing)))
        if not len(sample):
            return None, ""
        values = read_numbers(sample, ".").values
        if np.isnan(values).any():
            either = ~np.isnan(values) | ~np.isnan(read_numbers(sample, ",").values)
            if either.mean() < 0.5:
                dates = look_like_dates(sample)
                return Kind.DATE if dates.mean() >= _MOSTLY or _one_stray(~dates) else None, ""
        if (decimal := self._conventions.decimal(sample)) != ".":
            values = read_numbers(sample, decimal).values
        unread = np.isnan(values)
        if not unread.any():
            return Kind.NUMERIC, ""
        words = pick(sample, np.flatnonzero(unread))
        distinct = len(np.unique(values[~unread]))
        measured = distinct > min(10, np.count_nonzero(~unread) / 2)
        # Among a few whole numbers, a repeated 3+ or 4a is one more level.
        graded = not measured and len(words) > 1 and matches(words, "[0-9]").all()
        few = unread.mean() <= STRAY_SHARE or _one_stray(unread)
        if (few and not graded) or (measured and unread.mean() < 0.5 and len(pc.unique(words)) <= 5):
            return Kind.NUMERIC, ""
        return None, f"too many of its cells are not numbers in this file's style, such as {quote(words[0].as_py())}"

    def _judge(self, index: int, column: Column, notes: list[Note]) -> Typed:
        """Leave out an unnamed column that is empty or only numbers the rows."""
        empty = not self._converters[index].unread.count and column.missing_count == len(column)
        if index in self._table.unnamed and not self._options.kind_of(column.name):
            if empty:
                return None, [Note(f"Column {index + 1} is empty and has no name, and was left out.")]
            if index == 0 and self._table.has_header and _numbers_rows(column):
                return None, [Note("The first column has no name and holds row numbers, and was left out.")]
            if self._table.has_header:
                notes = [Note(f"Column {index + 1} has no name, and was named “{column.name}”."), *notes]
        return column, [*notes, Note(f"“{column.name}” has no values.")] if empty else notes

    def _file_notes(self) -> list[Note]:
        notes = [*self._table.notes(), *self._conventions.notes]
        converters = [self._converters[index] for index in sorted(self._converters)]
        if spellings := dict.fromkeys(cell for converter in converters for cell in converter.missing_spellings):
            where = wording.listing(f"“{converter.name}”" for converter in converters if converter.missing_spellings)
            notes.append(Note(f"Read as missing: {wording.listing(map(quote, spellings))}, in {where}."))
        return notes


def _one_stray(strays: Array) -> bool:
    return np.count_nonzero(strays) == 1 and len(strays) > 2


def _numbers_rows(column: Column) -> bool:
    if column.kind is not Kind.NUMERIC:
        return False
    values = column.values
    return bool((values >= 0).all() and (values % 1 == 0).all() and (np.diff(np.sort(values)) > 0).all())


def _spread_sample(chunks: Sequence[Text]) -> Text:
    """Filled cells from all through the column. They are drawn at random, lest they keep step with a pattern."""
    filled = [np.flatnonzero(lengths(chunk)) for chunk in chunks]
    share = SAMPLE_ROWS / max(1, sum(map(len, filled)))
    if share < 1:
        random = np.random.default_rng(0)
        filled = [random.choice(rows, int(np.ceil(len(rows) * share)), replace=False) for rows in filled]
    return pa.concat_arrays([chunk.take(from_numpy(rows)) for chunk, rows in zip(chunks, filled, strict=True)])

"""What the tests of the readers share."""

from core.data.dataset import Kind
from core.data.reading import ReadOptions, read_pasted


def read(text, **options):
    return read_pasted(text, ReadOptions(**options))


def contents(data):
    """Each column's cells: floats for numbers, text for the rest, and None for missing."""
    return {column.name: values(column) for column in data.columns}


def values(column):
    missing = column.missing()
    show = (lambda row: float(column.values[row])) if column.kind is Kind.NUMERIC else column.text
    return [None if missing[row] else show(row) for row in range(len(column))]


def said(data):
    return " ".join(note.text for note in data.notes)

"""Chooses one table from a file that holds several."""

from collections.abc import Callable

from core import wording
from core.data.dataset import label_key
from core.data.readers.options import Ambiguous
from core.notes import Note, Refusal

_CLEAR_LEAD = 3  # A table with this many times the cells of any other is the data; the rest are notes and summaries.


def choose_sheet(
    file: str, noun: str, names: list[str], shape: Callable[[str], tuple[int, int]], wanted: str | None
) -> tuple[str, list[Note]]:
    """`shape` gives a table's rows and columns, and is called for the chosen one at least."""
    if wanted is not None:
        by_key = {str(n): name for n, name in enumerate(names, 1)} | {label_key(name): name for name in names}
        chosen = wanted if wanted in names else by_key.get(label_key(wanted))
        if chosen is None:
            raise Refusal(f"{file} has no {noun} “{wanted}”. {wording.suggestion(wanted, names)}")
        shape(chosen)
        return chosen, [Note(f"The {noun} “{chosen}” was read.")] if len(names) > 1 else []
    shapes = {name: shape(name) for name in names}
    sizes = {name: rows * columns for name, (rows, columns) in shapes.items() if rows}
    if not sizes:
        raise Refusal(f"{file} is empty: it has no {noun} with data on show.")
    tables = {name: size for name, size in sizes.items() if min(shapes[name]) > 1} or sizes
    chosen = max(tables, key=tables.__getitem__)
    # Tables of one width are often parts of one data set, however they differ in length.
    rivals = [
        n for n, size in tables.items() if size * _CLEAR_LEAD > tables[chosen] or shapes[n][1] == shapes[chosen][1] > 3
    ]
    if len(rivals) > 1:
        listed = wording.listing((f"“{name}”" for name in rivals), 12)
        choices = [(f"Read “{name}”", f'"{name}"') for name in rivals[:4]]
        raise Ambiguous(f"{file} has several {noun}s of data: {listed}. Choose one.", "sheet", *choices)
    others = wording.listing(f"“{name}”" for name in names if name != chosen)
    return chosen, [Note(f"The {noun} “{chosen}” was read, and not {others}.")] if others else []

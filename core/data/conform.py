"""Makes a new table look like the one that a model was trained on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core import wording
from core.data.dataset import Column, Dataset, Kind, Style, label_key
from core.data.kinds import as_kind, cell_texts, with_levels_first
from core.notes import Note, Refusal

_NUMBER = re.compile(r"[-+]?(\d{1,15}\.?\d*|\.\d+)([eE][-+]?\d+)?")
_REPEAT = re.compile(r" \(\d+\)$")  # What the reader adds to a name that the header repeats.


def conform(data: Dataset, template: Dataset, names: Sequence[str] | None = None, optional: bool = False) -> Dataset:
    """The template's columns, or the named ones, found in `data` whatever their case, and given the template's kinds.

    An absent column is refused, or left out if `optional`. It is never filled in.
    """
    by_key, known = defaultdict(list), set(map(label_key, template.names))
    for column in data.columns:
        key = label_key(column.name)
        by_key[key if key in known or optional else _REPEAT.sub("", key)].append(column)
    columns, notes = [], list[Note]()
    for wanted in (template if names is None else template.select(names)).columns:
        found = by_key[label_key(wanted.name)]
        if any(column.name != wanted.name and column.name in template for column in found):
            # The training data had names that differ only in case, so case must tell them apart.
            found = [column for column in found if column.name == wanted.name]
        if len(found) > 1:
            twins = wording.listing(f"“{column.name}”" for column in found)
            raise Refusal(f"{data.name} has the columns {twins}, and any could be {wanted.name}. Keep only one.")
        if found and label_key(found[0].name) == label_key(wanted.name):
            column, remarks = _like(replace(found[0], name=wanted.name), wanted, data.style)
            columns.append(column)
            notes += remarks
        elif not optional:
            hint = wording.suggestion(wanted.name, data.names)
            raise Refusal(f"{data.name} has no column “{wanted.name}”, which the model needs. {hint}")
    return replace(data, columns=tuple(columns)).with_notes(*notes)


def _like(found: Column, wanted: Column, style: Style) -> tuple[Column, tuple[Note, ...]]:
    if wanted.kind is Kind.IDENTIFIER and found.kind is Kind.NUMERIC:
        return _as_codes(found, wanted)
    column, notes = as_kind(found, wanted.kind, style)
    if wanted.kind is not Kind.CATEGORICAL:
        return column, notes
    column, respelled = _with_numbers_spelled_as(column, wanted.levels)
    return replace(with_levels_first(column, wanted.levels), ordered=wanted.ordered), (*notes, *respelled)


def _with_numbers_spelled_as(column: Column, levels: tuple[str, ...]) -> tuple[Column, tuple[Note, ...]]:
    """The number 7 is the level `07` or `7.0`, if it can be only one of them: spreadsheets drop such zeros.

    Likewise 1 and 0 are the levels True and False.
    """
    known = {label_key(level) for level in levels}
    strangers = [level for level in column.levels if label_key(level) not in known and _NUMBER.fullmatch(level)]
    if not strangers:
        return column, ()
    spellings = defaultdict(list)
    for level in filter(_NUMBER.fullmatch, levels):
        spellings[wording.exact(float(level))].append(level)
    if known == {"true", "false"}:
        spellings.update({str(int(label_key(level) == "true")): [level] for level in levels})
    matched = {level: spellings[level][0] for level in strangers if len(spellings[level]) == 1}
    if not matched:
        return column, ()
    pairs = wording.listing(f"{number} as “{level}”" for number, level in matched.items())
    respelled = replace(column, levels=tuple(matched.get(level, level) for level in column.levels))
    return respelled, (Note(f"In {column.name}, numbers were read as the training data spells them: {pairs}."),)


def _as_codes(found: Column, wanted: Column) -> tuple[Column, tuple[Note, ...]]:
    """Whole numbers get their leading zeros back, if the training codes are all digits and of one length."""
    import pyarrow.compute as pc

    column = as_kind(found, Kind.IDENTIFIER)[0]
    known = cell_texts(wanted)
    lengths = pc.utf8_length(known).unique().drop_null().to_pylist()
    if len(lengths) != 1 or not pc.all(pc.ascii_is_decimal(known)).as_py():
        return column, ()
    digits_only = pc.ascii_is_decimal(column.texts)
    padded = pc.if_else(digits_only, pc.ascii_lpad(column.texts, lengths[0], "0"), column.texts)
    if padded.equals(column.texts):
        return column, ()
    note = Note(f"The codes in {column.name} were given leading zeros up to {lengths[0]} digits, as in training.")
    return replace(column, texts=padded), (note,)

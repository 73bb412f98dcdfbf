"""`classifier-cli describe`: each column as it was read, and what the reader decided."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.reading import add_reading_flags, load_table
from core import wording
from core.blocks import Block, Cell, Table, Text, cell
from core.data.dataset import Column, Dataset, Kind


def run(args: argparse.Namespace) -> Output:
    data = load_table(args.data, args)
    columns = [_facts(column) for column in data.columns]
    return Output(lambda: _blocks(data, columns), lambda: {"rows": data.rows, "columns": columns}, data.notes)


def _facts(column: Column) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": column.name, "kind": column.kind.value, "missing": column.missing_count}
    present = column.take(~column.missing())
    values = present.values
    if column.kind is Kind.CATEGORICAL:
        counts = np.bincount(values, minlength=len(column.levels))
        return facts | {"levels": column.levels, "counts": counts.tolist(), "ordered": column.ordered}
    if column.kind is Kind.IDENTIFIER:
        return facts | {"distinct": np.count_nonzero(np.bincount(values))}
    if not len(values):
        return facts | {"mean": None, "min": None, "max": None}
    if column.kind is Kind.DATE:
        return facts | {"min": present.text(int(values.argmin())), "max": present.text(int(values.argmax()))}
    with np.errstate(over="ignore", invalid="ignore"):
        return facts | {"mean": values.mean(), "min": values.min(), "max": values.max()}


def _blocks(data: Dataset, columns: list[dict[str, Any]]) -> Iterator[Block]:
    yield Text(f"{data.name}: {wording.plural(data.rows, 'row')}, {wording.plural(len(columns), 'column')}", "heading")
    rows: list[list[str | Cell]] = [
        [facts["name"], facts["kind"], cell(facts["missing"], wording.count), _values(facts)] for facts in columns
    ]
    yield Table("", ["Column", "Kind", "Missing", "Values"], rows)


def _values(facts: dict[str, Any]) -> str:
    if "levels" in facts:
        pairs = zip(facts["levels"], facts["counts"], strict=True)
        return wording.listing((f"{level} ({count:,})" for level, count in pairs), 4)
    if "distinct" in facts:
        return wording.plural(facts["distinct"], "different value")
    if facts["min"] is None:
        return wording.NO_VALUE
    if "mean" not in facts:
        return f"{facts['min']} to {facts['max']}"
    return f"{wording.short(facts['min'])} to {wording.short(facts['max'])}, mean {wording.short(facts['mean'])}"


SUBCOMMAND = Subcommand("Show a table's columns as they are read.", add_reading_flags, run)

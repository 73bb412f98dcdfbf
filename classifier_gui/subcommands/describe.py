"""`classifier-cli describe`: each column as it was read, and what the reader decided."""

import argparse
from collections.abc import Iterator
from typing import Any

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.reading import add_reading_flags, load_table
from core import wording
from core.blocks import Block, Text
from core.data.dataset import Column, Dataset, Kind
from core.data.summary import Summary, summarise
from core.parallel import map_items
from core.results.data.columns import summary_tables


def run(args: argparse.Namespace) -> Output:
    data = load_table(args.data, args)
    summaries = map_items(summarise, data.columns)
    columns = [_facts(column, summary) for column, summary in zip(data.columns, summaries, strict=True)]
    return Output(lambda: _blocks(data, summaries), lambda: {"rows": data.rows, "columns": columns}, data.notes)


def _blocks(data: Dataset, summaries: list[Summary]) -> Iterator[Block]:
    size = f"{wording.plural(data.rows, 'row')}, {wording.plural(len(summaries), 'column')}"
    yield Text(f"{data.name}: {size}", "heading")
    yield from summary_tables(summaries)


def _facts(column: Column, summary: Summary) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": summary.name, "kind": summary.kind.value, "missing": summary.missing}
    if summary.kind is Kind.CATEGORICAL:
        # A file can declare levels that no row has.
        counts = dict.fromkeys(column.levels, 0) | dict(zip(summary.levels, summary.counts.tolist(), strict=True))
        return facts | {"levels": list(counts), "counts": list(counts.values()), "ordered": column.ordered}
    if summary.kind is Kind.IDENTIFIER:
        return facts | {"distinct": summary.distinct}
    if summary.kind is Kind.DATE and summary.distinct:
        return facts | {"min": summary.text(summary.minimum), "max": summary.text(summary.maximum)}
    return facts | {"mean": summary.mean, "min": summary.minimum, "max": summary.maximum}


SUBCOMMAND = Subcommand("Show a table's columns as they are read.", add_reading_flags, run)

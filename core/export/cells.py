"""Cells of the data as text that a spreadsheet can paste."""

from typing import Any

from core.data.dataset import Column, Dataset, Kind
from core.data.kinds import cell_texts
from core.export.spreadsheet import defuse_all
from core.parallel import map_blocks


def tab_separated(data: Dataset, with_names: bool) -> str:
    """A line for each row, with every digit of each number and nothing for a missing cell."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def lines(rows: slice) -> str:
        cells = [_pasteable(column.take(rows)) for column in data.columns]
        return "\n".join(pc.binary_join_element_wise(*cells, "\t").to_pylist())

    names = ["\t".join(_quoted(pa.array(data.names)).to_pylist())] if with_names else []
    return "\n".join(names + map_blocks(lines, data.rows, len(data.columns)))


def _pasteable(column: Column) -> Any:
    texts = cell_texts(column).cast("string").fill_null("")
    return texts if column.kind in (Kind.NUMERIC, Kind.DATE) else _quoted(texts)


def _quoted(texts: Any) -> Any:
    import pyarrow.compute as pc

    texts = defuse_all(texts)
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, '["\t\r\n]'), in_quotes, texts)

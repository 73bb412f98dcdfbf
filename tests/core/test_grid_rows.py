"""Sorting and copying the rows of the data grid."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from core.data.dataset import Column, Kind
from core.data.kinds import as_kind
from core.data.sorting import sort_order
from core.export.cells import tab_separated
from tests.helpers import column, table


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("rows", [0, 50, 450_000])
def test_sorting_is_stable_with_missing_cells_last(rows, descending):
    random = np.random.default_rng(0)
    values = np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows).round(1))
    expected = pd.Series(values).sort_values(ascending=not descending, kind="stable").index
    np.testing.assert_array_equal(sort_order(Column.numeric("x", values), descending), expected)


def test_dates_and_identifiers_sort():
    dates = Column("d", Kind.DATE, np.array(["2024-01-01", "NaT", "1960-01-01"], "datetime64[s]"))
    names = as_kind(column("n", ["Bob", None, "al"]), Kind.IDENTIFIER)[0]
    assert sort_order(dates).tolist() == sort_order(names).tolist() == [2, 0, 1]


def test_copied_cells_read_back_and_hold_no_formula():
    data = table(x=[0.1 + 0.2, -2, None], note=['a\t"b"\nc', "=1+1", None])
    rows = list(csv.reader(io.StringIO(tab_separated(data, with_names=True)), delimiter="\t"))
    assert rows == [["x", "note"], [repr(0.1 + 0.2), 'a\t"b"\nc'], ["-2", "'=1+1"], ["", ""]]

"""Summaries of columns, against numpy."""

import numpy as np
import pytest

from core.data.dataset import Column, Kind
from core.data.summary import summarise
from tests.helpers import blocks_of, column, project_of, table, tables_in, texts_of


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_numbers(unit):
    x = np.random.default_rng(0).gamma(2, size=102)
    summary = summarise(Column.numeric("x", np.append(x * unit, np.nan)))
    found = [summary.mean, summary.sd, summary.minimum, *summary.quartiles, summary.maximum]
    np.testing.assert_allclose(np.divide(found, unit), [x.mean(), x.std(ddof=1), *np.quantile(x, np.arange(5) / 4)])
    np.testing.assert_array_equal(summary.counts, np.histogram(x, len(summary.counts))[0])
    assert (summary.missing, summary.distinct) == (1, 102)


def test_whole_numbers_get_a_bin_each():
    assert summarise(column("x", [1, 1, 2, 4])).counts.tolist() == [2, 1, 0, 1]


@pytest.mark.parametrize("values", [[], [None], [3], [1e300, 1e300]])
def test_too_few_values_give_no_spread(values):
    summary = summarise(column("x", values))
    assert not summary.sd > 0
    assert summary.counts.sum() == len(values) - summary.missing


def test_dates():
    summary = summarise(Column("d", Kind.DATE, np.array(["1969-12-31T23", "NaT", "2024-02-29"], "datetime64[s]")))
    assert (summary.text(summary.minimum), summary.text(summary.maximum)) == ("1969-12-31", "2024-02-29")


def test_the_result_lists_every_column():
    data = table(x=[100.001, 100.002, 100.003, None], y=["a", "b", "b", None])
    numbers, labels = tables_in(blocks_of(project_of(data, "y", ["x"]), "columns"))
    assert texts_of(numbers)[0][:4] == ["x", "100.002", "0.001", "100.001"]
    assert texts_of(labels) == [["y", "b (2), a (1)", "2", "1"]]

"""The Explore tab, which needs no model."""

import numpy as np
import pytest
from scipy.stats import binomtest, gaussian_kde

from core.analysis import Analysis
from core.figures import Points
from core.notes import Note
from core.plotting.binning import MOST_LEVELS, bin_rows
from core.plotting.distributions import distributions
from core.quantiles import quantiles
from core.response import Response
from core.results import results_for
from core.samples import sample_data
from tests.helpers import blocks_of, column, figures_in, project_of, table, tables_in, texts_of

DEFAULT = project_of(sample_data("Default"), "default", [])


def test_weighted_quantiles_are_those_of_repeated_rows():
    random = np.random.default_rng(1)
    values, weights, shares = random.normal(size=30), random.integers(1, 6, 30), np.linspace(0, 1, 21)
    assert quantiles(values, weights * 1.0, shares) == pytest.approx(np.quantile(values.repeat(weights), shares))
    assert quantiles(values, np.full(30, 1 / 32), shares) == pytest.approx(np.quantile(values, shares))


def test_box_and_density_follow_their_definitions():
    values = np.append(np.random.default_rng(2).normal(size=200), 8)
    (group,) = distributions(values, np.zeros(201, int), np.ones(201), ["all"])
    lower, upper = np.quantile(values, [0.25, 0.75])
    inside = np.abs(values - (lower + upper) / 2) <= 2 * (upper - lower)
    assert group.whiskers == (values[inside].min(), values[inside].max())
    assert list(group.outliers) == sorted(values[~inside])
    bandwidth = 0.9 * min(values.std(ddof=1), (upper - lower) / 1.34) * 201**-0.2
    assert group.density == pytest.approx(gaussian_kde(values, bandwidth / values.std(ddof=1))(group.x), abs=0.002)


def test_scatter_opens_on_the_telling_columns_with_markers_by_another():
    (figure,) = figures_in(blocks_of(DEFAULT.with_setting("scatter.marker", "student"), "scatter"))
    assert (figure.x.label, figure.y.label) == ("balance", "income")
    drawn = [(each.marker, len(each.x)) for each in figure.layers if isinstance(each, Points) and len(each.x)]
    assert drawn == [("circle", 6850), ("triangle", 2817), ("circle", 206), ("triangle", 127)]


def test_class_rates_have_exact_intervals():
    rows = tables_in(blocks_of(DEFAULT.with_setting("class-rates.column", "student"), "class-rates"))[0].rows
    for row, (events, total) in zip(rows, [(206, 7056), (127, 2944)], strict=True):
        expected = [total, events, events / total, *binomtest(events, total).proportion_ci()]
        assert [each.value for each in row[1:]] == pytest.approx(expected)


def test_bins_have_round_edges_and_keep_every_row():
    values = np.append(np.arange(101.0), np.nan)
    bins = bin_rows(column("x", values), np.arange(102) % 2, np.ones(102), 4, equal_widths=True)
    assert bins.labels == ("0 to 25", "25 to 50", "50 to 75", "75 to 100", "(missing)")
    assert list(bins.totals) == [26, 25, 25, 25, 1]
    many = bin_rows(column("x", [f"level {i}" for i in range(100)]), np.arange(100) % 2, np.ones(100))
    assert (len(many.labels), many.totals.sum()) == (MOST_LEVELS, 100)


@pytest.mark.parametrize("result", ["densities", "class-rates"])
def test_weights_equal_repeated_rows(result):
    random = np.random.default_rng(3)
    y, x, w = random.integers(0, 3, 60), random.normal(size=60), random.integers(0, 4, 60)
    projects = (
        project_of(table(y=y, x=x, w=w), Response("y", weights="w"), []),
        project_of(table(y=y.repeat(w), x=x.repeat(w)), "y", []),
    )
    weighted, repeated = (blocks_of(p.with_setting("class-rates.equal_widths", False), result) for p in projects)
    assert texts_of(tables_in(weighted)[0]) == texts_of(tables_in(repeated)[0])


def test_rows_with_gaps_are_counted():
    (figure,) = figures_in(blocks_of(project_of(sample_data("penguins"), "species", []), "scatter"))
    assert figure.caption.startswith("2 rows not shown")


@pytest.mark.parametrize(
    "columns",
    [
        {"y": list("abab")},
        {"y": list("aaaa"), "u": [1, 2, 3, 4], "v": [5, 5, 5, 5]},
        {"y": ["a", "b", None, None], "u": [np.nan, np.nan, 1, 2], "v": [None, None, "p", "q"]},
        {"y": list("abc"), "u": [1e-300, 2e-300, 3e-300], "v": [np.nan] * 3},
        {"y": list("ab") * 10, "u": [0] * 18 + [1e15, -1e15], "v": 1e15 + np.arange(20)},
    ],
)
def test_hard_data_is_drawn_or_the_reason_is_given(columns):
    analysis = Analysis(project_of(table(**columns), "y", []))
    results = results_for(analysis, "explore")
    assert results
    for result in results:
        blocks = result.blocks(analysis)
        assert figures_in(blocks) or isinstance(blocks[-1], Note)

"""The views that explain, against R's figures for Default and against direct calculation."""

import numpy as np
import pytest

from core.blocks import Controls, Text
from core.cases import set_case
from core.figures import Band, Handle, Line
from core.notes import Action
from core.plotting.likelihood import likelihood_of
from core.samples import sample_data
from tests.helpers import blocks_of, figures_in, project_of, table, tables_in, texts_of

DEFAULT = sample_data("Default")
BALANCE, DEFAULTS = DEFAULT["balance"].values, DEFAULT["default"].values == 1


def log_likelihood(intercept, slope):
    chance = 1 / (1 + np.exp(-intercept - slope * BALANCE))
    return np.log(np.where(DEFAULTS, chance, 1 - chance)).sum()


def test_the_straight_line_goes_below_zero_and_finds_no_defaulter():
    blocks = blocks_of(project_of(DEFAULT, "default", ["income", "balance"], "lda"), "line-or-curve")
    assert texts_of(tables_in(blocks)[0]) == [
        ["Straight line", "-0.07519", "0.0001299", "31.2%", "0.0%", "3.3%", "0.0%", "100.0%"],
        ["Logistic curve", "-10.65", "0.005499", "0.0%", "0.0%", "2.8%", "30.0%", "99.6%"],
    ]


def test_one_fit_on_three_scales():
    project = project_of(DEFAULT, "default", ["balance"])
    handle = figures_in(blocks_of(project, "odds"))[2].layers[-1]
    blocks = blocks_of(handle.drag(2000, 0)(project), "odds")
    assert [figure.title for figure in figures_in(blocks)] == ["Probability 0.586", "Odds 1.41", "Log-odds 0.347"]
    assert "each 100 more of balance changes them by 0.550" in next(b for b in blocks if isinstance(b, Text)).text
    curved = blocks_of(project.with_method("qda"), "odds")
    assert "not a straight line" in next(block for block in curved if isinstance(block, Text)).text


def test_dragged_coefficients_show_their_likelihood_which_peaks_at_the_estimate():
    project = project_of(DEFAULT, "default", ["balance"])
    hill = figures_in(blocks_of(project, "likelihood"))[1]
    project = next(each for each in hill.layers if isinstance(each, Handle)).drag(0.004, -9)(project)
    blocks = blocks_of(project, "likelihood")
    yours, best = tables_in(blocks)[0].rows
    assert yours[3].value == pytest.approx(log_likelihood(-9, 0.004))
    assert best[5].text == "1,596.5"
    (peak,) = (item for b in blocks if isinstance(b, Controls) for item in b.items if isinstance(item, Action))
    assert texts_of(tables_in(blocks_of(peak.edit(project), "likelihood"))[0])[0][1:5:3] == ["-10.65", "0.0"]
    for band in (each for each in hill.layers if isinstance(each, Band)):
        edges = [(edge[i], band.x[i]) for edge in (band.low, band.high) for i in (len(band.x) // 3, len(band.x) // 2)]
        drops = [best[3].value - log_likelihood(*edge) for edge in edges]
        assert drops == pytest.approx([drops[0]] * 4, rel=0.05)


def test_binning_many_rows_barely_changes_the_likelihood():
    binned = likelihood_of(BALANCE, DEFAULTS, np.ones(len(BALANCE)), 2000)
    assert len(binned.x) <= 2000
    assert binned(-8, 0.005) == pytest.approx(log_likelihood(-8, 0.005), abs=0.01)


def test_separated_classes_have_no_peak():
    blocks = blocks_of(project_of(table(y=list("aabb"), x=[1, 2, 3, 4]), "y", ["x"]), "likelihood")
    assert "x separates the classes" in blocks[-1].text


def test_the_neighbours_of_a_point_are_the_nearest_in_standard_deviations():
    project = project_of(DEFAULT, "default", ["balance", "income"], "knn", k=9)
    blocks = blocks_of(set_case({"balance": 1900, "income": 30_000})(project), "neighbours")
    x = np.column_stack([BALANCE, DEFAULT["income"].values])
    distances = np.linalg.norm((x - [1900, 30_000]) / x.std(axis=0, ddof=1), axis=1)
    nearest, layers = np.argsort(distances)[:9], figures_in(blocks)[0].layers
    assert next(each for each in layers if each.label == "Neighbour").x == pytest.approx(BALANCE[nearest])
    reach = next(each for each in layers if isinstance(each, Line) and each.color == "accent")
    assert max(reach.x) - 1900 == pytest.approx(distances[nearest[-1]] * BALANCE.std(ddof=1))
    assert [row[1].value for row in tables_in(blocks)[0].rows] == np.bincount(DEFAULTS[nearest]).tolist()


def test_numbering_three_classes_gives_a_different_line_for_each_order():
    penguins = sample_data("penguins")
    rows = tables_in(blocks_of(project_of(penguins, "species", ["bill_length_mm"], "lda"), "codings"))[0].rows
    known = penguins.take(~penguins["bill_length_mm"].missing())
    for order, intercept, slope, _ in rows:
        numbers = known["species"].codes_in(order.split(", ")) + 1
        assert [slope.value, intercept.value] == pytest.approx(np.polyfit(known["bill_length_mm"].values, numbers, 1))
    assert len({row[3].text for row in rows}) == 3

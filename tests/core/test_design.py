"""From a table to a design: the coding of terms, the response, the weights and the hints of leakage."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from core import limits
from core.analysis import Analysis
from core.encoding import learn_encoding
from core.frozen import Settings
from core.leakage import leakage_notes
from core.notes import Incomplete, Refusal
from core.response import Response, read_classes
from tests.helpers import analyse, project_of, table

R = json.loads((Path(__file__).parents[1] / "reference" / "discriminant.json").read_text())


def small(**changes):
    return table(**{"y": list("abababab"), "x": [1, 2, 3, 5, 8, 13, 21, 34], "g": list("pqrrpqpq")} | changes)


@pytest.mark.parametrize("formula", R["matrices"])
def test_terms_are_coded_as_by_model_matrix(formula):
    data, expected = table(**R["cells"]), R["matrices"][formula]
    encoding = learn_encoding(data, [tuple(term.split(":")) for term in formula.split(" + ")], {}, np.arange(12))
    # R orders the parts of a name as the formula first mentions them, so columns are matched by their parts.
    ours = [frozenset(name.replace("[", "").replace("]", "").split(":")) for name in encoding.names]
    theirs = [frozenset(name.split(":")) for name in expected["names"]]
    assert set(ours) == set(theirs)
    assert_array_equal(
        encoding.matrix(encoding.read(data))[:, [ours.index(name) for name in theirs]], expected["values"]
    )


def test_terms_are_named_ordered_and_taken_once():
    design = analyse(small(), "y", [("g", "x"), "x", "g", ("x", "g"), ("x", "x")]).design
    assert design.names == ("x", "g[q]", "g[r]", "g[q]:x", "g[r]:x")


def test_the_reference_level_can_be_changed():
    project = project_of(small(), "y", ["g"]).with_model(references=Settings({"g": "r"}))
    assert Analysis(project).design.names == ("g[p]", "g[q]")


def test_incomplete_rows_are_counted_by_column_and_take_their_levels_with_them():
    data = small(x=[1, 2, np.nan, np.nan, 8, 13, 21, 34], y=[None, *"bababab"])
    analysis = analyse(data, "y", ["x", "g"])
    assert analysis.design.rows.tolist() == [1, 4, 5, 6, 7]
    assert analysis.design.names == ("x", "g[q]")
    assert analysis.completeness.notes(["x"])[0].text == "3 rows left out for missing values in y (1) and x (2)."


def test_a_class_of_weight_zero_is_not_a_class():
    design = analyse(small(y=list("abcbcbcb"), w=[0, 1, 2, 1, 2, 1, 2, 0.5]), Response("y", weights="w"), ["x"]).design
    assert design.classes == ("b", "c")
    assert design.counts.tolist() == [3.5, 6]


def test_a_part_of_a_design_gives_up_weight_case_by_case():
    design = analyse(small(w=[3, 1, 1, 1, 1, 1, 1, 1]), Response("y", weights="w"), ["x"]).design
    left = design.without(np.array([0, 1]), np.array([2.0, 1.0]))
    assert (left.x[:3, 0].tolist(), left.weights[:2].tolist()) == ([1, 3, 5], [1, 1])
    assert (left.removed.x[:, 0].tolist(), left.removed.total) == ([1, 2], 3)
    assert left.without(np.array([1]), np.ones(1)).x[:2, 0].tolist() == [1, 5]


def test_numeric_classes_sort_as_numbers_and_an_order_overrides_them():
    data = small(y=[10, 2, -1, 2, 10, 2, -1, 2])
    assert read_classes(data, Response("y")).levels == ("-1", "2", "10")
    assert read_classes(data, Response("y", order=("10", "7", "-1", "2"))).levels == ("10", "-1", "2")


def test_the_event_is_the_second_class_unless_named():
    assert [analyse(small(), Response("y", event=event), ["x"]).design.event for event in ("", " A")] == [1, 0]


@pytest.mark.parametrize(
    ("data", "response", "terms", "words"),
    [
        (small(), "x", ["g"], "x is a measurement"),
        (small(y=["a"] * 8), "y", ["x"], "y is “a” in every training row"),
        (small(), "y", ["y"], "y is the response"),
        (small(dose=range(8)), "y", ["doze"], "Did you mean “dose”"),
        (small(x=[np.nan] * 8), "y", ["x"], "x is missing in every row"),
        (small(), Response("y", event="c"), ["x"], "no class “c”"),
        (small(), Response("y", order=("a",)), ["x"], "leaves out b"),
        (small(), Response("y", weights="g"), ["x"], "g is not numeric"),
        (small(w=[1, 1, -2, 1, 1, 1, 1, 1]), Response("y", weights="w"), ["x"], "-2 in row 3"),
        (small(w=[0] * 8), Response("y", weights="w"), ["x"], "No rows are left"),
    ],
)
def test_bad_input_is_declined_by_name(data, response, terms, words):
    with pytest.raises(Refusal, match=words):
        _ = analyse(data, response, terms).design


@pytest.mark.parametrize(("response", "terms"), [("", ["x"]), ("y", [])])
def test_an_unfinished_choice_is_no_error(response, terms):
    with pytest.raises(Incomplete):
        _ = analyse(small(), response, terms).design


def test_too_wide_a_design_is_declined_before_it_is_built():
    labels = [f"level {number}" for number in range(200)]
    with pytest.raises(Refusal, match=f"40,000 of them from g:h. The limit is {limits.MAX_DESIGN_COLUMNS:,}"):
        _ = analyse(table(y=["a", "b"] * 100, g=labels, h=labels), "y", [("g", "h")]).design


def leaks(data, terms, response="y"):
    analysis = analyse(data, response, terms)
    return [note.text.split()[0] for note in leakage_notes(analysis.design, analysis.data)]


def test_only_a_predictor_that_gives_the_response_away_is_called_leakage():
    random = np.random.default_rng(1)
    y = random.random(500) < 0.05
    data = table(
        y=y,
        refund=y * random.uniform(5, 9, 500),
        status=np.where(y, "closed", random.choice(["open", "new"], 500)),
        strong=random.normal(3 * y),
        region=random.choice(["north", "south"], 500),
    )
    assert leaks(data, ["refund", "status", "strong", "region"]) == ["refund", "status"]


def test_a_perfect_split_of_a_few_rows_is_not_called_leakage():
    assert leaks(small(x=[0, 1] * 4), ["x"]) == []

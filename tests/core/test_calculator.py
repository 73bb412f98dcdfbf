"""The Predict tab: one case against statsmodels, and the working that leads to its probability."""

import numpy as np
import pytest
import statsmodels.api as sm

from core.analysis import Analysis
from core.blocks import Text
from core.cases import set_case
from core.figures import Handle
from core.methods import all_methods
from core.notes import Note
from core.response import Response
from core.samples import sample_data
from tests.helpers import blocks_of, figures_in, project_of, table, tables_in, texts_of

CASE = set_case({"student": "Yes", "balance": 1500.0, "income": 40000.0})


@pytest.fixture(scope="module")
def default():
    return CASE(project_of(sample_data("Default"), "default", ["student", "balance", "income"]))


def formula_in(blocks):
    return next(block.text for block in blocks if isinstance(block, Text) and block.style == "formula")


def notes_in(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Note))


def values_of(row):
    return [content.value for content in row[1:]]


def test_the_case_has_statsmodels_probability_and_interval_with_the_numbers_put_in(default):
    data = default.data
    x = sm.add_constant(np.column_stack([data[name].values for name in ("student", "balance", "income")]))
    peer = sm.GLM(data["default"].values, x, sm.families.Binomial()).fit(tol=1e-12)
    wanted = peer.get_prediction([[1, 1, 1500, 40000]])
    blocks = blocks_of(default, "calculator")
    answer, terms = tables_in(blocks)
    assert values_of(answer.rows[1]) == pytest.approx([wanted.predicted_mean[0], *wanted.conf_int()[0]], rel=1e-5)
    assert [row[3].value for row in terms.rows[:-1]] == pytest.approx(peer.params * [1, 1, 1500, 40000], rel=1e-5)
    assert formula_in(blocks).splitlines() == [
        "log-odds of Yes = -10.87 − 0.6468 × 1 + 0.005737 × 1,500 + 3.033e-06 × 40,000 = -2.790",
        "odds = exp(-2.790) = 0.06144",
        "probability = 0.06144 / (1 + 0.06144) = 0.05788",
    ]
    assert any(isinstance(layer, Handle) for layer in figures_in(blocks)[0].layers)
    assert not notes_in(blocks)


def test_the_class_follows_the_threshold_and_the_population(default):
    assert Text("Predicted default: Yes", "heading") in blocks_of(default.with_threshold(0.05), "calculator")
    plain = np.array(values_of(tables_in(blocks_of(default, "calculator"))[0].rows[1]))
    blocks = blocks_of(default.with_decision(population=("Yes", 0.5)), "calculator")
    odds = plain / (1 - plain) * 9667 / 333
    assert values_of(tables_in(blocks)[0].rows[1]) == pytest.approx(odds / (1 + odds))
    assert "population that is 50.0% Yes" in formula_in(blocks)


def test_a_value_outside_the_training_range_is_named(default):
    said = notes_in(blocks_of(set_case({"balance": 9000.0})(default), "calculator"))
    assert "balance = 9,000 (training rows: 0 to 2,654) lies outside" in said


@pytest.mark.parametrize("method", [method.id for method in all_methods() if method.takes(2)])
@pytest.mark.parametrize("event", ["No", "Yes"])
def test_the_working_arrives_at_the_probability_shown(default, method, event):
    project = default.with_method(method).with_response(event=event, order=("No", "Yes"))
    blocks = blocks_of(project, "calculator")
    answer, contributions = tables_in(blocks)
    chance = answer.rows[event == "Yes" and method != "ordinal"][1].value
    if texts_of(contributions)[-1][0] == "Sum":
        wanted = chance if method == "linear" else np.log(chance / (1 - chance))
        assert contributions.rows[-1][3].value == pytest.approx(wanted)
    else:
        assert [row[2].value + row[3].value for row in contributions.rows] == pytest.approx([chance] * 3)


@pytest.mark.parametrize("method", ["multinomial", "lda", "ordinal"])
def test_the_equation_for_a_chosen_class_of_three(method):
    response = Response("ShelveLoc", order=("Bad", "Medium", "Good"))
    project = project_of(sample_data("Carseats"), response, ["Sales", "Price", "US"], method)
    answer, terms = tables_in(blocks_of(project.with_setting("calculator.class", "Medium"), "calculator"))
    bad, medium, good = (row[1].value for row in answer.rows)
    assert np.exp(terms.rows[-1][3].value) == pytest.approx(
        (bad + medium) / good if method == "ordinal" else medium / bad
    )


def test_many_terms_are_summed_up_and_still_add_up():
    random = np.random.default_rng(0)
    columns = {f"x{n}": random.normal(size=200) for n in range(25)}
    project = project_of(table(y=random.choice(["a", "b"], 200).tolist(), **columns), "y", list(columns))
    blocks = blocks_of(project, "calculator")
    *parts, total = (row[3].value for row in tables_in(blocks)[1].rows)
    assert (len(parts), sum(parts)) == (21, pytest.approx(total))
    assert "the other terms" in formula_in(blocks)


def test_no_unbounded_coefficient_is_shown():
    project = project_of(table(y=list("abbaabab" + "bbb"), g=["u"] * 8 + ["v"] * 3), "y", ["g"])
    assert "log-odds of b" in formula_in(blocks_of(project, "calculator"))
    assert "Separation" in notes_in(blocks_of(set_case({"g": "v"})(project), "calculator"))


def test_the_preview_of_training_rows_is_cross_validated_even_if_the_project_is_not(default):
    (preview,) = tables_in(blocks_of(default, "out-of-fold"))
    fitted = Analysis(default).scores().probabilities[0, 1]
    assert preview.rows[0][5].value == pytest.approx(fitted, rel=0.3)
    assert preview.rows[0][5].value != pytest.approx(fitted, rel=1e-4)

"""The sentences and equations of a regression, against figures that follow from R's coefficients."""

import pytest

from core.blocks import Text
from core.samples import find_sample
from tests.helpers import blocks_of, figures_in, project_of, table


def texts(project, style, term=None):
    blocks = blocks_of(project.with_setting("summary.term", term), "summary")
    return [block.text for block in blocks if isinstance(block, Text) and block.style == style]


@pytest.fixture(scope="module")
def default():
    return find_sample("Default").open()


def test_the_equation(default):
    assert texts(default.with_model(terms=(("balance",),)), "formula") == [
        "log-odds(default = Yes) = −10.65 + 0.005499 × balance"
    ]


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("student[Yes]", "Yes rather than No multiplies the odds of default = Yes by 0.524 (95% interval 0.330 to"),
        ("income", "also consistent with no effect"),
        ("(Intercept)", "the log-odds of default = Yes are -10.87"),
    ],
)
def test_sentences(default, term, words):
    assert words in texts(default, "lead", term)[0]


def test_a_main_effect_holds_only_at_the_baseline_of_its_interaction(default):
    project = default.with_model(terms=(("student",), ("balance",), ("student", "balance")))
    assert "by 1.79 (95% interval 1.69 to 1.90), where student = No." in texts(project, "lead", "balance")[0]
    assert "together multiply the odds of default = Yes by 0.978" in texts(project, "lead", "student[Yes]:balance")[0]


def test_a_linear_model_speaks_in_percentage_points(default):
    assert "by 1.30 percentage points" in texts(default.with_model(method="linear", terms=(("balance",),)), "lead")[0]


def test_odds_ratios_are_plotted_for_a_round_rise(default):
    (figure,) = figures_in(blocks_of(default, "summary"))
    assert [label for _, label in figure.y.ticks] == ["student[Yes]", "balance +100", "income +10,000"]
    assert 10 ** figure.layers[2].x[0] == pytest.approx(1.7747, abs=1e-4)


def test_an_ordered_model_has_an_equation_for_each_cut():
    project = find_sample("Carseats").open().with_term(("Urban",))
    assert texts(project, "formula")[0].splitlines()[1] == (
        "log-odds(ShelveLoc ≤ Medium) = 12.17 − (0.7211 × Sales + 0.04404 × Price − 0.4743 × Urban[Yes])"
    )


def test_separated_data_gets_no_equation():
    project = project_of(table(y=list("aaabbb"), x=range(6)), "y", ["x"])
    assert texts(project, "formula") == []
    assert "no finite estimate" in texts(project, "lead")[0]

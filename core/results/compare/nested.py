"""Likelihood-ratio tests between regressions, where one has every term of another."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Controls, Field, Table, Text, cell
from core.encoding import term_name
from core.evaluation.nesting import NestedTest, Regression, nested_tests, regressions
from core.evaluation.uncertainty import SIGNIFICANT
from core.methods import find_method
from core.methods.regression.fit import RegressionFit
from core.notes import Edit, Note
from core.options import Choice
from core.project import Model, Project
from core.results.contract import Tab, result
from core.results.model.summary import formula

_TWO_DECIMALS = partial(wording.fixed, decimals=2)


def _is_regression(model: Model) -> bool:
    return issubclass(find_method(model.method).produces, RegressionFit)


@result("nested-models", "Nested models", Tab.COMPARE, 40, applies=lambda a: any(map(_is_regression, a.project.models)))
def nested_models(analysis: Analysis) -> Iterator[Block]:
    if _is_regression(analysis.model) and len(analysis.model.terms) > 1:
        yield Controls([_smaller_model_field(analysis.model)])
    fitted = regressions(analysis)
    if tests := nested_tests(fitted):
        yield tests_table(tests)
        yield from (Text(_verdict(test), "lead") for test in tests if analysis.model in (test.smaller, test.larger))
    else:
        yield Note(
            "No two models are nested. That takes two regressions of one kind, with no penalty, "
            "where one has every term of the other and more."
        )
    if fitted:
        yield _criteria_table(analysis, fitted)


def _smaller_model_field(model: Model) -> Field:
    names = tuple(term_name(term) for term in model.terms)

    def edit(name: str) -> Edit:
        def apply(project: Project) -> Project:
            terms = tuple(term for term in model.terms if term_name(term) != name)
            added = project.adding_model(replace(model, name=f"{model.name} without {name}", terms=terms))
            return replace(added, current=model.name) if name else project

        return apply

    return Field(Choice("without", "Add a copy without", "", ("", *names), ("Choose a term", *names)), "", edit)


def _added(test: NestedTest) -> str:
    return wording.listing(map(term_name, test.added), 3)


def tests_table(tests: list[NestedTest]) -> Table:
    body = [
        [
            Cell(test.smaller.name),
            Cell(test.larger.name),
            Cell(_added(test)),
            Cell(f"{test.name} = {_TWO_DECIMALS(test.statistic)}", test.statistic),
            cell(test.df, wording.count),
            cell(test.p_value, wording.p_value, strong=test.p_value < SIGNIFICANT),
        ]
        for test in tests
    ]
    least_squares = " Least squares has the equivalent F test." if any(test.name == "F" for test in tests) else ""
    return Table(
        "Likelihood-ratio tests",
        ["Smaller", "Larger", "Adds", "Statistic", "df", "p-value"],
        body,
        caption=f"On the training rows that the models share.{least_squares}",
    )


def _verdict(test: NestedTest) -> str:
    if test.df <= 0:
        return f"Adding {_added(test)} to {test.smaller.name} adds nothing that its terms do not already hold."
    gain = "improves the fit by more than" if test.p_value < SIGNIFICANT else "improves the fit by no more than"
    return f"Adding {_added(test)} {gain} chance would."


def _criteria_table(analysis: Analysis, fitted: list[Regression]) -> Table:
    def by_likelihood(each: Regression) -> bool:
        return math.isinf(each.fit.test_df)

    lead = next((each for each in fitted if each.model == analysis.model), fitted[0])
    comparable = [each for each in fitted if by_likelihood(each) == by_likelihood(lead)]
    apart = " Least-squares and likelihood fits cannot be set side by side." if comparable != fitted else ""
    body = [
        [
            Cell(each.model.name, tip=formula(analysis.of(each.model))),
            cell(each.fit.parameter_count, wording.count),
            *(cell(value, _TWO_DECIMALS) for value in (each.fit.deviance, each.fit.aic, each.fit.bic)),
        ]
        for each in comparable
    ]
    return Table(
        "Information criteria",
        ["Model", "Parameters", "Deviance", "AIC", "BIC"],
        body,
        caption=f"Lower is better.{apart}",
    )

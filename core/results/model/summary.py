"""The model in its own words: what was fitted to what, and the fit's tables."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text
from core.encoding import term_name
from core.methods.regression import RegressionFit
from core.results.contract import Tab, result
from core.results.model.coefficients import regression_summary

MOST_TERMS_NAMED = 8


def formula(analysis: Analysis) -> str:
    terms = [term_name(term) for term in analysis.model.terms]
    if len(terms) > MOST_TERMS_NAMED:
        terms = [*terms[: MOST_TERMS_NAMED - 1], f"{len(terms) - MOST_TERMS_NAMED + 1} more"]
    return f"{analysis.project.response.column} ~ {' + '.join(terms)}"


def heading(analysis: Analysis) -> Iterator[Block]:
    design = analysis.design
    rows = wording.plural(len(design.y), "row")
    cases = f" that stand for {wording.plural(design.total, 'case')}" if design.weighted else ""
    event = f" The event is {design.classes[design.event]}." if len(design.classes) == 2 else ""
    yield Text(formula(analysis), "heading")
    yield Text(f"{analysis.method.label}, fitted to {rows}{cases}.{event}", "caption")


@result("summary", "Summary", Tab.MODEL, 10, standard=True)
def summary(analysis: Analysis) -> Iterator[Block]:
    yield from heading(analysis)
    fit = analysis.fit
    yield from regression_summary(analysis, fit) if isinstance(fit, RegressionFit) else fit.describe()

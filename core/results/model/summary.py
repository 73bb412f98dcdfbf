"""The model in its own words: what was fitted to what, and the fit's tables."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text
from core.encoding import term_name
from core.methods.regression.fit import RegressionFit
from core.results.contract import Tab, result
from core.results.model.coefficients import regression_summary

LONGEST_HEADING = 150  # Characters: about two lines.


def formula(analysis: Analysis, longest: int = 300) -> str:
    """Names as many terms as fit in about `longest` characters, and counts the rest."""
    terms = [term_name(term) for term in analysis.model.terms]
    start = f"{analysis.project.response.column} ~ "
    named = max(1, wording.count_that_fit((len(term) + 3 for term in terms), longest - len(start)))
    if named < len(terms) - 1:
        terms = [*terms[:named], f"{len(terms) - named:,}\N{NO-BREAK SPACE}more"]
    return start + " + ".join(terms)


def heading(analysis: Analysis) -> Iterator[Block]:
    design = analysis.design
    rows = wording.plural(len(design.y), "row")
    cases = f" that stand for {wording.plural(design.total, 'case')}" if design.weighted else ""
    event = f" The event is {design.classes[design.event]}." if len(design.classes) == 2 else ""
    yield Text(formula(analysis, LONGEST_HEADING), "heading")
    yield Text(f"{analysis.method.label}, fitted to {rows}{cases}.{event}", "caption")


@result("summary", "Summary", Tab.MODEL, 10, standard=True)
def summary(analysis: Analysis) -> Iterator[Block]:
    fit = analysis.fit
    yield from heading(analysis)
    yield from regression_summary(analysis, fit) if isinstance(fit, RegressionFit) else fit.describe()

"""Whether each term of a regression earns its place."""

import math
from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.diagnostics.requirements import at_maximum, is_regression
from core.diagnostics.term_tests import TermTest, term_tests
from core.encoding import term_name
from core.evaluation.uncertainty import SIGNIFICANT
from core.forms import Form
from core.notes import Note
from core.options import Choice
from core.results.contract import Tab, result

_AFFORDABLE_CELLS = 500_000_000  # Rows times parameters times refits.
_TESTS = {"ratio": "Likelihood ratio", "wald": "Wald"}


@result("term-tests", "Tests of terms", Tab.MODEL, 52, applies=is_regression, advanced=True)
def tests_of_terms(analysis: Analysis) -> Iterator[Block]:
    fit, design, form = at_maximum(analysis, "tests of the terms"), analysis.design, Form(analysis, "term-tests")
    least_squares = math.isfinite(fit.test_df)
    costly = len(design.y) * fit.parameter_count * len(fit.encoding.terms) > _AFFORDABLE_CELLS
    kind = "F"
    if not least_squares:
        kind = form.ask(Choice("test", "Test", "wald" if costly else "ratio", tuple(_TESTS), tuple(_TESTS.values())))
        yield form.controls()
    tests = analysis.cached("fit", ("term tests", kind), lambda: term_tests(design, fit, kind == "ratio"))
    yield Text(_verdict(tests), "lead")
    if costly and kind == "wald":
        yield Note("Likelihood ratios take a fit for each term, which is slow at this size. Wald's tests need none.")
    caption = "Each term is tested given all the others, except the interactions that contain it (type II)."
    if len(fit.kept) < len(fit.encoding.columns):
        caption += " Columns that are set aside stay out of every test."
    headers = ["Term", "F" if least_squares else "χ²", "df", "p-value"]
    yield Table(
        f"{_TESTS.get(kind, kind)} tests", headers, [row_of(term_name(t.term), t) for t in tests], caption=caption
    )


def row_of(label: str, test: TermTest) -> list[str | Cell]:
    statistic = cell(test.statistic, lambda value: wording.fixed(value, 2))
    p_value = cell(test.p_value, wording.p_value, strong=test.p_value < SIGNIFICANT)
    return [label, statistic if test.df else Cell("set aside", math.nan), cell(test.df, wording.count), p_value]


def _verdict(tests: list[TermTest]) -> str:
    tested = sorted((test for test in tests if not math.isnan(test.p_value)), key=lambda t: (t.p_value, -t.statistic))
    needed = [term_name(test.term) for test in tested if test.p_value < SIGNIFICANT]
    idle = [term_name(test.term) for test in tested if test.p_value >= SIGNIFICANT]
    if not needed:
        return "Given the others, no term improves the fit by more than chance would."
    if not idle:
        return "Given the others, every term that can be tested improves the fit by more than chance would."
    improves, does = "improves" if len(needed) == 1 else "improve", "does" if len(idle) == 1 else "do"
    return (
        f"Given the others, {wording.listing(needed, 4)} {improves} the fit by more than chance would; "
        f"{wording.listing(idle, 4)} {does} not."
    )

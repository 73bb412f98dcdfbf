"""Whether one slope can serve every cut of an ordered response."""

import math
from collections.abc import Iterator
from itertools import pairwise

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Controls, Table, Text, cell
from core.diagnostics.brant import USE_MULTINOMIAL, Brant, brant_test
from core.diagnostics.requirements import at_maximum, is_regression
from core.encoding import term_name
from core.evaluation.uncertainty import SIGNIFICANT
from core.results.contract import Tab, result
from core.results.model.term_tests import row_of


def _applies(analysis: Analysis) -> bool:
    return is_regression(analysis) and analysis.method.needs_order


@result("proportional-odds", "Are the odds proportional?", Tab.MODEL, 62, applies=_applies, advanced=True)
def proportional_odds(analysis: Analysis) -> Iterator[Block]:
    fit, design = at_maximum(analysis, "a test of proportional odds"), analysis.design
    test = analysis.cached("fit", "brant", lambda: brant_test(design, fit))
    yield Text(_verdict(test), "lead")
    rows = [row_of("All terms", test.overall), *(row_of(term_name(each.term), each) for each in test.terms)]
    caption = "A small p-value means that the effect differs between cuts. With many cases, slight differences show."
    yield Table("Brant's test", ["Term", "χ²", "df", "p-value"], rows, caption=caption)
    shared = fit.parameters.values[fit.parameters.columns >= 0]
    yield Table(
        "Slopes at each cut",
        ["Term", "This model", *("|".join(pair) for pair in pairwise(fit.classes))],
        [
            [fit.encoding.names[column], cell(slope, strong=True), *map(cell, own)]
            for column, slope, own in zip(fit.kept, shared, test.slopes.T, strict=True)
        ],
        caption="Each cut has a logistic regression of its own, for the classes above it against those below.",
    )
    if not test.overall.p_value >= SIGNIFICANT:
        yield Controls([USE_MULTINOMIAL])


def _verdict(test: Brant) -> str:
    if math.isnan(test.overall.p_value):
        return "The fits at the cuts contradict each other too much for an overall test, so doubt proportional odds."
    failing = sorted((each for each in test.terms if each.p_value < SIGNIFICANT), key=lambda each: each.p_value)
    names = wording.listing((term_name(each.term) for each in failing), 4)
    if test.overall.p_value < SIGNIFICANT:
        text, link = "The effects differ between cuts by more than chance would", "notably for"
    else:
        text, link = "Overall, the effects differ between cuts no more than chance would", "though look at"
    return f"{text}, {link} {names}." if names else f"{text}."

"""How much the overlap between terms blurs their coefficients."""

import math
from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.diagnostics.inflation import Inflation, inflation, uses_covariance
from core.diagnostics.requirements import is_regression, regression_of
from core.encoding import term_name
from core.notes import Note
from core.results.contract import Tab, result

_HIGH = math.sqrt(5)  # The widening at a VIF of 5.


def _applies(analysis: Analysis) -> bool:
    return is_regression(analysis) and len(analysis.model.terms) > 1


@result("collinearity", "Collinearity (VIF)", Tab.MODEL, 54, applies=_applies, advanced=True)
def collinearity(analysis: Analysis) -> Iterator[Block]:
    fit, design = regression_of(analysis), analysis.design
    factors = analysis.cached("fit", "inflation", lambda: inflation(design, fit))
    yield Text(_verdict(factors, len(fit.encoding.columns) - sum(each.df for each in factors)), "lead")
    widening = Cell("Std. error ×", tip="The square root of the VIF; for several columns, GVIF^(1/2df).")
    general = any(each.df > 1 for each in factors)
    caption = (
        "A VIF of 1 means no overlap with the other terms. Above 5, or a standard error 2.2 times as large, is high."
    )
    if general:
        caption += " The VIF of a term with several columns is generalised, so compare terms by the last column."
    if not uses_covariance(fit):
        caption += " These figures come from the columns alone, as for least squares."
    yield Table("Variance inflation", ["Term", "VIF", "df", widening], list(map(_row, factors)), caption=caption)
    if any(len(term) > 1 for term in fit.encoding.terms):
        yield Note("An interaction overlaps with its own predictors by construction, so expect high figures for those.")


def _row(each: Inflation) -> list[str | Cell]:
    factor = cell(each.factor) if each.df else Cell("set aside", math.nan)
    return [
        term_name(each.term),
        factor,
        cell(each.df, wording.count),
        cell(each.widening, strong=each.widening > _HIGH),
    ]


def _verdict(factors: list[Inflation], set_aside: int) -> str:
    high = sorted((each for each in factors if each.widening > _HIGH), key=lambda each: -each.widening)
    opening = f"Apart from {wording.plural(set_aside, 'column')} set aside, the" if set_aside else "The"
    if not high:
        return f"{opening} terms overlap too little to blur each other's effects much."
    return (
        f"{opening} overlap is high for {wording.listing((term_name(each.term) for each in high), 4)}: it makes "
        f"standard errors up to {wording.short(high[0].widening, 2)} times as large."
    )

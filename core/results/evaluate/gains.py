"""Gains, lift and the decile table: how many events are caught by flagging the highest scores first."""

from collections.abc import Iterator
from functools import partial

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Row, Table, cell
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep, deciles
from core.forms import Form
from core.plotting.thresholds import GAINS, LIFT
from core.results.contract import Tab, result
from core.results.judging import class_on_show, judged_on, marker_hint, require_two_classes


@result("gains", "Gains and lift", Tab.EVALUATE, 80, advanced=True)
def gains(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "gains")
    require_two_classes(assessment)
    code = class_on_show(assessment, form)
    yield form.controls()
    yield Row([curve.figure(curve.by_class(assessment, [code], None), height=250) for curve in (GAINS, LIFT)])
    yield assessment.cached(("deciles", code), lambda: _decile_table(assessment, code))


def _decile_table(assessment: Assessment, code: int) -> Table:
    tenths, name = deciles(Sweep.of(assessment, code)), assessment.classes[code]
    times = partial(wording.fixed, decimals=2)
    columns = (
        (Cell("Lowest score"), tenths.lowest_score, partial(wording.fixed, decimals=4)),
        (Cell(f"Rate of {name}", tip="Within this tenth."), tenths.event_rate, wording.percent),
        (Cell("Lift", tip="This tenth's rate over the rate among all cases."), tenths.lift, times),
        (Cell("Caught so far", tip="The share of all events down to this tenth."), tenths.captured, wording.percent),
        (Cell("Lift so far", tip="The lift of this tenth and those above it."), tenths.cumulative_lift, times),
    )
    return Table(
        "Deciles, from the highest scores down",
        ["Decile", *(header for header, _, _ in columns)],
        [[str(index + 1), *(cell(values[index], form) for _, values, form in columns)] for index in range(10)],
        caption=f"{judged_on(assessment)} Tied scores are shared between deciles. {marker_hint(assessment)}",
    )

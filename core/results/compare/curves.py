"""Every model's curve in one plot."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.blocks import Block
from core.evaluation.comparison import compare
from core.figures import Layer
from core.forms import Form
from core.notes import Incomplete
from core.options import Choice
from core.plotting.thresholds import GAINS, LIFT, PRECISION_RECALL, ROC
from core.results.compare.entrants import comparison_notes, offer_models
from core.results.contract import Tab, result
from core.results.judging import class_on_show, judged_on, require_two_classes

_CURVES = {curve.id: curve for curve in (ROC, PRECISION_RECALL, GAINS, LIFT)}
_CURVE = Choice("curve", "Curve", ROC.id, tuple(_CURVES), tuple(curve.title for curve in _CURVES.values()))


@result("compare-curves", "Curves", Tab.COMPARE, 20)
def compare_curves(analysis: Analysis) -> Iterator[Block]:
    form, comparison = Form(analysis, "compare-curves"), compare(analysis)
    if not comparison.judged:
        yield from comparison_notes(comparison)
        raise Incomplete("There is no fitted model to draw.")
    first = comparison.judged[0][1]
    require_two_classes(first)
    curve, code = _CURVES[form.ask(_CURVE)], class_on_show(first, form)
    offer_models(analysis, form)
    yield form.controls()
    lines: list[Layer] = [curve.chance_line(first, code)]
    marks: list[Layer] = []
    for entrant, assessment in comparison.judged:
        is_current = entrant.model == analysis.model
        lines.append(curve.line(assessment, code, entrant.color, entrant.model.name, 3 if is_current else 1.5))
        place = len(marks) if is_current else 0  # The current model's mark goes on top, where it can be grabbed.
        marks[place:place] = curve.mark(assessment, code, entrant.color, draggable=is_current)
    hint = f" Drag the dot on {analysis.model.name} to move the threshold." if first.binary else ""
    yield curve.figure([*lines, *marks], f"{judged_on(first)} The markers are the current decision.{hint}")
    yield from comparison_notes(comparison)

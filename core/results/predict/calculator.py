"""The case calculator: one case's class and probabilities, and how the model arrives at them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Cell, Controls, Row, Table, Text, cell
from core.cases import Case, case_fields, current_case, reset_case, training_ranges
from core.diagnostics.curves import corrected_interval
from core.figures import Figure, class_color
from core.notes import Action, Note, Refusal, warning
from core.plotting.regions import regions_blocks
from core.results.contract import Tab, result
from core.results.predict.working import working
from core.scoring.rule import decision_rule

MOST_INPUTS = 20
_MOST_ABOVE_ANSWER = 6  # More inputs than this would push the answer out of sight, so it goes beside them.
_FIGURE_HEIGHT = 290


@result("calculator", "One case", Tab.PREDICT, 10)
def calculator(analysis: Analysis) -> Iterator[Block]:
    case = current_case(analysis)
    inputs = Controls(list(case_fields(analysis, most=MOST_INPUTS)), column=True)
    with np.errstate(all="ignore"):  # A typed value can be large enough to overflow.
        raw = analysis.cached("fit", ("case", case), lambda: analysis.fit.predict(case.matrix()))
        probabilities = analysis.corrected(raw)[0]
        if not np.isfinite(probabilities).all():
            yield inputs
            raise Refusal("These values are too extreme to compute with.", Action("Reset the case", reset_case))
        answer = list(_answer(analysis, case, probabilities))
        explanation = list(working(analysis, case, raw[0]))
    if len(case.values) <= _MOST_ABOVE_ANSWER:
        yield Row([[inputs, *answer], _plot(analysis)], (4, 5))
    else:
        yield Row([inputs, answer])
        yield from _plot(analysis)
    yield from _range_notes(analysis, case)
    yield from explanation


def _answer(analysis: Analysis, case: Case, probabilities: Floats) -> Iterator[Block]:
    classes = analysis.fit.classes
    chosen = int(analysis.classify(probabilities[None])[0])
    ends = _interval(analysis, case)
    rows: list[list[str | Cell]] = []
    for code, label in enumerate(classes):
        strong = code == chosen
        row: list[str | Cell] = [Cell(label, color=class_color(code), strong=strong)]
        row.append(cell(probabilities[code], _chance, strong=strong))
        rows.append(row if ends is None else [*row, *(cell(end[code], _chance) for end in ends)])
    headers = ["Class", "Probability", *([] if ends is None else ["95% low", "95% high"])]
    yield Text(f"Predicted {analysis.design.response}: {classes[chosen]}", "heading")
    yield Table("", headers, rows, caption=f"For {case.describe()}. {decision_rule(analysis)}")
    if probabilities.min() < 0:
        yield warning("This model's scores can leave the range from 0 to 1, as here, so they are not probabilities.")


def _chance(probability: float) -> str:
    """A percentage that is never rounded to certainty."""
    if 0 < probability < 0.0001 or 0.9999 < probability < 1:
        return "< 0.01%" if probability < 0.5 else "> 99.99%"
    return wording.percent(probability, 2)


def _interval(analysis: Analysis, case: Case) -> Floats | None:
    """Indexed [end, class]."""
    found = corrected_interval(analysis, analysis.fit, case.matrix())
    return None if found is None or np.isnan(found).all() else np.vstack(found)


def _plot(analysis: Analysis) -> list[Block]:
    try:
        blocks = list(regions_blocks(analysis, show_case=True, compact=True))
    except Refusal as refusal:
        return [refusal.note]
    caption = "The diamond is the case. Predictors that are not on an axis are held at its values."
    return [
        replace(b, height=_FIGURE_HEIGHT, title="", caption=caption) if isinstance(b, Figure) else b for b in blocks
    ]


def _range_notes(analysis: Analysis, case: Case) -> Iterator[Note]:
    outside = [
        f"{name} = {wording.short(float(case[name]), 6)} "
        f"(training rows: {wording.short(predictor.low)} to {wording.short(predictor.high)})"
        for name, predictor in training_ranges(analysis).items()
        if not predictor.covers(case[name])
    ]
    if outside:
        verb = "lies" if len(outside) == 1 else "lie"
        yield warning(f"{wording.listing(outside)} {verb} outside the training range, so this is an extrapolation.")

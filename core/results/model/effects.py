"""Effect curves: how the probabilities follow each predictor while the others are held."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Controls, Row, Text
from core.cases import Case, Predictor, case_fields, current_case, describe_held, setting_text, training_ranges
from core.diagnostics.curves import Curve, by_reach, group_rows, trace_curve
from core.figures import class_color, series_color
from core.forms import Form
from core.options import Choice
from core.results.class_key import shared_key
from core.results.contract import Tab, result
from core.results.model.curve_figures import Series, ask_class, curves_figure, heights_of

_MOST_PANELS = 6
_MOST_HELD_INPUTS = 4
_HEIGHT_WITH_LEGEND = 250


@result("effects", "Effects", Tab.MODEL, 30)
def effects(analysis: Analysis) -> Iterator[Block]:
    form, names = Form(analysis, "effects"), tuple(training_ranges(analysis))
    name = names[0]
    if len(names) > 1:
        overview = "All" if len(names) <= _MOST_PANELS else f"The top {_MOST_PANELS}"
        name = form.ask(Choice("predictor", "Predictor", "", ("", *names), (overview, *names)))
    yield from _one(analysis, form, name) if name else _overview(analysis, form)


def _curve(analysis: Analysis, name: str, case: Case) -> Curve:
    along, held = training_ranges(analysis)[name], case.without(name)
    return analysis.cached("training", ("effect", name, held), lambda: trace_curve(analysis, analysis.fit, along, held))


def _by_class(analysis: Analysis, curve: Curve) -> list[Series]:
    classes, event = analysis.fit.classes, analysis.fit.event
    if len(classes) == 2:
        return [Series(curve, event, class_color(event))]
    return [Series(curve, code, class_color(code), label) for code, label in enumerate(classes)]


def _y_label(analysis: Analysis, series: list[Series]) -> str:
    codes = {each.code for each in series}
    return f"Probability of {analysis.fit.classes[codes.pop()]}" if len(codes) == 1 else "Probability"


def _reach(series: Series) -> float:
    return float(np.ptp(series.curve.probabilities[:, series.code]))


def _describe(analysis: Analysis, along: Predictor, series: Series) -> str:
    """Completes a sentence that starts with the predictor's name."""
    heights, levels = series.curve.probabilities[:, series.code], along.variable.levels
    what = f"the probability of {analysis.fit.classes[series.code]}"
    if _reach(series) < 1e-9:
        return f"does not move {what}"

    def point(at: int) -> str:
        place = f"for {levels[at]}" if levels else f"at {wording.short(series.curve.x[at])}"
        return f"{wording.percent(heights[at], 1 if _reach(series) > 0.01 else 3)} {place}"

    first, last = sorted((int(heights.argmin()), int(heights.argmax())))
    return f"takes {what} from {point(first)} to {point(last)}"


def _bands(series: list[Series]) -> str:
    if series[0].curve.band is None:
        return "This fit gives no confidence bands."
    return "Bands and bars are 95% confidence intervals."


def _overview(analysis: Analysis, form: Form) -> Iterator[Block]:
    predictors, case = training_ranges(analysis), current_case(analysis)
    yield form.controls()
    top = by_reach(analysis)[:_MOST_PANELS] if len(predictors) > _MOST_PANELS else tuple(predictors)
    panels = {name: _by_class(analysis, _curve(analysis, name, case)) for name in top}
    name, widest = max(((n, s) for n, series in panels.items() for s in series), key=lambda pair: _reach(pair[1]))
    if _reach(widest) < 1e-9:
        yield Text("With the others held where they are, none of these predictors moves the probabilities.", "lead")
    else:
        sentence = (
            f"With the others held, {name} matters most here: it {_describe(analysis, predictors[name], widest)}."
        )
        yield Text(sentence, "lead")
    everything = [each for series in panels.values() for each in series]
    heights, label = heights_of(everything), _y_label(analysis, everything)
    figures = [curves_figure(predictors[name], series, label, heights) for name, series in panels.items()]
    legends = len(analysis.fit.classes) > 2
    if legends:
        yield from (key := shared_key(analysis.fit.classes))
        figures = [replace(figure, height=_HEIGHT_WITH_LEGEND, legend=not key) for figure in figures]
    crowded = legends or any(figure.room_for_names for figure in figures)
    across = 2 if len(figures) == 4 or (crowded and len(figures) > 4) else 3
    for start in range(0, len(figures), across):
        yield Row(figures[start : start + across])
    chosen = " These predictors move a typical case most." if len(predictors) > len(top) else ""
    yield Text(f"{_bands(everything)} {describe_held(analysis, case)}{chosen}", "caption")
    yield Controls(list(case_fields(analysis, None, _MOST_HELD_INPUTS)))


def _one(analysis: Analysis, form: Form, name: str) -> Iterator[Block]:
    predictors, case = training_ranges(analysis), current_case(analysis)
    others = tuple(other for other in predictors if other != name)
    by = form.ask(Choice("by", "Split by", "", ("", *others), ("Nothing", *others))) if others else ""
    if by:
        code = ask_class(analysis, form)
        series = [
            Series(_curve(analysis, name, case.holding(by, value)), code, series_color(index), setting_text(by, value))
            for index, value in enumerate(group_rows(analysis, by).values)
        ]
    else:
        series = _by_class(analysis, _curve(analysis, name, case))
    if others:
        yield form.controls()
    widest = max(series, key=_reach)
    opening = f"Where {widest.label}" if by else "With the others held" if others else "In this model"
    yield Text(f"{opening}, {name} {_describe(analysis, predictors[name], widest)}.", "lead")
    yield curves_figure(predictors[name], series, _y_label(analysis, series))
    yield Text(f"{_bands(series)} {describe_held(analysis, case.without(name, by))}".strip(), "caption")
    if held := [other for other in others if other != by]:
        yield Controls(list(case_fields(analysis, held, _MOST_HELD_INPUTS)))

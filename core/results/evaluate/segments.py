"""The measures within each level of a categorical column."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, cell
from core.data.dataset import Column, Kind
from core.evaluation.assessment import Assessment, divide
from core.evaluation.metrics import AUC, ERROR, METRICS, PRECISION, SENSITIVITY, SPECIFICITY, applicable
from core.figures import series_color
from core.forms import Form
from core.notes import Incomplete, Note
from core.options import Choice
from core.results.contract import Tab, result
from core.results.judging import interval_figure, judged_on

MOST_SEGMENTS = 20


@result("segments", "By segment", Tab.EVALUATE, 90, advanced=True)
def segments(analysis: Analysis) -> Iterator[Block]:
    assessment, form, data = Assessment(analysis), Form(analysis, "segments"), analysis.judged_data
    names = tuple(c.name for c in data.columns if c.kind is Kind.CATEGORICAL and c.name != analysis.classes.name)
    if not names:
        raise Incomplete("There is no categorical column to segment by. Cut a numeric one into levels in the Data tab.")
    column = data[form.ask(Choice("column", "Segment by", names[0], names))]
    metrics = {metric.id: metric for metric in applicable(METRICS, assessment)}
    labels = tuple(metric.label for metric in metrics.values())
    plotted = metrics[form.ask(Choice("measure", "Plot", ERROR.id, tuple(metrics), labels))]
    yield form.controls()

    codes, left_out = assessment.cached(("segments", column.name), lambda: _largest(assessment, column))
    parts = [(column.levels[code] if code >= 0 else "(missing)", _segment(assessment, column, code)) for code in codes]
    entries = [(name, series_color(0), part) for name, part in parts]
    yield interval_figure(plotted, column.name, entries, plotted.value(assessment), "All rows")
    shown = list(dict.fromkeys([*applicable((ERROR, SENSITIVITY, SPECIFICITY, PRECISION, AUC), assessment), plotted]))
    event_rate = [f"Rate of {assessment.classes[assessment.event]}"] if assessment.binary else []
    body = [
        [
            Cell(name, strong=part is assessment),
            cell(part.totals.sum(), wording.count),
            *([cell(_event_rate(part), wording.percent)] if assessment.binary else []),
            *(cell(metric.value(part), metric.form) for metric in shown),
            cell(ERROR.value(part.baseline), ERROR.form),
        ]
        for name, part in (*parts, ("All rows", assessment))
    ]
    headers = [metric.heading for metric in shown]
    baseline = Cell("Baseline", tip="The error of always guessing the class that is commonest overall.")
    yield Table("", [column.name, "Cases", *event_rate, *headers, baseline], body, caption=judged_on(assessment))
    if left_out:
        yield Note(f"These are the {MOST_SEGMENTS} largest segments of {column.name}; it has {left_out:,} more.")


def _largest(assessment: Assessment, column: Column) -> tuple[list[int], int]:
    """The codes of the segments to show, in order, and how many more there are."""
    sizes = np.bincount(column.values[assessment.scores.rows] + 1, assessment.scores.weights)
    present = np.count_nonzero(sizes)
    codes = np.argsort(-sizes, kind="stable")[: min(present, MOST_SEGMENTS)] - 1
    return sorted(codes.tolist(), key=lambda code: (code < 0, code)), int(present - len(codes))


def _segment(assessment: Assessment, column: Column, code: int) -> Assessment:
    return assessment.part(("segment", column.name, code), lambda scores: column.values[scores.rows] == code)


def _event_rate(part: Assessment) -> float:
    cases = part.totals * part.factors
    return float(divide(cases[part.event], cases.sum()))

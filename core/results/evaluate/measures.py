"""Every measure with its interval, beside the training figure and the baseline."""

import math
from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.evaluation import delong
from core.evaluation.assessment import Assessment
from core.evaluation.metric_kinds import Metric
from core.evaluation.metrics import (
    AUC,
    ERROR,
    F1,
    METRICS,
    PRECISION,
    SENSITIVITY,
    SPECIFICITY,
    applicable,
    expected_cost,
)
from core.figures import class_color
from core.results.contract import Tab, result
from core.results.judging import judged_on, training_caution


@result("measures", "Measures", Tab.EVALUATE, 10, standard=True)
def measures(analysis: Analysis) -> Iterator[Block]:
    assessment = Assessment(analysis)
    yield Text(_verdict(assessment), "lead")
    yield from training_caution(analysis)
    yield _measures_table(assessment)
    if not assessment.binary:
        yield _class_table(assessment)


def interval_cell(metric: Metric, assessment: Assessment) -> Cell:
    low, high = metric.interval(assessment)
    if not high - low > 1e-9:
        return cell(math.nan, tip="These rows give no interval.")
    return Cell(f"{metric.form(low)} to {metric.form(high)}")


def _verdict(assessment: Assessment) -> str:
    if assessment.decision.costs:
        cost = expected_cost(assessment)
        guess, cheapest = min(assessment.guesses.items(), key=lambda pair: cost.value(pair[1]))
        return (
            f"The model's decisions cost {cost.form(cost.value(assessment))} a case. The cheapest rule that needs no "
            f"model, {guess[0].lower()}{guess[1:]}, costs {cost.form(cost.value(cheapest))}."
        )
    error, baseline = ERROR.value(assessment), ERROR.value(assessment.baseline)
    commonest = assessment.classes[assessment.shares.argmax()]
    return (
        f"The model is wrong in {ERROR.form(error)} of cases. "
        f"Always guessing “{commonest}” is wrong in {ERROR.form(baseline)}."
    )


def _measures_table(assessment: Assessment) -> Table:
    analysis, baseline = assessment.analysis, assessment.baseline
    beside = [Assessment(analysis, "training"), baseline] if analysis.validates else [baseline]
    body = [
        [
            metric.heading,
            cell(metric.value(assessment), metric.form, tip=metric.explanation, strong=True),
            interval_cell(metric, assessment),
            *(cell(metric.value(other), metric.form) for other in beside),
        ]
        for metric in applicable(METRICS, assessment)
    ]
    guess = Cell("Baseline", tip="Giving every case the class shares, and so always guessing the commonest class.")
    figures = ["Held out", "95% interval", "Training"] if analysis.validates else ["Training", "95% interval"]
    caption = judged_on(assessment)
    if assessment.binary:
        event, threshold = assessment.classes[assessment.event], wording.short(assessment.decision.threshold)
        caption += f" The measures above AUC call a case “{event}” when its probability is over {threshold}."
    return Table("", ["Measure", *figures, guess], body, caption=caption)


def _class_table(assessment: Assessment) -> Table:
    rates = (SENSITIVITY, SPECIFICITY, PRECISION, F1)
    body = [
        [
            Cell(name, color=class_color(code)),
            cell(assessment.totals[code], wording.count),
            *(cell(float(metric.of(assessment.against_rest(code))), metric.form) for metric in rates),
            cell(delong.class_auc(assessment, code), AUC.form),
        ]
        for code, name in enumerate(assessment.classes)
    ]
    headers = [metric.heading for metric in (*rates, AUC)]
    return Table("Each class against the rest", ["Class", "Cases", *headers], body)

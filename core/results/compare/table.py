"""One table of every model on the same rows, and whether each falls short of the best by more than noise."""

import math
from collections.abc import Iterator
from dataclasses import replace

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.evaluation.assessment import Assessment
from core.evaluation.comparison import Comparison, Entrant, compare
from core.evaluation.differences import Difference, best_of, difference, fold_count, spread, testable
from core.evaluation.metric_kinds import Counted, Loss, Metric
from core.evaluation.metrics import AUC, BALANCED_ACCURACY, BRIER, ERROR, SENSITIVITY, SPECIFICITY, applicable
from core.evaluation.thresholds import break_even
from core.evaluation.uncertainty import SIGNIFICANT
from core.forms import Form
from core.notes import Action, Note, Refusal
from core.options import Choice
from core.plotting.thresholds import set_threshold
from core.results.compare.entrants import comparison_notes, make_current, offer_models
from core.results.contract import Tab, result
from core.results.judging import interval_figure, training_caution
from core.results.model.summary import formula

_FINE_AUC = replace(AUC, form=BRIER.form)  # Good models often differ only in the fourth decimal.


def ranking_metric(form: Form, assessment: Assessment) -> Metric:
    metrics = {metric.id: metric for metric in testable(assessment)}
    labels = tuple(metric.label for metric in metrics.values())
    return metrics[form.ask(Choice("by", "Best by", next(iter(metrics)), tuple(metrics), labels))]


@result("comparison", "Models", Tab.COMPARE, 10, standard=True)
def comparison_table(analysis: Analysis) -> Iterator[Block]:
    form = Form(analysis, "comparison")
    comparison = compare(analysis)
    assessments = [assessment for _, assessment in comparison.judged]
    if not assessments:
        reason = next(entrant.refusal for entrant in comparison.entrants if entrant.model == analysis.model)
        raise Refusal(reason.text, *reason.fixes) if reason else Refusal("No model can be fitted.")
    metric = ranking_metric(form, assessments[0])
    offer_models(analysis, form)
    yield form.controls()
    best = best_of(metric, assessments)
    tests = {each: difference(metric, each, best) for each in assessments if best is not None and each is not best}
    yield _table(analysis, comparison, metric, best, tests)
    yield Text(_verdict(comparison, metric, best, tests), "lead")
    yield from training_caution(analysis)
    if tests and isinstance(metric, Counted):
        yield from _threshold_caution(assessments[0])
    yield from comparison_notes(comparison)
    if tests and best is not None:
        entries = [(entrant.model.name, entrant.color, assessment) for entrant, assessment in comparison.judged]
        yield interval_figure(metric, "", entries, metric.value(best), "")


def _threshold_caution(assessment: Assessment) -> Iterator[Note]:
    """A threshold that follows from the costs alone favours no model. Any other may have been tuned to one."""
    if not assessment.binary:
        return
    threshold = assessment.decision.threshold
    even = break_even(assessment.event_last(assessment.costs))
    if even is not None and not math.isclose(threshold, even, rel_tol=0.01):
        yield Note(
            f"Every model is judged at the threshold {wording.short(threshold)}. If it was chosen to suit one of them "
            "on these rows, that one is favoured.",
            fixes=(Action(f"Use {wording.short(even, 3)}", set_threshold(even)),),
        )


def _table(
    analysis: Analysis, comparison: Comparison, by: Metric, best: Assessment | None, tests: dict[Assessment, Difference]
) -> Table:
    first, names = comparison.judged[0][1], [entrant.model.name for entrant in comparison.entrants]
    rates = (SENSITIVITY, SPECIFICITY) if first.binary else (BALANCED_ACCURACY,)
    # The cost per case, where there is one, takes the place of a loss that was not asked for.
    loss = (by,) if isinstance(by, Loss) else () if first.decision.costs else (BRIER,)
    metrics = applicable((ERROR, *rates, _FINE_AUC, *loss), first)
    leaders = [best_of(metric, [assessment for _, assessment in comparison.judged]) for metric in metrics]

    def row(entrant: Entrant) -> list[Cell]:
        name = Cell(entrant.model.name, color=entrant.color, tip=formula(analysis.of(entrant.model)))
        if (on := entrant.assessment) is None:
            reason = entrant.refusal.text if entrant.refusal else ""
            return [name, *(cell(math.nan) for _ in metrics), Cell("Cannot be fitted", tip=reason)]
        figures = [
            _figure(m, on, lead if len(comparison.judged) > 1 else None)
            for m, lead in zip(metrics, leaders, strict=True)
        ]
        return [name, *figures, Cell("Best" if tests else "", strong=True) if on is best else _standing(tests.get(on))]

    baselines = [
        [Cell(name, tip="A baseline, which needs no model."), *(cell(m.value(on), m.form) for m in metrics), Cell("")]
        for name, on in first.guesses.items()
    ]
    return Table(
        "",
        [
            "Model",
            *(metric.heading for metric in metrics),
            Cell("Against the best", tip=f"By {by.label}."),
        ],
        [*map(row, comparison.entrants), *baselines],
        caption=_caption(first, tests),
        selected=names.index(analysis.model.name),
        select=lambda index: make_current(names[index] if index < len(names) else analysis.model.name),
    )


def _figure(metric: Metric, assessment: Assessment, leader: Assessment | None) -> Cell:
    value, width = metric.value(assessment), spread(metric, assessment)
    text = metric.form(value)
    if math.isfinite(value + width):
        decimals = len(text.rstrip("%").partition(".")[2].partition("e")[0])
        same_units = 100 * width if text.endswith("%") else width
        text += f" ± {metric.form(width) if 'e' in text else wording.fixed(same_units, decimals)}"
    return Cell(text, value, strong=leader is not None and value == metric.value(leader))


def _standing(test: Difference | None) -> Cell:
    if test is None or math.isnan(test.p_value):
        return Cell("No test", tip="The figure or its standard error is undefined on these rows.")
    p_value, worse = wording.p_value(test.p_value), test.p_value < SIGNIFICANT
    relation = f"p {'' if p_value.startswith('<') else '= '}{p_value}".replace(" ", "\N{NO-BREAK SPACE}")
    text = f"{'Worse' if worse else 'Close'}, {relation}"
    return Cell(text, tip=f"By {test.test}, the gap is {'more than' if worse else 'within'} noise.")


def _caption(assessment: Assessment, tests: dict[Assessment, Difference]) -> str:
    cases = wording.plural(assessment.totals.sum(), "case")
    threshold = f" The threshold is {wording.short(assessment.decision.threshold)}." if assessment.binary else ""
    width = "the standard deviation over the folds" if fold_count(assessment) else "the standard error"
    tested = f" Each p-value is from {next(iter(tests.values())).test}, uncorrected for their number." if tests else ""
    return f"Judged on {assessment.label}: the same {cases} for all.{threshold} ± is {width}.{tested}"


def _verdict(
    comparison: Comparison, metric: Metric, best: Assessment | None, tests: dict[Assessment, Difference]
) -> str:
    if len(comparison.judged) < 2:
        return "Add a second model to compare with this one."
    if best is None:
        return f"No model has a finite {metric.label} on these rows."
    close = [each.analysis.model.name for each, test in tests.items() if test.p_value >= SIGNIFICANT]
    lead = f"{best.analysis.model.name} is best by {metric.label}"
    if close:
        return f"{lead}, but its lead over {wording.listing(close)} could be noise."
    return f"{lead}, by more than noise." if all(test.p_value < SIGNIFICANT for test in tests.values()) else f"{lead}."

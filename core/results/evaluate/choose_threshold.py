"""Choosing the decision: by costs, by a target or by Youden's index, and at the population's rate."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Cell, Controls, Field, Row, Table, cell
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep
from core.evaluation.metric_kinds import Counted
from core.evaluation.metrics import ERROR, FLAGGED, PRECISION, SENSITIVITY, SPECIFICITY, expected_cost
from core.evaluation.thresholds import GOALS, LEAST_COST, Goal, break_even, choose_threshold, tried_on_others
from core.figures import Axis, Figure, Layer, Line, Points, Rule, Span, series_color
from core.forms import Form
from core.notes import Action, Edit, warning
from core.options import Choice, Flag, Number
from core.plotting.thresholds import UNIT, set_threshold
from core.results.contract import Tab, result, two_classes
from core.results.evaluate.costs import two_class_costs
from core.results.judging import THRESHOLDS, judged_on, require_two_classes, threshold_rules, training_caution

_GOAL = Choice("goal", "Choose by", LEAST_COST.id, tuple(GOALS), tuple(goal.label for goal in GOALS.values()))
_ENRICHED = Flag(
    "enriched",
    "Enriched sample",
    False,
    help="Give the event's true rate in the population. Probabilities, error, precision and cost then follow it.",
)
_LEAST_PERCENT = 0.0001


@result("choose-threshold", "Choose a threshold", Tab.EVALUATE, 40, applies=two_classes)
def choose(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "choose-threshold")
    goal, target = GOALS[form.ask(_GOAL)], 0.0
    if goal.metric is not None:
        bound = "At most" if goal.metric is FLAGGED else "At least"
        target = form.ask(Number(goal.id, f"{bound} (%)", 100 * goal.target, 0, 100)) / 100
    for field in _population_fields(assessment):
        form.add(field)
    yield form.controls()
    if goal is LEAST_COST:
        yield from two_class_costs(assessment)
    require_two_classes(assessment)
    threshold = choose_threshold(assessment, goal, target)
    figure = _goal_figure(assessment, goal, target, threshold)
    if threshold is None:
        assert goal.metric is not None
        yield warning(f"No threshold gives a {goal.metric.label.lower()} of {wording.percent(target)}.")
        yield figure
        return
    offers = Controls(list(_offers(assessment, goal, threshold)))
    yield Row([figure, [_outcomes(assessment, goal, target, threshold), offers]])
    yield from training_caution(analysis)


def _offers(assessment: Assessment, goal: Goal, threshold: float) -> Iterator[Action]:
    yield Action(f"Use {wording.short(threshold)}, the best on these rows", set_threshold(threshold))
    costs = assessment.event_last(assessment.costs)
    if goal is LEAST_COST and (even := break_even(costs)) is not None:
        yield Action(f"Use {wording.short(even, 3)}, where the costs break even", set_threshold(even))


def _population_fields(assessment: Assessment) -> Iterator[Field]:
    event, population = assessment.classes[assessment.event], assessment.population
    in_training = max(float(f"{100 * assessment.whole.training_shares[assessment.event]:.3g}"), _LEAST_PERCENT)

    def edit(percent: float | None) -> Edit:
        return lambda project: project.with_decision(population=None if percent is None else (event, percent / 100))

    yield Field(_ENRICHED, population is not None, lambda on: edit(min(in_training, 99.9) if on else None))
    if population is not None:
        rate = Number("population", f"Population rate of {event} (%)", 1, _LEAST_PERCENT, 100 - _LEAST_PERCENT)
        yield Field(rate, round(100 * float(population[assessment.event]), 10), edit)


def _goal_figure(assessment: Assessment, goal: Goal, target: float, threshold: float | None) -> Figure:
    sweep = Sweep.of(assessment, assessment.event)
    metric = expected_cost(assessment) if goal is LEAST_COST else goal.metric

    def height(at: Floats) -> Floats:
        matrices = sweep.matrices(sweep.cuts_at(at))
        return goal.merit(assessment, matrices, target) if metric is None else metric.of(matrices)

    def compute() -> tuple[list[Layer], Span | None]:
        best, heights = np.array([] if threshold is None else [threshold]), height(THRESHOLDS)
        return [
            *([] if goal.metric is None else [Rule("y", target, dash="dotted")]),
            Line(THRESHOLDS, heights, color=series_color(1)),
            Points(best, height(best), color="ink", marker="diamond", size=11),
        ], _valley(heights) if goal is LEAST_COST else None

    layers, span = assessment.cached(("goal", goal.id, target, assessment.decision.costs), compute)
    y = Axis("Sensitivity + specificity − 1" if metric is None else metric.label, span, percent=goal.metric is not None)
    return Figure("", Axis("Threshold", UNIT), y, [*layers, *threshold_rules(assessment)], height=240)


def _valley(costs: Floats) -> Span | None:
    """A span that shows the low costs, which the dearer of flagging all and flagging none would flatten."""
    low, high = costs.min(), costs.max()
    depth = min(high - low, max(2 * (min(costs[0], costs[-1]) - low), 0.15 * (high - low)))
    return (low - 0.15 * depth, low + 1.05 * depth) if depth > 0 else None


def _outcomes(assessment: Assessment, goal: Goal, target: float, threshold: float) -> Table:
    sweep, current = Sweep.of(assessment, assessment.event), assessment.decision.threshold
    now, chosen = (sweep.matrices(sweep.cuts_at(at)) for at in (current, threshold))
    honest = tried_on_others(assessment, goal, target)
    costs = [expected_cost(assessment)] if goal is LEAST_COST or assessment.decision.costs else []
    metrics: list[Counted] = [*costs, SENSITIVITY, SPECIFICITY, PRECISION, FLAGGED, ERROR]
    body = [
        [
            metric.heading,
            *(cell(float(metric.of(matrix)), metric.form, strong=matrix is honest) for matrix in (now, chosen, honest)),
        ]
        for metric in metrics
    ]
    headers = [
        Cell("Now", tip="At the current threshold."),
        Cell("Best", tip="At the best threshold, the diamond, on the rows that chose it."),
        Cell("Honest", tip="What to expect of choosing this way: measured on rows that had no say in the choice."),
    ]
    thresholds = [Cell("Threshold"), cell(current, wording.short), cell(threshold, wording.short), Cell("")]
    caption = (
        f"{judged_on(assessment)} A threshold looks best on the rows that chose it. For the honest figure, each part "
        "of those rows gets the threshold that the other parts choose."
    )
    return Table("", ["", *headers], [thresholds, *body], caption=caption)

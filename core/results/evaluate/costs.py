"""What each decision costs. With more than two classes, that is how the decision is chosen."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.blocks import Block, Cell, Controls, Field, Row, Table, Text, cell
from core.evaluation.assessment import Assessment
from core.evaluation.metrics import ERROR, expected_cost
from core.forms import Form
from core.notes import Action, Edit
from core.options import Choice, Number
from core.project import Project
from core.results.contract import Tab, result, two_classes
from core.results.judging import judged_on, training_caution

_MOST_CLASSES_SIDE_BY_SIDE = 3


@result("costs", "Costs", Tab.EVALUATE, 40, applies=lambda analysis: not two_classes(analysis))
def costs(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "costs")
    classes = assessment.classes
    yield Text("Say what each mistake costs, and every case gets the class whose expected cost is least.", "lead")
    truths = list(range(len(classes)))
    if len(classes) > _MOST_CLASSES_SIDE_BY_SIDE:
        truths = [classes.index(form.ask(Choice("truth", "True class", classes[0], classes)))]
        yield form.controls()
    yield Row([_cost_column(assessment, truth) for truth in truths])
    if assessment.decision.costs:
        yield Controls([Action("Count every mistake as 1", lambda project: project.with_decision(costs=()))])
    yield _cost_table(assessment)
    yield from training_caution(analysis)


def _cost_column(assessment: Assessment, truth: int) -> list[Block]:
    fields = [_cost_field(assessment, code, truth, name) for code, name in enumerate(assessment.classes)]
    return [Text(f"If truly {assessment.classes[truth]}, the cost of predicting"), Controls(fields, column=True)]


def _cost_table(assessment: Assessment) -> Table:
    analysis, metrics = assessment.analysis, (expected_cost(assessment), ERROR)
    likeliest = Assessment(Analysis(analysis.project.with_decision(costs=()), analysis.cache, analysis.model))
    rules = {
        "The least expected cost": assessment,
        "The likeliest class": likeliest,
        **assessment.guesses,
    }
    body = [
        [Cell(rule, strong=on is assessment), *(cell(metric.value(on), metric.form) for metric in metrics)]
        for rule, on in rules.items()
    ]
    headers = [metric.heading for metric in metrics]
    return Table("", ["Predict", *headers], body, caption=judged_on(assessment))


def _cost_field(assessment: Assessment, predicted: int, truth: int, label: str) -> Field:
    pair = assessment.classes[predicted], assessment.classes[truth]
    usual = float(predicted != truth)

    def edit(cost: float) -> Edit:
        def apply(project: Project) -> Project:
            kept = tuple(entry for entry in project.decision.costs if entry[:2] != pair)
            return project.with_decision(costs=kept if cost == usual else (*kept, (*pair, float(cost))))

        return apply

    explanation = f"The cost of predicting {pair[0]} when the truth is {pair[1]}. A gain is a negative cost."
    option = Number(f"cost {predicted} {truth}", label, usual, -1e12, 1e12, help=explanation)
    return Field(option, float(assessment.costs[predicted, truth]), edit)


def two_class_costs(assessment: Assessment) -> Iterator[Block]:
    event, other = assessment.event, 1 - assessment.event
    cells = (
        (other, event, "Cost of a miss"),
        (event, other, "False alarm"),
        (event, event, "Catch"),
        (other, other, "Correct pass"),
    )
    yield Controls([_cost_field(assessment, *entry) for entry in cells])
    names = assessment.classes
    yield Text(f"A miss is a true “{names[event]}” that is predicted “{names[other]}”.", "caption")

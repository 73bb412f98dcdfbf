"""How the table came to be as it is: what the reader decided, and the preparation steps."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Controls, Row, Text
from core.data.preparation import while_in_place
from core.data.steps.editing import replace_step
from core.notes import Action, warning
from core.results.contract import Tab, result


@result("reading", "Reading", Tab.DATA, 20, applies=lambda analysis: bool(analysis.project.data.notes), standard=True)
def reading(analysis: Analysis) -> Iterator[Block]:
    data = analysis.project.data
    if data.notes:
        yield Text(f"What was decided or left out in reading {data.name}.", "caption")
        yield from data.notes
    else:
        yield Text(f"{data.name} was read as it is, with nothing left out.")


@result("steps", "Preparation", Tab.DATA, 30, applies=lambda analysis: bool(analysis.project.steps), standard=True)
def steps(analysis: Analysis) -> Iterator[Block]:
    outcomes = analysis.prepared.outcomes
    if not outcomes:
        yield Text("No steps yet", "lead")
        yield Text("Choose Prepare, or right-click a column, to filter rows, make a column or change one.")
    yield Text("Steps run in order, and again on any new data. The file itself is never changed.", "caption")
    for index, outcome in enumerate(outcomes):
        text = f"{index + 1}. {outcome.step.describe()}"
        if outcome.rows_removed is not None:
            text += f" ({wording.plural(outcome.rows_removed, 'row')} left out)"
        buttons = Controls([Action("Edit…", command="edit-step", argument=index), _remove(analysis, index)])
        yield Row([Text(text), buttons], (3, 1))
        yield from [warning(f"Not applied. {outcome.failure}")] if outcome.failure else outcome.notes


def _remove(analysis: Analysis, index: int) -> Action:
    step = analysis.project.steps[index]
    return Action("Remove", while_in_place(index, step, lambda project: replace_step(project, index, None)))

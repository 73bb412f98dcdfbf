"""The contract of a preparation step, and the running of a list of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, ClassVar

import numpy as np

from core.arrays import Bools, Floats
from core.data.dataset import Dataset, Kind, label_key
from core.notes import Action, Edit, Note, Refusal, warning
from core.progress import checkpoint


@dataclass(frozen=True)
class Step:
    """One recorded change. Subclasses are frozen dataclasses of plain values, so they save and replay."""

    id: ClassVar[str]  # The name under which the step is saved.
    fills: ClassVar[bool] = False  # Whether it gives missing cells a value.

    def describe(self) -> str:
        raise NotImplementedError

    def inputs(self) -> tuple[str, ...]:
        """The columns that the step reads."""
        raise NotImplementedError

    def outputs(self) -> tuple[str, ...]:
        """The columns that the step adds or changes."""
        return ()

    def additions(self) -> tuple[str, ...]:
        return tuple(name for name in self.outputs() if name not in self.inputs())

    def following(self, renamed: Mapping[str, str]) -> "Step":
        """This step, reading columns by their new names."""
        raise NotImplementedError

    @property
    def learns(self) -> bool:
        """Whether the step takes something from the data, such as a median, that held-out rows must not affect."""
        return False

    def learn(self, data: Dataset, weights: Floats) -> "Step":
        """This step with what it learns filled in. Rows of weight zero count for nothing."""
        return self

    def apply(self, data: Dataset) -> Dataset:
        """The changed table, with the same rows. Anything that the user should know is added to its notes."""
        return data

    def keeps(self, data: Dataset) -> Bools | None:
        """The rows that stay, if the step is a filter."""
        return None


@dataclass(frozen=True)
class Outcome:
    """How one step went."""

    step: Step  # With what it learned, if it ran.
    notes: tuple[Note, ...] = ()
    rows_removed: int | None = None  # By a filter.
    failure: str = ""  # Why the step could not run.


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Dataset  # Every source row, filtered out or not. Its notes are the reader's and then the steps'.
    keep: Bools
    outcomes: tuple[Outcome, ...]  # One for each step.

    @property
    def learned(self) -> tuple[Step, ...]:
        """The steps that ran, with nothing left to learn: these replay on new data."""
        return tuple(outcome.step for outcome in self.outcomes if not outcome.failure)


def prepare(data: Dataset, steps: Sequence[Step], weights: Floats | None = None) -> Prepared:
    """Run the steps, learning from rows in proportion to `weights`. A step that cannot run is reported."""
    keep = np.ones(data.rows, dtype=bool)
    outcomes = []
    for index, step in enumerate(steps):
        checkpoint()
        try:
            _check_names(step, data)
            ready = step.learn(data, keep * (1.0 if weights is None else weights)) if step.learns else step
            passing = ready.keeps(data)
            changed = ready.apply(replace(data, notes=()))
            notes = changed.notes
            if notes and not keep.all():
                # Rows that are filtered out already are no cause for a warning.
                notes = ready.apply(_blanked(data.select(step.inputs()), keep)).notes
        except Refusal as refusal:
            outcome, changed = Outcome(step, (_failure(index, step, refusal),), failure=str(refusal)), data
        else:
            outcome = Outcome(ready, notes, None if passing is None else int(np.count_nonzero(keep & ~passing)))
            keep = keep if passing is None else keep & passing
        outcomes.append(outcome)
        data = replace(changed, notes=data.notes).with_notes(*outcome.notes)
    return Prepared(data, keep, tuple(outcomes))


def _blanked(data: Dataset, keep: Bools) -> Dataset:
    """With the other rows made missing rather than removed, so that a note can still name rows by their numbers."""
    gaps: dict[Kind, Any] = {Kind.NUMERIC: np.nan, Kind.DATE: np.datetime64("NaT", "s")}
    columns = (replace(c, values=np.where(keep, c.values, gaps.get(c.kind, -1))) for c in data.columns)
    return replace(data, columns=tuple(columns), notes=())


def _check_names(step: Step, data: Dataset) -> None:
    for name in step.additions():
        if not name.strip():
            raise Refusal("The column needs a name.")
        for other in data.names:
            if label_key(other) == label_key(name) and other not in step.inputs():
                raise Refusal(f"There is already a column called “{other}”.")


def while_in_place(index: int, step: Step, edit: Edit) -> Edit:
    """A button outlives its step by a moment, and a second click must not touch the step that takes its place."""
    return lambda project: edit(project) if project.steps[index : index + 1] == (step,) else project


def _failure(index: int, step: Step, refusal: Refusal) -> Note:
    remove = Action("Remove the step", while_in_place(index, step, lambda project: project.without_step(index)))
    return warning(f"The step “{step.describe()}” was not applied. {refusal}", remove)


def trace(steps: Sequence[Step], names: Iterable[str]) -> tuple[tuple[Step, ...], tuple[str, ...]]:
    """The steps that make the named columns, and the source columns that those steps start from."""
    wanted = dict.fromkeys(names)
    needed: list[Step] = []
    for step in reversed(steps):
        if any(name in wanted for name in step.outputs()):
            needed.insert(0, step)
            wanted = dict.fromkeys([*(name for name in wanted if name not in step.outputs()), *step.inputs()])
    return tuple(needed), tuple(wanted)


def apply_steps(data: Dataset, steps: Sequence[Step]) -> tuple[Dataset, dict[str, Bools]]:
    """The table after steps that have nothing left to learn; and by column, the rows that rest on a filled gap."""
    filled: dict[str, Bools] = {}
    for step in steps:
        gaps = [filled[name] for name in step.inputs() if name in filled]
        if step.fills:
            gaps += [data[name].missing() for name in step.inputs()]
        data = step.apply(data)
        filled = {name: rows for name, rows in filled.items() if name not in step.outputs()}
        if gaps:
            filled |= dict.fromkeys(step.outputs(), reduce(np.logical_or, gaps))
    return data, filled

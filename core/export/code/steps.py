"""Preparation steps as expressions in any dialect. Categorical columns are plain text until the model is fitted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.condition import Condition
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.preparation import Step
from core.data.steps import (
    Combine,
    Cut,
    DatePart,
    FillMedian,
    LumpLevels,
    MergeLevels,
    MissingAsLevel,
    OrderLevels,
    Rename,
    Transform,
)
from core.data.steps.derived import PART_LEVELS
from core.export.code.dialects import Dialect, Value
from core.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Stage:
    """A step with the data on either side of it, from which its labels get their exact spelling."""

    step: Step
    before: Dataset
    after: Dataset


def replay(data: Dataset, steps: Sequence[Step]) -> Iterator[Stage]:
    for step in steps:
        checkpoint()
        stage = Stage(step, data, step.apply(data))
        yield stage
        data = stage.after


def expression(stage: Stage, dialect: Dialect, columns: Mapping[str, str]) -> str | None:
    """What a step makes, given the code for each column that it reads. None if it has no spelling."""
    step, literal = stage.step, dialect.literal
    x = columns[step.inputs()[0]]
    match step:
        case Rename() | OrderLevels():
            return x
        case MergeLevels() | LumpLevels():
            old, new = stage.before[step.column], stage.after[step.column]
            merged = [level for level in old.levels if level not in new.levels]
            return (
                dialect.spell("relabel", x=x, values=dialect.listed(merged), value=literal(step.into)) if merged else x
            )
        case MissingAsLevel():
            spellings = {label_key(level): level for level in stage.before[step.column].levels}
            return dialect.spell("fill", x=x, value=literal(spellings.get(label_key(step.label), step.label)))
        case FillMedian(value=float(value)):
            return dialect.spell("fill", x=x, value=literal(value))
        case Transform():
            return dialect.spell(step.function, x=x, power=literal(step.power))
        case Combine():
            dates = stage.before[step.column].kind is Kind.DATE
            return dialect.spell("days between" if dates else step.operation, x=x, y=columns[step.other])
        case Cut():
            return _cut(step, dialect, x)
        case DatePart() if step.part in PART_LEVELS:
            return _pick(dialect, dialect.spell(step.part, x=x), PART_LEVELS[step.part])
        case DatePart():
            return dialect.spell(step.part, x=x)
    return None


def _cut(step: Cut, dialect: Dialect, x: str) -> str:
    # Tied quantiles leave a class empty, and other tools want each point once.
    lowest: dict[float, str] = {}
    for point, label in zip(step.points, step.levels, strict=False):
        lowest.setdefault(point, label)
    top, literal = step.levels[-1], dialect.literal
    return dialect.spell(
        "cut",
        x=x,
        points=", ".join(map(literal, lowest)),
        labels=dialect.listed([*lowest.values(), top]),
        below=" ".join(f"WHEN {x} <= {literal(point)} THEN {literal(label)}" for point, label in lowest.items()),
        top=literal(top),
    )


def _pick(dialect: Dialect, x: str, labels: Sequence[str]) -> str:
    """The label at a position that counts from one."""
    numbered = " ".join(f"WHEN {number} THEN {dialect.literal(label)}" for number, label in enumerate(labels, 1))
    return dialect.spell("pick", x=x, labels=dialect.listed(labels), numbered=numbered)


def passes(condition: Condition, column: Column, dialect: Dialect, x: str) -> str:
    """True for the rows that pass, and false, never missing, for the rest. Not for an identifier."""
    operator = condition.operator
    if operator in ("missing", "present"):
        return dialect.spell(operator, x=x)
    values: list[Value]
    if column.kind is Kind.CATEGORICAL:
        each_level = Column.categorical(column.name, np.arange(len(column.levels)), column.levels, column.ordered)
        listed = condition.holds(Dataset("", (each_level,))) != (operator == "!=")
        values = [column.levels[code] for code in np.flatnonzero(listed)]
    else:
        values = [np.datetime64(text, "s") if column.kind is Kind.DATE else float(text) for text in condition.values]
        if operator not in ("=", "!="):
            return dialect.spell("compare", x=x, operator=operator, value=dialect.literal(values[0]))
    return dialect.spell("not among" if operator == "!=" else "among", x=x, values=dialect.listed(values))

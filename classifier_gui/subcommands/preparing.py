"""Flags that add preparation steps. The steps run in the order of the flags."""

import argparse
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

from core import wording
from core.data import steps
from core.data.condition import Condition, Operator
from core.data.dataset import Column, Dataset, Kind, label_key
from core.data.preparation import Step, prepare
from core.data.steps.cutting import QUANTILE_NAMES
from core.data.steps.derived import Function, Operation, Part
from core.data.steps.levels import USUAL_FEWEST_ROWS
from core.notes import Refusal
from core.project import Project


@dataclass(frozen=True)
class _Flag:
    usage: str  # One word for each value. Optional ones are in brackets, and a repeated one ends in dots.
    help: str
    step: Callable[..., Step]  # Takes the table as the earlier steps leave it, and then the flag's values.

    def takes(self, count: int) -> bool:
        words = self.usage.split()
        fewest = sum(not word.startswith("[") for word in words)
        return count >= fewest and ("..." in self.usage or count <= len(words))


def _one_of(word: str, choices: Sequence[Any]) -> Any:
    if word not in choices:
        raise Refusal(f"“{word}” must be {wording.listing(choices, 12, 'or')}.")
    return word


def _number(word: str, wanted: str = "a number") -> float:
    try:
        return float(word)
    except ValueError:
        raise Refusal(f"“{word}” must be {wanted}.") from None


def find_level(label: str, levels: Sequence[str], column: str) -> str:
    """The level as the column spells it."""
    spellings = {label_key(label)}
    with suppress(ValueError):
        spellings.add(wording.exact(float(label)))  # A class that the file writes as 1.0 is called 1.
    found = [level for level in levels if label_key(level) in spellings]
    if not found:
        raise Refusal(f"{column} has no level “{label}”. {wording.suggestion(label, levels) if levels else ''}")
    return label if label in found else found[0]


def _levels(column: Column, labels: Sequence[str]) -> tuple[str, ...]:
    """A step ignores a label that it does not find, so a slip of the keys must be caught here."""
    if column.kind is not Kind.CATEGORICAL:
        return tuple(labels)
    return tuple(find_level(label, column.levels, column.name) for label in labels)


def _cut(_: Dataset, column: str, *where: str) -> Step:
    groups = {name: count for count, name in QUANTILE_NAMES.items()}
    if len(where) == 1 and where[0] in groups:
        return steps.Cut(column, column, groups=groups[where[0]])
    wanted = wording.listing(["a number", *groups], joiner="or")
    return steps.Cut(column, column, tuple(sorted(_number(word, wanted) for word in where)))


def parse_rule(text: str) -> Condition:
    found = re.fullmatch(r"\s*(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.+?)\s*", text)
    if not found:
        raise Refusal(f'“{text}” is not a rule. Write a column, a comparison and a value, as in "Year >= 2005".')
    return Condition(found[1], cast(Operator, found[2].replace("==", "=")), (found[3],))


def _filter(data: Dataset, rule: str) -> Step:
    condition = parse_rule(rule)
    return steps.Filter(replace(condition, values=_levels(data[condition.column], condition.values)))


def _fill(data: Dataset, column: str) -> Step:
    return steps.FillMedian(column) if data[column].kind is Kind.NUMERIC else steps.MissingAsLevel(column)


def _transform(_: Dataset, column: str, function: str, name: str = "") -> Step:
    functions = [word for word in get_args(Function) if word != "power"]
    if function in functions:
        return steps.Transform(column, name or column, cast(Function, function))
    return steps.Transform(column, name or column, "power", _number(function, f"{', '.join(functions)} or a power"))


def _combine(operation: Operation) -> Callable[..., Step]:
    return lambda _, column, other, name: steps.Combine(column, name, operation, other)


_FLAGS = {
    "--kind": _Flag(
        "COLUMN KIND",
        ", ".join(Kind),
        lambda _, column, kind: steps.ChangeKind(column, Kind(_one_of(kind, list(Kind)))),
    ),
    "--rename": _Flag("COLUMN NAME", "other flags use the new name", lambda _, *names: steps.Rename(*names)),
    "--filter": _Flag("RULE", 'keep the rows that pass a rule such as "age >= 18"', _filter),
    "--cut": _Flag("COLUMN AT...", f"into classes, at values or at its {', '.join(QUANTILE_NAMES.values())}", _cut),
    "--fill-missing": _Flag("COLUMN", "with the training median, or the level Missing", _fill),
    "--lump": _Flag(
        "COLUMN [ROWS]",
        f"levels with fewer rows ({USUAL_FEWEST_ROWS}, if not given) become Other",
        lambda _, column, rows=USUAL_FEWEST_ROWS: steps.LumpLevels(column, _number(rows)),
    ),
    "--merge": _Flag(
        "COLUMN INTO LEVEL...",
        "give levels one label",
        lambda data, column, into, *levels: steps.MergeLevels(column, _levels(data[column], levels), into),
    ),
    "--order": _Flag(
        "COLUMN LEVEL...",
        "put levels in order",
        lambda data, column, *levels: steps.OrderLevels(column, _levels(data[column], levels)),
    ),
    "--date-part": _Flag(
        "COLUMN PART [NAME]",
        ", ".join(get_args(Part)),
        lambda _, column, part, name="": steps.DatePart(column, name or column, _one_of(part, get_args(Part))),
    ),
    "--transform": _Flag("COLUMN FUNCTION [NAME]", "log, log10, log1p, sqrt, or a number for a power", _transform),
    "--ratio": _Flag("COLUMN OTHER NAME", "one column divided by another", _combine("ratio")),
    "--difference": _Flag("COLUMN OTHER NAME", "one column less another; in days, for dates", _combine("difference")),
}


class _Record(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, values: Any, _: Any = None) -> None:
        args.steps = (*args.steps, (self.option_strings[0], values))


def add_step_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("preparation, in the order given; with no NAME, a column is changed in place")
    for name, flag in _FLAGS.items():
        words = tuple(flag.usage.split())
        if flag.takes(len(words) - 1) or flag.takes(len(words) + 1):
            shape: dict[str, Any] = {"nargs": "+", "metavar": ("COLUMN", "VALUE"), "help": f"{flag.usage}: {flag.help}"}
        else:
            shape = {"nargs": len(words), "metavar": words, "help": flag.help}
        group.add_argument(name, action=_Record, dest="steps", default=(), **shape)


def with_steps(project: Project, args: argparse.Namespace) -> Project:
    """A step that cannot run is refused, where the window would report it and carry on."""
    data = project.data
    for name, values in args.steps:
        flag = _FLAGS[name]
        if not flag.takes(len(values)):
            raise Refusal(f"{name} takes {flag.usage}.")
        try:
            step = flag.step(data, *values)
            prepared = prepare(data, [step])
            if failure := prepared.outcomes[0].failure:
                raise Refusal(failure)
            if not prepared.keep.any():
                raise Refusal("No row passes.")
        except Refusal as refusal:
            raise Refusal(f"{name} {' '.join(values)}: {refusal}") from None
        project, data = project.with_step(step), prepared.table
    return project

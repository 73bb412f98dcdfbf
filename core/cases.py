"""The case: one value for each predictor of the model, which plots hold fixed and the calculator edits.

The user's values are the view settings `case.<predictor>`. The rest are the training median or commonest level.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Array, Floats
from core.blocks import Field
from core.encoding import Encoding, Variable
from core.forms import Form
from core.frozen import Settings
from core.lazy import cached_property
from core.notes import Action, Edit
from core.options import Choice, Number, Option
from core.parallel import map_items
from core.project import Project
from core.quantiles import quantiles

PREFIX = "case"
_FURTHEST = 1e100  # Past this, the arithmetic of an axis overflows.
Value = float | str  # A number, or the label of a level.


@dataclass(frozen=True)
class Predictor:
    """A predictor as the training rows show it. A categorical one ranges over the positions of its levels."""

    variable: Variable
    typical: Value
    low: float
    high: float

    @property
    def name(self) -> str:
        return self.variable.name

    @cached_property
    def option(self) -> Option:
        if self.variable.levels:
            return Choice(self.name, self.name, self.typical, self.variable.levels)
        seen = f"The training rows run from {wording.short(self.low)} to {wording.short(self.high)}."
        slider = (self.low, self.high) if self.low < self.high else None
        low, high = min(-_FURTHEST, self.low), max(_FURTHEST, self.high)
        return Number(self.name, self.name, self.typical, low, high, slider=slider, help=seen)

    def covers(self, value: Value) -> bool:
        """Whether the value is within the range of the training rows."""
        return isinstance(value, str) or self.low <= value <= self.high


@dataclass(frozen=True)
class Case:
    """Hashable, so it can be part of a cache key."""

    encoding: Encoding
    values: Settings

    def __getitem__(self, name: str) -> Value:
        value: Value = self.values[name]
        return value

    def without(self, *names: str) -> "Case":
        """This case with the named predictors left open, to key work that varies them."""
        return replace(self, values=Settings({name: v for name, v in self.values.items() if name not in names}))

    def holding(self, name: str, value: Value) -> "Case":
        return replace(self, values=self.values | {name: value})

    def matrix(self, varied: Mapping[str, Array] | None = None) -> Floats:
        """A design matrix with one row for the case, or a row for each entry of the equally long `varied` arrays.

        A varied categorical predictor is given as positions in its variable's levels.
        """
        varied = varied or {}
        height = len(next(iter(varied.values()))) if varied else 1
        values = dict(varied)
        for variable in self.encoding.variables:
            if variable.name not in varied:
                value = self[variable.name]
                values[variable.name] = np.broadcast_to(
                    variable.levels.index(value) if isinstance(value, str) else value, height
                )
        return self.encoding.matrix(values)

    def describe(self, most: int = 6) -> str:
        """As in `student = No and income = 34,553`."""
        shown = (setting_text(name, value) for name, value in self.values.items())
        return wording.listing(shown, most)


def training_values(analysis: Analysis, name: str) -> Array:
    """A predictor in the rows of the design: numbers, or the positions of levels. It may be the column's own array."""
    column, design = analysis.data[name], analysis.design
    levels = design.encoding.variable(name).levels
    values = column.codes_in(levels) if levels else column.values
    return values if len(design.rows) == len(values) else values[design.rows]


def training_ranges(analysis: Analysis) -> dict[str, Predictor]:
    """Each predictor of the model, by name."""

    def compute() -> dict[str, Predictor]:
        design = analysis.design

        def summarise(variable: Variable) -> Predictor:
            values = training_values(analysis, variable.name)
            if variable.levels:
                commonest = variable.levels[int(np.bincount(values, design.weights).argmax())]
                return Predictor(variable, commonest, 0, len(variable.levels) - 1)
            median = float(quantiles(values, design.weights, [0.5])[0])
            return Predictor(variable, median, float(values.min()), float(values.max()))

        return {predictor.name: predictor for predictor in map_items(summarise, design.encoding.variables)}

    return analysis.cached("design", "training ranges", compute)


def current_case(analysis: Analysis) -> Case:
    form, values = Form(analysis, PREFIX), {}
    for name, predictor in training_ranges(analysis).items():
        value = form.get(name)
        values[name] = value if value is not None and predictor.option.accepts(value) else predictor.typical
    return Case(analysis.design.encoding, Settings(values))


def describe_held(analysis: Analysis, held: Case, most: int = 4) -> str:
    """A sentence on the predictors that a plot holds fixed, if any. Those that the user has set come first."""
    predictors = training_ranges(analysis)
    changed = {name: value for name, value in held.values.items() if value != predictors[name].typical}
    values = replace(held, values=Settings(changed) | held.values).describe(most)
    usual = " at their median or commonest level" if len(changed) <= most < len(held.values) else ""
    return f"Held at {values}{usual}." if values else ""


def set_case(values: Mapping[str, Value]) -> Edit:
    def edit(project: Project) -> Project:
        for name, value in values.items():
            project = project.with_setting(f"{PREFIX}.{name}", value)
        return project

    return edit


def reset_case(project: Project) -> Project:
    kept = {key: value for key, value in project.view.settings.items() if not key.startswith(f"{PREFIX}.")}
    return replace(project, view=replace(project.view, settings=Settings(kept)))


def case_fields(analysis: Analysis, names: Sequence[str] | None = None, most: int = 12) -> Iterator[Field | Action]:
    """Inputs for the named predictors, or for all. Past `most` of them, the last input serves whichever is picked."""
    predictors, case = training_ranges(analysis), current_case(analysis)
    names = tuple(predictors if names is None else names)
    form, own = Form(analysis, PREFIX), max(0, most - 2)
    for name in names if len(names) <= most else names[:own]:
        yield Field(predictors[name].option, case[name], form.setter(name))
    if len(names) > most:
        picker = Form(analysis, f"{PREFIX}-picker")
        name = picker.ask(Choice("predictor", "Change", names[own], names[own:]))
        yield from picker.controls().items
        yield Field(replace(predictors[name].option, label="Its value"), case[name], form.setter(name))
    if any(case[name] != predictors[name].typical for name in names):
        yield Action("Reset", reset_case)


def setting_text(name: str, value: Value) -> str:
    return f"{name} = {value if isinstance(value, str) else wording.short(value)}"

"""A result is a generator of blocks, marked with `@result`. It is a pure function of an Analysis.

It runs again on every change to the project, each frame of a threshold drag included. So anything whose cost grows
with the rows goes through `analysis.cached`. If it raises a Refusal, the blocks so far are shown, and then the reason.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.analysis import Analysis
from core.blocks import Block, Controls, Field
from core.notes import Action, Edit, Refusal
from core.options import Option

Producer = Callable[[Analysis], Iterator[Block]]
Test = Callable[[Analysis], bool]


class Tab(StrEnum):
    DATA = "data"
    EXPLORE = "explore"
    MODEL = "model"
    REGIONS = "regions"
    EVALUATE = "evaluate"
    COMPARE = "compare"
    PREDICT = "predict"
    SIMULATE = "simulate"
    REPORT = "report"
    DECISION = "decision"  # Not a tab: the panel beside them all.


TABS = tuple(tab for tab in Tab if tab is not Tab.DECISION)


@dataclass(frozen=True)
class Result:
    id: str  # Saved in projects and lessons.
    title: str
    tab: Tab
    rank: int
    produce: Producer
    applies: Test | None
    advanced: bool  # Listed under "More", a click below the main results.
    standard: bool  # Part of the report that needs no set-up.

    def applies_to(self, analysis: Analysis) -> bool:
        try:
            return self.applies is None or self.applies(analysis)
        except Refusal:
            return False

    def blocks(self, analysis: Analysis) -> list[Block]:
        blocks: list[Block] = []
        try:
            for block in self.produce(analysis):
                blocks.append(block)
        except Refusal as refusal:
            blocks.append(refusal.note)
        return blocks


def result(
    result_id: str,
    title: str,
    tab: Tab,
    rank: int,
    *,
    applies: Test | None = None,
    advanced: bool = False,
    standard: bool = False,
) -> Callable[[Producer], Result]:
    """`applies` must be quick: it may look at the data, the classes and the method, but should not fit."""
    return lambda produce: Result(result_id, title, tab, rank, produce, applies, advanced, standard)


def two_classes(analysis: Analysis) -> bool:
    return len(analysis.classes.levels) == 2


class Form:
    """A result's own settings. Asking for one gives its value and adds its input to `controls`."""

    def __init__(self, analysis: Analysis, prefix: str) -> None:
        self._settings = analysis.project.view.settings
        self._prefix = prefix
        self._items: list[Field | Action] = []

    def ask(self, option: Option) -> Any:
        """The user's choice, or the default if there is none or it is no longer valid."""
        value = self.get(option.id, option.default)
        value = value if option.accepts(value) else option.default
        self._items.append(Field(option, value, self.setter(option.id)))
        return value

    def add(self, item: Field | Action) -> None:
        """Add a button, or an input that edits some other part of the project."""
        self._items.append(item)

    def get(self, name: str, default: Any = None) -> Any:
        """A setting that has no input of its own, such as a zoom or a selected row. Unchecked."""
        return self._settings.get(f"{self._prefix}.{name}", default)

    def setter(self, name: str) -> Callable[[Any], Edit]:
        key = f"{self._prefix}.{name}"
        return lambda value: lambda project: project.with_setting(key, value)

    def controls(self, column: bool = False) -> Controls:
        """The inputs added since the last call."""
        items, self._items = self._items, []
        return Controls(items, column)

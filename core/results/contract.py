"""A result is a generator of blocks, marked with `@result`. It is a pure function of an Analysis.

It runs again on every change to the project, each frame of a threshold drag included. So anything whose cost grows
with the rows goes through `analysis.cached`. If it raises a Refusal, the blocks so far are shown, and then the reason.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.analysis import Analysis
from core.blocks import Block
from core.methods.contract import Fit
from core.notes import Refusal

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


def fitted_as(kind: type[Fit]) -> Test:
    """For a result that needs this kind of fit."""
    return lambda analysis: issubclass(analysis.method.produces, kind)


def two_classes(analysis: Analysis) -> bool:
    return len(analysis.classes.levels) == 2

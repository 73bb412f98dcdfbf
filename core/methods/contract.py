"""What a method declares, and what its fit can do."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from core import limits
from core.arrays import Floats
from core.blocks import Block
from core.design import Design
from core.encoding import Encoding
from core.frozen import Settings
from core.notes import Note
from core.options import Option


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A fitted model. It does not hold on to its design, which may be large."""

    encoding: Encoding
    classes: tuple[str, ...]
    event: int
    priors: Floats  # The class shares that the probabilities assume.
    notes: tuple[Note, ...] = ()

    def predict(self, x: Floats) -> Floats:
        """A row of class probabilities for each row of a design matrix."""
        raise NotImplementedError

    def describe(self) -> Iterator[Block]:
        """The tables that sum up the model."""
        raise NotImplementedError

    def facts(self) -> dict[str, Any]:
        """The same summary as plain values, for JSON."""
        raise NotImplementedError

    @property
    def node_cost(self) -> int:
        """Roughly what it takes to score one node of a plot's grid, in cells of design matrix."""
        return len(self.encoding.columns) + len(self.classes)

    @property
    def case_cost(self) -> int:
        """Roughly what it takes to score and judge one case like the training ones, in the same cells."""
        return (50 + len(self.encoding.columns)) * len(self.classes)


@dataclass(frozen=True, kw_only=True)
class Method:
    id: str
    label: str
    short_label: str  # The name that a model of this method starts with.
    summary: str
    rank: int  # Its place in menus.
    produces: type[Fit]  # Results look at this to tell whether they apply.
    # Takes the design, checked settings, and perhaps a fit to nearly the same rows, which may only save time.
    fit: Callable[[Design, Settings, Fit | None], Fit]
    options: tuple[Option, ...] = ()
    fewest_classes: int = 2
    most_classes: int = limits.MAX_CLASSES
    needs_order: bool = False

    def takes(self, class_count: int) -> bool:
        return self.fewest_classes <= class_count <= self.most_classes

    def settings(self, chosen: Mapping[str, Any]) -> Settings:
        """A checked value for each of this method's options. `chosen` may hold other methods' options too."""
        values = Settings({option.id: option.default for option in self.options})
        for option in self.options:
            if option.id in chosen and (option.when is None or option.when(values)):
                values |= {option.id: option.checked(chosen[option.id])}
        return values

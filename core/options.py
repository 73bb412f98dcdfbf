"""Declarations of the settings that a user can choose. They generate the forms, the flags and the checks."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from core import wording
from core.frozen import Settings
from core.notes import Refusal


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    default: Any
    _: KW_ONLY
    help: str = ""
    # Whether the option matters, given the other settings. One that does not is hidden and takes its default.
    when: Callable[[Settings], bool] | None = field(default=None, compare=False)

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def expected(self) -> str:
        """What a valid value is, to complete the sentence `K must be ...`."""
        raise NotImplementedError

    def checked(self, value: Any) -> Any:
        if not self.accepts(value):
            raise Refusal(f"{self.label} must be {self.expected()}, not {value}.")
        return value


@dataclass(frozen=True)
class Flag(Option):
    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool)

    def expected(self) -> str:
        return "on or off"


@dataclass(frozen=True)
class Choice(Option):
    values: tuple[Any, ...]
    labels: tuple[str, ...] = ()  # The values themselves, if none are given.

    def accepts(self, value: Any) -> bool:
        return value in self.values

    def expected(self) -> str:
        return wording.listing(map(str, self.values), joiner="or")


@dataclass(frozen=True)
class Number(Option):
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    slider: tuple[float, float] | None = None  # The span of a slider beside the box; typing can go past it.
    logarithmic: bool = False
    automatic: str = ""  # If given, None is a valid value too, and this is its label.

    def accepts(self, value: Any) -> bool:
        if value is None:
            return bool(self.automatic)
        is_number = isinstance(value, int if self.whole else int | float) and math.isfinite(value)
        return is_number and self.low <= value <= self.high

    def expected(self) -> str:
        low = f" from {wording.short(self.low)}" if math.isfinite(self.low) else ""
        high = f" up to {wording.short(self.high)}" if math.isfinite(self.high) else ""
        return f"a {'whole ' if self.whole else ''}number{low}{high}"


@dataclass(frozen=True)
class ClassShares(Option):
    """A positive share for each class, as (label, share) pairs, or None for the shares in the data."""

    def accepts(self, value: Any) -> bool:
        try:
            return value is None or all(isinstance(label, str) and 0 < share < math.inf for label, share in value)
        except (TypeError, ValueError):
            return False

    def expected(self) -> str:
        return "a number above zero for each class"

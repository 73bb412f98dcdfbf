"""The training rows as a method receives them: a numeric matrix, class codes and weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from core import wording
from core.arrays import Bools, Floats, Ints
from core.data.dataset import Column, Dataset
from core.encoding import Encoding, Term, check_predictor, learn_encoding, names_in
from core.fixes import drop_predictor
from core.lazy import cached_property
from core.notes import Action, Incomplete, Note, Refusal, warning
from core.parallel import map_items
from core.response import Response, find_event

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Design:
    """Every class occurs, every weight is above zero, and every cell is finite."""

    encoding: Encoding
    response: str
    classes: tuple[str, ...]
    event: int  # The position of the event in `classes`. It matters with two classes.
    ordered: bool  # The order of the classes was declared.
    y: Ints
    weights: Floats  # Frequencies: a row of weight 3 counts as three rows.
    rows: Ints  # Where each row is in the prepared data.
    source: Floats
    selection: Ints | None = None  # The rows of `source` that make `x`, if not all.
    # For the training rows of a fold: the design that they came from, and the part that was held out.
    whole: "Design | None" = None
    removed: "Design | None" = None
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def x(self) -> Floats:
        """Column-major, without an intercept. A part of a design copies its rows only if this is read."""
        if self.selection is None:
            return self.source
        selection = self.selection
        x = np.empty((len(selection), self.source.shape[1]), order="F")
        map_items(lambda j: self.source[:, j].take(selection, out=x[:, j], mode="clip"), range(x.shape[1]))
        return x

    @property
    def names(self) -> tuple[str, ...]:
        return self.encoding.names

    @cached_property
    def counts(self) -> Floats:
        """The total weight of each class."""
        return np.bincount(self.y, self.weights, len(self.classes)).astype(float)

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @property
    def shares(self) -> Floats:
        return self.counts / self.total

    @cached_property
    def weighted(self) -> bool:
        return bool((self.weights != 1).any())

    def derive(self, statistic: Callable[["Design"], T]) -> T:
        """A small summary of this design, such as its class moments, computed once however many fits ask."""
        if statistic not in self._derived:
            self._derived[statistic] = statistic(self)
        return self._derived[statistic]

    def part(self, positions: Ints, weights: Floats) -> "Design":
        """Some of the rows, with new weights. Unlike a built design, a part may lack a class or a level."""
        selection = positions if self.selection is None else self.selection[positions]
        y, rows = self.y[positions], self.rows[positions]
        return replace(self, y=y, weights=weights, rows=rows, selection=selection, whole=None, removed=None)

    def without(self, positions: Ints, weights: Floats) -> "Design":
        """What is left when the rows at `positions` give up that much weight. The rows given up are its `removed`."""
        left = self.weights.copy()
        left[positions] -= weights
        staying = np.flatnonzero(left > 0)
        return replace(self.part(staying, left[staying]), whole=self, removed=self.part(positions, weights))


def gather(x: Floats, positions: Ints) -> Floats:
    """A copy of some rows of a matrix, indexed [column, row]."""
    return x.T.take(positions, axis=1, mode="clip") if x.flags.f_contiguous else x[positions].T


@dataclass(frozen=True, eq=False)
class Completeness:
    """Which rows have every column that a model uses."""

    complete: Bools
    missing: dict[str, int]  # Rows that lack each column.

    @cached_property
    def dropped(self) -> int:
        return int(len(self.complete) - np.count_nonzero(self.complete))

    def notes(self, predictors: Sequence[str]) -> tuple[Note, ...]:
        if not self.missing:
            return ()
        by_column = wording.listing(f"{name} ({amount:,})" for name, amount in self.missing.items())
        text = f"{wording.plural(self.dropped, 'row')} left out for missing values in {by_column}."
        worst = max(self.missing, key=self.missing.__getitem__)
        label = f"Fill {worst}…" if len(self.missing) > 1 else "Fill the gaps…"
        keep = Action(label, command="fill-missing", argument=worst)
        fixes = (keep,) if worst in predictors else ()
        return (warning(text, *fixes) if self.dropped > len(self.complete) / 10 else Note(text, fixes=fixes),)


def find_complete(data: Dataset, names: Sequence[str]) -> Completeness:
    columns = [data[name] for name in dict.fromkeys(names) if name]
    gappy = [c for c, gaps in zip(columns, map_items(lambda c: c.missing_count, columns), strict=True) if gaps]
    complete = np.ones(data.rows, dtype=bool)
    for column in gappy:
        complete &= ~column.missing()
    return Completeness(complete, {column.name: column.missing_count for column in gappy})


def check_terms(data: Dataset, terms: Sequence[Term], response: Response) -> None:
    if not terms:
        raise Incomplete("Tick one or more predictors to fit a model.")
    for name in names_in(terms):
        if name not in data:
            message = f"{data.name} has no column “{name}”. {wording.suggestion(name, data.names)}"
            raise Refusal(message, replace(drop_predictor(name), flag=""))
        if name == response.column:
            raise Refusal(f"{name} is the response, so it cannot also be a predictor.", drop_predictor(name))
        check_predictor(data[name])
        if data.rows and data[name].missing_count == data.rows:
            raise Refusal(f"{name} is missing in every row.", drop_predictor(name))


def build_design(
    data: Dataset,
    classes: Column,
    response: Response,
    terms: Sequence[Term],
    references: Mapping[str, str],
    weights: Floats,
) -> Design:
    """The design of the rows whose weight is above zero. Those rows must be complete."""
    rows = np.flatnonzero(weights > 0)
    if not rows.size:
        raise Refusal("No rows are left to fit: each is filtered out, held out, of weight zero, or missing a value.")
    every_row = len(rows) == data.rows
    y = (classes.values if every_row else classes.values[rows]).astype(np.intp)
    occurs = np.bincount(y, minlength=len(classes.levels)) > 0
    labels = tuple(label for label, found in zip(classes.levels, occurs, strict=True) if found)
    if len(labels) < 2:
        raise Refusal(f"{classes.name} is “{labels[0]}” in every training row, and a classifier needs two classes.")
    encoding = learn_encoding(data, terms, references, rows)
    return Design(
        encoding=encoding,
        response=classes.name,
        classes=labels,
        event=find_event(labels, response) if len(labels) == 2 else 1,
        ordered=classes.ordered,
        y=y if occurs.all() else (np.cumsum(occurs) - 1)[y],
        weights=weights if every_row else weights[rows],
        rows=rows,
        source=encoding.matrix(encoding.read(data), None if every_row else rows),
    )

"""The stages that come before any model: the prepared data, the response, the weights and the rows held out."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.cache import Cache, Entry
from core.data.conform import conform
from core.data.dataset import Column, Dataset
from core.data.preparation import Prepared, apply_steps, prepare, trace
from core.evaluation.splits import held_out_weights
from core.lazy import cached_property
from core.notes import Action, Incomplete, Note, Refusal
from core.project import Project
from core.response import find_event, read_classes, read_weights

T = TypeVar("T")

# What a cached value depends on. Each scope includes those before it; none includes the threshold or the costs.
Scope = Literal["data", "response", "design", "fit", "training", "judged"]


@dataclass(frozen=True, eq=False)
class _Draft:
    """The data prepared as if no row were held out. It settles the rows, and so the split."""

    prepared: Prepared

    @cached_property
    def source_rows(self) -> Ints | None:
        """None if no row is filtered out."""
        return None if self.prepared.keep.all() else np.flatnonzero(self.prepared.keep)

    def filtered(self, table: Dataset) -> Dataset:
        return table if self.source_rows is None else table.take(self.source_rows)


class DataStages:
    """Cheap to make. While it lives, the stages that it has used stay cached."""

    def __init__(self, project: Project, cache: Cache | None = None) -> None:
        self.project = project
        self.cache = cache or Cache()
        self._held: dict[tuple[Hashable, Hashable], Entry] = {}

    def cached(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, which may depend only on the scope's inputs and on `key`. It must not hold this object."""
        full_key = (self.inputs(scope), key)
        if (entry := self._held.get(full_key)) is None:
            entry = self._held[full_key] = self.cache.fetch(full_key, compute)
        value: T = entry.result()
        return value

    def inputs(self, scope: Scope) -> Hashable:
        project, split = self.project, self.project.split
        holdout = (split.judge, split.rule, split.share, split.seed) if split.holds_out else None
        if scope != "data":
            return self.inputs("data"), project.response, holdout
        learning = (project.response.weights, holdout and project.response, holdout) if self._learns else None
        return project.data, project.steps, learning

    @property
    def _learns(self) -> bool:
        return any(step.learns for step in self.project.steps)

    # The data.

    @property
    def _draft(self) -> _Draft:
        def compute() -> _Draft:
            project, weights = self.project, None
            with suppress(Refusal):  # Faulty weights are reported by the design.
                weights = self._weights_in(project.data)
            return _Draft(prepare(project.data, project.steps, weights))

        return self.cached("data", "draft", compute)

    @property
    def prepared(self) -> Prepared:
        """Every source row after the steps, which have learned from the training rows alone."""

        def compute() -> Prepared:
            project, draft = self.project, self._draft
            if self._learns and (project.response.weights or project.split.holds_out):
                # A faulty response or split is reported by the design; the data must still be there to mend it.
                with suppress(Refusal):
                    return prepare(project.data, project.steps, self._learning_weights())
            return draft.prepared

        return self.cached("data", "prepared", compute)

    def _learning_weights(self) -> Floats:
        weights = self._weights_in(self._draft.prepared.table)
        return weights - self.unfiltered(self.held_weights) if self.project.split.holds_out else weights

    @property
    def data(self) -> Dataset:
        """The prepared rows that pass the filters. All row positions refer to this table."""
        return self.cached("data", "filtered", lambda: self._draft.filtered(self.prepared.table))

    def relearned_without(self, held: Floats) -> Dataset:
        """`data` again, with steps that have not learned from this much of each of its rows."""
        weights = self._learning_weights() - self.unfiltered(held)
        return self._draft.filtered(prepare(self.project.data, self.project.steps, weights).table)

    @property
    def source_rows(self) -> Ints | None:
        """Where each row of `data` is in the source, if any were filtered out."""
        return self._draft.source_rows

    def in_source(self, rows: Ints) -> Ints:
        """Where these rows of `data` are in the source."""
        return rows if self.source_rows is None else self.source_rows[rows]

    def unfiltered(self, values: Floats) -> Floats:
        """A value for each source row, from one for each row of `data`. Rows that were filtered out get zero."""
        if self.source_rows is None:
            return values
        spread = np.zeros(self.project.data.rows)
        spread[self.source_rows] = values
        return spread

    def prepare_new(self, data: Dataset, names: tuple[str, ...]) -> Dataset:
        """Make the named columns from another table, by replaying the steps that they need. No row is dropped."""
        return self.prepare_noting_fills(data, names)[0]

    def prepare_noting_fills(self, data: Dataset, names: tuple[str, ...]) -> tuple[Dataset, dict[str, Bools]]:
        """As `prepare_new`; and by column, the rows that rest on a gap which a step filled."""
        steps, sources = trace(self.prepared.learned, names)
        return apply_steps(conform(data, self.project.data, sources), steps)

    def test_file(self, needed: tuple[str, ...]) -> tuple[Dataset, Ints | None]:
        """The split's test file after the steps, and where its rows are in the file if any were filtered out."""
        if (test := self.project.split.test) is None:
            raise Incomplete("Choose the file of test rows.", Action("Choose…", command="open-test-file"))

        def compute() -> tuple[Dataset, Ints | None]:
            self.prepare_new(test.take(slice(0)), needed)  # Refuses if a column is absent.
            draft = _Draft(prepare(conform(test, self.project.data, optional=True), self.prepared.learned))
            # Without their fixes, which would edit the steps of the training data.
            notes = tuple(Note(f"In {test.name}: {note.text}", note.level) for note in draft.prepared.table.notes)
            return replace(draft.filtered(draft.prepared.table), notes=notes), draft.source_rows

        return self.cached("response", ("test", test, needed), compute)

    # The response.

    @property
    def classes(self) -> Column:
        """The response in every row of `data`, as a categorical column."""
        return self.cached("response", "classes", lambda: read_classes(self.data, self.project.response))

    @property
    def event(self) -> int:
        levels = self.classes.levels
        return find_event(levels, self.project.response) if len(levels) == 2 else min(1, len(levels) - 1)

    @property
    def weights(self) -> Floats:
        """The frequency of every row of `data`; zero where it is missing."""
        return self.cached("data", ("weights", self.project.response.weights), lambda: self._weights_in(self.data))

    def _weights_in(self, table: Dataset) -> Floats:
        return np.nan_to_num(read_weights(table, self.project.response.weights))

    @property
    def class_counts(self) -> Floats:
        """The total weight of each class in `data`, held-out and incomplete rows included."""
        return np.bincount(self.classes.values + 1, self.weights)[1:].astype(float)

    @property
    def held_weights(self) -> Floats:
        """How much of each row a holdout or a rule keeps from the fit."""

        def compute() -> Floats:
            response, data = self.project.response, self._draft.filtered(self._draft.prepared.table)
            return held_out_weights(self.project.split, data, read_classes(data, response), self._weights_in(data))

        return self.cached("response", "held", compute) if self.project.split.holds_out else np.zeros(self.data.rows)

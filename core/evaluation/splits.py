"""Which rows a model is judged on. A row of weight w is w cases, which can fall on different sides."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.data.condition import Condition
from core.data.dataset import Column, Dataset, Kind
from core.design import Design
from core.notes import Action, Incomplete, Note, Refusal, warning
from core.progress import checkpoint

MOST_FOLDS = 20_000
MOST_CASES_TO_DEAL = 50_000_000


class Judge(StrEnum):
    TRAINING = "training"
    FOLDS = "folds"
    LEAVE_ONE_OUT = "leave-one-out"
    FOLD_COLUMN = "fold-column"
    HOLDOUT = "holdout"
    RULE = "rule"
    FILE = "file"


@dataclass(frozen=True)
class Split:
    judge: Judge = Judge.TRAINING
    folds: int = 10
    seed: int = 1
    column: str = ""  # Its values name the folds.
    share: float = 0.3  # Of a holdout.
    rule: Condition | None = None  # Rows that pass are held out.
    test: Dataset | None = None

    @property
    def cross_validates(self) -> bool:
        return self.judge in (Judge.FOLDS, Judge.LEAVE_ONE_OUT, Judge.FOLD_COLUMN)

    @property
    def holds_out(self) -> bool:
        """Whether some rows of the data are kept from the fit that is shown."""
        return self.judge in (Judge.HOLDOUT, Judge.RULE)

    def describe(self, folds: int | None = None) -> str:
        return {
            Judge.TRAINING: "training rows",
            Judge.FOLDS: f"{folds or self.folds}-fold cross-validation, seed {self.seed}",
            Judge.LEAVE_ONE_OUT: "leave-one-out cross-validation",
            Judge.FOLD_COLUMN: f"cross-validation by {self.column}",
            Judge.HOLDOUT: f"a random {wording.percent(self.share, 0)} holdout, seed {self.seed}",
            Judge.RULE: f"held-out rows where {self.rule}",
            Judge.FILE: f"the test file {self.test.name if self.test else ''}",
        }[self.judge]


@dataclass(frozen=True, eq=False)
class Fold:
    name: str
    positions: Ints  # Rows of the design.
    weights: Floats  # How much of each is held out.
    copies: float = 1  # How many identical folds this one stands for.


def judge_on(label: str, judge: Judge) -> Action:
    return Action(label, lambda project: project.with_split(judge=judge))


def held_out_weights(split: Split, data: Dataset, classes: Column, weights: Floats) -> Floats:
    """How much of each row's weight a holdout or a rule keeps from the fit."""
    if split.judge is Judge.RULE:
        if split.rule is None:
            raise Incomplete("Choose the rule that marks the test rows.", Action("Choose…", command="edit-split"))
        passing = split.rule.holds(data)
        if passing.all() or not passing.any():
            which = "Every row passes" if passing.any() else "No row passes"
            raise Refusal(f"{which} the rule {split.rule}.", Action("Change the rule…", command="edit-split"))
        return weights * passing
    if not 0 < split.share < 1:
        raise Refusal(f"The share to hold out must be between 0 and 1, not {wording.short(split.share)}.")
    labelled = np.flatnonzero((classes.values >= 0) & (weights > 0))
    rows, case_weights, sizes = _shuffled_cases(classes.values[labelled], weights[labelled], split.seed)
    held = np.concatenate([np.arange(size) < min(round(size * split.share), size - 1) for size in sizes])
    return np.bincount(labelled[rows[held]], case_weights[held], data.rows).astype(float)


def make_folds(split: Split, design: Design, data: Dataset) -> tuple[list[Fold], tuple[Note, ...]]:
    if split.judge is Judge.FOLD_COLUMN:
        return _folds_by_column(design, data[split.column]), ()
    if split.judge is Judge.LEAVE_ONE_OUT:
        _check_fold_count(len(design.y), "Leave-one-out")
        one_case = np.minimum(design.weights, 1)
        return [
            Fold(f"row {row + 1:,}", np.array([at]), one_case[at : at + 1], design.weights[at] / one_case[at])
            for at, row in enumerate(design.rows)
        ], ()
    return stratified_folds(design, split.folds, split.seed)


def stratified_folds(design: Design, wanted: int, seed: int) -> tuple[list[Fold], tuple[Note, ...]]:
    """Deal each class's cases, shuffled, round the folds like cards."""
    if wanted < 2:
        raise Refusal(f"Cross-validation needs 2 folds or more, not {wanted}.")
    rows, weights, sizes = _shuffled_cases(design.y, design.weights, seed)
    count = max(2, min(wanted, int(sizes.min())))
    _check_fold_count(count, "Cross-validation")
    folds = []
    for index in range(count):
        checkpoint()
        held = np.bincount(rows[index::count], weights[index::count], len(design.y))
        positions = np.flatnonzero(held)
        folds.append(Fold(f"fold {index + 1}", positions, held[positions].astype(float)))
    if count == wanted:
        return folds, ()
    smallest = f"“{design.classes[sizes.argmin()]}” has only {wording.plural(sizes.min(), 'row')}"
    return folds, (warning(f"Class {smallest}, so cross-validation uses {count} folds, not {wanted}."),)


def _shuffled_cases(y: Ints, weights: Floats, seed: int) -> tuple[Ints, Floats, Ints]:
    """The row and weight of each case, grouped by class and shuffled within it; and the cases in each class."""
    if seed < 0:
        raise Refusal(f"The seed must be 0 or more, not {seed}.")
    rows = np.arange(len(y))
    if (weights != 1).any() and (weights == np.rint(weights)).all():
        # Whole weights are dealt case by case, exactly as repeated rows would be; vast ones, in equal parcels.
        parcels = np.ceil(weights / max(1, weights.sum() / MOST_CASES_TO_DEAL)).astype(np.intp)
        rows, weights = np.repeat(rows, parcels), weights / parcels
    # RandomState's stream is frozen across numpy versions, so a saved seed always gives the same folds.
    rows = rows[np.random.RandomState(seed % 2**32).permutation(len(rows))]
    checkpoint()
    labels = y[rows].astype(np.uint8)
    groups = [rows[labels == code] for code in range(int(y.max(initial=0)) + 1)]
    sizes = np.array([len(group) for group in groups])
    rows = np.concatenate(groups)
    checkpoint()
    return rows, weights[rows], sizes


def _folds_by_column(design: Design, column: Column) -> list[Fold]:
    values = column.values[design.rows]
    if column.kind is Kind.IDENTIFIER:
        values = column.texts.take(values).dictionary_encode().indices.to_numpy()
    distinct, sizes = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        raise Refusal(f"{column.name} has only one value, so it cannot divide the rows into folds.")
    _check_fold_count(len(distinct), f"Cross-validation by {column.name}")
    order = np.argsort(np.searchsorted(distinct, values).astype(np.uint16), kind="stable")  # Short codes sort fastest.
    return [
        Fold(f"{column.name} {column.text(design.rows[positions[0]])}", positions, design.weights[positions])
        for positions in np.split(order, sizes.cumsum()[:-1])
    ]


def _check_fold_count(count: int, what: str) -> None:
    if count > MOST_FOLDS:
        raise Refusal(
            f"{what} would take {count:,} fits, and the limit is {MOST_FOLDS:,}.",
            Action("Use 10 folds", lambda project: project.with_split(judge=Judge.FOLDS, folds=10), flag="--folds 10"),
        )

"""Naive Bayes: within a class the predictors are independent, each normal or with a share for every level."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from core import wording
from core.arrays import Array, Floats, Ints
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.design import Design
from core.encoding import Encoding, term_name
from core.fixes import drop_predictor
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.generative.fit import GenerativeFit, matrix_table, nested
from core.methods.generative.priors import PRIORS, read_priors
from core.methods.moments import Moments, class_moments
from core.methods.screening import screen_columns
from core.notes import Note, warning

UNSEEN_SHARE = 0.001  # e1071's stand-in for a share of zero.
FLAT_SPREAD = 0.1  # Stands in for a standard deviation of zero, as a share of the column's over all rows.
MOST_FLAT_NOTES = 3


@dataclass(frozen=True, eq=False)
class LevelShares:
    """A categorical term. Its first level is the one in which all of its design columns are zero."""

    name: str
    levels: tuple[str, ...]
    columns: slice
    shares: Floats  # Indexed [class, level], as observed.


@dataclass(frozen=True, eq=False, kw_only=True)
class NaiveBayes(GenerativeFit):
    """The score of class k is `intercepts[k] + level_effects[k] @ x - sum(z² / 2)`.

    z is `(x[normal] - means[k, normal]) / deviations[k]`.
    """

    normal: Ints  # The design columns that are taken as normal.
    deviations: Floats  # Indexed [class, normal column].
    categorical: tuple[LevelShares, ...]
    level_effects: Floats  # Indexed [class, design column].
    intercepts: Floats

    def class_scores(self, columns: Floats) -> Floats:
        numbers = columns if len(self.normal) == len(columns) else columns[self.normal]
        scores, z = np.empty((len(self.classes), columns.shape[1])), np.empty(numbers.shape)
        for code, (mean, deviation) in enumerate(zip(self.means[:, self.normal], self.deviations, strict=True)):
            np.square(np.subtract(numbers, mean[:, None], out=z), out=z)
            scores[code] = self.intercepts[code] - (0.5 / deviation**2) @ z
        return scores + self.level_effects @ columns if self.categorical else scores

    @property
    def _normal_names(self) -> list[str]:
        return [self.encoding.names[column] for column in self.normal]

    def describe(self) -> Iterator[Block]:
        yield Text(
            "Each predictor is weighed on its own, as if unrelated to the others within a class. "
            "The more a row of these tables differs between the classes, the more it tells.",
            "lead",
        )
        headers = self.class_headers()
        narrow = wording.few_and_short(self.classes)
        if self.categorical:
            rows: list[list[str | Cell]] = [
                [term.name, level, *(cell(share, wording.percent) for share in shares)]
                for term in self.categorical
                for level, shares in zip(term.levels, term.shares.T, strict=True)
            ]
            tables = [self.priors_table(), Table("Level shares", ["Term", "Level", *headers], rows)]
            yield from [Row(tables, (2, 3))] if narrow else tables
        else:
            yield self.priors_table()
        if self.normal.size:
            means = matrix_table("Group means", self._normal_names, headers, self.means[:, self.normal].T)
            deviations = matrix_table("Standard deviations", self._normal_names, headers, self.deviations.T)
            yield from [Row([means, deviations])] if narrow else [means, deviations]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {
            "means": nested(self.classes, self._normal_names, self.means[:, self.normal]),
            "standard_deviations": nested(self.classes, self._normal_names, self.deviations),
            "level_shares": {term.name: nested(self.classes, term.levels, term.shares) for term in self.categorical},
        }


def fit(design: Design, settings: Settings, start: Fit | None) -> NaiveBayes:
    priors, moments = read_priors(design, settings), class_moments(design, "none")
    kept, notes = screen_columns(design, moments, whole_factors=True)
    columns = design.encoding.columns
    normal = np.array([j for j in kept if not columns[j].is_indicator], dtype=np.intp)
    deviations, flat_notes = _deviations(design, moments, normal)
    categorical = tuple(_level_shares(design.encoding, moments, np.setdiff1d(kept, normal)))
    intercepts = np.log(priors) - np.log(deviations).sum(axis=1)
    level_effects = np.zeros_like(moments.means)
    # A level that a class never shows must stay rarer than one that it shows once.
    unseen = np.minimum(UNSEEN_SHARE, 0.5 / moments.counts)[:, None]
    for term in categorical:
        logs = np.log(np.where(term.shares > 0, term.shares, unseen))
        intercepts += logs[:, 0]
        level_effects[:, term.columns] = logs[:, 1:] - logs[:, :1]
    return NaiveBayes(
        encoding=design.encoding,
        classes=design.classes,
        event=design.event,
        priors=priors,
        notes=(*notes, *flat_notes, *_unseen_notes(design, categorical)),
        counts=moments.counts,
        means=moments.means,
        kept=kept,
        normal=normal,
        deviations=deviations,
        categorical=categorical,
        level_effects=level_effects,
        intercepts=intercepts,
    )


def _deviations(design: Design, moments: Moments, normal: Ints) -> tuple[Floats, list[Note]]:
    freedom = moments.counts[:, None] - 1
    flat = moments.flat[:, normal] | (freedom <= 0)
    variances = moments.spread[:, normal] / np.where(freedom > 0, freedom, 1)
    deviations = np.sqrt(np.where(flat, FLAT_SPREAD**2 * moments.total_variances[normal], variances))
    troubled = [(design.encoding.columns[normal[at]], flat[:, at]) for at in np.flatnonzero(flat.any(axis=0))]
    stand_in = "A tenth of the standard deviation over all rows stands in, so treat the probabilities with care."
    if len(troubled) > MOST_FLAT_NOTES:
        names, classes = wording.listing(column.name for column, _ in troubled), _classes(design, flat.sum(axis=1))
        return deviations, [warning(f"{names} have no spread in some classes: {classes}. {stand_in}")]
    return deviations, [
        warning(
            f"{column.name} has no spread in {_classes(design, where)}. {stand_in}", drop_predictor(column.term[-1])
        )
        for column, where in troubled
    ]


def _classes(design: Design, chosen: Array) -> str:
    return wording.listing(f"“{design.classes[code]}”" for code in np.flatnonzero(chosen))


def _level_shares(encoding: Encoding, moments: Moments, indicators: Ints) -> Iterator[LevelShares]:
    """The mean of an indicator is its level's share, and the level without one has what is left."""
    for term, group in groupby(indicators, lambda j: encoding.columns[j].term):
        positions = list(group)
        columns = slice(positions[0], positions[-1] + 1)
        means = moments.means[:, columns]
        shares = np.column_stack([1 - means.sum(axis=1), means])
        labels = [
            ":".join(variable.levels[level or 0] for variable, level in column.factors)
            for column in encoding.columns[columns]
        ]
        rest = encoding.variable(term[0]).levels[0] if len(term) == 1 else "any other"
        yield LevelShares(term_name(term), (rest, *labels), columns, np.where(shares > 1e-12, shares, 0))


def _unseen_notes(design: Design, categorical: tuple[LevelShares, ...]) -> list[Note]:
    gaps = [
        f"{term.name} “{term.levels[level]}” in class “{design.classes[code]}”"
        for term in categorical
        for code, level in np.argwhere((term.shares == 0) & term.shares.any(axis=0))
    ]
    text = f"No row shows {wording.listing(gaps, 3, 'or')}. A small share stands in, so that no class is ruled out."
    return [Note(text)] if gaps else []


METHOD = Method(
    id="naive-bayes",
    label="Naive Bayes",
    short_label="Naive Bayes",
    summary="Weighs each predictor on its own within each class. Copes with many predictors and few rows.",
    rank=70,
    produces=NaiveBayes,
    fit=fit,
    options=(PRIORS,),
)

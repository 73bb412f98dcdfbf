"""K nearest neighbours: the probability of a class is its share of the vote among the K nearest training rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.design import Design, gather
from core.figures import class_color
from core.fixes import set_option
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.moments import class_moments
from core.methods.neighbours.duplicates import row_hashes
from core.methods.neighbours.voting import Voters, gather_voters
from core.methods.screening import screen_columns
from core.notes import Note, Refusal
from core.options import Flag, Number
from core.parallel import map_blocks

LARGEST_K_TRIED = 100
MOST_TUNING_CASES = 5_000

K = Number(
    "k",
    "K",
    5,
    low=1,
    whole=True,
    slider=(1, LARGEST_K_TRIED),
    logarithmic=True,
    automatic="By cross-validation",
    help="How many of the nearest rows vote. A small K follows every wiggle; a large K smooths.",
)
STANDARDIZE = Flag(
    "standardize",
    "Standardize",
    True,
    help="Divide each column by its standard deviation, so that its units do not decide the distances.",
)


@dataclass(frozen=True, eq=False)
class Space:
    """Distances are Euclidean between the points `(x[kept] - origin) / scales`."""

    kept: Ints
    origin: Floats
    scales: Floats

    def place(self, x: Floats, selection: Ints | None = None) -> Floats:
        points = np.empty((len(x if selection is None else selection), len(self.kept)))

        def fill(rows: slice) -> None:
            some = x[rows] if selection is None else gather(x, selection[rows]).T
            np.divide(some[:, self.kept] - self.origin, self.scales, out=points[rows])

        map_blocks(fill, len(points), x.shape[1])
        return points


@dataclass(frozen=True, eq=False, kw_only=True)
class NearestNeighbours(Fit):
    k: int
    tuned: bool  # K was chosen by leave-one-out cross-validation on the training rows.
    standardized: bool
    deviations: Floats  # Of the kept columns, whether or not they scale the distances.
    space: Space
    voters: Voters

    def predict(self, x: Floats) -> Floats:
        return self.vote_shares(x, np.array([self.k]))[:, 0]

    def vote_shares(self, x: Floats, ks: Ints) -> Floats:
        """The probabilities that each of the ascending `ks` would give, indexed [row, K, class]."""
        votes = self.voters.votes(self.space.place(x), ks)
        votes /= np.einsum("qkc->qk", votes)[:, :, None]  # Over so short an axis, `sum` is several times slower.
        return votes

    def neighbours(self, point: Floats) -> Ints:
        """The positions in the design of the rows that vote on one row of a design matrix, nearest first."""
        return self.voters.rows_near(self.space.place(np.reshape(point, (1, -1)))[0], self.k)

    @property
    def node_cost(self) -> int:
        # A search in many dimensions visits most of the rows.
        search = min(len(self.voters.points) // 20, 8 * 2 ** len(self.encoding.columns))
        return max(6 * self.k, search, super().node_cost)

    @property
    def case_cost(self) -> int:
        width = len(self.encoding.columns)
        return max(500 * self.k, min(len(self.voters.points), 500 * 2 ** min(width, 20)) * (2 + width // 10))

    @property
    def _names(self) -> list[str]:
        return [self.encoding.names[column] for column in self.space.kept]

    def describe(self) -> Iterator[Block]:
        nearest = "the nearest training row" if self.k == 1 else f"the vote of the {self.k:,} nearest training rows"
        tuned = " K was chosen by leave-one-out cross-validation on the training rows." if self.tuned else ""
        yield Text(f"KNN has no equation: each case goes by {nearest}, and any tied for distance.{tuned}", "lead")
        classes: list[list[str | Cell]] = [
            [Cell(label, color=class_color(code)), cell(share, wording.percent)]
            for code, (label, share) in enumerate(zip(self.classes, self.priors, strict=True))
        ]
        pulls = (self.deviations / self.space.scales) ** 2
        columns: list[list[str | Cell]] = [
            [name, cell(deviation), cell(pull, wording.percent)]
            for name, deviation, pull in zip(self._names, self.deviations, pulls / pulls.sum(), strict=True)
        ]
        scaling = (
            "Each column is divided by its standard deviation, so all count alike."
            if self.standardized
            else "The columns are in their own units, so those with large numbers decide who is near."
        )
        distance = Table("Distance", ["Term", "Standard deviation", "Share of distance"], columns, caption=scaling)
        yield Row([Table("Training rows", ["Class", "Share"], classes), distance], (1, 2))

    def facts(self) -> dict[str, Any]:
        scales = dict(zip(self._names, self.space.scales.tolist(), strict=True))
        return {"k": self.k, "k_tuned": self.tuned, "standardized": self.standardized, "scales": scales}


def fit(design: Design, settings: Settings, start: Fit | None) -> NearestNeighbours:
    k, most = settings[K.id], most_neighbours(design.total)
    if (k or 1) > most:
        raise Refusal(
            f"K is {k or 1:,}, but there are only {wording.plural(design.total, 'training row')} to be neighbours.",
            set_option("Choose K by cross-validation", K.id, None),
        )
    moments = class_moments(design, "none")
    kept, notes = screen_columns(design, moments)
    deviations = np.sqrt(moments.total_variances[kept])
    # A median cancels any offset and, unlike a mean, is not dragged off by a wild value.
    some = np.arange(0, len(design.y), len(design.y) // 1000 + 1)
    origin = np.median(design.source[some if design.selection is None else design.selection[some]][:, kept], axis=0)
    space = Space(kept, origin, deviations if settings[STANDARDIZE.id] else np.ones(len(kept)))
    voters = gather_voters(space.place(design.source, design.selection), design.y, design.weights, len(design.classes))
    if k is None:
        k = _tune(voters, design)
        notes = (*notes, Note(f"Leave-one-out cross-validation on the training rows chose K = {k}."))
    return NearestNeighbours(
        encoding=design.encoding,
        classes=design.classes,
        event=design.event,
        priors=design.shares,
        notes=notes,
        k=k,
        tuned=settings[K.id] is None,
        standardized=settings[STANDARDIZE.id],
        deviations=deviations,
        space=space,
        voters=voters,
    )


def most_neighbours(total_weight: float) -> int:
    return math.floor(total_weight * (1 + 1e-12))


def candidate_ks(total_weight: float) -> Ints:
    """The values of K worth trying. Past half of the rows, the vote is little more than the class shares."""
    ks = np.r_[1:51, 55 : LARGEST_K_TRIED + 1 : 5]
    return ks[ks <= max(1, total_weight / 2)]


def best_k(ks: Ints, errors: Floats) -> int:
    """The K with the least error; of equals, the largest, which is the smoothest."""
    return int(ks[errors <= errors.min() * (1 + 1e-9)][-1])


def _tune(voters: Voters, design: Design) -> int:
    """Leave-one-out from one search: a case's K + 1 nearest, less its own vote, are its K nearest among the rest."""
    ks = candidate_ks(design.total)
    judges = np.arange(len(voters.points))
    if len(judges) > MOST_TUNING_CASES:
        # Picked by their values, so that the order of the rows has no say.
        rows = judges if voters.of_rows is None else np.unique(voters.of_rows, return_index=True)[1]
        judges = np.argpartition(row_hashes(design.x, design.y)[rows], MOST_TUNING_CASES)[:MOST_TUNING_CASES]
    weights, own = voters.weights[judges], (np.arange(len(judges)), slice(None), voters.codes[judges])
    votes = voters.votes(voters.points[judges], ks + 1)
    votes[own] -= np.minimum(weights, 1)[:, None]
    # A tied vote is shared, so that neither the order of the classes nor the event has a say.
    leading = votes >= votes.max(axis=2, keepdims=True) * (1 - 1e-9)
    return best_k(ks, weights @ (1 - leading[own] / leading.sum(axis=2).clip(1)))


METHOD = Method(
    id="knn",
    label="K nearest neighbours",
    short_label="KNN",
    summary="Lets the most similar training rows vote. Any shape of boundary; needs many rows and few predictors.",
    rank=80,
    produces=NearestNeighbours,
    fit=fit,
    options=(K, STANDARDIZE),
)

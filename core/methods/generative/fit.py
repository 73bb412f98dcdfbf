"""What LDA, QDA and naive Bayes share: each scores every class, and Bayes' rule turns scores into probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.blocks import Block, Cell, Table, cell
from core.figures import class_color
from core.methods.contract import Fit
from core.parallel import map_blocks

MOST_COLUMNS_IN_MATRIX = 12


@dataclass(frozen=True, eq=False, kw_only=True)
class GenerativeFit(Fit):
    counts: Floats
    means: Floats  # Indexed [class, design column].
    kept: Ints  # The design columns that were not set aside.

    def class_scores(self, columns: Floats) -> Floats:
        """Log posteriors up to a constant, indexed [class, row], for a design matrix indexed [column, row]."""
        raise NotImplementedError

    def predict(self, x: Floats) -> Floats:
        probabilities = np.empty((len(x), len(self.classes)))

        def fill(rows: slice) -> None:
            scores = self.class_scores(x[rows].T)
            scores -= scores.max(axis=0)
            np.exp(scores, out=scores)
            np.divide(scores, scores.sum(axis=0), out=probabilities[rows].T)

        map_blocks(fill, len(x), x.shape[1] + len(self.classes))
        return probabilities

    @property
    def kept_names(self) -> list[str]:
        return [self.encoding.names[column] for column in self.kept]

    def class_headers(self) -> list[Cell]:
        return [Cell(label, color=class_color(code)) for code, label in enumerate(self.classes)]

    def priors_table(self) -> Table:
        rows = [
            [label, cell(count, wording.count), cell(prior, lambda share: wording.fixed(share, 4))]
            for label, count, prior in zip(self.class_headers(), self.counts, self.priors, strict=True)
        ]
        own = np.allclose(self.priors, self.counts / self.counts.sum(), rtol=1e-9, atol=0)
        return Table("Priors", ["Class", "Cases", "Prior"], rows, caption="" if own else "The priors are yours.")

    def facts(self) -> dict[str, Any]:
        return {"priors": dict(zip(self.classes, self.priors.tolist(), strict=True))}


@dataclass(frozen=True, eq=False, kw_only=True)
class GaussianFit(GenerativeFit):
    """Each class is a multivariate normal over the design columns."""

    covariances: Floats  # Indexed [class, design column, design column], after any shrinkage.
    shrinkage: float

    def means_table(self) -> Table:
        return matrix_table("Group means", self.encoding.names, self.class_headers(), self.means.T)

    def covariance_tables(self, titles: Sequence[str]) -> Iterator[Block]:
        """The covariances of the first classes, one for each title, unless they are too wide to read."""
        if len(self.kept) <= MOST_COLUMNS_IN_MATRIX:
            caption = f"After shrinkage of {wording.short(self.shrinkage)}." if self.shrinkage else ""
            for title, covariance in zip(titles, self.covariances, strict=False):
                matrix = covariance[np.ix_(self.kept, self.kept)]
                yield matrix_table(title, self.kept_names, self.kept_names, matrix, caption)

    def facts(self) -> dict[str, Any]:
        return super().facts() | {
            "means": nested(self.classes, self.encoding.names, self.means),
            "shrinkage": self.shrinkage,
        }

    def covariance_facts(self, code: int) -> dict[str, dict[str, float]]:
        return nested(self.kept_names, self.kept_names, self.covariances[code][np.ix_(self.kept, self.kept)])


def matrix_table(
    title: str, names: Sequence[str], headers: Sequence[str | Cell], values: Floats, caption: str = ""
) -> Table:
    rows: list[list[str | Cell]] = [[name, *map(cell, row)] for name, row in zip(names, values, strict=True)]
    return Table(title, ["Term", *headers], rows, caption=caption)


def nested(outer: Sequence[str], inner: Sequence[str], values: Floats) -> dict[str, dict[str, float]]:
    return {key: dict(zip(inner, row, strict=True)) for key, row in zip(outer, values.tolist(), strict=True)}

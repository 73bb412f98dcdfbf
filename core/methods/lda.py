"""Linear discriminant analysis: normal classes that share one covariance, pooled over n - K."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import wording
from core.arrays import Floats
from core.blocks import Block, Row, Table, Text, cell
from core.design import Design
from core.figures import Axis, Band, Figure, Layer, Line, class_color
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.generative.covariance import SHRINKAGE, pooled_covariance, whiten
from core.methods.generative.fit import GaussianFit, matrix_table, nested
from core.methods.generative.priors import PRIORS, read_priors
from core.methods.moments import class_moments
from core.methods.screening import screen_columns

_LEAST_AXIS = 1e-4  # An axis this much weaker than the first is left out, as in R.


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearDiscriminant(GaussianFit):
    """The score of class k is `intercepts[k] + coefficients[k] @ (x - centre)`."""

    centre: Floats  # The class means, averaged by the priors.
    coefficients: Floats
    intercepts: Floats
    axes: Floats  # Indexed [design column, axis]. Each has unit variance within the classes.
    separation: Floats  # Each axis's share of the variance between the classes.

    @property
    def axis_names(self) -> list[str]:
        return [f"LD{number + 1}" for number in range(len(self.separation))]

    def project(self, x: Floats) -> Floats:
        """Where the rows of a design matrix lie on the discriminant axes."""
        return (x - self.centre) @ self.axes

    def class_scores(self, columns: Floats) -> Floats:
        return self.coefficients @ (columns - self.centre[:, None]) + self.intercepts[:, None]

    def describe(self) -> Iterator[Block]:
        if not self.separation.size:
            yield Text("The classes have the same means, so LDA can only predict from the priors.", "lead")
        else:
            yield Text(self._meaning(), "lead")
            axes: list[Block] = [self._first_axis_figure(), self._axes_table()]
            yield from [Row(axes, (1, 1))] if self.separation.size <= 2 else axes
        yield Row([self.priors_table(), self.means_table()], (2, 3))
        yield from self.covariance_tables(["Pooled covariance"])

    def facts(self) -> dict[str, Any]:
        return super().facts() | {
            "covariance": self.covariance_facts(0),
            "discriminants": nested(self.axis_names, self.kept_names, self.axes[self.kept].T),
            "separation": dict(zip(self.axis_names, self.separation.tolist(), strict=True)),
        }

    def _meaning(self) -> str:
        places = self.project(self.means)[:, 0]
        low, high = self.classes[places.argmin()], self.classes[places.argmax()]
        gap = wording.number(float(np.ptp(places)), 3)
        text = f"Along LD1, which best separates the classes, {high} lies {gap} standard deviations from {low}."
        if len(self.kept) == 1:
            return text
        pulls = np.abs(self.axes[:, 0]) * np.sqrt(np.diag(self.covariances[0]).clip(0))
        return f"{text} For its spread, {self.encoding.names[pulls.argmax()]} counts most."

    def _axes_table(self) -> Table:
        table = matrix_table("Discriminant axes", self.kept_names, self.axis_names, self.axes[self.kept])
        shares = [cell(share, wording.percent, strong=True) for share in self.separation]
        return Table(table.title, table.headers, [*table.rows, ["Share of separation", *shares]])

    def _first_axis_figure(self) -> Figure:
        steps = np.linspace(-3.5, 3.5, 71)
        density = np.exp(-(steps**2) / 2) / np.sqrt(2 * np.pi)
        layers: list[Layer] = []
        for code, place in enumerate(self.project(self.means)[:, 0]):
            layers.append(Band(place + steps, 0 * steps, density, color=class_color(code)))
            layers.append(Line(place + steps, density, color=class_color(code), label=self.classes[code]))
        return Figure("Fitted classes along LD1", Axis("LD1"), Axis("Density"), layers, height=200)


def fit(design: Design, settings: Settings, start: Fit | None) -> LinearDiscriminant:
    priors, moments = read_priors(design, settings), class_moments(design, "pooled")
    kept, notes = screen_columns(design, moments)
    covariance = pooled_covariance(design, moments, kept, settings[SHRINKAGE.id])
    whitener, _ = whiten(covariance, kept)
    centre = priors @ moments.means
    white_means = (moments.means - centre) @ whitener.T
    _, strengths, directions = np.linalg.svd(np.sqrt(priors)[:, None] * white_means, full_matrices=False)
    count = min(len(priors) - 1, int((strengths > max(_LEAST_AXIS * strengths[0], 1e-12)).sum()))
    directions = directions[:count]
    # An axis has no sign of its own. Each is turned so that the last class lies above the first.
    directions *= np.where(directions @ (white_means[-1] - white_means[0]) < 0, -1, 1)[:, None]
    return LinearDiscriminant(
        encoding=design.encoding,
        classes=design.classes,
        event=design.event,
        priors=priors,
        notes=notes,
        counts=moments.counts,
        means=moments.means,
        kept=kept,
        covariances=np.broadcast_to(covariance, (len(priors), *covariance.shape)),
        shrinkage=settings[SHRINKAGE.id],
        centre=centre,
        coefficients=white_means @ whitener,
        intercepts=np.log(priors) - np.vecdot(white_means, white_means) / 2,
        axes=(directions @ whitener).T,
        separation=strengths[:count] ** 2 / (strengths[:count] ** 2).sum(),
    )


METHOD = Method(
    id="lda",
    label="Linear discriminant (LDA)",
    short_label="LDA",
    summary="Normal classes with one shared covariance. Straight boundaries; steady with few rows.",
    rank=50,
    produces=LinearDiscriminant,
    fit=fit,
    options=(PRIORS, SHRINKAGE),
)

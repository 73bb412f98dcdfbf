"""Quadratic discriminant analysis: normal classes, each with its own covariance over n_k - 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import wording
from core.arrays import Floats
from core.blocks import Block, Row, Text
from core.design import Design
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.generative.covariance import SHRINKAGE, class_covariances, whiten
from core.methods.generative.fit import GaussianFit, matrix_table
from core.methods.generative.priors import PRIORS, read_priors
from core.methods.moments import class_moments
from core.methods.screening import screen_columns
from core.parallel import map_items
from core.progress import checkpoint


@dataclass(frozen=True, eq=False, kw_only=True)
class QuadraticDiscriminant(GaussianFit):
    """The score of class k is `intercepts[k] - |whiteners[k] @ (x - means[k])|² / 2`."""

    whiteners: Floats  # Indexed [class, kept column, design column].
    intercepts: Floats

    def class_scores(self, columns: Floats) -> Floats:
        distances = np.empty((len(self.classes), columns.shape[1]))
        for code, (mean, whitener) in enumerate(zip(self.means, self.whiteners, strict=True)):
            checkpoint()
            white = whitener @ (columns - mean[:, None])
            np.einsum("ij,ij->j", white, white, out=distances[code])
        return self.intercepts[:, None] - distances / 2

    @property
    def case_cost(self) -> int:
        width = len(self.encoding.columns)
        return super().case_cost + width * (width // 20) * len(self.classes)

    def describe(self) -> Iterator[Block]:
        deviations = np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2)[:, self.kept])
        yield Text(self._meaning(deviations), "lead")
        yield Row([self.priors_table(), self.means_table()], (2, 3))
        yield matrix_table("Standard deviations", self.kept_names, self.class_headers(), deviations.T)
        tables = list(self.covariance_tables([f"Covariance in {label}" for label in self.classes]))
        abreast = 2 if len(self.kept) <= 3 else 1
        for first in range(0, len(tables), abreast):
            yield Row(tables[first : first + abreast])

    def facts(self) -> dict[str, Any]:
        covariances = {label: self.covariance_facts(code) for code, label in enumerate(self.classes)}
        return super().facts() | {"covariances": covariances}

    def _meaning(self, deviations: Floats) -> str:
        ratios = deviations.max(axis=0) / deviations.min(axis=0)
        column = int(ratios.argmax())
        text = "Each class has its own covariance, so the boundaries can curve."
        if ratios[column] < 1.05:
            return f"{text} Here the classes spread almost alike in every column."
        wide, narrow = self.classes[deviations[:, column].argmax()], self.classes[deviations[:, column].argmin()]
        return (
            f"{text} The spreads differ most in {self.kept_names[column]}, which is "
            f"{wording.number(ratios[column], 3)} times as wide in {wide} as in {narrow}."
        )


def fit(design: Design, settings: Settings, start: Fit | None) -> QuadraticDiscriminant:
    priors, moments = read_priors(design, settings), class_moments(design, "class")
    kept, notes = screen_columns(design, moments)
    covariances = class_covariances(design, moments, kept, settings[SHRINKAGE.id])
    whiteners, log_determinants = zip(*map_items(lambda each: whiten(each, kept), list(covariances)), strict=True)
    return QuadraticDiscriminant(
        encoding=design.encoding,
        classes=design.classes,
        event=design.event,
        priors=priors,
        notes=notes,
        counts=moments.counts,
        means=moments.means,
        kept=kept,
        covariances=covariances,
        shrinkage=settings[SHRINKAGE.id],
        whiteners=np.array(whiteners),
        intercepts=np.log(priors) - np.array(log_determinants) / 2,
    )


METHOD = Method(
    id="qda",
    label="Quadratic discriminant (QDA)",
    short_label="QDA",
    summary="Normal classes, each with its own covariance. Curved boundaries; needs more rows than LDA.",
    rank=60,
    produces=QuadraticDiscriminant,
    fit=fit,
    options=(PRIORS, SHRINKAGE),
)

"""The normal distributions that LDA and QDA fit, seen over two predictors."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.arrays import Floats
from core.figures import Layer, Line, Points, class_color
from core.methods.generative.fit import GaussianFit
from core.plotting.contours import ellipse
from core.plotting.plane import Plane


def has_ellipses(analysis: Analysis, plane: Plane) -> bool:
    return (
        issubclass(analysis.method.produces, GaussianFit)
        and not (plane.is_curve or plane.x.levels or plane.y.levels)
        and all((name,) in analysis.model.terms for name in plane.names)
    )


def class_ellipses(analysis: Analysis, plane: Plane) -> list[Layer]:
    def compute() -> list[Layer]:
        fit = analysis.fit
        assert isinstance(fit, GaussianFit)
        terms = [column.term for column in fit.encoding.columns]
        pair = [terms.index((name,)) for name in plane.names]
        return list(ellipse_layers(fit.means[:, pair], fit.covariances[:, np.c_[pair], pair]))

    return analysis.cached("fit", ("ellipses", plane.names), compute)


def ellipse_layers(means: Floats, covariances: Floats) -> Iterator[Layer]:
    """For each class, the ellipse that holds 95% of it, and a mark at its mean."""
    for code, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        yield Line(*ellipse(mean, covariance), color=class_color(code), width=1.8, dash="dashed")
    yield Points(*means.T, color="surface", size=15, opacity=0.85)
    yield Points(*means.T, color="ink", marker="plus", size=11, label="Mean")

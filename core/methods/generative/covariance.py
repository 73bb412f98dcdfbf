"""The covariances of LDA and QDA: shrunk if asked, and declined by name if they have no inverse."""

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.design import Design
from core.fixes import drop_predictor, set_option, use_method
from core.methods.collinearity import find_redundant
from core.methods.moments import Moments
from core.methods.triangles import cholesky, correlations, invert_lower
from core.notes import Action, Refusal
from core.options import Number
from core.progress import checkpoint

SHRINKAGE = Number(
    "shrinkage",
    "Shrinkage",
    0.0,
    low=0,
    high=1,
    slider=(0, 1),
    help="Pulls the covariances towards each column's own variance. It steadies a fit with many columns or few rows.",
)
_SHRINK = set_option("Use shrinkage", SHRINKAGE.id, 0.2)
_SAFE_SHRINKAGE = 1e-6  # From here up the covariance always has an inverse.


def pooled_covariance(design: Design, moments: Moments, kept: Ints, shrinkage: float) -> Floats:
    freedom = design.total - len(design.classes)
    if freedom <= 0:
        raise Refusal(
            f"LDA needs more cases than classes to measure any spread, and {design.response} has "
            f"{wording.plural(design.total, 'case')} in {len(design.classes)} classes."
        )
    if shrinkage < _SAFE_SHRINKAGE:
        where = f"every class of {design.response} ({wording.listing(design.classes)})"
        size = f"{wording.plural(design.total, 'row')} in {len(design.classes)} classes"
        _require_inverse(
            design, kept, moments.within, np.abs(moments.means).max(axis=0), design.total, where, size, freedom
        )
    return _shrunk(moments.within, freedom, _target(moments), shrinkage)


def class_covariances(design: Design, moments: Moments, kept: Ints, shrinkage: float) -> Floats:
    target, covariances = _target(moments), np.empty_like(moments.products)
    for code, (label, count) in enumerate(zip(design.classes, moments.counts, strict=True)):
        checkpoint()
        scatter = moments.scatter(code)
        if shrinkage < _SAFE_SHRINKAGE:
            where, size = f"class “{label}”", f"the {wording.plural(count, 'row')} of class “{label}”"
            lda = () if moments.flat[:, kept].all(axis=0).any() else (use_method("Use LDA", "lda"),)
            _require_inverse(design, kept, scatter, moments.means[code], count, where, size, count - 1, *lda)
        # A class of one case has no spread of its own to shrink.
        covariances[code] = _shrunk(scatter, count - 1, target, shrinkage) if count > 1 else np.diag(target)
    return covariances


def _shrunk(scatter: Floats, freedom: float, target: Floats, shrinkage: float) -> Floats:
    checkpoint()
    covariance = scatter * ((1 - shrinkage) / freedom)
    covariance[np.diag_indices(len(target))] += shrinkage * target
    return covariance


def whiten(covariance: Floats, kept: Ints) -> tuple[Floats, float]:
    """A matrix that turns deviations in all columns into independent unit normals; and the log determinant."""
    correlation, scales = correlations(covariance, kept)
    root = cholesky(correlation)
    whitener = np.zeros((len(kept), len(covariance)))
    whitener[:, kept] = invert_lower(root) / scales
    return whitener, 2 * float(np.log(root.diagonal() * scales).sum())


def _target(moments: Moments) -> Floats:
    """Each column's variance within the classes, or over all rows if it has none there. Units cannot matter."""
    freedom = moments.counts.sum() - len(moments.counts)
    if freedom <= 0:
        return moments.total_variances
    return np.where(moments.flat.all(axis=0), moments.total_variances, moments.spread.sum(axis=0) / freedom)


def _require_inverse(
    design: Design,
    kept: Ints,
    scatter: Floats,
    means: Floats,
    count: float,
    where: str,
    size: str,
    freedom: float,
    *other_fixes: Action,
) -> None:
    names = [design.names[column] for column in kept]
    if freedom < len(kept):
        columns = f"{wording.plural(len(kept), 'column')} ({wording.listing(names, 4)})"
        message = f"There are too few rows to estimate a covariance of {columns} from {size}: it is singular."
        raise Refusal(f"{message} Use shrinkage, or fewer predictors.", _SHRINK, *other_fixes)
    aside = find_redundant(scatter[np.ix_(kept, kept)], means[kept], count).aside
    if not aside:
        return
    if faulty := [at for at, sources in aside.items() if not sources]:
        fault = f"{wording.listing(names[at] for at in faulty)} {'is' if len(faulty) == 1 else 'are'} constant"
    else:
        faulty = [next(iter(aside))]
        fault = f"{names[faulty[0]]} follows exactly from {wording.listing(names[at] for at in aside[faulty[0]])}"
    predictors = list(dict.fromkeys(design.encoding.columns[kept[at]].term[-1] for at in faulty))
    raise Refusal(
        f"{fault} within {where}, so the covariance is singular. Use shrinkage, or drop {wording.listing(predictors)}.",
        _SHRINK,
        *map(drop_predictor, predictors[:2]),
        *other_fixes,
    )

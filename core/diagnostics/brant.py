"""Brant's test of proportional odds: whether a logistic regression at each cut finds the same slopes."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core import limits
from core.arrays import Bools, Floats
from core.design import Design
from core.diagnostics.term_tests import TermTest, wald_statistic
from core.fixes import use_method
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS, Binary
from core.methods.regression.maximum_likelihood import fit_likelihood
from core.methods.regression.rows import Rows, cross_product
from core.notes import Refusal
from core.progress import counted

USE_MULTINOMIAL = use_method("Use multinomial regression", "multinomial")


@dataclass(frozen=True, eq=False)
class Brant:
    overall: TermTest
    terms: list[TermTest]  # Without those that are set aside.
    slopes: Floats  # Indexed [cut, kept column]: the effects on the log-odds of being above the cut.


def brant_test(design: Design, fit: RegressionFit) -> Brant:
    cuts, width = len(fit.classes) - 1, len(fit.kept)
    if not width:
        raise Refusal("Every predictor is set aside, so there is no slope to test.")
    limits.require_memory(8 * 8 * (cuts * width) ** 2, f"A test of {cuts * width:,} slopes")
    fits = [_fit_at(design, cut) for cut in counted(range(cuts), "Fitting each cut")]
    slopes, joint = np.array([each.parameters.values[1:] for each in fits]), _joint_covariance(design, fits)
    differences = np.diff(slopes, axis=0).ravel()
    covariance = np.diff(np.diff(joint, axis=0), axis=2).reshape(len(differences), -1)
    owners = [fit.encoding.columns[column].term for column in fit.kept]

    def test(term: tuple[str, ...], columns: Bools) -> TermTest:
        from scipy.special import chdtrc

        tested = np.tile(columns, cuts - 1)
        statistic, df = wald_statistic(differences, covariance, tested), int(tested.sum())
        # Where the cuts' curves cross, the estimated covariance can fail to be one.
        sound = np.linalg.eigvalsh(_correlation(covariance[np.ix_(tested, tested)])).min() > 0
        return TermTest(term, df, *((statistic, float(chdtrc(df, statistic))) if sound else (math.nan, math.nan)))

    terms = [test(term, np.array([owner == term for owner in owners])) for term in dict.fromkeys(owners)]
    return Brant(test((), np.ones(width, dtype=bool)), terms, slopes)


def _correlation(covariance: Floats) -> Floats:
    scales = np.sqrt(np.abs(covariance.diagonal()))
    return covariance / scales / scales[:, None]


def _fit_at(design: Design, cut: int) -> RegressionFit:
    halves = replace(design, classes=("lower", "higher"), event=1, y=(design.y > cut).astype(np.intp))
    fit = fit_likelihood(halves, Binary(LINKS["logit"], 1), None)
    if fit.direction is not None or fit.parameters.covariance is None:
        cause = "is separated" if fit.direction is not None else "does not converge"
        raise Refusal(
            f"Brant's test needs a logistic regression at each cut, and the one between “{design.classes[cut]}” and "
            f"“{design.classes[cut + 1]}” {cause}. Merging rare classes or levels may help."
        )
    return fit


def _joint_covariance(design: Design, fits: list[RegressionFit]) -> Floats:
    """Of all the fits' slopes, indexed [cut, column, cut, column]."""
    rows = Rows.of(design).using(fits[0].kept)
    above = [each.predict(design.x)[:, 1] for each in fits]
    own = [covariance for each in fits if (covariance := each.parameters.covariance) is not None]
    joint = np.empty((len(fits), rows.width, len(fits), rows.width))

    def shared(low: int, high: int) -> Floats:
        weights = design.weights * above[high] * (1 - above[low])
        return rows.total(lambda block: cross_product(block.z, weights[block.span]), rows.width + 1)

    for cut, covariance in enumerate(own):
        joint[cut, :, cut] = covariance[1:, 1:]
    for low, high in counted(list(combinations(range(len(fits)), 2)), "Comparing the cuts"):
        joint[low, :, high] = (own[low] @ shared(low, high) @ own[high])[1:, 1:]
        joint[high, :, low] = joint[low, :, high].T
    return joint

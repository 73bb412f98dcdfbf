"""Each kind of fit as SQL: from the columns of the design matrix to a probability for each class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from core.arrays import Floats
from core.export.code.sql_query import Query, at_greatest, clamped, less, weighted_sum
from core.methods.contract import Fit
from core.methods.lda import LinearDiscriminant
from core.methods.naive_bayes import NaiveBayes
from core.methods.qda import QuadraticDiscriminant
from core.methods.regression.fit import TIE, RegressionFit
from core.methods.regression.parameters import Equations
from core.methods.regression.scales import CLOGLOG, CUMULATIVE, IDENTITY, PROBIT, SOFTMAX
from core.notes import Refusal

_EXP_RANGE = 700  # Past this, EXP overflows or underflows, and some databases stop with an error.
_FEW_CLASSES = 4  # With more, copying each score into each use of it would make a vast query.
# Hart's rational approximation to the normal tail (Computer Approximations, 1968), highest power first.
_TAIL_ABOVE = (
    *(0.0352624965998911, 0.700383064443688, 6.37396220353165, 33.912866078383),
    *(112.079291497871, 221.213596169931, 220.206867912376),
)
_TAIL_BELOW = (
    *(0.0883883476483184, 1.75566716318264, 16.064177579207, 86.7807322029461),
    *(296.564248779674, 637.333633378831, 793.826512519948, 440.413735824752),
)


@dataclass(frozen=True)
class Inputs:
    query: Query
    columns: Sequence[str]  # The code for each column of the design matrix.
    usable: str  # True where the row can be scored.

    def terms(self, factors: Floats, centre: Floats) -> list[tuple[float, str]]:
        return [(f, less(code, at)) for f, code, at in zip(factors, self.columns, centre, strict=True)]

    def add(self, why: str, stem: str, sums: Sequence[str]) -> list[str]:
        guarded = [f"CASE WHEN {self.usable} THEN\n      {total}\n    END" for total in sums]
        return _add(self.query, why, stem, guarded)


def _add(query: Query, why: str, stem: str, codes: Sequence[str]) -> list[str]:
    named = {stem if len(codes) == 1 else f"{stem}_{number}": code for number, code in enumerate(codes, 1)}
    return query.add(why, named, stored=len(codes) > _FEW_CLASSES)


@singledispatch
def probabilities(fit: Fit, inputs: Inputs) -> list[str]:
    """Add the stages that the fit needs, and give the code for each class's probability."""
    raise Refusal("This method has no formula to write as SQL: it needs its training rows. Use R or Python.")


@probabilities.register
def _lda(fit: LinearDiscriminant, inputs: Inputs) -> list[str]:
    pairs = zip(fit.intercepts, fit.coefficients, strict=True)
    return _bayes(inputs, [weighted_sum(constant, inputs.terms(factors, fit.centre)) for constant, factors in pairs])


@probabilities.register
def _qda(fit: QuadraticDiscriminant, inputs: Inputs) -> list[str]:
    def score(constant: float, whitener: Floats, mean: Floats) -> str:
        return weighted_sum(constant, _squares(weighted_sum(0, inputs.terms(row, mean), " ") for row in whitener))

    return _bayes(inputs, list(map(score, fit.intercepts, fit.whiteners, fit.means)))


@probabilities.register
def _naive_bayes(fit: NaiveBayes, inputs: Inputs) -> list[str]:
    def score(constant: float, effects: Floats, mean: Floats, deviations: Floats) -> str:
        pairs = zip(fit.normal, deviations.tolist(), strict=True)
        squares = _squares(f"{less(inputs.columns[at], mean[at])} / {deviation!r}" for at, deviation in pairs)
        return weighted_sum(constant, [*inputs.terms(effects, np.zeros_like(effects)), *squares])

    return _bayes(inputs, list(map(score, fit.intercepts, fit.level_effects, fit.means, fit.deviations)))


def _squares(codes: Iterable[str]) -> list[tuple[float, str]]:
    return [(-0.5, f"POWER({code}, 2)") for code in codes]


def _bayes(inputs: Inputs, sums: Sequence[str]) -> list[str]:
    return _softmax(inputs.query, inputs.add("Each class's log posterior, up to a constant", "score", sums))


def _softmax(query: Query, scores: Sequence[str]) -> list[str]:
    why = "Scores are measured from the best, so that EXP cannot overflow"
    (best,) = query.add(why, {"best_score": at_greatest(scores, scores)}, stored=len(scores) > _FEW_CLASSES)
    codes = [f"CASE WHEN {score} - {best} < -{_EXP_RANGE} THEN 0.0 ELSE EXP({score} - {best}) END" for score in scores]
    odds = _add(query, "The odds of each class against the best", "odds", codes)
    (total,) = query.add("Their total", {"total_odds": " + ".join(odds)})
    return [f"{each} / {total}" for each in odds]


@probabilities.register
def _regression(fit: RegressionFit, inputs: Inputs) -> list[str]:
    query = inputs.query
    scores = inputs.add(f"The fitted {fit.scale.name}", "score", _sums(fit.equations, inputs))
    if fit.direction is not None:
        scores = _in_the_limit(fit, inputs, scores, _sums(fit.direction, inputs))
    if fit.scale is SOFTMAX:
        return _softmax(query, scores)
    if fit.scale is CUMULATIVE:
        below = _add(query, "The probability of each class or a lower one", "up_to", list(map(_logistic, scores)))
        return [below[0], *(f"{upper} - {lower}" for lower, upper in zip(below, [*below[1:], "1"], strict=True))]
    (score,) = scores
    if fit.scale is PROBIT:
        event = _normal(query, score)
    elif fit.scale is CLOGLOG:
        event = f"1 - EXP(-EXP({clamped(score, -_EXP_RANGE, 6)}))"
    else:
        event = score if fit.scale is IDENTITY else _logistic(score)
    return [event if code == fit.event else f"1 - ({event})" for code in range(2)]


def _sums(equations: Equations, inputs: Inputs) -> list[str]:
    pairs = zip(equations.at_centre, equations.slopes.T, strict=True)
    return [weighted_sum(constant, inputs.terms(slopes, equations.centre)) for constant, slopes in pairs]


def _in_the_limit(fit: RegressionFit, inputs: Inputs, scores: Sequence[str], sums: Sequence[str]) -> list[str]:
    pulls = inputs.add("The classes are separated: this is the direction in which the scores grow", "pull", sums)
    if fit.scale is SOFTMAX:
        (most,) = inputs.query.add("The greatest pull", {"best_pull": at_greatest(pulls, pulls)})
        pulls = [f"{pull} - {most}" for pull in pulls]
    limits = [
        f"CASE WHEN {pull} > {TIE} THEN 1e300 WHEN {pull} < -{TIE} THEN -1e300 ELSE {score} END"
        for pull, score in zip(pulls, scores, strict=True)
    ]
    return _add(inputs.query, "Scores that grow without bound take their limits", "limit", limits)


def _logistic(score: str) -> str:
    return f"1 / (1 + EXP(-({clamped(score, -_EXP_RANGE, _EXP_RANGE)})))"


def _normal(query: Query, score: str) -> str:
    (z,) = query.add(
        "SQL has no normal distribution, so its tail is worked out", {"z": clamped(f"ABS({score})", 0, 37)}
    )

    def polynomial(factors: Sequence[float]) -> str:
        return "(" * (len(factors) - 1) + f" * {z} + ".join([str(factors[0]), *(f"{f})" for f in factors[1:])])

    ratio = f"EXP(-{z} * {z} / 2.0)\n      * {polynomial(_TAIL_ABOVE)}\n      / {polynomial(_TAIL_BELOW)}"
    (tail,) = query.add("Hart's approximation, which is off by less than 1e-14", {"tail": ratio})
    return f"CASE WHEN {score} > 0 THEN 1 - {tail} ELSE {tail} END"

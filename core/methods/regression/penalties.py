"""Ridge and lasso regression, as R's glmnet defines them, and the choice of their strength."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.arrays import Floats
from core.design import Design
from core.evaluation.splits import Fold, stratified_folds
from core.fixes import set_option
from core.frozen import Settings
from core.methods.regression.assembly import assemble, unconverged_note
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import Likelihood
from core.methods.regression.maximum_likelihood import likelihood_of
from core.methods.regression.newton import Solution
from core.methods.regression.objective import Objective
from core.methods.regression.penalty_solver import PenalisedProblem
from core.methods.regression.scales import SOFTMAX
from core.notes import Refusal
from core.options import Choice, Number
from core.progress import cancellable, checkpoint, counted

_STRENGTHS = 36
_FOLDS = 5
_SEED = 0
_ENOUGH_TO_JUDGE = 5_000  # Held-out cases of the rarest class. More folds than give this would change little.
_PATIENCE = 5  # Weaker penalties that are tried after the best so far.
_PATH_TOLERANCE = 1e-5
_FINAL_TOLERANCE = 1e-16

PENALTY = Choice(
    "penalty",
    "Penalty",
    "none",
    ("none", "ridge", "lasso"),
    ("None", "Ridge", "Lasso"),
    help="Shrinks the slopes, which helps when there are many predictors. The lasso sets some to exactly zero.",
    when=lambda settings: not settings.get("firth"),
)
STRENGTH = Number(
    "strength",
    "Strength λ",
    None,
    low=1e-8,
    high=1e8,
    slider=(1e-4, 10),
    logarithmic=True,
    automatic="Automatic",
    help="How hard the penalty shrinks. Automatic chooses by cross-validation within the training rows.",
    when=lambda settings: settings["penalty"] != "none",
)
USE_RIDGE = set_option("Use a ridge penalty", "penalty", "ridge")


def fit_penalised(design: Design, likelihood: Likelihood, settings: Settings) -> RegressionFit:
    """It takes no earlier fit to start from, so that rows outside `design` can have no say in the strength."""
    penalty, strength = settings["penalty"], settings["strength"]
    problem = PenalisedProblem(design, likelihood, penalty == "lasso")
    chosen = strength is None
    if chosen:
        strength = best_strength(validated_losses(design, problem, strengths_for(problem)))
    point = _centred(problem, problem.solve(strength, _FINAL_TOLERANCE))
    loss = problem.objective.evaluate(point, False).loss
    solution = Solution(point, loss, None, problem.converged, problem.iterations)
    notes = problem.redundancy.notes(design.encoding)
    if not problem.converged:
        notes += (unconverged_note(design, problem.objective, solution),)
    estimator = f"the {penalty} penalty at λ = {wording.short(strength, 3)}"
    return replace(
        assemble(design, problem.objective, solution, None, notes),
        estimator=estimator + (", which cross-validation chose" if chosen else ""),
        penalty=penalty,
        strength=strength,
    )


def problem_of(design: Design, fit: RegressionFit) -> PenalisedProblem:
    """The problem that a ridge or lasso fit solved, to be solved again at other strengths."""
    return PenalisedProblem(design, likelihood_of(fit), fit.penalty == "lasso")


def _centred(problem: PenalisedProblem, point: Floats) -> Floats:
    """Adding one equation to every class's changes no probability. Take the version that glmnet gives."""
    objective = problem.objective
    if objective.likelihood.scale is not SOFTMAX:
        return point
    matrix = objective.likelihood.unpack(point).copy()
    if problem.lasso:
        matrix[:, 1:] -= np.median(matrix[:, 1:], axis=0)
    matrix[:, 0] -= objective.equations(matrix.ravel()).intercepts.mean()
    return matrix.ravel()


def strengths_for(problem: PenalisedProblem) -> list[float]:
    """From one that leaves next to no slope down to one that hardly matters, evenly on a log scale."""
    top = max(problem.strongest_useful(), 1e-4)
    strongest, weakest = top if problem.lasso else top * 1000, top * (1e-2 if problem.wide else 1e-4)
    return np.geomspace(strongest, weakest, _STRENGTHS).tolist()


def slope_path(problem: PenalisedProblem, strengths: list[float]) -> Floats:
    """The standardised slopes, indexed [strength, equation, column in use]."""
    points = (_centred(problem, problem.solve(s, _PATH_TOLERANCE)) for s in counted(strengths, "Tracing the slopes"))
    return np.array([problem.objective.likelihood.unpack(point)[:, 1:] for point in points])


@dataclass(frozen=True)
class Validated:
    strength: float
    deviance: float  # Per held-out case.
    std_error: float  # Between the folds; NaN if one was enough.


def _inner_folds(design: Design) -> list[Fold]:
    """Dealt over the rows in order of their values, so that shuffling a file cannot change the strength."""
    key, columns = np.zeros(len(design.y)), design.encoding.columns
    # One number stands for a row: a blend of its columns, which is the same in any units and any order of terms.
    by_name = sorted(range(len(columns)), key=lambda index: sorted(columns[index].term))
    for index, share in zip(by_name, np.random.RandomState(_SEED).uniform(1, 2, len(columns)), strict=True):
        checkpoint()
        values = design.source[:, index] if design.selection is None else design.source[:, index][design.selection]
        key += (values - values.min()) * (share / (np.ptp(values) or 1))
    order = cancellable(lambda: np.lexsort((design.weights, design.y, key)))
    folds, _ = stratified_folds(design.part(order, design.weights[order]), _FOLDS, _SEED)
    return [replace(fold, positions=order[fold.positions]) for fold in folds]


def validated_losses(design: Design, problem: PenalisedProblem, strengths: list[float]) -> Iterator[Validated]:
    """Cross-validate each strength in turn. Every fold is standardised by its own training rows."""
    folds = _inner_folds(design)
    folds = folds[: math.ceil(_ENOUGH_TO_JUDGE * len(folds) / design.counts.min())]
    trials: list[tuple[PenalisedProblem, Objective]] = []
    for fold in folds:
        checkpoint()
        training = design.without(fold.positions, fold.weights)
        if not training.counts.all():
            raise Refusal(
                f"Class “{design.classes[training.counts.argmin()]}” has only one row, which is too few to choose "
                "the strength of the penalty by cross-validation.",
                set_option("Use a strength of 0.01", "strength", 0.01),
            )
        inner, held = PenalisedProblem(training, problem.objective.likelihood, problem.lasso), training.removed
        assert held is not None
        trials.append((inner, inner.objective.on(inner.objective.rows.reading(held))))
    sizes = np.array([fold.weights.sum() for fold in folds])
    for strength in counted(strengths, "Choosing the strength"):
        losses = [judge.evaluate(inner.solve(strength, _PATH_TOLERANCE), False).loss for inner, judge in trials]
        deviances = 2 * np.array(losses) / sizes
        mean = float(deviances @ sizes / sizes.sum())
        variance = (deviances - mean) ** 2 @ sizes / sizes.sum() / (len(sizes) - 1) if len(sizes) > 1 else math.nan
        yield Validated(strength, mean, math.sqrt(variance))


def best_strength(curve: Iterable[Validated]) -> float:
    """The strength of least validated deviance. Reading stops once the curve has clearly turned upward."""
    seen: list[Validated] = []
    for validated in curve:
        seen.append(validated)
        best = min(seen, key=lambda each: each.deviance)
        if len(seen) - seen.index(best) > _PATIENCE and validated.deviance > 1.02 * best.deviance:
            break
    return best.strength

"""How a predictor's effect changes as other predictors join it. Every fit is on the model's own training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis import Analysis
from core.design import Design
from core.diagnostics.requirements import unshrunk
from core.diagnostics.sampling import count_cases, draw_cases
from core.encoding import Encoding, Term, names_in
from core.methods.fitting import fit_method
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import Coefficient, State
from core.progress import counted

MOST_PARTNERS = 4
_SCREENING_CELLS = 6_000_000  # Of design matrix, over all the fits that rank the partners.
_FEWEST_SCREENED = 2_000
_ROUNDING = 1e-7  # In standard errors.

Effects = tuple[Coefficient, ...]  # A predictor's coefficients: one for each level and equation.


@dataclass(frozen=True, eq=False)
class Confounding:
    alone: Effects
    adjusted: Effects  # For every term that does not involve the predictor.
    beside: dict[str, Effects]  # With one other predictor. If they are many, perhaps fitted to a sample.
    sampled: int  # The cases in that sample, or 0.

    def partners(self, effect: int) -> list[str]:
        """The other predictors, starting with the one that moves an effect furthest."""
        return sorted(self.beside, key=lambda name: -distance(self.alone[effect], self.beside[name][effect]))


def distance(before: Coefficient, after: Coefficient) -> float:
    """How far an estimate moved; below zero if either end has none."""
    moved = abs(after.estimate - before.estimate)
    return -1.0 if math.isnan(moved) else moved


def find_confounding(analysis: Analysis, name: str) -> Confounding:
    fit = unshrunk(analysis, "comparing an effect from one fit to the next")

    def compute() -> Confounding:
        encoding = fit.encoding
        others = [variable.name for variable in encoding.variables if variable.name != name]
        sample = _screening_sample(analysis.design, name) if len(others) > MOST_PARTNERS else None

        def beside(other: str) -> Effects:
            fitted = _refit(analysis, sample, [(other,), (name,)]) if sample else fit_of(analysis, other, name)
            return effects_in(fitted, name)

        # Coming last, the predictor is the one set aside if others duplicate it, and so claims no effect of theirs.
        terms = [*(term for term in encoding.terms if name not in term), (name,)]
        as_fitted = set(terms) == set(encoding.terms) and len(fit.kept) == len(encoding.columns)
        return Confounding(
            effects_in(fit_of(analysis, name), name),
            effects_in(fit if as_fitted else _refit(analysis, analysis.design, terms), name),
            {other: beside(other) for other in counted(others, "Adjusting for each predictor")},
            len(sample.y) if sample else 0,
        )

    return analysis.cached("fit", ("confounding", name), compute)


def fit_of(analysis: Analysis, *names: str) -> RegressionFit:
    """The model's method with only these predictors."""
    terms = [(name,) for name in names]
    return analysis.cached("fit", ("fit of", names), lambda: _refit(analysis, analysis.design, terms))


def effects_in(fit: RegressionFit, name: str) -> Effects:
    effects = tuple(c for c in fit.coefficients if c.column and c.column.term == (name,))
    if any(c.state is State.SET_ASIDE for c in effects):
        # Without one of its levels, the rest of a predictor would be measured against a different reference.
        return tuple(Coefficient(c.term, c.equation, c.column, State.SET_ASIDE) for c in effects)
    # Balanced groups differ by nothing, and the sign of the rounding must not pass for a flip.
    return tuple(replace(c, estimate=0.0) if abs(c.statistic) < _ROUNDING else c for c in effects)


def _refit(analysis: Analysis, design: Design, terms: Sequence[Term]) -> RegressionFit:
    encoding = Encoding(tuple(map(design.encoding.variable, names_in(terms))), tuple(terms))
    rows = None if design is analysis.design and len(design.rows) == analysis.data.rows else design.rows
    smaller = replace(design, encoding=encoding, source=encoding.matrix(encoding.read(analysis.data), rows))
    fit = fit_method(analysis.method, replace(smaller, selection=None), analysis.settings)
    assert isinstance(fit, RegressionFit)
    return fit


def _screening_sample(design: Design, name: str) -> Design | None:
    """As many cases from a rare class as from a common one, weighted to stand for all. None if all are affordable."""
    encoding, classes = design.encoding, len(design.classes)
    own = max(1, len(encoding.variable(name).levels) - 1)
    cells = (len(encoding.columns) + (own + 1) * len(encoding.variables)) * (classes - 1)
    size = max(_FEWEST_SCREENED, _SCREENING_CELLS // cells)
    if len(design.y) <= 2 * size:
        return None
    random, positions, weights = np.random.RandomState(0), [], []
    for code in range(classes):
        members = np.flatnonzero(design.y == code)
        count = min(size // classes, count_cases(design.weights[members]))
        positions.append(members[draw_cases(design.weights[members], count, random)])
        weights.append(np.full(count, design.counts[code] / count))
    return design.part(np.concatenate(positions), np.concatenate(weights))

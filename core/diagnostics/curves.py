"""A fit's probabilities along one predictor, with the others held at a case."""

from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Array, Floats, Ints
from core.cases import Case, Predictor, Value, reset_case, training_ranges, training_values
from core.methods.contract import Fit
from core.methods.regression.fit import RegressionFit
from core.notes import Action, Refusal
from core.quantiles import quantiles

MOST_GROUPS = 6
_STEPS = 121
_PARTS = 3
_PROBES = 7


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats  # Values, or the positions of levels.
    probabilities: Floats  # Indexed [step, class], as are the ends of the 95% band.
    band: tuple[Floats, Floats] | None


def trace_curve(analysis: Analysis, fit: Fit, along: Predictor, held: Case) -> Curve:
    """Over the range of the training rows, corrected to the population if its shares are given."""
    levels = along.variable.levels
    x = np.arange(len(levels)) if levels else np.linspace(along.low, along.high, _STEPS)
    with np.errstate(over="ignore", invalid="ignore"):
        matrix = replace(held, encoding=fit.encoding).matrix({along.name: x})
        probabilities = analysis.project.decision.corrected(fit.predict(matrix), fit.classes, fit.priors)
        band = corrected_interval(analysis, fit, matrix)
    if not np.isfinite(probabilities).all():
        raise Refusal("The held values are too far from the training rows to score.", Action("Reset", reset_case))
    return Curve(x.astype(float), probabilities, band)


def corrected_interval(analysis: Analysis, fit: Fit, x: Floats) -> tuple[Floats, Floats] | None:
    """The ends of the fit's 95% intervals if it has any, corrected to the population if its shares are given."""
    band, decision = fit.interval(x) if isinstance(fit, RegressionFit) else None, analysis.project.decision
    if band is None or decision.population_shares(fit.classes) is None:
        return band
    # There are two classes, and the low end of one goes with the high end of the other.
    pairs = (np.column_stack([first[:, 0], second[:, 1]]) for first, second in (band, band[::-1]))
    one, other = (decision.corrected(pair, fit.classes, fit.priors) for pair in pairs)
    return np.minimum(one, other), np.maximum(one, other)


def by_reach(analysis: Analysis) -> tuple[str, ...]:
    """The predictors, starting with the one that moves a typical case's probabilities furthest."""

    def compute() -> tuple[str, ...]:
        predictors = training_ranges(analysis)
        probes: list[Array] = [
            np.arange(len(p.variable.levels)) if p.variable.levels else np.linspace(p.low, p.high, _PROBES)
            for p in predictors.values()
        ]
        # One matrix holds a run of rows for each predictor.
        edges, values = np.cumsum([0, *map(len, probes)]), {}
        for p, own, start in zip(predictors.values(), probes, edges, strict=False):
            typical = p.variable.levels.index(p.typical) if isinstance(p.typical, str) else p.typical
            values[p.name] = np.full(edges[-1], typical)
            values[p.name][start : start + len(own)] = own
        runs = np.split(analysis.fit.predict(analysis.fit.encoding.matrix(values)), edges[1:-1])
        reach = {name: np.ptp(run, axis=0).max() for name, run in zip(predictors, runs, strict=True)}
        return tuple(sorted(reach, key=lambda name: -reach[name]))

    return analysis.cached("fit", "by reach", compute)


@dataclass(frozen=True, eq=False)
class Groups:
    """The training rows divided by a predictor: its commonest levels, or its thirds."""

    labels: tuple[str, ...]
    values: tuple[Value, ...]  # What stands for each: its level, or its median.
    codes: Ints  # The group of each row of the design, or -1.


def group_rows(analysis: Analysis, name: str) -> Groups:
    def compute() -> Groups:
        values, weights = training_values(analysis, name), analysis.design.weights
        if levels := analysis.design.encoding.variable(name).levels:
            codes = values.astype(np.intp)
            shown = np.sort(np.argsort(-np.bincount(codes, weights), kind="stable")[:MOST_GROUPS])
            group_of = np.full(len(levels), -1)
            group_of[shown] = np.arange(len(shown))
            labels = tuple(levels[code] for code in shown)
            return Groups(labels, labels, group_of[codes])
        edges = np.unique(quantiles(values, weights, np.arange(1, _PARTS) / _PARTS))
        # Where the top value is also an edge, it gets a group to itself.
        parts = np.searchsorted(edges, values) + ((values == edges[-1]) & (edges[-1] == values.max()))
        occurs = np.bincount(parts) > 0
        codes = (np.cumsum(occurs) - 1)[parts]
        members = [codes == code for code in range(occurs.sum())]
        medians = tuple(float(quantiles(values[rows], weights[rows], [0.5])[0]) for rows in members)
        return Groups(tuple(_span(values[rows]) for rows in members), medians, codes)

    return analysis.cached("design", ("groups", name), compute)


def _span(values: Floats) -> str:
    return " to ".join(dict.fromkeys(wording.short(end) for end in (values.min(), values.max())))

"""The likelihoods of the regressions: their losses and derivatives, over a block of rows.

Each loss falls as the row's *margins* grow. A margin is a difference of two equations' values that is large when the
row's own class is favoured: one for a binary model, one for each rival class, or one for each cut beside the class.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.lazy import cached_property
from core.methods.regression.rows import Block, cross_product, products
from core.methods.regression.scales import CLOGLOG, CUMULATIVE, LOGIT, PROBIT, SOFTMAX, Scale

# For each row: its loss, minus the loss's derivative by the margin, and the second derivative.
Terms = tuple[Floats, Floats, Floats]
# For a block: the loss, its gradient, and perhaps its Hessian.
Derivatives = tuple[float, Floats, Floats | None]


def _logit_terms(margins: Floats) -> Terms:
    against = -margins
    odds = np.exp(np.minimum(against, 700))
    right = 1 / (1 + odds)
    wrong = odds * right
    return np.maximum(np.log1p(odds), against), wrong, wrong * right


def _probit_terms(margins: Floats) -> Terms:
    from scipy.special import erfcx

    margins = np.minimum(margins, 30)
    scaled = erfcx(margins / -math.sqrt(2)) / 2
    pull = 1 / (math.sqrt(2 * math.pi) * scaled)
    return np.maximum(margins**2 / 2 - np.log(scaled), 0), pull, np.clip(pull * (pull + margins), 0, 1)


def _cloglog_terms(values: Floats, signs: Floats) -> Terms:
    hazard = np.exp(np.clip(values, -700, 100))
    chance = -np.expm1(-hazard)
    pull = hazard * np.exp(-hazard) / chance
    event = signs > 0
    return (
        np.where(event, np.maximum(-np.log(chance), -values), hazard),
        np.where(event, pull, hazard),
        np.where(event, np.maximum(pull * (pull + hazard - 1), 0), hazard),
    )


def _normal_quantile(share: float) -> float:
    from scipy.special import ndtri

    return float(ndtri(share))


@dataclass(frozen=True)
class Link:
    scale: Scale
    of: Callable[[float], float]
    terms: Callable[[Floats, Floats], Terms]  # Takes the equation's values, and +1 for an event or else -1.


LINKS = {
    "logit": Link(LOGIT, lambda p: math.log(p) - math.log1p(-p), lambda values, signs: _logit_terms(values * signs)),
    "probit": Link(PROBIT, _normal_quantile, lambda values, signs: _probit_terms(values * signs)),
    "cloglog": Link(CLOGLOG, lambda p: math.log(-math.log1p(-p)), _cloglog_terms),
}


class Likelihood:
    """Parameters are laid out as in the coefficient table: for each equation, its intercept and then its slopes."""

    scale: Scale
    equations: int
    first: int = 0  # The equations before this one are zero.
    canonical: bool = True  # Whether the Hessian is the information.

    def layout(self, width: int) -> tuple[Ints, Ints]:
        """The column and the equation of each parameter; -1 marks an intercept, and a slope shared by all."""
        equations, columns = np.divmod(np.arange(self.first * (width + 1), self.equations * (width + 1)), width + 1)
        return columns - 1, equations

    def unpack(self, parameters: Floats) -> Floats:
        """A row for each equation: its intercept, then its slopes."""
        matrix = parameters.reshape(self.equations - self.first, -1)
        return np.vstack([np.zeros_like(matrix[:1]), matrix]) if self.first else matrix

    def pack(self, matrix: Floats) -> Floats:
        return matrix[self.first :].ravel()

    def values(self, matrix: Floats, z: Floats) -> Floats:
        """The equations' values, indexed [equation, row]."""
        values = matrix[:, 1:] @ z
        values += matrix[:, :1]
        return values

    def null_intercepts(self, counts: Floats) -> Floats:
        raise NotImplementedError

    @property
    def sides(self) -> tuple[Ints, Ints]:
        """The equation that each margin adds, and the one that it subtracts, indexed [margin, class]. -1 is zero."""
        raise NotImplementedError

    def derivatives(self, block: Block, matrix: Floats, hessian: bool) -> Derivatives:
        raise NotImplementedError

    def information(self, block: Block, matrix: Floats) -> Floats:
        """What standard errors come from."""
        hessian = self.derivatives(block, matrix, True)[2]
        assert hessian is not None
        return hessian

    def residuals(self, block: Block, matrix: Floats) -> Floats:
        """The deviance residuals, where there is one equation."""
        raise NotImplementedError


class Binary(Likelihood):
    equations = 1

    def __init__(self, link: Link, event: int) -> None:
        self.link, self.event = link, event
        self.scale, self.canonical = link.scale, link.scale is LOGIT
        self._signs = np.array([-1.0, 1.0] if event else [1.0, -1.0])

    def null_intercepts(self, counts: Floats) -> Floats:
        return np.array([self.link.of(min(counts[self.event] / counts.sum(), 1 - 1e-16))])

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        return np.where(self._signs > 0, 0, -1)[None], np.where(self._signs > 0, -1, 0)[None]

    def derivatives(self, block: Block, matrix: Floats, hessian: bool) -> Derivatives:
        signs, weights = self._signs.take(block.y), self._weights(block)
        loss, pull, curvature = self.link.terms(self.values(matrix, block.z)[0], signs)
        gradient = -products((pull * signs * weights)[None], block.z)[0]
        return np.dot(loss, weights), gradient, cross_product(block.z, curvature * weights) if hessian else None

    def information(self, block: Block, matrix: Floats) -> Floats:
        """The expected information, as in R's `glm`."""
        values = self.values(matrix, block.z)[0]
        up, down = (self.link.terms(values, np.array([sign]))[1] for sign in (1.0, -1.0))
        return cross_product(block.z, up * down * self._weights(block))

    def residuals(self, block: Block, matrix: Floats) -> Floats:
        signs = self._signs.take(block.y)
        loss = self.link.terms(self.values(matrix, block.z)[0], signs)[0]
        return signs * np.sqrt(2 * loss if block.certain is None else 2 * loss * ~block.certain[0])

    @staticmethod
    def _weights(block: Block) -> Floats:
        return block.weights if block.certain is None else block.weights * ~block.certain[0]


class Multinomial(Likelihood):
    scale = SOFTMAX

    def __init__(self, classes: int, symmetric: bool = False) -> None:
        """A symmetric model gives the first class an equation too, so that a penalty treats all classes alike."""
        self.equations, self.first = classes, 0 if symmetric else 1

    def null_intercepts(self, counts: Floats) -> Floats:
        return np.log(counts / counts[0])

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        own, rival = np.meshgrid(np.arange(self.equations), np.arange(self.equations))
        return own, rival

    def derivatives(self, block: Block, matrix: Floats, hessian: bool) -> Derivatives:
        values = self.values(matrix, block.z)
        if block.certain is not None:
            values[block.certain] = -np.inf
        own = block.y * len(block.y) + np.arange(len(block.y))
        values -= values.max(axis=0)
        shares = np.exp(values)
        totals = shares.sum(axis=0)
        shares /= totals
        loss = np.dot(np.log(totals) - values.take(own), block.weights)
        # Summing the rivals' shares keeps the digits that 1 - p would lose.
        residuals = shares * block.weights
        residuals.put(own, 0)
        residuals.put(own, -residuals.sum(axis=0))
        gradient = products(residuals[self.first :], block.z).ravel()
        return loss, gradient, self._hessian(block, shares) if hessian else None

    def _hessian(self, block: Block, shares: Floats) -> Floats:
        """Between classes it is -Σ w p_k p_l zz', and each class's own part makes its row of parts sum to zero."""
        classes, size = self.equations, len(block.z) + 1
        stacked = np.empty((classes, size, len(block.y)))
        np.multiply(shares, np.sqrt(block.weights), out=stacked[:, 0])
        np.multiply(stacked[:, :1], block.z, out=stacked[:, 1:])
        flat = stacked.reshape(classes * size, -1)
        hessian = -np.dot(flat, flat.T)
        parts, each = hessian.reshape(classes, size, classes, size), np.arange(classes)
        parts[each, :, each] = 0
        parts[each, :, each] = -parts.sum(axis=2)
        return hessian[self.first * size :, self.first * size :]


class Cumulative(Likelihood):
    """The parameters are the cuts, then the shared slopes.

    A class between cuts a and b has probability σ(b - x'β) σ(x'β - a) (1 - exp(a - b)): two logistic terms, and one
    for the gap that is the same in every row.
    """

    scale = CUMULATIVE

    def __init__(self, classes: int) -> None:
        self.equations = classes - 1

    def layout(self, width: int) -> tuple[Ints, Ints]:
        cuts = self.equations
        return np.append(np.full(cuts, -1), np.arange(width)), np.append(np.arange(cuts), np.full(width, -1))

    def unpack(self, parameters: Floats) -> Floats:
        cuts = self.equations
        matrix = np.empty((cuts, len(parameters) - cuts + 1))
        matrix[:, 0], matrix[:, 1:] = parameters[:cuts], -parameters[cuts:]
        return matrix

    def pack(self, matrix: Floats) -> Floats:
        return np.append(matrix[:, 0], -matrix[0, 1:])

    def null_intercepts(self, counts: Floats) -> Floats:
        return np.log(np.cumsum(counts)[:-1] / np.cumsum(counts[::-1])[-2::-1])

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        cuts, none = np.arange(self.equations), np.full(self.equations + 1, -1)
        return np.array([np.append(cuts, -1), none]), np.array([none, np.append(-1, cuts)])

    def derivatives(self, block: Block, matrix: Floats, hessian: bool) -> Derivatives:
        y, weights, cuts = block.y, block.weights, self.equations
        edges = np.concatenate([[-np.inf], matrix[:, 0], [np.inf]])
        shift = matrix[0, 1:] @ block.z
        margins = np.array([edges[1:].take(y) + shift, -edges[:-1].take(y) - shift])
        enclosed = weights
        if block.certain is not None:
            margins[block.certain] = np.inf
            enclosed = weights * ~block.certain.any(axis=0)
        losses, pulls, curvatures = _logit_terms(margins)
        upper, lower = pulls * weights

        counts = np.bincount(y, enclosed, cuts + 1)
        gaps = np.where(counts > 0, np.diff(edges), np.inf)
        gap_odds = 1 / np.expm1(gaps)
        loss = np.dot(losses[0] + losses[1], weights) + counts @ np.log1p(gap_odds)
        up, down = (np.bincount(y, pull, cuts + 1) + counts * gap_odds for pull in (upper, lower))
        gradient = np.append(down[1:] - up[:-1], products((upper - lower)[None], block.z)[0, 1:])
        if not hessian:
            return loss if (gaps > 0).all() else math.inf, gradient, None

        curvatures *= weights
        by_edge, places = np.zeros((cuts + 2, len(y))), y * len(y) + np.arange(len(y))
        by_edge.put(places + len(y), curvatures[0])
        by_edge.put(places, curvatures[1])
        mixed = products(by_edge[1:-1], block.z)
        bends = counts * gap_odds * (1 + gap_odds)
        result = np.empty((len(gradient), len(gradient)))
        beside = np.diag(bends[1:-1], 1)
        result[:cuts, :cuts] = np.diag(mixed[:, 0] + bends[:-1] + bends[1:]) - beside - beside.T
        result[:cuts, cuts:], result[cuts:, :cuts] = -mixed[:, 1:], -mixed[:, 1:].T
        result[cuts:, cuts:] = cross_product(block.z, curvatures[0] + curvatures[1])[1:, 1:]
        return loss if (gaps > 0).all() else math.inf, gradient, result

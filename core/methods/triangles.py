"""Cholesky factors and their inverses, made a panel at a time so that a large one can be cancelled."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Ints
from core.progress import checkpoint

_PANEL = 128


def _panels(size: int) -> Iterator[tuple[int, int]]:
    for start in range(0, size, _PANEL):
        checkpoint()
        yield start, min(start + _PANEL, size)


def correlations(matrix: Floats, kept: Ints) -> tuple[Floats, Floats]:
    """The kept rows and columns, scaled to a diagonal of ones; and the scales."""
    scales, result = np.sqrt(matrix.diagonal()[kept]), np.empty((len(kept), len(kept)))
    for start, stop in _panels(len(kept)):
        result[start:stop] = matrix[kept[start:stop]].take(kept, axis=1) / scales / scales[start:stop, None]
    return result, scales


def cholesky(matrix: Floats) -> Floats:
    """The lower factor. Raises LinAlgError unless the matrix is positive definite."""
    root = np.zeros(matrix.shape)
    for start, stop in _panels(len(matrix)):
        panel = matrix[start:, start:stop] - root[start:, :start] @ root[start:stop, :start].T
        corner = root[start:stop, start:stop] = np.linalg.cholesky(panel[: stop - start])
        if stop < len(matrix):
            root[stop:, start:stop] = np.linalg.solve(corner, panel[stop - start :].T).T
    return root


def invert_lower(root: Floats) -> Floats:
    inverse = np.zeros(root.shape)
    for start, stop in _panels(len(root)):
        corner = inverse[start:stop, start:stop] = np.tril(np.linalg.inv(root[start:stop, start:stop]))
        inverse[start:stop, :start] = -corner @ root[start:stop, :start] @ inverse[:start, :start]
    return inverse


def invert_definite(matrix: Floats) -> Floats:
    """Raises LinAlgError unless the matrix is positive definite."""
    lower, inverse = invert_lower(cholesky(matrix)), np.empty(matrix.shape)
    for start, stop in _panels(len(matrix)):
        band = lower[start:, start:stop].T @ lower[start:, :stop]
        inverse[start:stop, :stop], inverse[:stop, start:stop] = band, band.T
    return inverse

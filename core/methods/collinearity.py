"""Finds the design columns that add nothing to those before them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import wording
from core.arrays import Bools, Floats, Ints
from core.encoding import Encoding
from core.fixes import drop_predictor
from core.methods.triangles import cholesky, correlations
from core.notes import Note, warning
from core.progress import checkpoint

_ROUNDING = 4 * np.finfo(float).eps  # Of a stored value, relative to its size.
_LEAST_SHARE = 1e-13  # Of a column's variance: a cross-product cannot tell less than this from nothing.
_MOST_NOTES = 5


@dataclass(frozen=True, eq=False)
class Redundancy:
    kept: Ints
    # For each column set aside, the earlier ones that it is a combination of: none, if it is constant.
    aside: dict[int, tuple[int, ...]]

    def notes(self, encoding: Encoding) -> tuple[Note, ...]:
        names = encoding.names
        constant = [column for column, sources in self.aside.items() if not sources]
        copies = [column for column, sources in self.aside.items() if sources]
        notes = []
        if constant:
            verb = "is" if len(constant) == 1 else "are"
            text = f"{wording.listing(names[c] for c in constant)} {verb} constant in the training rows"
            notes.append(self._note(f"{text}, and so {verb} set aside.", constant, encoding))
        for column in copies[:_MOST_NOTES]:
            sources = self.aside[column]
            relation = "duplicates" if len(sources) == 1 else "is a combination of"
            text = f"{names[column]} {relation} {wording.listing(names[c] for c in sources)}"
            notes.append(self._note(f"{text}, so it is set aside as collinear.", [column], encoding))
        if rest := copies[_MOST_NOTES:]:
            text = f"Also set aside as collinear with earlier columns: {wording.listing(names[c] for c in rest)}."
            notes.append(self._note(text, rest, encoding))
        return tuple(notes)

    def _note(self, text: str, columns: Sequence[int], encoding: Encoding) -> Note:
        """Offers to drop the predictors of which the model uses nothing."""
        used = {name for column in self.kept for name in encoding.columns[column].term}
        idle = dict.fromkeys(name for column in columns for name in encoding.columns[column].term if name not in used)
        return warning(text, *map(drop_predictor, list(idle)[:3]))


def is_constant(squares: Floats, means: Floats, total: Floats | float) -> Bools:
    """Whether each column's centred sum of squares is no more than the rounding of its values."""
    return np.sqrt(np.maximum(squares, 0) / total) <= _ROUNDING * np.abs(means)


def find_redundant(scatter: Floats, means: Floats, total: float) -> Redundancy:
    """`scatter` is Σ w (x - means)(x - means)', summed from centred values, and `total` is Σ w.

    The test is on correlations, so units do not matter, and it allows for the digits that a large offset costs.
    """
    constant = is_constant(scatter.diagonal(), means, total)
    aside: dict[int, tuple[int, ...]] = {int(column): () for column in np.flatnonzero(constant)}
    varying = np.flatnonzero(~constant)
    correlation, norms = correlations(scatter, varying)
    noise = _LEAST_SHARE + (_ROUNDING * means[varying] * np.sqrt(total) / norms) ** 2
    if _clearly_independent(correlation, noise):
        return Redundancy(varying, aside)

    kept: list[int] = []
    whitener = np.zeros_like(correlation)  # The inverse Cholesky factor of the kept columns, grown a row at a time.
    for at, column in enumerate(varying):
        checkpoint()
        size = len(kept)
        projection = whitener[:size, :size] @ correlation[at, kept]
        slopes = projection @ whitener[:size, :size]
        unexplained = 1 - projection @ projection
        if unexplained > noise[at] + slopes**2 @ noise[kept]:
            whitener[size, : size + 1] = np.append(-slopes, 1) / np.sqrt(unexplained)
            kept.append(at)
        else:
            matters = np.abs(slopes) > 1e-5 * np.abs(slopes).max(initial=0)
            aside[int(column)] = tuple(varying[kept][matters].tolist())
    return Redundancy(varying[kept], dict(sorted(aside.items())))


def _clearly_independent(correlation: Floats, noise: Floats) -> bool:
    """The usual case, settled by one factorisation: the columns stay independent with their noise taken away.

    The diagonal is overwritten, which saves a copy of a matrix that may be large.
    """
    np.fill_diagonal(correlation, 1 - 2 * noise)
    try:
        cholesky(correlation)
    except np.linalg.LinAlgError:
        return False
    return True

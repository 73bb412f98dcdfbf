"""Says which predictors and levels cause a separation."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.arrays import Floats
from core.design import Design
from core.encoding import Term, names_in
from core.fixes import drop_predictor
from core.methods.regression_rows import Block
from core.methods.scales import CUMULATIVE
from core.methods.separation import Margins, Separation
from core.notes import Action, Note, warning

_MOST_CAUSES = 3


def separation_note(design: Design, margins: Margins, separation: Separation, remedies: tuple[Action, ...]) -> Note:
    causes = _causes(design, margins, separation)
    names = names_in(causes)
    who = wording.listing(names) + (" separates" if len(names) == 1 else " together separate")
    if not separation.free.any():
        text = f"Complete separation: {who} the classes of {design.response} perfectly."
    else:
        cases = wording.plural(float(margins.rows.weights @ separation.certain.any(axis=0)), "case")
        text = f"Partial separation: {who} classes of {design.response} perfectly in {cases}."
    gaps = [gap for term in causes if len(term) == 1 for gap in _levels_lacking_classes(design, margins, term)]
    if gaps:
        text += f" No row has {wording.listing(gaps, 4, 'or')}."
    if len(design.y) <= margins.rows.width + 1:
        text += f" With {wording.plural(len(design.names), 'column')} for {len(design.y):,} rows, any classes would be."
    text += " Terms with no finite estimate are shown as unbounded; the rest, and the predictions, are at their limits."
    return warning(text, *remedies, *map(drop_predictor, names if len(names) <= _MOST_CAUSES else ()))


def _causes(design: Design, margins: Margins, separation: Separation) -> list[Term]:
    """The terms with unbounded slopes, strongest first; or the first few, if they separate as much on their own."""
    positions, _ = margins.objective.layout
    terms = [design.encoding.columns[column].term for column in margins.rows.columns]
    strengths: dict[Term, float] = {}
    for at in np.flatnonzero(separation.undetermined & (positions >= 0)):
        term = terms[positions[at]]
        strengths[term] = max(strengths.get(term, 0), abs(separation.direction[at]))
    ranked = sorted(strengths, key=strengths.__getitem__, reverse=True)
    for count in range(1, min(_MOST_CAUSES + 1, len(ranked))):
        others = np.array([*(term not in ranked[:count] for term in terms), False])[positions]
        _, sizes, axes = np.linalg.svd(separation.open_directions[others])
        directions = separation.open_directions @ axes[np.count_nonzero(sizes > 10 * margins.tolerance) :].T
        if directions.size and margins.lift(directions, separation.certain, even=True)[0] is not None:
            return ranked[:count]
    return ranked


def _levels_lacking_classes(design: Design, margins: Margins, term: Term) -> Iterator[str]:
    """Phrases such as `clinic = west with outcome = Yes`, for a categorical predictor. The reference counts too."""
    variable = design.encoding.variable(term[0])
    if variable.numeric:
        return
    columns = [at for at, column in enumerate(design.encoding.columns) if column.term == term]
    rows, levels, classes = margins.rows, len(variable.levels), len(design.classes)

    def tally(block: Block) -> Floats:
        codes = (np.arange(1.0, levels) @ rows.x[block.span, columns[0] : columns[-1] + 1].T).astype(np.intp)
        return np.bincount(codes * classes + block.y, block.weights, levels * classes).astype(float)

    ordered = margins.objective.likelihood.scale is CUMULATIVE
    for level, counts in zip(variable.levels, rows.total(tally, levels).reshape(levels, classes), strict=True):
        absent = [label for label, count in zip(design.classes, counts, strict=True) if not count]
        if 0 < len(absent) < classes and not (ordered and counts[1:].any() and counts[:-1].any()):
            yield f"{variable.name} = {level} with {design.response} = {wording.listing(absent, 3, 'or')}"

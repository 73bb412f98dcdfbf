"""Says which predictors and levels cause a separation."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.arrays import Floats
from core.design import Design
from core.encoding import Term, names_in
from core.fixes import drop_predictor
from core.methods.regression.rows import Block
from core.methods.regression.scales import CUMULATIVE
from core.methods.regression.separation import Margins, Separation
from core.notes import Action, Note, warning

_MOST_CAUSES = 3
_MOST_LEVELS = 4


def separation_note(design: Design, margins: Margins, separation: Separation, remedies: tuple[Action, ...]) -> Note:
    causes = _causes(design, margins, separation)
    names = names_in(causes)
    who, verb_ending = (names[0], "s") if len(names) == 1 else (f"{wording.listing(names)} together", "")
    if not separation.free.any():
        text = f"Complete separation: {who} separate{verb_ending} the classes of {design.response} perfectly."
    else:
        cases = wording.plural(float(margins.rows.weights @ separation.certain.any(axis=0)), "case")
        text = f"Partial separation: {who} rule{verb_ending} out a class of {design.response} for {cases}."
    gaps = [gap for term in causes if len(term) == 1 for gap in _levels_lacking_classes(design, margins, term)]
    if gaps:
        unnamed = len(gaps) - _MOST_LEVELS
        more = f"; and so on for {wording.plural(unnamed, 'more level')}" if unnamed > 0 else ""
        text += f" In the training rows {design.response} is {'; '.join(gaps[:_MOST_LEVELS])}{more}."
    if len(design.y) <= margins.rows.width + 1:
        columns = wording.plural(len(design.names), "column")
        text += f" With {columns} for {len(design.y):,} rows, any labels would separate."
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
        if directions.size and margins.lift(directions, separation.certain, None, even=True)[0] is not None:
            return ranked[:count]
    return ranked


def _levels_lacking_classes(design: Design, margins: Margins, term: Term) -> Iterator[str]:
    """Phrases such as `never Yes where clinic is west`, for a categorical predictor. The reference counts too."""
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
            yield f"never {wording.listing(absent, 3, 'or')} where {variable.name} is {level}"

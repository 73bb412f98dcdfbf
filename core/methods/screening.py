"""Sets aside constant and collinear columns, for the methods that work from class moments."""

import numpy as np

from core import wording
from core.arrays import Ints
from core.design import Design
from core.fixes import drop_predictor
from core.methods.collinearity import Redundancy, find_redundant
from core.methods.moments import Moments
from core.methods.neighbours.duplicates import row_hashes
from core.notes import Note, Refusal


def screen_columns(design: Design, moments: Moments, whole_factors: bool = False) -> tuple[Ints, tuple[Note, ...]]:
    """The columns to use, and notes on the rest. With `whole_factors`, a categorical term stays or goes as one."""
    aside: dict[int, tuple[int, ...]] = {int(column): () for column in np.flatnonzero(moments.total_variances == 0)}
    varying = len(design.names) - len(aside)
    # With no more distinct rows than columns, any columns are collinear, so that says nothing against these.
    if len(moments.products) and max(len(design.y), design.total) > varying:
        found = find_redundant(moments.total_scatter, moments.means[0], design.total)
        if not any(found.aside.values()) or _could_differ(design, found, varying):
            aside = found.aside
    columns = design.encoding.columns
    if whole_factors:
        used = {column.term for at, column in enumerate(columns) if at not in aside and column.is_indicator}
        aside = {at: sources for at, sources in aside.items() if columns[at].term not in used}
    kept = np.setdiff1d(np.arange(len(columns)), list(aside))
    if not kept.size:
        names = [variable.name for variable in design.encoding.variables]
        raise Refusal(
            f"{wording.listing(design.names)} {'is' if len(columns) == 1 else 'are'} constant in the training rows, "
            "so there is nothing to tell the classes apart by.",
            *map(drop_predictor, names[:3]),
        )
    return kept, Redundancy(kept, aside).notes(design.encoding)


def _could_differ(design: Design, found: Redundancy, varying: int) -> bool:
    """Whether the rows had room to show the columns to be independent."""
    # Indicators take few values by nature, so for them a lack of distinct rows is itself the collinearity.
    if all(design.encoding.columns[at].is_indicator or len(sources) < 2 for at, sources in found.aside.items()):
        return True
    first = np.arange(min(len(design.y), 4 * varying + 100))  # These usually settle it.
    parts = (design.part(first, design.weights[first]), design)
    return any(np.count_nonzero(np.diff(np.sort(row_hashes(part.x)))) >= varying for part in parts)

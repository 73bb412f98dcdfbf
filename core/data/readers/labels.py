"""Text as the levels of a categorical column, or as identifiers."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core import wording
from core.arrays import Bools, Ints
from core.data.dataset import Column, Kind, label_key, natural_key
from core.data.readers.arrow import Text, among, pick, strings, to_numpy, trim
from core.data.readers.missing import is_missing, labels_among_codes
from core.limits import MAX_LEVELS
from core.notes import Note, warning
from core.progress import cancellable, checkpoint

FEWEST_IDENTIFIERS = 6  # Fewer labels can all differ by chance.


@dataclass(frozen=True)
class Labels:
    """A column's distinct texts, trimmed, and each row's position among them."""

    distinct: Text
    codes: Ints
    counts: Ints
    missing: Bools  # For each distinct text.
    kept: set[str]  # The labels that look missing but are not.

    @staticmethod
    def of(chunks: Sequence[Text], missing_codes: Sequence[str] = (), known: Collection[str] = ()) -> "Labels":
        """`known` are texts that are labels whatever they look like."""

        def encode() -> Labels:
            coded = pa.chunked_array([trim(chunk) for chunk in chunks], pa.string()).dictionary_encode()
            distinct = coded.chunks[-1].dictionary if len(coded) else strings([])
            codes = np.concatenate([np.empty(0, np.int32), *(to_numpy(chunk.indices) for chunk in coded.chunks)])
            missing = is_missing(distinct, missing_codes)
            kept: set[str] = set()
            if missing.any():
                real = ({*known} | labels_among_codes(distinct)) - {*missing_codes}
                kept = real.intersection(pick(distinct, np.flatnonzero(missing)).to_pylist())
                missing = missing & ~among(distinct, list(kept))
            return Labels(distinct, codes, np.bincount(codes, minlength=len(distinct)), missing, kept)

        return cancellable(encode) if sum(map(len, chunks)) > 100_000 else encode()

    def why_identifiers(self) -> str:
        """A clause that says why these name rows instead of sorting them into groups, if they do."""
        counts = self.counts[~self.missing]
        if len(counts) >= FEWEST_IDENTIFIERS and counts.max() == 1:
            return "its values all differ"
        return f"it has more than {MAX_LEVELS:,} different values" if len(counts) > MAX_LEVELS else ""

    def as_identifiers(self, name: str) -> Column:
        position = np.where(self.missing, -1, np.cumsum(~self.missing) - 1).astype(np.int32)
        texts = pick(self.distinct, np.flatnonzero(~self.missing))
        return Column(name, Kind.IDENTIFIER, position[self.codes], texts=texts)

    def as_levels(self, name: str) -> tuple[Column, list[Note]]:
        """Spellings that differ only in case or spacing become one level, under the commonest."""
        texts = self.distinct.to_pylist()
        spellings: dict[str, list[int]] = {}
        for index in np.argsort(-self.counts, kind="stable").tolist():
            checkpoint()
            if not self.missing[index]:
                spellings.setdefault(label_key(texts[index]), []).append(index)
        groups = {" ".join(unicodedata.normalize("NFC", texts[g[0]]).split()): g for g in spellings.values()}
        levels = sorted(groups, key=natural_key)
        position = np.full(len(texts), -1, np.int32)
        for code, level in enumerate(levels):
            position[groups[level]] = code
        merged = [f"“{texts[index]}” as “{level}”" for level in levels for index in groups[level][1:]]
        notes = [Note(f"In “{name}”, spellings were merged: {wording.listing(merged, 4)}.")] if merged else []
        notes += [
            Note(f"In “{name}”, “{label}” was kept as a label, not read as missing.") for label in sorted(self.kept)
        ]
        return Column.categorical(name, position[self.codes], levels), notes + _near_twins(name, levels)


def _near_twins(name: str, levels: list[str]) -> list[Note]:
    """Levels that are probably one, but that differ in more than case and spacing."""
    first: dict[str, str] = {}
    for level in levels:
        twin = first.setdefault(label_key(unicodedata.normalize("NFKC", level)).rstrip(".,;").replace(" ", ""), level)
        if twin != level:
            return [
                warning(f"In “{name}”, “{twin}” and “{level}” are separate levels. Merge them if they mean the same.")
            ]
    return []


def identifier_note(name: str, why: str) -> Note:
    return Note(f"“{name}” was read as an identifier, because {why}.")

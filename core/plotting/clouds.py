"""Rows drawn by class: as markers while they are few, and as a density image past that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints
from core.figures import Image, Layer, Marker, Points, class_color, class_marker
from core.plotting.boundaries import rgb
from core.plotting.scales import Scale
from core.progress import checkpoint

MOST_POINTS = 20_000
_IMAGE_WIDTH, _IMAGE_HEIGHT = 420, 260
_JITTER = 0.3
_MOST_IN_LEGEND = 12


@dataclass(frozen=True, eq=False)
class Marks:
    """Some or all of the rows in view, in a fixed random order, so that the first few are a fair sample."""

    x: Floats
    y: Floats
    positions: Ints  # Into the arrays that the cloud was made from. A weighted row may have several marks.
    weights: Floats


@dataclass(frozen=True, eq=False)
class Cloud:
    layers: tuple[Layer, ...]
    marks: Marks
    dense: bool  # Drawn as an image, with only a sample in `marks`.

    @property
    def caption(self) -> str:
        return "Too many rows to draw singly: colour shows each class's own density." if self.dense else ""


def draw_cloud(
    x: Scale,
    y: Scale,
    places: tuple[Floats, Floats],
    codes: Ints,
    weights: Floats,
    shapes: Ints | None = None,
    spread: float = 0,
    size: float = 1,
) -> Cloud:
    """The rows whose `places` are in view, rarest class on top. The cost grows with the rows: cache it.

    Markers follow the class codes, or `shapes` if given. Rows are scattered across the lane of a level, and up
    and down by `spread`. `size` scales the markers.
    """
    across, up = places
    seen = _within(x, across) & _within(y, up) & (codes >= 0) & (weights > 0)
    positions = np.flatnonzero(seen if shapes is None else seen & (shapes >= 0))
    totals = np.bincount(codes.clip(0), weights * (codes >= 0))
    commonest_first = [int(code) for code in np.argsort(-totals, kind="stable")]
    random = np.random.default_rng(0)
    dense = len(positions) > MOST_POINTS
    weights = weights[positions]
    if not dense and (weights != 1).any():
        # A weight is so many rows, which darken a point or fill a lane.
        copies = np.round(weights * min(1, MOST_POINTS / weights.sum())).clip(1).astype(np.intp)
        positions, weights = positions.repeat(copies), (weights / copies).repeat(copies)
    across, up = (
        values[positions] + (random.uniform(-jitter, jitter, len(positions)) if jitter else 0)
        for values, jitter in ((across, _JITTER if x.levels else 0), (up, _JITTER if y.levels else spread))
    )
    codes = codes[positions]
    sample = random.choice(len(positions), MOST_POINTS if dense else len(positions), replace=False)
    marks = Marks(across[sample], up[sample], positions[sample], weights[sample])
    if dense:
        pixels = _density_pixels(_cells(x, y, across, up), codes, weights, commonest_first)
        return Cloud((Image(pixels, x.span, y.span),), marks, dense)
    shapes = codes if shapes is None else shapes[positions]
    layers = []
    for code in commonest_first:
        members, color = codes == code, class_color(code)
        for shape in np.unique(shapes[members]):
            chosen, marker = members & (shapes == shape), class_marker(int(shape))
            width, opacity = _looks(len(codes), int(np.count_nonzero(members)))
            width *= size * (1 if marker in ("circle", "square") else 1.2)  # Pointed shapes look smaller.
            layers.append(Points(across[chosen], up[chosen], color=color, marker=marker, size=width, opacity=opacity))
    return Cloud(tuple(layers), marks, dense)


def _within(scale: Scale, values: Floats) -> Array:
    slack = _JITTER if scale.levels else 0
    return (values >= scale.span[0] - slack) & (values <= scale.span[1] + slack)


def _looks(everyone: int, members: int) -> tuple[float, float]:
    """The size and opacity of a class's markers: the more there are, the smaller and fainter."""
    size = np.interp(np.log10(everyone * members) / 2, [2, 3, 4], [8, 6, 4])
    return float(size), float(np.interp(np.log10(members), [2.3, 3, 4], [0.9, 0.65, 0.35]))


def _cells(x: Scale, y: Scale, across: Floats, up: Floats) -> Ints:
    column, row = (
        ((values - scale.span[0]) * (size / (scale.span[1] - scale.span[0]))).clip(0, size - 1).astype(np.intp)
        for scale, values, size in ((x, across, _IMAGE_WIDTH), (y, up, _IMAGE_HEIGHT))
    )
    return row * _IMAGE_WIDTH + column


def _density_pixels(cells: Ints, codes: Ints, weights: Floats, order: Sequence[int]) -> Array:
    """Each pixel mixes the colours of its classes, and is more opaque the more rows it holds.

    Classes count in proportion to their density, not their number, so a rare one is not drowned.
    """
    size = _IMAGE_WIDTH * _IMAGE_HEIGHT
    paint, amount, fullness = np.zeros((size, 3)), np.zeros(size), np.zeros(size)
    for code in order:
        checkpoint()
        members = np.flatnonzero(codes == code)
        if members.size:
            counts = _blurred(np.bincount(cells[members], weights[members], size).reshape(_IMAGE_HEIGHT, -1)).ravel()
            density = counts / counts.sum()
            paint += np.outer(density, rgb(code))
            amount += density
            fullness = np.maximum(fullness, counts / np.quantile(counts[counts > 0], 0.995))
    pixels = np.empty((size, 4), dtype=np.uint8)
    # Empty pixels take the average colour, so that smoothing leaves no dark fringe.
    pixels[:, :3] = (paint + 1e-12 * paint.sum(axis=0)) / (amount + 1e-12 * amount.sum())[:, None]
    pixels[:, 3] = 235 * fullness.clip(0, 1) ** 0.33
    return pixels.reshape(_IMAGE_HEIGHT, _IMAGE_WIDTH, 4)


def _blurred(counts: Array) -> Floats:
    padded = np.pad(counts, 1)
    across = padded[:, :-2] + 3 * padded[:, 1:-1] + padded[:, 2:]
    return across[:-2] + 3 * across[1:-1] + across[2:]


def class_legend(classes: Sequence[str], marker: Marker | None = None) -> list[Layer]:
    """Legend entries in the order of the classes, whatever order they are drawn in."""
    entries: list[Layer] = [
        Points((), (), color=class_color(code), marker=marker or class_marker(code), label=label)
        for code, label in enumerate(classes[:_MOST_IN_LEGEND])
    ]
    if len(classes) > _MOST_IN_LEGEND:
        entries.append(Points((), (), color="surface", label=f"and {len(classes) - _MOST_IN_LEGEND} more"))
    return entries

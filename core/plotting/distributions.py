"""Box plots and densities of a numeric column in groups, under frequency weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.figures import Axis, Band, Boxes, Color, Figure, Layer, Line, Points, Span, class_color, level_axis
from core.parallel import map_items
from core.quantiles import quantiles

_MOST_OUTLIERS = 200
_DENSITY_STEPS = 512
_HALF_BOX = 0.26


@dataclass(frozen=True, eq=False)
class Distribution:
    """One group's values in summary. Small, whatever the number of rows."""

    label: str
    color: Color
    count: float
    mean: float
    sd: float
    quartiles: Floats
    whiskers: Span  # The furthest values within 1.5 interquartile ranges of the box.
    outliers: Floats  # Distinct; evenly thinned if many, but always with the extremes.
    x: Floats
    density: Floats  # Both empty if every value is the same.


def distributions(
    values: Floats, groups: Ints, weights: Floats, labels: Sequence[str], colors: Sequence[Color] = ()
) -> list[Distribution]:
    """A summary for each group that has rows, in class colours unless others are given.

    Rows with a missing value, a negative group or no weight are left out. The cost grows with the rows: cache it.
    """
    usable = ~np.isnan(values) & (weights > 0)

    def summarise(code: int) -> Distribution | None:
        rows = np.flatnonzero(usable & (groups == code))
        color = colors[code] if colors else class_color(code)
        return _summarise(values[rows], weights[rows], labels[code], color) if rows.size else None

    return [found for found in map_items(summarise, range(len(labels))) if found]


def _summarise(values: Floats, weights: Floats, label: str, color: Color) -> Distribution:
    count, mean = float(weights.sum()), float(np.average(values, weights=weights))
    sd = float(np.sqrt(weights @ (values - mean) ** 2 / (count - 1))) if count > 1 else np.nan
    quartiles = quantiles(values, weights, [0.25, 0.5, 0.75])
    reach = quartiles[2] - quartiles[0]
    inside = (values >= quartiles[0] - 1.5 * reach) & (values <= quartiles[2] + 1.5 * reach)
    inner, outliers = values[inside], np.unique(values[~inside])
    whiskers = float(inner.min(initial=quartiles[0])), float(inner.max(initial=quartiles[2]))
    if len(outliers) > _MOST_OUTLIERS:
        outliers = outliers[np.linspace(0, len(outliers) - 1, _MOST_OUTLIERS).round().astype(int)]
    # Silverman's rule, as in R's bw.nrd0.
    bandwidth = 0.9 * (min(sd, reach / 1.34) or sd) * count**-0.2
    x, density = _density(values, weights, bandwidth, quartiles) if bandwidth > 0 else (np.empty(0), np.empty(0))
    return Distribution(label, color, count, mean, sd, quartiles, whiskers, outliers, x, density)


def _density(values: Floats, weights: Floats, bandwidth: float, quartiles: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate, by smoothing a fine histogram. Far outliers are left off, so as not to blur it."""
    reach = 15 * max(quartiles[2] - quartiles[0], 4 * bandwidth)
    low = max(values.min(), quartiles[0] - reach) - 3 * bandwidth
    high = min(values.max(), quartiles[2] + reach) + 3 * bandwidth
    step = (high - low) / _DENSITY_STEPS
    bins = np.floor((values - low) / step).clip(-1, _DENSITY_STEPS).astype(np.intp) + 1
    heights = np.bincount(bins, weights, _DENSITY_STEPS + 2)[1:-1]
    kernel = np.exp(-0.5 * (np.arange(1 - _DENSITY_STEPS, _DENSITY_STEPS) * step / bandwidth) ** 2)
    smooth = np.convolve(kernel / kernel.sum(), heights, mode="valid")
    return low + step * (np.arange(_DENSITY_STEPS) + 0.5), smooth / (step * weights.sum())


def box_layers(group: Distribution, at: float) -> Iterator[Layer]:
    """An upright box plot, centred on x = `at`."""
    (lower, median, upper), (low, high), color = group.quartiles, group.whiskers, group.color
    left, right, cap, gap = at - _HALF_BOX, at + _HALF_BOX, _HALF_BOX / 2.5, np.nan
    yield Boxes([left], [right], [lower], [upper], color=color, opacity=0.3)
    yield Line(
        [left, right, right, left, left, gap, at, at, at - cap, at + cap, gap, at, at, at - cap, at + cap],
        [lower, lower, upper, upper, lower, gap, lower, low, low, low, gap, upper, high, high, high],
        color=color,
        width=1.4,
    )
    yield Line([left, right], [median, median], color=color, width=3)
    yield Points(np.full(len(group.outliers), at), group.outliers, color=color, size=4.5, opacity=0.55)


def box_figure(groups: Sequence[Distribution], name: str, by: str, title: str = "") -> Figure:
    """Box plots of the column `name` for the groups of the column `by`."""

    def hover(x: float, _: float) -> str:
        if not 0 <= round(x) < len(groups):
            return ""
        group = groups[round(x)]
        lower, median, upper = map(wording.short, group.quartiles)
        return f"{group.label}: {wording.plural(group.count, 'row')}\nMedian {median}\nMiddle half {lower} to {upper}"

    layers = [layer for at, group in enumerate(groups) for layer in box_layers(group, at)]
    return Figure(
        title or f"{name} by {by}", level_axis(by, [g.label for g in groups]), Axis(name), layers, hover=hover
    )


def density_figure(groups: Sequence[Distribution], name: str, title: str = "", by_share: bool = False) -> Figure:
    """Each group's density, with area one or, if `by_share`, with its share of the rows."""
    total = sum(group.count for group in groups)
    heights = [group.density * (group.count / total if by_share else 1) for group in groups]
    peak = max((float(height.max(initial=0)) for height in heights), default=0) or 1.0
    layers: list[Layer] = []
    for group, height in zip(groups, heights, strict=True):
        if len(height):
            layers.append(Band(group.x, np.zeros_like(height), height, color=group.color, opacity=0.18))
            layers.append(Line(group.x, height, color=group.color, label=group.label))
        else:
            layers.append(Line([group.mean] * 2, [0, peak], color=group.color, label=f"{group.label} (one value)"))
    return Figure(title or f"Density of {name}", Axis(name), Axis("Density", (0, peak * 1.06), ticks=()), layers)

"""How a ridge or lasso penalty shrinks the slopes as it grows, and how well each strength validates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Controls, Field, Row, Text
from core.design import Design
from core.figures import Axis, Band, Figure, Layer, Line, Points, Rule, log_axis, series_color
from core.fixes import option_setter, set_option
from core.methods.regression import penalties
from core.methods.regression.fit import RegressionFit
from core.methods.regression.penalties import PENALTY, STRENGTH, Validated
from core.notes import Action, Edit, Note, Refusal
from core.results.contract import Tab, result

MOST_NAMED = 6
MOST_DRAWN = 300
_set_strength = option_setter(STRENGTH.id)


@dataclass(frozen=True, eq=False)
class Path:
    strengths: list[float]  # Falling.
    slopes: Floats  # Standardised, indexed [strength, slope].
    names: list[str]
    lines: list[Layer]

    @property
    def x(self) -> Floats:
        return np.log10(self.strengths)

    def nearest(self, x: float) -> int:
        return int(np.abs(self.x - x).argmin())


def trace(design: Design, fit: RegressionFit) -> Path:
    problem = penalties.problem_of(design, fit)
    strengths = penalties.strengths_for(problem)
    slopes = penalties.slope_path(problem, strengths)
    owners = [f"{label}: " for label in fit.classes] if slopes.shape[1] > 1 else [""]
    names = [owner + design.names[column] for owner in owners for column in fit.kept]
    slopes = slopes.reshape(len(strengths), len(names))
    x, order = np.log10(strengths), np.argsort(-np.abs(slopes).sum(axis=0), kind="stable")
    lines: list[Layer] = []
    if (rest := order[MOST_NAMED:MOST_DRAWN]).size:
        heights = np.vstack([slopes[:, rest], np.full(len(rest), np.nan)]).T.ravel()
        lines.append(Line(np.tile(np.append(x, np.nan), len(rest)), heights, color="muted", width=1, opacity=0.5))
    lines += [Line(x, slopes[:, at], color=series_color(n), label=names[at]) for n, at in enumerate(order[:MOST_NAMED])]
    return Path(strengths, slopes, names, lines)


def _penalised(analysis: Analysis) -> bool:
    return analysis.settings.get(PENALTY.id, "none") != "none"


@result("penalty-path", "Penalty", Tab.MODEL, 20, applies=_penalised, standard=True)
def penalty_path(analysis: Analysis) -> Iterator[Block]:
    if not _penalised(analysis):
        raise Refusal("This model has no ridge or lasso penalty.")
    design, fit, chosen = analysis.design, analysis.fit, analysis.settings[STRENGTH.id]
    assert isinstance(fit, RegressionFit)
    key = (fit.scale.id, fit.penalty)
    path = analysis.cached("design", ("penalty path", key), lambda: trace(design, fit))
    field, slopes = Field(STRENGTH, chosen, _set_strength), _slopes_figure(path, fit)
    try:
        curve = analysis.cached(
            "design",
            ("penalty curve", key),
            lambda: list(penalties.validated_losses(design, penalties.problem_of(design, fit), path.strengths)),
        )
    except Refusal as refusal:
        yield from (Controls([field]), slopes, Note(refusal.note.text))
        return
    best = curve[path.strengths.index(penalties.best_strength(curve))]
    simplest = next((point for point in curve if point.deviance <= best.deviance + best.std_error), best)
    buttons = [] if simplest is best else [set_option("Strongest within 1 SE", STRENGTH.id, simplest.strength)]
    yield Controls([field, *buttons])
    yield Row([slopes, _curve_figure(path, curve, best, fit)])
    yield Text(_advice(fit, best, simplest, path), "lead")
    if chosen is None:
        fair = "Every fit chooses its strength from its own training rows, so the validated figures elsewhere are fair."
        yield Text(fair, "caption")
    else:
        text = "A strength picked from this curve has seen the rows that judge it, which flatters it a little."
        yield Note(text, fixes=(set_option("Choose it in every fit", STRENGTH.id, None),))


def _figure(
    title: str,
    label: str,
    layers: list[Layer],
    caption: str,
    hover: Callable[[float, float], str],
    path: Path,
    fit: RegressionFit,
) -> Figure:
    """A plot against the strength, which a click or a drag sets."""
    low, high = min(path.strengths[-1], fit.strength), max(path.strengths[0], fit.strength)

    def move(x: float) -> Edit:
        return _set_strength(float(f"{10 ** min(max(x, math.log10(low)), math.log10(high)):.3g}"))

    rule = Rule("x", math.log10(fit.strength), color="ink", text=f"λ = {_text(fit.strength)}", drag=move)
    return Figure(
        title,
        log_axis("Penalty strength λ", low, high),
        Axis(label),
        [*layers, rule],
        caption=caption,
        hover=hover,
        click=lambda stroke: Action("Set the strength", move(stroke.x)),
    )


def _slopes_figure(path: Path, fit: RegressionFit) -> Figure:
    def hover(x: float, y: float) -> str:
        if not path.names:
            return ""
        at = path.nearest(x)
        line = int(np.abs(path.slopes[at] - y).argmin())
        return f"{path.names[line]}: {wording.short(path.slopes[at, line], 3)} at λ = {_text(path.strengths[at])}"

    caption = "Click, or drag the upright line, to set the strength."
    if len(path.names) > MOST_DRAWN:
        caption += f" The {MOST_DRAWN} largest of {len(path.names):,} slopes are drawn."
    layers = [Rule("y", 0, color="faint", dash="solid"), *path.lines]
    return _figure("Coefficient path", "Slope per standard deviation", layers, caption, hover, path, fit)


def _curve_figure(path: Path, curve: list[Validated], best: Validated, fit: RegressionFit) -> Figure:
    deviances, errors = np.array([(point.deviance, point.std_error) for point in curve]).T

    def hover(x: float, _: float) -> str:
        point = curve[path.nearest(x)]
        return f"λ = {_text(point.strength)}: deviance {wording.number(point.deviance)}"

    layers: list[Layer] = [
        Line(path.x, deviances, label="Validated"),
        Points([math.log10(best.strength)], [best.deviance], size=10, label="Lowest"),
    ]
    caption = "On a held-out part of the training rows."
    if np.isfinite(errors).all():
        layers.insert(0, Band(path.x, deviances - errors, deviances + errors, label="± 1 standard error"))
        caption = "Cross-validated within the training rows."
    return _figure("Validated deviance", "Deviance per held-out case", layers, caption, hover, path, fit)


def _advice(fit: RegressionFit, best: Validated, simplest: Validated, path: Path) -> str:
    text = f"λ = {_text(best.strength)} validates best"
    if best.strength == path.strengths[0]:
        text += ": it is the strongest tried, so the predictors seem to carry little information."
    elif best.strength == path.strengths[-1]:
        text += ": it is the weakest tried, so these data hardly need a penalty."
    elif simplest is not best:
        text += f", and up to {_text(simplest.strength)} comes within one standard error of it."
    else:
        text += "."
    if fit.penalty == "lasso":
        used = np.count_nonzero(fit.slopes.any(axis=1))
        text += f" As set, the lasso keeps {used:,} of {wording.plural(len(fit.slopes), 'column')}."
    return text


def _text(strength: float) -> str:
    return wording.short(strength, 3)

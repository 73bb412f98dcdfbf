"""Whether a regression's probabilities hold in every range: binned residuals, and Hosmer and Lemeshow's test."""

import math
from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Table, Text, cell
from core.cases import training_values
from core.diagnostics.requirements import at_maximum, is_regression, regression_of
from core.diagnostics.residuals import Binned, bin_residuals, hosmer_lemeshow, quantile_groups
from core.evaluation.uncertainty import SIGNIFICANT
from core.figures import Axis, Band, Boxes, Figure, Points, Rule, level_axis
from core.forms import Form
from core.methods.linear import LinearFit
from core.notes import Action, Note, Refusal
from core.options import Choice, Number
from core.results.contract import Tab, result, two_classes
from core.results.model.curve_figures import ask_class

_FEWEST_EXPECTED = 5
_MANY_CASES = 25_000


def _binned(analysis: Analysis, name: str, code: int, count: int) -> Binned:
    """The training rows in groups by a predictor or, if none is named, by the fitted probability of the class."""

    def compute() -> Binned:
        design = analysis.design
        probabilities = analysis.fit.predict(design.x)[:, code]
        # Rounding keeps together the equal rows whose arithmetic differed in the last digit.
        values = training_values(analysis, name) if name else probabilities.astype(np.float32).astype(float)
        by_level = name and design.encoding.variable(name).levels
        groups = values.astype(np.intp) if by_level else quantile_groups(values, design.weights, count)
        return bin_residuals(groups, values, probabilities, design.y == code, design.weights)

    return analysis.cached("fit", ("binned residuals", name, code, count), compute)


@result("residuals", "Binned residuals", Tab.MODEL, 56, applies=is_regression, advanced=True)
def binned_residuals(analysis: Analysis) -> Iterator[Block]:
    fit, form = regression_of(analysis), Form(analysis, "residuals")
    names = analysis.model.predictors
    name = form.ask(Choice("against", "Against", "", ("", *names), ("Fitted probability", *names)))
    code = ask_class(analysis, form)
    levels = fit.encoding.variable(name).levels if name else ()
    usual = int(np.clip(math.sqrt(fit.cases), 3, 40))
    count = 0 if levels else form.ask(Number("bins", "Bins", usual, 2, 200, whole=True))
    yield form.controls()
    binned = _binned(analysis, name, code, count)
    yield Text(_pattern(binned, name), "lead")
    label = name or f"Fitted probability of {fit.classes[code]}"
    yield _figure(binned, level_axis(label, levels) if levels else Axis(label), fit.classes[code])
    if fit.shrunk:
        yield Note(f"The {fit.penalty} penalty pulls probabilities toward the average, so expect an upward slope.")


def _pattern(binned: Binned, name: str) -> str:
    from scipy.special import bdtrc

    if binned.exact:
        return "The model fits the share in each of these groups exactly, so they cannot show a fault in it."
    outside, count = int(binned.outside.sum()), len(binned.cases)
    tally = f"{outside or 'None'} of {wording.plural(count, 'bin')} {'is' if outside < 2 else 'are'} outside the band"
    if not outside or bdtrc(outside - 1, count, SIGNIFICANT) >= SIGNIFICANT:
        return f"{tally}, which is no more than chance would give."
    fault = f"the model has the wrong shape in {name}" if name else "a curve or an interaction may be missing"
    return f"{tally}, which is more than chance would give: {fault}."


def _figure(binned: Binned, x: Axis, label: str) -> Figure:
    centres, residuals, limits, outside = binned.centres, binned.residuals, binned.limits, binned.outside

    def hover(place: float, _: float) -> str:
        at = np.abs(centres - place).argmin()
        counts = f"{wording.count(binned.observed[at])} {label}, {wording.fixed(binned.expected[at], 1)} expected"
        return f"{wording.plural(binned.cases[at], 'case')}\n{counts}"

    lanes = Boxes(centres - 0.3, centres + 0.3, -limits, limits, color="muted", opacity=0.2)
    layers = [
        lanes if x.ticks else Band(centres, -limits, limits, color="muted"),
        Rule("y", 0),
        Points(centres[~outside], residuals[~outside]),
        Points(centres[outside], residuals[outside], color="warning", marker="diamond", size=10),
    ]
    caption = (
        "Each point is a bin of training cases. If the model is right, about 19 in 20 fall in the band of two "
        "standard errors, with no pattern."
    )
    return Figure("", x, Axis(f"Share of {label}, less the fitted share"), layers, caption=caption, hover=hover)


def _has_likelihood(analysis: Analysis) -> bool:
    return is_regression(analysis) and two_classes(analysis) and analysis.method.produces is not LinearFit


@result("hosmer-lemeshow", "Hosmer-Lemeshow test", Tab.MODEL, 60, applies=_has_likelihood, advanced=True)
def goodness_of_fit(analysis: Analysis) -> Iterator[Block]:
    fit, form = at_maximum(analysis, "the Hosmer-Lemeshow test"), Form(analysis, "hosmer-lemeshow")
    count = form.ask(Number("groups", "Groups", 10, 3, 100, whole=True))
    calibration = Action("See the calibration plot", lambda project: project.showing("evaluate", "calibration"))
    form.add(calibration)
    yield form.controls()
    binned = _binned(analysis, "", fit.event, count)
    if len(binned.cases) < 3 or binned.exact:
        groups = wording.plural(len(binned.cases), "group")
        raise Refusal(f"The fitted probabilities fall in only {groups}, which leaves the model no room to miss.")
    test = hosmer_lemeshow(binned)
    verdict = (
        "miss the observed shares by more than" if test.p_value < SIGNIFICANT else "are as near the observed shares as"
    )
    yield Text(f"The fitted probabilities {verdict} chance would allow.", "lead")
    figures = [cell(test.chi_squared), cell(test.df, wording.count), cell(test.p_value, wording.p_value, strong=True)]
    caption = "A small p-value means a poor fit. A large one does not prove a good fit."
    if fit.cases > _MANY_CASES:
        caption += " With this many cases, misses too small to matter can set the test off."
    if sparse := int((np.minimum(binned.expected, binned.cases - binned.expected) < _FEWEST_EXPECTED).sum()):
        groups = wording.plural(sparse, "group")
        caption += f" It is rough here: a class is expected under {_FEWEST_EXPECTED} times in {groups}."
    yield Table("Hosmer-Lemeshow test", ["χ²", "df", "p-value"], [figures], caption=caption)
    rows = [
        [
            cell(centre),
            cell(cases, wording.count),
            cell(observed, wording.count),
            cell(expected, lambda v: wording.fixed(v, 1)),
        ]
        for centre, cases, observed, expected in zip(
            binned.centres, binned.cases, binned.observed, binned.expected, strict=True
        )
    ]
    event = fit.classes[fit.event]
    yield Table(
        "Training cases by fitted probability",
        ["Mean probability", "Cases", f"Observed {event}", f"Expected {event}"],
        rows,
    )

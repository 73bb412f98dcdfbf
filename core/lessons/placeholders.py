"""The figures in a lesson's text, such as `[[sensitivity; threshold 0.2]]`. They are looked up, never executed."""

import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Table, as_cell, flatten
from core.cases import current_case, set_case, training_ranges
from core.data.dataset import Kind
from core.evaluation.assessment import Assessment
from core.evaluation.metric_kinds import Metric
from core.evaluation.metrics import METRICS
from core.evaluation.splits import Judge
from core.lessons.questions import read_number
from core.methods import find_method
from core.methods.regression.fit import RegressionFit
from core.notes import Refusal
from core.project import Project
from core.quantiles import quantiles
from core.results import result_on_show
from core.simulation.errors import errors
from core.simulation.projects import with_world
from core.simulation.truth import bayes_cuts
from core.simulation.world import World

PLACEHOLDER = re.compile(r"\[\[([^\n]{1,300}?)\]\](?!\])")

Quantity = tuple[float, Callable[[float], str]]  # A value, and the form that it usually takes.


def figure_text(analysis: Analysis, placeholder: str) -> str:
    """A quantity and its arguments, then after each semicolon a change of state or of form."""
    try:
        (name, *arguments), *changes = [shlex.split(clause) or [""] for clause in placeholder.split(";")]
    except ValueError:
        raise Refusal("A quotation mark is not closed.") from None
    form: Callable[[float], str] | None = None
    for change, *details in changes:
        if change in _FORMS:
            form = partial(_FORMS[change], decimals=_decimals(details))
        else:
            analysis = Analysis(_call(_CHANGES, change, analysis, details), analysis.cache)
    value, usual = _call(_QUANTITIES, name, analysis, arguments)
    return (form or usual)(float(value))


def _call(vocabulary: dict[str, tuple[Any, str]], name: str, analysis: Analysis, arguments: list[str]) -> Any:
    if name not in vocabulary:
        raise Refusal(f"“{name}” is not known here. {wording.suggestion(name, vocabulary)}")
    function, usage = vocabulary[name]
    counts = {len(usage.partition("(")[0].split()), len(usage.split())}
    if len(arguments) not in counts and not (usage.endswith("…") and arguments):
        raise Refusal(f"Write it as “{f'{name} {usage}'.strip()}”.")
    return function(analysis, *arguments)


def _decimals(details: list[str]) -> int:
    if len(details) != 1 or details[0] not in tuple("0123456789"):
        raise Refusal("Give the number of decimals, from 0 to 9.")
    return int(details[0])


def _number(text: str) -> float:
    if (number := read_number(text)) is None:
        raise Refusal(f"“{text}” is not a number.")
    return number


def _among(wanted: str, known: Iterable[str], what: str) -> int:
    names = list(known)
    if wanted not in names:
        if spaced := next((name for name in names if name.startswith(f"{wanted} ")), None):
            raise Refusal(f'Put quotes round a name that has spaces: "{spaced}".')
        raise Refusal(f"There is no {what} “{wanted}”. {wording.suggestion(wanted, names)}")
    return names.index(wanted)


# The quantities.


def _weights_where(analysis: Analysis, *condition: str) -> Floats:
    if not condition:
        return analysis.weights
    name, level = condition
    column = analysis.classes if name == analysis.project.response.column else analysis.data[name]
    return analysis.weights * (column.values == _among(level, column.levels, f"level of {name} called"))


def _count(analysis: Analysis, *condition: str) -> Quantity:
    return _weights_where(analysis, *condition).sum(), wording.count


def _share(analysis: Analysis, label: str, *condition: str) -> Quantity:
    classes, weights = analysis.classes, _weights_where(analysis, *condition)
    total = weights[classes.values >= 0].sum()
    part = weights[classes.values == _among(label, classes.levels, "class")].sum()
    return part / total if total else np.nan, wording.percent


def _measurements(analysis: Analysis, name: str, *condition: str) -> tuple[Floats, Floats]:
    column, weights = analysis.data[name], _weights_where(analysis, *condition)
    if column.kind is not Kind.NUMERIC or not (present := (weights > 0) & ~np.isnan(column.values)).any():
        raise Refusal(f"{name} has no numbers in those rows.")
    return column.values[present], weights[present]


def _mean(analysis: Analysis, *words: str) -> Quantity:
    values, weights = _measurements(analysis, *words)
    return float(np.average(values, weights=weights)), wording.number


def _median(analysis: Analysis, *words: str) -> Quantity:
    return quantiles(*_measurements(analysis, *words), [0.5])[0], wording.number


def _measure(metric: Metric, analysis: Analysis) -> Quantity:
    if metric.two_classes_only and len(analysis.classes.levels) != 2:
        raise Refusal(f"{metric.label} needs two classes.")
    return metric.value(Assessment(analysis, "judged")), metric.form


def _matrix(analysis: Analysis, predicted: str, truth: str) -> Quantity:
    classes = analysis.scores().classes
    return analysis.confusion()[_among(predicted, classes, "class"), _among(truth, classes, "class")], wording.count


def _coefficient(analysis: Analysis, term: str, equation: str = "") -> Quantity:
    if not isinstance(fit := analysis.fit, RegressionFit):
        raise Refusal("Only a regression has coefficients.")
    _among(term, (each.term for each in fit.coefficients), "coefficient")
    found = [each for each in fit.coefficients if each.term == term]
    if equation and len(found) == 1:
        raise Refusal(f"{term} has only one coefficient, so leave out “{equation}”.")
    place = _among(equation, (each.equation for each in found), "equation for") if equation else 0
    return found[place].estimate, wording.number


def _odds_ratio(analysis: Analysis, term: str, units: str = "1") -> Quantity:
    estimate = _coefficient(analysis, term)[0]
    if not (isinstance(analysis.fit, RegressionFit) and analysis.fit.odds_ratios):
        raise Refusal("This model has no odds ratios.")
    with np.errstate(over="ignore"):
        return np.exp(estimate * _number(units)), wording.fixed


def _fact(analysis: Analysis, *path: str) -> Quantity:
    found: Any = analysis.fit.facts()
    for key in path:
        named = found if isinstance(found, dict) else {}
        found = list(named.values())[_among(key, named, "fact called")]
    if not isinstance(found, int | float):
        raise Refusal("That fact is not a single number.")
    return found, wording.count if isinstance(found, int) else wording.number


def _probability(analysis: Analysis, label: str) -> Quantity:
    probabilities = analysis.predict(current_case(analysis).matrix())[0]
    return probabilities[_among(label, analysis.fit.classes, "class")], partial(wording.number, digits=3)


def _shown(analysis: Analysis, heading: str, header: str) -> Quantity:
    """A cell of a table in the result on show, as it reads there."""
    result = result_on_show(analysis, analysis.project.view.tab)
    tables = [block for block in flatten(result.blocks(analysis) if result else ()) if isinstance(block, Table)]
    for table in tables:
        for row in table.rows:
            cells = {as_cell(name).text: as_cell(content) for name, content in zip(table.headers, row, strict=False)}
            if as_cell(row[0]).text == heading and header in cells and (value := cells[header].value) is not None:
                return value, partial(_as_written, cells[header].text)
    raise Refusal(f"No table on show has a number in row “{heading}” and column “{header}”.")


def _as_written(text: str, _: float) -> str:
    return text


def _world(analysis: Analysis) -> World:
    if analysis.project.world is None:
        raise Refusal("The truth is known only for simulated data.")
    return analysis.project.world


def _true_error(which: str, analysis: Analysis) -> Quantity:
    _world(analysis)
    found = errors(analysis)
    return found.bayes if which == "bayes" else found.test, partial(wording.percent, decimals=2)


def _bayes_boundary(analysis: Analysis) -> Quantity:
    world = _world(analysis)
    if world.dimensions != 1 or len(cuts := bayes_cuts(world)) != 1:
        raise Refusal("This world's boundary is not a single point.")
    return cuts[0], partial(wording.fixed, decimals=2)


# Each with its arguments. Those in brackets may be left out together.
_QUANTITIES: dict[str, tuple[Any, str]] = {
    "count": (_count, "(COLUMN LEVEL)"),
    "share": (_share, "CLASS (COLUMN LEVEL)"),
    "mean": (_mean, "COLUMN (COLUMN LEVEL)"),
    "median": (_median, "COLUMN (COLUMN LEVEL)"),
    "matrix": (_matrix, "PREDICTED TRUTH"),
    "coefficient": (_coefficient, "TERM (CLASS)"),
    "odds_ratio": (_odds_ratio, "TERM (UNITS)"),
    "fit": (_fact, "KEY…"),
    "probability": (_probability, "CLASS"),
    "shown": (_shown, "ROW COLUMN"),
    "bayes_error": (partial(_true_error, "bayes"), ""),
    "fresh_error": (partial(_true_error, "fresh"), ""),
    "bayes_boundary": (_bayes_boundary, ""),
    **{metric.id: (partial(_measure, metric), "") for metric in METRICS},
}


# The changes, which let the text speak of a state that the student is asked to make.


def _at(analysis: Analysis, name: str, text: str) -> Project:
    predictors = training_ranges(analysis)
    _among(name, predictors, "predictor")
    value = text if predictors[name].variable.levels else _number(text)
    return set_case({name: predictors[name].option.checked(value)})(analysis.project)


def _model(analysis: Analysis, name: str) -> Project:
    _among(name, (model.name for model in analysis.project.models), "model")
    return replace(analysis.project, current=name)


def _option(analysis: Analysis, name: str, text: str) -> Project:
    options = analysis.method.options
    option = options[_among(name, (each.id for each in options), "option")]
    value: Any = {"on": True, "off": False}.get(text, text)
    if (number := read_number(text)) is not None:
        value = int(number) if number.is_integer() else number
    return analysis.project.with_option(name, option.checked(value))


def _prior(analysis: Analysis, text: str) -> Project:
    share = _number(text)
    return with_world(analysis.project, replace(_world(analysis), priors=(1 - share, share)))


_CHANGES: dict[str, tuple[Any, str]] = {
    "at": (_at, "PREDICTOR VALUE"),
    "threshold": (lambda analysis, text: analysis.project.with_threshold(_number(text)), "NUMBER"),
    "predictors": (lambda analysis, *names: analysis.project.with_model(terms=tuple(zip(names))), "COLUMN…"),
    "method": (lambda analysis, name: analysis.project.with_method(find_method(name).id), "METHOD"),
    "model": (_model, "NAME"),
    "option": (_option, "OPTION VALUE"),
    "training": (lambda analysis: analysis.project.with_split(judge=Judge.TRAINING), ""),
    "prior": (_prior, "NUMBER"),
}
_FORMS: dict[str, Callable[..., str]] = {"decimals": wording.fixed, "percent": wording.percent}

"""A regression in words: its equations, and a plain sentence for any one coefficient."""

import math
from itertools import groupby

from core import wording
from core.encoding import Variable
from core.evaluation.uncertainty import SIGNIFICANT
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import Coefficient, State
from core.methods.regression.scales import CUMULATIVE, IDENTITY, SOFTMAX
from core.methods.regression.tables import odds_ratio

MOST_TERMS_WRITTEN = 30
LONGEST_EQUATION = 600  # Characters.
MOST_EQUATIONS_WRITTEN = 6


def equations(fit: RegressionFit) -> str:
    """One line for each equation. Under separation there is no finite equation to write."""
    if fit.direction is not None:
        return ""
    estimated = [c for c in fit.coefficients if c.state is State.ESTIMATED]
    if fit.scale is CUMULATIVE:
        slopes = _sum([c for c in estimated if c.column]) or "0"
        cuts = zip(fit.classes, fit.intercepts, strict=False)
        lines = [f"log-odds({fit.response} ≤ {name}) = {_signed(cut)} − ({slopes})" for name, cut in cuts]
    else:
        by_class = groupby(estimated, key=lambda c: c.equation)
        lines = [f"{fit.scale.name}({_outcome(fit, owner)}) = {_sum(list(terms))}" for owner, terms in by_class]
    if len(lines) > MOST_EQUATIONS_WRITTEN:
        lines[MOST_EQUATIONS_WRITTEN - 1 :] = [f"… and {len(lines) - MOST_EQUATIONS_WRITTEN + 1} more equations"]
    return "\n".join(lines)


def _signed(value: float) -> str:
    return ("−" if value < 0 else "") + wording.number(abs(value))


def _sum(coefficients: list[Coefficient]) -> str:
    nonzero = [c for c in coefficients if c.estimate or not c.column]
    parts = [_signed(c.estimate) + (f" × {c.term}" if c.column else "") for c in nonzero[:MOST_TERMS_WRITTEN]]
    parts = parts[: max(2, wording.count_that_fit(map(len, parts), LONGEST_EQUATION))]
    later = "".join(f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in parts[1:])
    rest = f" + {wording.plural(len(nonzero) - len(parts), 'more term')}" if len(nonzero) > len(parts) else ""
    return "".join(parts[:1]) + later + rest


def _outcome(fit: RegressionFit, owner: str) -> str:
    """What an equation is about, to follow "the odds of"."""
    if fit.scale is CUMULATIVE:
        return f"a higher {fit.response}"
    if fit.scale is not SOFTMAX:
        return f"{fit.response} = {fit.classes[fit.event]}"
    return f"{owner}, up to a shared constant" if fit.shrunk else f"{owner} against {fit.classes[0]}"


def sentence(fit: RegressionFit, c: Coefficient, step: float) -> str:
    """What a coefficient says. A numeric predictor's effect is given for a rise of `step`."""
    if c.state is State.SET_ASIDE:
        return f"{c.term} adds nothing to the columns before it, so it has no estimate."
    if c.state is State.UNBOUNDED:
        return f"{c.term} has no finite estimate: the classes are separated, so the fit keeps improving as it grows."
    if c.column is None:
        return _constant(fit, c)
    if fit.shrunk and not c.estimate:
        return f"The penalty has removed {c.term} from the model."
    changes = [
        _change(variable, level, step if index == 0 else 1) for index, (variable, level) in enumerate(_numbers_first(c))
    ]
    if len(changes) > 1:
        together = _effect(fit, c, step, plural=True)
        text = f"beyond their separate effects, {wording.listing(changes)} together {together}"
    else:
        text = f"{changes[0]} {_effect(fit, c, step)}{_conditions(fit, c)}"
    doubt = " The data are also consistent with no effect." if c.p_value >= SIGNIFICANT else ""
    return f"{text[0].upper()}{text[1:]}.{doubt}"


def _numbers_first(c: Coefficient) -> list[tuple[Variable, int | None]]:
    return sorted(c.column.factors if c.column else (), key=lambda factor: factor[1] is not None)


def _change(variable: Variable, level: int | None, step: float) -> str:
    if level is None:
        return f"a rise of {wording.short(step)} in {variable.name}"
    instead = f" rather than {variable.levels[0]}" if level else ""
    return f"having {variable.name} = {variable.levels[level]}{instead}"


def _effect(fit: RegressionFit, c: Coefficient, step: float, plural: bool = False) -> str:
    outcome, sizes = _outcome(fit, c.equation), [value * step for value in (c.estimate, c.low, c.high)]
    if fit.odds_ratios:
        shown = [wording.number(odds_ratio(size), 3) for size in sizes]
        text = f"{'multiply' if plural else 'multiplies'} the odds of {outcome} by {shown[0]}"
    else:
        factor, unit = (100, " percentage points") if fit.scale is IDENTITY else (1, "")
        shown = [wording.number(size * factor, 3) for size in sizes]
        text = f"{'change' if plural else 'changes'} the {fit.scale.name} of {outcome} by {shown[0]}{unit}"
    return text + (f" (95% interval {shown[1]} to {shown[2]})" if math.isfinite(c.low) else "")


def _conditions(fit: RegressionFit, c: Coefficient) -> str:
    """A main effect holds only where the predictors that it interacts with are at their baseline."""
    assert c.column is not None
    (name,) = c.column.term
    partners = {other: None for term in fit.encoding.terms if name in term for other in term if other != name}
    baselines = [
        f"{v.name} = {v.levels[0] if v.levels else wording.exact(v.origin)}"
        for v in map(fit.encoding.variable, partners)
    ]
    where = f", where {wording.listing(baselines)}" if baselines else ""
    return where + (", with the other predictors held fixed" if len(fit.encoding.variables) > 1 + len(partners) else "")


def _constant(fit: RegressionFit, c: Coefficient) -> str:
    baseline = "When every numeric predictor is 0 and every categorical one is at its reference level"
    outcome = _outcome(fit, c.equation)
    if fit.scale is CUMULATIVE:
        cuts = [each for each in fit.coefficients if each.column is None]
        outcome = f"{fit.classes[cuts.index(c)]} or lower"
    verb = "are" if fit.scale.name.endswith("odds") else "is"
    return f"{baseline}, the {fit.scale.name} of {outcome} {verb} {wording.number(c.estimate)}."

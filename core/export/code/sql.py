"""A query that scores the rows of a table with the fitted model."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from core.analysis import Analysis
from core.data.dataset import Kind
from core.data.preparation import trace
from core.encoding import DesignColumn
from core.export.code.dialects import SQL, remark, sql_name
from core.export.code.sql_models import Inputs, probabilities
from core.export.code.sql_query import Query, at_greatest, weighted_sum
from core.export.code.steps import Stage, expression, replay
from core.record import MADE_WITH, describe_model


def scoring_query(analysis: Analysis) -> str:
    fit, data = analysis.fit, analysis.project.data
    table = PurePath(data.name).stem or "data"
    query = Query(table, data.names)
    steps, sources = trace(analysis.prepared.learned, analysis.model.predictors)
    columns = {name: query.column(name) for name in sources}
    for stage in replay(data.select(sources), steps):
        (name,) = stage.step.outputs()
        columns[name] = _derive(query, stage, columns)

    checks = [
        _is_number(columns[v.name]) if v.numeric else f"{columns[v.name]} IN {SQL.listed(v.levels)}"
        for v in fit.encoding.variables
    ]
    every = "\n      AND ".join(checks)
    (scorable,) = query.add("Every predictor must be known", {"scorable": f"CASE WHEN {every}\n    THEN 1 ELSE 0 END"})
    design = [_design_column(column, columns) for column in fit.encoding.columns]
    shares = _corrected(analysis, query, probabilities(fit, Inputs(query, design, f"{scorable} = 1")))
    named = {f"P({label})": code for label, code in zip(fit.classes, shares, strict=True)}
    _decide(analysis, query, query.add("The probability of each class", named))

    heading = [
        *describe_model(analysis),
        f"Written by {MADE_WITH}, for SQLite 3.35 or later. Only its date functions are not standard SQL.",
        "",
        f"Put your own table in place of {sql_name(table)}. The last columns are the probabilities and the class.",
        "They are NULL where a predictor is missing or has a level that the training rows never show.",
        "Labels must match in case and spacing, and dates must be as 2024-03-31. Filters are not applied.",
    ]
    return "".join(f"-- {remark(line)}".rstrip() + "\n" for line in heading) + query.text()


def _is_number(code: str) -> str:
    """False for text too, which SQLite lets into a column of numbers and would count as zero."""
    return f"{code} BETWEEN -1e300 AND 1e300"


def _derive(query: Query, stage: Stage, columns: dict[str, str]) -> str:
    step = stage.step
    (name,) = step.outputs()
    source = columns[step.inputs()[0]]
    if expression(stage, SQL, columns) == source:
        return source
    numeric = (each for each in step.inputs() if stage.before[each].kind is Kind.NUMERIC)
    inputs = columns | {each: f"(CASE WHEN {_is_number(columns[each])} THEN {columns[each]} END)" for each in numeric}
    code = expression(stage, SQL, inputs) or _as_other_kind(stage, source)
    return query.add(step.describe(), {name: code})[0]


def _as_other_kind(stage: Stage, code: str) -> str:
    """Labels and numbers turn into each other as they did in the data. Anything else must be right in the table."""
    (name,) = stage.step.outputs()
    old, new = stage.before[name], stage.after[name]
    if {old.kind, new.kind} != {Kind.NUMERIC, Kind.CATEGORICAL}:
        return code
    _, rows = np.unique(old.values, return_index=True)
    rows = rows[~new.missing()[rows]]
    before, after = (
        [SQL.literal(column.text(row) if column.levels else column.values[row]) for row in rows]
        for column in (old, new)
    )
    cases = " ".join(f"WHEN {was} THEN {becomes}" for was, becomes in zip(before, after, strict=True))
    return f"CASE {code} {cases} {f'ELSE {code} ' * (new.kind is Kind.NUMERIC)}END"


def _design_column(column: DesignColumn, columns: dict[str, str]) -> str:
    factors = []
    for variable, level in column.factors:
        code = columns[variable.name]
        if level is not None:
            code = f"(CASE WHEN {code} = {SQL.literal(variable.levels[level])} THEN 1 ELSE 0 END)"
        elif origin := column.origin_of(variable):
            code = f"({code} - {SQL.literal(origin)})"
        factors.append(code)
    # Whole numbers could overflow, or be divided as whole numbers.
    return factors[0] if len(factors) == 1 else f"1.0 * {' * '.join(factors)}"


def _corrected(analysis: Analysis, query: Query, codes: Sequence[str]) -> Sequence[str]:
    fit = analysis.fit
    shares = analysis.project.decision.population_shares(fit.classes)
    if shares is None:
        return codes
    (sample,) = query.add("The probability of the second class, for a mix like the sample's", {"in_sample": codes[1]})
    first, second = (shares / fit.priors).tolist()
    corrected = f"{second!r} * {sample} / ({second!r} * {sample} + {first!r} * (1 - {sample}))"
    why = "Bayes' rule corrects it to the population's mix"
    (code,) = query.add(
        why, {"corrected": f"CASE WHEN {sample} < 0 THEN 0 WHEN {sample} > 1 THEN 1 ELSE {corrected} END"}
    )
    return [f"1 - {code}", code]


def _decide(analysis: Analysis, query: Query, shares: Sequence[str]) -> None:
    fit, decision = analysis.fit, analysis.project.decision
    labels = [SQL.literal(label) for label in fit.classes]
    if len(labels) == 2:
        share, threshold = shares[fit.event], SQL.literal(decision.threshold)
        event, other = labels[fit.event], labels[1 - fit.event]
        rule = f"CASE WHEN {share} > {threshold} THEN {event} WHEN {share} <= {threshold} THEN {other} END"
        query.add("The event, when its probability is above the threshold", {"predicted": rule})
        return
    merits = shares
    if decision.costs:
        sums = (weighted_sum(0, zip(-costs, shares, strict=True)) for costs in decision.cost_matrix(fit.classes))
        # A class that never costs anything must still have no merit in a row that cannot be scored.
        named = {f"merit_{number}": f"0 * {shares[0]} + ({total})" for number, total in enumerate(sums, 1)}
        merits = query.add("Minus the expected cost of predicting each class", named, stored=True)
    order = np.argsort(-analysis.design.shares, kind="stable")
    rule = at_greatest([merits[code] for code in order], [labels[code] for code in order])
    query.add("The best class. A tie goes to the one that is commoner in training", {"predicted": rule})

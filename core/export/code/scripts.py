"""Fills in the script of a method. Its template is `assets/templates/<language>/<method id>.jinja`."""

import re
import textwrap
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from assets import asset
from core import wording
from core.analysis import Analysis
from core.data.dataset import Kind
from core.encoding import DesignColumn, far_origin
from core.export.code.dialects import Dialect, remark
from core.export.code.plan import Plan
from core.methods.moments import class_moments
from core.methods.regression.fit import RegressionFit
from core.notes import Refusal
from core.record import MADE_WITH, describe_model

if TYPE_CHECKING:
    from jinja2 import Environment

MOST_CASES_TO_REPEAT = 2_000_000
ROWS_TO_CHECK = 5


@cache
def _templates(language: str, dialect: Dialect) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader([asset("templates", language), asset("templates")]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"literal": dialect.literal, "listed": dialect.listed, "comment": _comment}
    return templates


def _comment(text: str) -> str:
    return textwrap.fill(remark(text), 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)


def write_script(analysis: Analysis, plan: Plan, language: str, dialect: Dialect, data_name: str) -> str:
    templates, name = _templates(language, dialect), f"{analysis.method.id}.jinja"
    if name not in templates.list_templates():
        raise Refusal(f"There is no script for {analysis.method.label}.")
    project, fit, design = analysis.project, analysis.fit, analysis.design
    weights = plan.variables.get(project.response.weights)
    repeats = bool(weights) and design.total <= MOST_CASES_TO_REPEAT and not (design.weights % 1).any()
    checked = np.unique(np.linspace(0, len(design.y) - 1, ROWS_TO_CHECK).astype(np.intp))
    # The libraries' regressions drop a column with a huge offset, or stall on it.
    origins = [far_origin(values) if isinstance(fit, RegressionFit) else 0 for values in design.x.T]
    text = templates.get_template(name).render(
        title=": ".join(describe_model(analysis)),
        made_with=MADE_WITH,
        notes=[note.text for note in (*analysis.completeness.notes(()), *fit.notes)],
        data_name=data_name,
        project=project,
        plan=plan,
        fit=fit,
        settings=analysis.settings,
        moments=partial(class_moments, design, "none"),
        response=plan.variables[project.response.column],
        class_values=_class_values(analysis, fit.classes),
        formula=" + ".join(":".join(plan.variables[name] for name in term) for term in fit.encoding.terms),
        columns=[_design_column(*pair, plan, dialect) for pair in zip(fit.encoding.columns, origins, strict=True)],
        shifted=any(origins) or any(variable.origin for variable in fit.encoding.variables),
        weights=weights,
        repeats=repeats,  # Rows are repeated, because other tools take weights as something other than frequencies.
        weighted=bool(weights) and not repeats,
        population=project.decision.population_shares(fit.classes),
        commonest_first=np.argsort(-design.shares, kind="stable").tolist(),
        checked_rows=analysis.in_source(design.rows[checked]) + 1,
        checked_shares=analysis.predict(design.x[checked])[:, fit.event].round(8),
    )
    return re.sub(r"\n{4,}", "\n\n\n", text)


def _class_values(analysis: Analysis, classes: Sequence[str]) -> dict[float, str]:
    """The class of each value, if the response is held as numbers."""
    column = analysis.data[analysis.project.response.column]
    if column.kind is not Kind.NUMERIC:
        return {}
    values, rows = np.unique(column.values, return_index=True)
    labels = map(analysis.classes.text, rows)
    return {value: label for value, label in zip(values.tolist(), labels, strict=True) if label in classes}


def _design_column(column: DesignColumn, shift: float, plan: Plan, dialect: Dialect) -> tuple[str, str]:
    """Its name, and its code in terms of a table called `rows`."""
    names, codes = [], []
    for variable, level in column.factors:
        name = plan.variables[variable.name]
        code = dialect.spell("column", table="rows", name=name)
        if origin := column.origin_of(variable):
            code = f"({code} - {dialect.literal(origin)})"
        names.append(name if level is None else f"{name}[{variable.levels[level]}]")
        codes.append(code if level is None else f"({code} == {dialect.literal(variable.levels[level])})")
    name, code = ":".join(names), " * ".join(codes)
    return (f"{name} - {wording.exact(shift)}", f"{code} - {dialect.literal(shift)}") if shift else (name, code)

"""How each language spells a value and a preparation step. The user's text gets into code only through here."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

Value = str | float | np.datetime64


@dataclass(frozen=True, eq=False)
class Dialect:
    text: Callable[[str], str]
    forms: Mapping[str, str]  # Format strings. `x` and `y` stand for columns.

    def spell(self, form: str, **parts: object) -> str:
        return self.forms[form].format(**parts)

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, np.datetime64):
            return self.spell("date", text=self.text(str(value).replace("T", " ")))
        if math.isfinite(value):
            return repr(float(value)).removesuffix(".0")
        return "-" * (value < 0) + self.spell("infinity")

    def listed(self, values: Iterable[Value]) -> str:
        return self.spell("list", items=", ".join(map(self.literal, values)))


def remark(text: str) -> str:
    """Text for a comment, with nothing in it that could end the line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _r_text(text: str) -> str:
    """In ASCII, so that it means the same in any locale."""

    def spelled(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        return character if " " <= character <= "~" else f"\\U{{{ord(character):x}}}"

    return f'"{"".join(map(spelled, text))}"'


def _python_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


R = Dialect(
    _r_text,
    {
        "column": "{table}${name}",
        "list": "c({items})",
        "infinity": "Inf",
        "date": 'as.POSIXct({text}, tz = "UTC")',
        "among": "{x} %in% {values}",
        "not among": "!is.na({x}) & !{x} %in% {values}",
        "compare": "!is.na({x}) & {x} {operator} {value}",
        "missing": "is.na({x})",
        "present": "!is.na({x})",
        "relabel": "replace({x}, {x} %in% {values}, {value})",
        "fill": "replace({x}, is.na({x}), {value})",
        "log": "finite(log({x}))",
        "log10": "finite(log10({x}))",
        "log1p": "finite(log1p({x}))",
        "sqrt": "finite(sqrt({x}))",
        "power": "replace(finite({x}^{power}), is.na({x}), NA)",
        "ratio": "finite({x} / {y})",
        "difference": "finite({x} - {y})",
        "days between": 'as.numeric(difftime({x}, {y}, units = "days"))',
        "cut": "as.character(cut({x}, c(-Inf, {points}, Inf), labels = {labels}))",
        "pick": "{labels}[{x}]",
        "year": 'as.numeric(format({x}, "%Y"))',
        "quarter": '(as.numeric(format({x}, "%m")) + 2) %/% 3',
        "month": 'as.numeric(format({x}, "%m"))',
        "day": 'as.numeric(format({x}, "%d"))',
        "weekday": 'as.numeric(format({x}, "%u"))',
        "hour": 'as.numeric(format({x}, "%H"))',
        "days": "as.numeric({x}) %/% 86400",
    },
)

PYTHON = Dialect(
    _python_text,
    {
        "column": '{table}["{name}"]',
        "list": "[{items}]",
        "infinity": "np.inf",
        "date": "pd.Timestamp({text})",
        "among": "{x}.isin({values})",
        "not among": "{x}.notna() & ~{x}.isin({values})",
        "compare": "{x} {operator} {value}",
        "missing": "{x}.isna()",
        "present": "{x}.notna()",
        "relabel": "{x}.mask({x}.isin({values}), {value})",
        "fill": "{x}.fillna({value})",
        "log": "finite(np.log({x}))",
        "log10": "finite(np.log10({x}))",
        "log1p": "finite(np.log1p({x}))",
        "sqrt": "finite(np.sqrt({x}))",
        "power": "finite({x} ** {power}).where({x}.notna())",
        "ratio": "finite({x} / {y})",
        "difference": "finite({x} - {y})",
        "days between": "({x} - {y}) / pd.Timedelta(days=1)",
        "cut": "pd.cut({x}, [-np.inf, {points}, np.inf], labels={labels}).astype(object)",
        "pick": "{x}.map(dict(enumerate({labels}, start=1)))",
        "year": "{x}.dt.year",
        "quarter": "{x}.dt.quarter",
        "month": "{x}.dt.month",
        "day": "{x}.dt.day",
        "weekday": "({x}.dt.day_of_week + 1)",
        "hour": "{x}.dt.hour",
        "days": '({x} - pd.Timestamp("1970-01-01")).dt.days',
    },
)

SQL = Dialect(
    lambda text: "'" + text.replace("'", "''") + "'",
    {
        "list": "({items})",
        "infinity": "1e308",
        "relabel": "CASE WHEN {x} IN {values} THEN {value} ELSE {x} END",
        "fill": "COALESCE({x}, {value})",
        "log": "CASE WHEN {x} > 0 THEN LN({x}) END",
        "log10": "CASE WHEN {x} > 0 THEN LN({x}) / LN(10.0) END",
        "log1p": "CASE WHEN {x} > -1 THEN LN(1 + {x}) END",
        "sqrt": "CASE WHEN {x} >= 0 THEN SQRT({x}) END",
        "power": "CASE WHEN {x} > 0 OR ({x} = 0 AND {power} >= 0) OR ({x} < 0 AND {power} = ROUND({power}))"
        " THEN POWER({x}, {power}) END",
        "ratio": "1.0 * {x} / NULLIF({y}, 0)",
        "difference": "{x} - {y}",
        "days between": "(STRFTIME('%s', {x}) - STRFTIME('%s', {y})) / 86400.0",
        "cut": "CASE {below} WHEN {x} IS NOT NULL THEN {top} END",
        "pick": "CASE {x} {numbered} END",
        "year": "CAST(STRFTIME('%Y', {x}) AS INTEGER)",
        "quarter": "(CAST(STRFTIME('%m', {x}) AS INTEGER) + 2) / 3",
        "month": "CAST(STRFTIME('%m', {x}) AS INTEGER)",
        "day": "CAST(STRFTIME('%d', {x}) AS INTEGER)",
        "weekday": "(STRFTIME('%w', {x}) + 6) % 7 + 1",
        "hour": "CAST(STRFTIME('%H', {x}) AS INTEGER)",
        "days": "JULIANDAY(DATE({x})) - JULIANDAY('1970-01-01')",
    },
)

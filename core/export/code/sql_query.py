"""A query that is built up in named stages, each adding columns to the one before."""

from collections.abc import Iterable, Mapping, Sequence

from core.export.code.dialects import SQL, remark, sql_name
from core.naming import free_name

_TERMS_IN_BRACKETS = 100  # SQLite refuses an expression that is 1,000 operators deep.
_LONGEST_NAME = 50  # PostgreSQL cuts names at 63 bytes.


class Query:
    def __init__(self, table: str, columns: Iterable[str]) -> None:
        self._table = sql_name(table)
        self._taken = {name.casefold() for name in (table, *columns)}
        self._stages: list[tuple[str, str, str]] = []

    @staticmethod
    def column(name: str) -> str:
        """Qualified, because SQLite would read the bare name of a column that is absent as text."""
        return f"t.{sql_name(name)}"

    def add(self, why: str, columns: Mapping[str, str], stored: bool = False) -> list[str]:
        """Add a stage, and give the code for its columns. A `stored` one is not copied into each use of it."""
        names = [self._free(name) for name in columns]
        lines = [f"{code} AS {sql_name(name)}" for name, code in zip(names, columns.values(), strict=True)]
        select = f"  -- {remark(why)}\n  SELECT t.*,\n    " + ",\n    ".join(lines) + f"\n  FROM {self._last} AS t"
        self._stages.append((self._free(f"stage_{len(self._stages) + 1}"), "MATERIALIZED " * stored, select))
        return [self.column(name) for name in names]

    def text(self) -> str:
        stages = ",\n".join(f"{name} AS {how}(\n{select}\n)" for name, how, select in self._stages)
        return f"WITH {stages}\nSELECT * FROM {self._last};\n"

    @property
    def _last(self) -> str:
        return self._stages[-1][0] if self._stages else self._table

    def _free(self, wanted: str) -> str:
        stem = remark(wanted).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = free_name(stem, lambda free: free.casefold() in self._taken)
        self._taken.add(name.casefold())
        return name


def weighted_sum(constant: float, terms: Iterable[tuple[float, str]], between: str = "\n      ") -> str:
    parts = [f"{'-' if factor < 0 else '+'} {abs(float(factor))!r} * {code}" for factor, code in terms if factor]
    if len(parts) > _TERMS_IN_BRACKETS:
        starts = range(0, len(parts), _TERMS_IN_BRACKETS)
        parts = [f"+ (0 {between.join(parts[start : start + _TERMS_IN_BRACKETS])})" for start in starts]
    return between.join([repr(float(constant)), *parts] if constant or not parts else parts).removeprefix("+ ")


def less(code: str, amount: float) -> str:
    return f"({code} {'+' if amount < 0 else '-'} {SQL.literal(abs(amount))})" if amount else code


def clamped(code: str, low: float, high: float) -> str:
    return f"CASE WHEN {code} < {low} THEN {low} WHEN {code} > {high} THEN {high} ELSE {code} END"


def at_greatest(codes: Sequence[str], outcomes: Sequence[str]) -> str:
    """The outcome that goes with the first of the greatest values. Databases differ in what they call GREATEST."""
    tests = [" AND ".join(f"{code} >= {other}" for other in codes[at + 1 :]) for at, code in enumerate(codes[:-1])]
    cases = zip([*tests, f"{codes[-1]} IS NOT NULL"], outcomes, strict=True)
    return "CASE" + "".join(f"\n      WHEN {test} THEN {outcome}" for test, outcome in cases) + "\n    END"

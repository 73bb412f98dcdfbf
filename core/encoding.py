"""Turns predictors into the columns of a design matrix, the way R's `model.matrix` does."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core import limits, wording
from core.arrays import Array, Bools, Floats, Ints
from core.data.dataset import Column, Dataset, Kind
from core.fixes import drop_predictor, lump_levels, treat_as_categorical
from core.lazy import cached_property
from core.notes import Action, Refusal
from core.parallel import map_items

Term = tuple[str, ...]  # One column's name, or several for an interaction.
_HUGE_OFFSET = 2e5  # In spreads.
_SAMPLE = 10_000  # Rows enough to find an offset.


def term_name(term: Term) -> str:
    return ":".join(term)


def names_in(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term))


@dataclass(frozen=True)
class Variable:
    """A predictor as the model knows it. A categorical one lists its training levels, the reference first."""

    name: str
    levels: tuple[str, ...] = ()
    origin: float = 0.0  # Subtracted in interactions, where a huge offset would drown the product's own variation.

    @property
    def numeric(self) -> bool:
        return not self.levels


@dataclass(frozen=True)
class DesignColumn:
    """The product of its factors: each a numeric variable (level None) or the indicator of one level."""

    term: Term
    factors: tuple[tuple[Variable, int | None], ...]

    @property
    def name(self) -> str:
        def written(variable: Variable, level: int | None) -> str:
            if origin := self.origin_of(variable):
                return f"({variable.name} {'−' if origin > 0 else '+'} {wording.exact(abs(origin))})"
            return variable.name if level is None else f"{variable.name}[{variable.levels[level]}]"

        return ":".join(written(*factor) for factor in self.factors)

    @property
    def is_indicator(self) -> bool:
        return all(level is not None for _, level in self.factors)

    def origin_of(self, variable: Variable) -> float:
        return variable.origin if len(self.factors) > 1 else 0.0


@dataclass(frozen=True)
class Encoding:
    variables: tuple[Variable, ...]
    terms: tuple[Term, ...]

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    def variable(self, name: str) -> Variable:
        return self._by_name[name]

    @cached_property
    def columns(self) -> tuple[DesignColumn, ...]:
        """The matrix's columns, without an intercept."""
        return tuple(
            DesignColumn(term, factors[::-1])
            for term in self.terms
            for factors in itertools.product(*self.coding(term)[::-1])
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def coding(self, term: Term) -> list[list[tuple[Variable, int | None]]]:
        """The factors that each variable brings to a term.

        A categorical variable loses its reference level only if an earlier term covers the rest of this one.
        A variable with one level keeps it, so that it shows up as a constant column.
        """
        coded: list[list[tuple[Variable, int | None]]] = []
        for variable in map(self.variable, term):
            rest = set(term) - {variable.name}
            covered = not rest or any(rest <= set(other) for other in self.terms[: self.terms.index(term)])
            levels = range(int(covered and len(variable.levels) > 1), len(variable.levels))
            coded.append([(variable, None)] if variable.numeric else [(variable, level) for level in levels])
        return coded

    def read(self, data: Dataset) -> dict[str, Array]:
        """Each variable's cells: numbers, or positions in its levels (-1 if missing, -2 if never seen)."""
        return {v.name: data[v.name].values if v.numeric else data[v.name].codes_in(v.levels) for v in self.variables}

    def obstacles(self, data: Dataset) -> dict[str, Bools]:
        """The rows that cannot be scored, by reason."""
        found = {}
        for name, values in self.read(data).items():
            column = data[name]
            if column.missing_count:
                found[f"{name} is missing"] = column.missing()
            if column.kind is Kind.CATEGORICAL and (unseen := values == -2).any():
                labels = [f"“{column.levels[code]}”" for code in np.unique(column.values[unseen])]
                found[f"{name} is {wording.listing(labels, joiner='or')}, which the training rows never show"] = unseen
        return found

    def scorable(self, data: Dataset) -> Bools:
        """Which rows meet no obstacle."""
        return ~np.logical_or.reduce([np.zeros(data.rows, dtype=bool), *self.obstacles(data).values()])

    def matrix(self, values: Mapping[str, Array], rows: Ints | None = None) -> Floats:
        """The column-major matrix of some or all rows of `values`, which are in the form that `read` gives."""
        height = len(next(iter(values.values()))) if rows is None else len(rows)
        what = f"A design matrix of {height:,} rows and {len(self.columns):,} columns"
        limits.require_memory(8 * height * len(self.columns), what)
        x = np.empty((height, len(self.columns)), order="F")
        codes = {v.name: values[v.name] if rows is None else values[v.name][rows] for v in self.variables if v.levels}

        def factor(column: DesignColumn, variable: Variable, level: int | None) -> Array:
            if level is not None:
                return codes[variable.name] == level
            numbers = values[variable.name] if rows is None else values[variable.name][rows]
            return numbers - origin if (origin := column.origin_of(variable)) else numbers

        def fill(index: int) -> None:
            column = self.columns[index]
            first, *others = column.factors
            x[:, index] = factor(column, *first)
            for other in others:
                x[:, index] *= factor(column, *other)

        map_items(fill, range(x.shape[1]))
        return x


def learn_encoding(data: Dataset, terms: Sequence[Term], references: Mapping[str, str], rows: Ints) -> Encoding:
    """The encoding of `terms`, knowing only the levels that `rows` show."""
    distinct: dict[frozenset[str], Term] = {}
    for term in sorted(terms, key=lambda term: len(set(term))):
        distinct.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    ordered = tuple(distinct.values())
    variables = {name: _variable(data[name], references.get(name), rows) for name in names_in(ordered)}
    interactions = [term for term in distinct if len(term) > 1]
    for name in {name for term in interactions for name in term if variables[name].numeric}:
        # Another origin gives the same model only if each of its interactions is there without it too.
        if all(term - {name} in distinct for term in interactions if name in term):
            variables[name] = Variable(name, origin=far_origin(data[name].values, rows))
    encoding = Encoding(tuple(variables.values()), ordered)
    widths = {term: math.prod(map(len, encoding.coding(term))) for term in ordered}
    if sum(widths.values()) > limits.MAX_DESIGN_COLUMNS:
        widest = max(widths, key=widths.__getitem__)
        raise Refusal(
            f"The predictors make {sum(widths.values()):,} columns, {widths[widest]:,} of them from "
            f"{term_name(widest)}. The limit is {limits.MAX_DESIGN_COLUMNS:,}."
        )
    return encoding


def far_origin(values: Floats, rows: Ints | None = None) -> float:
    """Zero, or a round number among the values in those rows if they are as far from zero as timestamps are."""
    values = values[:: len(values) // _SAMPLE + 1] if rows is None else values[rows[:: len(rows) // _SAMPLE + 1]]
    values = np.unique(values)  # So that a weighted row counts as its repeats do.
    middle = float(np.median(values))
    spread = float(np.abs(values - middle).mean())
    return round(middle, -math.floor(math.log10(spread))) if 0 < spread < abs(middle) / _HUGE_OFFSET else 0.0


def check_predictor(column: Column) -> None:
    name = column.name
    if column.kind is Kind.IDENTIFIER:
        raise Refusal(
            f"{name} is an identifier: it names rows and says nothing about new ones, so it cannot be a predictor.",
            drop_predictor(name),
            treat_as_categorical(name),
        )
    if column.kind is Kind.DATE:
        part = Action("Take a part of the date…", command="date-part", argument=name)
        raise Refusal(f"{name} is a date. Use a part of it, such as the year, as the predictor.", part)


def _variable(column: Column, reference: str | None, rows: Ints) -> Variable:
    if column.kind is Kind.NUMERIC:
        return Variable(column.name)
    seen = [column.levels[code] for code in np.flatnonzero(np.bincount(column.values[rows]))]
    if len(seen) > limits.MAX_LEVELS:
        message = f"{column.name} has {len(seen):,} levels, and the limit for a predictor is {limits.MAX_LEVELS:,}."
        raise Refusal(message, lump_levels(column.name), drop_predictor(column.name))
    return Variable(column.name, tuple(sorted(seen, key=lambda level: level != reference)))

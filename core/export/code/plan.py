"""What a script must read and do to get from the data to the model's training rows and test rows."""

import keyword
import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.arrays import Array
from core.data.condition import Condition
from core.data.dataset import Column, Dataset, Kind
from core.data.steps import Filter
from core.evaluation.splits import Judge
from core.export.code.data_file import ROW_NUMBERS, as_written
from core.export.code.dialects import Dialect
from core.export.code.steps import Stage, expression, passes, replay
from core.naming import free_name

_R_WORDS = {"function", "repeat", "next", "TRUE", "FALSE", "NULL", "NaN", "Inf", "NA"}
_R_WORDS |= {"NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
_OWN_NAMES = {ROW_NUMBERS, "cases", "held_out", "X"}
_RESERVED = {*_OWN_NAMES, *_R_WORDS, *keyword.kwlist}


@dataclass(frozen=True)
class Statement:
    remark: str
    code: str = ""  # Without any, the statement is the remark alone.
    target: str = ""  # The variable that the code makes. Without one, the code says which rows stay.


def plain_name(name: str, taken: Container[str]) -> str:
    """A name that needs no quoting in any language."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    stem = re.sub(r"\W+", "_", letters).strip("_")[:60] or "column"
    stem = stem if stem[0].isalpha() else f"x{stem}"
    return free_name(stem, lambda free: free in taken)


class Plan:
    """Columns go by plain names. Whatever the script does not work out itself, it finds ready in the file."""

    def __init__(self, analysis: Analysis, dialect: Dialect) -> None:
        self._analysis = analysis
        self._dialect = dialect
        self.names: dict[str, str] = {}  # The column that each variable stands for.
        self._current: dict[str, str] = {}  # The variable that holds each column as it is by now.
        self.file = {ROW_NUMBERS: Column.numeric(ROW_NUMBERS, np.arange(analysis.project.data.rows) + 1)}
        self.statements: list[Statement] = []

        response = analysis.project.response
        used = [name for name in (response.column, *analysis.model.predictors, response.weights) if name]
        self._prepare(used)
        self.variables = {name: self._variable(name, analysis.prepared.table) for name in used}
        if analysis.project.split.holds_out:
            self._hold_out()

    def of_kind(self, kind: str) -> list[str]:
        return [variable for variable, column in self.file.items() if column.kind == kind]

    def uses(self, function: str) -> bool:
        return any(f"{function}(" in statement.code for statement in self.statements)

    def escaped_labels(self) -> Iterator[tuple[str, str, str]]:
        """Variable, label in the file, and true label; in an order in which no change undoes another."""
        for variable, column in self.file.items():
            for label in sorted(column.levels, key=len):
                if as_written(label) != label:
                    yield variable, as_written(label), label

    def _prepare(self, used: list[str]) -> None:
        analysis = self._analysis
        project, prepared = analysis.project, analysis.prepared
        kept = analysis.unfiltered(np.ones(analysis.data.rows))
        # The app settles which rows stay before it holds any out, so a filter on a learned column can differ.
        filters_replay = np.array_equal(kept > 0, prepared.keep)
        wanted = {*used, *([project.split.rule.column] if project.split.rule else [])}
        needed = []
        for stage in reversed(list(replay(project.data, prepared.learned))):
            step = stage.step
            is_needed = filters_replay if isinstance(step, Filter) else not wanted.isdisjoint(step.outputs())
            if is_needed:
                needed.append(stage)
                wanted = wanted.difference(step.outputs()).union(step.inputs() if self._can_spell(stage) else ())
        for stage in reversed(needed):
            self._add(stage)
        if not filters_replay:
            self.statements.append(Statement("Keep the rows that pass the filters", f"{self._ready('kept', kept)} > 0"))

    def _can_spell(self, stage: Stage) -> bool:
        inputs = stage.step.inputs()
        if any(stage.before[name].kind is Kind.IDENTIFIER for name in inputs):
            return False
        spelled = expression(stage, self._dialect, dict.fromkeys(inputs, ""))
        return isinstance(stage.step, Filter) or spelled is not None

    def _add(self, stage: Stage) -> None:
        step = stage.step
        if isinstance(step, Filter):
            self.statements.append(Statement(step.describe(), self._passes(step.condition, stage.before)))
        elif self._can_spell(stage):
            columns = {name: self._code(self._variable(name, stage.before)) for name in step.inputs()}
            code = expression(stage, self._dialect, columns) or ""
            (name,) = step.outputs()
            target = self._current.get(name) or self._name(name)
            self.statements.append(Statement(step.describe(), "" if code == self._code(target) else code, target))
        else:
            self.statements.append(Statement(f"{step.describe()}: done already in the file"))
            self._current = {name: held for name, held in self._current.items() if name not in step.outputs()}

    def _hold_out(self) -> None:
        analysis = self._analysis
        split, held = analysis.project.split, analysis.held_weights
        remark = f"The cases to test on: {split.describe()}"
        rule = split.rule if split.judge is Judge.RULE else None
        if rule and np.array_equal(rule.holds(analysis.data) * analysis.weights, held):
            weights = self.variables.get(analysis.project.response.weights)
            code = f"({self._passes(rule, analysis.prepared.table)}) * {self._code(weights) if weights else 1}"
            self.statements.append(Statement(remark, code, "held_out"))
        else:
            self.file["held_out"] = Column.numeric("held_out", analysis.unfiltered(held))
            self.statements.append(Statement(f"{remark}. The file's column held_out marks the very same ones"))

    def _passes(self, condition: Condition, data: Dataset) -> str:
        column = data[condition.column]
        if column.kind is Kind.IDENTIFIER:
            return f"{self._ready(f'{column.name} passes', condition.holds(data))} > 0"
        return passes(condition, column, self._dialect, self._code(self._variable(column.name, data)))

    def _variable(self, name: str, data: Dataset) -> str:
        if name not in self._current:
            self.file[self._name(name)] = data[name]
        return self._current[name]

    def _name(self, name: str) -> str:
        variable = self._current[name] = self._unused(name)
        self.names[variable] = name
        return variable

    def _ready(self, name: str, values: Array) -> str:
        variable = self._unused(name)
        self.file[variable] = Column.numeric(name, values)
        return self._code(variable)

    def _unused(self, name: str) -> str:
        return plain_name(name, {*_RESERVED, *self.names, *self.file})

    def _code(self, variable: str) -> str:
        return self._dialect.spell("column", table="data", name=variable)

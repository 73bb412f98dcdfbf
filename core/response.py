"""The column to predict, read as classes, and the weight of each row."""

from dataclasses import dataclass

import numpy as np

from core import limits, wording
from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind, label_key
from core.fixes import lump_levels, treat_as_categorical
from core.notes import Action, Incomplete, Note, Refusal, warning

MOST_NUMERIC_CLASSES = 20


@dataclass(frozen=True)
class Response:
    column: str = ""
    event: str = ""  # With two classes; the second, if none is named.
    order: tuple[str, ...] = ()  # The user's order of the classes.
    weights: str = ""  # A column of frequencies.


def is_measured(column: Column) -> bool:
    """Whether a numeric column has too many distinct values to be a set of classes."""
    for values in (column.values[:2000], column.values):
        present = values[~np.isnan(values)]
        distinct = np.unique(present)
        if len(distinct) > MOST_NUMERIC_CLASSES:
            return True
    return len(distinct) > max(5, len(present) / 2)


def read_classes(data: Dataset, response: Response) -> Column:
    """The response as a categorical column, whose levels are the classes that occur, in order."""
    if not response.column:
        raise Incomplete("Choose the response: the column whose classes you want to predict.")
    column = data[response.column]
    name = column.name
    if column.kind is Kind.NUMERIC and is_measured(column):
        raise Refusal(
            f"{name} is a measurement, with too many distinct values to be classes. Cut it into classes first.",
            Action("Cut into classes…", command="cut", argument=name, flag=f"--cut {name} median"),
            Action("Treat each value as a class…", command="change-kind", argument=name),
        )
    if column.kind is Kind.NUMERIC:
        column = column.numbers_as_levels()
    if column.kind is not Kind.CATEGORICAL:
        what = "a date" if column.kind is Kind.DATE else "an identifier"
        raise Refusal(f"{name} is {what}, so it has no classes to predict.", treat_as_categorical(name))
    present = [column.levels[code] for code in np.flatnonzero(np.bincount(column.values + 1)[1:])]
    if len(present) > limits.MAX_CLASSES:
        raise Refusal(f"{name} has {len(present):,} classes, and the limit is {limits.MAX_CLASSES}.", lump_levels(name))
    classes = _in_order(name, present, response.order) if response.order else present
    return Column.categorical(name, column.codes_in(classes), classes, column.ordered or bool(response.order))


def _in_order(name: str, present: list[str], order: tuple[str, ...]) -> list[str]:
    position = {label_key(label): index for index, label in enumerate(order)}
    if unplaced := [label for label in present if label_key(label) not in position]:
        raise Refusal(
            f"The order given for {name} ({wording.listing(order, 12)}) leaves out {wording.listing(unplaced)}.",
            Action("Set the order…", command="order-classes"),
        )
    return sorted(present, key=lambda label: position[label_key(label)])


def find_event(classes: tuple[str, ...], response: Response) -> int:
    """The position of the event class."""
    if not response.event:
        return min(1, len(classes) - 1)
    keys = [label_key(label) for label in classes]
    if label_key(response.event) not in keys:
        raise Refusal(
            f"{response.column} has no class “{response.event}”. {wording.suggestion(response.event, classes)}",
            Action("Use the usual event", lambda project: project.with_response(event="")),
        )
    return keys.index(label_key(response.event))


def read_weights(data: Dataset, name: str) -> Floats:
    """The frequency of each row: 1 if no column is named, and NaN where it is missing."""
    if not name:
        return np.ones(data.rows)
    column = data[name]
    unweighted = Action("Use no weights", lambda project: project.with_response(weights=""))
    if column.kind is not Kind.NUMERIC:
        raise Refusal(f"{name} is not numeric, so it cannot hold the weights.", unweighted)
    if (negative := np.flatnonzero(column.values < 0)).size:
        first = f"{column.text(negative[0])} in row {negative[0] + 1:,}"
        raise Refusal(f"The weights in {name} count cases, so none can be negative, but there is {first}.", unweighted)
    return column.values


def lost_class_notes(classes: Column, fitted: tuple[str, ...]) -> list[Note]:
    lost = wording.listing((f"“{label}”" for label in classes.levels if label not in fitted), joiner="or")
    text = f"No training row is left in which {classes.name} is {lost}, so the model never predicts that."
    return [warning(text)] if len(fitted) < len(classes.levels) else []


def weight_notes(response: Response, weights: Floats) -> list[Note]:
    """Survey weights and shares are easily mistaken for counts."""
    if not response.weights or (weights == np.rint(weights)).all():
        return []
    text = (
        f"The weights in {response.weights} are not whole numbers, but are still read as counts. Standard errors and "
        f"tests take the {len(weights):,} training rows for a sample of {wording.short(weights.sum())}."
    )
    return [warning(text) if weights.sum() < len(weights) / 2 else Note(text)]

"""Makes a new table look like the one that a model was trained on."""

from dataclasses import replace

from core import wording
from core.data.dataset import Dataset, label_key
from core.notes import Refusal


def conform(data: Dataset, template: Dataset, optional: bool = False) -> Dataset:
    """The template's columns, found in `data` by name whatever their case. An absent one is refused unless optional."""
    by_key = {label_key(column.name): column for column in data.columns}
    columns = []
    for wanted in template.columns:
        found = data[wanted.name] if wanted.name in data else by_key.get(label_key(wanted.name))
        if found is not None:
            columns.append(replace(found, name=wanted.name))
        elif not optional:
            hint = wording.suggestion(wanted.name, data.names)
            raise Refusal(f"{data.name} has no column “{wanted.name}”, which the model needs. {hint}")
    return replace(data, columns=tuple(columns))

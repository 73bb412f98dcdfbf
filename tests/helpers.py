"""Small builders that many tests share."""

import numpy as np

from core.analysis import Analysis
from core.blocks import Figure, Table, as_cell, flatten
from core.data.dataset import Column, Dataset, natural_key
from core.frozen import Settings
from core.project import Model, Project
from core.response import Response
from core.results import find_result


def table(**columns):
    """A dataset from lists: text becomes categorical, with None for missing."""
    return Dataset("test", tuple(column(name, values) for name, values in columns.items()))


def column(name, values):
    if any(isinstance(value, str) for value in values):
        levels = sorted({str(value) for value in values if value is not None}, key=natural_key)
        position = {level: index for index, level in enumerate(levels)}
        return Column.categorical(name, [position.get(value, -1) for value in values], levels)
    return Column.numeric(name, np.array(values, dtype=float))


def project_of(data, response, terms, method="logistic", **options):
    """`response` is a name or a Response; a term is a name, or a tuple of names for an interaction."""
    terms = tuple((term,) if isinstance(term, str) else term for term in terms)
    response = Response(response) if isinstance(response, str) else response
    return Project(data, response=response, models=(Model("Model", method, terms, Settings(options)),))


def analyse(*args, **options):
    return Analysis(project_of(*args, **options))


def blocks_of(project, result_id):
    return list(flatten(find_result(result_id).blocks(Analysis(project))))


def tables_in(blocks):
    return [block for block in flatten(blocks) if isinstance(block, Table)]


def figures_in(blocks):
    return [block for block in flatten(blocks) if isinstance(block, Figure)]


def texts_of(table):
    return [[as_cell(content).text for content in row] for row in table.rows]

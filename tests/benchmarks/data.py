"""Seeded data, the same in every process. As in real tables, the columns are correlated and differ in scale."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core.data.dataset import Column, Dataset
from core.response import Response
from tests.helpers import project_of

FOLDS = 10
LABELS = "abcde"


@cache
def draw(rows, columns, seed=0):
    """The predictors, and a latent score that is linear in them with logistic noise."""
    random = np.random.default_rng(seed)
    x, latent = np.empty((rows, columns), order="F"), random.logistic(size=rows)
    standard = random.standard_normal(rows)
    for j in range(columns):
        standard = 0.6 * standard + 0.8 * random.standard_normal(rows)
        latent += standard * np.cos(j) * 2 / np.sqrt(columns)
        x[:, j] = (standard + j % 3) * (1, 10, 0.5, 100)[j % 4]
    return x, latent


@dataclass(frozen=True)
class Sample:
    rows: int
    columns: int
    classes: int = 2
    seed: int = 0

    @property
    def x(self):
        return draw(self.rows, self.columns, self.seed)[0]

    @property
    def y(self):
        cuts = np.linspace(-2, 3, self.classes + 1)[1:-1]
        return np.searchsorted(cuts, draw(self.rows, self.columns, self.seed)[1])

    @property
    def folds(self):
        return np.arange(self.rows) % FOLDS

    @property
    def names(self):
        return [f"x{j + 1}" for j in range(self.columns)]

    def dataset(self):
        predictors = (Column.numeric(name, values) for name, values in zip(self.names, self.x.T, strict=True))
        return Dataset("sample", (*predictors, Column.categorical("y", self.y, LABELS[: self.classes], ordered=True)))

    def project(self, method="logistic", **options):
        return project_of(self.dataset(), Response("y"), self.names, method, **options)


def write_csv(data, path):
    """Numbers get six decimals."""
    import pyarrow as pa
    import pyarrow.csv

    def cells(column):
        return pa.array(column.levels).take(column.values) if column.levels else column.values.round(6)

    table = pa.table({column.name: cells(column) for column in data.columns})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def clean_csv(sample, folder):
    path = folder / f"clean-{sample.rows}.csv"
    if not path.exists():
        write_csv(sample.dataset(), path)
    return path


def european_csv(sample, folder):
    """Semicolons, decimal commas and thousands marks in every column, as in 12.345,67."""
    path, line = folder / "european.csv", "{:,.2f};" * sample.columns + "{}\n"
    amounts, labels = sample.x / sample.x.std(axis=0) * 5000, np.array(list(LABELS))[sample.y]
    with path.open("w") as file:
        file.write(";".join([*sample.names, "y"]) + "\n")
        for start in range(0, sample.rows, 10_000):
            rows = zip(amounts[start : start + 10_000].tolist(), labels[start : start + 10_000], strict=True)
            file.write("".join(line.format(*row, label) for row, label in rows).translate(str.maketrans(".,", ",.")))
    return path

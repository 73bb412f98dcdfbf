"""The tables that the tests of evaluation and comparison share."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.project import Model
from core.response import Response
from tests.helpers import project_of, table

R = json.loads((Path(__file__).parent / "reference" / "evaluation.json").read_text())


def reference_project(method="logistic", event=""):
    """The models of evaluation.R, on its weighted rows. The larger is current."""
    project = project_of(table(**R["table"]), Response("y", event, weights="w"), ["a", "b"], method)
    models = (replace(project.model, name="large"), Model("small", method, (("a",),)))
    return replace(project, models=models).with_threshold(R["threshold"])


def tied_project(classes=2, rows=300, method="lda", event="", seed=1):
    """Whole-number predictors, so that scores tie, and frequency weights."""
    random = np.random.default_rng(seed)
    y = random.choice(classes, rows, p=np.arange(classes, 0, -1) / sum(range(classes + 1)))
    data = table(
        y=[f"c{code}" for code in y],
        a=np.rint(y + random.normal(size=rows)),
        b=np.rint(y % 2 + 2 * random.normal(size=rows)),
        group=random.choice(["north", "south", None], rows).tolist(),
        w=random.integers(1, 4, rows),
    )
    return project_of(data, Response("y", event, weights="w"), ["a", "b"], method)

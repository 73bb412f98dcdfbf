"""The short cuts that only large or wide data takes give the answers of the plain way."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.analysis import Analysis
from core.data.dataset import Column, Dataset
from core.evaluation.splits import Judge
from core.methods.triangles import cholesky, invert_definite, invert_lower
from core.results.decision.summary import decision_blocks
from tests.helpers import project_of


def in_folds(rows, classes, method, **options):
    """One row has a far value, and x6 is settled almost wholly by the rows of the first fold."""
    random = np.random.default_rng(3)
    x, fold = random.standard_normal((12, rows)), np.arange(rows) % 4
    x[6] *= np.where(fold == 0, 1, 1e-3)
    y = np.searchsorted(np.linspace(-2, 2, classes + 1)[1:-1], x[0] - x[1] + x[6] + random.logistic(size=rows))
    x[2, 5] = 300
    names = [f"x{at}" for at in range(len(x))]
    others = Column.categorical("y", y, "abc"[:classes], ordered=True), Column.numeric("fold", fold)
    data = Dataset("large", (*map(Column.numeric, names, x), *others))
    return project_of(data, "y", names, method, **options).with_split(judge=Judge.FOLD_COLUMN, column="fold")


@pytest.mark.parametrize(
    ("classes", "method", "options"),
    [
        (2, "logistic", {}),
        (2, "logistic", {"link": "probit"}),
        (2, "logistic", {"firth": True}),
        (3, "multinomial", {}),
        (3, "ordinal", {}),
        (3, "qda", {}),
    ],
)
def test_folds_that_start_from_the_full_fit_end_where_separate_fits_do(classes, method, options):
    project = in_folds(32_000, classes, method, **options)
    whole, fold = Analysis(project), project.data["fold"].values
    scores = whole.scores()
    for held in (0, 1):
        rest = replace(project, data=project.data.take(np.flatnonzero(fold != held)))
        expected = Analysis(rest).predict(whole.design.x[fold == held])
        assert_allclose(scores.probabilities[scores.folds == held], expected, atol=1e-8)


def test_no_cycle_keeps_a_dropped_analysis_and_its_design_in_memory():
    analysis = Analysis(in_folds(200, 2, "logistic"))
    gc.disable()
    try:
        list(decision_blocks(analysis, "judged"))
        dropped = weakref.ref(analysis)
        del analysis
        assert dropped() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("size", [0, 1, 128, 300])
def test_factors_made_in_panels_are_those_of_lapack(size):
    columns = np.random.default_rng(size).standard_normal((size, 2 * size))
    matrix = columns @ columns.T
    root = np.linalg.cholesky(matrix)
    assert_allclose(cholesky(matrix), root, atol=1e-12)
    assert_allclose(invert_lower(root), np.linalg.inv(root), atol=1e-14)
    assert_allclose(invert_definite(matrix), np.linalg.inv(matrix), atol=1e-15)


def test_a_fault_in_a_later_panel_is_found():
    matrix = np.eye(300)
    matrix[5, 290] = matrix[290, 5] = 1.001
    with pytest.raises(np.linalg.LinAlgError):
        cholesky(matrix)

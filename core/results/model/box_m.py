"""Box's M: whether the classes share one covariance, as LDA assumes and QDA does not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Cell, Controls, Row, Table, Text, cell
from core.design import Design
from core.evaluation.uncertainty import SIGNIFICANT
from core.figures import class_color
from core.methods import lda, qda
from core.methods.generative.covariance import class_covariances, pooled_covariance, whiten
from core.methods.generative.fit import GaussianFit
from core.methods.moments import class_moments
from core.methods.screening import screen_columns
from core.notes import Action, Note, Refusal
from core.project import Project
from core.results.contract import Tab, fitted_as, result

STRICT_LEVEL = 0.001  # The test rejects so readily that it is usually read at this level.


@dataclass(frozen=True, eq=False)
class BoxM:
    m: float
    chi_squared: float
    freedom: int
    p_value: float
    log_determinants: Floats  # Of each class, and last of the pooled covariance.


def box_m(design: Design) -> BoxM:
    """M = (n - K) log|S| - Σ (n_k - 1) log|S_k|, with Box's chi-squared approximation."""
    from scipy.special import chdtrc

    moments = class_moments(design, "class")
    kept, _ = screen_columns(design, moments)
    try:
        covariances = [*class_covariances(design, moments, kept, 0), pooled_covariance(design, moments, kept, 0)]
    except Refusal as refusal:
        raise Refusal(f"Box's M needs plain QDA's covariances, which cannot be had. {refusal.note.text}") from None
    logs = np.array([whiten(covariance, kept)[1] for covariance in covariances])
    freedoms, width, classes = design.counts - 1, len(kept), len(design.classes)
    m = max(0.0, float(freedoms @ (logs[-1] - logs[:-1])))
    bias = (
        ((1 / freedoms).sum() - 1 / freedoms.sum()) * (2 * width**2 + 3 * width - 1) / (6 * (width + 1) * (classes - 1))
    )
    chi_squared, freedom = m * (1 - bias), width * (width + 1) * (classes - 1) // 2
    return BoxM(m, chi_squared, freedom, float(chdtrc(freedom, chi_squared)), logs)


@result("box-m", "LDA or QDA?", Tab.MODEL, 70, applies=fitted_as(GaussianFit), advanced=True)
def lda_or_qda(analysis: Analysis) -> Iterator[Block]:
    design = analysis.design
    test = analysis.cached("design", "box m", lambda: box_m(design))
    yield Text(_verdict(test), "lead")
    figures = [
        cell(test.m),
        cell(test.chi_squared),
        cell(test.freedom, wording.count),
        cell(test.p_value, wording.p_value, strong=True),
    ]
    labels = [*(Cell(label, color=class_color(code)) for code, label in enumerate(design.classes)), Cell("Pooled")]
    logs = [[label, cell(value, wording.fixed)] for label, value in zip(labels, test.log_determinants, strict=True)]
    caution = (
        "The test assumes normal classes. Heavy tails set it off, and with many rows so do differences too small "
        "to matter. Let the validated errors of the two methods have the last word."
    )
    yield Row(
        [
            Table("Box's M test of equal covariances", ["M", "χ²", "df", "p"], [figures], caption=caution),
            Table("Covariances", ["Class", "Log determinant"], logs, caption="Larger means more spread out."),
        ],
        (3, 2),
    )
    if levels := list(dict.fromkeys(name for c in design.encoding.columns if c.is_indicator for name in c.term)):
        yield Note(
            f"The p-value is only a rough guide, because the levels of {wording.listing(levels)} are not normal."
        )
    other = qda.METHOD if analysis.method.produces is lda.LinearDiscriminant else lda.METHOD

    def compare(project: Project) -> Project:
        return project.adding_model(project.model).with_method(other.id).showing(Tab.COMPARE.value)

    yield Controls([Action(f"Compare with {other.short_label}", compare)])


def _verdict(test: BoxM) -> str:
    if test.p_value < STRICT_LEVEL:
        return "The classes have clearly different covariances. That favours QDA, if each class has enough rows."
    if test.p_value < SIGNIFICANT:
        return "There is some sign that the covariances differ, but this test rejects readily. Either method may do."
    return "There is no sign that the covariances differ. That favours LDA, which has less to estimate."

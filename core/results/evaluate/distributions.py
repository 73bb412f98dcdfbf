"""How the scores of each class are spread."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.blocks import Block, Text
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep
from core.evaluation.metrics import KS
from core.figures import Axis, Boxes, Figure, class_color
from core.forms import Form
from core.results.contract import Tab, result
from core.results.judging import class_on_show, judged_on, require_two_classes, score_axis, threshold_rules

_BINS = 40


@result("score-distributions", "Scores by class", Tab.EVALUATE, 70, advanced=True)
def score_distributions(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "score-distributions")
    require_two_classes(assessment)
    code = class_on_show(assessment, form)
    yield form.controls()
    sweep, classes = Sweep.of(assessment, code), assessment.classes
    other = (classes[1 - code], class_color(1 - code)) if assessment.binary else ("the rest", "muted")
    groups = ((classes[code], class_color(code), sweep.ranking.events), (*other, sweep.ranking.others))

    def histograms() -> list[Boxes]:
        edges = np.linspace(*sweep.span, _BINS + 1)
        cuts = sweep.bin_cuts(edges)
        return [
            Boxes(edges[:-1], edges[1:], np.zeros(_BINS), np.diff(below[cuts]) / below[-1], color=color, opacity=0.85)
            for _, color, below in groups
        ]

    # A plot each, so that a class whose scores are piled in one bin cannot flatten the other.
    for (name, _, _), bars in zip(groups, assessment.cached(("histograms", code), histograms), strict=True):
        yield Figure(
            f"Truly {name}",
            score_axis(assessment, code, sweep.span),
            Axis("Share of these cases", (0, 1.15 * float(np.max(bars.top))), percent=True),
            [bars, *threshold_rules(assessment)],
            height=170,
        )
    gap = f" The KS distance between the two is {KS.form(KS.value(assessment))}." if assessment.binary else ""
    yield Text(f"{judged_on(assessment)} The less they overlap, the better the model tells them apart.{gap}", "caption")

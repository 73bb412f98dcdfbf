"""The ROC curve and the precision-recall curve."""

import math
from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text
from core.evaluation import delong
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep, average_precision
from core.evaluation.metrics import AUC
from core.plotting.thresholds import PRECISION_RECALL, ROC
from core.results.contract import Tab, result
from core.results.judging import drawn_classes, judged_on, marker_hint


@result("roc", "ROC", Tab.EVALUATE, 20, standard=True)
def roc(analysis: Analysis) -> Iterator[Block]:
    assessment = Assessment(analysis)
    codes = drawn_classes(assessment)
    layers = ROC.by_class(assessment, codes, lambda code: f"AUC {AUC.form(delong.class_auc(assessment, code))}")
    yield ROC.figure(layers, f"{judged_on(assessment)} The dotted line is guessing. {marker_hint(assessment)}")
    area, (low, high) = AUC.value(assessment), AUC.interval(assessment)
    interval = "" if math.isnan(low) or low == high else f" (95% interval {AUC.form(low)} to {AUC.form(high)})"
    if assessment.binary:
        event, other = assessment.classes[assessment.event], assessment.classes[1 - assessment.event]
        meaning = f"a random “{event}” outscores a random “{other}” {wording.percent(area)} of the time"
        yield Text(f"The AUC is {AUC.form(area)}{interval}: {meaning}.", "lead")
    else:
        yield Text(f"The mean AUC is {AUC.form(area)}{interval}. Guessing gives 0.5.", "lead")


@result("precision-recall", "Precision and recall", Tab.EVALUATE, 60, advanced=True)
def precision_recall(analysis: Analysis) -> Iterator[Block]:
    assessment = Assessment(analysis)
    codes = drawn_classes(assessment)

    def average(code: int) -> str:
        sweep = Sweep.of(assessment, code)
        return wording.fixed(assessment.cached(("average precision", code), lambda: average_precision(sweep)))

    layers = PRECISION_RECALL.by_class(assessment, codes, lambda code: f"average precision {average(code)}")
    yield PRECISION_RECALL.figure(layers, f"{judged_on(assessment)} {marker_hint(assessment)}")
    if assessment.binary:
        rate = wording.fixed(Sweep.of(assessment, assessment.event).event_rate)
        yield Text(f"The average precision is {average(codes[0])}. Guessing, the dotted line, gives {rate}.", "lead")

"""Error, sensitivity and specificity against the threshold."""

from collections.abc import Callable, Iterator

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Text
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep
from core.evaluation.metrics import ERROR, SENSITIVITY, SPECIFICITY
from core.figures import Axis, Figure, Line, class_color
from core.forms import Form
from core.options import Choice
from core.plotting.thresholds import UNIT
from core.results.contract import Tab, result
from core.results.judging import THRESHOLDS, class_on_show, judged_on, require_two_classes, threshold_rules

_SHOW = Choice("show", "Show", "rates", ("rates", "errors"), ("Sensitivity and specificity", "Each class's error"))


@result("threshold-rates", "Threshold", Tab.EVALUATE, 30, standard=True)
def threshold_rates(analysis: Analysis) -> Iterator[Block]:
    assessment, form = Assessment(analysis), Form(analysis, "threshold-rates")
    require_two_classes(assessment)
    code, as_errors = class_on_show(assessment, form), form.ask(_SHOW) == "errors"
    yield form.controls()
    event, sweep = assessment.classes[code], Sweep.of(assessment, code)
    other = f"“{assessment.classes[1 - code]}”" if assessment.binary else "the rest"
    rates: dict[str, Callable[[Floats], Floats]] = {
        "Overall error": ERROR.of,
        **(
            {
                f"Error on “{event}”": lambda m: 1 - SENSITIVITY.of(m),
                f"Error on {other}": lambda m: 1 - SPECIFICITY.of(m),
            }
            if as_errors
            else {SENSITIVITY.label: SENSITIVITY.of, SPECIFICITY.label: SPECIFICITY.of}
        ),
    }

    def lines() -> list[Line]:
        matrices = sweep.matrices(sweep.cuts_at(THRESHOLDS))
        colors = ("ink", class_color(code), class_color(1 - code) if assessment.binary else "muted")
        return [
            Line(THRESHOLDS, rate(matrices), color=color, label=label)
            for (label, rate), color in zip(rates.items(), colors, strict=True)
        ]

    def hover(threshold: float, _: float) -> str:
        matrix = sweep.matrices(sweep.cuts_at(threshold))
        readings = (f"{label} {wording.percent(float(rate(matrix)))}" for label, rate in rates.items())
        return "\n".join([f"Threshold {wording.fixed(threshold)}", *readings])

    hint = " Drag the line to move the threshold." if assessment.binary else ""
    yield Figure(
        "Rates against the threshold",
        Axis(f"Threshold on the probability of {event}", UNIT),
        Axis("Rate", UNIT, percent=True),
        [*assessment.cached(("rates", code, as_errors), lines), *threshold_rules(assessment)],
        caption=judged_on(assessment) + hint,
        hover=hover,
    )
    now = assessment.against_rest(code)
    caught, alarms = wording.percent(float(SENSITIVITY.of(now))), wording.percent(1 - float(SPECIFICITY.of(now)))
    yield Text(f"The current decision catches {caught} of “{event}”, and wrongly flags {alarms} of {other}.", "lead")

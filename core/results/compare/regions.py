"""Every model's decision regions, side by side over the same two predictors."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from core.analysis import Analysis
from core.blocks import Block, Row, Text
from core.cases import Predictor, training_ranges
from core.evaluation.comparison import compared
from core.forms import Form
from core.notes import Refusal
from core.options import Flag
from core.plotting.plane import Plane, choose_plane, held_case
from core.plotting.regions import PREFIX, Looks, describe_rule, held_controls, regions_figure
from core.progress import counted
from core.results.class_key import shared_key
from core.results.contract import Tab, result


def _has_several(analysis: Analysis) -> bool:
    return len(analysis.project.models) > 1


@result("compare-regions", "Regions", Tab.COMPARE, 30, applies=_has_several, standard=True)
def compare_regions(analysis: Analysis) -> Iterator[Block]:
    models, form = compared(analysis), Form(analysis, PREFIX)
    predictors: dict[str, Predictor] = {}
    for model in models:
        with suppress(Refusal):
            predictors = training_ranges(model) | predictors
    plane = choose_plane(analysis, form, predictors)
    across = 2 if len(models) <= 4 or plane.y.levels else 3
    looks = Looks("training" if form.ask(Flag("points", "Points", True)) else None, small=True)
    yield form.controls()
    classes, height = analysis.classes.levels, 340 if len(models) == 2 else 230
    yield from (key := shared_key(classes))
    panels = [_panel(model, plane, looks, height, bool(key)) for model in counted(models, "Comparing")]
    for row in range(math.ceil(len(panels) / across)):
        places = panels[row * across : (row + 1) * across]
        yield Row([*places, *[()] * (across - len(places))])
    held = _held(models, plane)
    rule = describe_rule(analysis.project.decision, analysis.classes.levels, analysis.event)
    yield Text(f"Each model predicts {rule}." + (f" Held at {held}." if held else ""), "caption")
    with suppress(Refusal):
        yield from held_controls(analysis, plane)


def _panel(model: Analysis, plane: Plane, looks: Looks, height: int, unlabelled: bool) -> Sequence[Block]:
    try:
        figure = regions_figure(model, plane, looks)
    except Refusal as refusal:
        # Its fixes would edit the current model, which need not be this one.
        return [Text(model.model.name, "heading"), replace(refusal.note, fixes=())]
    unused = [name for name in plane.names if name not in model.model.predictors]
    title = model.model.name + (f" (without {' or '.join(unused)})" if unused else "")
    return [replace(figure, title=title, caption="", height=height, legend=not unlabelled)]


def _held(models: Sequence[Analysis], plane: Plane) -> str:
    case = None
    for model in models:
        with suppress(Refusal):
            held = held_case(model, plane)
            case = held if case is None else replace(case, values=case.values | held.values)
    return case.describe() if case else ""

"""Every method's test error over many samples, beside the Bayes error."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Controls, Text
from core.figures import Axis, Figure, Line, level_axis
from core.plotting.distributions import box_layers
from core.plotting.truth import BAYES_COLOR
from core.results.contract import Tab, result
from core.results.simulate.settings import study_controls
from core.results.simulate.trials import failure_notes, summarise
from core.simulation.errors import has_world, world_of
from core.simulation.repeats import REPEATS, method_errors, method_trials
from core.simulation.truth import bayes_error

_CLOSE = 0.002  # Medians this near each other could change places with another seed.


@result("repeat-methods", "Every method", Tab.SIMULATE, 40, applies=has_world)
def every_method(analysis: Analysis) -> Iterator[Block]:
    world = world_of(analysis.project)
    yield Controls(study_controls(world))
    groups, bayes = summarise(method_errors(analysis)), bayes_error(world)
    medians = {group.label: group.quartiles[1] for group in groups}
    best, *close = (
        name for name in sorted(medians, key=medians.__getitem__) if medians[name] <= min(medians.values()) + _CLOSE
    )
    rivals = f", with {wording.listing(close)} about as good" if close else ""
    yield Text(
        f"{best} has the lowest median test error here, {wording.percent(medians[best])}{rivals}. "
        f"The Bayes error is {wording.percent(bayes)}.",
        "lead",
    )

    def hover(x: float, _: float) -> str:
        group = groups[min(max(round(x), 0), len(groups) - 1)]
        lower, median, upper = map(wording.percent, group.quartiles)
        return f"{group.label}\nMedian {median}\nMiddle half {lower} to {upper}"

    floor = Line([-0.5, len(groups) - 0.5], [bayes, bayes], color=BAYES_COLOR, dash="dashed", label="Bayes error")
    yield Figure(
        f"Test error in {REPEATS} new samples of {world.rows:,} rows",
        level_axis("", list(medians)),
        Axis("Test error", percent=True),
        [floor, *(layer for at, group in enumerate(groups) for layer in box_layers(group, at))],
        caption="Every method gets the same samples and predicts the likeliest class. KNN-1 follows the one nearest "
        "row, and KNN-CV chooses K by cross-validation in each sample."
        + (" Linear is least squares on 0 and 1." if "Linear" in medians else ""),
        height=300,
        hover=hover,
    )
    for name, trials in method_trials(analysis).items():
        yield from failure_notes(name, trials)

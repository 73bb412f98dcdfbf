"""How the estimates of logistic regression and of LDA vary from one sample to the next."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Controls, Row, Table, Text, cell
from core.figures import Axis, Figure, Rule
from core.notes import Note
from core.plotting.distributions import Distribution, box_figure
from core.plotting.truth import BAYES_COLOR
from core.results.contract import Tab, result
from core.results.simulate.settings import study_controls
from core.results.simulate.trials import failure_notes, summarise
from core.simulation.errors import has_world, world_of
from core.simulation.repeats import REPEATS, coefficient_trials
from core.simulation.truth import true_log_odds


@result("repeat-coefficients", "Coefficients", Tab.SIMULATE, 30, applies=has_world)
def coefficients(analysis: Analysis) -> Iterator[Block]:
    world = world_of(analysis.project)
    yield Controls(study_controls(world))
    terms, truth, trials = ("Intercept", *world.predictors), true_log_odds(world), coefficient_trials(analysis)
    lines = {name: np.reshape(found.values, (-1, len(terms))) for name, found in trials.items()}
    by_term = [summarise({name: line[:, at] for name, line in lines.items()}) for at in range(len(terms))]
    first, second = world.classes[:2]
    about_truth = "The true log-odds is not a straight line here." if truth is None else "Dashes mark the true values."
    yield Text(
        f"Both methods estimate the log-odds of {second} against {first} as a straight line. Here are their "
        f"coefficients in {REPEATS} new samples of {world.rows:,} rows. {about_truth}",
        "lead",
    )
    for name, line in lines.items():
        yield from failure_notes(name, trials[name])
        if unbounded := int(np.isnan(line[:, 0]).sum()):
            rest = "so it has no box" if unbounded == len(line) else "so its boxes understate how far it swings"
            yield Note(
                f"In {unbounded} of the {REPEATS} samples a straight line separates {first} from {second} perfectly, "
                f"and {name.lower()} regression has no finite estimate. Those are left out, {rest}."
            )
    if by_term[0]:
        true_values = [None] * len(terms) if truth is None else truth.tolist()
        yield Row([_figure(*each) for each in zip(terms, by_term, true_values, strict=True)])
        yield _table(terms, by_term)


def _figure(term: str, groups: list[Distribution], truth: float | None) -> Figure:
    figure = box_figure(groups, term, "", title=term)
    marks = [] if truth is None else [Rule("y", truth, color=BAYES_COLOR)]
    return replace(figure, y=Axis(), layers=[*figure.layers, *marks], height=190)


def _table(terms: tuple[str, ...], by_term: list[list[Distribution]]) -> Table:
    rows: list[list[str | Cell]] = [
        [
            Cell(groups[0].label, color=groups[0].color),
            cell(groups[0].count, wording.count),
            *(cell(group.sd, lambda sd: wording.number(sd, 3)) for group in groups),
        ]
        for groups in zip(*by_term, strict=True)
    ]
    return Table("", ["Method", "Samples", *(f"SD of {term.lower()}" for term in terms)], rows)

"""What the views of many samples share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Floats
from core.figures import series_color
from core.notes import Note, warning
from core.plotting.distributions import Distribution, distributions
from core.simulation.repeats import REPEATS, Trials


def failure_notes(name: str, trials: Trials[Any]) -> Iterator[Note]:
    if trials.refusal:
        count = f"{trials.failures} of the {REPEATS} samples"
        yield warning(f"{name} could not be fitted to {count}, which are left out. {trials.refusal.text}")


def summarise(samples: dict[str, Floats]) -> list[Distribution]:
    """A summary of each method's values, for those that have any."""
    values = np.concatenate(list(samples.values()))
    groups = np.repeat(np.arange(len(samples)), [len(each) for each in samples.values()])
    colors = [series_color(1 + index) for index in range(len(samples))]  # The first is the Bayes rule's.
    return distributions(values, groups, np.ones(len(values)), list(samples), colors)

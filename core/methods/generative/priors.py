"""The class shares that a generative method assumes."""

import numpy as np

from core import wording
from core.arrays import Floats
from core.data.dataset import label_key
from core.design import Design
from core.frozen import Settings
from core.notes import Action, Refusal
from core.options import ClassShares

PRIORS = ClassShares(
    "priors", "Priors", None, help="How common each class is before any predictor is seen. By default, as in the data."
)


def read_priors(design: Design, settings: Settings) -> Floats:
    """The user's priors, scaled to sum to one over the classes of these rows; or else the classes' shares."""
    if settings[PRIORS.id] is None:
        return design.shares
    given = {label_key(label): share for label, share in settings[PRIORS.id]}
    if lacking := [f"“{label}”" for label in design.classes if label_key(label) not in given]:
        raise Refusal(
            f"The priors give no share for {wording.listing(lacking)} of {design.response}.",
            Action(
                "Use the shares in the data",
                lambda project: project.with_option(PRIORS.id, None),
                flag="leave out --priors",
            ),
        )
    shares = np.array([given[label_key(label)] for label in design.classes], dtype=float)
    return shares / shares.sum()

"""The preparation steps. See `core.data.preparation` for their contract, and `editing` to add one to a project."""

from core.data.preparation import Step
from core.data.steps.columns import ChangeKind, Rename
from core.data.steps.cutting import Cut
from core.data.steps.derived import Combine, DatePart, Transform
from core.data.steps.filtering import Filter
from core.data.steps.levels import LumpLevels, MergeLevels, OrderLevels
from core.data.steps.missing import FillMedian, MissingAsLevel

__all__ = [
    "STEP_TYPES",
    "ChangeKind",
    "Combine",
    "Cut",
    "DatePart",
    "FillMedian",
    "Filter",
    "LumpLevels",
    "MergeLevels",
    "MissingAsLevel",
    "OrderLevels",
    "Rename",
    "Transform",
]

_STEPS: tuple[type[Step], ...] = (
    ChangeKind,
    Rename,
    OrderLevels,
    MergeLevels,
    LumpLevels,
    Filter,
    Transform,
    Combine,
    Cut,
    DatePart,
    MissingAsLevel,
    FillMedian,
)
STEP_TYPES = {step.id: step for step in _STEPS}

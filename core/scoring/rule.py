"""What a model needs from a new row, and the rule by which it decides."""

from core import wording
from core.analysis import Analysis
from core.data.dataset import Dataset
from core.data.preparation import trace


def needed_columns(analysis: Analysis) -> Dataset:
    """The source columns from which the steps make the model's predictors."""
    return analysis.project.data.select(trace(analysis.prepared.learned, analysis.model.predictors)[1])


def decision_rule(analysis: Analysis) -> str:
    fit, decision = analysis.fit, analysis.project.decision
    if len(fit.classes) == 2:
        event = fit.classes[fit.event]
        return f"The rule is to predict {event} when its probability is above {wording.short(decision.threshold)}."
    return f"The rule is to predict {'the class of least expected cost' if decision.costs else 'the likeliest class'}."

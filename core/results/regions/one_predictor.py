"""What the views that explain a fit over one numeric predictor share."""

from core.analysis import Analysis
from core.data.dataset import Kind
from core.forms import Form
from core.options import Choice
from core.plotting.informative import by_interest
from core.project import Model
from core.results.contract import two_classes


def numeric_predictors(analysis: Analysis) -> tuple[str, ...]:
    data = analysis.data
    return tuple(name for name in analysis.model.predictors if name in data and data[name].kind is Kind.NUMERIC)


def can_explain(analysis: Analysis) -> bool:
    return two_classes(analysis) and bool(numeric_predictors(analysis))


def ask_predictor(analysis: Analysis, form: Form) -> str:
    names = numeric_predictors(analysis)
    name: str = form.ask(Choice("x", "Predictor", by_interest(analysis, names)[0], names))
    return name


def alone(analysis: Analysis, name: str, method: str) -> Analysis:
    """A method with its usual settings on that predictor alone, uncorrected for any population share."""
    return analysis.of(Model(method, method, ((name,),))).uncorrected()

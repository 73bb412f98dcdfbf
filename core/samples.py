"""The bundled data sets, each with the analysis that it opens with."""

from collections.abc import Callable
from dataclasses import dataclass

from assets import asset
from core.data.condition import Condition
from core.data.dataset import Dataset
from core.data.steps import Cut
from core.evaluation.splits import Judge
from core.methods import find_method
from core.project import Model, Project, View
from core.response import Response


def sample_data(name: str) -> Dataset:
    # This brings Arrow, which the start screen's list of samples need not wait for.
    from core.data.reading import read_table

    return read_table(asset("samples", f"{name}.csv"))


@dataclass(frozen=True)
class Sample:
    name: str
    summary: str
    response: Response
    method: str
    predictors: tuple[str, ...]
    adjust: Callable[[Project], Project] = lambda project: project

    def open(self) -> Project:
        model = Model(find_method(self.method).short_label, self.method, tuple((name,) for name in self.predictors))
        return self.adjust(Project(sample_data(self.name), response=self.response, models=(model,), view=View("model")))


def _test_on_2005(project: Project) -> Project:
    return project.with_split(judge=Judge.RULE, rule=Condition("Year", ">=", ("2005",)))


def _cut_mpg(project: Project) -> Project:
    return project.with_step(Cut("mpg", "economy", groups=2))


SAMPLES = (
    Sample(
        "Default", "Who fails to pay a card debt?", Response("default"), "logistic", ("student", "balance", "income")
    ),
    Sample(
        "Smarket", "Will the market rise today?", Response("Direction"), "logistic", ("Lag1", "Lag2"), _test_on_2005
    ),
    Sample("penguins", "Which of three species?", Response("species"), "lda", ("bill_length_mm", "bill_depth_mm")),
    Sample(
        "Carseats",
        "Bad, medium or good shelf?",
        Response("ShelveLoc", order=("Bad", "Medium", "Good")),
        "ordinal",
        ("Sales", "Price"),
    ),
    Sample("Auto", "Which cars use little fuel?", Response("economy"), "qda", ("horsepower", "weight"), _cut_mpg),
)


def find_sample(name: str) -> Sample:
    return next(sample for sample in SAMPLES if sample.name == name)

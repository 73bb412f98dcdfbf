"""The frozen description of an analysis. Every gesture makes a new Project; nothing else holds state."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from core.data.dataset import Dataset
from core.data.preparation import Step
from core.encoding import Term, names_in
from core.evaluation.decision import Decision
from core.evaluation.splits import Split
from core.frozen import NO_SETTINGS, Settings
from core.lessons.questions import Question, Work
from core.methods import find_method
from core.naming import free_name
from core.response import Response
from core.simulation.world import World


@dataclass(frozen=True)
class Model:
    name: str = "Logistic"
    method: str = "logistic"
    terms: tuple[Term, ...] = ()
    options: Settings = NO_SETTINGS
    references: Settings = NO_SETTINGS  # The reference level of a predictor, where it is not the first.

    @property
    def predictors(self) -> tuple[str, ...]:
        return names_in(self.terms)


@dataclass(frozen=True)
class View:
    """What is on show: a tab, the result chosen in each tab, and the results' own settings."""

    tab: str = "data"
    results: Settings = NO_SETTINGS
    settings: Settings = NO_SETTINGS


@dataclass(frozen=True)
class ReportItem:
    """A result, of a model by name or in a whole state; or, if no result is named, the user's text alone."""

    result: str = ""
    model: str = ""  # The current model, if none is named.
    settings: Settings = NO_SETTINGS
    text: str = ""
    state: "Project | None" = None  # Kept if it was added during a lesson, whose next step replaces the whole analysis.

    def __post_init__(self) -> None:
        if self.state is not None and (self.state.lesson or self.state.report):
            raise ValueError("A result in a report cannot hold a lesson or a report of its own.")


@dataclass(frozen=True)
class LessonStep:
    title: str
    state: "Project"  # What the window is set to. The figures in the text are computed from it.
    text: str = ""
    task: str = ""  # Something to do on screen.
    questions: tuple[Question, ...] = ()
    matrix: bool = False  # The handout prints the confusion matrix too.

    def __post_init__(self) -> None:
        if self.state.lesson is not None:
            raise ValueError("A step cannot hold a lesson of its own.")


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]
    summary: str = ""
    position: int = 0
    # The panel shows the editing tools for a draft. A handout cannot be edited, since the editor shows the answers.
    edition: Literal["bundled", "draft", "handout"] = "draft"

    def __post_init__(self) -> None:
        if not 0 <= self.position < len(self.steps):
            raise ValueError("A lesson must be at one of its steps.")

    @property
    def step(self) -> LessonStep:
        return self.steps[self.position]


@dataclass(frozen=True)
class Project:
    data: Dataset
    steps: tuple[Step, ...] = ()
    response: Response = Response()
    models: tuple[Model, ...] = (Model(),)
    current: str = ""  # The name of the model on show; the first, if none has it.
    split: Split = Split()
    decision: Decision = Decision()
    view: View = View()
    report: tuple[ReportItem, ...] | None = None  # None stands for the standard report.
    world: World | None = None  # What `data` was drawn from, if it is simulated.
    lesson: Lesson | None = None
    work: Work = Work()

    @property
    def model(self) -> Model:
        return next((model for model in self.models if model.name == self.current), self.models[0])

    def with_response(self, **changes: Any) -> "Project":
        return replace(self, response=replace(self.response, **changes))

    def with_split(self, **changes: Any) -> "Project":
        return replace(self, split=replace(self.split, **changes))

    def with_decision(self, **changes: Any) -> "Project":
        return replace(self, decision=replace(self.decision, **changes))

    def with_threshold(self, threshold: float) -> "Project":
        return self.with_decision(threshold=min(1.0, max(0.0, float(threshold))))

    def flipped_to(self, event: str) -> "Project":
        """The other class as the event. The threshold is mirrored, so that cases keep their predictions."""
        return self.with_response(event=event).with_threshold(round(1 - self.decision.threshold, 12))

    def with_setting(self, key: str, value: Any) -> "Project":
        return replace(self, view=replace(self.view, settings=self.view.settings | {key: value}))

    def showing(self, tab: str, result: str = "") -> "Project":
        results = self.view.results | {tab: result} if result else self.view.results
        return replace(self, view=replace(self.view, tab=tab, results=results))

    def with_step(self, step: Step) -> "Project":
        return replace(self, steps=(*self.steps, step))

    def without_step(self, index: int) -> "Project":
        return replace(self, steps=self.steps[:index] + self.steps[index + 1 :])

    def with_model(self, **changes: Any) -> "Project":
        """Change the current model."""
        old = self.model
        new = replace(old, **changes)
        report = self.report and tuple(replace(i, model=new.name) if i.model == old.name else i for i in self.report)
        return replace(self, models=tuple(new if m is old else m for m in self.models), current=new.name, report=report)

    def with_option(self, option: str, value: Any) -> "Project":
        return self.with_model(options=self.model.options | {option: value})

    def with_method(self, method: str) -> "Project":
        """Switch the current model's method, and its name too unless the user chose that."""
        name = self.model.name
        if method != self.model.method and name.rstrip("0123456789 ") == find_method(self.model.method).short_label:
            name = self.unused_name(find_method(method).short_label)
        return self.with_model(method=method, name=name)

    def with_term(self, term: Term) -> "Project":
        return self if term in self.model.terms else self.with_model(terms=(*self.model.terms, term))

    def without_predictor(self, name: str) -> "Project":
        return self.with_model(terms=tuple(term for term in self.model.terms if name not in term))

    def adding_model(self, model: Model) -> "Project":
        added = replace(model, name=self.unused_name(model.name))
        return replace(self, models=(*self.models, added), current=added.name)

    def without_model(self, name: str) -> "Project":
        models = tuple(model for model in self.models if model.name != name)
        return replace(self, models=models) if models else self

    def unused_name(self, wanted: str) -> str:
        return free_name(wanted, lambda name: any(model.name == name for model in self.models), " ")

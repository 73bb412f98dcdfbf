"""The stages from a project to its scores. Each is computed on demand and cached under its frozen inputs.

dataset -> prepared data -> design -> fit -> scores (training, held out) -> + Decision -> confusion
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.cache import Cache
from core.data.dataset import Dataset
from core.data.preparation import trace
from core.data_stages import DataStages, Scope
from core.design import Completeness, Design, build_design, check_terms, find_complete
from core.evaluation.scores import Ranking, Scores, rank, tally
from core.evaluation.splits import Fold, Judge, make_folds
from core.evaluation.validation import cross_validate, score_table, score_test_rows
from core.frozen import Settings
from core.lazy import cached_property
from core.leakage import leakage_notes
from core.methods import find_method
from core.methods.contract import Fit, Method
from core.methods.fitting import fit_method
from core.notes import Note, Refusal
from core.progress import report
from core.project import Model, Project
from core.response import lost_class_notes, read_classes, read_weights, weight_notes

Rows = Literal["training", "judged"]


class Analysis(DataStages):
    """One model of one project."""

    def __init__(
        self, project: Project, cache: Cache | None = None, model: Model | None = None, require: tuple[str, ...] = ()
    ) -> None:
        super().__init__(project, cache)
        self.model = model or project.model
        self._require = require

    def of(self, model: Model, require: tuple[str, ...] = ()) -> "Analysis":
        """Another model on the same data. Rows that lack a `require`d column are left out, so models can share rows."""
        other = Analysis(self.project, self.cache, model, require)
        other._held = self._held
        return other

    def uncorrected(self) -> "Analysis":
        """The same, without the correction to a population's shares."""
        other = self.of(self.model, self._require)
        other.project = self.project.with_decision(population=None)
        return other

    def inputs(self, scope: Scope) -> Hashable:
        if scope in ("data", "response"):
            return super().inputs(scope)
        if scope == "design":
            return self.inputs("response"), self.model.terms, self.model.references, self._also_required
        if scope == "fit":
            return self.inputs("design"), self.model.method, self.settings
        if scope == "judged" and self.validates:
            # A test file can have gaps in a required column that has none in the training data.
            return self.inputs("training"), self.project.split, self.project.split.test and self._require
        return self.inputs("fit"), self.project.decision.population

    # The model.

    @cached_property
    def method(self) -> Method:
        return find_method(self.model.method)

    @cached_property
    def settings(self) -> Settings:
        return self.method.settings(self.model.options)

    @cached_property
    def _also_required(self) -> tuple[str, ...]:
        split = self.project.split
        fold_column = (split.column,) if split.judge is Judge.FOLD_COLUMN else ()
        # Only columns with gaps change the rows. Leaving the rest out of the key lets more fits be shared.
        names = [name for name in (*self._require, *fold_column) if name not in self.model.predictors]
        return tuple(name for name in names if name in self.data and self.data[name].missing_count)

    @property
    def completeness(self) -> Completeness:
        def compute() -> Completeness:
            response = self.project.response
            name = self.classes.name
            check_terms(self.data, self.model.terms, response)
            return find_complete(self.data, (name, *self.model.predictors, response.weights, *self._also_required))

        return self.cached("design", "completeness", compute)

    @property
    def design(self) -> Design:
        def compute() -> Design:
            report("Preparing")
            complete = self.completeness.complete
            weights = self.weights - self.held_weights if self.project.split.holds_out else self.weights
            return self._build(self.data, weights * complete if self.completeness.missing else weights)

        return self.cached("design", "design", compute)

    def release_designs(self) -> None:
        """Let the matrices be freed, to make room for their successors. They are built again if anyone asks."""
        for inputs, key in list(self._held):
            if key == "design":
                self._held.pop((inputs, key), None)

    def _build(self, data: Dataset, weights: Floats) -> Design:
        return build_design(data, self.classes, self.project.response, self.model.terms, self.model.references, weights)

    @property
    def fit(self) -> Fit:
        def compute() -> Fit:
            design = self.design
            report("Fitting")
            return fit_method(self.method, design, self.settings)

        return self.cached("fit", "fit", compute)

    def predict(self, x: Floats) -> Floats:
        """The fit's probabilities for a design matrix, corrected to the population if its shares are given."""
        return self.corrected(self.fit.predict(x))

    def corrected(self, probabilities: Floats) -> Floats:
        return self.project.decision.corrected(probabilities, self.fit.classes, self.fit.priors)

    def classify(self, probabilities: Floats) -> Ints:
        shares = self.cached("design", "shares", lambda: self.design.shares)
        return self.project.decision.classify(probabilities, self.fit.classes, self.fit.event, shares)

    # The scores.

    @property
    def validates(self) -> bool:
        return self.project.split.judge is not Judge.TRAINING

    def scores(self, rows: Rows = "judged") -> Scores:
        """The scores on the training rows, or on the rows that the project is judged on."""
        return self.cached(rows, "scores", self._held_out if rows == "judged" and self.validates else self._training)

    def has_scores(self, rows: Rows) -> bool:
        return self.cache.has((self.inputs(rows), "scores"))

    def _training(self) -> Scores:
        fit, design = self.fit, self.design
        report("Scoring")
        probabilities = self.predict(design.x)
        return Scores(
            "training rows", fit.classes, fit.event, design.shares, probabilities, design.y, design.weights, design.rows
        )

    def _held_out(self) -> Scores:
        fit, design, split = self.fit, self.design, self.project.split
        if split.cross_validates:
            folds, notes = self.folds
            scores = cross_validate(design, folds, self._score_fold, split.describe(len(folds)), fit.notes)
            return replace(scores, notes=(*notes, *scores.notes))
        data, response = self.judged_data, self.project.response
        if split.holds_out:
            truth, weights = self.classes, self.held_weights
        else:
            truth = read_classes(data, replace(response, order=()))
            weights = np.nan_to_num(read_weights(data, response.weights if response.weights in data else ""))
        if others := [name for name in self._require if name not in self.model.predictors]:
            weights = weights * find_complete(data, others).complete
        scores = score_test_rows(fit, design, data, truth, weights, split.describe())
        return replace(scores, probabilities=self.corrected(scores.probabilities))

    @property
    def judged_data(self) -> Dataset:
        """The table that the rows of the judged scores refer to."""
        return self._test_file[0] if self.project.split.judge is Judge.FILE else self.data

    @property
    def judged_source_rows(self) -> Ints | None:
        return self._test_file[1] if self.project.split.judge is Judge.FILE else self.source_rows

    @property
    def _test_file(self) -> tuple[Dataset, Ints | None]:
        return self.test_file((self.project.response.column, *self.model.predictors, *self._require))

    @property
    def folds(self) -> tuple[list[Fold], tuple[Note, ...]]:
        split = self.project.split
        return self.cached("design", ("folds", split), lambda: make_folds(split, self.design, self.data))

    def fit_without(self, fold: Fold) -> tuple[Fit, Design | Dataset]:
        """The fit to the rest, and the fold's own rows: as a table, if that fit does not share the design's columns."""
        design, data = self.design, self.data
        held_rows = design.rows[fold.positions]
        relearns = any(step.learns for step in trace(self.project.steps, self.model.predictors)[0])
        if not relearns and not self._takes_a_level(fold):
            rest = design.without(fold.positions, fold.weights)
            assert rest.removed is not None
            return fit_method(self.method, rest, self.settings, self.fit), rest.removed
        held = np.bincount(held_rows, fold.weights, data.rows).astype(float)
        if relearns:
            data = self.relearned_without(held)
        weights = np.bincount(design.rows, design.weights, data.rows) - held
        fit = fit_method(self.method, self._build(data, weights), self.settings)
        return fit, data.select(self.model.predictors).take(held_rows)

    def _takes_a_level(self, fold: Fold) -> bool:
        """Whether holding out the fold leaves some class or level with no training rows."""
        design = self.design
        columns = [self.classes, *(self.data[v.name] for v in design.encoding.variables if v.levels)]
        totals = self.cached(
            "design", "level totals", lambda: [np.bincount(c.values[design.rows], design.weights) for c in columns]
        )
        held_rows = design.rows[fold.positions]
        held = [np.bincount(c.values[held_rows], fold.weights, len(t)) for c, t in zip(columns, totals, strict=True)]
        return any(((part > 0) & (part >= total * (1 - 1e-9))).any() for part, total in zip(held, totals, strict=True))

    def _score_fold(self, fold: Fold) -> tuple[Fit, Floats, dict[str, Ints]]:
        fit, held = self.fit_without(fold)
        probabilities, obstacles = (fit.predict(held.x), {}) if isinstance(held, Design) else score_table(fit, held)
        return fit, self.project.decision.corrected(probabilities, fit.classes, fit.priors), obstacles

    def ranking(self, rows: Rows = "judged", against_rest: int | None = None) -> Ranking:
        """The scores of the event, or of another class, in order."""
        scores = self.scores(rows)
        code = scores.event if against_rest is None else against_rest
        return self.cached(
            rows, ("ranking", code), lambda: rank(scores.probabilities[:, code], scores.truth == code, scores.weights)
        )

    def confusion(self, rows: Rows = "judged") -> Floats:
        """Weights indexed [predicted, truth] under the project's decision. Its cost does not grow with the rows."""
        scores, decision = self.scores(rows), self.project.decision
        if len(scores.classes) == 2:
            matrix = np.reshape(self.ranking(rows).counts(decision.threshold), (2, 2))
            return matrix if scores.event == 1 else matrix[::-1, ::-1]
        return self.cached(
            rows,
            ("confusion", decision.costs),
            lambda: tally(self.classify(scores.probabilities), scores.truth, scores.weights, len(scores.classes)),
        )

    def notes(self, rows: Rows = "judged") -> list[Note]:
        """Everything that the user should know about this model, up to and including any refusal."""
        notes = [note for outcome in self.prepared.outcomes for note in outcome.notes if note.level != "info"]
        try:
            notes += self.completeness.notes(self.model.predictors)
            notes += self.cached("design", "response notes", self._response_notes)
            notes += self.cached("design", "leakage", lambda: leakage_notes(self.design, self.data))
            notes += self.fit.notes
            notes += self.scores(rows).notes
            if rows == "judged" and self.judged_data is not self.data:
                notes += self.judged_data.notes
        except Refusal as refusal:
            notes.append(refusal.note)
        return notes

    def _response_notes(self) -> list[Note]:
        design = self.design
        return [*lost_class_notes(self.classes, design.classes), *weight_notes(self.project.response, design.weights)]

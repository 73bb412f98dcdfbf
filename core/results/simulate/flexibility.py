"""Training and test error as KNN grows more flexible, above the floor that the Bayes error sets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.blocks import Block, Controls, Text
from core.figures import Axis, Figure, Layer, Line, Rule, Stroke, log_axis, series_color
from core.methods.knn import METHOD as KNN
from core.methods.knn import K, NearestNeighbours, best_k
from core.notes import Action
from core.plotting.boundaries import Classifier
from core.plotting.truth import BAYES_COLOR
from core.results.contract import Tab, result
from core.results.simulate.settings import study_controls
from core.simulation.errors import fresh_sample, has_world, world_codes, world_matrix, world_of

_KS = np.array([1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 39, 49, 63, 79, 99])  # Odd, so that two classes cannot tie.
_MOST_ROWS = 5_000  # Of the training rows to score at every K.


def error_curves(analysis: Analysis) -> tuple[Ints, Floats, Floats]:
    """Values of K, with the training and the test error of KNN on the current model's predictors at each."""
    knn = analysis.of(replace(analysis.model, method=KNN.id, options=analysis.model.options | {K.id: 1}))

    def compute() -> tuple[Ints, Floats, Floats]:
        fit, design, fresh = knn.fit, knn.design, fresh_sample(knn)
        assert isinstance(fit, NearestNeighbours)
        ks, rule, rows = (
            _KS[: max(1, np.searchsorted(_KS, design.total / 2))],
            Classifier.of(knn),
            slice(None, None, len(design.y) // _MOST_ROWS + 1),
        )

        def predict(x: Floats) -> Ints:
            shares = fit.vote_shares(x, ks)
            return rule.classify(knn.corrected(shares.reshape(-1, len(fit.classes))).reshape(shares.shape)).T

        training = np.average(predict(design.x[rows]) != design.y[rows], axis=1, weights=design.weights[rows])
        predicted = np.array(world_codes(knn))[predict(world_matrix(knn, fresh.points))]
        return ks, training, np.array([fresh.error(each) for each in predicted])

    return knn.cached("training", ("error curves", analysis.project.decision), compute)


@result("flexibility", "Flexibility", Tab.SIMULATE, 50, applies=has_world)
def flexibility(analysis: Analysis) -> Iterator[Block]:
    yield Controls(study_controls(world_of(analysis.project)))
    ks, training, test = error_curves(analysis)
    x, bayes = np.log10(1 / ks), fresh_sample(analysis).bayes
    yield Text(
        f"With K = 1, KNN has a training error of {wording.percent(training[0])} and a test error of "
        f"{wording.percent(test[0])}. The test error is least at K = {best_k(ks, test)}, "
        f"where it is {wording.percent(test.min())}.",
        "lead",
    )

    def hover(across: float, _: float) -> str:
        at = np.abs(x - across).argmin()
        return f"K = {ks[at]}\nTraining error {wording.percent(training[at])}\nTest error {wording.percent(test[at])}"

    def use(stroke: Stroke) -> Action:
        k = int(ks[np.abs(x - stroke.x).argmin()])
        return Action(f"Use K = {k}", lambda project: project.with_method(KNN.id).with_option(K.id, k))

    layers: list[Layer] = [
        Line(x, training, color=series_color(1), width=2.4, label="Training error"),
        Line(x, test, color=series_color(2), width=2.4, label="Test error"),
        Line([x[-1], x[0]], [bayes, bayes], color=BAYES_COLOR, dash="dashed", label="Bayes error"),
    ]
    if analysis.method is KNN and (k := analysis.settings[K.id]):
        layers.append(Rule("x", -np.log10(k), dash="dotted", text=f"K = {k}"))
    yield Figure(
        "The error of KNN against its flexibility",
        log_axis("1/K", 1 / ks[-1], 1),
        Axis("Error", percent=True),
        layers,
        caption="Fewer neighbours, to the right, make a more flexible fit. Click to use KNN with that K.",
        height=300,
        hover=hover,
        click=use,
    )

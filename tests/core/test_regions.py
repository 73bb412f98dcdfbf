"""Decision regions, held to the boundaries that the methods have in closed form."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import chi2

from core.analysis import Analysis
from core.blocks import Controls, Field
from core.cache import Cache
from core.cases import current_case, reset_case, set_case
from core.evaluation.splits import Judge
from core.figures import Handle, Image, Line, Points, Rule, Stroke, class_color
from core.methods import all_methods
from core.notes import Note
from core.plotting.clouds import MOST_POINTS
from core.plotting.rows import MOST_RINGS
from core.response import Response
from core.results import find_result, results_for
from core.samples import sample_data
from tests.helpers import blocks_of, figures_in, project_of, table

DEFAULT, PENGUINS = sample_data("Default"), sample_data("penguins")
BILLS = ["bill_length_mm", "bill_depth_mm"]


def regions(project, result="regions"):
    (figure,) = figures_in(blocks_of(project, result))
    return figure


def layer(figure, label):
    return next(each for each in figure.layers if each.label == label)


def boundary(figure):
    points = np.column_stack([layer(figure, "Boundary").x, layer(figure, "Boundary").y])
    return points[~np.isnan(points).any(axis=1)]


def color_at(figure, x, y):
    image = figure.layers[0]
    rows, columns, _ = image.pixels.shape
    row, column = int(np.interp(y, image.y, [0, rows])), int(np.interp(x, image.x, [0, columns]))
    return "#" + bytes(image.pixels[row, column, :3]).hex()


def fields(project, result):
    items = [item for block in blocks_of(project, result) if isinstance(block, Controls) for item in block.items]
    return {item.option.id: item for item in items if isinstance(item, Field)}


def gaussian_scores(data, response, names, points, pooled):
    """Log posteriors up to a constant, from the textbook formula."""
    x, y = np.column_stack([data[name].values for name in names]), data[response].values
    groups = [x[(y == code) & ~np.isnan(x).any(axis=1)] for code in np.unique(y)]
    shared = sum(np.cov(g.T) * (len(g) - 1) for g in groups) / sum(len(g) - 1 for g in groups)
    scores = []
    for group in groups:
        covariance, gaps = shared if pooled else np.cov(group.T), points - group.mean(axis=0)
        distances = np.vecdot(gaps @ np.linalg.inv(covariance), gaps)
        scores.append(np.log(len(group)) - np.linalg.slogdet(covariance)[1] / 2 - distances / 2)
    return np.array(scores).T


@pytest.mark.parametrize("threshold", [0.5, 0.2, 0.001])
@pytest.mark.parametrize("student", ["No", "Yes"])
def test_logistic_boundary_is_the_line_where_the_log_odds_meet_the_threshold(threshold, student):
    project = project_of(DEFAULT, "default", ["student", "balance", "income"]).with_threshold(threshold)
    figure = regions(set_case({"student": student})(project))
    assert (figure.x.label, figure.y.label) == ("balance", "income")
    assert f"student = {student}" in figure.caption
    log_odds = -10.869045 - 0.646776 * (student == "Yes") + boundary(figure) @ [5.736505e-3, 3.033450e-6]
    assert len(log_odds) > 100
    assert log_odds == pytest.approx(logit(threshold), abs=1e-4)
    edge = boundary(figure)[50]
    assert [color_at(figure, edge[0] + step, edge[1]) for step in (-30, 30)] == [class_color(0), class_color(1)]


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_three_classes_meet_where_the_two_best_scores_tie_and_no_line_is_doubled(method):
    points = boundary(regions(project_of(PENGUINS, "species", BILLS, method).with_setting("regions.x", BILLS[0])))
    scores = gaussian_scores(PENGUINS, "species", BILLS, points, pooled=method == "lda")
    gaps = np.diff(np.sort(scores)[:, -2:])
    assert np.quantile(gaps, 0.98) < 0.005
    assert gaps.max() < 0.5  # Within a cell of the point where all three meet.
    assert set(scores.argmin(axis=1)) == {0, 1, 2}
    assert len(np.unique(points.round(6), axis=0)) > 0.98 * len(points)


def test_costs_move_the_boundary_to_where_expected_costs_tie():
    project = project_of(PENGUINS, "species", BILLS, "lda").with_setting("regions.x", BILLS[0])
    points = boundary(regions(project.with_decision(costs=(("Adelie", "Chinstrap", 20.0),))))
    odds = np.exp(gaussian_scores(PENGUINS, "species", BILLS, points, pooled=True))
    costs = np.sort(odds / odds.sum(axis=1, keepdims=True) @ np.array([[0, 20, 1], [1, 0, 1], [1, 1, 0]]).T)
    assert np.median(costs[:, 1] - costs[:, 0]) < 0.005
    assert np.quantile(costs[:, 1] - costs[:, 0], 0.97) < 0.05


def test_one_neighbour_splits_two_rows_along_their_bisector():
    data = table(y=["a", "b"], u=[0, 2], v=[0, 1])
    project = project_of(data, "y", ["u", "v"], "knn", k=1, standardize=False).with_setting("regions.x", "u")
    assert boundary(regions(project)) @ [2, 1] == pytest.approx(2.5, abs=0.02)


@pytest.mark.parametrize("references", [{}, {"student": "Yes"}])
def test_a_categorical_axis_has_a_cut_in_each_lane(references):
    project = project_of(DEFAULT, "default", ["student", "balance"])
    figure = regions(project.with_model(references=project.model.references | references))
    points = boundary(figure)
    for position, level in figure.y.ticks:
        in_lane = points[np.abs(points[:, 1] - position) <= 0.4999 + 1e-9]
        cut = (10.749496 + 0.714878 * (level == "Yes")) / 5.738104e-3
        assert len(in_lane) >= 2
        assert in_lane[:, 0] == pytest.approx(cut, abs=0.01)


@pytest.mark.parametrize("event", ["Yes", "No"])
def test_one_predictor_gives_the_curve_with_a_threshold_to_drag(event):
    project = project_of(DEFAULT, Response("default", event=event), ["balance"])
    rule = next(each for each in regions(project).layers if isinstance(each, Rule))
    figure, sign = regions(rule.drag(0.2)(project)), 1 if event == "Yes" else -1
    curve = next(each for each in figure.layers if isinstance(each, Line) and not each.label)
    assert curve.y == pytest.approx(expit(sign * (-10.651331 + 5.498917e-3 * curve.x)), abs=1e-6)
    assert boundary(figure)[:, 0] == pytest.approx((sign * logit(0.2) + 10.651331) / 5.498917e-3, abs=0.01)
    assert "P(Yes) = 0.586" in figure.hover(2000, 0.3)


def test_rings_are_the_mistakes_and_the_rare_class_is_on_top():
    figure = regions(project_of(DEFAULT, "default", ["student", "balance"], "lda"))
    assert len(layer(figure, "Mistake").x) == 252 + 23
    assert "the 275 mistakes (training rows)" in figure.caption
    assert [len(each.x) for each in figure.layers if isinstance(each, Points) and not each.label] == [9667, 333]


def test_test_rows_are_drawn_even_outside_the_training_range():
    data = table(y=list("abaabbab") * 5, x=np.arange(40.0) ** 3)
    project = project_of(data, "y", ["x"]).with_split(judge=Judge.FILE, test=table(y=["a", "b"], x=[1e6, 1e6]))
    figure = regions(project.with_setting("regions.rows", "judged"))
    assert list(layer(figure, "Mistake").x) == [1e6]
    assert "the 1 mistake (the test file" in figure.caption


def test_many_rows_become_an_image_that_a_threshold_drag_reuses_and_a_zoom_opens_up():
    random = np.random.default_rng(1)
    u, v = random.normal(size=(2, 2 * MOST_POINTS))
    project = project_of(table(y=1.0 * (u + random.normal(size=len(u)) > 0), u=u, v=v), "y", ["u", "v"], "lda")
    cache = Cache()
    before, after = (
        figures_in(find_result("regions").blocks(Analysis(project.with_threshold(t), cache)))[0] for t in (0.5, 0.3)
    )
    new = [each for each in after.layers if each not in before.layers]
    assert [(type(each), each.label) for each in new] == [(Image, ""), (Points, "Mistake"), (Line, "Boundary")]
    assert sum(isinstance(each, Image) for each in after.layers) == 2
    assert len(new[1].x) == MOST_RINGS
    assert "picked at random" in after.caption
    close = regions(before.zoom(((0, 0.5), (0, 0.5)))(project).with_setting("regions.ellipses", False))
    drawn = sum(len(each.x) for each in close.layers if isinstance(each, Points) and not each.label)
    assert drawn == np.count_nonzero((u >= 0) & (u <= 0.5) & (v >= 0) & (v <= 0.5))
    assert close.layers[0].x == pytest.approx((0, 0.5), abs=0.01)


def test_ellipses_hold_95_percent_of_each_fitted_class():
    figure = regions(project_of(PENGUINS, "species", BILLS[::-1], "qda").with_setting("regions.x", BILLS[0]))
    x = np.column_stack([PENGUINS[name].values for name in BILLS])
    outlines = [each for each in figure.layers if isinstance(each, Line) and each.dash == "dashed"]
    assert len(outlines) == 3
    for code, outline in enumerate(outlines):
        group = x[(PENGUINS["species"].values == code) & ~np.isnan(x[:, 0])]
        gaps = np.column_stack([outline.x, outline.y]) - group.mean(axis=0)
        assert np.vecdot(gaps @ np.linalg.inv(np.cov(group.T)), gaps) == pytest.approx(chi2.ppf(0.95, 2))


def test_the_discriminant_plane_predicts_each_row_as_the_model_does():
    project = project_of(PENGUINS, "species", [*BILLS, "body_mass_g"], "lda")
    figure, analysis = regions(project, "discriminants"), Analysis(project)
    x = analysis.design.x[::20]
    for place, probabilities in zip(analysis.fit.project(x), analysis.predict(x), strict=True):
        read = [float(line.split(" = ")[1]) for line in figure.hover(*place).splitlines()[1:4]]
        assert read == pytest.approx(probabilities, abs=0.002)


def test_the_case_starts_typical_and_follows_a_click():
    project = project_of(DEFAULT, "default", ["student", "balance"]).with_setting("regions.show_case", True)
    typical = {"student": "No", "balance": np.median(DEFAULT["balance"].values)}
    assert dict(current_case(Analysis(project)).values) == typical
    moved = regions(project).click(Stroke(1500.04, 0.8, None, (1, 1))).edit(project)
    assert dict(current_case(Analysis(moved)).values) == {"student": "Yes", "balance": 1500}
    assert [(each.x, each.y) for each in regions(moved).layers if isinstance(each, Handle)] == [(1500, 1)]
    assert dict(current_case(Analysis(reset_case(moved))).values) == typical
    assert dict(current_case(Analysis(set_case({"student": "?", "balance": "x"})(project))).values) == typical


def test_hundreds_of_held_predictors_need_few_inputs():
    random = np.random.default_rng(2)
    data = table(y=["a", "b"] * 200, **{f"v{j}": random.normal(size=400) for j in range(200)})
    project = project_of(data, "y", data.names[1:], "lda").with_setting("regions.x", "v0")
    project = project.with_setting("regions.y", "v1")
    project = fields(project, "regions")["predictor"].edit("v150")(project)
    assert len(fields(project, "regions")) < 12
    assert "Held at v150 = 2.5," in regions(fields(project, "regions")["v150"].edit(2.5)(project)).caption


def test_models_side_by_side_share_axes_and_one_that_is_refused_says_why():
    project = project_of(DEFAULT, "default", ["balance", "income"], "lda")
    project = project.adding_model(replace(project.model, name="Short", method="logistic", terms=(("balance",),)))
    project = project.adding_model(replace(project.model, name="Bad", method="ordinal"))
    blocks = blocks_of(project, "compare-regions")
    both, short = figures_in(blocks)
    assert (both.x, both.y, short.title) == (short.x, short.y, "Short (without income)")
    assert short.layers[-1].x == pytest.approx(10.651331 / 5.498917e-3, abs=0.01)
    assert sum(isinstance(block, Note) for block in blocks) == 1


def _hard_tables():
    random = np.random.default_rng(3)
    y, noise = np.tile([0.0, 1.0], 20), random.normal(size=(2, 40))
    u, g = y + noise[0], list("ppqqr") * 8
    yield table(y=y, u=u * 1e-12, v=1e12 + 1e3 * noise[1])
    yield table(y=y, u=y + noise[0] / 100, v=noise[1])
    yield table(y=y, u=u, v=np.ones(40))
    yield table(y=y, u=np.where(noise[1] > 1, np.nan, u), v=["only"] * 40)
    yield table(y=y, u=g, v=list("stt") * 13 + [None])
    yield table(y=np.arange(40.0) % 4, u=np.append(u[1:], 1e9), v=g)


@pytest.mark.parametrize("method", [method.id for method in all_methods()])
def test_every_view_of_hard_data_draws_or_says_why_not(method):
    drawn = 0
    for data in _hard_tables():
        for terms in (["u", "v"], ["v"]):
            project = project_of(data, "y", terms, method).with_setting("regions.show_case", True)
            analysis = Analysis(project.with_threshold(float(len(terms) - 1)))
            for result in results_for(analysis, "regions"):
                blocks = result.blocks(analysis)
                assert figures_in(blocks) or isinstance(blocks[-1], Note)
                for figure in figures_in(blocks):
                    drawn += 1
                    assert "nan" not in figure.caption + figure.title
                    assert not figure.hover or "nan" not in figure.hover(figure.x.span[0], 0.5)
    assert drawn


def test_a_case_that_overflows_is_refused_with_a_way_back():
    project = project_of(DEFAULT, "default", ["balance", "income", ("balance", "income")], "qda")
    far = set_case({"balance": 1e99, "income": 1e99})(project).with_setting("regions.show_case", True)
    note = blocks_of(far, "regions")[-1]
    assert "too far from the training rows" in note.text
    assert len(boundary(regions(note.fixes[0].edit(far))))

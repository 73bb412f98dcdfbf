"""Worlds against closed forms and scipy, and the simulator's results on awkward projects."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from core.analysis import Analysis
from core.data.steps import Rename, Transform
from core.figures import Figure
from core.notes import Note, Refusal
from core.progress import Cancelled, Monitor, monitored
from core.results import find_result, results_for
from core.results.simulate.flexibility import error_curves
from core.simulation import repeats
from core.simulation.errors import errors
from core.simulation.painting import Sample
from core.simulation.presets import PRESETS, preset_world
from core.simulation.projects import simulated_project, with_world
from core.simulation.sampling import class_sizes, draw_class, draw_sample, scale_matrix
from core.simulation.truth import bayes_cuts, bayes_error, log_joint, posterior, true_log_odds
from core.simulation.world import Group, World
from core.storage.codec import Malformed, from_plain, to_plain
from core.storage.new_data import with_data
from core.storage.project_file import load_project, save_project
from tests.helpers import blocks_of

normal = stats.norm.cdf


def test_unit_normals_have_the_textbook_bayes_error_and_boundary():
    world = preset_world("two-normals")
    assert f"{bayes_error(world):.2%}" == "10.56%"
    assert bayes_cuts(world).tolist() == [0]
    assert bayes_cuts(world.with_prior(0, 0.3)) == pytest.approx([np.log(0.3 / 0.7) / 2.5], abs=1e-6)


@pytest.mark.parametrize("preset", ["two-normals", "linear", "separated", "rare"])
@pytest.mark.parametrize("prior", [0.5, 0.2, 0.01])
def test_the_bayes_error_of_equal_covariances_is_the_closed_form(preset, prior):
    world = preset_world(preset).with_prior(1, prior)
    gap = np.subtract(world.groups[1].mean, world.groups[0].mean)[: world.dimensions]
    distance = np.sqrt(gap @ np.linalg.solve(scale_matrix(world.groups[0], world.dimensions), gap))
    shift = np.log(prior / (1 - prior)) / distance
    exact = (1 - prior) * normal(shift - distance / 2) + prior * normal(-shift - distance / 2)
    assert bayes_error(world) == pytest.approx(exact, abs=3e-5)


def test_the_bayes_error_of_other_shapes_is_the_closed_form():
    heavy = preset_world("heavy-tails")
    assert bayes_error(heavy) == pytest.approx(stats.t.sf(np.hypot(1, 0.4), 3), abs=3e-5)
    assert bayes_error(replace(heavy, dimensions=1)) == pytest.approx(stats.t.sf(1, 3), abs=3e-5)
    assert bayes_error(preset_world("two-normals", classes=4)) == pytest.approx(1.5 * normal(-1.25), abs=3e-5)
    # A narrow class inside a wide one: the boundary is a circle.
    nested = World("linear", (Group(spread=(0.1, 0.1)), Group(spread=(5, 5))), (0.5, 0.5))
    square = 2 * np.log(25 / 0.01) / (1 / 0.01 - 1 / 25)
    assert bayes_error(nested) == pytest.approx((np.exp(-square / 0.02) + 1 - np.exp(-square / 50)) / 2, abs=3e-5)


def test_the_bayes_error_of_a_mixture_agrees_with_a_fine_grid():
    world, x = preset_world("wiggly", classes=3), np.linspace(-9, 9, 361)
    joint = np.exp(log_joint(world, np.stack(np.meshgrid(x, x), axis=-1).reshape(-1, 2))).reshape(361, 361, 3)
    assert bayes_error(world) == pytest.approx(
        1 - integrate.trapezoid(integrate.trapezoid(joint.max(2), x), x), abs=1e-4
    )


def test_densities_are_scipys():
    points = np.random.default_rng(0).normal(0, 3, (20, 2))
    world = preset_world("quadratic", priors=(0.3, 0.7))
    mean, covariance = world.groups[1].mean, [[0.64, -0.528], [-0.528, 1.21]]
    for tails, law in {
        "normal": stats.multivariate_normal(mean, covariance),
        "heavy": stats.multivariate_t(mean, covariance, df=3),
    }.items():
        assert log_joint(replace(world, tails=tails), points)[:, 1] == pytest.approx(np.log(0.7) + law.logpdf(points))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_bayes_rule_errs_on_a_large_sample_as_often_as_it_should(preset):
    project = simulated_project(preset, classes=3, rows=100_000)
    sample, expected = Sample.of(project), bayes_error(project.world)
    observed = np.mean(posterior(project.world, sample.points).argmax(axis=1) != sample.codes)
    assert observed == pytest.approx(expected, abs=4 * np.sqrt(expected / 100_000))


def test_a_seed_gives_everyone_the_same_sample_and_a_larger_one_keeps_its_rows():
    world = preset_world("two-normals")
    assert draw_sample(world)["x1"].values[[0, 39]] == pytest.approx([-1.6866638635, 0.0702211914], abs=1e-9)
    for preset in ("heavy-tails", "wiggly"):
        world = preset_world(preset)
        assert draw_class(world, 1, 500)[:20] == pytest.approx(draw_class(world, 1, 20))
        assert not np.allclose(draw_class(world, 1, 20), draw_class(replace(world, seed=2), 1, 20))


def test_priors_share_out_the_rows_and_no_class_is_absent():
    assert class_sizes(preset_world("rare")).tolist() == [380, 20]
    lopsided = preset_world("linear", classes=4, rows=8).with_prior(2, 0.999)
    assert lopsided.priors == pytest.approx([0.001, 0.001, 0.997, 0.001])
    assert class_sizes(lopsided).tolist() == [2, 2, 2, 2]
    assert lopsided.with_prior(2, 0.25).priors == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_the_test_error_of_a_line_is_the_closed_form(threshold):
    analysis = Analysis(
        simulated_project("two-normals", priors=(0.7, 0.3)).with_method("logistic").with_threshold(threshold)
    )
    cut = (np.log(threshold / (1 - threshold)) - analysis.fit.intercepts[0]) / analysis.fit.slopes[0, 0]
    found, sample = errors(analysis), Sample.of(analysis.project)
    assert found.test == pytest.approx(0.7 * normal(-1.25 - cut) + 0.3 * normal(cut - 1.25), abs=1e-3)
    assert found.training == pytest.approx(np.mean((sample.points[:, 0] > cut) != sample.codes))


def test_errors_do_not_depend_on_names_order_or_event():
    project = simulated_project("quadratic")
    expected = errors(Analysis(project))
    renamed = project.with_step(Rename("x1", "width")).with_model(terms=(("x2",), ("width",)))
    for other in (renamed, project.with_response(order=("B", "A")), project.with_response(event="A")):
        found = errors(Analysis(other))
        assert (found.training, found.test) == pytest.approx((expected.training, expected.test))


def test_a_model_that_cannot_score_the_whole_world_is_explained_and_mended():
    project = simulated_project().with_step(Transform("x1", "log", "log")).with_model(terms=(("log",), ("x2",)))
    shown = blocks_of(project, "truth")
    (note,) = (block for block in shown if isinstance(block, Note))
    assert "cannot score the whole world" in note.text
    assert any(isinstance(block, Figure) for block in shown)
    assert errors(Analysis(note.fixes[0].edit(project))) == errors(Analysis(simulated_project()))


def test_with_separated_classes_logistic_estimates_swing_and_ldas_hold_still():
    project = simulated_project("separated")
    analysis = Analysis(project)
    logistic, lda = (np.array(trials.values) for trials in repeats.coefficient_trials(analysis).values())
    unbounded = np.isnan(logistic[:, 0]).sum()
    assert 20 < unbounded < 90
    assert (np.nanstd(logistic, axis=0) > 2 * lda.std(axis=0)).all()
    assert true_log_odds(project.world) == pytest.approx([0, 3.4 / 0.85**2, 1.6 / 0.85**2])
    assert np.median(lda, axis=0) == pytest.approx(true_log_odds(project.world), abs=0.3)
    (note,) = (block for block in find_result("repeat-coefficients").blocks(analysis) if isinstance(block, Note))
    assert f"In {unbounded} of the 100 samples" in note.text


@pytest.mark.parametrize(
    ("preset", "better", "worse"),
    [
        ("linear", "LDA", "KNN-CV"),
        ("quadratic", "QDA", "LDA"),
        ("heavy-tails", "Logistic", "QDA"),
        ("wiggly", "KNN-CV", "QDA"),
    ],
)
def test_no_method_always_wins_and_none_beats_the_bayes_rule(preset, better, worse, monkeypatch):
    monkeypatch.setattr(repeats, "REPEATS", 15)
    project = simulated_project(preset)
    found = repeats.method_errors(Analysis(project))
    assert list(found) == ["Logistic", "Linear", "LDA", "QDA", "Naive Bayes", "KNN-1", "KNN-CV"]
    assert np.median(found[better]) < np.median(found[worse])
    assert min(values.min() for values in found.values()) >= bayes_error(project.world)


def test_repeats_can_be_cancelled_and_refuse_a_vast_sample():
    def cancel_after_three(_):
        monitor.cancelled = monitor.fraction >= 0.02

    monitor = Monitor()
    with monitored(monitor), pytest.raises(Cancelled):
        repeats.run_trials(simulated_project(), cancel_after_three)
    assert (monitor.label, monitor.fraction) == ("Repeating 100 times", 0.02)
    project = simulated_project(rows=50_000)
    assert blocks_of(project, "repeat")[-1].fixes[0].edit(project).data.rows == 1000


def test_the_flexibility_curves_are_the_errors_of_knn_itself():
    project = simulated_project("wiggly")
    ks, training, test = error_curves(Analysis(project.with_method("lda")))
    for at in (0, 6):
        found = errors(Analysis(project.with_option("k", int(ks[at]))))
        assert (training[at], test[at]) == (pytest.approx(found.training), pytest.approx(found.test, abs=0.005))


@pytest.mark.parametrize(("preset", "dimensions", "classes"), [("rare", 2, 4), ("wiggly", 1, 3), ("quadratic", 2, 2)])
def test_every_view_copes_with_the_smallest_sample(preset, dimensions, classes, monkeypatch):
    monkeypatch.setattr(repeats, "REPEATS", 3)
    project = simulated_project(preset, dimensions=dimensions, classes=classes, rows=8)
    for result in results_for(Analysis(project), "simulate"):
        assert any(isinstance(block, Figure) for block in blocks_of(project, result.id)), result.id


def test_models_follow_a_change_of_predictors_and_classes():
    project = simulated_project("separated").with_response(event="A")
    changed = with_world(project, preset_world("separated", classes=3, dimensions=1))
    assert (changed.model.method, changed.model.terms) == ("multinomial", (("x1",),))
    assert Analysis(changed).fit.classes == ("A", "B", "C")


def test_a_world_is_saved_checked_on_loading_and_dropped_with_its_data(tmp_path):
    project = simulated_project("wiggly", classes=3, seed=7)
    save_project(project, tmp_path / "world.clab")
    assert load_project(tmp_path / "world.clab").world == project.world
    plain = to_plain(project.world)
    flat = [plain["groups"][0] | {"spread": [0, 1]}, *plain["groups"][1:]]
    for fault in (
        {"rows": 10**9},
        {"priors": [0.5, 0.5]},
        {"priors": [float("nan"), 0.5, 0.5]},
        {"seed": -1},
        {"dimensions": 3},
        {"groups": flat},
    ):
        with pytest.raises(Malformed):
            from_plain(plain | fault, World)
    assert with_data(project, simulated_project().data).world is None
    with pytest.raises(Refusal, match="Did you mean “wiggly”"):
        simulated_project("wigly")

"""Measures, curves and thresholds against pROC, base R and scikit-learn, with tied scores and weights."""

import numpy as np
import pytest
from sklearn import metrics as sk

from core.analysis import Analysis
from core.evaluation import metrics
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep, average_precision, calibration, deciles
from core.evaluation.facts import score_facts
from core.evaluation.metrics import FLAGGED, METRICS, PRECISION, SENSITIVITY, SPECIFICITY, expected_cost
from core.evaluation.splits import Judge
from core.evaluation.thresholds import GOALS, break_even, choose_threshold, tried_on_others
from tests.evaluation_data import R, reference_project, tied_project
from tests.helpers import project_of, table

BY_ID = {metric.id: metric for metric in METRICS}


def assess(project):
    return Assessment(Analysis(project))


def test_values_and_intervals_match_r():
    assessment = assess(reference_project())
    assert {name: BY_ID[name].value(assessment) for name in R["values"]} == pytest.approx(R["values"])
    for name, interval in R["intervals"].items():
        assert BY_ID[name].interval(assessment) == pytest.approx(interval), name
    assert metrics.BRIER.error(assessment) == pytest.approx(R["brier_error"])
    assert metrics.GINI.interval(assessment) == pytest.approx(2 * np.array(R["intervals"]["auc"]) - 1)


@pytest.mark.parametrize("population", [None, ("c1", 0.15)])
@pytest.mark.parametrize("event", ["c0", "c1"])
def test_two_class_measures_match_scikit_learn(event, population):
    assessment = assess(tied_project(event=event).with_split(judge=Judge.FOLDS).with_decision(population=population))
    scores = assessment.scores
    truth, p, weights = scores.truth == scores.event, scores.probabilities[:, scores.event], scores.weights
    if population:
        weights = weights * (np.array([0.85, 0.15]) / np.bincount(scores.truth, weights))[scores.truth]
    on_labels = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "sensitivity": sk.recall_score,
        "precision": sk.precision_score,
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    on_scores = {"auc": sk.roc_auc_score, "brier": sk.brier_score_loss, "log_loss": sk.log_loss}
    expected = {name: measure(truth, p > 0.5, sample_weight=weights) for name, measure in on_labels.items()}
    expected |= {name: measure(truth, p, sample_weight=weights) for name, measure in on_scores.items()}
    expected["specificity"] = sk.recall_score(~truth, p <= 0.5, sample_weight=weights)
    expected["npv"] = sk.precision_score(~truth, p <= 0.5, sample_weight=weights)
    assert {name: BY_ID[name].value(assessment) for name in expected} == pytest.approx(expected)
    sweep = Sweep.of(assessment, scores.event)
    assert average_precision(sweep) == pytest.approx(sk.average_precision_score(truth, p, sample_weight=weights))
    false_rate, true_rate, _ = sk.roc_curve(truth, p, sample_weight=weights, drop_intermediate=False)
    matrices = sweep.matrices(sweep.thinned_cuts())[::-1]
    assert SENSITIVITY.of(matrices) == pytest.approx(true_rate)
    assert 1 - SPECIFICITY.of(matrices) == pytest.approx(false_rate)


def test_measures_of_several_classes_match_scikit_learn():
    assessment = assess(tied_project(classes=4))
    truth, p, weights = assessment.scores.truth, assessment.scores.probabilities, assessment.scores.weights
    predicted = p.argmax(axis=1)
    expected = {
        "balanced_accuracy": sk.balanced_accuracy_score(truth, predicted, sample_weight=weights),
        "f1": sk.f1_score(truth, predicted, average="macro", sample_weight=weights),
        "mcc": sk.matthews_corrcoef(truth, predicted, sample_weight=weights),
        "kappa": sk.cohen_kappa_score(truth, predicted, sample_weight=weights),
        "auc": sk.roc_auc_score(truth, p, multi_class="ovr", sample_weight=weights),
        "brier": sk.brier_score_loss(truth, p, sample_weight=weights),
        "log_loss": sk.log_loss(truth, p, sample_weight=weights),
    }
    assert {name: BY_ID[name].value(assessment) for name in expected} == pytest.approx(expected)
    precision = [PRECISION.of(assessment.against_rest(code)) for code in range(3)]
    assert precision == pytest.approx(
        sk.precision_score(truth, predicted, labels=[0, 1, 2], average=None, sample_weight=weights)
    )


def test_the_delta_method_gives_the_known_standard_errors():
    from statsmodels.stats.inter_rater import cohens_kappa

    assessment = assess(tied_project(classes=3))
    assert metrics.KAPPA.error(assessment) == pytest.approx(cohens_kappa(assessment.confusion).std_kappa)
    enriched = assess(tied_project().with_decision(population=("c1", 0.1), threshold=0.15))
    rates = np.array([SPECIFICITY.value(enriched), SENSITIVITY.value(enriched)])
    variance = np.array([0.9, 0.1]) ** 2 @ (rates * (1 - rates) / enriched.totals)
    assert metrics.ERROR.error(enriched) == pytest.approx(np.sqrt(variance))


def test_standard_errors_with_no_counterpart_in_r_match_the_spread_of_fresh_samples():
    random = np.random.default_rng(0)

    def draw():
        y = random.random(3000) < 0.3
        return y, y * 1.5 + random.normal(size=len(y))

    y, x = draw()
    analysis = Analysis(project_of(table(y=y, x=x), "y", ["x"]))
    measured = []
    for y, x in (draw() for _ in range(250)):
        p = analysis.predict(x[:, None])[:, 1]
        false_rate, true_rate, _ = sk.roc_curve(y, p)
        counted = (sk.balanced_accuracy_score, sk.f1_score, sk.matthews_corrcoef)
        measured.append([*(measure(y, p > 0.5) for measure in counted), (true_rate - false_rate).max()])
    ours = [m.error(Assessment(analysis)) for m in (metrics.BALANCED_ACCURACY, metrics.F1, metrics.MCC, metrics.KS)]
    assert ours == pytest.approx(np.std(measured, axis=0), rel=0.12)


def test_what_is_undefined_is_none_and_whole_counts_are_ints():
    facts = score_facts(Analysis(tied_project().with_threshold(1)), "training")
    assert facts["precision"] is None
    assert facts["mcc"] is None
    assert facts["error"] == facts["baseline_error"]
    assert facts["confusion"]["c1"] == {"c0": 0, "c1": 0}
    assert type(facts["rows"]) is int


def test_linear_scores_outside_the_unit_interval_are_not_clipped():
    x, y = np.array([0, 1, 2, 3, 4, 30.0]), np.array([0, 0, 1, 0, 1, 1])
    assessment = assess(project_of(table(x=x, y=y), "y", ["x"], "linear"))
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    assert fitted.max() > 1
    assert metrics.BRIER.value(assessment) == pytest.approx(np.mean((fitted - y) ** 2))
    assert calibration(Sweep.of(assessment, 1), 10, False).cases.sum() == 6
    assert choose_threshold(assessment, GOALS["flagged"], 0.0) is None


def test_calibration_matches_r():
    sweep = Sweep.of(assess(reference_project()), 1)
    binned = calibration(sweep, 5, equal_counts=False)
    for name, expected in R["calibration"].items():
        assert getattr(binned, name) == pytest.approx(expected), name


def test_deciles_and_bins_of_equal_count_are_tenths_of_the_sorted_rows():
    random = np.random.default_rng(2)
    x = np.sort(random.normal(size=200))[::-1]
    y = x + random.normal(size=200) > 0.5
    sweep = Sweep.of(assess(project_of(table(x=x, y=y), "y", ["x"], "lda")), 1)
    rates = y.reshape(10, 20).mean(axis=1)
    tenths = deciles(sweep)
    assert tenths.event_rate == pytest.approx(rates)
    assert tenths.captured == pytest.approx(rates.cumsum() / rates.sum())
    assert tenths.lowest_score == pytest.approx(sweep.ranking.scores[::20][::-1])
    assert calibration(sweep, 10, equal_counts=True).observed == pytest.approx(rates[::-1])


def test_youden_matches_proc():
    project = reference_project()
    chosen = assess(project.with_threshold(choose_threshold(assess(project), GOALS["youden"])))
    assert {name: BY_ID[name].value(chosen) for name in R["youden"]} == pytest.approx(R["youden"])


@pytest.mark.parametrize("event", ["c0", "c1"])
def test_each_goal_finds_what_trying_every_threshold_finds(event):
    project = tied_project(event=event).with_decision(costs=(("c0", "c1", 4.0),), population=("c1", 0.2))
    base = Analysis(project)

    def at(threshold):
        return Assessment(Analysis(project.with_threshold(threshold), base.cache))

    every = [at(threshold) for threshold in (0, *base.ranking().scores)]
    cost = expected_cost(every[0])
    assert cost.value(at(choose_threshold(every[0], GOALS["cost"]))) == pytest.approx(min(map(cost.value, every)))
    for goal, kept in (("sensitivity", SPECIFICITY), ("specificity", SENSITIVITY), ("precision", SENSITIVITY)):
        chosen = at(choose_threshold(every[0], GOALS[goal], 0.85))
        assert BY_ID[goal].value(chosen) >= 0.85
        assert kept.value(chosen) == max(kept.value(each) for each in every if BY_ID[goal].value(each) >= 0.85)
    flagged = FLAGGED.value(at(choose_threshold(every[0], GOALS["flagged"], 0.3)))
    assert flagged == max(share for share in map(FLAGGED.value, every) if share <= 0.3)


def test_costs_break_even_where_bayes_says():
    assert break_even(np.array([[0, 4.0], [1, 0]])) == 0.2
    assert break_even(np.array([[0, 0.0], [1, 0]])) is None


def test_a_threshold_tuned_on_noise_looks_good_only_on_the_rows_that_chose_it():
    flattering, honest = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        train, test = (table(x=random.normal(size=100), y=np.arange(100) % 2) for _ in range(2))
        assessment = assess(project_of(train, "y", ["x"], "lda").with_split(judge=Judge.FILE, test=test))
        sweep, goal = Sweep.of(assessment, 1), GOALS["youden"]
        flattering.append(sweep.matrices(sweep.cuts_at(choose_threshold(assessment, goal))))
        honest.append(tried_on_others(assessment, goal))
    assert np.sum(honest) == 2000
    assert metrics.ACCURACY.of(np.sum(flattering, axis=0)) > 0.55
    assert metrics.ACCURACY.of(np.sum(honest, axis=0)) == pytest.approx(0.5, abs=0.03)

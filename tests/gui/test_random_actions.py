"""A short walk of the random user, and proof that its checks notice what they are meant to."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.analysis import Analysis
from core.data.reading import read_table
from core.starting import start_project
from tests.gui.wander.pixels import check_pixels
from tests.gui.wander.run import Census, _take_census, find_growth, wander
from tests.gui.wander.screen import Disagreement, check_screen
from tests.gui.wander.tables import write_tables


@pytest.fixture
def fitted(app, tmp_path):
    app.open(start_project(read_table(write_tables(tmp_path, 1)["gaps"][0])).showing("model"))
    check_screen(app)
    return app


def test_the_screen_agrees_with_a_fresh_computation_after_every_random_action(tmp_path):
    assert wander(tmp_path, actions=200, seed=1, census_every=100) == []


@pytest.mark.parametrize(
    ("find_feed", "complaint"),
    [
        (lambda app: app.page.feed, "The result"),
        (lambda app: app.bench.decision.feed, "The decision panel"),
        (lambda app: app.bench.toolbar.feed, "The rows left out"),
    ],
)
def test_a_feed_that_computes_from_an_old_project_is_noticed(fitted, find_feed, complaint):
    feed, old = find_feed(fitted), Analysis(fitted.project)
    compute = feed.compute
    feed.compute = lambda _: compute(old)
    fitted.tick("x")
    with pytest.raises(Disagreement, match=complaint):
        check_screen(fitted)


def test_an_error_in_a_handler_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr("classifier_gui.views.blocks.BlockList.show_blocks", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in wander(tmp_path, actions=2, seed=1)[0]


def test_steady_growth_is_a_leak_and_one_high_reading_is_not():
    level = Census(megabytes=400, widgets=500, qt_objects=900, python_objects=150_000, caches=1)
    assert list(find_growth([*[level] * 7, replace(level, megabytes=900)])) == []
    growing = [replace(level, widgets=500 + 50 * n) for n in range(8)]
    assert list(find_growth(growing)) == ["The count of widgets grew from 650 to 800."]


def test_a_layer_that_is_not_drawn_is_noticed(fitted):
    fitted.show("explore")
    check_pixels(fitted)
    for item in fitted.plots()[0].box.childGroup.childItems():
        item.hide()
    with pytest.raises(Disagreement, match="pixels"):
        check_pixels(fitted)


def test_a_census_gets_past_a_dialog_that_asks_before_it_closes(app):
    app.open_sample("Default")
    app.show("report")
    app.click("Add note")
    app.type("Heading", "Findings", enter=False)
    waits = iter(range(10))  # So that going round and round is a failure, and no hang.
    _take_census(SimpleNamespace(app=app, recent=[], wait=lambda: (next(waits), app.settle())))
    assert app.dialog is None

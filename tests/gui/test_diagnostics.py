"""Understanding a model, in the window."""

import pytest

from tests.gui.driver import cells


def test_confounding_follows_the_chosen_predictor(app):
    app.open_sample("Default")
    app.show("model", "confounding")
    assert "balance flips its sign" in app.text()
    assert [row[1] for row in cells(app.tables()[0])] == ["+0.405", "-0.715", "+0.567", "-0.647"]
    app.pick("Effect of", "balance")
    assert "adjusting hardly changes it" in app.text()


def test_effects_follow_the_held_values(app):
    app.open_sample("Default")
    app.show("model", "effects")
    app.pick("Predictor", "student")
    app.type("balance", "1500", app.page)
    app.type("income", "40000", app.page)
    assert "from 10.5% for No to 5.8% for Yes" in app.text()


def test_a_declined_test_is_one_click_from_working(app):
    app.open_sample("Default")
    app.edit(lambda project: project.with_option("firth", True))
    app.show("model", "term-tests")
    app.click("Turn off Firth's penalty")
    assert cells(app.tables()[0])[0] == ["student", "7.42", "1", "0.006"]


@pytest.mark.parametrize("through", ["table", "plot"])
def test_an_influential_row_opens_in_the_data(app, through):
    app.open_sample("Default")
    app.show("model", "influence")
    number, _, _, leverage, cook = cells(app.tables()[0])[4]
    if through == "table":
        app.click_cell(app.tables()[0], 4, 0)
    else:
        app.drag_in_plot(app.plots()[0], (float(leverage), float(cook)))
    assert app.project.view.tab == "data"
    assert f"numbered {number}" in app.text()

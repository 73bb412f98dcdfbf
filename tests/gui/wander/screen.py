"""Holds what the window shows to a fresh computation from its project, which shares no cache with it."""

from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QComboBox, QLabel, QLineEdit

from classifier_gui.feed import Feed
from classifier_gui.views.blocks import TextView
from classifier_gui.views.controls import ControlsView
from classifier_gui.views.data import DataTab
from classifier_gui.views.exhibits import FigureBlock, TableBlock
from classifier_gui.views.note import NoteView
from classifier_gui.views.report import ReportTab
from classifier_gui.views.results import ResultTab
from classifier_gui.widgets.layouts import widgets_in
from classifier_gui.widgets.number import format_number
from classifier_gui.widgets.veil import Veil
from core import wording
from core.analysis import Analysis
from core.blocks import Controls, Table, Text, flatten
from core.cache import Cache
from core.figures import Figure
from core.notes import Action, Note, Refusal
from core.options import Choice, Flag, Number
from core.report import build_report
from core.results import find_result, result_on_show
from core.results.contract import TABS
from core.results.decision.summary import decision_blocks
from tests.gui.driver import cells, descendants
from tests.helpers import texts_of


class Disagreement(AssertionError):
    pass


def check_screen(app):
    """After a cancel, a part that is out of date must be dimmed, and there must be a way to resume."""
    if not app.workspace.is_open:
        _same("The start screen is on show", app.window.start.isVisible(), True)
        return
    fresh, bench = _fresh(app.project), app.bench
    cancelled = app.window.status.resume.isVisible()
    _check_choices(app, fresh.project)
    for check, part in (
        (_check_tab, app.page),
        (_check_decision, bench.decision),
        (_check_notes, bench.decision),
        (_check_setup, bench.setup),
        (_check_counts, bench.toolbar),
    ):
        if not part.isVisible():  # A lesson can take the place of a panel.
            continue
        if not _is_dimmed(part):
            check(app, fresh)
        elif not cancelled:
            raise Disagreement(f"{type(part).__name__} is dimmed, with no work under way and none to resume.")
    if not cancelled:  # This also covers the widgets that have no check of their own here.
        behind = [f.parent() for f in app.window.findChildren(Feed) if f.parent().isVisible() and not f.current]
        _same("Widgets that were left behind", behind, [])
    _same("A drag is under way", app.workspace.dragging, False)


@lru_cache(maxsize=1)
def _fresh(project):
    """Begun anew at any change of the project, however small."""
    return Analysis(project, Cache())


def _is_dimmed(part):
    return not part.isEnabled() or any(veil.isVisible() for veil in part.findChildren(Veil))


def _check_choices(app, project):
    """The inputs that need no computation follow the project at once."""
    bench, models = app.bench, app.bench.setup.models
    _same("The tab", (TABS[bench.tabs.currentIndex()], app.page.isVisible()), (project.view.tab, True))
    _same("What is judged", bench.toolbar.judge.value(), project.split.judge)
    _same("The threshold", bench.decision.box.text(), format_number(project.decision.threshold))
    _same("The threshold's slider", bench.decision.slider.value(), round(1000 * project.decision.threshold))
    _same("The method", models.method.value(), project.model.method)
    _same(
        "The models", [models.view.item(n).text() for n in range(models.view.count())], [m.name for m in project.models]
    )
    _same("The current model", models.view.currentItem().text(), project.model.name)
    _same("The mark of unsaved work", app.window.isWindowModified(), app.workspace.modified)


def _check_tab(app, fresh):
    page, view = app.page, fresh.project.view
    if isinstance(page, DataTab) and page.rows.isVisible():
        _check_rows(page.rows, fresh)
    elif isinstance(page, DataTab):
        _same_blocks("The Data tab", page.blocks, find_result(view.results["data"]).blocks(fresh))
    elif isinstance(page, ReportTab):
        _same("The report", _describe_report(page.preview.document), _describe_report(build_report(fresh)))
    elif isinstance(page, ResultTab):
        result = result_on_show(fresh, view.tab)
        _same("The result on show", page.result, result)
        if result:
            _same_blocks(f"The result “{result.id}”", page.blocks, result.blocks(fresh))


def _check_rows(page, fresh):
    try:
        expected, _ = page.feed.compute(fresh)  # The page alone knows how the user sorted and chose the rows.
    except Refusal as refusal:
        _same("The reason for no rows", page.heading.text(), str(refusal))
        return

    def describe(rows):
        order = slice(None) if rows.positions is None else rows.positions
        return [(c.name, c.kind, c.levels, c.values[order].tobytes()) for c in rows.data.columns]

    _same("The rows", describe(page.grid.cells.rows), describe(expected))
    _same("The number of rows", page.grid.model().rowCount(), len(expected))
    shown, summary = page.panel.summary, page.summary_feed.compute(fresh)
    _same("The column's summary", (shown.name, shown.rows, shown.counts), (summary.name, summary.rows, summary.counts))


def _rows_on_show(app):
    """If only the validation was cancelled, the panel shows the training rows' figures, and labels them so."""
    return "training" if app.window.status.resume.isVisible() and app.bench.decision.feed.late else "judged"


def _check_decision(app, fresh):
    panel = app.bench.decision
    try:
        expected = list(decision_blocks(fresh, _rows_on_show(app), narrow=True))
    except Refusal:
        _same("The decision panel's tables, with no model", app.tables(panel), [])
        return
    _same_blocks("The decision panel", panel.blocks, expected)
    _same("The threshold is on show", panel.slider.isVisible(), len(fresh.fit.classes) == 2)


def _check_notes(app, fresh):
    bar = app.bench.notes
    on_tab = {view.note.text for view in app.visible(NoteView, app.page)}
    listed, expected = {note.text for note in bar.notes}, {note.text for note in fresh.notes(_rows_on_show(app))}
    _same("Notes that are missing", expected - listed - on_tab - bar._dismissed, set())
    _same("Notes that do not apply", listed - expected - {note.text for note in fresh.project.data.notes}, set())
    shown = [view.note.text for view in app.visible(NoteView, bar)]
    _same("The notes on show", set(shown), {note.text for note in bar.notes[: max(1, len(shown))]})


def _check_setup(app, fresh):
    setup, project, data = app.bench.setup, fresh.project, fresh.data
    response = project.response.column
    _same("The choice of responses", [setup.response.itemText(n) for n in range(setup.response.count())], data.names)
    _same("The response", setup.response.value(), response if response in data else None)
    with suppress(Refusal):
        if len(levels := fresh.classes.levels) == 2 and (fresh.weights[fresh.classes.values >= 0]).sum():
            weights, codes = fresh.weights, fresh.classes.values
            share = wording.percent(weights[codes == fresh.event].sum() / weights[codes >= 0].sum())
            _same("The event", setup.classes.text(), f"Event: {levels[fresh.event]} ({share})")
    model = setup.predictors.view.model()
    ticks = {
        entry.term: model.index(n).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked
        for n, entry in enumerate(model.entries)
    }
    _same("The ticks", ticks, {term: term in project.model.terms for term in ticks})
    if not setup.predictors.search.text():
        listed = [term[0] for term in ticks if len(term) == 1]
        _same("The predictors", listed, [name for name in data.names if name != response])
    with suppress(Refusal):
        settings = fresh.settings
        inputs = list(_read(setup.options))
        for option in fresh.method.options:
            if isinstance(option, Choice | Flag | Number) and (option.when is None or option.when(settings)):
                _same(f"{option.label} is among {inputs}", _describe_input(option, settings[option.id]) in inputs, True)


def _check_counts(app, fresh):
    text = app.bench.toolbar.counts.text()
    _same("The count of rows", text.split(", ")[0], wording.plural(fresh.data.rows, "row"))
    with suppress(Refusal):
        _same("The rows left out", text.split(", ")[-1], f"{fresh.completeness.dropped:,} left out")


# Blocks and widgets are both brought to the same plain form.


def _same_blocks(what, widget, blocks):
    _same(what, list(_read(widget)), list(_describe(blocks)))


def _describe(blocks):
    for block in flatten(blocks):
        if isinstance(block, Text):
            yield block.text
        elif isinstance(block, Note):
            yield block.text, len(block.fixes)
        elif isinstance(block, Table):
            headers = texts_of(Table("", (), [block.headers]))[0]
            yield _lines(block.title, block.caption), headers, texts_of(block)
        elif isinstance(block, Figure):
            yield _lines(block.title, block.caption), _describe_figure(block)
        elif isinstance(block, Controls):
            for item in block.items:
                yield item.label if isinstance(item, Action) else _describe_input(item.option, item.value)


def _describe_input(option, value):
    if isinstance(option, Choice):
        labels = option.labels or [str(each) for each in option.values]
        value = labels[option.values.index(value)] if value in option.values else ""
    elif isinstance(option, Number):
        value = "" if value is None else format_number(value)
    return option.label, value


def _describe_figure(figure):
    layers = [
        [type(layer), *(value for field in fields(layer) if not callable(value := getattr(layer, field.name)))]
        for layer in figure.layers
    ]
    return [(axis.label, axis.span, axis.ticks) for axis in (figure.x, figure.y)], layers


def _describe_report(document):
    return document and [(part.title, part.subtitle, list(_describe(part.blocks))) for part in document.sections]


def _lines(*texts):
    return [" ".join(text.split()) for text in texts if text]


def _read(widget):
    """What the widgets of a list of blocks show, in the order in which they are laid out."""
    if not widget.isVisible():
        return
    if isinstance(widget, TextView):
        yield widget.text()
    elif isinstance(widget, NoteView):
        yield "".join(_texts(widget, QLabel)), len(_shown(widget, QAbstractButton))
    elif isinstance(widget, TableBlock):
        model = widget.view.model()
        headers = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
        yield _lines(*_texts(widget, QLabel)), headers, cells(widget.view)
    elif isinstance(widget, FigureBlock):
        labels = [each.text() for each in _shown(widget, QLabel) if not widget.plot.isAncestorOf(each)]
        yield _lines(*labels), _describe_figure(widget.plot.figure)
    elif isinstance(widget, ControlsView):
        yield from (_read_input(child) for child in widgets_in(widget.layout()) if child.isVisible())
    elif widget.layout():
        for child in widgets_in(widget.layout()):
            yield from _read(child)


def _read_input(widget):
    for box in _shown(widget, QComboBox):
        return box.accessibleName(), box.currentText()
    for box in _shown(widget, QLineEdit):
        return box.accessibleName(), box.text()
    for box in _shown(widget, QCheckBox):
        return box.text().replace("&&", "&"), box.isChecked()
    return _texts(widget, QAbstractButton)[0].replace("&&", "&")


def _shown(widget, kind):
    return [each for each in descendants(widget, kind) if each.isVisible()]


def _texts(widget, kind):
    return [each.text() for each in _shown(widget, kind)]


def _same(what, shown, expected):
    if difference := _first_difference(shown, expected):
        raise Disagreement(f"{what}: the screen has {difference[0]!r:.500}, but should have {difference[1]!r:.500}")


def _first_difference(shown, expected):
    if isinstance(shown, list | tuple) and isinstance(expected, list | tuple):
        pairs = zip_longest(shown, expected, fillvalue="(nothing)")
        return next(filter(None, (_first_difference(*pair) for pair in pairs)), None)
    if isinstance(shown, np.ndarray | float) and isinstance(expected, np.ndarray | float):
        alike = np.shape(shown) == np.shape(expected) and (
            np.array_equal(shown, expected) or np.allclose(shown, expected, rtol=1e-7, atol=0, equal_nan=True)
        )
    else:
        alike = shown == expected
    return None if np.all(alike) else (shown, expected)

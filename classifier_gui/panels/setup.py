"""The left panel: what to predict, from what, and how."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from classifier_gui import theme
from classifier_gui.feed import Feed
from classifier_gui.panels.models import ModelList
from classifier_gui.panels.predictors import PredictorList
from classifier_gui.theme import GAP
from classifier_gui.views.controls import ControlsView
from classifier_gui.widgets.basic import ElidedLabel, label, styled
from classifier_gui.widgets.buttons import icon_button
from classifier_gui.widgets.layouts import column, row, scrolling
from classifier_gui.widgets.pickers import Picker
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core import wording
from core.analysis import Analysis
from core.blocks import Controls, Field
from core.data.dataset import Dataset, Kind
from core.fixes import option_setter
from core.methods import find_method
from core.notes import Action, Edit, Refusal
from core.options import Choice, ClassShares
from core.project import Project


@dataclass(frozen=True)
class _Outline:
    data: Dataset
    classes: tuple[str, ...] = ()
    event: int = 0
    event_share: float = 0


def _outline(analysis: Analysis) -> _Outline:
    with suppress(Refusal):
        classes, event, counts = analysis.classes, analysis.event, analysis.class_counts
        if counts.sum() > 0:
            return _Outline(analysis.data, classes.levels, event, float(counts[event] / counts.sum()))
    return _Outline(analysis.data)


class SetupPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "panel")
        self._workspace = workspace
        self._outline: _Outline | None = None
        self._numeric: tuple[str, ...] = ()
        self._options_for: object = None
        self.response = Picker("Response")
        self.response.setPlaceholderText("Choose a column")
        self.response.picked.connect(partial(workspace.request, "choose-response"))
        self.classes = ElidedLabel(role="muted", keep_ends=True)
        self.flip = icon_button(
            "arrows-left-right", "Make the other class the event", partial(workspace.request, "flip-event")
        )
        self.order = icon_button("sort-ascending", "Order the classes", partial(workspace.request, "order-classes"))
        self.models, self.predictors = ModelList(workspace), PredictorList(workspace)
        self.options = ControlsView(workspace, as_column=True)
        classes = row(self.classes, self.flip, self.order)
        classes.setStretch(0, 1)
        content = column(
            column(label("RESPONSE", "section"), self.response, classes, spacing=6),
            self.models,
            self.predictors,
            column(label("OPTIONS", "section"), self.options),
            spacing=2 * GAP,
            margin=2 * GAP,
        )
        content.setStretch(2, 1)
        self.setLayout(column(scrolling(content)))
        self.setMinimumWidth(theme.current().px(208))
        self.feed = Feed(
            self, workspace, _outline, self._show, lambda p: (p.data, p.steps, p.response, p.split), only_key=True
        )
        self.feed.late_changed.connect(Veil(self, "panel").dim)
        workspace.changed.connect(self._show_options)

    def _show(self, outline: _Outline) -> None:
        data, classes = outline.data, outline.classes
        if self._outline is None or data is not self._outline.data:
            self.predictors.model.set_data(data)
            self._numeric = tuple(each.name for each in data.columns if each.kind is Kind.NUMERIC)
        self._outline = outline
        self.response.offer(data.names, current=self._workspace.project.response.column)
        if len(classes) == 2:
            self.classes.setText(f"Event: {classes[outline.event]} ({wording.percent(outline.event_share)})")
        else:
            self.classes.setText(wording.plural(len(classes), "class", "classes") if classes else "")
        self.flip.setVisible(len(classes) == 2)
        self.order.setVisible(len(classes) > 2)
        self._show_options()

    def _show_options(self) -> None:
        if not self._workspace.is_open or self._outline is None:
            return
        project = self._workspace.project
        if (inputs := (project.model, project.response, self._outline)) != self._options_for:
            self._options_for = inputs
            self.options.show_block(
                Controls([*self._method_fields(project), self._weights_field(project)], column=True)
            )

    def _method_fields(self, project: Project) -> Iterator[Field | Action]:
        method = find_method(project.model.method)
        valid = {
            o.id: project.model.options[o.id] for o in method.options if o.accepts(project.model.options.get(o.id, ...))
        }
        settings = method.settings(valid)
        for option in method.options:
            if option.when is not None and not option.when(settings):
                continue
            if isinstance(option, ClassShares):
                yield from self._shares_fields(option, settings[option.id])
            else:
                yield Field(option, settings[option.id], option_setter(option.id))

    def _shares_fields(self, option: ClassShares, shares: Any) -> Iterator[Field | Action]:
        classes = self._outline.classes if self._outline else ()
        equal = tuple((name, 1.0) for name in classes)
        choices = {None: "As in the data", equal: "Equal"}
        choices.setdefault(shares, " : ".join(wording.short(share, 3) for _, share in shares or ()))
        choice = Choice(option.id, option.label, None, tuple(choices), tuple(choices.values()), help=option.help)
        yield Field(choice, shares, option_setter(option.id))
        yield Action(f"Set {option.label.lower()}…", command="edit-shares", argument=option)

    def _weights_field(self, project: Project) -> Field:
        names = [name for name in self._numeric if name != project.response.column]
        explanation = "A column that says how many cases each row stands for."
        choice = Choice("weights", "Weights", "", ("", *names), ("None", *names), help=explanation)
        return Field(choice, project.response.weights, _set_weights)


def _set_weights(name: str) -> Edit:
    return lambda project: project.with_response(weights=name).without_predictor(name)

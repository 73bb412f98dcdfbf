"""The project's models, and the method of the current one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from classifier_gui.widgets.basic import label, named, styled, tooltip
from classifier_gui.widgets.buttons import icon_button
from classifier_gui.widgets.layouts import STRETCH, column, row
from classifier_gui.widgets.pickers import Picker
from classifier_gui.workspace import Workspace
from core.methods import all_methods

MOST_LINES = 4


class ModelList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: list[str] = []
        self.view = styled(named(QListWidget(), "Models"), "plain")
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.currentRowChanged.connect(self._switch)
        self.view.doubleClicked.connect(lambda _: workspace.request("rename-model"))
        self.method = Picker("Method")
        self.method.picked.connect(lambda method: workspace.edit(lambda p: p.with_method(method), "Change the method"))
        add = icon_button("plus", "Add a model with the same predictors")
        add.setMenu(menu := QMenu(add))
        menu.addAction("A copy of this model", partial(workspace.request, "duplicate-model"))
        menu.addSeparator()
        for method in all_methods():
            menu.addAction(method.label, partial(workspace.request, "duplicate-model", method.id))
        rename = icon_button("pencil-simple", "Rename this model", partial(workspace.request, "rename-model"))
        self._remove = icon_button("trash", "Remove this model", partial(workspace.request, "remove-model"))
        heading = row(label("MODEL", "section"), STRETCH, self._remove, rename, add, spacing=2)
        self.setLayout(column(heading, self.view, self.method, spacing=4))
        workspace.changed.connect(self._follow)

    def _switch(self, position: int) -> None:
        name = self._names[position]
        self._workspace.edit(lambda project: replace(project, current=name), f"Show {name}")

    def _follow(self) -> None:
        if not self._workspace.is_open:
            return
        project, methods = self._workspace.project, all_methods()
        self.method.offer([each.id for each in methods], [each.label for each in methods], project.model.method)
        self.method.setToolTip(tooltip(next((m.summary for m in methods if m.id == project.model.method), "")))
        names = [model.name for model in project.models]
        self.view.blockSignals(True)
        if names != self._names:
            self._names = names
            self.view.clear()
            self.view.addItems(names)
            self._remove.setVisible(len(names) > 1)
        self.view.setCurrentRow(names.index(project.model.name))
        self.view.blockSignals(False)
        # A lone model that still has its method's name needs no list.
        self.view.setVisible(len(names) > 1 or all(each.short_label != names[0] for each in methods))
        self.view.setFixedHeight(min(len(names), MOST_LINES) * self.view.sizeHintForRow(0) + 2)

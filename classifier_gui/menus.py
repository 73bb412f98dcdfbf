"""Builds the menu bar from the commands."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from classifier_gui import preferences, theme
from classifier_gui.commands import Command, all_commands
from classifier_gui.widgets.basic import literal
from core.results.contract import TABS
from core.samples import SAMPLES

if TYPE_CHECKING:
    from classifier_gui.window import Window

TITLES = ("File", "Edit", "Data", "Model", "Teach", "View", "Help")
Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._need_project: list[QAction] = []
        self._menus = {title: window.menuBar().addMenu(f"&{title}") for title in TITLES}
        self.exports = self._menus["File/Export"] = QMenu("&Export", window)
        self._add_history()
        self._add_views()
        for title, menu in self._menus.items():
            listed = [each for each in all_commands().values() if each.menu == title]
            for _, group in groupby(listed, key=lambda each: each.rank // 100):
                menu.addSeparator()
                for each in group:
                    self._add_command(menu, each)
            menu.menuAction().setVisible(not menu.isEmpty())
        self._add_file_submenus()
        window.workspace.opened.connect(self._enable)
        self._enable()

    def _add_command(self, menu: QMenu, command: Command) -> None:
        action = self.actions[command.id] = menu.addAction(command.label, partial(self._window.run_command, command.id))
        action.setShortcut(QKeySequence(command.shortcut))
        if command.icon:
            action.setIcon(theme.icon(command.icon, "ink"))
        if command.needs_project:
            self._need_project.append(action)

    def _add_history(self) -> None:
        history = self._window.workspace.history
        for name, action, keys, icon in (
            ("undo", history.createUndoAction(self, "&Undo"), Key.Undo, "arrow-u-up-left"),
            ("redo", history.createRedoAction(self, "&Redo"), Key.Redo, "arrow-u-up-right"),
        ):
            action.setShortcuts(keys)
            action.setIcon(theme.icon(icon, "ink"))
            action.setToolTip(
                name.title()
            )  # The action's text names the user's columns, and a tooltip may read as HTML.
            self._menus["Edit"].addAction(action)
            self.actions[name] = action

    def _add_views(self) -> None:
        menu, window = self._menus["View"], self._window
        for number, tab in enumerate(TABS, 1):
            action = menu.addAction(tab.title(), partial(self._show_tab, tab))
            action.setShortcut(f"Ctrl+{number}")
            self._need_project.append(action)
        menu.addSeparator()
        themes, group = menu.addMenu("T&heme"), QActionGroup(self)
        for choice, text in {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}.items():
            action = group.addAction(themes.addAction(text, partial(window.appearance.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == window.appearance.choice)
        presenting = self.actions["present"] = menu.addAction("&Presentation mode")
        presenting.setCheckable(True)
        presenting.setShortcut("F5")
        presenting.toggled.connect(window.appearance.present)

    def _show_tab(self, tab: str) -> None:
        self._window.workspace.look(lambda project: project.showing(tab))

    def _add_file_submenus(self) -> None:
        file, window = self._menus["File"], self._window
        self._recent, samples = QMenu("Open &recent", window), QMenu("Open a sa&mple", window)
        self._recent.aboutToShow.connect(self._list_recent)
        for sample in SAMPLES:
            samples.addAction(sample.name, partial(window.run_command, "open-sample", sample.name))
        after_open = file.actions()[file.actions().index(self.actions["open"]) + 1]
        for submenu in (self._recent, samples):
            file.insertMenu(after_open, submenu)
        file.insertMenu(self.actions["close-project"], self.exports)
        file.insertSeparator(self.actions["close-project"])

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_files():
            self._recent.addAction(literal(str(path)), partial(self._window.run_command, "open", path))
        self._recent.addSeparator()
        self._recent.addAction("Clear this list", preferences.forget_files).setEnabled(bool(preferences.recent_files()))

    def _enable(self) -> None:
        for action in self._need_project:
            action.setEnabled(self._window.workspace.is_open)

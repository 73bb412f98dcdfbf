"""Chooses the theme: the system's or the user's, enlarged for a projector or not."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

from classifier_gui import preferences, theme


class Appearance(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.choice = str(preferences.stored().value("theme", "system"))
        self._presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        preferences.stored().setValue("theme", choice)
        self._apply()

    def present(self, presenting: bool) -> None:
        self._presenting = presenting
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.choice == "dark" or (self.choice == "system" and system_is_dark)
        scale = theme.PRESENTATION_SCALE if self._presenting else 1.0
        theme.apply(replace(theme.DARK if dark else theme.LIGHT, scale=scale))

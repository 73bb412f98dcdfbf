"""Chooses the theme: the system's or the user's, enlarged for a projector or not."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from classifier_gui import preferences, theme

# A projector with few pixels enlarges everything already, and has less room to give.
SMALL_PRESENTATION, LARGE_PRESENTATION, LARGE_FROM_WIDTH = 1.2, 1.5, 1750


class Appearance(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.choice = str(preferences.stored().value("theme", "system"))
        self._presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def follow_size(self) -> None:
        if self._presenting:
            QTimer.singleShot(0, self, self._apply)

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
        enlarged = LARGE_PRESENTATION if self._window.width() >= LARGE_FROM_WIDTH else SMALL_PRESENTATION
        scale = enlarged if self._presenting else 1.0
        theme.apply(replace(theme.DARK if dark else theme.LIGHT, scale=scale))

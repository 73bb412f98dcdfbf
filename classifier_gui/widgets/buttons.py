"""Buttons in the house style."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from classifier_gui import theme
from classifier_gui.widgets.basic import ENTER_KEYS, literal, styled


def segment(text: str, clicked: Callable[[], object] | None = None, exclusive: bool = False) -> QToolButton:
    """One of a line of buttons that choose what is on show. If `exclusive`, checking it unchecks its siblings."""
    made = styled(QToolButton(), "segment")
    made.setText(literal(text))
    made.setCheckable(True)
    made.setAutoExclusive(exclusive)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def menu_button(text: str, menu: QMenu) -> QPushButton:
    made = styled(QPushButton(text, autoDefault=False), "menu")
    made.setMenu(menu)
    return made


class _Button(QPushButton):
    """Enter presses it when it has the focus. Qt would offer that only along with making it the default."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object], role: str = "plain") -> QPushButton:
    made = styled(_Button(literal(text), autoDefault=False), role)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = styled(QToolButton(), "small")
    made.setIcon(theme.icon(icon))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made

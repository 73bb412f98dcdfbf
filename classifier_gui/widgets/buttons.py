"""The buttons that switch between pages, and those that open a menu."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from classifier_gui.widgets.basic import literal, styled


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

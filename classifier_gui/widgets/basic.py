"""Labels, and the roles and names of widgets. All show the user's text as plain text."""

import html
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCursor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

W = TypeVar("W", bound=QWidget)

LEFT_LINE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
RIGHT_LINE = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
# After either of these, a widget that is being dragged is not told of the release.
ENDS_A_DRAG = (QEvent.Type.Hide, QEvent.Type.WindowBlocked)


def styled(widget: W, role: str) -> W:
    """Give a widget one of the roles in `style.qss`."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it. This makes it HTML that shows `text` as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """Text for a button or menu, where `&` would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "body", wrap: bool = False) -> QLabel:
    made = styled(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role)
    made.setText(text)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    return made


class ElidedLabel(QLabel):
    """One line, cut short with an ellipsis where there is no room. The tooltip then gives it whole."""

    def __init__(self, text: str = "", role: str = "body", keep_ends: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = Qt.TextElideMode.ElideMiddle if keep_ends else Qt.TextElideMode.ElideRight
        styled(self, role).setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.toolTip() and self.sizeHint().width() > self.width():
            QToolTip.showText(QCursor.pos(), tooltip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self._cut, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)

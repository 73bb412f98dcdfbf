"""Shows a page's paragraphs and formulas. Words are always plain text."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, named, styled
from classifier_gui.widgets.layouts import column
from core.export.formulas import Formula
from core.lessons.pages import Page


class FormulaView(QWidget):
    """A formula in the theme's ink, which shrinks if it is too wide."""

    def __init__(self, formula: Formula) -> None:
        super().__init__()
        self.formula = formula
        named(self, formula.source)
        theme.themes.changed.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, theme.current().px(self.formula.height))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(0, 0, *self.formula.fitted(self.width(), theme.current().scale))
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            QSvgRenderer(self.formula.svg(theme.current().ink)).render(painter, area)


def paragraph(text: str, role: str = "body") -> QLabel:
    made = label(text, role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def box(role: str, *widgets: QWidget) -> QFrame:
    frame = styled(QFrame(), role)
    frame.setLayout(column(*widgets, spacing=2, margin=(10, GAP)))
    return frame


def page_widgets(page: Page) -> list[QWidget]:
    """All of a page but its questions."""
    widgets: list[QWidget] = [paragraph(p) if isinstance(p, str) else FormulaView(p) for p in page.passages]
    widgets += [box("warning", paragraph(fault)) for fault in page.faults]
    if page.task:
        widgets.append(box("task", label("TRY IT", "section"), paragraph(page.task)))
    return widgets

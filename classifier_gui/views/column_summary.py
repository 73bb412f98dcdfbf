"""The panel beside the data grid: one column's shape and figures."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from classifier_gui import theme
from classifier_gui.widgets.basic import LEFT_LINE, RIGHT_LINE, ElidedLabel, label
from classifier_gui.widgets.layouts import STRETCH, clear, column
from core import wording
from core.blocks import as_cell
from core.data.summary import Summary
from core.results.data.columns import figures

_MOST_BARS = 10
_BAR_HEIGHT = 24
_HISTOGRAM_HEIGHT = 110


class _Shape(QWidget):
    """A histogram, or a bar for each level. It has no axes, which would leave no room at this size."""

    def __init__(self) -> None:
        super().__init__()
        self._summary: Summary | None = None
        self._bars: list[tuple[str, int]] = []

    def show_summary(self, summary: Summary) -> None:
        self._summary, counts = summary, summary.counts.tolist()
        few = len(summary.levels) <= _MOST_BARS
        self._bars = list(zip(summary.levels, counts, strict=False)) if few else summary.commonest(_MOST_BARS - 1)
        if not few:
            rest = sum(counts) - sum(count for _, count in self._bars)
            self._bars.append((f"({len(counts) - len(self._bars):,} more)", rest))
        height = _HISTOGRAM_HEIGHT if summary.edges.size else _BAR_HEIGHT * len(self._bars)
        self.setFixedHeight(theme.current().px(height))
        self.setAccessibleName(f"Distribution of {summary.name}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.current().font("small"))
            if self._bars:
                self._paint_levels(painter)
            elif self._summary and self._summary.edges.size:
                self._paint_histogram(painter, self._summary)

    def _paint_levels(self, painter: QPainter) -> None:
        look, largest = theme.current(), max(count for _, count in self._bars)
        height, metrics = self.height() // len(self._bars), painter.fontMetrics()
        for place, (level, count) in enumerate(self._bars):
            line = QRect(0, place * height, self.width(), height - 3)
            painter.fillRect(
                line.adjusted(0, 0, -round((line.width() - 2) * (1 - count / largest)), 0), look.color("accent", 0.2)
            )
            line.adjust(6, 0, -6, 0)
            room = line.width() - metrics.horizontalAdvance(f"{count:,}") - 8
            painter.setPen(look.color("ink"))
            painter.drawText(line, LEFT_LINE, metrics.elidedText(level, Qt.TextElideMode.ElideRight, room))
            painter.drawText(line, RIGHT_LINE, f"{count:,}")

    def _paint_histogram(self, painter: QPainter, summary: Summary) -> None:
        look, width = theme.current(), self.width() / len(summary.counts)
        floor = self.height() - painter.fontMetrics().height() - 4
        for place, count in enumerate(summary.counts.tolist()):
            # Even one row gets a visible bar, because outliers are what people look for here.
            height = max(2, floor * count / int(summary.counts.max())) if count else 0
            painter.fillRect(QRectF(place * width, floor - height, width - 1, height), look.color("accent", 0.7))
        painter.fillRect(0, floor, self.width(), 1, look.color("outline"))
        painter.setPen(look.color("muted"))
        ends = QRect(0, floor + 2, self.width(), self.height() - floor - 2)
        painter.drawText(ends, LEFT_LINE, summary.text(summary.minimum))
        painter.drawText(ends, RIGHT_LINE, summary.text(summary.maximum))


class ColumnSummary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary: Summary | None = None
        self._name, self._kind, self._shape = ElidedLabel(role="strong"), ElidedLabel(role="caption"), _Shape()
        self._figures = QGridLayout()
        self._figures.setVerticalSpacing(6)
        heading = column(self._name, self._kind, spacing=2)
        self.setLayout(column(heading, self._shape, self._figures, STRETCH, spacing=12))

    def show_summary(self, summary: Summary | None) -> None:
        if summary is self.summary:
            return
        self.summary = summary
        self.setVisible(summary is not None)
        if summary is None:
            return
        self._name.setText(summary.name)
        self._kind.setText(f"{summary.kind.capitalize()}, {wording.plural(summary.rows, 'row')}")
        self._shape.show_summary(summary)
        clear(self._figures)
        for line, (name, content) in enumerate(figures(summary).items()):
            self._figures.addWidget(label(name, "caption"), line, 0)
            self._figures.addWidget(label(as_cell(content).text), line, 1, Qt.AlignmentFlag.AlignRight)

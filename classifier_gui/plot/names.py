"""Sets the names along an axis in the room that they have. `unit` is always the pixels in one unit of the axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from classifier_gui.wrapping import wrap

KEEP_ENDS = Qt.TextElideMode.ElideMiddle  # A long name's end is often what tells it from the next.
MOST_LINES = 3
SLANT = math.radians(35)
_FAR = 4000

Tick = tuple[float, str]


@dataclass(frozen=True)
class Names:
    ticks: Sequence[Tick] = ()
    height: int = 0
    slanted: bool = False

    def paint(self, painter: QPainter, text: str, at: QPointF) -> None:
        """Hang one name from a point."""
        align = Qt.AlignmentFlag
        painter.save()
        painter.translate(at)
        if self.slanted:
            painter.rotate(-math.degrees(SLANT))
            painter.drawText(QRectF(-_FAR, -_FAR / 2, _FAR, _FAR + 8), align.AlignRight | align.AlignVCenter, text)
        else:
            painter.drawText(QRectF(-_FAR, 0, 2 * _FAR, _FAR), align.AlignHCenter | align.AlignTop, text)
        painter.restore()


def thinned(ticks: Sequence[Tick], least_gap: float) -> list[Tick]:
    kept = list(ticks[:1])
    for tick in ticks[1:]:
        if tick[0] - kept[-1][0] >= least_gap:
            kept.append(tick)
    return kept


def set_foot_names(ticks: Sequence[Tick], metrics: QFontMetrics, unit: float, start: float, longest: int) -> Names:
    """Level if they can be wrapped to fit, and otherwise at a slant. `start` is the value at the canvas's left edge."""
    line, space = metrics.height(), metrics.horizontalAdvance("  ")
    if not all(float(value).is_integer() for value, _ in ticks):  # Numbers on a bent scale, so some can be left out.
        return Names(thinned(ticks, (max(metrics.horizontalAdvance(text) for _, text in ticks) + space) / unit), line)
    ticks = thinned(ticks, line / math.sin(SLANT) * 0.75 / unit)
    room = min((b - a for (a, _), (b, _) in pairwise(ticks)), default=1) * unit - space
    wrapped = [wrap((f"{word} " for word in text.split()), metrics, room, MOST_LINES) for _, text in ticks]
    if all(metrics.horizontalAdvance(each) <= room for lines in wrapped for each in lines):
        ticks = [(value, "\n".join(lines)) for (value, _), lines in zip(ticks, wrapped, strict=True)]
        return Names(ticks, line * max(map(len, wrapped), default=1))
    rooms = [min(longest, int((value - start) * unit / math.cos(SLANT))) for value, _ in ticks]
    starts = {metrics.elidedText(text, Qt.TextElideMode.ElideRight, min(rooms)) for _, text in ticks}
    cut = Qt.TextElideMode.ElideRight if len(starts) == len(ticks) else KEEP_ENDS
    ticks = [(value, metrics.elidedText(text, cut, room)) for (value, text), room in zip(ticks, rooms, strict=True)]
    widest = max(metrics.horizontalAdvance(text) for _, text in ticks)
    return Names(ticks, round(widest * math.sin(SLANT)) + line, slanted=True)


def even_lines(text: str, metrics: QFontMetrics, room: int, cut: Qt.TextElideMode) -> list[str]:
    """One line if it fits, or else two that are as even as its words allow."""
    words, lines = text.split(), [text]
    if len(words) > 1 and metrics.horizontalAdvance(text) > room:
        halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, min(len(words), 30)))
        lines = min(halves, key=lambda pair: max(map(metrics.horizontalAdvance, pair)))
    return [metrics.elidedText(line, cut, room) for line in lines]


def set_side_names(ticks: Sequence[Tick], metrics: QFontMetrics, unit: float, longest: int) -> Names:
    """Each on two lines, if it needs them and there is the height."""
    ticks = thinned(ticks, metrics.height() / unit)
    if min((b - a for (a, _), (b, _) in pairwise(ticks)), default=1) * unit >= 2 * metrics.height():
        return Names([(value, "\n".join(even_lines(text, metrics, longest, KEEP_ENDS))) for value, text in ticks])
    return Names([(value, metrics.elidedText(text, KEEP_ENDS, longest)) for value, text in ticks])

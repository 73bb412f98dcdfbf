"""Breaks text into lines, for the cells and axes that paint their own."""

from collections.abc import Iterable

from PySide6.QtGui import QFontMetrics


def wrap(words: Iterable[str], metrics: QFontMetrics, width: float, most: int) -> list[str]:
    """Each word brings its own space after it. A line may be too wide if it is one word, or is the last of `most`."""
    lines = [""]
    for word in words:
        if lines[-1] and len(lines) < most and metrics.horizontalAdvance(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [" ".join(line.split()) for line in lines]

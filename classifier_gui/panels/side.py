"""The left of the window: the set-up panel, and the lesson if there is one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from classifier_gui import theme
from classifier_gui.lessons.panel import LessonPanel
from classifier_gui.panels.setup import SetupPanel
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import styled
from classifier_gui.widgets.buttons import segment
from classifier_gui.widgets.layouts import STRETCH, column, holder, row
from classifier_gui.workspace import Workspace

SETUP_WIDTH = 260
LESSON_WIDTH = 330
ROOM_FOR_BOTH = 1700  # In a narrower window, a switch shows one at a time.


class SidePanel(QWidget):
    resize_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "panel")
        self._workspace = workspace
        self.lesson, self.setup = LessonPanel(workspace), SetupPanel(workspace)
        self.teaching, self._roomy = False, False
        self._chosen: QWidget = self.lesson
        self._segments = {
            part: segment(name, partial(self._choose, part))
            for name, part in (("Lesson", self.lesson), ("Set-up", self.setup))
        }
        self._switch = holder(row(*self._segments.values(), STRETCH, spacing=4, margin=(12, GAP // 2)), "top")
        parts = row(self.lesson, self.setup, spacing=0)
        parts.setStretch(0, LESSON_WIDTH)
        parts.setStretch(1, SETUP_WIDTH)
        self._body = column(self._switch, parts, spacing=0)
        self.setLayout(self._body)
        workspace.opened.connect(self._start_with_the_lesson)
        workspace.changed.connect(self._follow)
        self._arrange()

    def width_for(self, window_width: int) -> int:
        px = theme.current().px
        self._roomy = window_width >= px(ROOM_FOR_BOTH)
        self._arrange()
        if self.teaching:
            return px(LESSON_WIDTH + (SETUP_WIDTH if self._roomy else 0))
        return max(px(SETUP_WIDTH), min(px(320), window_width // 6))

    def _choose(self, part: QWidget) -> None:
        self._chosen = part
        self._arrange()

    def _start_with_the_lesson(self) -> None:
        self._choose(self.lesson)

    def _follow(self) -> None:
        teaching = self._workspace.is_open and self._workspace.project.lesson is not None
        if teaching != self.teaching:
            self.teaching = teaching
            self._start_with_the_lesson()
            self.resize_wanted.emit()

    def _arrange(self) -> None:
        self._switch.setVisible(self.teaching and not self._roomy)
        self.lesson.setVisible(self.teaching and (self._roomy or self._chosen is self.lesson))
        self.setup.setVisible(not self.teaching or self._roomy or self._chosen is self.setup)
        for part, switch in self._segments.items():
            switch.setChecked(part is self._chosen)
        self._body.activate()  # Or the splitter would still leave room for a part that has just been hidden.

"""What the user may do next, and how often."""

import random
import time
from collections import deque

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox

from classifier_gui.plot.interactive import InteractivePlot
from classifier_gui.views.note import NoteView
from core.samples import SAMPLES
from tests.gui.driver import Driver
from tests.gui.wander.hands import Hands, entries_of, inputs_in
from tests.gui.wander.tables import write_tables

HANG_SECONDS, GIVE_UP_SECONDS = 120, 30
LONGEST_PAUSE_MS = 200
# To keep a long run short, the user gives up a project once its slow turns, checks included, have cost this much time.
QUICK_SECONDS, PATIENCE_SECONDS = 0.2, 2
SAMPLE_NAMES = {sample.name for sample in SAMPLES}


class User:
    def __init__(self, folder, seed):
        self._random, self._folder = random.Random(seed), folder
        self._tables = write_tables(folder, seed)
        self._table = next(iter(self._tables))
        self.recent = deque(maxlen=25)
        self._hands = Hands(self._random, self.recent.append, self._pause)
        self.app = Driver()
        self._clock, self._time_lost = time.process_time(), 0
        self._habits = {
            self._work_the_tab: 24,
            self._work_a_plot: 8,
            self._switch_tab: 9,
            self._switch_result: 10,
            self._tick: 6,
            self._switch_method: 5,
            self._work_the_setup: 5,
            self._work_the_decision: 5,
            self._work_the_rest: 3,
            self._switch_judge: 3,
            self._apply_a_fix: 4,
            self._undo: 4,
            self._redo: 2,
            self._prepare: 2,
            self._use_the_model_menu: 2,
            self._teach: 0.4,
            self._use_any_menu: 0.5,
            self._open_a_table: 1.5,
            self._open_a_sample: 0.15,
            self._save: 0.5,
            self._reopen: 0.4,
            self._change_the_look: 0.15,
            self._resize: 0.2,
            self._close_mid_fit: 0.1,
        }

    def take_turn(self, most):
        """One action, or a burst of them with no waiting, which may end in Cancel. Returns how many were done."""
        last, self._clock = self._clock, time.process_time()
        self._time_lost += max(0, self._clock - last - QUICK_SECONDS)
        count = min(most, self._random.randint(2, 5) if self._random.random() < 0.12 else 1)
        for done in range(count):
            if done:
                self.recent.append("and at once:")
                if self._random.random() < 0.5:
                    QApplication.processEvents()
            self._act()
        if self._random.random() < 0.04 and self.app.window.jobs.visible and not self.app.dialog:
            self.recent.append("and at once: cancel")
            self.app.window.menus.actions["stop"].trigger()
        self.wait()
        return count

    def wait(self):
        """Until the window is at rest. Its short pauses, such as that after a zoom, are cut short to save time."""
        window = self.app.window
        while True:
            self._sit_out()
            timers = window.findChildren(QTimer)
            pause = next((t for t in timers if t.isActive() and _is_short_pause(t)), None)
            if pause is None:
                return
            pause.stop()
            pause.timeout.emit()

    def _sit_out(self):
        """Long work whose progress bar moves is no hang, if Cancel stops it."""
        jobs, started, shown = self.app.window.jobs, time.monotonic(), set()

        def over():
            shown.update(job.monitor.fraction for job in jobs.visible)
            return jobs.idle or (time.monotonic() - started > GIVE_UP_SECONDS and len(shown) > 3)

        self.app.wait_until(over, HANG_SECONDS)
        if not jobs.idle:
            self.recent.append("cancel, tired of waiting")
            jobs.stop()
        self.app.settle(HANG_SECONDS)

    def start_again(self):
        self.app.close()
        self.app = Driver()
        self.recent.clear()

    def _pause(self):
        if self._random.random() < 0.3:
            self.app.settle(HANG_SECONDS)

    def _act(self):
        if dialog := self.app.dialog:
            self._answer(dialog)
        elif self.app.window.status.resume.isVisible() and self._random.random() < 0.5:
            self._hands.operate(self.app.window.status.resume)
        elif self._time_lost > PATIENCE_SECONDS:
            self._open_a_table()
        elif self.app.workspace.is_open:
            self._random.choices(list(self._habits), self._habits.values())[0]()
        elif self._random.random() < 0.6:
            self._open_a_table()
        else:
            self._work(self.app.window.start)

    def _work(self, root, wanted=lambda widget: True):
        """If there is no such input, the user goes elsewhere, so that every action does something."""
        if found := [each for each in inputs_in(root) if wanted(each)]:
            self._hands.operate(self._random.choice(found))
        else:
            self._switch_tab()

    # Dialogs.

    def _answer(self, dialog):
        box = dialog.findChild(QDialogButtonBox)
        if isinstance(dialog, QFileDialog):
            self._name_a_file(dialog)
        elif isinstance(dialog, QMessageBox):
            self.recent.append(f"(asked “{dialog.text()}”)")
            self._work(dialog)
        elif self._random.random() < 0.55 and inputs_in(dialog):
            self._work(dialog)
        elif box and self._random.random() < 0.8 and (found := inputs_in(box)):
            accepting = [each for each in found if box.buttonRole(each) == box.ButtonRole.AcceptRole]
            self._hands.operate((accepting or found)[0])
        else:
            self.recent.append(f"close “{dialog.windowTitle()}”")
            dialog.reject()

    def _name_a_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self._folder / f"saved-{self._random.randrange(3)}.{dialog.defaultSuffix()}"
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt's own question would wait here.
        else:
            table = self._table if self._random.random() < 0.85 else self._random.choice(list(self._tables))
            path = self._tables[table][1]
        self.recent.append(f"answer “{dialog.windowTitle()}” with {path.name}")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    # The workbench.

    def _work_the_tab(self):
        # Those that copy or save are on every table and plot, and would crowd out the rest.
        rarely = self._random.random() < 0.08
        self._work(self.app.page, lambda each: rarely or each.property("role") not in ("small", "segment"))

    def _work_a_plot(self):
        self._work(self.app.page, lambda each: isinstance(each, InteractivePlot))

    def _switch_tab(self):
        self._hands.operate(self.app.bench.tabs)

    def _switch_result(self):
        self._work(self.app.page, lambda each: each.property("role") == "segment")

    def _tick(self):
        self._hands.operate(self.app.bench.setup.predictors.view)

    def _switch_method(self):
        self._hands.operate(self.app.bench.setup.models.method)

    def _work_the_setup(self):
        setup = self.app.bench.setup
        setup.predictors.search.clear()
        self._work(setup.options if self._random.random() < 0.6 else setup)

    def _work_the_decision(self):
        self._work(self.app.bench.decision)

    def _work_the_rest(self):
        """Whatever is outside the tab and its two panels, such as a lesson."""
        bench = self.app.bench
        parts = self.app.page, bench.setup, bench.decision, bench.toolbar
        self._work(self.app.window, lambda each: not any(part.isAncestorOf(each) for part in parts))

    def _switch_judge(self):
        toolbar = self.app.bench.toolbar
        self._work(toolbar, lambda each: each in (toolbar.judge, toolbar.details))

    def _apply_a_fix(self):
        notes = [each for each in self.app.bench.findChildren(NoteView) if each.isVisible()]
        self._work(self.app.bench, lambda each: any(note.isAncestorOf(each) for note in notes))

    # The menus.

    def _trigger(self, name):
        self._hands.choose([self.app.window.menus.actions[name]])

    def _undo(self):
        self._trigger("undo")

    def _redo(self):
        self._trigger("redo")

    def _save(self):
        self._trigger("save")

    def _entries(self, *titles):
        menus = [each.menu() for each in self.app.window.menuBar().actions() if each.text().replace("&", "") in titles]
        quitting = self.app.window.menus.actions["quit"]
        return [entry for menu in menus for entry in entries_of(menu) if entry is not quitting]

    def _prepare(self):
        self._hands.choose(self._entries("Data"))

    def _use_the_model_menu(self):
        self._hands.choose(self._entries("Model"))

    def _teach(self):
        self._hands.choose(self._entries("Teach"))

    def _use_any_menu(self):
        self._hands.choose(self._entries("File", "Edit", "Help"))

    def _change_the_look(self):
        self._hands.choose([entry for entry in self._entries("View") if entry.isCheckable()])

    # Files and windows.

    def _open(self, path):
        self.recent.append(f"open {path.name}")
        self._time_lost = 0
        self.app.window.run_command("open", path)

    def _open_a_table(self):
        self._table = self._random.choice(list(self._tables))
        self._open(self._tables[self._table][0])

    def _open_a_sample(self):
        self._hands.choose([entry for entry in self._entries("File") if entry.text() in SAMPLE_NAMES])

    def _reopen(self):
        if saved := sorted(self._folder.glob("saved-?.clab")):
            self._open(self._random.choice(saved))
        else:
            self._save()

    def _resize(self):
        size = self._random.choice(((1366, 768), (1366, 768), (1024, 600), (1920, 1080)))
        self.recent.append(f"resize to {size}")
        self.app.window.resize(*size)

    def _close_mid_fit(self):
        """In a second window, so that the first lives long enough to show any leak."""
        self.recent.append("open the project in another window, and close that while it fits")
        other = Driver()
        other.workspace.open(self.app.project)
        for _ in range(self._random.randrange(3)):
            QApplication.processEvents()
        other.close()
        self.app.window.activateWindow()


def _is_short_pause(timer):
    return timer.isSingleShot() and timer.interval() <= LONGEST_PAUSE_MS

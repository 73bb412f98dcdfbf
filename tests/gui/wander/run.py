"""Lets the user loose, and watches for disagreements, errors, warnings and leaks."""

import gc
import sys
import traceback
import warnings
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from PySide6.QtCore import QObject, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from classifier_gui.memory import release_free_memory
from core.cache import Cache
from tests.gui.wander.pixels import check_pixels
from tests.gui.wander.screen import check_screen
from tests.gui.wander.user import User

COLLECT_EVERY = 20  # Turns. The app does it on a timer.
REDRAW_EVERY = 10
MOST_FAULTS = 20
# From the offscreen platform, and from QTest when a drag leaves the window.
_HARMLESS = ("This plugin does not support", "Mouse event at")


@dataclass(frozen=True)
class Census:
    """Taken with the project closed, when only a leak can make one differ much from another."""

    megabytes: int
    widgets: int
    qt_objects: int
    python_objects: int
    caches: int


# How far each may rise in the second half of a run. By then, most of what is loaded or built on first use is there.
ALLOWED_GROWTH = Census(megabytes=60, widgets=100, qt_objects=400, python_objects=40_000, caches=2)


def wander(folder, actions, seed, *, census_every=500, report=print, progress=lambda: None):
    """Returns a description of each fault. After one, the run goes on in a new window."""
    faults, censuses, seen = [], [], Counter()
    with _complaints() as complaints:
        user, done, turns = User(folder, seed), 0, 0
        try:
            while done < actions and len(faults) < MOST_FAULTS:
                progress()
                before, turns = done, turns + 1
                try:
                    done += user.take_turn(actions - done)
                    if not complaints:
                        check_screen(user.app)
                    if not complaints and turns % REDRAW_EVERY == 0:
                        check_pixels(user.app)
                    seen[_place(user.app)] += 1
                    if done // census_every > before // census_every:
                        censuses.append(_take_census(user))
                        report(f"{done:,} actions: {censuses[-1]}")
                except Exception:
                    complaints.append(traceback.format_exc())
                if complaints:
                    done = max(done, before + 1)
                    faults.append(_describe_fault(user, f"Action {done} of seed {seed}", "\n".join(complaints[:3])))
                    report(faults[-1])
                    user.start_again()
                    complaints.clear()
                if turns % COLLECT_EVERY == 0:
                    gc.collect(1)
        finally:
            user.app.close()
            QApplication.clipboard().clear()  # The offscreen platform would free its contents after Python has gone.
    report("Checks on each screen: " + ", ".join(f"{place} {count}" for place, count in sorted(seen.items())))
    return [*faults, *complaints, *find_growth(censuses)]


def find_growth(censuses):
    """Compares the least of the last quarter with the most of the first half, so that one high reading is no leak."""
    if len(censuses) < 4:
        return
    early, late = censuses[: len(censuses) // 2], censuses[-(len(censuses) // 4) :]
    for name, allowed in vars(ALLOWED_GROWTH).items():
        before, after = max(getattr(each, name) for each in early), min(getattr(each, name) for each in late)
        if after > before + allowed:
            yield f"The count of {name.replace('_', ' ')} grew from {before:,} to {after:,}."


def _take_census(user):
    while dialog := user.app.dialog:
        dialog.done(0)  # `reject` would ask whether to discard any writing, again and again.
        user.wait()
    user.recent.append("close the project")
    user.app.workspace.open(None)
    user.wait()
    gc.collect()
    release_free_memory()  # The app does both on a timer.
    objects = gc.get_objects()
    return Census(
        psutil.Process().memory_info().rss >> 20,
        len(QApplication.allWidgets()),
        len(user.app.window.findChildren(QObject)),
        len(objects),
        sum(type(each) is Cache for each in objects),
    )


def _place(app):
    if not app.workspace.is_open:
        return "start"
    result = getattr(app.page, "result", None)
    return result.id if result else app.project.view.tab


def _describe_fault(user, when, complaint):
    state = ""
    if user.app.workspace.is_open:
        project = user.app.project
        state = f"{project.data.name} {project.steps} {project.response} {project.model} {project.view}"
    actions = "\n".join(f"    {action}" for action in user.recent)
    return (
        f"FAULT. {when}, after:\n{actions}\n{state:.1500}\nJobs under way: {user.app.window.jobs.visible}\n{complaint}"
    )


@contextmanager
def _complaints():
    """Collects what would otherwise only be printed: errors in handlers and finalisers, and Qt's warnings."""
    found = []

    def on_error(*error):
        found.append("".join(traceback.format_exception(*error)))

    def on_message(_kind, _context, text):
        if not text.startswith(_HARMLESS):
            found.append(f"Qt says: {text}\n{''.join(traceback.format_stack(limit=6))}")

    hooks, handler = (sys.excepthook, sys.unraisablehook), qInstallMessageHandler(on_message)
    sys.excepthook = on_error
    sys.unraisablehook = lambda raised: on_error(raised.exc_type, raised.exc_value, raised.exc_traceback)
    try:
        with warnings.catch_warnings(action="error"):
            yield found
    finally:
        sys.excepthook, sys.unraisablehook = hooks
        qInstallMessageHandler(handler)

"""Starts Qt, or says what the machine lacks. Left to itself, Qt aborts with a message that few can act on."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from core.notes import Refusal

CANNOT_START = 1
# The system's libraries that Qt needs on Linux, each with its package on Debian and Ubuntu.
ALWAYS_NEEDED = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
NEEDED_FOR_A_WINDOW = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def require_qt(for_a_window: bool = False) -> None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        needed = ALWAYS_NEEDED | NEEDED_FOR_A_WINDOW if for_a_window else ALWAYS_NEEDED
        raise Refusal(what_to_install(needed) or f"Qt could not be loaded: {error}") from error


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Create the application inside this. If Qt cannot reach a screen, the program says why and exits."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    said: list[str] = []

    def hear(kind: QtMsgType, _context: object, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            print(why_no_window() or "\n".join(said), file=sys.stderr, flush=True)
            os._exit(CANNOT_START)  # Qt aborts as soon as this returns, and no exception can pass through it.

    if sys.platform == "linux":  # Elsewhere there is always a screen, and Qt comes with all that it needs.
        qInstallMessageHandler(hear)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
    for text in said:
        print(text, file=sys.stderr)


def why_no_window() -> str:
    """Nothing if the cause is not one that we know, such as a platform plug-in asked for by name."""
    if os.environ.get("QT_QPA_PLATFORM", "") not in ("", "xcb", "wayland"):
        return ""
    lacking = what_to_install(NEEDED_FOR_A_WINDOW)
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if display and lacking:
        return lacking
    cause = f"The display “{display}” does not answer." if display else "There is no display to open the window on."
    advice = "Start Classifier Lab from a desktop, or connect with `ssh -X`. classifier-cli needs no display."
    return f"{cause} {advice}\n{lacking}".strip()


def what_to_install(libraries: dict[str, str]) -> str:
    missing = [name for name in libraries if not _loads(name)] if sys.platform == "linux" else []
    if not missing:
        return ""
    wanted = " ".join(f"'{name}()(64bit)'" for name in missing)
    return (
        f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
        f"On Debian or Ubuntu:  sudo apt install {' '.join(libraries[name] for name in missing)}\n"
        f"On Fedora or RHEL:    sudo dnf install {wanted}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    try:
        require_qt()
    except Refusal as refusal:
        sys.exit(str(refusal))

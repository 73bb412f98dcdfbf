"""`classifier-gui [FILE]`: opens the window."""

import argparse
import gc
import signal
import sys
from pathlib import Path

from classifier_gui.preflight import explaining_failure, require_qt
from core import __version__
from core.notes import Refusal


def main() -> int:
    parser = argparse.ArgumentParser(prog="classifier-gui", description="Open Classifier Lab.")
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .clab project")
    parser.add_argument("--version", action="version", version=__version__)
    file = parser.parse_args().file
    gc.disable()  # The window's Collector takes over, and until then there is nothing to collect.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or Ctrl+C in the terminal would be reported as an error.
    try:
        require_qt(for_a_window=True)
    except Refusal as refusal:
        sys.exit(str(refusal))
    from classifier_gui.launch import Application

    with explaining_failure():
        app = Application()
    app.launch(file)
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())

"""`classifier-gui [FILE]`: opens the window."""

import argparse
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from classifier_gui.jobs import Collector
from classifier_gui.window import Window


def main() -> int:
    parser = argparse.ArgumentParser(prog="classifier-gui", description="Open Classifier Lab.")
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .clab project")
    file = parser.parse_args().file
    app = QApplication(sys.argv[:1])
    Collector(app)
    window = Window()
    window.menus  # noqa: B018
    window.show()
    if file:
        window.run_command("open", file)
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())

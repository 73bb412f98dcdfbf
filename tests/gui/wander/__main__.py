"""`python -m tests.gui.wander --actions 20000 --seed 1`. The exit code is 1 if anything went wrong.

A seed fixes the tables and the choices. Two runs can still part, since a burst of actions races the worker.
"""

import argparse
import faulthandler
import gc
import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from classifier_gui import preferences
from tests.gui.wander.run import wander
from tests.gui.wander.user import HANG_SECONDS


def main():
    parser = argparse.ArgumentParser(description="Work the window at random, checking the screen after each action.")
    parser.add_argument("--actions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    args, started = parser.parse_args(), time.monotonic()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    gc.disable()  # As in the app.
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        preferences.data_folder = lambda: folder
        faults = wander(
            folder,
            args.actions,
            args.seed,
            report=lambda text: print(f"[{time.monotonic() - started:4.0f} s] {text}", flush=True),
            # If the window's own thread hangs, this says where, and exits.
            progress=lambda: faulthandler.dump_traceback_later(2 * HANG_SECONDS, exit=True),
        )
    faulthandler.cancel_dump_traceback_later()
    for fault in faults:
        print("Fault:", fault.strip().splitlines()[-1])
    print(f"{len(faults)} faults with seed {args.seed}, in {time.process_time():.0f} s of processor time.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

"""Times Classifier Lab beside its peers, checks that the answers agree, and prints Markdown tables.

Run it on an idle machine. It exits with 1 if answers disagree or work fails, but not for a missed target.
"""

import argparse
import compileall
import importlib
import os
import platform
import sys
import time
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from threadpoolctl import threadpool_info

from core.parallel import CORES
from tests.benchmarks.findings import TABLE_HEAD
from tests.benchmarks.measuring import ROOT, Run

USUAL_GROUPS = ("fits", "files", "window", "growth")
GROUPS = (*USUAL_GROUPS, "everything")
LIBRARIES = ("numpy", "scipy", "pyarrow", "PySide6-Essentials", "pyqtgraph", "pandas", "scikit-learn")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)} (default: all but the last)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows; the targets are meant for 1")
    args = parser.parse_args()
    if not set(args.groups) <= set(GROUPS) or args.scale <= 0:
        parser.error(f"the groups are {', '.join(GROUPS)}, and the scale must be above 0")

    # pip compiles the peers as it installs them, but an editable install may never have been compiled.
    for package in ("assets", "classifier_gui", "core", "tests/benchmarks"):
        compileall.compile_dir(ROOT / package, quiet=1)
    started, failed = time.monotonic(), False
    print(describe_machine(), flush=True)
    with TemporaryDirectory() as folder:
        for name in args.groups or USUAL_GROUPS:
            group = importlib.import_module(f"tests.benchmarks.{name}")
            print(f"\n## {name.title()}\n\n{group.__doc__.strip()}\n\n{TABLE_HEAD}", flush=True)
            for finding in group.measure(Run(args.scale, Path(folder))):
                print(finding.markdown(), flush=True)
                failed |= bool(finding.fault)
    print(f"\nThe run took {time.monotonic() - started:.0f} s at scale {args.scale:g}.")
    return int(failed)


def describe_machine():
    importlib.import_module("numpy")  # Loads the BLAS that is asked about below.
    blas = next((pool for pool in threadpool_info() if pool["user_api"] == "blas"), {})
    forced = " (set by OPENBLAS_CORETYPE)" if "OPENBLAS_CORETYPE" in os.environ else ""
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"- {processor()}, {CORES} cores, {memory:.0f} GiB, {platform.system()} {platform.machine()}\n"
        f"- Python {platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in LIBRARIES)}\n"
        f"- BLAS: {blas.get('internal_api')} {blas.get('version')}, kernel {blas.get('architecture')}{forced}"
    )


def processor():
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    return next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.processor())


if __name__ == "__main__":
    sys.exit(main())

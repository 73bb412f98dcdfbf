"""Runs each side in a process of its own, so that neither's threads, imports or memory touch the other."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).parents[2]
MOST_ROUNDS = 5
ENOUGH_SECONDS = 4  # A side that has run for this long gets no more than the fewest rounds.
PAUSE_SECONDS = 0.15  # BLAS and OpenMP threads spin for a while after their work, which would slow the next side.


@dataclass(frozen=True)
class Run:
    scale: float
    folder: Path  # Removed at the end.

    def rows(self, full):
        return max(1000, round(full * self.scale))


@dataclass(frozen=True)
class Trial:
    seconds: float
    answer: Any = None
    peak: float = 0  # Resident bytes of the whole process, data and libraries included.
    computing: float = 0  # Processor seconds outside the kernel, which leaves out the mapping of fresh memory.


def timed(work, answer=lambda result: None):
    """Only `work` is on the clock. `answer` makes something to compare from its result."""
    started, computed = time.perf_counter(), os.times().user
    result = work()
    elapsed, computing = time.perf_counter() - started, os.times().user - computed
    return Trial(elapsed, answer(result), computing=computing)


@contextmanager
def worker():
    """Gives `call(function, *args)`, which returns the function's value and the peak memory while it ran.

    The process lasts from call to call, and so does the data that it has cached.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pid = pool.submit(os.getpid).result()
        try:
            yield lambda function, *args: _watch(pool.submit(function, *args), pid)
        finally:
            pool.submit(_dismiss_joblib).result()


def _dismiss_joblib():
    """Its idle processes would otherwise keep the worker from exiting for five minutes."""
    if loky := sys.modules.get("joblib.externals.loky"):
        loky.get_reusable_executor(reuse=True).shutdown()


def attempt(call, function, *args):
    """Have a worker run a function that returns a Trial."""
    trial, peak = call(function, *args)
    return replace(trial, peak=peak)


def whole_process(*words, answer=json.loads):
    """Time a command from launch to exit. `answer` is given what it printed."""

    def finish():
        printed = process.communicate()[0]
        return time.perf_counter() - started, printed

    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True, cwd=ROOT)
    with ThreadPoolExecutor(1) as pool:
        (elapsed, printed), peak = _watch(pool.submit(finish), process.pid)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Trial(elapsed, answer(printed), peak)


def best_of(*sides, fewest_rounds=2):
    """The sides take turns, so that a slow spell falls on all. Gives each one's best time and highest peak."""
    trials = [[] for _ in sides]
    for turn in range(MOST_ROUNDS):
        for side, own in zip(sides, trials, strict=True):
            if turn < fewest_rounds or sum(trial.seconds for trial in own) < ENOUGH_SECONDS:
                time.sleep(PAUSE_SECONDS)
                own.append(side())
    return [replace(min(own, key=lambda t: t.seconds), peak=max(t.peak for t in own)) for own in trials]


def race(ours, theirs, *args):
    """The best Trial of each of two functions, which get the same arguments and a process each."""
    with worker() as us, worker() as them:
        return best_of(lambda: attempt(us, ours, *args), lambda: attempt(them, theirs, *args))


def _watch(future, pid):
    """Memory is sampled from outside, where the sampling cannot take the interpreter lock from the work."""
    peak = 0
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, psutil.Process(pid).memory_info().rss)
        if wait([future], timeout=0.01).done:
            return future.result(), peak

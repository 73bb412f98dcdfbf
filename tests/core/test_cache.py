"""The cache: each value is computed once, and what nobody holds is forgotten within a budget."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.analysis import Analysis
from core.cache import Cache
from core.evaluation.splits import Judge
from core.notes import Incomplete
from core.progress import Cancelled, Monitor, counted, monitored
from tests.helpers import project_of, table

MEGABYTE = 1 << 20


def megabytes(count):
    return lambda: np.zeros(count * MEGABYTE, np.uint8)


def never():
    pytest.fail("This was already computed.")


def test_the_least_recently_used_is_forgotten_first():
    cache = Cache(budget=7 * MEGABYTE)
    for key in "abcad":
        cache.fetch(key, megabytes(2))
    assert [key for key in "abcd" if cache.has(key)] == ["a", "c", "d"]


def test_a_value_past_the_budget_lasts_while_it_is_held():
    cache = Cache(budget=MEGABYTE)
    entry = cache.fetch("large", megabytes(3))
    assert cache.fetch("large", never) is entry
    del entry
    assert not cache.has("large")


def test_a_refusal_is_remembered_with_its_kind():
    def refuse():
        raise Incomplete("Choose something.")

    cache = Cache()
    cache.fetch("key", refuse)
    with pytest.raises(Incomplete, match="Choose something"):
        cache.fetch("key", never).result()


def test_cancelled_work_leaves_nothing_behind():
    def cancel():
        raise Cancelled

    cache = Cache()
    with pytest.raises(Cancelled):
        cache.fetch("key", cancel)
    assert cache.fetch("key", lambda: 7).result() == 7


def test_a_second_thread_shares_the_work_and_can_give_up_waiting():
    cache, started, finish = Cache(), threading.Event(), threading.Event()

    def slow():
        started.set()
        finish.wait(10)
        return 7

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(cache.fetch, "key", slow)
        started.wait(10)
        second = pool.submit(cache.fetch, "key", never)
        with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
            cache.fetch("key", never)
        finish.set()
    assert first.result().result() == second.result().result() == 7


def test_each_change_recomputes_only_the_stages_after_it():
    data = table(y=list("abababbb"), x=[1, 2, 3, 5, 8, 13, 21, 34])
    project, cache = project_of(data, "y", ["x"], "lda"), Cache()
    first = Analysis(project, cache)
    scores = first.scores()
    assert Analysis(project.with_threshold(0.2), cache).scores() is scores
    assert Analysis(project.with_split(judge=Judge.FOLDS), cache).fit is first.fit
    assert Analysis(project.with_option("k", 3), cache).fit is first.fit
    shrunk = Analysis(project.with_option("shrinkage", 0.5), cache)
    assert shrunk.design is first.design
    assert shrunk.fit is not first.fit


def test_an_inner_loop_moves_the_progress_within_its_outer_item():
    monitor, seen = Monitor(), []
    with monitored(monitor):
        for _ in counted("ab", "Outer"):
            for _ in counted("ab", "Inner"):
                seen += [(monitor.label, monitor.fraction) for _ in counted("a", "Innermost")]
    assert seen == [("Outer", share) for share in (0, 0.25, 0.5, 0.75)]

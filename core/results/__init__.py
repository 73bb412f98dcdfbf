"""The results: one file each, grouped by the tab that shows them. See `contract` for how to write one."""

from functools import cache

from core.analysis import Analysis
from core.discovery import import_all
from core.notes import Refusal
from core.results.contract import Result, Tab


@cache
def all_results() -> tuple[Result, ...]:
    found = {value for module in import_all(__name__) for value in vars(module).values() if isinstance(value, Result)}
    return tuple(sorted(found, key=lambda result: (list(Tab).index(result.tab), result.rank, result.id)))


def find_result(result_id: str) -> Result:
    for result in all_results():
        if result.id == result_id:
            return result
    raise Refusal(f"There is no result called “{result_id}”.")


def results_for(analysis: Analysis, tab: str) -> list[Result]:
    return [result for result in all_results() if result.tab == tab and result.applies_to(analysis)]


def result_on_show(analysis: Analysis, tab: str) -> Result | None:
    """The result that the user chose in a tab if it still applies, or else the first that does."""
    available = results_for(analysis, tab)
    chosen = analysis.project.view.results.get(tab)
    return next((result for result in available if result.id == chosen), available[0] if available else None)

"""The sizes past which input is refused, before any large allocation."""

from core.notes import Action, Refusal

MAX_ROWS = 50_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 100
MAX_LEVELS = 2_000
MAX_DESIGN_COLUMNS = 10_000

_NOT_WORTH_CHECKING = 64 << 20


def require_memory(byte_count: float, what: str, *fixes: Action) -> None:
    """Refuse work that would not fit in the memory that is free. `what` starts the sentence."""
    if byte_count < _NOT_WORTH_CHECKING:
        return
    import psutil

    free = psutil.virtual_memory().available
    if byte_count > free:
        raise Refusal(f"{what} needs {byte_count / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free.", *fixes)

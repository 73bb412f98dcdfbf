"""Numbers and lists as people read them. Every table, plot and message formats through here."""

import difflib
import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

NO_VALUE = "–"


def number(value: float, digits: int = 4) -> str:
    """`digits` significant figures, with trailing zeros kept and whole parts never rounded away."""
    if math.isnan(value):
        return NO_VALUE
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value == 0:
        return "0"
    magnitude = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if not -4 <= magnitude < 12:
        return f"{value:.{digits - 1}e}"
    return f"{value:,.{max(0, digits - 1 - magnitude)}f}"


def short(value: float, digits: int = 4) -> str:
    """Like `number`, without trailing zeros: for values of the data, in sentences and on axes."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def ratio(value: float) -> str:
    """Like `number`, with up to six decimals where fewer would round it to 1."""
    if value == 1 or not abs(value - 1) < 0.0005:
        return number(value)
    return f"{value:.{min(6, max(4, -math.floor(math.log10(abs(value - 1)))))}f}"


def exact(value: float) -> str:
    """A number as a label: 2.0 is `2`."""
    return f"{value + 0.0:.15g}"


def fixed(value: float, decimals: int = 3) -> str:
    return f"{value:z,.{decimals}f}" if math.isfinite(value) else number(value)


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:z.{decimals}%}" if math.isfinite(share) else NO_VALUE


def count(value: float) -> str:
    """A count of cases, which weights can make fractional."""
    return fixed(value, 0 if not math.isfinite(value) or abs(value - round(value)) < 1e-6 else 1)


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else fixed(value, 3)


def plural(amount: float, noun: str, nouns: str = "") -> str:
    return f"{count(amount)} {noun if amount == 1 else nouns or noun + 's'}"


def listing(items: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    """`a, b and c`, cut short after about `most` items."""
    words = list(items)
    if len(words) > most + 1:  # “1 more” would be no shorter than naming it.
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def few_and_short(classes: Sequence[str]) -> bool:
    """Whether the names fit across half a page, as a legend or as headers."""
    return len(classes) <= 3 and sum(map(len, classes)) <= 30


def count_that_fit(lengths: Iterable[int], room: int) -> int:
    return sum(end <= room for end in accumulate(lengths))


def abridged(name: str, longest: int) -> str:
    """Cut in the middle, since a name's end is often what tells it from the next."""
    return name if len(name) <= longest else f"{name[: longest - longest // 4 - 1]}…{name[-(longest // 4) :]}"


def suggestion(wanted: str, known: Iterable[str]) -> str:
    """A sentence that points to the nearest of the known names, or else lists them."""
    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(wanted.casefold(), by_folded, n=1)
    return f"Did you mean “{by_folded[close[0]]}”?" if close else f"There are: {listing(by_folded.values(), 12)}."


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"

"""Dates, with or without a time: year first, day or month first, or with the month's name in English."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array, Bools, Ints
from core.data.dataset import DateOrder
from core.data.readers.arrow import Text, among, matches, pick, strings, to_numpy, trim

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = f"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", "(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:,? +|[t:])(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,][0-9]+)?)?"
    "[ \u202f]?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:[-+][0-9]{2}(?::?[0-9]{2})?)?)?$"
)
_YEAR_FIRST = "^(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})" + _TIME
_DOTTED = r"^(?P<day>[0-9]{1,2})\. ?(?P<month>[0-9]{1,2})\. ?" + _YEAR + _TIME
_EITHER_ORDER = "^(?P<day>[0-9]{1,2})[-/](?P<month>[0-9]{1,2})[-/]" + _YEAR + _TIME
_NAMED = (
    rf"^{_WEEKDAY}{_DAY}\.?[- /]?{_NAME},?[- /]?{_YEAR}{_TIME}",
    f"^{_WEEKDAY}{_NAME}[- /]{_DAY},?[- /]{_YEAR}{_TIME}",
)
_PATTERNS = (_YEAR_FIRST, _EITHER_ORDER, _DOTTED, *_NAMED)
_ANY = "(?i)" + "|".join(re.sub(r"\?P<\w+>", "?:", pattern) for pattern in _PATTERNS)
_LAST_SHORT_YEAR = 68  # As in POSIX.


def looks_like_date(cell: str) -> bool:
    return re.match(_ANY, cell) is not None


def look_like_dates(trimmed: Text) -> Bools:
    return matches(trimmed, _ANY)


def needs_order(trimmed: Text) -> Bools:
    """Cells such as 03/02/2024. With points between the parts, the day comes first everywhere."""
    return matches(trimmed, "(?i)" + _EITHER_ORDER)


def have_zones(trimmed: Text) -> bool:
    return bool(matches(trimmed, ":[0-9]{2}[^-+]*[-+][0-9]{2}").any())


def have_short_years(trimmed: Text) -> bool:
    return not matches(trimmed, "[0-9]{4}").all()


def read_dates(text: Text, order: DateOrder | None) -> Array:
    """datetime64[s], with NaT for a cell that is no date. The clock time is kept as written, whatever its zone."""
    coded = text.dictionary_encode()
    distinct = pc.ascii_lower(trim(coded.dictionary))
    values = np.full(len(distinct), "NaT", "datetime64[s]")
    left = np.arange(len(distinct))
    for pattern in _PATTERNS:
        found = matches(pick(distinct, left), pattern)
        if found.any():
            parts = pc.extract_regex(pick(distinct, left[found]), pattern)
            swapped = order == "month-first" and pattern in (_EITHER_ORDER, _DOTTED)
            values[left[found]] = _assemble(parts, swapped, named=pattern in _NAMED)
        left = left[~found]
        if not len(left):
            break
    return values[to_numpy(coded.indices)]


def _assemble(parts: pa.StructArray, swapped: bool, named: bool) -> Array:
    def number(name: str) -> Ints:
        return to_numpy(pc.ascii_lpad(parts.field(name), 1, "0").cast(pa.int64()))

    year, day, hour, minute, second = map(number, ("year", "day", "hour", "minute", "second"))
    month = to_numpy(pc.index_in(parts.field("month"), value_set=strings(_MONTHS))) + 1 if named else number("month")
    if swapped:
        day, month = month, day
    year = year + np.where(year > 99, 0, np.where(year > _LAST_SHORT_YEAR, 1900, 2000))
    afternoon = among(parts.field("half"), ["pm"])
    hour = np.where(afternoon | among(parts.field("half"), ["am"]), hour % 12, hour) + 12 * afternoon
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months) & (hour < 25) & (minute < 60)
    moments = days + (hour * 3600 + minute * 60 + second).astype("timedelta64[s]")
    return np.where(real, moments, np.datetime64("NaT", "s"))

"""Numbers as people write them: with either decimal mark, thousands marks, currency, brackets or a percent sign."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array, Bools, Floats, Ints
from core.data.dataset import Decimal
from core.data.readers.arrow import Text, layout, matches, pick, to_numpy, trim

EXACT_DIGITS = 15  # A float cannot keep every whole number that is longer.

CURRENCY_FORM = "currency "  # Followed by its sign, among the forms that were met.

_SPACES = " \xa0\u2009\u202f"
_GAP = f"[{_SPACES}]*"
_CURRENCY = (
    r"(?:(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪฿₫₦₱￥]|zł|Kč|kr\.?|Fr\.|Rs\.?"
    "|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|INR|CNY|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR)"
)
_DIGITS = f"(?P<digits>[0-9.,](?:[0-9.,'’{_SPACES}]*[0-9])?(?:[eE][-+]?[0-9]+)?)"
_DECORATED = (
    rf"^(?P<before>[-−–+(]?{_GAP}{_CURRENCY}?{_GAP}[-−–(]?){_GAP}{_DIGITS}"
    rf"(?P<after>[-)]?{_GAP}(?:%|{_CURRENCY})?{_GAP}\)?)$"
)
_INFINITE = r"(?i)^[-−+]?(inf|infinity|∞|1\.#inf)$"
_ACCOUNTING_ZERO = f"^(?:{_CURRENCY}{_GAP}[-–]|[-–]{_GAP}{_CURRENCY})$"
_CODE = f"^(0[0-9]+|[0-9]{{{EXACT_DIGITS + 1},}})$"
_LOOKS_LIKE_NUMBER = re.compile(_DECORATED)


@dataclass
class Numbers:
    values: Floats  # NaN wherever the cell is not a number.
    codes: Ints  # The rows whose digits a number would not keep: 007, or a 19-digit account.
    forms: Counter[str]  # What was met besides digits, and how often.


def looks_like_number(cell: str) -> bool:
    """Under either decimal mark."""
    return any(map(str.isdigit, cell)) and _LOOKS_LIKE_NUMBER.match(cell) is not None


def read_numbers(text: Text, decimal: Decimal) -> Numbers:
    """Cheap readings come first, and each passes on only the cells that it cannot read."""
    values, left = _read_plain(text, decimal)
    forms: Counter[str] = Counter()
    suspects = _possible_codes(text, values)
    if len(left):
        rest = _trimmed(pick(text, left))
        values[left] = written = _read_written(rest, decimal, forms)
        suspects = np.sort(np.concatenate([suspects, left[_possible_codes(rest, written)]]))
    if len(suspects):
        suspects = suspects[matches(trim(pick(text, suspects)), _CODE)]
    return Numbers(values, suspects, forms)


def are_bare_numbers(text: Text) -> bool:
    """A quick test that spares most columns of a wide table a closer look."""
    values = _cast(text)
    return values is not None and bool(np.isfinite(values).any())


def _is_digit(characters: Ints) -> Bools:
    return characters - np.uint8(ord("0")) < 10


def _possible_codes(text: Text, values: Floats) -> Ints:
    """Whole numbers that are very large, or that start with a zero and another digit."""
    offsets, data = layout(text)
    rows = np.flatnonzero(values == np.rint(values))
    starts = offsets[rows].astype(np.intp)
    zero_first = (data[starts] == ord("0")) & (offsets[1:][rows] - starts > 1)
    zero_first[zero_first] = _is_digit(data[starts[zero_first] + 1])
    return rows[zero_first | (values[rows] >= 10**EXACT_DIGITS)]


def _read_plain(text: Text, decimal: Decimal) -> tuple[Floats, Ints]:
    """Try all cells at once, or else all that end in a digit. Gives the values, and the rows left to read."""
    offsets, data = layout(text)
    if decimal == ",":
        # A comma becomes a point, and a point something that cannot be read.
        data = data + (data == ord(",")).view(np.uint8) * np.uint8(2) + (data == ord(".")).view(np.uint8)
    filled = offsets[1:] > offsets[:-1]
    buffers = pa.py_buffer(offsets), pa.py_buffer(data)
    if filled.all() and (values := _cast(pa.StringArray.from_buffers(len(text), *buffers))) is not None:
        return np.require(values, requirements="W"), np.empty(0, np.intp)
    if filled.any():
        plain = filled & _is_digit(data.take(offsets[1:] - 1, mode="clip"))
        valid = pa.py_buffer(np.packbits(plain, bitorder="little"))
        if not plain.all() and (values := _cast(pa.StringArray.from_buffers(len(text), *buffers, valid))) is not None:
            return np.where(plain, values, np.nan), np.flatnonzero(filled & ~plain)
    return np.full(len(text), np.nan), np.flatnonzero(filled)


def _cast(text: Text) -> Floats | None:
    try:
        text[:64].cast(pa.float64())  # A cast that fails is slow, so it fails on a few cells if it can.
        return to_numpy(text.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _read_written(text: Text, decimal: Decimal, forms: Counter[str]) -> Floats:
    values = _read_digits(text, decimal, forms)
    left = np.flatnonzero(np.isnan(values))
    if not len(left):
        return values
    text = pick(text, left)
    values[left[matches(text, _INFINITE)]] = np.inf
    values[left[matches(text, _ACCOUNTING_ZERO)]] = 0
    rows = np.flatnonzero(matches(text, _DECORATED))
    if len(rows):
        values[left[rows]] = _read_decorated(pick(text, rows), decimal, forms)
    return values


def _read_decorated(text: Text, decimal: Decimal, forms: Counter[str]) -> Floats:
    before, digits, after = pc.extract_regex(text, _DECORATED).flatten()
    values = _read_digits(digits, decimal, forms)
    opened, closed, percent = matches(before, r"\("), matches(after, r"\)"), matches(after, "%")
    values[opened != closed] = np.nan
    values[opened | matches(before, "[-−–]") | matches(after, "-")] *= -1
    values[percent] /= 100
    read = ~np.isnan(values)
    found = {"brackets": opened, "percent": percent, "currency": matches(text, _CURRENCY)}
    forms.update({form: int(np.count_nonzero(rows & read)) for form, rows in found.items()})
    if (priced := found["currency"] & read).any():
        signs = pc.extract_regex(pick(text, np.flatnonzero(priced)), f"(?P<sign>{_CURRENCY})").field("sign")
        forms.update(f"{CURRENCY_FORM}{sign}" for sign in signs.unique().to_pylist())
    return values


def _read_digits(text: Text, decimal: Decimal, forms: Counter[str]) -> Floats:
    """Digits with a sign, thousands marks in their proper places, a fraction and an exponent."""
    other, mark = "," if decimal == "." else ".", re.escape(decimal)
    group = f"[{other}'’{_SPACES}]"
    indian = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "." else ""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{indian})"
    pattern = f"^[-+]?(?:{whole}(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?$"
    shapes, shape_of = _shapes(text)
    rows = np.flatnonzero(matches(shapes, pattern).take(shape_of))
    values = np.full(len(text), np.nan)
    if len(rows):
        offsets, data = _own_bytes(pick(text, rows))
        if not (kept := _is_not_grouping(data, other)).all():
            forms["thousands"] += 1
            data = data.compress(kept)
            shape_offsets, shape_data = layout(shapes)
            widths = np.diff(np.flatnonzero(_is_not_grouping(shape_data, other)).searchsorted(shape_offsets))
            offsets[1:] = widths.take(shape_of.take(rows)).cumsum()
        pointed = data + (data == ord(",")).view(np.uint8) * np.uint8(2)
        bare = pa.StringArray.from_buffers(len(rows), pa.py_buffer(offsets), pa.py_buffer(pointed))
        values[rows] = to_numpy(bare.cast(pa.float64()))
    return values


def _is_not_grouping(data: Array, other: str) -> Bools:
    """In a well-formed number, the other mark, an apostrophe, a space and all beyond ASCII only group thousands."""
    return (data != ord(other)) & (data.view(np.int8) > ord("'"))


def _shapes(text: Text) -> tuple[Text, Ints]:
    """The distinct cells once each digit but a leading zero is written as 1, and which of them each cell is.

    A pattern is slow to match, and a column has few shapes.
    """
    offsets, data = _own_bytes(text)
    plain = data - (data - np.uint8(ord("1"))) * _is_digit(data).view(np.uint8)
    if len(data):
        first = offsets[:-1] + ~_is_digit(data.take(offsets[:-1], mode="clip"))  # After any sign.
        zeros = first[data.take(first, mode="clip") == ord("0")]
        plain[zeros[zeros < len(data)]] = ord("0")
    encoded = pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(plain)).dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices)


def _own_bytes(text: Text) -> tuple[Ints, Array]:
    """As `layout`, without the bytes of any larger array that the cells are a slice of. The offsets are a copy."""
    offsets, data = layout(text)
    return offsets - offsets[0], data[offsets[0] : offsets[-1]]


def _trimmed(text: Text) -> Text:
    """Seeing that no byte could be padding is far quicker than trimming."""
    data = _own_bytes(text)[1]
    return trim(text) if len(data) and data.view(np.int8).min() <= ord(" ") else text

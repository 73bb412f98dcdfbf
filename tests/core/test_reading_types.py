"""How cells of text become numbers, dates, levels and identifiers."""

import pyarrow as pa
import pytest

from core.data.dataset import Kind
from core.data.readers.convert import convert_text
from core.data.reading import Ambiguous, ReadOptions, read_pasted
from tests.reading import contents, read, said, values


def column_of(*cells, separator="\t", **options):
    data = read(f"y{separator}x\n" + "".join(f'A{separator}"{cell}"\n' for cell in cells), **options)
    return data["x"], said(data)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e3", "+2", "-.5", "7.", " 8 "], [1000, 2, -0.5, 7, 8]),
        (["1,234.5", "12,345,678", "1,23,456"], [1234.5, 12345678, 123456]),
        (["1.234,5", "2.000", "0,5"], [1234.5, 2000, 0.5]),
        (["1 234,5", "2\xa0000", "3\u202f000,25"], [1234.5, 2000, 3000.25]),
        (["1'234.50", "2’000"], [1234.5, 2000]),
        (["0,435", "1,286"], [0.435, 1.286]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "$ (6)", "$ -"], [1200.5, -3, -4, -5, -6, 0]),
        (["12,50 €", "3 EUR"], [12.5, 3]),
        (["(1.5)", "2.5-", "−3"], [-1.5, -2.5, -3]),
        (["12.5%", "3 %", "(2%)", "0"], [0.125, 0.03, -0.02, 0]),
        (["1", "NA", "n/a", "?", "#N/A", "#DIV/0!", ".", "", "NULL", "NaN", "-"], [1] + [None] * 10),
    ],
)
def test_numbers(cells, expected):
    assert values(column_of(*cells)[0]) == expected


@pytest.mark.parametrize("misplaced", ["0.234,5", "-0.234,5", "1.23,5", "1.2345,6", "1234.567,8", "1,234.567"])
def test_thousands_marks_count_only_in_their_places(misplaced):
    column, _ = column_of("1.000,5", misplaced, "-10.200.030", "0,25", "100.000", decimal=",")
    assert values(column) == [1000.5, None, -10200030, 0.25, 100000]


def test_the_decimal_mark_is_decided_once_for_the_file():
    assert contents(read("a;b\n1.234;0,5\n2.500;1\n")) == {"a": [1234, 2500], "b": [0.5, 1]}
    assert contents(read("a;b\n1,234;0.5\n2,500;1\n")) == {"a": [1234, 2500], "b": [0.5, 1]}
    assert contents(read("a;b\n01.02.2024;1,5\n02.02.2024;2\n"))["b"] == [1.5, 2]
    assert values(column_of("1,234", "950", separator=",")[0]) == [1234, 950]


def test_a_column_with_the_other_mark_is_not_misread():
    data = read("a;b;c\n0,5;1,5;2.5\n1,5;2,5;3.5\n1,5;2,5;3.5\n")
    assert data["c"].kind is Kind.CATEGORICAL
    assert "“c” was read as text" in said(data)


@pytest.mark.parametrize(
    ("cells", "separator"), [(["1,234", "2,500"], "\t"), (["1.234", "950"], "\t"), (["1.234"], ";")]
)
def test_a_mark_that_could_be_either_is_asked_about(cells, separator):
    with pytest.raises(Ambiguous, match=f"“x”, “{cells[0]}” on line 2") as caught:
        column_of(*cells, separator=separator)
    assert caught.value.note.fixes[0].flag == "--decimal point"
    assert values(column_of(*cells, separator=separator, decimal=cells[0][1])[0])[0] == 1.234


@pytest.mark.parametrize(
    ("cells", "mention"),
    [
        (["1", "2", "pending", "4"], "“pending” (line 4)"),
        (["1.5", "2.5", "1,5", "4"], "“1,5” (line 4)"),
        (["1", "2", "-Inf", "4"], "infinite"),
        (["1", "2", "1e999", "4"], "infinite"),
    ],
)
def test_a_stray_cell_is_missing_and_named(cells, mention):
    column, text = column_of(*cells)
    assert values(column)[2:] == [None, 4]
    assert mention in text
    assert "“x”" in text


def test_doubtful_mixtures_are_warned_of():
    assert "only some cells have a percent" in column_of("5%", "6", "7%")[1]
    assert "mixes currencies" in column_of("$5", "€6")[1]
    assert "separate levels" in column_of("Dream", "Dream.", "Dream")[1]


def test_missing_codes():
    column, text = column_of("1", "-99", "-99.0", "Unknown", missing=("-99", "unknown"))
    assert values(column) == [1, None, None, None]
    assert "not a number" not in text


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["yes", "Yes", " YES ", "Yes", "No"], ("No", "Yes")),
        (["New  York", "new york", "New  York"], ("New York",)),
        (["None", "Full", "NA", "?"], ("Full", "None")),
        (["NA", "EU", "AP", "N/A"], ("AP", "EU", "NA")),
        (["NA", "No", "No"], ("No",)),
        (["+", "-", "+"], ("+", "-")),
        (["g10", "g2", "G1"], ("G1", "g2", "g10")),
        (["0", "1", "2", "3+"] * 5, ("0", "1", "2", "3+")),
        (["1", "2", "many", "few", "many"], ("1", "2", "few", "many")),
    ],
)
def test_levels(cells, levels):
    assert column_of(*cells)[0].levels == levels


@pytest.mark.parametrize(
    "cells",
    [["007", "12", "12"], ["1234567890123456789", "1234567890123456788"], ["a", "A", "b", "c", "d", "e  f"]],
)
def test_identifiers_are_kept_exactly(cells):
    column, text = column_of(*cells, "")
    assert (column.kind, values(column)) == (Kind.IDENTIFIER, [*cells, None])
    assert "identifier" in text


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-03", "2024/2/25"],
        ["03/02/2024", "25/02/2024"],
        ["2/3/24", "2/25/24"],
        ["03.02.2024", "25.2.2024"],
        ["03-Feb-24", "25 February 2024"],
        ["Feb 3, 2024", "Sunday, February 25th, 2024"],
        ["03FEB2024", "25FEB2024:00:00:00"],
    ],
)
def test_dates(cells):
    assert values(column_of(*cells, "NA")[0]) == ["2024-02-03", "2024-02-25", None]


def test_times_and_impossible_dates():
    column, text = column_of("2024-02-03T10:30:05.5Z", "2/25/2024 12:05 AM", "2/25/2024 1:05 PM", "2024-02-30")
    assert values(column) == ["2024-02-03 10:30:05", "2024-02-25 00:05:00", "2024-02-25 13:05:00", None]
    assert "“2024-02-30” (line 5)" in text


def test_dates_that_could_go_either_way():
    with pytest.raises(Ambiguous, match="“03/02/2024” on line 3"):
        column_of("01/01/2024", "03/02/2024")
    assert values(column_of("03/02/2024", date_order="month-first")[0]) == ["2024-03-02"]
    assert contents(read("a,b\n03/02/2024,25/02/2024\n"))["a"] == ["2024-02-03"]


def test_a_new_file_is_typed_like_the_training_file():
    training = read("Region,code,x\nNA,a1,1\nEU,7,2\nEU,a1,3\n")
    new = read_pasted("region,CODE,x,day\nNA,7,007,03/02/2024\n", ReadOptions().like(training))
    assert contents(new) == {"region": ["NA"], "CODE": ["7"], "x": [7], "day": ["03/02/2024"]}


def test_converting_one_column_names_the_cells_that_fail():
    column, notes = convert_text("x", pa.array(["1,5", None, "two", "3"]), Kind.NUMERIC)
    assert values(column) == [1.5, None, None, 3]
    assert "“two” (row 3)" in notes[0].text
    assert values(convert_text("x", pa.array(["2024-02-03", None]), Kind.DATE)[0]) == ["2024-02-03", None]
    for kind in Kind:
        assert len(convert_text("x", pa.array([], pa.string()), kind)[0]) == 0

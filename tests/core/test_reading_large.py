"""Files of many pieces: trouble far down, streaming, progress, and tables written in every dialect."""

import csv
import datetime
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.dataset import Kind
from core.data.reading import Ambiguous, ReadOptions, read_batches, read_table
from core.notes import Refusal
from core.progress import Cancelled, Monitor, monitored
from tests.reading import contents, said, values

ROWS = 3000
LATE = 2700  # The line that is spoilt.


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr("core.data.readers.delimited.PIECE_BYTES", 4099)
    monkeypatch.setattr("core.data.readers.delimited._HEAD_BYTES", 2048)


@pytest.fixture
def write(tmp_path):
    def write(changes=(), row="{label},{n}.5,{n}", encoding="utf-8", end="\n"):
        lines = ["y,x,n", *(row.format(label="AB"[n % 2], n=n) for n in range(ROWS))]
        for line, text in dict(changes).items():
            lines[line - 1] = text
        lines[0] = lines[0].replace(",", ";") if ";" in row else lines[0]
        (tmp_path / "t.csv").write_bytes((end.join(lines) + end).encode(encoding))
        return tmp_path / "t.csv"

    return write


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_late_word_is_named_with_its_true_line(write, end):
    data = read_table(write({5: "", 9: '"A\nA",1,1', LATE: "A,pending,1"}, end=end))
    assert (data.rows, data["x"].missing_count) == (ROWS - 1, 1)
    assert f"“pending” (line {LATE + 1})" in said(data)


def test_a_late_leading_zero_makes_identifiers(write):
    data = read_table(write({LATE: "A,1,007"}))
    assert data["n"].kind is Kind.IDENTIFIER
    assert values(data["n"])[LATE - 3 : LATE - 1] == [str(LATE - 3), "007"]


def test_numbers_that_give_way_to_words(write):
    data = read_table(write({line: f"A,1,word{line % 9}" for line in range(1000, ROWS)}))
    assert (data["n"].kind, data["n"].missing_count) == (Kind.CATEGORICAL, 0)


def test_rows_that_grow_shorter_outnumber_the_estimate(write):
    data = read_table(write({line: f"{'A' * 100},1,{line - 2}" for line in range(2, 60)}))
    assert values(data["n"]) == list(range(ROWS))


def test_a_column_that_starts_empty(write):
    assert values(read_table(write({LATE: "A,2.5,1"}, row="{label},,{n}"))["x"])[LATE - 2] == 2.5


def test_a_late_latin_byte(write):
    data = read_table(write({LATE: "é,1,1"}, encoding="cp1252"))
    assert data["y"].levels == ("A", "B", "é")
    assert "Windows-1252" in said(data)


def test_a_late_byte_outside_the_chosen_code_page(write):
    with pytest.raises(Ambiguous, match=f"Line {LATE} "):
        read_table(write({LATE: "\x81,1,1"}, encoding="latin-1"), ReadOptions(encoding="cp1252"))


def test_mixed_encodings_are_refused(write):
    path = write({3: "é,1,1", LATE: "Z,1,1"})
    path.write_bytes(path.read_bytes().replace(b"Z", b"\xe9"))
    with pytest.raises(Ambiguous, match=f"Line {LATE} "):
        read_table(path)


@pytest.mark.parametrize("line", ["A,1,2,3", 'A,"1,2'])
def test_a_late_broken_line_is_refused(write, line):
    with pytest.raises(Refusal, match=f"Line {LATE} "):
        read_table(write({LATE: line}))


def test_line_breaks_in_cells_across_every_cut(write):
    data = read_table(write(row='"{label}\n""x"",\n",{n}.5,{n}'))
    assert data["y"].levels == ('A "x",', 'B "x",')
    assert values(data["n"]) == list(range(ROWS))


def test_late_evidence_settles_early_cells(write):
    path = write({LATE: "A;0,5;25/02/2024"}, row="{label};1.234;03/02/2024")
    for data in (read_table(path), next(read_batches(path)).data):
        assert (data["x"].values[0], data["n"].text(0)) == (1234, "2024-02-03")


def test_totals_under_a_long_table(write):
    assert read_table(write({ROWS + 1: "Total,4498500.5,4495501"})).rows == ROWS - 1


def test_batches_hold_every_row_as_written_and_as_typed(write):
    path = write({LATE: "b, pending ,007", LATE + 1: "A"})
    batches = list(read_batches(path, ReadOptions(kinds=(("Y", Kind.CATEGORICAL), ("x", Kind.NUMERIC)))))
    assert len(batches) > 5
    whole = read_table(path)
    assert [v for batch in batches for v in values(batch.data["x"])] == values(whole["x"])
    written = [row for batch in batches for row in batch.text.to_pylist()]
    assert (len(written), written[LATE - 2]["n"], written[0]["x"]) == (ROWS, "007", "0.5")
    assert f"“pending” (line {LATE})" in said(batches[-1].data)


def test_loading_reports_progress_and_can_be_cancelled(write):
    monitor = Monitor()
    batches = read_batches(write())
    with monitored(monitor):
        next(batches)
        assert 0 < monitor.fraction < 0.5
        monitor.cancelled = True
        with pytest.raises(Cancelled):
            next(batches)
        with pytest.raises(Cancelled):
            read_table(write())


LABELS = ["Genève", "a,b", "c;d", 'say "hi"', "New York", "None", "x|y"]
RECORD = st.tuples(
    st.sampled_from(LABELS),
    st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    st.integers(0, 9999).map("0{}".format),
    st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    records=st.lists(RECORD, min_size=1, max_size=30),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")]),
    money=st.sampled_from(["{}", "${}", "{} €", " {} "]),
    brackets=st.booleans(),
    date_form=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y"]),
    missing=st.sampled_from(["", "NA", "#N/A", "?"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_table_reads_back_from_any_dialect(
    tmp_path_factory,
    records,
    separator,
    marks,
    money,
    brackets,
    date_form,
    missing,
    quoting,
    end,
    title,
    encoding,
    pack,
):
    def amount(value):
        if value is None:
            return missing
        text = money.format(f"{abs(value):,.2f}".translate({ord("."): marks[0], ord(","): marks[1]}))
        return text if value >= 0 else f"({text.strip()})" if brackets else f"-{text.strip()}"

    # The last row settles the order of dates, and repeats a label so that they are not identifiers.
    records = [*records, (records[0][0], 1.25, "01", datetime.date(2024, 2, 25))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([["Loan book"], []] * title + [["town", "amount", "code", "opened"]])
    writer.writerows([town, amount(value), code, day.strftime(date_form)] for town, value, code, day in records)
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(pack(text.getvalue().encode(encoding)))
    towns, amounts, codes, days = map(list, zip(*records, strict=True))
    expected = {"town": towns, "amount": amounts, "code": codes, "opened": list(map(str, days))}
    assert contents(read_table(path)) == expected

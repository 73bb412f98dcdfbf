"""Separators, encodings, and what stands around a table."""

import gzip
import subprocess
import sys

import pytest

from core.data.reading import Ambiguous, ReadOptions, read_table
from core.notes import Refusal
from tests.reading import contents, read, said

HEADER = "late,town,amount\n"
ROWS = "No,Genève,1.5\nYes,New York,20\nNo,Genève,3.25\nYes,New York,4\nNo,Genève,7\n"
CLEAN = {
    "late": ["No", "Yes", "No", "Yes", "No"],
    "town": ["Genève", "New York", "Genève", "New York", "Genève"],
    "amount": [1.5, 20, 3.25, 4, 7],
}


def numbered(prefix):
    return "".join(f"{prefix.format(n)},{line}\n" for n, line in enumerate(ROWS.splitlines(), 1))


ORDINARY = {
    "clean": (HEADER + ROWS, ""),
    "crlf": ((HEADER + ROWS).replace("\n", "\r\n"), ""),
    "cr": ((HEADER + ROWS).replace("\n", "\r"), ""),
    "doubled cr": ((HEADER + ROWS).replace("\n", "\r\r\n"), ""),
    "no last line end": (HEADER + ROWS.strip(), ""),
    "end-of-file mark": (HEADER + ROWS + "\x1a", ""),
    "tabs": ((HEADER + ROWS).replace(",", "\t"), "tabs"),
    "bars": ((HEADER + ROWS).replace(",", " | "), "bars"),
    "spaces": ((HEADER + ROWS).replace("New York", '"New York"').replace(",", "   "), "spaces"),
    "sep line": ("sep=^\n" + (HEADER + ROWS).replace(",", "^"), "^"),
    "padded quotes": ((HEADER + ROWS).replace("New York", '"New York"').replace(",", ", "), ""),
    "ruler": (HEADER + "----,----,------\n" + ROWS, "line 2"),
    "several summaries": (HEADER + ROWS + "Total,,35.75\nAverage,,7.15\nCount,,5\nMax,,20\n", "Count"),
    "row names and a note": (HEADER + numbered("{}") + "Source: the bank\n", "Source"),
    "title": ("Loan book\nExported in March\n\n" + HEADER + ROWS, "Loan book"),
    "padded title": ("Loan book,,\n,,\n" + HEADER + ROWS, "Loan book"),
    "title with commas": ("Loans, March, 2024\nBy A, B\n" + (HEADER + ROWS).replace(",", ";"), "March"),
    "many titles": ("# note\n" * 9 + HEADER + ROWS, "line 10"),
    "export details": ("Exported,2024-03-01\nBy,Ann\n" + HEADER + ROWS, "Exported"),
    "group names": ("Who,Where,Money\n" + HEADER + ROWS, "Money"),
    "units": (HEADER + ",,EUR\n" + ROWS, "EUR"),
    "empty rows": (HEADER + "\n,,\n  \n" + ROWS + ",,\n\n", "empty rows"),
    "empty first column": ("," + HEADER + numbered(""), "empty"),
    "empty middle column": ((HEADER + ROWS).replace(",", ",,"), "empty"),
    "trailing separator": (HEADER + ROWS.replace("\n", ",\n"), ""),
    "trailing separator in the header": (HEADER.replace("\n", ",\n") + ROWS, ""),
    "write.csv": ('"",' + HEADER + numbered('"{}"'), "row numbers"),
    "write.table": (HEADER + numbered('"{}"'), "row numbers"),
    "row names and trailing separators": ((HEADER + numbered("{}")).replace("\n", ",\n"), "row numbers"),
    "row names, and trailing separators in the rows": (HEADER + numbered("{}").replace("\n", ",\n"), "row numbers"),
    "title with as many commas as the header": ("Loans, March, 2024\n" + HEADER + ROWS, "March"),
    "types": (HEADER + "string,string,float\n" + ROWS, "float"),
    "survey questions": (HEADER + "Paid late?,Which town?,How much?\n{id:1},{id:2},{id:3}\n" + ROWS, "How much?"),
    "markdown": ((HEADER + ":--,:--,--:\n" + ROWS).replace(",", "|"), "line 2"),
    "numpy": ("# " + (HEADER + ROWS).replace("New York", '"New York"').replace(",", " "), "spaces"),
    "mean and spread": (HEADER + ROWS + "\nMean,,7.15\nStd Dev,,7.45\nN,,5\n", "Std Dev"),
    "abbreviated spread": (HEADER + ROWS + "Std.,,7.45\n", "Std."),
    "closing ruler": (HEADER + ROWS + "+----+----+\n", "line 7"),
    "footnote with commas": (
        HEADER + ROWS + "\nSource: Bank, 2024\nNote: in euros, rounded, net, unaudited\n",
        "unaudited",
    ),
    "empty first row": (HEADER + ",,\n" + ROWS, "1 empty row"),
    "totals": (HEADER + ROWS + "Total,,35.75\n", "totals"),
    "totals in every cell": (HEADER + ROWS + "Total,All,35.75\n", "totals"),
    "totals and mean": (HEADER + ROWS + "\n,Grand total:,35.75\nAverage,,7.15\n", "Average"),
    "totals with no label": (HEADER + ROWS + ",,35.75\n", "totals"),
    "subtotal": (HEADER + ROWS.replace("20\n", "20\nSubtotal,,21.5\n"), "subtotal"),
    "footnotes": (HEADER + ROWS + "\nFigures are provisional\nSource: ledger\n(5 rows)\n", "provisional"),
    "header repeated": (HEADER + ROWS.replace("20\n", "20\n" + HEADER), "line 4"),
}


@pytest.mark.parametrize("case", ORDINARY)
def test_an_ordinary_file_reads_as_the_clean_one(case):
    text, mention = ORDINARY[case]
    data = read(text)
    assert contents(data) == CLEAN
    assert mention in said(data)
    assert "fewer fields" not in said(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_that_excel_writes(tmp_path, encoding, pack):
    (tmp_path / "t.csv").write_bytes(pack((HEADER + ROWS).encode(encoding)))
    assert contents(read_table(tmp_path / "t.csv")) == CLEAN


def test_another_code_page_is_named(tmp_path):
    (tmp_path / "t.csv").write_bytes("город\nОмск\nОмск\n".encode("cp1251"))
    assert contents(read_table(tmp_path / "t.csv", ReadOptions(encoding="cp1251"))) == {"город": ["Омск", "Омск"]}
    with pytest.raises(Ambiguous, match=r"Line 2 .* utf-8"):
        read_table(tmp_path / "t.csv", ReadOptions(encoding="utf-8"))
    with pytest.raises(Refusal, match="not a known encoding"):
        read_table(tmp_path / "t.csv", ReadOptions(encoding="zip"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A,1\nB,2\nA,3\n", {"Column 1": ["A", "B", "A"], "Column 2": [1, 2, 3]}),
        ("1.5\n2\n", {"Column 1": [1.5, 2]}),
        ("a,x\nb,y\na,x\nb,y\na,y\n", {"Column 1": list("ababa"), "Column 2": list("xyxyy")}),
        ("A,?\nB,2\nA,3\n", {"Column 1": ["A", "B", "A"], "Column 2": [None, 2, 3]}),
        ("y,2019,2020\nA,1,2\nA,3,4\n", {"y": ["A", "A"], "2019": [1, 3], "2020": [2, 4]}),
        ("0,1,2\n.5,.1,1\n.2,.3,0\n", {"0": [0.5, 0.2], "1": [0.1, 0.3], "2": [1, 0]}),
        ("y,1,2\nA,.5,.1\nA,.2,.3\n", {"y": ["A", "A"], "1": [0.5, 0.2], "2": [0.1, 0.3]}),
        ("x,x,,x (2)\n1,2,3,4\n", {"x": [1], "x (3)": [2], "Column 3": [3], "x (2)": [4]}),
        ('"net\n pay ", y\n1,A\n', {"net pay": [1], "y": ["A"]}),
        (",x\nAnn,1\nBo,1\n", {"Column 1": ["Ann", "Bo"], "x": [1, 1]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("x\n1\n\n3\n\n", {"x": [1, None, 3]}),
        ("full name\nAnn Lee\nBo Li\n", {"full name": ["Ann Lee", "Bo Li"]}),
        ('size,n\n5" pipe,1\n"a, ""b""",2\n', {"size": ['5" pipe', 'a, "b"'], "n": [1, 2]}),
        ("y,tags\nA,a;b;c\nB,d;e;f\n", {"y": ["A", "B"], "tags": ["a;b;c", "d;e;f"]}),
        ("firm,x\nShell,1\nBP,5\nTotal,2\n", {"firm": ["Shell", "BP", "Total"], "x": [1, 5, 2]}),
        ("y,x\nA,1.1\nB,1.3\nA,1.1\nB,1.3\n,1.2\n", {"y": [*"ABAB", None], "x": [1.1, 1.3, 1.1, 1.3, 1.2]}),
        ("id,x\nAnn Lee,1\nBo Li,\n", {"id": ["Ann Lee", "Bo Li"], "x": [1, None]}),
        ("id,x\nC1,pending\nC2,1\nC3,2\nC4,3\n", {"id": ["C1", "C2", "C3", "C4"], "x": [None, 1, 2, 3]}),
        ("y,x\nA,pending\nB,1\nB,2\nB,3\n", {"y": ["A", "B", "B", "B"], "x": [None, 1, 2, 3]}),
        ("x,z\nkg,cm\n1,2\n2,4\n3,1\n", {"x": [1, 2, 3], "z": [2, 4, 1]}),
        ("x,z\npending,5\n1,2\n2,4\n3,1\n", {"x": [None, 1, 2, 3], "z": [5, 2, 4, 1]}),
        (
            "id,x,z\nC1,absent,refused\nC2,1,1\nC3,2,2\n",
            {"id": ["C1", "C2", "C3"], "x": [None, 1, 2], "z": [None, 1, 2]},
        ),
        (
            "f,x,n\nBP,2,a\nEni,8,b\nTotal SA,5,\n",
            {"f": ["BP", "Eni", "Total SA"], "x": [2, 8, 5], "n": ["a", "b", None]},
        ),
        ('"n" "size"\n"1" 7 "5\\" pot"\n"2" 8 "tub"\n', {"n": [7, 8], "size": ['5" pot', "tub"]}),
        ('"n","path"\n7,"C:\\"\n8,"D:\\"\n', {"n": [7, 8], "path": ["C:\\", "D:\\"]}),
        ("y,400.5,410.5\n" + "A,1,2\nB,2,3\n" * 3, {"y": [*"ABABAB"], "400.5": [1, 2] * 3, "410.5": [2, 3] * 3}),
        ("ion,mark\nNa,x\nK,-\nCa,x\n", {"ion": ["Na", "K", "Ca"], "mark": ["x", "-", "x"]}),
        ("y,x,z\n-,-,-\nA,1,2\nB,2,3\n\n(2 rows affected)\n", {"y": ["A", "B"], "x": [1, 2], "z": [2, 3]}),
        ("late,pay\n-,-\nA,1\nB,2\n", {"late": [None, "A", "B"], "pay": [None, 1, 2]}),
        ("y,x\nA,1\n-,-\nB,2\n", {"y": ["A", None, "B"], "x": [1, None, 2]}),
        ('"pay\n",y\n1,A\n2,B\n', {"pay": [1, 2], "y": ["A", "B"]}),
        ("y,x\nA,1\n,2\nB,\n", {"y": ["A", None, "B"], "x": [1, 2, None]}),
    ],
)
def test_headers_and_lookalikes(text, expected):
    assert contents(read(text)) == expected


def test_the_header_and_separator_can_be_chosen():
    assert contents(read("a:b\nc:d\ne:f\n", header_row=2, separator=":")) == {"c": ["e"], "d": ["f"]}
    assert contents(read("a,b\nc,d\n", header_row=0)) == {"Column 1": ["a", "c"], "Column 2": ["b", "d"]}


def test_two_stray_quotes_do_not_swallow_the_rows_between_them():
    with pytest.raises(Refusal, match=r"Line 2 .* runs on to line 4"):
        read('x,z,note\n5,50,"big\n7,40,ok\n6,45,12"\n1,2,fine\n')
    assert read('x,address,y\n5,"1 Main St, Flat 2\nLeeds, UK",a\n6,b,c\n').rows == 2


def test_a_short_line_is_filled_and_named():
    data = read(HEADER + "No,Genève\n" + ROWS)
    assert contents(data)["amount"] == [None, *CLEAN["amount"]]
    assert "Line 2 has fewer fields" in said(data)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("-\n-\n-\n", "empty"),
        (HEADER, "no rows"),
        (HEADER + ",,\n", "no rows"),
        (HEADER + "----,----,------\n", "no rows"),
        (HEADER + ROWS + "No,Genève,1,5\n" + ROWS, "Line 7 .* 4 fields"),
        (HEADER + "No,Genève,1,5\n" + ROWS, "Line 2 .* 4 fields"),
        ("y,x\nA,1,5\nB,2,5\nA,3,5\n", "Line 2 .* 3 fields"),
        (HEADER + ROWS + 'No,"Genève,1\n' + ROWS, "Line 7 .* quote"),
        (HEADER + 'No,"Genève,1\nNo,"Bern",2\n' + ROWS, "Line 2 .* quote"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        ("a," * 10_000 + "a\n1\n", "limit is 10,000"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr("core.data.readers.sizes.MAX_ROWS", 4)
    with pytest.raises(Refusal, match="more than 4 rows"):
        read(HEADER + ROWS)


@pytest.mark.parametrize("name", ["t.csv", "t.gz", "t.xlsx", "t.parquet", "t.sav", "t.dta", "t.rds"])
def test_a_damaged_file_is_refused(tmp_path, name):
    start = {"t.gz": b"\x1f\x8b", "t.xlsx": b"PK\x03\x04", "t.parquet": b"PAR1"}.get(name, b"")
    (tmp_path / name).write_bytes(start + bytes(range(256)))
    with pytest.raises(Refusal, match=name):
        read_table(tmp_path / name)


def test_an_absent_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(Refusal, match="cannot be opened"):
        read_table(tmp_path)


def test_text_opens_without_pandas(tmp_path):
    (tmp_path / "t.csv").write_text("id,d,y,x\n01,2024-01-02,A,$1\n02,NA,a,word\n03,2024-01-03,B,2\nTotal,,,3\n")
    script = "import sys, pathlib; from core.data.reading import *; read_table(pathlib.Path(sys.argv[1]))"
    subprocess.run(
        [sys.executable, "-c", f"{script}; sys.exit('pandas' in sys.modules)", tmp_path / "t.csv"], check=True
    )


@pytest.mark.parametrize("header", ["x,x,", "late,town,", "late,town,NA"])
def test_the_numbers_may_have_no_name(header):
    assert list(contents(read(f"{header}\n{ROWS}")).values()) == list(CLEAN.values())


def test_a_short_table_from_write_table():
    assert contents(read('"y" "x"\n"1" "A b" 1.5\n"2" "B" NA\n')) == {"y": ["A b", "B"], "x": [1.5, None]}


@pytest.mark.parametrize("row", ["Total,,35.75", ",Genève Total,11.75", "All towns,,35.75"])
def test_totals_among_the_data_are_named(row):
    assert "totals, not cases" in said(read(f"{HEADER}{ROWS}{row}\n{ROWS}"))
    assert not said(read(f"{HEADER}{ROWS}No,Total,3\n{ROWS}"))


def test_codes_guarded_against_excel():
    data = read('id,x\n="007",1\n"=""012""",2\n="007",3\n')
    assert contents(data) == {"id": ["007", "012", "007"], "x": [1, 2, 3]}

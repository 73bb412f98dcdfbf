"""New data takes the names, kinds and spellings of the training data."""

import pytest

from core.data.conform import conform
from core.data.dataset import Dataset, Kind
from core.data.kinds import as_kind
from core.data.reading import read_pasted
from core.notes import Refusal
from tests.helpers import column, table


def identifiers(**columns):
    return Dataset("test", tuple(as_kind(column(name, cells), Kind.IDENTIFIER)[0] for name, cells in columns.items()))


@pytest.mark.parametrize(
    ("template", "new", "expected", "said"),
    [
        (table(x=["1", "2"]), table(x=[2, 3, None]), ["2", "3", ""], ""),
        (table(x=["No", "Yes"]), identifiers(X=["yes"]), ["Yes"], ""),
        (table(x=["No", "Yes"]), table(x=[None, None]), ["", ""], ""),
        (table(x=["007", "A1"]), identifiers(x=["007", "008"]), ["007", "008"], ""),
        (table(x=["01", "2.0", "10"]), table(x=[1, 2, 10]), ["01", "2.0", "10"], "1 as “01”"),
        (table(x=["01", "001"]), table(x=[1]), ["1"], ""),
        (table(x=["01", "02"]), identifiers(x=["001"]), ["001"], ""),
        (identifiers(x=["00501", "10001"]), table(x=[501, 10001]), ["00501", "10001"], "leading zeros"),
        (identifiers(x=["A", "10001"]), table(x=[501]), ["501"], ""),
        (table(x=[1, 2]), table(x=["1.5", "lots", "many"]), ["1.5", "", ""], "lots"),
        (table(x=[1, 2]), identifiers(x=["007"]), ["7"], ""),
    ],
)
def test_a_column_takes_the_kind_it_had_in_training(template, new, expected, said):
    matched = conform(new, template)
    assert matched["x"].kind is template["x"].kind
    assert [matched["x"].text(row) for row in range(new.rows)] == expected
    assert said in matched.notes[0].text if said else not matched.notes
    assert conform(new.take(slice(0)), template)["x"].kind is template["x"].kind


def test_two_columns_that_match_one_name_are_refused():
    with pytest.raises(Refusal, match="“age” and “AGE”"):
        conform(table(age=[1], AGE=[2]), table(age=[0]))


def test_a_name_that_the_header_repeats_is_refused_unless_training_repeated_it_too():
    repeated = read_pasted("age,age,x\n1,2,3\n4,5,6\n")
    with pytest.raises(Refusal, match=r"“age” and “age \(2\)”"):
        conform(repeated, table(age=[0], x=[0]))
    assert conform(repeated, table(age=[0], x=[0]), ["x"]).names == ("x",)
    assert conform(repeated, repeated, ["age"])["age"].text(0) == "1"


def test_names_that_differed_only_in_case_in_training_stay_apart():
    matched = conform(table(X=[2], x=[1]), table(x=[0], X=[0]))
    assert (matched["x"].text(0), matched["X"].text(0)) == ("1", "2")
    assert conform(table(X=[2], x=[1]), table(x=[0], X=[0]), ["x"])["x"].text(0) == "1"
    with pytest.raises(Refusal, match="no column “X”"):
        conform(table(x=[1]), table(x=[0], X=[0]))


def test_an_absent_column_is_never_filled_in():
    with pytest.raises(Refusal, match="no column “balance”"):
        conform(table(debt=[1], x=[1]), table(balance=[0], x=[0]))
    assert conform(table(debt=[1], x=[1]), table(balance=[0], x=[0]), optional=True).names == ("x",)

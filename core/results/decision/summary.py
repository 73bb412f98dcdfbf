"""What the decision panel shows: the confusion matrix and the few rates that everyone asks for."""

from collections.abc import Iterator, Sequence

import numpy as np

from core import wording
from core.analysis import Analysis, Rows
from core.arrays import Ints
from core.blocks import Block, Cell, Controls, Table, Text, cell
from core.evaluation.assessment import Assessment, divide
from core.evaluation.metrics import ERROR, PRECISION, SENSITIVITY, SPECIFICITY, applicable
from core.figures import class_color
from core.forms import Form
from core.notes import Action
from core.options import Flag
from core.results.contract import Tab, result
from core.results.rows import RowSelection, show_rows

# What the panel has room for. With longer names than a key's, a crowded matrix numbers its columns.
_MOST_CLASSES, _LONGEST_NAME, _LONGEST_KEY = 4, 12, 5
_RATES = Flag("rates", "Rates", False, help="Show each cell as a share of its true class.")
_TRANSPOSED = Flag("transposed", "Transpose", False, help="Put the truth in rows and the predictions in columns.")


@result("decision", "Confusion matrix", Tab.DECISION, 0, standard=True)
def decision(analysis: Analysis) -> Iterator[Block]:
    return decision_blocks(analysis, "judged")


@result("confusion", "Confusion matrix", Tab.EVALUATE, 15, applies=lambda each: _crowded(each.classes.levels))
def confusion(analysis: Analysis) -> Iterator[Block]:
    """At full width, for classes that the panel has no room for."""
    return decision_blocks(analysis, "judged")


def _crowded(classes: Sequence[str]) -> bool:
    return len(classes) > _MOST_CLASSES or any(len(name) > _LONGEST_NAME for name in classes)


def decision_blocks(analysis: Analysis, rows: Rows, narrow: bool = False) -> Iterator[Block]:
    assessment = Assessment(analysis, rows)
    brief = narrow and _crowded(assessment.classes)
    form = Form(analysis, "decision")
    # The panel is narrow, and would otherwise leave the seed's number alone on a line.
    yield Text(f"Judged on {assessment.label}".replace(", seed ", ", seed\N{NO-BREAK SPACE}"), "caption")
    yield _confusion_table(assessment, form.ask(_RATES), form.ask(_TRANSPOSED), brief)
    yield form.controls()
    if brief:
        yield Controls([Action("Show it at full width", lambda project: project.showing(Tab.EVALUATE, "confusion"))])
    yield _rates_table(assessment, brief)
    if not assessment.binary:
        yield _class_table(assessment, brief)


def _numbered(classes: Sequence[str], brief: bool) -> bool:
    return brief and max(map(len, classes)) > _LONGEST_KEY


def _labels(classes: Sequence[str], brief: bool) -> Sequence[str]:
    return [f"{number}. {name}" for number, name in enumerate(classes, 1)] if _numbered(classes, brief) else classes


def _confusion_table(assessment: Assessment, as_rates: bool, transposed: bool, brief: bool) -> Table:
    classes, counts = assessment.classes, assessment.confusion
    rates = divide(counts, assessment.totals)

    def entry(predicted: int, truth: int) -> Cell:
        count, rate = counts[predicted, truth], rates[predicted, truth]
        what = f"predicted {classes[predicted]}, truly {classes[truth]}"
        return cell(
            *((rate, wording.percent) if as_rates else (count, wording.count)),
            tip=f"{wording.count(count)} {what}: {wording.percent(rate)} of that true class. Click to see the rows.",
            shade="accent" if predicted == truth else "",
            action=_show_cell(assessment.rows, what, classes[predicted], classes[truth]) if count else None,
        )

    down, across = ("Truly", "Predicted") if transposed else ("Predicted", "Truly")
    codes = range(len(classes))
    keys = [str(code + 1) for code in codes] if _numbered(classes, brief) else classes
    counted = [[entry(j, i) if transposed else entry(i, j) for j in codes] for i in codes]
    if brief and len(classes) > _MOST_CLASSES:
        # The counts need all the room, and the table of classes below gives the names.
        bare = [Cell(key, tip=name) for key, name in zip(keys, classes, strict=True)]
        caption = "Truth in rows, predictions in columns." if transposed else "Predictions in rows, truth in columns."
        return Table("", ["", *bare], [[bare[i], *counted[i]] for i in codes], caption=caption)
    names = [
        Cell(label, one_line=brief, tip=name, color=class_color(code) if assessment.binary else "")
        for code, (label, name) in enumerate(zip(_labels(classes, brief), classes, strict=True))
    ]
    body = [[names[i], *counted[i]] for i in codes]
    headers = [
        Cell(f"{across} {key}", one_line=len(classes) == 2 and key != name, tip=f"{across} {name}")
        for key, name in zip(keys, classes, strict=True)
    ]
    return Table("", [down, *headers], body)


def _show_cell(rows: Rows, label: str, predicted: str, truth: str) -> Action:
    def find(analysis: Analysis) -> Ints:
        assessment = Assessment(analysis, rows)
        classes = np.array(assessment.classes)
        inside = (classes == predicted)[assessment.predictions()] & (classes == truth)[assessment.scores.truth]
        return np.flatnonzero(np.bincount(assessment.scores.rows[inside]))

    return show_rows(RowSelection(label, find, judged=rows == "judged"))


def _rates_table(assessment: Assessment, brief: bool) -> Table:
    columns = {"Training": Assessment(assessment.analysis, "training")}
    if assessment.rows == "judged" and assessment.analysis.validates:
        columns = {"Held out": assessment, **columns}
    body = [
        [
            metric.heading,
            *(
                cell(metric.value(on), metric.form, tip=metric.explanation, strong=not place)
                for place, on in enumerate(columns.values())
            ),
        ]
        for metric in applicable((ERROR, SENSITIVITY, SPECIFICITY, PRECISION), assessment)
    ]
    commonest = assessment.classes[assessment.shares.argmax()]
    tip = f"The error of always guessing the commonest class, “{commonest}”, which needs no model."
    errors = (cell(ERROR.value(on.baseline), ERROR.form, tip=tip) for on in columns.values())
    # It is an error too, so it goes straight under the model's.
    baseline = [Cell(f"Always “{commonest}”", one_line=brief, tip=tip), *errors]
    return Table("", ["", *columns], [body[0], baseline, *body[1:]])


def _class_table(assessment: Assessment, brief: bool) -> Table:
    metrics, labels = (SENSITIVITY, PRECISION), _labels(assessment.classes, brief)
    body = [
        [
            Cell(labels[code], one_line=brief, tip=name, color=class_color(code)),
            *(cell(float(metric.of(assessment.against_rest(code))), metric.form) for metric in metrics),
        ]
        for code, name in enumerate(assessment.classes)
    ]
    headers = [Cell(metric.label, tip=f"{metric.explanation} Each class is the event in turn.") for metric in metrics]
    return Table("", ["Class", *headers], body)

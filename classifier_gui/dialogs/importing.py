"""The choices for reading a table, above a live preview of its first rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from classifier_gui import theme
from classifier_gui.dialogs.base import FormDialog
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.widgets.basic import label
from classifier_gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from classifier_gui.widgets.pickers import Picker
from classifier_gui.widgets.veil import Veil
from classifier_gui.workspace import Workspace
from core.blocks import Block
from core.data.readers.options import SEPARATORS
from core.data.readers.preview import Preview, preview_import
from core.data.reading import PASTED, Ambiguous, Format, ReadOptions, format_of
from core.notes import Refusal

_TYPING_PAUSE_MS = 150
_ACROSS = 4
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
# For each field of ReadOptions: its caption, the formats that have it, and its choices.
_PICKERS: dict[str, tuple[str, tuple[Format, ...], dict[Any, str]]] = {
    "sheet": ("Sheet", ("workbook", "r"), {}),
    "header_row": ("Header", ("text", "workbook"), {0: "None"} | {n: f"Row {n}" for n in range(1, 101)}),
    "separator": ("Separator", ("text",), {mark: word.capitalize() for word, mark in SEPARATORS.items()}),
    "decimal": ("Decimal mark", ("text", "workbook"), {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "date_order": (
        "Dates",
        ("text", "workbook"),
        {"day-first": "Day first: 31/12", "month-first": "Month first: 12/31"},
    ),
    "encoding": ("Encoding", ("text", "labelled", "r"), _ENCODINGS),
}


class ImportDialog(FormDialog):
    """`origin` is a file, or pasted text. `reason` is why it did not open with `options`."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        origin: Path | str,
        options: ReadOptions,
        load: Callable[[ReadOptions], object],
        reason: Refusal | None = None,
    ) -> None:
        form = format_of(origin)
        super().__init__(parent, f"Import {PASTED.lower() if isinstance(origin, str) else origin.name}", ok="Import")
        self._jobs, self._origin, self._load, self._reason = workspace.jobs, origin, load, reason
        self._first_options, self._channel = options, object()
        self._shown: Preview | None = None
        self._pickers: dict[str, Picker] = {}
        fields: list[tuple[str, QWidget]] = []
        for option, (caption, formats, choices) in _PICKERS.items():
            if form in formats and not (option == "encoding" and isinstance(origin, str)):
                self._pickers[option] = picker = Picker("Data frame" if (option, form) == ("sheet", "r") else caption)
                _offer(picker, choices, getattr(options, option))
                picker.picked.connect(self._refresh)
                fields.append((picker.accessibleName(), picker))
        self._missing = QLineEdit("; ".join(options.missing), placeholderText="such as -99; unknown")
        self._missing.setAccessibleName("Missing codes")
        fields.append(("Missing codes", self._missing))
        grid = QGridLayout()
        grid.setHorizontalSpacing(2 * GAP)
        grid.setVerticalSpacing(GAP)
        for place, (caption, widget) in enumerate(fields):
            grid.addLayout(column(label(caption, "caption"), widget, spacing=4), *divmod(place, _ACROSS))
        for place in range(_ACROSS):
            grid.setColumnStretch(place, 1)
        self.form.addRow(grid)

        self._as_written = QCheckBox("Show the rows as written")
        self._as_written.toggled.connect(self._draw)
        self.preview = BlockList(workspace, GAP)
        surface = holder(row(scrolling(column(self.preview, STRETCH, margin=2 * GAP))), "surface")
        self._veil = Veil(surface)
        self.body.setStretch(1, 0)
        self.body.insertLayout(2, column(row(label("PREVIEW", "section"), STRETCH, self._as_written), surface), 1)
        self._as_written.setVisible(form in ("text", "workbook"))
        self.resize(theme.current().px(860), theme.current().px(640))

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        self._missing.textEdited.connect(lambda: self._pause.start())
        if isinstance(reason, Ambiguous) and reason.option in self._pickers:
            self._pickers[reason.option].setFocus()
        self._refresh()

    @property
    def options(self) -> ReadOptions:
        codes = tuple(code.strip() for code in self._missing.text().split(";") if code.strip())
        chosen = {option: picker.value() for option, picker in self._pickers.items()}
        return replace(self._first_options, missing=codes, **chosen)

    def apply(self) -> None:
        self._load(self.options)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._jobs.cancel(self._channel)
        super().done(result)

    def _refresh(self) -> None:
        origin, options = self._origin, self.options
        self._veil.dim(True)
        self._jobs.submit(self._channel, lambda: preview_import(origin, options), self._show, label="")

    def _show(self, preview: Preview) -> None:
        self._shown = preview
        if picker := self._pickers.get("sheet"):
            _offer(picker, {name: name for name in preview.sheets}, picker.value())
        self._veil.dim(False)
        self._draw()

    def _draw(self) -> None:
        if (preview := self._shown) is None:
            return
        # The cause may lie further down than the preview reads.
        refusal = preview.refusal or (self._reason if self.options == self._first_options else None)
        self.ok.setEnabled(refusal is None)
        blocks: Sequence[Block] = preview.as_written if self._as_written.isChecked() or refusal else preview.as_read
        if refusal:
            blocks = [replace(refusal.note, level="warning", fixes=()), *blocks]
        self.preview.show_blocks(blocks)


def _offer(picker: Picker, choices: dict[Any, str], current: Any) -> None:
    choices = {None: "Automatic"} | choices
    choices.setdefault(current, str(current))
    picker.offer(list(choices), list(choices.values()), current)

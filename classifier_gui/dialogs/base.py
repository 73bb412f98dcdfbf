"""The frame that dialogs share, and the standard ones."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QMessageBox, QToolButton, QWidget

from classifier_gui import preferences, theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, literal
from classifier_gui.widgets.focus import order_by_layout
from classifier_gui.widgets.layouts import column

Button = QDialogButtonBox.StandardButton
# Where the desktop has no file dialog, Qt's own is used, and its black arrows are lost in the dark theme.
_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "list",
    "detailModeButton": "table",
}


class FormDialog(QDialog):
    """A title, a sentence, a `form` to fill, and OK and Cancel. Subclasses act in `apply`."""

    def __init__(self, parent: QWidget, title: str, intro: str = "", ok: str = "OK") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.form = QFormLayout(horizontalSpacing=2 * GAP, verticalSpacing=GAP)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = self.buttons.button(Button.Ok)
        self.ok.setText(ok)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self.apply)
        heading = [label(title, "heading"), *([label(intro, "muted", wrap=True)] if intro else [])]
        self.body = column(column(*heading, spacing=4), self.form, self.buttons, spacing=2 * GAP, margin=3 * GAP)
        self.body.setStretch(1, 1)
        # A minimum set on the dialog itself would let a wider form be squeezed until its parts overlapped.
        self.body.addStrut(theme.current().px(392))
        self.setLayout(self.body)
        self.ok.setDefault(True)  # Only now that the button is in the dialog does this count.

    def apply(self) -> None:
        raise NotImplementedError

    @property
    def has_writing(self) -> bool:
        """Whether to ask before closing, since a stray Escape or click must not throw away a page of it."""
        return False

    def reject(self) -> None:
        if self.has_writing:
            discard = partial(self.done, self.DialogCode.Rejected.value)
            message_box(self, "Discard what you have written?", {"Keep writing": None, "Discard": discard})
        else:
            super().reject()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_by_layout(self)
        return super().focusNextPrevChild(forwards)


def message_box(parent: QWidget | None, text: str, choices: dict[str, Callable[[], object] | None]) -> QMessageBox:
    """Show plain text with a button for each choice. Enter picks the first, and Escape the last that does nothing."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(preferences.APP_NAME)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = {box.addButton(literal(name), QMessageBox.ButtonRole.ActionRole): act for name, act in choices.items()}
    box.setDefaultButton(next(iter(buttons)))
    box.setEscapeButton([each for each, act in buttons.items() if act is None][-1])
    handlers = [(each, act) for each, act in buttons.items() if act]
    box.finished.connect(lambda _: [act() for each, act in handlers if each is box.clickedButton()])
    box.open()
    return box


def choose_file(parent: QWidget, title: str, filters: list[str], chosen: Callable[[Path], object]) -> QFileDialog:
    """Ask for a file to read. A filter is like `Tables (*.csv *.xlsx)`."""
    dialog = _file_dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
    return dialog


def choose_destination(
    parent: QWidget, title: str, stem: str, kinds: dict[str, str], chosen: Callable[[Path], object]
) -> QFileDialog:
    """Ask for a file to write. `kinds` names each suffix, as in {".csv": "CSV table"}; the path ends in one."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = _file_dialog(parent, title, list(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    dialog.selectFile(" ".join("".join(c if c.isalnum() or c in "-_()" else " " for c in stem).split())[:80])

    def finish(name: str) -> None:
        path = Path(name)
        if path.suffix.lower() in kinds:
            chosen(path)
            return
        # The dialog asked about replacing the name as typed, not this one.
        path = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
        if path.exists():
            message_box(parent, f"{path.name} already exists.", {"Replace": lambda: chosen(path), "Cancel": None})
        else:
            chosen(path)

    dialog.fileSelected.connect(finish)
    dialog.open()
    return dialog


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences.last_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    for name, icon in _FILE_DIALOG_ICONS.items():
        if tool := dialog.findChild(QToolButton, name):
            tool.setIcon(theme.icon(icon, "ink"))
    return dialog

"""Turns options into inputs: the forms of methods and of results."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QSizePolicy, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import ElidedLabel, literal, tooltip
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.flow import Flow
from classifier_gui.widgets.layouts import column, discard, empty, row
from classifier_gui.widgets.number import NumberBox, NumberSlider
from classifier_gui.widgets.pickers import Picker
from classifier_gui.workspace import Workspace
from core.blocks import Controls, Field
from core.notes import Action
from core.options import Choice, Flag, Number

LABEL_WIDTH = 76
MOST_LABEL_WIDTH = 200
LEAST_SLIDER_WIDTH, LEAST_BOX_WIDTH = 100, 60


class _Input(QWidget):
    """One field. It outlives the Field that it shows, so that typing and dragging survive new results."""

    def __init__(self, workspace: Workspace, field: Field) -> None:
        super().__init__()
        self._workspace, self.field = workspace, field
        self.name = ElidedLabel(role="muted", keep_ends=True)
        self.name.setMaximumWidth(theme.current().px(MOST_LABEL_WIDTH))

    def send(self, value: Any) -> None:
        self._workspace.edit(self.field.edit(value), f"Change {self.field.option.label}")

    def show_item(self, field: Field) -> None:
        self.field = field
        self.name.setText(field.option.label)
        self.setToolTip(tooltip(field.option.help))
        self.show_value(field.option, field.value)

    def show_value(self, option: Any, value: Any) -> None:
        raise NotImplementedError

    def lay_out(self, *editors: QWidget) -> None:
        layout = row(self.name, *editors)
        layout.setStretch(1, 1)
        self.setLayout(layout)


class _FlagInput(_Input):
    def __init__(self, workspace: Workspace, field: Field) -> None:
        super().__init__(workspace, field)
        self._box = QCheckBox()
        self._box.setMinimumWidth(40)
        self._box.clicked.connect(self.send)
        self.setLayout(row(self._box))

    def show_value(self, option: Flag, value: bool) -> None:
        self._box.setText(literal(option.label))
        self._box.setChecked(value)


class _ChoiceInput(_Input):
    def __init__(self, workspace: Workspace, field: Field) -> None:
        super().__init__(workspace, field)
        self._picker = Picker(field.option.label)
        self._picker.picked.connect(self.send)
        self.lay_out(self._picker)

    def show_value(self, option: Choice, value: Any) -> None:
        self._picker.setAccessibleName(option.label)
        self._picker.offer(option.values, option.labels, value)


class _NumberInput(_Input):
    def __init__(self, workspace: Workspace, field: Field) -> None:
        super().__init__(workspace, field)
        option = field.option
        assert isinstance(option, Number)
        self._box, self._slider = NumberBox(option), NumberSlider(option)
        self._automatic = QCheckBox()
        self._box.entered.connect(self.send)
        self._slider.moved.connect(self._slide)
        self._slider.dragging.connect(workspace.set_dragging)
        self._automatic.clicked.connect(self._toggle_automatic)
        self._automatic.setMinimumWidth(40)
        self._line = row(self.name, self._slider, self._box)
        self._line.setStretchFactor(self._slider, 100)
        self._line.setStretchFactor(self._box, 1)
        self._lines = column(self._line, self._automatic, spacing=4)
        self.setLayout(self._lines)
        self._by_hand = option.default if option.default is not None else (option.slider or (max(option.low, 1),))[0]

    def place_slider(self, room: int) -> None:
        """Beside the box if `room` leaves it long enough to drag, and otherwise below."""
        beside = room - self._box.sizeHint().width() - 2 * GAP >= theme.current().px(LEAST_SLIDER_WIDTH)
        self._box.setMinimumWidth(0 if beside else theme.current().px(LEAST_BOX_WIDTH))  # 0 leaves it to the box.
        old, new = (self._lines, self._line) if beside else (self._line, self._lines)
        if old.indexOf(self._slider) >= 0:
            old.removeWidget(self._slider)
            new.insertWidget(1, self._slider, 100 * beside)

    def _slide(self, value: float) -> None:
        assert isinstance(self.field.option, Number)
        self._box.show_value(self.field.option, value)
        self.send(value)

    def _toggle_automatic(self, automatic: bool) -> None:
        self.send(None if automatic else self._by_hand)

    def show_value(self, option: Number, value: float | None) -> None:
        if value is not None:
            self._by_hand = value
        self._slider.setVisible(option.slider is not None)
        self._automatic.setVisible(bool(option.automatic))
        self._automatic.setText(literal(option.automatic))
        self._automatic.setChecked(value is None)
        self._slider.show_value(option, value)
        if not self._slider.isSliderDown():
            self._box.show_value(option, value)


class _Button(QWidget):
    def __init__(self, workspace: Workspace, action: Action) -> None:
        super().__init__()
        self._action = action
        self._button = button(action.label, lambda: workspace.perform(self._action))
        self._button.setMinimumWidth(40)
        self.setLayout(row(self._button))

    def show_item(self, action: Action) -> None:
        self._action = action
        self._button.setText(literal(action.label))


_INPUTS: dict[type, type[_Input]] = {Flag: _FlagInput, Choice: _ChoiceInput, Number: _NumberInput}


class ControlsView(QWidget):
    def __init__(self, workspace: Workspace, as_column: bool) -> None:
        super().__init__()
        self._workspace, self._as_column = workspace, as_column
        self._widgets: dict[object, Any] = {}
        self._layout: QLayout = column() if as_column else Flow()
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def show_block(self, block: Controls) -> None:
        keys = _keys(block.items)
        if keys != list(self._widgets):
            self._rearrange(keys, block.items)
        for widget, item in zip(self._widgets.values(), block.items, strict=True):
            widget.show_item(item)
        if self._as_column:
            self._align_names()

    def _rearrange(self, keys: list[object], items: Sequence[Field | Action]) -> None:
        old = self._widgets
        empty(self._layout)
        self._widgets = {key: old.pop(key, None) or self._make(item) for key, item in zip(keys, items, strict=True)}
        for widget in old.values():
            discard(widget)
        for widget in self._widgets.values():
            self._layout.addWidget(widget)
            widget.show()  # At once, or the layout would leave it out for a frame.

    def _make(self, item: Field | Action) -> QWidget:
        if isinstance(item, Action):
            return _Button(self._workspace, item)
        return _INPUTS[type(item.option)](self._workspace, item)

    def _align_names(self) -> None:
        names = [
            widget.name for widget in self._widgets.values() if isinstance(widget, _Input) and widget.name.parent()
        ]
        widest = max((self.fontMetrics().horizontalAdvance(name.text()) for name in names), default=0)
        width = min(widest + 2, max(theme.current().px(LABEL_WIDTH), self.width() * 2 // 5))
        for name in names:
            name.setFixedWidth(width)
            name.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for widget in self._widgets.values():
            if isinstance(widget, _NumberInput):
                widget.place_slider(self.width() - width)

    def resizeEvent(self, event: Any) -> None:
        if self._as_column:
            self._align_names()


def _keys(items: Sequence[Field | Action]) -> list[object]:
    """Fields are known by their option, and buttons by their place, since their labels change."""
    keys: list[object] = []
    for place, item in enumerate(items):
        key = (type(item.option), item.option.id) if isinstance(item, Field) else place
        keys.append((key, place) if key in keys else key)
    return keys

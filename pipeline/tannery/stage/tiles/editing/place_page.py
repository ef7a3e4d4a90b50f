"""Place mode's tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Literal

from qtpy.QtWidgets import QButtonGroup, QToolButton, QVBoxLayout

from tannery.stage.tiles.editing import fields
from tannery.stage.tiles.editing.palette import Palette
from tannery.ui import widgets
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.placing import PlaceMode

Action = Literal["Place", "Replace", "Erase", "Adjust", "Pick Up"]
LONGEST_OFFSET = 15 / 16
FARTHEST = 10_000  # cells, in a field
ACTIONS: dict[Action, tuple[str, str, str]] = {
    "Place": ("pencil", "B", "Click or drag to place. Right-click erases, Ctrl-click picks up, R turns."),
    "Replace": ("swap_horizontal", "C", "Click or drag to change triles into the one in hand."),
    "Erase": ("eraser", "X", "Click or drag to erase. A drag stays in its layer."),
    "Adjust": ("cursor_move", "M", "Click a trile, then drag to offset it. R turns it, Delete erases it."),
    "Pick Up": ("eyedropper", "I", "Click a trile to take it in hand, with its turn and offset."),
}


class PlacePage:
    def __init__(self, mode: PlaceMode) -> None:
        self.buttons: dict[Action, QToolButton] = {}
        group = QButtonGroup(mode.page)
        for action, (icon, key, hint) in ACTIONS.items():
            button = parts.tool(action, icon, f"{action} ({key})\n{hint}", partial(mode.use, action))
            button.setCheckable(True)
            group.addButton(button)
            self.buttons[action] = button
        self.rectangle = fields.flag("Rectangle", "A drag covers a rectangle of cells")
        self.subject = widgets.label(tone="muted")
        self.turns = fields.choice([f"{90 * turns}\N{DEGREE SIGN}" for turns in range(4)], mode.set_turns)
        self.turns.setToolTip("Anticlockwise from above (R, Shift+R)")
        self.offset = fields.Numbers(mode.set_offset, -LONGEST_OFFSET, LONGEST_OFFSET, 1 / 16)
        self.layer_name = widgets.label()
        self.layer = fields.Number(mode.set_layer, -FARTHEST, FARTHEST, decimals=0)
        self.layer.setToolTip("Where a trile goes when there is nothing to put it against (Page Up and Down)")
        tooltip = "In the four views, a trile takes the depth of one that is seen next to it"
        self.joins = fields.flag("Join neighbours", tooltip)
        self.joins.setChecked(True)
        self.palette = Palette(mode.bench)
        self.palette.clicked.connect(guarded(mode.take_chosen))
        form = parts.form()
        form.addRow("Turn", parts.row(self.turns, None, self.subject))
        form.addRow("Offset", self.offset)
        form.addRow(self.layer_name, parts.row(self.layer, None, self.joins))
        column = QVBoxLayout(mode.page)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(parts.row(*self.buttons.values(), None, self.rectangle))
        column.addLayout(form)
        column.addWidget(self.palette, 1)

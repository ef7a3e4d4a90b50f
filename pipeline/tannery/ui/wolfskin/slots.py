"""A picker for every slot at or below an item's own."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QIcon
from qtpy.QtWidgets import QCheckBox, QGridLayout, QLabel, QSizePolicy, QToolButton, QWidget

from tannery.errors import TanneryError
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import Choice, Note, Sheet, heading, icon_button
from tannery.ui.wolfskin.locks import Locks
from tannery.wolfskin import Config, ItemDocument, Solution
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.index import name_of
from tannery.wolfskin.rules import best


class Slots(Sheet):
    def __init__(self, page: Editor, document: ItemDocument) -> None:
        super().__init__()
        self._page, self._document = page, document
        self._set: dict[str, str | bool | float | Path | None] = {}
        self._solution: Solution | None = None
        self._pickers: dict[str, QToolButton] = {}
        self.locked = Locks()
        page.desk.thumbnails_changed(self._show_thumbnails)

    def show_item(self, config: Config, solution: Solution | None) -> None:
        item = self._document.item
        self._set, self._solution = {setting.slot: setting.value for setting in item.settings}, solution
        self.locked.intersection_update(config.slots)
        slots = [slot for slot in config.slots.values() if slot.is_within(config.slots[item.slot])]
        slots = [slot for slot in slots if not slot.slider]
        self.fill((config.path, slots), partial(self._build, config, slots))
        self._show_thumbnails()

    def equip(self, slot: str, value: str | bool | float | Path | None) -> None:
        if value == self._document.path:
            raise TanneryError("an item cannot hold itself", self._document.path, fix="Choose another one.")
        if value is None:
            self._page.edit(f"Clear {slot}", lambda: self._document.clear_slot(slot))
        else:
            self._page.edit(f"Set {slot}", lambda: self._document.set_slot(slot, value))

    def _build(self, config: Config, slots: list[Slot], grid: QGridLayout) -> None:
        self._pickers = {}
        is_dna = slots[0].name == config.top
        for line, slot in enumerate(slots):
            name = heading(slot.name) if slot.kind == "FolderSlot" else widgets.label(slot.name)
            name.setIndent(theme.lines(0.8) * (len(slot.folders) - len(slots[0].folders)))
            clear = icon_button("close", f"Clear {slot.name}", partial(self.equip, slot.name, None))
            show = icon_button(
                "pencil_outline", f"Edit the item in {slot.name}", partial(self._open, slot.name)
            )
            note = Note()
            for column, widget in enumerate((name, self._field(config, slot), show, clear)):
                grid.addWidget(widget, line, column)
            show.setVisible(slot.kind in EQUIPPABLE_SLOTS)
            if is_dna and line:
                grid.addWidget(self.locked.button(slot.name, [slot.name]), line, 4)
            grid.addWidget(note, line, 5)
            self.updaters.append(partial(self._update, slot, (clear, show), note, is_dna))
        grid.setColumnStretch(1, 5)
        grid.setColumnStretch(5, 4)
        grid.setRowStretch(len(slots), 1)

    def _field(self, config: Config, slot: Slot) -> QWidget:
        name, equip = slot.name, partial(self.equip, slot.name)
        if slot.kind == "EnumSlot":
            choice = Choice(
                [("Not set", None), *zip(slot.values, slot.values, strict=True)], f"Set {name}", name
            )
            choice.on_choice(equip)
            self.updaters.append(lambda: choice.show_value(self._set.get(name)))
            return choice
        if slot.kind == "BoolSlot":
            box = QCheckBox()
            box.setAccessibleName(name)
            box.setToolTip(widgets.tip(f"Turn {name} on or off"))
            box.clicked.connect(guarded(lambda: equip(box.isChecked())))
            self.updaters.append(lambda: box.setChecked(self._set.get(name) is True))
            return box
        picker = self._pickers[name] = QToolButton()
        picker.setAccessibleName(name)
        picker.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        picker.setIconSize(QSize(theme.lines(1.8), theme.lines(1.8)))
        picker.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        picker.setMinimumWidth(theme.lines(8))
        wins = " What it sets beats what is set below." * (slot.kind == "FolderSlot")
        picker.setToolTip(
            widgets.tip(f"Choose an item for {name}, or drag one here from the database.{wins}")
        )
        picker.clicked.connect(guarded(partial(self._pick, config.path, name)))
        return picker

    def _pick(self, config: Path, slot: str) -> None:
        for path in self._page.desk.pick_items(config, [slot]):
            self.equip(slot, path)

    def _open(self, slot: str) -> None:
        if isinstance(path := self._set.get(slot), Path):
            self._page.desk.open_file(path)

    def _update(self, slot: Slot, buttons: tuple[QWidget, ...], note: QLabel, is_dna: bool) -> None:
        for button in buttons:
            button.setEnabled(slot.name in self._set)
        text, tone = self._outcome(slot, is_dna)
        note.setText(text)
        note.setToolTip(widgets.tip(text))
        widgets.set_tone(note, tone)

    def _outcome(self, slot: Slot, is_dna: bool) -> tuple[str, theme.Tone]:
        if isinstance(value := self._set.get(slot.name), Path) and not value.is_file():
            return "The file is missing", "error"
        if not self._solution:
            return "", "muted"
        trace = self._solution.trace
        claims = trace.outfit.claims.get(slot.name)
        if slot.name in self._solution.ties:
            return "Versions tie", "error"
        if claims and claims[0].through:
            return f"Set by {name_of(claims[0].setting.file)}", "accent"
        if slot.name in trace.candidates and not best(trace.candidates[slot.name]):
            return "No version fits", "warning"
        if mesh := self._solution.meshes.get(slot.name):
            return name_of(mesh.path), "muted"
        if not claims and slot.kind not in EQUIPPABLE_SLOTS:
            default = f"{slot.values[0]} by default" if slot.values else ""
            return default if is_dna else "Left to the DNA", "muted"
        return "", "muted"

    def _show_thumbnails(self) -> None:
        empty: QIcon = theme.icon(
            "square_rounded_outline", theme.mix(theme.color("muted"), self.palette().button().color(), 0.6)
        )
        for slot, picker in self._pickers.items():
            path = self._set.get(slot)
            picker.setText(" " + (widgets.literal(name_of(path)) if isinstance(path, Path) else "Empty"))
            picker.setIcon(self._page.desk.thumbnail(path) if isinstance(path, Path) else empty)

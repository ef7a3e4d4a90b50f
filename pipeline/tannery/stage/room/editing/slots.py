"""A DNA's outfit in a narrow column: items, colours, enums and switches."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from qtpy.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QWidget

from tannery.stage.shaping.session import Session, Setting
from tannery.ui import application, theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.fields import Choice, Sheet
from tannery.ui.wolfskin.latest import Latest
from tannery.wolfskin import Color
from tannery.wolfskin.catalog import Catalog
from tannery.wolfskin.config import Slot
from tannery.wolfskin.index import name_of
from tannery.wolfskin.item import Item

_MOST_STRIPES = 3


class SlotFields(Sheet):
    def __init__(self, equip: Callable[[str, Setting], object]) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._equip = equip
        self._session: Session | None = None
        self._catalog: Catalog | None = None
        self._asked: Path | None = None  # the config whose items are listed, or soon will be
        self._reading = Latest(self)
        application.events().files_changed.connect(self.list_again)

    def show_session(self, session: Session) -> None:
        self._session, config = session, session.config
        if self._asked != config.path:
            self._asked = config.path
            self._reading.run(lambda: session.library.catalog(config.path), self._listed)
        slots = [slot for slot in config.slots.values() if not slot.slider and slot.name != config.top]
        # A folder is offered only if there is something to put in it, or something in it.
        slots = [s for s in slots if s.kind != "FolderSlot" or self._items(s) or session.settings.get(s.name)]
        self.fill((config.path, slots), partial(self._build, slots))

    def list_again(self) -> None:
        self._asked = None

    def _listed(self, catalog: Catalog) -> None:
        self._catalog = catalog
        if self._session:
            self.show_session(self._session)

    def _items(self, slot: Slot) -> tuple[Item, ...]:
        catalog = self._catalog
        return catalog.items.get(slot.name, ()) if catalog and catalog.config.path == self._asked else ()

    def _build(self, slots: list[Slot], grid: QGridLayout) -> None:
        self.fields = {}
        for line, slot in enumerate(slots):
            label, field = widgets.label(slot.name), self._field(slot)
            self.fields[slot.name] = field
            grid.addWidget(label, line, 0)
            grid.addWidget(field, line, 1)
            self.updaters.append(partial(self._update, slot, label, field))
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(slots), 1)

    def _field(self, slot: Slot) -> QWidget:
        equip = partial(self._equip, slot.name)
        if slot.kind == "BoolSlot":
            box = QCheckBox()
            box.setAccessibleName(slot.name)
            box.clicked.connect(guarded(lambda: equip(box.isChecked())))
            return box
        choice = Choice([], "", slot.name)
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.setMinimumContentsLength(6)
        choice.setMaxVisibleItems(20)
        choice.on_choice(equip)
        return choice

    def _update(self, slot: Slot, label: QLabel, field: QWidget) -> None:
        assert self._session
        value = self._session.settings.get(slot.name)
        if isinstance(field, QCheckBox):
            field.setChecked(value is True)
        elif isinstance(field, Choice):
            self._offer(field, slot, value)
        mark_edited(label, slot.name in self._session.edits)
        claims = self._session.solution.trace.outfit.claims.get(slot.name)
        preset = name_of(claims[0].setting.file) if claims and claims[0].through else None
        field.setToolTip(widgets.tip(f"Set by {preset}" if preset else f"Change {slot.name} for everyone"))
        for widget in (label, field):
            widget.setEnabled(not preset)

    def _offer(self, choice: Choice, slot: Slot, value: Setting) -> None:
        items = {item.path: item for item in self._items(slot)}
        values = list(dict.fromkeys([None, *slot.values, *items, value]))
        if values != choice.values:
            choice.clear()
            choice.values = values
            for each in values:
                if isinstance(each, Path):
                    choice.addItem(_swatches(items.get(each)), name_of(each))
                else:
                    choice.addItem(str(each or ("Not set" if slot.values else "Empty")))
        choice.show_value(value)


def mark_edited(label: QLabel, is_edited: bool) -> None:
    font = label.font()
    font.setItalic(is_edited)
    label.setFont(font)
    label.setToolTip("Edited, and not saved in your project" if is_edited else "")
    label.setPalette(QPalette())
    if is_edited:
        widgets.set_tone(label, "accent")


def _swatches(item: Item | None) -> QIcon:
    values = item.versions[0].values.values() if item and item.versions else ()
    if not (colors := [value for value in values if isinstance(value, Color)][:_MOST_STRIPES]):
        return QIcon()
    side = theme.lines(2)
    pixmap = QPixmap(side, side)
    painter = QPainter(pixmap)
    for at, color in enumerate(colors):
        painter.fillRect(at * side // len(colors), 0, side, side, QColor.fromRgbF(*color[:3]))
    painter.end()
    return QIcon(pixmap)

"""The sliders and archetypes at or below an item's own slot."""

from __future__ import annotations

import copy
from contextlib import suppress
from functools import partial

from qtpy.QtCore import Signal
from qtpy.QtWidgets import QGridLayout, QWidget

from tannery.errors import TanneryError
from tannery.ui import theme, widgets
from tannery.ui.guarding import reporting
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import Sheet, heading, icon_button
from tannery.ui.wolfskin.locks import Locks
from tannery.ui.wolfskin.slider_field import SliderField
from tannery.wolfskin import Config, ItemDocument, Solution
from tannery.wolfskin.blending import slider_values
from tannery.wolfskin.index import name_of
from tannery.wolfskin.shares import with_share


class Shape(Sheet):
    """A drag is tried on a copy of the document, and becomes one edit when it ends."""

    tried = Signal(object)  # the Solution so far
    settled = Signal()

    def __init__(self, page: Editor, document: ItemDocument, locks: Locks) -> None:
        super().__init__()
        self._page, self._document, self._locks = page, document, locks
        self.fields: dict[str, SliderField] = {}
        self._values: dict[str, float] = {}
        self._set: set[str] = set()
        self._presets: dict[str, str] = {}  # by slot, the item that beats this one's number

    def show_item(self, config: Config, solution: Solution | None) -> None:
        self._config, item = config, self._document.item
        own = {each.slot: each.value for each in item.settings if each.slot in config.sliders}
        self._set, self._presets = set(own), {}
        if solution:
            self._values = {name: slider.value for name, slider in solution.sliders.items()}
            for name, claims in solution.trace.outfit.claims.items():
                if name in config.sliders and claims and claims[0].through:
                    self._presets |= dict.fromkeys(self._together(name), name_of(claims[0].setting.file))
        else:
            left_out = {other: 0.0 for name in own for other in config.blend_of(name)}
            numbers = {name: value for name, value in own.items() if isinstance(value, float)}
            self._values = slider_values(config, left_out | numbers)
        folders: dict[str, list[str]] = {}
        for slot in config.slots.values():
            if slot.slider and slot.is_within(config.slots[item.slot]):
                folders.setdefault(slot.folders[-1], []).append(slot.name)
        is_dna = item.slot == config.top
        ends = [(name, each.low, each.high) for name, each in config.sliders.items()]
        self.fill((folders, ends, config.blends, is_dna), partial(self._build, folders, is_dna))

    def _together(self, name: str) -> tuple[str, ...]:
        return self._config.blend_of(name) or (name,)

    def _build(self, folders: dict[str, list[str]], is_dna: bool, grid: QGridLayout) -> None:
        self.fields = {}
        for folder, names in folders.items():
            if blend := self._config.blends.get(folder, ()):
                self._add_group(grid, f"{folder} blend", list(blend), is_dna)
            if others := [name for name in names if name not in blend]:
                self._add_group(grid, folder, others, is_dna)
        grid.setContentsMargins(0, 0, theme.lines(0.3), 0)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(grid.rowCount(), 1)

    def _add_group(self, grid: QGridLayout, title: str, names: list[str], is_dna: bool) -> None:
        line, note = grid.rowCount(), widgets.label(tone="accent")
        grid.setRowMinimumHeight(line, theme.lines(2))
        grid.addWidget(heading(title), line, 0)
        grid.addWidget(note, line, 1)
        # A blend is set, reset and locked as a whole.
        is_blend = bool(self._config.blend_of(names[0]))
        self._add_buttons(grid, line, title if is_blend else f"all of {title}", names, is_dna and is_blend)

        def update() -> None:
            presets = dict.fromkeys(self._presets[name] for name in names if name in self._presets)
            note.setText(f"Set by {', '.join(presets)}" if presets else "")

        self.updaters.append(update)
        for at, name in enumerate(names, line + 1):
            label, slider = widgets.label(name), self._config.sliders[name]
            label.setIndent(theme.lines(0.8))
            field = self.fields[name] = SliderField(name, slider.low, slider.high, is_blend)
            field.dragged.connect(partial(self._try, name))
            field.entered.connect(partial(self._enter, name))
            grid.addWidget(label, at, 0)
            grid.addWidget(field, at, 1)
            self.updaters.append(partial(self._update, name, label))
            if not is_blend:
                self._add_buttons(grid, at, name, [name], is_dna)

    def _add_buttons(self, grid: QGridLayout, line: int, title: str, names: list[str], locks: bool) -> None:
        def clear() -> None:
            self._page.edit(f"Reset {title}", lambda: self._document.set_sliders(dict.fromkeys(names)))

        reset = icon_button("restore", f"Reset {title}", clear)
        grid.addWidget(reset, line, 2)
        self.updaters.append(lambda: reset.setEnabled(not self._set.isdisjoint(names)))
        if locks:
            grid.addWidget(self._locks.button(title, names), line, 3)

    def _update(self, name: str, label: QWidget) -> None:
        self.fields[name].show_value(self._values[name])
        for widget in (label, self.fields[name]):
            widget.setEnabled(name not in self._presets)

    def _changes(self, name: str, value: float) -> dict[str, float | None]:
        is_share = self._config.blend_of(name)
        return with_share(self._config, self._values, name, value) if is_share else {name: value}

    def _try(self, name: str, value: float) -> None:
        # The page already says why it does not solve.
        with reporting(), suppress(TanneryError):
            draft, changes = copy.copy(self._document), self._changes(name, value)
            for other, share in changes.items():
                self.fields[other].show_value(share or 0.0)
            draft.set_sliders(changes)
            self.tried.emit(draft.solve())

    def _enter(self, name: str, value: float) -> None:
        self._page.edit(f"Set {name}", lambda: self._document.set_sliders(self._changes(name, value)))
        self.settled.emit()

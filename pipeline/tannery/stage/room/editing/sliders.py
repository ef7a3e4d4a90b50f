"""A DNA's sliders in a narrow column."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from qtpy.QtWidgets import QGridLayout, QLabel

from tannery.stage.room.editing.slots import mark_edited
from tannery.stage.shaping.session import Numbers, Session
from tannery.stage.shaping.tool import ShapeMode
from tannery.ui import theme, widgets
from tannery.ui.guarding import reporting
from tannery.ui.wolfskin.fields import Sheet, heading
from tannery.ui.wolfskin.slider_field import SliderField
from tannery.wolfskin.shares import with_share


class SliderFields(Sheet):
    def __init__(self, mode: ShapeMode) -> None:
        super().__init__()
        self.fields: dict[str, SliderField] = {}
        self._mode = mode
        self._session: Session | None = None
        self._presets: Collection[str] = ()

    def show_session(self, session: Session) -> None:
        if session is not self._session:
            self.cancel()
        self._session, self._presets, config = session, session.presets, session.config
        folders: dict[str, list[str]] = {}
        for slot in (slot for slot in config.slots.values() if slot.slider):
            folders.setdefault(slot.folders[-1], []).append(slot.name)
        ends = [(name, each.low, each.high) for name, each in config.sliders.items()]
        self.fill((folders, ends, config.blends), partial(self._build, session, folders))

    def cancel(self) -> None:
        """Takes a handle out of the hand that holds it. That drag is no edit."""
        for field in self.fields.values():
            if field.track.isSliderDown() and self._session:
                field.give_up()
                self._mode.company.drag_cancelled(self._session)
                self._mode.drafts.show(self._session)

    def _build(self, session: Session, folders: dict[str, list[str]], grid: QGridLayout) -> None:
        self.fields, config = {}, session.config
        for folder, names in folders.items():
            if len(folders) > 1:
                grid.addWidget(heading(folder), grid.rowCount(), 0, 1, 2)
            for name in names:
                line, label, slider = grid.rowCount(), widgets.label(name), config.sliders[name]
                field = SliderField(name, slider.low, slider.high, bool(config.blend_of(name)))
                self.fields[name] = field
                field.track.setMinimumWidth(theme.lines(3))
                field.number.setFixedWidth(theme.lines(3.2))
                field.dragged.connect(partial(self._drag, name))
                field.entered.connect(partial(self._enter, name))
                grid.addWidget(label, line, 0)
                grid.addWidget(field, line, 1)
                self.updaters.append(partial(self._update, name, label))
        if not folders:
            grid.addWidget(widgets.label("Its config has no sliders.", "muted"), 0, 0)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(grid.rowCount(), 1)

    def _update(self, name: str, label: QLabel) -> None:
        assert self._session
        # What is being typed stays.
        if not (self.fields[name].number.hasFocus() and self.fields[name].number.lineEdit().isModified()):
            self.fields[name].show_value(self._session.solution.sliders[name].value)
        mark_edited(label, name in self._session.edits)
        for widget in (label, self.fields[name]):
            widget.setEnabled(name not in self._presets)

    def _changes(self, session: Session, name: str, value: float) -> Numbers:
        config = session.config
        return with_share(config, session.values, name, value) if config.blend_of(name) else {name: value}

    def _drag(self, name: str, value: float) -> None:
        with reporting():
            if (session := self._session) and self._mode.company.may_drag(session):
                values = {other: now or 0.0 for other, now in self._changes(session, name, value).items()}
                for other, now in values.items():
                    self.fields[other].show_value(now)
                self._mode.company.dragged(session, values)

    def _enter(self, name: str, value: float) -> None:
        with reporting():
            self.fields[name].number.lineEdit().setModified(False)
            self._mode.edit(
                lambda own: own.set(f"Set {name}", self._changes(own, name, value)), self._session
            )

"""The list of who is in the room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QSignalBlocker
from qtpy.QtWidgets import QHeaderView, QVBoxLayout, QWidget

from tannery.stage.room.panel.parts import button_row, fit_rows, plain_list
from tannery.ui import tables, theme, widgets
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature
    from tannery.stage.room.panel.company import Company, Guest
    from tannery.stage.room.panel.looking import Looking


class PeopleSection(QWidget):
    def __init__(self, feature: RoomFeature, company: Company, looking: Looking) -> None:
        super().__init__()
        self._feature, self._company, self._looking = feature, company, looking
        self._listed: list[int] = []
        self._shown: object = None
        self.table = plain_list(2)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.itemSelectionChanged.connect(guarded(self._show_actions))
        self.table.itemDoubleClicked.connect(guarded(self._see))
        tip = "Move your camera to where this person's is"
        self.see = widgets.action(self, "See", self._see, "eye_outline", tip)
        tip = "Stay with this person's camera, until you move your own"
        self.follow = widgets.action(self, "Follow", self._follow, "video_outline", tip)
        self.follow.setCheckable(True)
        self.table.addActions([self.see, self.follow])
        self.news = widgets.label(wrap=True)
        tip = "Copy it, to send to someone"
        self.invite = widgets.button("Copy Invite", feature.commands.copy_invite, "content_copy", tip)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.lines(0.2))
        for widget in (self.table, self.news, self.invite):
            column.addWidget(widget)
        column.addLayout(button_row([self.see, self.follow, None, looking.point]))
        self.section = feature.add_section("People", self)
        self.section.hide()
        feature.entered.connect(self.section.show)
        feature.left.connect(self.section.hide)
        company.changed.connect(guarded(self._fill))
        looking.changed.connect(guarded(self._fill))
        feature.ticked.connect(guarded(self._fill))

    def _selected(self) -> list[int]:
        return [self._listed[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _chosen(self) -> Guest | None:
        """With only one other in the room, there is no need to choose."""
        others = [guest for guest in self._company.others if guest.view]
        return next((guest for guest in others if guest.id in self._selected() or len(others) == 1), None)

    def _see(self) -> None:
        if guest := self._chosen():
            self._looking.see_through(guest)

    def _follow(self) -> None:
        self._looking.follow(self._chosen() if self.follow.isChecked() else None)

    def _fill(self) -> None:
        guests = self._company.guests
        rows = [(one.id, one.name, one.colour, self._state(one), one.is_here) for one in guests.values()]
        if rows != self._shown:
            self._shown, blocker = rows, QSignalBlocker(self.table)
            chosen, self._listed = self._selected(), list(guests)
            self.table.clear()
            for peer, name, colour, state, is_here in rows:
                row = tables.add_row(self.table, [name, state])
                row.setIcon(0, theme.icon("circle" if is_here else "circle_outline", colour))
                row.setForeground(1, theme.color("muted" if is_here else "warning"))
                row.setSelected(peer in chosen)
            blocker.unblock()
            fit_rows(self.table, 8)
            self._show_news()
        self._show_actions()

    def _state(self, guest: Guest) -> str:
        if not guest.is_here:
            return "out of reach"
        role = "you" if guest.is_me else "following" * (guest.id == self._looking.followed)
        held = editing.held_by(guest.name) if (editing := self._feature.editing) else []
        return ", ".join(
            filter(None, [role, *(f"{'with' if guest.is_me else 'has'} {name}" for name in held)])
        )

    def _show_news(self) -> None:
        is_alone, is_cut_off = not self._company.others, self._company.is_cut_off
        self.section.note.setText("Cut off" if is_cut_off else f"{len(self._company.others) + 1} here")
        widgets.set_tone(self.section.note, "warning" if is_cut_off else "muted")
        widgets.set_tone(self.news, "warning" if is_cut_off else "muted")
        cut_off = "You reach nobody. The Stage keeps trying, and your work joins theirs when it gets through."
        self.news.setText(cut_off if is_cut_off else "Nobody else is here.")
        self.news.setVisible(is_alone)
        self.invite.setVisible(is_alone)

    def _show_actions(self) -> None:
        guest, followed = self._chosen(), self._looking.followed
        self.follow.setChecked(followed is not None and (not guest or guest.id == followed))
        self.follow.setEnabled(bool(guest) or followed is not None)
        self.see.setEnabled(bool(guest))

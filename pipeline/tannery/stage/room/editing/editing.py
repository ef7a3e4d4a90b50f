"""Joins the parts of editing to a window, for as long as it is in a room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, QTimer
from qtpy.QtWidgets import QApplication

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.room.editing.commands import Commands
from tannery.stage.room.editing.dressing import Dresser
from tannery.stage.room.editing.link import Link
from tannery.stage.room.editing.marks import Marks
from tannery.stage.room.editing.panel import EditingPanel, State
from tannery.stage.room.editing.sharing import Sharing
from tannery.stage.shaping.company import Company
from tannery.stage.shaping.session import Session
from tannery.stage.shaping.tool import ShapeMode
from tannery.ui.guarding import guarded, reporting
from tannery.wolfskin.dna_list import name_of

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_LAYOUT_MS = 50


class Editing(QObject):
    def __init__(self, feature: RoomFeature, mode: ShapeMode) -> None:
        super().__init__(feature)
        self.window, self.mode, self._feature = feature.window, mode, feature
        self.sharing: Sharing | None = None  # while in a room
        self.state = State()
        self._link: Link | None = None
        self._had_company = False
        self._dresser = Dresser(mode, self._dressing_failed)
        self.marks = Marks(self.window)
        self.commands = Commands(self)
        feature.entries.put("editing", *self.commands.actions)
        self.panel = EditingPanel(mode, self.commands)
        self.section = feature.add_section("Character", self.panel)
        self._revealing = QTimer(self)  # once the section has grown
        self._revealing.setSingleShot(True)
        self._revealing.setInterval(_LAYOUT_MS)
        self._revealing.timeout.connect(guarded(self._reveal))
        feature.entered.connect(guarded(self._enter))
        # Queued, so that the room's lock is not held while DNAs are solved or questions asked.
        feature.ticked.connect(self._tick, Qt.ConnectionType.QueuedConnection)
        feature.leaving.connect(guarded(self._stop))
        feature.left.connect(guarded(self._leave))
        # First, since closing has just asked the same question.
        feature.leave_checks.insert(0, lambda: not self.sharing or self.sharing.keeper.may_leave())
        mode.changed.connect(guarded(lambda: self.update(is_edited=True)))

    def update(self, is_edited: bool = False) -> None:
        state = self._state()
        if is_edited or state != self.state:
            if state.is_held and not self.state.is_held:
                self._revealing.start()
            self.state = state
            self.commands.show_state(state)
            self.panel.show_state(state)
            self.section.note.setText(
                f"{state.session.name}{' *' * state.is_modified}" if state.session else ""
            )

    def held_by(self, name: str) -> list[str]:
        """The characters that this person has."""
        standings = self.sharing.reading.standings if self.sharing else {}
        return sorted(
            name_of(path) for path, one in standings.items() if one.holder and one.holder.name == name
        )

    def _reveal(self) -> None:
        sections = self._feature.sections
        sections.ensureVisible(0, self.section.geometry().bottom(), 0, 0)
        sections.ensureVisible(0, self.section.y(), 0, 0)

    def _enter(self) -> None:
        assert self._feature.connection
        self._link, self._had_company = Link(self._feature.connection, self.window.project), False
        self.mode.company = self.sharing = Sharing(
            self.mode, self._link, self._dresser, self.panel.sliders.cancel
        )
        self.mode.drafts.dress = self._dresser.dress
        self.sharing.keeper.set_aside()
        self.mode.changed.emit()

    def _tick(self) -> None:
        if not ((sharing := self.sharing) and (link := self._link) and self._feature.connection):
            return
        with reporting():
            if sharing.tick():
                self.mode.changed.emit()
            if link.is_settled:
                sharing.keeper.arrive(link.is_alone)
            for path in sharing.grip.idle_paths:
                if not self.mode.drafts.actors(path):
                    sharing.grip.let_go(path)
            self.marks.show(sharing.reading.standings)
            self.update()
            if not link.is_alone:
                self._had_company = True
            elif self._had_company and not (sharing.is_busy or QApplication.activeModalWidget()):
                self._had_company = False
                sharing.keeper.ask_as_last()

    def _stop(self) -> None:
        if self.sharing and not self.window.is_closed:
            self.sharing.stop()

    def _leave(self) -> None:
        sharing, self.sharing, self._link = self.sharing, None, None
        self.mode.company, self.mode.drafts.dress = Company(), None
        if sharing and not self.window.is_closed:
            self.marks.show({})
            for session in sharing.keeper.give_back():
                self._dresser.dress(session)
            # The room's crowds have gone, and an edit can be saved only with its character in view.
            drafts = self.mode.drafts
            if away := [
                one.path for one in drafts.unsaved if not drafts.actors(one.path) and one.path.is_file()
            ]:
                self.window.open(*away)
            self.mode.changed.emit()

    def _state(self) -> State:
        if not ((sharing := self.sharing) and (link := self._link)):
            return State()
        held = [actor for path in sharing.grip.paths for actor in self.mode.drafts.actors(path)]
        if not (actor := self.mode.subject or next(iter(held), None)):
            return State(obstacle="Select one character to grab, edit or approve it.")
        solution, path = actor.solution, actor.source
        if not solution or solution.trace.item.slot != solution.trace.config.top:
            return State(obstacle=f"{actor.name} is a part or a finished build. Only a DNA can be edited.")
        if not link.can_share(path):
            return State(obstacle=f"{actor.name} is not of this project, so the room cannot edit it.")
        try:
            session = self.mode.drafts.begin(actor)
        except TanneryError as error:
            return State(obstacle=f"{actor.name} cannot be edited: {error.cause}.")
        is_held = sharing.grip.holds(path)
        return State(
            session,
            standing=sharing.standing(path),
            is_reaching=path in sharing.grip.paths and not is_held,
            is_held=is_held,
            is_modified=session.modified,
            has_reached_everyone=sharing.has_reached_everyone(path),
            is_alone=link.is_alone,
            has_aside=path in sharing.keeper.aside,
            left_out=tuple(sharing.follower.left_out(path)),
        )

    def _dressing_failed(self, session: Session, error: TanneryError) -> None:
        if self.sharing:
            self.sharing.follower.tell_once(session.path, f"{session.name}'s edits do not all show: {error}")
        else:
            notify("warning", error)

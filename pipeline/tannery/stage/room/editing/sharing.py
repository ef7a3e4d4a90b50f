"""Shape mode's company for one visit to a room: whoever holds a DNA edits it, and the edits travel."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QWidget

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.rooms.net import Receipt
from tannery.stage.actor import Actor
from tannery.stage.room.editing.dressing import Dresser
from tannery.stage.room.editing.following import Follower
from tannery.stage.room.editing.grip import Grip
from tannery.stage.room.editing.keeping import Keeper
from tannery.stage.room.editing.link import Link, Reading
from tannery.stage.room.editing.standing import Standing
from tannery.stage.shaping.company import Company
from tannery.stage.shaping.session import Session, Settings
from tannery.stage.shaping.tool import ShapeMode
from tannery.wolfskin.dna_list import name_of


class Sharing(Company):
    """`end_drags` takes the panel's sliders out of the artist's hand."""

    def __init__(
        self, mode: ShapeMode, link: Link, dresser: Dresser, end_drags: Callable[[], object]
    ) -> None:
        self._mode, self._link, self._dresser, self._end_drags = mode, link, dresser, end_drags
        self.reading = Reading()
        self.grip = Grip(link, self._stop_editing)
        self.follower = Follower(mode.drafts, dresser)
        self.keeper = Keeper(mode, link, self.grip)
        self._receipts: dict[Path, Receipt] = {}
        self._dragged: dict[Session, set[str]] = {}  # sliders that the room has, and the session has not
        self._saves = 0  # that are under way

    @property
    def is_busy(self) -> bool:
        return bool(self._dragged or self._saves)

    def standing(self, path: Path) -> Standing:
        return self.reading.standings.get(path) or Standing(undecided=self.reading.people)

    def has_reached_everyone(self, path: Path) -> bool | None:
        """None if this peer has made no edit of it."""
        return self._link.is_acknowledged(receipt) if (receipt := self._receipts.get(path)) else None

    def tick(self) -> bool:
        """Whether any session has changed."""
        self.grip.drop_lost()
        # Noted before the edits are read, so that a new holder starts from the last one's.
        won = self.grip.won()
        before, self.reading = self.reading, self._link.read()
        if self.reading is not before:
            self._notice(before)
        for is_bad, text in self._link.news():
            notify("warning" if is_bad else "info", text)
        if self._saves:
            return False
        is_changed = self.follower.follow(self.reading.edits, self._link.now)
        self._dresser.catch_up()
        self.grip.take(won)
        return is_changed

    def approve(self, path: Path, approves: bool) -> None:
        self._link.approve(path, approves)

    def discard(self, session: Session) -> None:
        """Everyone gets what this project's file has, also in the slots whose edits did not show here."""

        def discard() -> None:
            self._mode.edit(Session.revert, session)
            saved, slots = session.settings, session.config.slots
            self._send(
                session, {name: saved.get(name) for name in self._link.edits(session.path) if name in slots}
            )

        self.grip.grab(session.path, discard)

    def may_shape(self, actor: Actor) -> bool:
        return not self._link.can_share(actor.source) or self.grip.grab(actor.source)

    def may_drag(self, session: Session) -> bool:
        return not self.is_shared(session) or (self.grip.grab(session.path) and self.grip.holds(session.path))

    def is_shared(self, session: Session) -> bool:
        return self._link.can_share(session.path)

    def dragged(self, session: Session, values: Mapping[str, float]) -> None:
        self._dresser.drag(session, values)
        if self.is_shared(session):
            written, sent = session.as_written(values), self._dragged.setdefault(session, set())
            if changes := {n: v for n, v in written.items() if n in sent or v != session.settings.get(n)}:
                sent.update(changes)
                self._send(session, changes)

    def drag_cancelled(self, session: Session) -> None:
        settings = session.settings
        self._send(session, {name: settings.get(name) for name in self._dragged.pop(session, ())})

    def edit(self, session: Session, run: Callable[[], object]) -> None:
        if self.is_shared(session):
            self.grip.grab(session.path, partial(self._edit, session, run))
        else:
            run()

    def save(self, session: Session, run: Callable[[], object]) -> None:
        was_modified = session.modified
        self._saves += 1
        try:
            run()
        finally:
            self._saves -= 1
        if was_modified and not session.modified and self.is_shared(session):
            self._link.tell_of_save(session.path)

    def may_close(self, parent: QWidget, unsaved: Sequence[Session]) -> bool:
        return self.keeper.may_close(unsaved)

    def stop(self) -> None:
        """While the room can still hear of it."""
        self._end_drags()
        self._mode.hand.cancel()
        self.follower.follow(self._link.read().edits, self._link.now)
        self.follower.finish()

    def _edit(self, session: Session, run: Callable[[], object]) -> None:
        before = session.settings
        try:
            run()
        finally:
            after = session.settings
            slots = {name for name in {*before, *after} if before.get(name) != after.get(name)}
            self._send(session, {name: after.get(name) for name in slots | self._dragged.pop(session, set())})

    def _send(self, session: Session, settings: Settings) -> None:
        if not settings:
            return
        try:
            sent = self._link.edit(session.path, settings)
        except TanneryError:
            self.follower.forget(session.path)
            raise
        if sent:
            self._receipts[session.path], edits = sent
            self.follower.sent(session, edits, settings)
        else:
            # The grab has just been lost, and the room's edits are the ones that count.
            self.follower.forget(session.path)

    def _stop_editing(self, path: Path) -> None:
        self._end_drags()
        if self._mode.actor and self._mode.actor.source == path:
            self._mode.leave()

    def _notice(self, before: Reading) -> None:
        for path in {*before.standings, *self.reading.standings}:
            old, new = before.standings.get(path, Standing()), self.standing(path)
            if new.holder and not new.holder.is_me and new.holder != old.holder:
                self._dresser.limber_up(path)
            if old.holder and not new.holder and old.holder not in self.reading.people:
                notify(
                    "info", f"{old.holder.name} is gone, and no longer has {name_of(path)}. The edits stay."
                )
            if new.is_approved and not old.is_approved and len(new.approving) > 1:
                notify("info", f"Everyone approves of {name_of(path)}.")

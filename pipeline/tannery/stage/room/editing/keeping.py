"""Nobody's unsaved work is lost at the room's door: shaping from before, and the room's edits afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.room.editing.grip import Grip
from tannery.stage.room.editing.link import Link
from tannery.stage.shaping import saving
from tannery.stage.shaping.session import Session
from tannery.stage.shaping.tool import ShapeMode
from tannery.ui import dialogs
from tannery.ui.guarding import reporting

_TITLE, _KEEP = "Unsaved Edits", "Keep Unsaved"
_EARLIER = "Earlier Shaping"
_MOST_NAMED = 6


class Keeper:
    def __init__(self, mode: ShapeMode, link: Link, grip: Grip) -> None:
        self.aside: dict[Path, Session] = {}  # unsaved shaping from before the room
        self._mode, self._drafts, self._window = mode, mode.drafts, mode.window
        self._link, self._grip = link, grip
        self._has_arrived = self._is_closing = False
        self._discarded: list[Session] = []

    @property
    def unsaved(self) -> list[Session]:
        return [session for session in self._drafts.unsaved if self._link.can_share(session.path)]

    def set_aside(self) -> None:
        """Everyone in a room sees the same character, so private shaping waits."""
        self._mode.hand.cancel()
        for session in self.unsaved:
            self.aside[session.path] = session
            self._drafts.keep(fresh := session.without_edits())
            self._drafts.show(fresh)

    def arrive(self, is_alone: bool) -> None:
        """Once the room is known. Whoever opens a room wants to show what they have shaped."""
        if self._has_arrived:
            return
        self._has_arrived = True
        if self.aside and not is_alone:
            names = _names(list(self.aside.values()))
            notify(
                "info", f"Your unsaved shaping of {names} is set aside. Share it, or get it back by leaving."
            )
        if (actor := self._mode.actor) and not self._mode.company.may_shape(actor):
            self._mode.leave()
        for path in list(self.aside) if is_alone else ():
            is_wanted = path in self._grip.paths
            self._grip.grab(path, partial(self._bring_in, path, let_go=not is_wanted), beside=True)

    def share(self, path: Path) -> None:
        self._grip.grab(path, partial(self._bring_in, path))

    def save(self, sessions: Sequence[Session]) -> bool:
        """False if the artist stopped at one of them."""
        saved: list[Path | None] = []
        for session in sessions:
            self._mode.save(lambda own: saved.append(saving.save(self._window, own)), session)
            if not saved[-1]:
                return False
        return True

    def ask_as_last(self) -> None:
        if unsaved := self.unsaved:
            text = f"You are the last one in the room. Save the edits of {_names(unsaved)} in your project?"
            if dialogs.ask(self._window, _TITLE, text, ["Save", _KEEP]) == "Save":
                self.save(unsaved)

    def may_leave(self) -> bool:
        was_asked, self._is_closing, self._discarded = self._is_closing, False, []
        if was_asked or not (unsaved := self.unsaved):
            return True
        text = f"{self._question(unsaved)} If you keep them unsaved, they stay on your Stage."
        answer = dialogs.ask(self._window, _TITLE, text, ["Save", _KEEP, "Discard"])
        if answer == "Discard":
            self._discarded = unsaved
        return self.save(unsaved) if answer == "Save" else answer is not None

    def may_close(self, unsaved: Sequence[Session]) -> bool:
        if shared := self.unsaved:
            answer = dialogs.ask(self._window, _TITLE, self._question(shared), ["Save", "Discard"])
            if not (self.save(shared) if answer == "Save" else answer):
                return False
        private = [session for session in unsaved if not self._link.can_share(session.path)]
        self._is_closing = saving.may_discard(self._window, [*private, *self.aside.values()])
        return self._is_closing

    def give_back(self) -> list[Session]:
        """After leaving. It gives the sessions that have changed."""
        changed = list(self._discarded)
        for discarded in changed:
            with reporting():
                discarded.revert()
        for path, earlier in self.aside.items():
            if (session := self._drafts.of(path)) and session.modified:
                with reporting():
                    session.put(_EARLIER, earlier.edits)
                    notify("info", f"Your earlier shaping of {session.name} is back, over the room's edits.")
                    changed.append(session)
                    continue
            # A file that is broken now is told of when it is saved.
            with suppress(TanneryError):
                earlier.refresh()
            self._drafts.keep(earlier)
            changed.append(earlier)
        return changed

    def _bring_in(self, path: Path, let_go: bool = False) -> None:
        if earlier := self.aside.get(path):
            self._mode.edit(lambda own: own.put(_EARLIER, earlier.edits), self._drafts.open(path))
            del self.aside[path]
        if let_go:
            self._grip.let_go(path)

    def _question(self, unsaved: Sequence[Session]) -> str:
        fate = "Nobody else is in the room." if self._link.is_alone else "The others still have them."
        return f"Save the room's edits of {_names(unsaved)} in your project? {fate}"


def _names(sessions: Sequence[Session]) -> str:
    names = ", ".join(session.name for session in sessions[:_MOST_NAMED])
    return f"{names} and {len(sessions) - _MOST_NAMED} more" if len(sessions) > _MOST_NAMED else names

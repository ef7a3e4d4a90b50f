"""Lays the room's edits over this project's DNAs, as they arrive."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.room.editing.dressing import Dresser
from tannery.stage.shaping.drafts import Drafts
from tannery.stage.shaping.session import Session, Settings
from tannery.wolfskin import Solution
from tannery.wolfskin.dna_list import name_of

# Sliders that have been still for this long get their full look.
_STILL_SECONDS = 0.3
_SECONDS_BETWEEN_LOOKS = 2.0


@dataclass
class _Taken:
    edits: Settings
    solution: Solution | None  # the session's, until a reload or a save gives it another
    left_out: Mapping[str, TanneryError] = field(default_factory=dict)
    missing: list[Path] = field(default_factory=list)
    is_due: bool = False


class Follower:
    def __init__(self, drafts: Drafts, dresser: Dresser) -> None:
        self._drafts, self._dresser = drafts, dresser
        self._taken: dict[Path, _Taken] = {}
        self._moved_at: dict[Session, float] = {}
        self._told: set[tuple[Path, str]] = set()
        self._looked_at = 0.0

    def left_out(self, path: Path) -> Mapping[str, TanneryError]:
        """The room's edits that this project cannot show, by slot."""
        return taken.left_out if (taken := self._taken.get(path)) else {}

    def follow(self, edits: Mapping[Path, Settings], now: float) -> bool:
        """Whether any session has changed."""
        if now - self._looked_at > _SECONDS_BETWEEN_LOOKS:
            self._looked_at = now
            for path, taken in list(self._taken.items()):
                if any(file.is_file() for file in taken.missing):
                    self.forget(path)
        changed = [self._follow(path, edits.get(path, {}), now) for path in {*edits, *self._taken}]
        for session, moved_at in list(self._moved_at.items()):
            if now - moved_at >= _STILL_SECONDS:
                del self._moved_at[session]
                self._dresser.dress(session)
        return any(changed)

    def sent(self, session: Session, edits: Settings, slots: Settings) -> None:
        """The room has these `edits` now that it was sent those `slots`, and they need no taking."""
        taken = self._taken.get(session.path) or _Taken({}, None)
        left_out = {name: error for name, error in taken.left_out.items() if name not in slots}
        self._taken[session.path] = _Taken(edits, session.solution, left_out, taken.missing)

    def forget(self, path: Path) -> None:
        """Its session gets the room's edits afresh."""
        self._taken[path] = _Taken({}, None, is_due=True)

    def finish(self) -> None:
        while self._moved_at:
            self._dresser.dress(self._moved_at.popitem()[0])

    def tell_once(self, path: Path, text: str) -> None:
        if (path, text) not in self._told:
            self._told.add((path, text))
            notify("warning", text)

    def _follow(self, path: Path, edits: Settings, now: float) -> bool:
        session, taken = self._drafts.of(path), self._taken.get(path)
        # A session without edits is dropped along with its last actor.
        if (
            taken
            and taken.edits == edits
            and not taken.is_due
            and (not session or session.solution is taken.solution)
        ):
            return False
        try:
            session = self._drafts.open(path)
            before = session.settings
            left_out = session.take(edits)
        except TanneryError as error:
            missing = [] if path.is_file() else [path]
            self._taken[path] = _Taken(edits, session.solution if session else None, missing=missing)
            self.tell_once(path, f"The room's edits of {name_of(path)} cannot be shown here: {error.cause}.")
            return False
        missing = [error.file for error in left_out.values() if error.file and not error.file.is_file()]
        self._taken[path] = _Taken(edits, session.solution, left_out, missing)
        for slot, problem in left_out.items():
            advice = "Get the latest files to see it."
            self.tell_once(path, f"{session.name}'s new {slot} does not show here: {problem.cause}. {advice}")
        after = session.settings
        if slots := {name for name in {*before, *after} if before.get(name) != after.get(name)}:
            # Undoing now would take back someone else's work.
            session.done.clear()
            session.undone.clear()
            if slots <= session.config.sliders.keys():
                self._moved_at[session] = now
                self._dresser.drag(session, {})
            else:
                self._moved_at.pop(session, None)
                self._dresser.dress(session)
        return True

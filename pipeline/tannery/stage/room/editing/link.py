"""All that editing asks of the room, each time under its lock, and in this project's own paths."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.rooms.connection import Connection
from tannery.rooms.net import Receipt, Token
from tannery.rooms.review.dna_edits import ITEM_ENDINGS
from tannery.rooms.review.shared_paths import locate
from tannery.stage.room.editing.standing import Someone, Standing
from tannery.stage.shaping.session import Settings

_STRANGER = Someone("Someone", "#d0d0d0")  # connected, and their name is still on its way


@dataclass(frozen=True)
class Reading:
    people: tuple[Someone, ...] = ()
    standings: Mapping[Path, Standing] = field(default_factory=dict)
    edits: Mapping[Path, Settings] = field(default_factory=dict)


class Link:
    def __init__(self, connection: Connection, project: Project) -> None:
        self._lock, self._room, self._project = connection.lock, connection.room, project
        self._session, self._dnas = self._room.session, self._room.dnas
        self._files: dict[str, Path] = {}
        self._shareable: dict[Path, bool] = {}
        self._reading, self._read_at = Reading(), (-1, -1)

    @property
    def now(self) -> float:
        return self._session.now

    @property
    def is_alone(self) -> bool:
        with self._lock:
            return not self._session.peers

    @property
    def is_settled(self) -> bool:
        with self._lock:
            return self._session.is_joined and self._session.is_settled

    def can_share(self, path: Path) -> bool:
        if path not in self._shareable:
            try:
                self._shareable[path] = bool(self._dnas.name(path))
            except TanneryError:
                self._shareable[path] = False
        return self._shareable[path]

    def read(self) -> Reading:
        with self._lock:
            people, revisions = self._people(), (self._dnas.revision, self._room.approvals.revision)
            everyone = tuple(people.values())
            if (everyone, revisions) != (self._reading.people, self._read_at):
                names = {*self._dnas.paths, *self._room.approvals.paths}
                paths = [path for name in names if (path := self._file(name))]
                standings = {path: self._standing(path, people) for path in paths}
                edits = {path: own for path in paths if (own := self.edits(path))}
                self._reading, self._read_at = Reading(everyone, standings, edits), revisions
            return self._reading

    def news(self) -> list[tuple[bool, str]]:
        """For the artist, with whether each is bad. How a grab went is told by whoever made it."""
        with self._lock:
            notices = [each for each in self._dnas.take_notices() if each.kind in ("overruled", "saved")]
        return [(each.kind == "overruled", each.text) for each in notices]

    def holder(self, path: Path) -> Someone | None:
        with self._lock:
            return self._someone(self._dnas.holder(path), self._people())

    def grab(self, path: Path) -> Token:
        with self._lock:
            return self._dnas.grab(path)

    def release(self, path: Path) -> None:
        with self._lock:
            self._dnas.release(path)

    def edits(self, path: Path) -> Settings:
        with self._lock:
            edits = self._dnas.edits(path)
        return {
            slot: (self._file(value) or value) if isinstance(value, str) else value
            for slot, value in edits.items()
        }

    def edit(self, path: Path, settings: Settings) -> tuple[Receipt, Settings] | None:
        """With all the edits that there are now. None if the DNA is no longer held."""
        with self._lock:
            return (self._dnas.edit(path, settings), self.edits(path)) if self._dnas.holds(path) else None

    def is_acknowledged(self, receipt: Receipt) -> bool:
        with self._lock:
            return receipt.acknowledged

    def approve(self, path: Path, approves: bool) -> None:
        with self._lock:
            self._room.approvals.approve(path, approves)

    def tell_of_save(self, path: Path) -> None:
        with self._lock:
            self._dnas.tell_of_save(path)

    def _people(self) -> dict[int, Someone]:
        return {one.id: Someone(one.name, one.colour, one.is_me) for one in self._room.people}

    def _someone(self, peer: int | None, people: Mapping[int, Someone]) -> Someone | None:
        return None if peer is None else people.get(peer, _STRANGER)

    def _standing(self, path: Path, people: Mapping[int, Someone]) -> Standing:
        verdict = self._room.approvals.verdict(path)
        return Standing(
            self._someone(self._dnas.holder(path), people),
            tuple(people.get(peer, _STRANGER) for peer in verdict.approving),
            tuple(people.get(peer, _STRANGER) for peer in verdict.undecided),
            verdict.is_same_for_all,
        )

    def _file(self, name: str) -> Path | None:
        """None for what is no item of this project, such as an enum's value."""
        if name not in self._files:
            try:
                self._files[name] = locate(self._project, name, ITEM_ENDINGS)
            except TanneryError:
                return None
        return self._files[name]

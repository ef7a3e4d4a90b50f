"""Shared decisions. Each peer calls the master with its part; the master shares the synthesis by memento.

The parts are shared too, so a new master has all that the old one had.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from tannery.rooms.net import Cookie, Kind, NetObject, Session
from tannery.rooms.net.values import PeerId

Part = TypeVar("Part")
Synthesis = TypeVar("Synthesis")

_RETELL_SECONDS = 1.0


class Topic(Generic[Part, Synthesis]):
    """What one kind of coordinator shares. Give its `kind` to the session."""

    def __init__(self, name: str, part: type[Part], synthesis: type[Synthesis]) -> None:
        declared: tuple[Any, Any] = part, synthesis
        self.kind = Kind(name)
        self.parts = self.kind.table("parts", PeerId, part)
        self.synthesis = self.kind.memento("synthesis", declared[1] | None, None)
        self.tell = self.kind.call("tell", declared[0] | None, master_only=True)


class Coordinator(Generic[Part, Synthesis]):
    """Any number of subjects, each with its own master. `synthesise` gets the parts, and who is present."""

    def __init__(
        self,
        session: Session,
        topic: Topic[Part, Synthesis],
        synthesise: Callable[[Mapping[int, Part], frozenset[int]], Synthesis],
    ) -> None:
        self.revision = 0
        self._session, self._topic, self._synthesise = session, topic, synthesise
        self._mine: dict[str, Part | None] = {}
        self._calls: dict[str, tuple[Cookie[Any], float]] = {}
        self._reviewed = -1
        stir = self._stir
        session.watch(topic.kind, on_discovered=stir, on_changed=stir, on_migrated=stir, on_removed=stir)
        session.on(topic.tell, self._hear)
        session.on_joined.append(stir)
        session.on_left.append(stir)
        session.on_update.append(self._update)

    @property
    def mine(self) -> dict[str, Part]:
        """By subject, what this peer has told, whether or not it has arrived."""
        return {subject: part for subject, part in self._mine.items() if part is not None}

    def tell(self, subject: str, part: Part | None) -> None:
        """None takes this peer's part back."""
        if part != self._mine.get(subject):
            self._call(subject, part)
            self._mine[subject] = part
            self._stir()

    def parts(self, subject: str) -> dict[int, Part]:
        obj = self._session.named(self._topic.kind, subject)
        return obj.rows(self._topic.parts) if obj else {}

    def synthesis(self, subject: str) -> Synthesis | None:
        obj = self._session.named(self._topic.kind, subject)
        found: Synthesis | None = obj.get(self._topic.synthesis) if obj else None
        return found

    def _call(self, subject: str, part: Part | None) -> None:
        cookie = self._session.create(self._topic.kind, subject).call(self._topic.tell, part)
        self._calls[subject] = cookie, self._session.now + _RETELL_SECONDS

    def _hear(self, obj: NetObject, cookie: Cookie[Any]) -> None:
        if obj.is_master:
            obj.put(self._topic.parts, cookie.caller, cookie.args)

    def _stir(self, *_: object) -> None:
        self.revision += 1

    def _update(self) -> None:
        session = self._session
        if not session.is_settled:
            return
        # A master that took us for gone has dropped our part, and an old one may be back after a partition.
        for subject, (cookie, retell_at) in list(self._calls.items()):
            is_over = session.now > retell_at and (cookie.acknowledged or not cookie.obj.is_alive)
            if is_over and self.parts(subject).get(session.me) != self._mine.get(subject):
                self._call(subject, self._mine.get(subject))
        if self._reviewed != self.revision:
            present = frozenset({session.me, *session.peers})
            for obj in (obj for obj in session.objects(self._topic.kind) if obj.is_master):
                for peer in obj.rows(self._topic.parts).keys() - present:
                    obj.put(self._topic.parts, peer, None)
                obj.set(self._topic.synthesis, self._synthesise(obj.rows(self._topic.parts), present))
            self._reviewed = self.revision

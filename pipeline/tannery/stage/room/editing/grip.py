"""The DNAs that this peer has grabbed or is reaching for, and telling the artist how that went."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tannery.project.notifications import notify
from tannery.rooms.net import Token
from tannery.stage.room.editing.link import Link
from tannery.ui.guarding import reporting
from tannery.wolfskin.dna_list import name_of


@dataclass
class _Grab:
    token: Token
    is_held: bool = False
    then: list[Callable[[], object]] = field(default_factory=list)


class Grip:
    """`on_end` hears of a grab that is over, before it is let go if that is by choice."""

    def __init__(self, link: Link, on_end: Callable[[Path], object]) -> None:
        self._link, self._on_end = link, on_end
        self._grabs: dict[Path, _Grab] = {}

    @property
    def paths(self) -> list[Path]:
        return list(self._grabs)

    @property
    def idle_paths(self) -> list[Path]:
        """Held, with nothing waiting to be done."""
        return [path for path, grab in self._grabs.items() if grab.is_held and not grab.then]

    def holds(self, path: Path) -> bool:
        return bool((grab := self._grabs.get(path)) and grab.is_held and grab.token.is_held)

    def grab(self, path: Path, then: Callable[[], object] | None = None, *, beside: bool = False) -> bool:
        """False if someone else has it. Any other is let go, unless this one is wanted `beside` it."""
        if path not in self._grabs:
            if (holder := self._link.holder(path)) and not holder.is_me:
                notify("info", f"{holder.name} has {name_of(path)}. You can grab it once they let go.")
                return False
            for other in [] if beside else self.paths:
                self.let_go(other)
            self._grabs[path] = _Grab(self._link.grab(path))
        if then and self.holds(path):
            then()
        elif then:
            self._grabs[path].then.append(then)
        return True

    def let_go(self, path: Path) -> None:
        if path in self._grabs:
            self._on_end(path)
            self._grabs.pop(path, None)
            self._link.release(path)

    def drop_lost(self) -> None:
        for path, grab in list(self._grabs.items()):
            if grab.token.is_lost or (grab.is_held and not grab.token.is_held):
                del self._grabs[path]
                self._on_end(path)
                holder = self._link.holder(path)
                who, name = holder.name if holder else "Someone else", name_of(path)
                if grab.is_held:
                    notify("warning", f"You have lost {name}: the room was split, and {who} has it now.")
                else:
                    notify("info", f"{who} grabbed {name} just before you.")

    def won(self) -> list[Path]:
        return [path for path, grab in self._grabs.items() if grab.token.is_held and not grab.is_held]

    def take(self, won: list[Path]) -> None:
        """Does what was waiting for them."""
        for path in won:
            if grab := self._grabs.get(path):
                grab.is_held = True
                while grab.then and self.holds(path):
                    with reporting():
                        grab.then.pop(0)()

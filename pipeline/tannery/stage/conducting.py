"""How something else, such as a room, takes over the orders that the window's controls give."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.performing import Take


class Conductor(Protocol):
    """It gets the orders for actors that are `is_led`, and sets their clips, times and places itself."""

    def play(self, actors: Sequence[Actor], what: str | Take | None) -> None: ...

    def send(self, actors: Sequence[Actor], spot: Array) -> None: ...

    def resume(self) -> None: ...

    def hold_still(self) -> None: ...

    def seek(self, seconds: float) -> None: ...

    def set_loop(self, loop: bool) -> None: ...

    def set_speed(self, speed: float) -> None: ...

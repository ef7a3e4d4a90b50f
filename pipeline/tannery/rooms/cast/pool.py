"""Spawning requests, served a few at a time, and the bodies that they can reuse."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from tannery.errors import TanneryError

if TYPE_CHECKING:
    from tannery.rooms.cast.entity import Entity, Source

PER_UPDATE = 4
SPARE_BODIES = 32

Step = Literal["queued", "electing", "spawned", "cancelled", "failed"]


class Request:
    """`entity` is set once it is spawned, and `failure` if it failed."""

    def __init__(self, serve: Callable[[Request], None], urgency: Callable[[], tuple[float, ...]]) -> None:
        self.step: Step = "queued"
        self.entity: Entity | None = None
        self.failure: TanneryError | None = None
        self.serve, self.urgency = serve, urgency
        self.undo: Callable[[], None] | None = None  # takes back what has been done so far

    @property
    def is_pending(self) -> bool:
        return self.step in ("queued", "electing")

    def cancel(self) -> None:
        """At any step. An entity goes too if this request made it, but not if another peer's did."""
        if self.step in ("cancelled", "failed"):
            return
        undo, self.undo, self.step, self.entity = self.undo, None, "cancelled", None
        if undo:
            undo()

    def fail(self, error: TanneryError) -> None:
        self.cancel()
        self.step, self.failure = "failed", error


@dataclass(eq=False)
class Body:
    """What stands in this peer's world for an entity. A front end keeps what it built for it in `built`."""

    source: Source
    built: object = None


class Pool:
    def __init__(self) -> None:
        self.spawned = self.acquired = 0  # bodies that were new, and that were reused
        self._queue: list[Request] = []
        self._spare: list[Body] = []

    @property
    def waiting(self) -> int:
        return sum(request.step == "queued" for request in self._queue)

    def add(self, request: Request) -> Request:
        self._queue.append(request)
        return request

    def serve(self) -> None:
        """The most urgent first, and of equals the oldest."""
        self._queue = [request for request in self._queue if request.step == "queued"]
        for request in heapq.nlargest(PER_UPDATE, self._queue, key=lambda request: request.urgency()):
            if request.step == "queued":
                try:
                    request.serve(request)
                except TanneryError as error:
                    request.fail(error)

    def acquire(self, source: Source) -> Body:
        for body in reversed(self._spare):
            if body.source == source:
                self._spare.remove(body)
                self.acquired += 1
                return body
        self.spawned += 1
        return Body(source)

    def release(self, body: Body) -> None:
        self._spare.append(body)
        del self._spare[:-SPARE_BODIES]

"""Taking a member out of its crowd. One peer wishes it, and every peer makes the same engine request."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from tannery.rooms.cast.crowd import Crowd
from tannery.rooms.cast.messages import ASKS, CROWD_LIFE, Ask, row_of, split_row
from tannery.rooms.cast.pool import Request
from tannery.rooms.cast.spawning import Cast
from tannery.rooms.net import NetObject, Session

_URGENCY = 1  # someone is waiting to drive it


class Releases:
    """A wish stands until its request is settled. One cancelled in time is cancelled everywhere."""

    def __init__(
        self, session: Session, cast: Cast, crowds: Mapping[int, Crowd], mine: Callable[[], NetObject]
    ) -> None:
        """`crowds` are by tag, and `mine` gives this peer's personal object."""
        self._session, self._cast, self._crowds, self._mine = session, cast, crowds, mine
        self._requests: dict[int, Request] = {}  # by row
        self._has_news = False
        session.watch(CROWD_LIFE, on_discovered=self.stir, on_changed=self.stir, on_removed=self._inherit)

    def ask(self, crowd: Crowd, member: int) -> Request:
        request, row = self._request(crowd, member), row_of(crowd.key, member)
        if crowd.present[member]:
            self._requests[row] = request
            self._mine().put(ASKS, row, Ask(round(self._session.now * 1000)))
        return request

    def stir(self, *_: object) -> None:
        self._has_news = True

    def update(self) -> None:
        if not (self._has_news or self._requests):
            return
        self._has_news = False
        for row, request in self._requests.items():
            if not request.is_pending and self._mine().row(ASKS, row) is not None:
                self._mine().put(ASKS, row, None)
        wishes = {row for obj in self._session.objects(CROWD_LIFE) for row in obj.rows(ASKS)}
        for row, request in list(self._requests.items()):
            if request.is_pending and (row not in wishes or split_row(row)[0] not in self._crowds):
                request.cancel()
            if row not in wishes:
                del self._requests[row]
        for row in sorted(wishes - self._requests.keys()):
            tag, member = split_row(row)
            if (crowd := self._crowds.get(tag)) and member < crowd.count and crowd.present[member]:
                self._requests[row] = self._request(crowd, member)

    def _request(self, crowd: Crowd, member: int) -> Request:
        poses = crowd.poses(self._session.now)
        x, z = poses.positions[member].tolist()
        place = x, z, float(poses.headings[member])
        return self._cast.engine(crowd.client(member), crowd.path, place, _URGENCY, crowd.seeds[member])

    def _inherit(self, obj: NetObject) -> None:
        """The wishes of a peer that has gone become ours."""
        for row, ask in obj.rows(ASKS).items():
            if (request := self._requests.get(row)) and request.is_pending:
                self._mine().put(ASKS, row, ask)

"""Crowds, by split mastering: each peer runs the stations whose tokens it holds, in one net object."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from tannery.errors import TanneryError
from tannery.rooms.behaviour.messages import millimetres
from tannery.rooms.cast.crowd import Crowd, Poses, merge
from tannery.rooms.cast.entity import Source
from tannery.rooms.cast.layout import roomy_side
from tannery.rooms.cast.messages import (
    CROWD,
    CROWD_LIFE,
    LONGEST_SIDE,
    MAX_CROWDS,
    MAX_MEMBERS,
    PLAN,
    STATES,
    Plan,
    State,
    row_of,
    split_row,
    tag_of,
)
from tannery.rooms.cast.pool import Request
from tannery.rooms.cast.releases import Releases
from tannery.rooms.cast.sources import checked, is_list, is_sound
from tannery.rooms.cast.spawning import Cast
from tannery.rooms.cast.station_logic import advance, is_possible
from tannery.rooms.net import NetObject, PeerId, Session, Token

# Logic runs this seldom so that a peer's changes share a packet.
_BEAT = 1.0
# Beats for which a state may be in nobody's object before whoever remembers it writes it down.
_PATIENCE = 2
_CLAIMS_A_BEAT = 64


class Stations:
    """`revision` rises when crowds or their members come and go, and not as they move."""

    def __init__(self, session: Session, cast: Cast) -> None:
        self._session, self._cast = session, cast
        self.crowds: dict[int, Crowd] = {}
        self.revision = 0
        self._by_tag: dict[int, Crowd] = {}
        self._own: NetObject | None = None
        self._tokens: dict[int, Token] = {}  # by row, as are the next two
        self._favourites: dict[int, PeerId] = {}
        self._unwritten: dict[int, int] = {}
        self._releases = Releases(session, cast, self._by_tag, self._mine)
        self._company: frozenset[PeerId] = frozenset()
        self._crowds_changed = True
        self._next_beat = 0.0
        self._cast_revision = -1
        session.watch(CROWD, on_discovered=self._stir, on_changed=self._stir, on_removed=self._stir)
        session.watch(CROWD_LIFE, on_discovered=self._read, on_changed=self._changed)
        session.on_update.append(self._update)

    def add(
        self,
        source: str,
        seed: int,
        count: int,
        centre: tuple[float, float] = (0, 0),
        size: tuple[float, float] | None = None,
    ) -> Crowd:
        """A crowd from a list. `size` is its area's width and depth; without it, every station has room."""
        path = checked(source, seed).path
        if not is_list(path):
            raise TanneryError(f"'{path}' is no list", fix="A crowd is drawn from a .list.wsk file.")
        if not 1 <= count <= MAX_MEMBERS:
            raise TanneryError(f"a crowd cannot have {count} members", fix=f"Choose 1 to {MAX_MEMBERS}.")
        if len(self.crowds) >= MAX_CROWDS:
            raise TanneryError(f"a room holds at most {MAX_CROWDS} crowds", fix="Remove one first.")
        width, depth = size or (roomy_side(count),) * 2
        if not (1 <= width <= LONGEST_SIDE and 1 <= depth <= LONGEST_SIDE):
            fix = f"Give each side 1 to {LONGEST_SIDE:.0f} m."
            raise TanneryError(f"a crowd cannot stand on {width:g} by {depth:g} m", fix=fix)
        plan = Plan(path, seed, count, *map(millimetres, (*centre, width, depth)))
        obj = self._session.create(CROWD)
        obj.set(PLAN, plan)
        self._list_crowds()
        return self.crowds[obj.key]

    def remove(self, crowd: Crowd) -> None:
        """For everyone. Members that were released stay."""
        if obj := self._session.find(crowd.key):
            obj.take()
            obj.destroy()
            self._list_crowds()

    def poses(self, crowd: Crowd, now: float | None = None) -> Poses:
        return crowd.poses(self._session.now if now is None else now)

    def release(self, crowd: Crowd, member: int) -> Request:
        """Makes a member an entity where it stands."""
        if crowd.key not in self.crowds or not 0 <= member < crowd.count:
            raise TanneryError("that character is no longer in a crowd", fix="Choose another.")
        return self._releases.ask(crowd, member)

    def member_of(self, key: int) -> tuple[Crowd, int] | None:
        """The crowd and member that an entity was."""
        found = ((c, c.keys.get(key)) for c in self.crowds.values())
        return next(((crowd, member) for crowd, member in found if member is not None), None)

    def master(self, crowd: Crowd, index: int) -> PeerId | None:
        return self._session.holder(_token_name(row_of(crowd.key, index)))

    def dump(self) -> list[dict[str, object]]:
        return [
            {
                "key": key,
                "source": crowd.path,
                "seed": crowd.plan.seed,
                "count": crowd.count,
                "stations": len(crowd.states),
                "released": (~crowd.present).nonzero()[0].tolist(),
            }
            for key, crowd in sorted(self.crowds.items())
        ]

    def _mine(self) -> NetObject:
        if not self._own or not self._session.find(self._own.key):
            self._own = self._session.create(CROWD_LIFE)
        return self._own

    def _stir(self, *_: object) -> None:
        self._crowds_changed = True

    def _list_crowds(self) -> None:
        self._crowds_changed = False
        crowds: dict[int, Crowd] = {}
        # Peers that add crowds at once, or apart, can pass the limit together, but not without bound.
        for obj in sorted(self._session.objects(CROWD), key=lambda obj: obj.key)[: 2 * MAX_CROWDS]:
            plan, known = obj.get(PLAN), self.crowds.get(obj.key)
            if known and known.plan == plan:
                crowds[obj.key] = known
            elif is_list(plan.path) and is_sound(Source(plan.path, plan.seed)):
                crowd = crowds[obj.key] = Crowd(obj.key, plan)
                crowd.keys = {self._cast.key_of(crowd.client(n)): n for n in range(crowd.count)}
        if crowds != self.crowds:
            self.crowds = crowds
            self._by_tag.clear()
            self._by_tag.update({tag_of(key): crowd for key, crowd in crowds.items()})
            self._releases.stir()
            self.revision += 1
            self._cast_revision = -1
            for obj in self._session.objects(CROWD_LIFE):
                self._read(obj)

    def _read(self, obj: NetObject) -> None:
        for row, state in obj.rows(STATES).items():
            self._learn(row, state)

    def _changed(self, obj: NetObject, field: object, row: object) -> None:
        if field is STATES and isinstance(row, int) and (state := obj.row(STATES, row)):
            self._learn(row, state)

    def _learn(self, row: int, state: State) -> None:
        tag, index = split_row(row)
        crowd, now = self._by_tag.get(tag), round(self._session.now * 1000)
        if crowd and index < len(crowd.states) and is_possible(crowd.layout.stations[index], state, now):
            crowd.learn(index, state)

    def _update(self) -> None:
        session = self._session
        if not session.is_joined:
            return
        if self._crowds_changed:
            self._list_crowds()
        self._releases.update()
        if self._cast_revision != self._cast.revision:
            self._count_heads()
        if session.now >= self._next_beat and session.is_settled and (self.crowds or self._own):
            self._next_beat = session.now + _BEAT
            self._count_heads()
            self._claim()
            self._run()
            self._tidy()

    def _count_heads(self) -> None:
        """A member leaves its crowd as its entity appears, without waiting for the station's master."""
        self._cast_revision = self._cast.revision
        for crowd in self.crowds.values():
            out = [crowd.keys[key] for key in self._cast.entities.keys() & crowd.keys.keys()]
            for index, state in enumerate(crowd.states):
                if state.released:
                    out += crowd.members(index, state.released)
            if crowd.present[out].any():
                crowd.present[out] = False
                self.revision += 1

    def _stations(self) -> Iterator[tuple[int, Crowd, int]]:
        for crowd in self.crowds.values():
            for index in range(len(crowd.states)):
                yield row_of(crowd.key, index), crowd, index

    def _claim(self) -> None:
        """One peer asks for each token, so that they are spread and few change hands when a peer comes."""
        session = self._session
        if (company := frozenset([session.me, *session.peers])) != self._company:
            self._company, self._favourites = company, {}
        self._favourites = {
            row: self._favourites.get(row) or _favourite(row, company) for row, _, _ in self._stations()
        }
        for row, token in list(self._tokens.items()):
            if token.is_lost or self._favourites.get(row) != session.me:
                self._tokens.pop(row).release()
        wanted = [
            row for row, peer in self._favourites.items() if peer == session.me and row not in self._tokens
        ]
        for row in wanted[:_CLAIMS_A_BEAT]:
            self._tokens[row] = session.request(_token_name(row))

    def _run(self) -> None:
        session, now = self._session, round(self._session.now * 1000)
        for row, crowd, index in self._stations():
            if (token := self._tokens.get(row)) and token.is_held:
                station, released, lost = crowd.layout.stations[index], 0, 0
                for seat in range(station.size):
                    if session.was_destroyed(self._cast.key_of(crowd.client(station.first + seat))):
                        lost |= 1 << seat
                    elif not crowd.present[station.first + seat]:
                        released |= 1 << seat
                crowd.learn(index, advance(station, crowd.states[index], now, released | lost, lost))
                self._write(row, crowd.states[index])

    def _write(self, row: int, state: State | None) -> None:
        if self._mine().row(STATES, row) != state:
            self._mine().put(STATES, row, state)

    def _tidy(self) -> None:
        """Every state has to be in some peer's object, for latecomers, and need not be in two."""
        mine, theirs = self._mine(), dict[int, State]()
        for obj in self._session.objects(CROWD_LIFE):
            if obj is not mine:
                for row, state in obj.rows(STATES).items():
                    theirs[row] = merge(theirs.get(row, state), state)
        written, unwritten = dict(mine.rows(STATES)), {}
        for row, crowd, index in self._stations():
            state, own = crowd.states[index], written.pop(row, None)
            if (token := self._tokens.get(row)) and token.is_held:
                continue
            if own and theirs.get(row, own).serial > own.serial and theirs[row] == state:
                self._write(row, None)
            elif state not in (theirs.get(row, State()), own):
                unwritten[row] = self._unwritten.get(row, 0) + 1
                if unwritten[row] > _PATIENCE:
                    self._write(row, state)
        self._unwritten = unwritten
        for row in written:
            self._write(row, None)


def _token_name(row: int) -> str:
    return f"s{row:x}"


def _favourite(row: int, peers: frozenset[PeerId]) -> PeerId:
    return max(peers, key=lambda peer: hashlib.blake2s(f"{row} {peer}".encode(), digest_size=8).digest())

"""The members of the room's crowds as actors, doing what their stations' states say."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.plurals import counted
from tannery.rooms.cast import Cast, Crowd, Request, Stations, bubble
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.backstage import Backstage
from tannery.stage.room.mirroring.loading import RETRY_SECONDS
from tannery.stage.room.mirroring.signs import Sign
from tannery.stage.room.mirroring.troupe import LEVELS, Troupe

_EASING = 0.3  # seconds from standing to an activity
_OUT_OF_STEP = 0.618  # seconds between one member's cycle and the next one's


class _Shown:
    """One crowd on this Stage."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self.dnas: list[Path | TanneryError] = []  # for each member
        self.actors: dict[int, tuple[Actor, Troupe]] = {}  # by member
        self.has_actor: Array = np.zeros(crowd.count, bool)
        self.is_removed: Array = np.zeros(crowd.count, bool)  # here, and the room has yet to agree
        self.amounts: Array = np.zeros(crowd.count)  # of the last activity that each had
        self.activities: Array = np.zeros(crowd.count, int)
        self.cast_at = self.moved_at = -np.inf
        self.stamp: float | None = None  # of the list's file

    def move(self, now: float) -> None:
        poses, step = self.crowd.poses(now), min(max(now - self.moved_at, 0) / _EASING, 1)
        self.moved_at, is_busy = now, poses.activities != 0
        self.activities = np.where(is_busy, poses.activities, self.activities)
        self.amounts = np.clip(self.amounts + np.where(is_busy, step, -step), 0, 1)
        places, headings = np.insert(poses.positions, 1, 0, axis=1), poses.headings.tolist()
        activities, levels = self.activities.tolist(), np.rint(self.amounts * LEVELS).astype(int).tolist()
        for member, (actor, troupe) in self.actors.items():
            actor.position, actor.heading = places[member], headings[member]
            actor.crowd_pose = troupe.posed(activities[member], levels[member], now + member * _OUT_OF_STEP)


class Crowds:
    def __init__(self, stations: Stations, cast: Cast, backstage: Backstage) -> None:
        self.signs: list[Sign] = []
        self.members: dict[Actor, tuple[Crowd, int]] = {}
        self._stations, self._cast, self._backstage, self._world = stations, cast, backstage, backstage.world
        self._shown: dict[Crowd, _Shown] = {}
        self._troupes: dict[Path, Troupe] = {}
        self._doomed: list[Request] = []

    def release(self, actor: Actor) -> Request:
        return self._stations.release(*self.members[actor])

    def claim(self, key: int) -> Actor | None:
        """Takes an entity's actor out of its crowd."""
        for crowd, shown in self._shown.items():
            if (member := crowd.keys.get(key)) in shown.actors:
                return self._dismiss(shown, member)
        return None

    def tell_room(self) -> None:
        """Members who were removed here go for all, and a whole crowd goes as one."""
        missing = self.members.keys() - set(self._world.actors)
        for crowd, shown in self._shown.items() if missing else ():
            gone = [member for member, (actor, _) in shown.actors.items() if actor in missing]
            if gone and len(gone) == len(shown.actors):
                self._stations.remove(crowd)
            elif crowd.key in self._stations.crowds:
                self._doomed += [self._stations.release(crowd, member) for member in gone]
            for member in gone:
                shown.is_removed[member] = True
                self._dismiss(shown, member)
        for request in self._doomed:
            if request.entity:
                self._cast.remove(request.entity)
        self._doomed = [request for request in self._doomed if request.is_pending]

    def follow_room(self, now: float, viewpoint: Array) -> None:
        crowds, self.signs = list(self._stations.crowds.values()), []
        leaving, arriving = list[Actor](), list[Actor]()
        for crowd in [crowd for crowd in self._shown if crowd not in crowds]:
            shown = self._shown.pop(crowd)
            leaving += [self._dismiss(shown, member) for member in list(shown.actors)]
        for troupe in self._troupes.values():
            troupe.update()
        for crowd in crowds:
            shown = self._shown[crowd] = self._shown.get(crowd) or _Shown(crowd)
            leaving += self._recast(shown, now)
            if shown.dnas:
                self._fill(shown, now, viewpoint, leaving, arriving)
        if not crowds:
            self._troupes.clear()
        if arriving:
            self.move(now)
            self._world.enter(arriving)
        if leaving:
            self._world.remove(leaving)

    def move(self, now: float) -> None:
        for shown in self._shown.values():
            if shown.actors:
                shown.move(now)

    def _recast(self, shown: _Shown, now: float) -> list[Actor]:
        """Reads the list, and again when it has changed. Gives those who have another DNA now."""
        crowd, loader, file = shown.crowd, self._backstage.loader, self._backstage.place_of(shown.crowd.path)
        if now < shown.cast_at + RETRY_SECONDS:
            return []
        if not (found := loader.fetch(shown, partial(self._read, shown), file)):
            if (failure := loader.failure(shown)) and not shown.dnas:
                name = f"A crowd of {crowd.count}"
                self.signs.append(Sign(name, failure, crowd.plan.x / 1000, crowd.plan.z / 1000))
            return []
        before, shown.cast_at, (shown.stamp, shown.dnas) = shown.dnas, now, found
        return [self._dismiss(shown, one) for one in list(shown.actors) if before[one] != shown.dnas[one]]

    def _read(self, shown: _Shown) -> tuple[float, list[Path | TanneryError]]:
        stamp = self._backstage.file(shown.crowd.path).stat().st_mtime
        if stamp == shown.stamp and all(isinstance(dna, Path) for dna in shown.dnas):
            return stamp, shown.dnas
        return stamp, self._backstage.spawned(shown.crowd.path, shown.crowd.seeds)

    def _fill(
        self, shown: _Shown, now: float, viewpoint: Array, leaving: list[Actor], arriving: list[Actor]
    ) -> None:
        crowd, poses = shown.crowd, shown.crowd.poses(now)
        distances = np.linalg.norm(poses.positions - viewpoint[::2], axis=1)
        is_near = distances <= bubble.RADIUS + bubble.HYSTERESIS * shown.has_actor
        is_wanted = poses.present & is_near & ~shown.is_removed
        for member in np.flatnonzero(shown.has_actor & ~is_wanted).tolist():
            entity = self._cast.entities.get(self._cast.key_of(crowd.client(member)))
            # A released one waits for its entity to claim it.
            if not (entity and entity.entrance and is_near[member]):
                leaving.append(self._dismiss(shown, member))
        lacking, by_dna = np.flatnonzero(is_wanted & ~shown.has_actor), defaultdict(list)
        for member in lacking[distances[lacking].argsort()].tolist():
            by_dna[shown.dnas[member]].append(member)
        for dna, members in by_dna.items():
            found = self._troupe(dna) if isinstance(dna, Path) else dna
            if isinstance(found, TanneryError):
                name = counted(len(members), "member") + " of a crowd"
                self.signs.append(Sign(name, found, *poses.positions[members[0]].tolist()))
            elif found and found.is_ready:
                for member in members:
                    arriving.append(actor := found.hire())
                    shown.actors[member], shown.has_actor[member] = (actor, found), True
                    self.members[actor] = crowd, member

    def _troupe(self, dna: Path) -> Troupe | TanneryError | None:
        backstage = self._backstage
        if dna not in self._troupes:
            if not (member := backstage.loader.fetch(dna, partial(backstage.member_at, dna), dna)):
                return backstage.loader.failure(dna)
            troupe = self._troupes[dna] = Troupe(member, backstage)
            troupe.update()
        return self._troupes[dna]

    def _dismiss(self, shown: _Shown, member: int) -> Actor:
        actor, troupe = shown.actors.pop(member)
        shown.has_actor[member] = False
        troupe.release(actor)
        del self.members[actor]
        return actor

"""The entities of a room: how they are spawned, discovered and removed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tannery.errors import TanneryError
from tannery.rooms.behaviour import CHARACTER, Behaviour
from tannery.rooms.behaviour.messages import Handle, millimetres, milliradians
from tannery.rooms.cast import balance, bubble
from tannery.rooms.cast.entity import Bearing, Entity, Place, Source
from tannery.rooms.cast.layout import SEEDS
from tannery.rooms.cast.messages import LONGEST_CLIENT, MAX_ENTITIES, ORIGIN, Origin
from tannery.rooms.cast.pool import Pool, Request
from tannery.rooms.cast.sources import checked, is_list, is_sound
from tannery.rooms.net import NetObject, PeerId, Receipt, Session, Token
from tannery.wolfskin.dice import Dice

Cameras = Callable[[], Mapping[PeerId, bubble.Viewpoint | None]]
Spot = tuple[float, float, float]  # x, z and heading

_LOOK_AROUND = 0.25  # seconds between two checks of the bubbles


@dataclass(eq=False)
class _Election:
    request: Request
    client: str
    source: Source
    place: Place
    token: Token


class Cast:
    """`entities` has all that are known, by key. Only the `discovered` are in this peer's world."""

    def __init__(self, session: Session, cameras: Cameras = dict, behaviour: Behaviour | None = None) -> None:
        self.session, self._cameras = session, cameras
        self.behaviour = behaviour or Behaviour(session)
        self.pool = Pool()
        self.entities: dict[int, Entity] = {}
        self.revision = 0
        self.on_discovered: list[Callable[[Entity], None]] = []
        self.on_forgotten: list[Callable[[Entity], None]] = []  # it was removed, or it left the bubble
        self._unread: dict[int, NetObject] = {}
        self._engine_requests: dict[str, Request] = {}
        self._elections: list[_Election] = []
        self._announced: list[tuple[Token, Receipt]] = []
        self._camera: bubble.Viewpoint | None = None
        self._next_look = self._next_balance = 0.0
        session.watch(
            CHARACTER, on_discovered=self._heard_of, on_changed=self._changed, on_removed=self._drop
        )
        session.on_update.append(self._update)
        for obj in session.objects(CHARACTER):
            self._heard_of(obj)

    @property
    def discovered(self) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.is_discovered]

    def echo(
        self, source: str, seed: int | None = None, place: Spot = (0, 0, 0), urgency: int = 0
    ) -> Request:
        """Spawns here what only this peer has decided on. A list needs a seed."""
        wanted, spot = checked(source, seed), _checked_place(place)

        def serve(request: Request) -> None:
            self._spawn(request, wanted, spot, None)

        return self.pool.add(Request(serve, lambda: self._urgency(urgency, spot)))

    def engine(
        self, client: str, source: str, place: Spot = (0, 0, 0), urgency: int = 0, seed: int | None = None
    ) -> Request:
        """Spawns what every peer decides on alike. One entity results, however many ask and whenever.

        Its key comes from `client`, and so does a list's seed unless one is given. A client spawns once:
        after its entity is removed, its requests are cancelled.
        """
        if not 0 < len(client) <= LONGEST_CLIENT:
            raise ValueError(f"a client's id has 1 to {LONGEST_CLIENT} characters")
        if earlier := self._engine_requests.get(client):
            return earlier
        if seed is None and is_list(source):
            seed = Dice("client", client).below(SEEDS)
        wanted, spot = checked(source, seed), _checked_place(place)

        def forget() -> None:
            self._engine_requests.pop(client, None)

        def serve(request: Request) -> None:
            if not self._adopt(request, client):
                token = self.session.request(f"spawn {client}")
                request.step = "electing"
                self._elections.append(_Election(request, client, wanted, spot, token))

        request = self._engine_requests[client] = Request(serve, lambda: self._urgency(urgency, spot))
        request.undo = forget
        return self.pool.add(request)

    def key_of(self, client: str) -> int:
        """That its entity has, had or will have."""
        return self.session.key_for(CHARACTER, client)

    def remove(self, entity: Entity) -> None:
        """For everyone, whoever its master is."""
        if obj := self.session.find(entity.key):
            obj.take()
            obj.destroy()

    def resolve(self, handle: Handle) -> Bearing:
        return Bearing(handle, self.entities.get, self.session.was_destroyed)

    def dump(self) -> list[dict[str, object]]:
        return [
            {
                "key": key,
                "source": entity.source.path,
                "seed": entity.source.seed,
                "master": entity.obj.master,
            }
            for key, entity in sorted(self.entities.items())
        ]

    def _urgency(self, asked: int, place: Place) -> tuple[float, ...]:
        return asked, -bubble.distance(self._camera, place[:2])

    def _spawn(self, request: Request, source: Source, place: Place, client: str | None) -> Receipt:
        if len(self.entities) >= MAX_ENTITIES:
            raise TanneryError(
                f"a room holds at most {MAX_ENTITIES} characters besides its crowds",
                fix="Take some off stage, or add them as a crowd.",
            )
        obj = self.session.create(CHARACTER, client)
        self.behaviour.of(obj).place(*place)
        receipt = obj.set(ORIGIN, Origin(*source))
        entity = self._read(obj)
        assert entity
        self._finish(request, entity)
        request.undo = lambda: self.remove(entity)
        entity.entrance = request
        self._enter(entity)
        return receipt

    def _finish(self, request: Request, entity: Entity) -> None:
        if request.undo:
            request.undo()
        request.step, request.entity, request.undo = "spawned", entity, None

    def _adopt(self, request: Request, client: str) -> bool:
        """Whether another peer's request has settled this one."""
        key = self.key_of(client)
        if self.session.was_destroyed(key):
            request.cancel()
        elif entity := self.entities.get(key):
            self._finish(request, entity)
        return not request.is_pending

    def _elect(self) -> None:
        for election in list(self._elections):
            request, token = election.request, election.token
            if not request.is_pending or self._adopt(request, election.client):
                token.release()
            elif token.is_held and self.key_of(election.client) not in self._unread:
                try:
                    receipt = self._spawn(request, election.source, election.place, election.client)
                except TanneryError as error:
                    request.fail(error)
                    token.release()
                else:
                    self._announced.append((token, receipt))
            else:
                if token.is_lost:
                    election.token = self.session.request(f"spawn {election.client}")
                continue
            self._elections.remove(election)
        # The next in line must have heard of the entity before it gets the token.
        for token, receipt in list(self._announced):
            if receipt.acknowledged or token.is_lost:
                token.release()
                self._announced.remove((token, receipt))

    def _heard_of(self, obj: NetObject) -> None:
        self._unread[obj.key] = obj

    def _changed(self, obj: NetObject, field: object, row: object) -> None:
        if field is ORIGIN:
            self._unread[obj.key] = obj

    def _read(self, obj: NetObject) -> Entity | None:
        """No entity exists until its mementos have been applied, nor ever for a source that is not sound."""
        self._unread.pop(obj.key, None)
        origin = obj.get(ORIGIN)
        source, known = Source(origin.path, origin.seed), self.entities.get(obj.key)
        if known and known.source == source:
            return known
        self._drop(obj)
        if not is_sound(source):
            return None
        # Peers that spawn at the same time, or apart, can pass the limit together, but not without bound.
        if len(self.entities) >= 2 * MAX_ENTITIES:
            return None
        entity = self.entities[obj.key] = Entity(self.session, obj, source, self.behaviour.of(obj))
        self.revision += 1
        self._next_look = 0.0
        return entity

    def _drop(self, obj: NetObject) -> None:
        self._unread.pop(obj.key, None)
        if entity := self.entities.pop(obj.key, None):
            self._leave(entity)
            self.revision += 1

    def _enter(self, entity: Entity) -> None:
        entity.body = self.pool.acquire(entity.source)
        self.revision += 1
        for listener in self.on_discovered:
            listener(entity)

    def _leave(self, entity: Entity) -> None:
        if entity.entrance and entity.entrance.is_pending:
            entity.entrance.cancel()
        body, entity.body, entity.entrance = entity.body, None, None
        if body:
            self.pool.release(body)
            self.revision += 1
            for listener in self.on_forgotten:
                listener(entity)

    def _ask_for_body(self, entity: Entity) -> None:
        def serve(request: Request) -> None:
            self._finish(request, entity)
            self._enter(entity)

        place = entity.place
        entity.entrance = self.pool.add(Request(serve, lambda: self._urgency(0, place)))

    def _look_around(self) -> None:
        session, cameras = self.session, self._cameras()
        now, self._camera = session.now, cameras.get(session.me)
        for entity in list(self.entities.values()):
            obj, spot = entity.obj, entity.intentions.position(now)
            if obj.is_master:
                before = obj.audience or ()
                obj.audience = [p for p in session.peers if bubble.holds(cameras.get(p), spot, p in before)]
            if not obj.is_master and not bubble.holds(self._camera, spot, entity.entrance is not None):
                self._leave(entity)
            elif not entity.entrance:
                self._ask_for_body(entity)

    def _update(self) -> None:
        session = self.session
        if not session.is_joined:
            return
        for obj in list(self._unread.values()):
            self._read(obj)
        if session.now >= self._next_look:
            self._next_look = session.now + _LOOK_AROUND
            self._look_around()
        if session.now >= self._next_balance:
            self._next_balance = session.now + balance.BEAT
            balance.take_share(session, self.entities.values())
        self.pool.serve()
        self._elect()


def _checked_place(place: Spot) -> Place:
    x, z, heading = place
    return Place(millimetres(x) / 1000, millimetres(z) / 1000, milliradians(heading) / 1000)

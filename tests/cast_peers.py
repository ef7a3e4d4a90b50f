"""Peers with a cast and crowds but no other part of a room, on a simulated network."""

from __future__ import annotations

from dataclasses import dataclass

from room_simulation import Network
from tannery.rooms.cast import KINDS, Cast, Stations
from tannery.rooms.net import Session

LIST = "crowds/Cast.list.wsk"
DNA = "dna/Ada.item.wsk"


@dataclass(eq=False)
class Peer:
    session: Session
    cast: Cast
    stations: Stations


class Company:
    def __init__(self, count, seed=0, kinds=KINDS, **network):
        self.net, self.kinds = Network(seed, **network), kinds
        self.cameras = {}
        self.peers = []
        for _ in range(count):
            self.join()

    def join(self, camera=None):
        session = self.net.add(self.kinds, f"Peer {len(self.peers)}")
        if camera:
            self.cameras[session.me] = camera
        cast = Cast(session, lambda: self.cameras)
        self.peers.append(peer := Peer(session, cast, Stations(session, cast)))
        self.net.until(lambda: session.is_settled)
        return peer

    def crash(self, peer):
        self.net.crash(peer.session)
        self.peers.remove(peer)

    def split(self, *sides):
        self.net.split(*([peer.session for peer in side] for side in sides))

    def until_all(self, condition):
        self.net.until(lambda: all(condition(peer) for peer in self.peers))

    def spawned(self, request):
        self.net.until(lambda: not request.is_pending)
        self.until_all(lambda peer: request.entity.key in peer.cast.entities)
        return request.entity

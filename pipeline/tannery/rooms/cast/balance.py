"""Spreads the characters' masters, since a master tells every peer what a caller tells only one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

from tannery.rooms.cast.entity import Entity
from tannery.rooms.net import Session

BEAT = 1.0  # seconds
_FEW = 8  # characters, which a peer keeps whatever its share
_TAKEN_A_BEAT = 4
_QUIET = 2.0  # seconds


def take_share(session: Session, entities: Collection[Entity]) -> None:
    """Only from those in this peer's world, whose news it has had at once."""
    peers = sorted([session.me, *session.peers])
    loads, share = Counter(entity.obj.master for entity in entities), math.ceil(len(entities) / len(peers))
    takers = [peer for peer in peers if loads[peer] < share]
    if session.me not in takers or not session.is_settled:
        return
    wanted = min(share - loads[session.me], _TAKEN_A_BEAT)
    for entity in entities:
        is_spare = entity.obj.master in session.peers and loads[entity.obj.master] > max(share, _FEW)
        is_ours = takers[entity.key % len(takers)] == session.me
        if wanted and is_spare and is_ours and entity.is_discovered and _is_quiet(entity, session.now):
            loads[entity.obj.master] -= 1
            wanted -= 1
            entity.obj.take()


def _is_quiet(entity: Entity, now: float) -> bool:
    """Ending an order just after taking over could undo a new one that the old master has yet to tell of."""
    intentions = entity.intentions
    return intentions.end > now + _QUIET and not (intentions.walking.person or intentions.is_walked)

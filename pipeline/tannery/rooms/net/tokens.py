"""Tokens: the earliest request in network time wins, and then the lower peer ID.

A request is held once every peer has answered that it has seen it, and none has a better one. Channels are
ordered, so a better one arrives before the answer does.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Final, Literal

from tannery.errors import TanneryError
from tannery.rooms.net.link import Link
from tannery.rooms.net.mesh import Mesh
from tannery.rooms.net.packets import Claim, Message, Seen
from tannery.rooms.net.timing import NetworkClock
from tannery.rooms.net.values import Codec, MalformedError, Text

ASKING: Final = 0
HOLDING: Final = 1
DONE: Final = 2
MAX_TOKENS = 10_000  # that one peer asks for at once
_NAMES: Codec[str] = Codec(Text, "a token's name")


class Token:
    def __init__(self, tokens: Tokens, name: str, number: int, time: int, waits: bool) -> None:
        self.name, self.number, self.time, self.waits = name, number, time, waits
        self.is_held = False
        self.is_lost = False  # to a quicker peer, or to an earlier holder when a partition healed
        self.seen_by: set[int] = set()
        self.asked_by: set[int] = set()
        self._tokens = tokens
        self._everyone_asked = False

    @property
    def everyone_asked(self) -> bool:
        """As a barrier. Once true it stays so, and the token can be released without holding anyone up."""
        mesh = self._tokens.mesh
        self._everyone_asked |= mesh.is_settled and self.asked_by.issuperset(mesh.peers)
        return self._everyone_asked

    def release(self) -> None:
        """Or withdraws the request."""
        self._tokens.release(self)


class Tokens:
    def __init__(self, mesh: Mesh, clock: NetworkClock, send: Callable[[Link, Message], None]) -> None:
        self.mesh = mesh
        self._clock, self._send = clock, send
        self._mine: dict[str, Token] = {}
        self._unanswered: dict[int, Token] = {}  # by number; asked for, and not yet held
        self._theirs: dict[int, dict[str, Claim]] = {}
        self._numbers = itertools.count(1)

    def request(self, name: str, waits: bool) -> Token:
        if token := self._mine.get(name):
            return token
        _NAMES.checked(name)
        if len(self._mine) >= MAX_TOKENS:
            raise TanneryError(f"a peer may ask for at most {MAX_TOKENS} tokens at once")
        rivals = self._rivals(name)
        # Never ahead of a request that we have answered already.
        time = max([self._clock.milliseconds, *(claim.time + 1 for claim in rivals.values())])
        token = Token(self, name, next(self._numbers), time, waits)
        token.asked_by.update(rivals)
        if not waits and any(claim.state == HOLDING for claim in rivals.values()):
            token.is_lost = True
            return token
        self._mine[name] = self._unanswered[token.number] = token
        self._announce(token, ASKING)
        self._try(token)
        return token

    def release(self, token: Token) -> None:
        if self._mine.get(token.name) is token:
            del self._mine[token.name]
            self._unanswered.pop(token.number, None)
            token.is_held = False
            self._announce(token, DONE)

    def release_all(self) -> None:
        for token in list(self._mine.values()):
            self.release(token)

    def holder(self, name: str) -> int | None:
        if (token := self._mine.get(name)) and token.is_held:
            return self.mesh.me
        holders = [(claim.time, peer) for peer, claim in self._rivals(name).items() if claim.state == HOLDING]
        return min(holders)[1] if holders else None

    def update(self) -> None:
        for token in list(self._unanswered.values()):
            self._try(token)

    def open(self, link: Link) -> None:
        self._theirs[link.peer] = {}
        for token in self._mine.values():
            token.seen_by.discard(link.peer)
            self._send(
                link, Claim(token.name, token.number, token.time, HOLDING if token.is_held else ASKING)
            )

    def close(self, link: Link) -> None:
        del self._theirs[link.peer]

    def hear_seen(self, link: Link, seen: Seen) -> None:
        if token := self._unanswered.get(seen.number):
            token.seen_by.add(link.peer)

    def hear_claim(self, link: Link, claim: Claim) -> None:
        claims = self._theirs[link.peer]
        if claim.state == DONE:
            claims.pop(claim.name, None)
            return
        self._clock.check_stamps(claim.time)
        if len(claims) >= MAX_TOKENS and claim.name not in claims:
            raise MalformedError("too many tokens")
        claims[claim.name] = claim
        if claim.state == ASKING:
            self._send(link, Seen(claim.number))
        if not (token := self._mine.get(claim.name)):
            return
        token.asked_by.add(link.peer)
        # Two hold it only when a partition heals, and this comes before the link counts as connected.
        is_beaten = (claim.time, link.peer) < (token.time, self.mesh.me) if token.is_held else not token.waits
        if claim.state == HOLDING and is_beaten:
            token.is_lost = True
            self.release(token)

    def _rivals(self, name: str) -> dict[int, Claim]:
        return {peer: claims[name] for peer, claims in self._theirs.items() if name in claims}

    def _try(self, token: Token) -> None:
        mine = (token.time, self.mesh.me)
        if (
            token.seen_by.issuperset(self._theirs)
            and all(c.state == ASKING and mine < (c.time, by) for by, c in self._rivals(token.name).items())
            and self.mesh.is_settled
        ):
            token.is_held = True
            del self._unanswered[token.number]
            self._announce(token, HOLDING)

    def _announce(self, token: Token, state: Literal[0, 1, 2]) -> None:
        for link in self.mesh.open_links:
            self._send(link, Claim(token.name, token.number, token.time, state))

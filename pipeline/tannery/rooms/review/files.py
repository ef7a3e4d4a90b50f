"""Whose files differ. Only digests travel: one for each bucket of files, and a file's own if that differs.

A peer hashes what its own files lead to from the stage, never a file that another has listed.
"""

from __future__ import annotations

import hashlib
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from tannery.project.paths import fold
from tannery.project.project import Project
from tannery.rooms.net import Kind, NetObject, Session, Table
from tannery.rooms.net.values import Key
from tannery.rooms.review.scanning import MISSING, Scanner, Scope
from tannery.rooms.review.shared_paths import SharedPath, is_safe

SCAN_SECONDS = 2.0
_BUCKETS = 32

FILES = Kind("files", personal=True)
SCOPE = FILES.memento("scope", Key, 0)
BUCKETS = FILES.table("buckets", Annotated[int, Meta(ge=0, lt=_BUCKETS)], Key)
DIGESTS = FILES.table("digests", SharedPath, Key)


@dataclass(frozen=True)
class Difference:
    path: str
    groups: tuple[tuple[int, ...], ...]  # of peers who have the same content, the largest first
    missing: tuple[int, ...]  # the peers who need it and lack it
    differing: tuple[int, ...]  # those who have another than this peer's; or than most, if it has none


class Files:
    """Without a project, a peer only hears of the others. Simulations scan without a `background` thread."""

    def __init__(
        self, session: Session, project: Project | None, scope: Callable[[], Scope], background: bool = True
    ) -> None:
        self.revision = 0
        self.own_revision = 0  # rises when this peer's files change
        self._session, self._scope, self._background = session, scope, background
        self._scanner = Scanner(project) if project else None
        self._own = session.create(FILES) if project else None
        self._scan: Future[tuple[Scope, dict[str, int]]] | None = None
        self._next_scan = 0.0
        self._digests: dict[str, int] = {}
        self._uses: dict[str, list[str]] = {}
        self._detailed: set[int] = set()
        self._compared = -1
        self._differences: list[Difference] | None = None
        session.watch(FILES, on_discovered=self._stir, on_changed=self._stir, on_removed=self._stir)
        session.on_update.append(self._update)

    @property
    def count(self) -> int:
        """How many of this peer's files are compared."""
        return len(self._digests)

    @property
    def differences(self) -> list[Difference]:
        if self._differences is None:
            self._differences = self._compare()
        return self._differences

    def used_by(self, name: str) -> dict[str, int]:
        """Digests of the other files that this peer makes a DNA from, as they were last looked at."""
        return {used: self._digests.get(used, MISSING) for used in self._uses.get(fold(name), ())}

    def refresh(self) -> None:
        """Looks at the files now, and not in a second or two."""
        self._next_scan = 0.0

    def _stir(self, *_: object) -> None:
        self._differences = None
        self.revision += 1

    def _update(self) -> None:
        if not (self._own and self._scanner and self._session.is_joined):
            return
        if not self._scan and self._session.now >= self._next_scan:
            self._scan = Future()
            work = (self._scanner, self._scope(), self._scan)
            if self._background:
                threading.Thread(target=_scan, args=work, name="room files", daemon=True).start()
            else:
                _scan(*work)
        if self._scan and self._scan.done():
            scan, self._scan, self._next_scan = self._scan, None, self._session.now + SCAN_SECONDS
            self._publish(self._own, *scan.result())
            self.own_revision += self._uses != self._scanner.uses
            self._uses = self._scanner.uses
        if self._compared != self.revision:
            self._detail(self._own)
            self._compared = self.revision

    def _publish(self, own: NetObject, scope: Scope, digests: dict[str, int]) -> None:
        own.set(SCOPE, _digest((sorted(map(fold, scope.roots)), scope.edits)))
        if digests != self._digests:
            self._digests = digests
            self.own_revision += 1
            buckets = defaultdict(list)
            for name, digest in digests.items():
                buckets[_bucket(name)].append((fold(name), digest))
            _fill(own, BUCKETS, {bucket: _digest(sorted(files)) for bucket, files in buckets.items()})
            self._stir()

    def _detail(self, own: NetObject) -> None:
        """A peer that has yet to see the same stage differs everywhere, which starts no listing."""
        mine, detailed = own.rows(BUCKETS), set()
        for other in self._session.objects(FILES):
            theirs = other.rows(BUCKETS)
            unlike = {bucket for bucket in mine if mine[bucket] != theirs.get(bucket)}
            detailed |= unlike if other.get(SCOPE) == own.get(SCOPE) else unlike & self._detailed
        self._detailed = detailed
        listed = {
            n: d for n, d in self._digests.items() if d == MISSING or (detailed and _bucket(n) in detailed)
        }
        _fill(own, DIGESTS, listed)

    def _compare(self) -> list[Difference]:
        holders: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        spellings: dict[str, str] = {}
        for obj in sorted(self._session.objects(FILES), key=lambda obj: obj.master):
            for name, digest in obj.rows(DIGESTS).items():
                if is_safe(name):
                    holders[fold(name)][digest].append(obj.master)
                    if obj is self._own or fold(name) not in spellings:
                        spellings[fold(name)] = name
        differences = []
        for key, by_digest in sorted(holders.items()):
            missing = tuple(by_digest.pop(MISSING, ()))
            groups = sorted(map(tuple, by_digest.values()), key=lambda group: (-len(group), group))
            if missing or len(groups) > 1:
                others = sorted(groups, key=lambda group: self._session.me not in group)[1:]
                differing = tuple(sorted(peer for group in others for peer in group))
                differences.append(Difference(spellings[key], tuple(groups), missing, differing))
        return differences


def _scan(scanner: Scanner, scope: Scope, result: Future[tuple[Scope, dict[str, int]]]) -> None:
    try:
        result.set_result((scope, scanner.scan(scope)))
    except Exception as fault:
        result.set_exception(fault)


def _fill(obj: NetObject, table: Table[Any, Any], rows: Mapping[Any, int]) -> None:
    before = obj.rows(table)
    for row in [*before, *rows]:
        if before.get(row) != rows.get(row):
            obj.put(table, row, rows.get(row))


def _bucket(name: str) -> int:
    return zlib.crc32(fold(name).encode(errors="replace")) % _BUCKETS


def _digest(data: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(data).encode(), digest_size=6).digest(), "big")

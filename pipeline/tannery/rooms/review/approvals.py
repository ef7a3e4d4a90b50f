"""Whether everyone approves of a DNA. An approval is of one exact state, so an edit voids it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tannery.errors import TanneryError
from tannery.project.paths import PathLike, fold
from tannery.rooms.net import Session
from tannery.rooms.net.values import Key, PeerId
from tannery.rooms.review.coordinator import Coordinator, Topic
from tannery.rooms.review.dnas import Dnas
from tannery.rooms.review.files import Files
from tannery.rooms.review.shared_paths import SharedPath
from tannery.wolfskin import Library


class Approval(Struct, array_like=True, frozen=True):
    path: SharedPath
    edits: Key  # a digest of the room's edits
    seen: Key  # and of what the approver's own file makes of them; 0 without a project


class Tally(Struct, array_like=True, frozen=True):
    approvals: Annotated[tuple[tuple[PeerId, Approval], ...], Meta(max_length=64)]


APPROVAL = Topic("approval", Approval, Tally)


@dataclass(frozen=True)
class Verdict:
    approving: tuple[int, ...]
    undecided: tuple[int, ...]
    is_same_for_all: bool  # false if their files differ so that they approved of different characters

    @property
    def is_approved(self) -> bool:
        return bool(self.approving) and not self.undecided and self.is_same_for_all


class Approvals:
    def __init__(self, session: Session, library: Library | None, dnas: Dnas, files: Files) -> None:
        self._session, self._library, self._dnas, self._files = session, library, dnas, files
        self._used: dict[str, dict[str, int]] = {}  # by subject, the digests of its files when approved
        self._coordinator = Coordinator(session, APPROVAL, _tally)
        self._checked = (-1, -1)
        session.on_update.append(self._withdraw_stale)

    @property
    def revision(self) -> int:
        return self._coordinator.revision + self._dnas.revision

    @property
    def paths(self) -> list[str]:
        """Of the DNAs that someone approves of."""
        names = {}
        for obj in self._session.objects(APPROVAL.kind):
            for _, approval in sorted(obj.rows(APPROVAL.parts).items()):
                try:
                    names[fold(approval.path)] = self._dnas.name(approval.path)
                except TanneryError:
                    continue
        return sorted(names.values())

    def approve(self, path: PathLike, approves: bool = True) -> None:
        """Refused if some edit cannot be shown here, since one approves of what one sees."""
        name = self._dnas.name(path)
        self._coordinator.tell(fold(name), self._approval(name) if approves else None)
        self._used[fold(name)] = self._files.used_by(name)

    def verdict(self, path: PathLike) -> Verdict:
        """Among those who are here now. A latecomer is undecided."""
        name, me = self._dnas.name(path), self._session.me
        tally, present = self._coordinator.synthesis(fold(name)), {me, *self._session.peers}
        approvals = {
            peer: each for peer, each in (tally.approvals if tally else ()) if peer in present - {me}
        }
        if mine := self._coordinator.mine.get(fold(name)):
            approvals[me] = mine
        edits = self._edits_digest(name)
        valid = {peer: each.seen for peer, each in approvals.items() if each.edits == edits}
        looks = set(valid.values()) - {0}
        return Verdict(tuple(sorted(valid)), tuple(sorted(present - valid.keys())), len(looks) <= 1)

    def is_approved(self, path: PathLike) -> bool:
        return self.verdict(path).is_approved

    def _edits_digest(self, name: str) -> int:
        return _digest(self._dnas.edits(name))

    def _approval(self, name: str) -> Approval:
        if not self._library:
            return Approval(name, self._edits_digest(name), 0)
        for misfit in self._dnas.misfits(name):
            cause = f"the edit of {misfit.slot!r} does not show here, as {misfit.error.cause}"
            raise TanneryError(cause, misfit.error.file, fix="Get the others' files before you approve.")
        relative = self._library.project.relative
        seen = {
            each.slot: fold(relative(each.value)) if isinstance(each.value, Path) else each.value
            for each in self._dnas.document(name).item.settings
        }
        return Approval(name, self._edits_digest(name), _digest(seen))

    def _looks_the_same(self, subject: str, mine: Approval) -> bool:
        """A file that had not been looked at when it was approved counts as it is first seen."""
        then, now = self._used[subject], self._files.used_by(mine.path)
        is_untouched = all(then.setdefault(name, digest) == digest for name, digest in now.items())
        return is_untouched and mine == self._approval(mine.path)

    def _withdraw_stale(self) -> None:
        """For good: undoing the edit does not bring them back."""
        checked, self._checked = self._checked, (self._dnas.revision, self._files.own_revision)
        if checked == self._checked:
            return
        for subject, mine in self._coordinator.mine.items():
            try:
                holds = mine.edits == self._edits_digest(mine.path) and (
                    checked[1] == self._checked[1] or self._looks_the_same(subject, mine)
                )
            except TanneryError:
                holds = False
            if not holds:
                self._coordinator.tell(subject, None)


def _tally(parts: Mapping[int, Approval], _present: frozenset[int]) -> Tally:
    return Tally(tuple(sorted(parts.items())))


def _digest(settings: Mapping[str, object]) -> int:
    data = ascii(sorted(settings.items())).encode()
    return int.from_bytes(hashlib.blake2b(data, digest_size=6).digest(), "big")

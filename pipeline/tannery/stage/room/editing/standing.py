"""Who has a DNA and who approves of it, as plain data that is safe to read without the room's lock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Someone:
    name: str
    colour: str
    is_me: bool = False

    @property
    def called(self) -> str:
        return "you" if self.is_me else self.name


@dataclass(frozen=True)
class Standing:
    holder: Someone | None = None
    approving: tuple[Someone, ...] = ()
    undecided: tuple[Someone, ...] = ()
    is_same_for_all: bool = True  # whether those who approve have the same DNA file

    @property
    def is_approved(self) -> bool:
        return bool(self.approving) and not self.undecided and self.is_same_for_all

    @property
    def i_approve(self) -> bool:
        return any(one.is_me for one in self.approving)

    @property
    def approval(self) -> str:
        if self.is_approved:
            return "Everyone approves."
        if not self.approving:
            return "No approvals yet."
        if not self.is_same_for_all:
            return f"Approved by {_listed(self.approving)}, but their files of this DNA differ."
        return f"Approved by {_listed(self.approving)}. Waiting for {_listed(self.undecided)}."


def _listed(people: Sequence[Someone]) -> str:
    *others, last = (one.called for one in sorted(people, key=lambda one: one.is_me))
    return f"{', '.join(others)} and {last}" if others else last

"""A note as data, and its limits."""

from __future__ import annotations

import itertools
from collections.abc import Container
from dataclasses import dataclass, field

from tannery.errors import TanneryError
from tannery.rooms.cast import Source
from tannery.rooms.review.units import Point, plain

LONGEST_NOTE = 1_000
LONGEST_AUTHOR = 80
LONGEST_JOINT = 200
MAX_NOTES = 500
MAX_LOADED = 2 * MAX_NOTES  # peers who pin at once, or apart, can pass the limit together
LAST_NUMBER = 9_999


@dataclass(frozen=True)
class Note:
    """Two are equal if they would be saved alike."""

    id: str
    text: str
    author: str
    position: Point  # in the world, or else in the space of the character or of its joint
    character: Source | None = None
    joint: str = ""
    stood: tuple[float, float] = (0.0, 0.0)  # the character's x and z, which tell twins apart
    is_resolved: bool = False
    number: int = 0  # that people call it by
    entity: int | None = field(default=None, compare=False)  # these two mean nothing in a later room
    peer: int = field(default=0, compare=False)


def next_number(highest: int, taken: Container[int]) -> int:
    """After the last there is, they start again at the lowest that is free."""
    numbers = itertools.chain(range(highest + 1, LAST_NUMBER + 1), range(1, LAST_NUMBER))
    return next((number for number in numbers if number not in taken), LAST_NUMBER)


def checked_text(text: str) -> str:
    if not (text := plain(text)):
        raise TanneryError("the note is empty", fix="Write something.")
    if len(text) > LONGEST_NOTE:
        cause = f"a note has at most {LONGEST_NOTE:,} letters, and this has {len(text):,}"
        raise TanneryError(cause, fix="Split it into several.")
    return text

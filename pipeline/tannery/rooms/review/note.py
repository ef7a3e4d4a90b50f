"""A note as data, and its limits."""

from __future__ import annotations

from dataclasses import dataclass, field

from tannery.errors import TanneryError
from tannery.rooms.cast import Source
from tannery.rooms.review.units import Point, plain

LONGEST_NOTE = 1_000
LONGEST_AUTHOR = 80
LONGEST_JOINT = 200
MAX_NOTES = 500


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
    entity: int | None = field(default=None, compare=False)  # these two mean nothing in a later room
    peer: int = field(default=0, compare=False)


def checked_text(text: str) -> str:
    if not (text := plain(text)):
        raise TanneryError("the note is empty", fix="Write something.")
    if len(text) > LONGEST_NOTE:
        cause = f"a note has at most {LONGEST_NOTE:,} letters, and this has {len(text):,}"
        raise TanneryError(cause, fix="Split it into several.")
    return text

"""The files that a character may be made from. A path from another peer is checked as one's own is."""

from __future__ import annotations

import re

from tannery.errors import TanneryError
from tannery.rooms.cast.entity import Source
from tannery.rooms.cast.messages import LONGEST_PATH

_ENDINGS = (".wsk", ".glb", ".gltf")
_NEVER_IN_A_NAME = re.compile(r'[\x00-\x1f\\:*?"<>|]')


def is_list(path: str) -> bool:
    return path.lower().endswith(".list.wsk")


def is_sound(source: Source) -> bool:
    path, seed = source
    return (
        len(path) <= LONGEST_PATH
        and path.lower().endswith(_ENDINGS)
        and not _NEVER_IN_A_NAME.search(path)
        and all(name.strip(". ") for name in path.split("/"))
        and is_list(path) == (seed is not None)
    )


def checked(path: str, seed: int | None) -> Source:
    """A seed means nothing to a file that is no list, and is dropped."""
    source = Source(path.replace("\\", "/"), seed if is_list(path) else None)
    if is_list(path) and (seed is None or not -(2**63) <= seed < 2**63):
        raise TanneryError(f"the list '{path}' needs a seed", fix="Give a whole number of up to 18 digits.")
    if not is_sound(source):
        raise TanneryError(
            f"'{path}' cannot be shown in a room",
            fix=f"Choose an asset, DNA or list in the project, with a path of up to {LONGEST_PATH} letters.",
        )
    return source

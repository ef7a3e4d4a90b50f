"""What a mesh's file name says: the item that it belongs to, and its tags."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from tannery.project.paths import fold
from tannery.wolfskin.config import Config
from tannery.wolfskin.hints import SuffixTagHint

_ENDING = re.compile(r"(\.gamex)?\.[^.]*$", re.IGNORECASE)
_SEPARATORS = " _-."


@dataclass(frozen=True)
class MeshName:
    whole: str
    stem: str  # without the suffixes
    tags: tuple[str, ...]


def read_name(mesh: Path, config: Config) -> MeshName:
    """Suffixes come off one after another, the longest first, and each counts once."""
    whole = stem = unicodedata.normalize("NFC", _ENDING.sub("", mesh.name))
    hints = [hint for hint in config.hints if isinstance(hint, SuffixTagHint)]
    tags: list[str] = []
    while fitting := [hint for hint in hints if hint.ends(stem)]:
        hint = max(fitting, key=lambda hint: (len(hint.suffix), stem.endswith(hint.suffix)))
        hints.remove(hint)
        stem = stem[: -len(hint.suffix)]
        tags += hint.tags
    return MeshName(whole, stem.rstrip(_SEPARATORS) or stem, tuple(dict.fromkeys(tags)))


def shared_name(names: Sequence[str]) -> str:
    """The longest run of whole words that all have; or else the first name."""
    shared = _words(names[0])
    for name in names[1:]:
        ours, theirs = ([_bare(word) for word in found] for found in (shared, _words(name)))
        run = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
        shared = shared[run.a : run.a + run.size]
    return "".join(shared).strip(_SEPARATORS) or names[0]


def without_word(name: str, word: str) -> str | None:
    """The rest of a name that starts or ends with `word`, as whole words."""
    parts = _words(name)
    for cut in range(1, len(parts)):
        head, tail = "".join(parts[:cut]), "".join(parts[cut:])
        if fold(word) in (_bare(head), _bare(tail)):
            return (head if _bare(tail) == fold(word) else tail).strip(_SEPARATORS) or None
    return None


def _words(name: str) -> list[str]:
    """Each with the separators after it. A capital after a small letter starts one, and so does a number."""
    starts = [
        index
        for index, (before, letter) in enumerate(pairwise(name), 1)
        if letter not in _SEPARATORS
        and (
            before in _SEPARATORS
            or (before.islower() and letter.isupper())
            or (before.isalpha() and letter.isdigit())
        )
    ]
    return [name[start:end] for start, end in pairwise([0, *starts, len(name)])]


def _bare(word: str) -> str:
    return fold(word.strip(_SEPARATORS))

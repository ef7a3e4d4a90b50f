"""Puts files on stage for a peer that has no Stage to do it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.files import require_file
from tannery.rooms.cast import MAX_ENTITIES, Cast, Request
from tannery.rooms.cast.sources import checked, is_list
from tannery.wolfskin import Library
from tannery.wolfskin.list_reader import read_list

_SPACING = 1.2  # metres
_SHORTEST_ROW = 8


def sources_of(library: Library, files: Sequence[Path]) -> list[str]:
    """From the project's folder, with a list's approved DNAs in its place."""
    project, found = library.project, []
    for file in files:
        require_file(file, 2**63)
        if not project.contains(file):
            fix = f"The others look for it in their own copies of {project.root}, so put it there."
            raise TanneryError("it is outside the project", file, fix=fix)
        found += read_list(library, file).dnas if is_list(file.name) else [file]
    sources = [checked(paths.relative(file, project.root), None).path for file in dict.fromkeys(found)]
    if len(sources) > MAX_ENTITIES:
        cause = f"these are {len(sources):,} characters, and a room holds {MAX_ENTITIES} besides its crowds"
        raise TanneryError(cause, fix="Name fewer, or add a crowd from the Stage.")
    return sources


def line_up(cast: Cast, sources: Sequence[str]) -> list[Request]:
    """In rows, the first of them across the origin."""
    width = min(len(sources), max(_SHORTEST_ROW, math.isqrt(len(sources))))
    requests = []
    for index, source in enumerate(sources):
        row, column = divmod(index, width)
        requests.append(cast.echo(source, None, ((column - (width - 1) / 2) * _SPACING, -row * _SPACING, 0)))
    return requests

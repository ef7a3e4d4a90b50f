"""Reads the links of every file in a project that can have any."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from tannery import gamex
from tannery.automator import job
from tannery.errors import TanneryError
from tannery.project import level_files, paths
from tannery.project.project import PROJECT_FILE
from tannery.project.tracking import Track
from tannery.references.asset_links import asset_links
from tannery.references.links import CannotFollow, Linked, Relocation
from tannery.references.toml_links import job_links, level_links, settings_links
from tannery.references.xml_links import shader_links, wolfskin_links
from tannery.shading.library import SUFFIX as SHADER_SUFFIX
from tannery.wolfskin.catalog import SUFFIX as WOLFSKIN_SUFFIX
from tannery.wolfskin.reader import HOTSPOTS_SUFFIX

_READERS: dict[str, Callable[[Path, Relocation], Linked]] = {
    WOLFSKIN_SUFFIX: wolfskin_links,
    HOTSPOTS_SUFFIX: wolfskin_links,
    gamex.SUFFIX: asset_links,
    job.SUFFIX: job_links,
    level_files.SUFFIX: level_links,
    SHADER_SUFFIX: shader_links,
}


def scan(relocation: Relocation, track: Track) -> Iterator[tuple[Path, Linked | TanneryError]]:
    """A file that cannot be read comes with the reason."""
    root = relocation.project.root
    files = sorted(paths.files_in(root, (*_READERS, PROJECT_FILE)), key=Path.as_posix)
    # A project within this one has paths of its own.
    others = [file.parent for file in files if file.name == PROJECT_FILE and file.parent != root]
    for file in track(files, "Reading"):
        readers = (reader for ending, reader in _READERS.items() if file.name.lower().endswith(ending))
        reader = settings_links if file == root / PROJECT_FILE else next(readers, None)
        if reader is None or any(map(file.is_relative_to, others)):
            continue
        try:
            yield file, reader(file, relocation)
        except CannotFollow:
            raise
        except TanneryError as error:
            yield file, error

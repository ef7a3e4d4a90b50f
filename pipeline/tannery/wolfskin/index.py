"""A line about each of a project's Wolfskin files, for browsing. It keeps no file's content."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from tannery.errors import TanneryError, file_error
from tannery.project.files import read_bytes
from tannery.project.paths import fold
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.catalog import wolfskin_files
from tannery.wolfskin.encoding import decode
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import MAX_BYTES
from tannery.wolfskin.reader import CONFIG_TAG, GENERATOR_TAG, ITEM_TAG, LIST_TAG, Reader, attribute
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import parse_xml

Kind = Literal["dna", "item", "config", "generator", "list"]
_KINDS: dict[str, Kind] = {
    ITEM_TAG: "item",
    CONFIG_TAG: "config",
    GENERATOR_TAG: "generator",
    LIST_TAG: "list",
}
_TAGS: dict[str, str] = {kind: tag for tag, kind in _KINDS.items()}


@dataclass(frozen=True, slots=True)
class Entry:
    path: Path
    name: str
    kind: Kind
    config: Path | None = None
    slot: str = ""
    tags: tuple[str, ...] = ()
    error: str = ""  # why it cannot be read
    words: str = ""  # all that a search looks in, folded
    stamp: tuple[int, ...] = ()


def name_of(path: Path) -> str:
    """Without the endings that every file of its kind has."""
    stem, _, ending = path.stem.rpartition(".")
    return stem if stem and ending.lower() in (*_TAGS, "gamex") else path.stem


def read_index(project: Project, known: Mapping[Path, Entry], track: Track = untracked) -> dict[Path, Entry]:
    """By name. Files that have not changed since `known` are not read again."""
    library, locate = Library(project), functools.cache(project.resolve)

    @functools.cache
    def top_of(config: Path) -> str | None:
        try:
            return next(iter(library.config(config).slots), None)
        except TanneryError:
            return None

    entries = []
    for path in track(wolfskin_files(project.root), "Reading"):
        entry = _entry(project, path, known.get(path), locate)
        if entry.config and entry.kind in ("dna", "item"):
            kind: Kind = "dna" if entry.slot == top_of(entry.config) else "item"
            entry = entry if kind == entry.kind else replace(entry, kind=kind)
        entries.append(entry)
    return {entry.path: entry for entry in sorted(entries, key=lambda entry: entry.words)}


def read_entry(project: Project, path: Path) -> Entry:
    """It takes a DNA for any other item."""
    return _entry(project, path, None, project.resolve)


def _entry(project: Project, path: Path, known: Entry | None, locate: Callable[[str], Path]) -> Entry:
    kind = _KINDS[_TAGS.get(path.stem.rpartition(".")[2].lower(), ITEM_TAG)]
    name = name_of(path)
    try:
        status = path.stat()
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        if known and known.stamp == stamp:
            return known
        root = parse_xml(decode(read_bytes(path, MAX_BYTES), path)[0], path)
        kind = _KINDS.get(root.tag, kind)
        Reader(path).require_root(root, _TAGS[kind])
    except (TanneryError, OSError) as error:
        cause = str(file_error(error, path, "read") if isinstance(error, OSError) else error)
        return Entry(path, name, kind, error=cause, words=fold(f"{name} {project.relative(path.parent)}"))
    written, slot = attribute(root, "config"), attribute(root, "slot")
    config = path if kind == "config" else locate(written) if written else None
    versions = root.find_all("Version")
    tags = tuple(dict.fromkeys(tag for node in versions for tag in split_words(attribute(node, "tags"))))
    words = fold(" ".join((name, slot, *tags, project.relative(path.parent))))
    return Entry(path, name, kind, config, slot, tags, "", words, stamp)

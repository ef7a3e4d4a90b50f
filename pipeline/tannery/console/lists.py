"""Generators, and lists of approved DNAs."""

from __future__ import annotations

from pathlib import Path

from tannery.console.session import library_for, resolve_path
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.paths import PathLike
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.listing import extend_list


def generate_dnas(generator: PathLike, count: int, seed: int = 0, into: PathLike | None = None) -> list[Path]:
    """Draws new DNAs into a list, by default the one named after the generator, and returns their files.

    If fewer than `count` are left, it adds those and warns.
    """
    if count < 0:
        raise TanneryError(f"{count} is not a number of DNAs", fix="Ask for 0 or more.")
    path = resolve_path(generator)
    done = extend_list(library_for(path), path, count, seed, resolve_path(into) if into else None)
    for warning in filter(None, (*done.warnings, done.shortfall)):
        notify("warning", warning)
    notify("info", f"Drew {done.summary} into {done.path.name}.")
    return list(done.added)


def list_dnas(path: PathLike) -> list[Path]:
    """The files of a list's approved DNAs."""
    found = resolve_path(path)
    return read_list(library_for(found), found).dnas


def spawn_dna(path: PathLike, seed: int) -> Path:
    """The DNA of a list that a seed gets, the same on every platform. `load_dna` opens it."""
    found = resolve_path(path)
    return read_list(library_for(found), found).spawn(seed)

"""What the commands share. Each imports its feature late, so that the others start quickly."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from os.path import lexists
from pathlib import Path
from typing import TypeVar

import click

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.files import require_file
from tannery.project.project import Project, project_folder, require_project

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")


def typed_path(text: str) -> Path:
    return paths.resolve(Path(text).expanduser() if text.startswith(("~/", "~\\")) else text)


def wolfskin_file(path: Path, kind: str) -> tuple[Project, Path]:
    """The path may also be given from the project's folder, as in Wolfskin files. `kind` is like "a DNA"."""
    here = typed_path(".")
    if not lexists(path) and path.is_relative_to(here) and (root := project_folder(here)):
        other = paths.resolve(path.relative_to(here), root)
        path = other if lexists(other) else path
    require_file(path, sys.maxsize)
    if path.suffix.lower() != ".wsk":
        raise TanneryError("this is not a Wolfskin file", path, fix=f"Name {kind}, which ends in .wsk.")
    return require_project(path), path


def print_json(report: object) -> None:
    click.echo(json.dumps(report, indent=2, default=str))


def shown(path: Path) -> str:
    """As short as the current folder allows."""
    here = paths.resolve(".")
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    """A bar on a terminal, and nothing in a log."""
    if not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, label=label, file=sys.stderr, show_pos=True) as bar:
        yield from bar


def typed_clips(clips: Sequence[Path], also: tuple[str, ...] = ()) -> list[Path]:
    """The files that --clip names, with wildcards and folders."""
    from tannery.assets.storing import clip_files

    return clip_files((found for clip in clips for found in paths.matching(clip)), also)

"""watch."""

from __future__ import annotations

import contextlib
import json
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from tannery.cli.character_commands import build_options
from tannery.cli.common import (
    typed_clips,
    typed_path,
    with_progress,
    wolfskin_file,
)
from tannery.project.files import require_file
from tannery.project.paths import is_folder, matching
from tannery.project.tracking import Track

if TYPE_CHECKING:
    from tannery.character.list_build import Member


T = TypeVar("T")


@click.command()
@click.argument("sources", nargs=-1, required=True, type=typed_path, metavar="DNA|LIST...")
@click.option(
    "-o", "--output", required=True, type=typed_path, metavar="FOLDER", help="The engine's content folder."
)
@build_options
@click.option(
    "--overwrite", is_flag=True, help="At the start only: replace files that were edited or not built here."
)
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="For many at once: one a core if left out."
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line of JSON for each character that is seen to."
)
def watch(
    sources: tuple[Path, ...],
    output: Path,
    clips: tuple[Path, ...],
    morphs: tuple[str, ...],
    no_hiding: bool,
    merge: bool,
    dds: bool,
    level: int | None,
    overwrite: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Build characters into a folder, and again whenever their files change, until Ctrl+C."""
    from tannery.character.conversion import HOST_FORMATS
    from tannery.character.list_build import Options
    from tannery.link.content import ContentFolder, keep_building
    from tannery.link.watching import Watcher

    if output.suffix.lower() in (".glb", *HOST_FORMATS) and not is_folder(output):
        raise click.BadParameter("it has to be a folder, not a file", param_hint="--output")
    found = [wolfskin_file(path, "a DNA or a list") for source in sources for path in matching(source)]
    project, files = found[0][0], [path for _, path in found]
    if any(other.root != project.root for other, _ in found):
        raise click.UsageError("These are in several projects. Watch each with a command of its own.")
    if any(path.name.lower().endswith(".generator.wsk") for path in files):
        raise click.UsageError("A generator cannot be built. Draw a list from it with 'tannery generate'.")
    for clip in typed_clips(clips):
        require_file(clip, sys.maxsize)
    named = tuple(path for clip in clips for path in matching(clip))
    options = Options(named, morphs, not no_hiding, level, merge, dds)
    with (
        _stopping_between_steps() as (is_stopped, track),
        contextlib.closing(Watcher(project.root)) as watcher,
    ):
        content = ContentFolder(project, files, output, options, watcher, overwrite, workers)
        _report_round(content.update(track=track), as_json)
        click.echo(f"Watching {project.root}. Press Ctrl+C to stop.", err=True)
        keep_building(content, lambda members: _report_round(members, as_json), is_stopped, track)
    click.echo("Stopped watching.", err=True)


@contextlib.contextmanager
def _stopping_between_steps() -> Iterator[tuple[Callable[[], bool], Track]]:
    """So that no file is left without its receipt. A second Ctrl+C does not wait."""
    asked: list[int] = []

    def on_interrupt(number: int, _frame: object) -> None:
        asked.append(number)
        if len(asked) > 1:
            raise KeyboardInterrupt

    def track(items: Sequence[T], label: str) -> Iterator[T]:
        for item in with_progress(items, label) if len(items) > 1 else items:
            if asked:
                raise KeyboardInterrupt
            yield item

    usual = signal.signal(signal.SIGINT, on_interrupt)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            yield lambda: bool(asked), track
    finally:
        signal.signal(signal.SIGINT, usual)


def _report_round(members: list[Member], as_json: bool) -> None:
    if as_json:
        for member in members:
            line = {
                "dna": member.dna,
                "output": member.output,
                "status": member.status,
                "error": member.error,
            }
            click.echo(json.dumps(line, default=str))
    elif built := [member.name for member in members if member.status == "built"]:
        names = ", ".join(built[:8]) + f" and {len(built) - 8:,} more" * (len(built) > 8)
        click.echo(f"{time.strftime('%H:%M:%S')} Built {names}.")

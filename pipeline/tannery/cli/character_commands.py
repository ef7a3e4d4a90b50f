"""solve, build and watch."""

from __future__ import annotations

import contextlib
import json
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file
from tannery.errors import TanneryError
from tannery.project.files import require_file
from tannery.project.notifications import notify
from tannery.project.paths import is_folder, matching
from tannery.project.project import Project
from tannery.project.tracking import Track

if TYPE_CHECKING:
    from tannery.character.list_build import ListBuild, Member
    from tannery.wolfskin import Solution


T = TypeVar("T")
_Command = TypeVar("_Command", bound=Callable[..., None])


def _build_options(command: _Command) -> _Command:
    options = [
        click.option(
            "--clip",
            "clips",
            multiple=True,
            type=typed_path,
            metavar="PATH",
            help="A clip, or a folder of them, to include.",
        ),
        click.option(
            "--morph",
            "morphs",
            multiple=True,
            metavar="SLIDER",
            help="Keep a slider as morph targets on every part, and do not bake it.",
        ),
        click.option("--no-hiding", is_flag=True, help="Keep the skin that clothes cover."),
        click.option(
            "--merge", is_flag=True, help="One mesh and one texture atlas for each level of detail."
        ),
        click.option(
            "--dds", is_flag=True, help="For .glb: add a DXT-compressed copy of each texture, with mipmaps."
        ),
        click.option(
            "--lod", "level", type=click.IntRange(min=0), metavar="N", help="Only this level of detail."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _clip_files(clips: tuple[Path, ...]) -> list[Path]:
    from tannery.assets.storing import assets_in

    files = []
    for path in (found for clip in clips for found in matching(clip)):
        if not (inside := assets_in(path)):
            raise TanneryError("the folder holds no clip", path, fix="Name a clip, or a folder of them.")
        files += inside
    return list(dict.fromkeys(files))


def _solved(project: Project, dna: Path) -> Solution:
    from tannery.wolfskin import Library

    solution = Library(project).solve(dna)
    for warning in solution.warnings:
        notify("warning", warning)
    return solution


@click.command()
@click.argument("dna", type=typed_path)
@click.option("--explain", is_flag=True, help="Also show each version's score and the rules that moved it.")
@click.option("--json", "as_json", is_flag=True, help="With --explain, put the explanation into the JSON.")
def solve(dna: Path, explain: bool, as_json: bool) -> None:
    """Print a DNA's meshes and parameters as JSON."""
    from tannery.wolfskin import TieError

    def report(solution: Solution) -> None:
        # Apart from the JSON, so that a script can still read that.
        if explain and not as_json:
            click.echo(solution.explain(), err=True)
        print_json(solution.to_json(explain and as_json))

    try:
        report(_solved(*wolfskin_file(dna, "a DNA")))
    except TieError as tie:
        if explain:
            report(tie.solution)
        raise


@click.command()
@click.argument("dna", type=typed_path, metavar="DNA|LIST")
@click.option(
    "-o",
    "--output",
    required=True,
    type=typed_path,
    metavar="PATH",
    help="A .glb, .fbx or .usd file; for a list, a folder.",
)
@_build_options
@click.option(
    "--overwrite", is_flag=True, help="Replace an output that was edited by hand, keeping a backup."
)
@click.option("--no-sheet", is_flag=True, help="For a list: no contact sheet, which needs Blender.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="For a list: one a core if left out.")
@json_option
def build(
    dna: Path,
    output: Path,
    clips: tuple[Path, ...],
    morphs: tuple[str, ...],
    no_hiding: bool,
    merge: bool,
    dds: bool,
    level: int | None,
    overwrite: bool,
    no_sheet: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Write a DNA's finished character, on one skeleton, or those of a whole list."""
    from tannery.character.build import assemble, write_character
    from tannery.character.conversion import HOST_FORMATS
    from tannery.character.merging.finishing import finish
    from tannery.wolfskin import Library
    from tannery.wolfskin.listing import LIST_ENDING

    if dna.name.lower().endswith(".generator.wsk"):
        raise click.UsageError("A generator cannot be built. Draw a list from it with 'tannery generate'.")
    if dna.name.lower().endswith(LIST_ENDING):
        from tannery.character.list_build import build_list

        if output.suffix.lower() in (".glb", *HOST_FORMATS) and not is_folder(output):
            raise click.BadParameter("a list is built into a folder, not a file", param_hint="--output")
        project, path = wolfskin_file(dna, "a list")
        done = build_list(
            Library(project),
            path,
            output,
            clips=_clip_files(clips),
            morphs=morphs,
            hiding=not no_hiding,
            level=level,
            merge=merge,
            dds=dds,
            overwrite=overwrite,
            sheet=not no_sheet,
            workers=workers,
            track=with_progress,
        )
        _report_list(done, output, as_json)
        return
    if output.suffix.lower() not in (".glb", *HOST_FORMATS):
        raise click.BadParameter(f"it has to end in .glb, {', '.join(HOST_FORMATS)}", param_hint="--output")
    if dds and output.suffix.lower() != ".glb":
        raise click.UsageError("Only a .glb can hold DDS textures. Build one, or leave out --dds.")
    if is_folder(output):
        raise click.BadParameter("it is a folder, not a file", param_hint="--output")
    project, dna = wolfskin_file(dna, "a DNA or a list")
    character = assemble(dna, _solved(project, dna), _clip_files(clips), morphs=morphs, hiding=not no_hiding)
    character = finish(character, project.settings, merge, dds, level)
    written = write_character(project, character, output, overwrite)
    triangles = sum(piece.final_mesh.triangle_count for piece in character.pieces if piece.final_mesh)
    if as_json:
        print_json(
            {"written": written, "pieces": [piece.name for piece in character.pieces], "triangles": triangles}
        )
    else:
        count = len(character.pieces)
        click.echo(f"Built {shown(output)}: {count} piece{'s' * (count != 1)}, {triangles:,} triangles.")


def _report_list(done: ListBuild, folder: Path, as_json: bool) -> None:
    # A shared part's warning would otherwise come once for each character.
    for warning in dict.fromkeys(warning for member in done.members for warning in member.warnings):
        notify("warning", warning)
    for path in done.leftovers:
        notify("warning", f"{shown(path)} no longer belongs to the list, and can be deleted.")
    for member in done.members:
        if member.error:
            notify("error", f"{member.name}: {member.error}")
    counts = Counter(member.status for member in done.members)
    if as_json:
        characters = [
            {"dna": member.dna, "output": member.output, "status": member.status, "error": member.error}
            for member in done.members
        ]
        print_json({"characters": characters, "sheets": done.sheets, "rendered": done.rendered})
    else:
        figures = f"{counts['built']} built, {counts['unchanged']} unchanged, {counts['failed']} failed"
        click.echo(f"{shown(folder)}: {figures}.")
        for sheet in done.sheets:
            click.echo(f"Contact sheet: {shown(sheet)}")
    if done.sheet_error:
        notify("error", f"{done.sheet_error} To build without it, pass --no-sheet.")
    if counts["failed"] or done.sheet_error:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("sources", nargs=-1, required=True, type=typed_path, metavar="DNA|LIST...")
@click.option(
    "-o", "--output", required=True, type=typed_path, metavar="FOLDER", help="The engine's content folder."
)
@_build_options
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
    for clip in _clip_files(clips):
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

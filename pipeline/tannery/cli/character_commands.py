"""solve and build."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from tannery.cli.common import (
    json_option,
    print_json,
    shown,
    typed_clips,
    typed_path,
    with_progress,
    wolfskin_file,
)
from tannery.project.notifications import notify
from tannery.project.paths import is_folder
from tannery.project.project import Project

if TYPE_CHECKING:
    from tannery.character.list_build import ListBuild
    from tannery.wolfskin import Solution


_Command = TypeVar("_Command", bound=Callable[..., None])


def build_options(command: _Command) -> _Command:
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
@build_options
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
            clips=typed_clips(clips),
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
    character = assemble(dna, _solved(project, dna), typed_clips(clips), morphs=morphs, hiding=not no_hiding)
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

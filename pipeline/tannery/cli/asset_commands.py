"""ingest, info and restore."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from tannery.cli.common import json_option, print_json, shown, typed_path
from tannery.project import history, notifications, paths
from tannery.project.files import require_file
from tannery.project.project import project_for


@click.command()
@click.argument("files", nargs=-1, required=True, type=typed_path)
@click.option("--to", "folder", required=True, type=typed_path, metavar="DIR", help="Where the assets go.")
@click.option("--overwrite", is_flag=True, help="Replace assets that exist and differ, keeping backups.")
@json_option
def ingest(files: tuple[Path, ...], folder: Path, overwrite: bool, as_json: bool) -> None:
    """Split .blend, .glb, .gltf, .fbx and .obj scenes into assets."""
    from tannery.assets.ingest import Ingest
    from tannery.project.source_control import one_command

    run = Ingest(folder, overwrite)
    files = tuple(dict.fromkeys(found for file in files for found in paths.matching(file)))
    with (
        notifications.listening(notifications.show_in_console),
        notifications.collected() as heard,
        one_command(),
    ):
        for number, file in enumerate(files, 1):
            click.echo(f"[{number}/{len(files)}] Reading {shown(file)}", err=True)
            run.add(file)
    if as_json:
        problems = [{"severity": item.level, "message": item.text} for item in heard]
        print_json({"written": run.written, "unchanged": run.unchanged, "problems": problems})
    else:
        for path in run.written:
            click.echo(shown(path))
        click.echo(f"{len(run.written)} written, {len(run.unchanged)} already up to date.")
    raise SystemExit(int(any(item.level == "error" for item in heard)))


@click.command()
@click.argument("file", type=typed_path)
@json_option
def info(file: Path, as_json: bool) -> None:
    """Describe an asset, or any .glb or .gltf file."""
    from tannery.assets.description import describe, description_lines

    report = describe(file, project_for(file))
    if as_json:
        print_json(report)
        return
    click.echo("\n".join(description_lines(report)))
    for warning in report["warnings"]:
        notifications.notify("warning", f"{file}: {warning}.")


@click.command()
@click.argument("file", type=typed_path)
@click.argument("number", type=click.IntRange(min=1), required=False)
@json_option
def restore(file: Path, number: int | None, as_json: bool) -> None:
    """List a file's backups and recovery files, or put back version NUMBER."""
    from tannery.tiles.restoring import restore_file

    project = project_for(file)
    versions = list(enumerate(history.saved_versions(project, file), 1))
    if not versions:
        require_file(file, sys.maxsize)
    if number:
        version = history.choose_version(project, file, number)
        restore_file(project, version)
        if as_json:
            print_json({"restored": file, "from": version.path})
        else:
            click.echo(f"Restored {shown(file)}. Whatever else it held is now a backup.")
        return
    if as_json:
        print_json(
            [
                {"number": n, "kind": saved.kind, "time": saved.time.isoformat(), "path": saved.path}
                for n, saved in versions
            ]
        )
        return
    lines = [
        f"{n:3}  {saved.time.astimezone():%Y-%m-%d %H:%M:%S}  {saved.kind:8}  {shown(saved.path)}"
        for n, saved in versions
    ]
    click.echo("\n".join(lines) or f"{shown(file)} has no saved versions.")

"""Making items from meshes, and moving files with what refers to them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file
from tannery.project.notifications import notify
from tannery.project.paths import matching
from tannery.project.plurals import counted
from tannery.project.project import require_project

if TYPE_CHECKING:
    from tannery.wolfskin.guessing import Guesses

_dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")


def _at(file: Path, place: int | str) -> str:
    return f"{shown(file)}:{place}" if isinstance(place, int) else f"{shown(file)} ({place})"


def _print_guesses(guesses: Guesses, dry_run: bool) -> None:
    for item in guesses.items:
        click.echo(f"{'add to' if item.exists else 'new'} {shown(item.path)}: {item.slot}, as {item.reason}")
        for version in item.versions:
            click.echo(f"    {version.mesh.name}  {' '.join(version.tags)}".rstrip())
        for slot, part in item.equips.items():
            click.echo(f"    {slot} = {part.name}")
    for entry in guesses.unplaced:
        click.echo(f"not placed {shown(entry.mesh)}: {entry.cause}. {entry.fix}")
    extended = sum(item.exists for item in guesses.items)
    click.echo(
        f"{'Would make' if dry_run else 'Made'} {counted(len(guesses.items) - extended, 'item')} "
        f"and {'add' if dry_run else 'added'} to {extended:,}; "
        f"{counted(len(guesses.placed), 'mesh', 'meshes')} had one already, "
        f"{len(guesses.unplaced):,} not placed."
    )


@click.command("make-items")
@click.argument("paths", nargs=-1, required=True, type=typed_path)
@click.option("--config", type=typed_path, metavar="FILE", help="Use this config, rather than guess one.")
@click.option("--slot", metavar="NAME", help="Use this slot, rather than guess one.")
@click.option("--to", "folder", type=typed_path, metavar="DIR", help="Put new items in DIR/SLOT.")
@click.option("--as-one", is_flag=True, help="Make one item of a slot's meshes, whatever their names.")
@_dry_run_option
@json_option
def make_items(
    paths: tuple[Path, ...],
    config: Path | None,
    slot: str | None,
    folder: Path | None,
    as_one: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Turn meshes, or folders of them, into items by the configs' hints."""
    from dataclasses import asdict

    from tannery.character.item_making import propose_for_assets
    from tannery.wolfskin import Library
    from tannery.wolfskin.guessing import apply_proposals

    chosen = [found for path in paths for found in matching(path)]
    library = Library(require_project(chosen[0]))
    config = config and wolfskin_file(config, "a config")[1]
    guesses = propose_for_assets(
        library, chosen, config=config, slot=slot, folder=folder, as_one=as_one, track=with_progress
    )
    for warning in guesses.warnings:
        notify("warning", warning)
    written = [] if dry_run else apply_proposals(library, guesses.items, with_progress)
    if as_json:
        print_json(
            {
                "items": [asdict(item) for item in guesses.items],
                "unplaced": [asdict(entry) for entry in guesses.unplaced],
                "placed": [{"mesh": mesh, "item": item} for mesh, item in guesses.placed.items()],
                "written": written,
            }
        )
    else:
        _print_guesses(guesses, dry_run)
    if not guesses.items and not guesses.placed:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("source", type=typed_path)
@click.argument("target")
@_dry_run_option
@json_option
def move(source: Path, target: str, dry_run: bool, as_json: bool) -> None:
    """Rename or move a file or folder, and update whatever refers to it."""
    from tannery import references

    # Not resolved, which would lose a change of letter case and a closing slash.
    start, rest = (Path.home(), target[2:]) if target.startswith(("~/", "~\\")) else (typed_path("."), target)
    typed = rest if not target.strip() or Path(rest.replace("\\", "/")).anchor else f"{start}/{rest}"
    plan = references.move(require_project(source), source, typed, dry_run=dry_run, track=with_progress)
    for warning in plan.warnings:
        notify("warning", warning)
    changes = [(link.file if dry_run else plan.after(link.file), link) for link in plan.changes]
    if as_json:
        print_json(
            {
                "moved": [{"from": file, "to": plan.after(file)} for file in plan.files],
                "updated": [
                    {"file": file, "place": link.place, "from": link.written, "to": link.rewritten}
                    for file, link in changes
                ],
                "dry_run": dry_run,
            }
        )
        return
    for file, link in changes:
        click.echo(f"{_at(file, link.place)}: {link.written} -> {link.rewritten}")
    click.echo(
        f"{'Would move' if dry_run else 'Moved'} {shown(plan.source)} to {shown(plan.target)}, and "
        f"{'update' if dry_run else 'updated'} {counted(len(changes), 'link')} "
        f"in {counted(len(plan.edits), 'file')}."
    )


@click.command("where-used")
@click.argument("path", type=typed_path)
@click.option("--indirect", is_flag=True, help="Also what uses those files, up to DNAs and lists.")
@json_option
def where_used(path: Path, indirect: bool, as_json: bool) -> None:
    """List the files that refer to a file or folder."""
    from dataclasses import asdict

    from tannery import references

    uses = references.where_used(require_project(path), path, indirect=indirect, track=with_progress)
    if as_json:
        print_json({"uses": [asdict(use) for use in uses]})
        return
    for use in uses:
        through = "" if use.used == path else f"  {'through' if use.depth > 1 else 'uses'} {shown(use.used)}"
        click.echo(_at(use.file, use.place) + through)
    users = len({use.file for use in uses})
    click.echo(f"{shown(path)} is used by {counted(users, 'file') if users else 'nothing in the project'}.")

"""Items from meshes, and moving files with what refers to them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.assets.following import following_move
from tannery.character.item_making import propose_for_assets
from tannery.console.session import current_scene, library_for, resolve_path, resolve_paths, selected_assets
from tannery.dcc_helpers import host_is_running
from tannery.project.moves import undo_interrupted
from tannery.project.notifications import notify
from tannery.project.paths import PathLike
from tannery.wolfskin.guessing import Guesses, apply_proposals

if TYPE_CHECKING:
    from tannery.references import MovePlan, Use


def make_items(
    paths: PathLike | Iterable[PathLike] | None = None,
    *,
    config: PathLike | None = None,
    slot: str | None = None,
    folder: PathLike | None = None,
    as_one: bool = False,
    dry_run: bool = False,
) -> Guesses:
    """Turns the selected meshes, or these files and folders, into items by the configs' hints.

    With `as_one`, a slot's meshes make one item whatever their names. Returns the guesses.
    """
    chosen = _selected_files() if paths is None else resolve_paths(paths)
    if not chosen:
        return Guesses()
    library = library_for(chosen[0])
    guesses = propose_for_assets(
        library,
        chosen,
        config=None if config is None else resolve_path(config),
        slot=slot,
        folder=None if folder is None else resolve_path(folder, existing=False),
        as_one=as_one,
    )
    for warning in guesses.warnings:
        notify("warning", warning)
    for entry in guesses.unplaced:
        notify("warning", f"{entry.mesh} is not placed: {entry.cause}. {entry.fix}")
    if not dry_run:
        written = apply_proposals(library, guesses.items)
        notify(
            "info", f"Saved {', '.join(path.name for path in written)}." if written else "No item changed."
        )
    return guesses


def move_file(source: PathLike, target: PathLike, *, dry_run: bool = False) -> MovePlan:
    """Renames or moves a file or folder, and updates whatever refers to it, the open scene included."""
    from tannery import references

    path = resolve_path(source)
    project = library_for(path).project
    if dry_run:
        return references.move(project, path, target, dry_run=True)
    undo_interrupted(project)
    return carry_out(references.plan_move(project, path, target))


def carry_out(plan: MovePlan) -> MovePlan:
    from tannery import references

    if host_is_running():
        with following_move(current_scene(), plan.after, plan.edits.keys()):
            references.apply_move(plan)
    else:
        references.apply_move(plan)
    for warning in plan.warnings:
        notify("warning", warning)
    name, target = plan.source.name, plan.project.relative(plan.target)
    notify("info", f"Moved {name} to {target}. Files updated: {len(plan.edits)}.")
    return plan


def where_used(path: PathLike, *, indirect: bool = False) -> list[Use]:
    """Each use has a `file` and a `place`. With `indirect`, the users' users follow, up to DNAs and lists."""
    from tannery import references

    resolved = resolve_path(path)
    return references.where_used(library_for(resolved).project, resolved, indirect=indirect)


def _selected_files() -> list[Path]:
    assets = [asset for asset in selected_assets(current_scene()) if asset.pieces]
    for asset in (asset for asset in assets if not asset.path):
        notify("warning", f"'{asset.name}' has no file yet, so it is left out. Export it first.")
    return [asset.path for asset in assets if asset.path]

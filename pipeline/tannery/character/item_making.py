"""Proposes items for files and folders of assets, among which only those with a mesh count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.storing import assets_in
from tannery.errors import TanneryError
from tannery.gamex.links import read_tree
from tannery.project.files import require_file
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import Library
from tannery.wolfskin.guessing import Guesses, Unplaced, propose_items


def propose_for_assets(
    library: Library,
    paths: Sequence[Path],
    *,
    config: Path | None = None,
    slot: str | None = None,
    folder: Path | None = None,
    as_one: bool = False,
    track: Track = untracked,
) -> Guesses:
    """Skeletons and clips in a folder are passed over. The rest is as for `propose_items`."""
    named = {path for path in paths if not path.is_dir()}
    for path in named:
        require_file(path, gamex.MAX_FILE_BYTES)
    meshes, refused = [], []
    for file in track(list(dict.fromkeys(file for path in paths for file in assets_in(path))), "Reading"):
        try:
            if not gamex.is_gamex_name(file):
                raise TanneryError("it is not a Gamex asset", fix="Run 'tannery ingest' on it first.")
            if read_tree(file).get("meshes"):
                meshes.append(file)
            elif file in named:
                raise TanneryError("it holds no mesh", fix="Skeletons and clips need no item.")
        except TanneryError as error:
            refused.append(Unplaced(file, error.cause, error.fix or ""))
    if not meshes and not refused:
        fix = "Name a folder that 'tannery ingest' or an export has filled."
        raise TanneryError("there is no mesh asset here", paths[0] if paths else None, fix=fix)
    found = propose_items(
        library, meshes, config=config, slot=slot, folder=folder, as_one=as_one, insist=named
    )
    return replace(found, unplaced=(*refused, *found.unplaced))

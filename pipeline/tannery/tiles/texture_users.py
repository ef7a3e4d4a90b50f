"""Who shares a texture. A copy of a voxel asset has its own mesh, which fits only the picture as it is."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from pathlib import Path

from tannery import gamex
from tannery.assets.storing import assets_in
from tannery.errors import TanneryError
from tannery.project.project import Project, project_folder
from tannery.references.asset_links import asset_links
from tannery.references.links import Relocation


def texture_users(project: Project, folder: Path) -> dict[Path, set[Path]]:
    """The assets that link to any file. Outside a project, only those of `folder` itself."""
    if project_folder(folder):
        assets = assets_in(project.root)
    else:
        assets = [file for file in folder.glob("*") if gamex.is_gamex_name(file)]
    users, relocation = defaultdict(set), Relocation(project)
    for asset in assets:
        with contextlib.suppress(TanneryError):
            for link in asset_links(asset, relocation).links:
                users[link.target].add(asset)
    return users

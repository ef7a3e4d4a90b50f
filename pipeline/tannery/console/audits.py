"""Auditing at the console."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any

from tannery.console.session import library_for, resolve_path, resolve_paths
from tannery.project.paths import PathLike


def audit(
    path: PathLike,
    *,
    clips: PathLike | Iterable[PathLike] = (),
    report: PathLike | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Finds where a list's or a DNA's parts show through each other. `report` is an HTML file to write."""
    from tannery.animation.rehearsal import playable
    from tannery.assets.storing import clip_files
    from tannery.character.audit import running
    from tannery.character.audit.report import write_report

    file = resolve_path(path)
    library = library_for(file)
    rig = functools.cache(lambda: running.rig_file(library, file))
    played = [playable(clip, rig) for clip in clip_files(resolve_paths(clips), (".bvh",))]
    done = running.audit(library, file, played)
    if report is not None:
        write_report(library.project, done, resolve_path(report), overwrite)
    return done.to_json()

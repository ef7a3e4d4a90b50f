"""A host's end of the live link. Hosts import it as they start, so the pipeline loads only on request."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.link.listener import SWITCH_VARIABLE, Listener, is_forbidden
from tannery.link.protocol import Refused
from tannery.link.requests import OpenRequest
from tannery.project.notifications import notify

if TYPE_CHECKING:
    from tannery.character.loading import Prepared
    from tannery.wolfskin import Solution

_TITLES = {"blender": "Blender", "maya": "Maya", "max": "3ds Max"}

listener: Listener | None = None


def serve_link(seconds: float | None = None) -> list[Path] | None:
    """For a host with no window: waits for one "Open in Host", and returns the files that it opened.

    It returns None if nothing came in time. From the first call on, the Stage lists this host.
    """
    from tannery.dcc_helpers import current_host

    title = f"{_TITLES[current_host().name]} (no window)"
    return listen(title).serve(open_requested, math.inf if seconds is None else seconds)


def listen(title: str, wake: Callable[[], object] = bool) -> Listener:
    global listener
    if is_forbidden():
        raise TanneryError(f"the live link is turned off by {SWITCH_VARIABLE}", fix="Unset that variable.")
    listener = listener or Listener("host", title, project_root, wake)
    return listener


def stop_listening() -> None:
    global listener
    if listener:
        listener.stop()
    listener = None


def project_root() -> Path | None:
    """From any thread. The session is not imported for this, and may be in the middle of its import."""
    current_project = getattr(sys.modules.get("tannery.console.session"), "current_project", None)
    project = current_project and current_project()
    return project.root if project else None


def dna_to_load(request: OpenRequest) -> Path | None:
    files = request.files_in(project_root())
    if any(file.name.lower().endswith(".list.wsk") for file in files):
        raise Refused("path", "a host cannot open a list", "Send one of its DNAs.")
    return next((file for file in files if file.name.lower().endswith(".item.wsk")), None)


def open_requested(request: OpenRequest, dressed: tuple[Solution, Prepared] | None = None) -> list[Path]:
    """Assets are imported and a DNA is loaded, both of which keep what has unexported edits."""
    from tannery import gamex
    from tannery.character.loading import load_solution
    from tannery.console import assets, session
    from tannery.dcc_helpers import current_host

    dna, files = dna_to_load(request), request.files_in(project_root())
    meshes = [file for file in files if gamex.is_gamex_name(file)]
    opened: list[Path] = []
    with current_host().one_step("Open in Host"):
        if dna:
            if len(files) > len(meshes) + 1:
                notify("warning", f"A scene holds one character at a time, so only {dna.name} is loaded.")
            solution, prepared = dressed or (session.library_for(dna).solve(dna), None)
            for warning in solution.warnings:
                notify("warning", warning)
            opened += [dna, *load_solution(session.current_scene(), solution, prepared=prepared)]
        if meshes:
            opened += assets.import_assets(meshes)
    return list(dict.fromkeys(opened))


def files_for_the_stage() -> list[Path]:
    """The selected assets' files. The loaded DNA stands for its parts, and for an empty selection."""
    from tannery.assets import capture
    from tannery.character import loading
    from tannery.console.session import current_scene

    scene = current_scene()
    dna, parts = loading.loaded_character(scene)
    selected = scene.assets_of(scene.host.selection())
    # A skeleton comes along with whatever is bound to it.
    bound = {asset.skeleton for asset in (selected or parts) + parts if asset.pieces}
    selected = [asset for asset in selected if asset.pieces or asset.skeleton not in bound]
    shown = [asset for asset in selected if asset not in parts]
    files = [dna] if dna and (not selected or shown != selected) else []
    if not files and not shown:
        raise TanneryError("there is nothing to show", fix="Select an asset, or load a DNA.")
    for asset in [*(parts if files else ()), *shown]:
        if not asset.path:
            notify("warning", f"'{asset.name}' has no file yet, so the Stage cannot show it. Export it.")
        elif capture.is_modified(scene, asset):
            notify(
                "warning", f"The Stage shows '{asset.name}' as its file has it. Export it to see your edits."
            )
    return files + [asset.path for asset in shown if asset.path]

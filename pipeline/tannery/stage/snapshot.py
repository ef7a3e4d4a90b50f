"""A picture of the Stage, with no window and no Qt."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import PIL.Image

from tannery.errors import TanneryError, suggest
from tannery.project import history
from tannery.project.notifications import notify
from tannery.project.project import find_project, project_for
from tannery.project.tracking import Track, untracked
from tannery.stage.view import View
from tannery.stage.world import World
from tannery.wolfskin import Library

# Pictures up to this size are drawn twice as large and averaged down, for smooth edges.
_LARGEST_DOUBLED = 2048
_OVER_ROWS = 28.0  # degrees of elevation, from which the back rows show


class Backdrop(NamedTuple):
    path: Path
    arrange: Callable[[View], None]  # gives the view its scenery, and places the camera and the actors


def write_snapshot(
    files: Sequence[Path],
    output: Path,
    size: tuple[int, int],
    *,
    clip: str | None = None,
    time: float = 0.0,
    overwrite: bool = False,
    track: Track = untracked,
    backdrop: Backdrop | None = None,
) -> list[TanneryError]:
    """Gives what had to be left out, which has been told of. Raises if that is everything."""
    if output.suffix.lower() != ".png":
        raise TanneryError("a snapshot is a PNG", output, fix="End its name in .png.")
    project = find_project(backdrop.path if backdrop else files[0]) or project_for(output)
    world = World(Library(project))
    view, failures = View(world, size=size), list[TanneryError]()
    for path in files:
        try:
            world.add(prepared := world.prepare(path, track))
            failures += prepared.errors
        except TanneryError as error:
            if path is files[-1] and not (world.actors or backdrop):
                raise
            notify("error", error)
            failures.append(error)
    if clip is not None:
        _play(world, clip, time)
    if len({actor.position[2] for actor in world.actors}) > 1:
        view.camera.elevation = _OVER_ROWS
    view.frame()
    if backdrop:
        backdrop.arrange(view)
    history.save_generated(project, {output: png_of(view)}, overwrite)
    return failures


def png_of(view: View) -> bytes:
    scale = 2 if max(view.size) <= _LARGEST_DOUBLED else 1
    view.resize(view.size, scale)
    PIL.Image.fromarray(view.picture()[..., :3]).reduce(scale).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def _play(world: World, clip: str, time: float) -> None:
    """On everyone who has it. Past its end, it holds."""
    known = dict.fromkeys(name for actor in world.actors for name in actor.clips)
    if clip not in known:
        raise TanneryError(f"nothing on the Stage has a clip '{clip}'", fix=suggest(clip, known))
    for actor in world.actors:
        if clip in actor.clips:
            actor.play(clip, loop=False)
            actor.advance(time)

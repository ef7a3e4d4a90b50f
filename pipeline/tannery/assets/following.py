"""Has the open scene follow files that are moved, so that no export brings an old name back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tannery.assets import capture
from tannery.assets.records import Record
from tannery.assets.refreshing import show_files
from tannery.assets.scene import Scene
from tannery.errors import TanneryError
from tannery.project import paths


@contextmanager
def following_move(scene: Scene, after: Callable[[Path], Path], edited: Collection[Path]) -> Iterator[None]:
    """Around the move. Raises first if something with unexported edits would have to be imported again."""
    # A texture that moves along with its asset leaves that file as it is, but the host holds its whole path.
    textures = {
        (record.path, file)
        for record in scene.records.values()
        for name in record.textures.keys() - record.own_textures
        if after(file := paths.resolve(name, record.path.parent)).parts != file.parts
    }
    stale = {*edited, *(asset for asset, _ in textures)}
    for path in with_unexported_edits(scene, lambda file: file in stale):
        cause = "nothing is moved, because this file has to follow and the scene's copy has unexported edits"
        raise TanneryError(cause, path, fix="Export it first.")
    yield
    records = {node: _moved(record, after) for node, record in scene.records.items()}
    if changed := {node: record for node, record in records.items() if record != scene.records[node]}:
        with scene.host.transaction("Follow Moved Files"):
            scene.remember(changed)
    if stale:
        show_files(scene, {after(path) for path in (*edited, *(file for _, file in textures))})


def with_unexported_edits(scene: Scene, is_chosen: Callable[[Path], bool]) -> Iterator[Path]:
    for asset in scene.recorded_assets():
        path = scene.path_of(asset.nodes[0])
        if path and is_chosen(path) and capture.is_modified(scene, asset):
            yield path
    for node, record in scene.records.items():
        if clips := {name: clip.path for name, clip in record.clips.items() if is_chosen(clip.path)}:
            yield from (clips[name] for name in capture.modified_clips(scene, node) if name in clips)


def _moved(record: Record, after: Callable[[Path], Path]) -> Record:
    def texture(name: str) -> str:
        return paths.relative(after(paths.resolve(name, record.path.parent)), after(record.path).parent)

    return replace(
        record,
        path=after(record.path),
        textures={texture(name): digest for name, digest in record.textures.items()},
        own_textures=[texture(name) for name in record.own_textures],
        clips={name: _moved(clip, after) for name, clip in record.clips.items()},
    )

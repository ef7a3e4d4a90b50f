"""A Gamex file's links: its skeleton, its textures and, by name, its shaders."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery.errors import TanneryError
from tannery.gamex import spec
from tannery.gamex.container import RESTORE_FIX
from tannery.gamex.links import linking_objects, plain_path, read_tree, uri_of, with_tree
from tannery.model import Json
from tannery.project.paths import fold
from tannery.references.links import CannotFollow, Link, Linked, Relocation


def asset_links(file: Path, relocation: Relocation) -> Linked:
    def content() -> bytes:
        # Read again, since the JSON of a whole project would fill memory.
        tree = read_tree(file)
        _relink(file, tree, relocation)
        return with_tree(file, tree)

    return Linked(_relink(file, read_tree(file), relocation), content)


def _relink(file: Path, tree: Json, relocation: Relocation) -> list[Link]:
    """Changes `tree`."""
    try:
        if (version := spec.source_of(tree).get("version", 1)) > spec.VERSION:
            cause = f"the file has Gamex version {version}, and this Tannery reads up to {spec.VERSION}"
            raise TanneryError(cause, file, fix="Update Tannery.")
        links = [*_files(file, tree, relocation), *_shaders(file, tree, relocation)]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise TanneryError(f"the file is corrupt: {error}", file, "JSON", RESTORE_FIX) from error
    # glTF's list of images repeats what the materials say.
    described = {(link.target, link.written) for link in links if link.place != "images"}
    return [link for link in links if link.place != "images" or (link.target, link.written) not in described]


def _files(file: Path, tree: Json, relocation: Relocation) -> Iterator[Link]:
    base = relocation.beside(file)
    for place, item in linking_objects(tree):
        written = item["uri"]
        target = relocation.resolve(plain_path(written), base.before)
        moved = relocation.after(target)
        if relocation.changes(target, base):
            item["uri"] = uri_of(moved, base.after)
            if item.get("name") in (target.name, target.stem):
                item["name"] = moved.name if item["name"] == target.name else moved.stem
        yield Link(file, place, target, written, item["uri"])


def _shaders(file: Path, tree: Json, relocation: Relocation) -> Iterator[Link]:
    for material in tree.get("materials", []):
        source, place = spec.source_of(material), f"material '{material.get('name', '')}', shader"
        if not (written := source.get("shader")) or not (target := relocation.shaders.get(fold(written))):
            continue
        moved = relocation.after(target)
        if not any(fold(str(folder)) == fold(str(relocation.shader_folder)) for folder in moved.parents):
            cause = f"its shader '{written}' would no longer be found"
            raise CannotFollow(cause, file, place, f"Keep it within {relocation.shader_folder}.")
        if moved.stem != target.stem:
            source["shader"] = moved.stem
        yield Link(file, place, target, written, source["shader"])

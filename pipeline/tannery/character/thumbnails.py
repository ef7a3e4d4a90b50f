"""What an item or a DNA looks like, as a PNG."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image as Pillow
from PIL.PngImagePlugin import PngInfo

from tannery import gamex
from tannery.character.drawing import draw_meshes, draw_swatches
from tannery.errors import TanneryError
from tannery.model import Image
from tannery.project.files import digest
from tannery.project.history import write_state
from tannery.project.project import STATE_FOLDER
from tannery.wolfskin import Color, Library, Override, Solution, SolvedMesh, TieError, Value
from tannery.wolfskin.blending import solved_layer
from tannery.wolfskin.item import Version

SIZE = 96
_KEY = "tannery 1"


@dataclass(frozen=True)
class Subject:
    """All that a picture depends on, but for the content of the files that it names."""

    meshes: tuple[SolvedMesh, ...] = ()
    values: tuple[Value, ...] = ()

    def key(self, textures: str = "") -> str:
        """It changes with any file that this names, or that is on a line of `textures`."""
        values = [*self.values, *(each.value for mesh in self.meshes for each in mesh.overrides)]
        values += [
            file for mesh in self.meshes for each in mesh.layers for file in (each.texture, each.mask) if file
        ]
        files = [*(mesh.path for mesh in self.meshes), *values, *map(Path, textures.splitlines())]
        statuses = (file.stat() for file in files if isinstance(file, Path) and file.exists())
        return digest(repr((self, [(status.st_mtime_ns, status.st_size) for status in statuses])).encode())

    def png(self, size: int, info: PngInfo | None = None) -> bytes | None:
        swatches = [
            Image.at(value) if isinstance(value, Path) else value
            for value in self.values
            if isinstance(value, Color | Path)
        ]
        if not (picture := draw_meshes(self.meshes, size) or draw_swatches(swatches, size)):
            return None
        picture.save(stream := io.BytesIO(), "PNG", pnginfo=info, compress_level=1)
        return stream.getvalue()


def version_subject(version: Version) -> Subject:
    overrides = tuple(
        Override(each.material, each.parameter, each.value, each.mesh, 0)
        for each in version.overrides
        if each.value is not None
    )
    layers = tuple(layer for each in version.layers if (layer := solved_layer(each, {})))
    meshes = (SolvedMesh("", version.mesh, overrides, layers=layers),) if version.mesh else ()
    return Subject(meshes, tuple(version.values.values()))


def solution_subject(solution: Solution) -> Subject:
    meshes = tuple(solution.meshes.values())
    if not meshes:
        # An outfit whose parts are not for the enums' defaults.
        firsts = (found[0].version for found in solution.trace.candidates.values() if found)
        meshes = tuple(mesh for version in firsts for mesh in version_subject(version).meshes)
    return Subject(meshes, tuple(solution.parameters.values()))


def item_subject(library: Library, path: Path) -> Subject:
    """An item's first version, or all that a DNA or an outfit shows."""
    if versions := library.item(path).versions:
        return version_subject(versions[0])
    try:
        return solution_subject(library.solve(path))
    except TieError as tie:
        return solution_subject(tie.solution)


def thumbnail(library: Library, path: Path) -> bytes | None:
    """Drawn once, and again when the item or a file that it shows has changed. None if it shows nothing."""
    subject, project = item_subject(library, path), library.project
    name = digest(os.fsencode(project.relative(path)))[:24]
    file = project.root / STATE_FOLDER / "thumbnails" / f"{name}.png"
    with suppress(OSError, ValueError, SyntaxError, KeyError), Pillow.open(file) as stored:
        if stored.info[_KEY] == subject.key(stored.info["textures"]):
            return file.read_bytes()
    images = (
        texture.image.path
        for mesh in subject.meshes
        for material in gamex.read(mesh.path).asset.materials()
        if (texture := material.textures.get("DiffuseTexture"))
    )
    info, textures = PngInfo(), "\n".join(str(image) for image in images if image)
    info.add_itxt("textures", textures)
    info.add_text(_KEY, subject.key(textures))
    if data := subject.png(SIZE, info):
        # A project that cannot be written to still has its thumbnails.
        with suppress(TanneryError):
            write_state(file, data)
    return data

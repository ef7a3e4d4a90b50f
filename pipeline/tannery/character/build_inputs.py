"""Everything that a built character depends on, as one fingerprint."""

from __future__ import annotations

import dataclasses
import functools
import importlib.metadata
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import Path

from tannery import gamex
from tannery.model import Material
from tannery.model.fingerprint import fingerprint
from tannery.project.files import file_digest
from tannery.project.project import Project
from tannery.shading.library import Shaders
from tannery.wolfskin import Override, Solution

_BUILDING_PACKAGES = ("assets", "character", "gamex", "geometry", "lods", "model", "shading")


class BuildInputs:
    """For one run: each file is read once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._digest = functools.cache(file_digest)
        self._linked = functools.cache(_linked_files)

    def fingerprint(self, solution: Solution, *options: object) -> str:
        """A path, wherever it stands, counts with its content and with that of the files it links to."""
        # Not the DNA's parameters: those that a mesh uses are in its overrides.
        inputs = [solution.meshes, solution.sliders, options]
        return fingerprint([code_version(), _described(inputs, self._content)])

    def _content(self, path: Path) -> object:
        files = [path, *(self._linked(path) if gamex.is_gamex_name(path) else ())]
        return [(self._project.relative(file), self._digest(file)) for file in files]


def named_files(value: object) -> list[Path]:
    """The paths that a fingerprint counts in a part of a solution, without the files that they link to."""
    found: list[Path] = []
    _described(value, found.append)
    return found


def _described(value: object, of_path: Callable[[Path], object]) -> object:
    if isinstance(value, Path):
        return of_path(value)
    if isinstance(value, Override):
        # Not where it was written: a comment above it changes nothing.
        return _described([value.material, value.parameter, value.value], of_path)
    if dataclasses.is_dataclass(value):
        return _described(
            [(part.name, getattr(value, part.name)) for part in dataclasses.fields(value)], of_path
        )
    if isinstance(value, Mapping):
        return _described(list(value.items()), of_path)
    if isinstance(value, Set):
        return sorted(fingerprint(_described(item, of_path)) for item in value)
    return [_described(item, of_path) for item in value] if isinstance(value, list | tuple) else value


@functools.cache
def code_version() -> list[str | None]:
    """With its code, since a studio that runs a checkout updates that without a new version."""
    try:
        version = importlib.metadata.version("tannery")
    except importlib.metadata.PackageNotFoundError:
        version = None
    package = Path(__file__).parents[1]
    code = sorted(path for name in _BUILDING_PACKAGES for path in (package / name).rglob("*.py"))
    return [version, *map(file_digest, code)]


def _linked_files(path: Path) -> list[Path]:
    asset, shaders = gamex.read(path).asset, Shaders(path)
    files = [file for material in asset.materials() for file in material_files(material, shaders)]
    return list(dict.fromkeys(filter(None, [asset.skeleton_path, *files])))


def material_files(material: Material, shaders: Shaders) -> Iterator[Path | None]:
    for texture in material.textures.values():
        yield from (image.path for image in (texture.image, texture.engine_image) if image)
    if material.shader and shaders.locate(material).shader_file:
        shader = shaders.get(material.shader)
        yield shader.path
        yield from (texel.source.file for texel in shader.texels())

"""Checks a project's assets, shaders and Wolfskin data, and that they fit one another."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tannery import gamex
from tannery.assets.file_cache import FileCache
from tannery.assets.validation import validate
from tannery.character.hotspots.checking import hotspot_problems
from tannery.character.overrides import override_problem
from tannery.character.picture_checking import config_picture_problems, item_picture_problems
from tannery.character.slider_checking import layer_problems, slider_problems
from tannery.character.subparts import faces_problem, unknown_joints
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Asset, Material
from tannery.project.paths import files_in, resolve
from tannery.project.project import PROJECT_FILE, Project, project_folder, project_for, require_project
from tannery.shading.binding import strays
from tannery.shading.checking import shader_problems
from tannery.shading.library import FOLDER, SUFFIX, Shaders
from tannery.wolfskin import Library, Problem, item_overrides
from tannery.wolfskin.range_checking import range_problems
from tannery.wolfskin.reader import CONFIG_TAG, GENERATOR_TAG, HOTSPOTS_SUFFIX, ITEM_TAG


def files_to_check(path: Path) -> list[Path]:
    """The project's settings come first, so that they are checked even if it holds nothing else."""
    root = project_folder(path)
    shaders = resolve(FOLDER, root) if root else path

    # Texture libraries bring MaterialX files of their own, which are not shaders.
    def is_ours(file: Path) -> bool:
        return file.suffix.lower() != SUFFIX or file == path or file.is_relative_to(shaders)

    return [
        *([root / PROJECT_FILE] if root else []),
        *filter(is_ours, files_in(path, (gamex.SUFFIX, ".wsk", SUFFIX, HOTSPOTS_SUFFIX))),
    ]


class Checker:
    def __init__(self) -> None:
        self._libraries: dict[Path, Library] = {}
        self._files = FileCache()
        self._project_at = functools.cache(project_for)
        self._materials_of = functools.cache(_materials)

    def check(self, path: Path, text: str | None = None) -> list[Problem]:
        """`text` stands in for the content of a Wolfskin file."""
        try:
            project = self._project_at(project_folder(path) or path.parent)
            if path.name.lower() == PROJECT_FILE and project_folder(path) == path.parent:
                return []
            if path.suffix.lower() == ".wsk":
                return list(self._check_wolfskin(path, project, text))
            if path.name.lower().endswith(HOTSPOTS_SUFFIX):
                return hotspot_problems(self._library(path, project), path, self._asset_or_none)
            if path.suffix.lower() == SUFFIX:
                return [Problem(*problem) for problem in shader_problems(path)]
            return list(_check_asset(self._files.read_bound(path), project))
        except Exception as error:
            return [Problem("error", as_tannery_error(error, path, "checked"))]

    def _library(self, path: Path, project: Project) -> Library:
        root = project.root
        if root not in self._libraries:
            self._libraries[root] = Library(project if project_folder(path) else require_project(path))
        return self._libraries[root]

    def _check_wolfskin(self, path: Path, project: Project, text: str | None) -> Iterator[Problem]:
        library = self._library(path, project)
        yield from library.check(path, text)
        for override in item_overrides(library, path, text):
            materials = self._materials_of(override.mesh)
            if materials is not None and (
                problem := override_problem(override.material, override.parameter, override.type, materials)
            ):
                yield Problem("error", TanneryError(problem[0], path, override.line, problem[1]))
        yield from self._check_subparts(library, path, text)
        yield from self._check_shaping(library, path, text)

    def _check_shaping(self, library: Library, path: Path, text: str | None) -> Iterator[Problem]:
        """A file that cannot be read has been reported."""
        read = functools.cache(self._asset_or_none)
        with suppress(TanneryError):
            tag = library.snapshot(path, text).root(path).tag
            if tag == ITEM_TAG:
                yield from layer_problems(library.item(path, text), read)
                yield from item_picture_problems(library.item(path, text))
            elif tag == GENERATOR_TAG:
                yield from range_problems(library, path, text)
            elif tag == CONFIG_TAG and library.config(path, text).sliders:
                yield from config_picture_problems(library.config(path, text))
                yield from range_problems(library, path, text)
                yield from dict.fromkeys(slider_problems(library.catalog(path, text), read))

    def _asset_or_none(self, path: Path) -> Asset | None:
        try:
            return self._files.read_bound(path).asset
        except TanneryError:
            return None

    def _check_subparts(self, library: Library, path: Path, text: str | None) -> Iterator[Problem]:
        """A config, an unreadable item and an unreadable mesh have none to check."""
        try:
            versions = library.item(path, text).versions
        except TanneryError:
            return
        for version in (version for version in versions if version.subparts):
            try:
                asset = version.mesh and self._files.read_bound(version.mesh).asset
            except TanneryError:
                continue
            for subpart in version.subparts:
                if asset and (problem := faces_problem(asset, subpart.faces)):
                    cause = f"the subpart in the region '{subpart.region}' matches no face: {problem[0]}"
                    yield Problem("error", TanneryError(cause, path, subpart.line, problem[1]))
                elif asset and asset.skeleton:
                    for cause, fix in unknown_joints(asset.skeleton, subpart.faces):
                        cause = f"in the region '{subpart.region}', {cause}"
                        yield Problem("warning", TanneryError(cause, path, subpart.line, fix))


def _materials(path: Path) -> list[Material] | None:
    """None for a file that cannot be read, which is a problem of its own."""
    try:
        return list(map(Shaders(path).locate, gamex.read(path).asset.materials()))
    except TanneryError:
        return None


def _check_asset(file: gamex.AssetFile, project: Project) -> Iterator[Problem]:
    path = file.path
    for text in file.notes:
        yield Problem("warning", TanneryError(text, path))
    for finding in validate(file.asset, project.settings):
        yield Problem("error" if finding.severity == "error" else "warning", TanneryError(str(finding), path))
    shaders = Shaders(path)
    for material in (material for material in file.asset.materials() if material.shader):
        if fault := shaders.fault(material, path):
            yield Problem("error", fault)
            continue
        for cause, fix in strays(shaders.locate(material)):
            fix += " Assigning the shader again drops the value."
            yield Problem("warning", TanneryError(cause, path, f"material '{material.name}'", fix))

"""The files that a character, a list or an asset is made from, whether or not they are there."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tannery import gamex
from tannery.character.build_inputs import named_files
from tannery.errors import TanneryError
from tannery.gamex import spec
from tannery.gamex.links import read_tree
from tannery.project import paths
from tannery.references.asset_links import asset_links
from tannery.references.links import Relocation
from tannery.references.xml_links import shader_links, wolfskin_links
from tannery.shading import library as shaders
from tannery.wolfskin import Library, Solution
from tannery.wolfskin.catalog import SUFFIX as WOLFSKIN_SUFFIX
from tannery.wolfskin.list_reader import read_list


@dataclass(frozen=True)
class Needs:
    files: frozenset[Path] = frozenset()
    optional: frozenset[Path] = frozenset()  # they count if they come or go, but nothing breaks without them
    folders: frozenset[Path] = frozenset()  # every asset in them counts

    def __or__(self, other: Needs) -> Needs:
        return Needs(self.files | other.files, self.optional | other.optional, self.folders | other.folders)

    @functools.cached_property
    def paths(self) -> frozenset[Path]:
        return self.files | self.optional | self.folders

    @functools.cached_property
    def keys(self) -> frozenset[str]:
        """With the folders above, since a folder that moves is reported without its files."""
        return frozenset(key for path in self.paths for key in _keys(path))

    def is_touched(self, changes: Changes) -> bool:
        if not self.keys.isdisjoint(changes.keys):
            return True
        return any(_keys(folder)[0] in changes.asset_folders for folder in self.folders)


@dataclass(frozen=True)
class Changes:
    keys: frozenset[str] = frozenset()
    asset_folders: frozenset[str] = frozenset()  # those above an asset or a folder that changed

    def has(self, path: Path) -> bool:
        return _keys(path)[0] in self.keys


class Dependencies:
    """Reads only what is asked about, never the whole project. Links are kept until they are `changed`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._shader_folder = library.project.root / shaders.FOLDER
        self._links: dict[Path, Needs] = {}

    def changed(self, changed: Collection[Path]) -> Changes:
        if not changed:
            return Changes()
        keys = {paths.fold(str(path)) for path in changed}
        for path in changed:
            # A shader is found by its name, anywhere in its folder.
            if _keys(self._shader_folder)[0] in _keys(path):
                files = paths.files_in(path, (shaders.SUFFIX,))
                keys.update(_keys(self._shader_folder / file.name)[0] for file in files)
        holders = (path for path in changed if gamex.is_gamex_name(path) or not path.suffix)
        changes = Changes(frozenset(keys), frozenset(key for path in holders for key in _keys(path)[1:]))
        self._links = {path: links for path, links in self._links.items() if not links.is_touched(changes)}
        return changes

    def of(self, path: Path, morphs: Collection[str] | None = ()) -> Needs:
        """An asset, an item or a DNA. One that cannot be solved may be mended by any file it leads to."""
        if path.name.lower().endswith(WOLFSKIN_SUFFIX):
            with contextlib.suppress(TanneryError):
                return self.of_solution(self._library.solve(path), morphs)
        return self.of_files([path])

    def of_solution(self, solution: Solution, morphs: Collection[str] | None = ()) -> Needs:
        """A slider that does nothing needs no map, unless it is among `morphs`. None stands for all."""
        acting = [
            modifier
            for name, slider in solution.sliders.items()
            for modifier in slider.modifiers
            if morphs is None or name in morphs or modifier.weight(slider.value)
        ]
        return self.of_files(named_files([solution.meshes, acting])) | Needs(frozenset(solution.sources))

    def of_list(self, path: Path) -> Needs:
        """What decides who is in it. Each of its DNAs has needs of its own."""
        try:
            return Needs(frozenset({path, read_list(self._library, path).config.path}))
        except TanneryError:
            links = self._direct(path)
            return Needs(frozenset({path}), links.files)

    def of_files(self, files: Iterable[Path]) -> Needs:
        """With all that they link to, however indirectly."""
        found, waiting = set[Path](), list(files)
        optional = set[Path]()
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                links = self._direct(path)
                waiting += links.files
                optional |= links.optional
        return Needs(frozenset(found), frozenset(optional))

    def _direct(self, path: Path) -> Needs:
        if path not in self._links:
            links = Needs()
            # A file that cannot be read has to change before its links matter.
            with contextlib.suppress(TanneryError):
                links = self._read(path)
            self._links[path] = replace(links, files=links.files | {path})
        return self._links[path]

    def _read(self, path: Path) -> Needs:
        here, name = Relocation(self._library.project), path.name.lower()
        readers = {gamex.SUFFIX: asset_links, WOLFSKIN_SUFFIX: wolfskin_links, shaders.SUFFIX: shader_links}
        if not (reader := next((one for ending, one in readers.items() if name.endswith(ending)), None)):
            return Needs()
        files = frozenset(link.target for link in reader(path, here).links)
        materials = read_tree(path).get("materials", []) if reader is asset_links else []
        # A shader of that name may yet be made, in place of a missing or a built-in one.
        names = filter(None, (spec.source_of(material).get("shader") for material in materials))
        return Needs(files, frozenset(self._shader_folder / f"{name}{shaders.SUFFIX}" for name in names))


@functools.lru_cache(maxsize=1 << 14)
def _keys(path: Path) -> tuple[str, ...]:
    """Its own first. Equal for spellings that Windows or macOS would take for the same file."""
    return tuple(paths.fold(str(each)) for each in (path, *path.parents))

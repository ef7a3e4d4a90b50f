"""Digests of this peer's files for what is on stage. It knows nothing of the room, and runs off its lock."""

from __future__ import annotations

import contextlib
import hashlib
import re
import stat
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError
from tannery.link.dependencies import Dependencies
from tannery.project.files import decode_text, file_digest, read_bytes
from tannery.project.paths import fold
from tannery.project.project import Project
from tannery.rooms.review.dna_edits import ITEM_ENDINGS, Setting, apply_edits
from tannery.rooms.review.shared_paths import is_safe, locate
from tannery.shading import library as shaders
from tannery.wolfskin import ItemDocument, Library
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.listing import LIST_ENDING

MISSING = 0  # in place of a digest; also for a file that cannot be read
MAX_FILES = 20_000
_STAGE_ENDINGS = (".wsk", ".glb", ".gltf", ".bvh", ".fbx", ".blend")
_TEXT_ENDINGS = (".wsk", ".gltf", ".bvh", ".toml", shaders.SUFFIX)
_LONGEST_TEXT = 64 << 20
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
_QUOTED_PATH = re.compile(r'(?<==")[^"\n]{1,400}\.[A-Za-z]{3,4}(?=")')

_Signature = tuple[int, ...] | None


@dataclass(frozen=True)
class Scope:
    """What is on stage, by name; and by DNA, those of its edits that may bring other files in."""

    roots: tuple[str, ...] = ()
    edits: tuple[tuple[str, tuple[tuple[str, Setting], ...]], ...] = ()


class Scanner:
    """A scan in which nothing has changed costs one `stat` a file."""

    def __init__(self, project: Project) -> None:
        self.uses: dict[str, list[str]] = {}  # by folded name, the other files that each DNA is made from
        self._project = project
        self._library = Library(project)  # its own, since a library's cache is not for two threads
        self._dependencies = Dependencies(self._library)
        self._scope: Scope | None = None
        self._names: dict[Path, str] = {}
        self._signatures: dict[Path, _Signature] = {}
        self._digests: dict[Path, int] = {}
        self._used: dict[str, set[Path]] = {}

    def scan(self, scope: Scope) -> dict[str, int]:
        changed = [path for path, was in self._signatures.items() if self._has_changed(path, was)]
        for path in changed:
            del self._signatures[path]
            self._digests.pop(path, None)
        if changed or scope != self._scope:
            self._dependencies.changed(changed)
            self._scope, self._names = scope, self._needed(scope)
            self.uses = {
                dna: sorted(self._names[path] for path in files if path in self._names)
                for dna, files in self._used.items()
            }
        for path in self._names.keys() - self._digests.keys():
            self._signatures[path] = _signature(path)
            # One that is held by another program is tried again at the next scan.
            with contextlib.suppress(TanneryError):
                self._digests[path] = content_digest(path)
        return {name: self._digests.get(path, MISSING) for path, name in self._names.items()}

    def _has_changed(self, path: Path, was: _Signature) -> bool:
        """A missing file may arrive in another letter case."""
        return _signature(path if was else self._project.resolve(path)) != was

    def _needed(self, scope: Scope) -> dict[Path, str]:
        files: set[Path] = set()
        self._used = {}
        edits = {fold(name): dict(settings) for name, settings in scope.edits}
        for name in scope.roots:
            with contextlib.suppress(TanneryError):
                path = locate(self._project, name, _STAGE_ENDINGS)
                files.add(path)
                if fold(name).endswith(LIST_ENDING):
                    files |= self._dependencies.of_list(path).files
                    for entry in read_list(self._library, path).approved:
                        files |= self._of(entry.path, edits.get(fold(self._project.relative(entry.path))))
                else:
                    files |= self._of(path, edits.get(fold(name)))
        names = {path: self._project.relative(path) for path in sorted(files) if self._project.contains(path)}
        return dict([(path, name) for path, name in names.items() if is_safe(name)][:MAX_FILES])

    def _of(self, path: Path, edits: dict[str, Setting] | None) -> set[Path]:
        if not self._project.contains(path):
            return set()
        files = {path, *self._dependencies.of(path, None).files}
        for value in (edits or {}).values():
            with contextlib.suppress(TanneryError):
                files.add(locate(self._project, str(value), ITEM_ENDINGS))
        if edits:
            with contextlib.suppress(TanneryError):
                apply_edits(document := ItemDocument.open(self._library, path), edits)
                files |= self._dependencies.of_solution(document.solve(), None).files
        self._used[fold(self._project.relative(path))] = files - {path}
        return files


def content_digest(path: Path) -> int:
    """Alike for text that differs only in encoding, line ends, or how its accents and paths are spelled."""
    if not _signature(path):
        return MISSING
    if path.name.lower().endswith(_TEXT_ENDINGS):
        text = _DECLARATION.sub("", decode_text(read_bytes(path, _LONGEST_TEXT)))
        text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text)).strip()
        text = _QUOTED_PATH.sub(lambda found: fold(found[0]).replace("\\", "/"), text)
        digest: str | None = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    else:
        digest = file_digest(path)
    return int(digest[:12], 16) | 1 if digest else MISSING


def _signature(path: Path) -> _Signature:
    try:
        status = path.stat()
    except OSError:
        return None
    is_file = stat.S_ISREG(status.st_mode)
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if is_file else None

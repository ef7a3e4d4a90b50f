"""A Wolfskin file open for editing: checked changes to its text, and safe saving."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, TypeVar

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.files import digest, file_digest, read_bytes
from tannery.project.paths import PathLike
from tannery.project.project import Project
from tannery.wolfskin import xml_edit
from tannery.wolfskin.encoding import Encoding, decode
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import MAX_BYTES
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.reader import Reader
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node, parse_xml

_Document = TypeVar("_Document", bound="Document")
_Part = TypeVar("_Part")


class Document:
    """`text` is the whole state of the edits: keep it and assign it back to undo.

    An edit that would add an error to the file raises that error and changes nothing.
    """

    root_tag: ClassVar[str]

    def __init__(self, library: Library, path: Path, text: str) -> None:
        """A file that is not on disk yet. `open` reads one that is."""
        self.library = library
        self.path = path
        self.text = text
        self._encoding = Encoding()
        self._saved_text: str | None = None
        self._saved_data: bytes | None = None
        Reader(path).require_root(self._root(), self.root_tag)

    @classmethod
    def open(cls: type[_Document], library: Library, path: PathLike) -> _Document:
        resolved = library.project.resolve(path)
        data = read_bytes(resolved, MAX_BYTES)
        text, encoding = decode(data, resolved)
        document = cls(library, resolved, text)
        document._encoding, document._saved_text, document._saved_data = encoding, text, data
        return document

    @property
    def modified(self) -> bool:
        return self.text != self._saved_text

    @property
    def is_new(self) -> bool:
        return self._saved_data is None

    def changed_on_disk(self) -> bool:
        """Since it was read or saved. A new document's file has changed if it exists."""
        return file_digest(self.path) != (None if self._saved_data is None else digest(self._saved_data))

    def reload(self) -> None:
        """Drops the edits, unless the file cannot be read."""
        read = self.open(self.library, self.path)
        self.text, self._encoding = read.text, read._encoding
        self._saved_text, self._saved_data = read.text, read._saved_data

    def check(self) -> list[Problem]:
        """The problems that the file would have if it were saved now."""
        return self.library.check(self.path, self.text)

    def save(self, *, overwrite: bool = False) -> bool:
        """False if the file already held this. Edits that cannot be saved go to a recovery file."""
        data = self._data()
        try:
            if not overwrite:
                self._require_no_outside_change(data)
            written = history.save(self.library.project, self.path, data)
        except TanneryError as error:
            if not self.modified:
                raise
            recovery = history.save_recovery(self.library.project, self.path, lambda _folder: data)
            fix = f"{error.fix or ''} Your version is kept in {recovery}.".lstrip()
            raise TanneryError(error.cause, error.file, error.place, fix) from error
        self._saved_text, self._saved_data = self.text, data
        return written

    def append(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Unchecked: for an element that names a file which is saved along with this one."""
        root = self._root()
        self.text = xml_edit.insert(self.text, root, len(root.children), xml_edit.element(tag, attributes))

    def _data(self) -> bytes:
        if self._saved_data is not None and not self.modified:
            return self._saved_data
        return self._encoding.encode(self.text)

    def _require_no_outside_change(self, data: bytes) -> None:
        expected = None if self._saved_data is None else digest(self._saved_data)
        if file_digest(self.path) in (expected, digest(data)):
            return
        if expected is None:
            raise TanneryError("the file already exists", self.path, fix="Open it, or choose another name.")
        fix = "Open it again and repeat your edits, or choose to overwrite it."
        raise TanneryError("the file changed on disk since it was read", self.path, fix=fix)

    def _root(self) -> Node:
        return parse_xml(self.text, self.path)

    def _nth(self, parts: Sequence[_Part], index: int, what: str) -> _Part:
        if not 0 <= index < len(parts):
            fix = f"The file has {len(parts)}, counted from 0."
            raise TanneryError(f"there is no {what} {index}", self.path, fix=fix)
        return parts[index]

    def _words(self, words: Iterable[str]) -> str:
        listed = split_words(words) if isinstance(words, str) else list(words)
        for word in (word for word in listed if split_words(word) != [word]):
            raise TanneryError(f"'{word}' is not one word", self.path, fix="Use no spaces or commas in it.")
        return " ".join(listed)

    def _path_text(self, path: PathLike) -> str:
        return self.library.project.relative(self.library.project.resolve(path))

    def _path_or_none(self, path: PathLike | None) -> str | None:
        return None if path is None else self._path_text(path)

    @contextmanager
    def _checked_edit(self) -> Iterator[None]:
        """Errors that the file had before do not stand in the way, so a broken file can be repaired."""
        before, known = self.text, Counter(error.cause for error in self._own_errors())
        try:
            yield
            if len(self._data()) > MAX_BYTES:
                cause = f"the file would be over the limit of {MAX_BYTES:,} bytes"
                raise TanneryError(cause, self.path, fix="Split it into smaller files.")
            for error in self._own_errors():
                known[error.cause] -= 1
                if known[error.cause] < 0:
                    raise error
        except BaseException:
            self.text = before
            raise

    def _own_errors(self) -> list[TanneryError]:
        problems = self.library.check(self.path, self.text, solve=False)
        return [
            found.error for found in problems if found.severity == "error" and found.error.file == self.path
        ]


def save_documents(project: Project, documents: Sequence[Document]) -> list[Path]:
    """In order, with one check-out. A file that is held, read-only or changed on disk stops them all."""
    files = {document.path: document._data() for document in documents}
    for document in documents:
        document._require_no_outside_change(files[document.path])
    written = history.save_all(project, files)
    for document in documents:
        document._saved_text, document._saved_data = document.text, files[document.path]
    return written

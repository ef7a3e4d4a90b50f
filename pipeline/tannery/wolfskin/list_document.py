"""Creating and editing lists of approved DNAs. No edit changes or deletes a DNA's own file."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.files import digest, file_digest, require_writable, write_atomically
from tannery.project.paths import PathLike
from tannery.project.source_control import checked_out
from tannery.wolfskin import xml_edit
from tannery.wolfskin.dna_list import DnaList, Entry
from tannery.wolfskin.document import Document
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import FORMAT_VERSION, MAX_BYTES, MAX_ELEMENTS
from tannery.wolfskin.list_reader import APPROVED_TAG, PRUNED_TAG, dna_fault, read_list
from tannery.wolfskin.reader import LIST_TAG, attribute
from tannery.wolfskin.xml_tree import Node

_START_ANOTHER = "Start another list."


class ListDocument(Document):
    root_tag = LIST_TAG

    @classmethod
    def create(cls, library: Library, path: PathLike, config: PathLike) -> ListDocument:
        """An empty list, written by `save`."""
        written = library.project.relative(library.config(config).path)
        text = xml_edit.element(LIST_TAG, {"version": str(FORMAT_VERSION), "config": written}) + "\n"
        return cls(library, library.project.resolve(path), text)

    @property
    def content(self) -> DnaList:
        return read_list(self.library, self.path, self.text)

    def find(self, dnas: Iterable[PathLike]) -> list[Entry]:
        """Each by its path or its name."""
        content = self.content
        by_path = {entry.path: entry for entry in content.entries}
        return [by_path.get(self.library.project.resolve(dna)) or content.named(str(dna)) for dna in dnas]

    def add(self, *dnas: PathLike) -> list[Path]:
        """Approves DNAs that solve, also pruned ones. Returns those that were not approved before."""
        content = self.content
        known = {entry.path: entry.approved for entry in content.entries}
        added = [
            path for path in dict.fromkeys(map(self.library.project.resolve, dnas)) if not known.get(path)
        ]
        for path in added:
            self.library.solve(path)
            if fault := dna_fault(path, content.config, self.library.snapshot()):
                raise TanneryError(f"this {fault}", path, fix="Name a DNA of the list's config.")
        with self._checked_edit():
            self._retag({path for path in added if path in known}, APPROVED_TAG)
            self.add_unsaved([path for path in added if path not in known])
        return added

    def prune(self, *dnas: PathLike) -> list[Path]:
        """By path or name. Returns those that were approved until now."""
        found = self.find(dnas)
        self._retag({entry.path for entry in found}, PRUNED_TAG)
        return list(dict.fromkeys(entry.path for entry in found if entry.approved))

    def require_room(self, count: int) -> None:
        if count > (room := MAX_ELEMENTS - 1 - len(self._root().children)):
            cause = f"the list has room for {room:,} more DNAs, not for {count:,}"
            raise TanneryError(cause, self.path, fix=_START_ANOTHER)

    def add_unsaved(self, dnas: Sequence[Path]) -> None:
        """Unchecked, for DNAs whose files `save_with` is about to write."""
        if not dnas:
            return
        self.require_room(len(dnas))
        first, *others = (
            xml_edit.element(APPROVED_TAG, {"item": self.library.project.relative(dna)}) for dna in dnas
        )
        root = self._root()
        self.text = xml_edit.insert(self.text, root, len(root.children), first)
        # The others in one step, laid out like the first.
        last = self._root().children[-1]
        gap = self.text[len(self.text[: last.start].rstrip()) : last.start]
        self.text = xml_edit.replace(self.text, last, gap.join([first, *others]))

    def save_with(self, files: Mapping[Path, bytes]) -> None:
        """Saves DNAs whose files do not exist yet, and then the list: all of them or none."""
        if len(data := self._data()) > MAX_BYTES:
            cause = f"the list would be over the limit of {MAX_BYTES:,} bytes"
            raise TanneryError(cause, self.path, fix=_START_ANOTHER)
        self._require_no_outside_change(data)
        project = self.library.project
        changed = {**files, self.path: data} if self.modified else files
        with checked_out(project, list(changed)):
            if self.modified:
                require_writable(self.path)
                history.back_up(project, self.path)
            try:
                for path, content in changed.items():
                    write_atomically(path, content)
            except BaseException:
                # Within the check-out, so that source control never hears of them.
                if file_digest(self.path) != digest(data):
                    for path in files:
                        with contextlib.suppress(OSError):
                            path.unlink()
                raise
        self.save()

    def _retag(self, dnas: set[Path], tag: str) -> None:
        # From the end, so that the offsets of the others stay true.
        for node in reversed(self._root().find_all(APPROVED_TAG, PRUNED_TAG)):
            if node.tag != tag and self._dna_of(node) in dnas:
                self.text = xml_edit.replace(self.text, node, xml_edit.element(tag, node.attributes))

    def _dna_of(self, node: Node) -> Path:
        return self.library.project.resolve(attribute(node, "item"))

"""A list's XML into a DnaList, with every problem in it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.project.paths import PathLike, fold
from tannery.project.project import Project
from tannery.wolfskin.config import Config
from tannery.wolfskin.dna_list import DnaList, Entry
from tannery.wolfskin.reader import LIST_TAG, ReferringReader, attribute
from tannery.wolfskin.references import References
from tannery.wolfskin.snapshot import Snapshot
from tannery.wolfskin.xml_tree import Node, parse_xml

if TYPE_CHECKING:
    from tannery.wolfskin.library import Library

APPROVED_TAG = "Dna"
PRUNED_TAG = "Pruned"


def read_list(library: Library, path: PathLike, text: str | None = None) -> DnaList:
    """Raises only if the file or its config cannot be read at all; its `problems` have the rest."""
    files, resolved = library.snapshot(), library.project.resolve(path)
    root = files.root(resolved) if text is None else parse_xml(text, resolved)
    return list_in(root, resolved, files, library.project)


def list_in(root: Node, path: Path, files: Snapshot, project: Project) -> DnaList:
    return _ListReader(path, References(project, path)).read(root, files)


class _ListReader(ReferringReader):
    def read(self, root: Node, files: Snapshot) -> DnaList:
        self.require_root(root, LIST_TAG)
        config = self._read_config(root, files.config)
        entries: dict[Path, Entry] = {}
        by_name: dict[str, Entry] = {}
        for node in self.children(root, (APPROVED_TAG, PRUNED_TAG), closed=True):
            self.check_leaf(node, ("item",))
            if not (written := attribute(node, "item")):
                continue
            if node.tag == APPROVED_TAG:
                entry = self._read_approved(node, written, config, files)
            else:
                # Its file may well have been deleted since.
                entry = Entry(self._references.locate(written), node.line, approved=False)
            if (first := entries.setdefault(entry.path, entry)) is not entry:
                report = self.warn if first.approved == entry.approved else self.block
                report(node, f"'{written}' is in the list twice", f"Remove this, or line {first.line}.")
            elif entry.approved and (first := by_name.setdefault(fold(entry.name), entry)) is not entry:
                cause = f"'{entry.name}' cannot be built beside the DNA of that name on line {first.line}"
                self.warn(node, cause, "Rename one of them with 'tannery move'.")
        return DnaList(self.path, config, tuple(entries.values()), self.problems_by_line(), self.blocker)

    def _read_approved(self, node: Node, written: str, config: Config, files: Snapshot) -> Entry:
        with self.confined():
            path = self._locate(node, written, "DNA", needed=True)
            if not self.blocker and (fault := dna_fault(path, config, files)):
                self.block(node, f"'{written}' {fault}", "Correct that, or prune it from the list.")
            return Entry(path, node.line, approved=True, defect=self.blocker)


def dna_fault(path: Path, config: Config, files: Snapshot) -> str | None:
    """Why the file is no DNA of this config, as words to follow its name."""
    if path.suffix.lower() != ".wsk":
        return "is not a Wolfskin file"
    try:
        item = files.item(path)
    except TanneryError as error:
        return f"is no DNA: {error.cause}"
    if item.config != config.path:
        return f"is not made for '{config.path.name}'"
    return None if item.slot == config.top else f"is an item for '{item.slot}', not a DNA for '{config.top}'"

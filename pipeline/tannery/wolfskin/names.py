"""The names that a config gives, and following a new one through it and the files that are made for it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tannery.errors import TanneryError
from tannery.project.paths import files_in
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import xml_edit
from tannery.wolfskin.catalog import wolfskin_files
from tannery.wolfskin.config import Config
from tannery.wolfskin.document import Document, save_documents
from tannery.wolfskin.generator_document import GeneratorDocument
from tannery.wolfskin.hints import SuffixTagHint
from tannery.wolfskin.item import LAYER_SOURCES
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.library import Library
from tannery.wolfskin.reader import GENERATOR_TAG, HOTSPOTS_SUFFIX, HOTSPOTS_TAG, ITEM_TAG, attribute
from tannery.wolfskin.xml_tree import Node, parse_xml

NameKind = Literal["slot", "tag", "parameter", "region"]
# The attributes that hold each kind of name, by element. "" stands for every element.
_PLACES: dict[NameKind, dict[str, tuple[str, ...]]] = {
    "slot": {"": ("slot", "rejectSlot")},
    "tag": {"": ("tag", "tags", "rejectTag", "values"), "Set": ("value",), "Choice": ("value",)},
    "parameter": {
        "Parameter": ("name",),
        "Value": ("parameter",),
        "Override": ("from",),
        "Layer": tuple(f"{name}From" for name in LAYER_SOURCES),
    },
    "region": {"Region": ("name",), "Chain": ("regions",), "Subpart": ("region",)},
}
_LISTS = ("tags", "values", "regions")
_WORD = re.compile(r"[^\s,]+")


class _HotspotsDocument(Document):
    root_tag = HOTSPOTS_TAG


_DOCUMENTS: dict[str, type[Document]] = {
    ITEM_TAG: ItemDocument,
    GENERATOR_TAG: GeneratorDocument,
    HOTSPOTS_TAG: _HotspotsDocument,
}


@dataclass(frozen=True)
class Rename:
    kind: NameKind
    old: str
    new: str  # empty for a name that was removed


def names_in(config: Config, kind: NameKind) -> Collection[str]:
    if kind == "tag":
        hinted = [tag for hint in config.hints if isinstance(hint, SuffixTagHint) for tag in hint.tags]
        return dict.fromkeys([*config.tag_lines, *hinted])
    return config.slots if kind == "slot" else config.parameters if kind == "parameter" else config.regions


def renamed(text: str, root: Node, rename: Rename, bools: Collection[str] = ()) -> str:
    """`bools` are the slots whose values are no tags."""
    for node, changes in reversed(list(_changes(root, rename, bools))):
        text = xml_edit.set_attributes(text, node, changes)
    return text


def files_naming(
    library: Library, config: Config, renames: Sequence[Rename], track: Track = untracked
) -> dict[Rename, list[Path]]:
    """The config's items, generators and hotspots that still have each old name."""
    files, bools = library.snapshot(), _bools(config)
    found: dict[Rename, list[Path]] = {}
    folder = library.project.root
    for path in track([*wolfskin_files(folder), *files_in(folder, (HOTSPOTS_SUFFIX,))], "Searching"):
        try:
            root = files.root(path)
        except TanneryError:
            continue  # it is reported wherever it is used
        if root.tag in _DOCUMENTS:
            for rename in (rename for rename in renames if any(_changes(root, rename, bools))):
                if library.project.resolve(attribute(root, "config")) == config.path:
                    found.setdefault(rename, []).append(path)
    return found


def follow_renames(
    library: Library, config: Config, renames: Sequence[Rename], track: Track = untracked
) -> list[Path]:
    """Saves those files with the new names. One that is held or read-only stops them all."""
    documents: dict[Path, Document] = {}
    files = library.snapshot()
    stale = files_naming(library, config, [rename for rename in renames if rename.new], track)
    for rename, path in track([(each, file) for each in stale for file in stale[each]], "Renaming"):
        if path not in documents:
            documents[path] = _DOCUMENTS[files.root(path).tag].open(library, path)
        text = documents[path].text
        documents[path].text = renamed(text, parse_xml(text, path), rename, _bools(config))
    return save_documents(library.project, list(documents.values())) if documents else []


def _bools(config: Config) -> set[str]:
    return {name for name, slot in config.slots.items() if slot.kind == "BoolSlot" or slot.slider}


def _changes(root: Node, rename: Rename, bools: Collection[str]) -> Iterator[tuple[Node, dict[str, str]]]:
    places = _PLACES[rename.kind]
    for node in xml_edit.walk(root):
        changes = {}
        for key in places.get(node.tag, places.get("", ())):
            written = attribute(node, key)
            if key in _LISTS and rename.old in _WORD.findall(written):
                changes[key] = _WORD.sub(
                    lambda word: rename.new if word[0] == rename.old else word[0], written
                )
            elif written == rename.old and not (key == "value" and attribute(node, "slot") in bools):
                changes[key] = rename.new
        if changes:
            yield node, changes

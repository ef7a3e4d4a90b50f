"""A config's <Hints> into data. A broken hint is reported and left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tannery.project.project import Project
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.hints import Hint, SlotFolderHint, SuffixTagHint
from tannery.wolfskin.reader import Reader, attribute
from tannery.wolfskin.xml_tree import Node


def read_hints(
    reader: Reader, sections: list[Node], slots: Mapping[str, Slot], project: Project
) -> Iterator[Hint]:
    first_lines: dict[object, int] = {}
    for section in sections:
        for node in reader.children(section, ("SlotFolderHint", "SuffixTagHint")):
            hint = _read_hint(reader, node, slots, project)
            if hint is None:
                continue
            subject = hint.folder if isinstance(hint, SlotFolderHint) else hint.suffix
            if subject in first_lines:
                fix = f"Remove it, or the one on line {first_lines[subject]}."
                reader.warn(node, f"there is a second hint for '{subject}'", fix)
            first_lines.setdefault(subject, node.line)
            yield hint


def _read_hint(reader: Reader, node: Node, slots: Mapping[str, Slot], project: Project) -> Hint | None:
    if node.tag == "SuffixTagHint":
        reader.check_leaf(node, ("suffix", "tags"))
        suffix, tags = attribute(node, "suffix"), reader.words(node, "tags")
        return SuffixTagHint(suffix, tags, node.line) if suffix and tags else None
    reader.check_leaf(node, ("defaultFolder", "slot"))
    slot = reader.slot(node, "slot", slots, EQUIPPABLE_SLOTS)
    folder = attribute(node, "defaultFolder")
    if not slot or not folder:
        return None
    # The folder need not exist: source control drops empty ones.
    return SlotFolderHint(project.resolve(folder), slot.name, node.line)

"""A config's <Hints> into data. A broken hint is reported and left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tannery.project.project import Project
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.hints import HINT_TAGS, Hint, SlotFolderHint, SlotNameHint, SuffixTagHint
from tannery.wolfskin.reader import Reader, attribute
from tannery.wolfskin.xml_tree import Node


def read_hints(
    reader: Reader, sections: list[Node], slots: Mapping[str, Slot], project: Project
) -> Iterator[Hint]:
    first_lines: dict[object, int] = {}
    for section in sections:
        for node in reader.children(section, HINT_TAGS):
            hint = read_hint(reader, node, slots, project)
            if hint is None:
                continue
            subject = _subject(hint)
            if subject in first_lines:
                fix = f"Remove it, or the one on line {first_lines[subject]}."
                reader.warn(node, f"there is a second hint for '{subject[0]}'", fix)
            first_lines.setdefault(subject, node.line)
            yield hint


def read_hint(reader: Reader, node: Node, slots: Mapping[str, Slot], project: Project) -> Hint | None:
    if node.tag == "SuffixTagHint":
        reader.check_leaf(node, ("suffix", "tags"))
        suffix, tags = attribute(node, "suffix"), reader.words(node, "tags")
        return SuffixTagHint(suffix, tags, node.line) if suffix and tags else None
    # The folder need not exist: source control drops empty ones.
    written = attribute(node, "defaultFolder")
    folder = project.resolve(written) if written else None
    if node.tag == "SlotFolderHint":
        reader.check_leaf(node, ("defaultFolder", "slot"))
        slot = reader.slot(node, "slot", slots, EQUIPPABLE_SLOTS)
        return SlotFolderHint(folder, slot.name, node.line) if slot and folder else None
    reader.check_leaf(node, ("pattern", "slot"), ("defaultFolder",))
    slot, pattern = reader.slot(node, "slot", slots, ("ItemSlot",)), attribute(node, "pattern")
    if "/" in pattern or "\\" in pattern:
        reader.error(node, f"the pattern '{pattern}' has a folder in it", "Put that in 'defaultFolder'.")
        return None
    return SlotNameHint(pattern, slot.name, folder, node.line) if slot and pattern else None


def _subject(hint: Hint) -> tuple[object, ...]:
    if isinstance(hint, SlotNameHint):
        return hint.pattern, hint.folder
    return (hint.folder if isinstance(hint, SlotFolderHint) else hint.suffix,)

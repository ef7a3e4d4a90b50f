"""What reading Wolfskin files shares: checked elements and attributes, and the problems found so far."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from tannery.errors import TanneryError, closest, suggest
from tannery.wolfskin.config import Config, Slot, SlotKind
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.references import References
from tannery.wolfskin.values import parse_numbers, split_words
from tannery.wolfskin.xml_tree import Node

CONFIG_TAG = "WolfskinConfig"
ITEM_TAG = "WolfskinItem"
GENERATOR_TAG = "WolfskinGenerator"
LIST_TAG = "WolfskinList"
# Not a Wolfskin file, but it names a config's sliders in the same way.
HOTSPOTS_TAG, HOTSPOTS_SUFFIX = "Hotspots", ".hotspots.xml"

_FILE_KINDS = {
    CONFIG_TAG: "a .config.wsk",
    ITEM_TAG: "an .item.wsk",
    GENERATOR_TAG: "a .generator.wsk",
    LIST_TAG: "a .list.wsk",
}
BOOLS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_Word = TypeVar("_Word", bound=str)


def attribute(node: Node, name: str) -> str:
    """Without surrounding space and with accents in one form; empty when it is absent."""
    return unicodedata.normalize("NFC", node.attributes.get(name, "").strip())


class Reader:
    """Reading goes on past a problem. One that would make a solve a guess is recorded with `block`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self._blockers: list[TanneryError] = []

    @property
    def blocker(self) -> TanneryError | None:
        return self._blockers[0] if self._blockers else None

    def problems_by_line(self) -> tuple[Problem, ...]:
        return tuple(sorted(self.problems, key=lambda problem: int(problem.error.place or 0)))

    def warn(self, node: Node, cause: str, fix: str | None) -> None:
        self.problems.append(Problem("warning", TanneryError(cause, self.path, node.line, fix)))

    def error(self, node: Node, cause: str, fix: str | None) -> None:
        self.problems.append(Problem("error", TanneryError(cause, self.path, node.line, fix)))

    def block(self, node: Node, cause: str, fix: str | None) -> None:
        self.error(node, cause, fix)
        self._blockers.append(self.problems[-1].error)

    @contextmanager
    def confined(self) -> Iterator[None]:
        """Inside, `blocker` is that of one part, and does not block the whole file."""
        outer, self._blockers = self._blockers, []
        try:
            yield
        finally:
            self._blockers = outer

    def require_root(self, root: Node, tag: str) -> None:
        """Raises, since nothing else can be said of a file of another kind or a later format."""
        if root.tag != tag:
            if root.tag in _FILE_KINDS:
                fix = f"Name {_FILE_KINDS[tag]} file instead."
            else:
                fix = suggest(root.tag, _FILE_KINDS)
            raise TanneryError(f"the file holds a <{root.tag}>, not a <{tag}>", self.path, root.line, fix)
        version = attribute(root, "version")
        current = f'Write version="{FORMAT_VERSION}".'
        if not version:
            self.warn(root, "the file does not state its format version", current)
        elif not re.fullmatch(r"[1-9][0-9]*(\.[0-9]+)?", version):
            raise TanneryError(f"'{version}' is not a format version", self.path, root.line, current)
        elif float(version) > FORMAT_VERSION:
            cause = f"the file has format version {version}, and this Tannery reads up to {FORMAT_VERSION}"
            raise TanneryError(cause, self.path, root.line, "Update Tannery.")

    def children(self, node: Node, known: Collection[str], *, closed: bool = False) -> list[Node]:
        """The known children. Another is ignored unless it looks like a typo, or the list is `closed`."""
        if node.stray_text:
            cause = f"the text '{' '.join(node.stray_text[:40].split())}' in <{node.tag}> is ignored"
            self.warn(node, cause, "Remove it, or make it a <!-- comment -->.")
        for child in node.children:
            if child.tag in known:
                continue
            fix = suggest(child.tag, known) if known else f"Move it out: <{node.tag}> holds no elements."
            if closed or closest(child.tag, known):
                self.block(child, f"<{node.tag}> cannot hold <{child.tag}>", fix)
            else:
                self.warn(child, f"the unknown element <{child.tag}> is ignored", fix)
        return node.find_all(*known)

    def check_attributes(self, node: Node, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        known = [*required, *optional]
        absent = [name for name in known if name not in node.attributes]
        mistyped = set()
        for name in node.attributes:
            if name in known:
                continue
            if meant := closest(name, absent):
                mistyped.add(meant)
                self.block(node, f"<{node.tag}> has no attribute '{name}'", f"Did you mean '{meant}'?")
            else:
                fix = suggest(name, known) if known else "Remove it."
                self.warn(node, f"the unknown attribute '{name}' of <{node.tag}> is ignored", fix)
        for name in required:
            if not attribute(node, name) and name not in mistyped:
                self.block(node, f"<{node.tag}> needs a value for '{name}'", f'Write {name}="...".')

    def check_leaf(self, node: Node, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        self.check_attributes(node, required, optional)
        self.children(node, (), closed=True)

    def words(self, node: Node, name: str) -> tuple[str, ...]:
        words = split_words(attribute(node, name))
        distinct = tuple(dict.fromkeys(words))
        if len(distinct) < len(words):
            repeated = next(word for word in distinct if words.count(word) > 1)
            self.warn(node, f"'{repeated}' is in '{name}' twice", "Remove one.")
        return distinct

    def boolean(self, node: Node, name: str) -> bool:
        text = attribute(node, name) or "false"
        if text.lower() not in BOOLS:
            self.block(node, f"'{text}' is neither true nor false", suggest(text, ("true", "false")))
        return BOOLS.get(text.lower(), False)

    def choice(self, node: Node, name: str, known: Sequence[_Word], unset: _Word) -> _Word:
        text = attribute(node, name)
        if text and text.lower() not in known:
            self.block(node, f"'{text}' is not a value of '{name}'", suggest(text, known))
        return next((word for word in known if word == text.lower()), unset)

    def numbers(self, node: Node, name: str, counts: Sequence[int]) -> tuple[float, ...]:
        """As many as one of `counts`, or none if the attribute is absent or wrong."""
        try:
            return parse_numbers(attribute(node, name), counts) if name in node.attributes else ()
        except TanneryError as error:
            self.block(node, f"in '{name}', {error.cause}", error.fix)
            return ()

    def number(self, node: Node, name: str, unset: float) -> float:
        return (self.numbers(node, name, (1,)) or (unset,))[0]

    def slot(
        self, node: Node, name: str, slots: Mapping[str, Slot], kinds: Sequence[SlotKind] | None = None
    ) -> Slot | None:
        """The slot that the attribute `name` refers to, if it is of one of these kinds."""
        wanted = attribute(node, name)
        slot = slots.get(wanted)
        if not wanted or (slot and (kinds is None or slot.kind in kinds)):
            return slot
        fix = suggest(wanted, [other.name for other in slots.values() if not kinds or other.kind in kinds])
        if slot and kinds:
            cause = f"'{name}' of <{node.tag}> takes no {slot.kind} such as '{wanted}'"
            self.block(node, f"{cause}, only: {', '.join(kinds)}", fix)
        else:
            self.block(node, f"there is no slot '{wanted}'", fix)
        return None


class ReferringReader(Reader):
    """For a file that names others."""

    def __init__(self, path: Path, references: References) -> None:
        super().__init__(path)
        self._references = references

    def file(self, node: Node, name: str, what: str) -> Path | None:
        """The one that the attribute `name` gives, if any."""
        written = attribute(node, name)
        return self._locate(node, written, what) if written else None

    def _locate(self, node: Node, written: str, what: str, *, needed: bool = False) -> Path:
        path = self._references.locate(written)
        if fix := self._references.fix_if_missing(written):
            (self.block if needed else self.error)(node, f"the {what} '{written}' does not exist", fix)
        elif PureWindowsPath(written).anchor:
            fix = f"Write '{self._references.project.relative(path)}'."
            self.warn(node, f"the absolute path '{written}' will not work on other machines", fix)
        return path

    def _read_config(self, root: Node, read: Callable[[Path], Config]) -> Config:
        """Raises if it is unusable, since nothing can be said of the file's slots then."""
        self.check_attributes(root, ("config",), ("version",))
        written = attribute(root, "config")
        path = self._locate(root, written, "config", needed=True) if written else self.path
        if blocker := self.blocker or (config := read(path)).blocker:
            raise blocker.with_traceback(None)
        return config

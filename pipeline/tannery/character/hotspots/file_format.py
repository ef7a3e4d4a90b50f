"""Reads and writes .hotspots.xml files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery.character.hotspots.regions import (
    CURSORS,
    LEVELS,
    MAX_ID,
    Axis,
    HotspotFile,
    Region,
    SkinMap,
    Term,
    Wedge,
)
from tannery.errors import TanneryError
from tannery.project.files import read_bytes
from tannery.project.project import Project
from tannery.wolfskin.encoding import decode
from tannery.wolfskin.limits import FORMAT_VERSION, MAX_BYTES
from tannery.wolfskin.reader import HOTSPOTS_TAG, ReferringReader, attribute
from tannery.wolfskin.references import References
from tannery.wolfskin.xml_edit import element
from tannery.wolfskin.xml_tree import Node, parse_xml

_GUIDE = """\
<!-- Where a character is dragged, and which sliders that moves.
     A region's id is its value in the map: red for top, green for macro and blue for micro.
     A wedge is for a camera between two angles: 0 is in front, 90 on either side and 180 behind.
     X rises outward, or forward in a profile. Y rises upward. -->"""


def read(project: Project, path: Path) -> HotspotFile:
    """Raises only if it cannot be read as hotspots at all; `problems` have the rest."""
    text, _ = decode(read_bytes(path, MAX_BYTES), path)
    return _Reader(path, References(project, path)).read(parse_xml(text, path))


def encode(project: Project, file: HotspotFile) -> bytes:
    def relative(path: Path | None) -> str | None:
        return project.relative(path) if path else None

    def wedge_lines(wedge: Wedge) -> list[str]:
        terms = [
            element(tag, {"slot": term.slider, "sign": "-1" if term.sign < 0 else None})
            for tag, axis in (("X", wedge.x), ("Y", wedge.y))
            for term in axis
        ]
        fields = {
            "from": f"{wedge.start:g}",
            "to": f"{wedge.end:g}",
            "round": "true" if wedge.round else None,
        }
        return _nested(
            "Wedge", fields | {"cursor": wedge.cursor, "highlight": relative(wedge.highlight)}, terms
        )

    lines = [
        element("Skin", {"mesh": relative(skin.mesh), "piece": skin.piece or None, "map": relative(skin.map)})
        for skin in file.skins
    ]
    for region in file.regions:
        size = f"{region.size:g}" if region.size else None
        fields = {"name": region.name, "level": region.level, "id": str(region.id), "size": size}
        lines += ["", *_nested("Region", fields, [line for w in region.wedges for line in wedge_lines(w)])]
    head = {"version": str(FORMAT_VERSION), "config": relative(file.config)}
    return "\n".join([_GUIDE, *_nested(HOTSPOTS_TAG, head, lines), ""]).encode()


def _nested(tag: str, attributes: dict[str, str | None], lines: list[str]) -> list[str]:
    opening = element(tag, attributes).removesuffix("/>") + ">"
    return [opening, *(line and f"  {line}" for line in lines), f"</{tag}>"]


class _Reader(ReferringReader):
    def read(self, root: Node) -> HotspotFile:
        if root.tag != HOTSPOTS_TAG:
            cause = f"the file holds a <{root.tag}>, not <{HOTSPOTS_TAG}>"
            raise TanneryError(cause, self.path, root.line, "Start from what 'tannery hotspots' writes.")
        self.require_root(root, HOTSPOTS_TAG)
        self.check_attributes(root, ("config",), ("version",))
        config = self._needed(root, "config", "config")
        self.children(root, ("Skin", "Region"))
        skins = tuple(map(self._skin, root.find_all("Skin")))
        if not skins:
            self.block(root, "it names no body", 'Add <Skin mesh="..." map="..."/>.')
        regions = tuple(self._regions(root))
        return HotspotFile(self.path, config, skins, regions, self.problems_by_line(), self.blocker)

    def _needed(self, node: Node, name: str, what: str) -> Path:
        written = attribute(node, name)
        return self._locate(node, written, what, needed=True) if written else self.path

    def _skin(self, node: Node) -> SkinMap:
        self.check_leaf(node, ("mesh", "map"), ("piece",))
        mesh = self.file(node, "mesh", "mesh") or self.path
        return SkinMap(mesh, self._needed(node, "map", "map"), attribute(node, "piece"), node.line)

    def _regions(self, root: Node) -> Iterator[Region]:
        lines: dict[tuple[str, float], int] = {}
        for node in root.find_all("Region"):
            self.check_attributes(node, ("name", "level", "id"), ("size",))
            level, number = self.choice(node, "level", LEVELS, "top"), self.number(node, "id", 1)
            if not 1 <= number <= MAX_ID or number % 1:
                fix = f"Write the region's value in the map, from 1 to {MAX_ID}."
                self.block(node, f"'{attribute(node, 'id')}' is not a region's id", fix)
                continue
            if (level, number) in lines:
                fix = f"Give it another, or join it with the one on line {lines[level, number]}."
                self.block(node, f"there is a second {level} region with the id {number:g}", fix)
            lines[level, number] = node.line
            size = next(iter(self.numbers(node, "size", (1,))), None)
            if size is not None and size <= 0:
                self.block(
                    node, "'size' has to be above 0", "Write the metres of a whole drag, such as 0.05."
                )
            yield Region(attribute(node, "name"), level, int(number), self._wedges(node), size, node.line)

    def _wedges(self, region: Node) -> tuple[Wedge, ...]:
        wedges: list[Wedge] = []
        for node in self.children(region, ("Wedge",), closed=True):
            self.check_attributes(node, (), ("from", "to", "round", "cursor", "highlight"))
            start, end = self.number(node, "from", 0), self.number(node, "to", 180)
            if not 0 <= start < end <= 180:
                fix = "Go upward between 0 (in front) and 180 (behind). Both sides share a wedge."
                self.block(node, f"no wedge runs from {start:g} to {end:g} degrees", fix)
            for other in (other for other in wedges if other.start < end and start < other.end):
                self.warn(node, f"the wedge overlaps the one on line {other.line}, which wins", "Narrow one.")
            if not self.children(node, ("X", "Y"), closed=True):
                self.warn(node, "the wedge moves no slider", 'Add <X slot="..."/> or <Y slot="..."/>.')
            cursor = self.choice(node, "cursor", CURSORS, "move") if attribute(node, "cursor") else None
            x, y, highlight = (
                self._axis(node, "X"),
                self._axis(node, "Y"),
                self.file(node, "highlight", "highlight"),
            )
            wedges.append(Wedge(start, end, x, y, self.boolean(node, "round"), cursor, highlight, node.line))
        if not wedges:
            self.warn(region, "the region has no wedge, so it cannot be dragged", "Add a <Wedge>.")
        return tuple(wedges)

    def _axis(self, wedge: Node, tag: str) -> Axis:
        terms: dict[str, Term] = {}
        for node in wedge.find_all(tag):
            self.check_leaf(node, ("slot",), ("sign",))
            name, sign = attribute(node, "slot"), self.number(node, "sign", 1)
            if abs(sign) != 1:
                self.block(node, f"'{attribute(node, 'sign')}' is not a sign", "Write 1 or -1.")
            if name in terms:
                self.block(node, f"the slider '{name}' is on this axis twice", "Remove one.")
            terms[name] = Term(name, -1 if sign < 0 else 1, node.line)
        return tuple(terms.values())

"""The scene graph: transforms, groups and shapes become nodes with their places in the world."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from tannery.model import Array
from tannery.tiles.vox.chunks import SPLIT, Chunk, Chunks
from tannery.tiles.vox.scene import Node

MAX_NODES = 10_000
MAX_DEPTH = 64
MAX_DISTANCE = 100_000  # voxels
# MagicaVoxel's (x, y, z) is (x, z, -y).
_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
_UNTURNED = "4"

_Frame = dict[str, str]


@dataclass(eq=False)
class _Entry:
    chunk: Chunk
    attributes: dict[str, str]
    children: list[int] = field(default_factory=list)
    model: int | None = None
    layer: int = -1
    frame: _Frame = field(default_factory=dict)
    is_animated: bool = False


def read_nodes(chunks: Chunks, model_count: int) -> tuple[list[Node], bool]:
    """At their first frame, and whether there are other frames. None for a file without a graph."""
    entries: dict[int, _Entry] = {}
    for chunk in (*chunks["nTRN"], *chunks["nGRP"], *chunks["nSHP"]):
        if (number := chunk.number()) in entries:
            raise chunk.error(f"two nodes have the number {number}")
        entries[number] = _entry(chunk, model_count)
    nodes: list[Node] = []

    def child(entry: _Entry, number: int, above: tuple[_Entry, ...]) -> _Entry:
        if number not in entries:
            raise entry.chunk.error(f"it holds node {number}, which the file does not have")
        if entries[number] in above:
            raise entry.chunk.error(f"node {number} is inside itself")
        return entries[number]

    def add(entry: _Entry, parent: int | None, above: tuple[_Entry, ...], depth: int) -> None:
        if len(nodes) == MAX_NODES:
            raise entry.chunk.error(
                f"there are more objects and groups than the limit of {MAX_NODES:,}", SPLIT
            )
        if depth > MAX_DEPTH:
            cause = f"groups are nested deeper than the limit of {MAX_DEPTH}"
            raise entry.chunk.error(cause, "Ungroup some of them.")
        # A transform and the group or shape under it are one thing to the artist.
        content, above = entry, (*above, entry)
        if entry.chunk.kind == "nTRN":
            held = child(entry, entry.children[0], above)
            if held.chunk.kind != "nTRN":
                content, above = held, (*above, held)
        axes, position = _axes(entry), _translation(entry)
        if parent is not None:
            axes, position = nodes[parent].axes @ axes, nodes[parent].axes @ position + nodes[parent].position
        attributes = content.attributes | entry.attributes
        name, is_hidden = attributes.get("_name", "").strip(), attributes.get("_hidden") == "1"
        nodes.append(Node(name, parent, content.model, axes, position, entry.layer, is_hidden))
        index = len(nodes) - 1
        for number in content.children:
            add(child(content, number, above), index, above, depth + 1)

    if entries:
        add(entries.get(0) or next(iter(entries.values())), None, (), 0)
    return nodes, any(entry.is_animated for entry in entries.values())


def _entry(chunk: Chunk, model_count: int) -> _Entry:
    entry = _Entry(chunk, chunk.attributes())
    if chunk.kind == "nGRP":
        entry.children = [chunk.number() for _ in range(chunk.count())]
    elif chunk.kind == "nTRN":
        child, _reserved, entry.layer = chunk.number(), chunk.number(), chunk.number()
        frames = [chunk.attributes() for _ in range(chunk.count())]
        entry.children, entry.is_animated = [child], len(frames) > 1
        entry.frame = min(frames, key=lambda frame: _time(chunk, frame), default={})
    elif models := [(chunk.number(), chunk.attributes()) for _ in range(chunk.count(2))]:
        model = min(models, key=lambda model: _time(chunk, model[1]))[0]
        if not 0 <= model < model_count:
            raise chunk.error(f"it shows model {model}, which the file does not have")
        entry.model, entry.is_animated = model, len(models) > 1
    return entry


def _numbers(chunk: Chunk, text: str, count: int, what: str) -> list[int]:
    try:
        numbers = [int(word) for word in text.split()]
    except ValueError:
        numbers = []
    if len(numbers) != count:
        raise chunk.error(f"{text[:40]!r} is not {what}")
    return numbers


def _time(chunk: Chunk, frame: _Frame) -> int:
    return _numbers(chunk, frame.get("_f", "0"), 1, "a frame's number")[0]


def _axes(entry: _Entry) -> Array:
    """Two bits each name the column of the first two rows' only entry, and three more make rows negative."""
    (bits,) = _numbers(entry.chunk, entry.frame.get("_r", _UNTURNED), 1, "a rotation")
    first, second = bits & 3, bits >> 2 & 3
    if first == second or 3 in (first, second):
        raise entry.chunk.error(f"{bits} is not a rotation")
    matrix = np.zeros((3, 3), np.int64)
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if bits >> (4 + row) & 1 else 1
    axes: Array = _Y_UP @ matrix @ _Y_UP.T
    return axes


def _translation(entry: _Entry) -> Array:
    numbers = _numbers(entry.chunk, entry.frame.get("_t", "0 0 0"), 3, "a position")
    if max(map(abs, numbers)) > MAX_DISTANCE:
        cause = f"the node is further away than the limit of {MAX_DISTANCE:,} voxels"
        raise entry.chunk.error(cause, "Move it nearer to the origin.")
    translation: Array = _Y_UP @ numbers
    return translation

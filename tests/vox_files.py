"""Writes MagicaVoxel files, and judges what is made of them. It shares no code with the reader or Gamex."""

import struct
from dataclasses import dataclass, field
from urllib.parse import unquote

import numpy as np
import PIL.Image
from scipy.spatial.transform import Rotation

from judges import accessor_view, split_glb

ROTATIONS = [bits for bits in range(128) if len({bits & 3, bits >> 2 & 3, 3}) == 3]
COLORS = [(row, row * 37 % 256, row * 101 % 256) for row in range(256)]
STEPS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def attributes(**values):
    """Each name gains its underscore."""
    pairs = [(f"_{key}", value) for key, value in values.items() if value is not None]
    texts = [text if isinstance(text, bytes) else str(text).encode() for pair in pairs for text in pair]
    return numbers(len(pairs)) + b"".join(numbers(len(text)) + text for text in texts)


def chunk(kind, content):
    return kind.encode() + numbers(len(content), 0) + content


def model(cells):
    """`cells` are along MagicaVoxel's axes, Z up."""
    cells = np.asarray(cells, np.uint8)
    voxels = np.c_[np.argwhere(cells), cells[cells > 0]].astype(np.uint8)
    return chunk("SIZE", numbers(*cells.shape)) + chunk("XYZI", numbers(len(voxels)) + voxels.tobytes())


def palette(colors=COLORS):
    return chunk("RGBA", b"".join(bytes([*color, 255]) for color in [*colors[1:], colors[0]]))


def transform(number, child, *frames, layer=0, **about):
    frames = frames or [attributes()]
    content = numbers(number) + attributes(**about) + numbers(child, -1, layer, len(frames))
    return chunk("nTRN", content + b"".join(frames))


def group(number, *children):
    return chunk("nGRP", numbers(number) + attributes() + numbers(len(children), *children))


def shape(number, *frames):
    """Each frame is a model and its time."""
    models = b"".join(numbers(index) + attributes(f=time) for index, time in frames)
    return chunk("nSHP", numbers(number) + attributes() + numbers(len(frames)) + models)


def layer(number, name=None, hidden=0):
    return chunk("LAYR", numbers(number) + attributes(name=name, hidden=hidden) + numbers(-1))


def write(path, *chunks, version=150):
    body = b"".join(chunks)
    path.write_bytes(b"VOX " + numbers(version) + b"MAIN" + numbers(0, len(body)) + body)
    return path


@dataclass
class Thing:
    """An object if it has a model, and else a group."""

    model: int | None = None
    at: tuple = (0, 0, 0)
    rotation: int = 4
    name: str | bytes | None = None
    layer: int = 0
    hidden: bool = False
    holds: list = field(default_factory=list)


def write_scene(path, models, things, *chunks):
    nodes = []

    def add(thing):
        number = 2 * len(nodes)
        nodes.append(b"")
        held = shape(number + 1, (thing.model, 0)) if thing.model is not None else None
        frame = attributes(r=thing.rotation, t=" ".join(map(str, thing.at)))
        about = {"layer": thing.layer, "name": thing.name, "hidden": int(thing.hidden)}
        held = held or group(number + 1, *map(add, thing.holds))
        nodes[number // 2] = transform(number, number + 1, frame, **about) + held
        return number

    add(Thing(layer=-1, holds=things))
    return write(path, *map(model, models), *nodes, palette(), *chunks, version=200)


def write_random_scene(path, seed):
    """Nested, turned and mirrored copies of small models, close enough to overlap."""
    random = np.random.default_rng(seed)
    models = [random.integers(0, 5, random.integers(1, 5, 3)) for _ in range(3)]
    for cells in models:
        cells[0, 0, 0] = 9

    def thing(depth):
        at, rotation = random.integers(-3, 4, 3), random.choice(ROTATIONS)
        if depth and random.random() < 0.5:
            return Thing(None, at, rotation, holds=[thing(depth - 1) for _ in range(random.integers(3))])
        return Thing(int(random.integers(3)), at, rotation, hidden=random.random() < 0.1)

    return write_scene(path, models, [thing(3), Thing(0), thing(2), thing(1)])


class _Fields:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self):
        return struct.unpack("<i", self.take(4))[0]

    def pairs(self):
        return {self.take(self.number()): self.take(self.number()) for _ in range(self.number())}


def shown_voxels(path):
    """The colour in each cell of glTF's space, by moving the middle of each voxel through every node."""
    file, sizes, models, nodes, hidden_layers = _Fields(path.read_bytes()[20:]), [], [], {}, set()
    while file.at < len(file.data):
        kind, size, _ = file.take(4), file.number(), file.number()
        fields = _Fields(file.take(size))
        if kind == b"SIZE":
            sizes.append([fields.number() for _ in range(3)])
        elif kind == b"XYZI":
            models.append(list(struct.iter_unpack("4B", fields.data[4:])))
        elif kind == b"RGBA":
            colors = [None, *(color[:3] for color in struct.iter_unpack("4B", fields.data))]
        elif kind == b"LAYR":
            number = fields.number()
            hidden_layers |= {number} if fields.pairs().get(b"_hidden") == b"1" else set()
        elif kind in (b"nTRN", b"nGRP", b"nSHP"):
            number, about = fields.number(), fields.pairs()
            count = 4 if kind == b"nTRN" else fields.number()
            nodes[number] = kind, about, [fields.number() for _ in range(count)], fields

    def centered(index):
        a, b, c = (side // 2 - 0.5 for side in sizes[index])
        return [((x - a, y - b, z - c), color) for x, y, z, color in models[index]]

    def under(number):
        kind, about, values, fields = nodes[number]
        if kind == b"nSHP":
            return centered(values[0])
        if kind == b"nGRP":
            return [voxel for child in values for voxel in under(child)]
        if about.get(b"_hidden") == b"1" or values[2] in hidden_layers:
            return []
        frame = _Fields(fields.data[fields.at :]).pairs()
        bits, (a, b, c) = int(frame.get(b"_r", 4)), map(int, frame.get(b"_t", b"0 0 0").split())
        i, j = bits & 3, bits >> 2 & 3
        u, v, w = (-1 if bits & bit else 1 for bit in (16, 32, 64))
        return [((u * p[i] + a, v * p[j] + b, w * p[3 - i - j] + c), color) for p, color in under(values[0])]

    voxels, lift = (under(0), 0) if nodes else (centered(0), sizes[0][2] // 2)
    return {(int(x - 0.5), int(z + lift - 0.5), int(-y - 0.5)): colors[color] for (x, y, z), color in voxels}


def world_triangles(path):
    """For each primitive of a .glb: its triangles (T, 3, 3), their UVs (T, 3, 2), and its picture."""
    tree, binary = split_glb(path.read_bytes())

    def under(index, above):
        node, matrix = tree["nodes"][index], np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix()
        matrix[:3, 3] = node.get("translation", 0)
        assert "matrix" not in node
        assert np.allclose(node.get("scale", 1), 1)
        matrix = above @ matrix
        for primitive in tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            corners = accessor_view(tree, binary, primitive["indices"]).reshape(-1, 3)
            points, uvs = (
                accessor_view(tree, binary, primitive["attributes"][name])[corners]
                for name in ("POSITION", "TEXCOORD_0")
            )
            color = tree["materials"][primitive["material"]]["pbrMetallicRoughness"]
            assert color.get("baseColorFactor", [1] * 4) == [1] * 4
            image = tree["images"][tree["textures"][color["baseColorTexture"]["index"]]["source"]]
            with PIL.Image.open(path.parent / unquote(image["uri"])) as picture:
                yield points @ matrix[:3, :3].T + matrix[:3, 3], uvs, np.asarray(picture.convert("RGB"))
        for child in node.get("children", ()):
            yield from under(child, matrix)

    return [found for root in tree["scenes"][0]["nodes"] for found in under(root, np.eye(4))]


def assert_shows(primitives, voxels, size=0.1, offset=0):
    """They enclose the voxels' volume, and cover each exposed face once. Every face has its voxel's colour.

    Returns the number of faces that are not exposed. `offset` is added to the triangles, in voxels.
    """
    volume, faces = 0, []
    for metres, uvs, picture in primitives:
        exact = metres / size + offset
        points = exact.round().astype(int)
        assert np.abs(exact - points).max() < 1e-3
        crosses = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
        volume += (points[:, 0] * crosses).sum()
        extents = np.maximum(np.ptp(points, axis=1), 1)
        counts = extents.prod(axis=1)
        owner = np.arange(len(points)).repeat(counts)
        step = np.arange(counts.sum()) - (counts.cumsum() - counts)[owner]
        _, ys, zs = extents[owner].T
        lows = points.min(axis=1)[owner] + np.c_[step // (ys * zs), step // zs % ys, step % zs]
        normals = np.sign(crosses)[owner]
        # A little off each face's middle, where no triangle's edge runs.
        arms = points[owner] - (lows + (normals == 0) * [0.50131, 0.49713, 0.50379])[:, None]
        weights = (np.cross(np.roll(arms, -1, 1), np.roll(arms, -2, 1)) * normals[:, None]).sum(axis=2)
        inside = (weights > 0).all(axis=1)
        uv = (weights[..., None] * uvs[owner]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
        x, y = (uv[inside] * picture.shape[1::-1]).astype(int).T
        faces += np.c_[(lows - normals.clip(0))[inside], normals[inside], picture[y, x]].tolist()
    assert volume == 6 * len(voxels)
    assert all(voxels.get((x, y, z)) == (r, g, b) for x, y, z, _, _, _, r, g, b in faces)
    drawn = [
        face for face in faces if (face[0] + face[3], face[1] + face[4], face[2] + face[5]) not in voxels
    ]
    exposed = sum((x + a, y + b, z + c) not in voxels for x, y, z in voxels for a, b, c in STEPS)
    assert len(drawn) == len(set(map(tuple, drawn))) == exposed
    return len(faces) - exposed

"""Judges a piece against its voxels, from nothing but its triangles and its picture."""

import io
from collections import Counter

import numpy as np
import PIL.Image

from tannery.geometry.triangulation import triangulate
from tannery.tiles.art import is_watertight
from tannery.tiles.voxels import SIDES, Voxels

GLASS = 250  # this colour and those after it are see-through


def palette():
    rows = np.arange(256)
    opacity = np.where(rows < GLASS, 255, 100)
    return np.stack([rows, rows * 37 % 256, rows * 101 % 256, opacity], axis=1).astype(np.uint8)


def voxels(cells, size=0.1, pivot=(0.0, 0.0, 0.0)):
    return Voxels(np.asarray(cells, np.uint8), palette(), size, pivot)


def noise(seed, shape, density=0.6, colors=(1, 2, 3)):
    random = np.random.default_rng(seed)
    return random.choice(colors, shape) * (random.random(shape) < density)


def picture_of(piece):
    data = piece.materials[0].textures["DiffuseTexture"].image.data
    return np.asarray(PIL.Image.open(io.BytesIO(data)).convert("RGBA"))


def exposed_faces(model, is_closed):
    """(side, x, y, z) of each face that the opaque solid or the see-through one has."""
    faces, clear = [], (model.cells > 0) & ~model.opaque
    for solid, cover in ((model.opaque, model.opaque), (clear, clear if is_closed else model.cells > 0)):
        for side, normal in enumerate(SIDES):
            beyond = np.roll(np.pad(cover, 1), -normal, (0, 1, 2))[1:-1, 1:-1, 1:-1]
            faces += [(side, *cell) for cell in np.argwhere(solid & ~beyond).tolist()]
    return sorted(faces)


def lattice_triangles(piece, model):
    """(T, 3, 3) in voxels, and the corners that they are."""
    corners = triangulate(piece.mesh)
    points = piece.mesh.positions[piece.mesh.corner_vertices[corners]] / model.size + model.pivot
    assert np.abs(points - points.round()).max() < 1e-3
    return points.round().astype(int), corners


def assert_shows(piece, model):
    """It covers each exposed face once and no other, with its colour right out to its corners."""
    points, corners = lattice_triangles(piece, model)
    crosses = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    normals = np.sign(crosses)
    assert (np.abs(normals).sum(axis=1) == 1).all(), "a triangle has no area, or is askew"
    assert (piece.mesh.normals[corners] == normals[:, None]).all()
    faces = exposed_faces(model, is_watertight(piece))
    if faces == exposed_faces(model, True):
        assert (points[:, 0] * crosses).sum() == 6 * np.count_nonzero(model.cells)

    extents = np.maximum(np.ptp(points, axis=1), 1)
    counts = extents.prod(axis=1)
    owners = np.arange(len(points)).repeat(counts)
    steps = np.arange(counts.sum()) - (counts.cumsum() - counts)[owners]
    _, ys, zs = extents[owners].T
    lows = points.min(axis=1)[owners] + np.stack([steps // (ys * zs), steps // zs % ys, steps % zs], axis=1)
    cells, normals = lows - normals[owners].clip(0), normals[owners]
    sides = (normals @ SIDES.T).argmax(axis=1)
    uvs, picture = piece.mesh.uv_sets["UVMap"][corners][owners], picture_of(piece)
    for spot in ([0.5013, 0.4971, 0.5037], [0.031, 0.033, 0.037], [0.969, 0.967, 0.963]):
        arms = points[owners] - (lows + spot * (normals == 0))[:, None]
        weights = (np.cross(np.roll(arms, -1, 1), np.roll(arms, -2, 1)) * normals[:, None]).sum(axis=2)
        inside = (weights > 0).all(axis=1)
        assert sorted(map(tuple, np.c_[sides, cells][inside].tolist())) == faces
        at = (weights[..., None] * uvs).sum(axis=1) / weights.sum(axis=1, keepdims=True)
        x, y = (at[inside] * picture.shape[1::-1]).astype(int).T
        assert (picture[y, x] == model.palette[model.cells[tuple(cells[inside].T)]]).all()


def assert_watertight(piece, model):
    """As many triangles run along each edge one way as the other: by its vertices, and by its place."""
    points, corners = lattice_triangles(piece, model)
    for ends in (piece.mesh.corner_vertices[corners], points @ [1 << 32, 1 << 16, 1]):
        edges = Counter(zip(ends.ravel().tolist(), np.roll(ends, -1, axis=1).ravel().tolist(), strict=True))
        assert all(count == edges[end, start] for (start, end), count in edges.items())

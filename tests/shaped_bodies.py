"""A small figure made of tubes, with shapes and clothes."""

from dataclasses import replace

import numpy as np

from tannery import gamex
from tannery.geometry.normals import corner_normals
from tannery.model import Asset, Mesh, Piece, Shape, Skeleton, Weights

JOINTS = ("root", "hips", "chest")


def tube(x, radius, bottom, top, chart=(0, 0, 1, 1), around=12, along=6, z=0.0):
    """Upright and open, with its UVs in the rectangle `chart` and a seam down its front."""
    rows, columns = np.divmod(np.arange((along + 1) * around), around)
    angles = 2 * np.pi * columns / around
    heights = bottom + (top - bottom) * rows / along
    positions = np.c_[x + radius * np.sin(angles), heights, z + radius * np.cos(angles)]
    rows, columns = np.divmod(np.arange(along * around), around)
    rows, columns = (rows[:, None] + [0, 0, 1, 1]).ravel(), (columns[:, None] + [0, 1, 1, 0]).ravel()
    uvs = np.c_[columns / around, rows / along] * chart[2:] + chart[:2]
    return Mesh(
        positions.astype(np.float32),
        np.full(along * around, 4, np.int32),
        (rows * around + columns % around).astype(np.int32),
        uv_sets={"UVMap": uvs.astype(np.float32)},
    )


def joined(*meshes):
    starts = np.cumsum([0, *(mesh.vertex_count for mesh in meshes)])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.face_sizes for mesh in meshes]),
        np.concatenate([m.corner_vertices + int(at) for m, at in zip(meshes, starts, strict=False)]),
        uv_sets={"UVMap": np.concatenate([mesh.uv_sets["UVMap"] for mesh in meshes])},
    )


def skeleton():
    return Skeleton(
        "Rig",
        JOINTS,
        np.array([-1, 0, 1], np.int32),
        np.array([[0, 0, 0], [0, 0.85, 0], [0, 0.4, 0]], float),
        np.tile([0.0, 0, 0, 1], (3, 1)),
        np.ones((3, 3)),
        np.full(3, 0.3),
    )


def worn(name, mesh):
    """Skinned to the hips and the chest."""
    chest = ((mesh.positions[:, 1] - 1.05) / 0.4).clip(0, 1)
    vertices = np.arange(mesh.vertex_count)
    skin = Weights.of(JOINTS, np.tile(vertices, 2), np.repeat([1, 2], len(chest)), np.r_[1 - chest, chest])
    return Asset(name, (Piece(name, replace(mesh, skin=skin, normals=corner_normals(mesh))),), skeleton())


def with_shapes(mesh):
    x, y, z = mesh.positions.T
    zero, legs = np.zeros_like(x), (y < 0.79) * np.sign(x)
    deltas = {
        "Tall": mesh.positions * 0.1,
        "Belly": np.c_[x, zero, z] * (0.3 * (0.25 - np.abs(y - 1.2)).clip(0) / 0.25)[:, None],
        "Stance": np.c_[0.04 * legs, zero, zero],
        "Lopsided": np.c_[zero, zero, 0.1 * x * (x > 0) * (y > 1)],
    }
    return replace(mesh, shapes={name: Shape(own.astype(np.float32)) for name, own in deltas.items()})


def figure():
    """1.6 m tall, with the crotch at 0.8 m."""
    torso = tube(0, 0.17, 0.8, 1.6, (0.02, 0.02, 0.96, 0.46), along=8)
    legs = [tube(x, 0.07, 0, 0.78, (u, 0.52, 0.46, 0.46)) for x, u in ((0.09, 0.52), (-0.09, 0.02))]
    return with_shapes(joined(torso, *legs))


def body():
    return worn("Body", figure())


def shirt():
    return worn("Shirt", tube(0, 0.18, 0.95, 1.45, around=16, along=7))


def skirt():
    return worn("Skirt", tube(0, 0.19, 0.3, 1.05, around=18, along=10))


def cage():
    mesh = tube(0, 0.185, 0.1, 1.1, (0.1, 0.1, 0.1, 0.1))
    x, y, _ = mesh.positions.T
    deltas = np.c_[x * 0.25 * ((1.1 - y) / 0.3).clip(0, 1), 0 * x, 0 * x]
    return worn("Cage", replace(mesh, shapes={"Stance": Shape(deltas.astype(np.float32))}))


def changed(asset, **fields):
    (piece,) = asset.pieces
    return replace(asset, pieces=(replace(piece, mesh=replace(piece.mesh, **fields)),))


def mesh_of(asset):
    return asset.pieces[0].mesh


def saved(folder, asset):
    path = folder / f"{asset.name}.gamex.glb"
    path.write_bytes(gamex.encode(asset, folder))
    return path

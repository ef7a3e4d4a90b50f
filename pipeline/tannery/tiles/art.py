"""Voxels as an ordinary piece, and back."""

from __future__ import annotations

import base64
import io
import zlib

import numpy as np
import PIL.Image

from tannery.model import Asset, Image, Material, Mesh, Piece, Texture
from tannery.tiles.voxels import SIDES, Voxels


def piece_of(name: str, voxels: Voxels, *, watertight: bool = False) -> Piece:
    cells, quads, colors, normals = voxels.cells, [], [], []
    for side, normal in enumerate(SIDES):
        beyond = np.roll(np.pad(cells, 1), -normal, (0, 1, 2))[1:-1, 1:-1, 1:-1]
        at = np.argwhere((cells > 0) & (beyond == 0))
        u, v = np.roll(np.eye(3, dtype=int), -(side // 2), 0)[1:][:: 1 - side % 2 * 2]
        quads.append(at[:, None] + normal.clip(0) + np.array([0 * u, u, u + v, v]))
        colors.append(cells[tuple(at.T)])
        normals.append(np.tile(normal, (4 * len(at), 1)))
    points, corners = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    color = np.concatenate(colors).repeat(4)
    mesh = Mesh(
        ((points - voxels.pivot) * voxels.size).astype(np.float32),
        np.full(len(color) // 4, 4, np.int32),
        corners.reshape(-1).astype(np.int32),
        np.concatenate(normals).astype(np.float32),
        uv_sets={"UVMap": ((np.c_[color % 16, color // 16] + 0.5) / 16).astype(np.float32)},
        flat_faces=np.ones(len(color) // 4, bool),
    )
    stream = io.BytesIO()
    PIL.Image.fromarray(voxels.palette.reshape(16, 16, 4)).save(stream, "PNG")
    texture = Texture(Image(f"{name}.png", None, stream.getvalue()), wrap=("clamp", "clamp"), nearest=True)
    record = {
        "version": 1,
        "shape": list(cells.shape),
        "size": voxels.size,
        "pivot": list(map(float, voxels.pivot)),
        "watertight": watertight,
        "data": base64.b64encode(zlib.compress(voxels.palette.tobytes() + cells.tobytes())).decode(),
    }
    material = Material(name, {"Roughness": 1.0}, {"DiffuseTexture": texture})
    return Piece(name, mesh if len(color) else None, (material,), host_data={"tiles": record})


def asset_of(name: str, voxels: Voxels, *, watertight: bool = False) -> Asset:
    return Asset(name, (piece_of(name, voxels, watertight=watertight),))


def voxels_of(piece: Piece) -> Voxels | None:
    if not (record := piece.host_data.get("tiles")):
        return None
    data = np.frombuffer(zlib.decompress(base64.b64decode(record["data"])), np.uint8)
    cells, palette = data[1024:].reshape(record["shape"]), data[:1024].reshape(256, 4)
    return Voxels(cells, palette, record["size"], tuple(record["pivot"]))


def is_watertight(piece: Piece) -> bool:
    return bool(piece.host_data.get("tiles", {}).get("watertight"))

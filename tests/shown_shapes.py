"""Showing a plain body shape on a conformance bench."""

import numpy as np

from tannery.conformance import samples
from tannery.dcc_helpers.interface import VertexOffsets
from tannery.model import Asset, Piece

HOUSE = samples.plain_mesh()
STRETCH = np.array([0.2, 0.1, -0.1], np.float32)


def open_house(bench):
    return bench.open(Asset("House", (Piece("House", HOUSE),)))


def shape(bench, node, amount=1, mesh=HOUSE):
    with bench.host.transaction("Shape"):
        bench.host.offset_vertices(node, VertexOffsets(mesh, mesh.positions * STRETCH * amount))


def shows(bench, node, amount, extra=0):
    wanted = HOUSE.positions * (1 + STRETCH * amount) + extra
    return np.allclose(bench.artist.visible_points(node), wanted, atol=2e-4)

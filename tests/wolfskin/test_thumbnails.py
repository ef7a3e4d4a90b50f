import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tannery import gamex
from tannery.character import thumbnails
from tannery.conformance import samples
from tannery.geometry.raster import rasterise
from tannery.model import Asset, Material, Piece
from wolfskin_files import Studio, values, version


def middle(png):
    return np.asarray(Image.open(io.BytesIO(png)))[thumbnails.SIZE // 2, thumbnails.SIZE // 2]


@pytest.mark.parametrize("seed", range(5))
def test_each_pixel_sees_the_nearest_triangle_that_covers_it(seed):
    triangles = np.random.default_rng(seed).uniform(-4, 20, (12, 3, 3))
    seen, weights = rasterise(triangles, 16)
    for row, column in np.ndindex(16, 16):
        corners = np.concatenate([triangles[..., :2], np.ones((12, 3, 1))], axis=2).transpose(0, 2, 1)
        shares = np.linalg.inv(corners) @ [column + 0.5, row + 0.5, 1]
        depths = np.where((shares >= 0).all(axis=1), (shares * triangles[..., 2]).sum(axis=1), -np.inf)
        assert seen[row, column] == (depths.argmax() if depths.max() > -np.inf else -1)
        assert seen[row, column] < 0 or np.allclose(weights[row, column], shares[depths.argmax()], atol=1e-4)


def test_a_thumbnail_is_in_the_dnas_colours_and_is_kept_until_what_it_shows_changes(root, monkeypatch):
    studio = Studio(root)

    def export(color):
        cloth = Material("Cloth", {"DiffuseColor1": color})
        piece = Piece("Coat", replace(samples.sleeve(8, 4), skin=None), (cloth, cloth))
        studio.touch("meshes/Coat.gamex.glb").write_bytes(gamex.encode(Asset("Coat", (piece,)), root))

    def strongest_channel(path):
        *color, alpha = middle(thumbnails.thumbnail(studio.library, path))
        assert alpha == 255
        return "rgb"[np.argmax(color)]

    override = '<Override material="Cloth" parameter="DiffuseColor1" from="MainColor"/>'
    coat = studio.item("Coat", "Top", version("Coat", "Male", override))
    dna = studio.dna(Top=coat, Palette=studio.item("Dye", "Palette", values(MainColor="#ff0000")))
    export((0.0, 1.0, 0.0))
    assert (strongest_channel(coat), strongest_channel(dna)) == ("g", "r")
    with monkeypatch.context() as patch:
        patch.delattr(thumbnails, "draw_meshes")
        assert strongest_channel(dna) == "r"
    studio.item("Dye", "Palette", values(MainColor="#0000ff"))
    export((0.75, 0.0, 0.0))
    assert (strongest_channel(coat), strongest_channel(dna)) == ("r", "b")

"""Texture layers."""

import numpy as np
import pytest

from flat_scenes import SQUARE, card, encoded, linear, pixels_of, png, shown, waves
from tannery.character.compositing import layered
from tannery.errors import TanneryError
from tannery.model import Asset, Material, Texture
from tannery.wolfskin import Color
from tannery.wolfskin.layers import TextureLayer

BLACK = Material("Skin", {"DiffuseColor1": (0.0, 0.0, 0.0)})


@pytest.fixture
def saved(tmp_path):
    def save(texels, name="layer.png"):
        (tmp_path / name).write_bytes(png(texels).data)
        return tmp_path / name

    return save


def painted(material, *layers, uvs=SQUARE):
    return next(layered(Asset("Body", (card(0, material, uvs),)), layers).materials())


def texels(material):
    return pixels_of(material.textures["DiffuseTexture"].image).astype(int)


@pytest.mark.parametrize(
    ("blend", "opacity", "wanted"),
    [
        ("normal", 1, 128),
        ("normal", 0.5, 115),
        ("multiply", 1, 46),
        ("screen", 1, 152),
        ("add", 1, 158),
        ("overlay", 1, 100),
    ],
)
def test_blends_mix_light_and_flat_layers_need_no_image(blend, opacity, wanted, saved):
    skin = Material("Skin", {"DiffuseColor1": (float(linear(100 / 255)),) * 3})
    image = painted(skin, TextureLayer("Skin", saved([[128]]), opacity=opacity, blend=blend))
    assert texels(image)[0, 0].tolist() == [wanted] * 3 + [255] and image.value("DiffuseColor1") == (1, 1, 1)
    flat = painted(skin, TextureLayer("Skin", color=Color(*[128 / 255] * 3), opacity=opacity, blend=blend))
    assert not flat.textures and flat.value("DiffuseColor1")[0] == pytest.approx(
        linear(wanted / 255), abs=0.003
    )


def test_a_logo_lies_upright_in_its_box_with_no_fringe(saved):
    logo = np.zeros((8, 8, 4))
    logo[:4, :4] = 255
    red = Material("Skin", {"DiffuseColor1": (1.0, 0.0, 0.0)})
    result = texels(
        painted(red, TextureLayer("Skin", saved(logo), Color(1, 1, 0), box=(0.5, 0.25, 0.25, 0.5)))
    )
    rows, columns = np.nonzero(result[..., 1] > 188)
    box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / len(result)
    assert np.allclose(box, (0.5, 0.25, 0.625, 0.5), atol=0.004)
    assert (result[..., 0] == 255).all() and not result[..., 2].any()


def test_layers_stack_and_a_mask_is_not_a_colour(saved):
    white = TextureLayer("Skin", color=Color(1, 1, 1), mask=saved([[0, 128, 255, 255]]))
    green = TextureLayer("Skin", saved([[(0, 0, 0, 0)] * 3 + [(0, 255, 0, 255)]], "green.png"))
    assert texels(painted(BLACK, white, green))[0, :, :3].tolist() == [
        [0] * 3,
        [188] * 3,
        [255] * 3,
        [0, 255, 0],
    ]


@pytest.mark.parametrize("how", [{}, {"scale": (2.0, 3.0)}, {"scale": (0.7, 1.0), "offset": (0.2, 0.0)}])
def test_what_lies_under_a_clear_layer_stays_with_its_opacity(how, saved, tmp_path):
    textures = {"DiffuseTexture": Texture(waves(1), **how), "OpacityTexture": Texture(waves(1), "a", **how)}
    skin = Material("Skin", {"DiffuseColor1": (0.5, 1.0, 0.2), "AlphaMode": "BLEND"}, textures)
    result = painted(skin, TextureLayer("Skin", saved(np.zeros((4, 4, 4)))), uvs=SQUARE * 1.9)
    before, after = (
        shown(encoded(Asset("A", (card(0, m, SQUARE * 1.9),)), tmp_path)) for m in (skin, result)
    )
    for place, surface in before.items():
        assert all(np.abs(after[place][name] - surface[name]).mean() < 0.005 for name in ("color", "alpha"))


def test_a_result_is_kept_until_a_file_changes(saved):
    layer = TextureLayer("Skin", saved([[10]]))
    first, second = (painted(BLACK, layer).textures["DiffuseTexture"].image for _ in range(2))
    assert first is second
    saved([[200, 30]])
    assert texels(painted(BLACK, layer))[0, 0, 0] == 200


def test_layers_that_cannot_be_laid(saved, heard, tmp_path):
    assert painted(BLACK, TextureLayer("Skn", color=Color(1, 1, 1))) == BLACK
    assert painted(BLACK, TextureLayer("Skin", saved([[9]])), uvs={}) == BLACK
    assert "Did you mean 'Skin'?" in heard[0].text and "has no UVs" in heard[1].text
    with pytest.raises(TanneryError, match=r"Did you mean 'layer\.png'"):
        painted(BLACK, TextureLayer("Skin", tmp_path / "layr.png"))
    (tmp_path / "cut.png").write_bytes(waves(1).data[:200])
    with pytest.raises(TanneryError, match="damaged"):
        painted(BLACK, TextureLayer("Skin", tmp_path / "cut.png"))

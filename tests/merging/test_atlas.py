"""A merged character shows what the unmerged one does."""

import io
import math
import struct
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flat_scenes import SQUARE, card, encoded, image_bytes, pixels_of, png, shown, waves
from judges import assert_valid, split_glb
from tannery import gamex
from tannery.character import pixels
from tannery.character.merging.finishing import finish
from tannery.character.merging.packing import PADDING, Chart, pack
from tannery.errors import TanneryError
from tannery.model import Asset, ColorSet, Material, Mesh, Piece, Texture
from tannery.project.merge_settings import MergeSettings
from tannery.project.settings import Settings


def merge(*pieces, dds=False, **chosen):
    return finish(Asset("Ann", pieces), Settings(merge=MergeSettings(**chosen)), True, dds)


def textured(image, values=None, **how):
    return Material("M", values or {}, {"DiffuseTexture": Texture(image, **how)})


def every_kind():
    packed, painted = Texture(waves(7)), ColorSet(np.linspace(0, 1, 16, dtype=np.float32).reshape(4, 4))
    glow = {"EmissiveColor": (1.0, 0.5, 0.2), "EmissiveStrength": 3.0}
    maps = {"RoughnessTexture": packed, "MetallicTexture": packed, "EmissiveTexture": Texture(waves(8, 16))}
    two_sets = {"DiffuseTexture": Texture(waves(9)), "OcclusionTexture": Texture(waves(10), uv_set="Light")}
    return (
        card(0, Material("Flat", {"DiffuseColor1": (0.8, 0.1, 0.02), "Metallic": 1.0, "Opacity": 0.1}), {}),
        card(1, textured(waves(1), {"DiffuseColor1": (0.5, 1.0, 0.2), "Roughness": 0.9})),
        card(2, textured(waves(2)), SQUARE * 3 - 1.2),
        card(3, textured(waves(3), wrap=("mirror", "mirror"), scale=(2.0, -1.5), offset=(0.3, 0.1))),
        card(4, textured(waves(4, 64), wrap=("clamp", "clamp"), rotation=0.5, scale=(1.0, 0.5))),
        card(5, textured(waves(5), {"AlphaMode": "MASK", "AlphaCutoff": 0.7})),
        card(6, textured(waves(5), {"AlphaMode": "MASK", "AlphaCutoff": 0.3, "Opacity": 0.8})),
        card(7, textured(waves(6), {"AlphaMode": "BLEND", "Opacity": 0.5, "DoubleSided": True})),
        card(8, Material("Maps", {"Metallic": 0.5, **glow}, maps)),
        card(9, Material("Bumps", {"NormalStrength": 0.5}, {"NormalTexture": Texture(bumps())})),
        card(
            10,
            Material("Lit", {"OcclusionStrength": 0.6}, two_sets),
            {"UV": SQUARE * 2, "Light": SQUARE[::-1] / 2},
        ),
        card(11, Material("Painted", {"VertexColor": True}), color_sets={"Paint": painted}),
        card(12, Material("Leaf", {"DoubleSided": True, "EmissiveColor": (0.0, 0.2, 0.0)})),
        card(13, None),
    )


def bumps():
    texels = pixels_of(waves(11)).copy()
    texels[..., 2:] = 230
    return png(texels)


def assert_alike(pieces, result, folder, tolerance=0.015):
    before, after = (shown(encoded(asset, folder)) for asset in (Asset("Ann", pieces), result))
    assert before.keys() == after.keys()
    for place, surface in before.items():
        for name, values in surface.items():
            errors = np.abs(after[place][name] - values)
            # A point on the very edge of a cut-out may fall either way.
            error = np.quantile(errors, 0.97) if name == "alpha" else errors.max()
            assert error < tolerance * max(1, values.max()), (place, name)


def test_everything_that_a_material_had_survives(tmp_path):
    result = merge(*every_kind())
    assert_alike(every_kind(), result, tmp_path)
    [piece] = result.pieces
    assert [(each.name, each.value("AlphaMode")) for each in piece.materials] == [
        ("Ann", "MASK"),
        ("Ann_DoubleSided", "OPAQUE"),
        ("Ann_Blend", "BLEND"),
    ]
    assert list(piece.mesh.uv_sets) == ["Atlas", "Atlas2"]
    assert len(split_glb(encoded(result, tmp_path))[0]["images"]) == 5


def test_the_file_is_valid_and_the_same_each_time(tmp_path):
    data = encoded(merge(*every_kind(), dds=True), tmp_path)
    pixels.forget()
    assert encoded(merge(*every_kind(), dds=True), tmp_path) == data
    (path := tmp_path / "Ann.glb").write_bytes(data)
    assert_valid(path)
    assert gamex.read(path).asset.pieces[0].materials[0].textures["DiffuseTexture"].image.data[1:4] == b"PNG"


def strip(uvs_by_face, material):
    meshes = [card(place, material, uvs).mesh for place, uvs in enumerate(uvs_by_face)]
    positions = np.concatenate([mesh.positions for mesh in meshes])
    uvs = np.concatenate([mesh.uv_sets["UV"] for mesh in meshes])
    corners = np.arange(len(positions), dtype=np.int32)
    return Piece(
        "Strip", Mesh(positions, np.full(len(meshes), 4, np.int32), corners, uv_sets={"UV": uvs}), (material,)
    )


def atlas_of(asset):
    return pixels_of(asset.pieces[0].materials[0].textures["DiffuseTexture"].image)


@pytest.mark.parametrize(
    ("size", "uvs"),
    [(32, [SQUARE / 2 + step * 0.75 for step in range(-9, 9)]), (512, [SQUARE / 32, SQUARE / 32 + 0.9])],
    ids=["many tiles", "two far corners"],
)
def test_only_what_faces_use_takes_room(size, uvs, tmp_path):
    piece = strip(uvs, textured(waves(1, size)))
    result = merge(piece)
    assert_alike((piece,), result, tmp_path)
    assert max(atlas_of(result).shape) <= 128


def test_faces_keep_their_own_materials(tmp_path):
    piece = strip([SQUARE] * 4, None)
    piece = replace(
        piece,
        mesh=replace(piece.mesh, face_materials=np.array([2, 0, 2, 3], np.int32)),
        materials=(textured(waves(1)), textured(waves(2)), Material("Glass", {"AlphaMode": "BLEND"})),
    )
    assert_alike((piece,), merge(piece), tmp_path)


def texels_across(result):
    uvs = result.pieces[0].mesh.uv_sets["Atlas"].reshape(-1, 4, 2)
    return np.ptp(uvs, axis=1)[:, 0] * atlas_of(result).shape[1]


def test_in_a_full_atlas_the_densest_texture_shrinks_most(tmp_path):
    pieces = (
        card(0, textured(waves(1, 256))),
        card(1, textured(waves(2, 256)), size=0.25),
        card(2, textured(waves(3, 16))),
    )
    result = merge(*pieces, atlas_size=256)
    assert atlas_of(result).shape[:2] == (256, 256)
    coat, button, coarse = texels_across(result)
    assert coat > 128 and button == pytest.approx(coat / 2) and coarse == pytest.approx(16)
    assert_alike(pieces, result, tmp_path, 0.02)


def test_padding_does_not_double_an_atlas_and_spare_room_is_used():
    whole = Chart((0, 0), (1, 1), (1024, 1024), 1)
    assert pack([whole], 2048).width == pack([whole], 2048).height == 1024
    assert all(math.prod(cell.scale) > 0.45 * 1024**2 for cell in pack([whole] * 2, 1024).cells)


def test_fine_detail_averages_in_linear_light():
    checks = png(np.indices((256, 256)).sum(axis=0) % 2 * 255)
    atlas = atlas_of(merge(card(0, textured(checks), SQUARE * 50), atlas_size=64))
    assert np.abs(atlas[..., :3].astype(int) - 188).max() <= 2


def test_pixel_art_stays_sharp():
    art = card(0, textured(png([[0, 255], [255, 0]]), nearest=True))
    assert merge(art).pieces[0].materials[0].textures["DiffuseTexture"].nearest
    assert texels_across(merge(art, card(1, textured(waves(1)))))[0] == pytest.approx(32)


def test_cells_do_not_bleed_down_to_the_fifth_mipmap():
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
    result = merge(
        *(card(n, textured(png(np.full((23 + n, 37, 3), color)))) for n, color in enumerate(colors))
    )
    small = PIL.Image.fromarray(atlas_of(result)).reduce(16)
    for uvs, color in zip(result.pieces[0].mesh.uv_sets["Atlas"].reshape(-1, 4, 2), colors, strict=True):
        for x, y in (uvs * small.size - 0.5).round(4):
            taps = {
                small.getpixel((int(a(x)), int(b(y))))
                for a in (np.floor, np.ceil)
                for b in (np.floor, np.ceil)
            }
            assert taps == {(*color, 255)}


def test_broken_uvs_and_too_many_materials(tmp_path):
    result = merge(card(0, textured(waves(1)), [(np.nan, 0), (1e30, 1), (1, np.inf), (0, 0)]))
    assert (
        0 <= result.pieces[0].mesh.uv_sets["Atlas"].min() <= result.pieces[0].mesh.uv_sets["Atlas"].max() <= 1
    )
    with pytest.raises(TanneryError, match="5 materials do not fit an atlas of 64"):
        merge(*(card(n, Material("M", {"Roughness": n / 9})) for n in range(5)), atlas_size=64)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.floats(-3, 3)] * 2, *[st.floats(0, 9)] * 2, st.floats(1, 4096)),
        min_size=1,
        max_size=12,
    )
)
def test_packed_cells_hold_their_charts_and_never_overlap(boxes):
    charts = [Chart((u, v), (u + w, v + h), (detail, detail), detail) for u, v, w, h, detail in boxes]
    packing = pack(charts, 256)
    taken = np.zeros((packing.height, packing.width), int)
    for chart, cell in zip(charts, packing.cells, strict=True):
        taken[cell.top : cell.top + cell.height, cell.left : cell.left + cell.width] += 1
        low, high = np.array([chart.low, chart.high]) * cell.scale + cell.shift - (cell.left, cell.top)
        assert min(*low, *((cell.width, cell.height) - high)) > PADDING - 0.01
    assert taken.max() == 1 and taken.sum() == sum(cell.width * cell.height for cell in packing.cells)


def dds_levels(asset, folder):
    """The format, and each mipmap as Pillow's decoder has it."""
    tree, binary = split_glb(encoded(asset, folder))
    [texture] = tree["textures"]
    twin = texture["extensions"]["MSFT_texture_dds"]["source"]
    assert [tree["images"][index]["mimeType"] for index in (texture["source"], twin)] == [
        "image/png",
        "image/vnd-ms.dds",
    ]
    assert "MSFT_texture_dds" in tree["extensionsUsed"] and "extensionsRequired" not in tree
    data = image_bytes(tree, binary, twin)
    (width, height), code, levels, start = PIL.Image.open(io.BytesIO(data)).size, data[84:88], [], 128
    for _ in range(struct.unpack_from("<I", data, 28)[0]):
        end = start + -(-width // 4) * -(-height // 4) * (8 if code == b"DXT1" else 16)
        picture = PIL.Image.frombytes(
            "RGBA", (width, height), data[start:end], "bcn", 1 if code == b"DXT1" else 3
        )
        levels.append(np.asarray(picture).astype(int))
        width, height, start = max(width // 2, 1), max(height // 2, 1), end
    assert start == len(data) and levels[-1].shape[:2] == (1, 1)
    return code, levels


def compressed(material):
    return finish(Asset("Ann", (card(0, material),)), Settings(), dds=True)


@pytest.mark.parametrize(("mode", "wanted"), [("OPAQUE", b"DXT1"), ("BLEND", b"DXT5")])
def test_dds_is_close_to_its_png(mode, wanted, tmp_path):
    image = waves(1, 128)
    code, levels = dds_levels(compressed(textured(image, {"AlphaMode": mode})), tmp_path)
    errors = (levels[0] - pixels_of(image))[..., : 4 if mode == "BLEND" else 3]
    assert (code, len(levels)) == (wanted, 8) and np.sqrt((errors**2).mean()) < 5


def test_mipmaps_of_any_size_keep_brightness_and_cut_outs(tmp_path):
    _, levels = dds_levels(compressed(textured(png(np.indices((32, 10)).sum(axis=0) % 2 * 255))), tmp_path)
    assert levels[0].shape[:2] == (32, 12) and abs(levels[-1][0, 0, 1] - 188) < 6
    hair = np.full((64, 64, 4), 255)
    hair[..., 3] *= np.random.default_rng(0).random((64, 64)) < 0.3
    _, levels = dds_levels(compressed(textured(png(hair), {"AlphaMode": "MASK"})), tmp_path)
    assert all(0.15 < (level[..., 3] >= 128).mean() < 0.45 for level in levels[:4])

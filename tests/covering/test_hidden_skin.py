"""The body is a tube 1.7 m high with a radius of 10 cm, and garments are tubes around it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image as Pillow

from tannery.character.covering import skin
from tannery.character.covering.skin import Coverage
from tannery.character.part import Part
from tannery.errors import TanneryError
from tannery.model import Asset, Image, Lod, Material, Mesh, Piece, Skeleton, Texture, Weights
from tannery.wolfskin import Faces, Override, SolvedMesh
from tannery.wolfskin.solution import LostSubpart

RIG = Skeleton(
    "Rig",
    ("Hips", "Chest", "Arm", "Hand"),
    np.arange(4) - 1,
    np.tile([0, 0.2, 0], (4, 1)),
    np.tile([0.0, 0, 0, 1], (4, 1)),
    np.ones((4, 3)),
    np.ones(4),
)


def tube(low, high, radius, step=0.025, around=20, joint="Hips"):
    """`radius` may be a function of height and angle. The vertices are split along the UV seam."""
    rows = np.linspace(low, high, round(abs(high - low) / step) + 1)
    y, angle = np.meshgrid(rows, np.linspace(0, 2 * np.pi, around + 1), indexing="ij")
    radii = radius(y, angle) if callable(radius) else radius
    points = np.stack([radii * np.sin(angle), y, radii * np.cos(angle)], axis=2).reshape(-1, 3)
    grid = np.arange(len(points), dtype=np.int32).reshape(y.shape)
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).ravel()
    uvs = np.c_[angle.ravel() / 2 / np.pi, 1 - y.ravel() / 1.7][corners]
    weights = Weights.of([joint], grid.ravel(), np.zeros(grid.size, int), np.ones(grid.size))
    sizes = np.full(len(corners) // 4, 4, np.int32)
    return Mesh(points.astype(np.float32), sizes, corners, uv_sets={"UV": uvs}, skin=weights)


def part(*meshes, slot="Top", material=None, piece=None, **solved):
    materials = (material or Material("Cloth"),)
    pieces = (Piece(f"Mesh{n}", mesh, materials, **piece or {}) for n, mesh in enumerate(meshes))
    return Part(SolvedMesh(slot, Path(f"{slot}.gamex.glb"), **solved), Asset(slot, tuple(pieces), RIG))


SKIN = tube(0, 1.7, 0.1)
BODY = part(SKIN, slot="Body", skin=True)
SHIRT = tube(0.8, 1.3, 0.105)


@pytest.fixture(scope="module")
def coverage():
    return Coverage()


def heights(mesh):
    """(F, 4)"""
    return mesh.positions[mesh.corner_vertices, 1].reshape(-1, 4)


def span(mesh, hidden):
    """Of the hidden faces, which have to be one band all the way around."""
    low, high = heights(mesh)[hidden].min(), heights(mesh)[hidden].max()
    middles = heights(mesh).mean(axis=1)
    assert hidden[(middles > low + 0.06) & (middles < high - 0.06)].all()
    return low, high


def hidden_by(coverage, *garments):
    return coverage.hidden_skin([BODY, *garments])["Body"][SKIN]


def tucked_radii(coverage, *garments):
    points = SKIN.positions + coverage.tucks([BODY, *garments])["Body"][SKIN]
    return np.hypot(points[:, 0], points[:, 2])


def is_under_shirt(hidden, mesh=SKIN):
    low, high = span(mesh, hidden)
    return 0.82 < low < 0.91 and 1.19 < high < 1.28


def pinched(middle):
    return lambda y, _: 0.105 - 0.015 * np.exp(-(((y - middle) / 0.02) ** 2))


def test_skin_goes_but_for_a_margin_at_each_hem(coverage):
    before = SKIN.positions.copy()
    assert is_under_shirt(hidden_by(coverage, part(SHIRT)))
    bare = np.abs(SKIN.positions[:, 1] - 1.05) > 0.26
    assert np.allclose(tucked_radii(coverage, part(SHIRT))[bare], 0.1)
    assert (SKIN.positions == before).all()


def test_skin_that_pokes_through_goes(coverage):
    assert is_under_shirt(hidden_by(coverage, part(tube(0.8, 1.3, pinched(1.05)))))


def test_skin_that_pokes_through_within_the_margin_is_tucked_in(coverage):
    shirt, y = part(tube(0.8, 1.3, pinched(0.85), step=0.01)), SKIN.positions[:, 1]
    within = (y > 0.81) & (y < 1.29)
    assert (tucked_radii(coverage, shirt) < pinched(0.85)(y, None))[within].all()


def test_a_cape_that_hangs_free_dents_nothing(coverage):
    cape = tube(0.5, 1.5, 0.16)
    rows = np.repeat(np.arange(cape.vertex_count), 2)
    swinging = Weights.of(["Hips", "Chest"], rows, np.arange(len(rows)) % 2, np.resize([0.7, 0.3], len(rows)))
    assert np.allclose(tucked_radii(coverage, part(replace(cape, skin=swinging))), 0.1)


def test_the_corners_of_large_faces_are_not_dented_in_plain_sight(coverage):
    coarse = tube(0, 1.7, 0.1, step=0.34)
    worn = [part(coarse, slot="Body", skin=True), part(tube(0.73, 1.3, pinched(0.8), step=0.01))]
    depths = np.linalg.norm(coverage.tucks(worn)["Body"][coarse], axis=1)
    assert depths[coarse.positions[:, 1] < 0.7].max() < 0.004 < depths.max()


def test_tucks_open_no_seam(coverage):
    tucks = coverage.tucks([BODY, part(SHIRT)])["Body"][SKIN].reshape(-1, 21, 3)
    assert tucks.any() and (tucks[:, 0] == tucks[:, -1]).all()


def test_no_band_shows_where_two_garments_meet(coverage):
    trousers = part(tube(0.3, 0.83, lambda y, _: np.where(y > 0.73, 0.095, 0.105)), slot="Bottom")
    y = SKIN.positions[:, 1]
    assert (tucked_radii(coverage, trousers, part(SHIRT))[(y > 0.74) & (y < 0.82)] < 0.095).all()
    overlapping = part(tube(0.3, 0.95, 0.103), slot="Bottom")
    low, high = span(SKIN, hidden_by(coverage, overlapping, part(SHIRT)))
    assert low < 0.41 and high > 1.19


def test_skin_stays_where_hems_only_just_meet_and_may_part(coverage):
    hidden = hidden_by(coverage, part(tube(0.3, 0.801, 0.105), slot="Bottom"), part(SHIRT))
    assert hidden.any() and not hidden[np.abs(heights(SKIN) - 0.8).min(axis=1) < 0.001].any()


def test_what_shows_under_a_wide_hem_stays(coverage):
    skirt = tube(0.5, 1.3, lambda y, _: 0.105 + 0.25 * np.maximum(0.9 - y, 0))
    hidden, middles = hidden_by(coverage, part(skirt)), heights(SKIN).mean(axis=1)
    assert not hidden[middles < 0.85].any() and hidden[(middles > 1.0) & (middles < 1.19)].all()


def test_skin_shows_through_a_window_smaller_than_its_faces(coverage):
    coarse = tube(0, 1.7, 0.1, step=0.17)
    around_window = part(tube(0.3, 0.9, 0.105), tube(0.97, 1.5, 0.105))
    hidden = coverage.hidden_skin([part(coarse, slot="Body", skin=True), around_window])["Body"][coarse]
    assert hidden.any() and not hidden[np.abs(heights(coarse).mean(axis=1) - 0.935) < 0.01].any()


@pytest.mark.parametrize(
    "garment",
    [
        part(tube(1.3, 0.8, 0.102), tube(0.8, 1.3, 0.112)),
        part(tube(1.3, 0.8, 0.105)),
        part(SHIRT, piece={"transform": np.diag([-1.0, 1, 1, 1])}),
        part(replace(SHIRT, skin=None, positions=SHIRT.positions - [0, 0.2, 0]), piece={"joint": "Hips"}),
        part(SHIRT, material=Material("Cloth", {"AlphaMode": "BLEND"})),
        part(SHIRT, material=Material("Cloth", shader="Standard")),
        part(SHIRT, replace(SHIRT, positions=SHIRT.positions * np.nan)),
    ],
    ids=["thick", "inside out", "mirrored", "attached", "blended but solid", "shader", "a broken piece"],
)
def test_other_ways_to_make_the_same_shirt(coverage, garment):
    assert is_under_shirt(hidden_by(coverage, garment))


CUT_OUT = Material("Cloth", {"AlphaMode": "MASK"}, {"DiffuseTexture": Texture(Image("Hair.png"))})
FADED = Override("Cloth", "Opacity", 0.5, Path("Top.item.wsk"), 1)


@pytest.mark.parametrize(
    "garment",
    [
        part(SHIRT, material=CUT_OUT),
        part(SHIRT, material=Material("Cloth", {"AlphaMode": "BLEND", "Opacity": 0.5})),
        part(SHIRT, material=Material("Cloth", shader="Standard"), overrides=(FADED,)),
        part(tube(0.8, 1.3, 0.105, joint="Hand")),
        part(tube(1.0, 1.03, 0.105)),
        part(replace(SHIRT, positions=SHIRT.positions + np.float32([0.21, 0, 0]))),
        part(SHIRT, hiding=False),
        part(),
    ],
    ids=["cut out", "sheer", "faded", "on a far joint", "a strap", "beside it", "opted out", "empty"],
)
def test_what_hides_nothing(coverage, garment):
    by_slot = coverage.hidden_skin([BODY, garment])
    assert not any(flags.any() for meshes in by_slot.values() for flags in meshes.values())


def test_what_is_rooted_in_the_skin_does_not_dent_it(coverage):
    rooted = part(tube(0.8, 1.3, lambda y, _: np.minimum(0.085 + (y - 0.8) * 0.2, 0.105)))
    assert np.allclose(tucked_radii(coverage, rooted)[SKIN.positions[:, 1] < 0.86], 0.1)


def test_a_skin_can_opt_out(coverage):
    assert coverage.hidden_skin([part(SKIN, slot="Body", skin=True, hiding=False), part(SHIRT)]) == {}


def test_faces_lost_to_pairing_cover_nothing(coverage):
    shortened = part(SHIRT, hidden=(LostSubpart("Waist", Faces(below=1.0)),))
    assert span(SKIN, hidden_by(coverage, shortened))[0] > 1.02


def test_several_skins_are_one_surface(coverage):
    legs, torso = tube(0, 1.0, 0.1), tube(1.0, 1.7, 0.1)
    parts = [part(legs, slot="Legs", skin=True), part(torso, slot="Torso", skin=True), part(SHIRT)]
    hidden, tucks = coverage.hidden_skin(parts), coverage.tucks(parts)
    assert is_under_shirt(np.r_[hidden["Legs"][legs], hidden["Torso"][torso]])
    assert (tucks["Legs"][legs][-21:] == tucks["Torso"][torso][:21]).all()


def test_each_lod_is_hidden_by_the_garments_own(coverage):
    coarse, shorter = tube(0, 1.7, 0.1, step=0.05), tube(1.0, 1.3, 0.105)
    body = part(SKIN, slot="Body", skin=True, piece={"lods": (Lod(Piece("Far", coarse)),)})
    assert is_under_shirt(coverage.hidden_skin([body, part(SHIRT)])["Body"][coarse], coarse)
    hidden = coverage.hidden_skin([body, part(SHIRT, piece={"lods": (Lod(Piece("Far", shorter)),)})])["Body"]
    assert is_under_shirt(hidden[SKIN]) and span(coarse, hidden[coarse])[0] > 1.02


def test_a_cage_loses_only_faces_that_give_nothing_visible(coverage):
    cage = tube(0, 1.7, 0.1, step=0.1)
    body = part(cage, slot="Body", skin=True, piece={"evaluated": SKIN})
    hidden = coverage.hidden_skin([body, part(SHIRT)])["Body"]
    assert is_under_shirt(hidden[SKIN]) and span(cage, hidden[cage]) == pytest.approx((0.9, 1.2))


def test_distances_scale_with_the_character(coverage):
    giant = {"transform": np.diag([10.0, 10, 10, 1])}
    parts = [part(SKIN, slot="Body", skin=True, piece=giant), part(SHIRT, piece=giant)]
    assert is_under_shirt(coverage.hidden_skin(parts)["Body"][SKIN])
    assert np.allclose(
        coverage.tucks(parts)["Body"][SKIN], coverage.tucks([BODY, part(SHIRT)])["Body"][SKIN], atol=1e-3
    )


def paint(path, top, bottom):
    pixels = np.zeros((170, 8), np.uint8)
    pixels[170 - top : 170 - bottom] = 255
    Pillow.fromarray(pixels).save(path)
    return path


def test_a_painted_mask_replaces_the_guess_and_is_read_again_when_repainted(coverage, tmp_path):
    shirt = part(SHIRT, skin_mask=paint(tmp_path / "Masque é.png", 60, 20))
    assert span(SKIN, hidden_by(coverage, shirt)) == pytest.approx((0.2, 0.6))
    paint(shirt.solved.skin_mask, 130, 80)
    assert span(SKIN, hidden_by(coverage, shirt)) == pytest.approx((0.8, 1.3))


def test_a_mask_that_cannot_be_used_is_named(coverage, tmp_path):
    shirt = part(SHIRT, skin_mask=tmp_path / "Mask.png")
    with pytest.raises(TanneryError, match=r"Mask\.png.*does not exist"):
        hidden_by(coverage, shirt)
    mask = paint(shirt.solved.skin_mask, 60, 20)
    with pytest.raises(TanneryError, match="no UVs"):
        coverage.hidden_skin([part(replace(SKIN, uv_sets={}), slot="Body", skin=True), shirt])
    mask.write_bytes(mask.read_bytes()[:30])
    with pytest.raises(TanneryError, match="damaged"):
        hidden_by(coverage, shirt)


def test_each_pair_is_worked_out_once(monkeypatch):
    done, cover = [], skin.cover
    monkeypatch.setattr(
        skin, "cover", lambda *arguments: done.append(arguments[1].asset) or cover(*arguments)
    )
    coverage, shirt, shorts = Coverage(), part(SHIRT), part(tube(0.6, 0.9, 0.103), slot="Bottom")
    rough = replace(FADED, parameter="Roughness")
    for worn in (
        [shirt],
        [shirt, shorts],
        [shorts, replace(shirt, solved=replace(shirt.solved, overrides=(rough,)))],
    ):
        hidden_by(coverage, *worn)
    assert done == [shirt.asset, shorts.asset]

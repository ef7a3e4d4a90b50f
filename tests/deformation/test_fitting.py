from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from shaped_bodies import body, changed, figure, joined, mesh_of, shirt, skeleton, skirt, tube, worn
from tannery.character.deformation.applying import moved_asset, moved_mesh, moved_skeleton
from tannery.character.deformation.fitting import Body
from tannery.character.deformation.nearest import NearestSearch
from tannery.geometry.closest import closest_points
from tannery.geometry.editing import only_faces
from tannery.geometry.normals import corner_normals
from tannery.geometry.skinning import rest_matrices, world_matrices
from tannery.geometry.transforms import transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Asset, Clip, ColorSet, Lod, Piece, Shape, Track, Weights
from tannery.wolfskin.sliders import BlendShape

BELLY, TALL, STANCE = map(BlendShape, ("Belly", "Tall", "Stance"))


@pytest.fixture(scope="module")
def neutral():
    return Body([body()])


def offsets(neutral, asset, effect, how="auto"):
    return neutral.fit(asset, how).offsets(effect)[mesh_of(asset)]


def distortion(points, moves):
    return np.abs(pdist(points + moves) - pdist(points)).max()


def test_a_shirt_follows_a_blend_shape_and_the_rest_stays_exactly(neutral):
    garment = shirt()
    points, moves = mesh_of(garment).positions, offsets(neutral, garment, BELLY)
    radii = np.linalg.norm((points + moves)[:, ::2], axis=1)
    skin = 0.17 * (1 + 1.2 * (0.25 - np.abs(points[:, 1] - 1.2)).clip(0))
    assert radii == pytest.approx(skin + 0.01, abs=0.008)
    assert not offsets(neutral, garment, STANCE).any()
    assert not offsets(neutral, garment, BELLY, "none").any()
    assert not offsets(Body([]), garment, BELLY).any()


def test_offsets_are_worked_out_once(neutral):
    fit = neutral.fit(shirt())
    assert fit.offsets(BELLY) is fit.offsets(BlendShape("Belly"))


def test_a_garment_uses_its_own_shape(neutral):
    deltas = np.full_like(mesh_of(shirt()).positions, 0.125)
    assert np.array_equal(offsets(neutral, changed(shirt(), shapes={"Belly": Shape(deltas)}), BELLY), deltas)


def test_offsets_are_in_the_meshs_own_space(neutral):
    plain = shirt()
    centimetres = changed(plain, positions=mesh_of(plain).positions * 100)
    piece = replace(centimetres.pieces[0], transform=np.diag([0.01, 0.01, 0.01, 1]))
    found = offsets(neutral, replace(centimetres, pieces=(piece,)), BELLY)
    assert found / 100 == pytest.approx(offsets(neutral, plain, BELLY), abs=1e-4)


def test_trimmed_skin_moves_as_the_whole_does(neutral):
    whole = mesh_of(body())
    left = only_faces(replace(whole, shapes={}), np.arange(len(whole.face_sizes)) % 7 == 0)
    assert offsets(neutral, worn("Left", left), TALL) == pytest.approx(left.positions * 0.1, abs=1e-6)


def test_a_skin_without_the_shape_stays_joined_to_one_with_it():
    neck = worn("Neck", tube(0, 0.17, 1.6, 1.7))
    moves = offsets(Body([body(), neck]), neck, TALL)
    assert moves[:12] == pytest.approx(mesh_of(neck).positions[:12] * 0.1, abs=1e-6)


def test_lods_and_cages_follow_the_first_level(neutral):
    garment = shirt()
    coarse, rough = (mesh_of(worn("Low", tube(0, 0.18, 0.95, 1.45, around=n, along=7))) for n in (8, 4))
    piece = Piece("Shirt", rough, evaluated=mesh_of(garment), lods=(Lod(Piece("Shirt_LOD1", coarse)),))
    found = neutral.fit(replace(garment, pieces=(piece,))).offsets(BELLY)
    assert found[coarse] == pytest.approx(found[piece.evaluated][::2], abs=1e-6)
    assert found[rough] == pytest.approx(found[piece.evaluated][::4], abs=1e-6)
    assert np.abs(found[coarse]).max() > 0.03


def test_a_skirt_does_not_split_between_the_legs(neutral):
    garment = skirt()

    def most_growth(how):
        hem = (mesh_of(garment).positions + offsets(neutral, garment, STANCE, how))[:18]
        return np.linalg.norm(hem - np.roll(hem, 1, axis=0), axis=1).max() - 0.066

    assert most_growth("auto") < 0.8 * most_growth("skin")


def test_a_buckle_is_rigid_and_its_belt_is_not(neutral):
    belt, buckle = tube(0, 0.18, 1.1, 1.3), tube(0, 0.015, 1.14, 1.17, around=4, along=1, z=0.2)
    garment = worn("Belt", joined(belt, buckle))
    points, moves = mesh_of(garment).positions, offsets(neutral, garment, BELLY)
    assert distortion(points[-8:], moves[-8:]) < 1e-6
    assert moves[-8:, 2].min() > 0.02
    assert distortion(points[:-8], moves[:-8]) > 0.05


@pytest.mark.parametrize("as_colours", [False, True])
def test_a_painted_part_is_rigid(neutral, as_colours):
    points = mesh_of(shirt()).positions
    plate = np.flatnonzero(points[:, 2] > 0.15)
    colours = np.zeros((len(points), 4), np.float32)
    colours[plate] = 1
    paint = {"groups": Weights.of(["DeformRigid"], plate, 0 * plate, np.ones(len(plate)))}
    paint = {"color_sets": {"deformrigid": ColorSet(colours, "vertex")}} if as_colours else paint
    moves = offsets(neutral, changed(shirt(), **paint), BELLY)
    assert distortion(points[plate], moves[plate]) < 1e-6
    assert moves[plate, 2].min() > 0.02


def test_soles_stay_flat():
    skin = figure()
    tilt = skin.positions[:, [2]] * np.float32([0, 0.05, 0]) * (skin.positions[:, [1]] < 0.2)
    neutral = Body([worn("Body", replace(skin, shapes={"Tilt": Shape(tilt)}))])
    boot = worn("Boot", tube(0.09, 0.08, -0.01, 0.3))
    assert np.ptp(offsets(neutral, boot, BlendShape("Tilt"))[:12, 1]) < 1e-5
    assert np.ptp(offsets(neutral, boot, BlendShape("Tilt"), "skin")[:12, 1]) > 0.004


def test_joints_follow_the_skin_and_the_root_stays(neutral):
    rig = skeleton()
    moved = moved_skeleton(rig, neutral.joint_offsets(rig, TALL))
    assert rest_matrices(moved)[:, :3, 3] == pytest.approx(rest_matrices(rig)[:, :3, 3] * 1.1, abs=1e-3)
    assert np.array_equal(moved.rotations, rig.rotations)


def test_an_attachment_moves_rigidly_and_once_and_clips_keep_the_new_height(neutral):
    rig, badge = skeleton(), tube(0, 0.03, 0, 0.1, z=0.2)
    key = Track("joint", "hips", "translation", np.zeros(1, np.float32), np.float32([[0, 0.85, 0]]))
    asset = Asset("Badge", (Piece("Badge", badge, joint="chest"),), rig, clips=(Clip("Stand", (key,)),))
    taller = moved_skeleton(rig, neutral.joint_offsets(rig, TALL))
    moved = moved_asset(asset, neutral.fit(asset).offsets(TALL), taller)
    before, after = (
        transform_points(world_matrices(own)["Badge"], mesh_of(own).positions) for own in (asset, moved)
    )
    assert distortion(before, after - before) < 1e-6
    assert (after - before).mean(axis=0) == pytest.approx([0, 0.13, 0.017], abs=0.003)
    assert moved.clips[0].tracks[0].values[0] == pytest.approx([0, 0.935, 0], abs=1e-3)


def test_normals_follow_and_hard_edges_stay():
    mesh = tube(0, 0.2, 0, 1)
    mesh = replace(mesh, flat_faces=np.arange(72) < 36)
    mesh = replace(mesh, normals=corner_normals(mesh))
    cone = moved_mesh(mesh, mesh.positions * [1, 0, 1] * mesh.positions[:, [1]] * 2)
    assert cone.normals == pytest.approx(corner_normals(replace(cone, normals=None)), abs=0.03)
    assert cone.normals[:, 1].max() < -0.3


@pytest.fixture(scope="module")
def dense():
    mesh = tube(0, 0.2, 0, 1, around=48, along=48)
    return mesh.positions.astype(float), mesh.corner_vertices[triangulate(mesh)]


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_the_quick_search_finds_what_the_exact_one_does(dense, seed):
    points, triangles = dense
    wanted = points[::40] + np.random.default_rng(seed).normal(0, 0.03, points[::40].shape)
    exact = closest_points(wanted, points[triangles]).distances
    assert NearestSearch(points, triangles)(wanted).distances == pytest.approx(exact, abs=3e-4)

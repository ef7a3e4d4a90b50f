"""A merged character moves as the unmerged one does."""

from dataclasses import replace

import numpy as np
import pytest

from flat_scenes import card, encoded, pixels_of, waves
from judges import assert_valid, farthest_apart
from tannery.character.merging.finishing import finish
from tannery.errors import TanneryError
from tannery.geometry.sampling import sample
from tannery.geometry.skinning import rest_matrices, skinned, world_matrices
from tannery.geometry.topology import face_normals
from tannery.geometry.transforms import compose, decompose, transform_points
from tannery.model import Asset, Clip, Lod, LodInfo, Material, Piece, Shape, Skeleton, Texture, Track, Weights
from tannery.project.merge_settings import MergeSettings
from tannery.project.settings import Settings, read_settings

JOINTS = ("Root", "Pole", "Spine", "Arm", "Hand", "Socket_L", "Tail")
TURN = (0, 0, 0.6, 0.8)
RED = Material("Red", {"DiffuseColor1": (1.0, 0.0, 0.0)})


def placed(x, y, z, rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    return compose(*(np.array(part, float) for part in ((x, y, z), rotation, scale)))


def keys(kind, target, path, first, last, end=1, **more):
    return Track(
        kind, target, path, np.array([0, end], np.float32), np.array([first, last], np.float32), **more
    )


def weights(names, table):
    vertices, groups = np.nonzero(table := np.array(table, np.float32))
    return Weights.of(names, vertices, groups, table[vertices, groups])


def figure():
    ones, parents = np.ones((len(JOINTS), 3)), np.array([-1, 0, 0, 2, 3, 3, 0], np.int32)
    skeleton = Skeleton(
        "Rig", JOINTS, parents, ones / 4, np.tile(TURN, (7, 1)), ones, ones[:, 0], placed(0, 1, 0, TURN)
    )
    fat = {"Fat": Shape(np.full((4, 3), 0.1, np.float32))}
    body = card(
        0,
        RED,
        skin=weights(("Arm", "Spine", "Root"), [(5, 3, 2), (0, 1, 0), (1, 1, 0), (0, 0, 1)]),
        shapes=fat,
    )
    coat = card(1, RED, skin=weights(("Spine",), [[1]] * 4), shapes=fat | {"Open": fat["Fat"]})
    pieces = (
        body,
        replace(coat, transform=placed(0, 0, 1)),
        replace(card(2, RED), joint="Hand", transform=placed(1, 0, 0, TURN, (-1, 2, 1))),
        replace(card(3, RED), parent="Card2", transform=placed(0, 1, 0)),
        Piece("Muzzle", parent="Card3", transform=placed(0, 0, 2)),
        replace(card(4, RED), transform=placed(0, 0, 3)),
    )
    tracks = (
        keys("joint", "Arm", "rotation", TURN, (0.6, 0, 0, 0.8)),
        keys("joint", "Root", "translation", (0, 0, 0), (1, 2, 3)),
        keys("joint", "Pole", "translation", (0, 0, 0), (1, 0, 0), end=2),
        keys("piece", "Card3", "rotation", (0, 0, 0, 1), TURN),
        *(keys("piece", name, "shape", [0], [1], shape="Fat") for name in ("Card0", "Card1")),
    )
    return Asset("Ann", pieces, skeleton, clips=(Clip("Wave", tracks),))


def merge(asset, **chosen):
    return finish(asset, Settings(merge=MergeSettings(**chosen)), merge=True)


def points_at(asset, time):
    """Of every mesh and marker, in the world."""
    now = {
        (t.kind, t.target, t.shape or t.path): sample(t, np.array([time]))[0] for t in asset.clips[0].tracks
    }
    paths = ("translation", "rotation", "scale")
    rest = pose = asset.skeleton
    for path in paths if rest else ():
        rows = zip(rest.joints, getattr(rest, f"{path}s"), strict=True)
        pose = replace(pose, **{f"{path}s": np.array([now.get(("joint", j, path), row) for j, row in rows])})
    pieces = []
    for piece in asset.pieces:
        parts = zip(paths, decompose(piece.transform), strict=True)
        pieces.append(
            replace(piece, transform=compose(*(now.get(("piece", piece.name, p), v) for p, v in parts)))
        )
    world, found = world_matrices(replace(asset, skeleton=pose, pieces=tuple(pieces))), []
    for piece in pieces:
        points, matrix = np.zeros((1, 3)), world[piece.name]
        if mesh := piece.mesh:
            shapes = mesh.shapes.items()
            points = mesh.positions + sum(
                s.deltas * now.get(("piece", piece.name, n), s.weight) for n, s in shapes
            )
        if piece.is_skinned:
            moves = rest_matrices(pose) @ np.linalg.inv(rest_matrices(rest))
            mesh, matrix = replace(mesh, positions=transform_points(piece.transform, points)), rest.transform
            points = skinned(mesh, moves[[rest.joints.index(name) for name in mesh.skin.names]]).positions
        found.append(transform_points(matrix, points))
    return np.concatenate(found)


def assert_moves_alike(before, after):
    for time in (0, 0.4, 1):
        assert farthest_apart(points_at(before, time), points_at(after, time)) < 1e-4


def test_skins_attachments_moving_parts_and_shapes_play_the_same(heard, tmp_path):
    whole, lean = merge(figure()), merge(figure(), drop_unused_joints=True, keep_joints=("socket_*", "Tial"))
    for result in (whole, lean):
        assert_moves_alike(figure(), result)
        assert [piece.name for piece in result.pieces] == ["Ann", "Muzzle"]
        assert list(result.pieces[0].mesh.shapes) == ["Fat", "Open"] and result.clips[0].duration == 2
        (tmp_path / f"{result is lean}.glb").write_bytes(encoded(result, tmp_path))
    assert set(whole.skeleton.joints) - set(lean.skeleton.joints) == {"Pole", "Tail"}
    [warning] = heard
    assert "Did you mean 'Tail'?" in warning.text
    mesh = whole.pieces[0].mesh
    assert (np.einsum("ij,ij->i", face_normals(mesh), mesh.normals[::4]) > 0).all()
    assert_valid(*tmp_path.glob("*.glb"))


def test_a_prop_gets_a_skeleton_only_if_a_part_of_it_moves():
    prop = Asset("Mill", (card(0, RED), replace(card(1, RED), parent="Card0", transform=placed(0, 2, 0))))
    assert merge(prop).skeleton is None and merge(prop).pieces[0].mesh.positions[:, 1].max() == 3
    prop = replace(prop, clips=(Clip("Turn", (keys("piece", "Card1", "rotation", (0, 0, 0, 1), TURN),)),))
    assert_moves_alike(prop, merge(prop))


def test_influences_are_capped_and_add_up():
    skin = merge(figure(), influences=2).pieces[0].mesh.skin
    table = skin.dense(20)
    assert np.allclose(table.sum(axis=1), 1) and np.count_nonzero(table, axis=1).max() == 2
    assert table[0, [skin.names.index(name) for name in ("Arm", "Spine", "Root")]].tolist() == [
        5 / 8,
        3 / 8,
        0,
    ]


def test_shapes_of_one_name_that_disagree(heard):
    pieces = tuple(card(n, RED, shapes={"Fat": Shape(np.ones((4, 3), np.float32), n / 2)}) for n in range(2))
    resting = Asset("Ann", pieces, clips=(Clip("None", ()),))
    assert_moves_alike(resting, replace(merge(resting), clips=resting.clips))
    tracks = tuple(keys("piece", f"Card{n}", "shape", [0], [n], shape="Fat") for n in range(2))
    [clip] = merge(replace(resting, clips=(Clip("Puff", tracks),))).clips
    assert len(clip.tracks) == 1 and "keys 'Fat' differently" in heard[0].text


def test_each_lod_is_one_mesh_with_its_own_atlas(tmp_path):
    cloth = Material("Cloth", textures={"DiffuseTexture": Texture(waves(1, 400))})

    def with_lods(place, *distances):
        levels = (replace(card(place, cloth, size=1 / far), name=f"L{far}") for far in distances)
        lods = (Lod(level, LodInfo(distance=far)) for level, far in zip(levels, distances, strict=True))
        return replace(card(place, cloth), lods=tuple(lods))

    result = merge(Asset("Ann", (with_lods(0, 2, 8), with_lods(1, 4), with_lods(2))))
    levels = list(result.levels())
    assert [level.name for level in levels] == ["Ann", "Ann_LOD1", "Ann_LOD2"]
    assert [level.mesh.positions[2::4, 1].tolist() for level in levels] == [
        [1, 1, 1],
        [1 / 2, 1 / 4, 1],
        [1 / 8, 1 / 4, 1],
    ]
    assert [len(pixels_of(level.materials[0].textures["DiffuseTexture"].image)) for level in levels] == [
        512,
        256,
        256,
    ]
    assert [lod.info.distance for lod in result.pieces[0].lods] == [4, 8]


def test_the_settings(root):
    path = root / "tannery.toml"
    assert read_settings(path).merge == MergeSettings()
    path.write_text("[merge]\natlas_size = 512\ndrop_unused_joints = true\nkeep_joints = 'Root'")
    assert read_settings(path).merge == MergeSettings(512, 8, True, ("Root",))
    for line in ("atlas_size = 1000", "influences = 9", "drop_unused_joints = 'no'", "keep_joints = [1]"):
        path.write_text(f"[merge]\n{line}")
        with pytest.raises(TanneryError, match=f"'{line.split()[0]}' has to be") as caught:
            read_settings(path)
        assert caught.value.place == 2

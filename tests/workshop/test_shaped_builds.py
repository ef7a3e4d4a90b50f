from dataclasses import replace

import numpy as np
import pytest

from judges import accessor_view, assert_valid, farthest_apart, split_glb
from tannery import gamex
from tannery.character.build import assemble
from tannery.character.stance import joint_positions
from tannery.conformance.samples import floats
from tannery.geometry.normals import corner_normals
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Clip, Shape, Track
from tube_person import CONFIG, body, trunk, tubes


def built(person, morphs=(), hiding=False, **sliders):
    dna = person.dna(**sliders)
    return assemble(dna, person.library.solve(dna), morphs=morphs, hiding=hiding)


def points(character, name, **weights):
    """In the world, with the shapes at these weights or else at their own."""
    level = next(level for level in character.levels() if level.name == name)
    moved = sum(weights.get(key, shape.weight) * shape.deltas for key, shape in level.mesh.shapes.items())
    return transform_points(world_matrices(character)[name.split("_")[0]], level.mesh.positions + moved)


def joints(character):
    return dict(zip(character.skeleton.joints, joint_positions(character.skeleton), strict=True))


def width(found):
    return np.hypot(found[:, 0], found[:, 2]).max()


def test_shapes_maps_and_poses_add_up_and_the_clothes_follow(person):
    neutral, every = built(person), built(person, Weight=1, Tall=0.5, Nod=0.5)
    alone = [built(person, Weight=1), built(person, Tall=0.5), built(person, Nod=0.5)]
    for name in ("Body", "Shirt", "Shirt_LOD1", "Shorts", "Hat"):
        rest = points(neutral, name)
        assert points(every, name) == pytest.approx(
            rest + sum(points(one, name) - rest for one in alone), abs=1e-5
        )
    for name, expected in (("Body", 0.3), ("Shirt", 0.31), ("Shirt_LOD1", 0.31)):
        assert width(points(alone[0], name)) == pytest.approx(expected, abs=0.008)
    assert joints(alone[1])["head"][1] == pytest.approx(1.76, abs=0.01)
    # Once, and not both with its joint and with the skin.
    assert points(alone[1], "Hat")[:, 1].mean() == pytest.approx(1.8 * 1.1, abs=0.01)
    mesh = alone[0].piece("Body").mesh
    fresh = corner_normals(replace(mesh, normals=None))
    assert np.abs(mesh.normals - fresh).max() < 0.1 < np.abs(mesh.normals - body().normals).max()


def test_half_a_pose_is_half_its_angle_and_takes_the_hat_and_the_smile_along(person):
    neutral, posed = built(person), built(person, Nod=0.5)
    half = np.sqrt(0.5)
    turn, neck = 1.5 * np.array([[1, 0, 0], [0, half, -half], [0, half, half]]), np.array([0, 1.6, 0])
    for name in ("Body", "Hat"):
        before, after = points(neutral, name), points(posed, name)
        head = before[:, 1] > 1.59
        assert after[head] == pytest.approx((before[head] - neck) @ turn.T + neck, abs=1e-5)
        assert (after[~head] == before[~head]).all()
    assert posed.piece("Body").mesh.shapes["Smile"].deltas.max() == pytest.approx(0.015)


def test_longer_legs_raise_the_hips_unless_the_slider_moves_those_itself(person):
    tall = built(person, Shins=1)
    assert points(tall, "Body")[:, 1].min() == pytest.approx(0, abs=1e-6)
    assert [joints(tall)[name][1] for name in ("root", "foot_l", "hips")] == pytest.approx([0, 0, 1.3])
    assert points(tall, "Hat") == pytest.approx(points(built(person), "Hat") + floats([0, 0.3, 0]), abs=1e-5)
    assert points(built(person, Shins=1, Hover=1), "Body")[:, 1].min() == pytest.approx(0.2)


def test_an_attachment_that_ignores_the_skin_stays_on_its_joint(person):
    person.item("Hat", attributes='fit="none"')
    neutral, tall = built(person), built(person, Tall=1)
    rise = joints(tall)["head"] - joints(neutral)["head"]
    assert rise[1] > 0.3 and points(tall, "Hat") == pytest.approx(points(neutral, "Hat") + rise, abs=1e-5)


def test_what_sliders_consume_does_not_ship(person):
    keys = [
        Track("piece", "Body", "shape", floats([0]), floats([[1]]), shape=name) for name in ("Tall", "Smile")
    ]
    person.save("Body", body(), clips=(Clip("Grin", tuple(keys)),))
    shirt = tubes(trunk(0.21, 1, 1.5, 11))
    own = {"Tall": Shape(shirt.positions * floats([1, 0, 1]))}
    person.save(
        "Shirt", replace(shirt, uv_sets=shirt.uv_sets | {"DeformLookup": shirt.uv_sets["Main"]}, shapes=own)
    )
    character = built(person, Tall=1, hiding=True)
    assert list(character.piece("Body").mesh.shapes) == ["Fat", "Smile"]
    assert [track.shape for track in character.clips[0].tracks] == ["Fat", "Smile"]
    shipped = character.piece("Shirt").mesh
    assert (list(shipped.uv_sets), shipped.shapes) == (["Main"], {})
    assert width(shipped.positions) == pytest.approx(0.42)


def test_morph_targets_give_what_baking_would(person):
    values = {"Weight": 0.5, "Tall": 0.25, "Nod": 0.5}
    kept = built(person, ["Weight", "Nod", "Tall", "Nod"], True, **values)
    expected = {"Weight_min": 0, "Weight_max": 0.25, "Nod": 0.5, "Tall": 0.25}
    for changes, weights in (
        ({}, {}),
        ({"Weight": -1, "Nod": 1}, {"Weight_min": 1, "Weight_max": 0, "Nod": 1}),
        ({"Weight": 2, "Tall": 1, "Nod": 0.5}, {"Weight_max": 1, "Tall": 1}),
    ):
        baked = built(person, hiding=True, **values | changes)
        for level in kept.levels():
            shapes = {name: shape.weight for name, shape in level.mesh.shapes.items()}
            assert list(shapes.items())[-4:] == list(expected.items())
            # Between its ends, a morph target takes a turn the straight way.
            if "Nod" not in weights or level.name not in ("Body", "Hat"):
                assert points(kept, level.name, **weights) == pytest.approx(
                    points(baked, level.name), abs=1e-5
                )
    assert joints(kept)["head"] == pytest.approx(joints(built(person, **values))["head"])


def test_the_command_hides_skin_unless_told_not_to(person, cli):
    dna, outputs = person.dna(Weight=1, Shins=1), [person.root / name for name in ("a.glb", "b.glb")]
    cli("build", dna, "-o", outputs[0], "--morph", "Weight", "--morph", "Nod", "--clip", person.walk)
    cli("build", dna, "-o", outputs[1], "--no-hiding")
    assert_valid(*outputs)
    hidden, whole = (gamex.read(path).asset.piece("Body").mesh.triangle_count for path in outputs)
    assert hidden < whole == body().triangle_count
    tree, binary = split_glb(outputs[0].read_bytes())
    binds = accessor_view(tree, binary, tree["skins"][0]["inverseBindMatrices"])
    assert binds[:3, 13] == pytest.approx([0, -1.3, -1.9], abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "morph", "code", "said"),
    [
        ("", "", "Wieght", 1, "there is no slider 'Wieght'. Did you mean 'Weight'?"),
        ('"head"', '"haed"', "Nod", 1, "the joint 'haed', which the skeleton 'Rig' lacks"),
        ('slot="Tall"', 'slot="Smile"', "Smile", 0, "target 'Smile' replaces that shape of 'Body'"),
        ('name="Toe"', 'name="Toes"', "Toe", 0, "no part has the blend shape 'Toes' of the slider 'Toe'"),
    ],
)
def test_a_slider_that_does_not_fit(person, cli, old, new, morph, code, said):
    (person.root / "Human.config.wsk").write_text(CONFIG.replace(old, new))
    output = person.root / "Out.glb"
    assert said in cli("build", person.dna(), "-o", output, "--morph", morph, "--no-hiding", code=code).output
    assert output.exists() == (code == 0)


def test_blender_imports_the_morphs_and_plays_the_clip_on_longer_legs(bpy, person, cli):
    def evaluated(name):
        shown = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
        return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])[:, [0, 2, 1]] * (
            1,
            1,
            -1,
        )

    values, output = {"Weight": 1, "Shins": 1, "Nod": 0.5, "Tall": 0.5}, person.root / "Out.glb"
    cli("build", person.dna(**values), "-o", output, "--morph", "Weight", "--clip", person.walk)
    bpy.ops.import_scene.gltf(filepath=str(output))
    scene, baked = bpy.context.scene, built(person, hiding=True, **values)
    scene.frame_set(0)
    for name in ("Body", "Shirt", "Hat"):
        assert farthest_apart(evaluated(name), points(baked, name)) < 1e-4
        assert bpy.data.objects[name].data.shape_keys.key_blocks["Weight_max"].value == 0.5
    for frame in (scene.render.fps // 2, scene.render.fps):
        scene.frame_set(frame)
        assert evaluated("Body")[:, 1].min() == pytest.approx(0, abs=0.002)
    # Legs that are 1.4 times as long go that much further.
    hips = bpy.data.objects["Rig"].pose.bones["hips"].head
    assert -hips.y == pytest.approx(1.4, abs=0.02)

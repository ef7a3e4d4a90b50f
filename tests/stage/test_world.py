"""The World with no GPU: what it shows is what a build has, and characters share their parts."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import cKDTree

import tube_person
from tannery import gamex
from tannery.character.build import assemble
from tannery.conformance.samples import floats
from tannery.errors import TanneryError
from tannery.geometry.sampling import sample
from tannery.geometry.skinning import rest_matrices, skinned, world_matrices
from tannery.geometry.transforms import inverse, transform_points
from tannery.model import Clip, Track
from tannery.stage.world import World

SHAPED = {"Weight": 1.5, "Tall": 0.5, "Nod": 0.3, "Shins": 1}


@pytest.fixture
def person(root):
    person = tube_person.Person(root)
    (root / "Rig_clips").mkdir()
    asset = gamex.read(person.walk).asset
    (root / "Rig_clips/Walk.gamex.glb").write_bytes(gamex.encode(asset, root / "Rig_clips"))
    return person


@pytest.fixture
def world(person):
    return World(person.library)


def crowd(person, *dnas):
    lines = "".join(f'<Dna item="{dna.name}"/>' for dna in dnas)
    path = person.root / "Crowd.list.wsk"
    path.write_text(f'<WolfskinList version="1" config="Human.config.wsk">{lines}</WolfskinList>')
    return path


def shown_points(actor):
    rows = {level: np.unique(level.surface.triangles[level.shown()]) for level in actor.levels(0)}
    return np.concatenate([actor.posed().points(level, own.astype(int)) for level, own in rows.items()])


def built_points(person, dna, time=None):
    """By the build's own code, and skinned on the CPU."""
    asset = assemble(dna, person.library.solve(dna), [person.walk])
    rest = posed = asset.skeleton
    if time is not None:
        values = {path: getattr(rest, f"{path}s").copy() for path in ("translation", "rotation", "scale")}
        for track in asset.clips[0].tracks:
            values[track.path][rest.joints.index(track.target)] = sample(track, np.array([time]))[0]
        posed = replace(rest, **{f"{path}s": own for path, own in values.items()})
    matrices = rest_matrices(posed) @ inverse(rest_matrices(rest))
    world = world_matrices(replace(asset, skeleton=posed))
    return np.concatenate(
        [transform_points(world[one.name], skinned(one.mesh, matrices).positions) for one in asset.pieces]
    )


def assert_same_points(found, wanted):
    assert max(cKDTree(found).query(wanted)[0].max(), cKDTree(wanted).query(found)[0].max()) < 5e-4


@pytest.mark.parametrize("time", [None, 0.7])
@pytest.mark.parametrize("fit", ["auto", "none"])
def test_a_shaped_and_posed_character_is_its_build(person, world, time, fit):
    person.item("Hat", attributes=f'fit="{fit}"')
    dna = person.dna(**SHAPED)
    (actor,) = world.open(dna)
    if time:
        actor.play("Walk")
        world.advance(1 + time)
    assert not actor.levels(0)[0].shown().all()
    assert_same_points(shown_points(actor), built_points(person, dna, time))


def test_shaping_shows_what_the_saved_dna_would_and_can_be_given_up(person, world):
    (actor,) = world.open(person.dna())
    before, surfaces = shown_points(actor), [level.surface for level in actor.levels(0)]
    assert {live.mesh for live in actor.begin_shaping().meshes} == {one.mesh for one in surfaces}
    actor.shape(SHAPED)
    wanted = built_points(person, other := person.dna(name="Other", **SHAPED))
    assert_same_points(shown_points(actor), wanted)
    actor.end_shaping()
    assert_same_points(shown_points(actor), before)
    actor.end_shaping(person.library.solve(other))
    assert_same_points(shown_points(actor), wanted)
    assert [level.surface for level in actor.levels(0)] == surfaces


def test_characters_share_parts_whatever_their_shape_and_outfit_and_free_them(person, world):
    dnas = person.dna(name="A", Weight=1), person.dna(("Vest", "Hat"), name="B", Weight=0.3, Nod=1)
    a, b = world.open(crowd(person, *dnas))
    body, same_body = a.levels(0)[0], b.levels(0)[0]
    assert body.morphs is same_body.morphs and a.levels(0)[-1].surface is b.levels(0)[-1].surface
    assert (body.shown() != same_body.shown()).any()
    assert a.box[1, 0] < b.box[0, 0]
    a.shape({"Weight": 0, "Tall": 1})
    assert_same_points(shown_points(a), built_points(person, person.dna(Tall=1)))
    vest, skin, mesh = map(weakref.ref, (b.levels(0)[1].surface, body.surface, body.mesh))
    world.selection = [b]
    world.remove(b)
    del b, same_body
    gc.collect()
    assert (vest(), world.selection) == (None, []) and skin()
    world.remove(a)
    del a, body
    gc.collect()
    assert not skin() and not mesh()


def test_a_reload_replaces_the_changed_part_alone_and_keeps_the_rest(person, world):
    (actor,) = world.open(person.dna(Weight=1))
    actor.position, world.selection = np.array([3.0, 0, 1]), [actor]
    actor.play("Walk", loop=False)
    world.advance(0.4)
    before, reads = [level.morphs for level in actor.levels(0)], world.workshop.work["read"]
    path = person.save("Shorts", tube_person.tubes((0.1, 0.08, [(0.7, "thigh_l"), (0.9, "thigh_l")])))
    assert world.replace(world.prepare_again([actor])) == [actor]
    assert [level.morphs in before for level in actor.levels(0)] == [True, True, False, True]
    assert world.workshop.work["read"] == reads + 1
    assert (actor.position[0], actor.clip.name, actor.time, actor.loop) == (3, "Walk", 0.4, False)
    assert world.selection == [actor]

    path.write_bytes(path.read_bytes()[:200])
    prepared = world.prepare_again([actor])
    assert (world.replace(prepared), [error.file for error in prepared.errors]) == ([], [path])


def test_a_broken_member_is_told_of_and_the_rest_are_shown(person, world, heard):
    dnas = person.dna(("Vest",), name="A"), person.root / "Gone.item.wsk", person.dna(name="C")
    (person.root / "Vest.gamex.glb").write_bytes(b"glTF")
    assert [actor.name for actor in world.open(crowd(person, *dnas))] == ["C"]
    errors = [said.text for said in heard if said.level == "error"]
    assert len(errors) == 2 and "Vest.gamex.glb" in errors[0] and "Gone" in errors[1]


def test_levels_switch_by_distance(person, world):
    (shirt,) = world.open("Shirt.item.wsk")
    near, far = (len(shirt.levels(distance)[0].surface.triangles) for distance in (1, 100))
    assert (near, far) == (160, 32)


def test_a_clip_keys_shapes_and_pieces_and_holds_its_end(person, world):
    times = floats([0, 1])
    smile = Track("piece", "Body", "shape", times, floats([[0], [2]]), shape="Smile")
    (body,) = world.open(person.save("Body", tube_person.body(), [Clip("Grin", (smile,))]))
    before = shown_points(body)
    body.play("Grin", loop=False)
    assert world.advance(5) and not world.advance(1)
    assert (shown_points(body) - before).max(axis=0) == pytest.approx([0.02, 0, 0], abs=1e-4)

    hat = gamex.read(person.root / "Hat.gamex.glb").asset
    tip = Track("piece", "Hat", "translation", times, floats([[0, 0, 0], [0, 1, 0]]), "STEP")
    (hat,) = world.open(person.write(replace(hat, clips=(Clip("Tip", (tip,)),))))
    hat.play("Tip", loop=False)
    for seconds, height in ((0.9, 1.6), (0.1, 2.6)):
        hat.advance(seconds)
        assert hat.box[0, 1] == pytest.approx(height)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Walk.gamex.glb", "holds no mesh"),
        ("Human.config.wsk", "nothing to show"),
        ("Fat.dmap", "cannot show this kind"),
        ("Bodi.gamex.glb", "Did you mean 'Body"),
    ],
)
def test_what_cannot_be_shown_is_refused(world, name, cause):
    with pytest.raises(TanneryError, match=cause):
        world.open(name)

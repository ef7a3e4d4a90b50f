import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judges import accessor_view, join_glb, split_glb
from tannery import TanneryError, gamex
from tannery.conformance import samples
from tannery.conformance.bench import expect_same
from tannery.model import Asset


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("damaged").resolve() / "Coat.gamex.glb"
    part, wave = samples.part("Coat", path.with_name("Rig.gamex.glb")), samples.wave(path)
    asset = Asset("Coat", part.pieces, part.skeleton, part.skeleton_path, wave.clips)
    return path, asset, gamex.encode(asset, path.parent)


def read(path, data):
    path.write_bytes(data)
    return gamex.read(path)


def refusal(path, data):
    with pytest.raises(TanneryError) as caught:
        read(path, data)
    assert caught.value.file == path
    assert caught.value.fix
    return str(caught.value)


def edited(sample, change):
    tree, binary = split_glb(sample[2])
    change(tree, binary)
    return sample[0], join_glb(tree, binary)


@given(st.floats(0, 1, exclude_max=True))
def test_a_truncated_file_is_refused(sample, share):
    path, _, data = sample
    length = int(len(data) * share)
    assert ("truncated" if length >= 4 else "byte 0") in refusal(path, data[:length])


@settings(max_examples=300)
@given(st.integers(0, 2**32 - 1))
def test_a_changed_byte_of_data_is_refused_noticed_or_harmless(sample, seed):
    path, asset, data = sample
    random = np.random.default_rng(seed)
    damaged = bytearray(data)
    damaged[-int(random.integers(1, len(split_glb(data)[1])))] ^= 1 << int(random.integers(8))
    try:
        file = read(path, damaged)
    except TanneryError as error:
        assert error.file == path
    else:
        assert file.notes or expect_same(file.asset, asset) is None


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@pytest.mark.once
@settings(max_examples=600)
@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([None, -1, 0, 1, 10**12, 1.5, "x", [], {}, [[]], True, "delete"]),
    st.booleans(),
)
def test_any_wrong_json_value_is_refused_or_gives_a_writable_asset(sample, seed, value, plain):
    path, asset, data = sample
    tree, binary = split_glb(gamex.encode(asset, path.parent, with_source=False) if plain else data)
    everywhere = list(places(tree))
    parent, key = everywhere[np.random.default_rng(seed).integers(len(everywhere))]
    if value == "delete":
        del parent[key]
    else:
        parent[key] = value
    try:
        file = read(path, join_glb(tree, binary))
    except TanneryError as error:
        assert error.file and error.fix
    else:
        assert gamex.encode(file.asset, path.parent).startswith(b"glTF")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "Huge.gamex.glb"
    with path.open("wb") as stream:
        stream.truncate(gamex.MAX_FILE_BYTES + 1)
    with pytest.raises(TanneryError, match="over the limit"):
        gamex.read(path)
    path.unlink()


@pytest.mark.parametrize("count", [10**10, 29_000_000])
def test_a_small_file_that_describes_endless_data_is_refused(sample, count):
    def change(tree, _):
        position = tree["meshes"][0]["primitives"][0]["attributes"]["POSITION"]
        tree["accessors"][position] = {"componentType": 5126, "type": "VEC3", "count": count}

    assert "over the limit" in refusal(*edited(sample, change))


@pytest.mark.parametrize("depth", [70, 200_000])
def test_deep_nesting_is_refused(sample, depth):
    text = '{"asset":{"version":"2.0"},"extras":' + "[" * depth + "]" * depth + "}"
    assert "nested" in refusal(sample[0], text.encode())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda tree, _: tree["extensions"]["TANNERY_source"].update(version=2), "Update Tannery"),
        (lambda tree, _: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "KHR_draco"),
        (lambda tree, _: tree["nodes"][3].update(children=[0]), "loop"),
        (lambda tree, _: tree["buffers"][0].update(uri="https://example.invalid/a.bin"), "not a local file"),
        (
            lambda tree, _: tree["meshes"][0]["extensions"]["TANNERY_source"]["seams"].update(crc=1),
            "node 'Coat'",
        ),
    ],
)
def test_the_error_names_the_cause(sample, change, words):
    assert words in refusal(*edited(sample, change))


def test_an_lfs_pointer_is_recognised(sample):
    assert "git lfs pull" in refusal(
        sample[0], b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"
    )


def test_moved_render_vertices_win_and_are_reported(sample):
    def change(tree, binary):
        accessor_view(tree, binary, tree["meshes"][0]["primitives"][0]["attributes"]["POSITION"])[:, 1] += 5

    file = read(*edited(sample, change))
    assert "another tool changed the render data of 'Coat'" in file.notes[0]
    mesh = file.asset.pieces[0].mesh
    assert mesh.positions[:, 1].min() == 5
    assert (set(mesh.face_sizes), mesh.seams) == ({3}, None)
    assert file.asset.skeleton_path == sample[1].skeleton_path


def test_a_changed_material_wins_and_the_mesh_stays_whole(sample):
    file = read(
        *edited(
            sample, lambda tree, _: tree["materials"][0]["pbrMetallicRoughness"].update(roughnessFactor=0.1)
        )
    )
    assert "another tool changed the material 'Sample cloth'" in file.notes[0]
    assert file.asset.pieces[0].materials[0].value("Roughness") == 0.1
    expect_same(file.asset.pieces[0].mesh, sample[1].pieces[0].mesh)


def test_an_added_node_is_read_and_reported(sample):
    def change(tree, _):
        tree["nodes"].append({"name": "Extra", "mesh": 0, "skin": 0})
        tree["scenes"][0]["nodes"].append(len(tree["nodes"]) - 1)

    file = read(*edited(sample, change))
    assert "another tool changed its nodes" in file.notes[0]
    assert [piece.name for piece in file.asset.pieces] == ["Coat", "Extra"]
    expect_same(file.asset.pieces[0], sample[1].pieces[0])


def test_changed_keys_and_a_stripped_extension_are_reported(sample):
    def change(tree, binary):
        accessor_view(tree, binary, tree["animations"][0]["samplers"][0]["output"])[0] = 9

    assert "changed the clip 'Wave'" in read(*edited(sample, change)).notes[0]
    assert (
        "without the TANNERY_source"
        in read(sample[0], gamex.encode(sample[1], sample[0].parent, False)).notes[0]
    )


def test_saving_again_without_a_change_is_no_change(sample):
    tree, binary = split_glb(sample[2])
    # As JavaScript would: 1.0 becomes 1, and keys may move.
    respelled = json.loads(
        json.dumps(tree, sort_keys=True),
        parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number,
    )
    file = read(sample[0], join_glb(respelled, binary))
    assert file.notes == ()
    expect_same(file.asset, sample[1])

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from shaped_bodies import body, cage, mesh_of, saved
from tannery.character.deformation import map_file
from tannery.character.deformation.bake_files import Bakery
from tannery.character.deformation.bitmap import Bitmap
from tannery.errors import TanneryError

PATH = Path("Shape.dmap")


def baked(folder, asset, shape, **options):
    bakery = Bakery(saved(folder, asset), 64, **options)
    return bakery.write(bakery.shapes([shape]), folder)[0].path.read_bytes()


@pytest.fixture(scope="module")
def robe(tmp_path_factory):
    return baked(tmp_path_factory.mktemp("robe"), cage(), "Stance", robe=True)


def resealed(data):
    return bytes(data[:8]) + struct.pack("<I", zlib.crc32(data[12:])) + bytes(data[12:])


@settings(max_examples=25)
@given(
    arrays(np.int16, st.tuples(st.integers(0, 6), st.integers(0, 6), st.just(3))),
    st.tuples(st.integers(-5000, 5000), st.integers(-5000, 5000)),
    st.booleans(),
)
def test_any_texels_come_back(texels, corner, halved):
    texels = texels * (texels[..., :1] % 3 > 0)
    bitmap = Bitmap(64, corner, texels, 0.25, halved, np.zeros((0, 5)))
    back = map_file.decode(map_file.encode(bitmap), PATH)
    assert np.array_equal(back.texels, texels)
    assert (back.density, back.corner, back.step, back.halved) == (64, corner, 0.25, halved)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 255), st.booleans())
def test_any_damage_is_refused(robe, place, bits, cut):
    data = bytearray(robe)
    data[place % len(data)] ^= bits
    with pytest.raises(TanneryError, match=r"Shape\.dmap"):
        map_file.decode(robe[: place % len(robe)] if cut else bytes(data), PATH)


def test_a_wrong_header_under_a_right_checksum_is_refused_or_usable(robe):
    refused = 0
    for place in range(12, 60, 4):
        for value in (0, 7, 2**31, 2**32 - 1):
            data = bytearray(robe)
            struct.pack_into("<I", data, place, value)
            try:
                bitmap = map_file.decode(resealed(data), PATH)
            except TanneryError:
                refused += 1
            else:
                assert np.isfinite(bitmap.offsets(bitmap.cage.surface, bitmap.cage.uvs)).all()
    assert refused > 30


@pytest.mark.parametrize(
    ("place", "value", "words"), [(4, 2, "version 2.*Update Tannery"), (28, 1 << 30, "over the limit")]
)
def test_newer_and_huge_maps_are_refused(robe, place, value, words):
    data = bytearray(robe)
    struct.pack_into("<I", data, place, value)
    with pytest.raises(TanneryError, match=words):
        map_file.decode(resealed(data), PATH)


def test_an_lfs_pointer_is_known():
    with pytest.raises(TanneryError, match="git lfs pull"):
        map_file.decode(b"version https://git-lfs.github.com/spec/v1\n", PATH)


def test_a_reader_written_from_the_manual_gets_the_shape(tmp_path):
    data = baked(tmp_path, body(), "Belly", may_halve=False)
    magic, version, crc, flags, density, left, top, width, height, step, runs, values = struct.unpack_from(
        "<4sIIIIiiIIfII", data
    )
    assert (magic, version, crc, flags) == (b"DMAP", 1, zlib.crc32(data[12:]), 0)
    rest = zlib.decompress(data[60:])
    planes = np.frombuffer(rest, "<i2", 3 * values, 8 * runs).reshape(3, -1).cumsum(axis=1, dtype=np.int16)
    texels, at, stream = {}, 0, iter(planes.T)
    for skip, count in struct.iter_unpack("<II", rest[: 8 * runs]):
        for index in range(at + skip, at + skip + count):
            texels[left + index % width, top + index // width] = next(stream) * step
        at += skip + count
    assert height < density / 2, "the box is cropped"
    assert {row for _, row in texels} >= {top, top + height - 1}
    mesh = mesh_of(body())
    for vertex, corner in zip(*np.unique(mesh.corner_vertices, return_index=True), strict=True):
        x, y = mesh.uv_sets["UVMap"][corner] * density - 0.5
        found = sum(
            (1 - abs(x - column)) * (1 - abs(y - row)) * texels.get((column, row), np.zeros(3))
            for column in (int(np.floor(x)), int(np.floor(x)) + 1)
            for row in (int(np.floor(y)), int(np.floor(y)) + 1)
        )
        assert found == pytest.approx(mesh.shapes["Belly"].deltas[vertex], abs=3e-3)


def test_a_symmetric_shape_is_halved(tmp_path):
    whole, half = (
        map_file.decode(baked(tmp_path, body(), "Tall", may_halve=halve), PATH) for halve in (False, True)
    )
    assert half.halved
    assert half.texels.any(axis=2).sum() < 0.6 * whole.texels.any(axis=2).sum()
    assert not map_file.decode(baked(tmp_path, body(), "Lopsided"), PATH).halved

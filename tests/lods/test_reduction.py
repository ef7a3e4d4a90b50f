"""What a generated level keeps of its mesh."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery import gamex
from tannery.conformance import samples
from tannery.errors import TanneryError
from tannery.geometry import topology
from tannery.lods import reducer, reducers
from tannery.lods.levels import Plan, Refresh, with_distances
from tannery.lods.status import statuses
from tannery.model import Asset, Piece
from tannery.model.integrity import check_mesh
from tannery.project.settings import Settings


def asset_of(mesh, scale=1):
    return Asset("Sleeve", (Piece("Sleeve", mesh, transform=samples.placed((0, 0, 0), scale=(scale,) * 3)),))


def first_level(asset):
    return asset.pieces[0].lods[0].piece.mesh


def open_edges(mesh):
    edges = topology.corner_edges(mesh)
    keys, counts = np.unique(topology.edge_keys(edges), return_counts=True)
    ends = mesh.positions[topology.edges_of_keys(keys[counts == 1])]
    return {frozenset(map(tuple, pair.tolist())) for pair in ends}


def assert_keeps_everything(source, mesh, slack):
    check_mesh(mesh)
    assert open_edges(mesh) == open_edges(source)
    heights, uvs = mesh.positions[mesh.corner_vertices, 1], mesh.uv_sets["Main"]
    # No triangle spans the UV seam or the material border, and the texture has not slipped.
    assert np.ptp(uvs[:, 0].reshape(-1, 3), axis=1).max() < 0.6
    assert np.abs(uvs[:, 1] - heights).max() <= slack
    middle = source.positions[source.corner_vertices[np.repeat(source.face_materials, 4) == 1], 1].min()
    sides = np.repeat(2 * mesh.face_materials - 1, 3)
    assert ((heights - middle) * sides >= -1e-6).all()
    x, y, z = mesh.positions.T
    wanted = np.maximum(1 - np.abs(2 * y[:, None] - np.arange(3)), 0)
    assert np.abs(mesh.skin.dense(mesh.vertex_count) - wanted).max() <= 0.15 * (slack > 1e-5) + 1e-5
    assert np.abs(mesh.shapes["Puffed"].deltas - np.stack([x * y, 0 * y, z * y], axis=1)).max() <= slack


@pytest.mark.once
@settings(max_examples=25)
@given(st.integers(12, 40), st.integers(8, 40), st.floats(0.1, 0.9))
def test_seams_borders_weights_and_shapes_are_kept(with_lods, around, along, ratio):
    source = samples.sleeve(around, along)
    mesh = first_level(with_lods(asset_of(source), [ratio], "meshoptimizer"))
    assert mesh.triangle_count < source.triangle_count
    assert_keeps_everything(source, mesh, 1e-6)


@pytest.mark.blender
def test_decimate_stands_in_where_meshoptimizer_is_absent(with_lods, monkeypatch):
    monkeypatch.setitem(sys.modules, "meshoptimizer", None)
    source = samples.sleeve(32, 40)
    asset = with_lods(asset_of(source), [0.4])
    assert statuses(asset.pieces[0])[1].reducer == "decimate"
    assert first_level(asset).triangle_count == pytest.approx(0.4 * source.triangle_count, abs=2)
    assert_keeps_everything(source, first_level(asset), 0.01)


def test_a_mesh_that_was_cut_into_loose_faces_still_reduces(with_lods):
    mesh = samples.sleeve(32, 40)
    corners = np.arange(len(mesh.corner_vertices), dtype=np.int32)
    loose = replace(mesh, positions=mesh.positions[mesh.corner_vertices], corner_vertices=corners)
    loose = replace(loose, skin=None, shapes={}, flat_faces=np.ones(len(mesh.face_sizes), bool))
    level = first_level(with_lods(asset_of(loose), [0.25]))
    assert level.triangle_count <= mesh.triangle_count / 4
    assert level.flat_faces.all() and not level.custom_normals


def test_a_target_that_borders_forbid_is_a_warning_and_they_can_be_freed(with_lods):
    source, refresh = asset_of(samples.sleeve(64, 4)), Refresh(Settings())
    kept = first_level(with_lods(source, [0.1], refresh=refresh))
    assert len(refresh.warnings) == 1 and "open borders" in refresh.warnings[0]
    assert (
        first_level(with_lods(source, [0.1], keep_borders=False)).triangle_count <= 52 < kept.triangle_count
    )


def test_distances_are_where_the_error_is_one_pixel(with_lods):
    small, large = (with_lods(asset_of(samples.sleeve(32, 40), scale), [0.5, 0.2]) for scale in (1, 10))
    for row in statuses(small.pieces[0])[1:]:
        pixels = row.error / (2 * row.distance * math.tan(math.radians(30))) * 1080
        assert pixels == pytest.approx(1, rel=0.01)
    assert large.pieces[0].lods[1].info.distance == pytest.approx(10 * row.distance, rel=0.01)
    chosen = replace(small, pieces=(with_distances(small.pieces[0], [None, 0.2]),))
    first, second = Refresh(Settings()).asset(chosen).pieces[0].lods
    assert first.info.distance < second.info.distance == 0.2


@pytest.mark.parametrize("ratios", [[1], [0], [0.25, 0.5], [0.5, 0.5], [math.nan], np.linspace(0.9, 0.1, 17)])
def test_bad_ratios_are_refused(ratios):
    with pytest.raises(TanneryError, match="ratio"):
        Plan(list(ratios)).checked()


@pytest.fixture
def studio(monkeypatch):
    reducers.available_reducers()
    monkeypatch.setattr(reducers, "_declared", dict(reducers._declared))


def test_a_studios_reducer_may_bring_vertices_of_its_own(with_lods, studio, tmp_path, monkeypatch):
    (tmp_path / "studio_lods.py").write_text(
        "from tannery.lods import reducer\n"
        "@reducer\n"
        "def remesh(surface, triangles):\n"
        "    return surface.triangles[::4] + len(surface.positions), surface.positions\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("TANNERY_REDUCERS", "studio_lods")
    source = samples.sleeve()
    mesh = first_level(with_lods(asset_of(source), [0.25], refresh=Refresh(Settings(reducer="Remesh"))))
    assert mesh.triangle_count == source.triangle_count / 4
    assert np.allclose(mesh.uv_sets["Main"][:, 1], mesh.positions[mesh.corner_vertices, 1], atol=1e-6)
    assert np.allclose(mesh.skin.dense(mesh.vertex_count).sum(axis=1), 1)


def test_a_studios_reducer_replaces_ours_of_that_name(studio):
    @reducers.reducer
    def decimate(surface, triangles):
        return surface.triangles

    assert reducers.available_reducers()["decimate"] is decimate


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: [[0, 1, 10**6]], "does not exist"),
        (lambda: None, "rows"),
    ],
)
def test_a_broken_reducer_is_named(with_lods, studio, result, cause):
    @reducer
    def broken(surface, triangles):
        return result()

    with pytest.raises(TanneryError, match=f"'Sleeve_LOD1'.*'broken' failed.*{cause}"):
        with_lods(asset_of(samples.sleeve()), [0.5], "broken")


def test_a_sword_keeps_its_blade_and_a_head_its_shape(data, with_lods):
    knight = gamex.read(data / "kit" / "Knight.glb").asset
    sword, head = (Piece(name, knight.piece(name).mesh) for name in ("2H_Sword", "Knight_Head"))
    refresh = Refresh(Settings())
    [lod] = with_lods(Asset("Sword", (sword,)), [0.5], "meshoptimizer", refresh=refresh).pieces[0].lods
    assert lod.info.error < 0.1 and not refresh.warnings
    [lod] = with_lods(Asset("Head", (head,)), [0.1], "meshoptimizer", refresh=refresh).pieces[0].lods
    assert lod.info.error < np.ptp(head.mesh.positions, axis=0).max() / 4
    assert lod.piece.mesh.triangle_count < head.mesh.triangle_count / 4
    assert len(refresh.warnings) == 1 and "would lose its shape" in refresh.warnings[0]

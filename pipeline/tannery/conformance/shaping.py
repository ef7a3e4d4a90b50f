"""A body shape is display only."""

from __future__ import annotations

import contextlib
from dataclasses import replace

import numpy as np

from tannery.character.deformation.markings import ROBE, painted, stored_lookup, with_lookup
from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench, expect, expect_same, nudged
from tannery.conformance.comparing import TOLERANCE
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.interface import VertexOffsets
from tannery.model import Array, Asset, ColorSet, Mesh, Piece, Weights

# 3ds Max shows an edit a thousandth short while a shape is over it.
_SHOWN = 2e-4


def _moves(mesh: Mesh, amount: float) -> Array:
    return mesh.positions * samples.floats([0.2, 0.1, -0.1]) * amount


def _shape(bench: Bench, node: Node, mesh: Mesh, amount: float = 1) -> None:
    with bench.host.transaction("Shape"):
        bench.host.offset_vertices(node, VertexOffsets(mesh, _moves(mesh, amount)) if amount else None)


def _expect_shown(bench: Bench, node: Node, points: Array) -> None:
    expect_same(bench.artist.visible_points(node).astype(float), points.astype(float), _SHOWN)


def _open_house(bench: Bench) -> tuple[Node, Mesh]:
    mesh = samples.plain_mesh()
    return bench.open(Asset("House", (Piece("House", mesh),))), mesh


def a_shape_comes_before_the_skin_and_is_no_edit(bench: Bench) -> None:
    node, mesh = bench.open_part(), samples.rich_mesh()
    bench.artist.turn_joint(bench.node("Rig"), "spine", 0.5)
    neutral = bench.artist.visible_points(node)
    _shape(bench, node, mesh)
    shaped = bench.artist.visible_points(node)
    expect_same([bench.export(), bench.host.limitations(node)], [[], []])
    _shape(bench, node, mesh, 0)
    _expect_shown(bench, node, neutral)
    bench.edit_mesh(node, positions=mesh.positions + _moves(mesh, 1))
    _expect_shown(bench, node, shaped)


def a_shape_replaces_the_last_and_a_failure_takes_it_back(bench: Bench) -> None:
    node, mesh = _open_house(bench)
    for before, amount in ((0, 1), (1, -2), (-2, 0)):
        with contextlib.suppress(InterruptedError), bench.host.transaction("Fail"):
            _shape(bench, node, mesh, amount)
            raise InterruptedError
        _expect_shown(bench, node, mesh.positions + _moves(mesh, before))
        _shape(bench, node, mesh, amount)
        _expect_shown(bench, node, mesh.positions + _moves(mesh, amount))
        expect_same(bench.export(), [])


def edits_under_a_shape_show_and_are_exported_without_it(bench: Bench) -> None:
    node, mesh = bench.open_part(), bench.mesh("Coat")
    _shape(bench, node, mesh)
    bench.artist.move_vertex(node, 3, NUDGE)
    _expect_shown(bench, node, nudged(mesh, 3).positions + _moves(mesh, 1))
    expect_same(bench.export(), [bench.path("Coat")])
    expect_same(bench.mesh("Coat"), nudged(mesh, 3), TOLERANCE, ["normals"])
    expect(not bench.piece("Coat").evaluated, "engines to get the neutral mesh")


def a_shape_outlasts_an_update_that_keeps_the_faces(bench: Bench) -> None:
    node, mesh = bench.open_part(), bench.mesh("Coat")
    _shape(bench, node, mesh)
    for newer, moves in ((nudged(mesh, 0), _moves(mesh, 1)), (samples.sleeve(4, 2), np.zeros(3))):
        coat = bench.read("Coat")
        bench.load(bench.save(replace(coat, pieces=(replace(coat.pieces[0], mesh=newer),))))
        _expect_shown(bench, node, newer.positions + moves)
        expect_same([bench.export(), bench.host.limitations(node)], [[], []])


def modifiers_get_the_shape_and_exports_do_not(bench: Bench) -> None:
    node, mesh = _open_house(bench)
    _shape(bench, node, mesh)
    bench.artist.add_modifier(node, "mirror")
    expect_same(bench.export(), [bench.path("House")])
    final = bench.piece("House").evaluated
    assert final
    expect_same(np.abs(final.positions).max(axis=0), np.abs(mesh.positions).max(axis=0), TOLERANCE)
    for amount in (0, 2):
        # As a DNA gives it: for what the modifiers make.
        _shape(bench, node, final, amount)
        shown, wanted = bench.artist.visible_points(node), final.positions + _moves(final, amount)
        expect_same(np.sort(shown, axis=0).astype(float), np.sort(wanted, axis=0).astype(float), _SHOWN)
        expect_same(bench.export(), [])


def a_baked_shape_is_refused_until_the_asset_is_imported_again(bench: Bench) -> None:
    node, mesh = _open_house(bench)
    before = bench.files()
    _shape(bench, node, mesh)
    bench.artist.bake(node)
    expect_same(bench.export(), [])
    bench.expect_told("error", "House", "body shape")
    # Nor does the next DNA cover it up.
    for amount in (2, 0):
        _shape(bench, node, mesh, amount)
        expect_same([bench.export(), bench.files()], [[], before])
    bench.load(bench.path("House"), discard_edits=True)
    _expect_shown(bench, node, mesh.positions)
    bench.artist.move_vertex(node, 3, NUDGE)
    expect_same(bench.export(), [bench.path("House")])


def a_shaped_duplicate_never_becomes_a_shaped_asset(bench: Bench) -> None:
    node, mesh = _open_house(bench)
    _shape(bench, node, mesh)
    copy = bench.artist.duplicate(node)
    bench.artist.rename(copy, "Shed")
    expect_same(bench.export(copy), [bench.path("Shed")])
    expect_same(bench.mesh("Shed").positions, mesh.positions, TOLERANCE)
    baked = bench.artist.duplicate(node)
    bench.artist.bake(baked)
    expect_same(bench.export(baked), [])
    bench.expect_told("error", "body shape")


def a_corrected_lookup_and_a_painted_robe_blend_survive_the_host(bench: Bench) -> None:
    mesh, random = samples.sleeve(4, 2), np.random.default_rng(4)
    lookup = random.random((mesh.vertex_count, 2), np.float32)[mesh.corner_vertices]
    blend = np.linspace(0, 1, mesh.vertex_count, dtype=np.float32)
    rows = np.arange(mesh.vertex_count)
    paints = {
        "Coat": replace(mesh, color_sets={ROBE: ColorSet(np.repeat(blend[:, None], 4, axis=1), "vertex")}),
        "Cape": replace(mesh, groups=Weights.of([ROBE], rows, rows * 0, blend)),
    }
    for name, marked in paints.items():
        asset = samples.sleeve_part(bench.path("Rig"))
        piece = replace(asset.pieces[0], name=name, mesh=with_lookup(marked, lookup))
        node = bench.open(replace(asset, name=name, pieces=(piece,)))
        # From the host's own sets, so that the export cannot fall back on the file's.
        shown = bench.host.read_piece(node, None).mesh
        assert shown
        colors = {key: replace(own, values=own.values / 2) for key, own in shown.color_sets.items()}
        bench.edit_mesh(node, uv_sets={key: uvs / 2 for key, uvs in shown.uv_sets.items()}, color_sets=colors)
        expect_same(bench.export(node), [bench.path(name)])
        expect_same(stored_lookup(bench.mesh(name)), lookup / 2, TOLERANCE)
        expect_same(painted(bench.mesh(name), ROBE), blend.astype(float) / (2 if colors else 1), TOLERANCE)

"""Instances and helpers show their sources, and are never assets."""

from __future__ import annotations

import contextlib
from dataclasses import replace

import numpy as np

from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench, expect, expect_same, nudged
from tannery.conformance.comparing import TOLERANCE
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.placing import Helper, Placement
from tannery.geometry.transforms import transform_points
from tannery.model import Array, Asset

_FOLDER = ("Level é", "Crates")
_PLACES = [samples.placed((4, 0, -2), (0, np.pi / 2, 0)), samples.placed((0, 1, 5), (0.3, 0, 0), (2, 1, 3))]


def _crate() -> Asset:
    """Of two materials, and away from the origin."""
    asset = samples.prop("Crate")
    piece = asset.pieces[0].with_meshes(
        lambda mesh: replace(mesh, face_materials=np.array([0, 1, 1, 0, 0, 1, 0, 0], np.int32))
    )
    materials = (*piece.materials, samples.material("Sample iron", 0.5, 0.5, 0.5))
    return replace(asset, pieces=(replace(piece, materials=materials),))


def _place(bench: Bench, source: Node) -> list[Node]:
    placements = [
        Placement(f"Crate {row}", source, matrix, _FOLDER, f'"key" {row}', {"collision": "top"})
        for row, matrix in enumerate(_PLACES)
    ]
    with bench.host.transaction("Place"):
        return bench.host.place(placements)


def _expect_shown(bench: Bench, nodes: list[Node], points: Array) -> None:
    for node, matrix in zip(nodes, _PLACES, strict=True):
        expect_same(bench.artist.visible_points(node), transform_points(matrix, points), TOLERANCE)
        expect(bench.artist.is_visible(node), "an instance to show")


def _keys(bench: Bench) -> list[str]:
    return sorted(info.placed for info in bench.host.nodes().values() if info.placed)


def instances_show_a_hidden_source_and_are_no_assets(bench: Bench) -> None:
    host, source = bench.host, bench.open(_crate())
    with host.transaction("Place"):
        host.put_away([source], ("Kit",))
        host.set_visible(source, False)
        nodes = _place(bench, source)
        helpers = host.place([Placement(h.value, h, _PLACES[1], _FOLDER[:1], h.value) for h in Helper])
    infos = host.nodes()
    found = [
        (info.name, info.kind, info.placed, info.source) for info in map(infos.__getitem__, nodes + helpers)
    ]
    wanted = [(f"Crate {row}", "other", f'"key" {row}', source) for row in range(2)]
    expect(found == wanted + [(h.value, "other", h.value, None) for h in Helper], f"other than {found}")
    _expect_shown(bench, nodes, bench.mesh("Crate").positions)
    expect(not bench.artist.is_visible(source), "the source to stay hidden")
    expect_same(host.read_piece(nodes[0], None).properties, {"collision": "top"})
    expect_same(host.read_piece(helpers[0], None).transform, _PLACES[1], TOLERANCE)
    expect_same(set(host.dependants(source)), set(nodes))
    expect_same(bench.export(), [])


def editing_an_instance_edits_its_source(bench: Bench) -> None:
    source = bench.open(_crate())
    nodes, edited = _place(bench, source), nudged(bench.mesh("Crate"), 0)
    with bench.host.transaction("Hide"):
        bench.host.set_visible(source, False)
    bench.artist.move_vertex(nodes[1], 0, NUDGE, stay_in_component_mode=True)
    expect_same(bench.host.selection(), [source])
    expect_same(bench.export(*bench.host.selection()), [bench.path("Crate")])
    expect_same(bench.mesh("Crate").positions, edited.positions, TOLERANCE)
    expect_same(bench.piece("Crate").transform, _crate().pieces[0].transform, TOLERANCE)
    bench.host.select([])
    _expect_shown(bench, nodes, edited.positions)


def instances_follow_an_update_and_a_failure_takes_it_back(bench: Bench) -> None:
    source = bench.open(crate := _crate())
    nodes, before = _place(bench, source), bench.mesh("Crate")
    mesh = replace(samples.sleeve(4, 2), skin=None, face_materials=None, shapes={})
    other = replace(crate.pieces[0], mesh=mesh, materials=(samples.material("Sample tin", 0.75, 0.5, 0.25),))
    bench.save(replace(crate, pieces=(other,)))
    with contextlib.suppress(InterruptedError), bench.host.transaction("Fail"):
        bench.load(bench.path("Crate"))
        raise InterruptedError
    _expect_shown(bench, nodes, before.positions)
    expect_same(len(bench.host.read_materials(nodes[1])), 2)
    expect_same(bench.load(bench.path("Crate")), [bench.path("Crate")])
    _expect_shown(bench, nodes, mesh.positions)
    expect_same([each and each.name for each in bench.host.read_materials(nodes[1])], ["Sample tin"])
    expect_same(bench.export(), [])


def placing_and_deleting_instances_are_taken_back(bench: Bench) -> None:
    host, source = bench.host, bench.open(_crate())
    before = host.nodes()
    with contextlib.suppress(InterruptedError), host.transaction("Fail"):
        _place(bench, source)
        raise InterruptedError
    expect(host.nodes() == before, "a failure to leave no placement and no folder")
    nodes, before = _place(bench, source), host.nodes()
    with contextlib.suppress(InterruptedError), host.transaction("Fail"):
        host.delete(nodes)
        _place(bench, source)
        raise InterruptedError
    expect(host.nodes() == before, "a failure to bring the instances back")
    with host.transaction("Delete"):
        host.delete(nodes[:1])
    expect_same([_keys(bench), len(host.read_materials(nodes[1]))], [['"key" 1'], 2])
    expect_same(bench.export(), [])
    with host.transaction("Delete"):
        host.delete([source])
    expect_same([_keys(bench), bench.export()], [[], []])


def an_instance_with_a_mesh_of_its_own_is_a_new_asset(bench: Bench) -> None:
    source = bench.open(_crate())
    copy = bench.artist.duplicate(_place(bench, source)[0])
    bench.artist.rename(copy, "Barrel")
    expect_same(bench.export(), [bench.path("Barrel")])
    nodes = _place(bench, copy)
    expect({bench.host.nodes()[node].source for node in nodes} == {copy}, "the new asset to be a source")
    expect_same(bench.export(), [])


def a_mesh_that_was_placed_can_follow_a_source_again(bench: Bench) -> None:
    host, source = bench.host, bench.open(_crate())
    copies = [bench.artist.duplicate(node) for node in _place(bench, source)]
    bench.artist.move_vertex(copies[0], 0, NUDGE)
    before, edited = host.nodes(), bench.artist.visible_points(copies[0])
    expect_same([before[copies[0]].kind, before[copies[0]].placed], ["mesh", '"key" 0'])
    with contextlib.suppress(InterruptedError), host.transaction("Fail"):
        host.relink(copies[:1], source)
        raise InterruptedError
    expect(host.nodes() == before, "a failure to give the mesh back")
    expect_same(bench.artist.visible_points(copies[0]), edited, TOLERANCE)
    with host.transaction("Relink"):
        for copy in copies:
            host.relink([copy], source)
    expect({host.nodes()[copy].source for copy in copies} == {source}, "the copies to be instances")
    _expect_shown(bench, copies, bench.mesh("Crate").positions)
    expect_same([len(host.read_materials(copies[0])), bench.export()], [2, []])

"""Hidden faces are display only."""

from __future__ import annotations

import contextlib
from dataclasses import replace

import numpy as np

from tannery.character.loading import load_solution
from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench, expect, expect_same, nudged
from tannery.conformance.comparing import TOLERANCE
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.interface import HiddenFaces
from tannery.model import Asset, Lod, Piece, Weights
from tannery.wolfskin import Library

_CONFIG = """<WolfskinConfig version="1">
<Slots><FolderSlot slot="Human"><ItemSlot slot="Top"/><ItemSlot slot="Hands"/></FolderSlot></Slots>
<Regions><Region name="Wrist"/></Regions></WolfskinConfig>"""
_ITEM = '<WolfskinItem version="1" config="Test.config.wsk" slot="{}">{}</WolfskinItem>'
_VERSION = '<Version mesh="{}.gamex.glb"><Subpart region="Wrist" {}/></Version>'
_CUFF = list(range(8))


def _sleeve(bench: Bench) -> Asset:
    """Four rings of four faces. The lower two are the group "Cuff", which the hand-made LOD lacks."""
    asset, mesh = samples.sleeve_part(bench.path("Rig")), samples.sleeve(4, 4)
    cuff = Weights.of(["Cuff"], np.arange(12), np.zeros(12, int), np.ones(12))
    level = replace(asset.pieces[0], name="Sleeve_LOD1", mesh=samples.sleeve(4, 2))
    piece = replace(asset.pieces[0], mesh=replace(mesh, groups=cuff), lods=(Lod(level),))
    return replace(asset, pieces=(piece,))


def _dress(bench: Bench, gloves: bool) -> Node:
    if not bench.path("Sleeve").exists():
        bench.save_rig()
        bench.save(_sleeve(bench))
        bench.save(samples.prop("Glove"))
    worn = ["Top", "Hands"] if gloves else ["Top"]
    files = {
        "Test.config.wsk": _CONFIG,
        "Top.item.wsk": _ITEM.format("Top", _VERSION.format("Sleeve", 'layer="1" group="Cuff"')),
        "Hands.item.wsk": _ITEM.format("Hands", _VERSION.format("Glove", 'layer="2"')),
        "Dna.item.wsk": _ITEM.format(
            "Human", "".join(f'<Set slot="{s}" item="{s}.item.wsk"/>' for s in worn)
        ),
    }
    for name, text in files.items():
        (bench.project.root / name).write_text(text)
    load_solution(bench.scene(), Library(bench.project).solve("Dna.item.wsk"))
    return bench.node("Sleeve")


def _hide(bench: Bench, node: Node, faces: list[int]) -> None:
    flags = np.isin(np.arange(len(samples.plain_mesh().face_sizes)), faces)
    with bench.host.transaction("Hide Faces"):
        bench.host.hide_faces(node, HiddenFaces(flags, flags) if faces else None)


def pairing_is_display_only(bench: Bench) -> None:
    node = _dress(bench, gloves=True)
    level, whole = bench.node("Sleeve_LOD1"), bench.mesh("Sleeve")
    shown = [bench.artist.hidden_faces(mesh) for mesh in (node, level, bench.node("Glove"))]
    expect_same(shown, [_CUFF, [0, 1, 2, 3], []])
    expect_same(bench.export(), [])
    expect_same(bench.host.limitations(node), [])
    bench.artist.move_vertex(node, 18, NUDGE)
    expect_same(bench.export(), [bench.path("Sleeve")])
    expect_same(bench.mesh("Sleeve"), nudged(whole, 18), TOLERANCE, ["normals"])
    expect(not bench.piece("Sleeve").evaluated, "engines to get the whole mesh")
    expect_same(bench.artist.hidden_faces(node), _CUFF)
    _dress(bench, gloves=False)
    expect_same([bench.artist.hidden_faces(mesh) for mesh in (node, level)], [[], []])
    expect_same(bench.export(), [])


def the_next_dna_shows_a_duplicate_whole(bench: Bench) -> None:
    node = _dress(bench, gloves=True)
    copy = bench.artist.duplicate(node)
    _dress(bench, gloves=True)
    expect_same([bench.artist.hidden_faces(mesh) for mesh in (node, copy)], [_CUFF, []])


def hidden_faces_outlast_an_update_that_keeps_the_faces(bench: Bench) -> None:
    crate = samples.prop("Crate")
    node = bench.open(crate)
    _hide(bench, node, [1, 2, 5])
    moved = crate.pieces[0].with_meshes(lambda mesh: nudged(mesh, 0))
    other = Piece("Crate", replace(samples.sleeve(4, 2), skin=None, face_materials=None))
    for piece, hidden in ((moved, [1, 2, 5]), (other, [])):
        expect_same(bench.load(bench.save(replace(crate, pieces=(piece,)))), [bench.path("Crate")])
        expect_same(bench.artist.hidden_faces(node), hidden)
        expect_same(bench.export(), [])


def hiding_replaces_the_last_and_a_failure_takes_it_back(bench: Bench) -> None:
    node = bench.open(samples.prop("Crate"))
    for faces in ([0, 3], [3, 4], list(range(8)), []):
        before = bench.artist.hidden_faces(node)
        with contextlib.suppress(InterruptedError), bench.host.transaction("Fail"):
            _hide(bench, node, faces)
            raise InterruptedError
        expect_same(bench.artist.hidden_faces(node), before)
        _hide(bench, node, faces)
        expect_same(bench.artist.hidden_faces(node), faces)
        expect_same(bench.export(), [])


def modifiers_get_hidden_faces_too(bench: Bench) -> None:
    node = bench.open(samples.prop("Crate"))
    _hide(bench, node, [0, 1])
    bench.artist.add_modifier(node, "mirror")
    expect_same(bench.export(), [bench.path("Crate")])
    piece = bench.piece("Crate")
    expect_same([mesh and len(mesh.face_sizes) for mesh in (piece.mesh, piece.evaluated)], [8, 16])
    _hide(bench, node, [])
    expect_same(bench.export(), [])

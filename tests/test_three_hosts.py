"""The wardrobe goes from real Blender through the fakes of Maya and Max and back, with an edit in each."""

from dataclasses import replace

import numpy as np
import pytest

import tannery
from blender_scenes import new_scene
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from judges import assert_valid
from tannery import gamex
from tannery.assets.exporter import Exporter
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene
from tannery.conformance.bench import NUDGE, expect_same
from tannery.dcc_helpers import artist_for, current_host
from tannery.project.project import Project

pytestmark = pytest.mark.blender

EDITED = ("Body_MF", "Shirt_F")


def visit(host, root, files, vertex):
    """Opens everything, moves one vertex of two parts, and exports everything."""
    assert Importer(Scene(host, Project(root))).import_files(files) == files
    scene = Scene(host, Project(root))
    nodes = {info.name: node for node, info in scene.nodes.items()}
    artist = artist_for(host)
    for name in EDITED:
        # An export would paper over whatever a host reads wrongly and the artist has not touched.
        shown, [stored] = (
            host.read_piece(nodes[name], None),
            gamex.read(scene.path_of(nodes[name])).asset.pieces,
        )
        expect_same(shown.mesh, stored.mesh, 1e-5, ["normals", *host.hidden_channels])
        expect_same(shown.materials, stored.materials, 1e-5)
        artist.move_vertex(nodes[name], vertex, NUDGE)
    written = Exporter(scene).export(scene.assets_of(scene.nodes))
    assert sorted(map(gamex.asset_name, written)) == sorted(EDITED)


def test_the_wardrobe_arrives_whole(bpy, cli, data, root, heard):
    cli("ingest", data / "wardrobe" / "wardrobe.blend", "--to", root / "cast")
    files = sorted(root.rglob("cast/**/*.gamex.glb"))
    before = {gamex.asset_name(path): (path, path.read_bytes(), gamex.read(path).asset) for path in files}
    visit(current_host(), root, files, 10)
    with running_maya() as maya:
        visit(maya, root, files, 20)
    with running_max() as max_host:
        visit(max_host, root, files, 30)
    assert [item.text for item in heard if item.level == "error" or "does not keep" in item.text] == []

    new_scene(bpy)
    assert tannery.import_assets(files) == files
    assert tannery.export_selected() == []
    assert_valid(*files)
    host = current_host()
    nodes = {info.name: node for node, info in host.nodes().items()}
    for name, (path, content, old) in before.items():
        if name not in EDITED:
            assert path.read_bytes() == content
            continue
        positions = old.pieces[0].mesh.positions.copy()
        positions[[10, 20, 30]] += NUDGE
        wanted = replace(old.pieces[0], mesh=replace(old.pieces[0].mesh, positions=positions))
        new = gamex.read(path).asset
        # Bit for bit, but for what moving a vertex changes.
        expect_same(new, replace(old, pieces=(wanted,)), 0, ["positions", "normals", "deltas"])
        for found in (new.pieces[0], host.read_piece(nodes[name], None)):
            expect_same(found.mesh, wanted.mesh, 1e-5, ["normals"])
            assert np.percentile(np.abs(found.mesh.normals - wanted.mesh.normals), 90) < 0.05

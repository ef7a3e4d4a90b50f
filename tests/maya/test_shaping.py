import numpy as np

from shown_shapes import HOUSE, open_house, shape, shows
from tannery.conformance.bench import NUDGE, nudged


def test_undo_and_redo_follow_the_shape_and_the_same_shape_is_no_step(bench, cmds):
    node = bench.open_part()
    for amount in (1, 2, 2):
        shape(bench, node, amount)
    for step, amount in ((cmds.undo, 1), (cmds.undo, 0), (cmds.redo, 1)):
        step()
        assert shows(bench, node, amount)
    assert bench.export() == []


def test_a_plain_duplicate_is_frozen_in_the_shape_and_so_is_refused(bench, cmds):
    shape(bench, open_house(bench))
    cmds.rename(cmds.duplicate("House")[0], "Shed")
    assert bench.export() == []
    bench.expect_told("error", "Shed", "body shape")
    assert bench.export(bench.node("Shed"), overwrite=True) == [bench.path("Shed")]


def test_deleting_the_node_bakes_nothing(bench, cmds):
    node = open_house(bench)
    shape(bench, node)
    cmds.delete("House_shapedByTannery")
    bench.artist.move_vertex(node, 2, NUDGE)
    assert bench.export() == [bench.path("House")]
    assert np.allclose(bench.mesh("House").positions, nudged(HOUSE, 2).positions, atol=1e-6)


def test_the_artists_targets_are_exported_even_from_tannerys_node(bench, cmds):
    node = open_house(bench)
    cmds.rename(cmds.duplicate("House")[0], "Dent")
    bench.artist.move_vertex(bench.node("Dent"), 2, NUDGE)
    shape(bench, node)
    item = "House_shapedByTannery.inputTarget[0].inputTargetGroup[101].inputTargetItem[6000]"
    cmds.connectAttr(
        f"{cmds.listRelatives('Dent', shapes=True, fullPath=True)[0]}.worldMesh[0]", f"{item}.inputGeomTarget"
    )
    cmds.setAttr("House_shapedByTannery.weight[101]", 0)
    assert bench.export(node) == [bench.path("House")]
    [dent] = bench.mesh("House").shapes.values()
    assert np.allclose(HOUSE.positions + dent.deltas, nudged(HOUSE, 2).positions, atol=1e-6)
    shape(bench, node, 0)
    assert shows(bench, node, 0)
    assert bench.export(node) == []


def test_a_shape_is_no_edit_to_a_mesh_with_a_deformer_added_after_it(bench, cmds):
    node = open_house(bench)
    shape(bench, node)
    cmds.deformer("House", type="deltaMush")
    assert bench.export() == [bench.path("House")]
    shape(bench, node, 0)
    assert bench.export() == []

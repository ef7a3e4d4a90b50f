import numpy as np

from shown_shapes import HOUSE, open_house, shape, shows
from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, nudged


def test_undo_follows_the_shape_and_the_same_shape_is_no_step(bench, pymxs):
    node = bench.open_part()
    for amount in (1, 2, 2):
        shape(bench, node, amount)
    for amount in (1, 0):
        pymxs.run_undo()
        assert shows(bench, node, amount)
    assert bench.export() == []


def test_the_meshs_own_morphs_show_through_the_shape(bench, rt):
    node = bench.open_part()
    shape(bench, node)
    own = next(each for each in rt.getAnimByHandle(node).modifiers if each.name == "Morpher")
    rt.WM3_MC_SetValue(own, 1, 100.0)
    assert shows(bench, node, 1, samples.rich_mesh().shapes["Wide"].deltas)


def test_a_channel_that_was_added_to_the_shape_outlasts_the_next(bench, rt):
    node = open_house(bench)
    shape(bench, node)
    house = rt.getAnimByHandle(node)
    assert rt.WM3_MC_BuildFromNode(house.modifiers[0], 2, rt.copy(house))
    shape(bench, node, 2)
    bench.expect_told("warning", "channels were added")
    assert list(rt.tanneryChannels(house.modifiers[0])) == [1, 2]


def test_deleting_the_modifier_bakes_nothing(bench, rt):
    node = open_house(bench)
    shape(bench, node)
    rt.deleteModifier(rt.getAnimByHandle(node), 1)
    bench.artist.move_vertex(node, 2, NUDGE)
    assert bench.export() == [bench.path("House")]
    assert np.allclose(bench.mesh("House").positions, nudged(HOUSE, 2).positions, atol=1e-6)


def test_a_moved_pivot_does_not_move_the_shape(bench, rt):
    node = open_house(bench)
    rt.getAnimByHandle(node).pivot = rt.Point3(10, 20, 30)
    shape(bench, node)
    assert shows(bench, node, 1)

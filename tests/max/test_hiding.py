import numpy as np

from tannery.conformance import samples
from tannery.dcc_helpers.interface import HiddenFaces


def hide(bench, node, flags):
    with bench.host.transaction("Hide"):
        bench.host.hide_faces(node, None if flags is None else HiddenFaces(flags, flags))


def test_faces_that_the_artist_hid_stay_hidden(bench, rt):
    node = bench.open(samples.prop("Crate"))
    rt.polyop.setHiddenFaces(rt.getAnimByHandle(node), rt.tanneryBits(rt.Array(3)))
    hide(bench, node, None)
    assert bench.artist.hidden_faces(node) == [2]
    assert bench.export() == []


def test_faces_are_found_on_the_base_object_under_a_cage_with_others(bench, rt):
    node = bench.open(samples.prop("Crate"))
    for modifier in (rt.Mirror(mirror_axis=0, copy=True), rt.Edit_Poly()):
        rt.addModifier(rt.getAnimByHandle(node), modifier)
    hide(bench, node, np.isin(np.arange(16), [0, 4, 9]))
    assert bench.artist.hidden_faces(node) == [0, 4]


def test_a_primitive_shows_whole_and_says_so(bench, rt):
    rt.Box(name="Pad")
    hide(bench, bench.node("Pad"), np.arange(6) < 2)
    bench.expect_told("warning", "Pad", "shows whole")

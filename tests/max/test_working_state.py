import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import tannery
from max_scenes import arm, crate, handle, show
from tannery.conformance import runner, samples
from tannery.conformance.bench import NUDGE, expect_same, nudged
from tannery.console import session
from tannery.errors import TanneryError
from tannery.model import Piece
from tannery.model.fingerprint import fingerprint


def test_an_import_is_one_undo_step_that_takes_its_record_along(bench, pymxs, rt):
    node = bench.open_part()
    asset, shown = bench.read("Coat"), bench.artist.visible_points(node)
    bench.save(replace(asset, pieces=(asset.pieces[0].with_meshes(lambda mesh: nudged(mesh, 0)),)))
    bench.load(bench.path("Coat"))
    assert [label for label, _ in pymxs.hold.steps] == ["Import Assets"] * 2
    pymxs.run_undo()
    expect_same(bench.artist.visible_points(node), shown)
    # Or the old mesh would pass for an edit of the new file, and overwrite it.
    assert bench.export() == []
    pymxs.run_undo()
    assert list(rt.objects) == []


def test_an_inner_failure_takes_back_only_its_own_work_even_in_a_callers_undo_block(bench, pymxs):
    host = bench.host
    with pymxs.undo(True), host.transaction("Outer"):
        kept = host.write_piece(None, Piece("Kept", properties={"a": 1}), None, None)
        with contextlib.suppress(KeyError), host.transaction("Inner"):
            with host.transaction("Innermost"):
                host.write_piece(kept, Piece("Renamed", properties={"b": 2}), None, None)
                host.set_visible(kept, False)
            lost = host.write_piece(None, Piece("Lost"), None, None)
            raise KeyError
    assert (bench.names(), host.read_piece(kept, None).properties) == (["Kept"], {"a": 1})
    assert bench.artist.is_visible(kept) and pymxs.session.redraw_blocks == 0
    with pytest.raises(TanneryError, match="no longer in the scene"):
        host.read_piece(lost, None)


def test_auto_key_keys_nothing_that_is_imported(bench, rt):
    rt.animButtonState, rt.sliderTime = True, 20
    bench.open_part()
    bench.open(samples.prop("Crate"))
    assert [bench.host.read_clips(node, None) for node in bench.host.nodes()] == [[]] * 3
    assert rt.animButtonState


@pytest.mark.parametrize("blocks", [(False,), (True, True), (True, False)])
def test_a_failure_is_rolled_back_whatever_undo_blocks_the_caller_has(host, pymxs, rt, blocks):
    box = crate(rt)
    with contextlib.ExitStack() as caller:
        for on in blocks:
            caller.enter_context(pymxs.undo(on))
        box.height = 50.0
        before = pymxs.hold.depth, pymxs.hold.suspensions
        with contextlib.suppress(KeyError), host.transaction("Fail"):
            box.height = 70.0
            raise KeyError
        assert (box.height, (pymxs.hold.depth, pymxs.hold.suspensions)) == (50, before)


def test_a_failure_takes_back_new_nodes_and_meshes_that_max_has_no_record_of(host, pymxs, rt):
    box, piece = crate(rt), samples.prop("Crate").pieces[0]
    with contextlib.suppress(KeyError), host.transaction("Fail"):
        host.write_skeleton(None, samples.skeleton())
        for node in (None, handle(rt, box)):
            host.write_piece(node, piece, None, None)
        pymxs.hold.forget()
        raise KeyError
    assert (list(rt.objects), str(rt.classOf(box.baseObject))) == ([box], "Box")


def test_the_self_test_leaves_the_open_scene_and_project_alone(bench, pymxs, rt, tmp_path, monkeypatch):
    host = bench.host

    def census():
        return (
            (list(rt.objects), list(rt.selection), rt.modPanel.getCurrentObject(), rt.subObjectLevel),
            (str(rt.units.SystemType), rt.units.SystemScale, rt.frameRate, rt.sliderTime.frame),
            (rt.animationRange.end.frame, rt.AnimLayerManager.getLayerCount(), rt.getSaveRequired()),
            (len(pymxs.hold.steps), rt.animButtonState, rt.LayerManager.current.name),
            (host.nodes(), host.metadata(), fingerprint(host.read_piece(coat, None))),
            (session.current_project().root, sorted(bench.project.root.rglob("*")), bench.files()),
        )

    monkeypatch.setattr(session, "_library", None)
    tannery.open_project(bench.project.root)
    rt.LayerManager.newLayerFromName("Props").current = True
    coat = bench.open_part()
    bench.artist.move_vertex(coat, 0, NUDGE)
    with pymxs.undo(True):
        box = arm(rt)[0]
    rt.frameRate, rt.animationRange = 25, rt.Interval(0, 500)
    rt.sliderTime, rt.animButtonState = 400, True
    show(rt, box, box.baseObject)
    rt.subObjectLevel = 4
    rt.setSaveRequired(False)
    before = census()
    names = "a_conflict_is_refused_and_the_work_recovered", "a_layer_adds_to_its_base_and_is_exported_with_it"
    monkeypatch.setattr(runner, "CASES", {name: runner.CASES[name] for name in names})
    with pymxs.undo(False):
        assert tannery.selftest(tmp_path / "report.txt").failures == {}
    assert census() == before


def test_a_worker_reaches_max_through_the_main_thread(host, qtbot):
    assert host.call_in_main_thread(threading.current_thread) is threading.main_thread()
    with ThreadPoolExecutor() as pool:
        calls = [
            pool.submit(host.call_in_main_thread, call) for call in (lambda: host.release, lambda: 1 / 0)
        ]
        qtbot.waitUntil(lambda: all(call.done() for call in calls), timeout=30_000)
    assert (calls[0].result(), type(calls[1].exception())) == ("3ds Max 2025", ZeroDivisionError)
    ran = []
    host.defer(lambda: ran.append(1))
    assert not ran
    qtbot.waitUntil(lambda: bool(ran))

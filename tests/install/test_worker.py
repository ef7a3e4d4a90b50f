"""Inside a host, pools and headless Blender run in the worker Python."""

import importlib
import os
import sys

import pytest

from install.artist import program
from linked import link_in
from tannery import TanneryError, gamex
from tannery.conformance import samples
from tannery.dcc_helpers.headless import run_in_blender
from tannery.link import client, stages
from tannery.project.batch_tasks import unpack
from tannery.project.batches import run_batch

STUDIO_STEP = """
import os, sys, tannery

def where(item):
    print("noise")
    return item, sys.prefix, tannery.__file__, os.environ["LD_LIBRARY_PATH"]
"""


@pytest.fixture
def in_maya(artist, monkeypatch):
    """With the variables by which Maya's launcher would break another Python."""
    maya = artist.folder / "maya"
    monkeypatch.setattr(sys, "executable", str(maya / "bin/maya.bin"))
    monkeypatch.setenv("MAYA_LOCATION", str(maya))
    monkeypatch.setenv("PYTHONHOME", str(maya))
    monkeypatch.setenv("OCIO", "aces.ocio")
    monkeypatch.setenv("LD_LIBRARY_PATH", os.pathsep.join([str(maya / "lib"), "studio"]))


def test_a_pool_runs_our_tannery_and_a_studios_code_in_the_worker(artist, monkeypatch, request):
    python, packages = artist.bare_python(artist.folder / "worker")
    (packages / "tannery.py").write_text("raise ImportError('another Tannery')")
    (packages / "chatty.pth").write_text("import sys; sys.stdout.write('hello'); sys.stdout.flush()")
    (artist.home / "studio_where.py").write_text(STUDIO_STEP)
    monkeypatch.syspath_prepend(artist.home)
    step = importlib.import_module("studio_where")
    request.getfixturevalue("in_maya")
    monkeypatch.setenv("TANNERY_WORKER", f'"{python}"')
    found = {outcome.value or outcome.error for outcome in run_batch(step.where, ["a", "b"], workers=2)}
    assert found == {(item, str(artist.folder / "worker"), step.tannery.__file__, "studio") for item in "ab"}


def test_headless_blender_is_the_workers(artist, in_maya, monkeypatch):
    script = artist.folder / "worker.py"
    inherited = "{'PYTHONHOME', 'OCIO'} & set(os.environ)"
    script.write_text(f"import os, sys; sys.exit('worker got %s %s' % (sys.argv[3][-9:], bool({inherited})))")
    worker = program(artist.folder / "python", sys._base_executable, script)
    monkeypatch.setenv("TANNERY_WORKER", str(worker))
    with pytest.raises(TanneryError, match=r"worker got launch\.py False"):
        run_in_blender("decimate", None)


def test_a_worker_that_is_gone_or_dies_is_explained(artist, in_maya, monkeypatch):
    monkeypatch.setenv("TANNERY_WORKER", str(artist.home / "python"))
    with pytest.raises(TanneryError, match=r"the worker Python is missing.*tannery doctor"):
        list(run_batch(abs, [1, 2], workers=2))
    dying = program(artist.folder / "python", sys._base_executable, "-c", "exit(3)")
    monkeypatch.setenv("TANNERY_WORKER", str(dying))
    errors = [str(outcome.error) for outcome in run_batch(abs, [1, 2, 3], workers=2)]
    assert ["code 3" in error and "tannery doctor" in error for error in errors] == [True] * 3


def test_a_host_starts_one_stage_in_the_worker(root, tmp_path, monkeypatch):
    monkeypatch.setenv("TANNERY_WORKER", sys.executable)
    monkeypatch.setenv("PYTHONHOME", str(tmp_path / "maya"))
    monkeypatch.setenv("QT_API", "the host's")
    monkeypatch.setattr(stages, "started", {})
    (cup := root / "Cup.gamex.glb").write_bytes(gamex.encode(samples.prop("Cup"), root))
    with link_in(tmp_path / "link", monkeypatch):
        try:
            assert stages.show(root).opened == []
            assert stages.show(root, [cup]).opened == [cup.name] and len(client.find("stage")) == 1
        finally:
            stages.started[root].process.kill()
            stages.started[root].process.wait()
        assert client.find("stage") == []


def test_a_path_from_python_3_13_arrives_in_any_worker():
    assert unpack(b"cpathlib._local\nPurePosixPath\n(Va/b\ntR.").parts == ("a", "b")

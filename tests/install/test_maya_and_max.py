"""Installing for Maya and 3ds Max, and really running their start-up files."""

import dataclasses
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import tannery_max
import tannery_maya
from install.artist import PYTHON, RELEASE, files_in
from tannery import TanneryError
from tannery_install.hosts import installing, own_code, parts, platforms, worker_python
from tannery_install.hosts.packages import Fetcher
from tannery_install.hosts.store import Store

pytestmark = pytest.mark.usefixtures("fetched")

WHERE = """
import os, numpy, tannery
print(tannery.__file__, numpy.__file__, os.environ["TANNERY_WORKER"], sep="|")
"""
VERSION = "import importlib.metadata as m; print(m.version('tannery'))"
HERE = ("install", "maya", "--release", RELEASE)


def new_code(monkeypatch, text):
    """A later Tannery, in which `import news` gives the text."""
    code = own_code.own_code()
    later = dataclasses.replace(
        code, part=f"code-{text}", files={**code.files, "news.py": f"print('{text}')".encode()}
    )
    monkeypatch.setattr(parts, "own_code", lambda: later)


def test_maya_starts_with_tannery_and_keeps_its_own_packages(artist, cli):
    bundled = artist.install_maya()
    report = json.loads(cli("install", "maya", "--json").stdout)
    assert (report["applications"], report["pythons"]) == ([f"Maya {RELEASE}"], [PYTHON])
    assert "Decimate" in report["notes"][0]
    tannery, numpy, worker = map(Path, artist.start("maya", WHERE).split("|"))
    assert tannery.is_relative_to(artist.store.parts) and numpy.is_relative_to(artist.store.parts)
    assert str(worker) == report["worker"] and worker.is_file()
    assert artist.start("maya", VERSION) == report["version"]
    for adapter in (tannery_maya, tannery_max):
        assert (
            files_in(tannery.parents[1] / adapter.__name__).keys()
            == files_in(Path(adapter.__file__).parent).keys()
        )

    (bundled / "numpy.py").touch()
    mayapy = next(Path(os.environ["MAYA_LOCATION"]).glob("bin/mayapy*"))
    artist.monkeypatch.setenv("TANNERY_WORKER", "the studio's")
    assert artist.start("maya", WHERE, mayapy).split("|")[1:] == [str(bundled / "numpy.py"), "the studio's"]
    loaded = "import sys; print([name for name in sys.modules if name.split('.')[0] in ('tannery', 'numpy')])"
    assert artist.start("maya", loaded) == "[]"


def test_installing_twice_changes_nothing_and_uninstalling_takes_only_ours(artist, cli, fetched):
    others = [
        artist.modules / "rig.mod",
        artist.modules / "tannery/scripts/mine.py",
        artist.store.parts / "a/b",
    ]
    cli(*HERE)
    assert (
        artist.start("maya", "import sys, tannery; print(sys.modules['tannery_maya.menus'].made)")
        == "['maya']"
    )
    for file in others:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    before, downloads = files_in(artist.home), len(fetched)
    cli(*HERE)
    assert (files_in(artist.home), len(fetched)) == (before, downloads)
    assert "tannery.mod" in cli("uninstall", "maya").stdout
    assert {file for file in artist.home.rglob("*") if file.is_file()} == set(others)
    assert "not installed" in cli("uninstall", "maya").stdout


def test_max_and_maya_share_their_parts_until_both_are_gone(artist, cli, fetched, monkeypatch):
    monkeypatch.setattr(installing, "this_platform", lambda: platforms.PLATFORMS["windows"])
    monkeypatch.setattr(parts.shell, "ask", lambda _command: "")
    for year in ("2023", RELEASE):
        (artist.home / f"programs/Autodesk/3ds Max {year}").mkdir(parents=True)
        (artist.home / f"programs/Autodesk/3ds Max {year}/3dsmax.exe").touch()
    output = cli("install", "max").stdout
    assert "3ds Max 2023 is too old" in output and f"Restart 3ds Max {RELEASE};" in output
    cli(*HERE)
    assert len(fetched) == 2
    cli("uninstall", "maya")
    assert artist.start("max", "import tannery, numpy; print(numpy.FOR)") == PYTHON
    cli("uninstall", "max")
    assert not artist.store.folder.exists() and not list(artist.plugins.iterdir())


@pytest.mark.parametrize(
    ("host", "platform", "installer"),
    [("maya", platforms.this_platform().name, "install_in_maya.py"), ("max", "windows", "install_in_max.ms")],
)
def test_a_share_is_moved_dropped_and_updated(artist, cli, fetched, monkeypatch, host, platform, installer):
    built, share = (
        artist.folder / "built",
        artist.folder / ('Équipe\'s 100% <b> "x"' if os.name != "nt" else "É's"),
    )
    assert installer in cli("install", host, "--to", built).stdout
    assert [asked[:2] for asked in fetched[:3]] == [
        ("3.10", platform),
        ("3.11", platform),
        ("3.13", platform),
    ]
    ours = (file for file in files_in(built) if not file.startswith("parts/worker"))
    paths = [str(path).encode() for path in (artist.folder, Path(__file__).parents[2])]
    assert [file for file in ours if any(path in (built / file).read_bytes() for path in paths)] == []
    assert files_in(artist.home) == {}

    built.rename(share)
    before = files_in(share)
    assert artist.run(host, "start", share / host, "import tannery, numpy; print(numpy.FOR)") == PYTHON
    assert f"now loads Tannery from {share}." in artist.run(host, "drop", share / installer, "import tannery")
    assert all(Path(path).is_relative_to(share) for path in artist.start(host, WHERE).split("|"))
    assert files_in(share) == before

    new_code(monkeypatch, "updated")
    cli("install", host, "--to", share, "--release", "2024", "--no-worker")
    assert artist.start(host, "import news, numpy, os; os.environ['TANNERY_WORKER']") == "updated"
    share.rename(built)
    assert f"Tannery did not start: {share} cannot be reached" in artist.start(host)


def test_a_share_says_what_it_lacks(artist, cli, monkeypatch):
    def no_python(*_):
        raise worker_python.NoPython("no relocatable Python could be had")

    monkeypatch.setattr(worker_python, "put_python", no_python)
    share, other = artist.folder / "share", "2027" if RELEASE == "2024" else "2024"
    assert (
        "The worker was left out: no relocatable"
        in cli("install", "maya", "--to", share, "--release", other).stdout
    )
    assert f"no packages for this release's Python {PYTHON}" in artist.run(
        "maya", "drop", share / "install_in_maya.py"
    )
    assert f"no packages for Maya {RELEASE}" in cli(*HERE, "--from", share, code=1).stderr
    assert not artist.modules.exists()
    output = cli(*HERE, "--release", other, "--from", share).stdout
    assert f"no packages for Maya {RELEASE}" in output and f"Restart Maya {other};" in output
    assert "no share for Blender" in cli("install", "blender", "--from", share, code=1).stderr


@pytest.mark.parametrize("failure", [TanneryError("the network is down"), KeyboardInterrupt()])
def test_a_failed_update_leaves_the_installation_working(artist, cli, monkeypatch, failure):
    def fail(_fetcher, _needed, _python, _platform, folder):
        (folder / "half").touch()
        raise failure

    cli(*HERE)
    before = artist.start("maya", WHERE)
    new_code(monkeypatch, "updated")
    monkeypatch.setattr(Fetcher, "fetch", fail)
    cli(*HERE, "--release", "2024", "--release", "2027", code=1)
    assert artist.start("maya", WHERE) == before
    assert not list(artist.store.parts.glob(".*"))


def test_an_update_keeps_the_files_of_running_hosts_and_clears_older_ones(artist, cli, monkeypatch):
    for text in ("first", "second", "third", "third"):
        new_code(monkeypatch, text)
        if text == "second":
            (artist.store.parts / ".tannery-killed").mkdir()
        cli(*HERE, "--no-worker")
    assert sorted(part.name for part in artist.store.parts.iterdir() if "packages" not in part.name) == [
        "code-second",
        "code-third",
    ]


def test_files_that_a_host_holds_open_are_named_and_removed_later(artist, cli, monkeypatch):
    def rename(path, target, real=Path.rename):
        if path.name.startswith("packages"):
            raise PermissionError(13, "Access is denied")
        return real(path, target)

    cli(*HERE)
    with monkeypatch.context() as windows:
        windows.setattr(Path, "rename", rename)
        assert "Close Blender, Maya and 3ds Max" in cli("uninstall", "maya", code=1).stderr
    assert not (artist.modules / "tannery.mod").exists()
    cli("uninstall", "maya")
    assert files_in(artist.home) == {}


def test_a_newer_layout_is_refused_and_left_alone(artist, cli):
    cli(*HERE, "--no-worker")
    for file in (artist.store.folder / "tannery-store.json", *artist.store.folder.glob("receipts/*")):
        file.write_text(json.dumps({"layout": 2}))
    before = files_in(artist.home)
    for command in (HERE, ("uninstall", "maya")):
        assert "a newer Tannery wrote it, in layout 2" in cli(*command, code=1).stderr
    assert "a newer Tannery wrote it" in artist.start("maya")
    assert files_in(artist.home) == before


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("maya/modules/tannery.mod", ()),
        ("maya/rig.ma", ("--to", ".")),
        ("tools/tannery-linux.sh", ("--to", "tools", "--platform", "linux", "--no-worker")),
    ],
)
def test_other_peoples_files_are_not_written_over(artist, cli, monkeypatch, name, options):
    (artist.home / name).parent.mkdir(parents=True)
    (artist.home / name).write_text("mine")
    monkeypatch.chdir(artist.home)
    assert "Tannery did not" in cli(*HERE, *options, code=1).stderr
    cli("uninstall", "maya")
    assert list(files_in(artist.home)) == [name]


def test_two_installations_do_not_run_at_once(artist, cli):
    with Store(artist.store.folder).changing():
        assert "another installation" in cli(*HERE, code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        ("blender", 1, "no Blender 4.2 or later was found"),
        ("maya", 1, "no Maya 2024 or later was found"),
        ("max", 1, "no 3ds Max"),
        ("houdini", 2, "'blender', 'maya', 'max'"),
        ("maya --release 2023", 2, "Name 2024 or a later one"),
        ("blender --release 2026", 2, "not a supported release of Blender"),
        ("maya --platform windows", 2, "add --to DIR"),
        ("max --to share --platform linux", 2, "only on Windows"),
        ("maya --to a --from b", 2, "neither --to"),
        ("maya --to=", 2, "it is empty"),
        ("maya --to {file}", 2, "is a file"),
    ],
)
def test_a_call_that_cannot_work_says_why_and_writes_nothing(artist, cli, monkeypatch, arguments, code, text):
    monkeypatch.chdir(artist.home)
    words = [word.format(file=__file__) for word in arguments.split()]
    assert text in cli("install", *words, code=code).stderr
    assert list(artist.home.iterdir()) == []


def test_a_maya_that_is_too_old_starts_undisturbed(artist, cli, monkeypatch):
    cli(*HERE, "--no-worker")
    script = (artist.modules / "tannery/scripts/userSetup.py").read_bytes()
    started = []
    monkeypatch.setitem(sys.modules, "tannery_hook", SimpleNamespace(start=lambda: started.append(version)))
    for version in ((2, 7, 11), (3, 9, 7), (3, 10, 8)):
        with monkeypatch.context() as maya:
            maya.setattr(sys, "version_info", version)
            exec(script, {})
    assert started == [(3, 10, 8)]


def test_only_the_worker_gets_materialx_qt_and_what_rooms_need(cli, fetched):
    cli(*HERE)
    for_maya, for_worker = (" ".join(needed) for _, _, needed in fetched)
    assert all(name in for_maya for name in ("scipy", "qtpy", "fonticon"))
    only_outside = ("materialx", "PySide6", "pyzmq", "msgspec", "psutil")
    assert all(name in for_worker and name not in for_maya for name in only_outside)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
@pytest.mark.parametrize("linked", ["tannery", "."])
def test_a_share_is_not_changed_through_a_link_to_its_module(artist, cli, linked):
    share = artist.folder / "share"
    cli(*HERE, "--to", share, "--no-worker")
    (artist.modules / linked).parent.mkdir(parents=True)
    (artist.modules / linked).symlink_to(share / "maya" / linked)
    before = files_in(share)
    for command in (HERE, (*HERE, "--from", share), ("uninstall", "maya")):
        assert "Remove the link" in cli(*command, code=1).stderr
    assert files_in(share) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such mark")
def test_a_copied_share_is_made_runnable_again_and_then_left_alone(artist, cli, monkeypatch):
    command = (*HERE, "--to", artist.folder / "share", "--platform", "macos-intel", "--json")
    monkeypatch.setattr(platforms.Platform, "is_here", False)
    report = json.loads(cli(*command).stdout)
    runnable = [Path(report["worker"]), Path(report["command"])]
    for file in runnable:
        file.chmod(0o644)
    cli(*command)
    assert [os.access(file, os.X_OK) for file in runnable] == [True, True]
    monkeypatch.setattr(Path, "chmod", lambda *_: pytest.fail("another keeper may not do this"))
    cli(*command)

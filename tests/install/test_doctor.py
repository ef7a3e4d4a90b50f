"""Each way of breaking a set-up gets its explanation, and the fix that is given works."""

import shutil
import sys

import pytest

from install.artist import RELEASE, problems
from tannery_install import system_packages
from tannery_install.hosts import doctor, findings, host_checks, own_code
from tannery_install.hosts.platforms import PLATFORMS

pytestmark = pytest.mark.usefixtures("fetched")


def faults(host):
    """Of one host alone, other than the lack of a worker."""
    found = (each for each in host_checks.HostCheck(host).findings() if each.severity != "ok")
    return [f"{each.text} {each.fix}" for each in found if "no worker" not in each.text]


@pytest.fixture
def bundled(artist, cli):
    bundled = artist.install_maya()
    cli("install", "maya")
    return bundled


def test_a_damaged_installation_is_named_and_repaired(artist, cli, bundled):
    report = cli("doctor").stdout
    assert f"Maya {RELEASE}: Found" in report and "is current" in report and "bpy 4.5.0" in report
    assert "draws on Voodoo 2" in report and "Errors: 0, warnings: 0." in report
    shutil.rmtree(next(artist.store.parts.glob("packages-*/scipy")))
    next(artist.store.parts.glob("own-worker-*/**/bpy.py")).unlink()
    (artist.modules / "tannery.mod").unlink()
    found = problems(cli, code=1)
    expected = [
        "tannery.mod is missing",
        "is missing or changed",
        "bpy.py is missing",
        "scipy is missing",
        "cannot load bpy",
    ]
    assert [text in problem for text, problem in zip(expected, found, strict=True)] == [True] * 5
    cli("install", "maya")
    assert problems(cli) == []


def test_shadowing_packages_are_told_from_the_hosts_own(artist, cli, bundled, monkeypatch):
    (bundled / "numpy.py").write_text("__version__ = '1.24.3'")
    for name, text in {"click.py": "__version__ = '7.0'", "tannery.py": ""}.items():
        (artist.home / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(artist.home))
    tannery, click, numpy = problems(cli, code=1)
    assert tannery.startswith(f"warning: Maya {RELEASE}: Another Tannery, in {artist.home}")
    assert f"click 7.0 in {artist.home} shadows Tannery's, and is too old" in click
    assert "warning" in numpy and "Its own numpy 1.24.3 is used" in numpy


def test_a_missing_an_outdated_and_a_moved_installation(artist, cli, monkeypatch):
    artist.install_maya()
    monkeypatch.setattr(doctor, "installed_blenders", lambda: ["blender"])
    monkeypatch.setattr(doctor.sys, "executable", sys._base_executable)
    assert problems(cli) == [
        f"warning: Maya {RELEASE}: Tannery is not installed. Run 'tannery install maya'."
    ]
    share = artist.folder / "share"
    cli("install", "maya", "--to", share, "--release", RELEASE)
    cli("install", "maya", "--from", share)
    monkeypatch.setattr(host_checks, "own_code", lambda: own_code.Code("code-later", "0.2.0", {}))
    [outdated] = problems(cli)
    assert "this command is 0.2.0" in outdated and f'tannery install maya --to "{share}"' in outdated
    share.rename(artist.folder / "moved")
    [moved] = problems(cli, code=1)
    assert f"{share}: Tannery is set to load from here, and it cannot be reached" in moved


def test_the_project_its_client_and_a_named_worker(artist, cli, root, monkeypatch):
    (root / ".p4config").touch()
    monkeypatch.setenv("PATH", str(artist.home))
    monkeypatch.setenv("TANNERY_WORKER", str(artist.home / "python"))
    monkeypatch.delenv("TANNERY_SOURCE_CONTROL", raising=False)
    worker, client = problems(cli, root, code=1)
    assert "the worker Python is missing" in worker and "Perforce needs the program 'p4'" in client
    (root / "tannery.toml").write_text("=")
    assert "tannery.toml" in problems(cli, root, code=1)[1]


def test_start_up_files_that_would_not_start_it(artist, cli):
    install = ("install", "maya", "--release", RELEASE, "--no-worker")
    cli(*install)
    module, setup = artist.modules / "tannery.mod", artist.modules / "tannery/scripts/userSetup.py"
    module.write_bytes(module.read_bytes().replace(b"\n", b"\r\n"))
    assert faults("maya") == []
    module.write_text("- tannery 1.0 ./tannery")
    setup.write_text("")
    (artist.store.folder / "tannery_start.py").unlink()
    expected = ["userSetup.py was changed", "tannery.mod was changed", "tannery_start.py is missing"]
    assert [text in fault for text, fault in zip(expected, faults("maya"), strict=True)] == [True] * 3
    module.unlink()
    cli(*install)
    assert faults("maya") == []


@pytest.mark.parametrize("folder", ["max", "max/Tannery"])
def test_a_launchers_package_is_found_by_either_folder(artist, cli, monkeypatch, folder):
    share = artist.folder / "share"
    cli("install", "max", "--to", share, "--release", RELEASE, "--no-worker")
    monkeypatch.setattr(host_checks, "this_platform", lambda: PLATFORMS["windows"])
    monkeypatch.setenv("ADSK_APPLICATION_PLUGINS", str(share / folder))
    (share / "max/Tannery/Contents/start.ms").unlink()
    [fault] = faults("max")
    assert "start.ms is missing" in fault and f'--to "{share}"' in fault


def test_qt_that_is_missing_or_lacks_a_library(monkeypatch):
    def judged(**qt):
        found = findings.qt_finding("Blender", {"modules": {findings.QT: qt}}, "error", "Install again.")
        return f"{found.severity}: {found.text} {found.fix}"

    monkeypatch.setattr(findings, "this_platform", lambda: PLATFORMS["linux"])
    assert judged(version="6.8").startswith("ok: Its windows use PySide6 6.8.")
    monkeypatch.setattr(system_packages, "qt_libraries", lambda: [system_packages.Need("libNone.so.1", {})])
    assert judged(version="6.8").startswith("error: The windows need libNone.so.1. Install that with")
    assert judged(error="ModuleNotFoundError: PySide6").endswith("PySide6). Install again.")


def test_only_the_worker_gets_the_stage_and_a_missing_driver_is_explained(artist, cli, fetched, monkeypatch):
    cli("install", "maya", "--release", RELEASE)
    assert [any("pygfx" in line for line in needed) for *_, needed in fetched] == [False, True]
    monkeypatch.setenv("NO_ADAPTER", "1")
    driver = system_packages.Need("a driver", dict.fromkeys(system_packages.LINUX_MANAGERS, "mesa-vulkan"))
    monkeypatch.setattr(system_packages, "missing_graphics", lambda in_software: [driver])
    [problem] = problems(cli)
    assert "no graphics driver to draw with (RuntimeError: no adapter)" in problem
    assert "mesa-vulkan" in problem or sys.platform != "linux"


def test_a_project_that_does_not_exist_is_an_error(artist, cli, monkeypatch):
    monkeypatch.setattr(doctor, "_workers", lambda _installed: iter(()))
    [problem] = problems(cli, artist.home / "typo", code=1)
    assert "typo: it does not exist" in problem

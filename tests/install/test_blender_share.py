"""What a share holds for Blender. test_real_hosts.py has Blender itself install an extension."""

import io
import json
import runpy
import sys
import types
import zipfile

import pytest

from install.artist import PYTHON, files_in, program
from tannery_install.hosts import blender, installing, startup
from tannery_install.hosts.applications import Application
from tannery_install.hosts.programs import FILES
from tannery_install.hosts.requirements import tomllib

pytestmark = pytest.mark.usefixtures("fetched")

# Enough of Blender to be found.
FOUND_ONLY = """
import json, sys
request = json.load(open(sys.argv[-1]))
json.dump({"release": sys.argv[1], "python": "3.11", "extensions": []}, open(request["answer"], "w"))
"""


def test_there_is_a_zip_for_each_python_with_its_wheels_and_a_script(artist, cli):
    share = artist.folder / "share"
    report = json.loads(cli("install", "blender", "--to", share, "--platform", "windows", "--json").stdout)
    for releases, python in (("4.2-to-5.0", b"3.11"), ("5.1-and-later", b"3.13")):
        with zipfile.ZipFile(share / f"blender/tannery-blender-{releases}-windows.zip") as extension:
            manifest = tomllib.loads(extension.read("blender_manifest.toml").decode())
            assert (manifest["platforms"], extension.read("python.txt")) == (["windows-x64"], python)
            # Blender would keep an older Tannery of the same version.
            assert manifest["wheels"] == [f"./wheels/tannery-{report['version']}-py3-none-any.whl"]
            names = zipfile.ZipFile(io.BytesIO(extension.read(manifest["wheels"][0][2:]))).namelist()
            assert "tannery_blender/launch.py" in names and "__main__.py" not in names
    assert report["installers"] == [str(share / "install_in_blender.cmd")]
    assert b'install blender --from "%~dp0."\r\n' in (share / "install_in_blender.cmd").read_bytes()
    before = files_in(share)
    cli("install", "blender", "--to", share, "--platform", "windows")
    assert files_in(share) == before


@pytest.mark.parametrize(
    ("release", "text"), [("4.5", "on Python 3.11, is missing or damaged"), ("3.6", "Blender 3.6 is too old")]
)
def test_a_damaged_zip_or_an_old_blender_is_refused(artist, cli, monkeypatch, release, text):
    share = artist.folder / "share"
    assert (
        "Artists drag into Blender"
        in cli("install", "blender", "--to", share, "--release", "4.5", "--no-worker").stdout
    )
    [file] = share.glob("blender/*.zip")
    file.write_bytes(file.read_bytes()[:-1000])
    (artist.folder / "found.py").write_text(FOUND_ONLY)
    found = program(artist.folder / "blender", sys.executable, artist.folder / "found.py", release)
    monkeypatch.setenv("TANNERY_BLENDER", str(found))
    assert text in cli("install", "blender", "--from", share, code=1).stderr


def test_a_blender_that_the_share_lacks_does_not_keep_it_from_the_others(artist, cli, monkeypatch):
    share, installed = artist.folder / "share", []
    cli("install", "blender", "--to", share, "--release", "5.2", "--no-worker")
    found = [Application("blender", *each, artist.home, {}) for each in (("4.5", "3.11"), ("5.2", "3.13"))]
    monkeypatch.setattr(installing, "find_applications", lambda _host: (found, []))
    monkeypatch.setattr(blender, "install_extension", lambda application, *_: installed.append(application))
    output = cli("install", "blender", "--from", share).stdout
    assert installed == found[1:]
    assert "no packages for Blender 4.5" in output and "Restart Blender 5.2;" in output


def test_the_extension_starts_without_its_share_or_its_menus(artist, monkeypatch, capsys):
    def no_menus():
        raise RuntimeError("taken")

    def unreachable(_host, store):
        raise OSError(112, "Host is down", str(store))

    (artist.home / "__init__.py").write_bytes((FILES / "blender_extension.py").read_bytes())
    (artist.home / "python.txt").write_text(PYTHON)
    (artist.home / "location.json").write_text('{"layout": 1, "store": "share"}')
    monkeypatch.setattr(startup, "_use_store", unreachable)
    monkeypatch.setitem(sys.modules, "tannery_blender.menus", types.SimpleNamespace(register=no_menus))
    runpy.run_path(str(artist.home / "__init__.py"))["register"]()
    worker, menus = capsys.readouterr().err.splitlines()
    assert "starts without its worker: [Errno 112] Host is down" in worker
    assert "starts without its menus (RuntimeError('taken'))" in menus

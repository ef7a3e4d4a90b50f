"""A wheel and a git URL install the checkout's code into a fresh environment, where the demo runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tannery_install import pythons
from tannery_install.hosts.own_code import own_code
from tannery_install.machine import this_machine
from tannery_install.toolbox import Toolbox

pytestmark = pytest.mark.blender

CHECKOUT = Path(__file__).resolve().parents[2]
MACHINE = this_machine()


def output_of(*command, cwd):
    # Nothing may lead back to the checkout, to its repository or to another Blender.
    hidden = ("PYTHONPATH", "TANNERY_BLENDER", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    variables = {name: value for name, value in os.environ.items() if name not in hidden}
    variables["PYTHONIOENCODING"] = "utf-8"
    result = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree, uncommitted changes included."""
    source = tmp_path / "source"
    output_of("git", "init", "--quiet", source, cwd=tmp_path)
    # Borrowing the tree this way obeys .gitignore and also works in a checkout that came as an archive.
    git = ("git", f"--git-dir={source / '.git'}", f"--work-tree={CHECKOUT}")
    output_of(*git, "add", "--all", cwd=CHECKOUT)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    output_of("git", *author, "commit", "--quiet", "--no-verify", "--message=Working tree", cwd=source)
    output_of("git", "checkout", "--", ".", cwd=source)
    return source


@pytest.fixture
def venv(tmp_path):
    venv = tmp_path / "environment"
    Toolbox(CHECKOUT, MACHINE).make_venv(pythons.inspect([sys.executable]), venv)
    yield venv
    # pytest keeps its last few temporary folders, and bpy takes most of a gigabyte.
    shutil.rmtree(venv, ignore_errors=True)


def install(venv, requirement):
    """Through the checkout's toolbox, whose cache already holds bpy."""
    Toolbox(CHECKOUT, MACHINE).install(venv, [requirement], cwd=venv.parent)


def run_demo(venv):
    python, elsewhere = MACHINE.program(venv, "python"), venv.parent
    where = "import bpy, tannery, tannery_blender as host; print(tannery.__file__, host.__file__, sep='\\n')"
    origins = [line for line in output_of(python, "-c", where, cwd=elsewhere).splitlines() if ".py" in line]
    assert [venv.resolve() in Path(origin).resolve().parents for origin in origins] == [True, True]
    project = elsewhere / "démo project"
    output_of(MACHINE.program(venv, "tannery"), "demo", project, "--no-render", cwd=elsewhere)
    return project


def assert_code_is_the_checkouts(venv):
    """By the digest of what `tannery install` would hand to a host."""
    part = "from tannery_install.hosts.own_code import own_code; print(own_code().part)"
    assert output_of(MACHINE.program(venv, "python"), "-c", part, cwd=venv.parent).strip() == own_code().part


def test_a_wheel_runs_the_demo(source, venv, tmp_path):
    install(venv, "pip")
    output_of(MACHINE.program(venv, "python"), "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
    [wheel] = tmp_path.glob("tannery-*.whl")
    install(venv, f"tannery[blender] @ {wheel.as_uri()}")
    assert_code_is_the_checkouts(venv)
    assert {file.read_bytes()[:4] for file in run_demo(venv).glob("build/*.glb")} == {b"glTF"}


def test_a_git_url_installs_the_same_code(source, venv):
    install(venv, f"tannery @ git+{source.as_uri()}")
    assert_code_is_the_checkouts(venv)

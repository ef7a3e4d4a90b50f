"""What the two commands run, and how they end."""

import ast
import shutil
import subprocess
import sys
from dataclasses import dataclass, field

import pytest

from tannery_install import checks, commands, lod_extra, shell, system_packages
from tannery_install.environment import Environment
from tannery_install.lock_servers import provide_gitea
from tannery_install.machine import Machine
from tannery_install.shell import SetupError
from tannery_install.toolbox import Toolbox


@dataclass
class Record:
    machine: Machine = field(default_factory=lambda: Machine("Windows", "x86_64"))
    failing: set = field(default_factory=set)
    extras: dict = field(default_factory=dict)
    ran: list = field(default_factory=list)


@pytest.fixture
def record(monkeypatch):
    record = Record()

    def prepare(environment, extras):
        if environment.folder.name in record.failing:
            raise SetupError("the disk is full")
        record.extras[environment.folder.name] = extras

    def run(environment, *command, cwd=None):
        record.ran.append((environment.folder.name, *command))
        return 1 if command[0] in record.failing else 0

    monkeypatch.setattr(Environment, "prepare", prepare)
    monkeypatch.setattr(Environment, "run", run)
    monkeypatch.setattr(Environment, "add_extra", lambda _environment, extra: extra not in record.failing)
    monkeypatch.setattr(lod_extra, "has_compiler", lambda _machine: "compiler" not in record.failing)
    monkeypatch.setattr(checks, "provide_gitea", lambda _toolbox: None)
    monkeypatch.setattr(commands, "this_machine", lambda: record.machine)
    monkeypatch.setattr(checks, "install_validator", lambda *_: None)
    monkeypatch.setattr(system_packages, "provide", lambda *_: None)
    for variable in ("PYTHONHOME", "PYTHONPATH"):
        monkeypatch.delenv(variable, raising=False)
    return record


def test_the_demo_goes_to_the_checkout_unless_a_folder_is_given(record, tmp_path):
    for arguments in ([], ["--no-render"], ["mon projet", "--no-render"]):
        assert commands.main(["demo", *arguments], tmp_path) == 0
    default = str(tmp_path / "tannery-demo")
    assert [command[1:] for command in record.ran] == [
        ("tannery", "demo", default),
        ("tannery", "demo", default, "--no-render"),
        ("tannery", "demo", "mon projet", "--no-render"),
    ]


def test_a_failed_demo_fails_the_command(record, tmp_path):
    record.failing = {"tannery"}
    assert commands.main(["demo"], tmp_path) == 1


def test_without_a_wheel_the_demo_turns_to_an_installed_blender(record, tmp_path, capsys):
    record.machine = Machine("Linux", "arm64", (2, 36))
    assert commands.main(["demo"], tmp_path) == 0
    assert record.extras == {".venv": ["ui", "stage"]}
    assert "TANNERY_BLENDER" in capsys.readouterr().out


def test_every_stage_runs_after_a_failure(record, tmp_path, capsys):
    record.failing = {"ruff"}
    assert commands.main(["test", "-k", "a or b"], tmp_path) == 1
    assert [command[1] for command in record.ran] == [
        "ruff",
        "ruff",
        "mypy",
        "lint-imports",
        *["python"] * 3,
    ]
    assert {command[-2:] for command in record.ran[-3:]} == {("-k", "a or b")}
    assert {command[0]: command[2 + len(checks.PYTEST) : -2] for command in record.ran[-3:]} == {
        ".venv": ("-m", "blender"),
        ".venv-oldest": checks.WITHOUT_BLENDER,
        ".venv-bpy5": checks.ONCE_IS_ENOUGH,
    }
    summary = capsys.readouterr().out.partition("Summary")[2]
    assert [line.strip() for line in summary.splitlines() if "FAILED" in line] == [
        "FAILED   ruff check: exit code 1",
        "FAILED   ruff format --check: exit code 1",
    ]


def test_one_environment_failing_to_install_does_not_stop_the_other(record, tmp_path, capsys):
    record.failing = {".venv"}
    assert commands.main(["test"], tmp_path) == 1
    assert [command[0] for command in record.ran] == [".venv-oldest", ".venv-bpy5"]
    assert "FAILED   set-up of .venv: the disk is full" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("failing", "reason"), [("lod", "did not build"), ("compiler", "needs a C++ compiler")]
)
def test_without_the_lod_extra_an_artist_gets_a_note_and_ci_a_stage_that_did_not_run(
    record, tmp_path, capsys, failing, reason
):
    record.failing = {failing}
    assert commands.main(["demo"], tmp_path) == 0
    assert f"Note: meshoptimizer {reason}" in capsys.readouterr().out
    assert commands.main(["test"], tmp_path) == 0
    assert f"\n    not run  the lod extra in .venv: meshoptimizer {reason}" in capsys.readouterr().out


def test_gitea_comes_from_conda_forge_alone_and_only_once(tmp_path, monkeypatch):
    ran, toolbox = [], Toolbox(tmp_path, Machine("Linux", "x86_64"))
    fetched = toolbox.folder / "gitea/conda/bin/gitea"
    monkeypatch.setattr(shell, "run", ran.append)
    monkeypatch.setattr(shell, "ask", lambda command: "1.25" if ran and command[0] == fetched else None)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(SetupError, match="Put gitea on PATH, or install micromamba"):
        provide_gitea(toolbox)
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "micromamba" else None)
    provide_gitea(toolbox)
    provide_gitea(toolbox)
    [command] = ran
    assert command[-4:] == ["--override-channels", "--channel", "conda-forge", "gitea=1.25"]


def test_an_intel_mac_is_told_that_it_has_no_blender_5(record, tmp_path, capsys):
    record.machine = Machine("macOS", "x86_64")
    assert commands.main(["test"], tmp_path) == 0
    assert record.extras == {
        ".venv": ["blender", "test", "lint", "ui", "stage"],
        ".venv-oldest": ["test", "stage"],
    }
    assert "bpy 5.2 has no wheel for macOS on x86_64" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [([], 2, "usage:"), (["tset"], 2, "usage:"), (["--help"], 0, "usage:"), (["demo"], 1, "left as it is")],
)
def test_the_script_answers_plainly_from_any_folder(tmp_path, pytestconfig, arguments, code, text):
    checkout = tmp_path / "Zoë's jeux"
    shutil.copytree(pytestconfig.rootpath / "install", checkout / "install")
    (checkout / ".venv").write_text("someone else's")
    # -S leaves only the standard library.
    command = [sys.executable, "-I", "-S", checkout / "install/bootstrap.py", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == code
    assert text in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


def test_the_sources_are_python_3_8_grammar(pytestconfig):
    sources = list((pytestconfig.rootpath / "install").rglob("*.py"))
    assert sources
    for source in sources:
        assert ast.parse(source.read_bytes(), str(source), feature_version=(3, 8)).body

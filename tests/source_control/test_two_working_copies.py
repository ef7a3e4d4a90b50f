"""Against svnserve, Gitea and the fake p4. One file, so that one Gitea serves them all."""

import json
from pathlib import Path

import pytest

import tannery
from blender_scenes import arm, cube, export, material_on, new_scene, select, skinned_ball, texture_node
from source_control.teams import alone, only, save, share, texts, write
from tannery import TanneryError, gamex, references
from tannery.project import history
from tannery.project.project import project_for
from tannery.project.source_control import client, one_command, operations, warn_of_holders

ODD = "-é @2 #3 %40 [x].glb"


def open_parts(bpy, root):
    new_scene(bpy)
    tannery.open_project(root)
    tannery.import_assets(["assets/Hat.gamex.glb", "assets/Coat.gamex.glb"])
    return bpy.data.objects["Hat"], bpy.data.objects["Coat"]


def raise_top(obj, height):
    obj.data.vertices[0].co.z = height


def height_in(path):
    return pytest.approx(float(gamex.read(path).asset.pieces[0].mesh.positions[0, 1]))


@pytest.mark.blender
def test_two_artists_edit_different_parts_then_collide_on_one(team, bpy, heard):
    ada = team.root
    tannery.open_project(ada)
    rig = arm(bpy)
    hat, coat = (skinned_ball(bpy, rig, name, 6) for name in ("Hat", "Coat"))
    tree, shader = material_on(bpy, hat)
    texture_node(tree, bpy.data.images.new("Felt", 4, 4), shader.inputs["Base Color"])
    export(bpy, hat, coat)
    everything = {f"assets/{name}.gamex.glb" for name in ("Arm", "Hat", "Coat")} | {
        "assets/textures/Felt.png"
    }
    assert team.opened() == everything
    [added] = [text for text in texts(heard, "info") if text.startswith(team.name)]
    assert all(Path(name).name in added for name in everything) and ": added " in added
    tannery.submit("A first character")
    assert (team.on_server(), team.opened()) == (everything, set())
    assert export(bpy, hat, coat) == [] and team.opened() == set()

    heard.clear()
    raise_top(hat, 2)
    export(bpy, hat, coat)
    assert team.opened() == {"assets/Hat.gamex.glb"}
    assert f"{team.name}: checked out Hat.gamex.glb." in texts(heard, "info")

    bruno = team.be("bruno")
    tannery.open_project(bruno)
    assert set(tannery.get_latest(".")) == {bruno / name for name in everything}
    heard.clear()
    hat, coat = open_parts(bpy, bruno)
    [warning] = [text for text in texts(heard, "warning") if "held" in text]
    assert "Hat.gamex.glb: it is held by ada" in warning
    hat_file, coat_file = bruno / "assets/Hat.gamex.glb", bruno / "assets/Coat.gamex.glb"
    before = hat_file.read_bytes()
    raise_top(hat, 3)
    raise_top(coat, 4)
    assert export(bpy, hat, coat) == [coat_file]
    [refusal], [recovery] = texts(heard, "error"), tannery.saved_versions(hat_file)
    assert "held by ada" in refusal and str(recovery.path) in refusal
    assert (hat_file.read_bytes(), height_in(recovery.path)) == (before, 3)
    assert team.opened() == {"assets/Coat.gamex.glb"}
    with pytest.raises(TanneryError, match="unexported edits"):
        tannery.submit("Too early")
    select(bpy, coat)
    assert tannery.submit("A longer coat") == [coat_file]

    team.be("ada")
    assert tannery.submit("A taller hat", ada) == [ada / "assets/Hat.gamex.glb"]

    team.be("bruno")
    heard.clear()
    assert export(bpy, hat) == [] and "out of date" in texts(heard, "error")[0]
    assert (hat_file.read_bytes(), team.opened()) == (before, set())
    assert tannery.get_latest() == [hat_file]
    assert (height_in(hat_file), hat.data.vertices[0].co.z) == (2, 3)
    assert tannery.export_selected(overwrite=True) == [hat_file]
    assert tannery.revert() == [hat_file]
    assert (height_in(hat_file), bpy.data.objects["Hat"].data.vertices[0].co.z, team.opened()) == (
        2,
        2,
        set(),
    )
    assert team.on_server() == everything


def test_the_commands_keep_odd_names_and_lose_nothing(team, cli, monkeypatch):
    ada, message = team.root, "-m « Chapeau » $(ls) %PATH%\n# second line"
    names = [ODD, "@ folder/@.wsk", *["star*.glb"] * (client.os.name != "nt")]
    for name in [*names, "star2.glb"]:
        write(ada / name, "first")
    write(ada / ".tannery/backup/Old.bak", "private")
    monkeypatch.chdir(ada)
    assert "left out" in cli("submit", "-m", message, "--", *names, ".tannery/backup/Old.bak").stderr
    assert (team.on_server(), team.last_message()) == (set(names), message)
    cli("lock", "--", ODD)
    write(ada / ODD, "second")

    monkeypatch.chdir(bruno := team.be("bruno"))
    assert len(json.loads(cli("get-latest", "--json").stdout)["updated"]) == len(names)
    report = json.loads(cli("lock", "--json", "--", ODD, names[1], code=1).stdout)
    assert report["locked"] == [str(bruno / names[1])] and "held by ada" in report["problems"][0]["message"]
    write(bruno / ODD, "behind the lock's back")
    assert "nothing is submitted, because it is held by ada" in cli("submit", "-m", "Mine", code=1).stderr

    team.be("ada")
    cli("submit", "-m", "Second", ada)
    team.be("bruno")
    [status] = json.loads(cli("status", "--json", "--", ODD).stdout)["files"]
    assert status == {
        "path": str(bruno / ODD),
        "state": "changed",
        "mine": False,
        "holder": None,
        "out_of_date": True,
        "moved": False,
    }
    assert "has your changes, so it is kept" in cli("get-latest", code=1).stderr
    assert (bruno / ODD).read_text() == "behind the lock's back"
    cli("revert", ".")
    cli("get-latest")
    [backup] = tannery.saved_versions(bruno / ODD)
    assert ((bruno / ODD).read_text(), backup.path.read_text()) == ("second", "behind the lock's back")
    assert team.opened() == set()
    cli("restore", "--", ODD, 1)
    assert cli("status").stdout.splitlines()[0] == f"{ODD}: changed, checked out here"
    assert "does not exist" in cli("lock", "Typo.glb", code=1).stderr
    cli("submit", "-m", " ", code=2)


def test_a_refusal_or_a_failure_leaves_no_stray_checkout(team, monkeypatch, heard):
    ada, bruno = share(team, Hat="1", Felt="1")
    operations.lock([bruno / "Hat.glb"])
    team.be("ada")
    mode = (ada / "Felt.glb").stat().st_mode

    def assert_untouched():
        assert (team.opened(), (ada / "Felt.glb").stat().st_mode) == (set(), mode)
        assert {file.name: file.read_text() for file in ada.glob("*.glb")} == {
            "Hat.glb": "1",
            "Felt.glb": "1",
        }

    # Bruno's lock comes between Ada's query and her own lock.
    with monkeypatch.context() as patch, one_command() as session:
        backend = session.backend(project_for(ada))
        answers = [
            [type(f)(f.path, f.state) for f in backend.status([ada / "Felt.glb", ada / "Hat.glb"], (), False)]
        ]
        real = backend.status
        patch.setattr(backend, "status", lambda *args, **kw: answers.pop() if answers else real(*args, **kw))
        with pytest.raises(TanneryError, match=r"Hat\.glb: it is held by bruno"):
            save(ada, Felt="2", Hat="2")
    assert_untouched()

    def full_disk(path, data):
        raise TanneryError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(TanneryError, match="full"):
        patch.setattr(history, "write_atomically", full_disk)
        save(ada, New="2", Felt="2")
    assert_untouched()
    assert texts(heard, "warning") == []

    save(ada, Felt="3", New="3", **{"ignored/Build": "3"})
    team.reject_submits()
    with pytest.raises(TanneryError, match="The branch is frozen"):
        operations.submit([ada], "Too late", alone)
    assert team.opened() == {"Felt.glb", "New.glb"}
    operations.revert([ada], alone)
    assert [(ada / name).read_text() for name in ("Felt.glb", "New.glb")] == ["1", "3"]
    assert team.opened() == set()


def test_two_artists_start_the_same_folder_and_the_same_file(team):
    ada, bruno = team.root, team.top("bruno") / "art"
    ours = save(ada, **{"textures/Felt": "ada's"})
    team.be("bruno")
    theirs = save(bruno, **{"textures/Wool": "bruno's"})
    operations.submit(theirs + save(bruno, **{"hats/Cap": "bruno's"}), "Wool", alone)
    team.be("ada")
    with pytest.raises(TanneryError, match="the server has a file of this name"):
        save(ada, **{"hats/Cap": "ada's"})
    if team.name != "Perforce":
        with pytest.raises(TanneryError, match="the server has a file of this name"):
            save(ada, **{"hats/cap": "ada's"})
    operations.submit(ours, "Felt", alone)
    assert team.on_server() == {"textures/Felt.glb", "textures/Wool.glb", "hats/Cap.glb"}
    operations.get_latest([ada / "hats/Cap.glb"], alone)
    assert (ada / "hats/Cap.glb").read_text() == "bruno's"


@pytest.mark.blender
def test_an_outage_costs_one_wait_and_no_work(team, bpy, heard, monkeypatch):
    tannery.open_project(team.root)
    props = [cube(bpy, name) for name in "ABC"]
    waits, real = [], client._run

    def briefly(command, folder, environment, feed, seconds):
        is_silent = "no answer" in message and seconds < client.QUERY_SECONDS
        answer = real(command, folder, environment, feed, 0.2 if is_silent else seconds)
        waits.extend([seconds] * (answer is None))
        return answer

    monkeypatch.setattr(client, "_run", briefly)
    for trouble, message in (
        (team.expire_login, f"your {team.name} login is missing or has expired"),
        (team.go_down, f"the {team.name} server cannot be reached"),
        (lambda: team.go_down(silent=True), "no answer within 8 s"),
    ):
        trouble()
        heard.clear()
        assert export(bpy, *props) == []
        assert [message in text and "Your work is saved in" in text for text in texts(heard, "error")] == [
            True
        ] * 3
        warn_of_holders([team.root / "A.glb", team.root / "B.glb"])
        assert [message in text for text in texts(heard, "warning")] == [True]
    assert waits == [8, 8]
    monkeypatch.setenv("TANNERY_SOURCE_CONTROL", "none")
    assert len(export(bpy, *props)) == 3


@only("git")
def test_git_keeps_the_users_own_commits_and_staged_files_out_of_a_submit(team):
    ada = team.root
    write(ada / "notes.txt", "staged")
    team.git("add", "art/notes.txt")
    operations.submit(save(ada, Hat="1"), "Hat", alone)
    assert team.on_server() == {"Hat.glb"}
    team.git("commit", "-m", "Not ready")
    with pytest.raises(TanneryError, match="commits that are not pushed"):
        operations.submit(save(ada, Hat="2"), "Hat", alone)
    assert team.on_server() == {"Hat.glb"}
    # Git LFS answers an empty list, and succeeds, when only its own server is down.
    team.git("config", "lfs.url", f"{team.url}/nowhere")
    with pytest.raises(TanneryError, match="Git refused"):
        operations.status([ada], alone)


@only("git")
def test_git_names_the_file_that_stops_an_update(team):
    operations.submit([write(team.root / "Hat.glb", "2")], "Longer than a command line. " * 5000, alone)
    bruno = team.be("bruno")
    write(bruno / "Hat.glb", "3")
    with pytest.raises(TanneryError, match=r"Hat\.glb: a teammate has submitted it too.*Use Revert"):
        operations.submit([write(bruno / "Coat.glb", "1")], "Coat", alone)
    assert ((bruno / "Hat.glb").read_text(), team.on_server()) == ("3", {"Hat.glb"})


@only("svn")
def test_subversion_is_given_no_name_that_windows_would_turn_into_another(team, monkeypatch):
    monkeypatch.setattr("tannery.project.source_control.subversion._CODE_PAGE", "cp1252")
    with pytest.raises(TanneryError, match=r"Płaszcz\.glb: .*outside the system's code page"):
        operations.submit([write(team.root / "Płaszcz.glb", "1")], "Coat", alone)
    assert team.opened() == set()


@only("svn")
def test_subversion_locks_a_missing_file_and_notices_a_stolen_lock(team, heard):
    ada, _ = share(team, Hat="1")
    team.be("ada")
    (ada / "Hat.glb").unlink()
    assert operations.get_latest([ada], alone) == []
    assert "Revert brings them back: Hat.glb" in texts(heard, "warning")[0]
    save(ada, Hat="2")
    assert team.opened() == {"Hat.glb"}
    team.be("bruno")
    team.svn("lock", "--force", "art/Hat.glb")
    team.be("ada")
    with pytest.raises(TanneryError, match="held by bruno"):
        save(ada, Hat="3")
    assert (ada / "Hat.glb").read_text() == "2"


def share_a_hat(team):
    ada = team.root
    files = {
        "Old @1/Hat.glb": "hat",
        "Old @1/deep/Cap.glb": "cap",
        "Hat.item.wsk": '<WolfskinItem version="1"><Version mesh="Old @1/Hat.glb"/></WolfskinItem>',
    }
    for name, text in files.items():
        history.save(project_for(ada), ada / name, text.encode())
    operations.submit([ada], "Start", alone)
    operations.get_latest([team.be("bruno")], alone)
    return ada, team.root


def test_a_move_reaches_a_teammate_whole_or_not_at_all(team):
    ada, bruno = share_a_hat(team)
    operations.lock([bruno / "Hat.item.wsk"])
    project = project_for(team.be("ada"))
    with pytest.raises(TanneryError, match="held by bruno"):
        references.move(project, "Old @1", "new/Hats @2")
    assert team.opened() == set() and not (ada / "new").exists()
    operations.revert([team.be("bruno")], alone)

    team.be("ada")
    write(ada / "Old @1/notes.txt", "not for the server")
    references.move(project, "Old @1", "new/Hats @2")
    references.move(project, "new/Hats @2/Hat.glb", "Fedora.glb")
    with pytest.raises(TanneryError, match="part of a move"):
        operations.submit([ada / "Fedora.glb"], "Half", alone)
    with pytest.raises(TanneryError, match="Move it back"):
        operations.revert([ada], alone)
    operations.submit([ada], "Tidy up", alone)
    assert team.on_server() == {"Fedora.glb", "new/Hats @2/deep/Cap.glb", "Hat.item.wsk"}
    assert team.opened() == set() and (ada / "new/Hats @2/notes.txt").exists()

    operations.get_latest([team.be("bruno")], alone)
    assert 'mesh="Fedora.glb"' in (bruno / "Hat.item.wsk").read_text()
    assert {path.name for path in bruno.rglob("*.glb")} == {"Fedora.glb", "Cap.glb"}


def test_a_move_can_be_taken_back_and_may_change_only_letter_case(team):
    project = project_for(ada := team.root)
    operations.submit(save(ada, Hat="hat"), "Start", alone)
    references.move(project, "Hat.glb", "Cap @2.glb")
    references.move(project, "Cap @2.glb", "Hat.glb")
    operations.revert([ada], alone)
    assert team.opened() == set() and (ada / "Hat.glb").read_text() == "hat"
    if team.name == "Perforce":
        with pytest.raises(TanneryError, match="letter case"):
            references.move(project, "Hat.glb", "HAT.glb")
    else:
        references.move(project, "Hat.glb", "HAT.glb")
        operations.submit([ada], "Shout", alone)
        assert (team.on_server(), team.opened()) == ({"HAT.glb"}, set())

"""Each format's sample, with a later version, is refused by its readers and left alone by its writers."""

import re

import pytest

from promises.bumping import newer
from tannery import TanneryError
from tannery.animation import read_motion, write_motion
from tannery.assets.lod_notes import LodNote
from tannery.assets.records import Record
from tannery.automator.receipts import Receipt
from tannery.host_kit.materials import read_back
from tannery.host_kit.shelf import Shelf
from tannery.host_kit.stored_notes import notes_in, notes_text
from tannery.link import protocol
from tannery.project import history, moves
from tannery.project.settings_editing import change_settings
from tannery.rooms.review import note_file
from tannery.rooms.wire import invite
from tannery.ui import preferences
from tannery.wolfskin.guessing import memory

ADVICE = "Update Tannery"


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("art/Shirt.gamex.glb", "info FILE"),
        ("art/Shirt.gamex.glb", "lod FILE"),
        (
            "art/Shirt.gamex.glb",
            "dmap apply art/Fat.dmap art/Hat.gamex.glb --body art/Body.gamex.glb -o FILE",
        ),
        ("art/Fat.dmap", "dmap apply FILE art/Hat.gamex.glb --body art/Body.gamex.glb -o Out.glb"),
        ("art/Fat.dmap", "dmap bake art/Body.gamex.glb --shape Fat -o FILE"),
        ("shaders/Worn.mtlx", "check FILE"),
        ("Human.config.wsk", "solve items/Zoe.item.wsk"),
        ("items/Hat.item.wsk", "solve items/Zoe.item.wsk"),
        ("items/Zoe.item.wsk", "switch FILE Gender=Male"),
        ("Crowd.generator.wsk", "generate FILE"),
        ("Crowd.list.wsk", "list prune FILE Zoe"),
        ("Body.hotspots.xml", "check FILE"),
        ("Crouch.job.toml", "move humanoid.toml joints.toml --dry-run"),
        ("Crouch.job.toml", "animate FILE"),
        ("humanoid.toml", "suggest art/Crouch.gamex.glb"),
        ("tannery.toml", "init ."),
    ],
)
def test_a_command_refuses_it_by_name(stored, cli, monkeypatch, file, command):
    monkeypatch.chdir(stored.root)
    with newer(path := stored.root / file):
        said = cli(*command.replace("FILE", file).split(), code=1).output
    assert re.search(rf"{path.name}.*version 9.*{ADVICE}", said), said


@pytest.mark.parametrize(
    ("pattern", "use"),
    [
        ("tannery.toml", lambda project, path: change_settings(project, {("export", "backups"): 1})),
        (
            "bank/low/*",
            lambda project, path: write_motion(read_motion(project.root / "clips/Down.bvh"), path),
        ),
        ("*.notes.toml", lambda project, path: note_file.read(path)),
        ("*.notes.toml", lambda project, path: note_file.Snapshot(project, path, (), None).write(True)),
        ("scenes/clips.json", lambda project, path: Shelf.of(path.read_text())),
        ("scenes/material.json", lambda project, path: read_back("Felt", path.read_text(), {}, {})),
        (".tannery/automator/*", lambda project, path: Receipt.read(project.root / "clips/Down.bvh")),
        (
            ".tannery/generated/*",
            lambda project, path: history.save_generated(
                project, {project.root / "clips/Made.txt": b""}, True
            ),
        ),
        (".tannery/move/journal.json", lambda project, path: moves.undo_interrupted(project)),
        (".tannery/placed_meshes.json", lambda project, path: memory.recall(project)),
    ],
)
def test_a_call_refuses_it(own_copy, pattern, use):
    [path] = own_copy.root.glob(pattern)
    with newer(path), pytest.raises(TanneryError, match=ADVICE):
        use(own_copy, path)


def test_what_work_can_do_without_is_a_warning(stored, heard, monkeypatch):
    monkeypatch.setenv(preferences.VARIABLE, str(stored.root / "ui.json"))
    with newer(stored.root / "ui.json"), newer(stored.root / ".tannery/moved.json"):
        preferences.put("live_link", "on")
        assert preferences.texts("projects") == []
        history.note_move(stored, stored.root / "a", stored.root / "b", [])
    assert [(each.level, ADVICE in each.text) for each in heard] == [("warning", True)] * 2


def test_records_in_a_scene(stored):
    record = Record(stored.root / "art/Hat.gamex.glb", None, {}).to_json(stored)
    with pytest.raises(TanneryError, match=ADVICE):
        Record.from_json(record | {"version": 9}, stored)
    with pytest.raises(TanneryError, match=ADVICE):
        LodNote.from_json(LodNote("group").to_json() | {"version": 9})
    text = notes_text({"role": "joint"})
    assert notes_in(text) == {"role": "joint"}
    with pytest.raises(TanneryError, match=ADVICE):
        notes_in(text.replace('"version": 1', '"version": 9'))


def test_the_live_link_and_invites():
    with pytest.raises(TanneryError, match="version 9 of the link"):
        protocol.unseal("secret", b"", protocol.seal("secret", b"", {"version": 9, "type": "hello"}))
    with pytest.raises(TanneryError, match=ADVICE):
        invite.Invite.read(invite.spell(bytes([9]) + bytes(22)))

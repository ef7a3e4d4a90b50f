"""The first release's settings, jobs, notes and records open whole."""

import pytest

from tannery import TanneryError
from tannery.animation.joint_map import read_joint_map
from tannery.automator.job import Sources
from tannery.automator.job_reader import read_job
from tannery.automator.receipts import Receipt
from tannery.automator.registry import available_steps
from tannery.link import protocol
from tannery.project import history, moves
from tannery.project.forwarding import Forwarding
from tannery.rooms.review import note_file
from tannery.rooms.wire.invite import Invite
from tannery.ui import preferences
from tannery.wolfskin.guessing import memory


def test_the_whole_project_checks_without_a_word(stored, cli):
    assert cli("check", stored.root).output.endswith("errors: 0, warnings: 0.\n")


def test_settings(stored):
    settings, merge = stored.settings, stored.settings.merge
    assert (settings.asset_folder, settings.backups, settings.name_pattern) == ("art", 3, r"[\w -]+")
    assert (settings.max_influences, settings.max_triangles) == (4, 5000)
    assert (settings.min_size, settings.max_size, settings.severities["naming"]) == (0.002, 50, "off")
    assert (settings.reducer, settings.error_pixels) == ("decimate", 2)
    assert (merge.atlas_size, merge.influences, merge.drop_unused_joints) == (256, 4, True)
    assert merge.keep_joints == ("head", "foot_*")
    assert (settings.source_control.system, settings.source_control.timeout) == ("none", 5)


def test_a_job_and_a_joint_mapping(stored):
    job = read_job(stored.root / "Crouch.job.toml", available_steps())
    down, turn = job.clips
    export = {"folder": "clips", "format": "bvh"}
    assert job.sources == Sources("Crouch", "art", "Crouch", None, "art/Rig", True, "humanoid.toml", "bank")
    assert (down.name, down.frames, down.note, turn.frames) == ("Down", (0, 2), "Second try", None)
    assert [(call.step, call.settings) for call in (*down.calls, *turn.calls)] == [
        ("centre", {}),
        ("resample", {"fps": 2}),
        ("export", export),
        ("turn_to", {"degrees": -90}),
        ("apply_poses", {"end": "low/Crouched"}),
        ("export", export | {"name": "{job}_{clip}"}),
    ]
    assert read_joint_map(stored.root / "humanoid.toml") == {
        "hips": ["hips"],
        "left_shin": ["GenouG", "shin_l"],
    }


def test_review_notes(stored):
    pinned, loose = note_file.read(stored.root / "Review.notes.toml").notes
    assert (pinned.id, pinned.number, pinned.author, pinned.is_resolved) == ("5f1c09a2be71", 7, "Art", True)
    assert (pinned.text, pinned.character) == ("The collar cuts in.\nÀ revoir.", ("Crowd.list.wsk", 7))
    assert (pinned.joint, pinned.stood, pinned.position) == ("head", (1.5, 0), pytest.approx((0, 0.04, 0.06)))
    assert (loose.number, loose.character, loose.position) == (8, None, (1, 0, 2))


def test_preferences(stored, monkeypatch):
    monkeypatch.setenv(preferences.VARIABLE, str(stored.root / "ui.json"))
    assert preferences.texts("projects") == [r"C:\Game", r"D:\Été"]
    assert (preferences.texts("pinned_jobs"), preferences.text("live_link")) == (
        [r"C:\Game\Crouch.job.toml"],
        "off",
    )


def test_backups_and_recovery_files(stored):
    later, earlier = history.saved_versions(stored, stored.root / "Crowd.list.wsk")
    [recovery] = history.saved_versions(stored, stored.root / "items/Uniform.item.wsk")
    assert (later.kind, earlier.kind, recovery.kind) == ("backup", "backup", "recovery")
    assert (b"<Pruned" in later.path.read_bytes(), b"<Pruned" in earlier.path.read_bytes()) == (True, False)
    assert b"Blue.item.wsk" in recovery.path.read_bytes()


def test_receipts_still_tell_hand_work(own_copy, heard):
    clip, made = own_copy.root / "clips/Down.bvh", own_copy.root / "clips/Made.txt"
    assert Receipt.read(clip).standing() == "current"
    as_made = made.read_bytes()
    made.write_bytes(b"Edited")
    with pytest.raises(TanneryError, match="edited since it was made"):
        history.save_generated(own_copy, {made: b"Again"}, overwrite=False)
    made.write_bytes(as_made)
    history.save_generated(own_copy, {made: b"Again"}, overwrite=False)
    assert (made.read_bytes(), heard) == (b"Again", [])


def test_records_of_moves_and_of_placed_meshes(own_copy):
    root = own_copy.root
    assert Forwarding(own_copy).moved_to(root / "old/Hat.gamex.glb") == root / "art/Hat.gamex.glb"
    assert memory.recall(own_copy) == {root / "art/Hat.gamex.glb": root / "items/Hat.item.wsk"}
    # The move was cut short after its first edit.
    edited = root / "items/Uniform.item.wsk"
    before = edited.read_bytes()
    edited.write_bytes(before.replace(b"Shirt", b"Tee"))
    moves.undo_interrupted(own_copy)
    assert edited.read_bytes() == before


def test_an_invite_and_a_line_of_the_live_link():
    invite = Invite.read("040020g30g2gc1r81450p30d1r7qy000047t18mmjkvg")
    assert (invite.secret, list(map(str, invite.addresses))) == (bytes(range(16)), ["127.0.0.1:4000"])
    line = b'9059e31e4bdf773f6cfe6378f5dc5e3767787d65b35b7adf07423eb03d92449d {"version":1,"type":"hello"}\n'
    assert protocol.unseal("secret", b"challenge", line) == {"version": 1, "type": "hello"}

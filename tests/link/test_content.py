"""The watcher here is told of each change, so that nothing waits for the system."""

import contextlib
import json
import os
import shutil
import signal
import unicodedata
from dataclasses import replace

import pytest
from PIL import Image

from tannery import gamex
from tannery.character.list_build import Options, build_list
from tannery.link import content as content_module
from tannery.link import upkeep
from tannery.link.content import ContentFolder
from tannery.link.dependencies import Dependencies
from tannery.link.watching import Watcher
from tannery.model import Asset, Material, Piece
from tannery.project import files
from tannery.project.project import Project
from tube_person import Person, trunk, tubes, walk

LIST = '<WolfskinList version="1" config="Human.config.wsk">{}</WolfskinList>'


class Studio(Person):
    """Ann wears a shirt and has weight; Bob wears a hat. Nobody wears the vest."""

    def __init__(self, root, watcher):
        super().__init__(root)
        self.project, self.watcher, self.folder = Project(root), watcher, root / "content"
        self.dna(("Shirt",), "Ann", Weight=0.5), self.dna(("Hat",), "Bob")
        self.cast("Ann", "Bob")

    def cast(self, *names):
        self.list = self.root / "Cast.list.wsk"
        self.list.write_text(LIST.format("".join(f'<Dna item="{name}.item.wsk"/>' for name in names)))

    def start(self, *sources, overwrite=False, **options):
        options = Options(hiding=False, **options)
        self.content = ContentFolder(
            self.project, sources or [self.list], self.folder, options, self.watcher, overwrite
        )
        return self.after()

    def after(self, *names):
        """By name, what was seen to."""
        self.watcher.report(self.root / name for name in names)
        return {member.name: member.status for member in self.content.update(0)}

    def settle(self):
        for _ in range(3):
            self.after()


@pytest.fixture
def studio(root, monkeypatch):
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", 0)
    with contextlib.closing(Watcher(root, events=False, poll_seconds=3600)) as watcher:
        yield Studio(root, watcher)


def errors(heard):
    return [said for said in heard if said.level == "error"]


def test_only_those_who_use_a_file_are_seen_to(studio):
    assert studio.start() == {"Ann": "built", "Bob": "built"}
    reads = studio.content.workshop.work["read"]
    studio.save("Shirt", tubes(trunk(0.3, 1, 1.5, 4)))
    assert studio.after("SHIRT.gamex.glb") == {"Ann": "built"}
    assert studio.content.workshop.work["read"] == reads + 1
    assert studio.after("Vest.gamex.glb", "Vest.item.wsk", "Walk.gamex.glb", "content/Ann.glb") == {}
    assert studio.after("Fat.dmap") == {"Ann": "unchanged"}
    assert studio.after("Hat.item.wsk") == {"Bob": "unchanged"}
    for shared in ("Rig.gamex.glb", "Human.config.wsk"):
        assert studio.after(shared).keys() == {"Ann", "Bob"}
    studio.dna(("Vest",), "Cy"), studio.cast("Ann", "Cy")
    assert studio.after("Cast.list.wsk") == {"Cy": "built"}
    assert studio.after("Hat.gamex.glb") == {} and (studio.folder / "Bob.glb").exists()
    done = build_list(studio.library, studio.list, studio.folder, hiding=False, sheet=False)
    assert [member.status for member in done.members] == ["unchanged"] * 2


@pytest.mark.parametrize("name", ["Body.gamex.glb", "Body.item.wsk", "Human.config.wsk", "Cast.list.wsk"])
def test_a_half_written_file_is_told_of_once_and_recovers(studio, heard, name):
    studio.start()
    path, built = studio.root / name, (studio.folder / "Ann.glb").read_bytes()
    whole = path.read_bytes()
    for size in (30, 40):
        path.write_bytes(whole[:size])
        studio.after(name), studio.settle()
    assert [said.file for said in errors(heard)] == [path]
    assert (studio.folder / "Ann.glb").read_bytes() == built
    path.write_bytes(whole)
    studio.after(name), studio.settle()
    assert not studio.content.errors and heard[-1].text == f"{name} is no longer a problem."


def test_a_deleted_skeleton_stops_the_build_and_a_brief_absence_goes_untold(studio, heard):
    studio.start()
    (rig := studio.root / "Rig.gamex.glb").rename(away := studio.root / "away")
    assert studio.after(rig.name) == {"Ann": "failed", "Bob": "failed"}
    away.rename(rig)
    assert studio.after(rig.name) == {"Ann": "unchanged", "Bob": "unchanged"}
    studio.settle()
    assert not errors(heard)


def test_a_missing_texture_may_arrive_with_its_folder_in_another_spelling(studio):
    studio.item("Hat", '<Override material="Hat" parameter="DiffuseTexture" value="Été/Felt.png"/>')
    studio.start()
    (folder := studio.root / unicodedata.normalize("NFD", "été")).mkdir()
    Image.new("RGB", (2, 2), "red").save(folder / "felt.PNG")
    assert studio.after(folder.name) == {"Bob": "built"}
    Image.new("RGB", (2, 2), "blue").save(folder / "felt.PNG")
    assert studio.after(f"{folder.name}/felt.PNG") == {"Bob": "built"}
    shutil.rmtree(folder)
    assert studio.after(folder.name) == {"Bob": "failed"}
    assert [error.file.name for error in studio.content.errors] == ["Été"]


def test_a_file_that_the_engine_holds_is_built_once_it_lets_go(studio, heard, monkeypatch):
    def held(_source, target):
        raise PermissionError(13, "Access is denied", str(target))

    studio.start()
    monkeypatch.setattr(upkeep, "HELD_SECONDS", (0, 0))
    studio.save("Shirt", tubes(trunk(0.3, 1, 1.5, 4)))
    with monkeypatch.context() as windows:
        usual, output = files.replace_patiently, studio.folder / "Ann.glb"
        windows.setattr(files, "replace_patiently", lambda a, b: (held if b == output else usual)(a, b))
        assert studio.after("Shirt.gamex.glb") == {"Ann": "failed"}
        studio.settle()
    assert studio.after() == {"Ann": "built"} and studio.after() == {}
    assert [said.file for said in errors(heard)] == [output]


def test_a_mask_counts_and_so_does_a_shader_that_is_yet_to_be_made(studio):
    Image.new("L", (2, 2)).save(studio.root / "Mask.png")
    studio.item("Vest", attributes='skinMask="Mask.png"')
    studio.write(
        Asset("Vest", (Piece("Vest", tubes(trunk(0.3, 1, 2, 2)), (Material("Vest", shader="Felt"),)),))
    )
    dependencies = Dependencies(studio.library)
    needs = dependencies.of(studio.dna(("Vest",)))
    for name, counts in {
        "Mask.png": True,
        "shaders/cloth/felt.mtlx": True,
        "shaders/Silk.mtlx": False,
    }.items():
        assert needs.is_touched(dependencies.changed([studio.root / name])) == counts


def test_a_new_clip_in_a_named_folder_is_built_in(studio):
    (folder := studio.root / "clips").mkdir()
    studio.start(studio.root / "Bob.item.wsk", clips=(folder,))
    clip = replace(gamex.read(studio.walk).asset, clips=(replace(walk(), name="Creep"),))
    (folder / "Creep.gamex.glb").write_bytes(gamex.encode(clip, folder))
    assert studio.after("clips/Creep.gamex.glb") == {"Bob": "built"}
    assert b"Creep" in (studio.folder / "Bob.glb").read_bytes()


def test_hand_work_is_kept_and_overwrite_holds_for_the_start_only(studio):
    studio.folder.mkdir()
    (ann := studio.folder / "Ann.glb").write_bytes(b"mine")
    assert studio.start() == {"Ann": "failed", "Bob": "built"} and ann.read_bytes() == b"mine"
    assert studio.start(overwrite=True)["Ann"] == "built"
    ann.write_bytes(b"edited")
    studio.dna(("Vest",), "Ann")
    assert studio.after("Ann.item.wsk") == {"Ann": "failed"} and ann.read_bytes() == b"edited"
    ann.unlink()
    assert studio.after("content/Ann.glb") == {"Ann": "built"}


def test_the_command_goes_on_past_an_error_until_ctrl_c(studio, cli, monkeypatch):
    whole = (hat := studio.root / "Hat.gamex.glb").read_bytes()
    hat.write_bytes(b"glTF")
    update, rounds = ContentFolder.update, []

    def as_an_artist_works(self, *arguments, **named):
        members = update(self, *arguments, **named)
        if not rounds:
            hat.write_bytes(whole)
        rounds.append(members)
        if (studio.folder / "Bob.glb").exists() or len(rounds) > 200:
            signal.raise_signal(signal.SIGINT)
        return members

    monkeypatch.setattr(content_module.ContentFolder, "update", as_an_artist_works)
    result = cli("watch", studio.list, "-o", studio.folder, "--no-hiding", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    told = [(os.path.basename(line["output"]), line["status"]) for line in lines]  # noqa: PTH119
    assert told[:2] == [("Ann.glb", "built"), ("Bob.glb", "failed")] and told[-1] == ("Bob.glb", "built")
    assert result.exit_code == 0
    assert sorted(path.name for path in studio.folder.iterdir()) == ["Ann.glb", "Bob.glb"]

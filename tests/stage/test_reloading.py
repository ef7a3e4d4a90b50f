"""The watcher is told of each change, but for the last tests, which have the window and its threads."""

import contextlib
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tannery import gamex
from tannery.geometry.editing import only_faces
from tannery.link import upkeep
from tannery.link.watching import Watcher
from tannery.model import Asset, Material, Piece
from tannery.stage.refreshing import Refresher
from tannery.stage.shaping.drafts import Drafts
from tannery.stage.view import View
from tannery.stage.world import World
from tube_person import Person, body, trunk, tubes

LIST = '<WolfskinList version="1" config="Human.config.wsk">{}</WolfskinList>'
FLAT = """<materialx version="1.38" colorspace="lin_rec709">
<standard_surface name="surface" type="surfaceshader">
<input name="base_color" type="color3" value="{}"/></standard_surface>
<surfacematerial name="Flat" type="material">
<input name="surfaceshader" type="surfaceshader" nodename="surface"/></surfacematerial></materialx>"""


class Show(Person):
    """Ann wears a vest and has weight; Bob wears a hat."""

    def __init__(self, root, watcher):
        super().__init__(root)
        self.watcher, self.world, self.seen = watcher, World(self.library), []
        self.dna(("Vest",), "Ann", Weight=0.5), self.dna(("Hat",), "Bob")
        self.ann, self.bob = self.world.open(self.cast("Ann", "Bob"))
        self.refresher = Refresher(self.world, watcher, lambda work: work())
        self.world.on_change.append(lambda: self.seen.append(width(self.ann)))
        self.after()

    def cast(self, *names):
        path = self.root / "Cast.list.wsk"
        path.write_text(LIST.format("".join(f'<Dna item="{name}.item.wsk"/>' for name in names)))
        return path

    def vest(self, radius, rings=8):
        return self.save("Vest", tubes(trunk(radius, 1.1, 1.45, rings)))

    def after(self, *names):
        """Who was given anything new."""
        before = {actor: actor.costume for actor in self.world.actors}
        self.watcher.report(self.root / name for name in names)
        for _ in range(4):
            self.refresher.step(0)
            while not self.refresher.is_idle:
                self.refresher.step(0)
        return [actor.name for actor in self.world.actors if actor.costume is not before.get(actor)]


def width(actor):
    return float(np.ptp(actor.points(actor.levels(0)[-1])[:, 0]))


@pytest.fixture
def show(root, monkeypatch):
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", 0)
    with contextlib.closing(Watcher(root, events=False, poll_seconds=3600)) as watcher:
        yield Show(root, watcher)


def test_an_edited_mesh_shows_at_once_and_is_then_fitted_for_its_wearer_only(show):
    before, work, skin = width(show.ann), show.world.workshop.work, show.ann.levels(0)[0].surface
    assert show.after(show.vest(0.31)) == ["Ann"]
    draft, fitted = show.seen
    assert draft == pytest.approx(before + 0.2, abs=1e-3)
    assert fitted == width(World(show.library).open("Ann.item.wsk")[0])
    done = {step: count - work[step] for step, count in show.world.workshop.work.items()}
    assert (done["read"], done["cover"], done["fit"], show.refresher.reloads) == (1, 1, 1, 1)
    assert show.ann.levels(0)[0].surface is skin
    assert show.after("Shirt.gamex.glb", "Shirt.item.wsk", "Walk.gamex.glb") == []
    assert show.after("Hat.item.wsk") == ["Bob"] and show.after("Rig.gamex.glb") == ["Ann", "Bob"]
    show.bake("Thin")
    before = width(show.ann)
    assert "Ann" in show.after("Fat.dmap") and width(show.ann) != before


def test_a_mesh_with_other_faces_borrows_the_shape_and_the_hiding_of_the_old(show):
    def look():
        skin = show.ann.levels(0)[0]
        looks.append((skin.shown().sum(), len(skin.shown()), np.ptp(show.ann.points(skin), axis=0)))

    looks = []
    show.world.on_change.append(look)
    look()
    mesh = body()
    show.after(show.save("Body", only_faces(mesh, np.arange(len(mesh.face_sizes)) > 0)))
    (_, whole, _), (shown, total, size), *_, (finally_shown, _, final_size) = looks
    assert total == whole - 2 and shown == pytest.approx(finally_shown, abs=16) and shown < total
    assert size == pytest.approx(final_size, abs=2e-3) and size[0] > 0.42


def test_broken_files_keep_the_last_good_state_and_are_told_of_once(show, heard):
    before, whole = width(show.ann), (path := show.root / "Body.gamex.glb").read_bytes()
    path.write_bytes(whole[:500])
    assert show.after(path) == []
    path.unlink()
    assert show.after(path) == []
    # Its draft is taken back, since the character cannot be finished.
    show.after(show.vest(0.31))
    assert width(show.ann) == before
    assert [(said.level, said.file) for said in heard] == [("error", path)]
    path.write_bytes(whole)
    assert show.after(path) == ["Ann", "Bob"] and width(show.ann) > before + 0.1
    assert heard[-1].text == "Body.gamex.glb is no longer a problem."


def test_a_texture_is_reloaded_but_not_half_of_one(show, heard):
    Image.new("RGB", (4, 4), "red").save(felt := show.root / "Felt.png")
    show.item("Hat", '<Override material="Hat" parameter="DiffuseTexture" value="Felt.png"/>')
    show.after("Hat.item.wsk")
    felt.write_bytes(felt.read_bytes()[:45])
    assert show.after(felt) == [] and [said.level for said in heard] == ["error"]
    Image.new("RGB", (4, 4), "blue").save(felt)
    assert show.after(felt) == ["Bob"]
    (paint,) = show.bob.levels(0)[-1].paints.values()
    assert next(filter(None, paint.finish.maps)).picture.pixels[0, 0].tolist() == [0, 0, 255, 255]


def test_a_texture_and_a_layer_show_at_once_and_are_decoded_once(show):
    def look():
        (paint,) = show.bob.levels(0)[-1].paints.values()
        looks.append(list(paint.finish.pictures().values()))

    def paint(**colours):
        for name, colour in colours.items():
            Image.new("RGB", (4, 4), colour).save(show.root / f"{name}.png")
        return show.after(*(f"{name}.png" for name in colours))

    paint(Felt="red", Ink="white")
    felt = '<Override material="Hat" parameter="DiffuseTexture" value="Felt.png"/>'
    show.item("Hat", f'{felt}<Layer material="Hat" texture="Ink.png"/>')
    show.after("Hat.item.wsk")
    looks = []
    show.world.on_change.append(look)
    assert paint(Felt="blue", Ink="black") == ["Bob"]
    draft, finished = looks
    assert [one.pixels[0, 0, :3].tolist() for one in draft] == [[0, 0, 255], [0, 0, 0]] and draft == finished


def test_an_edited_shader_changes_the_picture_and_a_broken_one_does_not(show, heard):
    def colour_after(text):
        shader.write_text(text)
        show.after(shader)
        view.frame()
        return view.picture()[16, 16, :3].astype(int)

    (shader := show.root / "shaders/Flat.mtlx").parent.mkdir(exist_ok=True)
    shader.write_text(FLAT.format("0, 1, 0"))
    piece = Piece("Tube", tubes(trunk(0.5, 0, 1, 2)), (Material("Tube", shader="Flat"),))
    (show.root / "Tube.gamex.glb").write_bytes(gamex.encode(Asset("Tube", (piece,)), show.root))
    show.world.open("Tube.gamex.glb")
    show.world.remove([show.ann, show.bob])
    view = View(show.world, size=(32, 32))
    red, blue = colour_after(FLAT.format("1, 0, 0")), colour_after(FLAT.format("0, 0, 1"))
    assert red[0] > red[1:].max() + 50 and blue[2] > blue[:2].max() + 50
    assert colour_after(FLAT[:60]).tolist() == blue.tolist()
    assert [said.level for said in heard] == ["error"] and "Flat.mtlx" in heard[0].text


def test_a_clip_is_reloaded_as_it_plays(show):
    (folder := show.root / "Rig_clips").mkdir()
    asset = gamex.read(show.walk).asset
    (path := folder / show.walk.name).write_bytes(gamex.encode(asset, folder))
    show.after(folder)
    show.ann.play("Walk"), show.ann.advance(0.25)
    slow = tuple(replace(track, times=track.times * 2) for track in asset.clips[0].tracks)
    path.write_bytes(gamex.encode(replace(asset, clips=(replace(asset.clips[0], tracks=slow),)), folder))
    show.after(path)
    assert (show.ann.duration, show.ann.time) == (2, 0.25)
    path.unlink()
    assert "Ann" not in show.after(path) and show.ann.duration == 2


def test_a_crowd_follows_its_list_and_waits_for_a_missing_dna(show, heard):
    show.after(show.cast("Ann", "Cy"))
    assert show.world.actors == [show.ann] and [said.level for said in heard] == ["error"]
    assert show.after(show.dna((), "Cy")) == ["Cy"]
    show.world.remove(show.ann), show.dna((), "Di")
    assert show.after(show.cast("Ann", "Di")) == ["Di"] and len(show.world.actors) == 1


def test_a_file_saved_while_it_was_being_opened_is_not_missed(show):
    prepared = show.world.prepare("Vest.gamex.glb")
    prepared.members[0] = replace(prepared.members[0], read_at=prepared.members[0].read_at - 1)
    show.after(show.vest(0.5))
    (vest,) = show.world.add(prepared)
    assert show.after() == ["Vest"] and width(vest) == pytest.approx(1)


def test_unsaved_shaping_outlives_a_reload(show):
    drafts = Drafts(show.world)
    show.world.on_change.append(drafts.follow_world)
    (session := drafts.begin(show.ann)).set("Shape", {"Tall": 1.0})
    drafts.show(session)
    show.after(show.dna(("Shorts",), "Ann"))
    assert show.ann.solution.sliders["Tall"].value == 1 and "Legwear" in show.ann.solution.meshes


def test_the_window_reloads_off_its_thread_and_keeps_building(root, qtbot, monkeypatch):
    from tannery.stage import building
    from tannery.stage.window import StageWindow

    person, folder, threads = Person(root), root / "content", []
    folder.mkdir()
    (built := folder / "Dna.glb").write_bytes(b"mine")
    monkeypatch.setattr(building.dialogs, "choose_folder", lambda *_: folder)
    monkeypatch.setattr(building.dialogs, "ask", lambda *_: building.REPLACE)
    window = StageWindow(person.library, ("reloading",))
    qtbot.addWidget(window)
    (actor,) = window.world.open(person.dna(("Vest",)))
    prepare_again = window.world.prepare_again
    window.world.prepare_again = lambda actors: (
        threads.append(threading.current_thread()) or prepare_again(actors)
    )
    toggle = window.attached["building"]
    toggle.action.trigger()
    qtbot.waitUntil(lambda: built.read_bytes() != b"mine", timeout=30_000)
    first = built.read_bytes()
    person.save("Vest", tubes(trunk(0.5, 1.1, 1.45, 3)))
    qtbot.waitUntil(lambda: width(actor) > 0.9 and built.read_bytes() != first, timeout=30_000)
    assert threads and threading.main_thread() not in threads and toggle.action.isChecked()
    toggle.action.trigger()
    qtbot.waitUntil(lambda: not toggle.task, timeout=30_000)
    assert not toggle.action.isChecked()
    window.close()

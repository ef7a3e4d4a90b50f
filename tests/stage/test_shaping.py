"""Shape mode on a made-up person, who has a weight around the middle and a head that nods and grows."""

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtWidgets import QDialog

from qt_tools import Answers, click, settle
from shaping_hands import LEFT, RIGHT, hands_on
from source_control.teams import SubversionTeam, alone
from tannery.animation import write_motion
from tannery.project.source_control import operations
from tannery.stage.shaping import overlay
from tannery.stage.world import World
from tannery.ui import guarding
from tube_person import CONFIG, ITEM, Person, trunk, tubes
from walker import walk

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
FLANK, OTHER_FLANK, HEAD = np.array([[0.14, 1.25, 0.15], [-0.14, 1.25, 0.15], [0.05, 1.75, 0.18]])
SLIDERS = """<FolderSlot slot="Build">
    <SliderSlot slot="Weight" min="-1"><BlendShape name="Fat"/><BlendShape name="Thin" at="-1"/></SliderSlot>
  </FolderSlot>
  <SliderSlot slot="Grin" min="-1"><BlendShape name="Smile"/></SliderSlot>"""


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    queued, bugs = Answers(), []
    monkeypatch.setattr(QDialog, "exec_", queued.wrap(), raising=False)
    monkeypatch.setattr(guarding, "report_bug", bugs.append)
    yield queued
    assert not bugs and not queued.waiting


@pytest.fixture
def person(root):
    made = Person(root)
    configure(made, SLIDERS)
    made.ann = made.dna(("Shirt",), "Ann")
    return made


@pytest.fixture
def hands(qtbot, person, heard):
    with hands_on(qtbot, person.library) as made:
        made.begin(person.ann)
        yield made


def configure(person, sliders):
    head = CONFIG.partition("<SliderSlot")[0]
    (person.root / "Human.config.wsk").write_text(f"{head}{sliders}</FolderSlot></Slots></WolfskinConfig>")


def width(hands):
    return round(float(np.ptp(hands.points("Top")[:, 0])), 3)


def saved(person, name="Ann"):
    return person.library.solve(f"{name}.item.wsk").sliders["Weight"].value


def add_line(path, line):
    path.write_text(path.read_text().replace("</WolfskinItem>", f"{line}\n</WolfskinItem>"))


def test_hovering_lights_both_sides_and_names_the_region(hands):
    hands.hover(FLANK)
    glow = hands.actor.highlights[shirt := hands.level("Top").mesh]
    assert glow[shirt.positions[:, 0] > 0.1].max() > 0.9 < glow[shirt.positions[:, 0] < -0.1].max()
    assert hands.mode.hand.label == ["Body", "\u2194 Weight"]
    assert hands.viewport.cursor().shape() == Qt.CursorShape.BitmapCursor
    hands.hover([0.7, 1.25, 0])
    assert not hands.actor.highlights and hands.viewport.cursor().shape() == Qt.CursorShape.ArrowCursor
    hands.drag(np.array([0.7, 1.25, 0]), 0.2)
    assert hands.view.camera.azimuth < 0 and not hands.mode.session.modified


def test_a_drag_is_symmetric_and_one_step_to_undo(hands):
    before = width(hands)
    hands.drag(FLANK, 0.1)
    after, weight = width(hands), hands.mode.session.values["Weight"]
    assert 0 < weight < 1 and after == pytest.approx(0.42 + 0.2 * weight, abs=1e-3)
    assert hands.window.isWindowModified() and hands.window.cast.actors.topLevelItem(0).text(0) == "Ann *"
    assert hands.mode.commands.undo.text() == "Undo Shape Body"
    hands.key("Z", CTRL)
    assert before == width(hands) and not hands.window.isWindowModified()
    hands.key("Y", CTRL)
    assert after == width(hands)
    hands.click(FLANK, RIGHT)
    assert before == width(hands)
    hands.drag(OTHER_FLANK, -0.4, held=SHIFT)
    assert hands.mode.session.values["Weight"] == pytest.approx(weight, abs=0.01)


def test_an_orthographic_drag_goes_as_far_as_it_looks_at_any_depth(hands):
    hands.drag(FLANK, 0.05)
    weight, camera = hands.mode.session.values["Weight"], hands.view.camera
    hands.key("Z", CTRL)
    camera.is_orthographic, camera.target = True, camera.target - 5 * camera.axes[2]
    hands.drag(FLANK, 0.05)
    assert 0 < weight < 1 and hands.mode.session.values["Weight"] == pytest.approx(weight, abs=0.01)


def test_the_end_of_the_range_is_red_and_escape_cancels(hands):
    before = width(hands)
    with hands.dragging(FLANK, 0.02):
        red, _, blue, _ = hands.actor.highlight_colour
        assert blue > red
    hands.key("Z", CTRL)
    with hands.dragging(FLANK, 1.0):
        red, _, blue, _ = hands.actor.highlight_colour
        assert red > blue and width(hands) > 0.61
        hands.key("Escape")
    assert before == width(hands) and not hands.mode.session.done and hands.mode.actor
    hands.key("Escape")
    assert not hands.mode.actor and not hands.actor.highlights and not hands.mode.commands.bar.isVisible()


def test_double_clicks_go_through_the_levels_and_back(hands):
    seen = []
    for point in (HEAD, HEAD, None, None):
        hands.mouse("MouseButtonDblClick", (1, 1) if point is None else hands.view.project(point), LEFT, LEFT)
        seen.append((hands.mode.level, round(hands.view.camera.distance, 3)))
    (_, face), (_, detail), _, (_, body) = seen
    assert [level for level, _ in seen] == ["macro", "micro", "macro", "top"] and detail < face < body
    hands.key("3")
    assert hands.mode.level == "micro" and hands.mode.commands.levels["micro"].isChecked()


def test_a_gap_on_the_face_does_not_drag_the_body(hands):
    hands.hover(FLANK)
    body = hands.mode.hand.control
    hands.mode.kit.hotspots.at = lambda *_: body
    hands.key("2")
    assert hands.mode.hand.control
    hands.hover(HEAD)
    assert not hands.mode.hand.control


def test_shaping_ends_a_comparison_and_calls_off_a_run(hands, person, qtbot):
    hands.key("Escape")
    write_motion(walk(2), take := person.root / "Take.bvh")
    hands.window.comparison.of_files(take, take)
    settle(qtbot)
    hands.world.selection = hands.world.actors[1:]
    hands.key("S")
    assert hands.world.actors == [hands.actor] == [hands.mode.actor] and not hands.actor.clip
    hands.key("Escape")
    hands.window.directing.send([hands.actor], np.array([2.0, 0, 2]))
    hands.key("S")
    settle(qtbot)
    assert hands.mode.actor and not hands.actor.clip


def test_one_who_has_run_keeps_the_stance_and_takes_new_proportions(person):
    configure(person, '<SliderSlot slot="Big"><BonePose joint="head" scale="2"/></SliderSlot>')
    world = World(person.library)
    (ann,) = world.open(person.ann)
    ann.pose((ann.skeleton.translations, None))
    add_line(person.ann, '<Set slot="Big" value="1"/>')
    before = ann.box[1, 1]
    world.replace(world.prepare_again([ann]))
    held = ann.box
    ann.play(None)
    assert np.allclose(held, ann.box, atol=1e-4) and held[1, 1] > before


def test_the_face_and_the_body_roll_apart(hands, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    click(hands.window, "Random Face")
    click(hands.window, "Random Body")
    click(hands.window, "Reset")
    changed = [set(step.after) for step in hands.mode.session.done]
    assert changed == [{"Grin"}, {"Weight"}, {"Grin", "Weight"}] and not hands.mode.session.modified


def test_saving_asks_about_an_outside_change_and_closing_about_unsaved_work(hands, person, answers):
    hands.drag(FLANK, 1.0)
    add_line(person.ann, "<!-- Bruno was here -->")
    answers.add("Cancel", "Keep Both")
    hands.key("S", CTRL)
    assert saved(person) == 0 and hands.window.isWindowModified()
    hands.key("S", CTRL)
    assert saved(person) == 1 and "Bruno" in person.ann.read_text() and not hands.window.isWindowModified()
    hands.key("Z", CTRL)
    answers.add("Cancel", "Save")
    assert not hands.window.close() and saved(person) == 1
    assert hands.window.close() and saved(person) == 0


def test_a_dna_that_someone_holds_keeps_its_shape_until_it_can_be_saved(qtbot, tmp_path, monkeypatch, heard):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("TANNERY_SOURCE_CONTROL", raising=False)
    team = SubversionTeam(tmp_path.resolve(), monkeypatch)
    with team.cleanup:
        team.start()
        configure(person := Person(team.be("ada")), SLIDERS)
        operations.submit([ann := person.dna(("Shirt",), "Ann")], "The cast", alone)
        operations.get_latest([bruno := team.be("bruno")], alone)
        operations.lock([bruno / ann.name])
        team.be("ada")
        with hands_on(qtbot, person.library) as hands:
            hands.begin(ann)
            hands.drag(FLANK, 1.0)
            hands.key("S", CTRL)
            assert "held by bruno" in heard[-1].text
            assert saved(person) == 0 and hands.window.isWindowModified()
            team.be("bruno")
            team.svn("unlock", f"art/{ann.name}")
            team.be("ada")
            hands.key("S", CTRL)
            assert saved(person) == 1 and not hands.window.isWindowModified()


def test_save_as_goes_on_with_the_copy(hands, person, answers, qtbot):
    hands.drag(FLANK, 1.0)
    answers.add(person.root / "Bea")
    hands.key("S", CTRL | SHIFT)
    settle(qtbot)
    assert (saved(person), saved(person, "Bea")) == (0, 1) and not hands.window.isWindowModified()
    assert [actor.name for actor in hands.world.actors] == ["Bea"] == [hands.mode.session.name]


def test_one_of_a_list_is_saved_to_its_own_file_and_nobody_stands_in_its_way(qtbot, person):
    person.dna(("Shirt",), "Bob")
    entries = '<Dna item="Ann.item.wsk"/><Dna item="Bob.item.wsk"/>'
    cast = person.root / "Cast.list.wsk"
    cast.write_text(text := f'<WolfskinList version="1" config="Human.config.wsk">{entries}</WolfskinList>')
    with hands_on(qtbot, person.library) as hands:
        hands.begin(cast, "Bob")
        hands.world.actors[0].position = hands.actor.position + np.array([0, 0, 1])
        hands.drag(FLANK + hands.actor.position, 1.0)
        hands.key("S", CTRL)
    assert (saved(person), saved(person, "Bob"), cast.read_text()) == (0, 1, text)


def test_a_preset_holds_its_slider_and_says_so(qtbot, person):
    (person.root / "Stout.item.wsk").write_text(ITEM.format("Build", '<Set slot="Weight" value="0.1"/>'))
    add_line(person.ann, '<Set slot="Build" item="Stout.item.wsk"/>')
    with hands_on(qtbot, person.library) as hands:
        hands.begin(person.ann)
        with hands.dragging(FLANK, 0.2):
            assert hands.mode.hand.label == ["Body", "Held by the preset Stout"]
            assert hands.mode.hand.color == overlay.HELD
        assert width(hands) == 0.44 and not hands.mode.commands.random_body.isEnabled()


def test_what_cannot_be_shaped_says_why(qtbot, person, heard):
    configure(person, "")
    with hands_on(qtbot, person.library) as hands:
        for path, reason in ((person.ann, "has no sliders"), ("Shirt.gamex.glb", "Open a DNA")):
            hands.begin(path)
            assert reason in heard[-1].text and not hands.mode.commands.shape.isChecked()


def test_unsaved_edits_survive_a_hot_reload_and_a_broken_file(qtbot, person, heard):
    with hands_on(qtbot, person.library, ("reloading", "shaping.tool")) as hands:
        hands.begin(person.ann)
        hands.drag(FLANK, 1.0)
        add_line(person.ann, '<Set slot="Hat" item="Hat.item.wsk"/>')
        shirt = person.save("Shirt", tubes(trunk(0.23, 1, 1.5, 11)))
        qtbot.waitUntil(lambda: "Hat" in hands.actor.solution.meshes and width(hands) > 0.64, timeout=30000)
        qtbot.waitUntil(lambda: bool(hands.mode.kit), timeout=30000)
        shirt.write_bytes(shirt.read_bytes()[:100])
        hands.key("Z", CTRL)
        assert width(hands) == 0.46


def test_hotspots_are_written_out_and_read_again_when_painted(hands, person, answers, qtbot):
    def write():
        next(each for each in hands.mode.commands.bar.actions() if "Hotspots" in each.text()).trigger()
        settle(qtbot)

    write()
    hands.hover(FLANK)
    assert hands.mode.kit.hotspots.layout.file and hands.mode.hand.control
    Image.new("RGB", (8, 8)).save(picture := person.root / "hotspots" / "Body.png")
    qtbot.waitUntil(lambda: not hands.mode.hand.control, timeout=30000)
    answers.add("Keep Them")
    write()
    with Image.open(picture) as kept:
        assert kept.size == (8, 8)

import random

import pytest

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.stage.shaping.session import Session
from tannery.wolfskin import Library

CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
  <EnumSlot slot="Gender" values="Male Female"/>
  <FolderSlot slot="Build"><SliderSlot slot="Weight" min="-1"/><SliderSlot slot="Hips"/></FolderSlot>
  <SliderSlot slot="Nose" min="-1"/> <SliderSlot slot="Ears" default="0.5"/>
  <FolderSlot slot="Face">
    <ArchetypeSlot slot="Plain" default="1"/><ArchetypeSlot slot="Round"/><ArchetypeSlot slot="Long"/>
  </FolderSlot>
</FolderSlot></Slots>
<Attributes>
  <Range slot="Weight" min="0.9" tags="Male"/><Range slot="Weight" max="-0.9" tags="Female"/>
</Attributes>
</WolfskinConfig>"""
DNA = """\ufeff<!-- Ådne, the smith -->
<WolfskinItem version="1" config="Human.config.wsk" slot="Human">
  <Set slot="Gender" value="Male"/>
  <Set slot="Nose" value="0.25"/> <!-- broken twice -->
</WolfskinItem>
""".replace("\n", "\r\n")


@pytest.fixture
def dna(root):
    (root / "Human.config.wsk").write_text(CONFIG)
    (path := root / "Ådne.item.wsk").write_bytes(DNA.encode())
    return path


@pytest.fixture
def session(root, dna):
    return Session(Library(Project(root)), dna)


def change(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_saving_changes_only_the_numbers(session, dna):
    assert session.set("Nose", {"Nose": 0.712345, "Weight": 0, "Ears": 0.5})
    assert session.modified and dna.read_bytes() == DNA.encode()
    session.save()
    assert not session.modified and dna.read_bytes() == DNA.replace("0.25", "0.712").encode()


def test_undo_goes_back_past_a_save_and_a_revert(session, dna):
    session.set("Hips", {"Hips": 7})
    session.save()
    session.undo()
    assert session.modified and session.values["Hips"] == 0
    assert session.revert() and not session.modified and session.values["Hips"] == 1
    session.undo()
    session.save()
    assert dna.read_bytes() == DNA.encode()


def test_any_steps_undo_and_redo_exactly(session):
    dice, seen = random.Random(1), [session.values]
    for _ in range(20):
        names = dice.sample(sorted(session.values), 2)
        if dice.choice(
            [
                lambda: session.set("Drag", {name: dice.uniform(-2, 2) for name in names}),  # noqa: B023
                lambda: session.reset("Reset", names),  # noqa: B023
                lambda: session.randomise("Roll", names, dice.randrange(99)),  # noqa: B023
            ]
        )():
            seen.append(session.values)
    for values in seen[-2::-1]:
        session.undo()
        assert session.values == values
    assert not session.modified and len(seen) > 10
    for values in seen[1:]:
        session.redo()
        assert session.values == values


def test_randomising_follows_the_configs_ranges_and_keeps_the_rest(session):
    session.randomise("Body", ["Weight", "Round"], seed=3)
    values = session.values
    assert values["Weight"] >= 0.9 and (values["Nose"], values["Hips"]) == (0.25, 0)
    assert sorted(values[name] > 0 for name in ("Plain", "Round", "Long")) == [False, True, True]


def test_a_preset_holds_its_sliders(session, root, dna):
    heavy = '<Set slot="Weight" value="1"/>'
    head = '<WolfskinItem version="1" config="Human.config.wsk" slot="Build">'
    (preset := root / "Heavy.item.wsk").write_text(f"{head}{heavy}</WolfskinItem>")
    change(dna, "</Wolf", '<Set slot="Build" item="Heavy.item.wsk"/></Wolf')
    session.refresh()
    assert session.presets == {"Weight": preset}
    assert not session.set("Drag", {"Weight": -1}) and session.set("Drag", {"Weight": -1, "Hips": 1})
    assert session.done[-1].after == {"Hips": 1}


def test_edits_survive_outside_changes_and_keep_them(session, dna):
    session.set("Hips", {"Hips": 0.5})
    change(dna, "Male", "Female")
    assert session.changed_elsewhere()
    with pytest.raises(TanneryError, match="changed on disk"):
        session.save()
    change(dna, "</Wolf", "<half")
    assert not session.can_merge() and session.values["Hips"] == 0.5
    change(dna, "<half", "</Wolf")
    assert session.can_merge() and session.changed_elsewhere()
    session.save()
    assert not session.changed_elsewhere()
    assert b"Female" in dna.read_bytes() and b'"Hips" value="0.5"' in dna.read_bytes()


def test_edits_fit_a_config_that_has_changed(session, root):
    session.set("Drag", {"Hips": 0.5, "Weight": -1})
    change(root / "Human.config.wsk", '<SliderSlot slot="Hips"/>', "")
    change(root / "Human.config.wsk", 'slot="Weight" min="-1"', 'slot="Weight" min="-0.95"')
    session.refresh()
    assert session.values["Weight"] == -0.95 and "Hips" not in session.values
    session.undo()
    assert not session.modified

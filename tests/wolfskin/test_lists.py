import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator_files import choice, generator_text, list_text
from tannery import TanneryError
from tannery.console import lists as console
from tannery.wolfskin import ItemDocument, list_document
from tannery.wolfskin.generator_document import GeneratorDocument
from tannery.wolfskin.list_document import ListDocument
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.xml_edit import element
from wolfskin_files import Studio, version

GENERATOR, LIST = "Crowd.generator.wsk", "Crowd.list.wsk"
BOOL = '<BoolSlot slot="B{}"/>'


@pytest.fixture
def studio(root, monkeypatch):
    """With a generator of six DNAs."""
    monkeypatch.chdir(root)
    monkeypatch.setattr("tannery.console.session._library", None)
    studio = Studio(root)
    hats = [None, studio.simple("Cap", "Hat"), studio.top_hat()]
    genders = [choice("Gender", "Male"), choice("Gender", "Female")]
    studio.write(GENERATOR, generator_text(*genders, *(choice("Hat", hat) for hat in hats)))
    return studio


def texts(studio):
    return {path.name: path.read_text() for path in studio.root.glob("Crowd/*")}


def test_a_list_grows_without_repeats_until_no_more_exist(studio, cli):
    assert "6 DNAs possible" in cli("generate", GENERATOR).stdout
    assert not (studio.root / LIST).exists()
    assert "2 of 6 possible" in cli("generate", GENERATOR, "-n", 2, "--seed", 5).stdout
    first = texts(studio)
    cli("list", "prune", LIST, "crowd_002")
    report = json.loads(cli("generate", GENERATOR, "-n", 1, "--seed", 5, "--json").stdout)
    assert (report["added"], report["total"]) == ([str(studio.root / "Crowd/Crowd_003.item.wsk")], 2)
    assert report["sliders_vary"] is False
    assert "only 3 could be drawn" in cli("generate", GENERATOR, "-n", 10**12, code=1).stderr
    assert "no more exist" in cli("generate", GENERATOR, "-n", 1, code=1).stderr
    assert first.items() <= texts(studio).items()
    assert len(set(texts(studio).values())) == 6
    assert len(cli("list", "show", LIST).stdout.splitlines()) == 5
    assert "errors: 0, warnings: 0" in cli("check", GENERATOR, LIST, "Crowd").stdout


def test_hand_made_and_hand_edited_dnas_stay_and_are_not_drawn_again(studio, cli):
    cli("list", "add", LIST, studio.dna())  # the default gender, and no hat
    stranger = studio.write("Crowd/crowd_007.item.wsk", "someone's notes")
    [drawn] = console.generate_dnas(GENERATOR, 1)
    assert drawn.name == "Crowd_008.item.wsk"
    edited = ItemDocument.open(studio.library, drawn)
    edited.set_slot("Gender", "Female")
    edited.set_slot("Hat", "Cap.item.wsk")
    edited.save()
    assert len(console.generate_dnas(GENERATOR, 6)) == 4
    assert (drawn.read_text(), stranger.read_text()) == (edited.text, "someone's notes")
    assert len(console.list_dnas(LIST)) == 6


def test_a_pulled_dna_leaves_the_crowd_and_overwrites_nothing(studio, cli):
    first, *others = console.generate_dnas(GENERATOR, 6)
    assert "already exists" in cli("list", "pull", LIST, first, "-o", "Cap.item.wsk", code=1).stderr
    assert "Mayor.item.wsk" in cli("list", "pull", LIST, first, "-o", "Mayor", code=1).stderr
    assert "Did you mean" in cli("list", "pull", LIST, "Crowd_01", "-o", "Mayor.item.wsk", code=1).stderr
    cli("list", "pull", LIST, "Crowd_001", "-o", "unique/Mayor.item.wsk")
    assert (studio.root / "unique/Mayor.item.wsk").read_bytes() == first.read_bytes()
    assert console.list_dnas(LIST) == others
    assert console.generate_dnas(GENERATOR, 1) == []
    cli("list", "add", LIST, "Crowd/*.wsk")
    assert console.list_dnas(LIST) == [first, *others]


def test_spawning_is_even_fixed_and_changes_only_for_a_pruned_dna(studio, cli):
    dnas = console.generate_dnas(GENERATOR, 6)
    before = list(map(read_list(studio.library, LIST).spawn, range(600)))
    assert [dnas.index(dna) for dna in before[:6]] == [3, 1, 4, 3, 5, 5]
    assert list(Counter(before).values()) == pytest.approx([100] * 6, abs=30)
    assert console.spawn_dna(LIST, 3) == before[3]
    assert json.loads(cli("list", "spawn", LIST, "--seed", 3, "--json").stdout) == {"dna": str(before[3])}
    cli("list", "prune", LIST, dnas[2])
    after = map(read_list(studio.library, LIST).spawn, range(600))
    assert [old != new for old, new in zip(before, after, strict=True)] == [old == dnas[2] for old in before]
    cli("list", "prune", LIST, *dnas)
    assert "has no DNA" in cli("list", "spawn", LIST, "--seed", 3, code=1).stderr


def test_a_list_that_cannot_be_saved_gets_no_dna_files(studio, cli):
    console.generate_dnas(GENERATOR, 1)
    (studio.root / LIST).chmod(0o444)
    assert "read-only" in cli("generate", GENERATOR, "-n", 2, code=1).stderr
    assert len(texts(studio)) == 1


@pytest.mark.parametrize("failing", ["Crowd_003.item.wsk", LIST])
def test_a_disk_that_fills_up_midway_leaves_no_new_dna(studio, cli, monkeypatch, failing):
    console.generate_dnas(GENERATOR, 1)
    before, write = texts(studio), list_document.write_atomically

    def write_until_full(path, data):
        if path.name == failing:
            raise TanneryError("the disk is full", path)
        write(path, data)

    monkeypatch.setattr(list_document, "write_atomically", write_until_full)
    assert "disk is full" in cli("generate", GENERATOR, "-n", 3, code=1).stderr
    assert (texts(studio), len(console.list_dnas(LIST))) == (before, 1)


def test_namesakes_are_reported_and_keep_their_own_seeds(studio, cli):
    dnas = [studio.folder(name, "Human") for name in ("a/Ann", "b/ann", "Bob")]
    cli("list", "add", LIST, *dnas)
    assert "of that name on line 2" in cli("check", LIST).output
    assert "Give its path" in cli("list", "prune", LIST, "Ann", code=1).stderr
    before = list(map(read_list(studio.library, LIST).spawn, range(60)))
    cli("list", "prune", LIST, dnas[0])
    after = map(read_list(studio.library, LIST).spawn, range(60))
    assert {old for old, new in zip(before, after, strict=True) if old != new} == {dnas[0]}
    assert studio.library.check(LIST) == []


def test_a_deleted_or_broken_dna_can_be_pruned_but_not_pulled(studio, cli, monkeypatch):
    gone, broken = console.generate_dnas(GENERATOR, 2)
    gone.unlink()
    broken.write_text("<oops")
    assert "is no DNA" in cli("list", "pull", LIST, broken, "-o", "Mayor.item.wsk", code=1).stderr
    assert "Cap.item.wsk: this is an item" in cli("list", "add", LIST, "Cap.item.wsk", code=1).stderr
    monkeypatch.chdir(studio.root / "meshes")
    assert "Pruned 2" in cli("list", "prune", LIST, f"../Crowd/{gone.name}", broken).stdout


@pytest.mark.parametrize(("name", "folder"), [("Forêt etc. ", "Forêt etc"), ("..", "DNA")])
def test_a_lists_folder_has_a_name_that_windows_takes(studio, name, folder):
    [drawn] = console.generate_dnas(GENERATOR, 1, into=f"{name}.list.wsk")
    assert drawn == studio.root / folder / f"{folder}_001.item.wsk"


def test_a_list_past_the_limit_is_refused_before_any_draw(studio, cli):
    studio.config(slots=f'<FolderSlot slot="Human">{"".join(map(BOOL.format, range(13)))}</FolderSlot>')
    choices = [choice(f"B{slot}", value) for slot in range(13) for value in ("true", "false")]
    studio.write(GENERATOR, generator_text(*choices))
    assert "room for 4,999" in cli("generate", GENERATOR, "-n", 5000, code=1).stderr
    assert not texts(studio)


def test_ties_are_passed_over_and_named(studio, cli):
    tied = studio.item("Tied", "Top", version("A", "Male"), version("B"))
    studio.write(
        GENERATOR, generator_text(choice("Gender", "Male"), choice("Gender", "Female"), choice("Top", tied))
    )
    result = cli("generate", GENERATOR, "-n", 2, code=1)
    assert "Tied.item.wsk:2: DNAs that do not solve were passed over" in result.stderr
    assert ["Female" in text for text in texts(studio).values()] == [True]
    assert "tie" in cli("list", "add", LIST, studio.dna(Top=tied), code=1).stderr


def test_edits_of_a_list_keep_its_layout(studio, cli):
    studio.dna()
    text = list_text("<!-- by hand -->", '<Dna item="dna.ITEM.wsk"/> <!-- é -->').replace("  ", "\t")
    (studio.root / LIST).write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    cli("generate", GENERATOR, "-n", 2)
    document = ListDocument.open(studio.library, LIST)
    document.prune("Dna")
    with pytest.raises(TanneryError, match="not a DNA"):
        document.add("Cap.item.wsk")
    document.save()
    added = "".join(f'\t<Dna item="Crowd/Crowd_00{number}.item.wsk"/>\n' for number in (1, 2))
    expected = text.replace("<Dna", "<Pruned").replace("</Wolf", f"{added}</Wolf").replace("\n", "\r\n")
    assert (studio.root / LIST).read_bytes() == expected.encode("utf-16")


def test_a_generator_is_edited_choice_by_choice(studio):
    document = GeneratorDocument.create(studio.library, "New.generator.wsk", "Human.config.wsk")
    document.set_choice("Hat", "cap.item.wsk")
    document.set_choice("HoodDown", True, 10)
    document.set_choice("Hat", None, 0.25)
    document.set_choice("Hat", "Cap.item.wsk", 3)
    document.set_choice("HoodDown", "yes")
    document.set_choice("Gender", "Male")
    document.set_choice("Hat", "TopHat.item.wsk")
    assert document.remove_choice("Hat", "TopHat.item.wsk")
    assert not document.remove_choice("Hat", "TopHat.item.wsk")
    document.clear_slot("Gender")
    for edit in (
        ("Top", "Cap.item.wsk"),
        ("Gender", None),
        ("Hat", None, -1),
        ("Hat", None, 1e-9),
        ("Ht", None),
    ):
        with pytest.raises(TanneryError):
            document.set_choice(*edit)
    document.save()
    assert document.path.read_text() == generator_text(
        '<Choice slot="Hat" item="Cap.item.wsk" weight="3"/>',
        '<Empty slot="Hat" weight="0.25"/>',
        '<Choice slot="HoodDown" value="true"/>',
    )
    assert document.generator.possible == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (generator_text('<Choice slot="Hatt" item="Cap.item.wsk"/>'), "Did you mean 'Hat'"),
        (generator_text('<Choice slot="Hat" item="Capp.item.wsk"/>'), "Did you mean 'Cap.item.wsk'"),
        (generator_text('<Choice slot="Top" item="Cap.item.wsk"/>'), "for the slot 'Hat'"),
        (generator_text('<Choice slot="Hat" item="Human.config.wsk"/>'), "is unusable"),
        (generator_text('<Choice slot="Hat" item=""/>'), '<Empty slot="Hat"/>'),
        (generator_text('<Choice slot="Human" item="Dna.item.wsk"/>'), "own slot"),
        (generator_text('<Choice slot="Gender" value="male"/>'), "Did you mean 'Male'"),
        (generator_text('<Empty slot="HoodDown"/>'), "never empty"),
        (generator_text('<Empty slot="Hat"/><Empty slot="Hat"/>'), "twice"),
        (generator_text('<Empty slot="Hat" weight="0"/>'), "weight 0"),
        (generator_text('<Empty slot="Hat" weight="0,5"/>'), "not a weight"),
        (generator_text('<Empty slot="Hat" wieght="2"/>'), "Did you mean 'weight'"),
        (generator_text('<Set slot="Hat" item="Cap.item.wsk"/>'), "cannot hold <Set>"),
        (list_text('<Dna item="Gone.item.wsk"/>'), "does not exist"),
        (list_text('<Dna item="Cap.item.wsk"/>'), "not a DNA"),
        (list_text('<Dna item="Dna.item.wsk"/>'), "does not solve"),
        (list_text('<Pruned item="Dna.item.wsk"/><Dna item="Dna.item.wsk"/>'), "twice"),
        ("\n" + list_text().replace('"1"', '"2"'), "Update Tannery"),
        ("\n" + generator_text().replace('"1"', '"2"'), "Update Tannery"),
        ("\n" + generator_text().replace("Human", "Humn"), "Did you mean 'Human.config.wsk'"),
    ],
)
def test_check_names_the_line_and_the_fix(studio, cli, text, said):
    studio.dna(Gender="Neither")
    lines = cli("check", studio.write("Bad.wsk", text), code=1).output.splitlines()
    assert any("Bad.wsk:2: " in line and said in line for line in lines), lines


def test_what_is_switched_off_or_pruned_may_be_gone(studio, cli):
    studio.write(
        GENERATOR, generator_text(choice("Hat", None), choice("Hat", studio.root / "Gone.item.wsk", 0))
    )
    studio.write(LIST, list_text('<Pruned item="Crowd/Crowd_004.item.wsk"/>'))
    assert [dna.name for dna in console.generate_dnas(GENERATOR, 1)] == ["Crowd_005.item.wsk"]
    assert studio.library.check(LIST) == []


def test_any_mix_of_elements_gives_problems_and_no_crash(studio):
    studio.dna()
    words = [
        "",
        "Hat",
        "Gender",
        "Human",
        "Male",
        "0",
        "1e9",
        ".",
        "Cap.item.wsk",
        "Dna.item.wsk",
        GENERATOR,
        "/",
    ]
    attributes = st.dictionaries(st.sampled_from(["slot", "item", "value", "weight"]), st.sampled_from(words))
    elements = st.builds(element, st.sampled_from(["Choice", "Empty", "Dna", "Pruned"]), attributes)

    @given(st.sampled_from([generator_text, list_text]), st.lists(elements, max_size=4))
    def check(text_of, children):
        for problem in studio.library.check(GENERATOR, text_of(*children)):
            assert problem.error.file.name == GENERATOR
            assert 2 <= problem.error.place <= len(children) + 1

    check()


def test_a_list_is_found_from_a_subfolder(studio, cli, monkeypatch):
    console.generate_dnas(GENERATOR, 1)
    monkeypatch.chdir("Crowd")
    cli("generate", GENERATOR, "-n", 1, "-o", LIST)
    cli("list", "add", LIST, studio.dna())
    assert len(read_list(studio.library, LIST).dnas) == 3

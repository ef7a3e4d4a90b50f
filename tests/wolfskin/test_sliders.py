"""Reading, solving, explaining and editing sliders, archetypes and layers."""

import random
from pathlib import Path

import pytest

from slider_files import FACES, SLIDER_SLOTS, body, configure, numbers
from tannery.errors import TanneryError
from tannery.references.moving import move
from tannery.references.usage import where_used
from tannery.wolfskin import (
    ArchetypeLayer,
    BlendShape,
    BonePose,
    Color,
    ConfigDocument,
    DeclaredModifier,
    DeformationMap,
    GeneratorDocument,
    ItemDocument,
    Range,
    TextureLayer,
)
from tannery.wolfskin.impact import impact, solves_alike
from tannery.wolfskin.names import Rename, follow_renames
from tannery.wolfskin.offered_tags import offered_tags
from tannery.wolfskin.proving.entry import prove
from wolfskin_files import CONFIG, line_of, values, version


@pytest.fixture(autouse=True)
def config(studio):
    return configure(studio)


def test_unset_sliders_have_their_defaults(studio):
    solution = studio.solve()
    assert solution.to_json()["sliders"] == {"Weight": 0, "Height": 170, "Plain": 1, "Round": 0, "Long": 0}
    (pose,) = solution.sliders["Height"].modifiers
    assert (pose.effect, pose.at) == (BonePose("head", (0, 0.02, 0), scale=(1.1, 1.1, 1.1)), 200)
    assert not solution.warnings


def test_each_gender_gets_its_own_map_and_each_side_its_own_modifier(studio):
    female, thin = studio.solve(Gender="Female").sliders["Weight"].modifiers
    assert female.effect == DeformationMap(
        studio.root / "textures/F.dmap", studio.root / "textures/Robe.dmap"
    )
    assert [(one.weight(0.5), one.weight(-0.25)) for one in (female, thin)] == [(0.5, 0), (0, 0.5)]
    assert studio.solve().sliders["Weight"].modifiers[0].effect.path.name == "M.dmap"


def test_a_tag_that_is_no_enums_is_asked_of_the_skin(studio):
    configure(studio, slots=SLIDER_SLOTS.replace('tags="Male"', 'tags="Male Ogre"'))
    ogre = studio.item("Ogre", "Body", version("Ogre", "Male Female Ogre"))
    cases = {"Body": ogre}, {"Body": body(studio)}, {"Body": ogre, "Gender": "Female"}
    assert [len(studio.solve(**case).sliders["Weight"].modifiers) for case in cases] == [2, 1, 2]
    assert "Ogre" in [one.tag for one in offered_tags(studio.library.config(CONFIG), "Body")]


def test_a_preset_beats_the_dna_slider_by_slider_but_brings_a_whole_blend(studio):
    heavy, face = studio.folder("Heavy", "Build", Weight=0.8), studio.folder("Moon", "Face", Round=0.2)
    solution = studio.solve(Build=heavy, Weight=-1, Height=180, Face=face, Long=1)
    assert numbers(solution) == {"Weight": 0.8, "Height": 180, "Plain": 0, "Round": 1, "Long": 0}
    text = solution.explain()
    assert "Weight: 0.8 (set at Heavy.item.wsk:2, through Build" in text
    assert "0.8 of map textures/M.dmap" in text
    assert "100.0% of the blend" in text


def test_archetype_layers_give_the_weighted_mix(studio):
    dice, skin = random.Random(1), body(studio)
    for _ in range(25):
        amounts = {name: dice.choice([0, dice.random()]) for name in FACES}
        solution = studio.solve(Body=skin, **amounts)
        mix = {"Plain": 1.0, "Round": 0.0, "Long": 0.0}
        for layer in solution.meshes["Body"].layers:
            mix = {name: share * (1 - layer.opacity) for name, share in mix.items()}
            mix[layer.texture.stem] += layer.opacity
        total = sum(amounts.values())
        wanted = {name: amount / (total or 1) for name, amount in amounts.items()}
        assert {name: numbers(solution)[name] for name in FACES} == pytest.approx(wanted)
        assert mix == pytest.approx(wanted if total else {"Plain": 1, "Round": 0, "Long": 0})


def test_layers_take_parameters_and_vanish_without_them(studio):
    skin = body(
        studio,
        '<Layer material="Skin" colorFrom="Tone" blend="Multiply"/>',
        '<Layer material="Skin" textureFrom="Tattoo" color="#f00" opacityFrom="Fade" box="0 .5 .25 .25"/>',
        '<Layer material="Skin" color="#000" maskFrom="Tattoo" opacity="0.5"/>',
    )
    assert studio.solve(Body=skin).meshes["Body"].layers == ()
    look = studio.item("Inked", "Look", values(Tone="#00f", Tattoo="textures/Ink.png", Fade=3))
    solution, ink = studio.solve(Body=skin, Look=look, Round=1), studio.root / "textures/Ink.png"
    assert solution.meshes["Body"].layers == (
        TextureLayer("Skin", studio.root / "textures/Round.png"),
        TextureLayer("Skin", color=Color(0, 0, 1), blend="multiply"),
        TextureLayer("Skin", ink, Color(1, 0, 0), box=(0, 0.5, 0.25, 0.25)),
        TextureLayer("Skin", color=Color(0, 0, 0), mask=ink, opacity=0.5),
    )
    assert solution.to_json()["layers"]["Body"][2]["texture"] == "textures/Ink.png"
    assert "layer #0000ff on Skin, multiply at 100.0%" in solution.explain()


def test_a_version_wears_as_its_item_unless_it_says_otherwise(studio):
    hat = ItemDocument.open(
        studio.library, studio.item("Hat", "Hat", version("M", "Male"), version("F", "Female"))
    )
    hat.set_fit("rigid")
    hat.set_skin_mask(studio.touch("Mask.png"))
    hat.set_skin_mask("", 1)
    hat.set_hiding(False, 1)
    hat.save()
    male, female = (studio.solve(Hat=hat.path, Gender=gender).to_json() for gender in ("Male", "Female"))
    assert male["wearing"] == {"Hat": {"fit": "rigid", "skin_mask": "Mask.png"}}
    assert female["wearing"] == {"Hat": {"fit": "rigid", "hiding": False}}
    with pytest.raises(TanneryError, match="Did you mean 'robe'"):
        hat.set_fit("rob")


def test_a_value_beyond_the_range_is_an_error_that_still_solves(studio):
    solution = studio.solve(Weight=3)
    assert numbers(solution)["Weight"] == 1
    assert "outside the range" in solution.warnings[0].cause
    for text in ("0,5", "nan", "1e999", "true", "1 2"):
        with pytest.raises(TanneryError, match="in 'value'"):
            studio.solve(Weight=text)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('min="-1"', 'min="1"', "is empty"),
        ('default="170"', 'default="2"', "outside the range"),
        ('at="-0.5"', 'at="0"', "whole at 0"),
        ('name="Round"', 'name="Round" at="-1"', "never acts"),
        ('scale="1.1"', 'scale="0"', "above 0"),
        ('move="0 0.02 0"', 'move="1 2"', "not 3 numbers"),
        ("textures/M.dmap", "M.dmap", "does not exist"),
        ('tags="Female"', 'tags="Femael"', "Did you mean 'Female'"),
        ('"Body" material="Skin" texture="textures/Long', '"Bdy" material="S" texture="textures/L', "'Body'"),
        ('<BlendShape name="Thin"', '<Layer name="Thin"', "cannot hold"),
    ],
)
def test_a_mistake_in_a_slider_is_found_on_its_line(studio, old, new, said):
    path = configure(studio, slots=SLIDER_SLOTS.replace(old, new))
    (problem,) = (one for one in studio.library.check(path) if said in str(one))
    assert problem.error.place == line_of(path, new)


@pytest.mark.parametrize(
    ("attributes", "said"),
    [
        ("", "needs a texture or a colour"),
        ('color="red"', "not a color"),
        ('colorFrom="Tattoo"', "takes a color"),
        ('colorFrom="Tones"', "Did you mean 'Tone'"),
        ('color="#fff" opacity="50"', "out of range"),
        ('color="#fff" box="0 0 0 1"', "no area"),
        ('color="#fff" box="64 64 8 8"', "not in pixels"),
        ('color="#fff" mask="No.png"', "mask 'No.png' does not exist"),
    ],
)
def test_a_mistake_in_a_layer_is_found(studio, attributes, said):
    (problem,) = studio.library.check(body(studio, f'<Layer material="Skin" {attributes}/>'))
    assert said in str(problem)


def test_a_map_that_goes_and_comes_back_is_noticed(studio):
    assert not studio.library.check(CONFIG)
    (studio.root / "textures/M.dmap").unlink()
    assert len(studio.library.check(CONFIG)) == 1
    studio.touch("textures/m.DMAP")
    assert not studio.library.check(CONFIG)


def test_sliders_multiply_nothing_in_a_proof(studio):
    body(studio, '<Layer material="Skin" colorFrom="Tone"/>')
    studio.folder("Heavy", "Build", Weight=1)
    proof = prove(studio.library, CONFIG)
    assert proof.to_json()["combinations"] == 2 * 2 * 2
    assert "'Tone', which" in " ".join(str(one) for one in proof.to_json()["problems"]).replace("\\", "")


def test_impact_names_the_dnas_whose_shape_or_face_changes(studio, config):
    heavy, face = (
        studio.folder("A", "Human", Weight=1),
        studio.folder("B", "Human", Body=body(studio), Long=1),
    )
    studio.folder("C", "Human", Weight=-1)
    text = config.read_text("utf-8")
    after = text.replace("M.dmap", "F.dmap").replace("Long.png", "Round.png")
    altered = impact(studio.library, CONFIG, after=after).altered
    assert {dna: [one.kind for one in found] for dna, found in altered.items()} == {
        heavy: ["slider"],
        face: ["layers"],
    }
    assert solves_alike(studio.library.config(CONFIG), studio.library.config(CONFIG, "\n" + text))


def test_moving_a_folder_takes_maps_layers_and_masks_along(studio):
    skin = ItemDocument.open(
        studio.library, body(studio, '<Layer material="S" color="#fff" mask="textures/K.png"/>')
    )
    skin.set_skin_mask("textures/K.png")
    skin.save()
    project = studio.library.project
    assert {use.file for use in where_used(project, "textures/K.png")} == {skin.path}
    move(project, "textures", "art")
    assert not studio.library.check(CONFIG) + studio.library.check(skin.path)


def test_renames_reach_sliders_and_layers(studio):
    skin = body(studio, '<Layer material="Skin" colorFrom="Tone"/>')
    dna = studio.dna(Body=skin, Round=1, Look=studio.item("Dark", "Look", values(Tone="#321")))
    document = ConfigDocument.open(studio.library, CONFIG)
    renames = [
        ("slot", "Body", "Torso"),
        ("slot", "Round", "Moon"),
        ("parameter", "Tone", "Hue"),
        ("tag", "Male", "Man"),
    ]
    for kind, old, new in renames:
        getattr(document, f"rename_{kind}")(old, new)
    document.save()
    follow_renames(studio.library, document.config, [Rename(*each) for each in renames])
    solution = studio.library.solve(dna)
    assert (len(solution.meshes["Torso"].layers), solution.warnings) == (2, [])
    assert len(solution.sliders["Weight"].modifiers) == 2


def test_config_edits_read_back_and_keep_comments(studio):
    document = ConfigDocument.open(studio.library, CONFIG)
    before = document.text
    document.add_slot("SliderSlot", "Nose", "Face")
    document.change_slider("Nose", low=-2, default=0.25)
    modifiers = [
        DeclaredModifier(BlendShape('a "<b> '), -2),
        DeclaredModifier(BonePose("jaw", turn=(5, 0, 0)), tags=("Male",)),
        DeclaredModifier(DeformationMap(studio.root / "textures/F.dmap")),
    ]
    for modifier in reversed(modifiers):
        document.add_modifier("Nose", modifier)
    for index, modifier in enumerate(modifiers):
        document.replace_modifier("Nose", index, modifier)
    nose = document.config.sliders["Nose"]
    assert (nose.low, nose.high, nose.default, list(nose.modifiers)) == (-2, 1, 0.25, modifiers)
    layer = ArchetypeLayer("Hat", TextureLayer("Felt", studio.root / "textures/Long.png", box=(0, 0, 0.5, 1)))
    document.add_layer("Round", ArchetypeLayer("Body", layer.layer))
    document.replace_layer("Round", 1, layer)
    assert document.config.sliders["Round"].layers[1] == layer
    document.remove_layer("Round", 1)
    document.remove_modifier("Nose", 0)
    document.remove_slot("Nose")
    for refused in (
        lambda: document.change_slider("Height", low=190),
        lambda: document.change_slider("Round", high=2),
        lambda: document.add_layer("Weight", layer),
        lambda: document.add_modifier("Hat", modifiers[0]),
        lambda: document.add_modifier("Weight", DeclaredModifier(DeformationMap(Path("No.dmap")))),
    ):
        with pytest.raises(TanneryError):
            refused()
    assert document.text == before


def test_removing_a_slot_takes_what_names_it(studio):
    document = ConfigDocument.open(studio.library, CONFIG)
    document.add_range("Weight", Range(0, 1))
    document.set_blend_count("Face", 2)
    for slot in ("Body", "Weight", *FACES):
        document.remove_slot(slot)
    assert (list(document.config.sliders), document.check()) == (["Height"], [])


def test_item_edits_read_back(studio):
    document = ItemDocument.open(studio.library, body(studio))
    tone = TextureLayer("Skin", color=Color(1, 0, 0), opacity=0.5, blend="add", box=(0, 0, 0.5, 0.5))
    assert document.add_layer(0, tone) == 0
    assert document.add_layer(0, tone) == 1
    document.replace_layer(0, 1, TextureLayer("Skin"), {"texture": "Tattoo"})
    document.move_layer(0, 1, 0)
    copy = document.duplicate_version(0)
    layers = document.item.versions[copy].layers
    assert [(one.layer, one.sources) for one in layers] == [
        (TextureLayer("Skin"), {"texture": "Tattoo"}),
        (tone, {}),
    ]
    document.remove_layer(0, 0)
    assert len(document.item.versions[0].layers) == 1

    dna = ItemDocument.open(studio.library, studio.dna(Long=1))
    dna.set_slot("Height", 181)
    dna.set_sliders({"Round": 0.5, "Long": None})
    with pytest.raises(TanneryError, match="outside the range"):
        dna.set_sliders({"Height": 160, "Weight": 2})
    assert numbers(dna.solve()) == {"Weight": 0, "Height": 181, "Plain": 0, "Round": 1, "Long": 0}


def test_range_edits_read_back(studio):
    document = GeneratorDocument.create(studio.library, "Crowd.generator.wsk", CONFIG)
    bell = Range(-0.5, 1, 0.1, 0.2, ("Male",), 2)
    for _ in range(3):
        document.add_range("Weight", Range(0, 1))
    document.replace_range("Weight", 1, bell)
    document.remove_range("Weight", 0)
    document.set_blend_count("Face", 1)
    document.set_blend_count("Face", 3)
    ranges = document.generator.ranges
    assert (ranges.by_slot, ranges.counts) == ({"Weight": (bell, Range(0, 1))}, {"Face": 3})
    for wrong in (Range(0, 2), Range(1, 0), Range(0, 1, 2), Range(0, 1, spread=0), Range(0, 1, weight=-1)):
        with pytest.raises(TanneryError):
            document.add_range("Weight", wrong)
    with pytest.raises(TanneryError, match="no archetypes"):
        document.set_blend_count("Build", 1)
    with pytest.raises(TanneryError, match="from a range"):
        document.set_choice("Weight", "0.5")


def test_any_number_in_any_attribute_is_read_or_reported(studio, config):
    dice, text = random.Random(2), config.read_text("utf-8")
    dna = studio.dna(Body=body(studio), Round=0.5, Weight=-0.1)
    places = ['"-1"', '"1"', '"-0.5"', '"150"', '"170"', '"1.1"', '"0 0.02 0"']
    odd = ["", "0", "-0", "1e-320", "1e308", "inf", "1,5", "#fff", "1 1 1", "-3", "٣"]
    for _ in range(60):
        config.write_text(text.replace(dice.choice(places), f'"{dice.choice(odd)}"'), "utf-8")
        if not any(one.severity == "error" for one in studio.library.check(config)):
            for slider in studio.library.solve(dna).sliders.values():
                assert slider.low <= slider.value <= slider.high
                assert all(0 <= one.weight(slider.value) < 1e13 for one in slider.modifiers)

"""The first release's Wolfskin files and hotspots mean what they meant."""

from dataclasses import replace

import pytest

import tannery
from tannery.character.hotspots import file_format
from tannery.character.hotspots.regions import Region, SkinMap, Term, Wedge
from tannery.wolfskin import (
    BlendShape,
    BonePose,
    DeformationMap,
    Faces,
    GeneratorDocument,
    Library,
    ListDocument,
    Range,
    Rule,
)
from tannery.wolfskin.hints import SlotFolderHint, SlotNameHint, SuffixTagHint


@pytest.fixture(scope="module")
def library(stored):
    return Library(str(stored.root))


@pytest.fixture(scope="module")
def config(library):
    return library.config("Human.config.wsk")


def without_lines(found):
    return [replace(each, line=0) for each in found]


def test_slots_rules_and_hints(config, stored):
    slots = config.slots
    assert " ".join(slots) == "Human Gender HatOff Body Hat Suit Top Palette Weight Neck Face Plain Round"
    assert (slots["Gender"].values, slots["Body"].skin) == (("Male", "Female"), True)
    assert slots["Top"].folders == ("Human", "Suit")
    assert list(slots["Palette"].parameters.values()) == ["color", "number", "texture", "vector"]
    assert without_lines(config.rules) == [
        Rule("RequireTagFromEnum", "Gender"),
        Rule("Bonus", "Top", "Tucked", points=2),
        Rule("IfTagReject", "Hat", "Thick", "Top", "Tucked"),
        Rule("IfTrueReject", "HatOff", "", "Hat", "Thick"),
        Rule("IfEmptyReject", "Top", "", "Hat", "Thick"),
        Rule("IfNotEmptyReject", "Suit", "", "Hat", "Thick"),
    ]
    assert config.hints == (
        SlotFolderHint(stored.root / "art", "Top"),
        SlotNameHint("Hat*", "Hat", stored.root / "art"),
        SuffixTagHint("_F", ("Female",)),
    )


def test_sliders_regions_and_attributes(config, stored):
    weight, neck = config.slots["Weight"].slider, config.slots["Neck"].slider
    maps = DeformationMap(stored.root / "art/Fat.dmap", stored.root / "art/Fat_robe.dmap")
    assert (weight.low, weight.high, weight.default) == (-1, 2, 0.25)
    assert [(each.effect, each.at, each.tags) for each in weight.modifiers] == [
        (maps, 1, ("Male", "Female")),
        (BlendShape("Thin"), -1, ()),
    ]
    assert neck.modifiers[0].effect == BonePose("head", (0, 0.02, 0), (10, 0, 0), (1.5, 1.5, 1.5))
    assert config.regions["Waist"].faces == Faces(joints=("hips",), above=0.9, below=1.3)
    assert config.regions["Collar"].follows == {"Waist"}
    attributes = config.attributes
    assert {
        each.name: (each.tags, each.weights, each.priority, each.required) for each in attributes.groups
    } == {
        "Season": (("Summer", "Winter"), (3, 1), 2, True),
        "Gender": (("Male", "Female"), (2, 3), 1, False),
    }
    assert (attributes.chances["Hat"], attributes.chances["HatOff"]) == (65, 10)
    assert (attributes.inherited["Palette"].blend, attributes.inherited["Palette"].mutation) == (True, 5)
    assert without_lines(attributes.ranges.by_slot["Weight"]) == [Range(-0.5, 1.5, 0.25, 0.5)]
    assert attributes.ranges.counts == {"Face": 2}


def test_a_dna_and_its_items(library):
    def layer(texture, color, mask, opacity, blend="normal", box=(0, 0, 1, 1)):
        files = {"texture": texture and f"art/{texture}.png", "mask": mask and f"art/{mask}.png"}
        return {
            "material": "Skin",
            "color": color,
            "opacity": opacity,
            "blend": blend,
            "box": [*box],
            **files,
        }

    solution = library.solve("items/Zoe.item.wsk")
    assert solution.to_json() == {
        "meshes": {"Body": "art/Body.gamex.glb", "Hat": "art/Hat.gamex.glb", "Top": "art/Shirt.gamex.glb"},
        "parameters": {"Dye": "#0000ff", "Strength": 0.5, "Tattoo": "art/Paint.png", "Tiling": [2, 3]},
        "hidden": {"Top": ["Collar"]},
        "sliders": {"Weight": 0.5, "Neck": 1, "Plain": 0.25, "Round": 0.75},
        "layers": {
            "Body": [
                layer("Paint", None, "Mask", 0.75, box=(0, 0, 0.5, 0.5)),
                layer(None, "#0000ff", None, 0.5, "multiply"),
                layer(None, "#ff0000", "Mask", 0.75),
                layer("Paint", None, "Paint", 1, box=(0.5, 0.125, 0.25, 0.25)),
            ]
        },
        "wearing": {
            "Hat": {"fit": "rigid", "hiding": False},
            "Top": {"fit": "robe", "skin_mask": "art/Mask.png"},
        },
    }
    [fixed], [dyed] = solution.meshes["Hat"].overrides, solution.meshes["Top"].overrides
    assert (fixed.material, fixed.parameter, fixed.value) == ("Felt", "Roughness", 0.5)
    assert (dyed.material, dyed.parameter, dyed.value.to_hex()) == ("Cloth", "DiffuseColor1", "#0000ff")
    assert solution.meshes["Top"].hidden[0].faces == Faces("Cloth", above=1.2)
    assert solution.meshes["Hat"].marking_colors == ("Tint",)


def test_a_generator(library):
    generator = GeneratorDocument.open(library, "Crowd.generator.wsk").generator
    weights = {slot: [each.weight / 1e6 for each in found] for slot, found in generator.choices.items()}
    assert (weights, generator.possible) == ({"Gender": [1, 2], "Body": [1], "Suit": [0.5, 4]}, 4)
    assert without_lines(generator.ranges.by_slot["Weight"]) == [
        Range(-1, 2, 0, 0.25),
        Range(0.5, 1, tags=("Male",), weight=2),
    ]


def test_a_list_and_its_seeds(own_copy):
    path = own_copy.root / "Crowd.list.wsk"
    library = Library(own_copy.root)
    entries = ListDocument.open(library, path).content.entries
    assert [(own_copy.relative(each.path), each.approved) for each in entries] == [
        ("Crowd/Crowd_001.item.wsk", True),
        ("Crowd/Crowd_002.item.wsk", False),
        ("items/Zoe.item.wsk", True),
    ]
    assert [tannery.spawn_dna(path, seed).name[0] for seed in range(6)] == list("CCZCZZ")
    drawn = tannery.generate_dnas(
        path.with_name("Crowd.generator.wsk"), 2, 1, path.with_name("Again.list.wsk")
    )
    assert [library.solve(dna).to_json() for dna in drawn] == [
        library.solve(each.path).to_json() for each in entries[:2]
    ]


def test_hotspots(stored):
    file, art = file_format.read(stored, stored.root / "Body.hotspots.xml"), stored.root / "art"
    front = Wedge(0, 50, (Term("Weight"),), (Term("Neck", -1),), round=True, cursor="scale")
    side = Wedge(50, 130, (Term("Weight"),), highlight=art / "Mask.png")
    assert file.config == stored.root / "Human.config.wsk"
    assert without_lines(file.skins) == [SkinMap(art / "Body.gamex.glb", art / "Hotspots.png", "Body")]
    assert file.regions == (
        Region("Trunk", "top", 10, (front, side), 0.25),
        Region("Chin", "macro", 20, (Wedge(y=(Term("Neck"),)),)),
    )

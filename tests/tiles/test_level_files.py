"""The text of a level: what is written, what is read, and what is refused."""

import codecs
from dataclasses import replace
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.tiles.level.checking import script_problems
from tannery.tiles.level.model import (
    COLLISIONS,
    ArtObject,
    Clause,
    Decal,
    Level,
    Placed,
    Script,
    Start,
    Trile,
    Volume,
)
from tannery.tiles.level.outline import Outline
from tannery.tiles.level.reading import parse_level, read_level
from tannery.tiles.level.remarks import Remarks
from tannery.tiles.level.writing import level_text
from tile_kits import NOWHERE, level_of

PATH = NOWHERE / "Yard.level.toml"
# As Tannery lays it out. A later release has to read it as this one does.
TEXT = """\
# The yard
version = 1
cell_size = 0.5
biome = "forest"

[studio]
owner = "Zoé"  # ask first

[start]
position = [0, 1, 0.5]
view = "right"
hour = 18.5

[kit]
# Ground
grass = { asset = "triles/Herbe é.gamex.glb", collision = "top", sound = "soft" }
"old wall" = { asset = "../Wall.gamex.glb", collision = "all", see_through = true }
block = { invisible = true, collision = "none" }

# Props
[[art]]
name = "Tree"
asset = "Tree.gamex.glb"
position = [4, 1, 0]
turn = 30
scale = 1  # not larger
loot = ["apple", { rare = true }]

[[decal]]
name = "Sign"
image = "sign.png"
position = [0, 2, 0.5]
size = [2, 1]
tilt = -90
double_sided = true

[[volume]]
name = "Door"
low = [-0.5, 1, -0.5]
high = [0.5, 3, 0.5]
enabled = false

[[script]]
name = "Greet"
once = true
when = [
    { trigger = "volume.enter", volume = "Door" },
]
do = [
    # Twice
    { action = "say", seconds = 2.0, text = "No. #1" },  # loud
    { action = "finish" },
]

[triles]
"-1..2 0 0" = "grass"  # the path
"3 0 0" = { trile = "old wall", turns = 1, offset = [0, 0.25, 0] }
"0 1 0" = "block"

# The end
"""


def parsed(text):
    return parse_level(text.encode(), PATH)


def saved_again(text, change=lambda level: level):
    file = parsed(text)
    level = change(file.level)
    result = level_text(level, PATH, Remarks.of(file).following(file.level, level))
    assert parsed(result).level == level
    return result


def test_every_key_means_what_the_manual_says():
    assert parsed(TEXT).level == Level(
        0.5,
        {
            "grass": Trile(NOWHERE / "triles/Herbe é.gamex.glb", "top"),
            "old wall": Trile(NOWHERE.parent / "Wall.gamex.glb", "all", True),
            "block": Trile(None, "none"),
        },
        {(x, 0, 0): Placed("grass") for x in (-1, 0, 1, 2)}
        | {(3, 0, 0): Placed("old wall", 1, (0, 0.25, 0)), (0, 1, 0): Placed("block")},
        (ArtObject("Tree", NOWHERE / "Tree.gamex.glb", (4, 1, 0), 30),),
        (Decal("Sign", NOWHERE / "sign.png", (0, 2, 0.5), (2, 1), 0, -90, True),),
        (Volume("Door", (-0.5, 1, -0.5), (0.5, 3, 0.5), False),),
        (
            Script(
                "Greet",
                (Clause("volume.enter", {"volume": "Door"}),),
                (),
                (Clause("say", {"text": "No. #1", "seconds": 2}), Clause("finish")),
                once=True,
            ),
        ),
        Start((0, 1, 0.5), 1, 18.5),
    )


def test_the_manuals_example_is_a_level():
    manual = (Path(__file__).parents[2] / "docs" / "levels.md").read_text("utf-8")
    file = parsed(manual.split("```toml\n")[1].split("```")[0])
    assert (len(file.level.triles), file.warnings(), script_problems(file)) == (16, [], [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_unknown_keys_and_line_ends_are_written_back(newline):
    text = TEXT.replace("\n", newline)
    assert saved_again(text) == text


def test_remarks_follow_a_rename_an_insertion_and_a_split_run():
    def change(level):
        [script] = level.scripts
        return replace(
            level,
            art=(replace(level.art[0], name="Oak"),),
            scripts=(Script("First"), replace(script, actions=(Clause("respawn"), *script.actions))),
            triles={cell: placed for cell, placed in level.triles.items() if cell[0] != -1},
        )

    text = saved_again(TEXT, change)
    assert '# Props\n[[art]]\nname = "Oak"' in text
    assert "scale = 1  # not larger\nloot" in text
    assert '"respawn" },\n    # Twice\n    { action = "say"' in text
    assert '"0..2 0 0" = "grass"  # the path' in text


def test_comments_outlive_what_they_were_about():
    text = saved_again(TEXT, lambda _level: Level())
    for comment in ("The yard", "ask first", "Ground", "Props", "not larger", "Twice", "loud", "the path"):
        assert text.count(f"# {comment}") == 1


OTHER_STYLE = '''\
start.view = "Back"   # c1
art = [ # c2
  # c3
  { name = "A", asset = 'a.glb', note = """two
# no comment
lines""" }, # c4
  { name = "B", asset = 'b.glb', position = [
     1, # c5
     2, 3] }
  # c6
] # c7
[ kit . 'a.b' ] # c8
asset = 'a.glb' # c9
made = 2024-05-06
[[script]]
name = "S"
when = "level.start" # c10
[[script.do]] # c11
action = "finish"
[[script.do]]
action = "say" # c12
text = "it's ] ["
[triles]
'1..0, 0, 0..1' = 'a.b' # c13
"5 5 5".trile = 'a.b' # c14
'''


def test_any_way_of_writing_toml_keeps_its_comments_and_lines():
    level = parsed(OTHER_STYLE).level
    assert (level.start.view, len(level.triles), level.art[1].position) == (2, 5, (1, 2, 3))
    assert level.scripts[0].triggers == (Clause("level.start"),)
    text = saved_again(OTHER_STYLE)
    assert [text.replace("\n", " ").count(f"# c{number} ") for number in range(1, 15)] == [1] * 14
    assert tomlkit.parse(text)["art"][0]["note"] == "two\n# no comment\nlines"
    assert "made = 2024-05-06" in text
    assert saved_again(text) == text
    outline = Outline(OTHER_STYLE)
    addresses = [("art", 1, "name"), ("kit", "a.b", "made"), ("script", 0, "do", 1, "text"), ("start",)]
    assert [outline.line(address) for address in addresses] == [7, 14, 22, 1]


def test_one_trile_is_one_line_of_a_diff_whatever_the_order_of_edits():
    level = level_of("#### ####", "#### ####")
    lines = level_text(level, PATH).splitlines()
    shuffled = dict(reversed(level.triles.items()))
    assert level_text(replace(level, triles=shuffled), PATH).splitlines() == lines
    more = level_text(replace(level, triles={(1, 2, 0): Placed("slab")} | shuffled), PATH).splitlines()
    assert more == [*lines, '"1 2 0" = "slab"']


names = st.text(min_size=1, max_size=4).filter(str.strip)
numbers = st.floats(-1000, 1000)
sizes = st.floats(0.001, 100)
vectors = st.tuples(numbers, numbers, numbers)
files = st.sampled_from([NOWHERE / "a é.gamex.glb", NOWHERE.parent / "it's #1" / "b.png"])
arguments = st.dictionaries(names, st.booleans() | st.integers(-9, 9) | numbers | st.text(max_size=9))
clauses = st.lists(st.builds(Clause, names, arguments), max_size=2).map(tuple)


def some(kind, *fields):
    return st.lists(st.builds(kind, names, *fields), max_size=2, unique_by=lambda each: each.name).map(tuple)


@st.composite
def levels(draw):
    triles = st.builds(Trile, st.none() | files, st.sampled_from(COLLISIONS), st.booleans())
    kit = draw(st.dictionaries(names, triles, min_size=1, max_size=2))
    offsets = st.just((0, 0, 0)) | st.tuples(*[st.floats(-0.99, 0.99)] * 3)
    placed = st.builds(Placed, st.sampled_from(list(kit)), st.integers(0, 3), offsets)
    cells = st.tuples(st.integers(-3, 3), st.integers(0, 1), st.integers(-1, 0))
    return Level(
        draw(sizes),
        kit,
        draw(st.dictionaries(cells, placed, max_size=12)),
        draw(some(ArtObject, files, vectors, numbers, sizes)),
        draw(some(Decal, files, vectors, st.tuples(sizes, sizes), numbers, numbers, st.booleans())),
        draw(some(Volume, vectors, st.just((1000, 1000, 1000)), st.booleans())),
        draw(some(Script, clauses, clauses, clauses, st.booleans(), st.booleans())),
        draw(st.builds(Start, vectors, st.integers(0, 3), st.floats(0, 24))),
    )


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(levels())
def test_any_level_comes_back_with_a_comment_on_every_line(level):
    text = level_text(level, PATH)
    assert parsed(text).level == level
    lines = text.split("\n")
    noted = "\n".join(line if line in ("", "]") else f"{line}  # {row}" for row, line in enumerate(lines))
    assert saved_again(noted) == noted


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([row for row, line in enumerate(TEXT.split("\n")) if " = " in line]),
    st.sampled_from(["1", "-1", "nan", "1e99", "true", '""', '"x"', "[]", "[1]", "[[]]", "{}", "[{}]", ""]),
    st.integers(1, 3),
)
def test_a_wrong_value_is_read_or_refused_with_a_line(row, value, keys):
    lines = TEXT.split("\n")
    *start, _ = lines[row].split(" = ", keys)
    lines[row] = " = ".join([*start, value]) + " }" * (len(start) > 1) + "," * lines[row].startswith(" ")
    try:
        saved_again("\n".join(lines))
    except TanneryError as error:
        assert error.file == PATH and error.fix and isinstance(error.place, int)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "Update Tannery"),
        ("cell_size = 0.5", "cell_size = 0", "from 0.001"),
        ("hour = 18.5", 'hour = "noon"', "from 0 to 24"),
        ('view = "right"', 'view = "rihgt"', "Did you mean 'right'"),
        ('collision = "all"', 'collision = "solid"', "immaterial, none, top, all"),
        ("invisible = true", 'aset = "a.glb"', "'asset' is missing. Is 'aset'"),
        ('image = "sign', 'imgae = "sign', "Is 'imgae'"),
        ("[triles]", "[[triles]]", "single brackets"),
        ('"0 1 0"', "0 1 0", "not in quotes"),
        ('"0 1 0"', '"3 0 0"', "there already"),
        ("invisible = true", 'invisible = true, asset = "a.glb"', "has no asset"),
        ("position = [0, 2, 0.5]", "position = [0, 2]", "3 numbers"),
        ('"sign.png"', '"art\\table.png"', "forward slashes"),
        ('"sign.png"', '"art\\sign.png"', "single quotes"),
        ("high = [0.5, 3, 0.5]", "high = [0.5, 0, 0.5]", "the y of 'high'"),
        ('{ action = "finish" }', '{ do = "finish" }', "'action' is missing"),
        ("seconds = 2.0", "seconds = [2]", "text, a number"),
        ('"0 1 0"', '"0 1"', "not a cell"),
        ('"0 1 0"', '"0 0..1 0"', "already has a trile, from line 56"),
        ('"0 1 0"', '"0..9999 1..9999 0..9999"', "over the limit of 500,000"),
        ('"0 1 0"', '"0 1 100001"', "from the origin"),
        ('= "block"', '= "blok"', "Did you mean 'block'"),
        ("turns = 1", "turns = 90", "quarter turns"),
        ("turns = 1", "turn = 1", "Did you mean 'turns'"),
        ("[0, 0.25, 0]", "[0, 2, 0]", "from -1 to 1"),
        ('["apple", { rare = true }]', "[" * 30 + "]" * 30, "nested"),
    ],
)
def test_errors_name_their_own_line(old, new, words):
    with pytest.raises(TanneryError, match=words) as caught:
        parsed(TEXT.replace(old, new, 1))
    assert caught.value.place == TEXT[: TEXT.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('version = 1\nrig = "Hero"\n[[clip]]', "not a level"),
        ("\r\n", "empty"),
        ('[Kit]\na = { invisible = true }\n[triles]\n"0 0 0" = "a"', "under the heading"),
        ("glTF\2\0\0\0", "not a level"),
        ("a" + ".a" * 50_000 + " = 1", "nested too deeply"),
        ('volume = [{name = "A", low = [0, 0, 0], high = [1, 1, 1]}, {name = "B"}]', "'low' is missing"),
        ('[[script]]\nname = "A"\n[[script]]\nname = "A"', ":4: another"),
    ],
    ids=range(7),
)
def test_other_refusals(text, words):
    with pytest.raises(TanneryError, match=words):
        parsed(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows(root, heard, encoding):
    asset = root / "Triles" / "Herbe é.gamex.glb"
    asset.parent.mkdir()
    asset.touch()
    path = root / "a.level.toml"
    path.write_bytes(
        codecs.encode("[kit]\r\ng = { asset = 'triles\\HERBE É.gamex.glb', colision = 1 }", encoding)
    )
    assert read_level(path).kit == {"g": Trile(asset)}
    assert [each.text for each in heard] == [
        f"{path}:2: the unknown key 'colision' does nothing. Did you mean 'collision'?"
    ]

"""Edits to a config's regions and attributes, and renames that other files follow."""

import random
import stat

import pytest

from tannery.errors import TanneryError
from tannery.wolfskin import ConfigDocument, Faces, GeneratorDocument
from tannery.wolfskin.attributes import Attribute, Inheritance
from tannery.wolfskin.names import Rename, follow_renames
from wolfskin_files import CONFIG, Studio, values, version

SECTIONS = """  <Regions>
    <Region name='Shin' above="0.20"/> <!-- to the knee -->
  </Regions>
  <Attributes>
    <Attribute slot="Gender" weights="2 3"/>
  </Attributes>
</WolfskinConfig>"""


@pytest.fixture
def studio(root):
    studio = Studio(root)
    text = (studio.root / CONFIG).read_text().replace("</WolfskinConfig>", SECTIONS)
    studio.write(CONFIG, "\ufeff" + text.replace("\n", "\r\n"))
    return studio


@pytest.mark.parametrize("seed", range(4))
def test_edits_that_are_taken_back_leave_the_file_as_it_was(studio, seed):
    config = ConfigDocument.open(studio.library, CONFIG)
    original, season = config.text, Attribute("Season", ("Hot", "Cold"), (3, 1), 2)
    pairs = [
        (lambda: config.add_region("Foot", Faces(material="A & B")), lambda: config.remove_region("Foot")),
        (lambda: config.rename_region("Shin", "Wade"), lambda: config.rename_region("Wade", "Shin")),
        (lambda: config.set_attribute(season), lambda: config.remove_attribute("Season")),
        (lambda: config.set_chance("HoodDown", 5), lambda: config.set_chance("HoodDown", None)),
        (lambda: config.set_inheritance("Hair", Inheritance()), lambda: config.set_inheritance("Hair", None)),
        (lambda: config.rename_tag("Male", "Mâle"), lambda: config.rename_tag("Mâle", "Male")),
        (lambda: config.rename_parameter("Wear", "Age"), lambda: config.rename_parameter("Age", "Wear")),
    ]
    dice = random.Random(seed)
    for step in (0, 1):
        for pair in dice.sample(pairs, len(pairs)):
            before = config.text
            pair[step]()
            assert config.text != before and config.text.count("\n") == config.text.count("\r\n")
    assert config.text == original


def test_a_changed_region_keeps_the_spelling_of_the_rest(studio):
    config = ConfigDocument.open(studio.library, CONFIG)
    config.change_region("Shin", Faces(above=0.2, below=0.5))
    assert """<Region name='Shin' above="0.20" below="0.5"/> <!-- to the knee -->""" in config.text


def test_renames_reach_only_this_configs_files_and_all_of_them_or_none(studio):
    override = '<Override material="Wear" parameter="Wear" from="Wear"/>'
    top = studio.item(
        "Tee", "Top", version("Tee", "Male,Males", override, '<Subpart region="Shin" layer="1"/>')
    )
    palette = studio.item("Old", "Palette", values(Wear="1"))
    studio.config(name="Other.config.wsk")
    foreign = studio.item("Foreign", "Top", version("Tee", "Male"), config="Other.config.wsk")
    generator = GeneratorDocument.create(studio.library, "G.generator.wsk", CONFIG)
    generator.set_choices("Gender", ["Male", "Female"])
    generator.save()
    before = {path: path.read_text() for path in (top, palette, foreign)}
    config = studio.library.config(CONFIG)
    renames = [
        Rename("tag", "Male", "Man"),
        Rename("parameter", "Wear", "Age"),
        Rename("region", "Shin", "Leg"),
    ]
    palette.chmod(stat.S_IREAD)
    with pytest.raises(TanneryError, match="read-only"):
        follow_renames(studio.library, config, renames)
    assert {path: path.read_text() for path in before} == before
    palette.chmod(stat.S_IREAD | stat.S_IWRITE)
    assert set(follow_renames(studio.library, config, renames)) == {top, palette, generator.path}
    expected = (
        before[top].replace("Male,", "Man,").replace('from="Wear"', 'from="Age"').replace("Shin", "Leg")
    )
    assert top.read_text() == expected
    assert 'parameter="Age"' in palette.read_text() and 'value="Man"' in generator.path.read_text()

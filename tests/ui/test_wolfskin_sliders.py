"""The Wolfskin editor on a config with sliders."""

from slider_files import body, configure
from wolfskin_editor import Artist, enter, named, rows_of
from wolfskin_files import CONFIG, Studio
from wolfskin_rules import show_tab


def test_every_page_opens_and_a_slider_can_be_set(project, qtbot, answers):
    studio = Studio(project)
    configure(studio, '<Range slot="Weight" min="0"/>')
    studio.folder("Eve", "Human", Body=body(studio, '<Layer material="Skin" colorFrom="Tone"/>'), Round=0.5)
    head = f'version="1" config="{CONFIG}">'
    studio.write(
        "Crowd.generator.wsk", f'<WolfskinGenerator {head}<Range slot="Weight"/></WolfskinGenerator>'
    )
    studio.write("Town.list.wsk", f'<WolfskinList {head}<Dna item="Eve.item.wsk"/></WolfskinList>')
    artist = Artist(qtbot, answers)
    for name in ("Body", "Town", "Crowd", "Human"):
        artist.open(name)
        assert artist.page.document.path.name.startswith(name)
    assert ("Weight", "Slider", "") in rows_of(show_tab(artist.page, "Slots").tree)
    artist.open("Eve")
    assert [named(artist.page, slot).value() for slot in ("Height", "Round", "Plain")] == [170, 0.5, 0]
    enter(named(artist.page, "Height"), "185")
    assert artist.page.document.solve().sliders["Height"].value == 185

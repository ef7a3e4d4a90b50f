"""Generators and lists in the Wolfskin editor."""

import pytest

from menu_tools import filled, report
from tannery import gamex
from tannery.conformance import samples
from tannery.model import Asset
from tannery.ui.wolfskin import draft_editor
from tannery.wolfskin.list_reader import read_list
from wolfskin_editor import Artist, enter, picking, rows_of, said
from wolfskin_files import Studio
from wolfskin_rules import form, pick, refused, show_tab


@pytest.fixture
def studio(project):
    studio = Studio(project)
    studio.top_hat()
    studio.folder("Eve", "Human", Gender="Female", Top=studio.hoodie())
    studio.folder("Adam", "Human")
    return studio


@pytest.fixture
def artist(studio, qtbot, answers):
    return Artist(qtbot, answers)


@pytest.mark.parametrize("most_at_once", [150, 0], ids=["small", "large"])
def test_a_generator_is_made_previewed_and_drawn_from(artist, studio, heard, monkeypatch, most_at_once):
    monkeypatch.setattr(draft_editor, "_MOST_ENTRIES_AT_ONCE", most_at_once)
    artist.new("Generator...", form("Create", Name="Crowd"))
    page = artist.page
    pick(page.choices, "Gender")
    artist.click("Add Choices...", "OK")
    pick(page.choices, "Hat")
    artist.click("Add Choices...", picking("TopHat"))
    artist.click("Add Nothing")
    pick(page.choices, "Nothing")
    artist.click("Weight...", form(Weight="3"))
    assert ("TopHat", "1", "25%") in rows_of(page.choices.tree) and "4 different DNAs" in said(page)
    pick(page.choices, "TopHat", add=True)
    artist.click("Weight...", form(Weight="0"))
    assert "has the weight 0" in heard[-1].text
    artist.click("Remove")
    assert "2 different DNAs" in said(page) and page.history.count() == 5
    artist.click("Undo")
    show_tab(page, "Prover")
    artist.click("Prove")
    assert "4 combinations: all solve" in said(page)

    draws = show_tab(page, "Preview and Generate")
    enter(draws.count, "3")
    enter(draws.seed, "7")
    artist.click("Preview")
    previewed = [has for _, has in rows_of(draws.tree)]
    assert len(previewed) == 3 and not (studio.root / "Crowd").exists()
    pick(draws, "2")
    artist.click("Open")
    assert artist.page.document.path.name == "Crowd Draw 2.item.wsk"
    artist.window.pages.setCurrentWidget(page)
    artist.click("Generate")
    assert [has for _, _, has in rows_of(artist.page.members.tree)] == previewed
    artist.window.pages.setCurrentWidget(page)
    artist.click("Generate")
    assert any("only 1 could be drawn" in each.text for each in heard)
    artist.window.pages.setCurrentWidget(page)
    artist.click("Crowd", studio.root / "Others")
    artist.click("Generate")
    assert len(read_list(studio.library, "Others.list.wsk").dnas) == 3


def test_a_list_is_filled_pruned_and_gives_a_unique_character(artist, studio):
    artist.new("List...", form("Create", Name="Cast"))
    page = artist.page
    for name in ("Eve", "Adam"):
        artist.click("Add DNAs...", picking(name))
    pick(page.members, "Adam")
    artist.click("Prune")
    assert rows_of(page.members.tree) == [("Eve", "Approved", "Female, Hoodie"), ("Adam", "Pruned", "")]
    artist.click("Approve")
    assert "2 approved DNAs, 0 pruned" in said(page) and page.history.count() == 4
    pick(page.members, "Eve")
    artist.click("Make Unique...", "Save", refused("already exists", "Create", Name="Adam"))
    artist.click("Make Unique...", form("Create", Name="Mayor"))
    assert artist.page.document.path.read_bytes() == (studio.root / "Eve.item.wsk").read_bytes()
    assert read_list(studio.library, "Cast.list.wsk").dnas == [studio.root / "Adam.item.wsk"]


def test_a_list_is_built_and_a_broken_member_is_named(studio, qtbot, answers):
    for asset in (
        Asset("Rig", skeleton=samples.skeleton()),
        samples.part("Tee", studio.root / "Rig.gamex.glb"),
    ):
        (studio.root / f"{asset.name}.gamex.glb").write_bytes(gamex.encode(asset, studio.root))
    studio.folder(
        "Ann", "Human", Top=studio.item("Tee", "Top", '<Version mesh="Tee.gamex.glb" tags="Male"/>')
    )
    members = '<Dna item="Ann.item.wsk"/>\n<Dna item="Gone.item.wsk"/>'
    studio.write(
        "Cast.list.wsk", f'<WolfskinList version="1" config="Human.config.wsk">\n{members}\n</WolfskinList>'
    )
    artist = Artist(qtbot, answers)
    artist.open("Cast")
    assert rows_of(artist.page.members.tree)[1][:2] == ("Gone", "Broken")
    artist.click("Build...", filled("Build", sheet=False))
    assert (studio.root / "build/Cast/Ann.glb").is_file()
    assert [row[:2] for row in report("Build Characters")] == [["Ann", "built"], ["Gone", "failed"]]

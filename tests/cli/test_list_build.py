import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from generator_files import list_text
from shader_files import document, exposed, node, write_shader
from tannery import gamex
from tannery.character import build_inputs, list_sheet
from tannery.character.sheet import compose_sheet
from tannery.conformance import samples
from tannery.model import Asset, Image, Material, Texture
from wolfskin_files import Studio, values

LIST = "Crowd.list.wsk"


def save(studio, asset):
    (studio.root / f"{asset.name}.gamex.glb").write_bytes(gamex.encode(asset, studio.root))


def paint(path, color):
    PIL.Image.new("RGB", (2, 2), color).save(path)


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wear(studio, name, *overrides):
    top = studio.item(f"{name}Top", "Top", f'<Version mesh="{name}.gamex.glb">{"".join(overrides)}</Version>')
    studio.folder(name, "Human", Top=top)


@pytest.fixture
def studio(root, monkeypatch):
    """Ann has a texture, Bob a shader with a picture of its own, and Cy an override with a texture."""
    monkeypatch.chdir(root)
    studio = Studio(root)
    studio.config()
    for name in ("ann", "graph", "logo"):
        paint(root / f"{name}.png", "red")
    image = node("image", "result", "color3", file="filename $Picture")
    write_shader(root, document(exposed("Picture", "filename", "../graph.png"), image))
    save(studio, Asset("Rig", skeleton=samples.skeleton()))
    materials = {
        "Ann": Material("Cloth", textures={"DiffuseTexture": Texture(Image.at(root / "ann.png"))}),
        "Bob": Material("Cloth", shader="Custom"),
        "Cy": Material("Cloth"),
    }
    for name, material in materials.items():
        part = samples.part(name, root / "Rig.gamex.glb")
        save(studio, part.with_materials(lambda _, material=material: material))
        logo = '<Override material="Cloth" parameter="DiffuseTexture" value="logo.png"/>'
        wear(studio, name, *[logo] * (name == "Cy"))
    studio.write(LIST, list_text(*(f'<Dna item="{name}.item.wsk"/>' for name in materials)))
    return studio


@pytest.fixture
def build(studio, cli):
    def run(*options, code=0, sheet=False):
        """The report, with the names of the characters under each status."""
        options = ("--workers", 1, *["--no-sheet"] * (not sheet), *options)
        result = cli("build", LIST, "-o", "out", "--json", *options, code=code)
        report = {
            "built": [],
            "unchanged": [],
            "failed": [],
            "said": result.stderr,
            **json.loads(result.stdout),
        }
        for character in report["characters"]:
            report[character["status"]].append(Path(character["output"]).stem)
        return report

    return run


@pytest.mark.once
def test_only_what_changed_is_built_again(studio, build, cli, monkeypatch):
    root, everyone = studio.root, ["Ann", "Bob", "Cy"]
    assert build("--workers", 2)["built"] == everyone
    cli("build", "Bob.item.wsk", "-o", "alone/Bob.glb")
    assert (root / "alone/Bob.glb").read_bytes() == (root / "out/Bob.glb").read_bytes()
    skeleton = replace(samples.skeleton(), name="Renamed")
    for change, expected in [
        (lambda: rewrite(root / "CyTop.item.wsk", "<Version", "<!-- note -->\n<Version"), []),
        (lambda: paint(root / "ann.png", "blue"), ["Ann"]),
        (lambda: paint(root / "graph.png", "blue"), ["Bob"]),
        (lambda: paint(root / "logo.png", "blue"), ["Cy"]),
        (lambda: rewrite(root / "shaders/Custom.mtlx", "graph.png", "logo.png"), ["Bob"]),
        (lambda: save(studio, samples.part("Ann", root / "Rig.gamex.glb")), ["Ann"]),
        (lambda: wear(studio, "Cy"), ["Cy"]),
        ((root / "out/Bob.glb").unlink, ["Bob"]),
        (lambda: save(studio, Asset("Rig", skeleton=skeleton)), everyone),
        (lambda: monkeypatch.setattr(build_inputs, "code_version", lambda: ["99.0"]), everyone),
        (lambda: next(root.glob(".tannery/lists/*/records.json")).write_text("[]"), everyone),
    ]:
        change()
        assert build()["built"] == expected
    save(studio, samples.wave(root / "Rig.gamex.glb"))
    clip = samples.wave(root / "Rig.gamex.glb").name + ".gamex.glb"
    assert build("--clip", clip)["built"] == everyone
    assert gamex.read(root / "out/Cy.glb").asset.clips


def test_a_palette_rebuilds_only_those_who_wear_the_changed_colour(studio, build):
    palette = studio.item("Red", "Palette", values(MainColor="#ff0000", SecondaryColor="#00ff00"))
    wear(studio, "Cy", '<Override material="Cloth" parameter="DiffuseColor1" from="MainColor"/>')
    for name in ("Ann", "Cy"):
        studio.folder(name, "Human", Top=studio.root / f"{name}Top.item.wsk", Palette=palette)
    build()
    rewrite(palette, "#00ff00", "#008800")
    assert build()["built"] == []
    rewrite(palette, "#ff0000", "#880000")
    assert build()["built"] == ["Cy"]


def test_a_failing_dna_fails_alone_and_hand_work_stays(studio, build, cli):
    root = studio.root
    (root / "ann.png").unlink()
    (root / "Bob.item.wsk").rename(root / "Bob.txt")
    report = build(code=1)
    assert (report["failed"], report["built"]) == (["Ann", "Bob"], ["Cy"])
    assert "ann.png" in report["said"]
    assert f"{LIST}:3" in report["said"]
    cli("list", "prune", LIST, "Ann", "Bob")
    (root / "out/Cy.glb").write_bytes(b"polished")
    assert "--overwrite" in build(code=1)["said"]
    assert (root / "out/Cy.glb").read_bytes() == b"polished"
    assert build("--overwrite")["built"] == ["Cy"]
    cli("list", "add", LIST, studio.write("other/cy.item.wsk", (root / "Cy.item.wsk").read_text()))
    assert "the same file" in build(code=1)["said"]
    cli("list", "prune", LIST, "Cy.item.wsk", "other/cy.item.wsk")
    assert "Cy.glb no longer belongs" in build()["said"]
    assert "folder" in cli("build", LIST, "-o", "Crowd.glb", code=2).stderr
    assert "tannery generate" in cli("build", "Crowd.generator.wsk", "-o", "out", code=2).stderr


@pytest.mark.once
@pytest.mark.blender
def test_the_sheet_renders_only_changed_characters(studio, build, cli, monkeypatch):
    monkeypatch.setattr(list_sheet, "PORTRAIT_SIZE", (48, 64))
    monkeypatch.setattr(list_sheet, "PAGE_COLUMNS", 2)
    monkeypatch.setattr(list_sheet, "PAGE_ROWS", 1)

    def pages():
        return [np.asarray(PIL.Image.open(page)) for page in sorted(studio.root.glob("out/*.png"))]

    assert build(sheet=True)["rendered"] == 3
    first, second = pages()
    assert build(sheet=True)["rendered"] == 0
    paint(studio.root / "ann.png", "blue")
    assert build(sheet=True)["rendered"] == 1
    changed = (pages()[0] != first).any(axis=(0, 2))
    assert changed[:60].any()
    assert not changed[60:].any()
    assert (pages()[1] == second).all()
    cli("list", "prune", LIST, "Ann")
    report = build(sheet=True)
    assert (report["rendered"], len(report["sheets"])) == (0, 1)
    assert "contact_sheet_2.png no longer belongs" in report["said"]


def test_characters_are_built_even_if_the_sheet_cannot_be(build, monkeypatch):
    monkeypatch.setenv("TANNERY_BLENDER", "no-such-blender")
    report = build(sheet=True, code=1)
    assert len(report["built"]) == 3
    assert "--no-sheet" in report["said"]
    assert len(build()["unchanged"]) == 3


def test_a_long_label_stays_under_its_own_picture(tmp_path):
    (tmp_path / "sheet.png").write_bytes(compose_sheet([("Zoë " * 30, None), ("", None)], (100, 50), 2))
    labels = np.asarray(PIL.Image.open(tmp_path / "sheet.png"))[62:]
    inked = (labels != labels[0, 0]).any(axis=(0, 2))
    assert inked[12:112].any()
    assert not inked[114:].any()

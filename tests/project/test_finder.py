import os
import random

from tannery.project.finder import Finder
from tannery.project.project import Project


def test_many_looks_give_what_single_ones_give(tmp_path):
    project, dice = Project(tmp_path.resolve()), random.Random(0)
    for name in ("Art/Hat.glb", "Art/Café.glb", "Art/Deep/hat.glb", "Top.glb"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    if os.name != "nt":
        (tmp_path / "Art/Link.glb").symlink_to("../Top.glb")
    folders = ["", "Art/", "art\\", "Art/Deep/../", "Gone/", "Top.glb/", f"{tmp_path}/Art/Deep/", "/"]
    names = [
        "Hat.glb",
        "HAT.glb",
        "Cafe\u0301.glb",
        "Link.glb",
        "Deep",
        "Top.glb",
        "",
        ".",
        "..",
        "a\0",
        "x" * 300,
    ]
    finder = Finder(project)
    for number in range(1500):
        written = dice.choice(folders) + dice.choice([*names, *[f"Gone{number}.glb"] * 6])
        path = project.resolve(written)
        is_file = os.path.isfile(path)  # noqa: PTH113
        assert finder.find(written) == (path, is_file), written
        assert finder.is_file(path) == is_file

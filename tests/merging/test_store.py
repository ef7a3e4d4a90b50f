"""The disk cache of hiding and fitting."""

from dataclasses import replace

import numpy as np

from flat_scenes import card
from tannery.character.store import Store
from tannery.model import Asset, Image, Material, Texture
from tannery.project.notifications import notify
from tannery.wolfskin.sliders import DeformationMap


class Work:
    def __init__(self, warning=None):
        self.runs, self.warning = 0, warning

    def __call__(self):
        self.runs += 1
        if self.warning:
            notify("warning", self.warning)
        return {"values": np.arange(5.0)}


def test_a_result_is_found_by_the_content_of_its_inputs(tmp_path, monkeypatch):
    work, coat = Work(), Asset("Coat", (card(0, None),))
    for asset, runs in ((coat, 1), (replace(coat), 1), (Asset("Coat", (card(0, None, size=2),)), 2)):
        assert Store(tmp_path).get((asset, frozenset("ab")), work)["values"].tolist() == [0, 1, 2, 3, 4]
        assert work.runs == runs
    monkeypatch.setattr("tannery.character.store.code_version", lambda: ["99"])
    Store(tmp_path).get((coat, frozenset("ab")), work)
    assert work.runs == 3


def test_damaged_files_and_a_closed_folder_only_cost_time(tmp_path):
    Store(tmp_path).get(1, work := Work())
    [path] = tmp_path.iterdir()
    data = path.read_bytes()
    for damaged in (b"", data[:100], data.replace(np.float64(3).tobytes(), bytes(8))):
        path.write_bytes(damaged)
        assert Store(tmp_path).get(1, work)["values"][3] == 3
    assert Store(path / "below a file").get(1, work)["values"][3] == 3 and work.runs == 5


def test_warnings_come_again_and_old_results_make_room(tmp_path, heard, monkeypatch):
    for _ in range(2):
        Store(tmp_path).get(0, Work("A lookup is stale."))
    assert len(heard) == 2
    monkeypatch.setattr("tannery.character.store.BUDGET_BYTES", 400)
    for number in range(5):
        Store(tmp_path).get(number, Work())
    assert len(list(tmp_path.iterdir())) == 2


def test_a_copy_of_a_project_in_another_folder_finds_its_results(tmp_path):
    work = Work()
    for name, content, runs in (("here", b"fat", 1), ("there", b"fat", 1), ("changed", b"thin", 2)):
        (folder := tmp_path / name).mkdir()
        (folder / "Fat.dmap").write_bytes(content)
        wool = Material("Wool", textures={"DiffuseTexture": Texture(Image.at(folder / "Wool.png"))})
        coat = Asset("Coat", (replace(card(0, None), materials=(wool,)),), skeleton_path=folder / "Rig.glb")
        Store(tmp_path / "fits").get((coat, DeformationMap(folder / "Fat.dmap")), work)
        assert work.runs == runs

"""Makes the ingested wardrobe a project with a config, items and maps. Benchmarks use it too."""

import shutil
from pathlib import Path

from tannery.character.deformation.bake_files import Bakery
from tannery.project.project import project_for
from tannery.wolfskin import Library

CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
  <ItemSlot slot="Body" skin="true"/> <ItemSlot slot="Top"/> <ItemSlot slot="Bottom"/>
  <ItemSlot slot="Feet"/> <ItemSlot slot="Hair"/> <ItemSlot slot="Headwear"/>
  <SliderSlot slot="Weight" min="-1">
    <DeformationMap map="maps/Heavy.dmap" robe="maps/Heavy_robe.dmap"/> <BlendShape name="Thin" at="-1"/>
  </SliderSlot>
  <SliderSlot slot="Belly"><DeformationMap map="maps/Belly.dmap" robe="maps/Belly_robe.dmap"/></SliderSlot>
  <SliderSlot slot="Sex" min="-1"><BlendShape name="Male"/><BlendShape name="Female" at="-1"/></SliderSlot>
  <SliderSlot slot="Muscle"><BlendShape name="Muscular"/></SliderSlot>
  <SliderSlot slot="Nose"><BlendShape name="NoseWide"/></SliderSlot>
  <SliderSlot slot="Legs">
    <BonePose joint="thigh_l" scale="1.15"/> <BonePose joint="thigh_r" scale="1.15"/>
  </SliderSlot>
  <SliderSlot slot="Head"><BonePose joint="head" scale="1.2" turn="10 0 0"/></SliderSlot>
</FolderSlot></Slots></WolfskinConfig>
"""
ITEM = '<WolfskinItem version="1" config="Human.config.wsk" slot="{}">\n{}\n</WolfskinItem>\n'
CASUAL = ("Tshirt_F", "Jeans_F", "Shoes_MF", "Long_MF")
_SLOTS = {"FullSuit": "Bottom"}


class Wardrobe:
    """In a copy of `characters`, the folder that the wardrobe was ingested into. `root` is a project."""

    def __init__(self, characters: Path, root: Path, map_size: int = 1024):
        self.root, self.library = root, Library(project_for(root))
        shutil.copytree(characters, root / "characters")
        (root / "Human.config.wsk").write_text(CONFIG)
        self.meshes = {path.name.split(".")[0]: path for path in root.glob("characters/*/*.gamex.glb")}
        for source, size, ending in (("Body_MF", map_size, ""), ("RobeCage", map_size // 4, "_robe")):
            bakery = Bakery(self.meshes[source], size, bool(ending), True)
            for shape in ("Heavy", "Belly"):
                bakery.write(bakery.shapes([shape]), root / "maps" / f"{shape}{ending}.dmap")
        for name, path in self.meshes.items():
            if name != "RobeCage":
                version = f'<Version mesh="{path.relative_to(root).as_posix()}"/>'
                (root / f"{name}.item.wsk").write_text(ITEM.format(self._slot(name), version))

    def dna(self, *worn: str, name: str = "Dna", **sliders: float) -> Path:
        """The body in `worn`, which are the names of meshes."""
        lines = [f'<Set slot="{self._slot(mesh)}" item="{mesh}.item.wsk"/>' for mesh in ("Body_MF", *worn)]
        lines += [f'<Set slot="{slot}" value="{value}"/>' for slot, value in sliders.items()]
        path = self.root / f"{name}.item.wsk"
        path.write_text(ITEM.format("Human", "\n".join(lines)))
        return path

    def solve(self, *worn: str, **sliders: float):
        return self.library.solve(self.dna(*worn, **sliders))

    def _slot(self, mesh: str) -> str:
        folder = self.meshes[mesh].parent.name
        return _SLOTS.get(folder, folder)

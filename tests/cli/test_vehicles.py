"""Nothing in the pipeline assumes a person: cars go from meshes to builds on a config alone."""

import json
from pathlib import Path

from tannery import gamex
from tannery.conformance import samples

CONFIG = """<WolfskinConfig version="1">
  <Slots>
    <FolderSlot slot="Vehicle">
      <EnumSlot slot="Size" values="Car Truck"/>
      <ItemSlot slot="Chassis"/>
      <ItemSlot slot="Wheels"/>
      <ItemSlot slot="Rack"/>
      <ItemSlot slot="Aerial"/>
    </FolderSlot>
  </Slots>
  <Rules>
    <RequireTagFromEnum slot="Size"/>
    <Bonus slot="Aerial" tag="Tall" points="1"/>
    <IfNotEmptyReject slot="Rack" rejectSlot="Aerial" rejectTag="Tall"/>
  </Rules>
  <Hints>
    <SuffixTagHint suffix="_C" tags="Car"/>
    <SuffixTagHint suffix="_T" tags="Truck"/>
    <SuffixTagHint suffix="_Tall" tags="Tall"/>
  </Hints>
</WolfskinConfig>
"""
GENERATOR = """<WolfskinGenerator version="1" config="Vehicle.config.wsk">
  <Choice slot="Size" value="Car" weight="3"/>
  <Choice slot="Size" value="Truck"/>
  <Choice slot="Chassis" item="parts/Chassis/Boxy.item.wsk"/>
  <Choice slot="Wheels" item="parts/Wheels/Steel.item.wsk"/>
  <Choice slot="Aerial" item="parts/Aerial/Whip.item.wsk"/>
  <Choice slot="Rack" item="parts/Rack/Bars.item.wsk"/>
  <Empty slot="Rack"/>
</WolfskinGenerator>
"""
MESHES = "Chassis/Boxy_C Chassis/Boxy_T Wheels/Steel Rack/Bars Aerial/Whip Aerial/Whip_Tall"


def pieces(path):
    return frozenset(piece.name for piece in gamex.read(path).asset.pieces)


def test_a_vehicle_config_works_from_meshes_to_builds(root, cli, monkeypatch):
    monkeypatch.chdir(root)
    (root / "Vehicle.config.wsk").write_text(CONFIG)
    for mesh in map(Path, MESHES.split()):
        path = root / "parts" / f"{mesh}.gamex.glb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gamex.encode(samples.prop(mesh.name), path.parent))
    cli("make-items", "parts")
    (root / "Traffic.generator.wsk").write_text(GENERATOR)

    assert "4 of 4 possible" in cli("generate", "Traffic.generator.wsk", "-n", 4).stdout
    for subject, combinations in (("Traffic.generator.wsk", 4), ("Vehicle.config.wsk", 32)):
        proof = json.loads(cli("prove", subject, "--json").stdout)
        assert (proof["combinations"], proof["problems"]) == (combinations, [])

    cli("build", "Traffic.list.wsk", "-o", "out", "--no-sheet", "--workers", 1)
    assert set(map(pieces, root.glob("out/*.glb"))) == {
        frozenset({chassis, "Steel", *roof})
        for chassis in ("Boxy_C", "Boxy_T")
        for roof in (["Whip_Tall"], ["Bars", "Whip"])
    }

    cli("randomise", "Vehicle.config.wsk", "--set", "Size=Truck", "--seed", 1, "-o", "Lorry.item.wsk")
    cli("build", "Lorry.item.wsk", "-o", "Lorry.glb")
    assert pieces(root / "Lorry.glb") == {"Boxy_T", "Steel", "Bars", "Whip"}

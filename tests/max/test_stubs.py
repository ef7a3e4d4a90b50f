"""mypy checks the adapter against the stubs, and these check the stubs against the fake."""

import ast
import re
from pathlib import Path

import PIL.Image

ROOT = Path(__file__).parents[2]
STUBS = ast.parse((ROOT / "stubs/pymxs/__init__.pyi").read_text())


def members(definition):
    names = (
        item.name if isinstance(item, ast.FunctionDef) else item.target.id for item in declared(definition)
    )
    return [name for name in names if not name.startswith("__")]


def declared(definition):
    return [item for item in definition.body if isinstance(item, ast.FunctionDef | ast.AnnAssign)]


def test_every_name_in_the_stubs_exists_in_the_fake(pymxs, rt, tmp_path):
    PIL.Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    bone = rt.BoneSys.createBone(rt.Point3(0, 0, 0), rt.Point3(1, 0, 0), rt.Point3(0, 0, 1))
    rt.AnimLayerManager.enableLayers(bone)
    rt.custAttributes.add(bone, rt.tanneryDefinition())
    texture = rt.Bitmaptexture()
    texture.bitmap = picture = rt.openBitMap(str(tmp_path / "dot.png"))
    examples = {
        "_Runtime": rt,
        "Point3": bone.pos,
        "Matrix3": bone.transform,
        "Color": rt.Color(0, 0, 0),
        "Time": rt.sliderTime,
        "Interval": rt.animationRange,
        "TriMesh": rt.snapshotAsMesh(bone),
        "Bitmap": picture,
        "Notes": rt.custAttributes.get(bone, rt.tanneryDefinition()),
        "Controller": rt.getPropertyController(bone.controller, "Position"),
        "Track": bone.controller[0],
        "INode": bone.inode,
        "Node": bone,
        "EditNormals": rt.Edit_Normals(),
        "EditablePoly": rt.convertToPoly(rt.Box()).baseObject,
        "_SceneLayer": bone.layer,
        "Modifier": rt.Skin(),
        "Skin": rt.Skin(),
        "Morpher": rt.Morpher(),
        "EditPoly": rt.Edit_Poly(),
        "Coordinates": texture.coords,
        "BitmapMap": texture,
        "NormalBump": rt.Normal_Bump(),
        "Multiply": rt.RGB_Multiply(),
        "Material": rt.Blend(),
        "Physical": rt.PhysicalMaterial(),
        "OpenPBR": rt.OpenPBR_Material(),
        "Standard": rt.Standardmaterial(),
        "Multi": rt.Multimaterial(),
        "MaterialX": rt.MaterialXMat(),
    }
    classes = {item.name: item for item in STUBS.body if isinstance(item, ast.ClassDef)}
    for item in declared(classes["_Runtime"]):
        if isinstance(item, ast.AnnAssign) and ast.unparse(item.annotation) in classes:
            examples[ast.unparse(item.annotation)] = getattr(rt, item.target.id)
    examples["CuiMenuManager"] = rt.maxOps.GetICuiMenuMgr()
    examples["CuiMenu"] = examples["CuiMenuManager"].mainMenuBar
    examples["_MenuMan"] = menu_man = pymxs.MXSWrapperBase(pymxs.menus.menu_man)
    examples |= {"Menu": menu_man.getMainMenuBar(), "MenuItem": menu_man.createSeparatorItem()}
    names = [(kind, name) for kind, definition in classes.items() for name in members(definition)]
    names += [("module", item.name) for item in STUBS.body if isinstance(item, ast.FunctionDef)]
    examples["module"] = pymxs
    assert len(names) > 250
    assert [(kind, name) for kind, name in names if not hasattr(examples[kind], name)] == []


def test_only_macros_are_put_together_at_run_time():
    package = ROOT / "hosts/tannery_max"
    sources = [*package.glob("*.py"), *package.glob("scripts/*.ms")]
    found = [path.name for path in sources if re.search(r"\bexecute\b", path.read_text(), re.IGNORECASE)]
    assert found == ["macros.py"]

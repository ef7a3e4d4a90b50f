"""Adding and changing a slider's modifiers, and an archetype's textures."""

from __future__ import annotations

from qtpy.QtWidgets import QLineEdit, QWidget

from tannery.errors import TanneryError
from tannery.project.paths import files_in
from tannery.ui.guarding import guarded
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.config.slider_dialogs import names_in
from tannery.ui.wolfskin.edit_dialog import EditDialog, path_in, required
from tannery.ui.wolfskin.fields import IMAGES, Decimal
from tannery.ui.wolfskin.layers import ask_box
from tannery.wolfskin import (
    ArchetypeLayer,
    BlendShape,
    BonePose,
    ConfigDocument,
    DeclaredModifier,
    DeformationMap,
    TextureLayer,
)
from tannery.wolfskin.sliders import Effect
from tannery.wolfskin.values import split_words

KINDS: dict[type[Effect], str] = {
    BlendShape: "Blend shape",
    BonePose: "Bone pose",
    DeformationMap: "Deformation map",
}


def ask_modifier(parent: QWidget, session: ConfigSession, slot: str, index: int | None) -> None:
    project, slider, names = session.project, session.config.sliders[slot], names_in(session)
    files = wait_for("Looking for maps", lambda: sorted(files_in(project.root, (".dmap",))))
    maps, old = list(map(project.relative, files)), None if index is None else slider.modifiers[index]
    was = old.effect if old else None
    pose = was if isinstance(was, BonePose) else BonePose("")
    paths = (was.path, was.robe) if isinstance(was, DeformationMap) else (None, None)
    old_map, old_robe = (project.relative(path) if path else None for path in paths)

    dialog = EditDialog(parent, "Edit Modifier" if old else "Add Modifier", f"What {slot} does to the body.")
    kind = dialog.pick(
        "Kind", KINDS.values(), KINDS[type(was)] if was else "", "The clothes follow any of them"
    )
    about = "A blend shape of the skin. A garment with one of that name uses its own"
    shape = dialog.offer("Shape", names.shapes, was.name if isinstance(was, BlendShape) else None, about)
    joint = dialog.offer("Joint", names.joints, pose.joint or None, "It changes with all that hangs from it")
    move, turn, scale = (
        dialog.numbers(label, dict(zip("XYZ", values, strict=True)), "In the joint's own axes", unit)
        for label, values, unit in (
            ("Move", pose.move, " m"),
            ("Turn", pose.turn, "°"),
            ("Scale", pose.scale, ""),
        )
    )
    skin_map = dialog.offer("Map", maps, old_map, "Bake Deformation Maps, in the Tannery menu, makes these")
    about = "For skirts: the same shape, baked from a robe's cage. It may stay empty"
    robe_map = dialog.offer("Robe map", ["", *maps], old_robe, about)
    about = "The slider's value at which the modifier acts fully. It does nothing on the other side of 0"
    at = dialog.add("Whole at", Decimal((old and old.at) or slider.end), about)
    tags = _ask_tags(dialog, session, old.tags if old else ())
    fields: list[tuple[QWidget, ...]] = [(shape,), (joint, move, turn, scale), (skin_map, robe_map)]

    def follow_kind(*_arguments: object) -> None:
        for place, own in enumerate(fields):
            for field in own:
                dialog.use(field, place == kind.currentIndex())

    def effect() -> Effect:
        if shape.isEnabled():
            return BlendShape(required(shape))
        if joint.isEnabled():
            return BonePose(required(joint), move.values, turn.values, scale.values)
        return DeformationMap(project.resolve(required(skin_map).strip('"')), path_in(robe_map, project))

    def apply(draft: ConfigDocument) -> None:
        whole = None if at.value() == slider.end and not (old and old.at) else at.value()
        new = DeclaredModifier(effect(), whole, tuple(split_words(tags.text())))
        if index is None:
            draft.add_modifier(slot, new)
        else:
            draft.replace_modifier(slot, index, new)

    kind.currentIndexChanged.connect(follow_kind)
    follow_kind()
    session.ask(dialog, apply)


def ask_texture(parent: QWidget, session: ConfigSession, slot: str, index: int | None) -> None:
    project, config = session.project, session.config
    if not (slots := sorted(session.slots("ItemSlot"), key=lambda name: not config.slots[name].skin)):
        raise TanneryError("there is no mesh slot to put a texture on", fix="Add one on the Slots tab.")
    old = ArchetypeLayer(slots[0], TextureLayer("")) if index is None else config.sliders[slot].layers[index]
    intro = f"It shows as strongly as {slot}'s share of the blend."
    dialog = EditDialog(parent, "Add Texture" if index is None else "Edit Texture", intro, size=(36, 0))
    mesh = dialog.pick("On slot", slots, old.slot, "The mesh that gets the texture")
    materials = names_in(session, [mesh.currentText()]).materials
    material = dialog.offer("Material", materials, old.layer.material or None, "Of that mesh")
    texture = dialog.file("Texture", old.layer.texture, "The archetype's picture", project, IMAGES)
    texture.setPlaceholderText("")
    mask = dialog.file("Mask", old.layer.mask, "White where the texture shows", project, IMAGES)
    box, tags = ask_box(dialog, old.layer), _ask_tags(dialog, session, old.tags)

    def follow_mesh() -> None:
        material.clear()
        material.addItems(list(names_in(session, [mesh.currentText()]).materials))

    def apply(draft: ConfigDocument) -> None:
        required(texture)
        pictures = path_in(texture, project), None, path_in(mask, project)
        layer = TextureLayer(required(material), *pictures, box=box.values)
        new = ArchetypeLayer(mesh.currentText(), layer, tuple(split_words(tags.text())))
        if index is None:
            draft.add_layer(slot, new)
        else:
            draft.replace_layer(slot, index, new)

    mesh.currentIndexChanged.connect(guarded(follow_mesh))
    session.ask(dialog, apply)


def _ask_tags(dialog: EditDialog, session: ConfigSession, tags: tuple[str, ...]) -> QLineEdit:
    field = dialog.words("Only for", tags, "The bodies that it is for, such as Female", session.tags)
    field.setPlaceholderText("All bodies")
    return field

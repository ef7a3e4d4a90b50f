"""A shader as node groups, which all of its materials share.

A group cannot be handed an image, so the images stay in each material, between two groups: the placement
works out their coordinates, and the surface does the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from tannery.host_kit.stored_notes import notes_text
from tannery.model import Json
from tannery.shading.shader import TEXTURE, WIDTHS, Parameter, Shader
from tannery.shading.terms import UV, Scalar, Term, Vector, in_order
from tannery_blender import rna
from tannery_blender.journal import is_retired
from tannery_blender.shader_marks import MARK, OUTPUT_SOCKETS, UV_SOCKET, fourth_socket, mark_of, wiring

_SOCKETS = {"float": "Float", "integer": "Int", "boolean": "Bool", "color3": "Color", "color4": "Color"}
_COLUMN, _ROW = 200, 190


def image_sockets(shader: Shader) -> dict[Term, str]:
    """A name for each lookup: its parameter's, with a number if the graph reads that in several places."""
    counts: Counter[str] = Counter()
    names = {}
    for texel in shader.texels():
        name = texel.source.parameter or "Fixed Image"
        counts[name] += 1
        names[texel] = name if counts[name] == 1 else f"{name} {counts[name]}"
    return names


def coordinates_socket(image_socket: str) -> str:
    return f"{image_socket} UV"


def set_parameter(sockets: Any, parameter: Parameter, value: Any) -> None:
    """`sockets` are a node's inputs or a group's, by name."""
    if WIDTHS[parameter.type] == 4:
        sockets[fourth_socket(parameter.name)].default_value = value[3]
    if WIDTHS[parameter.type] > 1:
        value = (*value[:3], 1.0) if parameter.type.startswith("color") else (*value, 0.0)[:3]
    sockets[parameter.name].default_value = value


def groups_for(shader: Shader) -> tuple[Any, Any]:
    """The surface, and the placement if the graph moves any image."""
    images = image_sockets(shader)
    placed = {
        coordinates_socket(name): texel.operands for texel, name in images.items() if texel.operands != UV
    }
    for_placing = _parameters_in(in_order(part for vector in placed.values() for part in vector))
    terms = in_order((part for vector in shader.outputs.values() for part in vector), into_texels=False)
    shared = for_placing & _parameters_in(terms)
    numeric = [parameter for parameter in shader.parameters.values() if parameter.type != TEXTURE]
    about = {"shader": shader.name, "digest": shader.digest, "file": shader.path and str(shader.path)}
    surface = _existing(about, "surface")
    if not surface:
        builder = _Builder(shader.name if shader.path else f"{shader.name} (missing)", shader.description)
        for parameter in shader.parameters.values():
            if parameter in numeric and parameter.name not in for_placing - shared:
                builder.add_parameter(parameter)
            builder.add_images(
                {t: name for t, name in images.items() if t.source.parameter == parameter.name}
            )
        builder.add_images({texel: name for texel, name in images.items() if not texel.source.parameter})
        builder.add_outputs(
            {OUTPUT_SOCKETS[name]: vector for name, vector in shader.outputs.items()}, "Color"
        )
        layout = {
            "values": {parameter.name: parameter.type for parameter in numeric},
            "images": {name: _describe(texel) for texel, name in images.items() if texel.source.parameter},
        }
        surface = builder.finish(about | layout | {"role": "surface"})
    placement = _existing(about, "placement")
    if placed and not placement:
        builder = _Builder(f"{shader.name} placement", "Where the shader's images lie")
        for parameter in (parameter for parameter in numeric if parameter.name in for_placing):
            builder.add_parameter(parameter, pass_on=parameter.name in shared)
        builder.add_outputs(placed, "Vector")
        placement = builder.finish(about | {"role": "placement"})
    return surface, placement


def _parameters_in(terms: Iterable[Term]) -> set[str]:
    return {term.source for term in terms if term.operation == "parameter"}


def _describe(texel: Term) -> Json:
    sampler = texel.source
    return {
        "parameter": sampler.parameter,
        "default": sampler.file and str(sampler.file),
        "srgb": sampler.is_srgb,
        "wrap": sampler.wrap,
        "nearest": sampler.nearest,
        "placed": texel.operands != UV,
    }


def _existing(about: Json, role: str) -> Any:
    for group in (group for group in rna.data.node_groups if not is_retired(group)):
        mark = mark_of(group)
        if (about | {"role": role}).items() <= mark.items() and mark["wiring"] == wiring(group):
            return group
    return None


class _Builder:
    def __init__(self, name: str, description: str) -> None:
        self.group = rna.data.node_groups.new(name, "ShaderNodeTree")
        self.group.description = description
        self.inputs = self.group.nodes.new("NodeGroupInput")
        self.outputs = self.group.nodes.new("NodeGroupOutput")
        self.images: dict[Scalar, str] = {}
        self.parts: dict[str, list[Any]] = {}
        self.columns: dict[str, int] = {self.inputs.name: 0}
        self.rows: Counter[int] = Counter()

    def _socket(self, name: str, kind: str, side: str = "INPUT") -> Any:
        return self.group.interface.new_socket(name, in_out=side, socket_type=f"NodeSocket{kind}")

    def add_parameter(self, parameter: Parameter, pass_on: bool = False) -> None:
        kinds = {parameter.name: _SOCKETS.get(parameter.type, "Vector")}
        kinds |= {fourth_socket(parameter.name): "Float"} if WIDTHS[parameter.type] == 4 else {}
        sockets = {name: self._socket(name, kind) for name, kind in kinds.items()}
        main = sockets[parameter.name]
        main.description = parameter.description
        for setting, limit in zip(("min_value", "max_value"), parameter.limits, strict=True):
            if limit is not None and parameter.type in ("float", "integer"):
                setattr(main, setting, parameter.held((limit,)))
        set_parameter(sockets, parameter, parameter.default)
        for name, kind in kinds.items() if pass_on else ():
            self._socket(name, kind, "OUTPUT")
            self.group.links.new(self.inputs.outputs[name], self.outputs.inputs[name])

    def add_images(self, names: dict[Term, str]) -> None:
        self.images.update(names.items())
        for texel, name in names.items():
            socket = self._socket(name, "Color")
            socket.default_value, socket.hide_value = (*texel.source.fallback[:3], 1.0), True

    def add_outputs(self, vectors: dict[str, Vector], kind: str) -> None:
        made: dict[Scalar, Any] = {}
        for term in in_order((part for vector in vectors.values() for part in vector), into_texels=False):
            if term.operation != "texel":
                made[term] = self._term(term, [made.get(operand, operand) for operand in term.operands])
        for name, vector in vectors.items():
            self._socket(name, kind if len(vector) > 1 else "Float", "OUTPUT")
            parts = [made.get(part, part) for part in vector]
            # Even one number gets a node: a material cannot be wired to the default of a group's output.
            if len(vector) > 1:
                parts = [self._node("ShaderNodeCombineXYZ", parts).outputs[0]]
            elif isinstance(parts[0], float):
                parts = [self._node("ShaderNodeMath", [parts[0], 0.0], operation="ADD").outputs[0]]
            self.group.links.new(parts[0], self.outputs.inputs[name])

    def finish(self, mark: Json) -> Any:
        self.outputs.location = (max(self.columns.values()) + 1) * _COLUMN, 0
        self.group[MARK] = notes_text(mark | {"wiring": wiring(self.group)})
        return self.group

    def _term(self, term: Term, operands: list[Any]) -> Any:
        if term.operation == "uv":
            if UV_SOCKET not in self.parts:
                self._socket(UV_SOCKET, "Vector").hide_value = True
            return self._component(UV_SOCKET, term.index)
        if term.operation == "parameter":
            return self._component(term.source, term.index)
        if term.operation == "channel":
            name = self.images[operands[0]]
            if term.index == 3 and fourth_socket(name) not in self.inputs.outputs:
                alpha = self._socket(fourth_socket(name), "Float")
                alpha.default_value, alpha.hide_value = operands[0].source.fallback[3], True
            return self._component(name, term.index)
        if term.operation == "mix":
            first, second, share = operands
            return self._node("ShaderNodeMix", [share, None, first, second], clamp_factor=False).outputs[0]
        return self._node("ShaderNodeMath", operands, operation=term.operation.upper()).outputs[0]

    def _component(self, name: str, index: int) -> Any:
        socket = self.inputs.outputs[fourth_socket(name) if index == 3 else name]
        if socket.type not in ("RGBA", "VECTOR"):
            return socket
        if name not in self.parts:
            self.parts[name] = list(self._node("ShaderNodeSeparateXYZ", [socket], label=name).outputs)
        return self.parts[name][index]

    def _node(self, kind: str, operands: list[Any], **settings: object) -> Any:
        """It goes to the right of all that feeds it. An operand is a socket, a number or None."""
        node, column = self.group.nodes.new(kind), 1
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, operand in zip(node.inputs, operands, strict=False):
            if isinstance(operand, float | int):
                socket.default_value = operand
            elif operand:
                self.group.links.new(operand, socket)
                column = max(column, self.columns[operand.node.name] + 1)
        self.columns[node.name] = column
        node.location = column * _COLUMN, -self.rows[column] * _ROW
        self.rows[column] += 1
        return node
